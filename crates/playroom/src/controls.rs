//! What an owner can do to a pet. This is all that the playroom knows of a pet's words.

use kennel_dog::{Dog, Repertoire};
use kennel_ir::{Event, EventKind, EventName, Field, Gauge, Symbol, Trigger};
use serde::Serialize;

/// AIBO's events from outside: each one's name, label and level.
const AIBO_EVENTS: [(&str, &str, &str); 29] = [
    ("CLICK", "Tap", ""),
    ("HIT", "Hit", ""),
    ("PAT", "Pat", ""),
    ("LONGPAT", "Long pat", ""),
    ("LOUD", "Make a loud noise", ""),
    ("OFF_STATION", "Take off the station", "station"),
    ("ON_STATION", "Put on the station", "station"),
    ("BALL_LOST", "Hide the ball", "ball"),
    ("BALL", "Show the ball", "ball"),
    ("FAV_LOST", "Hide its favorite color", "favorite"),
    ("FAV", "Show its favorite color", "favorite"),
    ("UNFAV_LOST", "Hide the disliked color", "disliked"),
    ("UNFAV", "Show the disliked color", "disliked"),
    ("MOVE_OBJ", "Wave a hand", ""),
    ("NEAR_OBJ_LOST", "Move away", "near"),
    ("NEAR_OBJ", "Come close", "near"),
    ("SAFE", "Clear the way", "way"),
    ("OBSTACLE", "Block the way", "way"),
    ("LIFT", "Lift", ""),
    ("VIBRATION", "Shake", ""),
    ("RISE", "Set upright", "fall"),
    ("FALLDOWN_LEFT", "Tip to the left", "fall"),
    ("JAM", "Block a joint", ""),
    ("HOLDDOWN", "Hold down", ""),
    ("EMERGENCY", "Emergency stop", ""),
    ("KEYSW_ON", "Pause button", ""),
    ("WTEMP_OVER", "Overheat", ""),
    ("TRACKING", "Lead its gaze", ""),
    ("POWER_ON", "Reboot", ""),
];

page_types! {
    /// A button, which sends an event.
    #[derive(Serialize)]
    pub(crate) struct Control {
        pub(crate) event: &'static str,
        label: String,
        /// The numbers that it takes.
        pub(crate) fields: Vec<&'static str>,
        /// The group of events of which one always holds.
        pub(crate) level: Option<&'static str>,
        teaches: Option<Teaching>,
        /// Whether the pet's own manifest declares it.
        is_own: bool,
    }

    #[derive(Clone, Copy, PartialEq, Serialize)]
    #[serde(rename_all = "lowercase")]
    enum Teaching {
        Praise,
        Scold,
    }

    /// What the drawing has, and can feel.
    #[derive(Serialize)]
    pub(crate) struct Body {
        /// What a press on the head is called, from so many milliseconds on.
        presses: Vec<(u32, String)>,
        /// The event that puts it on its station.
        dock: Option<&'static str>,
        /// The events after which it lies on its back.
        falls: Vec<&'static str>,
        has_battery: bool,
    }
}

pub(crate) fn all(dog: &Dog) -> Vec<Control> {
    let (files, words) = (dog.repertoire(), dog.engine().words());
    let triggers = files.triggers();
    let is_awaited = |event: EventName| triggers.iter().any(|trigger| trigger.matches(event));
    let control = |event: EventName, level, is_own| Control {
        event: event.name(),
        label: label(event, files),
        fields: Vec::new(),
        level,
        teaches: teaching(dog, event),
        is_own,
    };
    let mut controls = Vec::from_iter(words.events().iter().map(|own| Control {
        fields: own.fields.iter().map(|field| field.name()).collect(),
        ..control(own.name, own.level.map(Symbol::name), true)
    }));
    let has_aibo_body = dog.pack().is_some() && !words.is_complete;
    for (name, _, level) in AIBO_EVENTS {
        let group = AIBO_EVENTS
            .iter()
            .filter(|other| other.0 == name || (other.2 == level && !level.is_empty()));
        let is_used = group.filter_map(|other| other.0.parse().ok()).any(is_awaited);
        if let Some(event) = name.parse().ok().filter(|_| has_aibo_body || is_used) {
            controls.push(control(event, Some(level).filter(|level| !level.is_empty()), false));
        }
    }
    let raised = Vec::from_iter(
        files.actions().into_iter().filter_map(|action| files.catalog()?.get(action).raises),
    );
    for trigger in &triggers {
        if let Trigger::Event(event) = *trigger
            && matches!(event.kind(), EventKind::SoundCommand | EventKind::Other)
            && event != kennel_ir::OwnWords::interrupted()
            && !raised.contains(&event)
        {
            controls.push(control(event, None, false));
        }
    }
    let mut seen = std::collections::BTreeSet::new();
    controls.retain(|control| seen.insert(control.event));
    controls
}

