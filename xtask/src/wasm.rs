//! Builds a crate as WebAssembly, with its JavaScript glue.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{self, cargo};

const TARGET: &str = "wasm32-unknown-unknown";
/// conda-forge's Rust, for a machine on which rustup cannot add the target.
const CONDA_PACKAGES: [&str; 2] = ["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"];
/// Names a folder whose `bin` has a cargo and a rustc that can build WebAssembly.
const TOOLCHAIN_VARIABLE: &str = "KENNEL_WASM_RUST";

/// Builds `package`, and writes `NAME.js`, `NAME.d.ts` and `NAME_bg.wasm` into `folder`. The glue
/// is an ES module that loads nothing: hand the bytes to its `initSync({ module })`.
///
/// Returns the path of the `.wasm` file.
pub fn build(
    package: &str,
    features: &str,
    is_optimised: bool,
    folder: &Path,
    name: &str,
) -> Result<PathBuf> {
    let (profile, built) = if is_optimised { ("wasm", "wasm") } else { ("dev", "debug") };
    let mut build = wasm_cargo("build")?;
    shell::run(build.args(["--package", package, "--features", features, "--profile", profile]))?;
    let module = target_folder().join(TARGET).join(built).join(package.replace('-', "_") + ".wasm");
    let mut bindgen = cargo("run --quiet --package xtask --features bindgen --bin bindgen --");
    shell::run(bindgen.arg(module).arg(folder).arg(name))?;
    Ok(folder.join(format!("{name}_bg.wasm")))
}

/// Runs Clippy on a package as it is built for WebAssembly.
pub fn lint(package: &str) -> Result<()> {
    shell::run(wasm_cargo("clippy")?.args(["--package", package, "--", "--deny", "warnings"]))
}

/// A cargo subcommand, such as `clippy`, for WebAssembly. It installs a toolchain if there is none.
pub fn wasm_cargo(subcommand: &str) -> Result<Command> {
    let mut command = match toolchain()? {
        None => cargo(""),
        Some(prefix) => {
            let (bin, path) = (prefix.join("bin"), env::var_os("PATH").unwrap_or_default());
            let mut command = Command::new(bin.join("cargo"));
            command.env("PATH", env::join_paths([bin].into_iter().chain(env::split_paths(&path)))?);
            command.env_remove("CARGO").env_remove("RUSTC").env_remove("RUSTUP_TOOLCHAIN");
            command
        }
    };
    command.args([subcommand, "--locked", "--target", TARGET, "--target-dir"]).arg(target_folder());
    Ok(command)
}

/// Apart from the other builds, which another compiler would make stale.
fn target_folder() -> PathBuf {
    shell::target().join("wasm-build")
}

/// Where the toolchain is, unless the usual one will do.
fn toolchain() -> Result<Option<PathBuf>> {
    if let Some(prefix) = env::var_os(TOOLCHAIN_VARIABLE) {
        return Ok(Some(prefix.into()));
    }
    let ours = shell::target().join("wasm-rust");
    if has_target("rustc".as_ref()) {
        return Ok(None);
    }
    if has_target(&ours.join("bin/rustc")) {
        return Ok(Some(ours));
    }
    if shell::run(Command::new("rustup").args(["target", "add", TARGET])).is_ok() {
        return Ok(None);
    }
    let mut create = Command::new("micromamba");
    create.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]).arg(&ours);
    shell::run(create.args(CONDA_PACKAGES)).with_context(|| {
        format!(
            "this needs Rust's {TARGET} target: run `rustup target add {TARGET}`, install \
             micromamba, or name a toolchain's folder in {TOOLCHAIN_VARIABLE}"
        )
    })?;
    Ok(Some(ours))
}

fn has_target(rustc: &Path) -> bool {
    let ask = ["--print", "target-libdir", "--target", TARGET];
    shell::printed(Command::new(rustc).args(ask))
        .is_ok_and(|folder| Path::new(folder.trim()).is_dir())
}
