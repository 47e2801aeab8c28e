use std::collections::VecDeque;

use jiff::ZonedDateTime;
use kennel_ir::{Tick, TimedEvent};
use kennel_text::{Diagnostic, Diagnostics};

use crate::merge::Merge;
use crate::track::Track;
use crate::{Input, Options, Reading};

/// Enough to make the cost of a call nothing, and few enough to stay in the processor's cache.
const BATCH: usize = 4096;

/// How a line of a text log begins that says until when the run goes on after its last event.
pub const END_MARK: &str = "# kennel: until ";

/// How a line begins that gives the date of tick 0, before the first event of a text log.
pub const START_MARK: &str = "# kennel: start ";

/// The events of one or several inputs, in order of time. It ends at its first error.
pub struct Log {
    merge: Merge,
    /// Read, but not yet delivered.
    ready: VecDeque<TimedEvent>,
    /// It waits until the events before it are delivered.
    error: Option<Diagnostic>,
    failed: bool,
}

impl Log {
    /// Reads as far as the first event of each input, or everything if it is to be sorted.
    /// With no inputs, the log is empty.
    pub fn open(
        inputs: impl IntoIterator<Item = Input>,
        options: Options,
    ) -> Result<Self, Diagnostic> {
        let mut merge = Merge::open(inputs, &options)?;
        let ready =
            if options.sort { merge.sorted()? } else { merge.start().map(|()| Vec::new())? };
        Ok(Self { merge, ready: ready.into(), error: None, failed: false })
    }

    /// Appends up to a few thousand events, and none only at the end. This is the fast way to read.
    ///
    /// It returns what it has rather than wait for a slow pipe. The events before a bad line are
    /// delivered first, and the error by the next call.
    pub fn read_batch(&mut self, events: &mut Vec<TimedEvent>) -> Result<(), Diagnostic> {
        let before = events.len();
        if !self.ready.is_empty() {
            events.extend(self.ready.drain(..BATCH.min(self.ready.len())));
        } else if !self.failed {
            self.error = self.merge.read(events, before + BATCH).err();
            self.failed = self.error.is_some();
        }
        self.error.take_if(|_| events.len() == before).map_or(Ok(()), Err)
    }

    /// The date of tick 0, if the log has dates.
    pub fn start_date(&self) -> Option<ZonedDateTime> {
        self.merge.origin.clone()
    }

    /// The latest time that an input gives after an [`END_MARK`]. Ask once the log is read.
    pub fn stated_end(&self) -> Option<Tick> {
        self.merge.tracks.iter().filter_map(|track| track.reader.stated_end()).max()
    }

    /// How each input was understood, as far as it has been read.
    pub fn readings(&self) -> Vec<Reading> {
        self.merge.tracks.iter().map(Track::reading).collect()
    }

    /// The warnings since the last call.
    pub fn take_warnings(&mut self) -> Diagnostics {
        std::mem::take(&mut self.merge.context.warnings)
    }
}

impl Iterator for Log {
    type Item = Result<TimedEvent, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ready.is_empty() {
            let mut events = Vec::from(std::mem::take(&mut self.ready));
            if let Err(error) = self.read_batch(&mut events) {
                return Some(Err(error));
            }
            self.ready = events.into();
        }
        self.ready.pop_front().map(Ok)
    }
}
