//! Every error and warning about a behavior file or a pack, as `kennel check` reports them.
//!
//! ```
//! use kennel_pack::{MemoryFiles, Options, check};
//!
//! let files = MemoryFiles::from_iter([("b_demo", "if PAT then play WAG; goto 7")]);
//! let found = check::file(&files, "b_demo".as_ref(), &Options::default(), &mut <_>::default())?;
//! assert!(found.diagnostics.to_string().contains("state 7"));
//! # Ok::<(), kennel_pack::LoadError>(())
//! ```

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use kennel_analysis::{lint, lint_partial};
use kennel_ir::EventName;
use kennel_text::Diagnostics;

use crate::file_name::is_dump;
pub use crate::unused_bindings::binding_warnings;
use crate::unused_bindings::conditions;
use crate::{EnclosingPack, Files, LoadError, Options, Pack};

/// The packs that have been read, by manifest, so that checking many files of one reads it once.
pub type KnownPacks = HashMap<Option<PathBuf>, EnclosingPack>;

/// What a check came to.
#[derive(Clone, Debug)]
pub struct Checked {
    /// How many behavior files it covered. A pack with none counts as one.
    pub files: usize,
    /// In the order of files and lines.
    pub diagnostics: Diagnostics,
    /// The `system(N)` that the files wait for. Those of all checks go to [`binding_warnings`].
    pub conditions: BTreeSet<EventName>,
}

impl Checked {
    fn new(files: usize, mut diagnostics: Diagnostics) -> Self {
        diagnostics.sort();
        Self { files: files.max(1), diagnostics, conditions: BTreeSet::new() }
    }
}

/// Checks one behavior file, with the words of the pack that it lies in. It fails only if the file
/// cannot be opened.
pub fn file(
    files: &dyn Files,
    path: &Path,
    options: &Options,
    packs: &mut KnownPacks,
) -> Result<Checked, LoadError> {
    let enclosing = match packs.entry(EnclosingPack::manifest_of(files, path)) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(new) => match EnclosingPack::of(files, path) {
            Err(LoadError::Invalid(errors)) => return Ok(Checked::new(1, errors)),
            enclosing => new.insert(enclosing?),
        },
    };
    let source = match files.read_dump(path) {
        Err(LoadError::Invalid(errors)) => return Ok(Checked::new(1, errors)),
        source => source?,
    };
    let (table, mut found) = kennel_parser::parse(&source, &enclosing.dialect(options.strictness));
    let lint = if found.has_errors() { lint_partial } else { lint };
    found.append(lint(&table, &source, &enclosing.lint_context([&table].into_iter(), options)));
    enclosing.warn_of_actions((&source, &table), &mut found);
    Ok(Checked { conditions: conditions([&table].into_iter()), ..Checked::new(1, found) })
}

/// Checks a pack as a whole, and each of its files. It fails only if they cannot be opened, or a
/// setting of `options` is wrong.
pub fn pack(files: &dyn Files, folder: &Path, options: &Options) -> Result<Checked, LoadError> {
    let pack = match Pack::load(files, folder, options) {
        Err(LoadError::Invalid(errors)) => {
            let paths = files.files_below(folder).map_err(LoadError::unreadable(folder))?;
            return Ok(Checked::new(paths.iter().filter(|path| is_dump(path)).count(), errors));
        }
        pack => pack?,
    };
    let context = pack.as_enclosing().lint_context(pack.dumps().map(|(_, table)| table), options);
    let mut found = pack.check();
    let pictures = pack.pictures(files).into_iter();
    pictures.filter_map(|picture| picture.warning).for_each(|warning| found.push(warning));
    pack.dumps().for_each(|(source, table)| found.append(lint(table, source, &context)));
    let conditions = conditions(pack.dumps().map(|(_, table)| table));
    Ok(Checked { conditions, ..Checked::new(pack.dumps().len(), found) })
}
