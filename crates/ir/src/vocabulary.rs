//! A pet's words, and what each means to it. Nothing else in this crate or in the runtime knows any.

mod event_word;
mod inheriting;
mod levels;
mod numbers;
mod spelling;
mod values;

pub use self::event_word::{Effect, EventWord, Feedback, Sender, Standing};
pub use self::inheriting::Uses;
pub use self::levels::Levels;
pub use self::numbers::{Counting, NumberKind, NumberWord};
pub use self::values::ValueWord;
use crate::{Event, EventName, Symbol, SymbolMap, Trigger};

id! {
    /// An event's place in its [`Vocabulary`].
    EventId
}
id! {
    /// The place in its [`Vocabulary`] of a group of events that exclude each other.
    LevelId
}
id! {
    /// The place in its [`Vocabulary`] of a gauge or, after all of those, of a counter.
    NumberId
}

id! {
    /// A value's place in its [`Vocabulary`].
    ValueId
}

impl EventId {
    /// Any event that the vocabulary does not know.
    pub const UNKNOWN: Self = Self(0);
    /// `DONE`. The language's own words come first in every vocabulary.
    pub const DONE: Self = Self(1);
    /// `TIMEOVER`
    pub const TIMEOVER: Self = Self(2);
}

/// The events, levels, gauges and counters of a pet, each with a dense id.
///
/// The ids let the engine keep plain arrays. They change when a pack is edited, so nothing that is
/// stored uses them.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    /// By [`EventId`].
    events: Vec<EventWord>,
    /// By name, and by other spellings.
    event_ids: SymbolMap<EventId>,
    /// The families that take every name with some beginning, the longest first.
    open_families: Vec<(&'static str, EventId)>,
    /// The words that each trigger matches.
    matched: SymbolMap<Vec<EventId>>,
    /// The members of each group, by [`LevelId`]. The first holds at the start.
    levels: Vec<Vec<EventId>>,
    /// By [`NumberId`].
    numbers: Vec<NumberWord>,
    /// By lower-case name.
    number_ids: SymbolMap<NumberId>,
    /// By [`ValueId`].
    values: Vec<ValueWord>,
    value_ids: SymbolMap<ValueId>,
    /// Whether its events have no fields but those declared, so that any other name is a slip.
    pub lists_all_fields: bool,
}

/// Only the language's own words: `DONE`, `TIMEOVER` and `system(N)`.
impl Default for Vocabulary {
    fn default() -> Self {
        Self::new(Vec::new(), Vec::new())
    }
}

impl Vocabulary {
    /// These words and the language's own. Of two with one name, the first counts. A word's
    /// references to others that are not among them are left out.
    pub fn new(events: Vec<EventWord>, numbers: Vec<NumberWord>) -> Self {
        let mut vocabulary = Self {
            events: vec![EventWord::default()],
            event_ids: SymbolMap::default(),
            open_families: Vec::new(),
            matched: SymbolMap::default(),
            levels: Vec::new(),
            numbers: Vec::new(),
            number_ids: SymbolMap::default(),
            values: Vec::new(),
            value_ids: SymbolMap::default(),
            lists_all_fields: false,
        };
        let [done, timeover, system] = EventWord::of_the_language();
        let is_own =
            |word: &&EventWord| word.name == system.name && word.standing == Standing::Declared;
        let system = events.iter().rfind(is_own).cloned().unwrap_or(system);
        for word in [done, timeover, system].into_iter().chain(events) {
            if vocabulary.event_ids.get(word.name.symbol()).is_none() {
                vocabulary.push(EventWord { families: Default::default(), member: None, ..word });
            }
        }
        debug_assert_eq!(vocabulary.event_id(EventName::TIMEOVER), EventId::TIMEOVER);
        vocabulary.link_families();
        vocabulary.link_levels();
        vocabulary.event_ids().for_each(|id| vocabulary.index(id));
        let (gauges, counters): (Vec<_>, _) = numbers.into_iter().partition(NumberWord::is_gauge);
        gauges.into_iter().chain(counters).for_each(|number| vocabulary.push_number(number));
        vocabulary
    }

