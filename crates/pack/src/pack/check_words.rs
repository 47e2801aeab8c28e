//! The check of the words that a manifest declares, and of its uses of them.

use foldhash::{HashMap, HashSet};
use kennel_behaviors::aibo;
use kennel_ir::{Effect, EventName, EventWord, NumberKind, Sender, Standing, StateName, Trigger};
use kennel_learning::{Measure, StageProgress};
use kennel_text::did_you_mean;
use toml::Table;

use super::Contents;
use super::check::KeyErrors;
use super::manifest::{MoodChanges, Name};
use crate::document::section;
use crate::error::choices;

/// Every gauge is in every save, and in every record of the mood.
const MAX_NUMBERS: usize = 1000;
const MAX_EVENTS: usize = 10_000;
/// The sections that declare words.
pub(super) const WORD_SECTIONS: [&str; 4] = ["events", "mood", "counters", "values"];
/// These mean something else after `set`, or at the top of a manifest.
const RESERVED: [&str; 14] = [
    "state",
    "host",
    "delay",
    "due",
    "personality",
    "weight",
    "name",
    "version",
    "levels",
    "lenient",
    "modes",
    "not",
    "and",
    "then",
];

pub(super) fn limit_word_counts(tree: &Table, errors: &mut KeyErrors) {
    let limit_of = |key| if key == "events" { MAX_EVENTS } else { MAX_NUMBERS };
    if let Some(key) =
        WORD_SECTIONS.into_iter().find(|&key| section(tree, key).count() > limit_of(key))
    {
        let message = format!("[{key}] has more than the limit of {} entries", limit_of(key));
        errors.add(&[&key], message, "remove some");
    }
}

/// Names ignore letter case, so two such keys would be read as one.
pub(super) fn names_in_two_cases(table: &Table, path: &[&dyn ToString], errors: &mut KeyErrors) {
    let mut spellings = HashMap::default();
    for (name, value) in table {
        let key = [path, &[name]].concat();
        if let Some(other) = spellings.insert(name.to_lowercase(), name) {
            let message =
                format!("`{other}` and `{name}` are one name, since letter case does not count");
            errors.add(&key, message, "give one of them another name");
        }
        // These are only handed on, as they are written.
        let is_free = path.len() == 2 && ["data", "attributes"].contains(&name.as_str());
        if let Some(inner) = value.as_table().filter(|_| !is_free) {
            names_in_two_cases(inner, &key, errors);
        }
    }
}

impl Contents {
    pub(super) fn validate_words(&self, errors: &mut KeyErrors) {
        self.validate_number_names(errors);
        for (&name, line) in &self.manifest.events {
            self.validate_event(name, line, errors);
        }
        self.validate_values(errors);
        self.validate_event_keys(errors);
        self.validate_number_uses(errors);
        self.validate_postures(errors);
        if self.traits.must_declare_events {
            self.validate_event_uses(errors);
        }
    }

    fn validate_number_uses(&self, errors: &mut KeyErrors) {
        let (manifest, vocabulary) = (&self.manifest, &self.vocabulary);
        let mut expect_gauge = |Name(name): Name, path: &[&dyn ToString]| {
            let key = [path, &[&name]].concat();
            let gauges = vocabulary.gauges().map(|(_, gauge)| gauge.name.name());
            match vocabulary.number_id(name).map(|id| &vocabulary[id].kind) {
                Some(NumberKind::Mood) => {}
                Some(NumberKind::Battery) => {
                    errors.add(&key, "the battery is no mood", "see [battery]")
                }
                _ => {
                    errors.unknown(&key, ("gauge", name.name()), did_you_mean(name.name(), gauges))
                }
            }
        };
        for (trigger, changes) in &manifest.feelings {
            changes.names().for_each(|name| expect_gauge(name, &[&"feelings", trigger]));
        }
        for (key, action) in &manifest.actions {
            let names = action.mood.iter().flat_map(MoodChanges::names);
            names.for_each(|name| expect_gauge(name, &[&"actions", key, &"mood"]));
        }
        for (key, personality) in &manifest.personalities {
            let names = personality.mood.keys();
            names.for_each(|&name| expect_gauge(name, &[&"personalities", key, &"mood"]));
        }
        for (key, action) in &manifest.actions {
            for (index, name) in action.counters.iter().flatten().enumerate() {
                if vocabulary.find_number(name).is_none_or(|id| vocabulary[id].is_gauge()) {
                    let counters = vocabulary.counters().map(|(_, counter)| counter.name.name());
                    let key: [&dyn ToString; _] = [&"actions", key, &"counters", &index];
                    errors.unknown(&key, ("counter", name), did_you_mean(name, counters));
                }
            }
        }
    }

