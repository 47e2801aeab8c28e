//! One copy of the dog, and every way in which the real engine can take it one move on.
//!
//! This module is all that following a sheet knows of the engine. It holds no rule of its own: it
//! forces each arc on a copy, and reads what the engine did.

mod identity;
mod timers;

use std::rc::Rc;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use kennel_dog::{Dog, Repertoire};
use kennel_ir::{
    Action, Binding, Effect, Event, EventName, FileId, Lesson, Origin, PatternId, Sender, StepKind,
    Tick, Transition, Trigger, Weight,
};
use kennel_runtime::{Timer, Wait};

pub(crate) use self::identity::Identity;
use self::timers::OpenTimer;
pub(crate) use self::timers::{Timeout, length_of, longest_action, number_of, timeout_of};
use crate::branch::{self, Key, KeyHasher};

use crate::{Options, Study};

/// A set of an unknown condition's candidates, by their numbers.
pub(crate) type Candidates = u128;

/// What holds for every copy of one study's dog.
pub(crate) struct Premises {
    options: Options,
    first: Arc<Repertoire>,
    /// The conditions to which every one of `candidates` is bound.
    pub(crate) conditions: Vec<EventName>,
    pub(crate) candidates: Vec<Trigger>,
    /// If lengths are being fitted, the actions whose lengths are open.
    pub(crate) unknown_lengths: Option<HashSet<Action>>,
    /// If weights are being fitted, each arc's share of its pattern as the runs begin.
    pub(crate) first_shares: Option<Vec<f64>>,
    /// Whether the sheet praises or scolds.
    is_taught: bool,
    /// If not, copies that differ only in their growth counters are as good as equal.
    may_evolve: bool,
    /// Whether more than its timers moves with time, as a mood does, and can change what it does.
    ages: bool,
    /// Whether it has a mood, a battery or growth that no pattern can tell.
    ages_unseen: bool,
    /// Whether lessons are only roughly those of a replay: they fade by another clock, or go to
    /// actions whose drawn lengths the trainer is not told.
    pub(crate) blurs_lessons: bool,
    /// Whether every move starts all timers again, so that it is the same whenever it is made.
    pub(crate) is_memoryless: bool,
}

/// A copy of the dog.
#[derive(Clone)]
pub(crate) struct Subject {
    pub(crate) dog: Dog,
    open_timers: Vec<OpenTimer>,
    /// The last file to move, and on what.
    last: Option<(FileId, EventName)>,
    /// Stands for all that it has learned.
    lessons: Key,
    /// For each trained pattern, how much of its first weights is left in its present ones.
    retained: Option<Rc<HashMap<PatternId, f64>>>,
}

/// What sets a move off.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Cause {
    /// What is due, and these of [`Identity::open_timers`], a bit for each.
    Timers(u64),
    /// One of the sheet's events.
    Event(u32),
}

/// What the engine did, up to and including one transition.
#[derive(Clone, Debug, Default)]
pub(crate) struct Move {
    /// The open timers that were made to end first.
    pub(crate) ended: Vec<Wait>,
    /// The file whose action had the body then.
    pub(crate) had_body: Option<FileId>,
    /// Whether there was a transition or an evolution.
    pub(crate) has_moved: bool,
    pub(crate) transition: Option<Transition>,
    /// The timer that set the transition off. A held level counts as `DONE`, with which it comes.
    pub(crate) timer: Option<Timer>,
    /// Whether its numbers are those of a later personality's files.
    pub(crate) has_evolved: bool,
    /// The arc that a choice took, counted from 0.
    pub(crate) arc: Option<usize>,
    pub(crate) draw: Option<Draw>,
    pub(crate) offers: Vec<Offer>,
    pub(crate) began: Vec<(FileId, Action)>,
    /// The ranges that the engine drew from, in its order, each with its longest.
    pub(crate) ranges: Vec<(Wait, Tick)>,
}

/// An event came to a pattern whose condition is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Offer {
    /// By its place in [`Premises::conditions`].
    pub(crate) condition: usize,
    /// The meanings under which it fires.
    pub(crate) candidates: Candidates,
    pub(crate) has_fired: bool,
}

