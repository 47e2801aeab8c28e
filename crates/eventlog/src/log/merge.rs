//! The inputs of a log as one stream, in the order of their true times. Of equal times, an earlier
//! input comes first.

use std::cmp::Reverse;
use std::sync::Arc;

use kennel_ir::{Tick, TimedEvent};
use kennel_text::{Diagnostic, Diagnostics};

use super::{BATCH, Log};
use crate::bouts::{Bouts, RowId};
use crate::input::Input;
use crate::limits;
use crate::observation::Observation;
use crate::options::{Options, Role};
use crate::record_error::{argument, listed, quoted, sorted};
use crate::row::{Meaning, Record, Signal};
use crate::start;
use crate::time::Moment;
use crate::track::Track;

/// How far a log is read on, once it has shown a second session, to list the others.
const ROWS_TO_LIST_SESSIONS: usize = 1_000_000;

impl Log {
    /// Reads the start of each input, or all of it if it `is_whole`.
    pub(super) fn open_tracks(
        &mut self,
        inputs: Vec<Input>,
        options: &Options,
        is_whole: bool,
    ) -> Result<(), Diagnostic> {
        self.lexicon = Arc::new(options.lexicon.clone());
        let is_alone = inputs.len() == 1;
        for input in inputs {
            self.tracks.push(Track::open(input, options, is_alone)?);
        }
        self.tracks.iter_mut().try_for_each(|track| track.read_start(is_whole))
    }

    /// Begins a run with the records that the tracks hold.
    pub(super) fn begin(&mut self) -> Result<(), Diagnostic> {
        self.origin = start::settle(&mut self.tracks)?;
        self.bouts = Bouts::new(Arc::clone(&self.lexicon));
        self.waiting = (0..self.tracks.len()).rev().collect();
        self.tracks.iter_mut().for_each(|track| track.latest = Default::default());
        (self.delivered, self.events_before, self.is_over) = Default::default();
        Ok(())
    }

    /// The names of the sessions of all inputs, each once.
    pub(super) fn session_names(&self) -> Vec<&str> {
        let all = self.tracks.iter().flat_map(|track| &track.context.sessions.names);
        let mut seen = foldhash::HashSet::default();
        all.map(String::as_str).filter(|&name| seen.insert(name)).collect()
    }

    /// Refuses a log of several sessions, and lists them.
    pub(super) fn check_one_session(&mut self) -> Result<(), Diagnostic> {
        if self.session_names().len() < 2 {
            return Ok(());
        }
        for track in &mut self.tracks {
            for _ in 0..ROWS_TO_LIST_SESSIONS {
                track.context.records.clear();
                if track.context.sessions.names.is_empty() || track.read().is_ok_and(|more| !more) {
                    break;
                }
            }
        }
        let names = self.session_names();
        let track = self.tracks.iter().max_by_key(|track| track.context.sessions.names.len());
        let (file, column) =
            track.map_or(("", ""), |track| (&track.name, &track.context.sessions.column));
        let (count, all) = (names.len(), listed(&names));
        let message = format!("there are {count} sessions, which are never blended: {all}");
        let choice = argument(&format!("{column}={}", names[0]));
        let hint = format!("choose one, as in --where {choice}; `match` and `fit` take them all");
        Err(Diagnostic::error(message).hint(hint).in_file(file))
    }

    /// Appends a batch of events, or those that come before an error.
    pub(super) fn read(&mut self, events: &mut Vec<TimedEvent>) -> Result<(), Diagnostic> {
        let read = self.fill_batch();
        self.events_before += self.batch.len() as u64;
        self.has_results |= !self.batch.is_empty();
        match events.is_empty() {
            true => std::mem::swap(events, &mut self.batch),
            false => events.append(&mut self.batch),
        }
        read
    }

    /// Gathers about [`BATCH`] events. It waits for an input only while it has none.
    fn fill_batch(&mut self) -> Result<(), Diagnostic> {
        while self.batch.len() < BATCH && !self.is_over {
            let is_alone = self.due.is_empty() && self.waiting.len() == 1;
            let (moment, index) = if let Some(&index) = self.waiting.last() {
                let track = &mut self.tracks[index];
                if track.context.records.is_empty() {
                    if is_alone && self.bouts.is_idle() {
                        track.read_plain(&mut self.batch);
                        self.delivered = self.delivered.max(track.latest.tick);
                    }
                    let count = self.batch.len();
                    if count >= BATCH || (count > 0 && !track.reader.is_ready()) {
                        break;
                    }
                    let sessions = track.context.sessions.names.len();
                    if !track.read()? {
                        self.waiting.pop();
                    } else if track.context.sessions.names.len() > sessions {
                        self.check_one_session()?;
                    }
                }
                let Some(moment) = self.tracks[index].next_moment()? else { continue };
                if !is_alone {
                    self.due.push(Reverse((moment, index)));
                    self.waiting.pop();
                    continue;
                }
                (moment, index)
            } else if let Some(Reverse(first)) = self.due.pop() {
                self.waiting.push(first.1);
                first
            } else {
                return self.end_bouts();
            };
            if let Some(record) = self.tracks[index].context.records.pop_front() {
                self.deliver(index, moment, record)?;
            }
        }
        Ok(())
    }