fn teaching(dog: &Dog, event: EventName) -> Option<Teaching> {
    let touch = dog.trainer().teachers().cloned().unwrap_or_default().touch_of(event)?;
    Some(if touch == EventKind::Hit { Teaching::Scold } else { Teaching::Praise })
}

/// The name that people know an event by.
pub(crate) fn label(event: EventName, _files: &Repertoire) -> String {
    let known = AIBO_EVENTS.iter().find(|known| known.0 == event.name());
    match (known, event.name().strip_prefix("SCMD_")) {
        (Some(known), _) => known.1.to_owned(),
        (None, Some(command)) => format!("Say {}", in_words(command).to_lowercase()),
        (None, None) => in_words(event.name()),
    }
}

/// The events whose level holds.
pub(crate) fn holding(dog: &Dog) -> Vec<&'static str> {
    let levels = dog.engine().levels().kinds().iter().map(EventName::of);
    levels.chain(dog.engine().own_levels()).map(EventName::name).collect()
}

/// A pet with praise of its own takes a press on its head as that.
fn own_praise(controls: &[Control]) -> Option<&Control> {
    controls.iter().find(|control| control.is_own && control.teaches == Some(Teaching::Praise))
}

fn feels_touch(controls: &[Control]) -> bool {
    controls.iter().any(|control| matches!(control.event, "PAT" | "HIT") && !control.is_own)
}

/// The event that a press on the head is.
pub(crate) fn press(dog: &Dog, ms: u32) -> Option<Event> {
    let controls = all(dog);
    if let Some(praise) = own_praise(&controls) {
        return praise.event.parse::<EventName>().ok().map(Event::from);
    }
    let length = Field { name: Symbol::new("ms"), value: ms.into() };
    let mut touch = Event::with_fields(EventName::of(EventKind::Touch), vec![length]);
    dog.repertoire().touch_limits().classify(&mut touch);
    feels_touch(&controls).then_some(touch)
}

impl Body {
    pub(crate) fn of(dog: &Dog) -> Self {
        let (controls, limits) = (all(dog), dog.repertoire().touch_limits());
        let mut presses = Vec::new();
        for ms in [0, limits.click_ms, limits.hit_ms, limits.pat_ms] {
            presses.extend(press(dog, ms).map(|event| (ms, label(event.name, dog.repertoire()))));
        }
        presses.dedup_by(|later, earlier| later.1 == earlier.1);
        let inherited =
            || controls.iter().filter(|control| !control.is_own).map(|control| control.event);
        Self {
            presses,
            dock: inherited().find(|&event| event == "ON_STATION"),
            falls: kennel_ir::EventKinds::FALLS.iter().map(EventKind::name).collect(),
            has_battery: dog.pack().is_some() && dog.engine().words().has(Gauge::Battery),
        }
    }
}

/// `TRICK_PLAY_DEAD_SLP` as `Trick play dead`.
pub(crate) fn in_words(name: &str) -> String {
    let stem =
        ["_STD", "_SIT", "_SLP", "_STA"].iter().find_map(|posture| name.strip_suffix(posture));
    let plain = stem.unwrap_or(name).replace(['_', '-'], " ").to_lowercase();
    let mut letters = plain.trim().chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
