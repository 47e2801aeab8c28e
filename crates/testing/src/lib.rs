//! Regression tests for behavior tables: goldens, scenarios and coverage.
//!
//! ```
//! use kennel_dog::MemoryFiles;
//! use kennel_testing::{Config, Suite, Verdict};
//!
//! let files = MemoryFiles::from_iter([
//!     ("b_demo", "if PAT then\n [25%] play WAG; goto 0\n [75%] play BOW; goto 0"),
//!     ("pat.scenario", "behavior b_demo\nafter PAT, WAG 25%"),
//! ]);
//! let report = Suite::find(files, &["pat.scenario".into()], Config::default())?.run(|_| {});
//! assert_eq!(report.outcomes[0].verdict, Verdict::Passed);
//! assert_eq!(report.outcomes[0].notes, ["line 2: exactly 25%"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bound;
mod chance;
mod check;
mod context;
mod coverage;
mod failure_trace;
mod golden;
mod junit;
mod limits;

mod outcome;
mod parallel;
mod paths;
mod random;
mod recorder;
mod run;
mod scenario;
mod session;
mod shrink;
mod suite;
mod trial;
mod writer;

pub use context::Config;
pub use coverage::{Coverage, FileCoverage, Gap, Part, Tally};
pub use outcome::{FinishedTest, Kind, Problem, Verdict};
pub use recorder::record;
pub use scenario::Scenario;
pub use shrink::Shrunk;
pub use suite::{Report, Suite};
pub use writer::Writer;
