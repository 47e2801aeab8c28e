//! Whether the tables could have done what was seen.

mod scenario;
pub(crate) mod text;

use std::collections::BTreeSet;

use kennel_ir::Tick;
use kennel_session::Move;
use serde::Serialize;

use crate::dog_copy::Premises;
use crate::follow::{Followed, PassSettings, follow};
use crate::model::Model;
use crate::observer::{Mistakes, Observer};
use crate::progress::Meter;
use crate::sheet::Row;
use crate::situations::Situations;
use crate::text::either;
use crate::{FileState, Mismatch, OnProgress, Options, Slip, Study, slips};

/// How many of the least likely observations are named.
const SURPRISES: usize = 5;
/// To go on past any line, an action must be able to go unnoted.
const LEAST_MISSED: f64 = 0.01;

/// What [`explain`] found. It serialises as `kennel match --format json` prints it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Verdict {
    /// Whether some run explains every observation with no slip, and with believably few misses.
    pub consistent: bool,
    /// Whether the slips and the misses of the likeliest explanation are believable of a person.
    pub plausible: bool,
    /// Whether every run was followed. If not, the likelihood is approximate, and a failure means
    /// "not found" rather than "impossible".
    pub exact: bool,
    /// Whether the caller stopped the work, so that all this is of the first lines only.
    pub interrupted: bool,
    /// How many observations there are.
    pub observations: usize,
    /// The natural log of the probability of noting just these, with no slip unless their rate was
    /// given. Under [`Timing::Order`](crate::Timing::Order), that of the likeliest explanation.
    pub log_likelihood: Option<f64>,
    /// The least likely observations of a consistent sheet, the least likely first.
    pub least_likely: Vec<Surprise>,
    /// The first line that nothing explains without a slip.
    pub first_failure: Option<Mismatch>,
    /// Those of the likeliest explanation, in the order of their times.
    pub slips: Vec<Slip>,
    /// In words, each action that goes wrong so regularly there that the tables may be at fault.
    pub doubts: Vec<String>,
    /// How many actions begin in that explanation while somebody watches.
    pub played: usize,
    /// How many of those go unnoted.
    pub misses: usize,
    /// The likeliest explanation of a sheet that passes, if a scenario can repeat it.
    #[serde(skip)]
    pub explanation: Option<Vec<Move>>,
    /// What to try about a failure.
    #[serde(skip)]
    hints: Vec<String>,
    #[serde(skip)]
    options: Options,
    #[serde(skip)]
    mistakes: Mistakes,
    /// Whether some of a whole dog's life went unseen.
    #[serde(skip)]
    is_sampled: bool,
    /// Whether runs were dropped for want of room.
    #[serde(skip)]
    was_crowded: bool,
}

/// An observation that was less than certain.
#[derive(Clone, Debug, Serialize)]
pub struct Surprise {
    /// Its log.
    pub file: String,
    /// Its line.
    pub line: u32,
    /// Its time.
    pub tick: Tick,
    /// As it was written.
    pub action: String,
    /// How likely it was, given the observations before it.
    pub probability: f64,
}

impl Verdict {
    /// Whether the sheet is consistent or, if a rate of slips was given, plausible.
    pub fn passes(&self) -> bool {
        !self.interrupted && (self.consistent || (self.options.slips.is_some() && self.plausible))
    }
}

