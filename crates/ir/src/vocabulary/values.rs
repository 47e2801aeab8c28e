//! Values: numbers of any size and sign, which nothing moves but a reading or a `set`.

use super::{ValueId, Vocabulary};
use crate::{Symbol, Trigger};

/// One line of a manifest's `[values]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ValueWord {
    /// In lower case.
    pub name: Symbol,
    /// Finite.
    pub start: f64,
    /// The event, and its field, whose latest reading it keeps.
    pub from: Option<(Trigger, Symbol)>,
}

impl Vocabulary {
    /// The same, with these values.
    pub fn with_values(mut self, values: &[ValueWord]) -> Self {
        self.values = values.to_vec();
        for (id, value) in (0..).zip(values) {
            self.value_ids.insert(value.name, ValueId(id));
        }
        self
    }

    /// Every value, by [`ValueId`].
    pub fn values(&self) -> &[ValueWord] {
        &self.values
    }

    /// The value of this lower-case name.
    pub fn value_id(&self, name: Symbol) -> Option<ValueId> {
        self.value_ids.get(name).copied()
    }

    /// The value of this name, in any letter case. It interns nothing.
    pub fn find_value(&self, name: &str) -> Option<ValueId> {
        self.value_id(Symbol::lookup(&name.trim().to_lowercase())?)
    }

    /// The names of its gauges, counters and values.
    pub fn number_names(&self) -> impl Iterator<Item = Symbol> + Clone {
        self.numbers()
            .map(|(_, number)| number.name)
            .chain(self.values.iter().map(|value| value.name))
    }

    /// Whether a value, a gauge, a counter or a declared field has this name, in any letter case.
    pub fn declares(&self, name: &str) -> bool {
        Symbol::lookup(&name.to_lowercase()).is_some_and(|name| {
            !self.is_field(name) || self.events().iter().any(|event| event.fields.contains(&name))
        })
    }

    /// Whether an expression that has this lower-case name reads something else than `event`'s field.
    /// A value that keeps that very field is nothing else.
    pub fn hides_field(&self, event: Trigger, name: Symbol) -> bool {
        let keeps_it = |(from, field): (Trigger, Symbol)| {
            field == name && event.event().map_or(from == event, |event| self.matches(from, event))
        };
        match self.value_id(name) {
            Some(id) => !self.values[id.index()].from.is_some_and(keeps_it),
            None => self.number_id(name).is_some_and(|id| self[id].hides_a_field()),
        }
    }

    /// Whether a lower-case name in an expression can only be a field of the event.
    pub fn is_field(&self, name: Symbol) -> bool {
        self.number_id(name).is_none() && self.value_id(name).is_none()
    }
}
