//! The forks of the evolution chart, term by term.

use kennel_ir::Tick;
use kennel_learning::{Basis, CandidateStatus, Decision, TermStatus};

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
    /// How many of a population went that way.
    pub(super) otherwise_count: String,
}

/// A personality, and what it takes.
pub(super) struct Choice {
    pub(super) personality: String,
    pub(super) terms: Vec<TermRow>,
    /// How many of a population went this way.
    pub(super) count: String,
}

pub(super) struct TermRow {
    /// `None` for a population, which has a count in place of a mark.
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
            value: match status.term.other_measure() {
                Some(_) => format!("{} vs {}", number(status.value), number(status.against)),
                None => number(status.value),
            },
        };
        let choice = |candidate: &CandidateStatus| Choice {
            personality: safe(candidate.personality),
            terms: candidate.terms.iter().map(row).collect(),
            count: String::new(),
        };
        Self {
            heading: safe(heading),
            tick,
            is_unfolded: !decision.candidates.is_empty(),
            basis: decision.basis,
            options: decision.candidates.iter().map(choice).collect(),
            otherwise: safe(decision.otherwise),
            otherwise_count: String::new(),
        }
    }
}
