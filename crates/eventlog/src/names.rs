use foldhash::{HashMap, HashSet};
use kennel_ir::{EventKind, EventName, KnownEvents, Symbol};
use kennel_text::Diagnostic;

use crate::fault::{Fault, argument, listed, quoted};
use crate::limits;
use crate::options::Options;
use crate::renames::{Renames, Rule};
use crate::spelling::{is_in_field_name, is_observation, resembles_event, split_name};

/// Turns spellings into interned names. Interning locks and allocates, so each spelling is looked at
/// once; and it never frees, so the names are counted.
#[derive(Debug, Default)]
pub(crate) struct Names {
    renames: Renames,
    only_mapped: bool,
    /// Whether any row can be dropped.
    is_choosy: bool,
    /// For each rule, whether a row has met it.
    used: Vec<bool>,
    known: KnownEvents,
    /// Those that no field has had the name of so far.
    guarded_gauges: Vec<&'static str>,
    events: HashMap<Box<str>, EventName>,
    fields: HashMap<Box<str>, Symbol>,
    distinct: HashSet<Symbol>,
    warned: HashSet<&'static str>,
    /// Warnings that wait to be given a place.
    pub(crate) warnings: Vec<Fault>,
}

impl Names {
    pub(crate) fn new(options: &Options) -> Self {
        let Options { renames, only_mapped, known, .. } = options;
        Self {
            renames: renames.clone(),
            only_mapped: *only_mapped,
            is_choosy: *only_mapped || renames.rules().any(|rule| rule.ends_with('=')),
            used: renames.rules().map(|_| false).collect(),
            known: known.iter().copied().collect(),
            guarded_gauges: options.guarded_gauges.clone(),
            ..Self::default()
        }
    }

    /// The event of a spelling that has been read before, and is nothing but a name.
    #[inline]
    pub(crate) fn seen(&self, spelling: &str) -> Option<EventName> {
        self.events.get(spelling).copied()
    }

    /// A host's order, from what stands between the brackets.
    pub(crate) fn directive(&mut self, order: &str) -> Result<EventName, Fault> {
        let order = order.split_whitespace().collect::<Vec<_>>().join(" ");
        let is_known = order == "finish" || (order.starts_with("set ") && order.contains('='));
        if !is_known || order.contains(char::is_control) {
            let hint = "a host's lines are [finish] and [set KEY=VALUE]";
            return Err(
                Fault::error(format!("{} is no host's line", quoted(&order)), &order).hint(hint)
            );
        }
        self.check_room(&order)?;
        let name = EventName::directive(&order);
        self.count(name.symbol(), &order).map(|()| name)
    }

    pub(crate) fn event(&mut self, spelling: &str) -> Result<EventName, Fault> {
        if let Some(&name) = self.events.get(spelling) {
            return Ok(name);
        }
        let name = self.new_event(spelling)?;
        remember(&mut self.events, spelling, name);
        Ok(name)
    }

    pub(crate) fn field(&mut self, spelling: &str) -> Result<Symbol, Fault> {
        if let Some(&name) = self.fields.get(spelling) {
            return Ok(name);
        }
        self.check_room(spelling)?;
        let lower = spelling.to_lowercase();
        let words = lower.split(|c| !is_in_field_name(c)).filter(|word| !word.is_empty());
        let name = Symbol::new(&words.collect::<Vec<_>>().join("_"));
        self.count(name, spelling)?;
        if self.guarded_gauges.extract_if(.., |gauge| *gauge == name.name()).count() > 0 {
            let message = format!(
                "no guard can read the field `{name}`: the dog's gauge of that name hides it"
            );
            let hint =
                format!("give the field another name, or set the gauge with a line [set {name}=N]");
            self.warnings.push(Fault::new(Diagnostic::warning(message), spelling).hint(hint));
        }
        remember(&mut self.fields, spelling, name);
        Ok(name)
    }

    /// Whether a rule renames exactly this.
    pub(crate) fn is_renamed(&self, spelling: &str) -> bool {
        self.renames.get(spelling).is_some()
    }

    /// Whether a rule has this name, alone or with a value.
    pub(crate) fn is_in_a_rule(&self, name: &str) -> bool {
        self.is_renamed(name) || self.renames.opens_a_rule(name)
    }

