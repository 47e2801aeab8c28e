use foldhash::HashMap;
use kennel_ir::{Action, Condition, Guard, Symbol, Trigger};

use crate::Dialect;
use crate::fault::{Fault, Problem};
use crate::grammar::{ConditionSyntax, GuardSyntax};
use crate::tokens::{is_blank, trim_end};

/// The names of one file by their spelling. Interning takes a lock, so each is interned once.
#[derive(Default)]
pub(crate) struct Names<'a> {
    actions: HashMap<&'a str, Action>,
    triggers: HashMap<&'a str, Trigger>,
    compared: HashMap<&'a str, Symbol>,
    levels: HashMap<&'a str, Option<Trigger>>,
}

impl<'a> Names<'a> {
    pub(crate) fn action(&mut self, text: &'a str) -> Action {
        if let Some(&action) = self.actions.get(text) {
            return action;
        }
        let action = match text.split_once('(') {
            Some((name, arguments)) => {
                Action::new(&format!("{}({}", trim_end(name), arguments.replace(is_blank, " ")))
            }
            None => Action::new(text),
        };
        self.actions.insert(text, action);
        action
    }

    pub(crate) fn condition(
        &mut self,
        syntax: &ConditionSyntax<'a>,
        dialect: &Dialect,
    ) -> Result<Condition, Fault<'a>> {
        let trigger = self.trigger(syntax.trigger, dialect)?;
        Ok(Condition { trigger, guards: self.guards(&syntax.guards, dialect)? })
    }

    pub(crate) fn guards(
        &mut self,
        syntax: &[GuardSyntax<'a>],
        dialect: &Dialect,
    ) -> Result<Vec<Guard>, Fault<'a>> {
        if syntax.is_empty() {
            return Ok(Vec::new());
        }
        syntax.iter().map(|guard| self.guard(guard, dialect)).collect()
    }

    pub(crate) fn len(&self) -> usize {
        self.actions.len() + self.triggers.len() + self.compared.len() + self.levels.len()
    }

    fn trigger(&mut self, text: &'a str, dialect: &Dialect) -> Result<Trigger, Fault<'a>> {
        if let Some(&trigger) = self.triggers.get(text) {
            return Ok(trigger);
        }
        let trigger =
            dialect.trigger(&text.replace(is_blank, " ")).ok_or(Problem::BadEventName.at(text))?;
        self.triggers.insert(text, trigger);
        Ok(trigger)
    }

    fn guard(&mut self, syntax: &GuardSyntax<'a>, dialect: &Dialect) -> Result<Guard, Fault<'a>> {
        Ok(match *syntax {
            GuardSyntax::Level { word, negated } => {
                let level = self.levels.entry(word).or_insert_with(|| dialect.level(word));
                Guard::Level { level: level.ok_or(Problem::BadLevel.at(word))?, negated }
            }
            GuardSyntax::Compare { quantity: name, comparison, value } => {
                let name = *self.compared.entry(name).or_insert_with(|| Symbol::lowercase(name));
                Guard::Compare { name, comparison, value }
            }
        })
    }
}
