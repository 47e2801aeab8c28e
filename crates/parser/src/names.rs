use foldhash::HashMap;
use kennel_ir::{Action, Condition, Guard, Quantity, Trigger};

use crate::MAX_NAMES;
use crate::fault::{Fault, Problem};
use crate::grammar::{ConditionSyntax, GuardSyntax};
use crate::tokens::{is_blank, trim_end};

/// The names of one file by their spelling. Interning takes a lock, so each is interned once.
#[derive(Default)]
pub(crate) struct Names<'a> {
    actions: HashMap<&'a str, Action>,
    triggers: HashMap<&'a str, Trigger>,
    quantities: HashMap<&'a str, Quantity>,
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
    ) -> Result<Condition, Fault<'a>> {
        let trigger = self.trigger(syntax.trigger)?;
        let guards = syntax.guards.iter().map(|guard| self.guard(guard)).collect();
        Ok(Condition { trigger, guards })
    }

    pub(crate) fn are_too_many(&self) -> bool {
        self.actions.len() + self.triggers.len() + self.quantities.len() > MAX_NAMES
    }

    fn trigger(&mut self, text: &'a str) -> Result<Trigger, Fault<'a>> {
        if let Some(&trigger) = self.triggers.get(text) {
            return Ok(trigger);
        }
        let trigger = text.replace(is_blank, " ").parse();
        let trigger = trigger.map_err(|_| Problem::BadEventName.at(text))?;
        self.triggers.insert(text, trigger);
        Ok(trigger)
    }

    fn guard(&mut self, syntax: &GuardSyntax<'a>) -> Guard {
        match *syntax {
            GuardSyntax::Level { level, negated } => Guard::Level { level, negated },
            GuardSyntax::Compare { quantity: name, comparison, value } => {
                let quantity = self.quantities.entry(name).or_insert_with(|| Quantity::named(name));
                Guard::Compare { quantity: *quantity, comparison, value }
            }
        }
    }
}
