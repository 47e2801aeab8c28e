//! A table golden is a dump in canonical form, so that `git diff` and every kennel command read it.

use std::path::Path;

use kennel_analysis::{Change, DiffOptions};
use kennel_ir::Span;
use kennel_pack::EnclosingPack;
use kennel_parser::{Dialect, Strictness};
use kennel_text::{Diagnostic, Source, counted};

use super::{BLESS_HINT, FORMAT, Golden};
use crate::outcome::TestResult;
use crate::{Problem, Verdict};

pub(crate) const EXTENSION: &str = "golden";
const FIRST_LINE: &str = "// kennel table golden, format ";
const CHANGES_SHOWN: usize = 20;

pub(super) fn format_of(first_line: &str) -> Option<u64> {
    first_line.strip_prefix(FIRST_LINE)?.trim().parse().ok()
}

pub(crate) fn test(dump: &Path, golden: &Golden, notes: &mut Vec<String>) -> TestResult {
    let ((source, mut table), config) = (golden.context.table(dump)?, &golden.context.config);
    if let Some(stored) = golden.read(format_of)? {
        let pack = EnclosingPack::of(golden.context.files(), dump).unwrap_or_default();
        // The golden may ask for a level that the pack has dropped since.
        let dialect = Dialect { takes_any_level: true, ..pack.dialect(Strictness::Strict) };
        let options = DiffOptions { ignore_learned: config.ignore_learned, ..Default::default() };
        let (expected, said) = kennel_parser::parse(&stored, &dialect);
        let changes = kennel_analysis::diff(&expected, &table, options);
        match (said.has_errors(), changes.is_empty()) {
            (false, true) => return Ok(Verdict::Passed),
            _ if config.bless => {}
            (true, _) => return Err(said.into()),
            (false, false) => return Err(problem(&source, &stored, &changes)),
        }
    }
    table.sort_states();
    golden.write(&format!("{FIRST_LINE}{FORMAT}\n\n{}", kennel_parser::print(&table)), notes)
}

fn problem(source: &Source, stored: &Source, changes: &[Change]) -> Box<Problem> {
    let place = |change: &Change| match change.new_line {
        Some(line) => (source, line),
        None => (stored, change.old_line.unwrap_or(1)),
    };
    let count = counted(changes.len(), "change");
    let (file, line) = place(&changes[0]);
    let error = Diagnostic::error(format!("{count} in meaning since {}", stored.name()));
    let error = error.at(file, whole_line(file, line)).label(changes[0].kind.to_string());

    let is_learned =
        |change: &Change| matches!(change.kind, kennel_analysis::ChangeKind::Learned { .. });
    let hint = match changes.iter().all(is_learned) {
        true => &format!("--ignore-learned passes over learned weights; {BLESS_HINT}"),
        false => BLESS_HINT,
    };
    let mut problem: Box<Problem> = error.hint(hint).into();
    problem.differences.extend(changes.iter().take(CHANGES_SHOWN).map(|change| {
        let (file, line) = place(change);
        format!("{}:{line}: {change}", file.name())
    }));
    if let more @ 1.. = changes.len().saturating_sub(CHANGES_SHOWN) {
        problem.differences.push(format!("... and {more} more, which `kennel diff` shows"));
    }
    problem
}

fn whole_line(source: &Source, line: u32) -> Span {
    let text = source.line(line);
    let indent = text.chars().take_while(|c| c.is_whitespace()).count();
    Span { line, column: indent as u32 + 1, width: text.trim().chars().count() as u32 }
}
