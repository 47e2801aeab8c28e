//! A bar for the long work of `match`, `fit` and `find`.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use kennel_matching::{Error, Progress};
use signal_hook::consts::SIGINT;

use crate::failure::{Failure, Result};

/// Quicker work shows no bar.
const DELAY: Duration = Duration::from_millis(300);

/// Does `work` with a bar on a terminal. Ctrl-C clears the bar, and then ends the program as usual.
pub(crate) fn show<T>(work: impl FnOnce(Progress) -> std::result::Result<T, Error>) -> Result<T> {
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {msg}");
    let bar =
        ProgressBar::new(1000).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let (is_pressed, is_over) =
        (Arc::new(AtomicBool::new(false)), Arc::new(AtomicBool::new(false)));
    // Without these, Ctrl-C still ends the program.
    if !bar.is_hidden()
        && signal_hook::flag::register_conditional_default(SIGINT, is_over.clone()).is_ok()
    {
        _ = signal_hook::flag::register(SIGINT, is_pressed.clone());
    }
    let began = Instant::now();
    let result = work(&mut |stage, done| {
        if began.elapsed() > DELAY {
            if bar.message() != stage {
                bar.set_message(stage.to_owned());
            }
            bar.set_position((done * 1000.0) as u64);
        }
        if is_pressed.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    bar.finish_and_clear();
    is_over.store(true, Ordering::SeqCst);
    if is_pressed.load(Ordering::SeqCst) {
        _ = signal_hook::low_level::raise(SIGINT);
    }
    Ok(result?)
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Load(error) => error.into(),
            other => Self::Call(kennel_text::Diagnostic::error(other.to_string())),
        }
    }
}