/// A choice, in a form that can be weighed again for other first weights.
#[derive(Clone, Debug)]
pub(crate) struct Draw {
    pub(crate) pattern: PatternId,
    /// The id of each arc that could be drawn, and the part of its share that lessons gave it.
    pub(crate) open: Vec<(usize, f64)>,
    /// A place in `open`.
    pub(crate) drawn: usize,
    /// How much of the first shares the lessons have left.
    pub(crate) retained: f64,
}

impl Draw {
    /// The present share of a place in `open`, if the runs began with `shares`.
    pub(crate) fn share(&self, open: usize, shares: &[f64]) -> f64 {
        let (arc, learned) = self.open[open];
        (learned + self.retained * shares[arc]).max(1e-30)
    }

    pub(crate) fn total(&self, shares: &[f64]) -> f64 {
        (0..self.open.len()).map(|open| self.share(open, shares)).sum()
    }

    pub(crate) fn chance(&self, shares: &[f64]) -> f64 {
        self.share(self.drawn, shares) / self.total(shares)
    }
}

/// Whether it is a host's line of a log, such as `[finish]`, and no stimulus.
pub(crate) fn is_order(event: &Event) -> bool {
    event.name.is_order()
}

/// Whether a trigger waits for a level, which can hold.
pub(crate) fn is_level(dog: &Dog, trigger: Trigger) -> bool {
    dog.vocabulary().level_of(trigger.base()).is_some()
}

/// The trigger that waits for a timer.
pub(crate) fn trigger_of(timer: Timer) -> Trigger {
    timer.event().unwrap_or(EventName::DONE).into()
}

/// Whether any pattern has a guard, or waits for more than its timers and what comes from outside.
fn reads_its_body(dog: &Dog) -> bool {
    let (tables, program, vocabulary) =
        (dog.tables(), dog.engine().setup().program(), dog.vocabulary());
    let is_plain = |trigger: Trigger| {
        [Timer::Done, Timer::Timeover].map(trigger_of).contains(&trigger)
            || trigger.system().is_some()
            || vocabulary
                .examples(trigger)
                .iter()
                .all(|&name| vocabulary.event(name).from == Sender::Outside)
    };
    tables.patterns().any(|pattern| {
        program.guards(pattern).next().is_some() || !program.triggers(pattern).all(is_plain)
    })
}

impl Premises {
    /// Nothing is unknown so far.
    pub(crate) fn new(study: &Study) -> Self {
        let (dog, sheet, options) = (study.dog(), &study.sheet, study.options);
        let events = || (0..sheet.stimuli.len()).map(|stimulus| sheet.event(stimulus));
        let is_taught =
            dog.trainer().misses_praise() || events().any(|event| dog.is_taught_by(event.name));
        let may_evolve = sheet.runs.iter().zip(&study.dogs).any(|(run, dog)| {
            let Some(growth) = dog.growth().filter(|_| dog.pack().is_some_and(|pack| pack.grows()))
            else {
                return false;
            };
            let mut scout = dog.clone();
            for stimulus in run.stimuli.clone() {
                scout.advance(sheet.stimuli[stimulus].tick, &mut |_, _| {});
                scout.send(sheet.event(stimulus), &mut |_, _| {});
            }
            events().any(|event| dog.vocabulary().event(event.name).does == Some(Effect::Reboot))
                || scout.growth().is_some_and(|later| {
                    later.evolutions().len() > growth.evolutions().len()
                        || later.next_deadline() <= scout.clock() + (run.end - scout.now())
                })
        });
        let has_gauges = dog.vocabulary().gauges().next().is_some();
        // Lessons fade by the hour.
        let forgets = is_taught && sheet.runs.iter().any(|run| run.end > Tick::HOUR);
        let is_drawn =
            |action| matches!(length_of(dog, Some(action)), (least, most) if least < most);
        let has_life = dog.pack().is_some_and(|pack| pack.grows() || has_gauges);
        let ages_unseen =
            has_life && !options.is_by_machine() && !may_evolve && !reads_its_body(dog);
        let ages = (has_life && !ages_unseen) || (forgets && options.is_by_machine());
        Self {
            options,
            first: dog.repertoire().clone(),
            conditions: Vec::new(),
            candidates: Vec::new(),
            unknown_lengths: None,
            first_shares: None,
            is_taught,
            may_evolve,
            ages,
            ages_unseen,
            blurs_lessons: (forgets && !ages)
                || (is_taught && dog.repertoire().actions().into_iter().any(is_drawn)),
            is_memoryless: dog.pack().is_none() && !is_taught && !events().any(is_order),
        }
    }

