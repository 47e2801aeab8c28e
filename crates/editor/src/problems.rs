//! Errors and warnings, from the same checks as `kennel check`.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use kennel_dog::{Files, Options};
use kennel_ir::Symbol;
use kennel_pack::file_name::portable;
use kennel_pack::{check, document};
use kennel_testing::Scenario;
use kennel_text::{Diagnostic, Diagnostics, Severity, Source};
use serde::Serialize;

use crate::document::{Document, Language};
use crate::positions::Positions;
use crate::project;

/// At some 60 bytes each, this many names take about a megabyte.
const MOST_NAMES: usize = 20_000;

/// An error or a warning, about the edited file or another of its pack.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Problem {
    /// The file. For a problem of the whole pack, the edited one.
    pub path: String,
    /// From 1.
    pub line: u32,
    /// Where it starts in that file.
    pub from: usize,
    /// Where it ends.
    pub to: usize,
    /// Whether the file cannot run.
    pub is_error: bool,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub hint: Option<String>,
}

/// Whether checking has met so many names, most of them half typed, that the process or worker
/// should be replaced by a fresh one. Names are never freed in any other way.
pub fn needs_restart() -> bool {
    // What is there at the first call are the files' real names, which a restart would bring back.
    static AT_FIRST: OnceLock<usize> = OnceLock::new();
    let at_first = *AT_FIRST.get_or_init(Symbol::interned);
    Symbol::interned() > at_first + MOST_NAMES
}

/// Whether a change to one file can change the problems of another.
pub fn affects(files: &dyn Files, changed: &Path, other: &Path) -> bool {
    let pack = |path| project::pack_folder(files, path);
    match [changed, other].map(Language::of) {
        [Language::Scenario, _] => false,
        // Either may name a file from anywhere.
        [Language::Manifest, _] | [_, Language::Scenario] => true,
        _ => pack(changed).is_some_and(|folder| other.starts_with(folder)),
    }
}

pub(crate) fn of(edited: &Document, files: &dyn Files, options: &Options) -> Vec<Problem> {
    let source = Source::new(files.name(&edited.path), &edited.text);
    let found = |checked: Result<check::Checked, _>| {
        checked.map_or_else(Diagnostics::from, |checked| checked.diagnostics)
    };
    let folder = project::pack_folder(files, &edited.path);
    let of_pack = || Some(found(check::pack(files, &folder?.join("."), options)));
    let lists = match edited.language {
        Language::Scenario => [Some(Scenario::check(files, &edited.path, &source)), None],
        // A fault in another file keeps the pack's check from linting this one.
        Language::Behavior => {
            let of_pack = of_pack();
            let is_linted = of_pack.as_ref().is_some_and(|found| {
                !found.has_errors() && found.count(Severity::Warning) <= Diagnostics::KEPT
            });
            let alone = || found(check::file(files, &edited.path, options, &mut <_>::default()));
            [(!is_linted).then(alone), of_pack]
        }
        Language::Manifest => {
            [document::read::<toml::Table>(&source).err().map(Into::into), of_pack()]
        }
    };
    Problem::list(lists.iter().flatten().flat_map(Diagnostics::iter), &edited.path, files)
}

impl Problem {
    /// Places each diagnostic in its file, or else at the start of `edited`. Repeats are left out.
    pub fn list<'a>(
        diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
        edited: &Path,
        files: &dyn Files,
    ) -> Vec<Self> {
        // A file may be huge and have a hundred problems, so it is read once.
        let (mut problems, mut read) = (Vec::new(), BTreeMap::new());
        for diagnostic in diagnostics {
            let file = read.entry(diagnostic.file()).or_insert_with_key(|name| {
                let source = files.read_dump((*name)?.as_ref()).ok()?;
                Some((Positions::of(source.text()), source))
            });
            let path = file.as_ref().map_or(edited, |(_, source)| source.name().as_ref());
            let (mut line, mut from, mut to) = (1, 0, 0);
            if let Some(((positions, source), span)) = file.as_ref().zip(diagnostic.span()) {
                let before = span.column.saturating_sub(1);
                let after = |chars| positions.position(byte_after(source, span.line, chars));
                (line, from, to) = (span.line, after(before), after(before + span.width));
            }
            let problem = Self {
                path: portable(&files.real(path)),
                line,
                from,
                to,
                is_error: diagnostic.severity() == Severity::Error,
                message: diagnostic.message().to_owned(),
                hint: diagnostic.hint_text().map(str::to_owned),
            };
            problems.extend((!problems.contains(&problem)).then_some(problem));
        }
        problems
    }
}

/// The byte that follows some characters of a line. Past the last line, it is the end of the text.
fn byte_after(source: &Source, line: u32, chars: u32) -> usize {
    let (text, line) = (source.text(), source.line(line));
    let start = line.as_ptr().addr().wrapping_sub(text.as_ptr().addr()).min(text.len());
    start + line.chars().take(chars as usize).map(char::len_utf8).sum::<usize>()
}
