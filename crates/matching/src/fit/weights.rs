//! The weights that the observations speak for, by expectation-maximisation on the lattice.

mod intervals;
mod shrinkage;

use foldhash::{HashMap, HashSet};
use kennel_dog::Dog;
use kennel_ir::{Action, PatternId, StateId, Symbol, Weight};
use serde::Serialize;

use crate::dog_copy::{Draw, total_percent};
use crate::follow::Followed;
use crate::lattice::{Fact, Reweighing};
use crate::model::Model;
use crate::progress::Meter;

/// The curvature is measured as if each arc had been drawn this much more, which keeps it finite
/// for an arc that never was.
const EXTRA_DRAWS: f64 = 0.5;
/// From one round of a fit to the next, the dump's weights are worth this many draws of a choice.
const PRIOR_DRAWS: f64 = 6.0;
const MOST_STEPS: usize = 2000;
/// The most nodes that are weighed in all steps together.
const MOST_WORK: usize = 20_000_000;

/// The estimate for one arc, in percent, as it stood before the run's own learning.
#[derive(Clone, Debug, Serialize)]
pub struct FittedWeight {
    /// Its file.
    pub file: Symbol,
    /// Its state.
    pub state: StateId,
    /// That state's name, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state_name: Option<&'static str>,
    /// The condition of its pattern.
    pub condition: String,
    /// Its action.
    pub action: Option<Action>,
    /// Its target.
    pub goto: StateId,
    /// That state's name, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goto_name: Option<&'static str>,
    /// Its line.
    pub line: u32,
    /// The weight that the dog was taken to have.
    pub before: Weight,
    /// The estimate. It stays near the one before until the draws speak clearly against that.
    pub weight: f64,
    /// The low end of the 95% interval.
    pub low: f64,
    /// The high end.
    pub high: f64,
    /// How often its choice was drawn. A hidden draw counts by its probability.
    pub draws: f64,
    /// Whether learning had moved its choice before some draw. The estimate then follows the learning
    /// rule only roughly.
    pub approximate: bool,
}

/// The arcs of one choice that can be drawn.
type Choice = Vec<usize>;

/// The draws of every way through the observations.
pub(super) struct Draws<'a> {
    dog: &'a Dog,
    graph: Reweighing,
    /// The graph's factors, each with the chance that it had as the runs were followed.
    draws: Vec<(Draw, f64)>,
    /// The shares of the files, and those that the runs were followed with.
    first: Vec<f64>,
    used: Vec<f64>,
}

/// By arc, what the draws say for given shares. The slope of the log likelihood in an arc's share
/// is `gained - lost`.
struct Slopes {
    gained: Vec<f64>,
    lost: Vec<f64>,
    /// How often the arc's choice was drawn.
    draws: Vec<f64>,
}

/// Each arc's share of its pattern's weights.
pub(super) fn shares(dog: &Dog) -> Vec<f64> {
    let weights = dog.trainer().wordless_weights(dog.tables());
    let of_pattern = |pattern| {
        let total = total_percent(dog, pattern).max(f64::MIN_POSITIVE);
        weights[dog.tables().arc_range(pattern)].iter().map(move |weight| weight.percent() / total)
    };
    dog.tables().patterns().flat_map(of_pattern).collect()
}

impl<'a> Draws<'a> {
    pub(super) fn new(followed: &Followed, model: &Model, dog: &'a Dog) -> Self {
        let first = shares(dog);
        let used = model.shares.clone().unwrap_or_else(|| first.clone());
        let (mut draws, mut numbers) = (Vec::new(), HashMap::default());
        let graph = Reweighing::new(&followed.lattice, followed.end, |fact, factors| {
            if let Fact::Moved { moved, .. } = fact
                && let Some(draw) = &moved.draw
            {
                // Equal draws come from different moves, and must be one factor.
                let chance = draw.chance(&used);
                let bits = [chance, draw.retained].map(f64::to_bits);
                let key = (draw.open[draw.drawn].0, draw.open.len(), bits);
                factors.push(*numbers.entry(key).or_insert_with(|| {
                    draws.push((draw.clone(), chance));
                    draws.len() as u32 - 1
                }));
            }
        });
        Self { dog, graph, draws, first, used }
    }

    fn ratios(&self, shares: &[f64]) -> Vec<f64> {
        self.draws.iter().map(|(draw, before)| draw.chance(shares) / before).collect()
    }

    /// What the log likelihood gains with the weights of the files.
    pub(super) fn gain_of_first_shares(&self) -> f64 {
        if self.used == self.first { 0.0 } else { self.graph.gain(&self.ratios(&self.first)) }
    }

    fn tally(&self, shares: &[f64]) -> Slopes {
        let [mut gained, mut lost, mut draws] = [(); 3].map(|()| vec![0.0; shares.len()]);
        for ((draw, _), count) in self.draws.iter().zip(self.graph.counts(&self.ratios(shares))) {
            let (pull, total) = (count * draw.retained, draw.total(shares));
            gained[draw.open[draw.drawn].0] += pull / draw.share(draw.drawn, shares);
            draw.open.iter().for_each(|&(arc, _)| lost[arc] += pull / total);
            self.dog.tables().arc_range(draw.pattern).for_each(|arc| draws[arc] += count);
        }
        Slopes { gained, lost, draws }
    }

    fn choices(&self) -> impl Iterator<Item = (PatternId, Choice)> {
        let tables = self.dog.tables();
        let live = |pattern| {
            Choice::from_iter(tables.arc_range(pattern).filter(|&arc| self.first[arc] > 0.0))
        };
        tables
            .patterns()
            .map(move |pattern| (pattern, live(pattern)))
            .filter(|(_, arcs)| arcs.len() > 1)
    }

