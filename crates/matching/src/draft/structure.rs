//! Which stimuli matter, and for how long; and which contexts cannot be told apart.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use libm::lgamma as log_gamma;

use super::counts::{Background, Counts, Spell, join_alike};
use super::rows::{Noted, Rows, Stretch};
use crate::progress::Meter;

/// Only the commonest stimuli can begin a phase, and only so many rows are read to see which do.
const MOST_PHASES: usize = 10;
const MOST_ROWS: usize = 10_000;
/// In each phase, only the commonest contexts can have a state of their own.
const MOST_CONTEXTS: usize = 60;
/// The log evidence that a further state or a further kind of stimulus must bring.
pub(super) const PRICE: f64 = 1.5;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// It makes no difference.
    Ignored,
    /// It may be answered, and is forgotten at the next row.
    Passing,
    /// It begins a phase, such as a trial, which lasts until another begins. A run starts in phase 0.
    Begins(usize),
}

/// A phase, and the last row that counts.
pub(super) type Context = (usize, Option<Noted>);

pub(super) struct Structure {
    /// By stimulus.
    pub(super) roles: Vec<Role>,
    pub(super) background: Background,
    /// Contexts that are alike, the commonest first.
    pub(super) groups: Vec<Group>,
    group_of: BTreeMap<Context, usize>,
}

pub(super) struct Group {
    pub(super) phase: usize,
    /// The commonest first.
    pub(super) after: Vec<Option<Noted>>,
    pub(super) spells: Vec<Spell>,
}

/// The context after a spell in `phase`.
pub(super) fn after(
    roles: &[Role],
    phase: usize,
    stimulus: Option<usize>,
    action: Option<usize>,
) -> Context {
    let phase = match stimulus.map(|stimulus| roles[stimulus]) {
        Some(Role::Begins(phase)) => phase,
        _ => phase,
    };
    (phase, action.map(Noted::Action).or(stimulus.map(Noted::Stimulus)))
}

/// Every spell, by its context.
pub(super) fn spells(
    stretches: &[&Stretch],
    roles: &[Role],
    window: u64,
) -> BTreeMap<Context, Vec<Spell>> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for stretch in stretches {
        let counts = |(_, noted): &&(u64, Noted)| !matches!(*noted, Noted::Stimulus(at) if roles[at] == Role::Ignored);
        let (mut rows, mut context, mut since) =
            (stretch.rows.iter().filter(counts).peekable(), (0, None), 0);
        while let Some(&(tick, noted)) = rows.next() {
            let (stimulus, action) = match (noted, rows.peek()) {
                (Noted::Action(action), _) => (None, Some(action)),
                (Noted::Stimulus(stimulus), Some(&&(next, Noted::Action(answer))))
                    if next - tick <= window =>
                {
                    rows.next();
                    (Some(stimulus), Some(answer))
                }
                (Noted::Stimulus(stimulus), _) => (Some(stimulus), None),
            };
            all.entry(context).or_default().push(Spell { ticks: tick - since, stimulus, action });
            (context, since) = (after(roles, context.0, stimulus, action), tick);
        }
        let ticks = stretch.ticks.saturating_sub(since);
        all.entry(context).or_default().push(Spell { ticks, stimulus: None, action: None });
    }
    all
}

impl Structure {
    pub(super) fn new(rows: &Rows, stretches: &[&Stretch], meter: &mut Meter) -> Self {
        let roles = best_roles(rows, stretches, meter);
        let spells = spells(stretches, &roles, rows.window);
        let background = Background::new(spells.values().flatten(), rows.actions.len());
        let mut contexts = Vec::from_iter(spells);
        contexts.sort_by_key(|((phase, _), spells)| (*phase, Reverse(spells.len())));
        let (mut groups, mut group_of) = (Vec::new(), BTreeMap::new());
        for contexts in contexts.chunk_by(|a, b| a.0.0 == b.0.0) {
            let (common, rare) = contexts.split_at(contexts.len().min(MOST_CONTEXTS) - 1);
            let rare = Counts::of(rare.iter().flat_map(|(_, spells)| spells));
            let counts = common.iter().map(|(_, spells)| Counts::of(spells)).chain([rare]);
            // Among many contexts some differ by chance, so a group's prior grows with their number,
            // as a table's does in the Chinese restaurant process.
            let weighed = |counts: Counts, contexts: f64| {
                (counts.evidence(&background) + log_gamma(contexts) - PRICE, counts, contexts)
            };
            let join = |a: &(f64, Counts, f64), b: &(f64, Counts, f64)| {
                weighed(a.1.plus(&b.1, 1.0), a.2 + b.2)
            };
            let gain = |a: &_, b: &_| Some(join(a, b).0 - a.0 - b.0);
            let (joined, places) =
                join_alike(counts.map(|counts| weighed(counts, 1.0)).collect(), gain, join);
            let (first, phase) = (groups.len(), contexts[0].0.0);
            let empty = || Group { phase, after: Vec::new(), spells: Vec::new() };
            groups.resize_with(first + joined.len(), empty);
            for (at, (context, spells)) in contexts.iter().enumerate() {
                let place = first + places[at.min(common.len())];
                groups[place].after.push(context.1);
                groups[place].spells.extend(spells);
                group_of.insert(*context, place);
            }
        }
        Self { roles, background, groups, group_of }
    }

