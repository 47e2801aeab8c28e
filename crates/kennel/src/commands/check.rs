use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use kennel_dog::{Options, Pack};
use kennel_ir::{Binding, EventName};
use kennel_pack::check::{self, Checked};
use kennel_pack::{EnclosingPack, disk};
use kennel_text::{Diagnostic, Diagnostics, Severity, counted};
use serde::Serialize;

use crate::dumps::{self, DumpArgs};
use crate::failure::{Failure, Result};
use crate::files::CommandFiles;
use crate::output::{self, Output};

/// Report every error and warning in behavior files and packs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kennel check dumps --bind \"system(3)=DONE\"")]
pub(crate) struct Args {
    /// Behavior files, packs, or folders to search for b_* files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Exit 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,

    /// Make an undeciphered condition match an event too
    #[arg(long, value_name = "system(N)=EVENT")]
    bind: Vec<Binding>,

    #[command(flatten)]
    dump: DumpArgs,
}

pub(crate) fn run(args: Args, output: &mut Output) -> Result {
    let options =
        Options { bindings: args.bind, strictness: args.dump.strictness(), ..Options::default() };
    let mut findings = Findings::default();
    let (packs, others) = split_off_packs(&args.paths);
    for folder in packs {
        findings.add(&check::pack(&CommandFiles, &folder, &options)?, output);
    }
    let mut enclosing_packs = std::collections::HashMap::new();
    let visited = dumps::for_each(&others, |path| {
        let enclosing = enclosing_packs.entry(EnclosingPack::manifest_of(&CommandFiles, path));
        let checked = match enclosing.or_insert_with(|| EnclosingPack::of(&CommandFiles, path).ok())
        {
            Some(enclosing) => check::file_at(enclosing, &CommandFiles, path, &options),
            None => check::file(&CommandFiles, path, &options),
        };
        findings.add(&checked?, output);
        Ok(())
    });
    // A file with errors may use more than was understood of it.
    if findings.files > 0 && findings.errors == 0 {
        findings.report(
            &check::binding_warnings(
                &options.bindings,
                &findings.conditions,
                &EnclosingPack::default().vocabulary([], &[]),
            ),
            output,
        );
    }
    if findings.files > 0 {
        findings.print(output)?;
    }
    visited?;
    let denied = if args.deny_warnings { findings.warnings } else { 0 };
    if findings.errors + denied > 0 { Err(Failure::Found) } else { Ok(()) }
}

/// The folders with a manifest in and below `paths`, and the paths that are left to check.
fn split_off_packs(paths: &[PathBuf]) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let (mut packs, mut others) = (Vec::new(), Vec::new());
    for path in paths {
        let files = disk::files_below(path).unwrap_or_default();
        let found = Pack::folders_with_manifests(&files);
        let is_loose =
            |file: &&PathBuf| disk::is_dump(file) && !found.iter().any(|it| file.starts_with(it));
        match found[..] {
            [] => others.push(path.clone()),
            _ => others.extend(files.iter().filter(is_loose).cloned()),
        }
        packs.extend(found.into_iter().map(Path::to_owned));
    }
    (packs, others)
}

/// What has been found so far.
#[derive(Default, Serialize)]
struct Findings {
    files: usize,
    errors: usize,
    warnings: usize,
    diagnostics: Vec<DiagnosticRecord>,
    #[serde(skip)]
    conditions: BTreeSet<EventName>,
}

impl Findings {
    /// Prints and counts the messages about some files.
    fn add(&mut self, checked: &Checked, output: &Output) {
        self.files += checked.files;
        self.conditions.extend(&checked.conditions);
        self.report(&checked.diagnostics, output);
    }

    fn report(&mut self, diagnostics: &Diagnostics, output: &Output) {
        output::report(diagnostics);
        self.errors += diagnostics.count(Severity::Error);
        self.warnings += diagnostics.count(Severity::Warning);
        if output.is_json() {
            self.diagnostics.extend(diagnostics.iter().map(DiagnosticRecord::of));
        }
    }

    fn print(&self, output: &mut Output) -> Result {
        let Self { files, errors, warnings, .. } = self;
        if output.is_json() {
            return output.json(self);
        }
        let found = match (*errors, *warnings) {
            (0, 0) => "all is well".to_owned(),
            (0, warnings) => counted(warnings, "warning"),
            (errors, 0) => counted(errors, "error"),
            (errors, warnings) => {
                [counted(errors, "error"), counted(warnings, "warning")].join(", ")
            }
        };
        Ok(writeln!(output, "checked {}: {found}", counted(*files, "file"))?)
    }
}

#[derive(Serialize)]
struct DiagnosticRecord {
    severity: &'static str,
    file: Option<String>,
    line: Option<u32>,
    column: Option<u32>,
    end_column: Option<u32>,
    message: String,
    hint: Option<String>,
}

impl DiagnosticRecord {
    fn of(diagnostic: &Diagnostic) -> Self {
        Self {
            severity: if diagnostic.severity() == Severity::Error { "error" } else { "warning" },
            file: diagnostic.file().map(str::to_owned),
            line: diagnostic.span().map(|span| span.line),
            column: diagnostic.span().map(|span| span.column),
            end_column: diagnostic.span().map(|span| span.column + span.width),
            message: diagnostic.message().to_owned(),
            hint: diagnostic.hint_text().map(str::to_owned),
        }
    }
}
