mod merge;
mod session;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::sync::Arc;

use jiff::{SignedDuration, ZonedDateTime};
use kennel_ir::{Tick, TimedEvent};
use kennel_text::{Diagnostic, Diagnostics};

pub use self::session::{Session, Unseen};
use crate::bouts::{Bouts, RowId};
use crate::input::Input;
use crate::lexicon::Lexicon;
use crate::observation::Observation;
use crate::options::Options;
use crate::reading::Reading;
use crate::start::{Origin, Until};
use crate::time::Moment;
use crate::track::Track;

/// Enough to make the cost of a call nothing, and few enough to stay in the processor's cache.
pub(crate) const BATCH: usize = 4096;

/// The events of one or several inputs, in order of time. It ends at its first error.
#[derive(Default)]
pub struct Log {
    tracks: Vec<Track>,
    lexicon: Arc<Lexicon>,
    origin: Origin,
    observations: Vec<Observation>,
    /// The row of each event, if the log is read as sessions.
    event_rows: Option<Vec<RowId>>,
    bouts: Bouts,
    /// When the first record of each track is due.
    due: BinaryHeap<Reverse<(Moment, usize)>>,
    /// The tracks that are not among those. They are read only when more is asked for.
    waiting: Vec<usize>,
    delivered: Tick,
    /// The events that are being gathered, and how many there were before them.
    batch: Vec<TimedEvent>,
    events_before: u64,
    has_results: bool,
    /// Whether the inputs have ended, or an error has ended them.
    is_over: bool,
    warnings: Diagnostics,
    /// Read, but not yet delivered.
    ready: VecDeque<TimedEvent>,
    /// It waits until the events before it are delivered.
    error: Option<Diagnostic>,
}

impl Log {
    /// Reads as far as the first event of each input, or everything if it is to be sorted. With no
    /// inputs, the log is empty. An error comes after the warnings that were given before it.
    pub fn open(
        inputs: impl IntoIterator<Item = Input>,
        options: Options,
    ) -> Result<Self, Diagnostics> {
        let mut log = Self::default();
        let opened = log.open_tracks(inputs.into_iter().collect(), &options, false);
        match opened.and_then(|()| log.check_one_session()).and_then(|()| log.begin()) {
            Ok(()) => Ok(log),
            Err(error) => {
                log.report_skipped();
                Err(log.after_warnings(error))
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
        } else if !self.is_over {
            let read = self.read(events);
            self.is_over |= read.is_err();
            if self.is_over {
                self.report_skipped();
                self.error = read.and_then(|()| self.check_end()).err();
            }
        }
        self.error.take_if(|_| events.len() == before).map_or(Ok(()), Err)
    }

    /// The date of tick 0, if the log has dates.
    pub fn start_date(&self) -> Option<ZonedDateTime> {
        self.origin.date.clone()
    }

    /// What tick 0 is, if it is a date or a time of day.
    pub fn tick_zero(&self) -> Option<String> {
        let Origin { date, time_of_day, .. } = &self.origin;
        if let Some(date) = date {
            return Some(date.timestamp().display_with_offset(date.offset()).to_string());
        }
        let since_midnight = SignedDuration::from_nanos((*time_of_day)?.try_into().ok()?);
        Some(jiff::civil::Time::midnight().wrapping_add(since_midnight).to_string())
    }

    /// The observations since the last call, if [`Options::observations`] asks for them.
    pub fn take_observations(&mut self) -> Vec<Observation> {
        std::mem::take(&mut self.observations)
    }

    /// The counts of what has been skipped so far, for a caller that stops before the end. At the
    /// end, they are among the warnings instead.
    pub fn skipped_so_far(&self) -> Diagnostics {
        if self.is_over { Diagnostics::default() } else { self.skipped() }
    }

    /// The latest time that an input gives after an [`END_MARK`](crate::END_MARK). Ask once the log is read.
    pub fn stated_end(&self) -> Option<Tick> {
        self.stated_ends().flatten().max()
    }

    fn stated_ends(&self) -> impl Iterator<Item = Result<Tick, Diagnostic>> {
        self.tracks.iter().filter_map(|track| {
            let end = track.reader.marks().end?;
            if track.context.clock.is_dated() || self.origin.time_of_day == Some(track.zero) {
                return Some(self.tick_of(end).map_err(|error| error.in_file(&track.name)));
            }
            // As the rows do, it counts from the recorder's own zero.
            let nanos = Moment::at(end.tick).nanos() - track.zero;
            Some(Ok(Moment::after(nanos).unwrap_or_default().tick))
        })
    }

    /// The tick at which a run of this log is to end.
    pub fn tick_of(&self, until: Until) -> Result<Tick, Diagnostic> {
        self.origin.tick_of(until)
    }

    /// How each input was understood, as far as it has been read.
    pub fn readings(&self) -> Vec<Reading> {
        self.tracks.iter().map(Track::reading).collect()
    }

    /// An error of this log, after the warnings that came before it.
    pub fn after_warnings(&mut self, error: Diagnostic) -> Diagnostics {
        let mut all = self.take_warnings();
        all.push(error);
        all
    }

    /// The warnings since the last call.
    pub fn take_warnings(&mut self) -> Diagnostics {
        let mut all = Diagnostics::default();
        let of_tracks = self.tracks.iter_mut().map(|track| &mut track.context.warnings);
        of_tracks.chain([&mut self.warnings]).for_each(|some| all.append(std::mem::take(some)));
        all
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
