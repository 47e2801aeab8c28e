//! What a pet is growing into, and what its owner can do about that.

use std::collections::BTreeMap;

use kennel_dog::Dog;
use kennel_dog::learning::{CandidateStatus, TermStatus};
use kennel_ir::{Comparison, Event, EventName, Field, Symbol, Tick};
use serde::Serialize;

use crate::controls::{self, Control};
use crate::pet::title;

/// A button is tried on this many fresh pets, for this long after they have woken.
const TRIALS: u64 = 4;
const TRIAL_TIME: Tick = Tick(200);

page_types! {
    #[derive(Serialize)]
    pub(crate) struct Growth {
        stage: &'static str,
        fraction: f64,
        /// Unless it is fully grown.
        next: Option<NextStage>,
    }

    #[derive(Serialize)]
    struct NextStage {
        /// The ticks of play, and of being switched on, that it still takes.
        play: u64,
        on: u64,
        becomes: String,
        otherwise: String,
        /// Whether the rule is documented or assumed.
        basis: String,
        paths: Vec<GrowthPath>,
    }

    #[derive(Serialize)]
    struct GrowthPath {
        title: String,
        terms: Vec<Term>,
    }

    #[derive(Serialize)]
    struct Term {
        is_met: bool,
        /// What is counted.
        meaning: String,
        count: f64,
        /// As in `at least 3`.
        target: String,
        advice: String,
        /// The measure that it needs more of, if any.
        wants: Option<&'static str>,
    }

    /// The button that does most for a measure.
    #[derive(Serialize)]
    pub(crate) struct Cue {
        measure: &'static str,
        event: &'static str,
    }
}

impl Growth {
    pub(crate) fn of(dog: &Dog) -> Option<Self> {
        let pack = dog.pack().filter(|pack| pack.grows());
        let (growth, status) = (pack.and(dog.growth())?, dog.growth_status()?);
        let term = |status: &TermStatus| {
            let comparison = match status.term.comparison {
                Comparison::Less => "under",
                Comparison::AtMost => "at most",
                Comparison::Greater => "over",
                _ => "at least",
            };
            let other = status.term.other_measure();
            let whose = other.map(|other| format!(" ({})", growth.model().meaning(other)));
            let wants = if status.term.wants_more() { Some(status.term.measure) } else { other };
            Term {
                is_met: status.met,
                meaning: status.meaning.clone(),
                count: rounded(status.value),
                target: format!(
                    "{comparison} {}{}",
                    rounded(status.against),
                    whose.unwrap_or_default()
                ),
                advice: status.advice.text.clone(),
                wants: wants.map(|measure| measure.name()),
            }
        };
        let path = |candidate: &CandidateStatus| GrowthPath {
            title: title(pack, candidate.personality),
            terms: candidate.terms.iter().map(term).collect(),
        };
        let next = status.next.zip(status.progress.remaining).map(|(decision, left)| NextStage {
            play: left.play.0,
            on: left.on.0,
            becomes: title(pack, decision.becomes),
            otherwise: title(pack, decision.otherwise),
            basis: decision.basis.to_string(),
            paths: decision.candidates.iter().map(path).collect(),
        });
        Some(Self { stage: growth.stage().title.name(), fraction: status.progress.fraction, next })
    }
}

fn rounded(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

/// Finds the buttons by trying them, since only the files know which event leads to which action.
pub(crate) fn cues(dog: &Dog) -> Vec<Cue> {
    let Some((pack, growth)) = dog.pack().zip(dog.growth()) else { return Vec::new() };
    let (model, personality) = (growth.model().name.name(), growth.personality().name());
    let fresh = |seed| {
        let mut pet = Dog::new(pack, Some(model), Some(personality), seed).ok()?;
        pet.advance_by(TRIAL_TIME, &mut |_, _| {});
        Some(pet)
    };
    let pets = Vec::from_iter((0..TRIALS).filter_map(fresh));
    let all = controls::all(dog);
    let mut best = BTreeMap::<&'static str, (f64, &'static str)>::new();
    let alone = measures_after(&pets, &[]);
    for control in &all {
        // A level that holds has to end before its event means anything.
        let holds = pets.first().is_some_and(|pet| controls::holding(pet).contains(&control.event));
        let ends_it =
            |other: &&Control| other.level == control.level && other.event != control.event;
        let (with, without) = match all.iter().find(ends_it).filter(|_| holds) {
            Some(first) => {
                (measures_after(&pets, &[first, control]), measures_after(&pets, &[first]))
            }
            None => (measures_after(&pets, &[control]), alone.clone()),
        };
        for (measure, value) in with {
            let gain = value - without.get(measure).unwrap_or(&0.0);
            if gain > best.get(measure).map_or(0.0, |&(most, _)| most) {
                best.insert(measure, (gain, control.event));
            }
        }
    }
    best.into_iter().map(|(measure, (_, event))| Cue { measure, event }).collect()
}

/// The measures of the next stage's rule, summed over the pets, once these buttons have been pressed.
fn measures_after(pets: &[Dog], pressed: &[&Control]) -> BTreeMap<&'static str, f64> {
    let mut sums = BTreeMap::new();
    for mut pet in pets.iter().cloned() {
        for control in pressed {
            let fields =
                control.fields.iter().map(|name| Field { name: Symbol::new(name), value: 1.0 });
            if let Ok(name) = control.event.parse::<EventName>() {
                pet.send(&Event::with_fields(name, fields.collect()), &mut |_, _| {});
            }
        }
        pet.advance_by(TRIAL_TIME, &mut |_, _| {});
        let paths = pet.growth_status().and_then(|status| status.next).map(|next| next.candidates);
        let mut values = BTreeMap::new();
        for status in paths.iter().flatten().flat_map(|path| &path.terms) {
            values.insert(status.term.measure.name(), status.value);
            values.extend(status.term.other_measure().map(|other| (other.name(), status.against)));
        }
        values.into_iter().for_each(|(measure, value)| *sums.entry(measure).or_default() += value);
    }
    sums
}
