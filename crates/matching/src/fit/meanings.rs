//! What each unbound `system(N)` may mean.
//!
//! Every candidate is bound to every condition, and a run branches wherever one could fire. Meanings
//! are then compared on that one lattice, as if a condition went against its meaning one time in 32.
//! So no single occasion is worth more than 31 to 1, and two cannot add up to a decision.

use std::collections::BTreeSet;

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use kennel_ir::{Binding, EventName, Trigger};
use kennel_runtime::Timer;
use kennel_text::Diagnostic;

use super::lengths::normalised;
use crate::Study;
use crate::census::by_number;
use crate::dog_copy::{Candidates, Offer, Premises, is_timer};
use crate::follow::Followed;
use crate::lattice::{Fact, Link, Reweighing};
use crate::model::{MeaningBeliefs, Model};
use crate::progress::Meter;

/// The data allows a candidate unless the best makes it this many times as likely.
const DECISIVE_ODDS: f64 = 1000.0;
const DOUBT: f64 = 1.0 / 32.0;
/// The runs are followed with less, which is quicker and still keeps every alternative in the lattice.
const SEARCH_DOUBT: f64 = 0.003;
/// Where no slip is allowed, this stands in for no doubt while the best meanings are looked for.
const NEXT_TO_NO_DOUBT: f64 = 1e-45;
/// A meaning must be borne out by at least this many observations.
const LEAST_WITNESSES: usize = 3;
/// While it takes at most this many steps, each candidate is tried with every other.
const MOST_STEPS_FOR_ALL_PAIRS: usize = 50_000_000;
/// The first two candidates.
const TIMERS: [Timer; 2] = [Timer::Done, Timer::Timeover];

/// What the observations say of one condition.
#[derive(Clone, Debug)]
pub struct Meaning {
    /// The `system(N)`.
    pub condition: EventName,
    /// Those that can explain the observations, the best first.
    pub candidates: Vec<Candidate>,
    /// The names of those that cannot. There are none if slips are allowed.
    pub ruled_out: Vec<&'static str>,
    /// Whether the best is the only one that the data allows, and rests on enough lines of a
    /// plausible explanation.
    pub is_decided: bool,
    /// After how many of its firings there is an observation, by the likeliest explanation.
    pub witnesses: usize,
    /// What to try on the real dog, if the meaning is not decided: a line each.
    pub advice: Vec<String>,
}

/// One thing that a condition may mean.
#[derive(Clone, Copy, Debug)]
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
        let best = self.candidates.first().map_or(0.0, |best| best.log_likelihood);
        let is_allowed = |other: &Candidate| other.log_likelihood > best - DECISIVE_ODDS.ln();
        &self.candidates[..self.candidates.partition_point(is_allowed)]
    }

    /// The binding that it was decided to be, unless that is "never".
    pub fn binding(&self) -> Option<Binding> {
        let to = self.candidates.first().filter(|_| self.is_decided)?.trigger?;
        Some(Binding { condition: self.condition, to: to.into() })
    }
}

/// The conditions without a binding, in the files that run or that the dog may grow into, and what
/// they may mean besides "never".
pub(super) fn unknowns(study: &Study) -> Result<(Vec<EventName>, Vec<Trigger>), Diagnostic> {
    let (dog, given) = (study.dog(), &study.spec.options.bindings);
    let running = dog.repertoire().triggers().into_iter().filter_map(Trigger::system);
    let used = crate::census(dog, given).into_iter().map(|used| used.condition);
    let mut conditions = BTreeSet::from_iter(used.chain(running));
    for binding in dog.pack().map_or(given.clone(), |pack| pack.bindings()) {
        conditions.remove(&binding.condition);
    }
    let mut conditions = Vec::from_iter(conditions);
    conditions.sort_by_key(by_number);

    let noted = study.kinds.iter().filter(|kind| kind.is_noted && !kind.name.is_system());
    let mut events = Vec::from_iter(noted.map(|kind| Trigger::from(kind.name)));
    events.retain(|&event| !is_timer(event));
    events.sort_by_key(|event| event.name());
    let most = Candidates::BITS as usize - TIMERS.len() - 1;
    if events.len() > most && !conditions.is_empty() {
        let message =
            format!("the logs hold {} different events, and the limit is {most}", events.len());
        return Err(
            Diagnostic::error(message).hint("--map can drop an event, or give several one name")
        );
    }
    let timers = TIMERS.into_iter().filter_map(Timer::event).map(Trigger::from);
    Ok((conditions, timers.chain(events).collect()))
}