    fn push(&mut self, word: EventWord) -> EventId {
        let id = EventId(self.events.len() as u32);
        self.event_ids.insert(word.name.symbol(), id);
        self.events.push(word);
        id
    }

    /// Tells each word the families that it is in. Another spelling of it is a family of one.
    fn link_families(&mut self) {
        for id in self.event_ids() {
            let EventWord { name, any_of, also, .. } = self[id].clone();
            for member in &any_of {
                if let Some(&member) = self.event_ids.get(member.symbol()) {
                    self.events[member.index()].families.push(name);
                }
            }
            for spelling in also {
                if *self.event_ids.get_or_insert_with(spelling.symbol(), || id) == id {
                    self.events[id.index()].families.push(spelling.into());
                }
            }
            if let Some(prefix) = name.prefix().filter(|_| any_of.is_empty()) {
                let at =
                    self.open_families.partition_point(|(other, _)| other.len() >= prefix.len());
                self.open_families.insert(at, (prefix, id));
            }
        }
        for (prefix, family) in self.open_families.clone() {
            let family = self[family].name;
            let members =
                self.events.iter_mut().filter(|word| word.name.name().starts_with(prefix));
            members.for_each(|word| word.families.push(family));
        }
    }

    fn index(&mut self, id: EventId) {
        for trigger in self.events[id.index()].triggers() {
            self.matched.get_or_insert_with(trigger.symbol(), Vec::new).push(id);
        }
    }

    /// The same, with a word for each of these triggers, which a file or a manifest names. Every id
    /// stays as it is. A new word means what its name meant before: `DAY(2)` sets the level `DAY`.
    pub fn using(&self, triggers: impl IntoIterator<Item = Trigger>) -> Self {
        let mut vocabulary = self.clone();
        for written in triggers {
            let trigger = if written.is_per_argument() { written.base() } else { written };
            if vocabulary.event_ids.get(trigger.symbol()).is_none() && trigger.prefix().is_none() {
                let meant = &vocabulary[vocabulary.event_id(trigger.0)];
                let id = vocabulary.push(meant.variant(trigger));
                vocabulary.index(id);
            }
            if let Some(&id) = vocabulary.event_ids.get(trigger.symbol()) {
                vocabulary.events[id.index()].is_used = true;
            }
            if written != trigger && vocabulary.matched_by(written).is_empty() {
                let members = vocabulary.matched_by(trigger).to_vec();
                members.iter().for_each(|id| vocabulary.events[id.index()].families.push(written));
                vocabulary.matched.insert(written.symbol(), members);
            }
        }
        vocabulary
    }

    /// The same, with each event changed by `change`, which must leave its name, its level and its
    /// family alone.
    pub fn with_events(mut self, change: impl FnMut(&mut EventWord)) -> Self {
        self.events[1..].iter_mut().for_each(change);
        self
    }

    /// Every id but [`EventId::UNKNOWN`].
    pub fn event_ids(&self) -> impl Iterator<Item = EventId> + use<> {
        (1..self.events.len() as u32).map(EventId)
    }

    /// The length of an array by [`EventId`].
    pub fn event_count(&self) -> usize {
        self.events.len()
    }

    /// Every event and family, in order.
    pub fn events(&self) -> &[EventWord] {
        &self.events[1..]
    }

    /// The word that says what an event means: its own, or that of its name without the argument, or
    /// that of its family.
    #[inline]
    pub fn event_id(&self, event: EventName) -> EventId {
        self.event_ids.get(event.symbol()).copied().unwrap_or_else(|| self.nearest_id(event))
    }

    fn nearest_id(&self, event: EventName) -> EventId {
        let of_base = self.event_ids.get(event.base().symbol()).copied();
        let of_family =
            || self.open_families.iter().find(|(prefix, _)| event.name().starts_with(prefix));
        of_base.or_else(|| Some(of_family()?.1)).unwrap_or(EventId::UNKNOWN)
    }

    /// What an event means. See [`event_id`](Self::event_id).
    #[inline]
    pub fn event(&self, event: EventName) -> &EventWord {
        &self[self.event_id(event)]
    }

    /// The word of just this name.
    pub fn word(&self, trigger: Trigger) -> Option<&EventWord> {
        self.event_ids.get(trigger.symbol()).map(|&id| &self[id])
    }

