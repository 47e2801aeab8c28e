//! Reads a log on a thread of its own, since reading an event costs about as much as playing it.

use std::thread;

use crossbeam_channel::{Receiver, bounded};
use kennel_eventlog::Log;
use kennel_ir::{Tick, TimedEvent};
use kennel_text::{Diagnostic, Diagnostics};

use crate::failure::Result;
use crate::output;

/// How far the reader may run ahead, which bounds the memory, and leaves the cache to the tables.
const BATCHES_AHEAD: usize = 3;

struct Batch {
    /// Empty at the end of the log.
    events: std::result::Result<Vec<TimedEvent>, Diagnostic>,
    new_warnings: Diagnostics,
    /// The counts of all that has been skipped. They are shown if the run ends before the log does.
    skipped: Diagnostics,
    /// In the last batch, the time to which the log says that its run goes on.
    stated_end: Option<Tick>,
}

pub(crate) struct Feed(Receiver<Batch>);

impl Feed {
    pub(crate) fn new(mut log: Log) -> Self {
        let (sender, batches) = bounded(BATCHES_AHEAD);
        // Never joined: after `--until`, it may be waiting on a pipe that stays open.
        thread::spawn(move || {
            let mut capacity = 0;
            loop {
                let mut events = Vec::with_capacity(capacity);
                let read = log.read_batch(&mut events);
                capacity = events.len();
                let is_last = read.is_err() || events.is_empty();
                let batch = Batch {
                    events: read.map(|()| events),
                    new_warnings: log.take_warnings(),
                    skipped: log.skipped_so_far(),
                    stated_end: if is_last { log.stated_end() } else { None },
                };
                if sender.send(batch).is_err() || is_last {
                    break;
                }
            }
        });
        Self(batches)
    }

    /// Whether the next batch would have to be waited for.
    pub(crate) fn is_behind(&self) -> bool {
        self.0.is_empty()
    }

    /// Hands `play` the log's events up to `until`, a batch at a time, and prints its warnings.
    /// Returns the tick at which the run ends: `until`, or else the end of the log.
    pub(crate) fn play(
        &self,
        until: Option<Tick>,
        mut play: impl FnMut(&[TimedEvent]) -> Result,
    ) -> Result<Tick> {
        let mut last = None;
        for batch in &self.0 {
            output::report(&batch.new_warnings);
            let events = batch.events?;
            let wanted = count_until(&events, until.unwrap_or(Tick::NEVER));
            play(&events[..wanted])?;
            if wanted < events.len() || events.is_empty() {
                output::report(&batch.skipped);
                return Ok(until.or(last.max(batch.stated_end)).unwrap_or_default());
            }
            last = events.last().map(|event| event.tick);
        }
        Err(Diagnostic::error("the reading of the log stopped before its end").into())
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
