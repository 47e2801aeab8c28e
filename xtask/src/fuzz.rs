use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::shell::{self, cargo};

/// Each target in `xtask/fuzz/src/bin`, and the folders that it takes its first inputs from, beside its
/// own in `xtask/fuzz/seeds`.
const TARGETS: &[(&str, &[&str])] = &[
    ("decoding", &["fixtures/formats"]),
    ("dump", &["fixtures/dumps"]),
    ("text_log", &["fixtures/demo"]),
    ("csv", &["fixtures/formats"]),
    ("json", &["fixtures/formats"]),
    ("mcap", &["fixtures/formats"]),
    ("times", &[]),
    ("manifest", &["behaviors/pack", "behaviors/cat", "behaviors/starter"]),
    ("dog_file", &["fixtures/dogs"]),
    ("scenario", &["fixtures/scenarios", "behaviors/cat"]),
    ("owner", &["crates/raise/owners", "behaviors/cat"]),
];

#[derive(clap::Args)]
pub struct Args {
    /// The targets to run [default: all]
    #[arg(value_parser = TARGETS.iter().map(|&(name, _)| name).collect::<Vec<_>>())]
    targets: Vec<String>,

    /// How long each one runs
    #[arg(long, default_value_t = 600)]
    seconds: u32,
}

pub fn run(args: &Args) -> Result<()> {
    shell::run(&mut cargo("fuzz --version")).context("this needs `cargo install cargo-fuzz`")?;
    let mut failed = Vec::new();
    for &(target, samples) in TARGETS {
        let is_chosen = args.targets.is_empty() || args.targets.iter().any(|name| name == target);
        if is_chosen && !fuzz(target, samples, args.seconds)? {
            failed.push(target);
        }
    }
    ensure!(
        failed.is_empty(),
        "{} failed; the inputs are in xtask/fuzz/artifacts",
        failed.join(", ")
    );
    Ok(())
}

/// Says whether the target ran to the end.
fn fuzz(target: &str, samples: &[&str], seconds: u32) -> Result<bool> {
    let (corpus, seeds) =
        (format!("xtask/fuzz/corpus/{target}"), format!("xtask/fuzz/seeds/{target}"));
    fs::create_dir_all(&corpus)?;
    // Sanitizers need a nightly compiler, and kennel has no unsafe code for them to check.
    let mut command = cargo(
        "fuzz run --fuzz-dir xtask/fuzz --sanitizer none --no-cfg-fuzzing --codegen-units 16",
    );
    // New inputs are written to the first folder only.
    command
        .args([target, &corpus])
        .args(samples)
        .args(Path::new(&seeds).is_dir().then_some(&seeds));
    command.args(["--", "-max_len=8192", "-timeout=10", "-print_final_stats=1"]);
    Ok(shell::run(command.arg(format!("-max_total_time={seconds}"))).is_ok())
}