    /// The first event that has this effect.
    pub fn event_that(&self, does: Effect) -> Option<EventName> {
        self.events().iter().find(|word| word.does == Some(does))?.name.event()
    }

    /// Whether `event` is one that `trigger` waits for.
    pub fn matches(&self, trigger: Trigger, event: EventName) -> bool {
        trigger.names(event) || self.event(event).families.contains(&trigger)
    }

    /// The triggers that take all that this one does, the widest first and itself last.
    pub fn triggers_over(&self, trigger: Trigger) -> Vec<Trigger> {
        let mut wider = self.event(trigger.0).families.to_vec();
        wider.extend([trigger.base(), trigger]);
        wider.dedup();
        wider
    }

    /// The words that a trigger matches. Only for one that the vocabulary is [`using`](Self::using)
    /// do they stand for all its events.
    pub fn matched_by(&self, trigger: Trigger) -> &[EventId] {
        self.matched.get(trigger.symbol()).map_or(&[], Vec::as_slice)
    }

    /// Events that stand for all that a trigger matches: its members, or else one.
    pub fn examples(&self, trigger: Trigger) -> Vec<EventName> {
        match (self.word(trigger), trigger.prefix()) {
            (Some(word), _) if !word.any_of.is_empty() => word.any_of.clone(),
            (_, Some(prefix)) => vec![EventName::plain(Symbol::new(&format!("{prefix}OTHER")))],
            (_, None) => vec![self.spell(trigger.0)],
        }
    }

    /// The events that a person or a sensor can send, and that mean something to the pet: those that
    /// it declares, uses or is affected by, and those that have a key.
    pub fn outside_events(&self) -> impl Iterator<Item = EventName> {
        let is_used = |trigger| self.word(trigger).is_some_and(|word| word.is_used);
        let matters = move |word: &EventWord| {
            word.standing == Standing::Declared
                || word.key.is_some()
                || word.does.is_some()
                || word.teaches.is_some_and(|feedback| feedback != Feedback::Nothing)
                || word.triggers().any(is_used)
        };
        let events = self.events().iter().filter(|word| !word.is_family());
        let outside = events.filter(|word| word.from == Sender::Outside);
        outside
            .filter(move |word| match word.member {
                Some((level, _)) => self.members(level).any(matters),
                None => matters(word),
            })
            .map(|word| word.name.0)
    }

    /// An event in plain words, for a button: `Good hen`. In a family's label, `*` is the rest of the name.
    pub fn label(&self, event: EventName) -> String {
        let plain = |name: &str| name.replace('_', " ").to_lowercase();
        let of_family = self.open_families.iter().find_map(|&(prefix, family)| {
            let rest = plain(event.name().strip_prefix(prefix)?);
            Some(self[family].label.as_ref()?.replace('*', &rest))
        });
        let given = self.word(event.into()).and_then(|word| word.label.clone());
        given.or(of_family).unwrap_or_else(|| {
            let plain = plain(event.name());
            let mut letters = plain.chars();
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
        })
    }

    /// The name by which the files hear an event, if it is not its own: the usual spelling, or the
    /// member of a family that its field picks.
    pub fn true_name(&self, event: &Event) -> Option<EventName> {
        let word = self.event(event.name);
        let picked = || {
            let value = event.field(*word.fields.first()?)?;
            word.any_of.get(word.split_at.iter().take_while(|&&limit| limit <= value).count())
        };
        let picked = (!word.split_at.is_empty()).then(picked).flatten().copied();
        picked.or_else(|| Some(self.spell(event.name)).filter(|&usual| usual != event.name))
    }

    /// The usual spelling of a name that has several.
    pub fn spell(&self, event: EventName) -> EventName {
        let word = self.event(event);
        if word.also.contains(&event.base()) { event.renamed(word.name.0.base()) } else { event }
    }
}

impl std::ops::Index<EventId> for Vocabulary {
    type Output = EventWord;

    #[inline]
    fn index(&self, id: EventId) -> &EventWord {
        &self.events[id.index()]
    }
}

#[cfg(test)]
mod tests;
