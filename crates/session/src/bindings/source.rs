use std::cell::RefCell;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use kennel_parser::Strictness;
use kennel_text::Source;
use serde::{Deserialize, Serialize};

use super::{Refusal, Result};
use kennel_dog::SavedDog;
use kennel_pack::{BareFile, FileKind, Files, LoadError, MemoryFiles, Options, Pack};

/// Where a saved dog says that a pack from memory is.
const IN_MEMORY: &str = "<memory>";

/// What dogs are made from: a pack, or one bare file. Clones are cheap.
///
/// It keeps its text, so that a dog can have other options, or be pickled, whatever has become of
/// the files since.
#[derive(Clone, Debug)]
pub struct DogSource(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    text: Text,
    /// As it was last loaded, since the next dog most likely has the same options.
    latest: Mutex<Option<(Options, Compiled)>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Text {
    place: Place,
    files: Vec<(PathBuf, String)>,
    is_lenient: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
enum Place {
    #[default]
    Builtin,
    Folder {
        named: PathBuf,
        real: PathBuf,
    },
    File(PathBuf),
}

#[derive(Clone, Debug)]
pub(super) enum Compiled {
    Pack(Pack),
    Bare(BareFile),
}

impl DogSource {
    /// The built-in pack.
    pub fn builtin() -> Self {
        static BUILTIN: LazyLock<DogSource> = LazyLock::new(|| Text::default().into());
        BUILTIN.clone()
    }

    /// A pack in a folder.
    pub fn open_pack(files: &dyn Files, folder: &Path, is_lenient: bool) -> Result<Self> {
        Self::copy_pack(files, |files| Pack::load(files, folder, &strictness(is_lenient)))
    }

    /// A pack whose files are given by their paths within it.
    pub fn pack_of(name: &str, files: Vec<(String, Vec<u8>)>, is_lenient: bool) -> Result<Self> {
        let folder = Path::new(name);
        let inside = |path: &str| folder.join(path.replace('\\', "/").trim_start_matches('/'));
        let files = MemoryFiles::from_iter(files.iter().map(|(path, bytes)| (inside(path), bytes)));
        Self::copy_pack(&files, |files| {
            Ok(Pack::load(files, folder, &strictness(is_lenient))?.kept_in(IN_MEMORY.as_ref()))
        })
    }

    /// A bare file.
    pub fn open_file(files: &dyn Files, path: &Path, is_lenient: bool) -> Result<Self> {
        let files = vec![(path.to_owned(), files.read_dump(path)?.text().to_owned())];
        let source = Self::from(Text { place: Place::File(path.to_owned()), files, is_lenient });
        source.compile(Options::default()).map(|_| source)
    }

    /// A bare file in memory.
    pub fn file_of(name: &str, bytes: &[u8], is_lenient: bool) -> Result<Self> {
        Self::open_file(&MemoryFiles::from_iter([(name, bytes)]), name.as_ref(), is_lenient)
    }

    /// The pack that a dog was saved with.
    pub(super) fn of_saved(files: &dyn Files, saved: &SavedDog, is_lenient: bool) -> Result<Self> {
        let hint = "give its pack as the option `pack`";
        match saved.pack_folder() {
            None => Ok(Self::builtin()),
            Some(IN_MEMORY) => Err(Refusal::with_hint("this dog's pack was made in memory", hint)),
            Some(_) => Self::copy_pack(files, |files| {
                saved.load_pack(files, &strictness(is_lenient)).map_err(|error| match error {
                    LoadError::Request(error) => LoadError::Request(error.hint(hint)),
                    other => other,
                })
            }),
        }
    }

    fn copy_pack(
        files: &dyn Files,
        load: impl FnOnce(&dyn Files) -> std::result::Result<Pack, LoadError>,
    ) -> Result<Self> {
        let copier = Copier { files, copies: RefCell::default() };
        let pack = load(&copier)?;
        let place = pack
            .folder()
            .zip(pack.real_folder())
            .map(|(named, real)| Place::Folder { named: named.to_owned(), real: real.to_owned() });
        let text = Text {
            place: place.unwrap_or_default(),
            files: copier.copies.into_inner(),
            is_lenient: pack.options().strictness == Strictness::Lenient,
        };
        let latest = Mutex::new(Some((pack.options().clone(), Compiled::Pack(pack))));
        Ok(Self(Shared { text, latest }.into()))
    }

    /// A pack's `name`, `version`, `digest`, and its `models` with their personalities, as JSON.
    pub fn describe(&self) -> Result<String> {
        let Compiled::Pack(pack) = self.compile(Options::default())? else {
            return Ok("{}".into());
        };
        let models = pack.rules().models().iter().map(|model| {
            (model.name.name(), Vec::from_iter(model.personalities().map(|it| it.name())))
        });
        let mut description = serde_json::json!(pack.id());
        description["models"] = models.collect();
        Ok(description.to_string())
    }

    pub(super) fn text(&self) -> &Text {
        &self.0.text
    }

    pub(super) fn compile(&self, mut options: Options) -> Result<Compiled> {
        let Text { place, files, is_lenient } = self.text();
        if *is_lenient {
            options.strictness = Strictness::Lenient;
        }
        let mut latest = self.0.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, compiled)) = latest.as_ref().filter(|(known, _)| *known == options) {
            return Ok(compiled.clone());
        }
        let files = MemoryFiles::from_iter(files.iter().map(|(path, text)| (path, text)));
        let compiled = match place {
            Place::Builtin => Compiled::Pack(Pack::builtin(&options)?),
            Place::Folder { named, real } => {
                Compiled::Pack(Pack::load(&files, named, &options)?.kept_in(real))
            }
            Place::File(path) => Compiled::Bare(BareFile::at(
                &kennel_pack::EnclosingPack::of(&files, path)?,
                files.read_dump(path)?,
                &options,
            )?),
        };
        *latest = Some((options, compiled.clone()));
        Ok(compiled)
    }
}

impl From<Text> for DogSource {
    fn from(text: Text) -> Self {
        Self(Shared { text, latest: Mutex::default() }.into())
    }
}

impl Text {
    pub(super) fn is_builtin(&self) -> bool {
        matches!(self.place, Place::Builtin)
    }
}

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
}
