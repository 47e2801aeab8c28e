//! The events that are worth sending to a dog in its present states.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use kennel_dog::Dog;
use kennel_ir::{
    Effect, Event, EventName, Field, Guard, LevelId, NumberId, PatternId, Power, Sender, Standing,
    Symbol,
};
use kennel_runtime::{Engine, Program};

/// The most sets of fields that one event is tried with.
const MOST_VARIANTS: usize = 4096;

pub(super) struct Events {
    /// The levels that can make a difference.
    pub(super) levels: BTreeSet<LevelId>,
    /// Events that matter even where no pattern waits for them.
    always: Vec<EventName>,
    /// The counters that guards read, each with the count from which no guard's answer changes.
    counters: BTreeMap<NumberId, u64>,
    /// Whether some event had too many sets of fields to try.
    pub(super) is_cut_short: bool,
    pub(super) unbound: BTreeSet<EventName>,
}

impl Events {
    pub(super) fn of(dog: &Dog) -> Self {
        let (setup, tables, vocabulary) = (dog.engine().setup(), dog.tables(), dog.vocabulary());
        let mut asked = Vec::from_iter(setup.program().all_guards().flat_map(Guard::levels));
        for (file, _) in tables.files().filter(|&(file, _)| setup.layer(file).held_levels) {
            asked.extend(
                tables.patterns_of(file).flat_map(|pattern| setup.program().triggers(pattern)),
            );
        }
        asked.extend(
            vocabulary
                .events()
                .iter()
                .filter(|word| word.standing == Standing::Declared)
                .map(|word| word.name),
        );
        let levels = BTreeSet::from_iter(
            asked.into_iter().filter_map(|level| vocabulary.level_of(level.base())),
        );
        let mut counters = BTreeMap::new();
        for guard in setup.program().all_guards() {
            let read = guard.compared().filter_map(|name| vocabulary.number_id(name));
            for counter in read.filter(|&id| !vocabulary[id].is_gauge()) {
                let most = guard.constants().into_iter().fold(0.0, f64::max);
                let settled: &mut u64 = counters.entry(counter).or_default();
                *settled = (most as u64).saturating_add(1).max(*settled);
            }
        }
        let counted = counters.keys().flat_map(|&counter| vocabulary[counter].counted()).copied();
        let felt = setup
            .anatomy()
            .into_iter()
            .flat_map(|anatomy| &anatomy.feelings)
            .map(|feeling| feeling.trigger);
        let kept = vocabulary.values().iter().filter_map(|value| Some(value.from?.0));
        let always =
            levels.iter().flat_map(|&level| vocabulary.members(level)).map(|member| member.event());
        let always = always
            .chain(counted.chain(felt).flat_map(|trigger| vocabulary.examples(trigger)))
            .chain(kept.flat_map(|trigger| vocabulary.examples(trigger)))
            .collect();
        // Values and formulas can tell more numbers apart than are tried.
        let is_cut_short = setup.program().first_extra().is_some()
            || setup.program().all_guards().any(|guard| matches!(guard, Guard::Formula(_)));
        Self { levels, always, counters, is_cut_short, unbound: BTreeSet::new() }
    }

    /// The counters, as far as guards can tell their counts apart.
    pub(super) fn counts(&self, engine: &Engine) -> impl Iterator<Item = (NumberId, u64)> {
        self.counters
            .iter()
            .map(|(&counter, &settled)| (counter, engine.number(counter).min(settled)))
    }

    pub(super) fn worth_sending(&mut self, engine: &Engine) -> Vec<Event> {
        let (vocabulary, program) = (engine.vocabulary(), engine.setup().program());
        let only = |effect| Vec::from_iter(vocabulary.event_that(effect).map(Event::from));
        match engine.power() {
            Power::Running => {}
            Power::Paused => return only(Effect::Pause),
            Power::Off => return only(Effect::Reboot),
        }
        let files = engine.tables().files().filter(|it| engine.is_active(it.0));
        let patterns = Vec::from_iter(files.flat_map(|it| program.patterns(engine.node(it.0))));
        let (mut names, mut seen) = (Vec::new(), HashSet::default());
        for &pattern in &patterns {
            let before = names.len();
            names
                .extend(program.triggers(pattern).flat_map(|trigger| vocabulary.examples(trigger)));
            if let [only] = names[before..]
                && only.is_system()
            {
                self.unbound.insert(only);
            }
        }
        names.extend(&self.always);
        // A whole dog that is switched off comes no nearer to any goal.
        let stops = |name| {
            engine.setup().anatomy().is_some()
                && vocabulary.event(name).does == Some(Effect::SwitchOff)
        };
        names.retain(|&name| {
            vocabulary.event(name).from == Sender::Outside && !stops(name) && seen.insert(name)
        });
        let is_compared =
            |guard: Guard| guard.compared().any(|name| vocabulary.number_id(name).is_none());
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
        let vocabulary = program.vocabulary();
        let waiting = patterns.iter().filter(|&&it| program.waits_for(it, name));
        for guard in waiting.flat_map(|&pattern| program.guards(pattern)) {
            for field in guard.compared().filter(|&field| vocabulary.is_field(field)) {
                bounds.entry(field).or_default().extend(guard.constants());
            }
        }
        for value in vocabulary.values() {
            if let Some((_, field)) =
                value.from.filter(|&(event, _)| vocabulary.matches(event, name))
            {
                let reading = program
                    .all_guards()
                    .filter(|guard| guard.compared().any(|read| read == value.name));
                bounds.entry(field).or_default().extend(reading.flat_map(Guard::constants));
            }
        }
        bounds.retain(|_, bounds| !bounds.is_empty());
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
