//! Building a pet's vocabulary on another.

use foldhash::HashSet;

use super::{Effect, EventWord, NumberWord, Vocabulary};
use crate::{Condition, Guard, Symbol, Table, Trigger};

/// The words that a pet's files and manifest use, whether or not it declares them.
#[derive(Clone, Debug, Default)]
pub struct Uses {
    /// Events, by name alone.
    pub triggers: HashSet<Trigger>,
    /// Events that must be levels, as guards ask about them.
    pub levels: HashSet<Trigger>,
    /// Gauges and counters, in lower case.
    pub numbers: HashSet<Symbol>,
    /// What some event must do.
    pub effects: Vec<Effect>,
}

impl Uses {
    /// Adds those of a file.
    pub fn add_table(&mut self, table: &Table) {
        self.triggers.extend(table.triggers());
        table.guards().for_each(|guard| self.add_guard(guard));
    }

    /// Adds those of a condition.
    pub fn add_condition(&mut self, condition: &Condition) {
        self.triggers.extend(condition.triggers());
        condition.tests().for_each(|guard| self.add_guard(guard));
    }

    fn add_guard(&mut self, guard: Guard) {
        self.levels.extend(guard.levels());
        self.numbers.extend(guard.compared());
    }
}

impl Vocabulary {
    /// These words, after those of this vocabulary: all of them, or only those that `uses` need.
    ///
    /// With `uses`, a name that the pet declares is its own, and means nothing more. The exception
    /// is one whose level or effect the pet relies on: its line then adds to the inherited word.
    pub fn extended(
        &self,
        events: Vec<EventWord>,
        numbers: Vec<NumberWord>,
        uses: Option<&Uses>,
    ) -> Self {
        let own_names = numbers.iter().map(|number| Symbol::lowercase(number.name.name()));
        let fields = events.iter().flat_map(|event| event.fields.iter().copied());
        let own_numbers = HashSet::from_iter(own_names.chain(fields.filter(|_| uses.is_some())));
        let is_inherited = |number: &&NumberWord| {
            let name = Symbol::lowercase(number.name.name());
            uses.is_none_or(|uses| uses.numbers.contains(&name) && !own_numbers.contains(&name))
        };
        let inherited_numbers = Vec::from_iter(self.numbers.iter().filter(is_inherited).cloned());

        let own = foldhash::HashMap::from_iter(events.iter().map(|event| (event.name, event)));
        let counted = inherited_numbers.iter().flat_map(NumberWord::counted).copied();
        let needed = uses.map(|uses| self.needed(uses, counted, |name| own.contains_key(&name)));
        let inherited = self.events().iter().filter_map(|word| {
            let mut word = word.clone();
            word.key = word
                .key
                .filter(|&key| uses.is_none() && events.iter().all(|event| event.key != Some(key)));
            word.also.retain(|&spelling| !own.contains_key(&spelling.into()));
            match own.get(&word.name) {
                _ if needed.as_ref().is_some_and(|needed| !needed.contains(&word.name)) => None,
                Some(line) if line.level.is_some() => None,
                Some(line) => Some(word.amended(line)),
                None => Some(word),
            }
        });
        let all_events = Vec::from_iter(inherited).into_iter().chain(events).collect();
        let all_numbers = match uses {
            Some(_) => [numbers, inherited_numbers],
            None => [inherited_numbers, numbers],
        };
        Self::new(all_events, all_numbers.concat())
    }

    /// The words that `uses` name, and those without which they would not work as they do here.
    fn needed(
        &self,
        uses: &Uses,
        counted: impl Iterator<Item = Trigger>,
        is_own: impl Fn(Trigger) -> bool,
    ) -> HashSet<Trigger> {
        let named = uses.triggers.iter().filter(|&&name| !is_own(name) && !is_own(name.base()));
        let named = named.copied().chain(uses.levels.iter().copied()).chain(counted);
        let mut waiting = Vec::from_iter(named.map(|trigger| self.event(trigger.0)));
        let has_effect =
            |word: &&EventWord| word.does.is_some_and(|does| uses.effects.contains(&does));
        waiting.extend(self.events().iter().filter(has_effect));

        let moves_body =
            |word: &EventWord| word.leaves.is_some() || word.does == Some(Effect::Posture);
        let is_kin = |word: &EventWord, other: &EventWord| {
            word.families.contains(&other.name) || word.any_of.contains(&other.event())
        };
        let mut needed = HashSet::default();
        while let Some(word) = waiting.pop() {
            if needed.insert(word.name) {
                waiting.extend(self.events().iter().filter(|other| {
                    (word.level.is_some() && other.level == word.level)
                        || (moves_body(word) && moves_body(other))
                        || (is_kin(word, other) && !is_own(other.name))
                }));
            }
        }
        needed
    }
}

impl EventWord {
    /// An inherited word, with what a manifest's line adds to it.
    fn amended(self, line: &Self) -> Self {
        let line = line.clone();
        Self {
            label: line.label.or(self.label),
            meaning: line.meaning.or(self.meaning),
            key: line.key.or(self.key),
            fields: if line.fields.is_empty() { self.fields } else { line.fields },
            standing: line.standing,
            ..self
        }
    }
}