    fn validate_number_names(&self, errors: &mut KeyErrors) {
        let (manifest, vocabulary) = (&self.manifest, &self.vocabulary);
        let has_battery = !self.traits.is_own_pet || manifest.battery.is_some();
        let gauges = manifest.mood.keys().map(|name| ("mood", name.0));
        let values = manifest.values.keys().map(|name| ("values", name.0));
        let counters = manifest.counters.keys().map(|name| ("counters", name.0));
        for (section, name) in gauges.chain(values).chain(counters) {
            let text = name.name();
            let number = vocabulary.number_id(name).map(|id| &vocabulary[id]);
            let is_another = number.is_some_and(|number| match section {
                "mood" => number.kind != NumberKind::Mood,
                "values" => true,
                _ => number.is_gauge() || number.standing != Standing::Declared,
            });
            let is_taken = is_another
                || RESERVED.contains(&text)
                || StageProgress::TOTALS.contains(&text)
                || Measure::try_from(text.to_owned()).is_ok_and(Measure::is_average);
            let (message, hint) = match () {
                () if (section, text) == ("mood", "battery") && has_battery => {
                    ("the battery is no mood".to_owned(), "see [battery]")
                }
                () if is_taken => {
                    (format!("`{name}` already means something else"), "choose another name")
                }
                () if StateName::is_word(text) => continue,
                () => (
                    format!("`{name}` is no name for a guard"),
                    "begin with a letter, and go on with letters, digits, `_` and `-`",
                ),
            };
            errors.add(&[&section, &name], message, hint);
        }
    }

    fn validate_values(&self, errors: &mut KeyErrors) {
        let vocabulary = &self.vocabulary;
        for value in vocabulary.values() {
            let key =
                |last: &'static &str| -> [&dyn ToString; 3] { [&"values", &value.name, last] };
            if !value.start.is_finite() {
                let message = format!("`{}` is no finite number", value.start);
                errors.add(&key(&"start"), message, "write it like 300");
            }
            let Some((event, field)) = value.from else { continue };
            let words = || vocabulary.matched_by(event).iter().map(|&id| &vocabulary[id]);
            let fields = || words().flat_map(|word| &word.fields).map(|field| field.name());
            if self.is_timer(event) || !vocabulary.can_meet(event) {
                let meant = self.dialect.vocabulary.hint(event.name());
                errors.unknown(&key(&"from"), ("event", event.name()), meant);
            } else if words().any(|word| word.standing == Standing::Declared)
                && fields().all(|known| known != field.name())
            {
                let hint = did_you_mean(field.name(), fields())
                    .unwrap_or("list it among the event's `fields`".into());
                errors.add(&key(&"from"), format!("`{event}` has no field `{field}`"), hint);
            }
        }
    }

    fn validate_event(&self, name: Trigger, line: &EventWord, errors: &mut KeyErrors) {
        let vocabulary = &self.vocabulary;
        let mut refuse =
            |key: &str, message, hint: &str| errors.add(&[&"events", &name, &key], message, hint);
        let is_aibos_level = || {
            !self.traits.is_own_pet
                && aibo().word(name).is_some_and(|word| word.level.is_some() || word.is_family())
        };
        if self.is_timer(name) {
            refuse("", format!("`{name}` is a file's own event"), "it needs no declaration");
        } else if line.level.is_some()
            && (name != name.base()
                || name.system().is_some()
                || !line.any_of.is_empty()
                || name.prefix().is_some()
                || is_aibos_level())
        {
            let hint = "a level has no argument, and a name that is not already one of kennel's";
            refuse("level", format!("`{name}` cannot be a level of this pack"), hint);
        }
        for &field in &line.fields {
            if vocabulary.hides_field(name, field) {
                let keep = format!(
                    "rename one, or let the value keep the field: from = \"{name}.{field}\""
                );
                let (other, hint) = match vocabulary.value_id(field) {
                    Some(_) => ("the value", keep.as_str()),
                    None => ("a gauge or a counter", "give the field another name"),
                };
                refuse("fields", format!("a guard would read `{field}` as {other}"), hint);
            } else if !StateName::is_word(field.name()) {
                let message = format!("`{field}` is no name for a field");
                refuse("fields", message, "write it like `size`");
            }
        }
        let is_event =
            |name: EventName| vocabulary.word(name.into()).is_some_and(|it| !it.is_family());
        for member in line.any_of.iter().filter(|&&member| !is_event(member)) {
            refuse("any_of", format!("unknown event `{member}`"), "declare it under [events]");
        }
        if !line.split_at.is_empty()
            && (line.fields.is_empty()
                || line.any_of.len() != line.split_at.len() + 1
                || !line.split_at.is_sorted())
        {
            let hint = "give it a field, and rising limits between the events of its `any_of`";
            refuse("split_at", format!("`{name}` cannot be split so"), hint);
        }
        if line.level.is_none()
            && matches!(line.does, Some(Effect::Dock | Effect::Fall | Effect::Posture))
        {
            refuse("does", "only a level can do this".to_owned(), "give it a `level`");
        }
        if let Some(posture) =
            line.leaves.filter(|&posture| vocabulary.postures().all(|known| known != posture))
        {
            let message = format!("`{posture}` is not a posture");
            refuse("leaves", message, "give it `does = \"posture\"`");
        }
    }

