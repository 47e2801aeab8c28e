//! Holds tables against what a dog was seen to do, and finds ways through them.
//!
//! [`explain`] says whether the tables could have done it, [`fit`] estimates what they leave open,
//! and [`find`] gives the way to a state or an action. All three copy the real engine at each
//! choice, so they hold no rule of their own.
//!
//! ```
//! use kennel_dog::{MemoryFiles};
//! use kennel_session::{RunSpec};
//! use kennel_matching::{Options, Study, explain, unwatched};
//!
//! let files = MemoryFiles::from_iter([
//!     ("b_demo", "if PAT then\n [25%] play WAG; goto 0\n [75%] play BOW; goto 0"),
//!     ("seen.log", "10 PAT\n12 play wag"),
//! ]);
//! let mut spec = RunSpec::default();
//! (spec.behavior, spec.logs) = (Some("b_demo".into()), vec!["seen.log".into()]);
//!
//! let study = Study::open(&spec, &files, Options::default())?;
//! let verdict = explain(&study, &mut unwatched)?;
//! assert!((verdict.log_likelihood.unwrap().exp() - 0.25 * 0.9).abs() < 1e-12);
//! # Ok::<(), kennel_matching::Error>(())
//! ```

#[doc(hidden)]
pub mod branch;
mod census;
mod deed;
mod find;
mod fit;
mod follow;
mod progress;
mod study;
mod verdict;

pub use census::{ConditionUse, Tally, census};
pub use find::{Finding, Goal, Instruction, Preference, Route, find};
pub use fit::{ActionLength, Candidate, Fit, FittedWeight, Meaning, fit};
pub use progress::{Error, Progress, unwatched};
pub use study::{Options, Study, Timing};
pub use verdict::{Mismatch, Place, Play, Surprise, Verdict, explain};
