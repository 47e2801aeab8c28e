//! The language server's clients: a test in Neovim, and the extension for VS Code.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::npm::npm;
use crate::shell;

const CLIENTS: &str = "crates/lsp/clients";

/// Tests target/debug/kennel, which must have been built.
pub fn test_neovim() -> Result<()> {
    let inherited = env::var_os("PATH").unwrap_or_default();
    let path = [shell::target().join("debug")].into_iter().chain(env::split_paths(&inherited));
    let mut neovim = Command::new(env::var_os("NEOVIM").unwrap_or_else(|| "nvim".into()));
    neovim.args(["--headless", "--clean", "-n", "-l"]).arg(Path::new(CLIENTS).join("neovim.lua"));
    shell::run(neovim.env("PATH", env::join_paths(path)?))
        .context("this test needs Neovim 0.11 or later: the one on PATH, or in NEOVIM")
}

/// Lints and packs the extension, and returns its path.
pub fn pack_vscode() -> Result<PathBuf> {
    let (folder, dist) = (Path::new(CLIENTS).join("vscode"), shell::target().join("dist"));
    std::fs::create_dir_all(&dist)?;
    shell::run(&mut npm("ci --no-audit --no-fund", &folder))
        .context("the extension needs Node.js 20 or later, with npm")?;
    shell::run(&mut npm("run check", &folder))?;
    shell::run(&mut npm("run build", &folder))?;
    let extension = dist.join("kennel.vsix");
    let mut package = npm("run package --", &folder);
    shell::run(
        package.arg(&extension).args([env!("CARGO_PKG_VERSION"), "--no-update-package-json"]),
    )?;
    Ok(extension)
}