/// Follows every draw that fits a study's observations: first with no slip, and if none does, with.
pub fn explain(study: &Study, on_progress: OnProgress) -> Verdict {
    let (meter, options) = (&mut Meter::new(on_progress, "matching"), study.options);
    let premises = Premises::new(study);
    let situations = &mut Situations::new(&premises);
    let strict = Model::new(Observer::new(&options, 0.0));
    let is_sampled = study.has_gaps() && premises.is_whole_dog();
    let stride = if premises.is_small() { 1 } else { PassSettings::stride_of_a_person(&options) };
    let settings =
        PassSettings { stride: if is_sampled { stride } else { 1 }, ..PassSettings::EXACT };
    let mut followed = follow(&strict, settings, situations, meter);
    let mut verdict = Verdict {
        exact: followed.is_exact,
        observations: study.observations(),
        first_failure: followed.failure.take(),
        options,
        is_sampled,
        was_crowded: followed.was_crowded,
        ..Verdict::default()
    };
    if verdict.first_failure.is_none() {
        verdict.judge(study, &followed);
        verdict.consistent = verdict.plausible;
        verdict.least_likely = surprises(study, &followed.reached);
        verdict.log_likelihood = Some(followed.log_likelihood + 0.0);
    }
    if !verdict.consistent && !meter.is_interrupted {
        meter.stage = "looking for slips".to_owned();
        let is_proven = verdict.exact;
        let rate = options.slips.filter(|&rate| rate > 0.0);
        let mut observer = Observer::new(&options, rate.unwrap_or(Options::USUAL_SLIPS));
        observer.missed = observer.missed.max(LEAST_MISSED);
        let settings = PassSettings { tries_exactly: false, stride, ..PassSettings::EXACT };
        let followed = follow(&Model::new(observer), settings, situations, meter);
        if followed.dead_end.is_none() {
            verdict.judge(study, &followed);
            verdict.log_likelihood =
                rate.map(|_| followed.log_likelihood).or(verdict.log_likelihood);
            verdict.exact &= rate.is_none();
            // The strict pass may have dropped this run for want of room.
            verdict.consistent = !is_proven && verdict.plausible && verdict.slips.is_empty();
            verdict.first_failure.take_if(|_| verdict.consistent);
        }
    }
    verdict.hints =
        verdict.first_failure.as_ref().map(|failure| hints(study, failure)).unwrap_or_default();
    verdict.interrupted = meter.is_interrupted;
    verdict.exact &= !verdict.interrupted;
    verdict.explanation = verdict.explanation.take().filter(|_| verdict.passes());
    verdict
}

impl Verdict {
    fn judge(&mut self, study: &Study, followed: &Followed) {
        let way = followed.lattice.likeliest(followed.end);
        self.slips = slips::list(&way, &study.sheet);
        self.mistakes = Mistakes::count(&way, &self.slips);
        self.doubts = slips::doubts(&way, &study.sheet);
        (self.played, self.misses) = (self.mistakes.played, self.mistakes.missed);
        self.plausible = self.mistakes.are_misses_believable(self.options.missed_rate())
            && self.mistakes.are_slips_believable(self.options.slip_rate());
        self.explanation = scenario::moves(study, &way);
    }
}

/// The usual causes of a failure that apply to this one.
fn hints(study: &Study, failure: &Mismatch) -> Vec<String> {
    let (dog, notes) = (study.dog(), &study.sheet.notes);
    let program = dog.program();
    let node = |state: &FileState| program.node(dog.tables().find(state.file.name())?, state.state);
    let unbound = failure.states.iter().filter_map(node).flat_map(|node| program.unbound(node));
    let unbound = Vec::from_iter(BTreeSet::from_iter(unbound.map(|name| name.name())));
    let is_failed =
        |row: &Row| Some(row.line) == failure.line && Some(&*row.file) == failure.file.as_deref();
    let repeated = notes.array_windows().find(|[first, second]| {
        (is_failed(first) || is_failed(second))
            && (first.name, first.tick) == (second.name, second.tick)
    });
    let hints = [
        (!unbound.is_empty()).then(|| {
            format!(
                "The dog may have waited for {}, which nothing binds: try `kennel fit`, or --bind.",
                either(unbound)
            )
        }),
        repeated
            .map(|[first, second]| format!("Line {} repeats line {}.", second.line, first.line)),
        (is_failed(&notes[0]) && !study.has_gaps()).then(|| {
            "If the dog was already running, begin the sheet with a row [unseen].".to_owned()
        }),
    ];
    hints.into_iter().flatten().collect()
}

fn surprises(study: &Study, reached: &[f64]) -> Vec<Surprise> {
    let before = [&0.0].into_iter().chain(reached);
    let costs = reached.iter().zip(before).map(|(now, before)| before - now);
    // That the action was noted at all is no surprise, and nor is when its stimulus came.
    let noted = -(-study.options.missed_rate()).ln_1p();
    let usual = noted + if study.options.slack() == Tick::ZERO { 1e-9 } else { 0.1 };
    let mut ranked = Vec::from_iter(costs.enumerate().filter(|&(_, cost)| cost > usual));
    ranked.sort_by_key(|&(_, cost)| std::cmp::Reverse((cost * 1e6).round() as i64));
    let surprise = |(note, cost): (usize, f64)| {
        let row = &study.sheet.notes[note];
        Surprise {
            file: row.file.to_string(),
            line: row.line,
            tick: row.tick,
            action: study.sheet.label(note).text.clone(),
            probability: (-cost).exp(),
        }
    };
    ranked.into_iter().take(SURPRISES).map(surprise).collect()
}
