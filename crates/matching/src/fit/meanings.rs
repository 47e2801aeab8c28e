//! What each unbound `system(N)` may mean.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;

use kennel_dog::Files;
use kennel_ir::{EventName, Trigger};
use kennel_text::Diagnostic;

use crate::census::{by_number, condition_of};
use crate::follow::guesses::{Candidates, Guess, Guesses};
use crate::follow::{Outcome, Query, follow};
use crate::progress::Meter;
use crate::{Error, Study, Timing};

/// The data allows a candidate unless the best makes it this many times as likely.
const DECISIVE_ODDS: f64 = 1000.0;
/// On a second look, a run is given up when its log likelihood is this far behind the best guess's.
const HOPELESS: f64 = 30.0;
/// The most steps spent on finding the best company for one candidate.
const MOST_STEPS: usize = 20_000;

/// What the observations say of one condition.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Meaning {
    /// The `system(N)`.
    pub condition: EventName,
    /// Those that can explain the observations, the best first.
    pub candidates: Vec<Candidate>,
    /// The names of those that cannot.
    pub ruled_out: Vec<&'static str>,
    /// What to try on the real dog, if the meaning is not decided: a line each.
    pub advice: Vec<String>,
}

/// One thing that a condition may mean.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Candidate {
    /// What it matches. `None` is "never".
    pub trigger: Option<Trigger>,
    /// With the best meanings for all other conditions.
    pub log_likelihood: f64,
}

impl Candidate {
    /// The trigger's name, or `never`.
    pub fn name(&self) -> &'static str {
        self.trigger.map_or("never", Trigger::name)
    }
}

impl Meaning {
    /// The candidates that the best beats by less than 1,000 to 1, itself included.
    pub fn allowed(&self) -> &[Candidate] {
        let least =
            self.candidates.first().map_or(0.0, |it| it.log_likelihood) - DECISIVE_ODDS.ln();
        &self.candidates[..self.candidates.partition_point(|it| it.log_likelihood > least)]
    }

    /// Whether the data allows just one candidate.
    pub fn is_decided(&self) -> bool {
        self.allowed().len() == 1
    }
}

pub(super) struct Unknowns {
    /// With every candidate bound to every condition.
    pub(super) study: Study,
    pub(super) guesses: Guesses,
    /// The best log likelihood so far, by condition and candidate.
    scores: Vec<Vec<f64>>,
    /// The best so far of all, and the candidates that have it together.
    best: (f64, Vec<Candidates>),
}

/// Runs that explain everything: the candidates under which they do, and their log likelihood.
type Explanation<'a> = (&'a [Candidates], f64);

impl Unknowns {
    pub(super) fn new(study: &Study, files: &dyn Files) -> Result<Self, Error> {
        let conditions = unbound(study);
        let events =
            study.sessions.iter().flat_map(|session| &session.events).map(|it| it.event.name);
        let timers = [EventName::DONE, EventName::TIMEOVER];
        let is_candidate = |name: &EventName| {
            !timers.contains(&name.base()) && !name.is_system() && !name.is_order()
        };
        let events = BTreeSet::from_iter(foldhash::HashSet::from_iter(events.filter(is_candidate)));
        let triggers = Vec::from_iter(timers.into_iter().chain(events).map(Trigger::from));
        if conditions.is_empty() {
            let (guesses, scores, best) = Default::default();
            return Ok(Self { study: study.clone(), guesses, scores, best });
        }
        if triggers.len() > Guesses::MOST_TRIGGERS {
            let (count, most) = (triggers.len() - 2, Guesses::MOST_TRIGGERS - 2);
            let error = Diagnostic::error(format!(
                "the logs hold {count} different events, and the limit is {most}"
            ));
            return Err(error.hint("--map can drop an event, or give several one name").into());
        }
        let scores = vec![vec![f64::NEG_INFINITY; triggers.len() + 1]; conditions.len()];
        let guesses = Guesses::new(conditions, triggers);
        let study = study.binding(&guesses.bindings_outside(&vec![0; scores.len()]), files)?;
        Ok(Self { study, guesses, scores, best: (f64::NEG_INFINITY, Vec::new()) })
    }

    fn open(&self) -> Vec<Candidates> {
        vec![self.guesses.all(); self.scores.len()]
    }

    /// The guess that allows everything.
    pub(super) fn open_guess(&self) -> Option<Rc<Guess>> {
        (!self.scores.is_empty()).then(|| self.guesses.guess(self.open()))
    }

    /// One candidate for each condition, which together explain the observations best.
    fn best_candidates(&self) -> Vec<Candidates> {
        let pick = |&set: &Candidates| self.numbers().find(|number| set >> number & 1 == 1);
        self.best.1.iter().map(|set| 1 << pick(set).unwrap_or_default()).collect()
    }

    pub(super) fn best_guess(&self) -> Option<Rc<Guess>> {
        (!self.scores.is_empty()).then(|| self.guesses.guess(self.best_candidates()))
    }

    /// The candidates in the order that breaks ties. A timer that is free explains anything, so
    /// then it comes last.
    fn numbers(&self) -> impl Iterator<Item = usize> + use<> {
        let count = self.guesses.triggers.len() + 1;
        let first = if self.study.options.timing == Timing::Order { 2 } else { 0 };
        (first..count).chain(0..first)
    }

    pub(super) fn solve_together(
        &mut self,
        meter: &mut Meter,
    ) -> Result<(Query<'static>, Outcome), Error> {
        let query = Query { guess: self.open_guess(), ..Query::default() };
        let outcome = self.score(&query, meter)?;
        Ok((query, outcome))
    }

