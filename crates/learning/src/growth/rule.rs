use std::collections::BTreeMap;

use kennel_ir::Symbol;
use serde::Serialize;

use super::treatment::Treatment;
use super::{Basis, Measure, Model, Operand, Term};

/// A choice of personality, as it stands on one model.
#[derive(Clone, Debug)]
#[non_exhaustive]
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
#[non_exhaustive]
pub struct Candidate {
    /// The personality.
    pub personality: Symbol,
    /// All must hold.
    pub terms: Vec<Term>,
}

/// A [`Rule`] applied to one dog at one time, term by term.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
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
#[non_exhaustive]
pub struct CandidateStatus {
    /// The personality.
    pub personality: Symbol,
    /// Its terms.
    pub terms: Vec<TermStatus>,
}

/// How a dog stands against one [`Term`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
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

/// Something for an owner to do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Advice {
    /// An imperative: `show it the ball`.
    pub text: String,
    /// How we know that this moves the term.
    pub basis: Basis,
}

impl Rule {
    /// Every personality that it can give.
    pub fn outcomes(&self) -> impl Iterator<Item = Symbol> {
        self.candidates.iter().map(|candidate| candidate.personality).chain([self.otherwise])
    }

    pub(super) fn decide(&self, model: &Model, read: impl Fn(Measure) -> f64) -> Decision {
        let status = |&term: &Term| {
            let value = read(term.measure);
            let against = match term.against {
                Operand::Number(number) => number,
                Operand::Measure(rival) => read(rival),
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

impl Model {
    /// What a measure means, in an owner's words.
    pub fn meaning(&self, measure: Measure) -> String {
        let wording = self.settings.measures.get(&measure);
        wording.map_or(measure.name(), |wording| &wording.meaning).to_owned()
    }

    /// What an owner can do to make a term hold.
    pub fn advice(&self, term: Term) -> Advice {
        let left = self.advice_on(term.measure, term.wants_more());
        let Some(rival) = term.rival() else { return left };
        let right = self.advice_on(rival, !term.wants_more());
        let text = format!("{}, and {}", left.text, right.text);
        Advice { text, basis: left.basis.max(right.basis) }
    }

    /// What an owner can do to raise a measure, or to keep it low.
    fn advice_on(&self, measure: Measure, more: bool) -> Advice {
        let (text, basis) = match self.settings.measures.get(&measure) {
            Some(wording) if more => (wording.more.clone(), wording.basis),
            Some(wording) => (wording.less.clone(), wording.basis),
            None if more => (format!("raise {measure}"), Basis::Assumed),
            None => (format!("keep {measure} low"), Basis::Assumed),
        };
        Advice { text, basis }
    }
}
