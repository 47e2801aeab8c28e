use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use kennel_ir::{Event, EventName, Symbol};
use kennel_text::Diagnostic;

use crate::lexicon::Lexicon;
use crate::limits;
use crate::observation::UNSEEN;
use crate::record_error::{RecordError, RecordResult, argument, quoted};
use crate::row::key_of;
use crate::rules::{Rules, Target};
use crate::spelling::{as_name, is_in_field_name, observed_action, resembles_event, split_name};

/// Says what the spellings of one input stand for. Interning locks and allocates, so each spelling
/// is looked at once; and it never frees, so the names are counted.
#[derive(Debug, Default)]
pub(crate) struct Names {
    pub(crate) rules: Rules,
    pub(crate) lexicon: Arc<Lexicon>,
    /// Whether a cell is a coder's label as a whole, such as `look at owner`, and not a name with
    /// a value after it.
    pub(crate) has_labels: bool,
    /// Whether the caller warns of fields, since it knows their events.
    pub(crate) leaves_fields: bool,
    /// Whether a row has shown by its column or by `play` that it is an action.
    pub(crate) has_marked_actions: bool,
    targets: HashMap<Box<str>, Target>,
    /// The sensors of spellings such as `M007 OFF`, where rules both start and end a level by them.
    level_sensors: HashMap<Box<str>, u64>,
    fields: HashMap<Box<str>, Symbol>,
    distinct: HashSet<Symbol>,
    warned: HashSet<&'static str>,
    /// Warnings that wait to be given a place.
    pub(crate) warnings: Vec<RecordError>,
}

impl Names {
    pub(crate) fn new(rules: Rules, lexicon: Arc<Lexicon>) -> Self {
        Self { rules, lexicon, ..Self::default() }
    }

    /// What a spelling that has been read before stands for.
    pub(crate) fn seen(&self, spelling: &str) -> Option<&Target> {
        self.targets.get(spelling)
    }

    /// How many spellings have been read.
    pub(crate) fn count(&self) -> usize {
        self.targets.len()
    }

    /// A host's order, from what stands between the brackets.
    pub(crate) fn order(order: &str) -> RecordResult<Event> {
        let order = order.split_whitespace().collect::<Vec<_>>().join(" ");
        let is_finish = order.strip_prefix("finish").is_some_and(|rest| {
            let id = rest.strip_suffix(" failed").unwrap_or(rest);
            id.is_empty() || id.strip_prefix(' ').is_some_and(|id| id.parse::<u64>().is_ok())
        });
        let is_known = is_finish || (order.starts_with("set ") && order.contains('='));
        if !is_known || order.contains(char::is_control) {
            let hint = "the lines in brackets are [finish ID], [finish ID failed], [set KEY=VALUE] and [unseen]";
            let message = format!("{} is no host's line", quoted(&order));
            return Err(RecordError::error(message, &order).hint(hint));
        }
        Ok(Event::from_order(&order))
    }

    /// What a name stands for where events are expected.
    pub(crate) fn target(&mut self, spelling: &str) -> RecordResult<Target> {
        if let Some(target) = self.seen(spelling) {
            return Ok(target.clone());
        }
        let target = self.new_target(spelling)?;
        remember(&mut self.targets, spelling, target.clone());
        if let Target::Event(event) = target
            && let Some((sensor, _)) = spelling.rsplit_once(char::is_whitespace)
        {
            let ends = |start, end| self.lexicon.vocabulary.opposite(start) == Some(end);
            if self.rules.events_of(sensor).any(|other| ends(event, other) || ends(other, event)) {
                remember(&mut self.level_sensors, spelling, key_of(sensor.trim_end()));
            }
        }
        Ok(target)
    }

    /// The sensor that starts or ends its bout of a level by a spelling that has been read.
    pub(crate) fn level_sensor(&self, spelling: &str) -> Option<u64> {
        self.level_sensors.get(spelling).copied()
    }

    /// What a name stands for where actions are expected. A rule that makes it an event is meant
    /// for the stimulus of the same name.
    pub(crate) fn action(&mut self, spelling: &str) -> Target {
        match self.rules.apply(spelling) {
            Some(Target::Event(name)) if !self.lexicon.vocabulary.knows(name) => {
                Target::Observation(name.name().into())
            }
            Some(Target::Event(_)) | None => {
                Target::Observation(observed_action(spelling).unwrap_or(spelling).into())
            }
            Some(target) => target,
        }
    }