/// For each condition, the number of a candidate. The one after the last trigger is "never".
type Assignment = Vec<usize>;

/// By condition and candidate, a log likelihood with the best meanings for all other conditions.
type Scores = Vec<Vec<f64>>;

pub(super) struct Ranking<'a> {
    premises: &'a Premises<'a>,
    best: Assignment,
    /// With doubt.
    scores: Scores,
    /// With none, if no slip is allowed.
    strict_scores: Option<Scores>,
    /// If not, alternatives may have been scored too low, and nothing is decided.
    is_thorough: bool,
    /// Whether the runs were few of a large dog's. A meaning that the search did not believe in may
    /// then score low for that alone.
    is_undersampled: bool,
}

/// A lattice, ready to be weighed under any meanings.
struct Scorer {
    graph: Reweighing,
    offers: IndexSet<Offer, FixedState>,
    /// The chance that each offer had as the runs were followed.
    chances: Vec<f64>,
    log_likelihood: f64,
    never: usize,
    /// Whether an alternative is also tried with other meanings for the other conditions.
    repairs: bool,
    tries_all_pairs: bool,
}

impl<'a> Ranking<'a> {
    /// Every candidate is as likely.
    pub(super) fn uniform_beliefs(premises: &Premises) -> MeaningBeliefs {
        let count = premises.candidates.len() + 1;
        let beliefs = vec![vec![1.0 / count as f64; count]; premises.conditions.len()];
        MeaningBeliefs { beliefs, doubt: SEARCH_DOUBT }
    }