    fn validate_event_keys(&self, errors: &mut KeyErrors) {
        let mut keys = HashSet::default();
        for (name, line) in &self.manifest.events {
            let Some(key) = line.key else { continue };
            let (message, hint) = match key {
                _ if !key.is_ascii_alphanumeric() || key == 'q' => {
                    (format!("`{key}` cannot be an event's key"), "take a letter but q, or a digit")
                }
                _ if keys.insert(key) => continue,
                _ => (format!("`{key}` is the key of two events"), "take another"),
            };
            errors.add(&[&"events", name, &"key"], message, hint);
        }
    }

    fn validate_postures(&self, errors: &mut KeyErrors) {
        let postures = Vec::from_iter(self.vocabulary.postures());
        for (key, action) in &self.manifest.actions {
            for (field, posture) in [("posture", action.posture), ("ends", action.ends)] {
                if let Some(posture) = posture.filter(|posture| !postures.contains(posture)) {
                    let known = if postures.is_empty() { aibo() } else { &self.vocabulary };
                    let known = Vec::from_iter(known.postures().map(EventName::name));
                    let message = format!("`{posture}` is not a posture");
                    let hint = choices(posture.name(), &known);
                    errors.add(&[&"actions", key, &field], message, hint);
                }
            }
        }
    }

    /// Whether only one file at a time is offered this event.
    pub(super) fn is_timer(&self, trigger: Trigger) -> bool {
        self.vocabulary.word(trigger.base()).is_some_and(|word| word.from == Sender::Timer)
    }

    fn validate_event_uses(&self, errors: &mut KeyErrors) {
        let (manifest, known) = (&self.manifest, &self.vocabulary);
        let mut expect = |trigger: Trigger, path: &[&dyn ToString]| {
            if self.is_timer(trigger) {
                let message =
                    format!("only one file is offered `{trigger}`, so it has no effect here");
                errors.add(path, message, "name an event that every file is offered");
            } else if !known.can_meet(trigger) {
                let meant = self.dialect.vocabulary.hint(trigger.name());
                errors.unknown(path, ("event", trigger.name()), meant);
            }
        };
        manifest.feelings.keys().for_each(|trigger| expect(*trigger, &[&"feelings", trigger]));
        let [praise, scold] = [&self.words.teachers.praise, &self.words.teachers.scold]
            .map(|list| list.as_deref().unwrap_or_default());
        for (key, triggers) in [("praise", praise), ("scold", scold)] {
            for (index, &trigger) in triggers.iter().enumerate() {
                expect(trigger, &[&"learning", &key, &index]);
            }
        }
        for (_, counter) in known.counters() {
            for &trigger in counter.counted() {
                expect(trigger, &[&"counters", &counter.name, &"on"]);
            }
        }
        for both in praise.iter().filter(|trigger| scold.contains(trigger)) {
            let message = format!("`{both}` both praises and scolds");
            errors.add(&[&"learning", &"scold"], message, "take it off one list");
        }
        let counted = &self.words.counted_actions;
        let played = if counted.is_empty() { Vec::new() } else { self.all_actions() };
        let listed = manifest.actions.keys().map(String::as_str);
        let actions =
            Vec::from_iter(played.iter().map(|action| action.name() as &str).chain(listed));
        for (name, pattern) in counted {
            if actions.iter().any(|action| pattern.matches(action)) {
                continue;
            }
            let text = pattern.text();
            let hint = known.hint(text).or_else(|| did_you_mean(text, actions.clone()));
            let hint = hint.unwrap_or("declare it under [events] or [actions]".into());
            let message = format!("`{pattern}` is neither an event nor an action");
            errors.add(&[&"counters", name, &"on"], message, hint);
        }
    }
}
