use std::{fmt, ops, sync};

use crate::{EventName, Symbol, Tick};

/// Something that a sensor reports, such as `CORN grains=12`.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// What happened.
    pub name: EventName,
    /// The numbers that come with it.
    pub fields: Fields,
}

/// An event's fields, in the order given. Most events have none, and then cost no allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Fields(Option<sync::Arc<Content>>);

#[derive(Debug, PartialEq, Eq, Hash)]
enum Content {
    Numbers(Vec<Field>),
    /// It is no name, so a log may hold any number of different ones.
    Order(Box<str>),
}

impl ops::Deref for Fields {
    type Target = [Field];

    fn deref(&self) -> &[Field] {
        match self.0.as_deref() {
            Some(Content::Numbers(fields)) => fields,
            _ => &[],
        }
    }
}

impl From<Vec<Field>> for Fields {
    fn from(fields: Vec<Field>) -> Self {
        Self((!fields.is_empty()).then(|| Content::Numbers(fields).into()))
    }
}

/// A number that comes with an event, for guards to read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Field {
    /// In lower case.
    pub name: Symbol,
    /// Finite.
    pub value: f64,
}

/// The value is finite, so it equals itself.
impl Eq for Field {}

impl std::hash::Hash for Field {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        // Adding zero makes one number of 0 and -0, which are equal.
        (self.name, (self.value + 0.0).to_bits()).hash(hasher);
    }
}

/// An event, and the tick that it belongs to.
#[derive(Clone, Debug, PartialEq)]
pub struct TimedEvent {
    /// When.
    pub tick: Tick,
    /// What.
    pub event: Event,
}

impl Event {
    /// An event with fields.
    pub fn with_fields(name: EventName, fields: Vec<Field>) -> Self {
        Self { name, fields: fields.into() }
    }

    /// A host's order, such as `set joy=80`, to stand among the events of a log. It is named by its verb.
    pub fn from_order(order: &str) -> Self {
        let verb = order.split(' ').next().unwrap_or(order);
        let fields = Fields(Some(Content::Order(order.into()).into()));
        Self { name: EventName::of_order(verb), fields }
    }

    /// The host's order, if it is one.
    pub fn order(&self) -> Option<&str> {
        match self.fields.0.as_deref()? {
            Content::Order(order) => Some(order),
            Content::Numbers(_) => None,
        }
    }

    /// The value of one field.
    pub fn field(&self, name: Symbol) -> Option<f64> {
        self.fields.iter().find(|field| field.name == name).map(|field| field.value)
    }
}

impl From<EventName> for Event {
    fn from(name: EventName) -> Self {
        Self { name, fields: Fields(None) }
    }
}

/// As in a text log, after the time.
impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(order) = self.order() {
            return write!(f, "[{order}]");
        }
        f.write_str(self.name.name())?;
        self.fields.iter().try_for_each(|field| write!(f, " {}={}", field.name, field.value))
    }
}

/// A line of a text log.
impl fmt::Display for TimedEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.tick.0, self.event)
    }
}