    pub(super) fn new(
        followed: &Followed,
        model: &Model,
        premises: &'a Premises,
        is_thorough: bool,
        meter: &mut Meter,
    ) -> Self {
        let scorer = Scorer::new(followed, model, premises, is_thorough);
        let mut best = scorer.first_guess(premises.conditions.len());
        let scores = scorer.rank(&mut best, DOUBT, DOUBT, meter);
        let is_strict = !model.observer.slips();
        let strict_scores = is_strict.then(|| scorer.rank(&mut best, NEXT_TO_NO_DOUBT, 0.0, meter));
        // A condition for which next to nothing speaks is best left alone.
        let (doubt, indifference) = if is_strict { (NEXT_TO_NO_DOUBT, 1e-9) } else { (DOUBT, 2.0) };
        for condition in 0..best.len() {
            let silent = with(&best, condition, scorer.never);
            if scorer.score(&silent, doubt) >= scorer.score(&best, doubt) - indifference {
                best = silent;
            }
        }
        let is_thorough = is_thorough && !meter.is_interrupted;
        let is_undersampled = followed.was_crowded && !premises.is_small();
        Self { premises, best, scores, strict_scores, is_thorough, is_undersampled }
    }

    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        let decided = |scores: &Vec<f64>| Some(allowed(scores)).filter(|all| all.len() == 1);
        self.scores.iter().map(decided).eq(other.scores.iter().map(decided))
    }

    /// For each condition, the timer that it best means, if it is one.
    pub(super) fn timers(&self) -> Vec<Option<Timer>> {
        self.best.iter().map(|&candidate| TIMERS.get(candidate).copied()).collect()
    }

    /// The lattice cannot show that the other timer would do as well with other lengths. `evidence`
    /// gives the log likelihood of the measured times for any meanings, whatever the lengths are.
    pub(super) fn weigh_timers(&mut self, evidence: impl Fn(&[Option<Timer>]) -> f64) {
        let timed = Vec::from_iter((0..self.best.len()).filter(|&at| self.best[at] < TIMERS.len()));
        let mut swaps = vec![timed.clone()];
        for (place, &first) in timed.iter().enumerate() {
            swaps.push(vec![first]);
            swaps.extend(timed[..place].iter().map(|&second| vec![first, second]));
        }
        let unswapped = evidence(&self.timers());
        let gain = |swap: &Vec<usize>| {
            let mut timers = self.timers();
            swap.iter().for_each(|&at| timers[at] = Some(TIMERS[1 - self.best[at]]));
            evidence(&timers) - unswapped
        };
        let gains = Vec::from_iter(swaps.iter().map(gain));
        for (swap, gain) in swaps.iter().zip(&gains) {
            for scores in [&mut self.scores].into_iter().chain(&mut self.strict_scores) {
                for &at in swap {
                    let (own, scores) = (self.best[at], &mut scores[at]);
                    scores[1 - own] = scores[1 - own].max(scores[own] + gain);
                }
            }
        }
        let best = swaps.iter().zip(gains).max_by(|a, b| a.1.total_cmp(&b.1));
        for &at in best.filter(|&(_, gain)| gain > 0.0).map_or(&[][..], |(swap, _)| swap) {
            self.best[at] = 1 - self.best[at];
        }
    }

    /// What to believe in the next round. Rivals get more than their due, so that they stay in sight.
    pub(super) fn soft_beliefs(&self) -> MeaningBeliefs {
        let beliefs = self.scores.iter().map(|scores| {
            let (top, rivals) = (highest(scores), allowed(scores).len());
            let is_open = self.is_undersampled && (rivals > 1 || scores.last() == Some(&top));
            let trust = if is_open { 0.0 } else { 0.5 };
            normalised(scores.iter().map(|score| ((score - top) * trust).exp()).collect())
        });
        MeaningBeliefs { beliefs: beliefs.collect(), doubt: SEARCH_DOUBT }
    }

    /// The best meanings, and no others.
    pub(super) fn firm_beliefs(&self) -> MeaningBeliefs {
        let never = self.premises.candidates.len();
        let only = |&best: &usize| (0..=never).map(|at| f64::from(at == best)).collect();
        MeaningBeliefs { beliefs: self.best.iter().map(only).collect(), doubt: 0.0 }
    }

    /// `way` is the likeliest explanation.
    pub(super) fn meanings(&self, way: &[&Link], is_plausible: bool) -> Vec<Meaning> {
        let (mut witnesses, mut fired) = (vec![0; self.best.len()], BTreeSet::new());
        for link in way {
            match &link.fact {
                Fact::Moved { moved, is_evidence: true } => {
                    let offers = moved.offers.iter().filter(|offer| offer.has_fired);
                    fired.extend(offers.map(|offer| offer.condition));
                }
                Fact::Noted { is_misnamed: false, .. } => {
                    std::mem::take(&mut fired).into_iter().for_each(|at| witnesses[at] += 1);
                }
                _ => {}
            }
        }
        let meaning = |(at, witnesses): (usize, usize)| {
            let (best, doubted) = (self.best[at], &self.scores[at]);
            let scores = self.strict_scores.as_ref().map_or(doubted, |scores| &scores[at]);
            let candidate = |(number, score): (usize, &f64)| Candidate {
                trigger: self.premises.candidates.get(number).copied(),
                // Sums in another order differ in their last digits, which must not break a tie.
                log_likelihood: (score * 1e10).round() / 1e10 + 0.0,
            };
            let all = scores.iter().enumerate().map(candidate);
            let (mut candidates, ruled_out): (Vec<_>, Vec<_>) =
                all.partition(|candidate| candidate.log_likelihood.is_finite());
            candidates.sort_by(|a, b| b.log_likelihood.total_cmp(&a.log_likelihood));
            let is_clear = |scores: &[f64]| {
                let is_beaten = |other| scores[other] <= scores[best] - DECISIVE_ODDS.ln();
                scores[best].is_finite()
                    && (0..scores.len()).all(|other| other == best || is_beaten(other))
            };
            let is_never = best == self.premises.candidates.len();
            let is_witnessed = (is_never && !self.is_undersampled) || witnesses >= LEAST_WITNESSES;
            Meaning {
                condition: self.premises.conditions[at],
                candidates,
                ruled_out: ruled_out.iter().map(Candidate::name).collect(),
                is_decided: is_plausible
                    && self.is_thorough
                    && is_witnessed
                    && is_clear(doubted)
                    && is_clear(scores),
                witnesses,
                advice: Vec::new(),
            }
        };
        witnesses.into_iter().enumerate().map(meaning).collect()
    }
}

fn highest(scores: &[f64]) -> f64 {
    scores.iter().copied().fold(f64::MIN, f64::max)
}

/// The numbers of the candidates that the data allows.
fn allowed(scores: &[f64]) -> Vec<usize> {
    let least = highest(scores) - DECISIVE_ODDS.ln();
    Vec::from_iter((0..scores.len()).filter(|&at| scores[at] > least))
}

fn with(meanings: &[usize], condition: usize, candidate: usize) -> Assignment {
    let mut meanings = meanings.to_vec();
    meanings[condition] = candidate;
    meanings
}

fn fires(offer: &Offer, candidate: usize) -> bool {
    offer.candidates >> candidate & 1 == 1
}

