use std::collections::BTreeSet;
use std::{fmt, str};

use kennel_ir::{EventName, ParseError, Standing, Vocabulary};
use kennel_runtime::Program;

/// Events with the proportions in which they occur: `PAT=3,HIT=1`. A bare name counts once.
#[derive(Clone, Debug, PartialEq)]
pub struct Mix(Vec<(EventName, f64)>);

/// Text that is no [`Mix`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum MixError {
    /// A bad name.
    #[error(transparent)]
    Name(#[from] ParseError),
    /// A bad number.
    #[error("the share of {0} must be 0, or a number from 1e-100 to 1e100")]
    Share(EventName),
    /// A family is never offered to a file.
    #[error("{0} stands for several events: name one of {1}")]
    Family(EventName, String),
    /// Nothing would ever happen.
    #[error("no event has a share above 0")]
    Empty,
}

impl Mix {
    /// Each event that some pattern waits for, equally often; `DONE` alone if there is none.
    pub fn even(program: &Program) -> Self {
        let triggers = program.tables().patterns().flat_map(|pattern| program.triggers(pattern));
        let vocabulary = program.vocabulary();
        let mut events: BTreeSet<_> =
            triggers.flat_map(|trigger| vocabulary.examples(trigger)).collect();
        let is_declared = |&event: &_| vocabulary.event(event).standing == Standing::Declared;
        events.extend(program.guarded_events().filter(is_declared));
        events.extend(events.is_empty().then_some(EventName::DONE));
        Self(events.into_iter().map(|event| (event, 1.0)).collect())
    }

    /// The same, with each event by its usual spelling. It fails if one is a family.
    pub fn spelt(mut self, vocabulary: &Vocabulary) -> Result<Self, MixError> {
        for (event, _) in &mut self.0 {
            let members = &vocabulary.event(*event).any_of;
            if !members.is_empty() {
                return Err(MixError::Family(*event, kennel_text::joined(members)));
            }
            *event = vocabulary.spell(*event);
        }
        Ok(self)
    }

    /// Each event with its probability, which is above 0.
    pub fn chances(&self) -> impl Iterator<Item = (EventName, f64)> {
        let total: f64 = self.0.iter().map(|(_, share)| share).sum();
        self.0.iter().map(move |&(event, share)| (event, share / total))
    }
}

impl str::FromStr for Mix {
    type Err = MixError;

    fn from_str(text: &str) -> Result<Self, MixError> {
        let mut is_in_arguments = false;
        let parts = text.split(|c| {
            is_in_arguments = c == '(' || (is_in_arguments && c != ')');
            c == ',' && !is_in_arguments
        });
        let parts = parts.filter(|part| !part.trim().is_empty());
        let mut shares = parts.map(share).collect::<Result<Vec<_>, _>>()?;
        shares.retain(|&(_, share)| share > 0.0);
        if shares.is_empty() { Err(MixError::Empty) } else { Ok(Self(shares)) }
    }
}

fn share(text: &str) -> Result<(EventName, f64), MixError> {
    let split = text.rsplit_once('=').filter(|(_, share)| !share.contains(')'));
    let (event, share) = split.unwrap_or((text, "1"));
    let event: EventName = event.parse()?;
    let share = share.trim().parse().ok();
    let share = share.filter(|share| *share == 0.0 || (1e-100..=1e100).contains(share));
    Ok((event, share.ok_or(MixError::Share(event))?))
}

impl fmt::Display for Mix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<_> =
            self.0.iter().map(|(event, share)| format!("{event}={share}")).collect();
        f.write_str(&parts.join(","))
    }
}
