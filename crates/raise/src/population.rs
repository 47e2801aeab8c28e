//! What became of many dogs. It holds only counts and sums, so its size does not grow with theirs,
//! and the order in which they are added makes no difference.

use std::cmp::Reverse;
use std::hash::Hash;
use std::sync::Arc;

use foldhash::HashSet;
use kennel_ir::{Symbol, Tick};
use kennel_learning::{Evolution, Model, Stage};
use serde::Serialize;

use crate::counts::Counts;
use crate::life::Life;

/// The standard normal deviate of a 95% confidence interval.
const Z: f64 = 1.959_963_984_540_054;

/// The outcome of many lives.
#[derive(Clone, Debug)]
pub struct Population {
    model: Arc<Model>,
    dogs: u64,
    complete: u64,
    /// By stage: the calendar time and the time switched on until it.
    arrivals: Vec<(Sums, Sums)>,
    counts: Outcomes,
}

/// How many dogs there are of each.
#[derive(Clone, Debug, Default)]
struct Outcomes {
    personalities: Counts<Symbol>,
    paths: Counts<Vec<Symbol>>,
    personalities_had: Counts<Symbol>,
    changes: Counts<(Symbol, Symbol)>,
    /// By the personality left and the one missed. The count under `None` is of all that missed it.
    misses: Counts<(Symbol, Symbol, Option<String>)>,
}

/// So many dogs out of so many.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Share {
    /// How many.
    #[serde(rename = "dogs")]
    pub count: u64,
    /// Out of how many.
    pub of: u64,
}

/// How long dogs took to reach a stage.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct StageTimes {
    /// The stage's name.
    pub stage: Symbol,
    /// Its title.
    #[serde(skip)]
    pub title: Symbol,
    /// How many reached it.
    pub dogs: u64,
    /// By the calendar.
    pub days: Spread,
    /// Time switched on.
    pub hours_on: Spread,
}

/// How a time varies among dogs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spread {
    /// The mean.
    pub mean: f64,
    /// Half the width of its 95% confidence interval, by the normal approximation.
    pub margin: f64,
    /// The least.
    pub min: f64,
    /// The most.
    pub max: f64,
}

/// A term that kept dogs from a personality.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Obstacle {
    /// What they were.
    pub from: Symbol,
    /// What they did not become.
    pub missed: Symbol,
    /// The term, as rules spell it.
    pub term: String,
    /// Those that failed it, of those that missed the personality.
    #[serde(flatten)]
    pub share: Share,
}

#[derive(Clone, Copy, Debug)]
struct Sums {
    count: u64,
    total: u128,
    squares: u128,
    min: Tick,
    max: Tick,
}

impl Share {
    /// From 0 to 1.
    pub fn fraction(self) -> f64 {
        self.count as f64 / self.of.max(1) as f64
    }

    /// The 95% Wilson interval of the fraction, which stays honest near 0 and 1.
    pub fn interval(self) -> (f64, f64) {
        let (n, p) = (self.of.max(1) as f64, self.fraction());
        let centre = p + Z * Z / (2.0 * n);
        let margin = Z * (p * (1.0 - p) / n + Z * Z / (4.0 * n * n)).sqrt();
        let bound = |bound: f64| bound / (1.0 + Z * Z / n);
        (bound(centre - margin).clamp(0.0, p), bound(centre + margin).clamp(p, 1.0))
    }
}

impl Sums {
    const NONE: Self = Self { count: 0, total: 0, squares: 0, min: Tick::NEVER, max: Tick::ZERO };

    fn of(time: Tick) -> Self {
        let total = u128::from(time.0);
        Self { count: 1, total, squares: total * total, min: time, max: time }
    }

    fn add(&mut self, other: Self) {
        self.count += other.count;
        self.total += other.total;
        self.squares += other.squares;
        (self.min, self.max) = (self.min.min(other.min), self.max.max(other.max));
    }

    fn spread(self, unit: Tick) -> Spread {
        let (n, unit) = (self.count as f64, unit.0 as f64);
        let scatter = (u128::from(self.count) * self.squares - self.total * self.total) as f64;
        Spread {
            mean: self.total as f64 / n / unit,
            margin: Z * (scatter / (n - 1.0).max(1.0)).sqrt() / n / unit,
            min: self.min.0 as f64 / unit,
            max: self.max.0 as f64 / unit,
        }
    }
}

impl Population {
    /// No dogs yet.
    pub fn new(model: Arc<Model>) -> Self {
        let arrivals = vec![(Sums::NONE, Sums::NONE); model.stages.len()];
        Self { model, dogs: 0, complete: 0, arrivals, counts: Outcomes::default() }
    }

    /// Counts one life of a dog of its model.
    pub fn add(&mut self, life: &Life) {
        self.dogs += 1;
        self.complete += u64::from(life.is_complete);
        self.counts.personalities.add(life.personality(), 1);
        self.counts.paths.add(life.path().map(|chapter| chapter.personality).collect(), 1);
        let had = || life.chapters.iter().map(|chapter| chapter.personality);
        count_once(&mut self.counts.personalities_had, had());
        count_once(&mut self.counts.changes, had().zip(had().skip(1)));
        for chapter in life.path() {
            let Some(evolution) = &chapter.evolution else { continue };
            let stage = self.model.stage_index(evolution.to).unwrap_or_default();
            self.arrive(stage, (Sums::of(chapter.began.elapsed), Sums::of(chapter.began.on)));
            self.blame(evolution);
        }
    }