    pub(crate) fn field(&mut self, spelling: &str) -> RecordResult<Symbol> {
        if let Some(&name) = self.fields.get(spelling) {
            return Ok(name);
        }
        self.check_room(spelling)?;
        let name = Symbol::new(&field_name(spelling));
        self.note_distinct(name, spelling)?;
        remember(&mut self.fields, spelling, name);
        if self.leaves_fields {
            return Ok(name);
        }
        if self.lexicon.guarded_gauges.contains(&name.name()) && self.warned.insert(name.name()) {
            let hint = format!(
                "give the field another name, or set that number with a line [set {name}=N]"
            );
            let warning = Diagnostic::warning(hidden_field(name.name())).hint(hint);
            self.warnings.push(RecordError::new(warning, spelling));
        }
        if let Some(meant) = self.meant_field(name).filter(|_| self.warned.insert(name.name())) {
            let warning = Diagnostic::warning(format!("no event has a field `{name}`")).hint(meant);
            self.warnings.push(RecordError::new(warning, spelling));
        }
        Ok(name)
    }

    /// A hint, if a pet of one's own declares a field of nearly this name, and none of just it.
    fn meant_field(&self, name: Symbol) -> Option<String> {
        let vocabulary = &self.lexicon.vocabulary;
        let declared = || vocabulary.events().iter().flat_map(|word| &word.fields);
        let is_stray = vocabulary.lists_all_fields && declared().all(|&field| field != name);
        kennel_text::did_you_mean(name.name(), declared().map(|field| field.name()))
            .filter(|_| is_stray)
    }

    /// Whether a rule has this name, alone or with a value.
    pub(crate) fn is_in_a_rule(&self, name: &str) -> bool {
        self.rules.has(name) || self.rules.opens_a_rule(name)
    }

