//! How one pattern's weights move. It is all in whole numbers, and always keeps their total.

use std::cell::Cell;
use std::ops::RangeInclusive;

use kennel_ir::{Arc, Weight};

/// A touch, and the share of a weight that it moves.
#[derive(Clone, Copy, Debug)]
pub(super) enum Nudge {
    Praise {
        rate: Weight,
        /// The share of their gains that the other arcs [give back](give_back) first.
        others: Weight,
    },
    Scold(Weight),
}

/// The instincts of a pattern's arcs, and the least that training leaves each of them.
#[derive(Clone, Copy)]
pub(super) struct Siblings<'a> {
    pub(super) instincts: &'a [Weight],
    pub(super) floor: Weight,
}

impl Siblings<'_> {
    /// An arc with no instinct is outside training: it neither gives nor gains.
    pub(super) fn is_trainable(self, at: usize) -> bool {
        self.instincts[at] != Weight::ZERO
    }

    /// Moves weight to or from the arc at `chosen`, which must be trainable.
    pub(super) fn nudge(self, weights: &mut [Weight], chosen: usize, nudge: Nudge) {
        // No branch asks which arc is the chosen one, since that cannot be foreseen.
        let claim = |at: usize| self.instincts[at].0 * u32::from(at != chosen);
        let claims = (0..weights.len()).map(claim);
        match nudge {
            Nudge::Praise { rate, .. } => {
                let take = |at| self.take(weights, at, Weight(rate.0 * u32::from(claim(at) > 0)));
                let gained: u32 = (0..self.instincts.len()).map(take).sum();
                weights[chosen].0 += gained;
            }
            Nudge::Scold(_) if claims.clone().sum::<u32>() == 0 => {}
            Nudge::Scold(rate) => {
                let gains = apportion(self.take(weights, chosen, rate), claims);
                weights.iter_mut().zip(gains).for_each(|(weight, gain)| weight.0 += gain);
            }
        }
    }

    fn take(self, weights: &mut [Weight], at: usize, rate: Weight) -> u32 {
        let weight = weights[at].0;
        let taken =
            share_of(weight, rate).min(weight.saturating_sub(self.instincts[at].min(self.floor).0));
        weights[at].0 -= taken;
        taken
    }

    /// Gives the trainable arc at `chosen` a weight, and the others the rest in their present
    /// proportions. An error gives the weights that their floors allow.
    pub(super) fn set(
        self,
        arcs: &[Arc],
        weights: &mut [Weight],
        chosen: usize,
        weight: Weight,
    ) -> Result<(), RangeInclusive<Weight>> {
        let least = |at: usize| arcs[at].weight().min(arcs[at].instinct).min(self.floor).0;
        let others = (0..weights.len()).filter(|&at| at != chosen && self.is_trainable(at));
        let spare =
            Vec::from_iter(others.clone().map(|at| weights[at].0.saturating_sub(least(at))));
        let most = weights[chosen].0 + spare.iter().sum::<u32>();
        if !(least(chosen)..=most).contains(&weight.0) {
            return Err(Weight(least(chosen))..=Weight(most));
        }
        weights[chosen] = weight;
        for (at, share) in others.zip(apportion(most - weight.0, spare.into_iter())) {
            weights[at].0 = least(at) + share;
        }
        Ok(())
    }

    /// The valid weights nearest to `wanted`. Arcs that want nothing keep the file's weight, and the
    /// others share the rest of the file's total. Weights that are valid already come back unchanged.
    pub(super) fn fit(self, arcs: &[Arc], wanted: impl Fn(usize) -> Option<Weight>) -> Vec<Weight> {
        let mut weights: Vec<Weight> = arcs.iter().map(Arc::weight).collect();
        let mut spare = 0;
        let mut claims = Vec::new();
        for (at, arc) in arcs.iter().enumerate().filter(|&(at, _)| self.is_trainable(at)) {
            let Some(wanted) = wanted(at) else { continue };
            weights[at] = arc.weight().min(arc.instinct).min(self.floor);
            spare += arc.weight().0 - weights[at].0;
            claims.push((at, wanted.0.saturating_sub(weights[at].0)));
        }
        let gains = apportion(spare, claims.iter().map(|&(_, claim)| claim));
        for (&(at, _), gain) in claims.iter().zip(gains) {
            weights[at].0 += gain;
        }
        weights
    }
}

/// Rounds up, so that a small weight still moves.
fn share_of(amount: u32, rate: Weight) -> u32 {
    (u64::from(amount) * u64::from(rate.0)).div_ceil(Weight::FULL.0.into()) as u32
}

/// Has the arcs that `gives` picks return a share of what they weigh above their file, to the arcs
/// that weigh less than theirs.
///
/// Praise alone is a fair random walk: an arc is praised as often as it is drawn, so chance affection
/// ends with one arc holding everything. This is the pull that keeps it from that corner.
pub(super) fn give_back(
    arcs: &[Arc],
    weights: &mut [Weight],
    rate: Weight,
    gives: impl Fn(usize) -> bool,
) {
    let mut returned = 0;
    for (_, (arc, weight)) in
        arcs.iter().zip(&mut *weights).enumerate().filter(|&(at, _)| gives(at))
    {
        let given = share_of(weight.0.saturating_sub(arc.weight().0), rate);
        (weight.0, returned) = (weight.0 - given, returned + given);
    }
    let weights = Cell::from_mut(weights).as_slice_of_cells();
    let lacks =
        arcs.iter().zip(weights).map(|(arc, weight)| arc.weight().0.saturating_sub(weight.get().0));
    for (gain, weight) in apportion(returned, lacks).zip(weights) {
        weight.update(|weight| Weight(weight.0 + gain));
    }
}

/// Writes the weights that lie `part / whole` of the way from `trained` back to those of the file.
pub(super) fn fade(
    arcs: &[Arc],
    trained: &[Weight],
    (part, whole): (u64, u64),
    into: &mut [Weight],
) {
    if part == 0 {
        return into.copy_from_slice(trained);
    }
    // Rounding the running sum, not each weight, keeps the total exact.
    let (mut exact, mut given) = (0, 0);
    for ((weight, from), to) in into.iter_mut().zip(trained).zip(arcs.iter().map(Arc::weight)) {
        exact +=
            u128::from(from.0) * u128::from(whole - part) + u128::from(to.0) * u128::from(part);
        *weight = Weight((exact / u128::from(whole)) as u32 - given);
        given += weight.0;
    }
}

/// Splits `amount` in proportion to `claims`, or evenly if they are all zero, with nothing left over.
pub(super) fn apportion(
    amount: u32,
    claims: impl Iterator<Item = u32> + Clone,
) -> impl Iterator<Item = u32> {
    let even = claims.clone().max() == Some(0);
    let claims = claims.map(move |claim| if even { 1 } else { u128::from(claim) });
    let total: u128 = claims.clone().sum();
    let (mut claimed, mut given) = (0, 0);
    claims.map(move |claim| {
        claimed += claim;
        let share = (u128::from(amount) * claimed / total) as u32 - given;
        given += share;
        share
    })
}
