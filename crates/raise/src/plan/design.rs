//! From a stage's goals to a routine that meets them, and to words for it.

use kennel_dog::{Dog, Reading};
use kennel_ir::{Comparison, Counter, EventKind, EventName, Symbol, Tick};
use kennel_learning::{Basis, Limit, Measure, Model, Term};

use super::cues::{Cue, Cues, actions_feeding};
use super::goals::{Bounds, is_color, ranking};
use super::route::RouteStage;
use crate::routine::{Drill, Routine, is_in_owners_hands};
use crate::simulation::growth_of;

/// How often a new kind of experience is offered, in an hour of play.
const NOVELTY_RATE: u64 = 4;
/// Kinds of experience beyond those needed, since the remembered number only creeps up on the real one.
const SPARE_NOVELTIES: f64 = 2.0;
/// How many more times an hour the owner does the thing that must outnumber another.
const CLEAR_LEAD: f64 = 12.0;
/// A cue that takes more tries than this is worth training with a pat.
const TRIES_WORTH_TRAINING: u64 = 5;

/// One thing to do or to avoid.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Task {
    /// What must hold when the rule is applied.
    pub term: Term,
    /// Whether it is something not to do.
    pub avoid: bool,
    /// In an owner's words.
    pub text: String,
    /// The event that earns the counter, where that had to be found by trying.
    pub cue: Option<EventName>,
    /// Assumed if the rule is, or what moves the term is.
    pub basis: Basis,
}

struct Designer<'a> {
    dog: &'a Dog,
    model: &'a Model,
    personality: Symbol,
    route_stage: &'a RouteStage,
    routine: Routine,
    cues: Vec<(Counter, Cue)>,
    /// For a gauge or one of the pack's own counters, and whether the cue raises it.
    own_cues: Vec<(Symbol, bool, Cue)>,
}

/// A day with the least play at which a personality's stage ends as soon as it can.
pub(super) fn just_enough_play(model: &Model, personality: Symbol, daily: Tick) -> Routine {
    let share = match model.stage_of(personality).and_then(|stage| stage.limit) {
        Some((Limit::Experience { experience, real_seconds, .. }, _)) => {
            100.0 * experience as f64 / real_seconds as f64 / model.best_quality_factor()
        }
        _ => 1.0,
    };
    Routine::new(daily, whole_minutes_of(daily, share))
}

/// At least a minute, so that the day counts.
fn whole_minutes_of(time: Tick, share: f64) -> Tick {
    let minutes = (time.0 as f64 * share.min(1.0) / Tick::MINUTE.0 as f64).ceil() as u64;
    time.min(Tick(minutes.max(1) * Tick::MINUTE.0))
}

/// A routine for one personality in one stage of a route, and its tasks. An error says why there is none.
pub(super) fn design(
    dog: &Dog,
    personality: Symbol,
    route_stage: &RouteStage,
    daily: Tick,
    cues: &mut Cues,
) -> Result<(Routine, Vec<Task>), String> {
    let model = growth_of(dog).model();
    let routine =
        match route_stage.goals.0.iter().any(|term| term.wants_more() || term.rival().is_some()) {
            true => Routine::new(daily, daily),
            false => just_enough_play(model, personality, daily),
        };
    let mut designer = Designer {
        dog,
        model,
        personality,
        route_stage,
        routine,
        cues: Vec::new(),
        own_cues: Vec::new(),
    };
    designer.add_drills(cues)?;
    designer.add_own_drills(cues);
    designer.color_room();
    designer.set_treatment();
    let tasks = route_stage.goals.0.iter().map(|&term| designer.task(term)).collect();
    Ok((designer.routine, tasks))
}

