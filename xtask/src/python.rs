//! The Python package: building its wheel, and installing that in an environment of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result};

use crate::shell;

pub const FOLDER: &str = "crates/python";

/// A virtual environment.
pub struct Venv(PathBuf);

impl Venv {
    /// Makes one in `folder`, with the package's tools. `PYTHON` can name the interpreter.
    pub fn create(folder: PathBuf) -> Result<Self> {
        let usual = if cfg!(windows) { "python" } else { "python3" };
        let python = std::env::var_os("PYTHON").unwrap_or_else(|| usual.into());
        shell::run(Command::new(python).args(["-m", "venv"]).arg(&folder))
            .context("this needs Python 3.10 or later")?;
        let venv = Self(folder);
        shell::run(
            venv.pip_install().arg("-r").arg(Path::new(FOLDER).join("requirements-dev.txt")),
        )?;
        Ok(venv)
    }

    pub fn python(&self) -> PathBuf {
        self.0.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" })
    }

    /// `python -m` with these arguments, which are split at white space.
    pub fn module(&self, arguments: &str) -> Command {
        let mut command = Command::new(self.python());
        command.arg("-m").args(arguments.split_whitespace());
        command
    }

    pub fn pip_install(&self) -> Command {
        self.module("pip install --quiet --disable-pip-version-check")
    }

    /// Builds the source distribution, and from that the wheel, and installs it.
    pub fn install_package(&self, is_optimised: bool) -> Result<()> {
        let wheels = self.0.join("wheels");
        if wheels.exists() {
            fs::remove_dir_all(&wheels)?;
        }
        let mut maturin = self.module("maturin build --sdist --manifest-path");
        maturin.arg(Path::new(FOLDER).join("Cargo.toml")).args(is_optimised.then_some("--release"));
        maturin.env("CARGO_TARGET_DIR", shell::target());
        // Otherwise the archive's files all date from 2006, and cargo would keep an earlier build.
        maturin.env("SOURCE_DATE_EPOCH", UNIX_EPOCH.elapsed()?.as_secs().to_string());
        shell::run(maturin.arg("--interpreter").arg(self.python()).arg("--out").arg(&wheels))?;
        let wheel = (fs::read_dir(&wheels)?.flatten().map(|entry| entry.path()))
            .find(|path| path.extension().is_some_and(|extension| extension == "whl"))
            .context("maturin made no wheel")?;
        shell::run(self.pip_install().arg("--force-reinstall").arg(wheel))
    }
}
