//! The numbers of named states.

use foldhash::{HashMap, HashSet};
use kennel_ir::{StateId, StateName};

use crate::MAX_NAMES;
use crate::grammar::{self, Goto, Label, Statement};
use crate::line::Line;

/// Named states are numbered in tens, as people number them. So a file whose numbers give way to
/// names often keeps them, and the dogs that were saved with it keep their places.
const STRIDE: usize = 10;

/// A `goto` may come before its header, so a file with names is read twice. One without never is.
#[derive(Default)]
pub(crate) struct NamedStates {
    /// By the lower-case name, or `*`.
    ids: HashMap<String, StateId>,
}

impl NamedStates {
    pub(crate) fn scan(text: &str) -> Self {
        let (mut used, mut targets) = (HashSet::default(), HashSet::default());
        // Each with whether any statement follows it.
        let mut headers = Vec::new();
        for line in Line::all(text) {
            let mut parsed = grammar::statement(line.code);
            if let Ok(Statement::Header { label, statement, .. }) = parsed {
                headers.push((label, false));
                parsed = grammar::statement(statement);
            }
            let arc = match parsed {
                Ok(Statement::Pattern(_, arc)) => arc,
                Ok(Statement::Arc(arc)) => Some(arc),
                Ok(Statement::Timeout(..)) => None,
                Ok(Statement::Header { .. }) | Err(_) => continue,
            };
            match headers.last_mut() {
                Some((.., has_statements)) => *has_statements = true,
                None => headers.push((Label::Number(StateId::START), true)),
            }
            match arc.and_then(|arc| arc.target) {
                Some(Goto::State(Label::Number(id))) => drop(used.insert(id)),
                Some(Goto::State(Label::Word(word))) => drop(targets.insert(word.to_lowercase())),
                _ => {}
            }
        }
        let has_zero = headers.iter().any(|it| it.0 == Label::Number(StateId::START));
        let mut states = Self::default();
        if let [(Label::Word(word), false), rest @ ..] = &headers[..]
            && has_zero
            && *word != "*"
            && !targets.contains(&word.to_lowercase())
            && rest.iter().all(|it| matches!(it.0, Label::Number(_)))
        {
            // It is a title, such as `State machine:` above `State 0:`.
            return states;
        }
        let mut words = Vec::new();
        for &(label, ..) in &headers {
            match label {
                Label::Number(id) => drop(used.insert(id)),
                Label::Word(word) => words.push(word.to_lowercase()),
            }
        }
        if let Some((Label::Word(first), ..)) = headers.iter().find(|it| it.0 != Label::Word("*"))
            && !has_zero
        {
            states.ids.insert(first.to_lowercase(), StateId::START);
        }
        let (shared, words): (Vec<_>, Vec<_>) = words.into_iter().partition(|word| word == "*");
        let mut free = (0..=u32::MAX).step_by(STRIDE).skip(1).map(StateId);
        for word in words.into_iter().chain(shared).take(MAX_NAMES + 1) {
            let next = || free.find(|id| !used.contains(id)).unwrap_or_default();
            states.ids.entry(word).or_insert_with(next);
        }
        states
    }

    /// The state that a header defines with this word.
    pub(crate) fn find(&self, word: &str) -> Option<(StateId, StateName)> {
        let id = *self.ids.get(&word.to_lowercase())?;
        Some((id, word.parse().ok()?))
    }

    /// In the order of the file.
    pub(crate) fn words(&self) -> Vec<&str> {
        let mut words = Vec::from_iter(self.ids.iter().filter(|(word, _)| *word != "*"));
        words.sort_unstable_by_key(|&(_, id)| id);
        words.into_iter().map(|(word, _)| word.as_str()).collect()
    }

    pub(crate) fn len(&self) -> usize {
        self.ids.len()
    }
}
