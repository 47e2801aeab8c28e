//! An ERS-210's memory of how it has been treated. All of this is assumed.

use kennel_ir::{EventWord, Symbol, Tick, Trigger, Weight};
use serde::{Deserialize, Serialize};

use super::model::Model;
use super::settings::TreatmentSettings;
use super::term::Measure;

/// A moving average of each measure. [`Weight`] serves as a number with two exact decimals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Treatment {
    quality_factor: Weight,
    variety: Weight,
    ball_play: Weight,
    praise: Weight,
    scolding: Weight,
}

/// What has happened since the average last moved.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Period {
    pub(super) since: Tick,
    pub(super) real_ticks: Tick,
    pub(super) played_ticks: Tick,
    balls: u32,
    pats: u32,
    hits: u32,
    met: Vec<Symbol>,
}

impl Period {
    pub(super) fn starting(now: Tick) -> Self {
        Self { since: now, ..Self::default() }
    }

    pub(super) fn record(
        &mut self,
        settings: &TreatmentSettings,
        event: &EventWord,
        is_repeat: bool,
    ) {
        let count = |count: &mut u32, triggers: &[Trigger]| {
            let is_counted = triggers.iter().any(|&trigger| event.is_matched_by(trigger));
            *count = count.saturating_add(is_counted.into());
        };
        count(&mut self.pats, &settings.pats);
        count(&mut self.hits, &settings.hits);
        count(&mut self.balls, if is_repeat { &[] } else { &settings.games });
        if !self.met.contains(&event.name.symbol()) {
            self.met.push(event.name.symbol());
        }
    }
}

impl Treatment {
    /// `None` for a gauge or a counter.
    pub(super) fn average_mut(&mut self, measure: Measure) -> Option<&mut Weight> {
        Some(match measure {
            Measure::QualityFactor => &mut self.quality_factor,
            Measure::Variety => &mut self.variety,
            Measure::BallPlay => &mut self.ball_play,
            Measure::Praise => &mut self.praise,
            Measure::Scolding => &mut self.scolding,
            _ => return None,
        })
    }

    pub(super) fn read(mut self, measure: Measure) -> f64 {
        self.average_mut(measure).map_or(0.0, |average| average.percent())
    }

    /// The average once a period that ends `now` has been blended in.
    pub(super) fn blend(&self, period: &Period, model: &Model, now: Tick) -> Self {
        const WHOLE: u64 = 10_000;
        let (growth, settings) = (&model.settings, &model.settings.treatment);
        let share = |time: Tick, hours: u32| time.0 * WHOLE / (u64::from(hours) * Tick::HOUR.0);
        let weight = share(now - period.since, settings.memory_hours.get())
            .max(share(period.real_ticks, settings.memory_hours_on.get()))
            .min(u64::from(settings.most_percent) * WHOLE / 100);
        let mix = |old: Weight, hundredths: u64| {
            let new = hundredths.min(Weight::MAX_TOTAL.0.into());
            let mixed = u64::from(old.0) * (WHOLE - weight) + new * weight;
            Weight(((mixed + WHOLE / 2) / WHOLE) as u32)
        };
        let on = period.real_ticks.0.max(u64::from(settings.least_minutes.get()) * Tick::MINUTE.0);
        let hourly = |count: u32| u64::from(count) * Tick::HOUR.0 * 100 / on;
        let points = period.played_ticks.0 * 100 / u64::from(growth.ticks_per_point.get());
        let met = period.met.iter().filter_map(|name| name.name().parse().ok());
        let met = Vec::from_iter(met.flat_map(|event| model.vocabulary.triggers_over(event)));
        let novelties = settings.novelties.iter().filter(|novelty| met.contains(novelty));
        Self {
            quality_factor: mix(self.quality_factor, points * 100 * Tick::SECOND.0 / on),
            variety: mix(self.variety, novelties.count() as u64 * 100),
            ball_play: mix(self.ball_play, hourly(period.balls)),
            praise: mix(self.praise, hourly(period.pats)),
            scolding: mix(self.scolding, hourly(period.hits)),
        }
    }
}
