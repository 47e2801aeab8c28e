//! Every use of a name, and giving a state another.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use kennel_dog::{Files, Options};
use kennel_ir::StateName;
use kennel_pack::EnclosingPack;
use kennel_pack::file_name::folder_of;
use kennel_text::{Diagnostic, Severity, Source};

use crate::document::{Document, Language};
use crate::project::{self, Project};
use crate::word::{self, Role, Word};
use crate::{Edit, Editor, Location, Token};

/// The uses of a name in one file.
struct Uses {
    file: Document,
    words: Vec<Word>,
}

impl Uses {
    fn in_file(file: &Document, mut is_use: impl FnMut(&Word) -> bool) -> Option<Self> {
        let words = Vec::from_iter(file.words().iter().filter(|word| is_use(word)).cloned());
        (!words.is_empty()).then(|| Self { file: file.clone(), words })
    }
}

impl Editor<'_> {
    /// Every use of the name at a position: in this file, in its pack, and in the scenarios that run
    /// them. Scenarios are looked for in the pack, beside this file, and below `folders`.
    pub fn references(
        &self,
        position: usize,
        folders: &[PathBuf],
        with_definitions: bool,
    ) -> Vec<Location> {
        let Some(word) = self.word_at(position) else { return Vec::new() };
        let mut locations = Vec::new();
        for Uses { file, words } in find(&self.document, word, self.files, folders) {
            let wanted = words.iter().filter(|word| with_definitions || !word.is_definition);
            locations.extend(wanted.map(|word| file.locate(&word.bytes, self.files)));
        }
        locations
    }

    /// The state's name at a position, which is what [`rename`](Self::rename) takes.
    pub fn renamable(&self, position: usize) -> Option<Token> {
        self.state_at(position).map(|word| self.token(word))
    }

    /// The edits that give the state at a position another name, in all its
    /// [`references`](Self::references). A name that would change what the file does is refused.
    pub fn rename(
        &self,
        position: usize,
        name: &str,
        folders: &[PathBuf],
        options: &Options,
    ) -> Result<Vec<Edit>, Diagnostic> {
        let (state, name) = (self.state_at(position), name.trim());
        let state = state.ok_or_else(|| Diagnostic::error("only a state can be renamed"))?;
        if !StateName::is_word(name) && (name.starts_with('+') || name.parse::<u32>().is_err()) {
            return Err(Diagnostic::error(format!("`{name}` cannot name a state"))
                .hint("begin with a letter, and go on with letters, digits, `_` and `-`"));
        }
        let found = find(&self.document, state, self.files, folders);
        if !found.iter().flat_map(|uses| &uses.words).any(|word| word.is_definition) {
            let old = self.document.spelling(state);
            return Err(Diagnostic::error(format!("state `{old}` has no header in your files")));
        }
        let mut edits = Vec::new();
        for uses in &found {
            let changes =
                Vec::from_iter(uses.words.iter().map(|word| change(&uses.file, word, name)));
            if uses.file.language == Language::Behavior {
                check_same_machine(&uses.file, &changes, self.files, options)?;
            }
            let locate = |bytes| uses.file.locate(&bytes, self.files);
            edits.extend(changes.into_iter().map(|(at, text)| Edit { location: locate(at), text }));
        }
        Ok(edits)
    }

    fn state_at(&self, position: usize) -> Option<&Word> {
        let state = self.word_at(position).filter(|word| word.role == Role::State);
        state.filter(|word| !["", "*"].contains(&self.document.spelling(word)))
    }
}

