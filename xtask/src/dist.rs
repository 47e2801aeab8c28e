//! The archive for people without cargo.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::playroom;
use crate::shell::{self, printed};

const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "kennel.bash"),
    ("zsh", "_kennel"),
    ("fish", "kennel.fish"),
    ("powershell", "_kennel.ps1"),
];
/// The README's commands name the fixtures, so they work in the unpacked archive too.
const COPIED: [&str; 6] =
    ["README.md", "LICENSE-APACHE", "LICENSE-MIT", "docs", "fixtures/demo", "fixtures/logs"];

pub fn run() -> Result<()> {
    let binary = shell::build_release()?;
    let version = printed(Command::new(&binary).arg("--version"))?;
    let name = format!("{}-{ARCH}-{OS}", version.trim().replace(' ', "-"));
    let dist = shell::target().join("dist");
    let folder = dist.join(&name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(folder.join("completions"))?;
    let shipped = folder.join(binary.file_name().context("the binary has no name")?);
    fs::copy(&binary, &shipped)?;
    for (shell, file) in COMPLETIONS {
        let script = printed(Command::new(&binary).args(["completions", shell]))?;
        fs::write(folder.join("completions").join(file), script)?;
    }
    shell::run(Command::new(&binary).arg("man").arg(folder.join("man")))?;
    COPIED.iter().try_for_each(|path| copy(path.as_ref(), &folder.join(path)))?;

    fs::copy(playroom::run(&playroom::Args::default())?, folder.join("kennel-playroom.html"))?;

    let main_job = ["replay", "fixtures/logs/first-minutes.log", "--personality", "rumble-child"];
    printed(Command::new(&shipped).args(main_job).current_dir(&folder))?;
    // Windows has had `tar` since 2018.
    let archive = dist.join(format!("{name}.tar.gz"));
    shell::run(Command::new("tar").arg("-czf").arg(&archive).arg("-C").arg(&dist).arg(&name))?;
    println!("{}", archive.display());
    Ok(())
}

pub fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_file() {
        return fs::copy(from, to)
            .map(drop)
            .with_context(|| format!("cannot copy {}", from.display()));
    }
    fs::create_dir_all(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        let entry = entry?;
        copy(&entry.path(), &to.join(entry.file_name()))
    })
}
