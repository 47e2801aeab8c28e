//! The terms that must hold for a rule to give one outcome.

use std::sync::Arc;

use foldhash::HashMap;
use kennel_ir::{Comparison, Counting, NumberKind, NumberWord, Symbol, Vocabulary};
use kennel_learning::{Basis, Measure, Operand, Rule, Term};

use crate::gestures::difficulty_of_avoiding;

/// Terms that can all hold at once.
#[derive(Clone, Debug)]
pub(super) struct Goals {
    pub(super) terms: Vec<Term>,
    pub(super) start: Start,
    /// That of the rule.
    pub(super) basis: Basis,
}

/// What is settled before the owner does anything.
#[derive(Clone, Debug)]
pub(super) struct Start {
    pub(super) vocabulary: Arc<Vocabulary>,
    /// Counters never go down.
    pub(super) counters: HashMap<Symbol, u64>,
    /// The most that a counter of ticks can still gain.
    pub(super) ticks_left: u64,
    /// Those that none of the dog's actions feeds.
    pub(super) unfed: Vec<Symbol>,
}

/// The values that goals leave to a measure. A counter moves in ones, and the others in hundredths.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub(super) least: f64,
    pub(super) most: f64,
}

fn counts_ticks(number: &NumberWord) -> bool {
    matches!(number.kind, NumberKind::Counter { counts: Counting::Ticks, .. })
}

/// The larger and the smaller side of a term that compares two measures, and whether they must differ.
pub(super) fn ranking(term: Term) -> Option<(Measure, Measure, bool)> {
    let (alternative, is_strict) =
        (term.other_measure()?, matches!(term.comparison, Comparison::Less | Comparison::Greater));
    Some(if term.wants_more() {
        (term.measure, alternative, is_strict)
    } else {
        (alternative, term.measure, is_strict)
    })
}

impl Start {
    /// The gauge or the counter that a measure is.
    pub(super) fn word(&self, measure: Measure) -> Option<&NumberWord> {
        Some(&self.vocabulary[self.vocabulary.number_id(measure.number()?)?])
    }

    pub(super) fn value(&self, measure: Measure) -> u64 {
        measure.number().and_then(|counter| self.counters.get(&counter)).copied().unwrap_or(0)
    }

    fn bounds(&self, measure: Measure) -> Bounds {
        let least = self.value(measure) as f64;
        let most = match self.word(measure) {
            Some(number) if number.is_gauge() => 100.0,
            Some(counter) if counts_ticks(counter) => least + self.ticks_left as f64,
            Some(counter) if self.unfed.contains(&counter.name) => least,
            _ => f64::INFINITY,
        };
        Bounds { least, most }
    }

    /// How hard a term is to live by. A level, such as the room's color, is set once.
    fn difficulty(&self, term: Term) -> u8 {
        let counter =
            self.word(term.measure).filter(|word| !word.is_gauge() && !counts_ticks(word));
        counter.map_or(0, difficulty_of_avoiding)
    }
}

impl Goals {
    /// What makes `rule` give `outcome`: its own terms, and one broken term of each candidate before it.
    /// An error says what stands in the way.
    pub(super) fn toward(rule: &Rule, outcome: Symbol, start: Start) -> Result<Self, String> {
        let mut goals = Self { terms: Vec::new(), start, basis: rule.basis };
        let place = rule.candidates.iter().position(|candidate| candidate.personality == outcome);
        for &term in place.iter().flat_map(|&place| &rule.candidates[place].terms) {
            if !goals.allow(term) {
                let why =
                    match term.measure.number().filter(|name| goals.start.unfed.contains(name)) {
                        Some(counter) => format!("and none of its actions feeds {counter}"),
                        None => "which can no longer come true in this stage".to_owned(),
                    };
                return Err(format!("{outcome} needs {term}, {why}"));
            }
            goals.terms.push(term);
        }
        for alternative in &rule.candidates[..place.unwrap_or(rule.candidates.len())] {
            if alternative.terms.iter().any(|&term| !goals.allow(term)) {
                continue;
            }
            let mut breaks: Vec<_> = alternative.terms.iter().map(|term| term.negated()).collect();
            breaks.sort_by_key(|&term| goals.start.difficulty(term));
            let name = alternative.personality;
            let easiest = breaks.into_iter().find(|&term| goals.allow(term)).ok_or_else(|| {
                format!("it has already met every term for {name}, and that cannot be undone")
            })?;
            goals.terms.push(easiest);
        }
        Ok(goals)
    }

    /// Whether these goals and one more can all hold. They are left as they were.
    fn allow(&mut self, term: Term) -> bool {
        self.terms.push(term);
        let is_open = |measure| self.bounds(measure).least <= self.bounds(measure).most;
        let can_rank = |(high, low, is_strict): (Measure, Measure, bool)| {
            let is_reversed = self
                .rankings()
                .any(|other| (other.0, other.1) == (low, high) && (is_strict || other.2));
            let room = self.bounds(high).most - self.bounds(low).least;
            !is_reversed && (room > 0.0 || (room == 0.0 && !is_strict))
        };
        let can_hold = term.measures().all(is_open) && self.rankings().all(can_rank);
        self.terms.pop();
        can_hold
    }

    fn rankings(&self) -> impl Iterator<Item = (Measure, Measure, bool)> {
        self.terms.iter().filter_map(|&term| ranking(term))
    }

    /// The measures that `measure` must be above.
    pub(super) fn must_exceed(&self, measure: Measure) -> impl Iterator<Item = Measure> {
        self.rankings().filter(move |&(high, ..)| high == measure).map(|(_, low, _)| low)
    }

    pub(super) fn must_lead(&self, measure: Measure) -> bool {
        self.must_exceed(measure).next().is_some()
    }

    /// By how much a counter must still rise.
    pub(super) fn lack(&self, counter: Measure) -> u64 {
        let above = self.must_exceed(counter).map(|low| self.bounds(low).least as u64 + 1);
        let needed = above.fold(self.bounds(counter).least.ceil() as u64, u64::max);
        needed.saturating_sub(self.start.value(counter))
    }

    /// Whether the owner has to do something to raise a measure.
    pub(super) fn must_raise(&self, measure: Measure) -> bool {
        self.must_lead(measure) || self.lack(measure) > 0
    }

    pub(super) fn bounds(&self, measure: Measure) -> Bounds {
        let mut bounds = self.start.bounds(measure);
        let per_unit = if measure.is_average() { 100.0 } else { 1.0 };
        for term in self.terms.iter().filter(|term| term.measure == measure) {
            let Operand::Number(limit) = term.against else { continue };
            let (below, above) = ((limit * per_unit).floor(), (limit * per_unit).ceil());
            match term.comparison {
                Comparison::Greater => bounds.least = bounds.least.max((below + 1.0) / per_unit),
                Comparison::AtLeast => bounds.least = bounds.least.max(limit.max(below / per_unit)),
                Comparison::Less => bounds.most = bounds.most.min((above - 1.0) / per_unit),
                _ => bounds.most = bounds.most.min(limit),
            }
        }
        bounds
    }

    /// Whether they put an upper limit on a measure.
    pub(super) fn cap(&self, measure: Measure) -> bool {
        self.terms.iter().any(|&term| match ranking(term) {
            Some((_, low, _)) => low == measure,
            None => term.measure == measure && !term.wants_more(),
        })
    }
}
