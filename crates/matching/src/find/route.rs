//! A way that was found, tried on the real dog and put into words.

use std::fmt::Write;

use kennel_dog::{Dog, Input};
use kennel_ir::{Action, Event, Tick, TimedEvent, Transition, Weight};
use kennel_session::Move;
use kennel_text::counted;
use serde::Serialize;

use super::{Goal, Target};
use crate::progress::Meter;
use crate::script::{self, Entry, Stepped};
use crate::{OnProgress, branch};

/// Seeds are tried until about this many moves have been played.
const MOST_MOVES: usize = 3_000_000;
/// The first seeds are also left to run on after the route's end, for this many moves.
const PATIENT_TRIES: usize = 50;
const LATER_MOVES: usize = 2000;
/// How many of the things that the dog does at one step are named.
const RESULTS_SHOWN: usize = 4;

/// A way to a goal.
#[derive(Clone, Debug)]
pub struct Route {
    /// What a person does, in order.
    pub steps: Vec<Instruction>,
    /// The events, each with its tick.
    pub log: Vec<TimedEvent>,
    /// The tick at which the goal is reached.
    pub end: Tick,
    /// The probability that every draw on the way goes as it must.
    pub probability: f64,
    /// The route with its draws forced, for the debugger or a scenario.
    pub moves: Vec<Move>,
    /// Where each file is at the end.
    pub(crate) states: Vec<(kennel_ir::Symbol, kennel_ir::StateId)>,
    pub(super) is_timed_by_chance: bool,
    target: Target,
    transitions: usize,
}

/// One thing that a person does: wait, or send an event.
#[derive(Clone, Debug, Serialize)]
pub struct Instruction {
    /// The tick at which it is over.
    pub tick: Tick,
    /// The event, as in a log. Without one, the person waits.
    pub event: Option<String>,
    /// How long the wait is.
    pub wait_ticks: Tick,
    /// How soon the event must come, if the dog would else move on by itself.
    pub within_ticks: Option<Tick>,
    /// The actions that the dog then plays, and the states that it enters.
    pub results: Vec<String>,
    /// The probability that its draws go as they must.
    pub probability: f64,
}

impl Route {
    /// Plays the entries on a copy of the dog, which learns and grows as the search's engine did not.
    /// `None` if that leads elsewhere.
    pub(super) fn new(start: &Dog, target: &Target, entries: &[Entry]) -> Option<Self> {
        let (mut dog, mut played) = (start.clone(), Vec::new());
        let (mut steps, mut log) = (Vec::<Instruction>::new(), Vec::new());
        for entry in entries {
            let (Entry::Input(tick, _) | Entry::Move { tick, .. } | Entry::Wait(tick)) = *entry;
            played.clear();
            if tick > dog.now() || steps.is_empty() && !matches!(entry, Entry::Input(..)) {
                if steps.last().is_none_or(|step| step.event.is_some()) {
                    steps.push(Instruction::new(tick, None, None));
                }
                let wait = steps.last_mut()?;
                (wait.tick, wait.wait_ticks) = (tick, wait.wait_ticks + (tick - dog.now()));
            }
            match entry {
                Entry::Input(_, Input::Event(event)) => {
                    dog.advance(tick, &mut |step, _| played.extend(step.kind.played()));
                    steps.last_mut().into_iter().for_each(|step| step.add_actions(&played));
                    // A timer that moves nothing sets no deadline.
                    let mut left_alone = dog.clone();
                    let moves_on = script::step(&mut left_alone, tick + Tick::MINUTE).has_moved;
                    let within = moves_on.then(|| left_alone.now() - tick);
                    steps.push(Instruction::new(tick, Some(event), within));
                    log.push(TimedEvent { tick, event: event.clone() });
                    dog.receive(event, &mut |_, _| {});
                }
                Entry::Input(..) => {}
                Entry::Wait(_) => {
                    dog.advance(tick, &mut |step, _| played.extend(step.kind.played()));
                    steps.last_mut()?.add_actions(&played);
                }
                Entry::Move { arc, as_good, .. } => {
                    dog.force(*arc);
                    let stepped = script::step(&mut dog, tick);
                    let step = steps.last_mut().filter(|_| stepped.has_moved)?;
                    played = stepped.played;
                    step.add_actions(&played);
                    stepped.transition.iter().for_each(|made| step.add_move(&dog, made, as_good));
                }
            }
        }
        let is_tick_over = dog.next_deadline() > dog.now();
        let files = dog.tables().files();
        target.is_reached(dog.engine(), &played).then(|| Self {
            probability: steps.iter().map(|step| step.probability).product(),
            steps,
            log,
            end: dog.now(),
            moves: script::moves(entries, start.now(), is_tick_over.then(|| dog.now())),
            states: files.map(|(file, table)| (table.name, dog.engine().state(file))).collect(),
            is_timed_by_chance: dog.steering().is_some_and(|it| !it.drawn_ranges.is_empty()),
            target: target.clone(),
            transitions: entries.len(),
        })
    }

