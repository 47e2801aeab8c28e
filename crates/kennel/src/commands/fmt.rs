use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use kennel_dog::Files;
use kennel_text::{Source, counted};
use serde::Serialize;

use crate::dumps::{self, DumpArgs};
use crate::failure::{Failure, Result};
use crate::files::{self, CommandFiles};
use crate::output::Output;

/// Rewrite behavior files in the canonical form
///
/// Comments, the encoding and the line endings are kept. A file that has errors is left untouched.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kennel fmt dumps --check")]
pub(crate) struct Args {
    /// Behavior files, or folders to search for b_* files; - formats standard input to the output
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Change nothing, and exit 1 if a file would change
    #[arg(long)]
    check: bool,

    #[command(flatten)]
    dump: DumpArgs,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Formatted<'a> {
    Files { files: usize, changed: &'a [String] },
    Piped { text: &'a str },
}

pub(crate) fn run(args: Args, output: &mut Output) -> Result {
    if !args.check && args.paths.iter().any(|path| path == "-") {
        return filter(&args, output);
    }
    let (mut count, mut changed) = (0, Vec::new());
    let visited = dumps::for_each(&args.paths, |path| {
        changed.extend(format_file(path, &args)?.then(|| files::display_name(path)));
        count += 1;
        Ok(())
    });
    if output.is_json() {
        output.json(&Formatted::Files { files: count, changed: &changed })?;
    } else {
        let verb = if args.check { "would format" } else { "formatted" };
        output.lines(changed.iter().map(|name| format!("{verb} {name}")))?;
        if count > changed.len() {
            writeln!(output, "{} already formatted", counted(count - changed.len(), "file"))?;
        }
    }
    visited?;
    if args.check && !changed.is_empty() { Err(Failure::Found) } else { Ok(()) }
}

/// A dump, and its canonical text.
fn formatted(path: &Path, args: &Args) -> Result<(Source, String)> {
    let source = CommandFiles.read_dump(path)?;
    let text = kennel_parser::format(&source, &args.dump.dialect(path), |_| {})?;
    Ok((source, text))
}

/// Returns whether the file was not yet in the canonical form.
fn format_file(path: &Path, args: &Args) -> Result<bool> {
    let (source, text) = formatted(path, args)?;
    let differs = text != source.text();
    if differs && !args.check {
        files::write(path, &dumps::encode(&source, &text))?;
    }
    Ok(differs)
}

/// Formats standard input, as editors want.
fn filter(args: &Args, output: &mut Output) -> Result {
    let [path] = &args.paths[..] else {
        return Err(Failure::call("`-` cannot be formatted with other files", "give it by itself"));
    };
    let (source, text) = formatted(path, args)?;
    if output.is_json() {
        return output.json(&Formatted::Piped { text: &text });
    }
    if io::stdout().is_terminal() {
        return output.lines(text.lines());
    }
    output.write_all(&dumps::encode(&source, &text))
}
