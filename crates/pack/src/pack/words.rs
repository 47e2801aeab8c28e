//! From what a manifest declares and its files use, to the pet's [`Vocabulary`].

use kennel_behaviors::aibo;
use kennel_ir::{
    Binding, Effect, EventName, EventWord, Feedback, NamePattern, NumberKind, NumberWord, Sender,
    Standing, Symbol, Table, Trigger, Uses, ValueWord, Vocabulary,
};
use kennel_learning::GrowthManifest;
use serde::Deserialize;

use super::declared::Traits;
use super::manifest::{Manifest, Name, ValueEntry};

/// What a manifest says of words. The default adds none to an AIBO's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Words {
    events: Vec<EventWord>,
    numbers: Vec<NumberWord>,
    values: Vec<ValueWord>,
    /// The actions that `[counters]` names, each after its counter.
    pub(super) counted_actions: Vec<(Symbol, NamePattern)>,
    raised: Vec<EventName>,
    pub(super) teachers: TeacherLists,
    touch: TouchLimits,
    /// Those of the manifest.
    uses: Uses,
    /// Whether the pet has only those of an AIBO's words that it uses.
    is_own_pet: bool,
}

/// Where one kind of touch ends and the next begins. Their order is documented; the limits are assumed.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TouchLimits {
    click_ms: u32,
    hit_ms: u32,
    pat_ms: u32,
}

impl Default for TouchLimits {
    fn default() -> Self {
        let mut limits = aibo().events().iter().flat_map(|word| &word.split_at);
        let [click_ms, hit_ms, pat_ms] = [(); 3].map(|()| limits.next().map_or(0, |&ms| ms as u32));
        Self { click_ms, hit_ms, pat_ms }
    }
}

impl TouchLimits {
    /// Moves the limits of an AIBO's raw press.
    pub(crate) fn apply(self, vocabulary: Vocabulary) -> Vocabulary {
        vocabulary.with_events(|word| {
            if !word.split_at.is_empty()
                && aibo().word(word.name).is_some_and(|press| press.any_of == word.any_of)
            {
                word.split_at = [self.click_ms, self.hit_ms, self.pat_ms].map(f64::from).into();
            }
        })
    }
}

impl Words {
    pub(super) fn new(
        manifest: &Manifest,
        growth: &GrowthManifest,
        teachers: TeacherLists,
        traits: Traits,
    ) -> Self {
        let declared = manifest.events.iter().map(|(&name, word)| word.clone().named(name));
        let mood = manifest.mood.keys().map(|name| NumberWord::new(name.0, NumberKind::Mood));
        let battery = aibo().battery().filter(|_| manifest.battery.is_some());
        let value = |(name, entry): (&Name, &ValueEntry)| ValueWord {
            name: name.0,
            start: entry.start + 0.0,
            from: entry.from.map(|from| (from.0, from.1)),
        };
        let interrupted = traits.is_told_of_interruptions.then(EventWord::interrupted);
        let failed = traits.is_told_of_failures.then(EventWord::failed);
        let battery = battery.map(|id| NumberWord::new(aibo()[id].name, NumberKind::Battery));
        let mut words = Self {
            events: interrupted.into_iter().chain(failed).chain(declared).collect(),
            numbers: mood.chain(battery).collect(),
            values: manifest.values.iter().map(value).collect(),
            counted_actions: Vec::new(),
            raised: manifest.actions.values().filter_map(|action| action.raises).collect(),
            teachers,
            touch: manifest.touch,
            uses: Uses::default(),
            is_own_pet: traits.is_own_pet,
        };
        words.add_counters(manifest);
        words.add_uses(manifest);
        growth.add_uses(&mut words.uses);
        words
    }

    /// What a counter counts is an event if there is one of that name, and else an action.
    fn add_counters(&mut self, manifest: &Manifest) {
        if manifest.counters.is_empty() {
            return;
        }
        let known = self.widest();
        for (name, entry) in &manifest.counters {
            let mut on = Vec::new();
            for text in &entry.on {
                match text.parse().ok().filter(|&trigger| known.can_meet(trigger)) {
                    Some(trigger) => on.push(trigger),
                    None => self.counted_actions.push((name.0, NamePattern::new(text))),
                }
            }
            self.uses.triggers.extend(&on);
            self.numbers
                .push(NumberWord::new(name.0, NumberKind::Counter { on, counts: entry.counts }));
        }
    }

