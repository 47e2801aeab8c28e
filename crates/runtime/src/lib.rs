//! Runs behavior tables at 10 Hz: tables and events in, [`Step`](kennel_ir::Step)s out.
//!
//! Nothing here reads a clock, a file or system entropy. The caller supplies the time, the seed and
//! the weights, so the same inputs always give the same steps.
//!
//! ```
//! use kennel_ir::{EventKind, StepKind, Tick};
//! use kennel_parser::{Strictness, parse};
//! use kennel_runtime::{Engine, Setup};
//! use kennel_text::Source;
//!
//! let text = "State 0:\n if PAT then play WAG; goto 1\nState 1:\n if DONE then goto 0";
//! let (table, _) = parse(&Source::new("b_demo", text), Strictness::Strict);
//! let mut engine = Engine::new(Setup::bare(table, &Default::default()).into(), 0);
//! let (weights, mut steps) = (engine.tables().weights(), Vec::new());
//!
//! engine.advance(Tick(5), &weights, &mut steps);
//! engine.send(&EventKind::Pat.into(), &weights, &mut steps);
//! engine.advance(Tick::HOUR, &weights, &mut steps);
//!
//! let moves = steps.iter().filter(|step| matches!(step.kind, StepKind::Transition(_)));
//! assert_eq!(moves.map(|step| step.tick).collect::<Vec<_>>(), [Tick(5), Tick(25)]);
//! ```

mod dice;
mod engine;
mod explain;
mod key;
mod machine;
mod program;
mod ramp;
mod rearm;
mod settings;
mod setup;
mod snapshot;
mod vitals;

pub use engine::{DrawnRange, Engine, Playing, Wait};
pub use explain::{Attempt, Stall, Verdict};
pub use machine::Timer;
pub use program::{Facts, Node, Program};
pub use settings::{BatterySettings, BodySettings, Delay, Points, Rate, Temper, Timers, WhileOff};
pub use setup::{Anatomy, BareOptions, Feeling, Layer, Setup};
pub use snapshot::{RestoreWarning, Snapshot};

/// [`Temper`], by a plainer name.
pub type GaugeSettings = Temper;
