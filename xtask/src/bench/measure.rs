use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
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

    pub fn run(&self, call: &str) -> Result<()> {
        ensure!(self.command(call).status()?.success(), "`kennel {call}` failed");
        Ok(())
    }

    /// The median wall time of each call. They take turns, so that a busy moment slows them all.
    pub fn seconds<const N: usize>(&self, calls: [&str; N], rounds: usize) -> Result<[f64; N]> {
        let mut times = [const { Vec::new() }; N];
        for _ in 0..rounds {
            for (call, times) in calls.iter().zip(&mut times) {
                let start = Instant::now();
                self.run(call)?;
                times.push(start.elapsed().as_secs_f64());
            }
        }
        Ok(times.map(super::median))
    }

    /// The wall time and the peak memory of one call, in words.
    pub fn cost(&self, call: &str) -> Result<String> {
        let usage = Usage::of(&mut self.command(call))?;
        ensure!(usage.status.success(), "`kennel {call}` failed");
        let peak = usage.peak_mb.map(|peak| format!("at most {peak:.1} MB"));
        Ok(format!("{:.2} s, {}", usage.seconds, peak.unwrap_or("memory not measured".into())))
    }

    /// What a call prints.
    pub fn json(&self, call: &str) -> Result<serde_json::Value> {
        let output = self.command(call).stdout(Stdio::piped()).output()?;
        serde_json::from_slice(&output.stdout)
            .with_context(|| format!("`kennel {call}` gave no JSON"))
    }
}

/// What one process took. Only Linux tells its CPU time and its memory.
pub struct Usage {
    pub status: ExitStatus,
    pub seconds: f64,
    pub cpu_seconds: Option<f64>,
    pub peak_mb: Option<f64>,
}

impl Usage {
    pub fn of(command: &mut Command) -> Result<Self> {
        let (start, before, mut peak_mb) = (Instant::now(), cpu_seconds_of_children(), None);
        let mut child = command.spawn()?;
        let status = loop {
            peak_mb = peak_so_far_mb(child.id()).or(peak_mb);
            match child.try_wait()? {
                Some(status) => break status,
                None => std::thread::sleep(Duration::from_millis(2)),
            }
        };
        let seconds = start.elapsed().as_secs_f64();
        let cpu_seconds =
            cpu_seconds_of_children().zip(before).map(|(after, before)| after - before);
        Ok(Self { status, seconds, cpu_seconds, peak_mb })
    }
}

/// Of all that have ended: the fields `cutime` and `cstime`.
fn cpu_seconds_of_children() -> Option<f64> {
    cpu_seconds("self", 16)
}

/// The sum of a field of `stat`, counted from 1, and the next. They hold hundredths of a second.
pub fn cpu_seconds(process: &str, field: usize) -> Option<f64> {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    let from_third = stat.rsplit_once(')')?.1.split_whitespace();
    from_third.skip(field - 3).take(2).map(|field| Some(field.parse::<f64>().ok()? / 100.0)).sum()
}

pub fn peak_so_far_mb(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kib: f64 = peak.split_whitespace().next()?.parse().ok()?;
    Some(kib * 1024.0 / 1e6)
}
