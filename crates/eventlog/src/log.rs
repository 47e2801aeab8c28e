use std::collections::VecDeque;

use jiff::{SignedDuration, ZonedDateTime};
use kennel_ir::{Tick, TimedEvent};
use kennel_text::{Diagnostic, Diagnostics};

use crate::input::Input;
use crate::merge::{BATCH, Merge};
use crate::observation::Observation;
use crate::options::Options;
use crate::reading::Reading;
use crate::start::Origin;
use crate::track::Track;

/// The events of one or several inputs, in order of time. It ends at its first error.
pub struct Log {
    merge: Merge,
    /// Read, but not yet delivered.
    ready: VecDeque<TimedEvent>,
    /// It waits until the events before it are delivered.
    error: Option<Diagnostic>,
    has_ended: bool,
}

impl Log {
    /// Reads as far as the first event of each input, or everything if it is to be sorted. With no
    /// inputs, the log is empty. An error comes after the warnings that were given before it.
    pub fn open(
        inputs: impl IntoIterator<Item = Input>,
        options: Options,
    ) -> Result<Self, Diagnostics> {
        let mut merge = Merge::default();
        let opened = merge.open(inputs.into_iter().collect(), &options, false);
        match opened.and_then(|()| merge.check_one_session()).and_then(|()| merge.begin()) {
            Ok(()) => Ok(Self { merge, ready: VecDeque::new(), error: None, has_ended: false }),
            Err(error) => {
                merge.report_skipped();
                Err(merge.after_warnings(error))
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
        } else if !self.has_ended {
            let read = self.merge.read(events);
            self.has_ended = read.is_err() || self.merge.is_over;
            if self.has_ended {
                self.merge.report_skipped();
                self.error = read.and_then(|()| self.merge.check_end()).err();
            }
        }
        self.error.take_if(|_| events.len() == before).map_or(Ok(()), Err)
    }

    /// The date of tick 0, if the log has dates.
    pub fn start_date(&self) -> Option<ZonedDateTime> {
        self.merge.origin.date.clone()
    }

    /// What tick 0 is, if it is a date or a time of day.
    pub fn tick_zero(&self) -> Option<String> {
        let Origin { date, time_of_day } = &self.merge.origin;
        if let Some(date) = date {
            return Some(date.timestamp().display_with_offset(date.offset()).to_string());
        }
        let since_midnight = SignedDuration::from_nanos((*time_of_day)?.try_into().ok()?);
        Some(jiff::civil::Time::midnight().wrapping_add(since_midnight).to_string())
    }

    /// The observations since the last call, if [`Options::observations`] asks for them.
    pub fn take_observations(&mut self) -> Vec<Observation> {
        std::mem::take(&mut self.merge.observations)
    }

    /// The counts of what has been skipped so far, for a caller that stops before the end. At the
    /// end, they are among the warnings instead.
    pub fn skipped_so_far(&self) -> Diagnostics {
        if self.has_ended { Diagnostics::default() } else { self.merge.skipped() }
    }

    /// The latest time that an input gives after an [`END_MARK`](crate::END_MARK). Ask once the log is read.
    pub fn stated_end(&self) -> Option<Tick> {
        self.merge.stated_end()
    }

    /// How each input was understood, as far as it has been read.
    pub fn readings(&self) -> Vec<Reading> {
        self.merge.tracks.iter().map(Track::reading).collect()
    }

    /// An error of this log, after the warnings that came before it.
    pub fn after_warnings(&mut self, error: Diagnostic) -> Diagnostics {
        self.merge.after_warnings(error)
    }

    /// The warnings since the last call.
    pub fn take_warnings(&mut self) -> Diagnostics {
        self.merge.take_warnings()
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
