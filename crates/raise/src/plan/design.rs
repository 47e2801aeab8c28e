//! From a stage's goals to a routine that meets them, and to words for it.

use kennel_dog::{Dog, Reading};
use kennel_ir::{
    Comparison, Counting, EventName, NumberId, NumberKind, NumberWord, Standing, Symbol, Tick,
};
use kennel_learning::{Basis, Limit, Measure, Model, Term};
use kennel_text::joined;

use super::cues::{Cue, CueFinder, actions_feeding};
use super::goals::{Bounds, Goals, ranking};
use crate::gestures::{
    BALL, CLICK, COLORS, HIT, PAT, experience, is_in_owners_hands, ways_to_meet,
};
use crate::routine::{Drill, Routine};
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
    goals: &'a Goals,
    routine: Routine,
    /// Each with what it moves, and whether it raises that.
    cues: Vec<(Measure, bool, Cue)>,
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
    goals: &Goals,
    daily: Tick,
    cues: &mut CueFinder,
) -> Result<(Routine, Vec<Task>), String> {
    let model = growth_of(dog).model();
    let takes_play = |term: &Term| term.wants_more() || term.other_measure().is_some();
    let routine = match goals.terms.iter().any(takes_play) {
        true => Routine::new(daily, daily),
        false => just_enough_play(model, personality, daily),
    };
    let mut designer = Designer { dog, model, personality, goals, routine, cues: Vec::new() };
    designer.add_drills(cues)?;
    designer.color_room();
    designer.set_treatment();
    let tasks = goals.terms.iter().map(|&term| designer.task(term)).collect();
    Ok((designer.routine, tasks))
}

