//! Opens what tests name.

use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use kennel_dog::{Dog, Files, Options, Pack};
use kennel_ir::{Table, Tick, TimedEvent};
use kennel_parser::{MAX_FILE_MIB, Strictness};
use kennel_session::RunSpec;
use kennel_text::{Diagnostic, Diagnostics, Source};

use crate::outcome::TestResult;
use crate::{limits, paths};

use crate::writer::Writer;

/// Files that threads can share.
pub(crate) trait SharedFiles:
    Files + Debug + Send + Sync + UnwindSafe + RefUnwindSafe
{
}

impl<T: Files + Debug + Send + Sync + UnwindSafe + RefUnwindSafe> SharedFiles for T {}

/// Remembers packs, which many tests share.
#[derive(Debug)]
pub(crate) struct Loader {
    files: Box<dyn SharedFiles>,
    pub(crate) writer: Writer,
    /// See [`Report::blessed`](crate::Report::blessed).
    pub(crate) blessed: Mutex<Vec<(PathBuf, Option<String>)>>,
    packs: Mutex<Vec<Arc<KeptPack>>>,
}

#[derive(Debug)]
struct KeptPack {
    folder: Option<PathBuf>,
    options: Options,
    pack: OnceLock<TestResult<Pack>>,
}

/// A dog before tick 0, and the events of its logs.
pub(crate) struct Loaded {
    pub(crate) dog: Dog,
    pub(crate) log: Vec<TimedEvent>,
    pub(crate) end_of_log: Tick,
    pub(crate) warnings: Diagnostics,
}

impl Loader {
    pub(crate) fn new(files: impl SharedFiles + 'static, writer: Writer) -> Self {
        Self { files: Box::new(files), writer, blessed: Mutex::default(), packs: Mutex::default() }
    }

    pub(crate) fn files(&self) -> &dyn Files {
        &*self.files
    }
    pub(crate) fn pack(&self, spec: &RunSpec) -> TestResult<Pack> {
        let mut packs = self.packs.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = packs.iter().find(|it| it.folder == spec.pack && it.options == spec.options);
        let kept = kept.cloned().unwrap_or_else(|| {
            let (folder, options) = (spec.pack.clone(), spec.options.clone());
            Arc::clone(packs.push_mut(KeptPack { folder, options, pack: OnceLock::new() }.into()))
        });
        drop(packs);
        kept.pack.get_or_init(|| Ok(spec.open_pack(self.files())?)).clone()
    }

    /// Parses a dump, which must have no errors.
    pub(crate) fn table(&self, dump: &Path, strictness: Strictness) -> TestResult<(Source, Table)> {
        let source = self.files.read(dump, MAX_FILE_MIB)?;
        let parse = |strictness| {
            kennel_pack::EnclosingPack::reading(self.files(), dump, strictness, |dialect| {
                let (table, said) = kennel_parser::parse(&source, dialect);
                if said.has_errors() { Err(said) } else { Ok(table) }
            })
        };
        let table = match parse(strictness) {
            Err(_) if self.is_in_sound_pack(dump) => parse(Strictness::Lenient),
            table => table,
        };
        Ok((table.map(|table| (source, table)))?)
    }

    /// A pack with a faulty dump opens only if its manifest asks for lenience.
    fn is_in_sound_pack(&self, dump: &Path) -> bool {
        let dump = paths::real(self.files(), dump);
        let has_manifest =
            |folder: &&Path| paths::is_file(self.files(), &folder.join(Pack::MANIFEST));
        let spec = RunSpec {
            pack: dump.ancestors().find(has_manifest).map(Path::to_owned),
            ..RunSpec::default()
        };
        let holds_it = |pack: Pack| pack.dumps().any(|(source, _)| dump == *source.name());
        spec.pack.is_some() && self.pack(&spec).is_ok_and(holds_it)
    }

    pub(crate) fn load(&self, spec: &RunSpec) -> TestResult<Loaded> {
        let loaded = spec.load_with(self.files(), |spec| self.pack(spec))?;
        let (mut dog, mut warnings) = (loaded.dog, loaded.changes);
        let mut log = spec.open_logs(self.files(), &mut dog)?;
        let events = log.by_ref().take(limits::LOG_EVENTS + 1).collect::<Result<Vec<_>, _>>();
        let events = events.map_err(|error| log.after_warnings(error))?;
        if events.len() > limits::LOG_EVENTS {
            let limit = limits::LOG_EVENTS;
            let message = format!("this test's logs have more than the limit of {limit} events");
            return Err(Diagnostic::error(message).into());
        }
        warnings.append(log.take_warnings());
        let end_of_log = log.stated_end().max(events.last().map(|it| it.tick)).unwrap_or_default();
        Ok(Loaded { dog, log: events, end_of_log, warnings })
    }
}