    /// Whether copies that have the same timers left are the same, whenever they are met.
    pub(crate) fn is_timeless(&self) -> bool {
        !self.ages && !self.is_taught
    }

    /// Whether there is more to the dog than the state of one file.
    pub(crate) fn is_whole_dog(&self) -> bool {
        self.ages || self.first.tables().files().len() > 1
    }

    /// Whether the dog has so few situations that the engine's answers are soon all known.
    pub(crate) fn is_small(&self) -> bool {
        self.is_timeless() && self.first.tables().files().len() == 1
    }

    /// The offer that a transition took, if its pattern's condition is unknown.
    fn offer(&self, dog: &Dog, transition: &Transition) -> Option<Offer> {
        let name = dog
            .engine()
            .setup()
            .program()
            .matched_condition(transition.pattern, transition.event)?;
        let condition = self.conditions.iter().position(|&known| known == name)?;
        let bit = |(number, candidate): (usize, &Trigger)| {
            Candidates::from(dog.vocabulary().matches(*candidate, transition.event)) << number
        };
        let candidates = self.candidates.iter().enumerate().map(bit).sum();
        Some(Offer { condition, candidates, has_fired: true })
    }

    /// The bindings under which these offers would have fired.
    fn bindings_of(&self, offers: &[Offer]) -> Arc<[Binding]> {
        let of_offer = |&Offer { condition, candidates, .. }: &Offer| {
            let all = self.candidates.iter().enumerate();
            all.filter(move |(number, _)| candidates >> number & 1 == 1).map(move |(_, &to)| {
                Binding { condition: self.conditions[condition], to: to.into() }
            })
        };
        offers.iter().flat_map(of_offer).collect()
    }
}

impl Subject {
    /// A dog before its tick 0, and the ranges that it has drawn from.
    pub(crate) fn new(dog: &Dog, premises: &Premises) -> (Self, Move) {
        let (open_timers, last, lessons, retained) = Default::default();
        let mut subject = Self { dog: dog.clone(), open_timers, last, lessons, retained };
        // That draws its first timeouts again, so it must come before they are opened.
        subject.dog.steer();
        let mut first = Move::default();
        subject.open_first_timers(premises, &mut first);
        (subject, first)
    }

    /// About how many bytes it takes.
    pub(crate) fn footprint(&self) -> usize {
        size_of::<Self>() + self.dog.engine().footprint() + self.dog.trainer().footprint()
    }

    /// Every way to wait for a time in which nothing is due, meet a cause, and make one move.
    pub(crate) fn moves(
        &self,
        waited: Tick,
        cause: Cause,
        events: &[Event],
        premises: &Premises,
    ) -> Vec<(Self, Move)> {
        let (mut start, now) = (self.clone(), self.dog.now() + waited);
        let (mut before, mut steps) = (Move::default(), Vec::new());
        match cause {
            Cause::Timers(ending) => before = start.end_timers(ending, now),
            Cause::Event(event) => {
                let event = &events[event as usize];
                start.dog.advance(now, &mut |_, _| {});
                start.dog.receive(event, &mut |step, _| steps.push(step.kind.clone()));
            }
        }
        let mut moves = Vec::new();
        loop {
            if !premises.conditions.is_empty() {
                start.dog.steer().ruled_out = Some(premises.bindings_of(&before.offers));
            }
            let attempt = |arc: Option<usize>, before: &Move| {
                let (mut after, mut moved, mut steps) =
                    (start.clone(), before.clone(), steps.clone());
                after.dog.force(arc);
                moved.has_moved = after.dog.step(now, &mut |step, _| steps.push(step.kind.clone()));
                after.read(&steps, self.dog.repertoire(), premises, &mut moved);
                (after, moved)
            };
            // What a move depends on is known only once it is made, so a scout goes first.
            let (scout, mut moved) = attempt(None, &before);
            let offer = moved.transition.as_ref().and_then(|made| premises.offer(&scout.dog, made));
            moved.offers.extend(offer);
            before.offers.extend(offer);
            match moved.transition.clone().filter(|made| made.draw.is_choice()) {
                None => moves.push((scout, moved)),
                Some(choice) => {
                    let (dog, first) = (&scout.dog, moves.len());
                    let shares = branch::shares(dog.steering(), &choice);
                    let (scouted, mut scout) = (moved.arc, Some((scout, moved)));
                    moves.extend(shares.iter().map(|&(arc, _)| {
                        let scout = scout.take_if(|_| scouted == Some(arc));
                        scout.unwrap_or_else(|| attempt(Some(arc), &before))
                    }));
                    start.describe_draws(&choice, &mut moves[first..], premises);
                }
            }
            match before.offers.last_mut().filter(|_| offer.is_some()) {
                Some(offer) => offer.has_fired = false,
                None => return moves,
            }
        }
    }

