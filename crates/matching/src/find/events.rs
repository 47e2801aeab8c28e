//! The events that are worth sending to a dog in its present states.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use kennel_dog::Dog;
use kennel_ir::{
    Event, EventKind, EventKinds, EventName, Field, Guard, Level, PatternId, Power, Quantity,
    Symbol, Trigger,
};
use kennel_runtime::{Engine, Program};

/// The most sets of fields that one event is tried with.
const MOST_VARIANTS: usize = 4096;

/// What no sensor reports.
const NOT_SENSED: EventKinds =
    EventKinds::of(&[EventKind::Done, EventKind::Timeover, EventKind::System]);

/// What only a whole dog's own body raises.
const OF_THE_BODY: EventKinds = {
    use EventKind::*;
    EventKinds::of(&[
        Std,
        Sit,
        Slp,
        Sta,
        ActOn,
        ActOff,
        EnergyLow,
        EnergyFull,
        ReadyCharge,
        PowerOff,
    ])
};

pub(super) struct Events {
    /// The levels that can make a difference, with those that end them.
    pub(super) levels: EventKinds,
    /// Events that matter even where no pattern waits for them.
    always: Vec<EventName>,
    /// The counters that guards read, each with the count from which no guard's answer changes.
    counters: BTreeMap<Symbol, u64>,
    left_out: EventKinds,
    /// What a whole dog's actions raise.
    raised: HashSet<EventName>,
    /// Whether some event had too many sets of fields to try.
    pub(super) is_cut_short: bool,
    pub(super) unbound: BTreeSet<EventName>,
}

impl Events {
    pub(super) fn of(dog: &Dog) -> Self {
        let (setup, tables) = (dog.engine().setup(), dog.tables());
        let mut asked: HashSet<_> = setup.program().guarded_levels().collect();
        for (file, _) in tables.files().filter(|it| setup.layer(it.0).held_levels) {
            let triggers = tables.patterns_of(file).flat_map(|it| setup.program().triggers(it));
            asked.extend(triggers.flat_map(|it| it.kinds().iter()).filter_map(Level::of));
        }
        let moves_one = |kind: &EventKind| asked.iter().any(|level| level.is_moved_by(*kind));
        let levels = Vec::from_iter(EventKind::NAMED.iter().copied().filter(moves_one));
        let mut always = Vec::from_iter(levels.iter().copied().map(EventName::of));
        let (words, mut counters) = (dog.engine().words(), BTreeMap::new());
        for guard in tables.patterns().flat_map(|pattern| setup.program().guards(pattern)) {
            if let Guard::Compare { quantity: Quantity::Field(name), value, .. } = guard
                && words.is_counter(name)
            {
                let settled: &mut u64 = counters.entry(name).or_default();
                *settled = (value as u64).saturating_add(1).max(*settled);
            }
        }
        let counted = words.counters().iter().filter(|it| counters.contains_key(&it.0));
        always.extend(counted.flat_map(|it| &it.1).flat_map(|it| it.examples()));
        always.extend(words.groups().iter().flatten());
        let (mut left_out, mut raised) = (NOT_SENSED, HashSet::default());
        if let Some(anatomy) = setup.anatomy() {
            left_out = left_out | OF_THE_BODY;
            always.extend(anatomy.feelings.iter().flat_map(|it| it.trigger.examples()));
            always.extend(anatomy.own_feelings.iter().flat_map(|it| it.0.examples()));
            let actions = dog.repertoire().actions();
            raised.extend(actions.into_iter().filter_map(|it| anatomy.catalog.get(it).raises));
            // A person can do these too.
            raised.retain(|name| name.kind() == EventKind::Other);
        }
        raised.extend(words.has_interruptions.then(kennel_ir::OwnWords::interrupted));
        let (levels, unbound) = (EventKinds::of(&levels), BTreeSet::new());
        Self { levels, always, counters, left_out, raised, is_cut_short: false, unbound }
    }

    /// The counters, as far as guards can tell their counts apart.
    pub(super) fn counts(&self, engine: &Engine) -> impl Iterator<Item = (Symbol, u64)> {
        self.counters
            .iter()
            .filter_map(|(&name, &settled)| Some((name, engine.number(name)?.min(settled))))
    }

    pub(super) fn worth_sending(&mut self, engine: &Engine) -> Vec<Event> {
        match engine.power() {
            Power::Running => {}
            Power::Paused => return vec![EventKind::KeyswOn.into()],
            Power::Off => return vec![EventKind::PowerOn.into()],
        }
        let program = engine.setup().program();
        let files = engine.tables().files().filter(|it| engine.is_active(it.0));
        let patterns = Vec::from_iter(files.flat_map(|it| program.patterns(engine.node(it.0))));
        let (mut names, mut seen) = (Vec::new(), HashSet::default());
        for &pattern in &patterns {
            let before = names.len();
            names.extend(program.triggers(pattern).flat_map(Trigger::examples));
            if let [only] = names[before..]
                && only.kind() == EventKind::System
            {
                self.unbound.insert(only);
            }
        }
        names.extend(&self.always);
        names.retain(|&it| {
            !self.left_out.contains(it.kind()) && !self.raised.contains(&it) && seen.insert(it)
        });
        let is_compared =
            |guard| matches!(guard, Guard::Compare { quantity: Quantity::Field(_), .. });
        let reading = patterns.into_iter().filter(|&it| program.guards(it).any(is_compared));
        let reading = Vec::from_iter(reading);
        names.into_iter().flat_map(|name| self.variants(name, program, &reading)).collect()
    }

    /// The event with each set of fields that the guards of these patterns can tell apart.
    fn variants(
        &mut self,
        name: EventName,
        program: &Program,
        patterns: &[PatternId],
    ) -> Vec<Event> {
        let mut bounds = BTreeMap::<Symbol, Vec<f64>>::new();
        let waiting =
            patterns.iter().filter(|&&it| program.triggers(it).any(|it| it.matches(name)));
        for guard in waiting.flat_map(|&pattern| program.guards(pattern)) {
            if let Guard::Compare { quantity: Quantity::Field(field), value, .. } = guard
                && program.words().slot(field).is_none()
            {
                bounds.entry(field).or_default().push(value);
            }
        }
        let mut sets = vec![Vec::new()];
        for (field, bounds) in bounds {
            let without = sets.clone();
            for value in around(bounds) {
                sets.extend(
                    without.iter().map(|set| [set, &[Field { name: field, value }][..]].concat()),
                );
                self.is_cut_short |= sets.len() > MOST_VARIANTS;
                sets.truncate(MOST_VARIANTS);
            }
        }
        sets.into_iter().map(|fields| Event::with_fields(name, fields)).collect()
    }
}

/// A number below, at, between and above these, as plain as it can be.
fn around(mut bounds: Vec<f64>) -> Vec<f64> {
    bounds.sort_by(f64::total_cmp);
    bounds.dedup();
    let below = (bounds[0] - 1.0).min(bounds[0].next_down());
    let mut values = vec![if bounds[0] > 0.0 { below.max(0.0) } else { below }];
    for (index, &bound) in bounds.iter().enumerate() {
        let above = (bound + 1.0).max(bound.next_up());
        let too_near = bounds.get(index + 1).filter(|&&next| next <= above);
        values.extend([bound, too_near.map_or(above, |next| bound.midpoint(*next))]);
    }
    values.retain(|value| value.is_finite());
    values
}
