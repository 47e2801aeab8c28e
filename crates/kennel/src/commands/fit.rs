mod census;
mod draft;

use std::path::{Path, PathBuf};

use kennel_dog::{Dog, Pack};
use kennel_pack::file_name;

use super::replay::write_learned;
use crate::failure::{Failure, Result};
use crate::files::{self, CommandFiles};
use crate::output::{self, Output};
use crate::overwriting::{Destination, OutputKind};
use crate::study::{self, StudyArgs};
use crate::{dumps, progress};

/// Estimate unknown conditions, action lengths and weights from what a real dog was seen to do
///
/// With no log, it prints a census of each system(N). With --draft, it needs no tables, and writes
/// a first one. Exits 1, and writes nothing, if no explanation is plausible.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kennel fit --pack dumps
  kennel fit sheet.csv --pack dumps -o fitted
  kennel fit monday.csv tuesday.csv --each --behavior b_demo
  kennel fit sheet.csv --draft b_draft")]
pub(crate) struct Args {
    /// Logs with observations, merged by time; `-` is standard input
    #[arg(value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// Write all that was fitted, as a pack in this folder
    #[arg(long, short, value_name = "DIR", requires = "logs", conflicts_with_all = ["learned_out", "manifest_out"])]
    output: Option<PathBuf>,
    /// Write the dump with the fitted weights; for a whole dog, a folder of dumps
    #[arg(long, value_name = "PATH", requires = "logs")]
    learned_out: Option<PathBuf>,
    /// Write the decided bindings and the lengths as a manifest
    #[arg(long, value_name = "FILE", requires = "logs")]
    manifest_out: Option<PathBuf>,
    /// Write a first behavior file from the logs alone
    #[arg(long, value_name = "FILE", requires = "logs")]
    #[arg(conflicts_with_all = ["output", "learned_out", "manifest_out", "missed", "slips", "timing", "max_runs"])]
    draft: Option<PathBuf>,
    #[command(flatten)]
    study: StudyArgs,
}

pub(crate) fn run(args: Args, output: &mut Output) -> Result {
    let subject = &args.study.subject;
    if args.logs.is_empty() {
        return census::run(subject, output);
    }
    if let Some(path) = &args.draft {
        return draft::run(&args.study, &args.logs, path, output);
    }
    if subject.named.behavior.iter().chain(&subject.named.dog).any(|path| path == "-") {
        let hint = "give its path, and not `-`";
        return Err(Failure::call("`fit` loads what runs more than once", hint));
    }
    let study = args.study.open(&args.logs)?;
    let (learned_path, manifest_path) = match &args.output {
        Some(folder) => (Some(dumps_in(folder, study.dog())), Some(folder.join(Pack::MANIFEST))),
        None => (args.learned_out, args.manifest_out),
    };
    let new_pack = manifest_path.as_deref().filter(|path| path.ends_with(Pack::MANIFEST));
    for folder in learned_path.as_deref().into_iter().chain(new_pack.map(file_name::folder_of)) {
        dumps::keep_out_of(study.dog().pack(), folder)?;
    }
    let manifest = Destination::reserve_if(manifest_path.as_deref(), OutputKind::Manifest)?;
    // Only to fail early.
    Destination::reserve_if(learned_path.as_deref(), OutputKind::LearnedDump)?;
    let fit =
        progress::show(|on_progress| kennel_matching::fit(&study, &CommandFiles, on_progress))?;
    study::write_answer(&fit, &fit.lines(), output)?;
    if fit.interrupted || !fit.plausible {
        let reason =
            if fit.interrupted { "the fit is unfinished" } else { "the fit is not plausible" };
        study::note_unwritten(learned_path.iter().chain(&manifest_path), reason);
        return Err(if fit.interrupted { Failure::Interrupted } else { Failure::Found });
    }
    args.output.as_deref().map_or(Ok(()), files::make_folder)?;
    if let Some(path) = &learned_path {
        write_learned(study.dog(), &fit.learned, path, output)?;
    }
    if let Some(file) = &manifest {
        file.write(fit.manifest(&study).as_bytes())?;
        if let Some(pack) = study.dog().pack().filter(|_| file.path.ends_with(Pack::MANIFEST)) {
            dumps::complete(pack, file_name::folder_of(&file.path))?;
        }
        output::inform(format!("wrote {}", file.path.display()));
    }
    Ok(())
}

/// Where [`write_learned`] must write, for the dog's files to be those of a pack in `folder`.
fn dumps_in(folder: &Path, dog: &Dog) -> PathBuf {
    match dog.tables().files().next().filter(|_| dog.pack().is_none()) {
        Some((_, table)) if table.name.name().starts_with("b_") => folder.join(table.name.name()),
        Some((_, table)) => folder.join(format!("b_{}", table.name)),
        None => folder.to_owned(),
    }
}
