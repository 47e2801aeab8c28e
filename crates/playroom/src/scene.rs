//! What the page draws: the dog at one moment, and what has just happened.

use std::collections::VecDeque;

use kennel_dog::history::History;
use kennel_dog::{Dog, JsonTrace, Line, Repertoire};
use kennel_ir::{Action, ArcId, Origin, Step, StepKind};
use serde_json::{Value, json};

/// More steps than this in one frame are nothing that a person could follow.
const MOST_NEWS: usize = 16;

/// The latest steps that show in the room.
#[derive(Default)]
pub(crate) struct News(VecDeque<Value>);

impl News {
    pub(crate) fn observe(&mut self, step: &Step, files: &Repertoire) {
        let text = || Line::of(step, files).map(|line| line.text);
        let item = match step.kind {
            StepKind::Sensed { event, origin: Origin::Log } => {
                json!({"kind": "event", "text": event})
            }
            StepKind::Learn(_) | StepKind::NoLesson { .. } => {
                json!({"kind": "lesson", "text": text()})
            }
            StepKind::Evolve { .. } => json!({"kind": "growth", "text": text()}),
            // An action that needs no body is over at once, so no scene would show it.
            StepKind::Transition(it)
                if let Some((action, catalog)) = it.played().zip(files.catalog())
                    && !catalog.get(action).body
                    && !kennel_dog::is_bookkeeping(step, files) =>
            {
                json!({"kind": "gesture", "text": action, "tags": tags(action, files)})
            }
            _ => return,
        };
        if self.0.len() == MOST_NEWS {
            self.0.pop_front();
        }
        self.0.push_back(item);
    }
}

fn tags(action: Action, files: &Repertoire) -> Value {
    json!(files.catalog().map_or(&[][..], |catalog| &catalog.get(action).tags))
}

/// The `where` record, and what else a frame needs.
pub(crate) fn scene(history: &History, news: News) -> Value {
    let dog = history.dog();
    let mut scene = JsonTrace::state(dog);
    if let Some(present) = dog.action() {
        scene["action"]["tags"] = tags(present.action, dog.repertoire());
    }
    let needs_posture =
        |action| dog.repertoire().catalog().is_some_and(|it| it.get(action).posture.is_some());
    scene["names_postures"] =
        json!(dog.tables().arcs().filter_map(|arc| arc.action).any(needs_posture));
    scene["end"] = json!(history.end());
    scene["log_end"] = json!(history.log().end());
    scene["transitions_this_tick"] = json!(history.transitions_this_tick());
    scene["news"] = Vec::from(news.0).into();
    scene["choice"] = json!(dog.trainer().awaiting_credit(dog.clock()).map(|arc| choice(dog, arc)));
    scene["growth"] = json!(dog.growth().map(|growth| {
        let status = growth.status(dog.clock());
        let left = status.progress.remaining.map(|left| json!({"on": left.on, "play": left.play, "days": left.days}));
        json!({"stage": growth.stage().name, "fraction": status.progress.fraction, "left": left, "next": status.next})
    }));
    scene
}

/// The choice of which a pat would praise `earner`.
fn choice(dog: &Dog, earner: ArcId) -> Value {
    let (tables, pattern) = (dog.tables(), dog.tables().pattern_of(earner));
    let arcs = tables.arcs_of(pattern).map(|(id, arc)| {
        json!({
            "text": arc.action.map_or_else(|| arc.to_string(), |action| action.to_string()),
            "instinct": arc.instinct,
            "weight": dog.weights()[id.index()],
            "earns": id == earner,
        })
    });
    json!({
        "id": pattern.0,
        "file": tables.file(tables.file_of(pattern)).name,
        "condition": tables.pattern(pattern).condition.to_string(),
        "arcs": Vec::from_iter(arcs),
    })
}

/// What stays the same while the dog keeps its files.
pub(crate) fn pet(dog: &Dog) -> Value {
    let (files, pack) = (dog.repertoire(), dog.pack());
    let title = |name| pack.and_then(|pack| pack.personality(name)).map(|it| it.title.as_str());
    let models = pack.into_iter().flat_map(|pack| pack.rules().models()).map(|model| {
        let personalities = model.personalities().map(|name| json!({"name": name, "title": title(name)}));
        json!({"name": model.name, "title": model.title, "personalities": Vec::from_iter(personalities)})
    });
    let file = dog.tables().files().next().map(|(_, table)| table.name.name());
    json!({
        "title": files.personality().and_then(title).or(file),
        "pack": pack.map(|pack| &pack.id().name),
        "models": Vec::from_iter(models),
        "triggers": files.triggers(),
        "touch": files.touch_limits(),
    })
}
