//! Growing up: the rules as data, and one evaluator that can explain itself.

mod error;
mod life;
mod limit;
mod manifest;
mod model;
mod resolve;
mod rule;
mod settings;
mod status;
mod term;
mod totals;
mod treatment;

pub use error::{GrowthError, RuleProblem};
pub use life::{Growth, SavedGrowth};
pub use limit::{Basis, GrowsBy, Limit};
pub use manifest::GrowthManifest;
pub use model::{GrowthRules, Model, Stage};
pub use rule::{Candidate, CandidateStatus, Decision, Evolution, Rule, TermStatus};
pub use settings::Advice;
pub use status::{GrowthStatus, Remaining, StageProgress};
pub use term::{Measure, Operand, Term};
