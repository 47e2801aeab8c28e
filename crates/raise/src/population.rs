//! What became of many dogs. It holds only counts and sums, so its size does not grow with theirs,
//! and the order in which they are added makes no difference.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use kennel_ir::{Symbol, Tick};
use kennel_learning::{Evolution, Model};

use crate::life::{Life, commonest_first};

/// The standard normal deviate of a 95% confidence interval.
const Z: f64 = 1.959_963_984_540_054;

/// The outcome of many lives.
#[derive(Clone, Debug)]
pub struct Population {
    model: Arc<Model>,
    dogs: u64,
    complete: u64,
    personalities: BTreeMap<Symbol, u64>,
    paths: BTreeMap<Vec<Symbol>, u64>,
    personalities_had: BTreeMap<Symbol, u64>,
    changes: BTreeMap<(Symbol, Symbol), u64>,
    /// Calendar time and time switched on, until each stage.
    arrivals: BTreeMap<usize, (Sums, Sums)>,
    /// By the personality left and the one missed. The count under `None` is of all that missed it.
    misses: BTreeMap<(Symbol, Symbol, Option<String>), u64>,
}

/// So many dogs out of so many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    /// How many.
    pub count: u64,
    /// Out of how many.
    pub of: u64,
}

/// How long dogs took to reach a stage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StageTimes {
    /// The stage's name.
    pub stage: Symbol,
    /// Its title.
    pub title: Symbol,
    /// How many reached it.
    pub dogs: u64,
    /// By the calendar.
    pub days: Spread,
    /// Time switched on.
    pub hours_on: Spread,
}

/// How a time varies among dogs.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    /// What they were.
    pub from: Symbol,
    /// What they did not become.
    pub missed: Symbol,
    /// The term, as rules spell it.
    pub term: String,
    /// Those that failed it, of those that missed the personality.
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
        let (personalities, paths, personalities_had, changes, arrivals, misses) =
            Default::default();
        Self {
            model,
            dogs: 0,
            complete: 0,
            personalities,
            paths,
            personalities_had,
            changes,
            arrivals,
            misses,
        }
    }

    /// Counts one life of a dog of its model.
    pub fn add(&mut self, life: &Life) {
        self.dogs += 1;
        self.complete += u64::from(life.is_complete);
        *self.personalities.entry(life.personality()).or_default() += 1;
        *self.paths.entry(life.path().map(|chapter| chapter.personality).collect()).or_default() +=
            1;
        let had = || life.chapters.iter().map(|chapter| chapter.personality);
        count_once(&mut self.personalities_had, had());
        count_once(&mut self.changes, had().zip(had().skip(1)));
        for chapter in life.path() {
            let Some(evolution) = &chapter.evolution else { continue };
            let stage = self.model.stage_index(evolution.to).unwrap_or_default();
            self.arrive(stage, (Sums::of(chapter.began.elapsed), Sums::of(chapter.began.on)));
            self.blame(evolution);
        }
    }

    fn arrive(&mut self, stage: usize, (elapsed, on): (Sums, Sums)) {
        let sums = self.arrivals.entry(stage).or_insert((Sums::NONE, Sums::NONE));
        sums.0.add(elapsed);
        sums.1.add(on);
    }

    fn blame(&mut self, Evolution { from, to, decision, .. }: &Evolution) {
        for candidate in decision.candidates.iter().filter(|_| *to == decision.otherwise) {
            let unmet = candidate.terms.iter().filter(|status| !status.met);
            for term in unmet.map(|status| Some(status.term.to_string())).chain([None]) {
                *self.misses.entry((*from, candidate.personality, term)).or_default() += 1;
            }
        }
    }

    /// The dogs of both, which must be of one model.
    pub fn merge(mut self, other: Self) -> Self {
        self.dogs += other.dogs;
        self.complete += other.complete;
        add_counts(&mut self.personalities, other.personalities);
        add_counts(&mut self.paths, other.paths);
        add_counts(&mut self.personalities_had, other.personalities_had);
        add_counts(&mut self.changes, other.changes);
        add_counts(&mut self.misses, other.misses);
        other.arrivals.into_iter().for_each(|(stage, sums)| self.arrive(stage, sums));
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
        self.shares(self.personalities.iter().map(|(&personality, &count)| (personality, count)))
    }

    /// The personalities with which they entered each stage, commonest first.
    pub fn paths(&self) -> Vec<(&[Symbol], Share)> {
        self.shares(self.paths.iter().map(|(path, &count)| (path.as_slice(), count)))
    }

    /// The dogs that ever had each personality, by growing up or at a reboot, commonest first.
    pub fn personalities_had(&self) -> Vec<(Symbol, Share)> {
        self.shares(self.personalities_had.iter().map(|(&name, &count)| (name, count)))
    }

    /// The dogs that ever went straight from one personality to another, commonest first.
    pub fn changes(&self) -> Vec<((Symbol, Symbol), Share)> {
        self.shares(self.changes.iter().map(|(&ends, &count)| (ends, count)))
    }

    fn shares<T: Ord>(&self, counts: impl Iterator<Item = (T, u64)>) -> Vec<(T, Share)> {
        let share = |(key, count)| (key, Share { count, of: self.dogs });
        commonest_first(counts).into_iter().map(share).collect()
    }

    /// The time to each stage that any of them entered, youngest first.
    pub fn stages(&self) -> Vec<StageTimes> {
        let times = |(&stage, &(elapsed, on)): (&usize, &(Sums, Sums))| StageTimes {
            stage: self.model.stages[stage].name,
            title: self.model.stages[stage].title,
            dogs: on.count,
            days: elapsed.spread(Tick::DAY),
            hours_on: on.spread(Tick::HOUR),
        };
        self.arrivals.iter().map(times).collect()
    }

    /// The terms that failed where a rule fell through to its `otherwise`: by stage and personality,
    /// then commonest first.
    pub fn obstacles(&self) -> Vec<Obstacle> {
        let obstacle =
            |(&(from, missed, ref term), &count): (&(Symbol, Symbol, Option<String>), &u64)| {
                let share = Share { count, of: self.misses[&(from, missed, None)] };
                Some(Obstacle { from, missed, term: term.clone()?, share })
            };
        let mut obstacles: Vec<_> = self.misses.iter().filter_map(obstacle).collect();
        obstacles.sort_by_key(|it| {
            (self.model.stage_index(it.from), it.from, it.missed, Reverse(it.share.count))
        });
        obstacles
    }
}

/// Counts one dog under each key, however often the key comes.
fn count_once<K: Ord>(counts: &mut BTreeMap<K, u64>, keys: impl Iterator<Item = K>) {
    BTreeSet::from_iter(keys).into_iter().for_each(|key| *counts.entry(key).or_default() += 1);
}

fn add_counts<K: Ord>(into: &mut BTreeMap<K, u64>, counts: BTreeMap<K, u64>) {
    for (key, count) in counts {
        *into.entry(key).or_default() += count;
    }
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
