//! The growth sections of a manifest, as they are written.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use kennel_ir::{Symbol, Uses};
use serde::Deserialize;

use super::limit::{Basis, GrowsBy};
use super::settings::Settings;
use super::term::{Measure, Term};
use super::treatment::Treatment;

/// The sections `growth`, `models`, `stages` and `rules` of a manifest, whose other keys it passes
/// over. [`GrowthRules::new`](super::GrowthRules::new) checks it.
#[derive(Clone, Debug, Deserialize)]
pub struct GrowthManifest {
    pub(super) growth: Settings,
    pub(super) models: BTreeMap<Symbol, WrittenModel>,
    pub(super) stages: BTreeMap<Symbol, WrittenStage>,
    #[serde(default)]
    pub(super) rules: BTreeMap<Symbol, WrittenRule>,
}

impl GrowthManifest {
    /// Adds the events and the numbers that it speaks of.
    pub fn add_uses(&self, uses: &mut Uses) {
        let Settings { interactions, treatment, measures, .. } = &self.growth;
        uses.triggers.extend(interactions.iter().chain(&treatment.novelties));
        if self.models.values().any(|model| model.grows_by == GrowsBy::Experience) {
            uses.triggers
                .extend(treatment.games.iter().chain(&treatment.pats).chain(&treatment.hits));
        }
        let terms = self.rules.values().flat_map(|rule| rule.becomes.values().flatten());
        let read = terms.flat_map(|term| term.measures()).chain(measures.keys().copied());
        uses.numbers.extend(read.filter_map(Measure::number));
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WrittenModel {
    pub(super) title: Symbol,
    pub(super) grows_by: GrowsBy,
    pub(super) stages: Vec<Symbol>,
    #[serde(default)]
    pub(super) limits: BTreeMap<Symbol, WrittenLimit>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WrittenStage {
    pub(super) title: Symbol,
    pub(super) letter: Symbol,
    pub(super) personalities: Vec<Symbol>,
    pub(super) learning_percent: u32,
    pub(super) limit: Option<WrittenLimit>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WrittenLimit {
    pub(super) basis: Basis,
    pub(super) quality_ticks: Option<NonZeroU32>,
    pub(super) experience: Option<u32>,
    pub(super) real_seconds: Option<NonZeroU32>,
    pub(super) days: Option<NonZeroU32>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WrittenRule {
    pub(super) basis: Basis,
    #[serde(default)]
    pub(super) becomes: BTreeMap<Symbol, Vec<Term>>,
    pub(super) otherwise: Symbol,
    #[serde(default)]
    pub(super) without: BTreeMap<Symbol, Vec<Measure>>,
    #[serde(default)]
    pub(super) typical: BTreeMap<Symbol, Treatment>,
}
