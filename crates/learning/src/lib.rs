//! What a dog gains from its life: a [`Trainer`] moves weights on praise and scolding, and
//! [`Growth`] takes it from birth to adulthood. Both read the stream of [`Step`](kennel_ir::Step)s.
//!
//! Every tick is on the dog's own clock, which also runs while it is paused or off.
//!
//! ```
//! use kennel_ir::{Origin, Step, StepKind, Tick};
//! use kennel_learning::{Growth, GrowthRules};
//!
//! let manifest = toml::from_str(include_str!("../../../behaviors/pack/growth.toml"))?;
//! let rules = GrowthRules::new(&manifest, kennel_behaviors::aibo()).expect("the built-in rules are sound");
//! let mut growth = Growth::new(rules.model("ers-110")?, None, Tick::ZERO)?;
//! assert_eq!(growth.next_deadline(), Tick(400_000), "an ignored dog grows at a quarter of the pace");
//!
//! let pat = StepKind::Sensed { event: "PAT".parse()?, origin: Origin::Log, is_repeat: false };
//! growth.observe(&Step { tick: Tick::ZERO, kind: pat });
//! let evolution = growth.advance(Tick(399_100), &|_| 0).expect("the pat has saved 900 ticks");
//! assert_eq!(evolution.to.name(), "baby");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod growth;
mod training;

pub use growth::{
    Advice, Basis, Candidate, CandidateStatus, Decision, Evolution, GrowsBy, Growth, GrowthError,
    GrowthManifest, GrowthRules, GrowthStatus, Limit, Measure, Model, Operand, Remaining, Rule,
    RuleProblem, SavedGrowth, Stage, StageProgress, Term, TermStatus,
};
pub use training::{
    LearningSettings, SavedTraining, SetAsideReason, SetAsideWeight, TrainedPatterns, Trainer,
    WeightError,
};
