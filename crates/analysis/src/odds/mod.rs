//! Exact probabilities for one bare file, with no sampling: a [`Chain`] for a mix of events, and a
//! [`Forecast`] for a log. Both ask the runtime which pattern an event fires.
//!
//! ```
//! use kennel_analysis::odds::{Chain, Given};
//! use kennel_ir::StateId;
//! use kennel_parser::{Dialect, parse};
//! use kennel_runtime::Setup;
//! use kennel_text::Source;
//!
//! let text = "if PAT then\n [50%] goto 0\n [20%] goto 1\n [30%] goto 2";
//! let (table, _) = parse(&Source::new("b_demo", text), &Dialect::default());
//! let setup = Setup::bare(table, &Default::default());
//! let chain = Chain::new(&setup, &"PAT=3,HIT=1".parse()?, &Given::default())?;
//! assert!((chain.reach(StateId(2), None)?.ever - 0.6).abs() < 1e-12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chain;
mod decider;
mod error;
mod forecast;
mod mix;

pub use chain::{Chain, LongRun, Reach};
pub use decider::Given;
pub use error::OddsError;
pub use forecast::{Forecast, Outlook};
pub use mix::{Mix, MixError};
