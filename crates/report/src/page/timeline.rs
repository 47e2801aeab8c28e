//! The journal, as the page's timeline reads it.

use indexmap::IndexSet;
use kennel_dog::{StepText, Tone};
use kennel_ir::{Origin, Power, StateId, StateName, Step, StepKind, Tick};
use serde::Serialize;

use super::embed::Packed;
use super::words::safe;
use crate::Recording;
use crate::recording::files::RecordedFiles;
use crate::recording::journal::Entry;
use crate::recording::scene::{self, Fact};

#[derive(Serialize)]
pub(super) struct Timeline {
    end: u64,
    lanes: Vec<String>,
    /// For each row: the ticks since the row before, and its place in `notes`.
    rows: Packed,
    notes: IndexSet<Note>,
    /// From the last tick of one stretch to the first of the next, where stretches are left out.
    gaps: Vec<[u64; 2]>,
    /// It has one stretch in this many.
    #[serde(skip)]
    stride: u64,
}

/// What a row means to the page.
#[derive(Default, PartialEq, Eq, Hash, Serialize)]
struct Note {
    /// Its line in the list of steps.
    #[serde(skip_serializing_if = "Option::is_none")]
    says: Option<LineView>,
    /// The name of an event of the log.
    #[serde(skip_serializing_if = "Option::is_none")]
    event: Option<String>,
    /// The file and the arc that were taken, or taught.
    #[serde(skip_serializing_if = "Option::is_none")]
    arc: Option<(usize, usize)>,
    /// Whether its arc enters no state.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    continues: bool,
    /// What lanes show from here on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sets: Vec<(usize, Option<Shown>)>,
}

/// A [`StepText`] as an array, since there are thousands: tone, event, file, change, text and aside.
#[derive(PartialEq, Eq, Hash, Serialize)]
struct LineView(&'static str, String, String, Option<(StateName, StateName)>, String, String);

#[derive(PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
enum Shown {
    Word { word: String },
    State { file: usize, state: StateId, active: bool },
}

impl Timeline {
    pub(super) fn new(recording: &Recording, halvings: u32) -> Self {
        let (journal, recorded) = (&recording.recorder.journal, &recording.recorder.recorded);
        let mut timeline = Self {
            end: recording.dog().now().0,
            lanes: recorded.lanes.iter().map(safe).collect(),
            rows: Packed::default(),
            notes: IndexSet::new(),
            gaps: Vec::new(),
            stride: journal.stride << halvings,
        };
        let mut places = vec![None; journal.entries.len()];
        let (mut before, mut expected) = (Tick::ZERO, 0);
        for stretch in journal.stretches(timeline.stride) {
            if let Some((first, _)) = stretch.rows.first().filter(|_| stretch.number != expected) {
                timeline.gaps.push([before.0, first.0]);
            }
            for &(tick, entry) in &stretch.rows {
                let note = || Note::new(journal.entries[entry].clone(), recorded);
                let note =
                    *places[entry].get_or_insert_with(|| timeline.notes.insert_full(note()).0);
                timeline.rows.push((tick - before).0);
                timeline.rows.push(note as u64);
                before = tick;
            }
            expected = stretch.number + 1;
        }
        timeline
    }

    pub(super) fn omission(&self) -> Option<String> {
        (!self.gaps.is_empty()).then(|| {
            format!(
                "The run is too long to keep every step. The timeline has evenly spaced stretches \
                 of it, one in every {}. The counts are of the whole run.",
                self.stride
            )
        })
    }
}

impl Note {
    fn new(entry: Entry, recorded: &RecordedFiles) -> Self {
        let (file_set, kind) = match entry {
            Entry::Shows { lane, fact } => {
                return Self { sets: vec![(lane, Shown::new(fact))], ..Self::default() };
            }
            Entry::Step { file_set, kind } => (&recorded.file_sets[file_set], kind),
        };
        let step = Step { tick: Tick::ZERO, kind };
        let files = &file_set.repertoire;
        let continues = matches!(&step.kind, StepKind::Transition(taken) if files.tables().arc(taken.arc).continues);
        let line = StepText::of(&step, files).map(|mut line| {
            if continues {
                line.aside += if line.aside.is_empty() { "continue" } else { "; continue" };
            }
            LineView::new(line, StepText::states(&step, files))
        });
        let told = scene::told_by(&step.kind, file_set);
        let sets = told.map(|(lane, fact)| (lane, Shown::new(fact))).collect();
        let mut note = Self { says: line, sets, continues, ..Self::default() };
        match step.kind {
            StepKind::Transition(transition) => {
                note.arc = Some(file_set.place(transition.file, transition.arc));
            }
            StepKind::Learn(lesson) => note.arc = Some(file_set.place(lesson.file, lesson.arc)),
            StepKind::Sensed { event, origin: Origin::Log, .. }
            | StepKind::Ignored { event, power: Power::Off | Power::Paused } => {
                note.event = Some(safe(event));
            }
            _ => {}
        }
        note
    }
}

impl LineView {
    fn new(line: StepText, states: Option<(StateName, StateName)>) -> Self {
        let tone = match line.tone {
            Tone::Response => "response",
            Tone::Plain => "plain",
            Tone::Faint => "faint",
            Tone::Lesson => "lesson",
            Tone::Milestone => "milestone",
        };
        let [event, file, text, aside] = [line.event, line.file, line.text, line.aside].map(safe);
        Self(tone, event, file, states, text, aside)
    }
}

impl Shown {
    fn new(fact: Fact) -> Option<Self> {
        match fact {
            Fact::Nothing => None,
            Fact::Word(word) => Some(Self::Word { word: safe(word) }),
            Fact::State { file, state, is_active } => {
                Some(Self::State { file, state, active: is_active })
            }
        }
    }
}
