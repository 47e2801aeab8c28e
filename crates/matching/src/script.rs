//! One run, written down so that the debugger and scenarios can repeat it.

use kennel_dog::{Dog, Input};
use kennel_ir::{Action, Step, StepKind, Tick, Transition};
use kennel_session::Move;

/// Something that happened in a run, and its tick.
#[derive(Clone, Debug)]
pub(crate) enum Entry {
    Input(Tick, Input),
    /// A transition or an evolution. A choice took `arc`, counted from 0. If a search has compared
    /// its arcs, `as_good` are all that would have done as well.
    Move {
        tick: Tick,
        arc: Option<usize>,
        as_good: Vec<usize>,
    },
    /// Time passes to the end of this tick, with no transition.
    Wait(Tick),
}

/// What one call of [`Dog::step`] did.
pub(crate) struct Stepped {
    /// Whether there was a transition or an evolution.
    pub(crate) has_moved: bool,
    pub(crate) transition: Option<Transition>,
    pub(crate) played: Vec<Action>,
}

pub(crate) fn transition_of(step: &Step) -> Option<Transition> {
    if let StepKind::Transition(transition) = &step.kind { Some(transition.clone()) } else { None }
}

/// Runs a dog to just after its next move, if one comes by `until`.
pub(crate) fn step(dog: &mut Dog, until: Tick) -> Stepped {
    let (mut transition, mut played) = (None, Vec::new());
    let has_moved = dog.step(until, &mut |step, _| {
        played.extend(step.kind.played());
        transition = transition_of(step).or(transition.take());
    });
    Stepped { has_moved, transition, played }
}

/// The moves that take a dog from `start` through these entries to the end of tick `end`. Without
/// that, they stop just after the last entry, though more is due in its tick.
pub(crate) fn moves(entries: &[Entry], start: Tick, end: Option<Tick>) -> Vec<Move> {
    let mut script = Script { moves: Vec::new(), now: start, is_settled: false };
    let entries = Vec::from_iter(entries.iter().filter(|entry| !matches!(entry, Entry::Wait(_))));
    let mut groups = entries.chunk_by(|_, next| matches!(next, Entry::Move { .. })).peekable();
    while let Some(group) = groups.next() {
        let mut input = None;
        if let Entry::Input(tick, first) = group[0] {
            script.wait_until(*tick);
            input = Some(first.clone());
        }
        let moved = Vec::from_iter(group.iter().filter_map(|entry| match entry {
            Entry::Move { tick, arc, .. } => Some((*tick, *arc)),
            Entry::Input(..) | Entry::Wait(_) => None,
        }));
        let done = script.force_all(&mut input, &moved);
        if end.is_none() && groups.peek().is_none() {
            script.step(&mut input, moved.len() - done);
        }
        script.moves.extend(input.map(Move::Apply));
    }
    end.into_iter().for_each(|end| script.wait_until(end));
    script.moves
}

struct Script {
    moves: Vec<Move>,
    /// The tick of the last [`Move::Until`].
    now: Tick,
    /// Whether the moves leave the dog at the end of that tick.
    is_settled: bool,
}

impl Script {
    fn step(&mut self, input: &mut Option<Input>, count: usize) {
        self.is_settled &= count == 0;
        self.moves.extend((0..count).map(|_| input.take().map_or(Move::Next, Move::NextAfter)));
    }

    fn wait_until(&mut self, tick: Tick) {
        if tick > self.now || !self.is_settled {
            self.moves.pop_if(|last| matches!(last, Move::Until(_)));
            self.moves.push(Move::Until(tick));
        }
        (self.now, self.is_settled) = (tick, true);
    }

    /// Only one choice can be forced ahead, so the dog is stopped between any two. Returns how many
    /// moves it has then made.
    fn force_all(&mut self, input: &mut Option<Input>, moved: &[(Tick, Option<usize>)]) -> usize {
        let choices = moved.iter().enumerate().filter_map(|(at, it)| Some((at, it.0, it.1?)));
        let (mut choices, mut done) = (choices.peekable(), 0);
        while let Some((at, tick, arc)) = choices.next() {
            self.moves.push(Move::Apply(Input::force(arc)));
            match choices.peek() {
                Some(&(_, next, _)) if next == tick => {
                    self.step(input, at + 1 - done);
                    done = at + 1;
                }
                Some(_) => {
                    self.moves.extend(input.take().map(Move::Apply));
                    self.wait_until(tick);
                    done = moved.partition_point(|it| it.0 <= tick);
                }
                None => {}
            }
        }
        done
    }
}
