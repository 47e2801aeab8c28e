//! Praise, scolding and forgetting.

mod anchors;
mod arithmetic;
mod clock;
mod credit;
mod saved;
mod settings;
mod trainer;

pub use saved::{SavedTraining, Unplaced};
pub use settings::{Learner, LearningSettings};
pub use trainer::Trainer;
