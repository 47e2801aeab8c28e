//! What a pack can say, and yet can never work as its author means it to.

use foldhash::HashSet;
use kennel_analysis::{LintContext, lint_names};
use kennel_ir::{Action, EventName, EventWord, Standing, Symbol};
use kennel_learning::Model;
use kennel_text::{Diagnostic, Diagnostics, suggest};

use super::sources::Dump;
use super::{Contents, Pack, personalities_of};
use crate::document::section;
use crate::unused_bindings;

/// How sure a warning has to be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Audience {
    /// A run speaks only of what is surely a slip.
    Run,
    Check,
}

impl Pack {
    /// Fails if it has dumps, and no personality runs any file at all.
    pub fn require_running_file(&self) -> Result<(), Diagnostic> {
        let contents = &*self.0;
        let is_empty = |(model, name)| contents.resolve_files(model, name).0.is_empty();
        let Some(dump) = contents.own.values().next().filter(|_| {
            !contents.traits.is_standalone && personalities_of(&contents.rules).all(is_empty)
        }) else {
            return Ok(());
        };
        let message =
            format!("no dump in this folder runs: no personality has a file named `{}`", dump.name);
        let hint = "name it like b_at_c2 or b_at, list it in a personality's `files`, or run it alone with --behavior";
        Err(Diagnostic::error(message).hint(hint).in_file(dump.source.name()))
    }
}

impl Contents {
    /// Warns of feelings, raised events and bindings that do nothing.
    pub(super) fn warn_of_settings(&self, audience: Audience, warnings: &mut Diagnostics) {
        if !self.has_manifest && self.options.settings.is_empty() {
            return;
        }
        let mut warn = |path: &[&str], warning| warnings.push(self.overlay.blame(path, warning));
        let own = || self.own.values().map(|dump| dump.table());
        let bound = self.bindings().into_iter().map(|binding| binding.to.trigger);
        let known = self.vocabulary.using(own().flat_map(|table| table.triggers()).chain(bound));

        for &trigger in self.manifest.feelings.keys() {
            let path = ["feelings", trigger.name()];
            if self.is_timer(trigger) {
                let message = format!("the timer {trigger} belongs to one file, and moves no mood");
                warn(&path, Diagnostic::warning(message).hint("give the action a `mood` instead"));
            } else if !known.can_meet(trigger) {
                let otherwise = "no file waits for it; it still matches a log event of that name";
                let otherwise = (audience == Audience::Check).then(|| otherwise.to_owned());
                if let Some(hint) = known.hint(trigger.name()).or(otherwise) {
                    let message = format!("unknown event `{trigger}` in [feelings]");
                    warn(&path, Diagnostic::warning(message).hint(hint));
                }
            }
        }
        for (key, action) in &self.manifest.actions {
            if let Some(touch) = action.raises.filter(|&event| {
                known.event(event).teaches.is_some() && !self.words.raised_events_teach()
            }) {
                let warning = Diagnostic::warning(format!("a raised {touch} teaches nothing"));
                let hint = "only a touch from outside moves weights; the files still see this one";
                warn(&["actions", key, "raises"], warning.hint(hint));
            }
        }
        for (key, action) in self.manifest.actions.iter().filter(|_| self.traits.is_own_pet) {
            let is_declared = |word: &&EventWord| word.standing != Standing::Undeclared;
            let is_unknown = |event: &EventName| !is_declared(&self.vocabulary.event(event.base()));
            if let Some(event) = action.raises.filter(is_unknown) {
                let declared = self.vocabulary.events().iter().filter(is_declared);
                let warning = Diagnostic::warning(format!("unknown event `{event}`"))
                    .hint("declare it under [events]")
                    .suggest(event.name(), declared.map(|word| word.name.name()));
                warn(&["actions", key, "raises"], warning);
            }
        }
        let used = unused_bindings::conditions(own());
        for key in self.manifest.bindings.keys() {
            for binding in self.manifest.bindings_of(key).into_iter().flatten() {
                let name = format!("the binding {binding}");
                let faults = unused_bindings::faults(&binding, &used, &self.vocabulary, &name);
                faults.for_each(|warning| warn(&["bindings", key], warning));
            }
        }
    }

    /// Warns a run of the names in the user's files that their pack does not declare. An AIBO's
    /// dumps have many that nobody knows, so there only a near miss counts.
    pub(super) fn warn_of_names(&self, parts: &[&Dump], warnings: &mut Diagnostics) {
        let own = || parts.iter().copied().filter(|part| part.is_own);
        for dump in own() {
            let (bindings, vocabulary) = (self.bindings(), self.vocabulary.clone());
            let context = LintContext { bindings, vocabulary, ..LintContext::default() };
            let found = lint_names(dump.table(), &dump.source, &context);
            if self.traits.is_own_pet {
                warnings.append(found);
            } else {
                warnings.extend(found.iter().filter(|warning| warning.has_suggestion()).cloned());
            }
        }
        self.warn_of_unlisted_actions(own(), Audience::Run, warnings);
    }

    /// Warns of each action of these files that no line of `[actions]` speaks of.
    pub(super) fn warn_of_unlisted_actions<'a>(
        &self,
        dumps: impl Iterator<Item = &'a Dump>,
        audience: Audience,
        warnings: &mut Diagnostics,
    ) {
        let is_slip = |action: Action| {
            let own_keys = section(&self.overlay.own, "actions").map(|(key, _)| key.as_str());
            audience == Audience::Check
                || self.traits.is_own_pet
                || suggest(action.name(), own_keys).is_some()
        };
        let files = dumps.map(|dump| (&*dump.source, dump.table()));
        self.action_index.warn_of_unlisted(&self.manifest, files, is_slip, warnings);
    }

    /// The warning for a personality that the folder has no file for.
    pub(super) fn no_own_file_runs(
        &self,
        model: &Model,
        name: Symbol,
        parts: &[&Dump],
    ) -> Option<Diagnostic> {
        let folder = self.folder.as_ref().filter(|_| !self.own.is_empty())?.display();
        let message = match parts.iter().any(|part| part.is_own) {
            false => format!("{name} runs none of the dumps in {folder}"),
            true if model.can_become(name) => return None,
            true => format!(
                "no dump in {folder} is that of a {name}, which runs only those that it shares"
            ),
        };
        let best = self.rules.default_model().newborn();
        let hint = match self.has_chosen {
            true if model.personality(best.name()).is_err() => {
                format!("try --model {} --personality {best}", self.rules.default_model().name)
            }
            true => format!(
                "try --personality {best}, or for a saved dog `kennel dog set FILE personality={best}`"
            ),
            false => "no personality does; list them in a personality's `files`".to_owned(),
        };
        Some(Diagnostic::warning(message).hint(hint))
    }

    /// A warning for each of the folder's files that no personality runs.
    pub(super) fn idle_files(&self) -> impl Iterator<Item = Diagnostic> {
        let all = personalities_of(&self.rules).filter(|_| !self.own.is_empty());
        let parts = all.flat_map(|(model, name)| self.resolve_files(model, name).0);
        let used = HashSet::from_iter(parts.map(|part| part.name.as_str()));
        self.own.values().filter(move |dump| !used.contains(dump.name.as_str())).map(|dump| {
            let warning = Diagnostic::warning("no personality runs this file");
            warning.hint("list it in a personality's `files`").in_file(dump.source.name())
        })
    }
}
