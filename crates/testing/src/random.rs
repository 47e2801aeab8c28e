use kennel_dog::Dog;
use kennel_ir::{Effect, Event, EventName, Sender, Tick};
use xxhash_rust::xxh3::xxh3_64_with_seed;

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

/// The outside events that a dog's files wait for, and those that set or clear a level in a guard.
pub(crate) fn awaited(dog: &Dog) -> Vec<Event> {
    let vocabulary = dog.vocabulary();
    let triggers = dog.repertoire().triggers().into_iter();
    let mut names: Vec<_> = triggers.flat_map(|trigger| vocabulary.examples(trigger)).collect();
    names.extend(dog.program().guarded_events());
    names.sort_by_key(|name| name.name());
    names.dedup();
    // A bare file has no body to raise events, and no switch that would leave it deaf to the rest.
    let is_sent = |&name: &EventName| match vocabulary.event(name) {
        word if word.from == Sender::Timer => false,
        _ if dog.pack().is_none() => true,
        word => {
            word.from != Sender::Body
                && !matches!(word.does, Some(Effect::Pause | Effect::SwitchOff))
        }
    };
    names.into_iter().filter(is_sent).map(Event::from).collect()
}
