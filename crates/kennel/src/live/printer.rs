//! Output that never keeps the dog's thread waiting for long.

use std::io::{self, Write};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{mem, panic};

use crossbeam_channel::{SendTimeoutError, Sender, bounded};

use super::Stop;
use crate::failure::Result;

/// How many flushes may be on their way to the printer.
const QUEUED: usize = 16;

/// How much more may pile up behind those before the outlet counts as full.
const BACKLOG_BYTES: usize = 1 << 16;

/// The thread that does the writing. If that fails, it stops the run.
pub(crate) struct Printer(JoinHandle<io::Result<()>>);

impl Printer {
    pub(crate) fn start(mut sink: impl Write + Send + 'static, stop: Stop) -> (Self, PrintQueue) {
        let (queue, chunks) = bounded::<Vec<u8>>(QUEUED);
        let thread = thread::spawn(move || {
            let print = |chunk: Vec<u8>| sink.write_all(&chunk).and_then(|()| sink.flush());
            chunks.iter().try_for_each(print).inspect_err(|_| stop.give())
        });
        (Self(thread), PrintQueue { queue, backlog: Vec::new() })
    }

    /// Waits until every [`PrintQueue`] is dropped, and all is written.
    pub(crate) fn finish(self) -> Result {
        Ok(self.0.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?)
    }
}

/// The way to the [`Printer`]. Writing and flushing neither fail nor wait; dropping waits for room.
pub(crate) struct PrintQueue {
    queue: Sender<Vec<u8>>,
    backlog: Vec<u8>,
}

impl PrintQueue {
    /// Another way to the same printer.
    pub(super) fn branch(&self) -> Self {
        Self { queue: self.queue.clone(), backlog: Vec::new() }
    }

    /// Whether the printer has taken up all that was flushed.
    pub(super) fn is_idle(&self) -> bool {
        self.queue.is_empty()
    }

    /// Writes and flushes, and says whether there is room for more. If not, it has waited for `patience`.
    pub(super) fn offer(&mut self, bytes: &[u8], patience: Duration) -> bool {
        self.backlog.extend_from_slice(bytes);
        self.send(if self.has_room() { Duration::ZERO } else { patience });
        self.has_room()
    }

    fn has_room(&self) -> bool {
        self.backlog.len() < BACKLOG_BYTES
    }

    fn send(&mut self, patience: Duration) {
        if !self.backlog.is_empty()
            && let Err(SendTimeoutError::Timeout(unsent)) =
                self.queue.send_timeout(mem::take(&mut self.backlog), patience)
        {
            self.backlog = unsent;
        }
    }
}

impl Write for PrintQueue {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.backlog.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.send(Duration::ZERO);
        Ok(())
    }
}

impl Drop for PrintQueue {
    fn drop(&mut self) {
        self.send(Duration::MAX);
    }
}
