//! What may be slips of the keyboard, with which `expect no ...` could never fail.
//!
//! They are no errors, since a test may well say that a deleted action stays away.

use std::collections::BTreeSet;
use std::sync::Arc;

use kennel_dog::{Dog, Input, Repertoire};
use kennel_ir::{Event, NamePattern, StateName, Table};
use kennel_text::suggest;

use crate::check::{Check, Quantity};
use crate::run::Plan;
use crate::scenario::{Instruction, Statement};

const MOST: usize = 10;

/// A warning for each such line.
pub(super) fn about(plan: &Plan) -> Vec<String> {
    let (mut seen, repertoire) = (BTreeSet::new(), plan.driver.dog().repertoire());
    let known = KnownNames {
        dog: plan.driver.dog(),
        actions: repertoire.actions().into_iter().map(|action| action.name()).collect(),
    };
    let is_new = |line: &&Statement| {
        let is_event = matches!(line.instruction, Instruction::Apply(_));
        seen.insert((line.span.line, line.expects(), is_event))
    };
    let warn = |line: &Statement| {
        Some(format!("warning: line {}: {}", line.span.line, known.warning(line)?))
    };
    plan.lines.iter().filter(is_new).filter_map(warn).take(MOST).collect()
}

struct KnownNames<'a> {
    dog: &'a Dog,
    actions: Vec<&'static str>,
}

impl KnownNames<'_> {
    fn warning(&self, line: &Statement) -> Option<String> {
        match &line.instruction {
            Instruction::Apply(Input::Event(event))
            | Instruction::Next(Some(Input::Event(event))) => self.event(event),
            Instruction::Random(random) => random.pool.iter().find_map(|event| self.event(event)),
            Instruction::Expect(expectation) => match &expectation.check {
                Check::Number(Quantity::Plays(name), _) => self.action(name),
                Check::State { file, id } if expectation.is_negated => {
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

    fn event(&self, event: &Event) -> Option<String> {
        let (vocabulary, name) = (self.dog.vocabulary(), event.name.base().name());
        (!vocabulary.expects(event.name))
            .then(|| with_guess("no file waits for", name, vocabulary.meant(name)))
    }

    fn state(&self, name: Option<&NamePattern>, id: StateName) -> Option<String> {
        let is_named = |table: &Table| name.is_none_or(|name| name.matches(table.name.name()));
        let (file, table) = self.dog.tables().files().find(|(_, table)| is_named(table))?;
        let node = self.dog.program().node_named(file, id);
        let (complaint, id) = (format!("{} has no state", table.name), id.to_string());
        node.is_none().then(|| with_guess(&complaint, &id, suggest(&id, table.state_words())))
    }

    fn action(&self, name: &NamePattern) -> Option<String> {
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

fn unknown(complaint: &str, name: &NamePattern, known: &[&'static str]) -> Option<String> {
    let is_known = known.iter().any(|known| name.matches(known));
    (!is_known)
        .then(|| with_guess(complaint, name.text(), suggest(name.text(), known.iter().copied())))
}

fn with_guess(complaint: &str, name: &str, guess: Option<&str>) -> String {
    let guess = guess.map(|meant| format!("; did you mean {meant}?")).unwrap_or_default();
    format!("{complaint} {name}{guess}")
}
