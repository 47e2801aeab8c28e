//! Growing up: the rules as data, and one evaluator that can explain itself.

mod counters;
mod error;
mod ledger;
mod life;
mod manifest;
mod model;
mod resolve;
mod rule;
mod status;
mod term;
mod treatment;

pub use error::{GrowthError, RuleProblem};
pub use life::{Growth, SavedGrowth};
pub use manifest::GrowthManifest;
pub use model::{Basis, GrowsBy, GrowthRules, Limit, Model, Stage};
pub use rule::{Advice, Candidate, CandidateStatus, Decision, Rule, TermStatus};
pub use status::{Evolution, GrowthStatus, Progress};
pub use term::{Measure, Operand, Term};
