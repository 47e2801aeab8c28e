//! Why a file did what it did, and why it does nothing.

use kennel_ir::{
    Event, Fields, FileId, Guard, Levels, NumberId, Operand, Origin, PatternId, StateId, StepKind,
    Tick, Transition, Weight,
};

use crate::engine::State;
use crate::machine::Machine;
use crate::program::{Test, read_operand};
use crate::{Engine, Facts, Node, Setup};

/// An event that a file is about to be offered.
pub struct Offer<'a> {
    /// The file.
    pub file: FileId,
    /// The event.
    pub event: &'a Event,
    /// Where it came from.
    pub origin: Origin,
    pub(crate) setup: &'a Setup,
    pub(crate) state: &'a State,
    /// Those of the pattern that fires.
    pub(crate) weights: &'a [Weight],
}

/// The facts of an [`Offer`]. They are cheap to keep, and enough to work out the verdicts when asked.
#[derive(Clone, Debug)]
pub struct KeptOffer {
    /// As yet without verdicts.
    attempt: Attempt,
    node: Node,
    levels: Levels,
    numbers: Vec<u64>,
    values: Vec<f64>,
}

/// What one file made of the last event that it was offered.
#[derive(Clone, Debug, PartialEq)]
pub struct Attempt {
    /// When.
    pub tick: Tick,
    /// The event.
    pub event: Event,
    /// Where it came from.
    pub origin: Origin,
    /// The state that it met.
    pub state: StateId,
    /// The patterns from the top, as far as the one that fired.
    pub tried: Vec<(PatternId, Verdict)>,
    /// The weights of that pattern's arcs at the time. That of a shut arc is 0.
    pub weights: Vec<Weight>,
    /// Its arcs that a guard kept out of the draw, counted from 0, each with a [`Verdict::GuardFailed`].
    pub shut: Vec<(usize, Verdict)>,
    /// The arc taken, the roll, and who got the body.
    pub transition: Option<Transition>,
    /// The values as that arc set them.
    pub sets: Fields,
    /// What the words of the patterns that were tried stood for.
    operands: Vec<(Operand, f64)>,
}

impl Attempt {
    /// What a word of a pattern that was tried stood for, unless it is a field that the event lacks.
    pub fn read(&self, operand: Operand) -> Option<f64> {
        self.operands.iter().find(|&&(known, _)| known == operand).map(|&(_, number)| number)
    }
}

/// Why a pattern fired, or did not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// It waits for another event.
    OtherEvent,
    /// It has no arc that can be drawn.
    AllWeightsZero,
    /// The trigger matched, and this guard was the first to fail: of the condition or, if every arc
    /// was shut, of the first arc.
    GuardFailed(Guard),
    /// It fired.
    Fired,
}

/// Why a file may be resting for want of an option, rather than of an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stall {
    /// Only unbound `system(N)` patterns, such as this one, lead out of its state.
    Unbound(PatternId),
    /// This pattern waits for a level that already holds, and would fire with held levels.
    LevelHolds(PatternId),
}

impl Offer<'_> {
    /// For each guard that compares a gauge, in the patterns that wait for the event: the gauge, and
    /// the fewest points by which it would have to differ for the other answer.
    pub fn margins(&self) -> impl Iterator<Item = (NumberId, i8)> {
        let (program, vocabulary) = (&self.setup.program, self.setup.vocabulary());
        let Machine { node, listens, .. } = self.state.machines[self.file.index()];
        let is_heard = listens & program.class(vocabulary.event_id(self.event.name)) != 0;
        let patterns = program.patterns(node).take_while(move |_| is_heard);
        let waiting = patterns.filter(|&pattern| {
            program.is_guarded(pattern) && program.waits_for(pattern, self.event.name)
        });
        waiting.flat_map(|pattern| program.guards(pattern)).filter_map(|guard| {
            let Guard::Compare { name, comparison, value } = guard else { return None };
            let gauge = vocabulary.number_id(name).filter(|&id| vocabulary[id].is_gauge())?;
            let (now, edge) = (self.state.number(gauge) as i8, value.clamp(0.0, 100.0) as i8);
            let holds = |points: i8| comparison.holds(f64::from(points), value);
            let others =
                ((edge - 1).max(0)..=(edge + 1).min(100)).filter(|&it| holds(it) != holds(now));
            Some((gauge, others.map(|it| it - now).min_by_key(|points| points.abs())?))
        })
    }

    /// Keeps what is needed to explain it later.
    pub fn keep(&self) -> KeptOffer {
        let &Self { setup, state, .. } = self;
        let node = state.machines[self.file.index()].node;
        let attempt = Attempt {
            tick: state.now,
            event: self.event.clone(),
            origin: self.origin,
            state: setup.program.state(node),
            tried: Vec::new(),
            weights: self.weights.to_vec(),
            shut: Vec::new(),
            transition: None,
            sets: Fields::default(),
            operands: Vec::new(),
        };
        let numbers = setup.vocabulary().numbers().map(|(id, _)| state.number(id)).collect();
        KeptOffer {
            attempt,
            node,
            levels: state.levels.clone(),
            numbers,
            values: state.values.clone(),
        }
    }
}

