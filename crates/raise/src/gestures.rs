//! What an owner's gestures are to a pet. The names of an AIBO's that its vocabulary cannot supply
//! stand here, and nowhere else in this crate.

use std::sync::LazyLock;

use kennel_behaviors::aibo;
use kennel_ir::{
    Effect, EventName, EventWord, Feedback, NumberWord, Sender, Standing, Trigger, Vocabulary,
};

use crate::timing::Wait;

pub(crate) static CLICK: LazyLock<EventName> = LazyLock::new(|| EventName::new("CLICK"));
pub(crate) static PAT: LazyLock<EventName> = LazyLock::new(|| EventName::new("PAT"));
pub(crate) static HIT: LazyLock<EventName> = LazyLock::new(|| EventName::new("HIT"));
pub(crate) static BALL: LazyLock<EventName> = LazyLock::new(|| EventName::new("BALL"));
/// Blue and orange.
pub(crate) static COLORS: LazyLock<[EventName; 2]> =
    LazyLock::new(|| ["FAV", "UNFAV"].map(EventName::new));
/// What can keep a pet company, the mildest first.
pub(crate) static MILD: LazyLock<[EventName; 5]> =
    LazyLock::new(|| ["CLICK", "PAT", "LONGPAT", "LOUD", "MOVE_OBJ"].map(EventName::new));

/// The plain words of `[per_hour]`.
pub(crate) const PLAIN_WORDS: [(&str, &str); 8] = [
    ("pat", "PAT"),
    ("long_pat", "LONGPAT"),
    ("scold", "HIT"),
    ("ball", "BALL"),
    ("lift", "LIFT"),
    ("tip_over", "FALLDOWN_LEFT"),
    ("pause", "KEYSW_ON"),
    ("dock", "ON_STATION"),
];

/// What is cleared away each morning.
pub(crate) fn clutter() -> [EventName; 3] {
    ["BALL", "NEAR_OBJ", "OBSTACLE"].map(EventName::new)
}

pub(crate) fn is_touch(event: EventName) -> bool {
    aibo().event(event).teaches.is_some()
}

pub(crate) fn is_command(event: EventName) -> bool {
    event.name().starts_with("SCMD_")
}

/// Whether it is an event of an AIBO's that this pet does not have.
pub(crate) fn is_foreign(event: EventName, vocabulary: &Vocabulary) -> bool {
    !vocabulary.knows(event) && aibo().knows(event)
}

/// Whether it is to this pet the level that it is to an AIBO.
pub(crate) fn is_aibo_level(event: EventName, vocabulary: &Vocabulary) -> bool {
    let level = vocabulary.event(event.base()).level;
    level.is_some() && level == aibo().event(event).level
}

/// The one event with which an owner tries a trigger.
pub(crate) fn stand_in(trigger: Trigger, vocabulary: &Vocabulary) -> Option<EventName> {
    let usual = match trigger.name() {
        "TOUCH" => "PAT",
        "FALLDOWN_*" => "FALLDOWN_LEFT",
        "SCMD_*" => "SCMD_ANY",
        _ => return vocabulary.examples(trigger).first().copied(),
    };
    let mut events = [EventName::new(usual)].into_iter().chain(vocabulary.examples(trigger));
    events.find(|&event| vocabulary.matches(trigger, event))
}

/// The events by which a pet can meet a kind of experience.
pub(crate) fn ways_to_meet(novelty: Trigger, vocabulary: &Vocabulary) -> Vec<EventName> {
    match novelty.name() {
        "SCMD_*" => vec![EventName::new("SCMD_TRICK")],
        _ => vocabulary.examples(novelty),
    }
}

/// An event as a kind of experience, in an owner's words.
pub(crate) fn experience(event: EventName) -> &'static str {
    match event.base().name() {
        "PAT" => "pats",
        "BALL" => "the ball",
        "LIFT" => "being lifted",
        "FAV" => "something blue",
        "UNFAV" => "something orange",
        "MOVE_OBJ" => "things that move",
        "NEAR_OBJ" => "things held near",
        _ if is_command(event) => "commands",
        _ => event.name(),
    }
}

/// How hard it is to keep a counter of events or actions low. The ball is the last thing to forbid,
/// and what the pet itself does is never wholly in the owner's hands.
pub(crate) fn difficulty_of_avoiding(counter: &NumberWord) -> u8 {
    match counter.counted().first().map(|trigger| trigger.name()) {
        Some("LIFT") => 1,
        Some("KEYSW_ON") => 2,
        Some("BALL") => 4,
        Some(_) => 3,
        None if counter.name.name() == "L_Skill" => 5,
        None => 6,
    }
}

/// Whether an owner can bring an event about in play. The rest come from inside the pet, or follow others.
pub(crate) fn is_in_owners_hands(event: EventName, vocabulary: &Vocabulary) -> bool {
    let word = vocabulary.event(event);
    if word.does.is_some() || is_aibo_level(event, vocabulary) {
        return ending_of(event, vocabulary).is_some();
    }
    let is_emergency = word.standing == Standing::Inherited
        && matches!(word.name.name(), "EMERGENCY" | "WTEMP_OVER");
    !matches!(word.from, Sender::Body | Sender::Timer) && word.any_of.is_empty() && !is_emergency
}

/// What an owner begins must end: the ball is put away, the dog is stood up. Gives the event that
/// ends it, and how long after.
pub(crate) fn ending_of(event: EventName, vocabulary: &Vocabulary) -> Option<(EventName, Wait)> {
    let word = vocabulary.event(event);
    let wait = match word.does {
        Some(Effect::Pause) => return Some((event.base(), Wait::Pause)),
        Some(Effect::Dock) => Wait::Dock,
        Some(Effect::Fall) => Wait::Fall,
        _ if word.from != Sender::Outside || !is_aibo_level(event, vocabulary) => return None,
        _ if event.base() == *BALL => Wait::Ball,
        _ => Wait::Sight,
    };
    let at_rest = vocabulary.members(word.level_id()?).next()?.event();
    (at_rest != event.base()).then_some((at_rest, wait))
}

/// To a pet with its own words for them, a pat is its praise and a hit its scolding.
pub(crate) fn in_its_words(event: EventName, vocabulary: &Vocabulary) -> EventName {
    let own = || {
        let meant = is_scolding(aibo().event(event))?;
        let word = vocabulary.events().iter().find(|word| is_scolding(word) == Some(meant))?;
        vocabulary.examples(word.name).first().copied()
    };
    is_scolding(vocabulary.event(event)).map_or_else(own, |_| None).unwrap_or(event)
}

/// `None` if it neither scolds nor praises.
pub(crate) fn is_scolding(word: &EventWord) -> Option<bool> {
    let feedback = word.teaches.filter(|&feedback| feedback != Feedback::Nothing)?;
    Some(feedback == Feedback::Scold)
}

/// The events that count as play, and that an AIBO does not have.
pub(crate) fn own_games(interactions: &[Trigger], vocabulary: &Vocabulary) -> Vec<EventName> {
    let events = interactions.iter().flat_map(|&trigger| vocabulary.examples(trigger));
    events.filter(|&event| vocabulary.event(event).standing != Standing::Inherited).collect()
}
