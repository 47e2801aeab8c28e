//! Whole lives: an [`Owner`] raises a real [`Dog`](kennel_dog::Dog) through sensor events alone, and
//! a [`Plan`] works out from the growth rules how to raise a chosen personality.
//!
//! ```
//! use kennel_dog::{Dog, Options, Pack};
//! use kennel_raise::{Owner, Upbringing};
//!
//! let pack = Pack::builtin(&Options::default())?;
//! let youth = Dog::new(&pack, Some("ers-110"), Some("bad-boy"), 0)?;
//! let owner = Owner::builtin("orange-room").expect("it is built in");
//!
//! let population = Upbringing::new(youth, &owner)?.population(0..2, || {});
//! assert_eq!(population.personalities()[0].0.name(), "rumble-cat");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checkup;
mod counts;
mod dice;
mod gestures;
mod habits;
mod life;
mod owner;
mod owner_state;
mod plan;
mod population;
mod routine;
mod simulation;
mod timing;
mod upbringing;

pub use checkup::{CollapsedChoice, Findings};
pub use life::{Age, Chapter, Life};
pub use owner::Owner;
pub use plan::{Cue, CueFinder, OutOfReach, Plan, PlanError, PlanStage, Task};
pub use population::{Obstacle, Population, Share, Spread, StageTimes};
pub use upbringing::Upbringing;
