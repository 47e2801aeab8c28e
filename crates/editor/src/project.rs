//! The files around the one that is edited, and the names in them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use kennel_dog::{Files, Pack, SavedDog};
use kennel_ir::NamePattern;
use kennel_pack::EnclosingPack;
use kennel_pack::file_name::{folder_of, is_dump, may_be_dump, stem};

use crate::document::{Document, Language};
use crate::manifest;
use crate::word::{Role, Word, is_same_name};

static BUILT_IN: LazyLock<Vec<Document>> = LazyLock::new(|| {
    let files = Pack::builtin_files().filter(|(path, _)| is_source(path.as_ref()));
    files.map(|(path, text)| Document::new(path.as_ref(), text)).collect()
});

static KEYS: LazyLock<Document> =
    LazyLock::new(|| Document::new("keys.toml".as_ref(), include_str!("keys.toml")));

/// A word, with the file that it is in.
pub(crate) type Found<'a> = (&'a Document, &'a Word);

pub(crate) struct Project<'a> {
    pub(crate) edited: &'a Document,
    pub(crate) files: &'a dyn Files,
    others: Vec<Document>,
    built_in: &'a [Document],
}

fn is_source(path: &Path) -> bool {
    is_dump(path) || Language::of(path) == Language::Manifest
}

/// The nearest folder above a file that has a manifest.
pub(crate) fn pack_folder(files: &dyn Files, path: &Path) -> Option<PathBuf> {
    let has_manifest = |folder: &&Path| files.kind(&folder.join(Pack::MANIFEST)).is_some();
    files.real(path).ancestors().skip(1).find(has_manifest).map(Path::to_owned)
}

/// The files and folders that a scenario runs at a byte. A test's own line outranks a shared one,
/// and what stands above the tests is run by all of them.
pub(crate) fn run_at(scenario: &Document, files: &dyn Files, byte: usize) -> BTreeSet<PathBuf> {
    // A test's name is the only definition in a scenario.
    let (mut tests, mut is_begun) = (vec![BTreeMap::new()], false);
    for word in scenario.words() {
        if word.is_definition && is_begun && word.bytes.start > byte {
            break;
        } else if word.is_definition {
            is_begun = word.bytes.start <= byte;
            tests.push(tests[0].clone());
        } else if let (Role::Path, Some(test)) = (word.role, tests.last_mut()) {
            test.insert(scenario.spelling(&scenario.line_of(word)[0]).to_lowercase(), word);
        }
    }
    let root = |test: &BTreeMap<String, &Word>| {
        let path = |keyword| {
            files.follow(folder_of(&scenario.path), scenario.spelling(test.get(keyword)?).as_ref())
        };
        let pack =
            path("pack").map(|it| if files.is_file(&it) { folder_of(&it).into() } else { it });
        let of_dog = || SavedDog::load(files, &path("dog").filter(|it| files.is_file(it))?).ok();
        path("behavior").or(pack).or_else(|| of_dog()?.find_pack(files))
    };
    tests[if is_begun { tests.len() - 1 } else { 0 }..].iter().filter_map(root).collect()
}

impl<'a> Project<'a> {
    /// A scenario's files are those that it runs at `byte`. Any other file's are those of its pack.
    pub(crate) fn around(edited: &'a Document, files: &'a dyn Files, byte: usize) -> Self {
        let roots = match edited.language {
            Language::Scenario => run_at(edited, files, byte),
            _ => BTreeSet::from_iter(pack_folder(files, &edited.path)),
        };
        let is_named = |path: &PathBuf| files.is_file(path) && roots.contains(path);
        let is_wanted = |path: &PathBuf| {
            (is_source(path) || (is_named(path) && may_be_dump(path)))
                && files.real(path) != files.real(&edited.path)
        };
        let paths = roots.iter().flat_map(|root| files.files_below(root).unwrap_or_default());
        let read = |path: PathBuf| {
            Some(Document::new(&files.real(&path), files.read_dump(&path).ok()?.text()))
        };
        let others = paths.filter(is_wanted).filter_map(read).collect();
        let mut project = Self { edited, files, others, built_in: &[] };
        let is_standalone =
            |(file, word): Found| word.key == ["standalone"] && file.spelling(word) == "true";
        if !project.words().any(is_standalone) {
            project.built_in = &BUILT_IN;
        }
        project
    }

    /// What the pack's manifest declares, unless it has errors.
    pub(crate) fn pack(&self) -> Option<EnclosingPack> {
        let file = self.own_documents().find(|file| file.language != Language::Scenario);
        let read = file.and_then(|file| EnclosingPack::of(self.files, &file.path).ok());
        read.or_else(|| (!self.built_in.is_empty()).then(EnclosingPack::default))
    }

    /// The user's files, the edited one first.
    pub(crate) fn own_documents(&self) -> impl Iterator<Item = &Document> {
        std::iter::once(self.edited).chain(&self.others)
    }

    /// Those, and then the built-in ones.
    pub(crate) fn documents(&self) -> impl Iterator<Item = &Document> {
        self.own_documents().chain(self.built_in)
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = Found<'_>> {
        self.documents().flat_map(|file| file.words().iter().map(move |word| (file, word)))
    }

    pub(crate) fn is_built_in(&self, file: &Document) -> bool {
        self.built_in.iter().any(|other| std::ptr::eq(other, file))
    }

    /// The states that a word of the edited file could name.
    pub(crate) fn states(&self, word: &Word) -> impl Iterator<Item = Found<'_>> {
        let edited = self.edited;
        let names_file =
            |other: &&Word| other.role == Role::File || edited.spelling(other).starts_with("b_");
        let named = edited.line_of(word).iter().find(names_file);
        let named = named.map(|name| NamePattern::new(edited.spelling(name)));
        let is_meant = move |file: &Document| match (edited.language, &named) {
            (Language::Behavior, _) => std::ptr::eq(file, edited),
            (_, Some(name)) => name.matches(&stem(&file.path)),
            (_, None) => !self.is_built_in(file),
        };
        self.words().filter(move |(file, state)| {
            state.role == Role::State && state.is_definition && is_meant(file)
        })
    }

    /// Where a word of the edited file is defined. For an action, patterns such as `*_SIT` follow.
    pub(crate) fn definitions(&self, word: &Word) -> Vec<Found<'_>> {
        let name = self.edited.spelling(word);
        let is_same = |(file, other): &Found| is_same_name(file.spelling(other), name);
        let roles = match word.role {
            Role::State => return self.states(word).filter(is_same).take(1).collect(),
            Role::Level => &[Role::Event][..],
            _ if word.is_event_or_action() => word.slot.names,
            Role::Gauge => &[Role::Gauge, Role::Counter, Role::Field],
            _ => std::slice::from_ref(&word.role),
        };
        let defined =
            || self.words().filter(|(_, other)| other.is_definition && roles.contains(&other.role));
        let is_pattern = |found @ (file, other): &Found| {
            other.role == Role::Action
                && !is_same(found)
                && NamePattern::new(file.spelling(other)).matches(name)
        };
        defined().find(is_same).into_iter().chain(defined().filter(is_pattern)).collect()
    }
}

/// Every key that a manifest is known to take, with the file that explains it.
pub(crate) fn known_keys() -> impl Iterator<Item = (Found<'static>, Vec<&'static str>)> {
    let words = [&*KEYS].into_iter().chain(&*BUILT_IN).flat_map(|file| {
        file.words().iter().filter(|word| word.role == Role::Key).map(move |word| (file, word))
    });
    words
        .map(|found| (found, manifest::general(&found.1.key)))
        .filter(|(_, key)| key.last() != Some(&"*"))
}
