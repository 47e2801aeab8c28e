//! Stored results, which tests compare against and `--bless` writes.

pub(crate) mod location;
mod moods;
pub(crate) mod table;
pub(crate) mod trace;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::PoisonError;

use kennel_dog::Files;
use kennel_text::{Diagnostic, Source};

use crate::loader::Loader;
use crate::outcome::TestResult;
use crate::{Verdict, limits, paths};

/// The version of both formats.
const FORMAT: u64 = 1;
const BLESS_HINT: &str = "if the change is meant, run `kennel test --bless` on the same path";

pub(crate) struct Golden<'a> {
    path: &'a Path,
    loader: &'a Loader,
    bless: bool,
}

impl<'a> Golden<'a> {
    pub(crate) fn new(path: &'a Path, loader: &'a Loader, bless: bool) -> Self {
        Self { path, loader, bless }
    }

    /// Its text. It is an error for it to be missing, or of a format that we do not know.
    /// When blessing, one that is missing or damaged is `None`.
    fn read(&self, format_of: fn(&str) -> Option<u64>) -> TestResult<Option<Source>> {
        let refuse = |message: &str, hint: &str| {
            Diagnostic::error(message).hint(hint).in_file(paths::text(self.path)).into()
        };
        let files = self.loader.files();
        let found = match files.kind(self.path).is_some() {
            true => files.read(self.path, limits::GOLDEN_MIB).map_err(Into::into),
            false => Err(refuse("the golden is missing", "`kennel test --bless` writes it")),
        };
        let found = found.map(|source| (format_of(source.line(1)), source));
        match found {
            Ok((Some(FORMAT), source)) => Ok(Some(source)),
            Ok((Some(format), _)) => Err(refuse(
                &format!("this golden has format {format}, and this kennel reads {FORMAT}"),
                "a newer kennel may read it",
            )),
            _ if self.bless => Ok(None),
            Ok((None, _)) => Err(refuse("this golden has lost its first line", "bless it again")),
            Err(problem) => Err(problem),
        }
    }

    fn write(&self, text: &str, notes: &mut Vec<String>) -> TestResult {
        if text.len() as u64 > limits::GOLDEN_MIB << 20 {
            let message = format!("its golden would pass the limit of {} MiB", limits::GOLDEN_MIB);
            return Err(Diagnostic::error(message).into());
        }
        let files = self.loader.files();
        if files.kind(self.path).is_some() && !is_ours(files, self.path) {
            let kept = (self.loader.writer.back_up)(self.path);
            let note = |kept: PathBuf| {
                notes.push(format!("the file that was there is kept as {}", paths::text(&kept)))
            };
            self.blessed("back up", kept.map(note))?;
        }
        self.note_blessed(Some(text));
        self.blessed("write", (self.loader.writer.write)(self.path, text))
    }

    /// The test of a golden that belongs to no other test.
    pub(crate) fn test_stale(&self, notes: &mut Vec<String>) -> TestResult {
        if self.bless {
            self.note_blessed(None);
            self.blessed("remove", (self.loader.writer.remove)(self.path))?;
            notes.push("the file or test that it was the golden of is gone".to_owned());
            return Ok(Verdict::Removed);
        }
        let error = Diagnostic::error("the file or test that this is the golden of is gone");
        Err(error.in_file(paths::text(self.path)).hint(BLESS_HINT).into())
    }

    fn note_blessed(&self, text: Option<&str>) {
        let mut blessed = self.loader.blessed.lock().unwrap_or_else(PoisonError::into_inner);
        blessed.push((self.path.to_owned(), text.map(str::to_owned)));
    }

    fn blessed(&self, verb: &str, result: io::Result<()>) -> TestResult {
        let path = paths::text(self.path);
        result.map_err(|cause| Diagnostic::error(format!("cannot {verb} {path}: {cause}")))?;
        Ok(Verdict::Blessed)
    }
}

/// Whether kennel wrote a file. Other tools have goldens too, which we must never remove.
pub(crate) fn is_ours(files: &dyn Files, path: &Path) -> bool {
    let mut start = Vec::new();
    let read = files.open(path).and_then(|file| file.take(4096).read_to_end(&mut start));
    read.is_ok()
        && Source::decode("", &start).is_ok_and(|source| {
            table::format_of(source.line(1)).or(trace::format_of(source.line(1))).is_some()
        })
}
