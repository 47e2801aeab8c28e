//! The page's files: what each of them is, and the packs that one can start from.

use std::collections::BTreeMap;
use std::path::Path;

use kennel_dog::{Files, MemoryFiles, Options, Pack, SavedDog, Strictness};
use kennel_editor::Language;
use kennel_pack::check;
use kennel_pack::file_name::{is_dump, is_picture, may_be_dump};
use kennel_session::RunSpec;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

const LOG_EXTENSIONS: [&str; 9] =
    ["log", "csv", "tsv", "json", "jsonl", "mcap", "db3", "xlsx", "ods"];
/// Makes its folder a rosbag2 recording.
const BAG_METADATA: &str = "metadata.yaml";

/// Each file's bytes, by its path.
#[derive(Deserialize)]
pub(crate) struct FileMap(BTreeMap<String, ByteBuf>);

#[cfg(feature = "schema")]
impl schemars::JsonSchema for FileMap {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Files".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"tsType": "ReadonlyMap<string, Uint8Array>"})
    }
}

page_types! {
    /// What runs, and the files that it names.
    #[derive(Deserialize)]
    pub(crate) struct Project {
        pub(crate) spec: RunSpec,
        pub(crate) files: FileMap,
    }

    #[derive(Serialize)]
    pub(crate) struct SortedFile {
        path: String,
        kind: FileKind,
        /// Whether a manifest or a scenario names it, so that kennel may read it whatever it is.
        is_named: bool,
        /// Of a log that the debugger saved.
        seed: Option<u32>,
    }

    #[derive(Clone, Copy, PartialEq, Serialize)]
    #[serde(rename_all = "snake_case")]
    enum FileKind {
        Behavior,
        Manifest,
        Settings,
        Scenario,
        Golden,
        Dog,
        Log,
        BagPart,
        Picture,
        Other,
    }

    #[derive(Deserialize)]
    #[serde(rename_all = "snake_case")]
    pub(crate) enum Template {
        BuiltIn,
        Cat,
        Starter,
    }

    #[derive(Serialize)]
    pub(crate) struct TextFile {
        pub(crate) path: String,
        pub(crate) text: String,
    }
}

impl FileMap {
    pub(crate) fn in_memory(&self) -> MemoryFiles {
        self.0.iter().collect()
    }
}

pub(crate) fn sort(map: &FileMap) -> Vec<SortedFile> {
    let files = map.in_memory();
    let kinds = Vec::from_iter(map.0.keys().map(|path| (path, kind(path.as_ref(), &files))));
    let names_files =
        |kind| matches!(kind, FileKind::Manifest | FileKind::Settings | FileKind::Scenario);
    let naming = kinds.iter().filter(|&&(_, kind)| names_files(kind));
    let texts = naming.filter_map(|(path, _)| files.read_dump(path.as_ref()).ok());
    let naming: String = texts.map(|source| source.text().to_lowercase()).collect();
    let sorted = |&(path, kind): &(&String, FileKind)| {
        let name = path.rsplit('/').nth(usize::from(kind == FileKind::BagPart)).unwrap_or(path);
        // A picture whose name the manifest misspells is needed once that is mended.
        let is_named = naming.contains(&name.to_lowercase())
            || (kind == FileKind::Picture && naming.contains("picture"));
        let seed = kennel_debugger::seed_of_log(&map.0[path]).and_then(|seed| seed.try_into().ok());
        SortedFile { path: path.clone(), kind, is_named, seed }
    };
    kinds.iter().map(sorted).collect()
}

/// A dump may be called anything, so a file of no known kind is tried as one.
fn kind(path: &Path, files: &MemoryFiles) -> FileKind {
    let reads_as_dump = || {
        let options = Options { strictness: Strictness::Lenient, ..Options::default() };
        let has_pattern = |text: String| text.contains("goto") || text.contains("stay");
        files.read_dump(path).is_ok_and(|source| has_pattern(source.text().to_lowercase()))
            && check::file(files, path, &options, &mut <_>::default())
                .is_ok_and(|found| !found.diagnostics.has_errors())
    };
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match (Language::of(path), extension.as_str()) {
        (_, "dog") => FileKind::Dog,
        (_, "golden" | "trace") => FileKind::Golden,
        (Language::Manifest, _) if !Pack::folders_with_manifests(&[path.into()]).is_empty() => {
            FileKind::Manifest
        }
        (Language::Manifest, _) if SavedDog::load(files, path).is_ok() => FileKind::Dog,
        (Language::Manifest, _) => FileKind::Settings,
        (Language::Scenario, _) => FileKind::Scenario,
        _ if is_picture(path) => FileKind::Picture,
        _ if is_dump(path) => FileKind::Behavior,
        _ if files.kind(&path.with_file_name(BAG_METADATA)).is_some() => FileKind::BagPart,
        (_, extension) if LOG_EXTENSIONS.contains(&extension) => FileKind::Log,
        _ if may_be_dump(path) && reads_as_dump() => FileKind::Behavior,
        _ => FileKind::Other,
    }
}

impl Template {
    pub(crate) fn files(self) -> Vec<TextFile> {
        let example = |name| Vec::from_iter(kennel_behaviors::example(name).into_iter().flatten());
        let files = match self {
            Self::BuiltIn => Pack::builtin_files().collect(),
            Self::Cat => example("cat"),
            Self::Starter => example("starter"),
        };
        let owned = |(path, text): (&str, &str)| TextFile { path: path.into(), text: text.into() };
        files.into_iter().map(owned).collect()
    }
}