/// A state belongs to one behavior file, and any other name to a pack. Scenarios use both.
fn find(edited: &Document, word: &Word, files: &dyn Files, folders: &[PathBuf]) -> Vec<Uses> {
    let Some(kind) = word.role.kind_of_name() else { return Vec::new() };
    let (project, name) = (Project::around(edited, files, word.bytes.start), edited.spelling(word));
    let is_named = |file: &Document, other: &Word| {
        other.kinds_of_name().any(|its| word.kinds_of_name().any(|own| own == its))
            && word::is_same_name(file.spelling(other), name)
    };
    let owner_of = |project: &Project, state: &Word| {
        project.definitions(state).first().map(|(file, _)| files.real(&file.path))
    };

    let owners = BTreeSet::from_iter(match kind {
        Role::State => vec![owner_of(&project, word).unwrap_or_else(|| files.real(&edited.path))],
        _ => project.own_documents().map(|file| files.real(&file.path)).collect(),
    });
    let mut found = Vec::from_iter(
        project
            .own_documents()
            .filter(|file| file.language != Language::Scenario)
            .filter(|file| owners.contains(&files.real(&file.path)))
            .filter_map(|file| Uses::in_file(file, |other| is_named(file, other))),
    );
    for path in scenarios(files, &edited.path, folders) {
        let Ok(source) = files.read_dump(&path) else { continue };
        let file = Document::new(&path, source.text());
        // Most tests of a scenario run the same files, which are read once.
        let mut projects = BTreeMap::new();
        let mut is_ours = |other: &Word| {
            let byte = other.bytes.start;
            let theirs = projects.entry(project::run_at(&file, files, byte));
            let theirs = theirs.or_insert_with(|| Project::around(&file, files, byte));
            match kind {
                Role::State if !owners.contains(&path) => {
                    owner_of(theirs, other).is_some_and(|owner| owners.contains(&owner))
                }
                _ => theirs.documents().any(|file| owners.contains(&files.real(&file.path))),
            }
        };
        found.extend(Uses::in_file(&file, |other| is_named(&file, other) && is_ours(other)));
    }
    found
}

/// Those beside a file, in its pack, and below `folders`.
fn scenarios(files: &dyn Files, near: &Path, folders: &[PathBuf]) -> BTreeSet<PathBuf> {
    let pack = project::pack_folder(files, near);
    let below = pack.iter().chain(folders).flat_map(|folder| files.files_below(folder));
    let paths = below.chain(files.entries(folder_of(near))).flatten();
    let scenarios = paths.filter(|path| Language::of(path) == Language::Scenario);
    scenarios.map(|path| files.real(&path)).collect()
}

/// A number may be written `#10:` or `State10`, and a name may not.
fn change(file: &Document, word: &Word, name: &str) -> (Range<usize>, String) {
    let Range { start, end } = word.bytes;
    if file.language != Language::Behavior || !StateName::is_word(name) {
        return (start..end, name.to_owned());
    }
    let before = &file.text[file.line_start(start)..start];
    let kept = before.trim_end().strip_suffix('#').unwrap_or(before);
    let lead = match kept {
        _ if kept.trim().is_empty() => "State ",
        _ if kept.ends_with(char::is_whitespace) => "",
        _ => " ",
    };
    let lacks_colon = word.is_definition && !file.text[end..].trim_start().starts_with(':');
    let colon = if lacks_colon { ":" } else { "" };
    (start - (before.len() - kept.len())..end, format!("{lead}{name}{colon}"))
}

/// The parser judges a new name: the file must start where it did, and each arc lead where it did.
fn check_same_machine(
    file: &Document,
    changes: &[(Range<usize>, String)],
    files: &dyn Files,
    options: &Options,
) -> Result<(), Diagnostic> {
    let (mut renamed, mut copied) = (String::new(), 0);
    for (bytes, text) in changes {
        renamed.extend([&file.text[copied..bytes.start], text]);
        copied = bytes.end;
    }
    renamed += &file.text[copied..];
    let dialect =
        EnclosingPack::of(files, &file.path).unwrap_or_default().dialect(options.strictness);
    let [(before, old_faults), (after, new_faults)] = [&file.text, &renamed].map(|text| {
        let (table, faults) = kennel_parser::parse(&Source::new("", text), &dialect);
        let lines = table.states.iter().map(|state| (state.id, state.span.line));
        let lines = BTreeMap::from_iter(lines);
        let entered = [table.start()].into_iter().chain(table.arcs().map(|arc| arc.target));
        (Vec::from_iter(entered.map(|id| lines.get(&id).copied())), faults)
    });
    if old_faults.has_errors() {
        let error = Diagnostic::error("this state's file has errors, which may hide a use of it");
        return Err(error.hint("mend them first"));
    }
    match new_faults.iter().filter(|fault| fault.severity() == Severity::Error).last() {
        Some(fault) => Err(Diagnostic::error(format!("with that name, {}", fault.message()))),
        None if before[0] != after[0] => {
            Err(Diagnostic::error("with that name, the file would start in another state")
                .hint("a file starts in state 0 or, if it has names and no 0, in its first state"))
        }
        None if before != after => {
            Err(Diagnostic::error("with that name, an arc would lead elsewhere"))
        }
        None => Ok(()),
    }
}