impl Designer<'_> {
    fn bounds(&self, measure: Measure) -> Bounds {
        self.route_stage.goals.bounds(measure, &self.route_stage.start)
    }

    /// The measures that `measure` must be above.
    fn must_exceed(&self, measure: Measure) -> impl Iterator<Item = Measure> {
        let rankings = self.route_stage.goals.0.iter().filter_map(|&term| ranking(term));
        rankings.filter(move |&(high, ..)| high == measure).map(|(_, low, _)| low)
    }

    /// The least that a counter must reach.
    fn needed(&self, counter: Counter) -> u64 {
        let own = self.bounds(Measure::Counter(counter)).least.ceil() as u64;
        let above = self
            .must_exceed(Measure::Counter(counter))
            .map(|low| self.bounds(low).least as u64 + 1);
        above.fold(own, u64::max)
    }

    fn lacks(&self, counter: Counter) -> bool {
        self.needed(counter) > self.route_stage.start.value(Measure::Counter(counter))
    }

    fn add_drills(&mut self, cues: &mut Cues) -> Result<(), String> {
        let counters = || Counter::ALL.iter().copied().filter(|&counter| !is_color(counter));
        let forbidden: Vec<_> =
            counters().filter(|&it| self.route_stage.goals.cap(Measure::Counter(it))).collect();
        for counter in counters() {
            if !self.lacks(counter) {
                continue;
            }
            let cue = cues.find(self.personality, counter, &forbidden).ok_or_else(|| {
                format!(
                    "nothing that an owner can do was found to earn a {} any {counter}",
                    self.personality
                )
            })?;
            let least = self.needed(counter) as f64;
            self.routine.drills.push(Drill::up_to(cue.event, Reading::Counter(counter), least));
            self.cues.push((counter, cue));
            if cue.tries > TRIES_WORTH_TRAINING && !self.route_stage.goals.cap(Measure::Praise) {
                for action in actions_feeding(self.dog, self.personality, counter) {
                    self.routine.answer_with(action, EventKind::Pat);
                }
            }
        }
        Ok(())
    }

    /// For gauges and the pack's own counters. One for which no cue is found may still come right by
    /// itself, which the simulation will show.
    fn add_own_drills(&mut self, cues: &mut Cues) {
        let (words, goals) = (self.dog.engine().words(), &self.route_stage.goals);
        let is_read = |&name: &Symbol| {
            goals.0.iter().flat_map(|it| it.measures()).any(|it| it == Measure::Own(name))
        };
        let names = Vec::from_iter(words.numbers().filter(is_read));
        for &name in names.iter().filter(|&&it| words.is_counter(it) && goals.cap(Measure::Own(it)))
        {
            self.routine.shunned.extend(cues.feeding(self.personality, name));
        }
        for name in names {
            let (measure, reading) = (Measure::Own(name), Reading::Own(name));
            let Bounds { least, most } = self.bounds(measure);
            let must_lead = self.must_exceed(measure).next().is_some();
            // A gauge drifts, so it is kept well inside its bounds.
            let margin = if words.is_counter(name) { 0.0 } else { (most - least) / 3.0 };
            let (floor, ceiling) = (if must_lead { most } else { least + margin }, most - margin);
            let must_rise = must_lead || least > self.route_stage.start.value(measure) as f64;
            let must_fall = !words.is_counter(name) && goals.cap(measure);
            for is_raising in
                [must_rise.then_some(true), must_fall.then_some(false)].into_iter().flatten()
            {
                // A counter with a limit on each side is fed as far as the lower.
                let shunned = if words.is_counter(name) && goals.cap(measure) {
                    &[][..]
                } else {
                    &self.routine.shunned
                };
                let Some(cue) = cues.moving(self.personality, name, is_raising, shunned) else {
                    continue;
                };
                self.routine.drills.push(match is_raising {
                    true => Drill::up_to(cue.event, reading, floor),
                    false => Drill {
                        cue: cue.event,
                        reading,
                        comparison: Comparison::Greater,
                        value: ceiling,
                    },
                });
                self.routine.play = self.routine.on;
                self.own_cues.push((name, is_raising, cue));
            }
        }
    }

    fn color_room(&mut self) {
        let colors = [Counter::Favorite, Counter::Unfavorite];
        let wanted = colors.map(|color| {
            self.lacks(color) || self.must_exceed(Measure::Counter(color)).next().is_some()
        });
        let share =
            |is_wanted: bool| u64::from(is_wanted) * if wanted == [true; 2] { 50 } else { 100 };
        [self.routine.blue_percent, self.routine.orange_percent] = wanted.map(share);

        // Play shortens the stage, so a dog with much to make up must be left alone to look.
        let lack = |color| {
            self.needed(color)
                - self.route_stage.start.value(Measure::Counter(color)).min(self.needed(color))
        };
        let at_full_pace = self.route_stage.start.ticks_left
            * u64::from(self.model.ignored_percent().max(1))
            / 100;
        if colors.into_iter().any(|color| lack(color) >= at_full_pace) {
            let drills = if self.routine.drills.is_empty() { 0 } else { 10 * Tick::MINUTE.0 };
            self.routine.play = self.routine.play.min(Tick(drills));
        }
    }

    /// A value well inside a measure's bounds, since the dog's memory of it is only an average.
    fn aim(&self, measure: Measure) -> f64 {
        match self.bounds(measure) {
            Bounds { least, most } if most.is_finite() => (least + most) / 2.0,
            Bounds { least, .. } => 3.0 * least,
        }
    }

    /// How often to do something in an hour of play, for a measure that is per hour switched on.
    fn rate(&self, measure: Measure) -> f64 {
        let in_play =
            |hourly: f64| hourly * self.routine.on.0 as f64 / self.routine.play.0.max(1) as f64;
        let own = |measure| {
            if self.bounds(measure).least > 0.0 { in_play(self.aim(measure)) } else { 0.0 }
        };
        let above = self.must_exceed(measure).map(|low| 2.0 * own(low) + CLEAR_LEAD);
        above.fold(own(measure), f64::max).min(in_play(self.bounds(measure).most))
    }

    fn set_treatment(&mut self) {
        if self.bounds(Measure::QualityFactor).most.is_finite() {
            let share = self.aim(Measure::QualityFactor) / self.model.best_quality_factor();
            self.routine.play = whole_minutes_of(self.routine.on, share);
        }
        let rates = [
            (Measure::BallPlay, EventKind::Ball),
            (Measure::Praise, EventKind::Pat),
            (Measure::Scolding, EventKind::Hit),
        ];
        for (measure, kind) in rates {
            if let rate @ 1.. = self.rate(measure).ceil() as u64 {
                let rate = rate.saturating_mul(1000).min(self.routine.full_rate() / 4);
                self.routine.habits.push((EventName::of(kind), rate));
            }
        }
        let Bounds { least, most } = self.bounds(Measure::Variety);
        if least > 0.0 {
            self.add_novelties((least.ceil() + SPARE_NOVELTIES).min(most) as usize);
        }
    }

    /// Adds kinds of experience until there are `count`. Touch is always among them.
    fn add_novelties(&mut self, count: usize) {
        let is_met = |routine: &Routine, kind| {
            kind == EventKind::Click || routine.habits.iter().any(|(it, _)| it.kind() == kind)
        };
        let (met, new): (Vec<_>, Vec<_>) = self
            .model
            .novelties()
            .partition(|kinds| kinds.iter().any(|kind| is_met(&self.routine, kind)));
        let is_allowed = |&kind: &EventKind| {
            is_in_owners_hands(kind)
                && (kind != EventKind::Ball || !self.route_stage.goals.cap(Measure::BallPlay))
        };
        let event = |kind| match kind {
            EventKind::SoundCommand => "SCMD_TRICK".parse().ok(),
            _ => Some(EventName::of(kind)),
        };
        let events = new.into_iter().filter_map(|kinds| event(kinds.iter().find(is_allowed)?));
        let habits: Vec<_> = events
            .take(count.saturating_sub(met.len()))
            .map(|it| (it, NOVELTY_RATE * 1000))
            .collect();
        self.routine.habits.extend(habits);
    }

    fn task(&self, term: Term) -> Task {
        let advice = self.model.advice(term);
        let cue = self.cues.iter().find(|&&(counter, _)| term.measure == Measure::Counter(counter));
        let cue = cue
            .filter(|(counter, _)| counter.is_fed_by_actions() && term.wants_more())
            .map(|&(_, cue)| cue);
        let (high, is_raising) =
            ranking(term).map_or((term.measure, term.wants_more()), |(high, ..)| (high, true));
        let own = self.own_cues.iter().find(|it| (Measure::Own(it.0), it.1) == (high, is_raising));
        let cue = cue.or(own.map(|it| it.2));
        let details = self.amount(term).into_iter().chain(cue.map(describe));
        let text = details.fold(advice.text, |text, detail| text + &detail);
        let basis = advice.basis.max(self.route_stage.basis);
        Task { term, avoid: !term.wants_more(), text, cue: cue.map(|cue| cue.event), basis }
    }

    /// How much of it, as the end of a sentence.
    fn amount(&self, term: Term) -> Option<String> {
        let (measure, Bounds { most, .. }) = (term.measure, self.bounds(term.measure));
        let (wanted, done) = (
            ranking(term).map_or(measure, |(high, ..)| high),
            self.route_stage.start.value(measure),
        );
        let hourly = |kind| {
            self.routine
                .habits
                .iter()
                .find(|(event, _)| event.kind() == kind)
                .map(|(_, rate)| rate / 1000)
        };
        match wanted {
            Measure::Counter(counter) if is_color(counter) || term.rival().is_some() => None,
            Measure::Counter(_) if !term.wants_more() => (most > done as f64)
                .then(|| format!(" more than {}", times(most as u64 - done, done > 0))),
            Measure::Counter(counter) if !self.lacks(counter) => Some(" (done already)".to_owned()),
            Measure::Counter(counter) => {
                Some(format!(", at least {}", times(self.needed(counter) - done, done > 0)))
            }
            Measure::Variety if term.wants_more() => {
                let events: Vec<_> =
                    self.routine.habits.iter().map(|&(event, _)| experience(event)).collect();
                Some(format!(", each day: {}", events.join(", ")))
            }
            Measure::BallPlay => {
                hourly(EventKind::Ball).map(|rate| format!(": about {rate} games an hour"))
            }
            Measure::Praise => {
                hourly(EventKind::Pat).map(|rate| format!(": about {rate} pats an hour"))
            }
            Measure::Scolding => {
                hourly(EventKind::Hit).map(|rate| format!(": about {rate} scoldings an hour"))
            }
            _ => None,
        }
    }
}

fn experience(event: EventName) -> &'static str {
    match event.kind() {
        EventKind::Pat => "pats",
        EventKind::SoundCommand => "commands",
        EventKind::Ball => "the ball",
        EventKind::Lift => "being lifted",
        EventKind::Fav => "something blue",
        EventKind::Unfav => "something orange",
        EventKind::MoveObj => "things that move",
        EventKind::NearObj => "things held near",
        _ => event.name(),
    }
}

fn times(count: u64, more: bool) -> String {
    let more = if more { " more" } else { "" };
    match count {
        1 => format!("once{more}"),
        2 => format!("twice{more}"),
        _ => format!("{count}{more} times"),
    }
}

fn describe(cue: Cue) -> String {
    format!(
        ": {cue}{}",
        if cue.tries > TRIES_WORTH_TRAINING { ", and pat it when it does" } else { "" }
    )
}
