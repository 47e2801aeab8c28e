//! Builds and tests the playroom.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{shell, wasm};

const FOLDER: &str = "crates/playroom";

#[derive(Default, clap::Args)]
pub struct Args {
    /// Skip optimising: the page is built sooner, and is larger and slower
    #[arg(long)]
    pub debug: bool,

    /// Then lint it, check its types, and test it in Chromium and Firefox against target/debug/kennel
    #[arg(long)]
    pub test: bool,
}

/// Returns the page's path.
pub fn run(args: &Args) -> Result<PathBuf> {
    let page = shell::target().join("dist/kennel-playroom.html");
    shell::run(npm("ci").arg("--no-audit"))
        .context("the playroom needs Node.js 20 or later, with npm")?;
    let build = |features, is_optimised| {
        let folder = Path::new(FOLDER).join("generated");
        wasm::build("kennel-playroom", features, is_optimised, &folder, "engine")
    };
    // Only the type checker reads the types, so a page for users is built without their schema.
    if args.debug || args.test {
        build("schema", false)?;
        shell::run(&mut npm("run types"))?;
    }
    if !args.debug {
        build("", true)?;
    }
    shell::run(npm("run build --").arg(&page))?;
    if args.test {
        wasm::lint("kennel-playroom")?;
        shell::run(&mut npm("run check"))?;

        shell::run(npm("test").env("PLAYROOM", &page).env("KENNEL", shell::kennel("debug")))?;
    }
    Ok(page)
}

/// Prints the figures of the optimised page.
pub fn measure() -> Result<()> {
    let page = run(&Args::default())?;
    shell::run(npm("run bench").env("PLAYROOM", page))
}

fn npm(arguments: &str) -> Command {
    crate::npm::npm(arguments, FOLDER.as_ref())
}
