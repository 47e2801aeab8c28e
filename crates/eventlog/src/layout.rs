//! A layout is a named set of flags, with what a file that needs them looks like.

use std::sync::LazyLock;

use kennel_ir::Span;
use kennel_text::{Diagnostic, Diagnostics, Source};
use wildmatch::WildMatch;

use crate::flags::{FLAGS, Flag};
use crate::number::is_number;
use crate::options::Settings;
use crate::record_error::quoted;

pub(crate) static BUILT_IN: LazyLock<Vec<Layout>> = LazyLock::new(|| {
    let source = Source::new("layouts.txt", include_str!("layouts.txt"));
    parse(&source).expect("the tests read every layout")
});

/// The names that `--layout` takes. A tool with several layouts comes once.
pub fn layout_names() -> impl Iterator<Item = &'static str> {
    let tools = BUILT_IN.chunk_by(|one, next| one.name == next.name).map(|layouts| &layouts[0]);
    tools.filter(|layout| layout.refusal.is_none()).map(|layout| layout.name.as_str())
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub(crate) name: String,
    /// Patterns, of which a line near the top must match one.
    pub(crate) signatures: Vec<WildMatch>,
    /// What its header has, among others.
    pub(crate) headings: Vec<String>,
    /// The names of its columns, if it has no header.
    pub(crate) columns: Vec<String>,
    /// Patterns for the cells that a row begins with. `#` is a number.
    row: Vec<String>,
    /// The tool's name, if other files look the same, so that the layout is only suggested.
    pub(crate) suggestion: Option<String>,
    /// What to do instead, if such a file cannot be read.
    pub(crate) refusal: Option<String>,
    pub(crate) flags: Vec<(&'static Flag, String)>,
}

impl Layout {
    /// Whether it describes a tool's table, and is more than flags.
    pub(crate) fn is_of_a_table(&self) -> bool {
        !self.headings.is_empty() || !self.columns.is_empty()
    }

    /// Whether a line of a preamble begins with the heading of the sessions.
    pub(crate) fn names_a_session(&self, line: &str) -> bool {
        let first = line.split(['\t', ',', ';', '"']).next().unwrap_or(line).trim();
        self.flags
            .iter()
            .any(|(flag, name)| flag.name == "session-column" && name.eq_ignore_ascii_case(first))
    }

    pub(crate) fn fits_header(&self, cells: &[&str]) -> bool {
        let has = |wanted: &String| !find_headings(cells, wanted).is_empty();
        !self.headings.is_empty() && self.headings.iter().all(has)
    }

    pub(crate) fn fits_row(&self, cells: &[&str]) -> bool {
        let fits = |(pattern, cell): (&String, &&str)| match pattern.as_str() {
            "#" => is_number(cell),
            pattern => WildMatch::new(pattern).matches(cell),
        };
        cells.len() >= self.row.len() && self.row.iter().zip(cells).all(fits)
    }

    fn add_line(&mut self, line: &str) -> Result<(), Diagnostic> {
        let (key, value) = line.split_once([' ', '\t', '=']).unwrap_or((line, ""));
        let value = value.trim_start_matches([' ', '\t', '=']);
        let within = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
        let value = within('"').or_else(|| within('\'')).unwrap_or(value);
        let list = || value.split(',').map(|item| item.trim().to_owned()).collect();
        match key {
            "signature" => self.signatures.push(WildMatch::new(value)),
            "headings" => self.headings = list(),
            "columns" => self.columns = list(),
            "row" => self.row = list(),
            "suggest" => self.suggestion = Some(value.to_owned()),
            "refuse" => self.refusal = Some(value.to_owned()),
            "layout" | "--layout" => return Err(Diagnostic::error("a layout cannot name another")),
            _ => {
                let flag = Flag::named(key).ok_or_else(|| {
                    Diagnostic::error(format!("{} is not an option for logs", quoted(key)))
                        .hint("a layout has one flag a line, as in `time-unit s`")
                        .suggest(key, FLAGS.iter().map(|flag| flag.name))
                })?;
                if flag.value_name.is_some() == value.is_empty() {
                    let count = if value.is_empty() { "a" } else { "no" };
                    return Err(Diagnostic::error(format!("`{}` takes {count} value", flag.name)));
                }
                Settings::default().apply(flag, value)?;
                self.flags.push((flag, value.to_owned()));
            }
        }
        Ok(())
    }
}

/// The layouts of a file. Lines above any `[name]` are a layout of the file's own name.
pub(crate) fn parse(source: &Source) -> Result<Vec<Layout>, Diagnostics> {
    let named = |name: &str| Layout { name: name.to_owned(), ..Layout::default() };
    let (mut layouts, mut errors) = (Vec::new(), Diagnostics::default());
    for (text, line) in source.text().lines().zip(1..) {
        let entry = text.trim();
        if let Some(name) = entry.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            layouts.push(named(name));
        } else if !entry.is_empty() && !entry.starts_with('#') {
            let mut layout = layouts.pop().unwrap_or_else(|| named(source.name()));
            if let Err(error) = layout.add_line(entry) {
                let span = Span { line, column: 1, width: text.chars().count() as u32 };
                errors.push_with(error.severity(), || error.at(source, span));
            }
            layouts.push(layout);
        }
    }
    if layouts.is_empty() {
        errors.push(Diagnostic::error("this layout has no flags").in_file(source.name()));
    }
    if errors.is_empty() { Ok(layouts) } else { Err(errors) }
}

/// The headings that `wanted` names. The very spelling outranks one in other letter case, `A|B` is
/// `B` if there is no `A`, and `A*` is all that begin with `A`.
pub(crate) fn find_headings(headings: &[&str], wanted: &str) -> Vec<usize> {
    let all = |fits: &dyn Fn(&str) -> bool| {
        let found = Vec::from_iter((0..headings.len()).filter(|&at| fits(headings[at])));
        Some(found).filter(|found| !found.is_empty())
    };
    let find = |name: &str| {
        let lower = name.to_lowercase();
        all(&|heading| heading == name)
            .or_else(|| all(&|heading| heading.to_lowercase() == lower))
            .or_else(|| {
                let start = lower.strip_suffix('*')?;
                all(&|heading| heading.to_lowercase().starts_with(start))
            })
    };
    find(wanted).or_else(|| wanted.split('|').find_map(find)).unwrap_or_default()
}
