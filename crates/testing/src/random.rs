use foldhash::HashSet;
use kennel_dog::Dog;
use kennel_ir::{Event, EventKind, EventKinds, EventName, Tick, Trigger};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// What no sensor reports.
const TIMERS: EventKinds = EventKinds::of(&[EventKind::Done, EventKind::Timeover]);

/// What a whole dog's body raises by itself, and the switches that would leave it deaf to the rest.
const NOT_FOR_WHOLE_DOGS: EventKinds = {
    use EventKind::*;
    EventKinds::of(&[
        Std,
        Sit,
        Slp,
        Sta,
        ActOn,
        ActOff,
        EnergyLow,
        EnergyFull,
        ReadyCharge,
        KeyswOn,
        PowerOff,
    ])
};

/// A `random` step. Each event is a hash of the seed and its own place, so it does not disturb the
/// dog's generator, and is the same in every release.
#[derive(Debug)]
pub(crate) struct RandomEvents {
    pub(crate) count: u64,
    pub(crate) over: Tick,
    /// With none, the events are those of [`awaited`].
    pub(crate) pool: Vec<Event>,
}

impl RandomEvents {
    /// The `index`th event, and how long after the step's beginning it comes. Each has an equal
    /// share of the time, and falls anywhere within it.
    pub(crate) fn pick<'a>(
        &'a self,
        index: u64,
        (seed, line): (u64, usize),
        awaited: &'a [Event],
    ) -> Option<(Tick, &'a Event)> {
        let pool = if self.pool.is_empty() { awaited } else { &self.pool };
        let hash = xxh3_64_with_seed(&((line as u64) << 32 | index).to_le_bytes(), seed);
        let (when, which) = (hash >> 32, hash & 0xffff_ffff);
        let delay = (u128::from(index << 32 | when) * u128::from(self.over.0)) >> 32;
        let event = pool.get(((which * pool.len() as u64) >> 32) as usize)?;
        Some((Tick((delay / u128::from(self.count)) as u64), event)).filter(|_| index < self.count)
    }
}

/// The events that a dog's files wait for, and those that set or clear a level in a guard.
pub(crate) fn awaited(dog: &Dog) -> Vec<Event> {
    let triggers = dog.repertoire().triggers();
    let mut names: Vec<_> = triggers.into_iter().flat_map(Trigger::examples).collect();
    let guarded: HashSet<_> = dog.engine().setup().program().guarded_levels().collect();
    let moves_a_guard = |kind: &EventKind| guarded.iter().any(|level| level.is_moved_by(*kind));
    names.extend(EventKind::NAMED.iter().copied().filter(moves_a_guard).map(EventName::of));
    names.sort_by_key(|name| name.name());
    names.dedup();
    let left_out = if dog.pack().is_some() { TIMERS | NOT_FOR_WHOLE_DOGS } else { TIMERS };
    names.retain(|&name| {
        !(dog.engine().words().has_interruptions && name == kennel_ir::OwnWords::interrupted())
    });
    names.into_iter().filter(|name| !left_out.contains(name.kind())).map(Event::from).collect()
}
