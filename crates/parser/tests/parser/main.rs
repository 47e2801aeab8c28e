//! The parser and the printer, through their public functions.

mod formatting;
mod limits;
mod reading;
mod round_trip;

use kennel_ir::Table;
use kennel_parser::{Dialect, Strictness};
use kennel_text::{Diagnostics, Source};

fn dialect(strictness: Strictness) -> Dialect {
    Dialect { strictness, ..Dialect::default() }
}

fn parse(text: &str, strictness: Strictness) -> (Table, Diagnostics) {
    kennel_parser::parse(&Source::new("b_demo", text), &dialect(strictness))
}

/// The canonical text of what was understood, which must be without errors.
#[track_caller]
fn understood(text: &str, strictness: Strictness) -> String {
    let (table, diagnostics) = parse(text, strictness);
    assert!(!diagnostics.has_errors(), "{text}\n{diagnostics}");
    kennel_parser::print(&table)
}

/// Each message as `line:column message`.
fn messages(text: &str, strictness: Strictness) -> Vec<String> {
    let line = |it: &kennel_text::Diagnostic| {
        let span = it.span().unwrap();
        format!("{}:{} {}", span.line, span.column, it.message())
    };
    parse(text, strictness).1.iter().map(line).collect()
}
