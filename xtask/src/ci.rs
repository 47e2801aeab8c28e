use anyhow::Result;

use crate::shell::{self, cargo};
use crate::{bindings, browser, editors, packages, playroom};

pub fn run() -> Result<()> {
    shell::run(&mut cargo("fmt --all --check"))?;
    let mut clippy = cargo("clippy --workspace --all-targets --features kennel-python/module");
    shell::run(clippy.args(["--locked", "--", "--deny", "warnings"]))?;
    packages::check()?;
    shell::run(cargo("doc --workspace --no-deps").env("RUSTDOCFLAGS", "--deny warnings"))?;
    // The README's test command.
    shell::run(&mut cargo("test --workspace"))?;
    editors::test_neovim()?;
    editors::pack_vscode()?;
    bindings::test(&browser::built_kennel())?;
    browser::run(browser::Args::after_tests())?;
    playroom::run(&playroom::Args { debug: true, test: true }).map(drop)
}
