//! What unknown conditions may mean.
//!
//! Every candidate is bound to every condition, and each run rules out those that it has bet
//! against. A run bets only when a condition is about to fire, so the unknowns are solved together
//! without trying each combination.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use kennel_ir::{Binding, EventName, Tables, Transition, Trigger};

/// A set of candidates, by their numbers. The number after the last trigger is "never".
pub(crate) type Candidates = u128;

/// The unknown conditions, and the guesses made so far.
#[derive(Default)]
pub(crate) struct Guesses {
    pub(crate) conditions: Vec<EventName>,
    pub(crate) triggers: Vec<Trigger>,
    made: RefCell<Made>,
}

#[derive(Default)]
struct Made {
    count: u64,
    guesses: HashMap<Vec<Candidates>, Rc<Guess>>,
}

/// For each condition, the candidates under all of which a run has gone as it did.
pub(crate) struct Guess {
    id: u64,
    pub(crate) candidates: Vec<Candidates>,
    pub(crate) ruled_out: Arc<[Binding]>,
    /// The log of how many ways there are to give every condition one of its candidates.
    breadth: f64,
}

impl Guess {
    /// Equal for equal guesses.
    pub(crate) fn id(guess: &Option<Rc<Self>>) -> u64 {
        guess.as_ref().map_or(0, |guess| guess.id)
    }

    /// Past the bound, this counts for a run. One that has made fewer bets stands for more meanings.
    pub(crate) fn breadth(guess: &Option<Rc<Self>>) -> f64 {
        guess.as_ref().map_or(0.0, |guess| guess.breadth)
    }
}

impl Guesses {
    pub(crate) const MOST_TRIGGERS: usize = Candidates::BITS as usize - 2;

    pub(crate) fn new(conditions: Vec<EventName>, triggers: Vec<Trigger>) -> Self {
        Self { conditions, triggers, made: RefCell::default() }
    }

    /// Every trigger, and "never".
    pub(crate) fn all(&self) -> Candidates {
        (2 << self.triggers.len()) - 1
    }

    /// The bindings that are not among `candidates`.
    pub(crate) fn bindings_outside(&self, candidates: &[Candidates]) -> Vec<Binding> {
        let of_condition = |(&condition, &set): (&EventName, &Candidates)| {
            let outside = self.triggers.iter().enumerate().filter(move |it| set >> it.0 & 1 == 0);
            outside.map(move |(_, &to)| Binding { condition, to: to.into() })
        };
        self.conditions.iter().zip(candidates).flat_map(of_condition).collect()
    }

    pub(crate) fn guess(&self, candidates: Vec<Candidates>) -> Rc<Guess> {
        let Made { count, guesses } = &mut *self.made.borrow_mut();
        if let Some(known) = guesses.get(&candidates) {
            return known.clone();
        }
        *count += 1;
        if *count % 50_000 == 0 {
            guesses.retain(|_, guess| Rc::strong_count(guess) > 1);
        }
        let ruled_out = self.bindings_outside(&candidates).into();
        let breadth = candidates.iter().map(|set| f64::from(set.count_ones().max(1)).ln()).sum();
        let guess =
            Rc::new(Guess { id: *count, candidates: candidates.clone(), ruled_out, breadth });
        guesses.insert(candidates, guess.clone());
        guess
    }

    /// If a transition rests on a bet that is still open: the guess that makes it, and the rest.
    pub(crate) fn split(
        &self,
        guess: Option<&Guess>,
        tables: &Tables,
        transition: &Transition,
    ) -> Option<[Rc<Guess>; 2]> {
        let (guess, own) = (guess?, tables.pattern(transition.pattern).condition.trigger);
        let at = self.conditions.iter().position(|&it| Trigger::from(it) == own)?;
        let open = guess.candidates[at];
        let matching = self.triggers.iter().enumerate().filter(|it| it.1.names(transition.event));
        let bet = open & matching.map(|(number, _)| 1 << number).sum::<Candidates>();
        (bet != open && !own.names(transition.event)).then(|| {
            [bet, open & !bet].map(|set| {
                let mut candidates = guess.candidates.clone();
                candidates[at] = set;
                self.guess(candidates)
            })
        })
    }
}