    /// A seed with which a replay of the [`log`](Self::log) gets to the goal, if the odds allow finding
    /// one, and the tick to replay to. That is the route's [`end`](Self::end), unless the dog has to be
    /// left alone for longer. `dog` is the one that the route was found for.
    pub fn seed(&self, dog: &Dog, on_progress: OnProgress) -> Option<(u64, Tick)> {
        // Copying the dog costs about as much as a move for every 2 KB.
        let cost =
            2 + self.transitions + (dog.engine().footprint() + dog.trainer().footprint()) / 2000;
        let (tries, mut meter) =
            ((MOST_MOVES / cost).max(1), Meter::new(on_progress, "trying seeds"));
        // Other draws may lead there too, so even hopeless odds get a few tries.
        let is_hopeless = self.probability * (tries as f64) < 1e-3;
        let tries = if is_hopeless { (tries / 20).max(1) } else { tries };
        let mut second_best = None;
        for index in 0..tries {
            if !meter.still_goes_on(|| index as f64 / tries as f64) {
                break;
            }
            let (seed, mut dog) = (dog.engine().seed().wrapping_add(index as u64), dog.clone());
            dog.reseed(seed);
            // Makes one move, and says whether there was one and whether the goal was reached.
            let step = |dog: &mut Dog, until| {
                let Stepped { has_moved, played, .. } = script::step(dog, until);
                (has_moved, self.target.is_reached(dog.engine(), &played))
            };
            let mut was_there = false;
            for event in self.log.iter().map(Some).chain([None]) {
                loop {
                    let (has_moved, is_there) =
                        step(&mut dog, event.map_or(self.end, |it| it.tick));
                    was_there |= is_there;
                    if !has_moved {
                        break;
                    }
                }
                event.iter().for_each(|it| dog.receive(&it.event, &mut |_, _| {}));
            }
            if self.target.is_reached(dog.engine(), &[])
                || was_there && matches!(self.target, Target::Actions(_))
            {
                return Some((seed, self.end));
            }
            // Some states are always left within their tick.
            second_best = second_best.or(was_there.then_some((seed, self.end)));
            let mut moves =
                if index < PATIENT_TRIES && second_best.is_none() { LATER_MOVES } else { 0 };
            while moves > 0 {
                let (has_moved, is_there) = step(&mut dog, self.end + Tick::HOUR);
                second_best = is_there.then(|| (seed, dog.now()));
                moves = if is_there || !has_moved { 0 } else { moves - 1 };
            }
            if second_best.is_some() && is_hopeless {
                break;
            }
        }
        second_best
    }

    /// The [`log`](Self::log) as text, which goes on to `end`.
    pub fn log_text(&self, end: Tick) -> String {
        let mut text = String::new();
        self.log.iter().for_each(|event| _ = writeln!(text, "{event}"));
        if self.log.last().is_none_or(|last| last.tick < end) {
            _ = writeln!(text, "{}{}", kennel_eventlog::END_MARK, end.0);
        }
        text
    }

    pub(super) fn lines(&self, goal: &Goal) -> Vec<String> {
        if self.steps.is_empty() {
            return vec![format!("The dog is in {goal} already.")];
        }
        let (events, odds) = (counted(self.log.len(), "event"), odds(self.probability));
        let heading = format!("The way to {goal} takes {events}, and goes this way {odds}:");
        let width = self.steps.iter().map(|step| step.what().chars().count()).max().unwrap_or(0);
        let line = |(index, step): (usize, &Instruction)| {
            let line = format!("{:>3}. {:width$}  {}", index + 1, step.what(), step.outcome());
            line.trim_end().to_owned()
        };
        [heading].into_iter().chain(self.steps.iter().enumerate().map(line)).collect()
    }
}

impl Instruction {
    fn new(tick: Tick, event: Option<&Event>, within_ticks: Option<Tick>) -> Self {
        let (event, results) = (event.map(Event::to_string), Vec::new());
        Self { tick, event, wait_ticks: Tick::ZERO, within_ticks, results, probability: 1.0 }
    }

    fn add_actions(&mut self, played: &[Action]) {
        self.results.extend(played.iter().map(|action| format!("plays {action}")));
    }

    fn add_move(&mut self, dog: &Dog, transition: &Transition, as_good: &[usize]) {
        let weights = &dog.weights()[dog.tables().arc_range(transition.pattern)];
        self.probability *= match as_good {
            [] => branch::chance(transition),
            _ => {
                let sum: Weight = as_good.iter().map(|&arc| weights[arc]).sum();
                f64::from(sum.0) / f64::from(transition.draw.total.0)
            }
        };
        let is_whole = dog.pack().is_some();
        let entered = (transition.from != transition.to && !is_whole)
            .then(|| format!("enters state {}", dog.engine().state_name(transition.file)));
        self.results.extend(entered);
    }

    /// `wait 2s`, or `PAT`.
    pub fn what(&self) -> String {
        match (&self.event, self.within_ticks) {
            (Some(event), Some(within)) => format!("{event} within {within}"),
            (Some(event), None) => event.clone(),
            (None, _) => format!("wait {}", self.wait_ticks),
        }
    }

    fn outcome(&self) -> String {
        let (earlier, shown) =
            self.results.split_at(self.results.len().saturating_sub(RESULTS_SHOWN));
        let mut text = if earlier.is_empty() { String::new() } else { "... ".to_owned() };
        text += &shown.join(", ");
        if self.probability < 1.0 {
            _ = write!(text, " ({})", odds(self.probability));
        }
        text.trim_start().to_owned()
    }
}

fn odds(probability: f64) -> String {
    match probability {
        1.0.. => "every time".to_owned(),
        0.001.. => format!("{}% of the time", ((probability * 1e4).round() / 1e2).min(99.99)),
        1e-9.. => format!("once in {:.0} tries", 1.0 / probability),
        _ => "less than once in a billion tries".to_owned(),
    }
}
