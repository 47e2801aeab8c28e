//! Estimates what the tables leave open, by expectation-maximisation.
//!
//! Each round follows the sheet under what is believed so far, and then improves every belief: the
//! meanings, the lengths, the weights and the observer's habits. A last pass, with one meaning for
//! each condition, says whether the explanation holds as a whole.

mod advice;
mod habits;
mod lengths;
mod meanings;
mod measurements;
mod record;
mod text;
mod weights;

use kennel_dog::{Files, LoadError, Pack};
use kennel_ir::{Binding, Tick, Weight};
use serde::Serialize;

pub use self::habits::ObserverRates;
pub use self::lengths::ActionLength;
use self::lengths::LengthFit;
use self::meanings::Ranking;
pub use self::meanings::{Candidate, Meaning};
use self::measurements::Measurements;
use self::weights::Draws;
pub use self::weights::FittedWeight;
use crate::dog_copy::Premises;
use crate::follow::{Followed, PassSettings, follow};
use crate::model::Model;
use crate::observer::{Mistakes, Observer};
use crate::progress::Meter;
use crate::situations::Situations;
use crate::{Mismatch, OnProgress, Slip, Study, slips};

const MOST_ROUNDS: usize = 7;
/// A large dog is slow to follow while nothing is known, so its first round has only this many notes.
const FIRST_NOTES: usize = 60;
/// The rounds end when one gains less than this log likelihood for each observation.
const LEAST_GAIN: f64 = 0.04;

/// What [`fit`] found. It serialises as `kennel fit --format json` prints it.
#[derive(Clone, Debug, Serialize)]
pub struct Fit {
    /// Whether the likeliest explanation is plausible, and has no slip.
    pub consistent: bool,
    /// Whether its slips and misses are believable of a person. If not, no meaning is decided.
    pub plausible: bool,
    /// Whether every run was followed, under every meaning.
    pub exact: bool,
    /// Whether the caller stopped the work, so that these are the estimates so far.
    pub interrupted: bool,
    /// How many observations there are.
    pub observations: usize,
    /// As in a [`Verdict`](crate::Verdict), under the best meanings and the weights of the files.
    /// There is none after a failure.
    pub log_likelihood: Option<f64>,
    /// Where no slip is allowed, the first line that the best meanings do not explain. All else is
    /// then of the lines before it.
    pub first_failure: Option<Mismatch>,
    /// Those of the likeliest explanation.
    pub slips: Vec<Slip>,
    /// As in a [`Verdict`](crate::Verdict).
    pub doubts: Vec<String>,
    /// How the observer did, by that explanation.
    pub observer: ObserverRates,
    /// One for each unbound `system(N)`.
    #[serde(flatten, serialize_with = "record::meanings")]
    pub meanings: Vec<Meaning>,
    /// One for each arc of each choice, in the order of the files.
    pub weights: Vec<FittedWeight>,
    /// One for each action that could be timed, and whose length was open.
    #[serde(flatten, serialize_with = "record::lengths")]
    pub lengths: Vec<ActionLength>,
    /// The default timeout, if the assumed one does not explain the sheet.
    #[serde(rename = "timeout_ticks")]
    pub timeout: Option<Tick>,
    /// The dog's weights, by [`ArcId`](kennel_ir::ArcId), with the fitted ones in their places.
    #[serde(skip)]
    pub learned: Vec<Weight>,
}

/// What is believed after a round.
struct Beliefs<'a> {
    /// What the round was followed with, and what came of that.
    used: Model,
    followed: Followed,
    /// What to go on with.
    next: Model,
    ranking: Ranking<'a>,
}

struct Fitter<'a, 'b> {
    study: &'a Study,
    premises: &'a Premises<'a>,
    situations: Situations<'a>,
    settings: PassSettings,
    meter: &'a mut Meter<'b>,
}

/// Estimates meanings, lengths and weights. `files` are those that the study was opened from.
pub fn fit(study: &Study, files: &dyn Files, on_progress: OnProgress) -> Result<Fit, LoadError> {
    let (meter, options) = (&mut Meter::new(on_progress, "fitting"), study.options);
    let (conditions, candidates) = meanings::unknowns(study)?;
    let bind = |&condition| candidates.iter().map(move |&to| Binding { condition, to: to.into() });
    let bound = &study.assuming(&Vec::from_iter(conditions.iter().flat_map(bind)), None, files)?;
    let mut premises = Premises::new(bound);
    (premises.conditions, premises.candidates) = (conditions, candidates);
    premises.unknown_lengths = lengths::unknown(bound);
    premises.first_shares = Some(weights::shares(bound.dog()));
    let settings = PassSettings {
        tries_exactly: options.slip_rate() == 0.0 && options.slack() == Tick::ZERO,
        stride: PassSettings::stride_of_a_person(&options),
        keeps_all_ways: true,
        stop_before: None,
    };
    let situations = Situations::new(&premises);
    let mut fit = Fitter { study: bound, premises: &premises, situations, settings, meter }.fit();
    advice::add(&mut fit, study, files, meter)?;
    Ok(fit)
}