    /// The most words at the start of `text` that are the old side of a rule.
    pub(crate) fn renamed_start<'a>(&self, text: &'a str) -> Option<&'a str> {
        if self.used.is_empty() {
            return None;
        }
        let words = text
            .split_once('=')
            .map_or(text, |(before, _)| before.trim_end().trim_end_matches(is_in_field_name))
            .trim_end();
        let ends = words.match_indices(char::is_whitespace).map(|(at, _)| at).chain([words.len()]);
        let starts = ends.map(|end| &words[..end]).filter(|it| !it.ends_with(char::is_whitespace));
        let has_no_argument = |start: &&str| !text[start.len()..].trim_start().starts_with('(');
        let starts = starts.take(self.renames.most_words()).filter(has_no_argument);
        starts.filter(|start| self.is_renamed(start)).last()
    }

    /// A name and a value as one spelling, if a rule has them both.
    pub(crate) fn pair(&self, name: &str, value: &str) -> Option<String> {
        let pair = self.renames.opens_a_rule(name).then(|| format!("{name} {value}"));
        pair.filter(|pair| self.is_renamed(pair))
    }

    /// Whether the rules leave out a row with this name and value.
    #[inline]
    pub(crate) fn drops(&mut self, text: &str, value: Option<&str>) -> bool {
        self.is_choosy && self.is_left_out(text.trim(), value)
    }

    fn is_left_out(&mut self, text: &str, value: Option<&str>) -> bool {
        let name = self.renamed_start(text).unwrap_or_else(|| split_name(text).0);
        let pair = value.and_then(|value| self.pair(text, value));
        let spellings = [pair.as_deref(), Some(name), name.split('(').next()];
        match spellings.into_iter().flatten().find_map(|spelling| self.note_use(spelling)) {
            Some(rule) => rule.to.is_none(),
            None => self.only_mapped && !is_observation(text) && !text.starts_with('['),
        }
    }

    /// The rule for a spelling, which has then been of use.
    pub(crate) fn note_use(&mut self, spelling: &str) -> Option<Rule> {
        self.renames.get(spelling).inspect(|rule| self.used[rule.index] = true)
    }

    /// A warning, if there are rules that no row has met.
    pub(crate) fn unused_rules(&self) -> Option<Diagnostic> {
        let rules = self.renames.rules().zip(&self.used);
        let unused: Vec<_> = rules.filter(|&(_, used)| !used).map(|(rule, _)| rule).collect();
        let warning = Diagnostic::warning(format!("--map never matched: {}", listed(&unused)));
        (!unused.is_empty()).then(|| warning.hint("`kennel log stats` lists the names in a log"))
    }

    /// Whether this is an event that would get no warning. It interns nothing.
    pub(crate) fn is_expected(&self, event: &str) -> bool {
        let name = split_name(event).0;
        let is_known = self.known.knows_word(name) || is_observation(event);
        (is_known && resembles_event(event))
            || self.renamed_start(event).is_some()
            || self.is_in_a_rule(event)
            || self.is_in_a_rule(name.split('(').next().unwrap_or(name))
    }

    fn new_event(&mut self, spelling: &str) -> Result<EventName, Fault> {
        self.check_room(spelling)?;
        let (base, argument) = spelling.split_at(spelling.find('(').unwrap_or(spelling.len()));
        let name = if let Some(name) = self.note_use(spelling).and_then(|rule| rule.to) {
            Ok(name)
        } else {
            match self.note_use(base).and_then(|rule| rule.to) {
                Some(name) if name.has_argument() => Ok(name),
                Some(name) => format!("{name}{argument}").parse(),
                None => spelling.parse(),
            }
        };
        let name = name.map_err(|error| Fault::error(error.to_string(), spelling))?;
        if name.name().starts_with("//") {
            let message =
                format!("{} is no event name, since `//` begins a comment", quoted(spelling));
            return Err(Fault::error(message, spelling));
        }
        self.count(name.symbol(), spelling)?;
        if !self.known.knows(name) && self.warned.insert(name.base()) {
            self.warnings.push(self.unknown(name, spelling));
        }
        Ok(name)
    }

    fn unknown(&self, name: EventName, spelling: &str) -> Fault {
        // Past the warnings that are shown, a suggestion would only cost time.
        let is_shown = self.warned.len() <= kennel_text::Diagnostics::KEPT;
        let hint = match is_shown.then(|| self.known.meant(name.base())).flatten() {
            Some(meant) => format!("did you mean {meant}?"),
            None => {
                let rule = argument(&format!("{}=PAT", name.base()));
                format!("if it stands for another event, say so: --map {rule}")
            }
        };
        let message = format!("unknown event {}", quoted(name.base()));
        Fault::new(Diagnostic::warning(message).hint(hint), spelling)
    }

    /// Comes before interning, so that a caller who goes on after errors cannot fill the memory.
    fn check_room(&self, spelling: &str) -> Result<(), Fault> {
        if spelling.len() > limits::NAME_BYTES {
            let message =
                format!("this name is longer than the limit of {} bytes", limits::NAME_BYTES);
            return Err(Fault::error(message, spelling));
        }
        if self.distinct.len() > limits::NAMES && spelling.parse::<EventKind>().is_err() {
            return Err(too_many(spelling));
        }
        Ok(())
    }

    fn count(&mut self, name: Symbol, spelling: &str) -> Result<(), Fault> {
        let is_vocabulary = name.index() < EventKind::ALL.len();
        if !is_vocabulary && self.distinct.insert(name) && self.distinct.len() > limits::NAMES {
            return Err(too_many(spelling));
        }
        Ok(())
    }
}

fn too_many(spelling: &str) -> Fault {
    let message = format!("there are more distinct names than the limit of {}", limits::NAMES);
    Fault::error(message, spelling)
        .hint("a value that keeps changing belongs in a field, as in BALL size=320")
}

/// One name has any number of spellings, so the cache needs a bound of its own.
fn remember<T>(cache: &mut HashMap<Box<str>, T>, spelling: &str, name: T) {
    if cache.len() < 2 * limits::NAMES {
        cache.insert(spelling.into(), name);
    }
}
