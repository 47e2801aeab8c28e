//! The section `[growth]`, which all models share, and the advice that it words.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use kennel_ir::{Symbol, Trigger};
use serde::{Deserialize, Serialize};

use super::limit::Basis;
use super::model::Model;
use super::term::{Measure, Term};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Settings {
    pub(super) default_model: Symbol,
    pub(super) interactions: Vec<Trigger>,
    pub(super) interaction_ticks: u32,
    pub(super) ignored_percent: u32,
    pub(super) restart_counters: bool,
    pub(super) ticks_per_point: NonZeroU32,
    pub(super) ages_while_paused: bool,
    pub(super) treatment: TreatmentSettings,
    #[serde(default)]
    pub(super) measures: BTreeMap<Measure, Wording>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TreatmentSettings {
    pub(super) memory_hours: NonZeroU32,
    pub(super) memory_hours_on: NonZeroU32,
    pub(super) most_percent: u32,
    pub(super) least_minutes: NonZeroU32,
    pub(super) novelties: Vec<Trigger>,
    /// What `ball_play` counts, unless it already held.
    #[serde(default = "the_ball")]
    pub(super) games: Vec<Trigger>,
    /// What `praise` counts.
    #[serde(default = "the_pats")]
    pub(super) pats: Vec<Trigger>,
    /// What `scolding` counts.
    #[serde(default = "the_hit")]
    pub(super) hits: Vec<Trigger>,
}

fn the_ball() -> Vec<Trigger> {
    vec![Trigger::new("BALL")]
}

fn the_pats() -> Vec<Trigger> {
    vec![Trigger::new("PAT"), Trigger::new("LONGPAT")]
}

fn the_hit() -> Vec<Trigger> {
    vec![Trigger::new("HIT")]
}

/// A measure in an owner's words.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Wording {
    pub(super) basis: Basis,
    pub(super) meaning: String,
    pub(super) more: String,
    pub(super) less: String,
}

/// Something for an owner to do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Advice {
    /// An imperative: `show it the ball`.
    pub text: String,
    /// How we know that this moves the term.
    pub basis: Basis,
}

impl Model {
    /// What a measure means, in an owner's words.
    pub fn meaning(&self, measure: Measure) -> String {
        let wording = self.settings.measures.get(&measure);
        wording.map_or(measure.name(), |wording| &wording.meaning).to_owned()
    }

    /// What an owner can do to make a term hold.
    pub fn advice(&self, term: Term) -> Advice {
        let left = self.advice_on(term.measure, term.wants_more());
        let Some(other) = term.other_measure() else { return left };
        let right = self.advice_on(other, !term.wants_more());
        let text = format!("{}, and {}", left.text, right.text);
        Advice { text, basis: left.basis.max(right.basis) }
    }

    /// What an owner can do to raise a measure, or to keep it low.
    fn advice_on(&self, measure: Measure, more: bool) -> Advice {
        let (text, basis) = match self.settings.measures.get(&measure) {
            Some(wording) if more => (wording.more.clone(), wording.basis),
            Some(wording) => (wording.less.clone(), wording.basis),
            None if more => (format!("raise {measure}"), Basis::Assumed),
            None => (format!("keep {measure} low"), Basis::Assumed),
        };
        Advice { text, basis }
    }
}
