//! Builds the Python and JavaScript packages, installs them outside the checkout, and tests them.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::npm::{self, npm};
use crate::python::{self, Venv};
use crate::shell;
use crate::{dist, types, wasm};

/// `kennel` is the command, whose steps both packages must give.
pub fn test(kennel: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let venv = test_python(kennel, &scratch.path().join("python"))?;
    test_javascript(kennel, &venv, &scratch.path().join("js"))
}

fn test_python(kennel: &Path, scratch: &Path) -> Result<Venv> {
    let (folder, venv) = (Path::new(python::FOLDER), Venv::create(scratch.join("venv"))?);
    types::check(&venv)?;
    for lint in ["ruff format --check .", "ruff check .", "mypy python examples bench"] {
        shell::run(venv.module(lint).current_dir(folder))?;
    }
    venv.install_package(false)?;
    for part in ["tests", "examples"] {
        dist::copy(&folder.join(part), &scratch.join(part))?;
    }
    shell::run(venv.module("pytest -q tests").current_dir(scratch).env("KENNEL", kennel))?;
    Ok(venv)
}

fn test_javascript(kennel: &Path, venv: &Venv, scratch: &Path) -> Result<()> {
    let (folder, archive) = (Path::new(npm::FOLDER), npm::pack(&npm::Args { debug: true })?);
    wasm::lint("kennel-js")?;
    shell::run(&mut npm("run --silent lint", folder))?;

    let manifest: Value = fs::read_to_string(folder.join("package.json"))?.parse()?;
    let version = env!("CARGO_PKG_VERSION");
    ensure!(manifest["version"] == version, "{}/package.json must say {version}", npm::FOLDER);
    for part in ["tests", "examples"] {
        dist::copy(&folder.join(part), &scratch.join(part))?;
    }
    fs::write(scratch.join("package.json"), r#"{"private": true, "type": "module"}"#)?;
    let tools = ["esbuild", "playwright-core"]
        .map(|tool| shell::root().join(folder).join("node_modules").join(tool));
    shell::run(
        npm("install --no-audit --no-fund --ignore-scripts", scratch).arg(archive).args(tools),
    )?;
    let mut node = Command::new("node");
    node.args(["--test", "tests/dog.test.js", "tests/hosts.test.js", "tests/browser.test.js"])
        .current_dir(scratch);
    shell::run(node.env("KENNEL", kennel).env("PYTHON", venv.python()))
}
