//! The repertoire that a personality's files make, and what its user should know of it.

use foldhash::HashMap;
use kennel_ir::{Action, ActionSpec, Catalog, NumberKind, Standing, Symbol, Table};
use kennel_learning::Model;
use kennel_runtime::{Anatomy, Feeling, Layer, Setup};
use kennel_text::{Diagnostic, Diagnostics, joined};

use super::Contents;
use super::action_index::Player;
use super::manifest::Role;
use super::sources::Dump;
use super::unused::Audience;
use crate::file_name::role;
use crate::repertoire::{Provenance, actions_of};
use crate::{LevelMode, Repertoire};

impl Contents {
    pub(super) fn compile(&self, model: &Model, name: Symbol) -> Repertoire {
        let _span = tracing::info_span!("load personality", %name).entered();
        let (manifest, (parts, missing)) = (&self.manifest, self.resolve_files(model, name));
        let by_name = parts.iter().map(|&part| (part.name.as_str(), (part, self.provenance(part))));
        let provenances = HashMap::from_iter(by_name);
        let has_dumps = provenances.values().any(|&(_, provenance)| provenance == Provenance::Own);
        let specs = self.action_specs(&parts);
        let files =
            parts.iter().map(|part| self.layered(part, provenances[&*part.name].1)).collect();
        let anatomy = self.anatomy(name, &specs, has_dumps || parts.is_empty());
        let setup =
            Setup::whole(files, &self.bindings(), &self.vocabulary, manifest.timers, anatomy);
        let sources = (setup.tables().files().map(|(_, table)| provenances[table.name.name()]))
            .map(|(part, provenance)| (part.source.clone(), provenance))
            .collect();

        let mut warnings = Diagnostics::default();
        parts.iter().for_each(|part| warnings.append(part.warnings().clone()));
        self.warn_of_settings(Audience::Run, &mut warnings);
        let of_files = self
            .no_own_file_runs(model, name, &parts)
            .or_else(|| self.missing_files(name, &missing));
        // In a standalone pack, a file runs where its author has listed it.
        let idle = (!self.traits.is_standalone).then(|| self.idle_files()).into_iter().flatten();
        let others = idle.chain(self.unfed_counters(model, name, &parts));
        warnings.extend(of_files.into_iter().chain(others));
        self.warn_of_names(&parts, &mut warnings);
        let (strictness, teach) = (self.dialect.strictness, self.words.raised_events_teach());
        Repertoire::new(Some(name), setup, sources, strictness, teach, warnings)
    }

    /// What each action of these files does. One that a file of ours plays is ours.
    fn action_specs(&self, parts: &[&Dump]) -> Vec<(Action, ActionSpec)> {
        let ours = parts.iter().filter(|part| self.player(part) == Player::Builtin);
        let ours = actions_of(ours.map(|part| part.table()));
        let spec = |action| {
            let player = ours.binary_search(&action).map_or(Player::Dump, |_| Player::Builtin);
            let mut spec = self.action_index.spec(&self.manifest, &self.vocabulary, action, player);
            spec.mode.take_if(|mode| !self.manifest.modes.contains(mode));
            (action, spec)
        };
        actions_of(parts.iter().map(|part| part.table())).into_iter().map(spec).collect()
    }

    /// A file is an edited copy of ours if it has its name and most of its actions. A standalone
    /// pack's catalogue is all its own, and was written for its files.
    fn player(&self, part: &Dump) -> Player {
        let is_copy_of = |ours: &Dump| {
            let [ours, theirs] = [ours, part].map(|dump| actions_of([dump.table()]));
            let shared = ours.iter().filter(|action| theirs.binary_search(action).is_ok());
            2 * shared.count() > ours.len()
        };
        let is_copy = || self.builtin.get(&part.name).is_some_and(is_copy_of);
        let is_ours = !part.is_own || self.traits.is_standalone || is_copy();
        if is_ours { Player::Builtin } else { Player::Dump }
    }

