//! Follows every run that fits the observations. This file takes one run a step on; its modules
//! say in what order, for each [`Timing`].

#![expect(clippy::vec_box, reason = "a run is large, and moves between lists at every step")]

mod clock;
pub(crate) mod guesses;
mod order;
mod ranges;
pub(crate) mod trail;

use std::hash::Hash;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use kennel_dog::{Dog, Input};
use kennel_ir::{Action, Effect, NamePattern, PatternId, StepKind, Tick, Transition, Weight};

use self::guesses::{Guess, Guesses};
use self::trail::{Choice, Trail};
use crate::branch::{self, Arm, Key, KeyHasher};
use crate::deed::{self, Deed, Moved};
use crate::progress::Meter;
use crate::study::Session;
use crate::verdict::Sightings;
use crate::{Error, Study, Timing};

/// Past the bound, few runs are kept at first, since that is quick and usually enough.
const FIRST_WIDTH: usize = 40;
/// The most weights that all runs together may hold.
const MOST_WEIGHTS: usize = 25_000_000;

/// What to look for, besides the likelihood.
#[derive(Clone, Default)]
pub(crate) struct Query<'a> {
    /// The meanings that runs may take. Without it, there are no unknown conditions.
    pub(crate) guess: Option<Rc<Guess>>,
    /// By observation, through all sessions: a run that is less likely when it gets there is dropped.
    pub(crate) floor: &'a [f64],
    /// Whether to keep every way to each run, and not only the likeliest.
    pub(crate) keeps_all_ways: bool,
    /// The observation at which to note where runs are, and what they play.
    pub(crate) focus: Option<usize>,
    /// How many runs to keep past the bound. Without it, more and more are tried.
    pub(crate) width: Option<usize>,
}

/// What came of following the runs.
pub(crate) struct Outcome {
    /// Those that explain everything: one for each guess.
    pub(crate) ends: Vec<(Option<Rc<Guess>>, Trail)>,
    pub(crate) is_exact: bool,
    /// For each observation that was reached, the log probability of noting all up to it.
    pub(crate) reached: Vec<f64>,
    pub(crate) width: usize,
    /// The session in which the last run ended.
    pub(crate) session: usize,
    pub(crate) sightings: Sightings,
}

#[derive(Clone)]
struct Run {
    dog: Dog,
    delivered: usize,
    observed: usize,
    trail: Trail,
    guess: Option<Rc<Guess>>,
    /// Stands for all that it has learned.
    lessons: Key,
    /// For each trained pattern, how much of its first weights is left in its present ones.
    retained: Option<Rc<HashMap<PatternId, f64>>>,
}

struct Follower<'a, 'm> {
    study: &'a Study,
    query: &'a Query<'a>,
    guesses: &'a Guesses,
    meter: &'a mut Meter<'m>,
    /// How many runs are kept once the bound is passed.
    width: usize,
    most_runs: usize,
    outcome: Outcome,
    hasher: KeyHasher,
    nodes: u64,
    sheet: Sheet<'a>,
}

/// The session in hand, ready for quick questions.
struct Sheet<'a> {
    session: &'a Session,
    /// How many observations the sessions before it have.
    first: usize,
    /// Whether an observation's text names an action.
    names: HashMap<(&'a str, Action), bool>,
    /// After this many events, no touch is left to teach anything.
    taught_until: usize,
    /// If not, runs that differ only in their growth counters are as good as equal.
    may_evolve: bool,
}

pub(crate) fn follow(
    study: &Study,
    guesses: &Guesses,
    query: &Query,
    meter: &mut Meter,
) -> Result<Outcome, Error> {
    let room = MOST_WEIGHTS / study.dog().weights().len().max(1);
    let most_runs = study.options.most_runs.min(room).max(1);
    let mut width = query.width.unwrap_or(FIRST_WIDTH).min(most_runs);
    loop {
        let (reached, sightings) = Default::default();
        let ends = vec![(query.guess.clone(), Trail::default())];
        let outcome = Outcome { ends, is_exact: true, reached, width, session: 0, sightings };
        let (hasher, sheet) = (KeyHasher::default(), Sheet::new(&study.sessions[0], 0));
        let follower = Follower {
            study,
            query,
            guesses,
            meter,
            width,
            most_runs,
            outcome,
            hasher,
            nodes: 0,
            sheet,
        };
        let outcome = follower.follow_all()?;
        if outcome.is_exact
            || !outcome.ends.is_empty()
            || query.width.is_some()
            || width == most_runs
        {
            return Ok(outcome);
        }
        width = most_runs.min(width * 8);
    }
}

