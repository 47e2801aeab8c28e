//! Where a pack's text comes from: a folder, or the program itself.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use kennel_ir::Table;
use kennel_parser::{Dialect, Strictness};
use kennel_text::{Diagnostic, Diagnostics, Source};

use super::upgrade::SECTIONS_OF_FORMAT_1;
use super::{FORMAT, MANIFEST};
use crate::file_name::{folder_of, is_dump, stem};
use crate::overlay::Overlay;
use crate::{Files, LoadError, document};

const MAX_MANIFEST_MIB: u64 = 4;
const MAX_INCLUDES: usize = 32;
const MAX_DUMPS: usize = 2000;

/// One behavior file of a pack.
#[derive(Debug)]
pub(super) struct Dump {
    /// In lower case and without an extension, as traces have it.
    pub(super) name: String,
    /// Whether it is the user's, and not built in.
    pub(super) is_own: bool,
    pub(super) source: Arc<Source>,
    /// What parsing said. Built-in files are known to be sound, and only parsed when a dog needs them.
    parsed: OnceLock<(Table, Diagnostics)>,
}

/// Behavior files by name.
pub(super) type Dumps = BTreeMap<String, Dump>;

impl Dump {
    fn parsed(&self) -> &(Table, Diagnostics) {
        self.parsed.get_or_init(|| kennel_parser::parse(&self.source, &Dialect::default()))
    }

    pub(super) fn table(&self) -> &Table {
        &self.parsed().0
    }

    pub(super) fn warnings(&self) -> &Diagnostics {
        &self.parsed().1
    }
}

/// The keys that say how to read a manifest, which are not laid over each other.
#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct Header {
    format: Option<u32>,
    standalone: bool,
    include: Vec<String>,
}

impl Header {
    /// Takes `keys` out of a manifest, and fails if its format is not ours.
    fn take(source: &Source, tree: &mut toml::Table, keys: &[&str]) -> Result<Self, Diagnostic> {
        let header: Self = document::convert(document::take(tree, keys))
            .map_err(|(path, error)| document::at_key(error, source, &path))?;
        if let Some(format) = header.format.filter(|format| !(1..=FORMAT).contains(format)) {
            let message =
                format!("this pack has format {format}, and this kennel reads 1 to {FORMAT}");
            let error = Diagnostic::error(message).hint("a newer kennel may read it");
            return Err(document::at_key(error, source, &["format"]));
        }
        Ok(header)
    }
}

/// A manifest and the files that it includes, in the order in which they are laid down.
pub(super) struct Manifests {
    pub(super) is_standalone: bool,
    pub(super) format: u32,
    files: Vec<(Source, toml::Table)>,
}

impl Manifests {
    pub(super) fn builtin() -> Result<Self, LoadError> {
        Self::read(|name| {
            let found = kennel_behaviors::files().find(|&(path, _)| path == name);
            let missing = || {
                Diagnostic::error("this needs the built-in pack, which this program leaves out")
                    .hint("import from \"kennel-dog\", or give a pack that is standalone")
            };
            Ok(found.map(|(path, text)| builtin_source(path, text)).ok_or_else(missing)?)
        })
    }

    pub(super) fn in_folder(files: &dyn Files, manifest: &Path) -> Result<Self, LoadError> {
        Self::read(|name| match name {
            MANIFEST => files.read(manifest, MAX_MANIFEST_MIB),
            _ => {
                let path = files.follow(folder_of(manifest), name.as_ref());
                files.read(&path.unwrap_or_else(|| manifest.with_file_name(name)), MAX_MANIFEST_MIB)
            }
        })
    }

    fn read(read_file: impl Fn(&str) -> Result<Source, LoadError>) -> Result<Self, LoadError> {
        let main = read_file(MANIFEST)?;
        let mut tree = document::parse(&main)?;
        let at = |path: &[&str], message| document::at_key(Diagnostic::error(message), &main, path);
        let header = Header::take(&main, &mut tree, &["format", "standalone", "include"])?;
        if header.include.len() > MAX_INCLUDES {
            let message = format!("this includes more than the limit of {MAX_INCLUDES} files");
            return Err(at(&["include"], message).into());
        }
        let mut files = Vec::new();
        for (index, name) in header.include.iter().enumerate() {
            let source = read_file(name).map_err(|error| match error {
                LoadError::Unreadable { .. } => {
                    at(&["include", &index.to_string()], error.to_string()).into()
                }
                _ => error,
            })?;
            let mut tree = document::parse(&source)?;
            Header::take(&source, &mut tree, &["format"])?;
            files.push((source, tree));
        }
        files.push((main, tree));
        // Without a number, it is of the earliest format that it could be.
        let has = |key| files.iter().any(|(_, tree)| tree.contains_key(key));
        let is_newer = has("events")
            || has("counters")
            || (header.standalone && !SECTIONS_OF_FORMAT_1.into_iter().all(has));
        let earliest = if has("values") { 3 } else { 1 + u32::from(is_newer) };
        let format = header.format.unwrap_or(earliest);
        Ok(Self { is_standalone: header.standalone, format, files })
    }

