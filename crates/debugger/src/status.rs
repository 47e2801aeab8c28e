//! `where`: all that the dog is at the present position.

use kennel_dog::history::{History, Reading};
use kennel_dog::{Dog, JsonTrace};
use kennel_ir::{Counter, FileId, Gauge, Power};
use kennel_learning::Growth;
use kennel_text::{Diagnostic, counted};
use serde_json::{Value, json};

use crate::reply::Emphasis::Strong;
use crate::reply::Reply;

pub(crate) fn time(dog: &Dog) -> String {
    format!("tick {} ({})", dog.now().0, dog.now().clock())
}

/// What the next choice has been told to take: `arc 2`, or `the arc that plays WAG`.
pub(crate) fn forced(dog: &Dog) -> Option<String> {
    let action = dog.engine().forced_action().map(|it| format!("the arc that plays {it}"));
    dog.engine().forced().map(|arc| format!("arc {}", arc + 1)).or(action)
}

/// Every file's state, as in the `end` record.
pub(crate) fn states(dog: &Dog) -> Value {
    by_file(dog, |file| json!(dog.engine().state(file)))
}

fn by_file(dog: &Dog, value: impl Fn(FileId) -> Value) -> Value {
    dog.tables().files().map(|(file, table)| (table.name.name(), value(file))).collect()
}

pub(crate) fn reply(history: &History) -> Reply {
    let (dog, engine) = (history.dog(), history.dog().engine());
    let (levels, gauges, transitions) =
        (engine.levels(), engine.gauges(), history.summary().transitions());
    let timers = |file| engine.timers(file).map(|(timer, left)| (timer.name(), left.0)).collect();
    let mut reply = Reply::new(json!({
        "type": "where",
        "tick": dog.now(),
        "states": states(dog),
        "events": dog.events(),
        "transitions": transitions,
        "timers": by_file(dog, timers),
        "levels": Vec::from_iter(levels.kinds().iter().map(kennel_ir::EventName::of).chain(engine.own_levels())),
        "posture": levels.posture(),
        "gauges": engine.named_gauges().map(|(gauge, points)| (gauge.name(), points)).collect::<Value>(),
        "forced": engine.forced().map(|arc| arc + 1),
    }));
    let (events, transitions) =
        (counted(dog.events() as usize, "event"), counted(transitions as usize, "transition"));
    reply.line(Strong, format_args!("{}, after {events} and {transitions}", time(dog)));
    dog.tables()
        .files()
        .for_each(|(file, table)| reply.row(table.name.name(), file_row(dog, file)));

    JsonTrace::add_state_names(&mut reply.record, dog);
    let (words, own) = (engine.words(), engine.own_levels().map(|level| level.to_string()));
    let notable: Vec<_> = own.chain(levels.notable().map(|level| level.to_string())).collect();
    reply.row("levels", if notable.is_empty() { vec!["nothing sensed".into()] } else { notable });
    if !words.is_complete || dog.repertoire().has_postures() {
        reply.row("posture", [format!("{} ({})", levels.posture().describe(), levels.posture())]);
    }
    if !words.is_complete {
        let points = |&gauge: &Gauge| format!("{gauge} {}", gauges[gauge]);
        reply.row("mood", Gauge::EMOTIONS.iter().map(points));
        reply.row("instincts", Gauge::INSTINCTS.iter().map(points));
    }
    let own = words.declared_numbers().filter(|&name| !words.is_counter(name));
    reply.row("gauges", own.filter_map(|name| Some(format!("{name} {}", engine.number(name)?))));
    reply.row("battery", words.has(Gauge::Battery).then(|| format!("{}%", gauges[Gauge::Battery])));
    if let Some(growth) = dog.growth() {
        whole_dog(dog, growth, &mut reply);
    }
    let built_in =
        Counter::ALL.iter().filter_map(|&it| Some((it.name(), Reading::Counter(it).read(dog)?)));
    let own = || engine.counters().map(|(name, count)| (name.name(), count));
    if dog.growth().is_some() || own().next().is_some() {
        reply.record["counters"] = built_in.clone().chain(own()).collect();
    }
    let counted = built_in.filter(|&(_, count)| count > 0).chain(own());
    reply.row("counters", counted.map(|(name, count)| format!("{name} {count}")));
    if let Some(action) = engine.forced_action() {
        reply.record["forced_action"] = json!(action.text());
    }
    reply.row("forced", forced(dog).map(|arc| format!("the next choice takes {arc}")));
    reply.row("next input", history.next_input().map(|tick| format!("in tick {}", tick.0)));
    reply
}

pub(crate) fn print(dog: &Dog, reading: Reading) -> Result<Reply, Diagnostic> {
    let value = reading.read(dog).ok_or_else(|| match dog.pack() {
        Some(_) => Diagnostic::error(format!("this pet has no `{reading}`")),
        None => Diagnostic::error("a bare file has no counters"),
    })?;
    let record = json!({"type": "value", "name": reading.name(), "value": value});
    Ok(Reply::new(record).with_line(format_args!("{} = {value}", reading.name())))
}

fn file_row(dog: &Dog, file: FileId) -> Vec<String> {
    let engine = dog.engine();
    let mut items = vec![format!("state {}", engine.state_name(file))];
    items.extend(engine.timers(file).map(|(timer, left)| format!("{} in {left}", timer.name())));
    items.extend((!engine.is_active(file)).then(|| "inactive".to_owned()));
    items
}

fn whole_dog(dog: &Dog, growth: &Growth, reply: &mut Reply) {
    let (engine, progress) = (dog.engine(), growth.progress(dog.clock()));
    let record = &mut reply.record;
    record["personality"] = json!(growth.personality());
    record["mode"] = json!(engine.mode());
    record["power"] = json!(engine.power());
    record["playing"] = json!(engine.playing().map(|playing| playing.action));
    record["quality_ticks"] = json!(progress.quality_ticks);
    record["experience"] = json!(progress.experience);

    let mode = engine.mode().map(|mode| mode.to_string());
    let stopped = (engine.power() != Power::Running).then(|| engine.power().to_string());
    reply.row("mode", mode.into_iter().chain(stopped));
    reply.row(
        "body",
        engine.playing().map(|it| {
            let verb = if it.has_begun { "plays" } else { "changes posture for" };
            format!("{} {verb} {}", dog.tables().file(it.file).name, it.action)
        }),
    );
    let percent = (100.0 * progress.fraction).floor();
    let stage = progress.play_left.map(|_| format!("{percent}% through its stage"));
    if dog.pack().is_some_and(|pack| pack.grows()) {
        reply.row("growth", [growth.personality().to_string()].into_iter().chain(stage));
    }
}