    /// A context that was never met is taken for the commonest of its phase.
    pub(super) fn group_of(&self, context: Context) -> usize {
        let commonest = || self.groups.iter().position(|group| group.phase == context.0);
        self.group_of.get(&context).copied().or_else(commonest).unwrap_or(0)
    }
}

/// Starts from a phase for each stimulus, and changes one role at a time while that gains evidence.
fn best_roles(rows: &Rows, stretches: &[&Stretch], meter: &mut Meter) -> Vec<Role> {
    let mut room = MOST_ROWS;
    let sample = Vec::from_iter(stretches.iter().map_while(|&stretch| {
        let taken = stretch.rows.len().min(Some(room).filter(|&room| room > 0)?);
        room -= taken;
        let ticks = stretch.rows.get(taken).map_or(stretch.ticks, |&(tick, _)| tick);
        Some(Stretch { session: stretch.session, rows: stretch.rows[..taken].to_vec(), ticks })
    }));
    let (counts, _) = rows.count(stretches.iter().copied());
    let first_role = |count| if count > 0 { Role::Passing } else { Role::Ignored };
    let mut roles = Vec::from_iter(counts.into_iter().map(first_role));
    let (counts, _) = rows.count(sample.iter());
    let sample = Vec::from_iter(&sample);
    let mut met = Vec::from_iter((0..counts.len()).filter(|&stimulus| counts[stimulus] > 0));
    met.sort_by_key(|&stimulus| Reverse(counts[stimulus]));
    let phases = met.len().min(MOST_PHASES);
    for (&stimulus, phase) in met[..phases].iter().zip(1..) {
        roles[stimulus] = Role::Begins(phase);
    }
    let mut climb = |ranks: Vec<usize>| {
        let (mut roles, mut is_improved) = (roles.clone(), true);
        let mut best = evidence(rows, &sample, &roles);
        while std::mem::take(&mut is_improved) {
            for (done, &rank) in ranks.iter().enumerate() {
                let begins = (0..=phases).filter(|_| rank < phases).map(Role::Begins);
                let tried = [Role::Ignored, Role::Passing].into_iter().chain(begins);
                for role in tried.take_while(|_| meter.goes_on(done as f64 / met.len() as f64)) {
                    let before = std::mem::replace(&mut roles[met[rank]], role);
                    match evidence(rows, &sample, &roles) {
                        better if better > best + 1e-6 => (best, is_improved) = (better, true),
                        _ => roles[met[rank]] = before,
                    }
                }
            }
        }
        (best, roles)
    };
    // Which stimulus gives up its phase first can decide where the climb ends.
    let (common_first, rare_first) =
        (climb((0..met.len()).collect()), climb((0..met.len()).rev().collect()));
    if common_first.0 >= rare_first.0 { common_first.1 } else { rare_first.1 }
}

/// Roughly what the best groups would have: each context is held against all the others of its phase.
fn evidence(rows: &Rows, stretches: &[&Stretch], roles: &[Role]) -> f64 {
    let spells = spells(stretches, roles, rows.window);
    let background = &Background::new(spells.values().flatten(), rows.actions.len());
    let counts =
        Vec::from_iter(spells.iter().map(|(&(phase, _), spells)| (phase, Counts::of(spells))));
    let of_phase = |contexts: &[(usize, Counts)]| {
        let mut rest =
            contexts.iter().fold(Counts::default(), |sum, (_, counts)| sum.plus(counts, 1.0));
        let (mut apart, mut together) = (0.0, rest.evidence(background));
        for (_, counts) in contexts {
            let others = rest.plus(counts, -1.0);
            let own = counts.evidence(background) - PRICE - (contexts.len() as f64).ln();
            let of_others = others.evidence(background);
            if own + of_others > together {
                (apart, together, rest) = (apart + own, of_others, others);
            }
        }
        apart + together - PRICE
    };
    let price = |role: &Role| match role {
        Role::Ignored => 0.0,
        Role::Passing => PRICE / 2.0,
        Role::Begins(_) => PRICE,
    };
    counts.chunk_by(|a, b| a.0 == b.0).map(of_phase).sum::<f64>()
        + background.answer_evidence(rows.window)
        - roles.iter().map(price).sum::<f64>()
}
