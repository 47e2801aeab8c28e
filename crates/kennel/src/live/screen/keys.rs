//! What the keys do to the dog. The help is drawn from the same tables.

use kennel_dog::Dog;
use kennel_ir::{EventKind as Kind, EventName, Level, OwnEvent};

/// A key that works the dog's sensors.
pub(super) struct Key {
    pub(super) letter: char,
    pub(super) meaning: &'static str,
    sends: Kind,
    /// What it sends instead while the level that it sets holds.
    undoes: Option<Kind>,
}

const fn once(letter: char, meaning: &'static str, sends: Kind) -> Key {
    Key { letter, meaning, sends, undoes: None }
}

const fn toggle(letter: char, meaning: &'static str, sends: Kind, undoes: Kind) -> Key {
    Key { letter, meaning, sends, undoes: Some(undoes) }
}

pub(super) const SENSORS: [Key; 15] = [
    once('p', "pat (praise)", Kind::Pat),
    once('P', "long pat", Kind::LongPat),
    once('h', "hit (scold)", Kind::Hit),
    once('c', "click (a tap)", Kind::Click),
    toggle('b', "show or hide the ball", Kind::Ball, Kind::BallLost),
    toggle('f', "its favorite color", Kind::Fav, Kind::FavLost),
    toggle('u', "the color it dislikes", Kind::Unfav, Kind::UnfavLost),
    toggle('o', "an obstacle", Kind::Obstacle, Kind::Safe),
    once('w', "wave a hand", Kind::MoveObj),
    once('n', "a loud noise", Kind::Loud),
    once('l', "lift", Kind::Lift),
    toggle('t', "tip over, or set upright", Kind::FalldownLeft, Kind::Rise),
    toggle('d', "dock, or undock", Kind::OnStation, Kind::OffStation),
    once('k', "its own pause button", Kind::KeyswOn),
    once('r', "reboot", Kind::PowerOn),
];

/// The built-in pack's sound commands.
const COMMANDS: [(char, &str); 10] = [
    ('1', "SCMD_SIT"),
    ('2', "SCMD_DOWN"),
    ('3', "SCMD_STAND"),
    ('4', "SCMD_COME"),
    ('5', "SCMD_PAW"),
    ('6', "SCMD_TRICK"),
    ('7', "SCMD_SPEAK"),
    ('8', "SCMD_SING"),
    ('9', "SCMD_DANCE"),
    ('0', "SCMD_SHOW"),
];

/// The digits and their commands. Other commands that the files know take the place of those that
/// they do not.
pub(super) fn commands(dog: &Dog) -> [(char, &'static str); 10] {
    let known: Vec<_> = dog.repertoire().triggers().iter().map(|trigger| trigger.name()).collect();
    let mut others = known.iter().copied().filter(|name| {
        name.parse().is_ok_and(|name: EventName| name.kind() == Kind::SoundCommand)
            && COMMANDS.iter().all(|(_, usual)| usual != name)
    });
    COMMANDS.map(|(digit, usual)| {
        (digit, if known.contains(&usual) { usual } else { others.next().unwrap_or(usual) })
    })
}

/// The keys of the pack's own events. The levels of a group share one, unless each is given its own.
/// A pet that is no AIBO also has one for each other event that its files wait for.
pub(super) fn own(dog: &Dog) -> Vec<(char, Vec<EventName>)> {
    let words = dog.engine().words();
    let mut events = words.events().to_vec();
    if words.is_complete {
        let teachers = dog.trainer().teachers().cloned().unwrap_or_default();
        let awaited =
            dog.repertoire().triggers().into_iter().chain(teachers.praise).chain(teachers.scold);
        for name in awaited.flat_map(|trigger| trigger.examples().into_iter().take(1)) {
            let is_inner = matches!(name.kind(), Kind::Done | Kind::Timeover)
                || name == kennel_ir::OwnWords::interrupted();
            events.extend(
                (!is_inner && events.iter().all(|it| it.name != name)).then(|| OwnEvent::new(name)),
            );
        }
    }
    let mut taken = Vec::from_iter(events.iter().filter_map(|it| it.key).chain(['q', 'Q']));
    taken
        .extend(SENSORS.iter().map(|it| it.letter).chain('0'..='9').filter(|_| !words.is_complete));
    let mut keys = Vec::<(char, Vec<EventName>)>::new();
    for event in events {
        let is_sibling = |it: &EventName| {
            words.level_slot(*it).zip(words.level_slot(event.name)).is_some_and(|(a, b)| a.0 == b.0)
        };
        if let Some((_, group)) =
            keys.iter_mut().find(|it| event.key.is_none() && is_sibling(&it.1[0]))
        {
            group.push(event.name);
            continue;
        }
        let name = event.level.map_or(event.name.name(), |level| level.name()).to_lowercase();
        let mut letters = name
            .chars()
            .filter(char::is_ascii_lowercase)
            .chain('1'..='9')
            .chain('a'..='z')
            .chain('A'..='Z');
        let Some(letter) = event.key.or_else(|| letters.find(|it| !taken.contains(it))) else {
            continue;
        };
        taken.push(letter);
        keys.push((letter, vec![event.name]));
    }
    keys
}

/// What one of the [`own`] keys does, in a word or two.
pub(super) fn meaning(events: &[EventName], dog: &Dog) -> String {
    let declared = dog.engine().words().events().iter().find(|it| it.name == events[0]);
    let level = declared.and_then(|it| it.level).filter(|_| events.len() > 1);
    level.map_or(events[0].name(), |level| level.name()).to_lowercase().replace('_', " ")
}

/// The event that a key sends to this dog.
pub(super) fn event(letter: char, dog: &Dog) -> Option<EventName> {
    if let Some((_, events)) = own(dog).into_iter().find(|key| key.0 == letter) {
        let holding =
            events.iter().position(|it| dog.engine().own_levels().any(|level| level == *it));
        return Some(events[holding.map_or(0, |at| (at + 1) % events.len())]);
    }
    if dog.engine().words().is_complete {
        return None;
    }
    let Some(key) = SENSORS.iter().find(|key| key.letter == letter) else {
        return commands(dog).iter().find(|(digit, _)| *digit == letter)?.1.parse().ok();
    };
    let level =
        if key.undoes == Some(Kind::Rise) { Some(Level::FALLEN) } else { Level::of(key.sends) };
    let holds = level.is_some_and(|level| dog.engine().levels().holds(level));
    Some(EventName::of(key.undoes.filter(|_| holds).unwrap_or(key.sends)))
}
