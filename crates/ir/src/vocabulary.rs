use std::ops::BitOr;

named_enum! {
    /// What an event is, arguments aside: one of the published conditions, one of kennel's additions,
    /// or a member of an open family (the last four).
    #[non_exhaustive]
    EventKind, "a known event", {
        Click = "CLICK",
        Hit = "HIT",
        Pat = "PAT",
        LongPat = "LONGPAT",
        Loud = "LOUD",
        OffStation = "OFF_STATION",
        OnStation = "ON_STATION",
        Ball = "BALL",
        BallLost = "BALL_LOST",
        Fav = "FAV",
        FavLost = "FAV_LOST",
        Unfav = "UNFAV",
        UnfavLost = "UNFAV_LOST",
        MoveObj = "MOVE_OBJ",
        NearObj = "NEAR_OBJ",
        NearObjLost = "NEAR_OBJ_LOST",
        Obstacle = "OBSTACLE",
        Safe = "SAFE",
        Lift = "LIFT",
        Vibration = "VIBRATION",
        FalldownFront = "FALLDOWN_FRONT",
        FalldownLeft = "FALLDOWN_LEFT",
        FalldownRear = "FALLDOWN_REAR",
        FalldownRight = "FALLDOWN_RIGHT",
        Rise = "RISE",
        Jam = "JAM",
        Holddown = "HOLDDOWN",
        ActOff = "ACT_OFF",
        ActOn = "ACT_ON",
        Emergency = "EMERGENCY",
        EnergyFull = "ENERGY_FULL",
        EnergyLow = "ENERGY_LOW",
        KeyswOn = "KEYSW_ON",
        ReadyCharge = "READY_CHARGE",
        Sit = "SIT",
        Slp = "SLP",
        Sta = "STA",
        Std = "STD",
        Timeover = "TIMEOVER",
        WtempOver = "WTEMP_OVER",
        Tracking = "TRACKING",
        Done = "DONE",
        Touch = "TOUCH",
        PowerOn = "POWER_ON",
        PowerOff = "POWER_OFF",
        /// (undeciphered, and told apart by its argument)
        System = "system",
        /// (any sound command)
        SoundCommand = "SCMD_*",
        /// (any name outside the vocabulary)
        Other = "*",
        /// (no sensor's report, but a host's order in a log, such as `[finish]`)
        Directive = "[*]",
    }
}

impl EventKind {
    /// The kinds that have one fixed name, which is all but the open families.
    pub const NAMED: &[Self] = Self::ALL.split_at(Self::SoundCommand as usize).0;
}

/// A set of [`EventKind`]s in one word, so that the hot loop tests membership with a shift.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct EventKinds(u64);

const _: () = assert!(EventKind::ALL.len() <= u64::BITS as usize);

impl EventKinds {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// The four touches of the head sensor.
    pub const TOUCHES: Self =
        Self::of(&[EventKind::Click, EventKind::Hit, EventKind::Pat, EventKind::LongPat]);
    /// The four ways to fall.
    pub const FALLS: Self = Self::of(&[
        EventKind::FalldownFront,
        EventKind::FalldownLeft,
        EventKind::FalldownRear,
        EventKind::FalldownRight,
    ]);

    /// The set of these kinds.
    #[inline]
    pub const fn of(kinds: &[EventKind]) -> Self {
        let mut set = Self::NONE;
        let mut index = 0;
        while index < kinds.len() {
            set = set.with(kinds[index]);
            index += 1;
        }
        set
    }

    /// This set and `kind`.
    #[inline]
    pub const fn with(self, kind: EventKind) -> Self {
        Self(self.0 | 1 << kind as u32)
    }

    /// This set less `other`.
    #[inline]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// What the two sets share.
    #[inline]
    pub const fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// Whether `kind` is a member.
    #[inline]
    pub const fn contains(self, kind: EventKind) -> bool {
        self.0 >> kind as u32 & 1 == 1
    }

    /// How many members come before `kind`: its place in an array with one entry for each member.
    #[inline]
    pub const fn rank(self, kind: EventKind) -> usize {
        (self.0 & ((1 << kind as u32) - 1)).count_ones() as usize
    }

    /// The members, in the vocabulary's order.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = EventKind> {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let kind = *EventKind::ALL.get(left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some(kind)
        })
    }
}

impl BitOr for EventKinds {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
