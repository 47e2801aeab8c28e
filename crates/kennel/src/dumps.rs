//! Finding and loading the behavior dumps that a command names, and placing those that it writes.

use std::fs;
use std::path::{Path, PathBuf};

use kennel_dog::{Disk, Files, Options, Pack};
use kennel_ir::Table;
use kennel_pack::EnclosingPack;
use kennel_pack::file_name::{folder_of, is_dump};
use kennel_parser::{Dialect, Strictness};
use kennel_text::{Diagnostic, Source};

use crate::failure::{Failure, Result};
use crate::files::{self, CommandFiles};
use crate::output;
use crate::overwriting::{Destination, OutputKind};

/// How dumps are read.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub(crate) struct DumpArgs {
    /// Skip lines of a dump that are not understood, and let an arc without `goto` stay in its state
    #[arg(long)]
    pub(crate) lenient: bool,
}

impl DumpArgs {
    pub(crate) fn strictness(self) -> Strictness {
        if self.lenient { Strictness::Lenient } else { Strictness::Strict }
    }

    /// The options of a run that has no other flags.
    pub(crate) fn options(self) -> Options {
        Options { strictness: self.strictness(), ..Options::default() }
    }

    /// Reads and parses a dump, and says which lines were skipped.
    pub(crate) fn load(self, path: &Path) -> Result<Table> {
        let source = CommandFiles.read_dump(path)?;
        let (table, said) = kennel_parser::parse(&source, &self.dialect(path));
        if said.has_errors() {
            return Err(said.into());
        }
        output::report(&said);
        Ok(table)
    }

    pub(crate) fn dialect(self, path: &Path) -> Dialect {
        EnclosingPack::dialect_of(&CommandFiles, path, self.strictness())
    }
}

/// A dump's new text in its old encoding, or else in UTF-8 with a warning.
pub(crate) fn encode(source: &Source, text: &str) -> Vec<u8> {
    source.encode_exactly(text).unwrap_or_else(|| {
        let warning = Diagnostic::warning("this is written as UTF-8, and not in its own encoding");
        let hint = "in that encoding, the new text would not read back the same";
        output::report_one(warning.hint(hint).in_file(source.name()));
        source.encode(text).into_owned()
    })
}

/// The dumps in and below a folder, sorted. There may be none.
pub(crate) fn below(folder: &Path) -> Result<Vec<PathBuf>> {
    let files = Disk.files_below(folder).map_err(|cause| Failure::file("read", folder, &cause))?;
    Ok(files.into_iter().filter(|file| is_dump(file)).collect())
}

/// The dumps that a path stands for: itself, whatever its name, or those of a folder.
pub(crate) fn find(path: &Path) -> Result<Vec<PathBuf>> {
    let found = if path.is_dir() { below(path)? } else { vec![path.to_owned()] };
    if found.is_empty() {
        let hint = "in a folder, dumps are the files named b_*; any other must be named by itself";
        let error = Diagnostic::error("this folder holds no behavior files").hint(hint);
        return Err(error.in_file(files::display_name(path)).into());
    }
    Ok(found)
}

/// Visits every dump that `paths` stand for. A failure is reported and the others are still
/// visited; the result has the exit code of the worst.
pub(crate) fn for_each(paths: &[PathBuf], mut visit: impl FnMut(&Path) -> Result) -> Result {
    let mut worst = None;
    let mut absorb = |result| {
        match result {
            Err(Failure::Input(diagnostics)) => {
                output::report(&diagnostics);
                worst.get_or_insert(Failure::Found);
            }
            // The last of these is left for `main` to report.
            Err(call @ Failure::Call(_)) => {
                if let Some(Failure::Call(earlier)) = worst.replace(call) {
                    output::report_one(earlier);
                }
            }
            other => return other,
        }
        Ok(())
    };
    for path in paths {
        match find(path) {
            Ok(found) => found.iter().try_for_each(|file| absorb(visit(file)))?,
            Err(failure) => absorb(Err(failure))?,
        }
    }
    worst.map_or(Ok(()), Err)
}

/// Whether a folder has dumps that are more than trained copies of the built-in ones.
pub(crate) fn holds_own_work(folder: &Path) -> bool {
    let options = DumpArgs { lenient: true }.options();
    Pack::load(&Disk, folder, &options).is_ok_and(|pack| pack.has_own_work())
}

/// Where a dump belongs in a folder that may have it already: as `B_AT.TXT`, say, or as the dog's
/// own binary file, which must stay.
pub(crate) fn place_of(name: &str, folder: &Path, present: &[PathBuf]) -> PathBuf {
    let is_namesake =
        |path: &&PathBuf| path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name));
    let mut namesakes = present.iter().filter(is_namesake).peekable();
    let extension = if namesakes.peek().is_some() { ".txt" } else { "" };
    // Not through `read`, which would make it an input.
    let is_text =
        |path: &&PathBuf| fs::read(path).is_ok_and(|bytes| Source::decode("", &bytes).is_ok());
    let text = namesakes.find(is_text);
    text.cloned().unwrap_or_else(|| folder.join(format!("{name}{extension}")))
}

/// Refuses to put a copy of a pack where it would be read as a part of that pack.
pub(crate) fn keep_out_of(pack: Option<&Pack>, folder: &Path) -> Result {
    let (Some(home), real) = (pack.and_then(Pack::real_folder), Disk.real(folder)) else {
        return Ok(());
    };
    let Some(way) = real.strip_prefix(home).ok().filter(|_| real != home) else { return Ok(()) };
    let is_hidden = way.iter().any(|name| name.as_encoded_bytes().starts_with(b"."));
    let dumps = below(home)?;
    if is_hidden || (!dumps.is_empty() && dumps.iter().all(|dump| dump.starts_with(&real))) {
        return Ok(());
    }
    let message =
        format!("{} is inside the pack, which would read its files as its own", folder.display());
    Err(Failure::call(message, "name a folder outside it, or the pack's own folder"))
}

/// Gives a folder of trained dumps what else it needs to run as `pack` does. A dump or a picture
/// that is there stays, and so does a manifest, unless it is an earlier copy or this command has another to write.
pub(crate) fn complete(pack: &Pack, folder: &Path) -> Result {
    if pack.real_folder() == Some(&Disk.real(folder)) {
        return Ok(());
    }
    let present = below(folder)?;
    for picture in pack.pictures(&Disk).iter().filter(|picture| picture.warning.is_none()) {
        let copy = folder.join(picture.name.replace('\\', "/"));
        if !copy.exists() {
            let copied =
                fs::create_dir_all(folder_of(&copy)).and_then(|()| fs::copy(&picture.path, &copy));
            copied.map_err(|cause| Failure::file("write", &copy, &cause))?;
        }
    }
    for (name, text) in pack.supporting_files() {
        if name != Pack::MANIFEST {
            let path = place_of(name, folder, &present);
            if !path.exists() {
                Destination::reserve(&path, OutputKind::LearnedDump)?.write(text.as_bytes())?;
            }
            continue;
        }
        let (path, text) = (folder.join(name), format!("{}\n{text}", OutputKind::COPIED_MANIFEST));
        let is_stale = |old: String| old.starts_with(OutputKind::COPIED_MANIFEST) && old != text;
        let is_absent = !path.exists() && !folder.join(name.to_uppercase()).exists();
        if (is_absent || fs::read_to_string(&path).is_ok_and(is_stale))
            && !Destination::is_reserved(&path)
        {
            Destination::reserve(&path, OutputKind::Manifest)?.write(text.as_bytes())?;
        }
    }
    Ok(())
}
