//! Scenarios, as they are written.

mod expectations;
mod reader;
mod settings;
mod steps;
mod words;

use std::sync::Arc;

use kennel_dog::{Forced, Input};
use kennel_ir::{Span, Tick};
use kennel_session::RunSpec;

use crate::check::Expectation;
use crate::random::RandomEvents;

/// A scenario file: one test, or several.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(crate) cases: Vec<Case>,
}

impl Scenario {
    /// The byte at which a line's comment starts; its length if it has none.
    pub fn comment_start(line: &str) -> usize {
        words::comment_start(line)
    }
}

/// One test, with all that it shares with the others of its file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Case {
    pub(crate) name: Option<String>,
    /// Its `test` line.
    pub(crate) span: Option<Span>,
    /// With its paths as they are written.
    pub(crate) spec: RunSpec,
    /// The lines that say what runs, by keyword.
    pub(crate) settings: Vec<(&'static str, Span)>,
    pub(crate) seeds: u64,
    pub(crate) every_personality: bool,
    /// With repeats written out.
    pub(crate) lines: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub(crate) span: Span,
    pub(crate) instruction: Instruction,
}

#[derive(Clone, Debug)]
pub(crate) enum Instruction {
    Apply(Input),
    Wait(Tick),
    Until(Tick),
    UntilEndOfLog,
    /// With an input, that comes first.
    Next(Option<Input>),
    Force(Forced),
    Random(Arc<RandomEvents>),
    /// The actions so far no longer count.
    Forget,
    Expect(Arc<Expectation>),
    ExpectTrace,
}

impl Case {
    /// The latest line that begins with `keyword`.
    pub(crate) fn setting(&self, keyword: &str) -> Option<Span> {
        self.settings.iter().rev().find(|&&(word, _)| word == keyword).map(|&(_, span)| span)
    }

    /// Where it says `expect trace`.
    pub(crate) fn trace_line(&self) -> Option<usize> {
        self.lines.iter().position(|line| matches!(line.instruction, Instruction::ExpectTrace))
    }
}

impl Statement {
    pub(crate) fn expectation(&self) -> Option<&Expectation> {
        match &self.instruction {
            Instruction::Expect(expectation) => Some(expectation),
            _ => None,
        }
    }

    pub(crate) fn expects(&self) -> bool {
        matches!(self.instruction, Instruction::Expect(_) | Instruction::ExpectTrace)
    }

    /// Whether it is a `finish` with an id.
    pub(crate) fn names_an_action(&self) -> bool {
        matches!(&self.instruction, Instruction::Apply(Input::Finish(finish)) if finish.id.is_some())
    }

    /// How many steps it counts as.
    pub(crate) fn cost(&self) -> u64 {
        match &self.instruction {
            Instruction::Random(random) => random.count,
            _ => 1,
        }
    }
}
