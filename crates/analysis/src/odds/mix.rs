use std::collections::BTreeSet;
use std::{fmt, str};

use kennel_ir::{EventKind, EventName, ParseError, Trigger};
use kennel_runtime::Program;

/// Events with the proportions in which they occur: `PAT=3,HIT=1`. A bare name counts once.
#[derive(Clone, Debug, PartialEq)]
pub struct Mix(Vec<(EventName, f64)>);

/// Text that is no [`Mix`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MixError {
    /// A bad name.
    #[error(transparent)]
    Name(#[from] ParseError),
    /// A bad number.
    #[error("the share of {0} must be 0, or a number from 1e-100 to 1e100")]
    Share(EventName),
    /// A raw press is never offered to a file.
    #[error("TOUCH stands for four events: name CLICK, HIT, PAT or LONGPAT")]
    Touch,
    /// Nothing would ever happen.
    #[error("no event has a share above 0")]
    Empty,
}

impl Mix {
    /// Each event that some pattern waits for, equally often; `DONE` alone if there is none.
    pub fn even(program: &Program) -> Self {
        let triggers = program.tables().patterns().flat_map(|pattern| program.triggers(pattern));
        let mut events: BTreeSet<_> = triggers.flat_map(Trigger::examples).collect();
        let asked = Vec::from_iter(program.guarded_levels().filter_map(|level| level.own_event()));
        let groups = program
            .words()
            .groups()
            .iter()
            .filter(|group| group.iter().any(|it| asked.contains(it)));
        events.extend(groups.flatten());
        events.extend(events.is_empty().then_some(EventName::of(EventKind::Done)));
        Self(events.into_iter().map(|event| (event, 1.0)).collect())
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
    if event.kind() == EventKind::Touch {
        return Err(MixError::Touch);
    }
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
