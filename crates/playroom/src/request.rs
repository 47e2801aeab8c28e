//! What the page can ask of a running pet, and the debugger's command for each.

use std::collections::BTreeMap;

use kennel_debugger::{Command, Motion};
use kennel_dog::{Dog, Input};
use kennel_ir::{Event, Field, FileId, StateId, Symbol, Tick};
use kennel_matching::{Goal, Preference};
use kennel_session::history::{ArcName, Breakpoint, Change, History};
use serde::Deserialize;

use crate::controls;
use crate::failure::Result;

page_types! {
    /// Files go by name. States and arcs go by their numbers within their file, as in the views.
    #[derive(Deserialize)]
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub(crate) enum Request {
        /// Time passes. A fast clock stops when the pet grows.
        Clock { ticks: u64, is_fast: bool, wants_save: bool },
        /// The page was hidden for this long.
        Return { away_ms: u64 },
        Send { event: String, #[serde(default)] fields: BTreeMap<String, f64> },
        /// A press on the head.
        Press { ms: u32 },
        /// What was typed at the console.
        Line { line: String },
        Next,
        Back,
        /// To the end of a tick, or to just after the nth of its listed steps.
        Seek { tick: u64, step: Option<usize> },
        /// To the furthest moment played.
        Now,
        Why { file: Option<String> },
        Break { file: String, state: u32 },
        Delete { numbers: Vec<usize> },
        Force { file: String, arc: usize },
        Unforce,
        Find { file: String, state: u32 },
        Follow,
    }
}

impl Request {
    /// A line is left to the debugger, and an absence to the room, so they have none.
    pub(crate) fn command(&self, history: &History) -> Result<Option<Command>> {
        let (dog, tables) = (history.dog(), history.dog().tables());
        let send = |event| Command::Move(Motion::Apply(Input::Event(event)));
        let state_of = |file: &str, state| -> Result<_> {
            let table = tables.file(running(dog, file)?);
            Ok((table.name, table.name_of(StateId(state))))
        };
        Ok(Some(match *self {
            Self::Line { .. } | Self::Return { .. } => return Ok(None),
            Self::Clock { ticks, is_fast, .. } => {
                Command::Move(Motion::Clock { ticks: Tick(ticks), stops_at_evolution: is_fast })
            }
            Self::Send { ref event, ref fields } => {
                let field = |(name, &value): (&String, _)| Field { name: Symbol::new(name), value };
                let fields = fields.iter().filter(|(_, value)| value.is_finite()).map(field);
                send(Event::with_fields(event.parse()?, fields.collect()))
            }
            Self::Press { ms } => send(controls::press(dog, ms).ok_or("it feels no touch")?),
            Self::Next => Command::Move(Motion::Next(1)),
            Self::Back => Command::Move(Motion::Back(1)),
            Self::Seek { tick, step: None } => Command::Move(Motion::Seek(Tick(tick))),
            Self::Seek { tick, step: Some(step) } => {
                Command::Move(Motion::SeekStep(Tick(tick), step, kennel_report::is_listed))
            }
            Self::Now => Command::Move(Motion::Seek(history.frontier())),
            Self::Why { ref file } => Command::Why(file.as_deref().map(Symbol::new)),
            Self::Break { ref file, state } => {
                let (file, state) = state_of(file, state)?;
                Command::Break(Breakpoint::State { file: Some(file), state })
            }
            Self::Delete { ref numbers } => Command::Delete(numbers.clone()),
            Self::Force { ref file, arc } => {
                let patterns = tables.patterns_of(running(dog, file)?);
                let found = patterns.flat_map(|pattern| tables.arcs_of(pattern)).nth(arc);
                let (arc, _) = found.ok_or("that arc is gone")?;
                Command::Force(Change::ForceArc(ArcName::of(tables, arc)))
            }
            Self::Unforce => Command::Force(Change::Unforce),
            Self::Find { ref file, state } => {
                let (file, state) = state_of(file, state)?;
                Command::Find(Goal::State(format!("{file}:{state}")), Preference::FewestEvents)
            }
            Self::Follow => Command::Follow,
        }))
    }
}

fn running(dog: &Dog, file: &str) -> Result<FileId> {
    Ok(dog.tables().find(file).ok_or_else(|| format!("{file} does not run at this moment"))?)
}
