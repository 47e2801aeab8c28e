//! All the probabilities that a sheet is weighed by.

use crate::branch;
use crate::dog_copy::{EngineMove, Offer};
use crate::length::Lengths;
use crate::observer::Observer;

/// The run in which a [silent](Offer::is_silent) pattern fired may have been dropped for want of room.
/// So it is kept more readily, and its absence says little against a meaning.
const DOUBT_IF_SILENT: f64 = 0.3;

#[derive(Clone, Debug)]
pub(crate) struct Model {
    pub(crate) observer: Observer,
    pub(crate) lengths: Lengths,
    pub(crate) firing: MeaningBeliefs,
    /// Each arc's share of its pattern as the runs begin. Without them, the dog's own count.
    pub(crate) shares: Option<Vec<f64>>,
}

/// How readily each unknown condition fires.
#[derive(Clone, Debug, Default)]
pub(crate) struct MeaningBeliefs {
    /// By condition and candidate, the probability that this is its meaning.
    pub(crate) beliefs: Vec<Vec<f64>>,
    /// The probability that a condition goes against its meaning, each time that it is asked.
    pub(crate) doubt: f64,
}

impl Model {
    pub(crate) fn new(observer: Observer) -> Self {
        Self {
            observer,
            lengths: Lengths::default(),
            firing: MeaningBeliefs::default(),
            shares: None,
        }
    }

    pub(crate) fn chance(&self, moved: &EngineMove) -> f64 {
        let drawn = match moved.draw.as_ref().zip(self.shares.as_ref()) {
            Some((draw, shares)) => draw.chance(shares),
            None => moved.transition.as_ref().map_or(1.0, branch::chance),
        };
        moved.offers.iter().fold(drawn, |chance, offer| chance * self.firing.chance(offer))
    }
}

impl MeaningBeliefs {
    /// A candidate for each condition, as likely as it is believed, by that condition's random bits.
    pub(crate) fn sample(&self, roll: impl Fn(usize) -> u64) -> impl Iterator<Item = usize> {
        self.beliefs.iter().enumerate().map(move |(condition, beliefs)| {
            let mut left = roll(condition) as f64 / u64::MAX as f64;
            let is_passed = |belief: &&f64| {
                left -= **belief;
                left > 0.0
            };
            beliefs.iter().take_while(is_passed).count()
        })
    }

    pub(crate) fn chance(&self, offer: &Offer) -> f64 {
        let (mut left, mut belief) = (offer.candidates, 0.0);
        while left != 0 {
            belief += self.beliefs[offer.condition][left.trailing_zeros() as usize];
            left &= left - 1;
        }
        offer.chance(belief, self.doubt)
    }
}

impl Offer {
    /// Its probability, given that of a meaning under which it fires.
    pub(crate) fn chance(&self, belief: f64, doubt: f64) -> f64 {
        let doubt = if self.is_silent && doubt > 0.0 { DOUBT_IF_SILENT } else { doubt };
        let agreement = if self.has_fired { belief } else { (1.0 - belief).max(0.0) };
        doubt + (1.0 - 2.0 * doubt) * agreement
    }
}
