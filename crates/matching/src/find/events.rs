//! The events that are worth sending to a dog in its present states.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use kennel_dog::{Dog, Input};
use kennel_ir::{
    Arc, Effect, Event, EventName, Field, Guard, LevelId, NumberId, PatternId, Power, Sender,
    Standing, Symbol, Trigger, Vocabulary,
};
use kennel_runtime::{Engine, Finish, Program};

use crate::census::by_number;
use crate::dog_copy::reads_ticks;

/// The most sets of fields that one event is tried with.
const MOST_VARIANTS: usize = 4096;

pub(super) struct Events {
    /// The levels that can make a difference.
    pub(super) levels: BTreeSet<LevelId>,
    /// Events that matter even where no pattern waits for them.
    always: Vec<EventName>,
    /// The counters that guards read, each with the count from which no guard's answer changes.
    counters: BTreeMap<NumberId, u64>,
    /// Whether some way may need numbers, or a moment, that are not tried.
    pub(super) is_cut_short: bool,
    /// Whether any pattern waits for `FAILED`.
    pub(super) can_fail: bool,
    /// The unbound conditions that were met, each with the triggers that would be taken before it.
    pub(super) unbound: BTreeMap<EventName, BTreeSet<Trigger>>,
}

impl Events {
    pub(super) fn of(dog: &Dog) -> Self {
        let (setup, tables, vocabulary) = (dog.engine().setup(), dog.tables(), dog.vocabulary());
        let program = setup.program();
        let mut asked = Vec::from_iter(program.all_guards().flat_map(Guard::levels));
        for (file, _) in tables.files().filter(|&(file, _)| setup.layer(file).held_levels) {
            asked.extend(tables.patterns_of(file).flat_map(|pattern| program.triggers(pattern)));
        }
        let declared =
            vocabulary.events().iter().filter(|word| word.standing == Standing::Declared);
        asked.extend(declared.map(|word| word.name));
        let level_of = |trigger: Trigger| vocabulary.level_of(trigger.base());
        let levels = BTreeSet::from_iter(asked.into_iter().filter_map(level_of));
        let mut counters = BTreeMap::new();
        for guard in program.all_guards() {
            let read = guard.compared().filter_map(|name| vocabulary.number_id(name));
            for counter in read.filter(|&id| !vocabulary[id].is_gauge()) {
                let most: f64 = guard.constants().into_iter().sum();
                let settled: &mut u64 = counters.entry(counter).or_default();
                *settled = (most as u64).saturating_add(1).max(*settled);
            }
        }
        let counted = counters.keys().flat_map(|&counter| vocabulary[counter].counted()).copied();
        let feelings = setup.anatomy().into_iter().flat_map(|anatomy| &anatomy.feelings);
        let kept = vocabulary.values().iter().filter_map(|value| Some(value.from?.0));
        let triggers = counted.chain(feelings.map(|feeling| feeling.trigger)).chain(kept);
        let members = levels.iter().flat_map(|&level| vocabulary.members(level));
        let mut always = Vec::from_iter(members.map(|member| member.event()));
        always.extend(triggers.flat_map(|trigger| vocabulary.examples(trigger)));
        // A formula can tell more counts and readings apart than are tried.
        let is_from_outside = |name| match vocabulary.value_id(name) {
            Some(value) => vocabulary.values()[value.index()].from.is_some(),
            None => vocabulary.number_id(name).is_none_or(|id| !vocabulary[id].is_gauge()),
        };
        let is_too_fine = |guard: Guard| {
            matches!(guard, Guard::Formula(_)) && guard.compared().any(is_from_outside)
        };
        // An event is sent as early as it can be, but its moment counts beside a sequence or a clock.
        let is_cut_short = program.all_guards().any(is_too_fine)
            || tables.arcs().any(|arc| !arc.later_actions().is_empty())
            || reads_ticks(dog);
        let can_fail = dog.repertoire().triggers().contains(&EventName::FAILED.into());
        Self { levels, always, counters, is_cut_short, can_fail, unbound: BTreeMap::new() }
    }

    /// The counters, as far as guards can tell their counts apart.
    pub(super) fn counts(&self, engine: &Engine) -> impl Iterator<Item = (NumberId, u64)> {
        let counters = self.counters.iter();
        counters.map(|(&counter, &settled)| (counter, engine.number(counter).min(settled)))
    }

