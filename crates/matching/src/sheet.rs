//! The rows of the logs: what was done to the dog, and what it was seen to play.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use kennel_dog::{Files, LoadError};
use kennel_eventlog::Session;
use kennel_ir::{Event, NamePattern, Tick};
use kennel_session::RunSpec;
use kennel_text::{Diagnostic, Diagnostics, joined};

use crate::Options;

/// The rows of all sessions, one session after another.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sheet {
    pub(crate) sessions: Vec<SessionRows>,
    /// Each is named by its place in `events`.
    pub(crate) stimuli: Vec<Row>,
    /// The observations. Each is named by its place in `labels`.
    pub(crate) notes: Vec<Row>,
    pub(crate) events: Vec<Event>,
    pub(crate) labels: Vec<Label>,
    /// Places in `events` and `labels`, by their texts.
    event_numbers: HashMap<String, u32>,
    label_numbers: HashMap<String, u32>,
}

/// One session: a run of the real dog, from its own tick 0.
#[derive(Clone, Debug)]
pub(crate) struct SessionRows {
    pub(crate) stimuli: Range<usize>,
    pub(crate) notes: Range<usize>,
    pub(crate) gaps: Vec<Gap>,
    pub(crate) end: Tick,
    pub(crate) date: Option<jiff::ZonedDateTime>,
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub(crate) file: Arc<str>,
    pub(crate) line: u32,
    pub(crate) name: u32,
    /// As it was written.
    pub(crate) tick: Tick,
    /// The first and the last tick in which it can have happened. Neither falls from row to row.
    pub(crate) from: Tick,
    pub(crate) to: Tick,
}

/// What an observation calls an action.
#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub(crate) text: String,
    patterns: Vec<NamePattern>,
}

/// A time for which nobody watched.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    /// There is none if the dog was already running when the sheet began.
    pub(crate) from: Option<Tick>,
    pub(crate) to: Tick,
    /// Whether the row that ends it is an observation, whose stimulus nobody need have seen.
    pub(crate) ends_with_note: bool,
}

impl Label {
    pub(crate) fn matches(&self, action: &str) -> bool {
        self.patterns.iter().any(|pattern| pattern.matches(action))
    }
}

impl Sheet {
    /// `sessions_of` reads the logs of a spec, merged by time.
    pub(crate) fn read(
        spec: &RunSpec,
        files: &dyn Files,
        options: &Options,
        warnings: &mut Diagnostics,
        sessions_of: impl Fn(&RunSpec) -> Result<(Vec<Session>, Diagnostics), LoadError>,
    ) -> Result<Self, LoadError> {
        let (mut sheet, mut named) = (Self::default(), BTreeSet::new());
        if let Some(log) = spec.logs.iter().find(|log| !named.insert(files.real(log))) {
            let error = Diagnostic::error(format!("{} is named twice", files.name(log)));
            return Err(LoadError::Request(error.hint("name it once, or its rows count double")));
        }
        for logs in spec.logs.chunks(if options.each { 1 } else { spec.logs.len().max(1) }) {
            let (mut spec, known) = (spec.clone(), sheet.notes.len());
            (spec.logs, spec.reading.tolerance) = (logs.to_vec(), options.slack());
            let (sessions, mut found) = sessions_of(&spec)?;
            for session in sessions {
                sheet.add(session, options).map_err(LoadError::Request)?;
            }
            if sheet.notes.len() == known {
                let names = joined(logs.iter().map(|log| files.name(log)));
                let hint = "write `42 play WAG`, or name a table's column with --action-column";
                let error = Diagnostic::error("nothing here says what the dog played");
                found.push(error.hint(hint).in_file(names));
                return Err(found.into());
            }
            warnings.append(found);
        }
        match sheet.sessions.is_empty() {
            true => Err(LoadError::Request(Diagnostic::error("there is no log to read"))),
            false => Ok(sheet),
        }
    }

