//! What a dog has gathered toward growing up.

use kennel_ir::{EventName, Power, Symbol, Tick};
use serde::{Deserialize, Serialize};

use super::limit::{GrowsBy, Limit};
use super::model::Model;
use super::term::Measure;
use super::treatment::{Period, Treatment};

/// Every total as of one tick. Between events each grows at a steady whole-number rate, so
/// [`advance_to`](Self::advance_to) skips any time exactly, in one step or in many.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Totals {
    pub(super) tick: Tick,
    pub(super) power: Power,
    /// The last tick that the latest interaction makes a tick of play.
    playing_until: Tick,
    /// In hundredths of a tick, since an ignored dog gains a fraction of each.
    pub(super) quality_hundredths: u64,
    pub(super) played_ticks: Tick,
    pub(super) real_ticks: Tick,
    pub(super) days: u64,
    /// The calendar's reading at tick 0, in ticks, once a log has had dates.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    calendar_offset: Option<i64>,
    /// The latest day that has been counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) counted_day: Option<i64>,
    /// Only a dog that grows by experience has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) memory: Option<Memory>,
}

#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Memory {
    pub(super) treatment: Treatment,
    pub(super) period: Period,
}

impl Totals {
    pub(super) fn new(now: Tick) -> Self {
        Self { tick: now, ..Self::default() }
    }

    /// Whether its numbers are small enough that no later sum or product can overflow.
    pub(super) fn is_plausible(&self) -> bool {
        let period = self.memory.iter().map(|memory| &memory.period);
        let times = [self.tick, self.playing_until, self.played_ticks, self.real_ticks].into_iter();
        (times.chain(period.flat_map(|period| [period.real_ticks, period.played_ticks])))
            .map(|time| time.0)
            .chain([self.quality_hundredths / 100, self.days])
            .chain(self.calendar_offset.map(i64::unsigned_abs))
            .all(|number| number <= 10 * Tick::MAX.0)
    }

    /// Brings the totals up to `now`.
    #[inline]
    pub(super) fn advance_to(&mut self, model: &Model, now: Tick) {
        let span = now - self.tick;
        let played = self.play_ahead().min(span);
        let real = if self.ages(model) { span } else { Tick::ZERO };
        if self.power == Power::Running {
            let ignored_percent = u64::from(model.settings.ignored_percent);
            self.quality_hundredths += played.0 * 100 + (span - played).0 * ignored_percent;
        }
        self.played_ticks += played;
        self.real_ticks += real;
        if let Some(Memory { period, .. }) = &mut self.memory {
            period.played_ticks += played;
            period.real_ticks += real;
        }
        self.tick += span;
    }

    /// A copy that has been brought up to `now`.
    pub(super) fn at(&self, model: &Model, now: Tick) -> Self {
        let mut totals = self.clone();
        totals.advance_to(model, now);
        totals
    }

    /// The ticks of play still to come from interactions so far.
    #[inline]
    fn play_ahead(&self) -> Tick {
        if self.power == Power::Running { self.playing_until - self.tick } else { Tick::ZERO }
    }

    #[inline]
    fn ages(&self, model: &Model) -> bool {
        self.power == Power::Running
            || (self.power == Power::Paused && model.settings.ages_while_paused)
    }

    /// Follows an event of the log, in the tick that it has been brought up to.
    pub(super) fn sense(&mut self, model: &Model, event: EventName, is_repeat: bool) {
        if self.power != Power::Running {
            return;
        }
        let word = model.vocabulary.event(event);
        if let Some(Memory { period, .. }) = &mut self.memory {
            period.record(&model.settings.treatment, word, is_repeat);
        }
        let (interactions, lasts) = model.interactions();
        if interactions.iter().any(|&trigger| word.is_matched_by(trigger)) {
            self.playing_until = self.tick + lasts;
            let today = self.day_of(self.tick);
            self.days += u64::from(self.counted_day != Some(today));
            self.counted_day = Some(today);
        }
    }

    fn day_of(&self, tick: Tick) -> i64 {
        (tick.0 as i64 + self.calendar_offset.unwrap_or(0)).div_euclid(Tick::DAY.0 as i64)
    }

    pub(super) fn set_date(&mut self, model: &Model, tick: Tick, day: i32, time_of_day: Tick) {
        let reading = i64::from(day) * Tick::DAY.0 as i64 + time_of_day.0 as i64;
        let was_undated = self.calendar_offset.replace(reading - tick.0 as i64).is_none();
        if was_undated && self.counted_day.is_some() {
            self.counted_day = Some(self.day_of(self.playing_until - model.interactions().1));
        }
    }

    /// When the limit will be reached if nothing else happens. A dog that is off never grows.
    pub(super) fn when_reached(&self, model: &Model, limit: Limit) -> Tick {
        let wait = match limit {
            _ if self.power == Power::Off => Tick::NEVER,
            Limit::QualityTime { quality_ticks } => self.wait_for_quality(model, quality_ticks),
            Limit::Experience { days, .. } if self.days >= days => Tick::ZERO,
            Limit::Experience { experience, real_seconds, .. } => {
                let play = Tick(experience * model.ticks_per_point()) - self.played_ticks;
                let real = Tick(real_seconds * Tick::SECOND.0) - self.real_ticks;
                let is_coming =
                    play <= self.play_ahead() && (real == Tick::ZERO || self.ages(model));
                if is_coming { play.max(real) } else { Tick::NEVER }
            }
        };
        self.tick + wait
    }

    fn wait_for_quality(&self, model: &Model, quality_ticks: u64) -> Tick {
        let missing = (quality_ticks * 100).saturating_sub(self.quality_hundredths);
        let (ahead, ignored_percent) =
            (self.play_ahead(), u64::from(model.settings.ignored_percent));
        match missing.saturating_sub(ahead.0 * 100) {
            0 => Tick(missing.div_ceil(100)),
            _ if self.power != Power::Running || ignored_percent == 0 => Tick::NEVER,
            left => ahead + Tick(left.div_ceil(ignored_percent)),
        }
    }

    /// Takes the time since the last reboot or evolution into the remembered treatment.
    pub(super) fn update_averages(&mut self, model: &Model) {
        if let Some(Memory { treatment, period }) = &mut self.memory {
            *treatment = treatment.blend(period, model, self.tick);
            *period = Period::starting(self.tick);
        }
    }

    /// Replaces the remembered treatment, on a model that has one.
    pub(super) fn remember(&mut self, model: &Model, treatment: Treatment) {
        let memory = Memory { treatment, period: Period::starting(self.tick) };
        self.memory = (model.grows_by == GrowsBy::Experience).then_some(memory);
    }

    pub(super) fn restart_stage(&mut self) {
        (self.quality_hundredths, self.days) = (0, 0);
        (self.played_ticks, self.real_ticks) = (Tick::ZERO, Tick::ZERO);
    }

    pub(super) fn read(&self, measure: Measure, numbers: Numbers<'_>) -> f64 {
        match (measure, &self.memory) {
            (Measure::Number(name), _) => numbers(name) as f64,
            (_, Some(memory)) => memory.treatment.read(measure),
            (_, None) => 0.0,
        }
    }
}

/// Reads a gauge or a counter, which the runtime keeps.
pub(super) type Numbers<'a> = &'a dyn Fn(Symbol) -> u64;
