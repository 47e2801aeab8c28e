//! A pet's choices, and what it has learned about them.

use kennel_dog::Dog;
use kennel_ir::{ArcId, EventName, PatternId, Weight};
use kennel_session::history::History;
use serde::Serialize;

use crate::controls::{arc_in_words, quoted_word};

page_types! {
    #[derive(Serialize)]
    pub(crate) struct Choice {
        /// Its file, state and condition, as they are written.
        source: String,
        /// The word whose own weights these are.
        word: Option<String>,
        arcs: Vec<Odds>,
    }

    /// An arc's share, in percent, among the arcs that are open.
    #[derive(Serialize)]
    struct Odds {
        label: String,
        instinct: f64,
        now: f64,
        /// The guard that shut it, if one did.
        shut_by: Option<String>,
        /// Whether praise or scolding would go to it now.
        earns: bool,
    }
}

/// The choice that praise would teach; or else the latest; or else one that lies ahead.
pub(crate) fn present_choice(history: &History) -> Option<Choice> {
    let (dog, tables) = (history.dog(), history.dog().tables());
    let earner = dog.trainer().awaiting_credit(dog.tables(), dog.clock());
    let lies_ahead = |&pattern: &PatternId| {
        let (file, arcs) = (tables.file_of(pattern), tables.arc_range(pattern).len());
        arcs > 1
            && tables.arcs_of(pattern).all(|(_, arc)| arc.guards.is_empty())
            && dog.engine().is_active(file)
            && dog.engine().state(file) == tables.state_of(pattern).id
    };
    let pattern = earner.map(|arc| tables.pattern_of(arc)).or(history.last_choice());
    let pattern = pattern.or_else(|| tables.patterns().find(lies_ahead))?;
    Some(Choice::new(dog, pattern, dog.weights(), history.open_arcs(pattern), earner))
}

/// The words come first, the latest at the top.
pub(crate) fn learned(dog: &Dog) -> Vec<Choice> {
    let choice = |(pattern, word, weights): (_, Option<EventName>, &[Weight])| Choice {
        word: word.map(quoted_word),
        ..Choice::new(dog, pattern, weights, None, None)
    };
    trained(dog).into_iter().map(choice).collect()
}

/// Each pattern that does not draw by instinct, with its word if it has one, and the weights.
fn trained(dog: &Dog) -> Vec<(PatternId, Option<EventName>, &[Weight])> {
    let tables = dog.tables();
    let words = dog.trainer().words().map(|(word, weights)| (Some(word), weights));
    let sets = Vec::from_iter([(None, dog.weights())].into_iter().chain(words));
    let mut trained = Vec::new();
    for (word, weights) in sets.into_iter().rev() {
        let is_trained = |&pattern: &PatternId| {
            let condition = &tables.pattern(pattern).condition;
            let is_its =
                word.map_or(!condition.is_per_argument(), |word| condition.keeps_weights_for(word));
            is_its && tables.arcs_of(pattern).any(|(id, arc)| weights[id.index()] != arc.instinct)
        };
        trained
            .extend(tables.patterns().filter(is_trained).map(|pattern| (pattern, word, weights)));
    }
    trained
}

/// A sentence on each weight that an edit has changed, and that `after` does not draw by.
pub(crate) fn overridden(before: &Dog, after: &Dog) -> Vec<String> {
    let (old, new) = (before.tables(), after.tables());
    let mut sentences = Vec::new();
    for (pattern, word, weights) in trained(after) {
        let name = source(after, pattern);
        let earlier = old.patterns().find(|&earlier| source(before, earlier) == name);
        let old_arcs = earlier.into_iter().flat_map(|earlier| old.arcs_of(earlier));
        for ((id, arc), (_, was)) in new.arcs_of(pattern).zip(old_arcs) {
            let learned = weights[id.index()];
            if arc.action == was.action && arc.instinct != was.instinct && arc.instinct != learned {
                let (file, line) = (new.file(new.file_of(pattern)).name, arc.span.line);
                let word =
                    word.map(|word| format!(" for {}", quoted_word(word))).unwrap_or_default();
                sentences.push(format!(
                    "{file}:{line}: the pet has learned {learned}% here{word}, which overrides your {}%.",
                    arc.instinct
                ));
            }
        }
    }
    sentences
}

fn source(dog: &Dog, pattern: PatternId) -> String {
    let tables = dog.tables();
    let (file, state) = (tables.file(tables.file_of(pattern)).name, tables.state_of(pattern).name);
    format!("{file}, state {state}: if {}", tables.pattern(pattern).condition)
}

impl Choice {
    fn new(
        dog: &Dog,
        pattern: PatternId,
        weights: &[Weight],
        open: Option<&[bool]>,
        earner: Option<ArcId>,
    ) -> Self {
        let arcs = Vec::from_iter(dog.tables().arcs_of(pattern));
        let is_open = |at: usize| open.is_none_or(|open| open[at]);
        let shares = |weight: &dyn Fn(usize) -> Weight| {
            let weight = |at| if is_open(at) { weight(at).percent() } else { 0.0 };
            let total = (0..arcs.len()).map(weight).sum::<f64>().max(f64::MIN_POSITIVE);
            Vec::from_iter((0..arcs.len()).map(|at| 100.0 * weight(at) / total))
        };
        let instincts = shares(&|at| arcs[at].1.instinct);
        let weights = shares(&|at| weights[arcs[at].0.index()]);
        let odds = arcs.iter().enumerate().map(|(at, &(id, arc))| Odds {
            label: arc_in_words(arc),
            instinct: instincts[at],
            now: weights[at],
            shut_by: arc.guard_text().filter(|_| !is_open(at)),
            earns: earner == Some(id),
        });
        Self { source: source(dog, pattern), word: None, arcs: odds.collect() }
    }
}