    /// The choices that were drawn at all.
    fn drawn_choices(&self) -> Vec<Choice> {
        let draws = self.tally(&self.used).draws;
        self.choices().map(|(_, arcs)| arcs).filter(|arcs| draws[arcs[0]] >= 0.05).collect()
    }

    /// The shares for the next round.
    pub(super) fn improved_shares(&self, meter: &mut Meter) -> Vec<f64> {
        let extra = |arc: usize| PRIOR_DRAWS * self.first[arc];
        self.maximise(&self.drawn_choices(), self.used.clone(), &extra, 8, meter)
    }

    /// The estimates, and all of the dog's weights with those in their places.
    pub(super) fn estimate(&self, meter: &mut Meter) -> (Vec<FittedWeight>, Vec<Weight>) {
        meter.stage = "fitting weights".to_owned();
        let (choices, steps) =
            (self.drawn_choices(), (MOST_WORK / self.graph.size()).clamp(30, MOST_STEPS));
        let smoothed = self.maximise(&choices, self.used.clone(), &|_| EXTRA_DRAWS, steps, meter);
        let likeliest = self.maximise(&choices, smoothed.clone(), &|_| 0.0, steps, meter);
        meter.stage = "measuring intervals".to_owned();
        let (variances, draws) =
            (intervals::variances(self, &choices, &smoothed, meter), self.tally(&likeliest).draws);
        let mut as_plain = vec![0.0; draws.len()];
        for (arcs, &arc) in choices.iter().flat_map(|arcs| arcs.iter().map(move |arc| (arcs, arc)))
        {
            let worth = |variances: &Vec<f64>| {
                smoothed[arc] * (1.0 - smoothed[arc]) / variances[arc]
                    - EXTRA_DRAWS * arcs.len() as f64
            };
            as_plain[arc] = variances.as_ref().map_or(draws[arc], worth).min(draws[arc]).max(0.0);
        }
        let shares = shrinkage::shrink(&choices, &self.first, &likeliest, &as_plain);

        let counts = self.draws.iter().zip(self.graph.counts(&self.ratios(&likeliest)));
        let taught = counts.filter(|((draw, _), count)| draw.retained < 1.0 && *count > 1e-3);
        let taught = HashSet::from_iter(taught.map(|((draw, _), _)| draw.pattern));

        let tables = self.dog.tables();
        let before = self.dog.trainer().wordless_weights(tables);
        let (mut fitted, mut learned) = (Vec::new(), before.clone());
        for (pattern, arcs) in self.choices() {
            let total: Weight = before[tables.arc_range(pattern)].iter().copied().sum();
            let state = tables.state_of(pattern);
            for &id in &arcs {
                let (low, high) = intervals::wilson(likeliest[id], as_plain[id]);
                let [weight, low, high] = [shares[id], low.min(shares[id]), high.max(shares[id])]
                    .map(|share| (share * f64::from(total.0)).round() / 100.0);
                let arc = &tables.pattern(pattern).arcs[id - tables.arc_range(pattern).start];
                // An arc of weight 0 could never be seen again.
                learned[id] = Weight(((weight * 100.0).round() as u32).max(1));
                fitted.push(FittedWeight {
                    file: tables.file(tables.file_of(pattern)).name,
                    state: state.id,
                    state_name: state.name.word(),
                    condition: tables.pattern(pattern).condition.to_string(),
                    action: arc.action,
                    goto: arc.target,
                    goto_name: arc.target_name.word(),
                    line: arc.span.line,
                    before: before[id],
                    weight,
                    low,
                    high,
                    draws: (draws[id] * 100.0).round() / 100.0,
                    approximate: taught.contains(&pattern),
                });
            }
            // Rounding must not change the total.
            let sum: u32 = arcs.iter().map(|&arc| learned[arc].0).sum();
            if let Some(&largest) = arcs.iter().max_by_key(|&&arc| learned[arc]) {
                learned[largest].0 = (learned[largest].0 + total.0).saturating_sub(sum).max(1);
            }
        }
        (fitted, learned)
    }

    /// The likeliest shares, if each arc had been drawn `extra` more.
    fn maximise(
        &self,
        choices: &[Choice],
        mut shares: Vec<f64>,
        extra: &dyn Fn(usize) -> f64,
        steps: usize,
        meter: &mut Meter,
    ) -> Vec<f64> {
        for step in 0..steps {
            let (Slopes { gained, lost, .. }, mut moved) = (self.tally(&shares), 0.0_f64);
            for arcs in choices {
                // This is the Lagrange multiplier that keeps the shares' sum at 1.
                let pull = |&arc: &usize| shares[arc] * (gained[arc] - lost[arc]) + extra(arc);
                let pull: f64 = arcs.iter().map(pull).sum();
                let next = |&arc: &usize| {
                    (shares[arc] * gained[arc] + extra(arc)) / (lost[arc] + pull).max(1e-12)
                };
                let next = Vec::from_iter(arcs.iter().map(next));
                let sum: f64 = next.iter().sum();
                for (&arc, next) in arcs.iter().zip(next).filter(|_| sum > 1e-9) {
                    moved = moved.max((next / sum - shares[arc]).abs());
                    shares[arc] = next / sum;
                }
            }
            if moved < 1e-6 || !meter.goes_on(step as f64 / steps as f64) {
                break;
            }
        }
        shares
    }
}
