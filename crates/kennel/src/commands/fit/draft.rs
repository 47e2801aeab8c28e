use std::path::{Path, PathBuf};

use kennel_dog::Pack;
use kennel_matching::Draft;
use kennel_pack::file_name;
use kennel_text::{Diagnostic, joined};

use crate::dumps::DumpArgs;
use crate::failure::{Failure, Result};
use crate::files::CommandFiles;
use crate::output::{self, Output};
use crate::overwriting::{Destination, OutputKind};
use crate::progress;
use crate::study::{self, StudyArgs};

pub(super) fn run(args: &StudyArgs, logs: &[PathBuf], path: &Path, output: &mut Output) -> Result {
    let (spec, options) = (args.spec(logs)?, args.options()?);
    let file = Destination::reserve(path, OutputKind::Draft)?;
    let draft = progress::show(|on_progress| {
        kennel_matching::draft(&spec, &CommandFiles, options, on_progress)
    })?;
    output::report(&draft.warnings);
    file.write(draft.text.as_bytes())?;
    study::write_answer(&draft, &draft.lines(), output)?;
    output::inform(format!("wrote {}", path.display()));
    if !draft.own_events.is_empty() {
        declare_events(&draft, path)?;
    }
    if draft.interrupted { Err(Failure::Interrupted) } else { Ok(()) }
}

/// Only a manifest can declare events. One is written where it changes how no other file runs.
fn declare_events(draft: &Draft, path: &Path) -> Result {
    let (folder, own_name) = (file_name::folder_of(path), path.file_name().unwrap_or_default());
    let manifest = folder.join(Pack::MANIFEST);
    let text = draft.manifest(&file_name::stem(path));
    let old = std::fs::read_to_string(&manifest).unwrap_or_default();
    let is_no_event = |line: &&str| !line.ends_with(" = {}");
    let is_earlier_drafts = old.lines().filter(is_no_event).eq(text.lines().filter(is_no_event));
    let mut undeclared = draft.own_events.clone();
    if !is_earlier_drafts {
        let vocabulary = DumpArgs::default().dialect(path).vocabulary;
        undeclared.retain(|&name| !vocabulary.knows(name));
    }
    if undeclared.is_empty() || old == text {
        return Ok(());
    }
    let mut entries =
        folder.read_dir().map_err(|cause| Failure::file("read", folder, &cause))?.flatten();
    let has_other_dumps =
        entries.any(|entry| entry.file_name() != own_name && file_name::is_dump(&entry.path()));
    if (manifest.exists() && !is_earlier_drafts) || has_other_dumps || !file_name::is_dump(path) {
        let names = joined(&undeclared);
        let warning =
            Diagnostic::warning(format!("`check` warns of {names}, unless a pack declares them"));
        let hint = "list them under [events], or draft a b_* file in an empty folder, which gets a pack.toml";
        output::report_one(warning.hint(hint).in_file(path.display().to_string()));
        return Ok(());
    }
    Destination::reserve(&manifest, OutputKind::Manifest)?.write(text.as_bytes())?;
    output::inform(format!("wrote {}, which declares its events", manifest.display()));
    Ok(())
}
