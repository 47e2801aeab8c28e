use std::str;

use serde::{Deserialize, Serialize};

use crate::{EventKind as Kind, EventKinds, EventName, ParseError};

/// Of each group, exactly one member holds at a time: the one reported last.
const GROUPS: [EventKinds; 9] = [
    EventKinds::of(&[Kind::Ball, Kind::BallLost]),
    EventKinds::of(&[Kind::Fav, Kind::FavLost]),
    EventKinds::of(&[Kind::Unfav, Kind::UnfavLost]),
    EventKinds::of(&[Kind::NearObj, Kind::NearObjLost]),
    EventKinds::of(&[Kind::Obstacle, Kind::Safe]),
    EventKinds::of(&[Kind::OnStation, Kind::OffStation]),
    EventKinds::of(&[Kind::ActOn, Kind::ActOff]),
    EventKinds::FALLS.with(Kind::Rise),
    EventKinds::of(&[Kind::Std, Kind::Sit, Kind::Slp, Kind::Sta]),
];

/// Each kind's group, or nothing: a table, so that following an event takes no branch.
const GROUP_OF: [EventKinds; Kind::ALL.len()] = {
    let mut table = [EventKinds::NONE; Kind::ALL.len()];
    let mut pair = 0;
    while pair < table.len() * GROUPS.len() {
        let (kind, group) = (pair / GROUPS.len(), GROUPS[pair % GROUPS.len()]);
        if group.contains(Kind::ALL[kind]) {
            table[kind] = group;
        }
        pair += 1;
    }
    table
};

/// A lasting fact that a guard can ask about, such as `BALL` or `FALLDOWN_*`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Level(EventKinds, Option<EventName>);

impl Level {
    /// `FALLDOWN_*`: the dog has fallen, on any side.
    pub const FALLEN: Self = Self(EventKinds::FALLS, None);

    /// A level that a pack declares. [`Levels`] knows nothing of it.
    pub fn own(event: EventName) -> Self {
        Self(EventKinds::NONE, Some(event))
    }

    /// The event that sets it, if it is a pack's own.
    #[inline]
    pub fn own_event(self) -> Option<EventName> {
        self.1
    }

    /// The level that events of this kind set, if they set one.
    #[inline]
    pub fn of(kind: Kind) -> Option<Self> {
        (GROUP_OF[kind as usize] != EventKinds::NONE).then(|| Self(EventKinds::of(&[kind]), None))
    }

    /// The event that ends the level which `kind` sets, if there is just one: `SAFE` for `OBSTACLE`.
    pub fn opposite(kind: Kind) -> Option<Kind> {
        let mut others = GROUP_OF[kind as usize].without(EventKinds::of(&[kind])).iter();
        let only = others.next().filter(|_| others.next().is_none());
        only.or(EventKinds::FALLS.contains(kind).then_some(Kind::Rise))
    }

    /// The canonical spelling.
    pub fn name(self) -> &'static str {
        if let Some(event) = self.1 {
            return event.name();
        }
        self.0.iter().next().filter(|_| self != Self::FALLEN).map_or("FALLDOWN_*", Kind::name)
    }

    /// Whether an event of this kind can set or clear it.
    #[doc(hidden)]
    pub fn is_moved_by(self, kind: Kind) -> bool {
        GROUP_OF[kind as usize].intersection(self.0) != EventKinds::NONE
    }
}

impl str::FromStr for Level {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        if text.eq_ignore_ascii_case(Self::FALLEN.name()) {
            return Ok(Self::FALLEN);
        }
        text.parse()
            .ok()
            .and_then(Self::of)
            .ok_or_else(|| ParseError::new(text, "a level, such as BALL or SIT"))
    }
}

display_as_name!(Level);

/// All that the sensors have last reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Vec<Kind>", into = "Vec<Kind>")]
pub struct Levels(EventKinds);

/// The dog sees nothing, is not blocked, is off the station, and stands.
impl Default for Levels {
    fn default() -> Self {
        use Kind::*;
        Self(EventKinds::of(&[
            BallLost,
            FavLost,
            UnfavLost,
            NearObjLost,
            Safe,
            OffStation,
            ActOff,
            Rise,
            Std,
        ]))
    }
}

impl Levels {
    /// Follows an event. One that is no level changes nothing.
    #[inline]
    pub fn follow(&mut self, kind: Kind) {
        let group = GROUP_OF[kind as usize];
        self.0 = self.0.without(group) | group.intersection(EventKinds::of(&[kind]));
    }

    /// Whether `level` holds.
    #[inline]
    pub fn holds(self, level: Level) -> bool {
        self.0.intersection(level.0) != EventKinds::NONE
    }

    /// The one member of each group that holds.
    #[inline]
    pub fn kinds(self) -> EventKinds {
        self.0
    }

    /// Those that differ from the start, which is what a person wants to be told.
    pub fn notable(self) -> impl Iterator<Item = Kind> {
        self.0.without(Self::default().0).iter()
    }

    /// The body's posture.
    #[inline]
    pub fn posture(self) -> Posture {
        Posture::ALL
            .iter()
            .copied()
            .find(|posture| self.0.contains(posture.event()))
            .unwrap_or(Posture::Standing)
    }
}

impl From<Vec<Kind>> for Levels {
    fn from(kinds: Vec<Kind>) -> Self {
        let mut levels = Self::default();
        kinds.into_iter().for_each(|kind| levels.follow(kind));
        levels
    }
}

impl From<Levels> for Vec<Kind> {
    fn from(levels: Levels) -> Self {
        levels.notable().collect()
    }
}

named_enum! {
    /// How the body rests, from highest to lowest. These meanings of the four names are assumed.
    Posture, "a posture: STD, SIT, SLP or STA", {
        Standing = "STD",
        Sitting = "SIT",
        Lying = "SLP",
        Docked = "STA",
    }
}

impl Posture {
    /// The event that reports it.
    #[inline]
    pub fn event(self) -> Kind {
        match self {
            Self::Standing => Kind::Std,
            Self::Sitting => Kind::Sit,
            Self::Lying => Kind::Slp,
            Self::Docked => Kind::Sta,
        }
    }

    /// In plain words.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Standing => "standing",
            Self::Sitting => "sitting",
            Self::Lying => "lying",
            Self::Docked => "on the station",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_report_of_each_group_holds() {
        let levels = Levels::from(vec![
            Kind::Ball,
            Kind::FalldownLeft,
            Kind::Pat,
            Kind::FalldownRear,
            Kind::Sit,
        ]);
        assert_eq!(Vec::from(levels), [Kind::Ball, Kind::FalldownRear, Kind::Sit]);
        assert!(levels.holds(Level::FALLEN) && !levels.holds("rise".parse().unwrap()));
        assert_eq!(levels.posture(), Posture::Sitting);
    }

    #[test]
    fn a_level_is_moved_by_just_the_events_that_can_change_it() {
        for level in Kind::ALL.iter().filter_map(|&kind| Level::of(kind)).chain([Level::FALLEN]) {
            for &kind in Kind::ALL {
                let can_change = Kind::NAMED.iter().any(|&earlier| {
                    let [before, after] = [vec![earlier], vec![earlier, kind]].map(Levels::from);
                    before.holds(level) != after.holds(level)
                });
                assert_eq!(level.is_moved_by(kind), can_change, "{level} by {kind:?}");
            }
        }
    }
}
