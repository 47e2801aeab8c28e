//! Gauges and counters.

use serde::Deserialize;

use super::{NumberId, Standing, Vocabulary};
use crate::{Symbol, Trigger};

/// A number that a pet keeps, and that guards, rules and people can read.
#[derive(Clone, Debug)]
pub struct NumberWord {
    /// As it is shown. It is found in any letter case.
    pub name: Symbol,
    /// What moves it.
    pub kind: NumberKind,
    /// How the pet came by it.
    pub standing: Standing,
}

/// What moves a number.
#[derive(Clone, Debug, PartialEq)]
pub enum NumberKind {
    /// A gauge from 0 to 100 that time, events and actions move.
    Mood,
    /// A gauge from 0 to 100 that drains and charges.
    Battery,
    /// A count of events, and of the finished actions that name it.
    Counter {
        /// The events.
        on: Vec<Trigger>,
        /// How they count.
        counts: Counting,
    },
}

/// How a counter counts its events.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Counting {
    /// Each that the files are offered.
    #[default]
    Each,
    /// Each that comes while the pet runs, but for a level that already held.
    Changes,
    /// Every tick in which the pet runs and one of them holds.
    Ticks,
}

impl NumberWord {
    /// A number that a manifest declares.
    pub fn new(name: Symbol, kind: NumberKind) -> Self {
        Self { name, kind, standing: Standing::Declared }
    }

    /// Whether it runs from 0 to 100.
    pub fn is_gauge(&self) -> bool {
        !matches!(self.kind, NumberKind::Counter { .. })
    }

    /// Whether a guard reads it even where the event has a field of its name. A counter that the pet
    /// only inherits gives way.
    pub fn hides_a_field(&self) -> bool {
        self.is_gauge() || self.standing == Standing::Declared
    }

    /// The events that it counts.
    pub fn counted(&self) -> &[Trigger] {
        if let NumberKind::Counter { on, .. } = &self.kind { on } else { &[] }
    }
}

impl Vocabulary {
    pub(super) fn push_number(&mut self, number: NumberWord) {
        let id = NumberId(self.numbers.len() as u32);
        if *self.number_ids.get_or_insert_with(Symbol::lowercase(number.name.name()), || id) == id {
            self.number_ids.insert(number.name, id);
            self.numbers.push(number);
        }
    }

    /// Every gauge, and then every counter.
    pub fn numbers(&self) -> impl ExactSizeIterator<Item = (NumberId, &NumberWord)> + Clone {
        (0..self.numbers.len() as u32).map(NumberId).zip(&self.numbers)
    }

    /// Every gauge.
    pub fn gauges(&self) -> impl Iterator<Item = (NumberId, &NumberWord)> + Clone {
        self.numbers().take_while(|(_, number)| number.is_gauge())
    }

    /// Every counter.
    pub fn counters(&self) -> impl Iterator<Item = (NumberId, &NumberWord)> + Clone {
        self.numbers().skip_while(|(_, number)| number.is_gauge())
    }

    /// The gauge that drains and charges.
    pub fn battery(&self) -> Option<NumberId> {
        self.gauges().find(|(_, gauge)| gauge.kind == NumberKind::Battery).map(|(id, _)| id)
    }

    /// The gauge or the counter of this name, as it is shown or in lower case.
    pub fn number_id(&self, name: Symbol) -> Option<NumberId> {
        self.number_ids.get(name).copied()
    }

    /// The gauge or the counter of this name, in any letter case. It interns nothing.
    pub fn find_number(&self, name: &str) -> Option<NumberId> {
        self.number_id(Symbol::lookup(&name.trim().to_lowercase())?)
    }
}

impl std::ops::Index<NumberId> for Vocabulary {
    type Output = NumberWord;

    fn index(&self, id: NumberId) -> &NumberWord {
        &self.numbers[id.index()]
    }
}
