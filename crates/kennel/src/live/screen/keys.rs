//! What the keys do to the dog. The help is drawn from the same tables.

use kennel_dog::Dog;
use kennel_ir::{EventKind as Kind, EventName, Level};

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

/// The event that a key sends to this dog.
pub(super) fn event(letter: char, dog: &Dog) -> Option<EventName> {
    let Some(key) = SENSORS.iter().find(|key| key.letter == letter) else {
        return commands(dog).iter().find(|(digit, _)| *digit == letter)?.1.parse().ok();
    };
    let level =
        if key.undoes == Some(Kind::Rise) { Some(Level::FALLEN) } else { Level::of(key.sends) };
    let holds = level.is_some_and(|level| dog.engine().levels().holds(level));
    Some(EventName::of(key.undoes.filter(|_| holds).unwrap_or(key.sends)))
}
