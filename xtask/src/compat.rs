//! Checks that every public item of the release is still there, with `cargo semver-checks`.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::packages;
use crate::shell::{self, cargo};

/// The commit of release 0.1.0.
const RELEASE: &str = "c34bba8";

pub fn run() -> Result<()> {
    shell::run(&mut cargo("semver-checks --version"))
        .context("this needs `cargo install cargo-semver-checks --locked`")?;
    let released =
        shell::printed(Command::new("git").args(["ls-tree", "-r", "--name-only", RELEASE]))
            .with_context(|| format!("this needs commit {RELEASE}: run `git fetch --unshallow`"))?;
    // Without `--release-type`, a rise of the version to 0.2 would permit any break.
    let mut check = cargo("semver-checks --release-type minor --baseline-rev");
    check.arg(RELEASE);
    for package in packages::published()?.iter().filter(|package| package.is_library) {
        let manifest = package.folder.join("Cargo.toml");
        if released.lines().any(|path| Path::new(path) == manifest) {
            check.args(["--package", &package.name]);
        } else {
            eprintln!("skipping {}, which the release did not have", package.name);
        }
    }
    shell::run(&mut check)
}
