use std::cell::RefCell;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use indexmap::IndexMap;
use kennel_dog::SavedDog;
use kennel_pack::{BareFile, FileKind, Files, LoadError, MemoryFiles, Options, Pack, PackId};
use kennel_parser::Strictness;
use kennel_text::Source;
use serde::{Deserialize, Serialize};

use super::{Refusal, Result, to_json};
use crate::RunSpec;

/// Where a saved dog says that a pack from memory is.
const IN_MEMORY: &str = "<memory>";

/// A [`RunSpec`] that names a pack or a bare file, with a copy of their text. A dog can so have other
/// options, or be pickled, whatever has become of the files since. Clones are cheap.
#[derive(Clone, Debug)]
pub struct RunFiles(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    copies: Copies,
    /// Each as it was last loaded, since the next dog most likely has the same options.
    pack: Mutex<Option<(Options, Pack)>>,
    file: Mutex<Option<(Options, BareFile)>>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Copies {
    spec: RunSpec,
    /// Where saved dogs are to look for the pack.
    real_folder: Option<PathBuf>,
    texts: Vec<(PathBuf, String)>,
}

#[derive(Serialize)]
struct PackDescription<'a> {
    #[serde(flatten)]
    id: &'a PackId,
    models: IndexMap<&'static str, Vec<&'static str>>,
}

impl RunFiles {
    pub(super) fn new(copies: Copies, pack: Option<Pack>) -> Self {
        let pack = Mutex::new(pack.map(|pack| (pack.options().clone(), pack)));
        Self(Shared { copies, pack, file: Mutex::default() }.into())
    }

    /// The built-in pack.
    pub fn builtin() -> Self {
        static BUILTIN: LazyLock<RunFiles> =
            LazyLock::new(|| RunFiles::new(Copies::default(), None));
        BUILTIN.clone()
    }

    /// A pack in a folder.
    pub fn open_pack(disk: &dyn Files, folder: &Path, is_lenient: bool) -> Result<Self> {
        Self::copy_pack(disk, &|files| Pack::load(files, folder, &strictness(is_lenient)))
    }

    /// A pack whose files are given by their paths within it.
    pub fn pack_of(name: &str, files: Vec<(String, Vec<u8>)>, is_lenient: bool) -> Result<Self> {
        if files.is_empty() {
            return Err(Refusal::with_hint("a pack needs files", "give each one's path and text"));
        }
        let (folder, root) = (Path::new(name), MemoryFiles::default());
        let inside = |path: &str| folder.join(root.real(path.replace('\\', "/").as_ref()));
        let files = MemoryFiles::from_iter(files.iter().map(|(path, bytes)| (inside(path), bytes)));
        Self::copy_pack(&files, &|files| {
            Ok(Pack::load(files, folder, &strictness(is_lenient))?.kept_in(IN_MEMORY.as_ref()))
        })
    }

    /// A bare file.
    pub fn open_file(disk: &dyn Files, path: &Path, is_lenient: bool) -> Result<Self> {
        let texts = vec![(path.to_owned(), disk.read_dump(path)?.text().to_owned())];
        let (behavior, options) = (Some(path.to_owned()), strictness(is_lenient));
        let spec = RunSpec { behavior, options, ..RunSpec::default() };
        let files = Self::new(Copies { spec, real_folder: None, texts }, None);
        files.bare_file(&Options::default())?;
        Ok(files)
    }

    /// A bare file in memory.
    pub fn file_of(name: &str, bytes: &[u8], is_lenient: bool) -> Result<Self> {
        Self::open_file(&MemoryFiles::from_iter([(name, bytes)]), name.as_ref(), is_lenient)
    }

    /// The pack that a dog was saved with.
    pub(super) fn of_saved(
        disk: &dyn Files,
        saved: &SavedDog,
        strictness: Strictness,
    ) -> Result<Self> {
        let hint = "give its pack as the option `pack`";
        let options = Options { strictness, ..Options::default() };
        match saved.pack_folder() {
            None => Ok(Self::builtin()),
            Some(IN_MEMORY) => Err(Refusal::with_hint("this dog's pack was made in memory", hint)),
            Some(_) => Self::copy_pack(disk, &|files| {
                saved.load_pack(files, &options).map_err(|error| match error {
                    LoadError::Request(error) => LoadError::Request(error.hint(hint)),
                    other => other,
                })
            }),
        }
    }

