//! The system's ways of telling a run to end.

use std::{io, thread};

/// Calls `stop` on SIGINT, SIGTERM or, unless it runs under `nohup`, SIGHUP.
#[cfg(unix)]
pub(super) fn listen(stop: impl Fn() + Send + 'static) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let hang_up = (!ignores_hang_ups()).then_some(SIGHUP);
    let wanted = [SIGINT, SIGTERM].into_iter().chain(hang_up);
    let mut signals = signal_hook::iterator::Signals::new(wanted)?;
    thread::Builder::new().spawn(move || signals.forever().for_each(|_| stop())).map(drop)
}

/// Only unsafe code can ask the system. But a child inherits an ignored signal, so we see whether
/// one survives it.
#[cfg(unix)]
fn ignores_hang_ups() -> bool {
    let child = std::process::Command::new("/bin/sh").args(["-c", "kill -s HUP $$"]).output();
    child.is_ok_and(|child| child.status.success())
}

/// Calls `stop` on Ctrl-C or Ctrl-Break, or when the console closes.
///
/// Windows ends the process as soon as the handler of a closing console returns. Tokio's handler
/// never returns, which leaves the run the five seconds that Windows allows to save in.
#[cfg(windows)]
pub(super) fn listen(stop: impl Fn() + Send + 'static) -> io::Result<()> {
    use std::task::Poll;

    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};

    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let (mut interrupt, mut halt, mut close) = {
        let _context = runtime.enter();
        (ctrl_c()?, ctrl_break()?, ctrl_close()?)
    };
    // It never completes, so that a second Ctrl-C still has a listener and cannot cut a save short.
    let listening = std::future::poll_fn(move |context| {
        let heard =
            [interrupt.poll_recv(context), halt.poll_recv(context), close.poll_recv(context)];
        if heard.iter().any(Poll::is_ready) {
            stop();
        }
        Poll::<()>::Pending
    });
    thread::Builder::new().spawn(move || runtime.block_on(listening)).map(drop)
}
