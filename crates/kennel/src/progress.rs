//! Long work: its threads, a bar on a terminal, and Ctrl-C to cut it short.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use kennel_ir::Tick;
use kennel_matching::OnProgress;
use signal_hook::consts::SIGINT;
use signal_hook::flag;

use crate::failure::{Failure, Result};
use crate::figures;

/// Quicker work shows no bar.
const DELAY: Duration = Duration::from_millis(300);
const FRAME: Duration = Duration::from_millis(100);

/// Takes `--jobs`, before any work is shared out. Without it, there is a thread for each core.
pub(crate) fn use_threads(jobs: Option<usize>) -> Result {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0)).build_global();
    pool.map_err(|cause| Failure::call(format!("cannot start threads: {cause}"), "try --jobs 1"))
}

/// Does `work` with a bar. The first Ctrl-C asks it for its best answer so far. A second, or one
/// after the work, ends the program as usual.
pub(crate) fn show<T>(work: impl FnOnce(OnProgress) -> T) -> T {
    let (bar, is_over) = (Bar::new(), Arc::new(AtomicBool::new(false)));
    // Without these, Ctrl-C still ends the program.
    if flag::register_conditional_default(SIGINT, is_over.clone()).is_ok() {
        _ = flag::register(SIGINT, is_over.clone());
    }
    let result = work(&mut |stage, done| {
        bar.draw(done, &format_args!("{:>3.0}% {stage}", 100.0 * done));
        match is_over.load(Ordering::Relaxed) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    });
    is_over.store(true, Ordering::SeqCst);
    result
}

/// Does `work` with a bar, and gives it a function to call after each of its `lives`.
pub(crate) fn count_lives<T>(lives: u64, work: impl FnOnce(&(dyn Fn() + Sync)) -> T) -> T {
    let (bar, began, count) = (Bar::new(), Instant::now(), AtomicU64::new(0));
    work(&|| {
        let lived = count.fetch_add(1, Ordering::Relaxed) + 1;
        let done = lived as f64 / lives as f64;
        let seconds = (began.elapsed().as_secs_f64() * (1.0 - done) / done).ceil();
        let left = Tick(seconds as u64 * Tick::SECOND.0);
        bar.draw(done, &format_args!("{lived}/{lives} lives, {left} left"));
    })
}

/// A line on standard error, which is wiped at the end.
struct Bar {
    /// `None` if that is no terminal.
    next_frame: Option<Mutex<Instant>>,
}

impl Bar {
    fn new() -> Self {
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        let is_seen = io::stderr().is_terminal() && !is_dumb;
        Self { next_frame: is_seen.then(|| Mutex::new(Instant::now() + DELAY)) }
    }

    fn draw(&self, done: f64, caption: &dyn Display) {
        if let Some(Ok(mut due)) = self.next_frame.as_ref().map(Mutex::try_lock)
            && Instant::now() >= *due
        {
            *due = Instant::now() + FRAME;
            overwrite_line(&format!("{} {caption}", figures::bar(done)));
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.next_frame.iter().for_each(|_| overwrite_line(""));
    }
}

/// It stops short of the last column, since a line that has wrapped cannot be overwritten.
fn overwrite_line(text: &str) {
    let columns = ratatui::crossterm::terminal::size().map_or(0, |(columns, _)| columns);
    let width = usize::from(columns.checked_sub(1).unwrap_or(79));
    _ = io::stderr().write_all(format!("\r{text:width$.width$}\r").as_bytes());
}
