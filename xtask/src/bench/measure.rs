use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

/// The binary under test, and the folder that it runs in. Arguments are split at white space.
pub struct Kennel {
    pub binary: PathBuf,
    pub folder: PathBuf,
}

impl Kennel {
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.binary);
        command.args(arguments.split_whitespace()).current_dir(&self.folder);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    /// The median wall time of each call. They take turns, so that a busy moment slows them all.
    pub fn seconds<const N: usize>(&self, calls: [&str; N], rounds: usize) -> Result<[f64; N]> {
        let mut times = [const { Vec::new() }; N];
        for _ in 0..rounds {
            for (call, times) in calls.iter().zip(&mut times) {
                let start = Instant::now();
                ensure!(self.command(call).status()?.success(), "`kennel {call}` failed");
                times.push(start.elapsed().as_secs_f64());
            }
        }
        Ok(times.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[times.len() / 2]
        }))
    }

    /// The wall time of one call, and its peak memory in words, which only Linux tells.
    pub fn watch(&self, call: &str, input: &str) -> Result<(f64, String)> {
        let start = Instant::now();
        let mut child = self.command(call).stdin(Stdio::piped()).spawn()?;
        child.stdin.take().context("no pipe to kennel")?.write_all(input.as_bytes())?;
        let mut peak_kib = None;
        let status = loop {
            peak_kib = peak_so_far_kib(child.id()).or(peak_kib);
            match child.try_wait()? {
                Some(status) => break status,
                None => std::thread::sleep(Duration::from_millis(2)),
            }
        };
        ensure!(status.success(), "`kennel {call}` failed");
        let peak = peak_kib.map(|kib| format!("at most {:.1} MB", kib * 1024.0 / 1e6));
        Ok((start.elapsed().as_secs_f64(), peak.unwrap_or("memory not measured".into())))
    }

    /// What a call prints.
    pub fn json(&self, call: &str) -> Result<serde_json::Value> {
        let output = self.command(call).stdout(Stdio::piped()).output()?;
        serde_json::from_slice(&output.stdout)
            .with_context(|| format!("`kennel {call}` gave no JSON"))
    }
}

pub fn peak_so_far_kib(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}
