//! What a copy has learned, and how its draws would have gone from other first weights.
//!
//! A present share is taken to be a part of the first one, plus what lessons gave. A lesson makes that
//! part smaller, and it grows again as the weights are pulled back. That is the learning rule exactly
//! while one arc is praised, and only roughly otherwise.

use std::hash::Hash;
use std::rc::Rc;

use foldhash::HashMap;
use kennel_dog::Dog;
use kennel_ir::{EventName, Lesson, PatternId, StepKind, Transition, Weight};

use super::{DogCopy, EngineMove, Premises};
use crate::branch::{Key, KeyHasher};

/// A choice, and the word whose weights are meant if it keeps some for each.
type WeightSet = (PatternId, Option<EventName>);

#[derive(Clone, Default)]
pub(super) struct Lessons {
    /// Stands for all that it has learned.
    pub(super) key: Key,
    latest: Option<Rc<HashMap<WeightSet, AfterLesson>>>,
}

#[derive(Clone, Copy)]
struct AfterLesson {
    /// How much of the first shares was left.
    retained: f64,
    /// How far the shares were from those.
    distance: f64,
}

/// A choice, in a form that can be weighed again for other first weights.
#[derive(Clone, Debug)]
pub(crate) struct Draw {
    pub(crate) pattern: PatternId,
    /// The id of each arc that could be drawn, and the part of its share that lessons gave it.
    pub(crate) open: Rc<[(usize, f64)]>,
    /// A place in `open`.
    pub(crate) drawn: usize,
    /// How much of the first shares the lessons have left.
    pub(crate) retained: f64,
}

impl Draw {
    /// The present share of a place in `open`, if the runs began with `shares`.
    pub(crate) fn share(&self, open: usize, shares: &[f64]) -> f64 {
        let (arc, learned) = self.open[open];
        (learned + self.retained * shares[arc]).max(1e-30)
    }

    pub(crate) fn total(&self, shares: &[f64]) -> f64 {
        (0..self.open.len()).map(|open| self.share(open, shares)).sum()
    }

    pub(crate) fn chance(&self, shares: &[f64]) -> f64 {
        self.share(self.drawn, shares) / self.total(shares)
    }
}

impl DogCopy {
    pub(super) fn hash_lessons(&mut self, premises: &Premises) {
        let (dog, trainer) = (&self.dog, self.dog.trainer());
        // When a lesson came matters only to how it fades.
        let may_fade = premises.forgets || premises.study.options.is_by_machine();
        self.lessons.key = KeyHasher::default().key(|hasher| match may_fade {
            true => trainer.hash_lessons(dog.tables(), hasher),
            false => {
                dog.weights().hash(hasher);
                trainer.words().for_each(|word| word.hash(hasher));
            }
        });
    }

    /// Takes in the lessons among the steps by which it came from `before`.
    pub(super) fn learn(&mut self, steps: &[StepKind], before: &Self, premises: &Premises) {
        let is_touch = |step: &StepKind| matches!(*step, StepKind::Sensed { event, .. } if self.dog.is_taught_by(event));
        // A performance that earns nothing moves weights too, and makes no step.
        let is_revised = self.dog.trainer().revision() != before.dog.trainer().revision();
        if premises.is_taught && (is_revised || steps.iter().any(is_touch)) {
            self.hash_lessons(premises);
        }
        let Some(first) = premises.first_shares.as_ref().filter(|_| !self.has_evolved(premises))
        else {
            return;
        };
        for step in steps {
            let &StepKind::Learn(Lesson { pattern, word, before: was, after: is, .. }) = step
            else {
                continue;
            };
            let (total, [was, is]) =
                (total_percent(&self.dog, pattern), [was, is].map(Weight::percent));
            let kept = if is > was { (total - is) / (total - was) } else { is / was };
            let retained = kept * before.retained((pattern, word), first);
            let after = AfterLesson { retained, distance: self.distance((pattern, word), first) };
            Rc::make_mut(self.lessons.latest.get_or_insert_default())
                .insert((pattern, word), after);
        }
    }

    fn distance(&self, (pattern, word): WeightSet, first: &[f64]) -> f64 {
        let (dog, total) = (&self.dog, total_percent(&self.dog, pattern));
        let of_word = |word| {
            dog.trainer().words().find(|&(known, _)| known == word).map(|(_, weights)| weights)
        };
        let Some(weights) = word.map_or(Some(dog.weights()), of_word) else { return 0.0 };
        dog.tables()
            .arc_range(pattern)
            .map(|arc| (weights[arc].percent() / total - first[arc]).abs())
            .sum()
    }

    fn retained(&self, set: WeightSet, first: &[f64]) -> f64 {
        let Some(after) = self.lessons.latest.as_ref().and_then(|all| all.get(&set)) else {
            return 1.0;
        };
        let not_pulled_back = (self.distance(set, first) / after.distance).min(1.0);
        1.0 - (1.0 - after.retained) * not_pulled_back
    }

    /// Adds what fitting the weights must know to the arms of one choice.
    pub(super) fn describe_draws(
        &self,
        choice: &Transition,
        arms: &mut [(Self, EngineMove)],
        premises: &Premises,
    ) {
        let Some(first) = premises.first_shares.as_ref() else { return };
        if arms.iter().any(|(_, moved)| moved.has_evolved) {
            return;
        }
        let (pattern, total) = (choice.pattern, total_percent(&self.dog, choice.pattern));
        let is_per_word = self.dog.tables().pattern(pattern).condition.trigger.is_per_argument();
        let made = arms.iter().filter_map(|(_, moved)| moved.transition.as_ref());
        let shares = made.map(|made| (made.arc.index(), made.draw.weight.percent() / total));
        // With the first weights as they are, each draw must have just the chance that the engine gave it.
        let retained = self.retained((pattern, is_per_word.then_some(choice.event)), first);
        let retained =
            shares.clone().fold(retained, |most, (arc, share)| most.min(share / first[arc]));
        let open = Rc::from_iter(
            shares.map(|(arc, share)| (arc, (share - retained * first[arc]).max(0.0))),
        );
        for (drawn, (_, moved)) in arms.iter_mut().enumerate() {
            moved.draw = Some(Draw { pattern, open: Rc::clone(&open), drawn, retained });
        }
    }
}

/// The sum of a pattern's weights.
pub(crate) fn total_percent(dog: &Dog, pattern: PatternId) -> f64 {
    dog.weights()[dog.tables().arc_range(pattern)].iter().copied().sum::<Weight>().percent()
}
