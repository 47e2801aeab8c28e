//! Runs behavior tables at 10 Hz: tables and events in, [`Step`](kennel_ir::Step)s out.
//!
//! Nothing here reads a clock, a file or system entropy. The caller supplies the time, the seed and
//! the weights, so the same inputs always give the same steps.
//!
//! ```
//! use kennel_ir::{EventName, StepKind, Tick};
//! use kennel_parser::{Dialect, parse};
//! use kennel_runtime::{Context, Engine, Setup};
//! use kennel_text::Source;
//!
//! let text = "State 0:\n if WHISTLE then play FLAP; goto 1\nState 1:\n if DONE then goto 0";
//! let (table, _) = parse(&Source::new("b_demo", text), &Dialect::default());
//! let mut engine = Engine::new(Setup::bare(table, &Default::default()).into(), 0);
//! let (weights, mut steps) = (engine.tables().weights(), Vec::new());
//! let mut context = Context { weights: &weights, steps: &mut steps, chooser: None };
//!
//! engine.advance(Tick(5), &mut context);
//! engine.send(&EventName::new("WHISTLE").into(), &mut context);
//! engine.advance(Tick::HOUR, &mut context);
//!
//! let moves = steps.iter().filter(|step| matches!(step.kind, StepKind::Transition(_)));
//! assert_eq!(moves.map(|step| step.tick).collect::<Vec<_>>(), [Tick(5), Tick(25)]);
//! ```

mod chooser;
mod counters;
mod dice;
mod engine;
mod explain;
mod gauges;
mod key;
mod machine;
mod machines;
mod program;
mod ramp;
mod rearm;
mod responses;
mod settings;
mod setup;
mod snapshot;

pub use chooser::{Choice, Chooser, TimeRange, Timed};
pub use engine::{Context, Engine, Finish, Leeway, PlainEngine, Playing, Wait};
pub use explain::{Attempt, KeptOffer, Offer, Stall, Verdict};
pub use machine::Timer;
pub use program::{Facts, Node, Program};
pub use settings::{
    BatterySettings, BodySettings, Delay, GaugeSettings, Points, Rate, Timers, WhileOff,
};
pub use setup::{Anatomy, BareOptions, Feeling, Layer, Setup};
pub use snapshot::{RestoreWarning, Snapshot};
