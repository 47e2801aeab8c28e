//! `where`: all that the dog is at the present position.

use indexmap::IndexMap;
use kennel_dog::{Dog, DogState, Forced, Reading};
use kennel_ir::{FileId, NumberKind, Power, StateId};
use kennel_learning::Growth;
use kennel_session::history::History;
use kennel_text::{Diagnostic, counted};
use serde::Serialize;

use crate::force;
use crate::reply::Emphasis::Strong;
use crate::reply::Reply;

type ByName<T> = IndexMap<&'static str, T>;

/// Every file's state, as in the `end` record.
#[derive(Default, Serialize)]
pub(crate) struct States {
    states: ByName<StateId>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    state_names: ByName<&'static str>,
}

/// The record of a host's `where`, and what only a debugger knows.
#[derive(Serialize)]
struct WhereRecord {
    #[serde(flatten)]
    state: DogState,
    transitions: u64,
    /// From 1.
    forced: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    forced_action: Option<String>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "value")]
struct ValueRecord {
    name: &'static str,
    value: serde_json::Number,
}

impl States {
    pub(crate) fn of(dog: &Dog) -> Self {
        let mut all = Self::default();
        for (file, table) in dog.tables().files() {
            let (name, word) = (table.name.name(), dog.engine().state_name(file).word());
            all.states.insert(name, dog.engine().state(file));
            all.state_names.extend(word.map(|word| (name, word)));
        }
        all
    }
}

pub(crate) fn time(dog: &Dog) -> String {
    format!("tick {} ({})", dog.now().0, dog.now().clock())
}

pub(crate) fn reply(history: &History) -> Reply {
    let (dog, engine) = (history.dog(), history.dog().engine());
    let (levels, vocabulary) = (engine.levels(), dog.vocabulary());
    let transitions = history.summary().transitions();
    let (forced, forced_action) = match dog.forced() {
        Some(Forced::Arc(arc)) => (Some(arc + 1), None),
        Some(Forced::Action(action)) => (None, Some(action.text().to_owned())),
        None => (None, None),
    };
    let mut reply =
        Reply::new(WhereRecord { state: DogState::of(dog), transitions, forced, forced_action });
    let (events, transitions) =
        (counted(dog.events() as usize, "event"), counted(transitions as usize, "transition"));
    reply.line(Strong, format_args!("{}, after {events} and {transitions}", time(dog)));
    dog.tables()
        .files()
        .for_each(|(file, table)| reply.row(table.name.name(), file_row(dog, file)));

    let is_sensed = |&level: &_| Some(level) != dog.posture();
    let notable =
        Vec::from_iter(levels.changed(vocabulary).filter(is_sensed).map(|level| level.to_string()));
    reply.row("levels", if notable.is_empty() { vec!["nothing sensed".into()] } else { notable });
    reply.row(
        "posture",
        dog.posture().map(|posture| format!("{} ({posture})", vocabulary.label(posture))),
    );
    let moods = engine.numbers().filter(|(word, _)| word.kind == NumberKind::Mood);
    reply.row("mood", moods.map(|(word, points)| format!("{} {points}", word.name)));
    let values = vocabulary.values().iter().zip(engine.values());
    reply.row("values", values.map(|(word, value)| format!("{} {value}", word.name)));
    reply.row("battery", vocabulary.battery().map(|id| format!("{}%", engine.number(id))));
    dog.growth().into_iter().for_each(|growth| write_whole_dog(dog, growth, &mut reply));
    let counters = engine.numbers().filter(|(word, _)| !word.is_gauge());
    let counted = counters.filter(|&(word, count)| count > 0 || word.hides_a_field());
    reply.row("counters", counted.map(|(word, count)| format!("{} {count}", word.name)));
    reply.row("forced", history.waiting_force().map(|change| force::promise(&change, dog)));
    reply.row("next input", history.next_input().map(|tick| format!("in tick {}", tick.0)));
    reply
}

pub(crate) fn print(dog: &Dog, reading: Reading) -> Result<Reply, Diagnostic> {
    let value = reading.read(dog).ok_or_else(|| match dog.pack() {
        Some(_) => Diagnostic::error(format!("this pet has no `{reading}`")),
        None => Diagnostic::error("a bare file has no counters"),
    })?;
    let record =
        ValueRecord { name: reading.name(), value: kennel_dog::RecordValue::number(value) };
    Ok(Reply::new(record).with_line(format_args!("{} = {value}", reading.name())))
}

fn file_row(dog: &Dog, file: FileId) -> Vec<String> {
    let engine = dog.engine();
    let mut items = vec![format!("state {}", engine.state_name(file))];
    items.extend(engine.timers(file).map(|(timer, left)| format!("{} in {left}", timer.name())));
    items.extend((!engine.is_active(file)).then(|| "inactive".to_owned()));
    items
}

fn write_whole_dog(dog: &Dog, growth: &Growth, reply: &mut Reply) {
    let (engine, progress) = (dog.engine(), growth.progress(dog.clock()));
    let mode = engine.mode().map(|mode| mode.to_string());
    let stopped = (engine.power() != Power::Running).then(|| engine.power().to_string());
    reply.row("mode", mode.into_iter().chain(stopped));
    reply.row(
        "body",
        engine.playing().map(|playing| {
            let verb = if playing.has_begun { "plays" } else { "changes posture for" };
            format!("{} {verb} {}", dog.tables().file(playing.file).name, playing.action)
        }),
    );
    let percent = (100.0 * progress.fraction).floor();
    let stage = progress.play_left.map(|_| format!("{percent}% through its stage"));
    if dog.pack().is_some_and(|pack| pack.grows()) {
        reply.row("growth", [growth.personality().to_string()].into_iter().chain(stage));
    }
}
