//! Praise, scolding and forgetting.

mod anchors;
mod arithmetic;
mod by_hand;
mod clock;
mod credit;
mod describe;
mod learned;
mod lesson;
mod likeness;
mod names;
mod pairing;
mod placing;
mod saved;
mod saving;
mod set_aside;
mod settings;
mod trainer;
mod words;

pub use by_hand::WeightError;
pub use saved::{SavedTraining, TrainedPatterns};
pub use set_aside::{SetAsideReason, SetAsideWeight};
pub use settings::LearningSettings;
pub use trainer::Trainer;
