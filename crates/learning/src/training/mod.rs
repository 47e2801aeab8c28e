//! Praise, scolding and forgetting.

mod anchors;
mod arithmetic;
mod by_hand;
mod clock;
mod credit;
mod saved;
mod saving;
mod settings;
mod trainer;

pub use by_hand::WeightError;
pub use saved::{SavedTraining, TrainedPatterns, Unplaced};
pub use settings::{Learner, LearningSettings, Teachers};
pub use trainer::Trainer;
