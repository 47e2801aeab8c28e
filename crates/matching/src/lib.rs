//! Holds tables against what a dog was seen to do, and finds ways through them.
//!
//! [`explain`] says whether the tables could have done it, [`fit`] estimates what they leave open,
//! and [`find`] gives the way to a state or an action. All three copy the real engine at each
//! choice, so they hold no rule of their own. Without tables, [`draft`] writes a first one.
//!
//! ```
//! use kennel_dog::MemoryFiles;
//! use kennel_session::RunSpec;
//! use kennel_matching::{Options, Study, explain, unwatched};
//!
//! let files = MemoryFiles::from_iter([
//!     ("b_demo", "if PAT then\n [25%] play WAG; goto 0\n [75%] play BOW; goto 0"),
//!     ("seen.log", "10 PAT\n10 play wag"),
//! ]);
//! let mut spec = RunSpec::default();
//! (spec.behavior, spec.logs) = (Some("b_demo".into()), vec!["seen.log".into()]);
//! let mut options = Options::default();
//! options.set("tolerance", "0")?;
//!
//! let verdict = explain(&Study::open(&spec, &files, options)?, &mut unwatched);
//! assert!((verdict.log_likelihood.unwrap().exp() - 0.25 * 0.9).abs() < 1e-12);
//! # Ok::<(), kennel_dog::LoadError>(())
//! ```

pub mod branch;
mod census;
mod dog_copy;
mod draft;
mod find;
mod fit;
mod follow;
mod lattice;
mod length;
mod mismatch;
mod model;
mod observer;
mod options;
mod progress;
mod script;
mod sheet;
mod situations;
mod slips;
mod study;
mod text;
mod verdict;
mod whereabouts;

pub use census::{ConditionUse, Tally, census};
pub use draft::{ActionCount, Draft, HeldOut, Prediction, draft};
pub use find::{Finding, FindingRecord, Goal, Instruction, Preference, Route, find};
pub use fit::{ActionLength, Candidate, Fit, FittedWeight, Meaning, ObserverRates, fit};
pub use mismatch::{FileState, Mismatch, Play};
pub use options::{Options, Timing};
pub use progress::{OnProgress, unwatched};
pub use slips::{Slip, SlipKind};
pub use study::Study;
pub use verdict::{Surprise, Verdict, explain};
