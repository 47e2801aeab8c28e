//! Gaussian elimination in the form of Grassmann, Taksar and Heyman: a state is removed by joining
//! each way in to each way out. A pivot is the sum of its row, never a difference.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use super::rows::{Rows, places};
use super::wide::Wide;

/// How to get from the balance of the states that were left back to that of all.
pub(super) struct Eliminated {
    /// The old number of each state: the removed ones in the order of removal, then the others.
    order: Vec<usize>,
    /// For each state, its rates into the removed states before it.
    lower: Rows<Wide>,
    /// For each removed state, its rate of leaving.
    pivots: Vec<Wide>,
}

/// Removes the first `count` states of `order`, which is not all of them, from an irreducible
/// chain. Returns the chain of the others, numbered in that order.
pub(super) fn eliminate(
    rates: &Rows<Wide>,
    order: Vec<usize>,
    count: usize,
) -> (Rows<Wide>, Eliminated) {
    let places = places(&order);
    let (mut lower, mut upper, mut rest) = (Rows::new(), Rows::new(), Rows::new());
    let (mut row, mut pivots) = (Row::new(order.len()), Vec::new());
    for (place, &state) in order.iter().enumerate() {
        row.removed = place.min(count);
        rates.row(state).iter().for_each(|&(to, rate)| row.add(places[to], rate));
        while let Some((via, rate)) = row.take_first_removed() {
            lower.add(via, rate);
            for &(to, share) in upper.row(via) {
                if !row.cells[to].try_add_product(rate, share) {
                    row.add(to, rate * share);
                }
            }
        }
        lower.finish_row();
        let leaving: Vec<_> = row.drain().filter(|&(to, _)| to != place).collect();
        if place < count {
            let pivot: Wide = leaving.iter().map(|&(_, rate)| rate).sum();
            upper.push_row(leaving.into_iter().map(|(to, rate)| (to, rate / pivot)));
            pivots.push(pivot);
        } else {
            rest.push_row(leaving.into_iter().map(|(to, rate)| (to - count, rate)));
        }
    }
    (rest, Eliminated { order, lower, pivots })
}

impl Eliminated {
    /// The balance of all states, from that of the states that were left.
    pub(super) fn restore(&self, rest: Vec<Wide>) -> Vec<Wide> {
        let mut by_place = vec![Wide::ZERO; self.pivots.len()];
        by_place.extend(rest);
        let mut balance = vec![Wide::ZERO; by_place.len()];
        for place in (0..by_place.len()).rev() {
            let value = by_place[place] / self.pivots.get(place).copied().unwrap_or(Wide::ONE);
            self.lower.row(place).iter().for_each(|&(via, rate)| by_place[via] += value * rate);
            balance[self.order[place]] = value;
        }
        balance
    }
}

/// The row in hand, spread out so that adding to a cell takes no search.
struct Row {
    cells: Vec<Wide>,
    /// Columns below this one are of removed states.
    removed: usize,
    to_removed: BinaryHeap<Reverse<usize>>,
    to_others: Vec<usize>,
}

impl Row {
    fn new(width: usize) -> Self {
        let cells = vec![Wide::ZERO; width];
        Self { cells, removed: 0, to_removed: BinaryHeap::new(), to_others: Vec::new() }
    }

    #[inline]
    fn add(&mut self, column: usize, rate: Wide) {
        match self.cells[column].is_zero() {
            true if column < self.removed => self.to_removed.push(Reverse(column)),
            true => self.to_others.push(column),
            false => {}
        }
        self.cells[column] += rate;
    }

    fn take_first_removed(&mut self) -> Option<(usize, Wide)> {
        let Reverse(column) = self.to_removed.pop()?;
        Some((column, mem::replace(&mut self.cells[column], Wide::ZERO)))
    }

    fn drain(&mut self) -> impl Iterator<Item = (usize, Wide)> {
        let columns = self.to_others.drain(..);
        columns.map(|column| (column, mem::replace(&mut self.cells[column], Wide::ZERO)))
    }
}
