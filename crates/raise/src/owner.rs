use kennel_dog::{Dog, Pack, Reading, Repertoire};
use kennel_ir::{Standing, Symbol, Tick};
use kennel_learning::Stage;
use kennel_pack::document;
use kennel_text::{Diagnostic, Diagnostics, Severity, Source, did_you_mean};

use crate::gestures::{in_its_words, is_in_owners_hands};
use crate::habits::{Habits, Layer, actions_named, drill, gesture, merged};
use crate::routine::Routine;
use crate::timing::{self, Wait};

const FORMAT: u32 = 1;

const BUILT_IN: [(&str, &str); 5] = [
    ("very-active", include_str!("../owners/very-active.toml")),
    ("active", include_str!("../owners/active.toml")),
    ("lazy", include_str!("../owners/lazy.toml")),
    ("blue-room", include_str!("../owners/blue-room.toml")),
    ("orange-room", include_str!("../owners/orange-room.toml")),
];

/// A simulated owner, as a TOML file describes one.
#[derive(Clone, Debug)]
pub struct Owner {
    source: Source,
    habits: Habits,
}

impl Owner {
    /// The most that an owner file may hold. Whoever reads the bytes enforces it.
    pub const MAX_FILE_MIB: u64 = 1;

    /// The names of the built-in owners.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.into_iter().map(|(name, _)| name)
    }

    /// The built-in owner of this name, in any letter case.
    pub fn builtin(name: &str) -> Option<Self> {
        let (name, text) =
            BUILT_IN.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Self::read(Source::new(name, &[text, timing::DEFAULTS].concat())).ok()
    }

    /// Reads an owner file, and reports all that is wrong with it.
    pub fn read(source: Source) -> Result<Self, Diagnostics> {
        let owner = Self { habits: document::read(&source)?, source };
        let mut faults = Diagnostics::default();
        if owner.habits.format.is_some_and(|format| format != FORMAT) {
            let message = format!("this kennel reads owners of format {FORMAT}");
            return Err(owner.at(Diagnostic::error(message), &[], &["format"]).into());
        }
        if owner.habits.hours_on.or(owner.habits.hours_of_play).is_none() {
            let fault = Diagnostic::error("this owner never switches the dog on");
            faults.push(fault.in_file(owner.name()).hint("begin with `hours_of_play = 2`"));
        }
        for Layer { path, habits } in owner.layers() {
            for (keys, fault) in habits.faults(!path.is_empty()) {
                faults.push_with(Severity::Error, || owner.at(fault, &path, &keys));
            }
        }
        if faults.is_empty() { Ok(owner) } else { Err(faults) }
    }

    /// The name of its file, or its built-in name.
    pub fn name(&self) -> &str {
        self.source.name()
    }

    /// What its file says of it.
    pub fn description(&self) -> &str {
        &self.habits.description
    }

    /// Its file.
    pub fn text(&self) -> &str {
        self.source.text()
    }

    fn layers(&self) -> impl Iterator<Item = Layer<'_>> {
        let stages = self.habits.stages.iter();
        std::iter::once(Layer { path: Vec::new(), habits: &self.habits })
            .chain(stages.map(|(name, habits)| Layer { path: vec!["stages", name], habits }))
    }

    fn at(&self, message: Diagnostic, path: &[&str], keys: &[&str]) -> Diagnostic {
        document::at_key(message, &self.source, &[path, keys].concat())
    }

    /// Refuses changes for a stage that no model of the pack has, which would never apply.
    pub(crate) fn check_stages(&self, pack: &Pack) -> Result<(), Diagnostic> {
        let stages = pack.rules().models().iter().flat_map(|model| &model.stages);
        let known: Vec<_> = stages
            .flat_map(|stage| stage.personalities.iter().flat_map(|&one| keys_of(stage, one)))
            .collect();
        let is_unknown = |name: &&String| !known.iter().any(|key| key.eq_ignore_ascii_case(name));
        match self.habits.stages.keys().find(is_unknown) {
            Some(name) if !Self::builtin_names().any(|own| own == self.name()) => {
                let fault = Diagnostic::error(format!("`{name}` is no stage or personality"));
                let hint = did_you_mean(name, known)
                    .unwrap_or_else(|| "`kennel pack list` shows them".to_owned());
                Err(self.at(fault.hint(hint), &["stages"], &[name]))
            }
            _ => Ok(()),
        }
    }

    /// Refuses an event that no owner can bring about, and a number that the dog does not have.
    pub(crate) fn check_words(&self, dog: &Dog) -> Result<(), Diagnostic> {
        for Layer { path, habits } in self.layers() {
            for (key, word) in habits.gestures() {
                let event = gesture(word)?;
                if !is_in_owners_hands(event, dog.vocabulary()) {
                    let message = format!("`{event}` is not something that an owner does in play");
                    return Err(self.at(Diagnostic::error(message), &path, &[key, word]));
                }
            }
            for (word, text) in &habits.when {
                let found = drill(word, text).and_then(|it| Reading::find(it.reading.name(), dog));
                found.map_err(|fault| self.at(fault, &path, &["when", word]))?;
            }
        }
        Ok(())
    }

    /// A warning for each event that a pack with its own has not heard of, and for each word of `praise` and `scold` that picks no action of any of these files.
    pub(crate) fn unmatched_words(&self, repertoires: &[&Repertoire]) -> Diagnostics {
        let mut warnings = Diagnostics::default();
        let is_unmatched =
            |word: &str| repertoires.iter().all(|files| actions_named(word, files).is_empty());
        let vocabularies = || repertoires.iter().map(|files| files.vocabulary());
        let declares = vocabularies().any(|vocabulary| {
            vocabulary.lists_all_fields
                || vocabulary.events().iter().any(|word| word.standing == Standing::Declared)
        });
        let is_unknown =
            |event| !vocabularies().any(|words| words.knows(in_its_words(event, words)));
        let is_built_in = Self::builtin_names().any(|own| own == self.name());
        for Layer { path, habits } in self.layers().filter(|_| !(declares && is_built_in)) {
            let events = habits.gestures().filter(|_| declares);
            for (key, word) in events.filter(|(_, word)| gesture(word).is_ok_and(is_unknown)) {
                let warning = Diagnostic::warning(format!("`{word}` is no event of this pet"));
                let hint = vocabularies().find_map(|vocabulary| vocabulary.hint(word));
                let warning = warning.maybe_hint(hint);
                warnings.push(self.at(warning, &path, &[key, word]));
            }
            for (key, words) in habits.reactions.lists() {
                for (at, word) in words.iter().enumerate().filter(|(_, word)| is_unmatched(word)) {
                    let message = format!("`{word}` is no tag or action of this dog");
                    let keys = ["reactions", key, &at.to_string()];
                    let locate = || self.at(Diagnostic::warning(message), &path, &keys);
                    warnings.push_with(Severity::Warning, locate);
                }
            }
        }
        warnings
    }

    /// What it does with one personality.
    pub(crate) fn routine(
        &self,
        stage: &Stage,
        personality: Symbol,
        repertoire: &Repertoire,
    ) -> Result<Routine, Diagnostic> {
        let mut layers: Vec<Layer> = self.layers().take(1).collect();
        for key in keys_of(stage, personality) {
            let mut stages = self.layers().skip(1);
            layers.extend(stages.find(|layer| layer.path[1].eq_ignore_ascii_case(key)));
        }
        let routine = merged(&layers, repertoire);
        let (most, wait) = (routine.full_rate(), |wait| routine.timing.of(wait));
        let (key, message) = if routine.on == Tick::ZERO {
            ("hours_of_play", "this owner never switches the dog on: give `hours_on` too")
        } else if routine.play > routine.on {
            ("hours_of_play", "`hours_of_play` is more than `hours_on`")
        } else if routine.blue_percent + routine.orange_percent > 100 {
            ("room", "the room's colors add up to more than 100 percent")
        } else if routine.habits.iter().map(|&(_, rate)| rate).sum::<u64>() > most {
            let (most, turn) = (most / 1000, wait(Wait::Turn));
            ("per_hour", &*format!("these add up to more than {most} an hour: one every {turn}"))
        } else if wait(Wait::SoonestReaction) > wait(Wait::LatestReaction) {
            ("timing", "`soonest_reaction` is more than `latest_reaction`")
        } else {
            return Ok(routine);
        };
        Err(self.at(Diagnostic::error(message), &layers[layers.len() - 1].path, &[key]))
    }
}

/// The keys of `[stages]` that apply to a personality, least specific first: `child`, `child-b`, `child-b1`.
fn keys_of(stage: &Stage, personality: Symbol) -> [&'static str; 3] {
    let name = stage.name.name();
    [name.split_once('-').map_or(name, |(family, _)| family), name, personality.name()]
}
