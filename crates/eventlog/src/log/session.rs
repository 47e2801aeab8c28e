//! A log read whole, as one run for each of its sessions.

use std::collections::VecDeque;
use std::sync::Arc;

use jiff::ZonedDateTime;
use kennel_ir::{Tick, TimedEvent};
use kennel_text::{Diagnostic, Diagnostics};

use super::Log;
use crate::input::Input;
use crate::observation::{Observation, UNSEEN};
use crate::options::Options;
use crate::row::{Meaning, Record, Signal};
use crate::start::{Origin, Until};
use crate::time::{Moment, Time};
use crate::track::Track;

/// One run of a dog, and what it was seen to do.
#[derive(Clone, Debug, Default)]
pub struct Session {
    /// BORIS's observation, or the value under `--session-column`.
    pub name: Option<String>,
    /// From the session's own tick 0.
    pub events: Vec<TimedEvent>,
    /// The input and the line of each of the events.
    pub event_lines: Vec<(Arc<str>, u32)>,
    /// What the dog was seen to play.
    pub observations: Vec<Observation>,
    /// When nobody watched.
    pub unseen: Vec<Unseen>,
    /// See [`Log::stated_end`].
    pub stated_end: Option<Tick>,
    origin: Origin,
}

/// A row `[unseen]`: nobody watched from there to the next row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unseen {
    /// The tick of the row.
    pub from: Tick,
    /// The tick of the next row, if there is one.
    pub to: Option<Tick>,
    /// Whether no row comes before it, so that the dog was already running.
    pub is_first_row: bool,
    /// Its line.
    pub line: u32,
}

impl Session {
    /// Reads the inputs whole, and gives their sessions and the warnings. Sessions of one name in
    /// several inputs are merged by time, and so are the inputs that name none.
    pub fn read_all(
        inputs: impl IntoIterator<Item = Input>,
        options: &Options,
    ) -> Result<(Vec<Self>, Diagnostics), Diagnostics> {
        let (mut log, options) =
            (Log::default(), Options { observations: true, ..options.clone() });
        let mut inputs = Vec::from_iter(inputs);
        if options.lexicon.plays_anything {
            find_stimuli(&mut inputs, &options)?;
        }
        let opened = log.open_tracks(inputs, &options, true);
        let sessions = opened.and_then(|()| Self::part(&mut log, options.tolerance));
        log.report_skipped();
        match sessions {
            Ok(sessions) => Ok((sessions, log.take_warnings())),
            Err(error) => Err(log.after_warnings(error)),
        }
    }

    /// See [`Log::start_date`].
    pub fn start_date(&self) -> Option<ZonedDateTime> {
        self.origin.date.clone()
    }

    /// See [`Log::tick_of`].
    pub fn tick_of(&self, until: Until) -> Result<Tick, Diagnostic> {
        self.origin.tick_of(until)
    }

    fn part(log: &mut Log, tolerance: Tick) -> Result<Vec<Self>, Diagnostic> {
        let mut names =
            Vec::from_iter(log.session_names().iter().map(|&name| Some(name.to_owned())));
        // Beside one session, an input that names none belongs to it. Beside several, it is a run of its own.
        let is_unnamed = |track: &Track| track.context.sessions.names.is_empty();
        if names.is_empty() || (names.len() > 1 && log.tracks.iter().any(is_unnamed)) {
            names.push(None);
        }
        let places: foldhash::HashMap<_, _> = names.iter().flatten().zip(0..).collect();
        let for_each_track = || Vec::from_iter(log.tracks.iter().map(|_| VecDeque::new()));
        let mut parts = Vec::from_iter(names.iter().map(|_| for_each_track()));
        for (index, track) in log.tracks.iter_mut().enumerate() {
            for record in std::mem::take(&mut track.context.records) {
                let name = track.context.sessions.names.get(record.session as usize);
                parts[name.map_or(names.len() - 1, |name| places[name])][index].push_back(record);
            }
        }
        let files = Vec::from_iter(log.tracks.iter().map(|track| Arc::from(track.name.as_str())));
        let mut sessions = Vec::new();
        for (name, mut part) in names.into_iter().zip(parts) {
            part.iter_mut().for_each(|own| sort_close_rows(own.make_contiguous(), tolerance));
            log.tracks.iter_mut().zip(part).for_each(|(track, own)| track.context.records = own);
            let mut session = Self { name, ..Self::default() };
            log.event_rows = Some(Vec::new());
            log.begin()?;
            while !log.is_over {
                log.read(&mut session.events)?;
            }
            let rows = log.event_rows.take().into_iter().flatten();
            session.event_lines =
                rows.map(|(track, line)| (Arc::clone(&files[track]), line)).collect();
            session.add_observations(&std::mem::take(&mut log.observations));
            (session.origin, session.stated_end) = (log.origin.clone(), log.stated_end());
            sessions.push(session);
        }
        log.check_end().map(|()| sessions)
    }

    fn add_observations(&mut self, rows: &[Observation]) {
        for (index, row) in rows.iter().enumerate() {
            if !row.is_unseen() {
                self.observations.push(row.clone());
                continue;
            }
            let next_event = self.events.get(row.events_before as usize).map(|event| event.tick);
            let is_in_row = |other: &&Observation| {
                (other.tick, other.line, &other.file) == (row.tick, row.line, &row.file)
            };
            let own_notes = rows[index + 1..].iter().take_while(is_in_row).count();
            let next_note = rows.get(index + 1 + own_notes).map(|next| next.tick);
            let mut gap = Unseen {
                from: row.tick,
                to: next_event.into_iter().chain(next_note).min(),
                is_first_row: index == 0 && row.events_before == 0,
                line: row.line,
            };
            // What the row itself notes was seen, so it parts the time before from the time after.
            if gap.is_first_row && own_notes > 0 {
                self.unseen.push(Unseen { to: Some(row.tick), ..gap });
                gap.is_first_row = false;
            }
            self.unseen.push(gap);
        }
    }
}

/// Where any input marks its actions, all else is a stimulus, but for a coder's labels. A mark may
/// come long after the first unknown name, so this looks ahead. Errors are left to the real reading.
fn find_stimuli(inputs: &mut [Input], options: &Options) -> Result<(), Diagnostic> {
    let (is_alone, mut has_labels) = (inputs.len() == 1, Vec::new());
    for input in inputs.iter_mut() {
        let mut track = Track::open(input.preview()?, options, is_alone).ok();
        input.has_only_stimuli = track.as_mut().is_some_and(Track::marks_its_actions);
        has_labels.push(track.is_some_and(|track| track.context.names.has_labels));
    }
    let has_marks = inputs.iter().any(|input| input.has_only_stimuli);
    for (input, has_labels) in inputs.iter_mut().zip(has_labels) {
        input.has_only_stimuli |= has_marks && !has_labels;
    }
    Ok(())
}

/// Sorts the rows up to the first that falls by more than the tolerance, which is refused later.
fn sort_close_rows(records: &mut [Record], tolerance: Tick) {
    let (tolerance, mut latest, mut earliest) =
        (Moment::at(tolerance).nanos(), Time::MIN, Time::MIN);
    let close = records.iter().take_while(|record| {
        // These mean something only in their place, so no row changes places with them.
        let is_fixed = match &record.signal {
            Signal::Point(Meaning::Observation(action)) => **action == *UNSEEN,
            signal => matches!(signal, Signal::Sample(_)),
        };
        latest = latest.max(record.time);
        earliest = earliest.max(if is_fixed { latest } else { latest - tolerance });
        record.time >= earliest
    });
    let count = close.count();
    records[..count].sort_by_key(|record| record.time);
}
