//! What may be slips of the keyboard, with which `expect no ...` could never fail.
//!
//! They are no errors, since a test may well say that a deleted action stays away.

use std::collections::BTreeSet;
use std::sync::Arc;

use kennel_dog::{Dog, Input, Repertoire};
use kennel_ir::{Event, NamePattern, StateName, Table};
use kennel_text::{Diagnostic, Source, suggest};

use crate::check::{Check, Quantity};
use crate::scenario::{Instruction, Statement};

const MOST: usize = 10;

/// A warning for each such line.
pub(super) fn about(source: &Source, lines: &[Statement], dog: &Dog) -> Vec<Diagnostic> {
    let (mut seen, repertoire) = (BTreeSet::new(), dog.repertoire());
    let known = KnownNames {
        dog,
        actions: repertoire.actions().into_iter().map(|action| action.name()).collect(),
    };
    let is_new = |line: &&Statement| {
        let is_event = matches!(line.instruction, Instruction::Apply(_));
        seen.insert((line.span.line, line.expects(), is_event))
    };
    let warn = |line: &Statement| Some(known.warning(line)?.at(source, line.span));
    lines.iter().filter(is_new).filter_map(warn).take(MOST).collect()
}

struct KnownNames<'a> {
    dog: &'a Dog,
    actions: Vec<&'static str>,
}

impl KnownNames<'_> {
    fn warning(&self, line: &Statement) -> Option<Diagnostic> {
        match &line.instruction {
            Instruction::Apply(Input::Event(event))
            | Instruction::Next(Some(Input::Event(event))) => self.event(event),
            Instruction::Random(random) => random.pool.iter().find_map(|event| self.event(event)),
            Instruction::Expect(expectation) => match &expectation.check {
                Check::Number(Quantity::Plays(name), _) => self.action(name),
                Check::State { file, id }
                | Check::Number(Quantity::TimeIn { file, state: id }, _) => {
                    self.state(file.as_ref(), *id)
                }
                Check::Personality(name) => {
                    let all = self.dog.growth()?.model().personalities().map(|known| known.name());
                    unknown("the model has no personality", name, &Vec::from_iter(all))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn event(&self, event: &Event) -> Option<Diagnostic> {
        let (vocabulary, name) = (self.dog.vocabulary(), event.name.base().name());
        (!vocabulary.expects(event.name))
            .then(|| with_guess("no file waits for", name, vocabulary.meant(name)))
    }

    fn state(&self, name: Option<&NamePattern>, id: StateName) -> Option<Diagnostic> {
        // It may be of a file that the pet has yet to grow into.
        if name.is_none() && self.dog.pack().is_some_and(|pack| pack.grows()) {
            return None;
        }
        let is_named = |table: &Table| name.is_none_or(|name| name.matches(table.name.name()));
        let named = || self.dog.tables().files().filter(|(_, table)| is_named(table));
        let is_known = named().any(|(file, _)| self.dog.program().node_named(file, id).is_some());
        let complaint = match (named().next()?, named().count()) {
            ((_, only), 1) => format!("{} has no state", only.name),
            _ => "no file has a state".to_owned(),
        };
        let (id, words) = (id.to_string(), named().flat_map(|(_, table)| table.state_words()));
        (!is_known).then(|| with_guess(&complaint, &id, suggest(&id, words)))
    }

    fn action(&self, name: &NamePattern) -> Option<Diagnostic> {
        let warning =
            unknown("no file plays", name, &self.actions).filter(|_| name.text() != "*")?;
        let plays_it = |files: &Arc<Repertoire>| {
            files.actions().iter().any(|action| name.matches(action.name()))
        };
        let Some((growth, pack)) = self.dog.growth().zip(self.dog.pack()) else {
            return Some(warning);
        };
        let model = growth.model();
        let mut ages = model.personalities().filter_map(|age| pack.repertoire(model.name, age));
        let is_played_at_another_age = ages.any(plays_it);
        (!is_played_at_another_age).then_some(warning)
    }
}

fn unknown(complaint: &str, name: &NamePattern, known: &[&'static str]) -> Option<Diagnostic> {
    let is_known = known.iter().any(|known| name.matches(known));
    (!is_known)
        .then(|| with_guess(complaint, name.text(), suggest(name.text(), known.iter().copied())))
}

fn with_guess(complaint: &str, name: &str, guess: Option<&str>) -> Diagnostic {
    let hint = guess.map(|meant| format!("did you mean `{meant}`?"));
    Diagnostic::warning(format!("{complaint} {name}")).maybe_hint(hint)
}