    fn deliver(&mut self, track: usize, now: Moment, record: Record) -> Result<(), Diagnostic> {
        let Record { mut signal, position, .. } = record;
        let row = (track, position);
        if self.bouts.is_idle()
            && self.event_rows.is_none()
            && let Signal::Point(Meaning::Event(event)) = signal
        {
            self.move_on(now.tick, row)?;
            self.batch.push(TimedEvent { tick: now.tick, event });
            return Ok(());
        }
        self.end_bouts_by(now)?;
        if let Signal::Edge(edge) = &mut signal {
            edge.end = edge.end.map(|end| end - self.tracks[track].zero);
        }
        match self.bouts.hear(signal, now, row) {
            Ok(()) => self.take_results(now.tick, row),
            Err(fault) if fault.is_doubt => Err(self.tracks[track].at(fault.diagnostic, position)),
            Err(fault) => self.bad_row(fault.diagnostic, row),
        }
    }

    fn bad_row(&mut self, error: Diagnostic, (track, position): RowId) -> Result<(), Diagnostic> {
        let error = self.tracks[track].at(error, position);
        self.tracks[track].context.skipped.bad_row(error)
    }

    fn take_results(&mut self, tick: Tick, row: RowId) -> Result<(), Diagnostic> {
        self.move_on(tick, row)?;
        let Track { name, context, .. } = &mut self.tracks[row.0];
        for meaning in self.bouts.results.drain(..) {
            match meaning {
                Meaning::Event(event) => {
                    self.batch.push(TimedEvent { tick, event });
                    self.event_rows.iter_mut().for_each(|rows| rows.push(row));
                }
                Meaning::Observation(action) if context.wants_observations => {
                    self.has_results = true;
                    self.observations.push(Observation {
                        tick,
                        action: action.into(),
                        file: name.clone(),
                        line: row.1,
                        events_before: self.events_before + self.batch.len() as u64,
                    });
                }
                Meaning::Observation(_) => context.skipped.has_observations = true,
            }
        }
        Ok(())
    }

    fn end_bouts_by(&mut self, now: Moment) -> Result<(), Diagnostic> {
        while let Some((end, row)) = self.bouts.end_next(now) {
            self.take_results(end.tick, row)?;
        }
        Ok(())
    }

    fn end_bouts(&mut self) -> Result<(), Diagnostic> {
        self.end_bouts_by(Moment::NEVER)?;
        self.is_over = true;
        let endless = || Diagnostic::error("this press begins, but never stops");
        self.bouts.held_presses().into_iter().try_for_each(|row| self.bad_row(endless(), row))
    }

    fn move_on(&mut self, tick: Tick, (track, position): RowId) -> Result<(), Diagnostic> {
        let gap = tick - std::mem::replace(&mut self.delivered, tick);
        if gap > limits::GAP {
            return Err(self.tracks[track].at(too_long(gap), position));
        }
        Ok(())
    }

    /// Once all is delivered: whether the flags have met what they were given for, and anything is left.
    pub(super) fn check_end(&mut self) -> Result<(), Diagnostic> {
        self.stated_ends().try_for_each(|end| end.map(drop))?;
        let contexts = || self.tracks.iter().map(|track| &track.context);
        let rules = || contexts().flat_map(|context| context.names.rules.uses());
        let used = foldhash::HashSet::from_iter(
            rules().filter(|&(_, is_used)| is_used).map(|(rule, _)| rule),
        );
        let unused = sorted(rules().map(|(rule, _)| rule).filter(|rule| !used.contains(rule)));
        if !unused.is_empty() {
            let message = format!("--map never matched: {}", listed(unused));
            let hint = "`kennel log stats` lists the names in a log";
            self.warnings.push(Diagnostic::warning(message).hint(hint));
        }
        let wanted = contexts().take(1).flat_map(|context| context.settings.wanted(Role::Where));
        for (index, column) in wanted.filter(|column| !column.is_from_layout).enumerate() {
            let fates = || contexts().filter_map(|context| context.skipped.filters.get(&index));
            let Some((value, true)) = &column.filter else { continue };
            if !fates().any(|&(was_met, _)| was_met) {
                let filter = quoted(&format!("{}={value}", column.name));
                let hint = match fates().next() {
                    Some((_, others)) => format!("the column has {}", listed(others)),
                    None => "no row of a table or of JSON has this column".to_owned(),
                };
                return Err(Diagnostic::error(format!("--where {filter} never matched")).hint(hint));
            }
        }
        // The parts of a bag may be named one by one, and some hold nothing.
        let is_emptied = |track: &&Track| {
            let may_be_empty = track.context.has_signals || track.reader.noun() == "message";
            track.context.has_rows && !(self.has_results && may_be_empty)
        };
        let emptied = self.tracks.iter().find(is_emptied);
        emptied
            .map_or(Ok(()), |track| Err(track.context.skipped.nothing_left().in_file(&track.name)))
    }

    /// The counts of all that has been skipped.
    pub(super) fn skipped(&self) -> Diagnostics {
        let mut all = Diagnostics::default();
        self.tracks
            .iter()
            .for_each(|track| all.append(track.context.skipped.warnings(&track.name)));
        all
    }

    /// Adds those counts to the warnings, as reading ends.
    pub(super) fn report_skipped(&mut self) {
        self.warnings.append(self.skipped());
    }
}

#[cold]
fn too_long(gap: Tick) -> Diagnostic {
    let (days, limit) = (gap.0 / Tick::DAY.0, limits::GAP.0);
    let message = format!(
        "the gap of {days} days before this event is more than the limit of a year ({limit} ticks)"
    );
    Diagnostic::error(message)
        .hint("the times may be in another unit: name it with --time-unit s|ms|us|ns")
}
