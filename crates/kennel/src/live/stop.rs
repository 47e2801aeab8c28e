use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{process, thread};

use crossbeam_channel::{Receiver, Sender, TryRecvError, bounded};
use kennel_text::Diagnostic;

use super::signals;
use crate::failure::{Failure, Result};

/// How long a run that was told to stop waits for the rest of its output to be read.
const GRACE: Duration = Duration::from_secs(3);

/// The order to end the run. It is a channel that closes, so every listener hears it, and for good.
#[derive(Clone)]
pub(crate) struct Stop {
    sender: Arc<Mutex<Option<Sender<Infallible>>>>,
    pub(super) heard: Receiver<Infallible>,
}

impl Stop {
    pub(super) fn new() -> Self {
        let (sender, heard) = bounded(0);
        Self { sender: Arc::new(Mutex::new(Some(sender))), heard }
    }

    /// One that the system gives, as on Ctrl-C or when the terminal closes.
    pub(crate) fn on_signals() -> Result<Self> {
        let stop = Self::new();
        let signalled = stop.clone();
        let failed = |cause| Diagnostic::error(format!("cannot listen for signals: {cause}"));
        signals::listen(move || signalled.give()).map_err(failed).map_err(Failure::Call)?;
        Ok(stop)
    }

    pub(super) fn give(&self) {
        self.sender.lock().unwrap_or_else(PoisonError::into_inner).take();
    }

    pub(super) fn is_given(&self) -> bool {
        self.heard.try_recv() == Err(TryRecvError::Disconnected)
    }

    /// Ends the process soon after the order, should it still be there. A write to a full pipe cannot
    /// be interrupted, and would else make it deaf to signals.
    pub(crate) fn exit_soon_after(self, has_succeeded: bool) {
        thread::spawn(move || {
            let _ = self.heard.recv();
            thread::sleep(GRACE);
            process::exit(if has_succeeded { 0 } else { 2 });
        });
    }
}