    /// Our battery and postures raise events, which dumps get only if the user asks for them.
    fn anatomy(&self, name: Symbol, specs: &[(Action, ActionSpec)], has_dumps: bool) -> Anatomy {
        let manifest = &self.manifest;
        let mut catalog = Catalog::new(ActionSpec::plain(manifest.timers.action_ticks.ticks()));
        specs.iter().for_each(|(action, spec)| catalog.insert(*action, spec.clone()));
        let (is_guess, personality) =
            (has_dumps && !self.traits.is_standalone, &manifest.personalities[&name]);
        let mode_while = (manifest.mode_while.iter().map(|(&mode, &level)| (mode, level)))
            .filter(|(mode, _)| manifest.modes.contains(mode))
            .filter(|&(mode, _)| specs.iter().all(|(_, spec)| spec.mode != Some(mode)));
        let mood = self.vocabulary.gauges().filter(|(_, gauge)| gauge.kind == NumberKind::Mood);
        let mood =
            mood.map(|(_, gauge)| (gauge.name, manifest.gauge_settings(gauge.name, personality)));
        let feelings = (manifest.feelings.iter())
            .map(|(&trigger, it)| Feeling { trigger, changes: it.by_id(&self.vocabulary) });
        Anatomy {
            first_mode: manifest.modes.first().copied(),
            mode_while: mode_while.collect(),
            has_postures: !is_guess
                || specs.iter().any(|(_, spec)| spec.posture.or(spec.ends).is_some()),
            answers_feedback: manifest.learning.explains,
            catalog,
            body: manifest.body,
            battery: manifest.battery.filter(|_| !is_guess || self.overlay.is_own(&["battery"])),
            mood: mood.collect(),
            feelings: feelings.collect(),
        }
    }

    fn layered(&self, part: &Dump, provenance: Provenance) -> (Table, Layer) {
        let Role { priority, modes } = self.manifest.role(&part.name);
        // Our files are written for events, and would spin on held levels.
        let held_levels = self.options.levels.unwrap_or(self.manifest.levels) == LevelMode::Held
            && provenance == Provenance::Own;
        let table = Table::new(Symbol::new(&part.name), part.table().states.clone());
        (table, Layer { priority, modes, held_levels })
    }

    /// A warning, unless the manifest says what is to become of missing files.
    fn missing_files(&self, name: Symbol, missing: &[String]) -> Option<Diagnostic> {
        let is_meant = self.has_stand_ins() || self.manifest.stand_ins.is_some();
        let shown = |file| if self.traits.is_standalone { file } else { role(file) };
        let names = joined(missing.iter().map(String::as_str).map(shown));
        let hint =
            "those parts do nothing; with `--set stand_ins=true`, kennel's own files play them";
        (!is_meant && !missing.is_empty())
            .then(|| Diagnostic::warning(format!("{name} has no file for {names}")).hint(hint))
    }

    /// A warning if the personality's growth rule needs counters that none of its actions feeds.
    pub(super) fn unfed_counters(
        &self,
        model: &Model,
        name: Symbol,
        parts: &[&Dump],
    ) -> Option<Diagnostic> {
        let next_stage =
            model.stages.get(model.stage_index(name)? + 1).filter(|_| model.can_become(name));
        let can_grow = next_stage
            .is_some_and(|stage| stage.personalities.iter().any(|&next| model.can_become(next)));
        let mut unfed = model.counters_needed(name);
        unfed.retain(|&counter| {
            let counter = &self.vocabulary[counter];
            counter.standing == Standing::Inherited
                && counter.counted().is_empty()
                && (can_grow || model.reboot_rule(name).is_some())
        });
        unfed.first()?;
        for (_, spec) in self.action_specs(parts) {
            unfed.retain(|counter| !spec.counters.contains(counter));
        }
        let names: Vec<_> =
            unfed.iter().map(|&counter| self.vocabulary[counter].name.name()).collect();
        let message =
            format!("no action of {name} feeds {}, which its growth rule needs", names.join(", "));
        let hint = format!(
            "tag an action with `counters = [\"{}\"]` in pack.toml, which `kennel pack init` can start",
            names.first()?
        );
        Some(Diagnostic::warning(message).hint(hint))
    }
}
