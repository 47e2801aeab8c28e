use std::{panic, thread};

use anyhow::Result;

use crate::shell::{self, cargo};
use crate::{bindings, browser, editors, packages, playroom, wasm};

pub fn run() -> Result<()> {
    shell::run(&mut cargo("fmt --all --check"))?;
    let mut clippy = cargo("clippy --workspace --all-targets --features kennel-python/module");
    shell::run(clippy.args(["--locked", "--", "--deny", "warnings"]))?;
    packages::check()?;
    shell::run(cargo("doc --workspace --no-deps").env("RUSTDOCFLAGS", "--deny warnings"))?;
    // The README's test command.
    shell::run(&mut cargo("test --workspace"))?;
    // Installs the toolchain, which both halves need.
    wasm::wasm_cargo("build")?;
    // Each half spends much of its time on one core, or waiting for a download.
    thread::scope(|scope| {
        let pages = scope.spawn(|| {
            browser::run(browser::Args::after_tests())?;
            playroom::run(&playroom::Args { debug: true, test: true }).map(drop)
        });
        editors::test_neovim()?;
        editors::pack_vscode()?;
        bindings::test(&shell::kennel("debug"))?;
        pages.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
    })
}
