//! The crates that are published, and what each one's package must carry.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::shell::{self, cargo};

const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];

pub struct Package {
    pub name: String,
    /// From the top of the checkout.
    pub folder: PathBuf,
}

pub fn published() -> Result<Vec<Package>> {
    let metadata: Value =
        shell::printed(&mut cargo("metadata --no-deps --format-version 1"))?.parse()?;
    let package = |json: &Value| {
        let folder = Path::new(json["manifest_path"].as_str()?).parent()?;
        Some(Package {
            name: json["name"].as_str()?.to_owned(),
            folder: folder.strip_prefix(shell::root()).ok()?.to_owned(),
        })
    };
    let members = metadata["packages"].as_array().context("cargo lists no packages")?;
    let published = members.iter().filter(|member| member["publish"].is_null());
    published.map(package).collect::<Option<_>>().context("cannot read `cargo metadata`")
}

/// Fails unless each package has a README, and the same licences as the project.
pub fn check() -> Result<()> {
    for Package { name, folder, .. } in published()? {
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
