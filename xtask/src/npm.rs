//! The JavaScript package: building it, and testing it as its users get it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::{shell, wasm};

pub const FOLDER: &str = "crates/js";

#[derive(clap::Args)]
pub struct Args {
    /// Build it unoptimised, which is quicker
    #[arg(long)]
    pub debug: bool,
}

/// Writes the archive, and returns its path.
pub fn pack(args: &Args) -> Result<PathBuf> {
    let generated = Path::new(FOLDER).join("src/generated");
    // A debug build shares its work with that of the types.
    let features = if args.debug { "schema" } else { "" };
    wasm::build("kennel-js", features, !args.debug, &generated, "engine")?;
    let dist = shell::target().join(if args.debug { "debug-dist" } else { "dist" });
    fs::create_dir_all(&dist)?;
    shell::run(&mut npm("ci --no-audit --no-fund", FOLDER.as_ref()))?;
    shell::run(
        npm("run --silent build --", FOLDER.as_ref()).args(args.debug.then_some("--debug")),
    )?;
    let name = shell::printed(npm("pack --silent --pack-destination", FOLDER.as_ref()).arg(&dist))?;
    Ok(dist.join(name.trim()))
}

/// npm with these arguments, which are split at white space.
pub fn npm(arguments: &str, folder: &Path) -> Command {
    let mut command = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    command.args(arguments.split_whitespace()).current_dir(folder);
    command
}
