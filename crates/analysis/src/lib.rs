//! Lints, diffs, exact odds and exports for AIBO behavior tables.
//!
//! The default feature `odds` holds the Markov solver: the module `odds`, and `export::prism`.
//!
//! ```
//! use kennel_parser::{Dialect, parse};
//! use kennel_text::Source;
//!
//! let table = |text| parse(&Source::new("b_demo", text), &Dialect::default()).0;
//! let (old, new) = (table("if PAT then play WAG; goto 0"), table("if pat then play BOW; goto 0"));
//! let changes = kennel_analysis::diff(&old, &new, Default::default());
//! assert_eq!(changes[0].to_string(), "state 0, if PAT, `play BOW; goto 0`: action WAG -> BOW");
//! ```

mod diff;
pub mod export;
mod graph;
pub mod layout;
mod lint;
#[cfg(feature = "odds")]
mod markov;
#[cfg(feature = "odds")]
pub mod odds;

pub use diff::{Change, ChangeKind, DiffOptions, diff};
pub use graph::{Graph, Link};
pub use lint::{LintContext, lint, lint_names, lint_partial};