    fn copy_pack(files: &dyn Files, load: &dyn Fn(&dyn Files) -> Loading<Pack>) -> Result<Self> {
        let copier = Copier { files, copies: RefCell::default() };
        let pack = load(&copier)?;
        let spec = RunSpec {
            pack: pack.folder().map(Path::to_owned),
            options: strictness(pack.options().strictness == Strictness::Lenient),
            ..RunSpec::default()
        };
        let real_folder = pack.real_folder().map(Path::to_owned);
        Ok(Self::new(Copies { spec, real_folder, texts: copier.copies.into_inner() }, Some(pack)))
    }

    /// A pack's `name`, `version`, `digest`, and its `models` with their personalities, as JSON.
    pub fn describe(&self) -> Result<String> {
        let pack = self.pack(&Options::default())?;
        let models = pack.rules().models().iter().map(|model| {
            (model.name.name(), Vec::from_iter(model.personalities().map(|name| name.name())))
        });
        Ok(to_json(&PackDescription { id: pack.id(), models: models.collect() }))
    }

    pub(super) fn copies(&self) -> &Copies {
        &self.0.copies
    }

    pub(super) fn spec(&self) -> &RunSpec {
        &self.0.copies.spec
    }

    pub(super) fn pack(&self, options: &Options) -> Loading<Pack> {
        self.load(&self.0.pack, options, |files, spec| {
            let pack = spec.open_pack(files)?;
            Ok(self.0.copies.real_folder.iter().fold(pack, |pack, real| pack.kept_in(real)))
        })
    }

    /// `None` if it is a pack.
    pub(super) fn bare_file(&self, options: &Options) -> Loading<Option<BareFile>> {
        let load = |path: &PathBuf| {
            self.load(&self.0.file, options, |files, spec| {
                BareFile::load(files, path, &spec.options)
            })
        };
        self.spec().behavior.as_ref().map(load).transpose()
    }

    fn load<T: Clone>(
        &self,
        latest: &Mutex<Option<(Options, T)>>,
        options: &Options,
        load: impl FnOnce(&dyn Files, &RunSpec) -> Loading<T>,
    ) -> Loading<T> {
        let mut spec = RunSpec { options: options.clone(), ..self.spec().clone() };
        if self.spec().options.strictness == Strictness::Lenient {
            spec.options.strictness = Strictness::Lenient;
        }
        let mut latest = latest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, loaded)) = latest.as_ref().filter(|(known, _)| *known == spec.options) {
            return Ok(loaded.clone());
        }
        let texts = self.0.copies.texts.iter().map(|(path, text)| (path, text));
        let loaded = load(&MemoryFiles::from_iter(texts), &spec)?;
        *latest = Some((spec.options, loaded.clone()));
        Ok(loaded)
    }
}

type Loading<T> = std::result::Result<T, LoadError>;

fn strictness(is_lenient: bool) -> Options {
    let strictness = if is_lenient { Strictness::Lenient } else { Strictness::Strict };
    Options { strictness, ..Options::default() }
}

/// Keeps the text of every file that is read through it.
struct Copier<'a> {
    files: &'a dyn Files,
    copies: RefCell<Vec<(PathBuf, String)>>,
}

impl Files for Copier<'_> {
    fn read(&self, path: &Path, limit_mib: u64) -> std::result::Result<Source, LoadError> {
        let source = self.files.read(path, limit_mib)?;
        self.copies.borrow_mut().push((path.to_owned(), source.text().to_owned()));
        Ok(source)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        self.files.open(path)
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        self.files.kind(path)
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.files.entries(folder)
    }

    fn real(&self, path: &Path) -> PathBuf {
        self.files.real(path)
    }

    fn join(&self, from: &Path, written: &Path) -> PathBuf {
        self.files.join(from, written)
    }
}
