//! The terms that must hold for a rule to give one outcome.

use std::sync::Arc;

use foldhash::HashMap;
use kennel_ir::{Comparison, Counting, NumberKind, NumberWord, Symbol, Vocabulary};
use kennel_learning::{Measure, Operand, Rule, Term};

use crate::gestures::difficulty_of_avoiding;

/// Terms that can all hold at once.
#[derive(Clone, Debug, Default)]
pub(super) struct Goals(pub(super) Vec<Term>);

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
    pub(super) fn toward(rule: &Rule, outcome: Symbol, start: &Start) -> Result<Self, String> {
        let mut goals = Self::default();
        let place = rule.candidates.iter().position(|candidate| candidate.personality == outcome);
        for &term in place.iter().flat_map(|&place| &rule.candidates[place].terms) {
            goals = goals.with(term, start).ok_or_else(|| match term.measure.number() {
                Some(counter) if start.unfed.contains(&counter) => {
                    format!("{outcome} needs {term}, and none of its actions feeds {counter}")
                }
                _ => format!("{outcome} needs {term}, which can no longer come true in this stage"),
            })?;
        }
        for alternative in &rule.candidates[..place.unwrap_or(rule.candidates.len())] {
            if alternative.terms.iter().any(|&term| goals.with(term, start).is_none()) {
                continue;
            }
            let mut breaks: Vec<_> = alternative.terms.iter().map(|term| term.negated()).collect();
            breaks.sort_by_key(|&term| start.difficulty(term));
            goals =
                breaks.into_iter().find_map(|term| goals.with(term, start)).ok_or_else(|| {
                    format!(
                        "it has already met every term for {}, and that cannot be undone",
                        alternative.personality
                    )
                })?;
        }
        Ok(goals)
    }

    /// These goals and one more, if they can all hold.
    fn with(&self, term: Term, start: &Start) -> Option<Self> {
        let goals = Self(self.0.iter().copied().chain([term]).collect());
        let bounds = |measure| goals.bounds(measure, start);
        let rankings = || goals.0.iter().filter_map(|&term| ranking(term));
        let is_open = |measure| bounds(measure).least <= bounds(measure).most;
        let can_rank = |(high, low, is_strict): (Measure, Measure, bool)| {
            let is_reversed =
                rankings().any(|other| (other.0, other.1) == (low, high) && (is_strict || other.2));
            let room = bounds(high).most - bounds(low).least;
            !is_reversed && (room > 0.0 || (room == 0.0 && !is_strict))
        };
        (term.measures().all(is_open) && rankings().all(can_rank)).then(|| goals.clone())
    }

    pub(super) fn bounds(&self, measure: Measure, start: &Start) -> Bounds {
        let mut bounds = start.bounds(measure);
        let per_unit = if measure.is_average() { 100.0 } else { 1.0 };
        for term in self.0.iter().filter(|term| term.measure == measure) {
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
        self.0.iter().any(|&term| match ranking(term) {
            Some((_, low, _)) => low == measure,
            None => term.measure == measure && !term.wants_more(),
        })
    }
}
