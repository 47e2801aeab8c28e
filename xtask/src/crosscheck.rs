use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::shell;

#[derive(clap::Args)]
pub struct Args {
    /// The binary to check [default: a release build of this checkout]
    #[arg(long)]
    kennel: Option<PathBuf>,

    /// A Python that has stormpy 2
    #[arg(long, default_value = "python3")]
    python: PathBuf,

    /// Mermaid's command, with any options that it needs
    #[arg(long, default_value = "mmdc")]
    mmdc: String,
}

/// The checks are in Python because Storm's library is.
pub fn run(args: Args) -> Result<()> {
    let kennel = args.kennel.map_or_else(shell::build_release, Ok)?;
    shell::run(Command::new(args.python).arg("xtask/crosscheck.py").arg(kennel).arg(args.mmdc))
}