    /// The most words at the start of `text` that are the old side of a rule.
    pub(crate) fn renamed_start<'a>(&self, text: &'a str) -> Option<&'a str> {
        if self.rules.most_words == 0 {
            return None;
        }
        let words = text
            .split_once('=')
            .map_or(text, |(before, _)| before.trim_end().trim_end_matches(is_in_field_name))
            .trim_end();
        let ends = words.match_indices(char::is_whitespace).map(|(at, _)| at).chain([words.len()]);
        let starts =
            ends.map(|end| &words[..end]).filter(|start| !start.ends_with(char::is_whitespace));
        let has_no_argument = |start: &&str| !text[start.len()..].trim_start().starts_with('(');
        let starts = starts.take(self.rules.most_words).filter(has_no_argument);
        starts.filter(|start| self.rules.has(start)).last()
    }

    /// A name and a value as one spelling, if a rule has them both.
    pub(crate) fn pair(&self, name: &str, value: &str) -> Option<String> {
        let pair = self.rules.opens_a_rule(name).then(|| format!("{name} {value}"));
        pair.filter(|pair| self.rules.has(pair))
    }

    /// Whether a cell is one label, and has no fields.
    pub(crate) fn is_label(&self, text: &str) -> bool {
        self.has_labels && !(text.contains('=') && resembles_event(text))
    }

    /// What the rules make of a row with this name and value, if any has it.
    pub(crate) fn rule_for(&mut self, text: &str, value: Option<&str>) -> Option<Target> {
        let name = match self.is_label(text) {
            true => text,
            false => self.renamed_start(text).unwrap_or_else(|| split_name(text).0),
        };
        let pair = value.and_then(|value| self.pair(text, value));
        let spellings = [pair.as_deref(), Some(name), name.split('(').next()];
        spellings.into_iter().flatten().find_map(|spelling| self.rules.apply(spelling))
    }

    /// Whether this is an event that would get no warning, or an observation. It interns nothing.
    pub(crate) fn is_expected(&self, event: &str) -> bool {
        let name = split_name(event).0;
        (self.lexicon.vocabulary.knows_text(name) && resembles_event(event))
            || observed_action(event).is_some()
            || self.renamed_start(event).is_some()
            || self.is_in_a_rule(event)
            || self.is_in_a_rule(name.split('(').next().unwrap_or(name))
    }

    /// Whether a name does something to a run, so that its rows must be understood.
    pub(crate) fn matters(&self, name: &str) -> bool {
        self.rules.has(name)
            || self.lexicon.vocabulary.knows_text(name)
            || self.played(name).is_some()
    }

    /// Whether a name stands for a level.
    pub(crate) fn is_level(&mut self, name: &str) -> bool {
        self.is_expected(name)
            && matches!(self.target(name), Ok(Target::Event(event)) if self.lexicon.vocabulary.opposite(event).is_some())
    }

    /// How the loaded files spell this action, if they play it.
    pub(crate) fn played(&self, label: &str) -> Option<String> {
        [as_name(label), label.to_owned()].into_iter().rfind(|name| self.lexicon.plays(name))
    }

    fn new_target(&mut self, spelling: &str) -> RecordResult<Target> {
        self.check_room(spelling)?;
        let (base, argument) = spelling.split_at(spelling.find('(').unwrap_or(spelling.len()));
        let written = match (self.rules.apply(spelling), self.rules.apply(base)) {
            (Some(Target::Event(name)), _) => name.to_string(),
            (None, Some(Target::Event(name))) if name.has_argument() => name.to_string(),
            (None, Some(Target::Event(name))) => format!("{name}{argument}"),
            (Some(target), _) | (None, Some(target)) => return Ok(target),
            (None, None) => spelling.to_owned(),
        };
        if !self.lexicon.vocabulary.knows_text(&written)
            && !self.lexicon.vocabulary.knows_text(&as_name(&written))
        {
            if let Some(action) = self.played(&written).filter(|_| !self.lexicon.plays_anything) {
                return Ok(Target::Observation(action.into()));
            }
            // Among a coder's labels, `play bow` is one like any other.
            self.has_marked_actions |=
                !self.has_labels && observed_action(&written).is_some_and(|name| name != UNSEEN);
            if observed_action(&written).is_some()
                || (self.lexicon.plays_anything && !self.rules.gives(&written))
            {
                let action = observed_action(&written).unwrap_or(&written);
                return Ok(self.action(action));
            }
        }
        let name = written.parse::<EventName>().or_else(|error| {
            let label = self.has_labels.then(|| as_name(&written).parse().ok());
            label.flatten().ok_or_else(|| RecordError::error(error.to_string(), spelling))
        })?;
        let name = self.lexicon.vocabulary.spell(name);
        if name.name().starts_with("//") {
            let message =
                format!("{} is no event name, since `//` begins a comment", quoted(spelling));
            return Err(RecordError::error(message, spelling));
        }
        self.note_distinct(name.symbol(), spelling)?;
        if !self.lexicon.vocabulary.knows(name) && self.warned.insert(name.base().name()) {
            self.warnings.push(self.unknown(name, spelling));
        }
        Ok(Target::Event(name))
    }

    fn unknown(&self, name: EventName, spelling: &str) -> RecordError {
        // Past the warnings that are shown, a suggestion would only cost time.
        let is_shown = self.warned.len() <= kennel_text::Diagnostics::KEPT;
        let vocabulary = &self.lexicon.vocabulary;
        let mut own = vocabulary.outside_events().filter(|_| vocabulary.lists_all_fields);
        let is_declared =
            |&event: &_| vocabulary.event(event).standing == kennel_ir::Standing::Declared;
        let other = own.find(is_declared).map_or("PAT", EventName::name);
        let rule =
            argument(&format!("{}={other}", spelling.split('(').next().unwrap_or(spelling).trim()));
        let hint = match is_shown.then(|| vocabulary.meant(name.name())).flatten() {
            Some(meant) if !self.has_labels => format!("did you mean {meant}?"),
            _ => format!("if it stands for another event, say so: --map {rule}"),
        };
        let message = format!("unknown event {}", quoted(name.base().name()));
        RecordError::new(Diagnostic::warning(message).hint(hint), spelling)
    }

    /// Comes before interning, so that a caller who goes on after errors cannot fill the memory.
    fn check_room(&self, spelling: &str) -> RecordResult {
        if spelling.len() > limits::NAME_BYTES {
            let message =
                format!("this name is longer than the limit of {} bytes", limits::NAME_BYTES);
            return Err(RecordError::error(message, spelling));
        }
        if self.distinct.len() > limits::NAMES && !self.lexicon.is_fixed_word(spelling) {
            return Err(too_many(spelling));
        }
        Ok(())
    }

    fn note_distinct(&mut self, name: Symbol, spelling: &str) -> RecordResult {
        let is_new = !self.lexicon.is_fixed_word(name.name()) && self.distinct.insert(name);
        if is_new && self.distinct.len() > limits::NAMES { Err(too_many(spelling)) } else { Ok(()) }
    }
}

/// `Ball size` is the field `ball_size`.
pub(crate) fn field_name(spelling: &str) -> String {
    let lower = spelling.to_lowercase();
    let words = lower.split(|c| !is_in_field_name(c)).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_")
}

/// Says that a gauge, a counter or a value has the name of a field.
pub fn hidden_field(name: &str) -> String {
    format!("no guard can read the field `{name}`: the pet's own number of that name hides it")
}

fn too_many(spelling: &str) -> RecordError {
    let message = format!("there are more distinct names than the limit of {}", limits::NAMES);
    RecordError::error(message, spelling)
        .hint("a value that keeps changing belongs in a field, as in BALL size=320")
}

/// One name has any number of spellings, so the cache needs a bound of its own.
fn remember<T>(cache: &mut HashMap<Box<str>, T>, spelling: &str, name: T) {
    if cache.len() < 2 * limits::NAMES {
        cache.insert(spelling.into(), name);
    }
}
