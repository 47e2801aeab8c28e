//! A fit, as JSON.

use indexmap::IndexMap;
use kennel_ir::{Action, EventName, Tick};
use serde::{Serialize, Serializer};

use super::{ActionLength, Candidate, Fit, FittedWeight, Habits, Meaning};
use crate::{Mismatch, Slip};

type ByCondition<T> = IndexMap<EventName, T>;

#[derive(Serialize)]
struct FitRecord<'a> {
    consistent: bool,
    plausible: bool,
    exact: bool,
    interrupted: bool,
    observations: usize,
    log_likelihood: Option<f64>,
    first_failure: &'a Option<Mismatch>,
    slips: &'a [Slip],
    doubts: &'a [String],
    observer: Habits,
    bindings: ByCondition<Vec<CandidateRecord>>,
    ruled_out: ByCondition<&'a [&'static str]>,
    undecided: Vec<EventName>,
    suggestions: ByCondition<String>,
    weights: &'a [FittedWeight],
    action_ticks: IndexMap<Action, Tick>,
    lengths: &'a [ActionLength],
    timeout_ticks: Option<Tick>,
}

#[derive(Serialize)]
struct CandidateRecord {
    binding: &'static str,
    log_likelihood: f64,
}

impl Serialize for Fit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let candidate = |candidate: &Candidate| CandidateRecord {
            binding: candidate.name(),
            log_likelihood: candidate.log_likelihood,
        };
        let ranked = |meaning: &Meaning| {
            (meaning.condition, meaning.candidates.iter().map(candidate).collect())
        };
        let undecided = || self.meanings.iter().filter(|meaning| !meaning.is_decided);
        let record = FitRecord {
            consistent: self.consistent,
            plausible: self.plausible,
            exact: self.exact,
            interrupted: self.interrupted,
            observations: self.observations,
            log_likelihood: self.log_likelihood,
            first_failure: &self.first_failure,
            slips: &self.slips,
            doubts: &self.doubts,
            observer: self.observer,
            bindings: self.meanings.iter().map(ranked).collect(),
            ruled_out: self
                .meanings
                .iter()
                .map(|meaning| (meaning.condition, &meaning.ruled_out[..]))
                .collect(),
            undecided: undecided().map(|meaning| meaning.condition).collect(),
            suggestions: undecided()
                .map(|meaning| (meaning.condition, meaning.advice.join(" ")))
                .collect(),
            weights: &self.weights,
            action_ticks: self.lengths.iter().map(|length| (length.action, length.ticks)).collect(),
            lengths: &self.lengths,
            timeout_ticks: self.timeout,
        };
        record.serialize(serializer)
    }
}
