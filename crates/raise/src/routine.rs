//! What an owner does with a dog of one personality, whether a file or a plan says so.

use kennel_ir::{Action, Counter, EventKind, EventKinds, EventName, SymbolMap, Tick};

/// An owner at play does at most one thing in this time.
pub(crate) const BEAT: Tick = Tick(50);
/// Habits are in thousandths of a time an hour, and this many fill every beat.
pub(crate) const EVERY_BEAT: u64 = Tick::HOUR.0 / BEAT.0 * 1000;

/// Play is not split into spells shorter than this.
const SHORTEST_SPELL: Tick = Tick(5 * Tick::MINUTE.0);

#[derive(Clone, Debug, Default)]
pub(crate) struct Routine {
    /// How long the dog is on each day.
    pub(crate) on: Tick,
    /// The part of that in which the owner never lets the dog's attention lapse.
    pub(crate) play: Tick,
    /// Events, and how often they come in play: see [`EVERY_BEAT`].
    pub(crate) habits: Vec<(EventName, u64)>,
    /// What comes before any habit, for as long as it is needed.
    pub(crate) drills: Vec<Drill>,
    pub(crate) blue_percent: u64,
    pub(crate) orange_percent: u64,
    /// The touch that answers each action.
    answers: SymbolMap<EventKind>,
    pub(crate) notice_percent: u64,
    /// Whether a low battery is charged at once, rather than overnight.
    pub(crate) recharges: bool,
}

/// A cue that is repeated until a counter is high enough.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Drill {
    pub(crate) cue: EventName,
    pub(crate) counter: Counter,
    pub(crate) at_least: u64,
}

impl Routine {
    /// A day of this length, in which the owner only keeps the dog company.
    pub(crate) fn new(on: Tick, play: Tick) -> Self {
        Self { on, play, notice_percent: 100, ..Self::default() }
    }

    /// Whether the owner is at play this long after morning, and when that next changes. Play is shared
    /// out among the hours, or else a stage that ended early in the day would have seen nothing but play.
    pub(crate) fn spell(&self, time: Tick) -> (bool, Tick) {
        if self.play >= self.on {
            return (true, self.on);
        }
        let spells = self.on.0.div_ceil(Tick::HOUR.0).min(self.play.0 / SHORTEST_SPELL.0).max(1);
        let start = |spell: u64| Tick((spell * self.on.0).div_ceil(spells));
        let spell = time.0 * spells / self.on.0;
        let play_ends = start(spell) + Tick(self.play.0 / spells);
        if time < play_ends { (true, play_ends) } else { (false, start(spell + 1)) }
    }

    pub(crate) fn answer_with(&mut self, action: Action, touch: EventKind) {
        self.answers.insert(action.0, touch);
    }

    #[inline]
    pub(crate) fn answer(&self, action: Action) -> Option<EventKind> {
        self.answers.get(action.0).copied()
    }

    /// The habit that a roll below [`EVERY_BEAT`] falls on.
    pub(crate) fn habit(&self, roll: u64) -> Option<EventName> {
        let mut end = 0;
        self.habits.iter().find_map(|&(event, rate)| {
            end += rate;
            (roll < end).then_some(event)
        })
    }
}

/// What an owner begins must end: the ball is put away, the dog is stood up. Gives the event that
/// ends it, and how long after.
pub(crate) fn sequel(kind: EventKind) -> Option<(EventKind, Tick)> {
    let (sequel, seconds) = match kind {
        EventKind::Ball => (EventKind::BallLost, 40),
        EventKind::OnStation => (EventKind::OffStation, 120),
        EventKind::KeyswOn => (EventKind::KeyswOn, 30),
        EventKind::NearObj => (EventKind::NearObjLost, 10),
        EventKind::Obstacle => (EventKind::Safe, 10),
        EventKind::Fav => (EventKind::FavLost, 10),
        EventKind::Unfav => (EventKind::UnfavLost, 10),
        _ if EventKinds::FALLS.contains(kind) => (EventKind::Rise, 20),
        _ => return None,
    };
    Some((sequel, Tick(seconds * Tick::SECOND.0)))
}

/// Whether an owner can bring an event about in play. The rest come from inside the dog, or follow others.
pub(crate) fn is_in_owners_hands(kind: EventKind) -> bool {
    use EventKind::{
        Holddown, Jam, Lift, Loud, MoveObj, Other, SoundCommand, System, Tracking, Vibration,
    };
    let moments =
        [Loud, MoveObj, Lift, Vibration, Jam, Holddown, Tracking, System, SoundCommand, Other];
    EventKinds::TOUCHES.contains(kind) || moments.contains(&kind) || sequel(kind).is_some()
}
