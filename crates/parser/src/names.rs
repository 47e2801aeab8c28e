use foldhash::{HashMap, HashSet};
use kennel_ir::{Action, ArcExtras, Condition, Guard, Scope, Symbol, Syntax, Trigger};

use crate::Dialect;
use crate::fault::{Fault, Problem};
use crate::grammar::{ArcSyntax, ConditionSyntax, Extra};
use crate::tokens::{is_blank, trim_end};

/// The names of one file by their spelling. Interning takes a lock, so each is interned once.
pub(crate) struct Names<'a> {
    dialect: &'a Dialect,
    actions: HashMap<&'a str, Action>,
    triggers: HashMap<&'a str, Trigger>,
    conditions: HashMap<&'a str, Condition>,
    /// Those of expressions.
    words: HashSet<&'a str>,
}

impl<'a> Names<'a> {
    pub(crate) fn new(dialect: &'a Dialect) -> Self {
        let (actions, triggers, conditions, words) = Default::default();
        Self { dialect, actions, triggers, conditions, words }
    }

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
        &ConditionSyntax { text, is_plain }: &ConditionSyntax<'a>,
    ) -> Result<Condition, Fault<'a>> {
        if is_plain {
            return Ok(self.trigger(text)?.into());
        }
        if let Some(condition) = self.conditions.get(text) {
            return Ok(condition.clone());
        }
        let condition = self.read(text)?.condition(self.dialect)?;
        self.conditions.insert(text, condition.clone());
        Ok(condition)
    }

    pub(crate) fn guards(&mut self, arc: &ArcSyntax<'a>) -> Result<Vec<Guard>, Fault<'a>> {
        let Some(text) = arc.guards else { return Ok(Vec::new()) };
        Ok(self.read(text)?.guards(self.dialect)?)
    }

    pub(crate) fn extras(
        &mut self,
        arc: &ArcSyntax<'a>,
    ) -> Result<Option<Box<ArcExtras>>, Fault<'a>> {
        let mut extras: Option<Box<ArcExtras>> = None;
        for extra in &arc.extras {
            let extras = extras.get_or_insert_default();
            match *extra {
                Extra::Play(action) => extras.later_actions.push(self.action(action)),
                Extra::Set(name, _) if !self.dialect.can_set(name) => {
                    return Err(Problem::NoValue.at(name));
                }
                Extra::Set(name, formula) => {
                    self.words.insert(name);
                    let formula = self.read(formula).and_then(|syntax| Ok(syntax.formula()?));
                    extras.sets.push((Symbol::lowercase(name), formula.map_err(Fault::in_set)?));
                }
            }
        }
        Ok(extras)
    }

    pub(crate) fn len(&self) -> usize {
        self.actions.len() + self.triggers.len() + self.words.len()
    }

    fn trigger(&mut self, text: &'a str) -> Result<Trigger, Fault<'a>> {
        if let Some(&trigger) = self.triggers.get(text) {
            return Ok(trigger);
        }
        let trigger = self.dialect.trigger(text).ok_or(Problem::BadEventName.at(text))?;
        self.triggers.insert(text, trigger);
        Ok(trigger)
    }

    fn read(&mut self, text: &'a str) -> Result<Syntax<'a>, Fault<'a>> {
        let syntax = Syntax::read_all(text, self.dialect)?;
        self.words.extend(syntax.words());
        Ok(syntax)
    }
}
