//! `where`: all that the dog is at the present position.

use indexmap::IndexMap;
use kennel_dog::history::History;
use kennel_dog::{Dog, Reading};
use kennel_ir::{Action, Counter, EventName, FileId, Gauge, Posture, Power, StateId, Symbol, Tick};
use kennel_learning::Growth;
use kennel_text::{Diagnostic, counted};
use serde::Serialize;

use crate::force;
use crate::reply::Emphasis::Strong;
use crate::reply::Reply;

type ByName<T> = IndexMap<&'static str, T>;

/// Every file's state, as in the `end` record.
#[derive(Serialize)]
pub(crate) struct States {
    states: ByName<StateId>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    state_names: ByName<&'static str>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "where")]
struct WhereRecord {
    tick: Tick,
    #[serde(flatten)]
    states: States,
    events: u64,
    transitions: u64,
    timers: ByName<ByName<Tick>>,
    levels: Vec<EventName>,
    posture: Posture,
    gauges: ByName<u8>,
    /// From 1.
    forced: Option<usize>,
    #[serde(flatten)]
    whole_dog: Option<WholeDog>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    counters: ByName<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    forced_action: Option<String>,
}

#[derive(Serialize)]
struct WholeDog {
    personality: Symbol,
    mode: Option<Symbol>,
    power: Power,
    playing: Option<Action>,
    quality_ticks: u64,
    experience: u64,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "value")]
struct ValueRecord {
    name: &'static str,
    value: u64,
}

impl States {
    pub(crate) fn of(dog: &Dog) -> Self {
        let names = by_file(dog, |file| dog.engine().state_name(file).word());
        Self {
            states: by_file(dog, |file| dog.engine().state(file)),
            state_names: names.into_iter().filter_map(|(file, name)| Some((file, name?))).collect(),
        }
    }
}

pub(crate) fn time(dog: &Dog) -> String {
    format!("tick {} ({})", dog.now().0, dog.now().clock())
}

fn by_file<T>(dog: &Dog, value: impl Fn(FileId) -> T) -> ByName<T> {
    dog.tables().files().map(|(file, table)| (table.name.name(), value(file))).collect()
}

pub(crate) fn reply(history: &History) -> Reply {
    let (dog, engine) = (history.dog(), history.dog().engine());
    let (levels, gauges, transitions) =
        (engine.levels(), engine.gauges(), history.summary().transitions());
    let timers = |file| engine.timers(file).map(|(timer, left)| (timer.name(), left)).collect();
    let mut record = WhereRecord {
        tick: dog.now(),
        states: States::of(dog),
        events: dog.events(),
        transitions,
        timers: by_file(dog, timers),
        levels: levels.kinds().iter().map(EventName::of).chain(engine.own_levels()).collect(),
        posture: levels.posture(),
        gauges: engine.named_gauges().map(|(gauge, points)| (gauge.name(), points)).collect(),
        forced: engine.forced().map(|arc| arc + 1),
        whole_dog: None,
        counters: ByName::new(),
        forced_action: engine.forced_action().map(|action| action.text().to_owned()),
    };
    let mut reply = Reply::default();
    let (events, transitions) =
        (counted(dog.events() as usize, "event"), counted(transitions as usize, "transition"));
    reply.line(Strong, format_args!("{}, after {events} and {transitions}", time(dog)));
    dog.tables()
        .files()
        .for_each(|(file, table)| reply.row(table.name.name(), file_row(dog, file)));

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
    record.whole_dog = dog.growth().map(|growth| whole_dog(dog, growth, &mut reply));
    let built_in =
        Counter::ALL.iter().filter_map(|&it| Some((it.name(), Reading::Counter(it).read(dog)?)));
    let own = || engine.counters().map(|(name, count)| (name.name(), count));
    if dog.growth().is_some() || own().next().is_some() {
        record.counters = built_in.clone().chain(own()).collect();
    }
    let counted = built_in.filter(|&(_, count)| count > 0).chain(own());
    reply.row("counters", counted.map(|(name, count)| format!("{name} {count}")));
    reply.row("forced", history.waiting_force().map(|change| force::promise(&change, dog)));
    reply.row("next input", history.next_input().map(|tick| format!("in tick {}", tick.0)));
    reply.with_record(record)
}

pub(crate) fn print(dog: &Dog, reading: Reading) -> Result<Reply, Diagnostic> {
    let value = reading.read(dog).ok_or_else(|| match dog.pack() {
        Some(_) => Diagnostic::error(format!("this pet has no `{reading}`")),
        None => Diagnostic::error("a bare file has no counters"),
    })?;
    let record = ValueRecord { name: reading.name(), value };
    Ok(Reply::new(record).with_line(format_args!("{} = {value}", reading.name())))
}

fn file_row(dog: &Dog, file: FileId) -> Vec<String> {
    let engine = dog.engine();
    let mut items = vec![format!("state {}", engine.state_name(file))];
    items.extend(engine.timers(file).map(|(timer, left)| format!("{} in {left}", timer.name())));
    items.extend((!engine.is_active(file)).then(|| "inactive".to_owned()));
    items
}

fn whole_dog(dog: &Dog, growth: &Growth, reply: &mut Reply) -> WholeDog {
    let (engine, progress) = (dog.engine(), growth.progress(dog.clock()));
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
    WholeDog {
        personality: growth.personality(),
        mode: engine.mode(),
        power: engine.power(),
        playing: engine.playing().map(|playing| playing.action),
        quality_ticks: progress.quality_ticks,
        experience: progress.experience,
    }
}
