//! The forks of the evolution chart, term by term.

use kennel_ir::{Symbol, Tick};
use kennel_learning::{Basis, Candidate, CandidateStatus, Decision, Model, Rule, Term, TermStatus};

use super::words::safe;

/// One rule, as it stands or as it was applied.
pub(super) struct Branch {
    pub(super) heading: String,
    /// When it was applied, in this run.
    pub(super) tick: Option<Tick>,
    /// Whether its terms show without a click.
    pub(super) is_unfolded: bool,
    pub(super) basis: Basis,
    pub(super) options: Vec<Choice>,
    pub(super) otherwise: String,
}

/// A personality, and what it takes.
pub(super) struct Choice {
    pub(super) personality: String,
    pub(super) terms: Vec<TermRow>,
}

pub(super) struct TermRow {
    /// `None` where no one dog is meant.
    pub(super) is_met: Option<bool>,
    pub(super) term: String,
    pub(super) meaning: String,
    pub(super) value: String,
}

impl Branch {
    pub(super) fn of_decision(heading: String, tick: Option<Tick>, decision: &Decision) -> Self {
        let number = |value: f64| ((value * 100.0).round() / 100.0).to_string();
        let row = |status: &TermStatus| TermRow {
            is_met: Some(status.met),
            term: status.term.to_string(),
            meaning: safe(&status.meaning),
            value: match status.term.rival() {
                Some(_) => format!("{} vs {}", number(status.value), number(status.against)),
                None => number(status.value),
            },
        };
        let choice = |candidate: &CandidateStatus| Choice {
            personality: safe(candidate.personality),
            terms: candidate.terms.iter().map(row).collect(),
        };
        let options = decision.candidates.iter().map(choice).collect();
        let (heading, otherwise) = (safe(heading), safe(decision.otherwise));
        let is_unfolded = !decision.candidates.is_empty();
        Self { heading, tick, is_unfolded, basis: decision.basis, options, otherwise }
    }

    /// The rule by which a personality grows up, if it has a choice. `value` is asked about each
    /// term of each personality that it may become.
    pub(super) fn of_rule(
        model: &Model,
        from: Symbol,
        value: impl Fn(Symbol, Term) -> String,
    ) -> Option<Self> {
        let Rule { basis, candidates, otherwise, .. } = model.exit_rule(from)?;
        let choice = |candidate: &Candidate| {
            let row = |&term: &Term| TermRow {
                is_met: None,
                term: term.to_string(),
                meaning: safe(model.meaning(term.measure)),
                value: value(candidate.personality, term),
            };
            let terms = candidate.terms.iter().map(row).collect();
            Choice { personality: safe(candidate.personality), terms }
        };
        (!candidates.is_empty()).then(|| Self {
            heading: safe(format_args!("From {from}")),
            tick: None,
            is_unfolded: true,
            basis: *basis,
            options: candidates.iter().map(choice).collect(),
            otherwise: safe(otherwise),
        })
    }
}
