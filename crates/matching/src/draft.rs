//! A first behavior file, from a sheet alone.
//!
//! The sheet is cut into spells, from one row to the next. A spell's context is the row before it,
//! and the last stimulus that makes a lasting difference. Contexts whose spells look alike share a
//! state, and a state is divided where time changes what follows.

mod counts;
mod rows;
mod states;
mod structure;
mod trial;
mod writing;

use kennel_dog::{Files, LoadError};
use kennel_ir::EventName;
use kennel_session::RunSpec;
use kennel_text::{Diagnostics, counted};
use serde::Serialize;

use self::rows::Rows;
use self::states::Machine;
use self::structure::Role;
pub use self::trial::{ActionCount, HeldOut, Prediction};
use crate::progress::Meter;
use crate::sheet::Sheet;
use crate::text::{list, percent, table};
use crate::{OnProgress, Options};

/// What [`draft`] wrote. It serialises as `kennel fit --draft FILE --format json` prints it.
#[derive(Clone, Debug, Serialize)]
pub struct Draft {
    /// The behavior file.
    #[serde(skip)]
    pub text: String,
    /// What the user should know of the logs.
    #[serde(skip)]
    pub warnings: Diagnostics,
    /// Whether the caller stopped the work, so that the file is rougher than it could be.
    pub interrupted: bool,
    /// How many sessions the logs hold.
    pub sessions: usize,
    /// How many observations.
    pub observations: usize,
    /// How many states the file has.
    pub states: usize,
    /// The events that it waits for, and that only a pack can declare.
    pub own_events: Vec<EventName>,
    /// How often each action was seen, and how often the file plays it. The commonest comes first.
    pub actions: Vec<ActionCount>,
    /// How well drafts predict what they were not shown, if there is enough to hold any out.
    pub held_out: Option<HeldOut>,
}

/// Drafts a behavior file from the logs of `spec`. It reads them as for that spec's dog, but takes
/// nothing from its tables.
pub fn draft(
    spec: &RunSpec,
    files: &dyn Files,
    options: Options,
    on_progress: OnProgress,
) -> Result<Draft, LoadError> {
    let (meter, mut warnings) = (&mut Meter::new(on_progress, "drafting"), Diagnostics::default());
    let dog = spec.load(files, RunSpec::open_pack)?.dog;
    let sheet = Sheet::read(spec, files, &options, &mut warnings, |spec| {
        let mut reading = dog.repertoire().reading(spec.reading.clone());
        (reading.lexicon.plays_anything, reading.lexicon.actions) = (true, Vec::new());
        kennel_session::read_sessions(files, &spec.logs, &reading)
    })?;
    let rows = Rows::new(&sheet, options.tolerance);
    let mut machine = Machine::new(&rows, &Vec::from_iter(&rows.stretches), meter);
    let actions = trial::calibrate(&mut machine, &rows, meter)?;
    let held_out = trial::hold_out(&rows, meter);
    let mut own_events = machine.stimuli(&rows, |role| role != Role::Ignored);
    // The pack that the sheet is read for does not go with the draft.
    let aibo = kennel_eventlog::Lexicon::default().vocabulary;
    own_events.retain(|&name| !aibo.knows(name));
    let (sessions, observations) = (sheet.sessions.len(), sheet.notes.len());
    let text = format!(
        "{}, from {} in {}.\n\
         // It sums up what was seen. The animal's own rules may be quite different.\n\n{}",
        Draft::MARK,
        counted(observations, "observation"),
        counted(sessions, "session"),
        writing::text(&machine, &rows),
    );
    let (interrupted, states) = (meter.is_interrupted, machine.reachable().len());
    Ok(Draft {
        text,
        warnings,
        interrupted,
        sessions,
        observations,
        states,
        own_events,
        actions,
        held_out,
    })
}

impl Draft {
    /// How the file's first line begins.
    pub const MARK: &str = "// Drafted by kennel fit";

    /// A manifest that declares the [`own_events`](Self::own_events), for a draft with this name.
    pub fn manifest(&self, file: &str) -> String {
        let bases = std::collections::BTreeSet::from_iter(
            self.own_events.iter().map(|name| name.base().name()),
        );
        let events = String::from_iter(bases.iter().map(|name| format!("{name:?} = {{}}\n")));
        format!(
            "{}, for the events of a draft.\nformat = 2\nname = \"draft\"\nstandalone = true\n\n\
             [events]\n{events}\n[personalities.draft]\nfiles = [{file:?}]\n",
            crate::Fit::MANIFEST_MARK
        )
    }

    /// What the command prints, a line each. The lines hold names as users wrote them.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(
            self.interrupted.then(|| "Interrupted: this is the draft so far.".to_owned()),
        );
        lines.push(format!(
            "The draft has {}, from {} in {}.",
            counted(self.states, "state"),
            counted(self.observations, "observation"),
            counted(self.sessions, "session")
        ));
        let count = |ActionCount { action, seen, played }: &ActionCount| {
            [action.clone(), format!("seen {seen}"), format!("played {played:.0}")]
        };
        lines.push(String::new());
        lines.extend(list(
            "Replayed on the same stimuli, with no learning",
            self.actions.iter().map(count),
        ));
        lines.push(String::new());
        let Some(held_out) = &self.held_out else {
            lines.push("Nothing was held out to test it on.".to_owned());
            return lines;
        };
        lines.push(format!(
            "Each of {} parts of {} was held out in turn, and its actions foretold from the others:",
            held_out.parts,
            if held_out.by_session { "the sessions" } else { "the one session" },
        ));
        let row = |(model, prediction): (&str, Prediction)| {
            [model.to_owned(), percent(prediction.right), format!("{:.2}", prediction.bits)]
        };
        let models = [("the draft", held_out.draft), ("frequencies alone", held_out.frequencies)];
        let rows =
            table(["model", "named rightly", "bits of surprise for each action"], models.map(row));
        lines.extend(rows.into_iter().map(|row| format!("  {row}")));
        lines
    }
}
