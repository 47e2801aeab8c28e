//! The debugger behind `kennel step`: a line goes in, and a [`Reply`] comes out as data.
//!
//! It reads through [`Files`](kennel_dog::Files), and hands what is to be written back to its caller.
//!
//! ```
//! use kennel_debugger::Debugger;
//! use kennel_dog::{MemoryFiles};
//! use kennel_session::{RunSpec};
//!
//! let files = MemoryFiles::from_iter([("b_demo", "if PAT then play WAG; goto 1")]);
//! let spec = RunSpec { behavior: Some("b_demo".into()), ..RunSpec::default() };
//! let (mut debugger, _welcome) = Debugger::open(spec, &files)?;
//!
//! let reply = debugger.execute("PAT", &files, &mut |_, _| {})?;
//! assert_eq!(reply.record["states"]["b_demo"], 1);
//! let reply = debugger.execute("back", &files, &mut |_, _| {})?;
//! assert_eq!(reply.lines[0].text, "At the start.");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bind;
mod breakpoints;
mod command;
mod completion;
mod debugger;
mod error;
mod excerpt;
mod find;
mod force;
mod help;
mod list;
mod names;
mod origin;
mod reply;
mod save;
mod status;
mod stop;
mod travel;
mod why;
mod words;

pub use bind::Rebinding;
pub use breakpoints::NumberedBreakpoint;
pub use command::{Command, Motion, Scope};
pub use completion::Completer;
pub use debugger::{Debugger, Session};
pub use error::Error;
pub use force::describe_force;
pub use help::Topic;
pub use reply::{Effect, Emphasis, Reply, ReplyLine};
pub use save::seed_of_log;

#[cfg(test)]
mod tests;