    fn add(&mut self, session: Session, options: &Options) -> Result<(), Diagnostic> {
        refuse_overlap(&session)?;
        let until = options.until.map(|until| session.tick_of(until)).transpose()?;
        let date = session.start_date();
        let Session { events, event_lines, observations, unseen, stated_end, .. } = session;
        let last_event = events.last().map(|event| event.tick);
        let last_row = last_event.max(observations.last().map(|seen| seen.tick));
        let usual_end = last_row.map(|last| last + options.tolerance).max(stated_end);
        let end = until.or(usual_end).unwrap_or_default().min(Tick::MAX);
        let slack = options.slack();
        let row = |file, line, name, tick: Tick| Row {
            file,
            line,
            name,
            tick,
            from: tick - slack,
            to: end.min(tick + slack),
        };
        let (first_stimulus, first_note) = (self.stimuli.len(), self.notes.len());
        for (timed, (file, line)) in events.iter().zip(event_lines) {
            if timed.tick <= end {
                let name = self.number_of(&timed.event);
                self.stimuli.push(row(file, line, name, timed.tick));
            }
        }
        for seen in observations.iter().filter(|seen| seen.tick <= end) {
            let name = *self.label_numbers.entry(seen.action.clone()).or_insert_with(|| {
                self.labels.push(Label { text: seen.action.clone(), patterns: seen.patterns() });
                self.labels.len() as u32 - 1
            });
            let mut note = row(seen.file[..].into(), seen.line, name, seen.tick);
            if options.is_by_order() {
                let earlier = &events[..events.partition_point(|event| event.tick < seen.tick)];
                note.from = earlier.last().map_or(Tick::ZERO, |event| event.tick);
            }
            self.notes.push(note);
        }
        let gaps = unseen.iter().filter(|gap| gap.from <= end).map(|gap| {
            let to = gap.to.unwrap_or(Tick::NEVER);
            Gap {
                from: (!gap.is_first_row).then_some(gap.from),
                to,
                ends_with_note: events.binary_search_by_key(&to, |event| event.tick).is_err(),
            }
        });
        self.sessions.push(SessionRows {
            stimuli: first_stimulus..self.stimuli.len(),
            notes: first_note..self.notes.len(),
            gaps: gaps.collect(),
            end,
            date,
        });
        Ok(())
    }

    /// An event's place in `events`, where it is added if it is new.
    pub(crate) fn number_of(&mut self, event: &Event) -> u32 {
        *self.event_numbers.entry(event.to_string()).or_insert_with(|| {
            self.events.push(event.clone());
            self.events.len() as u32 - 1
        })
    }

    pub(crate) fn label(&self, note: usize) -> &Label {
        &self.labels[self.notes[note].name as usize]
    }

    pub(crate) fn event(&self, stimulus: usize) -> &Event {
        &self.events[self.stimuli[stimulus].name as usize]
    }

    /// For how many ticks somebody watched.
    pub(crate) fn watched_ticks(&self) -> f64 {
        let watched = |session: &SessionRows| {
            let length = |gap: &Gap| (gap.to.min(session.end) - gap.from.unwrap_or_default()).0;
            session.end.0.saturating_sub(session.gaps.iter().map(length).sum())
        };
        self.sessions.iter().map(watched).sum::<u64>().max(1) as f64
    }
}

/// Merging two days' sheets would give one dog the rows of both.
fn refuse_overlap(session: &Session) -> Result<(), Diagnostic> {
    let mut spans = BTreeMap::<&str, (Tick, Tick)>::new();
    for seen in &session.observations {
        spans.entry(&seen.file).or_insert((seen.tick, seen.tick)).1 = seen.tick;
    }
    for (event, (file, _)) in session.events.iter().zip(&session.event_lines) {
        if let Some((first, last)) = spans.get_mut(&**file) {
            (*first, *last) = (event.tick.min(*first), event.tick.max(*last));
        }
    }
    let mut spans = Vec::from_iter(spans);
    spans.sort_by_key(|&(_, span)| span);
    match spans.array_windows().find(|[(_, earlier), (_, later)]| later.0 <= earlier.1) {
        None => Ok(()),
        Some([(earlier, _), (later, _)]) => Err(Diagnostic::error(format!(
            "{earlier} and {later} both have observations, and their times overlap"
        ))
        .hint(
            "--each takes each as a run of its own; if they are of one run, join them in one file",
        )),
    }
}
