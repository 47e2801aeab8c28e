//! Opens the pages of `kennel report` in headless Chromium, and uses them.

mod checks;
mod chromium;
mod tab;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use self::tab::{DARK, LIGHT, PHONE, Tab};
use crate::shell::{self, cargo};

const MOST_PAGE_BYTES: u64 = 10_000_000;
const README_PICTURE: &str = "docs/report.png";
const MOST_PICTURE_BYTES: usize = 250_000;

#[derive(Default, clap::Args)]
pub struct Args {
    /// Run only these checks
    #[arg(value_parser = checks::ALL.map(|(name, _)| name))]
    checks: Vec<String>,

    /// Test this binary, rather than build one
    #[arg(long, value_name = "FILE")]
    kennel: Option<PathBuf>,

    /// Save every page in light, in dark and at phone width, and remake docs/report.png
    #[arg(long)]
    screenshots: bool,
}

impl Args {
    /// For after `cargo test`, which has built the binary.
    pub fn after_tests() -> Self {
        Self { kennel: Some(built_kennel()), ..Self::default() }
    }
}

/// A browser, the binary under test, and a folder for what they make.
struct Bench {
    tab: Tab,
    kennel: PathBuf,
    folder: PathBuf,
    screenshots: bool,
    /// The name of the check that is running.
    check: &'static str,
}

pub fn run(args: Args) -> Result<()> {
    let folder = shell::target().join("browser");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    let tab = Tab::new(&folder)?;
    let kennel = match args.kennel {
        Some(kennel) => std::path::absolute(kennel)?,
        // As the tests build it: any other selection changes features, and compiles much again.
        None => {
            shell::run(&mut cargo("test --workspace --no-run --quiet")).map(|()| built_kennel())?
        }
    };
    let mut bench = Bench { tab, kennel, folder, screenshots: args.screenshots, check: "" };
    let is_wanted = |name: &str| args.checks.is_empty() || args.checks.iter().any(|it| it == name);
    for (name, check) in checks::ALL.into_iter().filter(|(name, _)| is_wanted(name)) {
        bench.check = name;
        check(&mut bench).with_context(|| format!("the check `{name}` failed"))?;
    }
    eprintln!("The pages work. They are in {}", bench.folder.display());
    Ok(())
}

fn built_kennel() -> PathBuf {
    shell::target().join("debug").join(format!("kennel{}", env::consts::EXE_SUFFIX))
}

impl Bench {
    /// Runs kennel in the folder, and returns its last record. `@` stands for the top of the checkout.
    fn json(&self, arguments: &str) -> Result<Value> {
        let path =
            |word: &str| word.strip_prefix('@').map_or(word.into(), |it| shell::root().join(it));
        let mut command = Command::new(&self.kennel);
        command.args(arguments.split_whitespace().map(path)).args(["--format", "json"]);
        let ran = command.current_dir(&self.folder).output();
        let ran = ran.with_context(|| format!("cannot start {command:?}"))?;
        ensure!(ran.status.success(), "{command:?}: {}", String::from_utf8_lossy(&ran.stderr));
        Ok(serde_json::from_str(str::from_utf8(&ran.stdout)?.lines().last().unwrap_or_default())?)
    }

    /// Makes a page with a command that lacks only its file name, opens it and does `with` it, and
    /// then checks what must hold of every page.
    fn visit(&mut self, command: &str, with: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let name = format!("{}.html", self.check);
        self.json(&format!("{command} {name}"))?;
        let page = self.folder.join(&name);
        let bytes = fs::metadata(&page)?.len();
        ensure!(bytes < MOST_PAGE_BYTES, "{name} has {bytes} bytes");
        self.tab.show_on(LIGHT)?;
        let (time, work) = (self.tab.open(&page)?.as_millis(), self.tab.work()?.as_millis());
        eprintln!("{name}: {} kB, opened in {time} ms ({work} ms of processor time)", bytes / 1000);
        let used = with(self).and_then(|()| self.check_screens(&page));
        // A script's error says more than the check that failed because of it.
        let complaints = self.tab.complaints();
        ensure!(complaints.is_empty(), "errors or requests:\n{}", complaints.join("\n"));
        used
    }

    fn check_screens(&mut self, page: &Path) -> Result<()> {
        let mut backgrounds = Vec::new();
        for screen in [LIGHT, DARK, PHONE] {
            self.tab.show_on(screen)?;
            if self.screenshots {
                let name = page.with_extension(format!("{}.png", screen.name));
                fs::write(name, self.tab.picture(true)?)?;
            }
            self.tab.expect("document.documentElement.scrollWidth", screen.size[0])?;
            backgrounds.push(self.tab.value("getComputedStyle(document.body).backgroundColor")?);
        }
        ensure!(backgrounds[0] != backgrounds[1], "light and dark look alike");
        Ok(())
    }

    fn save_readme_picture(&mut self) -> Result<()> {
        if self.screenshots {
            self.tab.value("document.activeElement.blur()")?;
            let picture = self.tab.picture(false)?;
            ensure!(picture.len() < MOST_PICTURE_BYTES, "the picture has {} bytes", picture.len());
            fs::write(README_PICTURE, picture)?;
        }
        Ok(())
    }
}
