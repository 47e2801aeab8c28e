use std::fs;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use kennel_dog::Pack;
use kennel_ir::Symbol;
use kennel_learning::Model;
use kennel_pack::{PackId, disk};
use kennel_text::{counted, joined};
use serde::Serialize;

use crate::dumps::DumpArgs;
use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::run_args::PackArgs;
use crate::{files, grid};

/// Start, list and export behavior packs
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  kennel pack export my-pack\n  kennel check my-pack")]
pub(crate) enum Command {
    /// Write a small pet of your own, with a scenario and goldens, ready to run
    #[command(after_help = "Example:\n  kennel pack new my-pet\n  kennel live --pack my-pet")]
    New {
        /// The folder, which is made if need be. No changed file in it is overwritten
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// The pet to start from
        #[arg(long, value_name = "EXAMPLE", default_value = "starter", ignore_case = true)]
        #[arg(value_parser = clap::builder::PossibleValuesParser::new(Pack::example_names()))]
        from: String,
    },
    /// Show the models, and their personalities with names and attributes
    #[command(after_help = "Example:\n  kennel pack list")]
    List(PackArgs),

    /// Write the built-in pack to a folder, to edit it or to pin its version
    #[command(after_help = "Example:\n  kennel pack export my-pack")]
    Export {
        /// The folder, which is made if need be. No changed file in it is overwritten
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },

    /// Write a manifest for a folder of dumps, with every action and system(N) ready to tag and bind
    #[command(after_help = "Example:\n  kennel pack init my-dumps")]
    Init {
        /// The folder of b_* dumps
        #[arg(value_name = "DIR")]
        folder: PathBuf,

        #[command(flatten)]
        dump: DumpArgs,
    },
}

pub(crate) fn run(command: Command, output: &mut Output) -> Result {
    match command {
        Command::List(source) => list(&source.open()?, output),
        Command::New { folder, from } => new(&folder, &from, output),
        Command::Export { folder } => write_files(&folder, Pack::builtin_files(), output),
        Command::Init { folder, dump } => init(folder, dump, output),
    }
}

fn list(pack: &Pack, output: &mut Output) -> Result {
    let models = pack.rules().models();
    if output.is_json() {
        let models = models.iter().map(|model| model_record(pack, model)).collect();
        return output.json(&PackRecord { pack: pack.id(), models });
    }
    for alike in models.chunk_by(|a, b| a.personalities().eq(b.personalities())) {
        output.heading(joined(alike.iter().map(|model| model.name)))?;
        let heading = ["personality", "name", "old name", "attributes", "about"];
        grid::write(heading, model_record(pack, &alike[0]).personalities.iter().map(row), output)?;
        writeln!(output)?;
    }
    if pack.folder().is_none() {
        output.line(
            "Names and attributes are documented. The behaviors are kennel's own, not Sony's.",
        )?;
    }
    Ok(())
}

fn row(personality: &PersonalityRecord) -> [String; 5] {
    let PersonalityRecord { name, title, old_title, description, attributes, .. } = personality;
    let attributes = joined(attributes.iter().map(|(key, value)| format!("{key}: {value}")));
    let about = description.filter(|_| attributes.is_empty()).unwrap_or_default();
    [name.name(), title, old_title.unwrap_or_default(), &attributes, about].map(str::to_owned)
}

#[derive(Serialize)]
struct PackRecord<'a> {
    pack: &'a PackId,
    models: Vec<ModelRecord<'a>>,
}

#[derive(Serialize)]
struct ModelRecord<'a> {
    name: Symbol,
    title: Symbol,
    personalities: Vec<PersonalityRecord<'a>>,
}

#[derive(Serialize)]
struct PersonalityRecord<'a> {
    name: Symbol,
    stage: Symbol,
    title: &'a str,
    old_title: Option<&'a str>,
    description: Option<&'a str>,
    attributes: IndexMap<&'a str, &'a str>,
    files: &'a [String],
}

fn model_record<'a>(pack: &'a Pack, model: &'a Model) -> ModelRecord<'a> {
    let record = |name| {
        let personality = pack.personality(name)?;
        Some(PersonalityRecord {
            name,
            stage: model.stage_of(name)?.name,
            title: &personality.title,
            old_title: personality.old_title.as_deref(),
            description: personality.description.as_deref(),
            attributes: personality.attributes().collect(),
            files: &personality.files,
        })
    };
    let personalities = model.personalities().filter_map(record).collect();
    ModelRecord { name: model.name, title: model.title, personalities }
}

fn new(folder: &Path, example: &str, output: &mut Output) -> Result {
    let real = kennel_dog::Files::real(&kennel_dog::Disk, folder);
    let name = real.file_name().map_or(example.into(), |name| name.to_string_lossy());
    let files = Pack::example_files(example, &name).unwrap_or_default();
    write_files(folder, files.iter().map(|(path, text)| (*path, text.as_str())), output)?;
    if !output.is_json() {
        let folder = kennel_dog::Shell::NATIVE.quote(&folder.to_string_lossy()).into_owned();
        output.line(format!("To play with it: kennel live --pack {folder}"))?;
    }
    Ok(())
}

fn write_files<'a>(
    folder: &Path,
    files: impl Iterator<Item = (&'a str, &'a str)>,
    output: &mut Output,
) -> Result {
    let all: Vec<_> = files.map(|(name, text)| (folder.join(name), text)).collect();
    let differs =
        |(path, text): &&(PathBuf, &str)| fs::read(path).is_ok_and(|old| old != text.as_bytes());
    if let Some((path, _)) = all.iter().find(differs) {
        let message = format!("{} exists and differs, so nothing was written", path.display());
        let hint = "write to a new folder, and compare with `kennel diff`";
        return Err(Failure::call(message, hint));
    }
    for (path, text) in &all {
        files::make_folder(path.parent().unwrap_or(folder))?;
        files::write(path, text.as_bytes())?;
    }
    written(folder, all.len(), output)
}

fn init(folder: PathBuf, dump: DumpArgs, output: &mut Output) -> Result {
    let path = folder.join(Pack::MANIFEST);
    if path.exists() {
        let message = format!("{} already exists", path.display());
        return Err(Failure::call(message, "`kennel check` lists the actions that it lacks"));
    }
    let manifest = PackArgs { pack: Some(folder), dump }.open()?.draft_manifest();
    disk::create(&path, manifest.as_bytes())
        .map_err(|cause| Failure::file("write", &path, &cause))?;
    written(&path, 1, output)
}

#[derive(Serialize)]
struct Written<'a> {
    path: &'a str,
    files: usize,
}

fn written(path: &Path, files: usize, output: &mut Output) -> Result {
    let path = path.to_string_lossy();
    if output.is_json() {
        return output.json(&Written { path: &path, files });
    }
    output.line(format!("wrote {}: {path}", counted(files, "file")))
}
