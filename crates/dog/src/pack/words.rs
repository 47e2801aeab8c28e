//! The events, gauges and counters that a manifest declares, and the check of its uses of them.

use std::collections::BTreeSet;

use kennel_ir::{
    Counter, EventKind, EventName, Gauge, KnownEvents, Level, NamePattern, OwnEvent, OwnWords,
    StateName, Symbol, Trigger,
};
use kennel_learning::Measure;
use kennel_text::did_you_mean;

use super::Contents;
use super::check::{Fault, fault};
use super::manifest::{Manifest, MoodChanges, Name};
use crate::Reading;

/// Every event is tried on every counter, and every gauge is in every save.
const MAX_NUMBERS: usize = 1000;
const MAX_EVENTS: usize = 10_000;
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

/// How a manifest is to be read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Form {
    pub(super) is_format_2: bool,
    pub(super) is_standalone: bool,
    pub(super) has_battery: bool,
    /// Whether it has `[stages]`, its own or the built-in ones.
    pub(super) grows: bool,
}

impl Form {
    /// Whether the pet has nothing but what the manifest declares.
    pub(super) fn is_own_pet(self) -> bool {
        self.is_format_2 && self.is_standalone
    }
}

impl Manifest {
    pub(super) fn words(&self, form: Form) -> OwnWords {
        let events = self.events.iter().map(|(&name, entry)| {
            let mut event = OwnEvent::new(name);
            event.fields = entry.fields.iter().map(|field| field.0).collect();
            (event.level, event.key) = (entry.level.map(|level| level.0), entry.key);
            event
        });
        let built_in = |gauge: &Gauge| Symbol::new(gauge.name());
        let mut gauges =
            Vec::from_iter(Gauge::ALL.iter().filter(|_| !form.is_own_pet()).map(built_in));
        let battery = form.has_battery.then(|| built_in(&Gauge::Battery));
        for name in self.mood.keys().map(|name| name.0).chain(battery).take(MAX_NUMBERS + 1) {
            gauges.extend((!gauges.contains(&name)).then_some(name));
        }
        let known = self.known_events();
        let counters = self.counters.iter().map(|(name, entry)| {
            (name.0, entry.on.iter().filter_map(|text| event_of(text, &known)).collect())
        });
        let mut words = OwnWords::new(events.collect(), gauges, counters.collect());
        (words.has_interruptions, words.is_complete) = (form.is_format_2, form.is_own_pet());
        words
    }

    /// The events that it declares or raises.
    fn known_events(&self) -> KnownEvents {
        let raised = self.actions.values().filter_map(|action| action.raises);
        self.events.keys().copied().chain(raised).map(Trigger::Event).collect()
    }

    /// Each counter with what it counts that is no event, and so is a finished action.
    pub(super) fn counted_actions(&self) -> Vec<(Symbol, NamePattern)> {
        let known = self.known_events();
        let entries =
            self.counters.iter().flat_map(|(name, it)| it.on.iter().map(|on| (name.0, on)));
        let actions = entries.filter(|(_, text)| event_of(text, &known).is_none());
        actions.map(|(name, text)| (name, NamePattern::new(text))).collect()
    }
}

fn event_of(text: &str, known: &KnownEvents) -> Option<Trigger> {
    text.parse().ok().filter(|&trigger| known.can_meet(trigger))
}

/// Whether only one file at a time is offered this event.
fn is_timer(event: EventName) -> bool {
    matches!(event.kind(), EventKind::Done | EventKind::Timeover)
        || event == OwnWords::interrupted()
}