    fn add_uses(&mut self, manifest: &Manifest) {
        let (uses, TeacherLists { praise, scold }) = (&mut self.uses, &self.teachers);
        uses.triggers.extend(manifest.feelings.keys().chain(praise.iter().chain(scold).flatten()));
        uses.triggers.extend(self.raised.iter().map(|&event| Trigger::from(event)));
        let teaches = |word: &&EventWord| {
            self.teachers.keeps(word.teaches).is_some_and(|feedback| feedback != Feedback::Nothing)
        };
        uses.triggers.extend(aibo().events().iter().filter(teaches).map(|word| word.name));
        uses.triggers.extend(self.values.iter().filter_map(|value| Some(value.from?.0)));
        uses.levels.extend(manifest.mode_while.values());
        manifest.all_bindings().for_each(|binding| uses.add_condition(&binding.to));
        for action in manifest.actions.values() {
            uses.levels.extend(action.posture.into_iter().chain(action.ends).map(Trigger::from));
            uses.numbers
                .extend(action.counters.iter().flatten().map(|name| Symbol::lowercase(name)));
        }
        // Any pet can be switched off and on, and paused, unless it takes that name for itself.
        uses.effects.extend([Effect::Reboot, Effect::SwitchOff]);
        uses.triggers.extend(aibo().event_that(Effect::Pause).map(Trigger::from));
        if manifest.battery.is_some() {
            use Effect::{BatteryFull, BatteryLow, Charging, Dock};
            uses.effects.extend([Dock, BatteryLow, Charging, BatteryFull]);
        }
    }

    /// All that a file of the pack could use, with which it is read.
    pub(crate) fn widest(&self) -> Vocabulary {
        self.with_aibos(None)
    }

    /// These words, with those of an AIBO's that a pet `uses`, or else all.
    fn with_aibos(&self, uses: Option<&Uses>) -> Vocabulary {
        let mut vocabulary = aibo()
            .extended(self.events.clone(), self.numbers.clone(), uses)
            .with_values(&self.values);
        vocabulary.lists_all_fields = uses.is_some();
        vocabulary.using(self.raised.iter().map(|&event| event.into()))
    }

    /// The words of a pet with these files and bindings.
    pub(crate) fn vocabulary<'a>(
        &self,
        tables: impl Iterator<Item = &'a Table>,
        bindings: &[Binding],
    ) -> Vocabulary {
        let uses = self.is_own_pet.then(|| {
            let mut uses = self.uses.clone();
            tables.for_each(|table| uses.add_table(table));
            bindings.iter().for_each(|binding| uses.add_condition(&binding.to));
            uses.numbers.retain(|&name| self.values.iter().all(|value| value.name != name));
            uses
        });
        let vocabulary = self.with_aibos(uses.as_ref());
        // What no event can meet is a slip, and stays unknown for the checks to find.
        let mut named = Vec::from_iter(
            self.uses.triggers.iter().copied().filter(|&name| vocabulary.can_meet(name)),
        );
        named.sort_unstable();
        let raised = foldhash::HashSet::from_iter(&self.raised);
        self.touch.apply(vocabulary.using(named)).with_events(|word| {
            word.teaches = self.teachers.feedback_of(word);
            let is_pets_own = word.standing != Standing::Inherited && word.key.is_none();
            if word.from == Sender::Outside && is_pets_own && raised.contains(&word.event()) {
                word.from = Sender::Action;
            }
        })
    }

    /// Whether an event that an action raises can teach.
    pub(crate) fn raised_events_teach(&self) -> bool {
        self.teachers.is_given() || self.events.iter().any(|word| word.teaches.is_some())
    }
}

/// The keys of `[learning]` that are lists, which `LearningSettings` has no room for.
#[derive(Clone, Debug, Default, Deserialize)]
pub(super) struct TeacherLists {
    pub(super) praise: Option<Vec<Trigger>>,
    pub(super) scold: Option<Vec<Trigger>>,
}

impl TeacherLists {
    pub(super) const KEYS: [&str; 2] = ["praise", "scold"];

    fn is_given(&self) -> bool {
        self.praise.is_some() || self.scold.is_some()
    }

    fn feedback_of(&self, word: &EventWord) -> Option<Feedback> {
        let has = |list: &Option<Vec<Trigger>>| {
            list.iter().flatten().any(|&trigger| word.is_matched_by(trigger))
        };
        // The usual lists go by name, so they have a pet's own word of that name too.
        let by_name =
            aibo().event(word.event()).teaches.filter(|&feedback| feedback != Feedback::Nothing);
        match word.teaches.or(by_name) {
            _ if has(&self.scold) => Some(Feedback::Scold),
            Some(Feedback::LongPraise) if has(&self.praise) => Some(Feedback::LongPraise),
            _ if has(&self.praise) => Some(Feedback::Praise),
            usual => self.keeps(usual),
        }
    }

    /// What an event usually teaches, unless a list takes the place of that.
    fn keeps(&self, usual: Option<Feedback>) -> Option<Feedback> {
        usual.filter(|feedback| match feedback {
            Feedback::Praise | Feedback::LongPraise => self.praise.is_none(),
            Feedback::Scold => self.scold.is_none(),
            Feedback::Nothing => !self.is_given(),
        })
    }
}