    pub(super) fn trees(&self) -> impl Iterator<Item = &toml::Table> {
        self.files.iter().map(|(_, tree)| tree)
    }

    pub(super) fn lay_over(self, overlay: &mut Overlay, is_own: bool) {
        self.files.into_iter().for_each(|(source, tree)| overlay.add(source, tree, is_own));
    }
}

/// Whether a line of a manifest begins like this, blanks aside. The manifest may not be TOML at all.
pub(super) fn has_line_starting(files: &dyn Files, manifest: &Path, start: &str) -> bool {
    let has_start = |line: &str| line.replace([' ', '\t'], "").starts_with(start);
    files.read(manifest, MAX_MANIFEST_MIB).is_ok_and(|source| source.text().lines().any(has_start))
}

fn builtin_source(path: &str, text: &str) -> Source {
    Source::new(format!("built-in/{path}"), text)
}

pub(super) fn builtin_dumps() -> Dumps {
    let mut dumps = Dumps::new();
    for (path, text) in kennel_behaviors::files().filter(|(path, _)| is_dump(path.as_ref())) {
        let (name, source) = (stem(path.as_ref()), builtin_source(path, text).into());
        dumps.insert(name.clone(), Dump { name, is_own: false, source, parsed: OnceLock::new() });
    }
    dumps
}

/// Adds the dumps' errors to those of a manifest, which stop a pack before its dumps are read.
pub(super) fn with_errors_of_dumps(
    error: LoadError,
    files: &dyn Files,
    manifest: Option<&PathBuf>,
    paths: &[PathBuf],
    strictness: Strictness,
) -> LoadError {
    let LoadError::Invalid(mut errors) = error else { return error };
    let is_in_dump = |error: &Diagnostic| error.file().is_none_or(|file| is_dump(file.as_ref()));
    if let Some(manifest) = manifest.filter(|_| !errors.iter().any(is_in_dump)) {
        let is_lenient = has_line_starting(files, manifest, "lenient=true");
        let strictness = if is_lenient { Strictness::Lenient } else { strictness };
        let dialect = Dialect { strictness, takes_any_level: true, ..Dialect::default() };
        if let Ok((_, more)) = read_dumps(files, paths, &dialect) {
            errors.append(more);
        }
    }
    errors.into()
}

/// Reads and parses the dumps among `paths`, and gives the errors of them all.
pub(super) fn read_dumps(
    files: &dyn Files,
    paths: &[PathBuf],
    dialect: &Dialect,
) -> Result<(Dumps, Diagnostics), LoadError> {
    let paths: Vec<_> = paths.iter().filter(|path| is_dump(path)).collect();
    if paths.len() > MAX_DUMPS {
        let message = format!("this pack has more than the limit of {MAX_DUMPS} behavior files");
        return Err(Diagnostic::error(message).into());
    }
    let (mut dumps, mut errors, mut not_text) = (Dumps::new(), Diagnostics::default(), Vec::new());
    for path in paths {
        let source = match files.read_dump(path) {
            Err(LoadError::Invalid(why)) => {
                not_text.push((stem(path), why));
                continue;
            }
            source => source?,
        };
        let (table, said) = kennel_parser::parse(&source, dialect);
        if said.has_errors() {
            errors.append(said.clone());
        }
        let parsed = (table, said).into();
        let dump = Dump { name: stem(path), is_own: true, source: source.into(), parsed };
        if let Some(other) = dumps.insert(stem(path), dump) {
            let message = format!("{} is also named {}", other.source.name(), other.name);
            let error = Diagnostic::error(message).hint("a pack has one file of each name");
            errors.push(error.in_file(path.display().to_string()));
        }
    }
    // A copy of a memory stick has each binary file beside its text dump.
    for (name, why) in not_text {
        // Left out, it would be called missing too.
        dumps.entry(name.clone()).or_insert_with(|| {
            errors.append(why);
            let source = Source::new(&name, "").into();
            Dump { name, is_own: true, source, parsed: OnceLock::new() }
        });
    }
    Ok((dumps, errors))
}
