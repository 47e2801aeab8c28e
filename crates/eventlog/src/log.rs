use std::collections::VecDeque;

use jiff::ZonedDateTime;
use kennel_ir::{Tick, TimedEvent};
use kennel_text::{Diagnostic, Diagnostics};

use crate::input::Input;
use crate::merge::Merge;
use crate::observation::Observation;
use crate::options::Options;
use crate::reading::Reading;
use crate::track::Track;

/// Enough to make the cost of a call nothing, and few enough to stay in the processor's cache.
const BATCH: usize = 4096;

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
        Self::start(inputs, &options).map_err(|(error, _)| error)
    }

    /// As [`open`](Self::open), but an error comes after the warnings that were given before it.
    pub fn open_with_warnings(
        inputs: impl IntoIterator<Item = Input>,
        options: &Options,
    ) -> Result<Self, Diagnostics> {
        Self::start(inputs, options).map_err(|(error, mut all)| {
            all.push(error);
            all
        })
    }

    fn start(
        inputs: impl IntoIterator<Item = Input>,
        options: &Options,
    ) -> Result<Self, (Diagnostic, Diagnostics)> {
        let mut merge = Merge::new(options);
        match merge.start(inputs.into_iter().collect(), options) {
            Ok(ready) => Ok(Self { merge, ready: ready.into(), error: None, failed: false }),
            Err(error) => {
                merge.context.warnings.append(merge.context.skipped.warnings());
                Err((error, merge.context.warnings))
            }
        }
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
            if self.failed {
                self.merge.context.warnings.append(self.merge.context.skipped.warnings());
            }
        }
        self.error.take_if(|_| events.len() == before).map_or(Ok(()), Err)
    }

    /// The date of tick 0, if the log has dates.
    pub fn start_date(&self) -> Option<ZonedDateTime> {
        self.merge.origin.date.clone()
    }

    /// Whether its first clock time is an hour or more after midnight, which is tick 0 for want of
    /// a [`start`](Options::start).
    pub fn starts_late(&self) -> bool {
        self.merge.starts_late
    }

    /// The observations since the last call, if [`Options::observations`] asks for them.
    pub fn take_observations(&mut self) -> Vec<Observation> {
        std::mem::take(&mut self.merge.observations)
    }

    /// The counts of what has been skipped so far, for a caller that stops before the end. At the
    /// end, they are among the warnings instead.
    pub fn skipped_so_far(&self) -> Diagnostics {
        if self.merge.is_over || self.failed {
            Diagnostics::default()
        } else {
            self.merge.context.skipped.warnings()
        }
    }

    /// The latest time that an input gives after an [`END_MARK`](crate::END_MARK). Ask once the log is read.
    pub fn stated_end(&self) -> Option<Tick> {
        let end = self.merge.tracks.iter().filter_map(|track| track.reader.stated_end()).max();
        end.map(|end| end - self.merge.origin.elapsed.tick)
    }

    /// How each input was understood, as far as it has been read.
    pub fn readings(&self) -> Vec<Reading> {
        self.merge.tracks.iter().map(Track::reading).collect()
    }

    /// An error of this log, after the warnings that came before it.
    pub fn after_warnings(&mut self, error: Diagnostic) -> Diagnostics {
        let mut all = self.take_warnings();
        all.push(error);
        all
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
