//! Which file stands for each one that a personality lists, and the repertoire that they make.

use std::collections::BTreeSet;

use kennel_ir::{Gauges, Symbol, Table};
use kennel_learning::Model;
use kennel_runtime::{Anatomy, Feeling, Layer, Setup};
use kennel_text::{Diagnostic, Diagnostics};

use super::Contents;
use super::futile::Audience;
use super::sources::Dump;
use crate::file_name::role;
use crate::repertoire::{Provenance, actions_of};
use crate::{LevelMode, Repertoire};

/// The files that switch modes, which an original dump of the same name would not do.
const MODE_FILES: [&str; 2] = ["b_system", "b_mode"];

/// One file as a personality runs it.
pub(super) struct ResolvedFile<'a> {
    /// In traces.
    pub(super) name: String,
    pub(super) dump: &'a Dump,
    pub(super) is_own: bool,
}

impl Contents {
    /// The files of a personality, and the names of those that the user's folder lacks.
    pub(super) fn resolve_files(
        &self,
        model: &Model,
        name: Symbol,
    ) -> (Vec<ResolvedFile<'_>>, Vec<String>) {
        let personality = &self.manifest.personalities[&name];
        let letter = model.stage_of(name).map(|stage| stage.letter.name());
        let (mut parts, mut missing) = (Vec::new(), Vec::new());
        for listed in personality.files.iter().map(|file| file.to_lowercase()) {
            let own = self.find_own(&listed, [personality.suffix.as_deref(), letter]);
            let builtin = |name| {
                self.builtin.get(&listed).map(|dump| ResolvedFile { name, dump, is_own: false })
            };
            match &own {
                None => {
                    parts.extend(builtin(listed.clone()));
                    missing.extend(self.folder.is_some().then_some(listed));
                }
                Some(own) if self.needs_our_modes(own, &listed) => {
                    parts.extend(builtin(format!("{listed}_builtin")));
                }
                Some(_) => {}
            }
            parts.extend(own);
        }
        parts.extend(self.files_of_unknown_role());
        let mut seen = BTreeSet::new();
        parts.retain(|part| seen.insert(part.name.clone()));
        (parts, missing)
    }

