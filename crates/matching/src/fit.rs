//! Estimates what the tables leave open: meanings, weights and action lengths.

mod advice;
mod lattice;
mod lengths;
mod meanings;
mod weights;

use kennel_dog::{Files, Pack};
use kennel_ir::{Binding, Weight};

pub use self::lengths::ActionLength;
use self::meanings::Unknowns;
pub use self::meanings::{Candidate, Meaning};
pub use self::weights::FittedWeight;
use crate::follow::{Query, follow};
use crate::progress::Meter;
use crate::verdict::mismatch;
use crate::{Error, Mismatch, Progress, Study, Timing};

/// What [`fit`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fit {
    /// Whether every run was followed, under every meaning.
    pub exact: bool,
    /// As in a [`Verdict`](crate::Verdict), under the best meanings and the weights of the files.
    /// `None` if no meanings explain the observations.
    pub log_likelihood: Option<f64>,
    /// The first line that no meanings explain.
    pub first_failure: Option<Mismatch>,
    /// One for each unbound `system(N)`.
    pub meanings: Vec<Meaning>,
    /// One for each arc of each choice, in the order of the files.
    pub weights: Vec<FittedWeight>,
    /// Under [`Timing::Order`], one for each action that could be timed.
    pub lengths: Vec<ActionLength>,
    /// The dog's weights, by [`ArcId`](kennel_ir::ArcId), with the fitted ones in their places.
    pub learned: Vec<Weight>,
}

/// Estimates meanings, weights and action lengths. `files` are those that the study was opened from.
pub fn fit(study: &Study, files: &dyn Files, progress: Progress) -> Result<Fit, Error> {
    let meter = &mut Meter::new(progress, "trying meanings");
    let mut unknowns = Unknowns::new(study, files)?;
    let (query, outcome) = unknowns.solve_together(meter)?;
    let first_failure = mismatch(&unknowns.study, &unknowns.guesses, &query, &outcome, meter)?;
    let learned = study.dog().weights().to_vec();
    let (meanings, weights, lengths) = Default::default();
    let exact = outcome.is_exact;
    let mut fit =
        Fit { exact, log_likelihood: None, first_failure, meanings, weights, lengths, learned };
    if fit.first_failure.is_some() {
        fit.meanings = unknowns.meanings();
        return Ok(fit);
    }
    let width = Some(outcome.width);
    drop(outcome);
    if !exact {
        unknowns.look_again(meter)?;
    }

    meter.stage = "following the draws".to_owned();
    let query = Query { guess: unknowns.best_guess(), keeps_all_ways: true, ..Query::default() };
    let mut outcome = follow(&unknowns.study, &unknowns.guesses, &query, meter)?;
    if outcome.ends.is_empty() {
        // Past the bound, a narrower question can lose the runs that the wider one kept.
        let query = Query { guess: unknowns.open_guess(), width, ..query };
        outcome = follow(&unknowns.study, &unknowns.guesses, &query, meter)?;
    }
    fit.meanings = unknowns.meanings();
    let best =
        outcome.ends.into_iter().map(|it| it.1).max_by(|a, b| a.log_sum.total_cmp(&b.log_sum));
    if let Some(trail) = best {
        fit.log_likelihood = Some(trail.likelihood(study.options.timing) + 0.0);
        if study.options.timing == Timing::Order {
            fit.lengths = lengths::measure(study, &trail.deeds(), &fit.meanings);
        }
        fit.weights = weights::estimate(study.dog(), trail, &mut fit.learned, meter)?;
    }
    advice::add(&mut fit.meanings, study, files, meter)?;
    Ok(fit)
}

impl Fit {
    /// How the manifest's first line begins.
    pub const MANIFEST_MARK: &str = "# Written by kennel fit";

    /// A manifest with the decided bindings and the sure lengths. It holds all that the manifest of
    /// the study's pack did, so it can take its place.
    pub fn manifest(&self, study: &Study) -> String {
        let mut bindings = study.spec.options.bindings.clone();
        bindings.extend(self.meanings.iter().filter_map(Meaning::binding));
        let sure = self.lengths.iter().filter(|length| length.assumes.is_empty());
        let lengths = Vec::from_iter(sure.map(|length| (length.action, length.ticks)));
        let text =
            Pack::manifest_with(study.dog().pack(), &study.spec.options, &bindings, &lengths);
        let observations = kennel_text::counted(study.observations(), "observation");
        format!("{}, from {observations}.\n{text}", Self::MANIFEST_MARK)
    }
}

impl Meaning {
    /// The binding that it was decided to be, unless that is "never".
    pub fn binding(&self) -> Option<Binding> {
        let to = self.candidates.first().filter(|_| self.is_decided())?.trigger?;
        Some(Binding { condition: self.condition, to: to.into() })
    }
}