impl<'a> Sheet<'a> {
    fn new(session: &'a Session, first: usize) -> Self {
        let Session { dog, events, end, .. } = session;
        let last_touch = events.iter().rposition(|it| dog.is_taught_by(it.event.name));
        let may_evolve = dog.growth().is_some_and(|growth| {
            let mut scout = dog.clone();
            events.iter().for_each(|event| scout.play(event, &mut |_, _| {}));
            events
                .iter()
                .any(|it| dog.vocabulary().event(it.event.name).does == Some(Effect::Reboot))
                || scout.growth().is_some_and(|later| {
                    later.evolutions().len() > growth.evolutions().len()
                        || later.next_deadline() <= scout.clock() + (*end - scout.now())
                })
        });
        let taught_until = last_touch.map_or(0, |last| last + 1);
        Self { session, first, names: HashMap::default(), taught_until, may_evolve }
    }

    fn event_tick(&self, run: &Run) -> Tick {
        self.session.events.get(run.delivered).map_or(Tick::NEVER, |it| it.tick)
    }

    fn observation_tick(&self, run: &Run) -> Tick {
        self.session.observations.get(run.observed).map_or(Tick::NEVER, |it| it.tick)
    }

    fn names(&mut self, observation: usize, action: Action) -> bool {
        let text = self.session.observations[observation].action.as_str();
        let matches = || NamePattern::new(text).matches(action.name());
        *self.names.entry((text, action)).or_insert_with(matches)
    }
}

impl Follower<'_, '_> {
    fn follow_all(mut self) -> Result<Outcome, Error> {
        for (index, session) in self.study.sessions.iter().enumerate() {
            if index > 0 {
                self.sheet = Sheet::new(session, self.outcome.reached.len());
            }
            let start = |(guess, trail): (Option<Rc<Guess>>, Trail)| {
                let mut dog = session.dog.clone();
                dog.steer();
                guess
                    .iter()
                    .for_each(|guess| dog.steer().ruled_out = Some(guess.ruled_out.clone()));
                Box::new(Run {
                    dog,
                    delivered: 0,
                    observed: 0,
                    trail,
                    guess,
                    lessons: 0,
                    retained: None,
                })
            };
            let runs = std::mem::take(&mut self.outcome.ends).into_iter().map(start).collect();
            let ends = match self.study.options.timing {
                Timing::Clock => self.follow_clock(runs)?,
                Timing::Order => self.follow_order(runs)?,
            };
            self.outcome.session = index;
            self.outcome.ends = ends.into_iter().map(|run| (run.guess, run.trail)).collect();
            if self.outcome.ends.is_empty() {
                break;
            }
        }
        Ok(self.outcome)
    }

    /// Reports progress.
    fn count(&mut self) -> Result<(), Error> {
        let (reached, study) = (self.outcome.reached.len(), self.study);
        self.meter.count(|| reached as f64 / study.observations().max(1) as f64)
    }

    fn is_focused(&self, run: &Run) -> bool {
        self.query.focus == Some(self.sheet.first + run.observed)
    }

    fn key(&mut self, run: &Run) -> Key {
        let (dog, sheet, timing) = (&run.dog, &self.sheet, self.study.options.timing);
        self.hasher.key(|hasher| {
            match timing {
                Timing::Clock => dog.engine().hash_future(hasher),
                Timing::Order => dog.engine().hash_untimed_future(hasher),
            }
            (run.delivered, run.observed, run.lessons, Guess::id(&run.guess)).hash(hasher);
            if run.delivered < sheet.taught_until {
                dog.trainer().hash_credit(dog.clock(), hasher);
            }
            if let Some(growth) = dog.growth() {
                (growth.personality(), growth.next_deadline()).hash(hasher);
                sheet.may_evolve.then(|| growth.save(dog.clock())).hash(hasher);
            }
        })
    }

