//! A pet's choices, and what it has learned about them.

use kennel_dog::Dog;
use kennel_ir::{ArcId, PatternId, Weight};
use kennel_session::history::History;
use serde::Serialize;

use crate::controls::in_words;

page_types! {
    #[derive(Serialize)]
    pub(crate) struct Choice {
        /// Its file, state and condition, as they are written.
        source: String,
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
    Some(Choice::new(dog, pattern, history.open_arcs(pattern), earner))
}

pub(crate) fn learned(dog: &Dog) -> Vec<Choice> {
    let patterns = dog.tables().patterns().filter(|&pattern| is_learned(dog, pattern));
    patterns.map(|pattern| Choice::new(dog, pattern, None, None)).collect()
}

/// A sentence on each weight that an edit has changed, and that `after` does not draw by.
pub(crate) fn overridden(before: &Dog, after: &Dog) -> Vec<String> {
    let (old, new) = (before.tables(), after.tables());
    let mut sentences = Vec::new();
    for pattern in new.patterns().filter(|&pattern| is_learned(after, pattern)) {
        let name = source(after, pattern);
        let earlier = old.patterns().find(|&earlier| source(before, earlier) == name);
        let old_arcs = earlier.into_iter().flat_map(|earlier| old.arcs_of(earlier));
        for ((id, arc), (_, was)) in new.arcs_of(pattern).zip(old_arcs) {
            let learned = after.weights()[id.index()];
            if arc.action == was.action && arc.instinct != was.instinct && arc.instinct != learned {
                let (file, line) = (new.file(new.file_of(pattern)).name, arc.span.line);
                sentences.push(format!(
                    "{file}:{line}: the pet has learned {learned}% here, which overrides your {}%.",
                    arc.instinct
                ));
            }
        }
    }
    sentences
}

fn is_learned(dog: &Dog, pattern: PatternId) -> bool {
    dog.tables().arcs_of(pattern).any(|(id, arc)| dog.weights()[id.index()] != arc.instinct)
}

fn source(dog: &Dog, pattern: PatternId) -> String {
    let tables = dog.tables();
    let (file, state) = (tables.file(tables.file_of(pattern)).name, tables.state_of(pattern).name);
    format!("{file}, state {state}: if {}", tables.pattern(pattern).condition)
}

impl Choice {
    fn new(dog: &Dog, pattern: PatternId, open: Option<&[bool]>, earner: Option<ArcId>) -> Self {
        let arcs = Vec::from_iter(dog.tables().arcs_of(pattern));
        let is_open = |at: usize| open.is_none_or(|open| open[at]);
        let shares = |weight: &dyn Fn(usize) -> Weight| {
            let weight = |at| if is_open(at) { weight(at).percent() } else { 0.0 };
            let total = (0..arcs.len()).map(weight).sum::<f64>().max(f64::MIN_POSITIVE);
            Vec::from_iter((0..arcs.len()).map(|at| 100.0 * weight(at) / total))
        };
        let instincts = shares(&|at| arcs[at].1.instinct);
        let weights = shares(&|at| dog.weights()[arcs[at].0.index()]);
        let odds = arcs.iter().enumerate().map(|(at, &(id, arc))| Odds {
            label: arc.action.map_or_else(|| arc.effect_text(), |action| in_words(action.name())),
            instinct: instincts[at],
            now: weights[at],
            shut_by: arc.guard_text().filter(|_| !is_open(at)),
            earns: earner == Some(id),
        });
        Self { source: source(dog, pattern), arcs: odds.collect() }
    }
}
