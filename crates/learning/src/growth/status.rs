//! What a [`Growth`] can say about itself. Asking changes nothing.

use kennel_ir::Tick;

use super::life::Growth;
use super::limit::Limit;
use super::rule::{Decision, Rule};
use super::totals::{Numbers, Totals};

/// How far a dog is through its stage. Its model's [`GrowsBy`](super::GrowsBy) says which totals count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StageProgress {
    /// Quality time.
    pub quality_ticks: u64,
    /// Experience points.
    pub experience: u64,
    /// Time switched on.
    pub real_seconds: u64,
    /// Days with any play.
    pub days: u64,
    /// Points per 100 s of this stage, to one decimal.
    pub quality_factor: f64,
    /// From 0 to 1, by whichever limit is nearest. An adult has 1.
    pub fraction: f64,
    /// The unbroken play that would end the stage, days aside. An adult has none.
    pub play_left: Option<Tick>,
    /// Time at play.
    pub played: Tick,
    /// What is left of the stage's limit. An adult has none.
    pub remaining: Option<Remaining>,
}

impl StageProgress {
    /// The totals that people can read by name, which no gauge or counter may therefore have.
    pub const TOTALS: [&str; 4] = ["quality_ticks", "experience", "real_seconds", "days"];
}

/// What it still takes to end a stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Remaining {
    /// The least time switched on.
    pub on: Tick,
    /// How much of that must be play.
    pub play: Tick,
    /// The days with any play that would end the stage anyway, on a model that counts them.
    pub days: Option<u64>,
}

/// All that an owner asks about a dog's growth.
#[derive(Clone, Debug, PartialEq)]
pub struct GrowthStatus {
    /// How far it is through its stage.
    pub progress: StageProgress,
    /// What it would grow into now. An adult has none.
    pub next: Option<Decision>,
    /// What a reboot now would make it, where that decides the personality again.
    pub at_reboot: Option<Decision>,
}

impl Growth {
    /// How far it is through its stage at the end of tick `now`.
    pub fn progress(&self, now: Tick) -> StageProgress {
        let Totals { quality_hundredths, played_ticks, real_ticks, days, .. } =
            self.totals.at(&self.model, now);
        let (quality, per_point) = (Tick(quality_hundredths / 100), self.model.ticks_per_point());
        let share =
            |done: u64, limit: u64| if done < limit { done as f64 / limit as f64 } else { 1.0 };
        let (fraction, remaining) = match self.stage().limit {
            None => (1.0, None),
            Some((Limit::QualityTime { quality_ticks }, _)) => {
                let play = Tick(quality_ticks) - quality;
                (share(quality.0, quality_ticks), Some(Remaining { on: play, play, days: None }))
            }
            Some((Limit::Experience { experience, real_seconds, days: day_limit }, _)) => {
                let (play, real) =
                    (Tick(experience * per_point), Tick(real_seconds * Tick::SECOND.0));
                let by_play = share(played_ticks.0, play.0).min(share(real_ticks.0, real.0));
                let left = Remaining {
                    on: (play - played_ticks).max(real - real_ticks),
                    play: play - played_ticks,
                    days: Some(day_limit.saturating_sub(days)),
                };
                (by_play.max(share(days, day_limit)), Some(left))
            }
        };
        let points = played_ticks.0 as f64 / per_point as f64;
        let per_100_seconds =
            if real_ticks.0 == 0 { 0.0 } else { points * 1000.0 / real_ticks.0 as f64 };
        StageProgress {
            quality_ticks: quality.0,
            experience: played_ticks.0 / per_point,
            real_seconds: real_ticks.0 / Tick::SECOND.0,
            days,
            quality_factor: (per_100_seconds * 10.0).round() / 10.0,
            fraction,
            play_left: remaining.map(|left| left.on),
            played: played_ticks,
            remaining,
        }
    }

    /// Everything, at the end of tick `now`.
    pub fn status(&self, now: Tick, numbers: Numbers<'_>) -> GrowthStatus {
        let mut totals = self.totals.at(&self.model, now);
        totals.update_averages(&self.model);
        let decide = |rule: &Rule| rule.decide(&self.model, &totals, numbers);
        GrowthStatus {
            progress: self.progress(now),
            next: self.model.exit_rule(self.personality()).map(decide),
            at_reboot: self.model.reboot_rule(self.personality()).map(decide),
        }
    }
}
