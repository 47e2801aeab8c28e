//! Stored results, which tests compare against and `--bless` writes.

pub(crate) mod location;
mod moods;
pub(crate) mod table;
pub(crate) mod trace;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use kennel_dog::Files;
use kennel_pack::file_name::portable;
use kennel_text::{Diagnostic, Source};

use crate::context::{SuiteContext, locked};
use crate::outcome::TestResult;
use crate::{Verdict, limits};

/// The version of both formats.
const FORMAT: u64 = 1;
const BLESS_HINT: &str = "if the change is meant, run `kennel test --bless` on the same path";

pub(crate) struct Golden<'a> {
    pub(crate) path: &'a Path,
    pub(crate) context: &'a SuiteContext,
}

impl Golden<'_> {
    /// Its text. It is an error for it to be missing, or of a format that we do not know.
    /// When blessing, one that is missing or damaged is `None`.
    fn read(&self, format_of: fn(&str) -> Option<u64>) -> TestResult<Option<Source>> {
        let refuse = |message: &str, hint: &str| {
            Diagnostic::error(message).hint(hint).in_file(portable(self.path)).into()
        };
        let files = self.context.files();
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
            _ if self.context.config.bless => Ok(None),
            Ok((None, _)) => Err(refuse("this golden has lost its first line", "bless it again")),
            Err(problem) => Err(problem),
        }
    }

    fn write(&self, text: &str, notes: &mut Vec<String>) -> TestResult {
        if text.len() as u64 > limits::GOLDEN_MIB << 20 {
            let message = format!("its golden would pass the limit of {} MiB", limits::GOLDEN_MIB);
            return Err(Diagnostic::error(message).into());
        }
        let files = self.context.files();
        if files.kind(self.path).is_some() && !is_ours(files, self.path) {
            let kept = (self.context.config.writer.back_up)(self.path);
            let note = |kept: PathBuf| {
                notes.push(format!("the file that was there is kept as {}", portable(&kept)))
            };
            self.blessed("back up", kept.map(note))?;
        }
        locked(&self.context.report).blessed.push((self.path.into(), Some(text.into())));
        self.blessed("write", (self.context.config.writer.write)(self.path, text))
    }

    /// The test of a golden that belongs to no other test.
    pub(crate) fn test_stale(&self, notes: &mut Vec<String>) -> TestResult {
        if self.context.config.bless {
            locked(&self.context.report).blessed.push((self.path.into(), None));
            self.blessed("remove", (self.context.config.writer.remove)(self.path))?;
            notes.push("the file or test that it was the golden of is gone".to_owned());
            return Ok(Verdict::Removed);
        }
        let error = Diagnostic::error("the file or test that this is the golden of is gone");
        Err(error.in_file(portable(self.path)).hint(BLESS_HINT).into())
    }

    fn blessed(&self, verb: &str, result: io::Result<()>) -> TestResult {
        let path = portable(self.path);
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
