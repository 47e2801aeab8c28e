use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;
use kennel_ir::{
    Action, ArcId, Counting, Event, Field, Guard, Levels, NumberKind, PatternId, Span, Symbol,
    Trigger, Weight,
};
use kennel_runtime::{Facts, Node, Program};

use super::OddsError;

/// The numbers that guards read. They stay as they are throughout.
#[derive(Clone, Debug, Default)]
pub struct Given {
    /// Gauges and counters, and fields for the events that lack them, by lower-case name.
    pub numbers: Vec<Field>,
}

impl Given {
    /// `event` with the fields that it lacks.
    pub(super) fn complete(&self, event: &Event) -> Event {
        let lacking = self.numbers.iter().filter(|field| event.field(field.name).is_none());
        Event::with_fields(event.name, event.fields.iter().chain(lacking).copied().collect())
    }
}

/// The runtime's decision, with the chance of each arc, and only where it rests on known numbers.
pub(super) struct Decider<'a> {
    program: &'a Program,
    /// By `ArcId`.
    choices: Vec<Choice>,
    /// The patterns that read a number that is not known, each with its place among those of its node.
    unknown_reads: HashMap<Node, Vec<(usize, PatternId)>>,
    unknown: HashSet<Symbol>,
    /// The gauges and counters as they stand, by `NumberId`.
    pub(super) numbers: Vec<u64>,
    /// Each action, by the number that choices call it.
    pub(super) actions: Vec<Action>,
    /// The actions of sequences, but for their first.
    pub(super) later: Vec<Later>,
}

/// An action, and where the next is in [`Decider::later`].
type Later = (usize, Option<u32>);

/// An arc.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub(super) chance: f64,
    pub(super) action: Option<usize>,
    /// Where its second action is in [`Decider::later`].
    pub(super) later: Option<u32>,
    pub(super) target: Node,
    pub(super) continues: bool,
}

impl<'a> Decider<'a> {
    /// In a log, an event that lacks a field is known to lack it, and events can be counted.
    pub(super) fn new(
        program: &'a Program,
        given: &Given,
        is_log: bool,
    ) -> Result<Self, OddsError> {
        if let Some((what, span)) = program.tables().patterns().find_map(|id| memory(program, id)) {
            return Err(OddsError::NeedsMemory { what, span });
        }
        let ((choices, actions, later), vocabulary) = (choices(program), program.vocabulary());
        let counts_events = |kind: &NumberKind| matches!(kind, NumberKind::Counter { on, counts } if !on.is_empty() && *counts != Counting::Ticks);
        let is_in_log =
            |name| vocabulary.number_id(name).is_none_or(|id| counts_events(&vocabulary[id].kind));
        let is_known = |name| {
            given.numbers.iter().any(|given| given.name == name) || (is_log && is_in_log(name))
        };
        let read = |id| program.guards(id).flat_map(Guard::compared);
        let all = program.tables().patterns().flat_map(read);
        let unknown: HashSet<_> = all.filter(|&it| !is_known(it)).collect();
        let mut unknown_reads = HashMap::<_, Vec<_>>::default();
        for node in program.nodes().filter(|_| !unknown.is_empty()) {
            for (place, id) in program.patterns(node).enumerate() {
                if read(id).any(|it| unknown.contains(&it))
                    && program.tables().pattern(id).total() != Weight::ZERO
                {
                    unknown_reads.entry(node).or_default().push((place, id));
                }
            }
        }
        let mut numbers = vec![0; vocabulary.numbers().len()];
        for given in given.numbers.iter().rev() {
            if let Some(id) = vocabulary.number_id(given.name) {
                numbers[id.index()] = given.value as u64;
            }
        }
        Ok(Self { program, choices, unknown_reads, unknown, numbers, actions, later })
    }

