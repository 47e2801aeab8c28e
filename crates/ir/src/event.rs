use std::{fmt, sync};

use serde::{Deserialize, Serialize};

use crate::{EventKind, EventName, Symbol, Tick};

/// Something that a sensor reports, such as `BALL size=320`.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// What happened.
    pub name: EventName,
    /// Most events have none, and then cost no allocation.
    fields: Option<sync::Arc<Vec<Field>>>,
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
        Self { name, fields: (!fields.is_empty()).then(|| fields.into()) }
    }

    /// Its fields, in the order given.
    #[inline]
    pub fn fields(&self) -> &[Field] {
        self.fields.as_deref().map_or(&[], Vec::as_slice)
    }

    /// The value of one field.
    pub fn field(&self, name: Symbol) -> Option<f64> {
        self.fields().iter().find(|field| field.name == name).map(|field| field.value)
    }
}

impl From<EventName> for Event {
    #[inline]
    fn from(name: EventName) -> Self {
        Self { name, fields: None }
    }
}

impl From<EventKind> for Event {
    #[inline]
    fn from(kind: EventKind) -> Self {
        EventName::of(kind).into()
    }
}

/// As in a text log, after the time.
impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name.name())?;
        self.fields().iter().try_for_each(|field| write!(f, " {}={}", field.name, field.value))
    }
}

/// A line of a text log.
impl fmt::Display for TimedEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.tick.0, self.event)
    }
}

/// Where one kind of touch ends and the next begins. Their order is documented; the limits are assumed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TouchLimits {
    /// A shorter press is a `CLICK`.
    pub click_ms: u32,
    /// A shorter press is a `HIT`.
    pub hit_ms: u32,
    /// A shorter press is a `PAT`, and any other a `LONGPAT`.
    pub pat_ms: u32,
}

impl Default for TouchLimits {
    fn default() -> Self {
        Self { click_ms: 100, hit_ms: 500, pat_ms: 3000 }
    }
}

impl TouchLimits {
    /// Renames a raw `TOUCH ms=N` as the touch that it is. Any other event stays as it is.
    #[inline]
    pub fn classify(&self, event: &mut Event) {
        if event.name.kind() == EventKind::Touch
            && let Some(ms) = event.field(Symbol::new("ms"))
        {
            event.name = EventName::of(match ms {
                _ if ms < self.click_ms.into() => EventKind::Click,
                _ if ms < self.hit_ms.into() => EventKind::Hit,
                _ if ms < self.pat_ms.into() => EventKind::Pat,
                _ => EventKind::LongPat,
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_limit_belongs_to_the_longer_touch() {
        let expected = [
            (99.9, "CLICK"),
            (100.0, "HIT"),
            (499.0, "HIT"),
            (500.0, "PAT"),
            (2999.0, "PAT"),
            (3000.0, "LONGPAT"),
        ];
        for (value, name) in expected {
            let fields = vec![Field { name: Symbol::new("ms"), value }];
            let mut event = Event::with_fields(EventName::of(EventKind::Touch), fields);
            TouchLimits::default().classify(&mut event);
            assert_eq!(event.to_string(), format!("{name} ms={value}"));
        }
    }
}
