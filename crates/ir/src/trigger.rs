use std::{fmt, str};

use crate::{EventKind, EventKinds, EventName, Guard, ParseError, Symbol};

/// The events that a pattern waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Trigger {
    /// One name. Without an argument, it matches the event with any argument or none.
    Event(EventName),
    /// `SCMD_*`
    AnySoundCommand,
    /// `TOUCH`
    AnyTouch,
    /// `FALLDOWN_*`
    AnyFall,
    /// The right side of a [`Binding`] that has guards, as in `DONE and joy > 60`. No pattern has
    /// one, and [`parts`](Self::parts) takes it apart.
    Guarded(Symbol),
}

impl Trigger {
    /// For a trigger that `event` has fired: its `system(N)`, if it took a binding to do so.
    pub fn bound_to(self, event: EventName) -> Option<EventName> {
        match self {
            Self::Event(name) if name.kind() == EventKind::System && !self.matches(event) => {
                Some(name)
            }
            _ => None,
        }
    }
    /// The canonical spelling.
    pub fn name(self) -> &'static str {
        match self {
            Self::Event(name) => name.name(),
            Self::AnySoundCommand => "SCMD_*",
            Self::AnyTouch => "TOUCH",
            Self::AnyFall => "FALLDOWN_*",
            Self::Guarded(text) => text.name(),
        }
    }

    /// The events that it waits for, and the guards that it carries.
    #[cold]
    pub fn parts(self) -> (Self, Vec<Guard>) {
        let Self::Guarded(text) = self else { return (self, Vec::new()) };
        split(text.name()).unwrap_or((Self::Event(EventName::of(EventKind::Other)), Vec::new()))
    }

    /// The kinds that it can match.
    #[inline]
    pub fn kinds(self) -> EventKinds {
        match self {
            Self::Event(name) => EventKinds::of(&[name.kind()]),
            Self::AnySoundCommand => EventKinds::of(&[EventKind::SoundCommand]),
            Self::AnyTouch => EventKinds::TOUCHES,
            Self::AnyFall => EventKinds::FALLS,
            Self::Guarded(_) => self.guarded_kinds(),
        }
    }

    // It stands apart, since a function that calls itself is never inlined.
    #[cold]
    #[inline(never)]
    fn guarded_kinds(self) -> EventKinds {
        self.parts().0.kinds()
    }

    /// Whether it matches every event of its [`kinds`](Self::kinds), whatever the name and argument.
    #[inline]
    pub fn takes_whole_kinds(self) -> bool {
        match self {
            Self::Event(name) => {
                !name.has_argument()
                    && !matches!(name.kind(), EventKind::SoundCommand | EventKind::Other)
            }
            Self::Guarded(_) => false,
            _ => true,
        }
    }

    /// One event that it matches, for each of its [`kinds`](Self::kinds).
    #[doc(hidden)]
    pub fn examples(self) -> Vec<EventName> {
        match self {
            Self::Event(name) => vec![name],
            Self::AnySoundCommand => Vec::from_iter("SCMD_OTHER".parse()),
            Self::Guarded(_) => self.parts().0.examples(),
            family => family.kinds().iter().map(EventName::of).collect(),
        }
    }

    /// Whether `event` is one that it waits for.
    #[inline]
    pub fn matches(self, event: EventName) -> bool {
        self == Self::Event(event) || self.covers(event)
    }

    fn covers(self, event: EventName) -> bool {
        self.kinds().contains(event.kind())
            && match self {
                Self::Event(name) if !self.takes_whole_kinds() => {
                    !name.has_argument() && event.has_argument() && event.base() == name.name()
                }
                Self::Guarded(_) => self.parts().0.matches(event),
                _ => true,
            }
    }
}

/// Reads `EVENT and GUARD and GUARD`.
fn split(text: &str) -> Result<(Trigger, Vec<Guard>), ParseError> {
    let words: Vec<_> = text.split_whitespace().collect();
    let mut parts = words.split(|word| word.eq_ignore_ascii_case("and")).map(|part| part.join(" "));
    let event = parts.next().unwrap_or_default().parse();
    let event =
        event.map_err(|_| ParseError::new(text, "an event, such as DONE, or DONE and joy > 60"));
    Ok((event?, parts.map(|guard| guard.parse()).collect::<Result<_, _>>()?))
}

impl str::FromStr for Trigger {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let families = [Self::AnySoundCommand, Self::AnyTouch, Self::AnyFall];
        match families.into_iter().find(|family| family.name().eq_ignore_ascii_case(text.trim())) {
            Some(family) => Ok(family),
            None => text.parse().map(|name| match name == EventName::of(EventKind::Touch) {
                true => Self::AnyTouch,
                false => Self::Event(name),
            }),
        }
    }
}

display_as_name!(Trigger);
serde_as_text!(Trigger);

/// A guess at an undeciphered condition: `system(3)=DONE` makes `if system(3)` match `DONE` as well.
/// With guards, as in `system(3)=DONE and joy > 60`, it does so only while they hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Binding {
    /// The `system(N)` as patterns spell it.
    pub condition: EventName,
    /// What it also matches.
    pub to: Trigger,
}

impl str::FromStr for Binding {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let refuse = || ParseError::new(text, "a binding, such as system(3)=DONE");
        let (condition, to) = text.split_once('=').ok_or_else(refuse)?;
        let condition: EventName = condition.parse().map_err(|_| refuse())?;
        if condition.kind() != EventKind::System {
            return Err(refuse());
        }
        let (event, guards) = split(to)?;
        let whole = Condition { trigger: event, guards };
        let guarded = || Trigger::Guarded(Symbol::new(&whole.to_string()));
        Ok(Self { condition, to: if whole.guards.is_empty() { event } else { guarded() } })
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.condition, self.to)
    }
}

serde_as_text!(Binding);

/// What stands between `if` and `then`.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// The events that it waits for.
    pub trigger: Trigger,
    /// What must hold as well.
    pub guards: Vec<Guard>,
}

/// The canonical text, guards included.
impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.trigger.name())?;
        self.guards.iter().try_for_each(|guard| write!(f, " and {guard}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_matches_what() {
        for (trigger, event, expected) in [
            ("TRACKING", "TRACKING(BALL)", true),
            ("TRACKING(BALL)", "TRACKING", false),
            ("TRACKING(BALL)", "tracking(hand)", false),
            ("SCMD_*", "SCMD_SIT", true),
            ("SCMD_SIT", "SCMD_SIT(2)", true),
            ("SCMD_SIT", "SCMD_SITUP", false),
            ("TOUCH", "CLICK", true),
            ("TOUCH", "LOUD", false),
            ("FALLDOWN_*", "FALLDOWN_REAR", true),
            ("system(?)", "system(?)", true),
            ("system(?)", "system(3)", false),
            ("WHISTLE", "WHISTLE(HIGH)", true),
            ("WHISTLE", "CLAP", false),
        ] {
            let matched = trigger.parse::<Trigger>().unwrap().matches(event.parse().unwrap());
            assert_eq!(matched, expected, "{trigger} against {event}");
        }
    }
}
