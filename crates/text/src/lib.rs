//! Bytes to text in any usual encoding, and the one diagnostic type.
//!
//! ```
//! use kennel_ir::Span;
//! use kennel_text::{Diagnostic, Source};
//!
//! let source = Source::decode("b_demo", b"State 0:\r\n  if PAT then goto\r\n")?;
//! let error = Diagnostic::error("this `goto` has no state").at(&source, Span { line: 2, column: 15, width: 4 });
//! assert!(error.to_string().contains("b_demo:2:15"));
//! # Ok::<(), Diagnostic>(())
//! ```

mod decoder;
mod diagnostic;
mod diagnostics;
mod printable;
mod shell;
mod source;
mod wording;

pub use decoder::{Decoder, NotText};
pub use diagnostic::{Diagnostic, Severity};
pub use diagnostics::Diagnostics;
pub use kennel_ir::suggest;
pub use printable::{escape_xml, printable};
pub use shell::Shell;
pub use source::Source;
pub use wording::{counted, did_you_mean, joined, rounded, some_of};
