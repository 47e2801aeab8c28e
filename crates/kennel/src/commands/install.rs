//! What a shell and a manual need to know about kennel.

use std::path::{Path, PathBuf};

use clap::CommandFactory;

use crate::cli::Cli;
use crate::failure::Result;
use crate::files;
use crate::output::Output;
use crate::overwriting::{Destination, OutputKind};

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
    output.write_all(&script)
}

pub(crate) fn man(args: ManArgs) -> Result {
    files::make_folder(&args.folder)?;
    let mut kennel = Cli::command().disable_help_subcommand(true);
    kennel.build();
    write_pages(&kennel, &args.folder)
}

fn write_pages(command: &clap::Command, folder: &Path) -> Result {
    let (page, mut text) = (clap_mangen::Man::new(command.clone()), Vec::new());
    page.render(&mut text)?;
    Destination::reserve(&folder.join(page.get_filename()), OutputKind::MAN_PAGE)?.write(&text)?;
    command.get_subcommands().try_for_each(|command| write_pages(command, folder))
}