impl Scorer {
    fn new(followed: &Followed, model: &Model, premises: &Premises, repairs: bool) -> Self {
        let mut offers = IndexSet::<Offer, FixedState>::default();
        let graph = Reweighing::new(&followed.lattice, followed.end, |fact, factors| {
            if let Fact::Moved { moved, is_evidence: true } = fact {
                factors
                    .extend(moved.offers.iter().map(|&offer| offers.insert_full(offer).0 as u32));
            }
        });
        let chances = offers.iter().map(|offer| model.firing.chance(offer)).collect();
        let never = premises.candidates.len();
        let alternatives = premises.conditions.len() * (never + 1);
        let tries_all_pairs =
            (alternatives * alternatives).saturating_mul(graph.size()) <= MOST_STEPS_FOR_ALL_PAIRS;
        let log_likelihood = followed.log_likelihood;
        Self { graph, offers, chances, log_likelihood, never, repairs, tries_all_pairs }
    }

    fn ratios(&self, meanings: &[usize], doubt: f64) -> Vec<f64> {
        let ratio = |(offer, before): (&Offer, &f64)| {
            offer.chance(f64::from(fires(offer, meanings[offer.condition])), doubt) / before
        };
        self.offers.iter().zip(&self.chances).map(ratio).collect()
    }

    fn score(&self, meanings: &[usize], doubt: f64) -> f64 {
        self.log_likelihood + self.graph.gain(&self.ratios(meanings, doubt))
    }

    /// How many offers are expected to agree with `candidate` and not with `other`.
    fn support(&self, counts: &[f64], condition: usize, candidate: usize, other: usize) -> f64 {
        let supports = |offer: &Offer| {
            offer.condition == condition
                && fires(offer, candidate) == offer.has_fired
                && fires(offer, other) != offer.has_fired
        };
        let counted = self.offers.iter().zip(counts);
        counted.filter(|(offer, _)| supports(offer)).map(|(_, count)| count).sum()
    }

    fn first_guess(&self, conditions: usize) -> Assignment {
        let counts = self.graph.counts(&vec![1.0; self.offers.len()]);
        let best = |at| {
            let lead = |&candidate: &usize| {
                self.support(&counts, at, candidate, self.never)
                    - self.support(&counts, at, self.never, candidate)
            };
            (0..=self.never).max_by(|a, b| lead(a).total_cmp(&lead(b))).unwrap_or(self.never)
        };
        (0..conditions).map(best).collect()
    }

    /// Scores every candidate, and improves `best` on the way. The search goes by `doubt`, and what
    /// it finds is scored with `final_doubt`.
    fn rank(
        &self,
        best: &mut Assignment,
        doubt: f64,
        final_doubt: f64,
        meter: &mut Meter,
    ) -> Scores {
        let (mut top, mut scores) = (self.score(best, doubt), Scores::new());
        let mut is_improved = true;
        while std::mem::take(&mut is_improved) {
            scores.clear();
            for condition in 0..best.len() {
                let mut row = Vec::new();
                for candidate in 0..=self.never {
                    let mut alternative = with(best, condition, candidate);
                    let mut score = self.score(&alternative, doubt);
                    while meter.goes_on(1.0)
                        && self.repairs
                        && let Some(better) = self.repair(&alternative, condition, score, doubt)
                    {
                        (score, alternative) = better;
                    }
                    row.push(match final_doubt == doubt {
                        true => score,
                        false => {
                            let own = self.score(&alternative, final_doubt);
                            self.repair(&alternative, condition, own, final_doubt)
                                .map_or(own, |better| better.0)
                        }
                    });
                    if score > top + 1e-6 {
                        (top, *best, is_improved) = (score, alternative, true);
                    }
                }
                scores.push(row);
            }
        }
        scores
    }

    /// Another meaning for one condition but `fixed`, if that does better than `score`. Where one
    /// condition stops firing, another may take over.
    fn repair(
        &self,
        meanings: &[usize],
        fixed: usize,
        score: f64,
        doubt: f64,
    ) -> Option<(f64, Assignment)> {
        let counts = match self.tries_all_pairs {
            true => Vec::new(),
            false => self.graph.counts(&self.ratios(meanings, doubt)),
        };
        let is_promising = |condition, candidate| {
            let support = self.support(&counts, condition, candidate, meanings[condition]);
            support > 0.3
                && 2.0 * support > self.support(&counts, condition, meanings[condition], candidate)
        };
        let others = (0..meanings.len()).filter(|&condition| condition != fixed);
        let changes = others.flat_map(|condition| (0..=self.never).map(move |to| (condition, to)));
        let changes = changes.filter(|&(at, to)| {
            to != meanings[at] && (self.tries_all_pairs || is_promising(at, to))
        });
        let tried = changes
            .map(|(at, to)| with(meanings, at, to))
            .map(|other| (self.score(&other, doubt), other));
        tried.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(other, _)| *other > score + 1e-9)
    }
}