    /// Takes in what the engine has just done. `files` are those that it ran before.
    fn read(
        &mut self,
        steps: &[StepKind],
        files: &Arc<Repertoire>,
        premises: &Premises,
        moved: &mut Move,
    ) {
        moved.has_evolved = !Arc::ptr_eq(self.dog.repertoire(), &premises.first);
        for step in steps {
            match *step {
                StepKind::Transition(ref transition) => {
                    let Transition { file, event, origin, pattern, arc, draw, .. } = *transition;
                    (moved.transition, self.last) = (Some(transition.clone()), Some((file, event)));
                    let first_arc = self.dog.tables().arc_range(pattern).start;
                    moved.arc = draw.is_choice().then(|| arc.index() - first_arc);
                    let is_its = |timer: &Timer| timer.event() == Some(event);
                    moved.timer = match origin {
                        Origin::Held => Some(Timer::Done),
                        Origin::Timer => [Timer::Done, Timer::Timeover].into_iter().find(is_its),
                        _ => None,
                    };
                    // A bare file has no body to say when an action begins.
                    let played = transition.played().filter(|_| self.dog.pack().is_none());
                    moved.began.extend(played.map(|action| (file, action)));
                }
                StepKind::ActionBegan { file, action, .. } => moved.began.push((file, action)),
                StepKind::Learn(lesson) => self.learn(lesson, premises),
                _ => {}
            }
        }
        self.open_new_timers(steps, files, premises, moved);
    }

    fn learn(&mut self, lesson: Lesson, premises: &Premises) {
        let dog = &self.dog;
        // When a lesson came matters only to how it fades.
        self.lessons = KeyHasher::default().key(|hasher| match premises.options.is_by_machine() {
            true => dog.trainer().hash_lessons(dog.tables(), hasher),
            false => {
                std::hash::Hash::hash(dog.weights(), hasher);
                dog.trainer().words().for_each(|word| std::hash::Hash::hash(&word, hasher));
            }
        });
        if premises.first_shares.is_some() {
            let [before, after] = [lesson.before, lesson.after].map(Weight::percent);
            let total = total_percent(dog, lesson.pattern);
            let kept =
                if after > before { (total - after) / (total - before) } else { after / before };
            let retained = Rc::make_mut(self.retained.get_or_insert_default());
            *retained.entry(lesson.pattern).or_insert(1.0) *= kept;
        }
    }

    /// Adds what fitting the weights must know to the arms of one choice.
    fn describe_draws(&self, choice: &Transition, arms: &mut [(Self, Move)], premises: &Premises) {
        let Some(first_shares) = premises.first_shares.as_ref() else { return };
        if arms.iter().any(|(_, moved)| moved.has_evolved) {
            return;
        }
        let (pattern, after) = (choice.pattern, &arms[0].0);
        let total = total_percent(&self.dog, pattern);
        let retained = after.retained.as_ref().and_then(|all| all.get(&pattern).copied());
        let retained = retained.unwrap_or(1.0);
        let open = arms.iter().filter_map(|(_, moved)| moved.transition.as_ref()).map(|made| {
            let first = first_shares[made.arc.index()];
            (made.arc.index(), (made.draw.weight.percent() / total - retained * first).max(0.0))
        });
        let open = Vec::from_iter(open);
        for (drawn, (_, moved)) in arms.iter_mut().enumerate() {
            moved.draw = Some(Draw { pattern, open: open.clone(), drawn, retained });
        }
    }
}

/// The sum of a pattern's weights.
pub(crate) fn total_percent(dog: &Dog, pattern: PatternId) -> f64 {
    dog.weights()[dog.tables().arc_range(pattern)].iter().copied().sum::<Weight>().percent()
}