impl Designer<'_> {
    fn add_drills(&mut self, cues: &mut CueFinder) -> Result<(), String> {
        let goals = self.goals;
        let is_drilled = |(_, number): &(NumberId, &NumberWord)| {
            let mut measures = goals.terms.iter().flat_map(|term| term.measures());
            !is_color(number) && measures.any(|measure| measure == Measure::Number(number.name))
        };
        let numbers = self.dog.vocabulary().numbers().filter(is_drilled);
        for (id, number) in numbers.clone() {
            if !number.is_gauge() && goals.cap(Measure::Number(number.name)) {
                self.routine.shunned.extend(cues.feeding(self.personality, id));
            }
        }
        for (id, number) in numbers {
            let measure = Measure::Number(number.name);
            if goals.must_raise(measure) {
                self.add_drill(id, true, cues)?;
            }
            if number.is_gauge() && goals.cap(measure) {
                self.add_drill(id, false, cues)?;
            }
        }
        Ok(())
    }

    fn add_drill(
        &mut self,
        id: NumberId,
        is_raising: bool,
        cues: &mut CueFinder,
    ) -> Result<(), String> {
        let (number, goals) = (&self.dog.vocabulary()[id], self.goals);
        let (personality, name) = (self.personality, number.name);
        let measure = Measure::Number(name);
        // A counter with a limit on each side is fed as far as the lower.
        let is_hemmed_in = !number.is_gauge() && goals.cap(measure);
        let shunned = if is_hemmed_in { &[][..] } else { &self.routine.shunned };
        let Some(cue) = cues.find(personality, id, is_raising, shunned) else {
            // A pack's own number may still come right by itself, which the simulation will show.
            return match is_aibo_counter(number) {
                true => Err(format!(
                    "nothing that an owner can do was found to earn a {personality} any {name}"
                )),
                false => Ok(()),
            };
        };
        let Bounds { least, most } = self.goals.bounds(measure);
        // A gauge drifts, so it is kept well inside its bounds.
        let margin = if number.is_gauge() { (most - least) / 3.0 } else { 0.0 };
        let (comparison, value) = match is_raising {
            true if self.goals.must_lead(measure) => (Comparison::Less, most),
            true => (Comparison::Less, least + margin),
            false => (Comparison::Greater, most - margin),
        };
        let reading = Reading::Number(name);
        self.routine.drills.push(Drill { cue: cue.event, reading, comparison, value });
        self.routine.play = self.routine.on;
        self.cues.push((measure, is_raising, cue));
        if cue.tries > TRIES_WORTH_TRAINING && !goals.cap(Measure::Praise) {
            for action in actions_feeding(self.dog, personality, id) {
                self.routine.answers.insert(action.0, *PAT);
            }
        }
        Ok(())
    }

    fn color_room(&mut self) {
        let colors = COLORS.map(|color| {
            let mut counters = self.dog.vocabulary().counters();
            let (_, counter) = counters.find(|(_, counter)| counts_time_of(counter, color))?;
            Some(Measure::Number(counter.name))
        });
        let wanted = colors.map(|color| color.is_some_and(|color| self.goals.must_raise(color)));
        let share =
            |is_wanted: bool| u64::from(is_wanted) * if wanted == [true; 2] { 50 } else { 100 };
        [self.routine.blue_percent, self.routine.orange_percent] = wanted.map(share);

        // Play shortens the stage, so a dog with much to make up must be left alone to look.
        let ignored_percent = u64::from(self.model.ignored_percent().max(1));
        let at_full_pace = self.goals.start.ticks_left * ignored_percent / 100;
        if colors.into_iter().flatten().any(|color| self.goals.lack(color) >= at_full_pace) {
            let drills = if self.routine.drills.is_empty() { 0 } else { 10 * Tick::MINUTE.0 };
            self.routine.play = self.routine.play.min(Tick(drills));
        }
    }

    /// A value well inside a measure's bounds, since the dog's memory of it is only an average.
    fn aim(&self, measure: Measure) -> f64 {
        match self.goals.bounds(measure) {
            Bounds { least, most } if most.is_finite() => (least + most) / 2.0,
            Bounds { least, .. } => 3.0 * least,
        }
    }

    /// How often to do something in an hour of play, for a measure that is per hour switched on.
    fn rate(&self, measure: Measure) -> f64 {
        let in_play =
            |hourly: f64| hourly * self.routine.on.0 as f64 / self.routine.play.0.max(1) as f64;
        let own = |measure| {
            if self.goals.bounds(measure).least > 0.0 { in_play(self.aim(measure)) } else { 0.0 }
        };
        let above = self.goals.must_exceed(measure).map(|low| 2.0 * own(low) + CLEAR_LEAD);
        above.fold(own(measure), f64::max).min(in_play(self.goals.bounds(measure).most))
    }

    fn set_treatment(&mut self) {
        if self.goals.bounds(Measure::QualityFactor).most.is_finite() {
            let share = self.aim(Measure::QualityFactor) / self.model.best_quality_factor();
            self.routine.play = whole_minutes_of(self.routine.on, share);
        }
        let rates =
            [(Measure::BallPlay, *BALL), (Measure::Praise, *PAT), (Measure::Scolding, *HIT)];
        for (measure, event) in rates {
            if let rate @ 1.. = self.rate(measure).ceil() as u64 {
                let rate = rate.saturating_mul(1000).min(self.routine.full_rate() / 4);
                self.routine.habits.push((event, rate));
            }
        }
        let Bounds { least, most } = self.goals.bounds(Measure::Variety);
        if least > 0.0 {
            self.add_novelties((least.ceil() + SPARE_NOVELTIES).min(most) as usize);
        }
    }

    /// Adds kinds of experience until there are `count`. Touch is always among them.
    fn add_novelties(&mut self, count: usize) {
        let vocabulary = self.dog.vocabulary();
        let usual = || self.routine.habits.iter().map(|&(event, _)| event).chain([*CLICK]);
        let (met, new): (Vec<_>, Vec<_>) = (self.model.novelties().iter().copied())
            .partition(|&novelty| usual().any(|event| vocabulary.matches(novelty, event)));
        let is_allowed = |&event: &EventName| {
            is_in_owners_hands(event, vocabulary)
                && (event != *BALL || !self.goals.cap(Measure::BallPlay))
        };
        let events = new
            .into_iter()
            .filter_map(|novelty| ways_to_meet(novelty, vocabulary).into_iter().find(is_allowed));
        let habits: Vec<_> = events
            .take(count.saturating_sub(met.len()))
            .map(|it| (it, NOVELTY_RATE * 1000))
            .collect();
        self.routine.habits.extend(habits);
    }

    fn task(&self, term: Term) -> Task {
        let advice = self.model.advice(term);
        let wanted =
            ranking(term).map_or((term.measure, term.wants_more()), |(high, ..)| (high, true));
        // The advice for an AIBO's counter of events names the event already.
        let is_said = (self.goals.start.word(wanted.0))
            .is_some_and(|number| is_aibo_counter(number) && !number.counted().is_empty());
        let cue =
            self.cues.iter().find(|&&(measure, is_raising, _)| (measure, is_raising) == wanted);
        let cue = cue.filter(|_| !is_said).map(|&(.., cue)| cue);
        let details = self.amount(term).into_iter().chain(cue.map(describe));
        let text = details.fold(advice.text, |text, detail| text + &detail);
        let basis = advice.basis.max(self.goals.basis);
        Task { term, avoid: !term.wants_more(), text, cue: cue.map(|cue| cue.event), basis }
    }

    /// How much of it, as the end of a sentence.
    fn amount(&self, term: Term) -> Option<String> {
        let (measure, Bounds { most, .. }) = (term.measure, self.goals.bounds(term.measure));
        let wanted = ranking(term).map_or(measure, |(high, ..)| high);
        let done = self.goals.start.value(measure);
        let hourly = |gesture, what| {
            let (_, rate) = self.routine.habits.iter().find(|&&(event, _)| event == gesture)?;
            Some(format!(": about {} {what} an hour", rate / 1000))
        };
        // A pack's advice for a number of its own need not be of something that is done so many times.
        let is_counted = (self.goals.start.word(wanted))
            .is_some_and(|number| is_aibo_counter(number) && !is_color(number));
        match wanted {
            Measure::Number(_) if !is_counted || term.other_measure().is_some() => None,
            Measure::Number(_) if !term.wants_more() => (most > done as f64)
                .then(|| format!(" more than {}", times(most as u64 - done, done > 0))),
            Measure::Number(_) if self.goals.lack(wanted) == 0 => {
                Some(" (done already)".to_owned())
            }
            Measure::Number(_) => {
                Some(format!(", at least {}", times(self.goals.lack(wanted), done > 0)))
            }
            Measure::Variety if term.wants_more() => {
                let events = self.routine.habits.iter().map(|&(event, _)| experience(event));
                Some(format!(", each day: {}", joined(events)))
            }
            Measure::BallPlay => hourly(*BALL, "games"),
            Measure::Praise => hourly(*PAT, "pats"),
            Measure::Scolding => hourly(*HIT, "scoldings"),
            _ => None,
        }
    }
}

fn is_aibo_counter(number: &NumberWord) -> bool {
    !number.is_gauge() && number.standing == Standing::Inherited
}

fn counts_time_of(number: &NumberWord, level: EventName) -> bool {
    matches!(&number.kind, NumberKind::Counter { on, counts: Counting::Ticks } if on.contains(&level.into()))
}

/// Whether the room's color feeds it.
fn is_color(number: &NumberWord) -> bool {
    COLORS.iter().any(|&color| counts_time_of(number, color))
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
    let training = if cue.tries > TRIES_WORTH_TRAINING { ", and pat it when it does" } else { "" };
    format!(": {cue}{training}")
}