    fn joiner(&self) -> impl Fn(&mut Box<Run>, Box<Run>) + use<> {
        let keeps_all_ways = self.query.keeps_all_ways;
        move |known, mut other| {
            // The explanation is that of the likelier run, so its dog is the one to go on.
            if other.trail.log_best > known.trail.log_best {
                std::mem::swap(known, &mut other);
            }
            known.trail.join(other.trail, keeps_all_ways);
        }
    }

    /// The log probability that counts: that of all ways, or of the likeliest where timers are free.
    fn likelihood(&self, run: &Run) -> f64 {
        run.trail.likelihood(self.study.options.timing)
    }

    fn apply(&mut self, run: &mut Run, input: Input) {
        let mut lesson = None;
        // Only an assignment can fail, and ours name files that are active.
        _ = run.dog.apply(&input, &mut |step, _| {
            if let StepKind::Learn(learned) = step.kind {
                lesson = Some(learned);
            }
        });
        let dog = &run.dog;
        if matches!(&input, Input::Event(event) if dog.is_taught_by(event.name)) {
            run.lessons =
                self.hasher.key(|hasher| dog.trainer().hash_lessons(dog.tables(), hasher));
        }
        if let Some(lesson) = lesson.filter(|_| self.query.keeps_all_ways) {
            let [before, after] = [lesson.before, lesson.after].map(Weight::percent);
            let total = total_of(dog, lesson.pattern);
            let kept =
                if after > before { (total - after) / (total - before) } else { after / before };
            let retained = Rc::make_mut(run.retained.get_or_insert_default());
            *retained.entry(lesson.pattern).or_insert(1.0) *= kept;
        }
        run.trail.seal(&mut self.nodes);
        run.trail.extend(Deed::Input(dog.now(), input), None, 0.0);
    }

    fn deliver(&mut self, run: &mut Run) {
        let timed = &self.sheet.session.events[run.delivered];
        run.dog.advance(timed.tick, &mut |_, _| {});
        run.delivered += 1;
        self.apply(run, Input::Event(timed.event.clone()));
    }

    /// Takes a run to just after its next move, in every way that fits; or else, if `may_rest`, to
    /// the end of tick `until`.
    fn step(&mut self, mut run: Box<Run>, until: Tick, may_rest: bool, next: &mut Vec<Box<Run>>) {
        run.trail.seal(&mut self.nodes);
        // What a move depends on is known only once it is made, so a scout goes first.
        let mut scout = run.clone();
        let moved = deed::step(&mut scout.dog, until);
        let (room, again) = (self.room(), |arc| {
            move |dog: &mut Dog| {
                dog.force(arc);
                deed::step(dog, until);
            }
        });
        let Some(moved) = moved else {
            if self.has_drawn_length(&scout) {
                return next.extend(self.each_length(&run, scout, &again(None), room));
            }
            return next.extend(may_rest.then_some(scout));
        };
        let Some(transition) = moved.transition.clone() else {
            return self.note(scout, moved, None, next);
        };
        let tables = run.dog.tables();
        if let Some([sure, rest]) = self.guesses.split(run.guess.as_deref(), tables, &transition) {
            let mut other = run.clone();
            for (run, guess) in [(&mut run, &sure), (&mut scout, &sure), (&mut other, &rest)] {
                run.dog.steer().ruled_out = Some(guess.ruled_out.clone());
                run.guess = Some(guess.clone());
            }
            self.step(other, until, may_rest, next);
        }
        let mut go_on =
            |follower: &mut Self, after: Box<Run>, moved: Moved, choice: Option<Rc<Choice>>| {
                if !follower.has_drawn_length(&after) {
                    return follower.note(after, moved, choice, next);
                }
                for after in follower.each_length(&run, after, &again(moved.arc), room) {
                    follower.note(after, moved.clone(), choice.clone(), next);
                }
            };
        if moved.arc.is_none() {
            return go_on(self, scout, moved, None);
        }
        let shares = branch::shares(scout.dog.steering(), &transition);
        let mut scout = Some(scout);
        let arms = branch::arms(shares, |arc| {
            if let Some(scout) = scout.take_if(|_| moved.arc == Some(arc)) {
                return Some((scout, transition.clone()));
            }
            let mut copy = run.clone();
            copy.dog.force(Some(arc));
            deed::step(&mut copy.dog, until)?.transition.map(|transition| (copy, transition))
        });
        let choice = self.choice(&run, &transition, &arms);
        for Arm { arc, run, transition } in arms {
            let moved = Moved { transition: Some(transition), arc: Some(arc), observation: None };
            go_on(self, run, moved, choice.clone());
        }
    }

