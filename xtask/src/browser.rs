//! Runs the Playwright tests of the pages of `kennel report`, in Chromium.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::shell;

const TESTS: &str = "crates/report/tests/browser";

#[derive(Default, clap::Args)]
pub struct Args {
    /// Run only the tests whose file's name holds one of these, such as `touch`
    files: Vec<String>,

    /// Test this binary, rather than build one
    #[arg(long, value_name = "FILE")]
    kennel: Option<PathBuf>,

    /// Save pages in light, in dark and at phone width, and remake docs/report.png
    #[arg(long)]
    screenshots: bool,
}

impl Args {
    /// For after `cargo test`, which has built the binary.
    pub fn after_tests() -> Self {
        Self { kennel: Some(shell::kennel("debug")), ..Self::default() }
    }
}

pub fn run(args: Args) -> Result<()> {
    let kennel =
        args.kennel.map_or_else(shell::build_debug, |path| Ok(std::path::absolute(path)?))?;
    shell::run(Command::new("npm").arg("ci").current_dir(TESTS))?;
    let mut playwright = Command::new("node");
    playwright.current_dir(TESTS).args(["node_modules/@playwright/test/cli.js", "test"]);
    playwright.args(args.files).env("KENNEL", kennel);
    shell::run(playwright.envs(args.screenshots.then_some(("SCREENSHOTS", "1"))))
}