/// Keys that an older kennel would refuse, in a manifest that says that it can read them.
pub(super) fn newer_keys(manifest: &Manifest, has_teachers: bool) -> Vec<Fault> {
    let range =
        manifest.actions.iter().find(|(_, it)| it.ticks.is_some_and(|it| it.most.is_some()));
    let gauge = manifest.mood.keys().find(|name| name.gauge().is_none());
    let uses = [
        (!manifest.events.is_empty()).then(|| (vec!["events"], "[events]".to_owned())),
        (!manifest.counters.is_empty()).then(|| (vec!["counters"], "[counters]".to_owned())),
        has_teachers.then(|| (vec!["learning"], "a list of events that teach".to_owned())),
        range.map(|(key, _)| (vec!["actions", key, "ticks"], "a range".to_owned())),
        gauge.map(|name| (vec!["mood", name.0.name()], format!("the gauge `{}`", name.0))),
    ];
    let refuse = |(path, what): (Vec<&str>, String)| {
        let meant = did_you_mean(path[path.len() - 1], Gauge::ALL.iter().map(|it| it.name()));
        let hint = meant.unwrap_or_else(|| "write `format = 2` at the top of pack.toml".to_owned());
        let path = Vec::from_iter(path.iter().map(|key| key as &dyn ToString));
        fault(&path, format!("{what} needs format 2"), hint)
    };
    uses.into_iter().flatten().map(refuse).collect()
}

