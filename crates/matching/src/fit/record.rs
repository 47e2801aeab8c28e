//! The parts of a fit that take several keys of its JSON.

use indexmap::IndexMap;
use kennel_ir::{Action, EventName, Tick};
use serde::{Serialize, Serializer};

use super::{ActionLength, Candidate, Meaning};

#[derive(Default, Serialize)]
struct MeaningsRecord<'a> {
    bindings: IndexMap<EventName, Vec<CandidateRecord>>,
    ruled_out: IndexMap<EventName, &'a [&'static str]>,
    undecided: Vec<EventName>,
    suggestions: IndexMap<EventName, String>,
}

#[derive(Serialize)]
struct CandidateRecord {
    binding: &'static str,
    log_likelihood: f64,
}

#[derive(Serialize)]
struct LengthsRecord<'a> {
    action_ticks: IndexMap<Action, Tick>,
    lengths: &'a [ActionLength],
}

pub(super) fn meanings<S: Serializer>(meanings: &[Meaning], to: S) -> Result<S::Ok, S::Error> {
    let candidate = |candidate: &Candidate| CandidateRecord {
        binding: candidate.name(),
        log_likelihood: candidate.log_likelihood,
    };
    let mut record = MeaningsRecord::default();
    for Meaning { condition, candidates, ruled_out, is_decided, advice, .. } in meanings {
        record.bindings.insert(*condition, candidates.iter().map(candidate).collect());
        record.ruled_out.insert(*condition, ruled_out);
        if !is_decided {
            record.undecided.push(*condition);
            record.suggestions.insert(*condition, advice.join(" "));
        }
    }
    record.serialize(to)
}

pub(super) fn lengths<S: Serializer>(lengths: &[ActionLength], to: S) -> Result<S::Ok, S::Error> {
    let action_ticks = lengths.iter().map(|length| (length.action, length.ticks)).collect();
    LengthsRecord { action_ticks, lengths }.serialize(to)
}
