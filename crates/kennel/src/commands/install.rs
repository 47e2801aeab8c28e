//! What a shell and a manual need to know about kennel.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use clap::CommandFactory;

use crate::cli::Cli;
use crate::failure::{Failure, Result};
use crate::output::Output;

/// Print a script that makes a shell complete kennel's commands and flags
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  kennel completions bash > ~/.local/share/bash-completion/completions/kennel"
)]
pub(crate) struct CompletionsArgs {
    /// The shell
    shell: clap_complete::Shell,
}

/// Write a man page for each command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kennel man ~/.local/share/man/man1")]
pub(crate) struct ManArgs {
    /// The folder, which is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(crate) fn completions(args: CompletionsArgs, output: &mut Output) -> Result {
    // The generator panics if a write fails, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "kennel", &mut script);
    Ok(output.write_all(&script)?)
}

pub(crate) fn man(args: ManArgs) -> Result {
    fs::create_dir_all(&args.folder)
        .and_then(|()| clap_mangen::generate_to(Cli::command(), &args.folder))
        .map_err(|cause| Failure::file("write to", &args.folder, &cause))
}