    /// The arcs among which `event` draws, those of weight 0 included. Empty if nothing matches.
    #[inline]
    pub(super) fn choices(
        &self,
        node: Node,
        event: &Event,
        levels: &Levels,
    ) -> Result<Cow<'_, [Choice]>, OddsError> {
        let (program, facts) = (self.program, (levels, &self.numbers[..], &[][..]));
        let fired = program.decide(node, event, &facts);
        if let Some(unknown_reads) = self.unknown_reads.get(&node) {
            let last =
                program.patterns(node).position(|it| Some(it) == fired).unwrap_or(usize::MAX);
            for &(_, id) in unknown_reads.iter().take_while(|(place, _)| *place <= last) {
                if let Some((name, span)) = self.missing(id, event, &facts) {
                    return Err(OddsError::MissingValue { name, span });
                }
            }
        }
        let Some(fired) = fired else { return Ok(Cow::Borrowed(&[])) };
        let arcs = program.tables().arc_range(fired);
        let mut choices = Cow::Borrowed(&self.choices[arcs.clone()]);
        if program.has_guarded_arcs(fired) || !program.owns(node, fired) {
            for (at, choice) in choices.to_mut().iter_mut().enumerate() {
                choice.target = program.target_from(node, ArcId((arcs.start + at) as u32));
                choice.chance *= f64::from(program.is_open(fired, at, event, &facts));
            }
            let total: f64 = choices.iter().map(|choice| choice.chance).sum();
            choices.to_mut().iter_mut().for_each(|choice| choice.chance /= total);
        }
        Ok(choices)
    }

    /// All that an arc plays.
    pub(super) fn plays(&self, choice: &Choice) -> impl Iterator<Item = usize> {
        let later = std::iter::successors(choice.later, |&at| self.later[at as usize].1);
        choice.action.into_iter().chain(later.map(|at| self.later[at as usize].0))
    }

    /// A number that a pattern would read and that is not known, unless a level settles the matter.
    fn missing(&self, id: PatternId, event: &Event, facts: &impl Facts) -> Option<(Symbol, Span)> {
        let (program, pattern) = (self.program, self.program.tables().pattern(id));
        let is_ruled_out = |guards: &[Guard]| {
            guards
                .iter()
                .any(|&it| matches!(it, Guard::Level { .. }) && !program.holds(it, event, facts))
        };
        if !program.waits_for(id, event.name) || is_ruled_out(&pattern.condition.guards) {
            return None;
        }
        let bound = program.guards(id).skip(pattern.all_guards().count());
        let own =
            pattern.condition.guards.iter().copied().chain(bound).map(|it| (it, pattern.span));
        let arcs = pattern.arcs.iter().filter(|arc| !is_ruled_out(&arc.guards));
        let mut read =
            own.chain(arcs.flat_map(|arc| arc.guards.iter().map(|&guard| (guard, arc.span))));
        read.find_map(|(guard, span)| {
            Some((guard.compared().find(|it| self.unknown.contains(it))?, span))
        })
    }
}

/// What makes a pattern remember more than its file's state and timers, in words and with its place.
fn memory(program: &Program, id: PatternId) -> Option<(&'static str, Span)> {
    let pattern = program.tables().pattern(id);
    let is_value = |name| program.vocabulary().value_id(name).is_some();
    if program.triggers(id).any(Trigger::is_comparison) {
        Some(("a comparison as a trigger", pattern.span))
    } else if let Some(arc) = pattern.arcs.iter().find(|arc| !arc.sets().is_empty()) {
        Some(("`set`", arc.span))
    } else {
        let mut written =
            pattern.all_guards().chain(program.guards(id).map(|guard| (guard, pattern.span)));
        written.find(|(guard, _)| guard.compared().any(is_value)).map(|(_, span)| ("a value", span))
    }
}

/// [`Decider::choices`], [`Decider::actions`] and [`Decider::later`].
fn choices(program: &Program) -> (Vec<Choice>, Vec<Action>, Vec<Later>) {
    let (mut choices, mut later) = (Vec::new(), Vec::new());
    let mut actions = IndexSet::<_, foldhash::fast::RandomState>::default();
    for pattern in program.tables().patterns() {
        let total = f64::from(program.tables().pattern(pattern).total().0.max(1));
        for (id, arc) in program.tables().arcs_of(pattern) {
            let action = arc.action.map(|action| actions.insert_full(action).0);
            let second = arc.later_actions().iter().rev().fold(None, |next, &action| {
                later.push((actions.insert_full(action).0, next));
                Some(later.len() as u32 - 1)
            });
            choices.push(Choice {
                chance: f64::from(arc.weight().0) / total,
                action,
                later: second,
                target: program.target(id),
                continues: arc.continues,
            });
        }
    }
    (choices, Vec::from_iter(actions), later)
}
