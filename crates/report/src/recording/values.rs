//! Every change of a pet's values.

use kennel_dog::Dog;

use super::curve::{Budget, Change, Curve};

#[derive(Clone, Debug)]
pub(crate) struct Values {
    /// By [`ValueId`](kennel_ir::ValueId).
    pub(crate) curves: Vec<Curve<Change<f64>>>,
    pub(crate) budget: Budget,
    last_seen: Vec<f64>,
}

impl Values {
    pub(super) fn new(dog: &Dog) -> Self {
        let last_seen = dog.engine().values().to_vec();
        let start = |&value| Curve::new(dog.now(), Change { row_in_tick: 0, value });
        Self { curves: last_seen.iter().map(start).collect(), budget: Budget::default(), last_seen }
    }

    /// Any value that is new has held from `row_in_tick`.
    pub(super) fn look_at(&mut self, dog: &Dog, row_in_tick: usize) {
        let mut added = 0;
        let known = self.curves.iter_mut().zip(&mut self.last_seen);
        for ((curve, seen), &value) in known.zip(dog.engine().values()) {
            if std::mem::replace(seen, value) != value {
                curve.push(dog.now(), Change { row_in_tick, value });
                added += 1;
            }
        }
        self.budget.spend(added, self.curves.iter_mut());
    }
}
