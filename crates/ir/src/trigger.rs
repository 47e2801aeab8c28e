use std::{fmt, str};

use crate::event_name::canonical;
use crate::{AnyPet, EventName, Formula, Guard, ParseError, Symbol, Syntax};

/// What a pattern waits for: an event, a family of them such as `WORD_*`, or a comparison, which is
/// offered as an event whose name is its text. Without an argument, a name takes its event with any argument or none. [`Vocabulary::matches`](crate::Vocabulary::matches) knows the families.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Trigger(pub(crate) EventName);

impl Trigger {
    /// A trigger that is written in the program.
    ///
    /// # Panics
    ///
    /// If the text is no trigger. For a user's text, use `parse`.
    pub fn new(text: &'static str) -> Self {
        text.parse().expect("this is a trigger")
    }

    /// The canonical spelling.
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    /// The same, interned.
    pub fn symbol(self) -> Symbol {
        self.0.symbol()
    }

    /// What stands before its `*`, if it has one.
    pub fn prefix(self) -> Option<&'static str> {
        self.name().strip_suffix('*')
    }

    /// The event of the same name, unless it has a `*` or is a comparison.
    pub fn event(self) -> Option<EventName> {
        (self.prefix().is_none() && !self.is_comparison()).then_some(self.0)
    }

    /// Whether it is a comparison. No event's name has a blank outside its argument.
    pub fn is_comparison(self) -> bool {
        !self.0.has_argument() && self.name().contains(' ')
    }

    /// If it is a comparison, the event that is offered for it, and what must become true.
    pub fn comparison(self) -> Option<(EventName, Formula)> {
        Some((self.0, Formula::of_text(self.is_comparison().then(|| self.symbol())?)?))
    }

    /// The same without its argument.
    pub fn base(self) -> Self {
        Self(self.0.base())
    }

    /// Whether it is written as `WORD(*)`, which takes what `WORD` takes, and has its pattern keep
    /// weights for each argument.
    pub fn is_per_argument(self) -> bool {
        self.0.has_argument() && self.name().ends_with("(*)")
    }

    /// The `system(N)` that it is, if it is one.
    pub fn system(self) -> Option<EventName> {
        self.0.is_system().then_some(self.0)
    }

    /// Whether it takes `event` by name, families aside.
    pub fn names(self, event: EventName) -> bool {
        self.0 == event || self.0 == event.base()
    }
}

impl From<EventName> for Trigger {
    fn from(event: EventName) -> Self {
        Self(event)
    }
}

impl str::FromStr for Trigger {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match text.trim().strip_suffix("_*").map(canonical) {
            Some(Ok((stem, base))) if base == stem.len() => {
                Ok(Self(EventName::plain(Symbol::new(&format!("{stem}_*")))))
            }
            _ => text.parse().map(Self),
        }
    }
}

format_as_name!(Display, Debug for Trigger);
serde_as_text!(Trigger);

/// What stands between `if` and `then`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Condition {
    /// The events that it waits for.
    pub trigger: Trigger,
    /// More of them, each after an `or`.
    pub others: Box<[Trigger]>,
    /// What must hold as well.
    pub guards: Vec<Guard>,
}

impl Condition {
    /// All that it waits for.
    pub fn triggers(&self) -> impl Iterator<Item = Trigger> {
        std::iter::once(self.trigger).chain(self.others.iter().copied())
    }

    /// Whether it has a trigger such as `WORD(*)`, and so weights for each event that it takes.
    pub fn is_per_argument(&self) -> bool {
        self.triggers().any(Trigger::is_per_argument)
    }

    /// Whether it has weights for each event, and takes this one by name.
    pub fn keeps_weights_for(&self, event: EventName) -> bool {
        let takes = |trigger: Trigger| {
            trigger.names(event) || (trigger.is_per_argument() && trigger.base().names(event))
        };
        self.triggers().any(takes) && self.is_per_argument()
    }

    /// Its guards, and then the comparisons that it waits for.
    pub fn tests(&self) -> impl Iterator<Item = Guard> {
        let comparisons = self.triggers().filter_map(|trigger| trigger.comparison());
        self.guards.iter().copied().chain(comparisons.map(|(_, formula)| Guard::Formula(formula)))
    }
}

impl From<Trigger> for Condition {
    fn from(trigger: Trigger) -> Self {
        Self { trigger, others: Box::default(), guards: Vec::new() }
    }
}

/// The canonical text, guards included.
impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_grouped = !self.others.is_empty() && !self.guards.is_empty();
        let (open, close) = if is_grouped { ("(", ")") } else { ("", "") };
        write!(f, "{open}{}", self.trigger)?;
        self.others.iter().try_for_each(|other| write!(f, " or {other}"))?;
        f.write_str(close)?;
        self.guards.iter().try_for_each(|guard| write!(f, " and {guard}"))
    }
}

impl str::FromStr for Condition {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let read = Syntax::read_all(text, &AnyPet).and_then(|syntax| syntax.condition(&AnyPet));
        read.map_err(|_| ParseError::new(text, "an event, such as DONE, or DONE and trust > 60"))
    }
}

serde_as_text!(Condition);