impl Contents {
    pub(super) fn validate_words(&self, faults: &mut Vec<Fault>) {
        let (manifest, words) = (&self.manifest, &self.words);
        for (section, count, limit) in [
            ("events", manifest.events.len(), MAX_EVENTS),
            ("mood", manifest.mood.len(), MAX_NUMBERS),
            ("counters", manifest.counters.len(), MAX_NUMBERS),
        ] {
            if count > limit {
                let message = format!("[{section}] has more than the limit of {limit} entries");
                return faults.push(fault(&[&section], message, "remove some"));
            }
        }
        self.validate_declarations(faults);

        let gauges = || words.gauges().iter().map(|name| name.name());
        let mut expect_gauge = |name: Name, path: &[&dyn ToString]| {
            if !words.gauges().contains(&name.0) {
                let hint = did_you_mean(name.0.name(), gauges());
                let hint = hint.unwrap_or_else(|| "declare it under [mood]".to_owned());
                faults.push(fault(
                    &[path, &[&name.0]].concat(),
                    format!("unknown gauge `{}`", name.0),
                    hint,
                ));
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
            personality
                .gauges()
                .for_each(|name| expect_gauge(name, &[&"personalities", key, &"mood"]));
        }
        for (key, action) in &manifest.actions {
            for (index, name) in action.counters.iter().flatten().enumerate() {
                if name.parse::<Counter>().is_err()
                    && !manifest.counters.contains_key(&Name::new(name))
                {
                    let own = words.counters().iter().map(|(name, _)| name.name());
                    let hint =
                        did_you_mean(name, own.chain(Counter::ALL.iter().map(|it| it.name())));
                    let hint = hint.unwrap_or_else(|| "declare it under [counters]".to_owned());
                    let path: [&dyn ToString; _] = [&"actions", key, &"counters", &index];
                    faults.push(fault(&path, format!("unknown counter `{name}`"), hint));
                }
            }
        }
        if self.form.is_format_2 {
            self.validate_event_uses(faults);
        }
    }

    fn validate_declarations(&self, faults: &mut Vec<Fault>) {
        let (manifest, words) = (&self.manifest, &self.words);
        let gauges = words.own_gauges().iter().map(|&name| ("mood", name));
        let counters = words.counters().iter().map(|&(name, _)| ("counters", name));
        for (section, name) in gauges.chain(counters) {
            let text = name.name();
            let is_taken = RESERVED.contains(&text)
                || text.parse::<Reading>().is_ok()
                || Measure::try_from(text.to_owned()).is_ok()
                || (section == "counters" && words.gauges().contains(&name));
            if is_taken {
                let message = format!("`{name}` already means something else");
                faults.push(fault(&[&section, &name], message, "choose another name"));
            } else if !StateName::is_word(text) {
                let hint = "begin with a letter, and go on with letters, digits, `_` and `-`";
                faults.push(fault(
                    &[&section, &name],
                    format!("`{name}` is no name for a guard"),
                    hint,
                ));
            }
        }
        let mut keys = BTreeSet::new();
        for (&name, entry) in &manifest.events {
            let mut refuse = |key: &str, message, hint: &str| {
                faults.push(fault(&[&"events", &name, &key], message, hint));
            };
            let is_built_in = Level::of(name.kind()).is_some() || name.kind() == EventKind::Touch;
            if is_timer(name) {
                refuse("", format!("`{name}` is a file's own event"), "it needs no declaration");
            } else if entry.level.is_some() && (is_built_in || name.has_argument()) {
                let hint =
                    "a level has no argument, and a name that is not already one of kennel's";
                refuse("level", format!("`{name}` cannot be a level of this pack"), hint);
            }
            for field in &entry.fields {
                if field.gauge().is_some() || words.slot(field.0).is_some() {
                    let message =
                        format!("a guard would read `{}` as a gauge or a counter", field.0);
                    refuse("fields", message, "give the field another name");
                } else if !StateName::is_word(field.0.name()) {
                    refuse(
                        "fields",
                        format!("`{}` is no name for a field", field.0),
                        "write it like `size`",
                    );
                }
            }
            match entry.key {
                Some(key) if !key.is_ascii_alphanumeric() || key == 'q' => {
                    refuse(
                        "key",
                        format!("`{key}` cannot be an event's key"),
                        "take a letter but q, or a digit",
                    );
                }
                Some(key) if !keys.insert(key) => {
                    refuse("key", format!("`{key}` is the key of two events"), "take another");
                }
                _ => {}
            }
        }
    }

    fn validate_event_uses(&self, faults: &mut Vec<Fault>) {
        let (manifest, known) = (&self.manifest, self.manifest.known_events());
        let mut expect = |trigger: Trigger, path: &[&dyn ToString]| match trigger {
            Trigger::Event(name) if is_timer(name) => {
                let message =
                    format!("only one file is offered `{name}`, so it has no effect here");
                faults.push(fault(path, message, "name an event that every file is offered"));
            }
            _ if !known.can_meet(trigger) => {
                let hint = known.hint(trigger.name()).unwrap_or("declare it under [events]".into());
                faults.push(fault(path, format!("unknown event `{trigger}`"), hint));
            }
            _ => {}
        };
        manifest.feelings.keys().for_each(|trigger| expect(*trigger, &[&"feelings", trigger]));
        let teachers =
            self.teachers.iter().flat_map(|it| [("praise", &it.praise), ("scold", &it.scold)]);
        for (key, triggers) in teachers {
            triggers
                .iter()
                .zip(0..)
                .for_each(|(&it, index)| expect(it, &[&"learning", &key, &index]));
        }
        for (name, triggers) in self.words.counters() {
            triggers.iter().for_each(|&trigger| expect(trigger, &[&"counters", name, &"on"]));
        }
        if let Some(teachers) = &self.teachers {
            for both in teachers.praise.iter().filter(|it| teachers.scold.contains(it)) {
                let message = format!("`{both}` both praises and scolds");
                faults.push(fault(&[&"learning", &"scold"], message, "take it off one list"));
            }
        }
        let counted = self.action_index.counted();
        let actions = if counted.is_empty() { Vec::new() } else { self.all_actions() };
        let listed = manifest.actions.keys().map(String::as_str);
        let actions = Vec::from_iter(actions.iter().map(|it| it.name() as &str).chain(listed));
        for (name, pattern) in
            counted.iter().filter(|(_, it)| !actions.iter().any(|a| it.matches(a)))
        {
            let hint = known
                .hint(pattern.text())
                .or_else(|| did_you_mean(pattern.text(), actions.clone()));
            let hint = hint.unwrap_or("declare it under [events] or [actions]".into());
            let message = format!("`{pattern}` is neither an event nor an action");
            faults.push(fault(&[&"counters", name, &"on"], message, hint));
        }
    }
}
