//! The pack that a behavior file lies in, for when the file is read by itself.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kennel_ir::{Binding, Symbol, Table, Vocabulary};
use kennel_parser::{Dialect, Strictness};
use kennel_runtime::Points;
use kennel_text::{Diagnostic, Shell, Source};

use super::action_index::ActionIndex;
use super::declared::Declared;
use super::manifest::Manifest;
use super::sources::{Manifests, has_line_starting};
use super::words::Words;
use super::{FORMAT, MANIFEST};
use crate::file_name::folder_of;
use crate::{Files, LoadError};

/// What a behavior file takes from the pack that it lies in. The default is that of a file in no pack.
#[derive(Clone, Debug, Default)]
pub struct EnclosingPack {
    pub(super) words: Arc<Words>,
    pub(super) manifest: Option<(Arc<Manifest>, Arc<ActionIndex>)>,
}

impl EnclosingPack {
    /// That of the nearest manifest in or above the file's folder. The errors of one that cannot
    /// declare words do not concern the file.
    pub fn of(files: &dyn Files, file: &Path) -> Result<Self, LoadError> {
        let Some(path) = Self::manifest_of(files, file) else { return Ok(Self::default()) };
        let manifests = Manifests::in_folder(files, &path);
        let says_later = || {
            (2..=FORMAT).any(|format| has_line_starting(files, &path, &format!("format={format}")))
        };
        let has_words = manifests.as_ref().map_or_else(|_| says_later(), |read| read.format > 1);
        match manifests.and_then(|manifests| Declared::read(Some(manifests), None, &[])) {
            Ok(Declared { manifest, action_index, words, .. }) => {
                Ok(Self { words, manifest: Some((manifest, action_index)) })
            }
            Err(error) if has_words => Err(error),
            Err(_) => Ok(Self::default()),
        }
    }

    /// The manifest that [`of`](Self::of) reads.
    pub fn manifest_of(files: &dyn Files, file: &Path) -> Option<PathBuf> {
        let beside = |folder: &Path| {
            let spellings =
                [MANIFEST.to_owned(), MANIFEST.to_uppercase()].map(|name| folder.join(name));
            spellings.into_iter().find(|path| files.kind(path).is_some())
        };
        files.is_file(file).then_some(())?;
        beside(folder_of(file)).or_else(|| files.real(file).ancestors().skip(2).find_map(beside))
    }

    /// The words of a pet of this pack with these files and bindings.
    pub fn vocabulary<'a>(
        &self,
        tables: impl IntoIterator<Item = &'a Table>,
        bindings: &[Binding],
    ) -> Vocabulary {
        self.words.vocabulary(tables.into_iter(), bindings)
    }

    /// Where each gauge of the manifest starts.
    pub(crate) fn starts(&self) -> impl Iterator<Item = (Symbol, Points)> {
        let gauges = self.manifest.iter().flat_map(|read| &read.0.mood);
        gauges.map(|(name, gauge)| (name.0, gauge.start))
    }

    /// A warning for each `system(N)` of a bare file that the manifest binds, and the caller does not.
    pub(crate) fn unapplied_bindings(
        &self,
        table: &Table,
        source: &Source,
        given: &[Binding],
    ) -> Vec<Diagnostic> {
        let mut bindings =
            Vec::from_iter(self.manifest.iter().flat_map(|read| read.0.all_bindings()));
        bindings.retain(|binding| given.iter().all(|other| other.condition != binding.condition));
        let warn = |bindings: &[Binding]| {
            let condition = bindings[0].condition;
            let (_, pattern) = table.patterns().find(|(_, pattern)| {
                pattern.condition.triggers().any(|trigger| trigger == condition.into())
            })?;
            let flag =
                |binding: &Binding| format!("--bind {}", Shell::NATIVE.quote(&binding.to_string()));
            let flags = Vec::from_iter(bindings.iter().map(flag)).join(" ");
            let message = format!("{MANIFEST} binds {condition}, but not for a file by itself");
            let hint = format!("add {flags}, or run the whole pack");
            Some(Diagnostic::warning(message).at(source, pattern.span).hint(hint))
        };
        bindings.chunk_by(|one, next| one.condition == next.condition).filter_map(warn).collect()
    }

    /// Warns of each action of a file that the catalogue lacks.
    #[cfg(feature = "lints")]
    pub(crate) fn warn_of_actions(
        &self,
        file: (&Source, &Table),
        warnings: &mut kennel_text::Diagnostics,
    ) {
        let Some((manifest, index)) = &self.manifest else { return };
        index.warn_of_unlisted(manifest, [file].into_iter(), |_| true, warnings);
    }

    /// How its files are read.
    pub fn dialect(&self, strictness: Strictness) -> Dialect {
        Dialect::new(strictness, self.words.widest().into())
    }

    /// What the lints should know about these files of the pack.
    #[cfg(feature = "lints")]
    pub(crate) fn lint_context<'a>(
        &self,
        tables: impl Iterator<Item = &'a Table> + Clone,
        options: &crate::Options,
    ) -> kennel_analysis::LintContext {
        use super::action_index::Player;

        let (bindings, vocabulary) =
            (options.bindings.clone(), self.vocabulary(tables.clone(), &options.bindings).into());
        let mut context =
            kennel_analysis::LintContext { bindings, vocabulary, ..Default::default() };
        let Some((manifest, index)) = &self.manifest else { return context };
        context.bindings.extend(manifest.all_bindings());
        context.timers = manifest.timers;

        for action in crate::repertoire::actions_of(tables) {
            let spec = index.spec(manifest, &context.vocabulary, action, Player::Dump);
            // A host may end it at once.
            let by_host = spec.host_timeout.map(|most| [kennel_ir::Tick(1), most.max(spec.ticks)]);
            let listed = [spec.ticks, spec.most_ticks.unwrap_or(spec.ticks)];
            context.action_ticks.insert(action, by_host.unwrap_or(listed));
        }
        context
    }

    /// How to read or format a file that is not going to run. It may have the levels of its pack or,
    /// away from any, whatever does not look like a slip.
    pub fn dialect_of(files: &dyn Files, file: &Path, strictness: Strictness) -> Dialect {
        let pack = Self::of(files, file).unwrap_or_default();
        let mut events = pack.manifest.iter().flat_map(|read| read.0.events.values());
        // A lenient reading skips the lines that a run would skip.
        let takes_any_level =
            strictness == Strictness::Strict && events.all(|word| word.level.is_none());
        Dialect { takes_any_level, ..pack.dialect(strictness) }
    }
}
