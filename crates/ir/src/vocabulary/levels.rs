//! Lasting facts. Of each group of events, exactly one holds at a time: the one reported last.

use smallvec::SmallVec;

use super::{Effect, EventId, EventWord, LevelId, Vocabulary};
use crate::{EventName, SymbolMap, Trigger};

/// The member of each group that holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Levels(SmallVec<[EventId; 10]>);

impl Levels {
    /// Follows an event. One that is no level changes nothing. Returns whether it already held.
    #[inline]
    pub fn follow(&mut self, event: &EventWord) -> bool {
        // Whether the next event is a level is a coin toss, so any other rewrites the first group.
        let Some(&first) = self.0.first() else { return false };
        let (level, member) = event.member.unwrap_or((LevelId(0), first));
        (std::mem::replace(&mut self.0[level.index()], member) == member) & event.member.is_some()
    }

    /// The member of one group that holds.
    #[inline]
    pub fn holding(&self, level: LevelId) -> EventId {
        self.0[level.index()]
    }

    /// The member of each group that holds.
    pub fn ids(&self) -> impl Iterator<Item = EventId> {
        self.0.iter().copied()
    }

    /// The same, by name.
    pub fn events(&self, vocabulary: &Vocabulary) -> impl Iterator<Item = EventName> {
        self.ids().map(|id| vocabulary[id].name.0)
    }

    /// Those that differ from the start, which is what a person wants to be told.
    pub fn changed(&self, vocabulary: &Vocabulary) -> impl Iterator<Item = EventName> {
        let changed = self.ids().zip(&vocabulary.levels).filter(|(id, group)| *id != group[0]);
        changed.map(|(id, _)| vocabulary[id].name.0)
    }

    /// Whether a level holds, or one of a family of them.
    pub fn holds(&self, level: Trigger, vocabulary: &Vocabulary) -> bool {
        vocabulary
            .level_of(level)
            .is_some_and(|id| vocabulary[self.holding(id)].is_matched_by(level))
    }
}

impl Vocabulary {
    pub(super) fn link_levels(&mut self) {
        let mut places = SymbolMap::default();
        for id in self.event_ids() {
            let Some(name) = self[id].level.filter(|_| !self[id].is_family()) else { continue };
            let level = *places.get_or_insert_with(name, || {
                self.levels.push(Vec::new());
                LevelId(self.levels.len() as u32 - 1)
            });
            self.levels[level.index()].push(id);
            self.events[id.index()].member = Some((level, id));
        }
        for id in self.event_ids() {
            self.events[id.index()].member = self.event(self[id].name.0.base()).member;
        }
    }

    /// What holds before any sensor has reported.
    pub fn first_levels(&self) -> Levels {
        Levels(self.levels.iter().map(|members| members[0]).collect())
    }

    /// Every group.
    pub fn level_ids(&self) -> impl Iterator<Item = LevelId> + use<> {
        (0..self.levels.len() as u32).map(LevelId)
    }

    /// The events of a group, the one that holds at the start first.
    pub fn members(&self, level: LevelId) -> impl Iterator<Item = &EventWord> {
        self.levels[level.index()].iter().map(|&id| &self[id])
    }

    /// The group that a guard asks about, if it names a level or a family of them.
    pub fn level_of(&self, trigger: Trigger) -> Option<LevelId> {
        let word = self.word(trigger).filter(|_| trigger == trigger.base())?;
        let mut groups = word.any_of.iter().map(|&member| self.event(member).level_id());
        let first = groups.next().unwrap_or(word.level_id());
        first.filter(|_| groups.all(|group| group == first))
    }

    /// All that a guard can ask about.
    pub fn level_names(&self) -> impl Iterator<Item = Trigger> {
        self.events().iter().map(|word| word.name).filter(|&name| self.level_of(name).is_some())
    }

    /// The event that ends a level, if there is just one. Those of its own family do not count.
    pub fn opposite(&self, event: EventName) -> Option<EventName> {
        let (level, member) = self.event(event).member?;
        let is_closed = |family| self.word(family).is_some_and(|word| !word.any_of.is_empty());
        let EventWord { name, families, .. } = &self[member];
        let is_kin = |other: &EventWord| {
            other.name == *name
                || families.iter().any(|&family| is_closed(family) && other.is_matched_by(family))
        };
        let mut others = self.members(level).filter(|other| !is_kin(other));
        others.next().filter(|_| others.next().is_none()).map(|other| other.name.0)
    }

    /// The group of the first level that has this effect.
    pub fn level_that(&self, does: Effect) -> Option<LevelId> {
        self.events().iter().filter(|word| word.does == Some(does)).find_map(EventWord::level_id)
    }

    /// The postures, in the order in which the body passes along them.
    pub fn postures(&self) -> impl Iterator<Item = EventName> {
        let group = self.level_that(Effect::Posture).into_iter();
        group.flat_map(|level| self.members(level)).map(|word| word.name.0)
    }
}
