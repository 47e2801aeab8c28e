use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use kennel_dog::{Options, Pack};
use kennel_ir::{Binding, EventName};
use kennel_pack::check::{self, Checked};
use kennel_pack::file_name::is_dump;
use kennel_pack::{Disk, EnclosingPack, Files};
use kennel_text::{Diagnostic, Diagnostics, Severity, counted, joined};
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
    let options = Options { bindings: args.bind, ..args.dump.options() };
    let mut findings = Findings::default();
    let (packs, others) = split_off_packs(&args.paths);
    for folder in packs {
        findings.add(&check::pack(&CommandFiles, &folder, &options)?, output);
    }
    let mut known_packs = check::KnownPacks::new();
    let visited = dumps::for_each(&others, |path| {
        findings.add(&check::file(&CommandFiles, path, &options, &mut known_packs)?, output);
        Ok(())
    });
    for folder in others.iter().filter(|path| path.is_dir()) {
        let pack = Pack::load(&CommandFiles, folder, &options).ok();
        let is_loose = |pack: &Pack| {
            let first = pack.dumps().next().map(|(source, _)| source.name());
            first.is_some_and(|file| EnclosingPack::manifest_of(&Disk, file.as_ref()).is_none())
        };
        let idle = pack.filter(is_loose).and_then(|pack| pack.require_running_file().err());
        findings.report(&idle.into_iter().collect(), output);
    }
    // A file with errors may use more than was understood of it.
    if findings.files > 0 && findings.errors == 0 {
        let vocabulary = EnclosingPack::default().vocabulary([], &[]);
        let unused = check::binding_warnings(&options.bindings, &findings.conditions, &vocabulary);
        findings.report(&unused, output);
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
        let files = Disk.files_below(path).unwrap_or_default();
        let found = Pack::folders_with_manifests(&files);
        let is_loose =
            |file: &&PathBuf| is_dump(file) && !found.iter().any(|pack| file.starts_with(pack));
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
        let counts = [(*errors, "error"), (*warnings, "warning")].into_iter();
        let found = joined(
            counts.filter(|&(count, _)| count > 0).map(|(count, noun)| counted(count, noun)),
        );
        let found = if found.is_empty() { "all is well" } else { &found };
        writeln!(output, "checked {}: {found}", counted(*files, "file"))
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
