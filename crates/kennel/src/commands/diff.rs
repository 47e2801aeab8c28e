use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};
use kennel_analysis::{Change, ChangeKind, DiffOptions};
use kennel_dog::Pack;
use kennel_pack::{Disk, Files, ManifestChange};
use kennel_text::{Diagnostic, counted, printable};
use serde::Serialize;

use crate::dumps::{self, DumpArgs};
use crate::failure::{Failure, Result};
use crate::files::{CommandFiles, display_name};
use crate::output::Output;

/// Show what changed in meaning between two behavior files, folders or packs
///
/// Comments, spacing, letter case and the order of states do not count. Exits 1 if anything changed.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kennel diff dumps/b_at_c2 trained/b_at_c2")]
pub(crate) struct Args {
    /// A behavior file, or a folder of them
    old: PathBuf,

    /// The file or folder to compare it with
    new: PathBuf,

    /// Pass over learned weights, which any dog that has lived has of its own
    #[arg(long)]
    ignore_learned: bool,

    /// Pass over states that only have other numbers
    #[arg(long)]
    ignore_numbers: bool,

    #[command(flatten)]
    dump: DumpArgs,
}

/// The old and the new file of one name.
type Pair = [Option<PathBuf>; 2];

#[derive(Serialize)]
struct Comparison {
    changed: bool,
    files: Vec<FileChanges>,
}

/// A file that differs. One that is in one folder only lacks `old` or `new`.
#[derive(Serialize)]
struct FileChanges {
    old: Option<String>,
    new: Option<String>,
    changes: Vec<Change>,
    /// Of a manifest.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    settings: Vec<ManifestChange>,
}

pub(crate) fn run(args: Args, output: &mut Output) -> Result {
    let (pairs, packs) = (pairs(&args.old, &args.new)?, packs(&args.old, &args.new));
    if pairs.is_empty() && packs.is_empty() {
        dumps::find(&args.old)?;
    }
    let mut files = Vec::new();
    for pack in packs {
        files.extend(compare_manifests([&args.old, &args.new].map(|side| side.join(&pack)))?);
    }
    let options =
        DiffOptions { ignore_learned: args.ignore_learned, ignore_numbers: args.ignore_numbers };
    for pair in pairs {
        files.extend(compare(&pair, args.dump, options)?);
    }
    let changed = !files.is_empty();
    if output.is_json() {
        output.json(&Comparison { changed, files })?;
    } else {
        files.iter().try_for_each(|file| print(file, output))?;
        let count =
            files.iter().map(|file| (file.changes.len() + file.settings.len()).max(1)).sum();
        match count {
            0 => writeln!(output, "no change in meaning")?,
            _ => writeln!(output, "{}", counted(count, "change"))?,
        }
    }
    if changed { Err(Failure::Found) } else { Ok(()) }
}

/// In folders, files go together by their path without letter case and extension.
fn pairs(old: &Path, new: &Path) -> Result<Vec<Pair>> {
    if !old.is_dir() && !new.is_dir() {
        return Ok(vec![[old, new].map(|path| Some(path.to_owned()))]);
    }
    if old.is_file() || new.is_file() {
        let hint = "give two files, or two folders";
        return Err(Failure::call("a file cannot be compared with a folder", hint));
    }
    let mut pairs = BTreeMap::<String, Pair>::new();
    for (side, folder) in [old, new].into_iter().enumerate() {
        for path in dumps::below(folder)? {
            let name = path.strip_prefix(folder).unwrap_or(&path).with_extension("");
            let pair = pairs.entry(name.to_string_lossy().to_lowercase()).or_default();
            if let Some(twin) = pair[side].replace(path.clone()) {
                let message = format!("this has the same name as {}", twin.display());
                let error = Diagnostic::error(message).hint("compare the files one by one");
                return Err(error.in_file(display_name(&path)).into());
            }
        }
    }
    Ok(pairs.into_values().collect())
}

/// The way to each folder that has a manifest on either side.
fn packs(old: &Path, new: &Path) -> BTreeSet<PathBuf> {
    let below = |folder: &Path| {
        let files = Disk.files_below(folder).unwrap_or_default();
        let packs = Pack::folders_with_manifests(&files).into_iter();
        Vec::from_iter(packs.filter_map(|pack| Some(pack.strip_prefix(folder).ok()?.to_owned())))
    };
    let mut packs = BTreeSet::new();
    packs.extend([old, new].into_iter().flat_map(below));
    packs
}

fn compare_manifests([old, new]: [PathBuf; 2]) -> Result<Option<FileChanges>> {
    let settings = Pack::manifest_changes(&CommandFiles, &old, &new)?;
    let [old, new] = [old, new].map(|folder| Some(display_name(&folder.join(Pack::MANIFEST))));
    Ok((!settings.is_empty()).then(|| FileChanges { old, new, changes: Vec::new(), settings }))
}

fn compare(pair: &Pair, dump: DumpArgs, options: DiffOptions) -> Result<Option<FileChanges>> {
    let mut changes = Vec::new();
    if let [Some(old), Some(new)] = pair {
        changes = kennel_analysis::diff(&dump.load(old)?, &dump.load(new)?, options);
        if changes.is_empty() {
            return Ok(None);
        }
    }
    let [old, new] = pair.each_ref().map(|path| path.as_deref().map(display_name));
    Ok(Some(FileChanges { old, new, changes, settings: Vec::new() }))
}

fn print(file: &FileChanges, output: &mut Output) -> Result {
    let heading = match (&file.old, &file.new) {
        (Some(old), Some(new)) => format!("{old} -> {new}"),
        (Some(old), None) => format!("{old}: file removed"),
        (None, new) => format!("{}: file added", new.as_deref().unwrap_or_default()),
    };
    output.heading(heading)?;
    for ManifestChange { key, old, new, .. } in &file.settings {
        let (text, color) = match (old, new) {
            (Some(old), Some(new)) => (format!("~ {key}: {old} -> {new}"), AnsiColor::Yellow),
            (Some(old), None) => (format!("- {key} = {old}"), AnsiColor::Red),
            (None, Some(new)) => (format!("+ {key} = {new}"), AnsiColor::Green),
            (None, None) => continue,
        };
        writeln!(output, "  {}", output.paint(color.on_default(), printable(&text)))?;
    }
    for change in &file.changes {
        let (mark, color) = match change.kind {
            ChangeKind::Added { .. } => ('+', AnsiColor::Green),
            ChangeKind::Removed { .. } => ('-', AnsiColor::Red),
            _ => ('~', AnsiColor::Yellow),
        };
        let text = output.paint(color.on_default(), printable(&format!("{mark} {change}")));
        let place = match change.new_line {
            Some(line) => format!("line {line}"),
            None => format!("was line {}", change.old_line.unwrap_or_default()),
        };
        writeln!(output, "  {text}  {}", output.paint(Style::new().dimmed(), place))?;
    }
    writeln!(output)
}
