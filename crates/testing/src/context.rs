//! What all tests of a suite share, and opening what they name.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use kennel_dog::{Dog, Files, Options, Pack};
use kennel_ir::Table;
use kennel_pack::EnclosingPack;
use kennel_pack::file_name::folder_of;
use kennel_parser::{MAX_FILE_MIB, Strictness};
use kennel_session::{Loaded, RecordedLog, RunSpec};
use kennel_text::{Diagnostic, Diagnostics, Source};

use crate::outcome::TestResult;
use crate::{Report, Writer, limits, paths};

/// How to run tests.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// Whether to write goldens that are missing or differ, and remove those that are stale.
    pub bless: bool,
    /// Whether a table passes if it differs from its golden only in learned weights.
    pub ignore_learned: bool,
    /// Whether to count what the tests reach.
    pub coverage: bool,
    /// How dumps are read, unless a scenario or a manifest is more lenient.
    pub strictness: Strictness,
    /// If there are any, only tests whose kind and name hold one of them run. Letter case does not count.
    pub filters: Vec<String>,
    /// Where goldens and scripts are written.
    pub writer: Writer,
}

pub(crate) struct SuiteContext {
    files: Box<dyn Files + Send + Sync>,
    pub(crate) config: Config,
    /// The coverage, the blessed goldens and the warnings, which tests add to as they run.
    pub(crate) report: Mutex<Report>,
    /// Many tests run the same one.
    packs: Mutex<Vec<Arc<KeptPack>>>,
}

struct KeptPack {
    folder: Option<PathBuf>,
    options: Options,
    pack: OnceLock<TestResult<Pack>>,
}

impl SuiteContext {
    pub(crate) fn new(files: Box<dyn Files + Send + Sync>, config: Config) -> Self {
        Self { files, config, report: Mutex::default(), packs: Mutex::default() }
    }

    pub(crate) fn files(&self) -> &dyn Files {
        &*self.files
    }

    pub(crate) fn pack(&self, spec: &RunSpec) -> TestResult<Pack> {
        let mut packs = locked(&self.packs);
        let kept =
            packs.iter().find(|kept| kept.folder == spec.pack && kept.options == spec.options);
        let kept = kept.cloned().unwrap_or_else(|| {
            let (folder, options) = (spec.pack.clone(), spec.options.clone());
            Arc::clone(packs.push_mut(KeptPack { folder, options, pack: OnceLock::new() }.into()))
        });
        drop(packs);
        kept.pack.get_or_init(|| Ok(spec.open_pack(self.files())?)).clone()
    }

    /// Parses a dump, which must have no errors.
    pub(crate) fn table(&self, dump: &Path) -> TestResult<(Source, Table)> {
        let source = self.files.read(dump, MAX_FILE_MIB)?;
        let dialect = |strictness| EnclosingPack::dialect_of(self.files(), dump, strictness);
        let parse = |strictness| kennel_parser::parse(&source, &dialect(strictness));
        let (table, said) = match parse(self.config.strictness) {
            (_, said) if said.has_errors() && self.is_in_sound_pack(dump) => {
                parse(Strictness::Lenient)
            }
            parsed => parsed,
        };
        if said.has_errors() { Err(said.into()) } else { Ok((source, table)) }
    }

    /// A pack with a faulty dump opens only if its manifest asks for lenience.
    fn is_in_sound_pack(&self, dump: &Path) -> bool {
        let dump = paths::real(self.files(), dump);
        let manifest = EnclosingPack::manifest_of(self.files(), &dump);
        let spec =
            RunSpec { pack: manifest.map(|path| folder_of(&path).into()), ..RunSpec::default() };
        let holds_it = |pack: Pack| pack.dumps().any(|(source, _)| dump == *source.name());
        spec.pack.is_some() && self.pack(&spec).is_ok_and(holds_it)
    }

    /// A dog before tick 0, its logs, and the warnings about both.
    pub(crate) fn load(&self, spec: &RunSpec) -> TestResult<(Dog, RecordedLog, Diagnostics)> {
        let Loaded { mut dog, mut changes, .. } =
            spec.load(self.files(), |spec, _| self.pack(spec))?;
        for warning in dog.repertoire().warnings().iter() {
            let told = &mut locked(&self.report).warnings;
            if told.iter().all(|known| known != warning) {
                told.push(warning.clone());
            }
        }
        let (mut log, limit) = (spec.open_logs(self.files(), &mut dog)?, limits::LOG_EVENTS);
        let recorded = RecordedLog::read(&mut log, limit + 1)?;
        if recorded.events() > limit {
            let message = format!("this test's logs have more than the limit of {limit} events");
            return Err(Diagnostic::error(message).into());
        }
        changes.append(log.take_warnings());
        Ok((dog, recorded, changes))
    }
}

pub(crate) fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
