use std::{fmt, str};

use crate::{Condition, EventName, ParseError};

/// A guess at an undeciphered condition: `system(3)=DONE` makes `if system(3)` match `DONE` as well.
/// With guards, as in `system(3)=DONE and trust > 60`, it does so only while they hold.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Binding {
    /// The `system(N)` as patterns spell it.
    pub condition: EventName,
    /// What it also matches.
    pub to: Condition,
}

impl Binding {
    /// One for each trigger of its right side, which together mean the same.
    pub fn split(&self) -> impl Iterator<Item = Self> {
        self.to.triggers().map(|trigger| Self {
            condition: self.condition,
            to: Condition { guards: self.to.guards.clone(), ..trigger.into() },
        })
    }
}

impl str::FromStr for Binding {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let refuse = || ParseError::new(text, "a binding, such as system(3)=DONE");
        let (condition, to) = text.split_once('=').ok_or_else(refuse)?;
        let condition = condition.trim().parse().ok().filter(|name: &EventName| name.is_system());
        Ok(Self { condition: condition.ok_or_else(refuse)?, to: to.parse()? })
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.condition, self.to)
    }
}

serde_as_text!(Binding);
