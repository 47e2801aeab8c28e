//! What an owner can do to a pet. This is all that the playroom knows of a pet's words.

use kennel_dog::{Dog, Repertoire};
use kennel_ir::{Effect, Event, EventName, EventWord, Feedback, Field, Standing, Symbol, Trigger};
use serde::Serialize;

page_types! {
    /// A button, which sends an event.
    #[derive(Serialize)]
    pub(crate) struct Control {
        pub(crate) event: &'static str,
        label: String,
        /// The numbers that it takes.
        pub(crate) fields: Vec<&'static str>,
        /// Whether a file keeps weights for each of its arguments, as `if WORD(*)` does.
        takes_word: bool,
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
    let vocabulary = dog.vocabulary();
    let control = |event: EventName| {
        let word = vocabulary.event(event);
        Control {
            event: event.name(),
            label: vocabulary.label(event),
            fields: word.fields.iter().map(|field| field.name()).collect(),
            takes_word: takes_word(word),
            level: word.level.map(Symbol::name),
            teaches: match word.teaches {
                Some(Feedback::Praise | Feedback::LongPraise) => Some(Teaching::Praise),
                Some(Feedback::Scold) => Some(Teaching::Scold),
                Some(Feedback::Nothing) | None => None,
            },
            is_own: word.standing == Standing::Declared,
        }
    };
    let mut controls = Vec::from_iter(vocabulary.outside_events().map(control));
    controls.sort_by_key(|control| !control.is_own);
    controls
}

/// The name that people know an event by.
pub(crate) fn label(event: EventName, files: &Repertoire) -> String {
    let vocabulary = files.vocabulary();
    match event.has_argument() && takes_word(vocabulary.event(event.base())) {
        true => format!("{} {}", vocabulary.label(event.base()), quoted_word(event)),
        false => vocabulary.label(event),
    }
}

fn takes_word(event: &EventWord) -> bool {
    event.triggers().any(Trigger::is_per_argument)
}

/// `“platz”` for `WORD(PLATZ)`.
pub(crate) fn quoted_word(event: EventName) -> String {
    let argument = event.name().split(['(', ')']).nth(1).unwrap_or(event.name());
    format!("“{}”", argument.to_lowercase())
}

/// The events whose level holds.
pub(crate) fn holding(dog: &Dog) -> Vec<&'static str> {
    dog.engine().levels().events(dog.vocabulary()).map(EventName::name).collect()
}

/// The family whose members differ by how long a press lasts.
fn touch(dog: &Dog) -> Option<&EventWord> {
    let is_timed =
        |word: &&EventWord| word.fields.first().is_some_and(|field| field.name() == "ms");
    dog.vocabulary().events().iter().filter(is_timed).find(|word| !word.split_at.is_empty())
}

/// The event that a press on the head is. A pet with praise of its own takes it as that.
pub(crate) fn press(dog: &Dog, ms: u32) -> Option<Event> {
    let is_own_praise =
        |control: &Control| control.is_own && control.teaches == Some(Teaching::Praise);
    if let Some(praise) = all(dog).into_iter().find(is_own_praise) {
        return Some(EventName::new(praise.event).into());
    }
    let family = touch(dog)?;
    let length = Field { name: family.fields[0], value: ms.into() };
    let press = Event::with_fields(family.name.event()?, vec![length]);
    Some(Event { name: dog.vocabulary().true_name(&press)?, ..press })
}

impl Body {
    pub(crate) fn of(dog: &Dog) -> Self {
        let vocabulary = dog.vocabulary();
        let limits = touch(dog).into_iter().flat_map(|family| &family.split_at);
        let mut presses = Vec::new();
        for ms in [0].into_iter().chain(limits.map(|limit| limit.ceil() as u32)) {
            presses.extend(press(dog, ms).map(|event| (ms, vocabulary.label(event.name))));
        }
        presses.dedup_by(|later, earlier| later.1 == earlier.1);
        let falls = vocabulary.events().iter().filter(|word| word.does == Some(Effect::Fall));
        Self {
            presses,
            dock: vocabulary.event_that(Effect::Dock).map(EventName::name),
            falls: falls.map(|word| word.name.name()).collect(),
            has_battery: dog.pack().is_some() && vocabulary.battery().is_some(),
        }
    }
}

/// All that an arc plays, or else what it does.
pub(crate) fn arc_in_words(arc: &kennel_ir::Arc) -> String {
    let actions = Vec::from_iter(arc.actions().map(|action| in_words(action.name())));
    if actions.is_empty() { arc.effect_text() } else { actions.join(" → ") }
}

/// `TRICK_PLAY_DEAD_SLP` as `Trick play dead`.
pub(crate) fn in_words(name: &str) -> String {
    let stem =
        ["_STD", "_SIT", "_SLP", "_STA"].iter().find_map(|posture| name.strip_suffix(posture));
    let plain = stem.unwrap_or(name).replace(['_', '-'], " ").to_lowercase();
    let mut letters = plain.trim().chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
