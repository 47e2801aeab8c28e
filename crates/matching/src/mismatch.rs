//! Where the tables and the observations part.

use std::collections::BTreeMap;

use kennel_dog::Dog;
use kennel_ir::{Action, ArcId, StateId, Symbol, Tick};
use serde::Serialize;

use crate::Study;

/// The first line that nothing explains without a slip.
#[derive(Clone, Debug, Serialize)]
pub struct Mismatch {
    /// The log of the observation. There is none if all were explained, but the dog would then have
    /// played something that no line notes.
    pub file: Option<String>,
    /// Its line.
    pub line: Option<u32>,
    /// Its time, or else that of the action that no line notes.
    pub tick: Tick,
    /// As it was written.
    pub action: Option<String>,
    /// Says so if no file plays that action at all, and what may have been meant.
    pub hint: Option<String>,
    /// The actions that the dog could have played then, in alphabetical order.
    pub could_play: Vec<Action>,
    /// The states that it could have been in.
    pub states: Vec<FileState>,
    /// The arcs of [`could_play`](Self::could_play).
    pub arcs: Vec<Play>,
    /// What it would have played earlier, which no line notes. Empty unless no action may be missed.
    pub unnoted: Vec<Play>,
}

/// A state of a file.
#[derive(Clone, Debug, Serialize)]
pub struct FileState {
    /// The file's name.
    pub file: Symbol,
    /// The state.
    pub state: StateId,
    /// Its name, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<&'static str>,
    /// The file's path.
    pub source: String,
    /// The state's line, unless it is not defined.
    pub line: Option<u32>,
}

/// An arc that plays an action.
#[derive(Clone, Debug, Serialize)]
pub struct Play {
    /// The action.
    pub action: Action,
    /// When it could have begun.
    pub tick: Tick,
    /// The condition of its pattern.
    pub condition: String,
    /// The file's path.
    pub source: String,
    /// The arc's line.
    pub line: u32,
}

/// What the runs did about the observation that none explains.
#[derive(Default)]
pub(crate) struct MismatchBuilder {
    states: BTreeMap<(Symbol, StateId), FileState>,
    /// By whether it was in time for the observation, and by its arc. With each, how far from the
    /// observation it was.
    plays: BTreeMap<(bool, Action, Symbol, u32), (u64, Play)>,
}

impl MismatchBuilder {
    pub(crate) fn add_states(&mut self, dog: &Dog) {
        let engine = dog.engine();
        for (file, table) in dog.tables().files().filter(|&(file, _)| engine.is_active(file)) {
            let state = engine.state(file);
            self.states.entry((table.name, state)).or_insert_with(|| FileState {
                file: table.name,
                state,
                name: table.name_of(state).word(),
                source: dog.repertoire().source(file).name().to_owned(),
                line: table.state(state).map(|state| state.span.line),
            });
        }
    }

    /// `off` is how far it is from the observation, if it is in time for that.
    pub(crate) fn add_play(
        &mut self,
        dog: &Dog,
        (arc, action): (ArcId, Action),
        tick: Tick,
        off: Option<u64>,
    ) {
        let (tables, pattern) = (dog.tables(), dog.tables().pattern_of(arc));
        let (file, line) = (tables.file_of(pattern), tables.arc(arc).span.line);
        let (key, off) = ((off.is_some(), action, tables.file(file).name, line), off.unwrap_or(0));
        if self.plays.get(&key).is_none_or(|&(nearest, _)| off < nearest) {
            let condition = tables.pattern(pattern).condition.to_string();
            let source = dog.repertoire().source(file).name().to_owned();
            self.plays.insert(key, (off, Play { action, tick, condition, source, line }));
        }
    }

    /// `note` is the observation, if one was left.
    pub(crate) fn build(self, study: &Study, note: Option<usize>) -> Mismatch {
        let (arcs, unnoted): (Vec<_>, Vec<_>) = self.plays.into_iter().partition(|(key, _)| key.0);
        let [arcs, unnoted] =
            [arcs, unnoted].map(|all| Vec::from_iter(all.into_iter().map(|(_, (_, play))| play)));
        let mut could_play = Vec::from_iter(arcs.iter().map(|play| play.action));
        could_play.dedup();
        let row = note.map(|note| &study.sheet.notes[note]);
        let tick = row.map(|row| row.tick).or(unnoted.iter().map(|play| play.tick).max());
        Mismatch {
            file: row.map(|row| row.file.to_string()),
            line: row.map(|row| row.line),
            tick: tick.unwrap_or_default(),
            action: note.map(|note| study.sheet.label(note).text.clone()),
            hint: note.and_then(|note| unknown_action(study, note)),
            could_play,
            states: self.states.into_values().collect(),
            arcs,
            unnoted,
        }
    }
}

fn unknown_action(study: &Study, note: usize) -> Option<String> {
    let (actions, label) = (study.dog().repertoire().actions(), study.sheet.label(note));
    let names = || actions.iter().map(|action| action.name());
    let meant = kennel_text::did_you_mean(&label.text, names());
    let meant = meant.map_or(".".to_owned(), |meant| format!(": {meant}"));
    (!names().any(|name| label.matches(name)))
        .then(|| format!("No file plays {}{meant}", label.text))
}
