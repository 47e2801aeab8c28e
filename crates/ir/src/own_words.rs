use std::sync::LazyLock;

use crate::{EventName, Gauge, Level, Symbol, SymbolMap, Trigger};

/// What a pack declares: its events with their fields and levels, its gauges and its counters.
/// The default is an AIBO's: the twelve built-in gauges, and nothing more.
///
/// Each gauge, counter and group of levels that is not built in has a **slot** in an array of
/// values, in that order. A group's value is the place of the member that holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OwnWords {
    /// Whether a file whose action loses the body is offered [`interrupted`](Self::interrupted).
    pub has_interruptions: bool,
    /// Whether the pet has no fields but those declared, so that any other name is a slip.
    pub is_complete: bool,
    events: Vec<OwnEvent>,
    gauges: Vec<Symbol>,
    own_gauges: Vec<Symbol>,
    counters: Vec<(Symbol, Vec<Trigger>)>,
    groups: Vec<Vec<EventName>>,
    numbers: SymbolMap<usize>,
    /// Each level's slot, and its place in its group.
    levels: SymbolMap<(usize, u64)>,
}

/// One line of a manifest's `[events]`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OwnEvent {
    /// The event.
    pub name: EventName,
    /// The numbers that come with it, in lower case.
    pub fields: Vec<Symbol>,
    /// The group of levels that it is in.
    pub level: Option<Symbol>,
    /// The key that sends it on the live screen.
    pub key: Option<char>,
}

impl OwnEvent {
    /// An event with no fields, which is no level.
    pub fn new(name: EventName) -> Self {
        Self { name, fields: Vec::new(), level: None, key: None }
    }
}

impl Default for OwnWords {
    fn default() -> Self {
        let gauges = Gauge::ALL.iter().map(|gauge| Symbol::new(gauge.name()));
        Self::new(Vec::new(), gauges.collect(), Vec::new())
    }
}

impl OwnWords {
    /// `gauges` are all that the pet has, built-in ones too. Each counter comes with the events that
    /// it counts. Both are named in lower case.
    pub fn new(
        events: Vec<OwnEvent>,
        gauges: Vec<Symbol>,
        counters: Vec<(Symbol, Vec<Trigger>)>,
    ) -> Self {
        let is_own = |name: &Symbol| name.name().parse::<Gauge>().is_err();
        let own_gauges = Vec::from_iter(gauges.iter().copied().filter(is_own));
        let mut numbers = SymbolMap::default();
        let names = own_gauges.iter().chain(counters.iter().map(|(name, _)| name));
        names.enumerate().for_each(|(slot, &name)| numbers.insert(name, slot));

        let (mut groups, mut levels) = (Vec::<Vec<_>>::new(), SymbolMap::default());
        let mut places = SymbolMap::default();
        for (event, level) in events.iter().filter_map(|it| Some((it.name, it.level?))) {
            let group = *places.get_or_insert_with(level, || {
                groups.push(Vec::new());
                groups.len() - 1
            });
            let slot = own_gauges.len() + counters.len() + group;
            levels.insert(event.symbol(), (slot, groups[group].len() as u64));
            groups[group].push(event);
        }
        Self {
            has_interruptions: false,
            is_complete: false,
            events,
            gauges,
            own_gauges,
            counters,
            groups,
            numbers,
            levels,
        }
    }

    /// `INTERRUPTED`. It is outside the vocabulary, because older files may use the name as they like.
    pub fn interrupted() -> EventName {
        static NAME: LazyLock<EventName> =
            LazyLock::new(|| "INTERRUPTED".parse().expect("this is an event's name"));
        *NAME
    }

    /// The events that are declared, in order.
    pub fn events(&self) -> &[OwnEvent] {
        &self.events
    }

    /// Every gauge that the pet has, in order.
    pub fn gauges(&self) -> &[Symbol] {
        &self.gauges
    }

    /// Whether the pet has this built-in gauge.
    pub fn has(&self, gauge: Gauge) -> bool {
        self.gauges.iter().any(|name| name.name() == gauge.name())
    }

    /// The gauges that are not built in, by slot.
    #[inline]
    pub fn own_gauges(&self) -> &[Symbol] {
        &self.own_gauges
    }

    /// The counters, in order, each with the events that it counts.
    pub fn counters(&self) -> &[(Symbol, Vec<Trigger>)] {
        &self.counters
    }

    /// The name of every gauge, and then of every counter.
    pub fn numbers(&self) -> impl Iterator<Item = Symbol> {
        self.gauges.iter().copied().chain(self.counters.iter().map(|&(name, _)| name))
    }

    /// Those of them that the pet does not have from the built-in pack, but for the battery.
    pub fn declared_numbers(&self) -> impl Iterator<Item = Symbol> {
        let is_declared = |name: Symbol| self.is_complete && name.name() != Gauge::Battery.name();
        self.numbers().filter(move |&name| self.slot(name).is_some() || is_declared(name))
    }

    /// The gauge or the counter of this name, in any letter case.
    pub fn number(&self, name: &str) -> Option<Symbol> {
        let name = name.to_lowercase();
        self.numbers().find(|known| known.name() == name)
    }

    /// Whether it has a counter of this name.
    pub fn is_counter(&self, name: Symbol) -> bool {
        self.slot(name).is_some_and(|slot| slot >= self.own_gauges.len())
    }

    /// The events that exclude each other. The first of each group holds at the start.
    pub fn groups(&self) -> &[Vec<EventName>] {
        &self.groups
    }

    /// The levels that guards can ask for.
    pub fn levels(&self) -> impl Iterator<Item = Level> {
        self.groups.iter().flatten().copied().map(Level::own)
    }

    /// How many slots there are. All but the gauges' start at 0.
    pub fn slots(&self) -> usize {
        self.own_gauges.len() + self.counters.len() + self.groups.len()
    }

    /// The slot of a counter, or of a gauge that is not built in.
    #[inline]
    pub fn slot(&self, name: Symbol) -> Option<usize> {
        self.numbers.get(name).copied()
    }

    /// The slot of a level's group, and its value while that level holds. Arguments do not count.
    #[inline]
    pub fn level_slot(&self, event: EventName) -> Option<(usize, u64)> {
        let name = match event.has_argument() {
            true => Symbol::lookup(event.base())?,
            false => event.symbol(),
        };
        self.levels.get(name).copied()
    }

    /// The level that holds in each group.
    pub fn holding(&self, values: &[u64]) -> impl Iterator<Item = EventName> {
        let values = &values[values.len() - self.groups.len()..];
        self.groups.iter().zip(values).map(|(group, &place)| group[place as usize])
    }

    /// Lets an event set its level, if it is one.
    pub fn follow(&self, event: EventName, values: &mut [u64]) {
        if let Some((slot, place)) = self.level_slot(event) {
            values[slot] = place;
        }
    }

    /// Adds an event to the counters that count it.
    pub fn count(&self, event: EventName, values: &mut [u64]) {
        for ((_, on), count) in self.counters.iter().zip(&mut values[self.own_gauges.len()..]) {
            *count += u64::from(on.iter().any(|trigger| trigger.matches(event)));
        }
    }
}
