//! Opens what tests name.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use kennel_dog::{Disk, Dog, Files, Options, Pack, RunSpec};
use kennel_ir::{Table, Tick, TimedEvent};
use kennel_parser::{MAX_FILE_MIB, Strictness};
use kennel_text::{Diagnostic, Diagnostics, Source};

use crate::outcome::Attempt;
use crate::{limits, paths};

/// Remembers packs, which many tests share.
#[derive(Debug, Default)]
pub(crate) struct Loader {
    packs: Mutex<Vec<Arc<KeptPack>>>,
}

#[derive(Debug)]
struct KeptPack {
    folder: Option<PathBuf>,
    options: Options,
    pack: OnceLock<Attempt<Pack>>,
}

/// A dog before tick 0, and the events of its logs.
pub(crate) struct Loaded {
    pub(crate) dog: Dog,
    pub(crate) log: Vec<TimedEvent>,
    pub(crate) end_of_log: Tick,
    pub(crate) warnings: Diagnostics,
}

impl Loader {
    pub(crate) fn pack(&self, spec: &RunSpec) -> Attempt<Pack> {
        let mut packs = self.packs.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = packs.iter().find(|it| it.folder == spec.pack && it.options == spec.options);
        let kept = kept.cloned().unwrap_or_else(|| {
            let (folder, options) = (spec.pack.clone(), spec.options.clone());
            Arc::clone(packs.push_mut(KeptPack { folder, options, pack: OnceLock::new() }.into()))
        });
        drop(packs);
        kept.pack.get_or_init(|| Ok(spec.open_pack(&Disk)?)).clone()
    }

    /// Parses a dump, which must have no errors.
    pub(crate) fn table(&self, dump: &Path, strictness: Strictness) -> Attempt<(Source, Table)> {
        let source = Disk.read(dump, MAX_FILE_MIB)?;
        let (mut table, mut said) = kennel_parser::parse(&source, strictness);
        if said.has_errors() && self.is_in_sound_pack(dump) {
            (table, said) = kennel_parser::parse(&source, Strictness::Lenient);
        }
        if said.has_errors() { Err(said.into()) } else { Ok((source, table)) }
    }

    /// A pack with a faulty dump opens only if its manifest asks for lenience.
    fn is_in_sound_pack(&self, dump: &Path) -> bool {
        let dump = paths::real(dump);
        let has_manifest = |folder: &&Path| folder.join(Pack::MANIFEST).is_file();
        let mut spec = RunSpec::default();
        spec.pack = dump.ancestors().find(has_manifest).map(Path::to_owned);
        let holds_it = |pack: Pack| pack.dumps().any(|(source, _)| dump == *source.name());
        spec.pack.is_some() && self.pack(&spec).is_ok_and(holds_it)
    }

    pub(crate) fn load(&self, spec: &RunSpec) -> Attempt<Loaded> {
        let loaded = spec.load_with(&Disk, || self.pack(spec))?;
        let (mut dog, mut warnings) = (loaded.dog, loaded.changes);
        let mut log = spec.open_logs(&Disk, &mut dog)?;
        let events: Vec<_> = log.by_ref().take(limits::LOG_EVENTS + 1).collect::<Result<_, _>>()?;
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