impl<'a> Fitter<'a, '_> {
    fn fit(&mut self) -> Fit {
        let mut first_failure = None;
        loop {
            let mut beliefs = self.converge();
            if self.meter.is_interrupted {
                return self.conclude(beliefs, first_failure);
            }
            self.meter.stage = "checking the whole".to_owned();
            let model = Model { firing: beliefs.ranking.firm_beliefs(), ..beliefs.next.clone() };
            let followed = follow(&model, self.settings, &mut self.situations, self.meter);
            if followed.dead_end.is_some() {
                (first_failure, self.settings.stop_before) = (followed.failure, followed.dead_end);
                continue;
            }
            if !self.meter.is_interrupted {
                let is_exact = followed.is_exact && beliefs.followed.is_exact;
                (beliefs.used, beliefs.followed) = (model, Followed { is_exact, ..followed });
            }
            return self.conclude(beliefs, first_failure);
        }
    }

    /// Goes round until the beliefs stop changing.
    fn converge(&mut self) -> Beliefs<'a> {
        let options = self.study.options;
        let mut model = Model::new(Observer::new(&options, options.slip_rate()));
        model.firing = Ranking::uniform_beliefs(self.premises);
        if self.premises.unknown_lengths.is_some() {
            model.lengths = LengthFit::of(self.premises, &[], 1.0).lengths();
            habits::first_guess(&mut model.observer, &options);
        }
        let mut beliefs = self.round(1, model);
        for number in 2..=MOST_ROUNDS {
            if beliefs.followed.is_exact || self.meter.is_interrupted {
                break;
            }
            let later = self.round(number, beliefs.next.clone());
            if self.meter.is_interrupted {
                break;
            }
            let gain = later.followed.log_likelihood - beliefs.followed.log_likelihood;
            let is_settled = later.followed.reached.len() == beliefs.followed.reached.len()
                && gain < 0.5 + LEAST_GAIN * self.study.observations() as f64
                && later.ranking.agrees_with(&beliefs.ranking);
            beliefs = later;
            if is_settled {
                break;
            }
        }
        beliefs
    }

    fn round(&mut self, number: usize, used: Model) -> Beliefs<'a> {
        self.meter.stage = format!("fitting, round {number}");
        let Self { study, premises, situations, meter, .. } = self;
        let mut settings = self.settings;
        if number == 1 && !premises.is_small() && !settings.tries_exactly {
            settings.stop_before = study.moment_of_note(FIRST_NOTES);
        }
        let mut followed = follow(&used, settings, situations, meter);
        while followed.dead_end.is_some() {
            settings.stop_before = followed.dead_end;
            followed = follow(&used, settings, situations, meter);
        }
        // The first round's lattice is by far the largest, and only has to point the way.
        let mut ranking =
            Ranking::new(&followed, &used, premises, number > 1 || followed.is_exact, meter);
        let mut next = used.clone();
        if premises.unknown_lengths.is_some() {
            let way = followed.lattice.likeliest(followed.end);
            let measurements = Measurements::of(&way, study);
            habits::improve(&mut next.observer, &way, &measurements, study, settings.stride);
            let comparable = measurements.comparable();
            ranking.weigh_timers(|timers| comparable.length_fit(premises, timers).evidence());
            next.lengths = measurements.length_fit(premises, &ranking.timers()).lengths();
            next.shares = Some(Draws::new(&followed, &used, study.dog()).improved_shares(meter));
        } else if study.options.is_by_order() {
            ranking.weigh_timers(|_| 0.0);
        }
        next.firing = ranking.soft_beliefs();
        Beliefs { used, followed, next, ranking }
    }

    fn conclude(&mut self, beliefs: Beliefs, first_failure: Option<Mismatch>) -> Fit {
        let (Beliefs { used, followed, ranking, .. }, study) = (beliefs, self.study);
        let way = followed.lattice.likeliest(followed.end);
        let slips = slips::list(&way, &study.sheet);
        let mistakes = Mistakes::count(&way, &slips);
        let measurements = Measurements::of(&way, study);
        let plausible =
            first_failure.is_none() && habits::are_believable(&mistakes, &study.options);
        let meanings = ranking.meanings(&way, plausible);
        let length_fit = measurements.length_fit(self.premises, &ranking.timers());
        let is_timed = self.premises.unknown_lengths.is_some() || study.options.is_by_order();
        let draws = Draws::new(&followed, &used, study.dog());
        let log_likelihood = followed.log_likelihood + draws.gain_of_first_shares();
        let (weights, learned) = draws.estimate(self.meter);
        Fit {
            consistent: plausible && slips.is_empty(),
            plausible,
            exact: followed.is_exact && !self.meter.is_interrupted,
            interrupted: self.meter.is_interrupted,
            observations: study.observations(),
            log_likelihood: first_failure.is_none().then_some(log_likelihood + 0.0),
            first_failure,
            slips,
            doubts: slips::doubts(&way, &study.sheet),
            observer: ObserverRates::new(&mistakes, &measurements),
            lengths: if is_timed { length_fit.sure_lengths(&meanings) } else { Vec::new() },
            timeout: length_fit.timeout(&meanings).filter(|_| is_timed),
            meanings,
            weights,
            learned,
        }
    }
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
        let (pack, options) = (study.dog().pack(), &study.spec.options);
        let text = Pack::manifest_text(pack, options, &bindings, &lengths, self.timeout);
        let observations = kennel_text::counted(study.observations(), "observation");
        format!("{}, from {observations}.\n{text}", Self::MANIFEST_MARK)
    }
}