impl KeptOffer {
    /// Notes what came of it, from the next steps of its file.
    pub fn follow(&mut self, step: &StepKind) {
        let Attempt { transition, sets, .. } = &mut self.attempt;
        match step {
            StepKind::Transition(taken) => {
                (*transition, *sets) = (Some(taken.clone()), Fields::default())
            }
            StepKind::Set { values, .. } => *sets = values.clone(),
            _ => {}
        }
    }

    /// What the file made of the event. `setup` is the one that it was offered in.
    pub fn explain(&self, setup: &Setup) -> Attempt {
        let (program, vocabulary) = (&setup.program, setup.vocabulary());
        let (mut attempt, event) = (self.attempt.clone(), &self.attempt.event);
        let facts = &(&self.levels, &self.numbers[..], &self.values[..]);
        let fired = attempt.transition.as_ref().map(|transition| transition.pattern);
        let failed = |test: &Test| Verdict::GuardFailed(test.guard);
        let read = |word| Some((word, read_operand(word, vocabulary, event, facts)?));
        for pattern in program.patterns(self.node) {
            let verdict = if !program.waits_for(pattern, event.name) {
                Verdict::OtherEvent
            } else if !program.is_live(pattern) {
                Verdict::AllWeightsZero
            } else {
                let word = vocabulary.event(event.name);
                program.failing_test(pattern, word, event, facts).map_or(Verdict::Fired, failed)
            };
            attempt.tried.push((pattern, verdict));
            let words = program.guards(pattern).flat_map(Guard::operands);
            attempt.operands.extend(words.filter_map(read));
            if Some(pattern) == fired {
                break;
            }
        }
        let arcs = fired.map_or(0..0, |fired| setup.tables().arc_range(fired));
        for (place, arc) in arcs.enumerate() {
            if let Some(test) = program.shutting_test(arc, event, facts) {
                attempt.weights[place] = Weight::ZERO;
                attempt.shut.push((place, failed(test)));
            }
        }
        attempt
    }
}

impl Engine {
    /// The event on its way round the files, if it has yet to reach this one.
    pub fn coming_event(&self, file: FileId) -> Option<&Event> {
        let round = self.state.round.as_ref()?;
        (file >= round.next_file && self.is_active(file)).then_some(&round.event)
    }

    /// Why an active file rests where it does, if a binding or held levels would move it on.
    pub fn stall(&self, file: FileId) -> Option<Stall> {
        let (program, machine) = (&self.setup.program, &self.state.machines[file.index()]);
        if !machine.is_active {
            return None;
        }
        let leaves = |&pattern: &PatternId| {
            let mut arcs = self.tables().arcs_of(pattern);
            arcs.any(|(_, arc)| {
                arc.weight() != Weight::ZERO && !arc.stays && arc.target != self.state(file)
            })
        };
        let patterns = || program.patterns(machine.node);
        let mut exits = Vec::from_iter(patterns().filter(leaves));
        if exits.is_empty() {
            exits.extend(patterns().filter(|&pattern| program.is_live(pattern)));
        }
        if exits.iter().all(|&pattern| program.is_undeciphered(pattern)) && !exits.is_empty() {
            return Some(Stall::Unbound(exits[0]));
        }
        let is_resting = machine.due == [Tick::NEVER; 3] && !self.setup.layer(file).held_levels;
        let held = program.held(machine.node, &self.state)?;
        let pattern = program.decide(machine.node, &held.into(), &self.state)?;
        is_resting.then_some(Stall::LevelHolds(pattern))
    }
}