    /// Past the bound, a rival meaning may have been dropped for want of room. So the rivals of
    /// each condition are followed by themselves: first with the other conditions at their best,
    /// and then, if none is left, with the others open.
    pub(super) fn look_again(&mut self, meter: &mut Meter) -> Result<(), Error> {
        if self.scores.is_empty() {
            return Ok(());
        }
        let best = self.score(&Query { guess: self.best_guess(), ..Query::default() }, meter)?;
        let floor = Vec::from_iter(best.reached.iter().map(|reached| reached - HOPELESS));
        for is_open in [false, true] {
            for at in 0..self.scores.len() {
                if is_open && !self.meaning(at).is_decided() {
                    continue;
                }
                meter.stage = format!("checking {}", self.guesses.conditions[at]);
                let best_candidates = self.best_candidates();
                let mut candidates = if is_open { self.open() } else { best_candidates.clone() };
                candidates[at] = self.guesses.all() & !best_candidates[at];
                let (guess, width) = (Some(self.guesses.guess(candidates)), Some(best.width));
                self.score(&Query { guess, floor: &floor, width, ..Query::default() }, meter)?;
            }
        }
        Ok(())
    }

    fn score(&mut self, query: &Query, meter: &mut Meter) -> Result<Outcome, Error> {
        let (outcome, timing) =
            (follow(&self.study, &self.guesses, query, meter)?, self.study.options.timing);
        let ends = outcome.ends.iter().filter_map(|(guess, trail)| {
            Some((&guess.as_ref()?.candidates[..], trail.likelihood(timing)))
        });
        let mut ends = Vec::from_iter(ends);
        ends.sort_by(|a, b| b.1.total_cmp(&a.1));
        for at in 0..self.scores.len() {
            meter.report(1.0)?;
            for number in self.numbers() {
                let mut within = self.open();
                within[at] = 1 << number;
                let fitting =
                    Vec::from_iter(ends.iter().copied().filter(|end| end.0[at] & within[at] != 0));
                let Some(found) = best_company(&fitting, within, timing) else { continue };
                self.scores[at][number] = self.scores[at][number].max(found.0);
                if found.0 > self.best.0 + 1e-9 {
                    self.best = found;
                }
            }
        }
        Ok(outcome)
    }

    fn meaning(&self, at: usize) -> Meaning {
        let candidate = |number: usize| Candidate {
            trigger: self.guesses.triggers.get(number).copied(),
            log_likelihood: self.scores[at][number] + 0.0,
        };
        let (mut candidates, ruled_out): (Vec<_>, Vec<_>) =
            self.numbers().map(candidate).partition(|it| it.log_likelihood.is_finite());
        // Sums in another order differ in their last digits, which must not break a tie.
        candidates
            .iter_mut()
            .for_each(|it| it.log_likelihood = (it.log_likelihood * 1e10).round() / 1e10);
        candidates.sort_by_key(|it| Reverse((it.log_likelihood * 1e10).round() as i128));
        let ruled_out = ruled_out.iter().map(Candidate::name).collect();
        Meaning {
            condition: self.guesses.conditions[at],
            candidates,
            ruled_out,
            advice: Vec::new(),
        }
    }

    pub(super) fn meanings(&self) -> Vec<Meaning> {
        (0..self.scores.len()).map(|at| self.meaning(at)).collect()
    }
}

/// The conditions without a binding, in the files that run or that the dog may grow into.
fn unbound(study: &Study) -> Vec<EventName> {
    let uses = crate::census(study.dog(), &study.spec.options.bindings);
    let running = study.dog().repertoire().triggers().into_iter().filter_map(condition_of);
    let mut all = BTreeSet::from_iter(uses.iter().map(|it| it.condition).chain(running));
    let bindings =
        study.dog().pack().map_or(study.spec.options.bindings.clone(), |it| it.bindings());
    bindings.iter().for_each(|binding| _ = all.remove(&binding.condition));
    let mut all = Vec::from_iter(all);
    all.sort_by_key(by_number);
    all
}

/// The meanings `within` these that have the greatest likelihood, and its log. That of some
/// meanings is the sum over all explanations that allow them, of which the likeliest come first.
fn best_company(
    explanations: &[Explanation],
    within: Vec<Candidates>,
    timing: Timing,
) -> Option<(f64, Vec<Candidates>)> {
    let shared = |a: &[Candidates], b: &[Candidates]| {
        let pairs = || a.iter().zip(b).map(|(a, b)| a & b);
        pairs().all(|set| set != 0).then(|| Vec::from_iter(pairs()))
    };
    let &(first, top) = explanations.first()?;
    if timing == Timing::Order {
        return Some((top, shared(first, &within)?));
    }
    let shares = Vec::from_iter(explanations.iter().map(|it| (it.1 - top).exp()));
    let mut left = shares.clone();
    (1..left.len()).rev().for_each(|at| left[at - 1] += left[at]);

    // Branch and bound: each explanation that would narrow the meanings is taken, and then not.
    let (mut best, mut steps) = ((0.0, within.clone()), 0);
    let mut stack = vec![(0, 0.0, within)];
    while let Some((from, mut sum, mut meanings)) = stack.pop().filter(|_| steps < MOST_STEPS) {
        for at in from..explanations.len() {
            steps += 1;
            if sum + left[at] <= best.0 * (1.0 + 1e-12) {
                break;
            }
            let Some(narrower) = shared(explanations[at].0, &meanings) else { continue };
            if narrower != meanings {
                stack.push((at + 1, sum, std::mem::replace(&mut meanings, narrower)));
            }
            sum += shares[at];
        }
        if sum > best.0 {
            best = (sum, meanings);
        }
    }
    Some((top + f64::ln(best.0), best.1))
}
