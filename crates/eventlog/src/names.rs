use foldhash::{HashMap, HashSet};
use kennel_ir::{EventKind, EventName, Symbol, Trigger};
use kennel_text::{Diagnostic, suggest};

use crate::event::{split_field, split_name};
use crate::fault::{Fault, quoted};
use crate::{Renames, limits};

/// Turns spellings into interned names. Interning locks and allocates, so each spelling is looked at
/// once; and it never frees, so the names are counted.
#[derive(Debug, Default)]
pub(crate) struct Names {
    renames: Renames,
    known: Vec<Trigger>,
    events: HashMap<Box<str>, EventName>,
    fields: HashMap<Box<str>, Symbol>,
    distinct: HashSet<Symbol>,
    warned: HashSet<&'static str>,
    /// Warnings that wait to be given a place.
    pub(crate) warnings: Vec<Fault>,
}

impl Names {
    pub(crate) fn new(renames: Renames, known: Vec<Trigger>) -> Self {
        Self { renames, known, ..Self::default() }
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
        remember(&mut self.fields, spelling, name);
        Ok(name)
    }

    /// Whether a rule renames exactly this.
    pub(crate) fn is_renamed(&self, spelling: &str) -> bool {
        self.renames.get(spelling).is_some()
    }

    /// Whether this is an event that would get no warning. It interns nothing.
    pub(crate) fn is_expected(&self, event: &str) -> bool {
        let (name, rest) = split_name(event);
        if !rest.is_empty() && split_field(rest).is_none() {
            return self.is_renamed(event);
        }
        let base = name.split('(').next().unwrap_or(name).trim().to_uppercase();
        base.parse::<EventKind>().is_ok()
            || base.starts_with("SCMD_")
            || self.is_renamed(&base)
            || self.known.iter().any(|trigger| trigger.name() == base)
    }

    fn new_event(&mut self, spelling: &str) -> Result<EventName, Fault> {
        self.check_room(spelling)?;
        let (base, argument) = spelling.split_at(spelling.find('(').unwrap_or(spelling.len()));
        let name = match (self.renames.get(spelling), self.renames.get(base)) {
            (Some(name), _) => Ok(name),
            (None, Some(name)) if name.has_argument() => Ok(name),
            (None, Some(name)) => format!("{name}{argument}").parse(),
            (None, None) => spelling.parse(),
        };
        let name = name.map_err(|error| Fault::error(error.to_string(), spelling))?;
        if name.name().starts_with("//") {
            let message =
                format!("{} is no event name, since `//` begins a comment", quoted(spelling));
            return Err(Fault::error(message, spelling));
        }
        self.count(name.symbol(), spelling)?;
        if name.kind() == EventKind::Other
            && !self.known.iter().any(|trigger| trigger.matches(name))
            && self.warned.insert(name.base())
        {
            self.warnings.push(self.unknown(name, spelling));
        }
        Ok(name)
    }

    fn unknown(&self, name: EventName, spelling: &str) -> Fault {
        let vocabulary = EventKind::NAMED.iter().map(|kind| kind.name());
        let names = vocabulary.chain(self.known.iter().map(|trigger| trigger.name()));
        // Past the warnings that are shown, a suggestion would only cost time.
        let is_shown = self.warned.len() <= kennel_text::Diagnostics::KEPT;
        let hint = match is_shown.then(|| suggest(name.base(), names)).flatten() {
            Some(meant) => format!("did you mean {meant}?"),
            None => format!("if it stands for another event, say so: --map {}=PAT", name.base()),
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

pub(crate) fn is_in_field_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '.' | '-')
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
