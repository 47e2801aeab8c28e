//! Opens what tests name.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;
use kennel_dog::{Dog, LoadError, Options, Pack, SavedDog, disk};
use kennel_eventlog::{Input, Log};
use kennel_ir::{Table, Tick, TimedEvent};
use kennel_parser::{MAX_FILE_MIB, Strictness};
use kennel_text::{Diagnostic, Diagnostics, Source};

use crate::outcome::Attempt;
use crate::{Subject, limits, paths};

/// Remembers packs, which many tests share.
#[derive(Debug, Default)]
pub(crate) struct Loader {
    packs: Mutex<HashMap<String, Arc<OnceLock<Attempt<Pack>>>>>,
}

/// A dog before tick 0, and the events of its logs.
pub(crate) struct Loaded {
    pub(crate) dog: Dog,
    pub(crate) log: Vec<TimedEvent>,
    pub(crate) end_of_log: Tick,
    pub(crate) warnings: Diagnostics,
}

impl Loader {
    pub(crate) fn pack(&self, folder: Option<&Path>, options: &Options) -> Attempt<Pack> {
        let key = format!("{folder:?} {options:?}");
        let mut packs = self.packs.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = Arc::clone(packs.entry(key).or_default());
        drop(packs);
        let open = || folder.map_or_else(|| Pack::builtin(options), |it| Pack::open(it, options));
        slot.get_or_init(|| Ok(open()?)).clone()
    }

    /// Parses a dump, which must have no errors.
    pub(crate) fn table(&self, dump: &Path, strictness: Strictness) -> Attempt<(Source, Table)> {
        let source = disk::read_source(dump, MAX_FILE_MIB)?;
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
        let pack =
            dump.ancestors().find(has_manifest).map(|it| self.pack(Some(it), &Options::default()));
        let holds_it = |pack: Pack| pack.dumps().any(|(source, _)| dump == *source.name());
        pack.is_some_and(|pack| pack.is_ok_and(holds_it))
    }

    pub(crate) fn load(&self, subject: &Subject) -> Attempt<Loaded> {
        let mut warnings = Diagnostics::default();
        let mut dog = self.dog(subject, &mut warnings)?;
        let mut log = open_logs(subject, &dog)?;
        dog.resume(subject.after, log.start_date().as_ref())?;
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

    fn dog(&self, subject: &Subject, warnings: &mut Diagnostics) -> Attempt<Dog> {
        let Subject { model, personality, options, .. } = subject;
        let pack = || self.pack(subject.pack.as_deref(), options);
        if let Some(path) = &subject.behavior {
            return Ok(Dog::bare(disk::read_source(path, MAX_FILE_MIB)?, options, 0)?);
        }
        let Some(path) = &subject.dog else {
            return Ok(Dog::new(&pack()?, model.as_deref(), personality.as_deref(), 0)?);
        };
        let saved = SavedDog::read(path)?;
        let pack = if subject.pack.is_some() { pack()? } else { saved.open_pack(options)? };
        let (dog, said) = saved.revive(&pack)?;
        warnings.append(said);
        Ok(dog)
    }
}

fn open_logs(subject: &Subject, dog: &Dog) -> Attempt<Log> {
    let mut options = kennel_eventlog::Options::default();
    (options.time_unit, options.sort) = (subject.time_unit, subject.sort);
    options.known = dog.repertoire().triggers();
    options.touch = dog.repertoire().touch_limits();
    subject.map.iter().try_for_each(|rule| options.renames.add(rule))?;
    let open = |path: &PathBuf| match File::open(path) {
        Ok(file) => Ok(Input::new(paths::text(path), file)),
        Err(cause) => Err(LoadError::Unreadable { path: path.clone(), cause }),
    };
    Ok(Log::open(subject.logs.iter().map(open).collect::<Result<Vec<_>, _>>()?, options)?)
}
