//! Reads a log on a thread of its own, since reading an event costs about as much as playing it.

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};
use std::thread;

use crossbeam_channel::{Receiver, bounded};
use kennel_eventlog::Log;
use kennel_ir::{Tick, TimedEvent};
use kennel_text::{Diagnostic, Diagnostics};

use crate::failure::Result;
use crate::output;

/// How far the reader may run ahead, which bounds the memory, and leaves the cache to the tables.
const BATCHES_AHEAD: usize = 3;

/// Events, the new warnings, and the counts of all that has been skipped.
type Batch = (std::result::Result<Vec<TimedEvent>, Diagnostic>, Diagnostics, Diagnostics);

pub(crate) struct Feed {
    batches: Receiver<Batch>,
    stated_end: Arc<OnceLock<Option<Tick>>>,
    /// Shown if the run ends before the log does.
    skipped: RefCell<Diagnostics>,
}

impl Feed {
    pub(crate) fn new(mut log: Log) -> Self {
        let (sender, batches) = bounded(BATCHES_AHEAD);
        let feed = Self { batches, stated_end: Arc::default(), skipped: RefCell::default() };
        let stated_end = Arc::clone(&feed.stated_end);
        // Never joined: after `--until`, it may be waiting on a pipe that stays open.
        thread::spawn(move || {
            let mut capacity = 0;
            loop {
                let mut events = Vec::with_capacity(capacity);
                let read = log.read_batch(&mut events);
                capacity = events.len();
                let is_last = read.is_err() || events.is_empty();
                if is_last {
                    stated_end.get_or_init(|| log.stated_end());
                }
                if sender
                    .send((read.map(|()| events), log.take_warnings(), log.skipped_so_far()))
                    .is_err()
                    || is_last
                {
                    break;
                }
            }
        });
        feed
    }

    /// The time to which the log says that its run goes on. Ask after the last event.
    pub(crate) fn stated_end(&self) -> Option<Tick> {
        *self.stated_end.get()?
    }

    /// Whether [`next`](Self::next) would have to wait.
    pub(crate) fn is_behind(&self) -> bool {
        self.batches.is_empty()
    }

    /// Some more events, or none at the end of the log. Prints the log's warnings.
    pub(crate) fn next(&self) -> Result<Vec<TimedEvent>> {
        let stopped = |_| Diagnostic::error("the reading of the log stopped before its end");
        let (events, warnings, skipped) = self.batches.recv().map_err(stopped)?;
        self.skipped.replace(skipped);
        output::report(&warnings);
        Ok(events?)
    }

    /// Hands `play` the log's events up to `until`, a batch at a time. Returns the tick at which the
    /// run ends: `until`, or else the end of the log.
    pub(crate) fn play(
        &self,
        until: Option<Tick>,
        mut play: impl FnMut(&[TimedEvent]) -> Result,
    ) -> Result<Tick> {
        let mut last = None;
        loop {
            let events = self.next()?;
            let wanted = count_until(&events, until.unwrap_or(Tick::NEVER));
            play(&events[..wanted])?;
            if wanted < events.len() || events.is_empty() {
                output::report(&self.skipped.take());
                return Ok(until.or(last.max(self.stated_end())).unwrap_or_default());
            }
            last = events.last().map(|it| it.tick);
        }
    }
}

/// How many of these events come by a tick. That is usually all, and a search would wait for the
/// reader's core at every probe.
pub(crate) fn count_until(events: &[TimedEvent], tick: Tick) -> usize {
    match events.last() {
        Some(last) if last.tick > tick => events.partition_point(|event| event.tick <= tick),
        _ => events.len(),
    }
}
