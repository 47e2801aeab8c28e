use std::collections::BTreeMap;

use kennel_ir::{StepKind, Symbol, Tick};
use serde::Serialize;

use super::limit::Basis;
use super::model::Model;
use super::settings::Advice;
use super::term::{Operand, Term};
use super::totals::{Numbers, Totals};
use super::treatment::Treatment;

/// A choice of personality, as it stands on one model.
#[derive(Clone, Debug)]
pub struct Rule {
    /// How we know it.
    pub basis: Basis,
    /// Tried in order: the first whose terms all hold is taken.
    pub candidates: Vec<Candidate>,
    /// Taken if none is.
    pub otherwise: Symbol,
    pub(super) typical: BTreeMap<Symbol, Treatment>,
}

/// A personality, and what it takes.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The personality.
    pub personality: Symbol,
    /// All must hold.
    pub terms: Vec<Term>,
}

/// A [`Rule`] applied to one dog at one time, term by term.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Decision {
    /// The outcome.
    pub becomes: Symbol,
    /// How we know the rule.
    pub basis: Basis,
    /// Empty where there is no choice.
    pub candidates: Vec<CandidateStatus>,
    /// The outcome if no candidate's terms all hold.
    pub otherwise: Symbol,
}

/// How a dog stands against one [`Candidate`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CandidateStatus {
    /// The personality.
    pub personality: Symbol,
    /// Its terms.
    pub terms: Vec<TermStatus>,
}

/// How a dog stands against one [`Term`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TermStatus {
    /// The term.
    pub term: Term,
    /// Its left side now.
    pub value: f64,
    /// Its right side now.
    pub against: f64,
    /// Whether it holds.
    pub met: bool,
    /// What the left side means, in an owner's words.
    pub meaning: String,
    /// What makes it hold.
    pub advice: Advice,
}

/// A change of personality, and why.
#[derive(Clone, Debug, PartialEq)]
pub struct Evolution {
    /// When, on the dog's clock.
    pub tick: Tick,
    /// Before.
    pub from: Symbol,
    /// After.
    pub to: Symbol,
    /// Whether it grew up, rather than changed within its stage at a reboot.
    pub new_stage: bool,
    /// The terms as they stood.
    pub decision: Decision,
}

impl Evolution {
    /// As the stream of steps tells it.
    pub fn step_kind(&self) -> StepKind {
        StepKind::Evolve { from: self.from, to: self.to, new_stage: self.new_stage }
    }
}

impl Rule {
    /// Every personality that it can give.
    pub fn outcomes(&self) -> impl Iterator<Item = Symbol> {
        self.candidates.iter().map(|candidate| candidate.personality).chain([self.otherwise])
    }

    pub(super) fn decide(&self, model: &Model, totals: &Totals, numbers: Numbers<'_>) -> Decision {
        let status = |&term: &Term| {
            let value = totals.read(term.measure, numbers);
            let against = match term.against {
                Operand::Number(number) => number,
                Operand::Measure(other) => totals.read(other, numbers),
            };
            let (met, meaning) =
                (term.comparison.holds(value, against), model.meaning(term.measure));
            TermStatus { term, value, against, met, meaning, advice: model.advice(term) }
        };
        let candidates: Vec<_> = (self.candidates.iter())
            .map(|Candidate { personality, terms }| CandidateStatus {
                personality: *personality,
                terms: terms.iter().map(status).collect(),
            })
            .collect();
        let taken = candidates.iter().find(|candidate| candidate.terms.iter().all(|term| term.met));
        let becomes = taken.map_or(self.otherwise, |candidate| candidate.personality);
        Decision { becomes, basis: self.basis, candidates, otherwise: self.otherwise }
    }
}