    /// What fitting the weights must know of a choice. Those of a later personality are left out.
    fn choice<R>(&self, run: &Run, made: &Transition, arms: &[Arm<R>]) -> Option<Rc<Choice>> {
        let is_first = Arc::ptr_eq(run.dog.repertoire(), self.sheet.session.dog.repertoire());
        (self.query.keeps_all_ways && is_first).then(|| {
            let (pattern, total) = (made.pattern, total_of(&run.dog, made.pattern));
            let share = |arm: &Arm<R>| (arm.arc, arm.transition.draw.weight.percent() / total);
            let retained = run.retained.as_ref().and_then(|all| all.get(&pattern).copied());
            let shares = arms.iter().map(share).collect();
            Rc::new(Choice { pattern, shares, retained: retained.unwrap_or(1.0) })
        })
    }

    /// Holds a move against the next observation. Its action may be the one noted, or go unnoted.
    fn note(
        &mut self,
        mut run: Box<Run>,
        moved: Moved,
        choice: Option<Rc<Choice>>,
        next: &mut Vec<Box<Run>>,
    ) {
        let (now, options) = (run.dog.now(), &self.study.options);
        let drawn = moved.transition.as_ref().map_or(0.0, |it| branch::chance(it).ln());
        let Some((transition, action)) =
            moved.transition.clone().and_then(|it| Some((it.clone(), it.played()?)))
        else {
            run.trail.extend(Deed::Move(now, moved), choice, drawn);
            return next.push(run);
        };
        let seen_at = self.sheet.observation_tick(&run);
        let is_in_time = seen_at != Tick::NEVER
            && match options.timing {
                Timing::Clock => seen_at.0.abs_diff(now.0) <= options.tolerance.0,
                Timing::Order => seen_at <= self.sheet.event_tick(&run),
            };
        if self.is_focused(&run) && (is_in_time || options.missed == 0.0) {
            self.outcome.sightings.see_play(&run.dog, &transition, is_in_time);
        }
        let is_named = is_in_time && self.sheet.names(run.observed, action);
        let (unnoted, noted) = match (options.missed > 0.0, is_named) {
            (true, true) => (Some(run.clone()), Some(run)),
            (true, false) => (Some(run), None),
            (false, _) => (None, is_named.then_some(run)),
        };
        if let Some(mut run) = noted {
            let at = self.sheet.first + run.observed;
            let deed = Deed::Move(now, Moved { observation: Some(at), ..moved.clone() });
            run.trail.extend(deed, choice.clone(), drawn + (-options.missed).ln_1p());
            run.observed += 1;
            let likelihood = self.likelihood(&run);
            if self.query.floor.get(at).is_none_or(|&floor| likelihood >= floor) {
                match (self.outcome.reached.get_mut(at), options.timing) {
                    (Some(sum), Timing::Clock) => *sum = trail::log_add(*sum, likelihood),
                    (Some(best), Timing::Order) => *best = best.max(likelihood),
                    (None, _) => self.outcome.reached.push(likelihood),
                }
                next.push(run);
            }
        }
        if let Some(mut run) = unnoted {
            run.trail.extend(Deed::Move(now, moved), choice, drawn + options.missed.ln());
            next.push(run);
        }
    }
}

/// The sum of a pattern's weights, in percent.
fn total_of(dog: &Dog, pattern: PatternId) -> f64 {
    dog.weights()[dog.tables().arc_range(pattern)].iter().copied().sum::<Weight>().percent()
}
