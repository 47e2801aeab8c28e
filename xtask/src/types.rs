//! Generates both packages' types from the JSON schema of what a dog gives.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::npm::{self, npm};
use crate::python::Venv;
use crate::{shell, wasm};

/// They are committed, since `pip install` has no Node.js to make them with.
const GENERATED: [&str; 2] =
    ["crates/js/src/schema.ts", "crates/python/python/kennel_dog/_records.pyi"];

const PYTHON_GENERATOR: &str = "datamodel_code_generator --input-file-type jsonschema \
    --output-model-type typing.TypedDict --target-python-version 3.10 --disable-timestamp \
    --use-schema-description --use-field-description --skip-root-model --formatters builtin";

pub fn run() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    write(&Venv::create(scratch.path().join("venv"))?)
}

/// Writes them, and fails if that changed them.
pub fn check(venv: &Venv) -> Result<()> {
    let read = || GENERATED.map(|path| fs::read_to_string(path).ok());
    let before = read();
    write(venv)?;
    ensure!(before == read(), "the packages' types were stale: commit {}", GENERATED.join(" and "));
    Ok(())
}

fn write(venv: &Venv) -> Result<()> {
    let (folder, schema) = (Path::new(npm::FOLDER), shell::target().join("schema.json"));
    wasm::build("kennel-js", "schema", false, &folder.join("src/generated"), "engine")?;
    shell::run(&mut npm("ci --no-audit --no-fund", folder))?;
    shell::run(npm("run --silent types --", folder).arg(&schema))?;
    let mut generator = venv.module(PYTHON_GENERATOR);
    shell::run(generator.arg("--input").arg(schema).args(["--output", GENERATED[1]]))
}