    fn own_part(&self, name: String) -> Option<ResolvedFile<'_>> {
        self.own.get(&name).map(|dump| ResolvedFile { name, dump, is_own: true })
    }

    /// The user's file for a listed one. `endings` are the personality's suffix and its stage's letter.
    fn find_own(&self, listed: &str, endings: [Option<&str>; 2]) -> Option<ResolvedFile<'_>> {
        let is_open_part = !self.form.is_standalone && self.builtin.contains_key(listed);
        let with_ending =
            endings.into_iter().flatten().map(|end| format!("{}_{end}", role(listed)));
        let by_role = with_ending.chain([role(listed).to_owned()]).filter(|_| is_open_part);
        by_role.chain([listed.to_owned()]).find_map(|name| self.own_part(name.to_lowercase()))
    }

    fn provenance(&self, part: &ResolvedFile<'_>) -> Provenance {
        let untrained = |dump: &Dump| {
            let mut table = dump.table().clone();
            table.arcs_mut().for_each(|arc| arc.learned = None);
            kennel_parser::print(&table)
        };
        match self.builtin.get(&part.name) {
            _ if !part.is_own => Provenance::Builtin,
            Some(ours) if untrained(ours) == untrained(part.dump) => Provenance::TrainedCopy,
            _ => Provenance::Own,
        }
    }

    fn needs_our_modes(&self, own: &ResolvedFile<'_>, listed: &str) -> bool {
        let switches_mode = |action| self.action_index.spec(&self.manifest, action).mode.is_some();
        MODE_FILES.contains(&listed)
            && !self.form.is_standalone
            && self.provenance(own) == Provenance::Own
            && !actions_of([own.dump.table()].into_iter()).into_iter().any(switches_mode)
    }

    fn files_of_unknown_role(&self) -> impl Iterator<Item = ResolvedFile<'_>> {
        let listed = self.manifest.personalities.values().flat_map(|it| &it.files);
        let known: BTreeSet<_> = listed.map(|file| role(file).to_lowercase()).collect();
        let unknown = self.own.keys().filter(move |name| !known.contains(role(name)));
        unknown.filter(|_| !self.form.is_standalone).filter_map(|name| self.own_part(name.clone()))
    }

    pub(super) fn compile(&self, model: &Model, name: Symbol) -> Repertoire {
        let _span = tracing::info_span!("load personality", %name).entered();
        let (manifest, (parts, missing)) = (&self.manifest, self.resolve_files(model, name));
        let actions = actions_of(parts.iter().map(|part| part.dump.table()));
        let catalog = self.action_index.compile(manifest, actions);
        let first_mode = manifest.modes.first().copied().unwrap_or(name);
        let mut anatomy = Anatomy::new(first_mode, catalog, manifest.body, manifest.battery);
        (anatomy.has_modes, anatomy.has_battery) =
            (!manifest.modes.is_empty(), self.form.has_battery);
        anatomy.words = self.words.clone();
        let temper = |gauge| manifest.temper(gauge, &manifest.personalities[&name]);
        anatomy.tempers = Gauges::from_fn(|gauge| temper(Symbol::new(gauge.name())));
        anatomy.own_tempers = self.words.own_gauges().iter().copied().map(temper).collect();
        anatomy.own_feelings = (manifest.feelings.iter())
            .filter(|(_, changes)| !changes.1.is_empty())
            .map(|(&trigger, changes)| (trigger, changes.1.clone()))
            .collect();
        anatomy.feelings = (manifest.feelings.iter())
            .map(|(&trigger, changes)| Feeling { trigger, changes: changes.0.clone() })
            .collect();
        let files = parts.iter().map(|part| self.layered(part)).collect();
        let setup = Setup::whole(files, &self.bindings(), manifest.timers, anatomy);

        let part_of = |table: &Table| parts.iter().find(|part| part.name == table.name.name());
        let sources = (setup.tables().files().filter_map(|(_, table)| part_of(table)))
            .map(|part| (part.dump.source.clone(), self.provenance(part)))
            .collect();
        let mut warnings = Diagnostics::default();
        parts.iter().for_each(|part| warnings.append(part.dump.warnings().clone()));
        self.warn_of_settings(Audience::Run, &mut warnings);
        if !parts.iter().any(|part| part.is_own) {
            self.no_own_file_runs(name).into_iter().for_each(|it| warnings.push(it));
        }
        if !missing.is_empty() {
            let message = format!("{name} runs the built-in {}", missing.join(", "));
            let hint = "your pack has no file for these parts";
            warnings.push(Diagnostic::warning(message).hint(hint));
        }
        self.unfed_counters(model, name, &parts).into_iter().for_each(|it| warnings.push(it));
        Repertoire::new(
            Some(name),
            setup,
            sources,
            self.dialect.strictness,
            manifest.touch,
            warnings,
        )
    }

    fn layered(&self, part: &ResolvedFile<'_>) -> (Table, Layer) {
        let is_bare_folder = self.folder.is_some() && !self.has_manifest;
        let by_default = if is_bare_folder { LevelMode::Held } else { self.manifest.levels };
        let (role, mut layer) = (self.manifest.role(&part.name), Layer::default());
        (layer.priority, layer.modes) = (role.priority, role.modes);
        // Our files are written for events, and would spin on held levels.
        layer.held_levels = self.options.levels.unwrap_or(by_default) == LevelMode::Held
            && self.provenance(part) == Provenance::Own;
        (Table::new(Symbol::new(&part.name), part.dump.table().states.clone()), layer)
    }

    /// A warning if the personality's growth rule needs counters that none of its actions feeds.
    pub(super) fn unfed_counters(
        &self,
        model: &Model,
        name: Symbol,
        parts: &[ResolvedFile<'_>],
    ) -> Option<Diagnostic> {
        let mut unfed = model.counters_needed(name);
        unfed.retain(|counter| counter.is_fed_by_actions());
        // Built-in files go first, since they feed every counter and may save reading a huge file.
        let (own, builtin): (Vec<_>, Vec<_>) = parts.iter().partition(|part| part.is_own);
        let arcs = builtin.into_iter().chain(own).flat_map(|part| part.dump.table().arcs());
        let mut seen = foldhash::HashSet::default();
        for action in arcs.filter_map(|arc| arc.action).filter(|&action| seen.insert(action)) {
            unfed.first()?;
            let fed = self.action_index.spec(&self.manifest, action).counters;
            unfed.retain(|counter| !fed.contains(counter));
        }
        let names: Vec<_> = unfed.iter().map(|counter| counter.name()).collect();
        let message =
            format!("no action of {name} feeds {}, which its growth rule needs", names.join(", "));
        let hint = format!(
            "tag an action with `counters = [\"{}\"]` in pack.toml; `kennel pack init` writes one",
            names.first()?
        );
        Some(Diagnostic::warning(message).hint(hint))
    }
}
