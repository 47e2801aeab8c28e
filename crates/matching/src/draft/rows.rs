//! A sheet as plain numbers: unbroken stretches of stimuli and actions.

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};
use kennel_ir::{EventName, NamePattern, Tick};

use crate::dog_copy::is_timer;
use crate::sheet::Sheet;

/// A stimulus must have been answered with an action this often, for that action to be taken as its
/// answer when it is noted just before it.
const USUAL_ANSWER: usize = 5;

pub(super) struct Rows {
    pub(super) stimuli: Vec<EventName>,
    /// As a behavior file can spell them.
    pub(super) actions: Vec<String>,
    pub(super) stretches: Vec<Stretch>,
    /// An action that is noted within this many ticks of a stimulus answers it.
    pub(super) window: u64,
}

/// A time for which somebody watched throughout. Its ticks count from its start.
#[derive(Clone)]
pub(super) struct Stretch {
    pub(super) session: usize,
    pub(super) rows: Vec<(u64, Noted)>,
    pub(super) ticks: u64,
}

/// What a row notes, by its place in [`Rows`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Noted {
    Stimulus(usize),
    Action(usize),
}

impl Rows {
    pub(super) fn new(sheet: &Sheet, tolerance: Tick) -> Self {
        let mut actions = IndexMap::<_, _, FixedState>::default();
        let action_of_label = Vec::from_iter(sheet.labels.iter().map(|label| {
            let name = action_name(&label.text);
            let entry = actions.entry(NamePattern::keys_of(&name));
            let number = entry.index();
            entry.or_insert(name);
            number
        }));
        let (mut stimuli, mut stretches) = (IndexSet::<_, FixedState>::default(), Vec::new());
        for (number, session) in sheet.sessions.iter().enumerate() {
            let mut rows = Vec::new();
            for row in session.stimuli.clone() {
                let (name, tick) = (sheet.event(row).name, sheet.stimuli[row].tick);
                if !name.is_order() && !is_timer(name.into()) && !name.is_system() {
                    rows.push((tick.0, Noted::Stimulus(stimuli.insert_full(name).0)));
                }
            }
            let notes = sheet.notes[session.notes.clone()].iter();
            rows.extend(
                notes.map(|row| (row.tick.0, Noted::Action(action_of_label[row.name as usize]))),
            );
            rows.sort_by_key(|&(tick, _)| tick);
            let mut start = 0;
            let gaps = session.gaps.iter().map(|gap| (gap.from.map(|from| from.0), gap.to.0));
            for (end, next_start) in gaps.chain([(Some(session.end.0), 0)]) {
                if let Some(end) = end.filter(|&end| end >= start) {
                    let own = rows.drain(..rows.partition_point(|&(tick, _)| tick <= end));
                    let rows =
                        own.map(|(tick, noted)| (tick.saturating_sub(start), noted)).collect();
                    stretches.push(Stretch { session: number, rows, ticks: end - start });
                }
                start = next_start;
            }
        }
        let (stimuli, actions) = (stimuli.into_iter().collect(), actions.into_values().collect());
        let mut rows = Self { stimuli, actions, stretches, window: tolerance.0 };
        rows.put_answers_last();
        rows
    }

    /// How often some stretches note each stimulus, and each action.
    pub(super) fn count<'a>(
        &self,
        stretches: impl Iterator<Item = &'a Stretch>,
    ) -> (Vec<usize>, Vec<usize>) {
        let (mut stimuli, mut actions) = (vec![0; self.stimuli.len()], vec![0; self.actions.len()]);
        for &(_, noted) in stretches.flat_map(|stretch| &stretch.rows) {
            match noted {
                Noted::Stimulus(stimulus) => stimuli[stimulus] += 1,
                Noted::Action(action) => actions[action] += 1,
            }
        }
        (stimuli, actions)
    }

    /// A stimulus that is noted late comes after its own answer.
    fn put_answers_last(&mut self) {
        let mut answers = HashMap::<_, usize>::default();
        for [first, second] in
            self.stretches.iter().flat_map(|stretch| stretch.rows.array_windows())
        {
            *answers.entry((first.1, second.1)).or_default() +=
                usize::from(second.0 - first.0 <= self.window);
        }
        let count = |first, second| answers.get(&(first, second)).copied().unwrap_or(0);
        for rows in self.stretches.iter_mut().map(|stretch| &mut stretch.rows) {
            for at in 1..rows.len() {
                let ((early, action @ Noted::Action(_)), (late, stimulus @ Noted::Stimulus(_))) =
                    (rows[at - 1], rows[at])
                else {
                    continue;
                };
                let is_near = |other: Option<&(u64, Noted)>, tick: u64, is_action: bool| {
                    other.is_some_and(|&(other, noted)| {
                        other.abs_diff(tick) <= self.window
                            && matches!(noted, Noted::Action(_)) == is_action
                    })
                };
                let is_taken = is_near(rows.get(at + 1), late, true)
                    || is_near(rows[..at - 1].last(), early, false);
                let is_usual =
                    count(stimulus, action) >= USUAL_ANSWER.max(2 * count(action, stimulus));
                if 2 * (late - early) <= self.window && is_usual && !is_taken {
                    (rows[at - 1].1, rows[at]) = (stimulus, (early, action));
                }
            }
        }
    }
}

/// An action that a label matches, where it can be spelt.
fn action_name(label: &str) -> String {
    let first = label.split('|').next().unwrap_or_default();
    let first =
        String::from_iter(first.chars().filter(|&letter| !letter.is_whitespace() && letter != '*'));
    let plain = |text: &str| {
        let is_plain = |letter: char| letter.is_alphanumeric() || "_-+.,#'".contains(letter);
        String::from_iter(text.chars().map(|letter| if is_plain(letter) { letter } else { '_' }))
    };
    match first.strip_suffix(')').and_then(|start| start.split_once('(')) {
        _ if first.is_empty() => "SOMETHING".to_owned(),
        Some((name, arguments)) if !name.is_empty() && !arguments.is_empty() => {
            format!("{}({})", plain(name), plain(arguments))
        }
        _ => plain(&first),
    }
}
