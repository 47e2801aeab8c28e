//! A bar for the long work of `match`, `fit` and `find`, and Ctrl-C to cut it short.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use kennel_matching::OnProgress;
use signal_hook::consts::SIGINT;
use signal_hook::flag;

/// Quicker work shows no bar.
const DELAY: Duration = Duration::from_millis(300);

/// Does `work` with a bar on a terminal. The first Ctrl-C asks it for its best answer so far. A
/// second, or one after the work, ends the program as usual.
pub(crate) fn show<T>(work: impl FnOnce(OnProgress) -> T) -> T {
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {msg}");
    let bar =
        ProgressBar::new(1000).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let is_over = Arc::new(AtomicBool::new(false));
    // Without these, Ctrl-C still ends the program.
    if flag::register_conditional_default(SIGINT, is_over.clone()).is_ok() {
        _ = flag::register(SIGINT, is_over.clone());
    }
    let began = Instant::now();
    let result = work(&mut |stage, done| {
        if !bar.is_hidden() && began.elapsed() > DELAY {
            if bar.message() != stage {
                bar.set_message(stage.to_owned());
            }
            bar.set_position((done * 1000.0) as u64);
        }
        match is_over.load(Ordering::Relaxed) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    });
    bar.finish_and_clear();
    is_over.store(true, Ordering::SeqCst);
    result
}