    pub(super) fn worth_sending(&mut self, engine: &Engine) -> Vec<Event> {
        let (vocabulary, program) = (engine.vocabulary(), engine.setup().program());
        let only = |effect| Vec::from_iter(vocabulary.event_that(effect).map(Event::from));
        match engine.power() {
            Power::Running => {}
            Power::Paused => return only(Effect::Pause),
            Power::Off => return only(Effect::Reboot),
        }
        let (mut patterns, mut names, mut seen) = (Vec::new(), Vec::new(), HashSet::default());
        let mut awaits_failure = false;
        for (file, _) in engine.tables().files().filter(|&(file, _)| engine.is_active(file)) {
            let own = || program.patterns(engine.node(file));
            for pattern in own() {
                let (before, triggers) = (names.len(), program.triggers(pattern));
                names.extend(triggers.flat_map(|trigger| vocabulary.examples(trigger)));
                if let [only] = names[before..]
                    && vocabulary.is_undeciphered(only)
                {
                    let above = own().take_while(|&other| other != pattern);
                    let taken = above.flat_map(|other| program.triggers(other));
                    self.unbound.entry(only).or_default().extend(taken);
                }
                awaits_failure |= names[before..].contains(&EventName::FAILED)
                    && engine.present_action().is_some_and(|playing| playing.file == file);
                patterns.push(pattern);
            }
        }
        names.extend(&self.always);
        // A whole dog that is switched off comes no nearer to any goal.
        let stops = |name| {
            engine.setup().anatomy().is_some()
                && vocabulary.event(name).does == Some(Effect::SwitchOff)
        };
        names.retain(|&name| comes_from_outside(name, engine) && !stops(name) && seen.insert(name));
        let is_compared =
            |guard: Guard| guard.compared().any(|name| vocabulary.number_id(name).is_none());
        patterns.retain(|&pattern| program.guards(pattern).any(is_compared));
        let failure = awaits_failure.then_some(Input::Finish(Finish { id: None, failed: true }));
        let events = names.into_iter().flat_map(|name| self.variants(name, program, &patterns));
        events.chain(failure.as_ref().and_then(Input::to_event)).collect()
    }

    /// An unbound condition, and a meaning for it that no pattern above it takes.
    pub(super) fn binding_to_try(&self, vocabulary: &Vocabulary) -> Option<(EventName, EventName)> {
        let (&condition, above) = self.unbound.iter().min_by_key(|(name, _)| by_number(name))?;
        let is_plain = |&name: &EventName| vocabulary.event(name).does.is_none();
        let mut meanings =
            [EventName::DONE].into_iter().chain(vocabulary.outside_events().filter(is_plain));
        let meaning = meanings
            .find(|&name| above.iter().all(|&trigger| !vocabulary.matches(trigger, name)))?;
        Some((condition, meaning))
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
                bounds.entry(field).or_default().extend(turning_points(guard, program));
            }
        }
        for value in vocabulary.values() {
            if let Some((event, field)) = value.from
                && vocabulary.matches(event, name)
            {
                let reads_it = |guard: &Guard| guard.compared().any(|read| read == value.name);
                for guard in program.all_guards().filter(reads_it) {
                    bounds.entry(field).or_default().extend(turning_points(guard, program));
                }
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

/// Whether a log is where an event comes from. That goes for the news of a body too, where the dog has
/// no body that gives such news.
fn comes_from_outside(name: EventName, engine: &Engine) -> bool {
    let (word, anatomy) = (engine.vocabulary().event(name), engine.setup().anatomy());
    match (word.from, word.does) {
        (Sender::Body, Some(Effect::Posture)) => anatomy.is_none_or(|body| !body.has_postures),
        (Sender::Body, Some(_)) => anatomy.is_none_or(|body| body.battery.is_none()),
        (from, _) => matches!(from, Sender::Outside | Sender::Body),
    }
}

/// The readings at which a guard may turn. For a formula they are a guess: the numbers in it, and in
/// the guards of the values that a `set` may copy it to.
fn turning_points(guard: Guard, program: &Program) -> Vec<f64> {
    let (vocabulary, Guard::Formula(_)) = (program.vocabulary(), guard) else {
        return guard.constants();
    };
    let start = |name| Some(vocabulary.values()[vocabulary.value_id(name)?.index()].start);
    let numbers =
        |guard: Guard| guard.constants().into_iter().chain(guard.compared().filter_map(start));
    let is_set_to =
        |arc: &Arc| arc.sets().iter().any(|&(_, formula)| Guard::Formula(formula) == guard);
    let copies = program.tables().arcs().filter(|arc| is_set_to(arc)).flat_map(Arc::sets);
    let copies = Vec::from_iter(copies.map(|&(name, _)| name));
    let reads_a_copy = |other: &Guard| other.compared().any(|name| copies.contains(&name));
    let others = program.all_guards().take_while(|_| !copies.is_empty()).filter(reads_a_copy);
    Vec::from_iter([guard].into_iter().chain(others).flat_map(numbers))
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