    fn arrive(&mut self, stage: usize, (elapsed, on): (Sums, Sums)) {
        self.arrivals[stage].0.add(elapsed);
        self.arrivals[stage].1.add(on);
    }

    fn blame(&mut self, Evolution { from, to, decision, .. }: &Evolution) {
        for candidate in decision.candidates.iter().filter(|_| *to == decision.otherwise) {
            let unmet = candidate.terms.iter().filter(|status| !status.met);
            for term in unmet.map(|status| Some(status.term.to_string())).chain([None]) {
                self.counts.misses.add((*from, candidate.personality, term), 1);
            }
        }
    }

    /// The dogs of both, which must be of one model.
    pub fn merge(mut self, other: Self) -> Self {
        self.dogs += other.dogs;
        self.complete += other.complete;
        self.counts.personalities.merge(other.counts.personalities);
        self.counts.paths.merge(other.counts.paths);
        self.counts.personalities_had.merge(other.counts.personalities_had);
        self.counts.changes.merge(other.counts.changes);
        self.counts.misses.merge(other.counts.misses);
        other.arrivals.into_iter().enumerate().for_each(|(stage, sums)| self.arrive(stage, sums));
        self
    }

    /// The dogs' model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// How many there are.
    pub fn dogs(&self) -> u64 {
        self.dogs
    }

    /// Those that became what they were raised to be: adults, or a plan's target.
    pub fn complete(&self) -> Share {
        Share { count: self.complete, of: self.dogs }
    }

    /// What they ended as, commonest first.
    pub fn personalities(&self) -> Vec<(Symbol, Share)> {
        self.shares(&self.counts.personalities, |&name| name)
    }

    /// The personalities with which they entered each stage, commonest first.
    pub fn paths(&self) -> Vec<(&[Symbol], Share)> {
        self.shares(&self.counts.paths, Vec::as_slice)
    }

    /// The dogs that ever had each personality, by growing up or at a reboot, commonest first.
    pub fn personalities_had(&self) -> Vec<(Symbol, Share)> {
        self.shares(&self.counts.personalities_had, |&name| name)
    }

    /// The dogs that ever went straight from one personality to another, commonest first.
    pub fn changes(&self) -> Vec<((Symbol, Symbol), Share)> {
        self.shares(&self.counts.changes, |&ends| ends)
    }

    fn shares<'a, K: Ord + Hash, T>(
        &self,
        counts: &'a Counts<K>,
        name: fn(&'a K) -> T,
    ) -> Vec<(T, Share)> {
        let share = |(key, count)| (name(key), Share { count, of: self.dogs });
        counts.commonest_first().into_iter().map(share).collect()
    }

    /// The time to each stage that any of them entered, youngest first.
    pub fn stages(&self) -> Vec<StageTimes> {
        let times = |(stage, &(elapsed, on)): (&Stage, &(Sums, Sums))| StageTimes {
            stage: stage.name,
            title: stage.title,
            dogs: on.count,
            days: elapsed.spread(Tick::DAY),
            hours_on: on.spread(Tick::HOUR),
        };
        let stages = self.model.stages.iter().zip(&self.arrivals);
        stages.filter(|(_, (_, on))| on.count > 0).map(times).collect()
    }

    /// The terms that failed where a rule fell through to its `otherwise`: by stage and personality,
    /// then commonest first.
    pub fn obstacles(&self) -> Vec<Obstacle> {
        let (misses, mut obstacles) = (&self.counts.misses, Vec::new());
        for (&(from, missed, ref term), count) in misses.by_key() {
            let share = Share { count, of: misses.get(&(from, missed, None)) };
            obstacles.extend(term.clone().map(|term| Obstacle { from, missed, term, share }));
        }
        obstacles.sort_by_key(|it| {
            (self.model.stage_index(it.from), it.from, it.missed, Reverse(it.share.count))
        });
        obstacles
    }
}

/// Counts one dog under each key, however often the key comes.
fn count_once<K: Ord + Hash>(counts: &mut Counts<K>, keys: impl Iterator<Item = K>) {
    HashSet::from_iter(keys).into_iter().for_each(|key| counts.add(key, 1));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_are_wilson_s() {
        for (count, of, expected) in
            [(81, 263, "0.2553 0.3662"), (0, 20, "0.0000 0.1611"), (1, 29, "0.0061 0.1718")]
        {
            let (low, high) = Share { count, of }.interval();
            assert_eq!(format!("{low:.4} {high:.4}"), expected);
        }
    }

    #[test]
    fn the_margin_is_that_of_the_sample_mean() {
        let mut sums = Sums::NONE;
        [2, 4, 6, 8].into_iter().for_each(|ticks| sums.add(Sums::of(Tick(ticks))));
        let Spread { mean, margin, min, max } = sums.spread(Tick(2));
        assert_eq!(format!("{mean} {margin:.3} {min} {max}"), "2.5 1.265 1 4");
    }
}
