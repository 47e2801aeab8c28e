//! Parser and printer for AIBO behavior dumps.
//!
//! The language has one statement a line, so the parser recovers at every line end, and one run
//! reports every fault.
//!
//! ```
//! use kennel_parser::{Dialect, parse, print};
//! use kennel_text::Source;
//!
//! let source = Source::new("B_DEMO.TXT", "IF hit THEN PLAY Startle; GOTO 50");
//! let (table, diagnostics) = parse(&source, &Dialect::default());
//! assert!(diagnostics.is_empty());
//! assert_eq!(table.name.name(), "b_demo");
//! assert_eq!(print(&table), "State 0:\n    if HIT then play Startle; goto 50\n");
//! ```

mod dialect;
mod fault;
mod grammar;
mod line;
mod names;
mod printer;
mod reader;
mod remarks;
mod states;
mod tokens;

use kennel_ir::Table;
use kennel_text::{Diagnostic, Diagnostics, Source};

pub use crate::dialect::Dialect;
pub use crate::line::LineParts;
use crate::reader::Reader;
use crate::remarks::Remarks;

/// The most that a behavior file may hold. Whoever reads the bytes enforces it.
pub const MAX_FILE_MIB: u64 = 64;
/// The longest line.
const MAX_LINE_KIB: usize = 64;
/// The most spellings of actions, events, fields and states in one file, since names are never freed.
const MAX_NAMES: usize = 250_000;

/// What becomes of a line that is not understood.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strictness {
    /// It is an error.
    #[default]
    Strict,
    /// It is skipped and counted in a warning, and an arc without `goto` stays in its state.
    Lenient,
}

/// Reads a dump. If there are errors, the table holds what was understood, and is not fit to run.
///
/// The table's name is the lower-case stem of the source's name.
pub fn parse(source: &Source, dialect: &Dialect) -> (Table, Diagnostics) {
    let _span = tracing::info_span!("parse", file = source.name()).entered();
    let (table, diagnostics, _) = Reader::new(source, dialect, Remarks::ignored()).read();
    (table, diagnostics)
}

/// The canonical text of a table. Parsing it gives the same table.
pub fn print(table: &Table) -> String {
    // At the top of a numbered file, an empty `State idle:` would be read as a title.
    if let [first, rest @ ..] = &table.states[..]
        && first.id != table.start()
        && (first.name.word().is_some() && first.patterns.is_empty() && first.timeout.is_none())
        && rest.iter().all(|state| state.name.word().is_none())
    {
        let mut table = table.clone();
        table.states.rotate_left(1);
        return printer::print(&table, Remarks::ignored()).0;
    }
    printer::print(table, Remarks::ignored()).0
}

/// The canonical text of a source, with its comments, its title and any skipped lines.
///
/// `edit` may change the table first. What it adds has no comments if its spans are the default.
pub fn format(
    source: &Source,
    dialect: &Dialect,
    edit: impl FnOnce(&mut Table),
) -> Result<String, Diagnostics> {
    let (mut table, diagnostics, remarks) = Reader::new(source, dialect, Remarks::kept()).read();
    if diagnostics.has_errors() {
        return Err(diagnostics);
    }
    edit(&mut table);
    let (text, too_long) = printer::print(&table, remarks);
    let Some(span) = too_long else { return Ok(text) };
    let message = format!("once formatted, a line here would pass the limit of {MAX_LINE_KIB} KiB");
    Err(Diagnostic::error(message).at(source, span).hint("shorten it, or its comment").into())
}
