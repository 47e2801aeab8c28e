use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The top of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the workspace")
}

/// Where cargo builds.
pub fn target() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// Builds the optimised binary, and returns its path.
pub fn build_release() -> Result<PathBuf> {
    run(&mut cargo("build --release --locked"))?;
    Ok(kennel("release"))
}

/// Builds the binary as the tests do: any other selection changes features, and compiles much again.
pub fn build_debug() -> Result<PathBuf> {
    run(&mut cargo("test --workspace --no-run --quiet"))?;
    Ok(kennel("debug"))
}

/// Where a profile's binary is, once it is built.
pub fn kennel(profile: &str) -> PathBuf {
    target().join(profile).join(format!("kennel{}", std::env::consts::EXE_SUFFIX))
}

/// The cargo that runs us, with these arguments, which are split at white space.
pub fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args(arguments.split_whitespace());
    command
}

/// Shows a command and runs it, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    eprintln!("$ {command:?}");
    let status =
        command.status().with_context(|| format!("cannot start {:?}", command.get_program()))?;
    ensure!(status.success(), "{command:?} failed: {status}");
    Ok(())
}

/// What a command prints, if it succeeds.
pub fn printed(command: &mut Command) -> Result<String> {
    let output =
        command.output().with_context(|| format!("cannot start {:?}", command.get_program()))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed: {complaint}");
    Ok(String::from_utf8(output.stdout)?)
}
