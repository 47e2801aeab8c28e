//! The crates that are published, and what each one's package must carry.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::shell::{self, cargo};

const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
    publish: Option<Vec<String>>,
}

/// Fails unless each package has a README, and the same licences as the project.
pub fn check() -> Result<()> {
    let metadata = shell::printed(&mut cargo("metadata --no-deps --format-version 1"))?;
    let Metadata { mut packages } = serde_json::from_str(&metadata)?;
    packages.retain(|package| package.publish.is_none());
    for Package { name, manifest_path, .. } in packages {
        let folder = manifest_path.with_file_name("");
        let files = shell::printed(cargo("package --list --allow-dirty --package").arg(&name))?;
        for wanted in LICENCES.iter().chain(&["README.md"]) {
            let is_packaged = files.lines().any(|file| file == *wanted);
            ensure!(
                is_packaged,
                "the package {name} lacks {wanted}: add it to {}",
                folder.display()
            );
        }
        for licence in LICENCES {
            let is_same = fs::read(folder.join(licence))? == fs::read(licence)?;
            ensure!(is_same, "{} is not the project's {licence}", folder.join(licence).display());
        }
    }
    Ok(())
}
