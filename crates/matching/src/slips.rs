//! What the likeliest explanation holds against the observer.

use std::collections::BTreeMap;

use kennel_ir::{Action, Tick};
use serde::Serialize;

use crate::lattice::{Fact, Link};
use crate::sheet::Sheet;

/// An action that goes wrong this often, and never right, is hardly the observer's mistake.
const LEAST_HABIT: usize = 4;

/// A row that is probably wrong, or that follows one which is missing.
#[derive(Clone, Debug, Serialize)]
pub struct Slip {
    /// Its log.
    pub file: String,
    /// Its line. For a stimulus that went unnoted, that of the next observation.
    pub line: u32,
    /// The row's time, or that of the stimulus that went unnoted.
    pub tick: Tick,
    /// What sort of slip it is.
    pub kind: SlipKind,
    /// What the row says.
    pub written: String,
    /// The action or the stimulus that there probably was, if there was one.
    pub happened: Option<String>,
    /// What probably happened, in words.
    pub probably: String,
}

/// What is wrong with a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SlipKind {
    /// Something else happened then.
    WrongName,
    /// Nothing happened then.
    DidNotHappen,
    /// A stimulus came before it, which no row notes.
    UnnotedStimulus,
    /// The rows after it fit only another state, or another mood, than the tables lead to.
    LostTrack,
}

/// The slips of one way through a sheet.
pub(crate) fn list(way: &[&Link], sheet: &Sheet) -> Vec<Slip> {
    let note = |row: u32| (&sheet.notes[row as usize], sheet.label(row as usize).text.clone());
    let event = |event: u32| sheet.events[event as usize].to_string();
    let next_note = |at: usize| {
        let row_of = |link: &&Link| match link.fact {
            Fact::Noted { row, .. } | Fact::Imagined { row } => Some(row),
            _ => None,
        };
        note(way[at..].iter().find_map(row_of).unwrap_or(sheet.notes.len() as u32 - 1))
    };
    let mut slips = Vec::new();
    for (at, link) in way.iter().enumerate() {
        let (kind, (row, written), happened) = match link.fact {
            Fact::Noted { action, row, is_misnamed: true, .. } => {
                (SlipKind::WrongName, note(row), Some(action.to_string()))
            }
            Fact::Imagined { row } => (SlipKind::DidNotHappen, note(row), None),
            Fact::Stimulus { row, event: came } => {
                let row = &sheet.stimuli[row as usize];
                let kind = match came {
                    Some(came) if came == row.name => continue,
                    Some(_) => SlipKind::WrongName,
                    None => SlipKind::DidNotHappen,
                };
                (kind, (row, event(row.name)), came.map(event))
            }
            Fact::Unnoted { event: came, is_watched: true } => {
                (SlipKind::UnnotedStimulus, next_note(at), Some(event(came)))
            }
            Fact::Shifted { is_slip: true, .. } => (SlipKind::LostTrack, next_note(at), None),
            Fact::Jumped { lost_at: Some(row) } => (SlipKind::LostTrack, note(row), None),
            _ => continue,
        };
        let real = happened.as_deref().unwrap_or_default();
        let probably = match link.fact {
            _ if kind == SlipKind::WrongName => format!("{written} was {real}"),
            Fact::Imagined { .. } => format!("{written} did not happen"),
            Fact::Stimulus { .. } => {
                format!("{written} did not happen, or all that it led to went unnoted")
            }
            Fact::Unnoted { .. } => format!("{real} came before {written}, and went unnoted"),
            Fact::Shifted { gauge, to, .. } => format!("before {written}, {gauge} was about {to}"),
            _ => format!("after {written}, the dog was in some other state"),
        };
        let tick = if kind == SlipKind::UnnotedStimulus { link.tick } else { row.tick };
        let (file, line) = (row.file.to_string(), row.line);
        slips.push(Slip { file, line, tick, kind, written, happened, probably });
    }
    slips
}

/// Says of each action that is played often and never noted by its name that the tables may be wrong.
pub(crate) fn doubts(way: &[&Link], sheet: &Sheet) -> Vec<String> {
    // By action: whether it was ever noted rightly, and how often under each wrong label or none.
    let mut actions = BTreeMap::<Action, (bool, BTreeMap<Option<u32>, usize>)>::new();
    for link in way {
        let (action, label) = match link.fact {
            Fact::Noted { action, is_misnamed: false, .. } => {
                actions.entry(action).or_default().0 = true;
                continue;
            }
            Fact::Noted { action, row, .. } => (action, Some(sheet.notes[row as usize].name)),
            Fact::Missed(action) => (action, None),
            _ => continue,
        };
        *actions.entry(action).or_default().1.entry(label).or_default() += 1;
    }
    let doubt = |(action, (is_noted, labels)): (Action, (bool, BTreeMap<Option<u32>, usize>))| {
        let (label, count) = labels.into_iter().max_by_key(|&(_, count)| count)?;
        (!is_noted && count >= LEAST_HABIT).then(|| match label {
            Some(label) => format!(
                "{action} is noted as {} {count} times, and never by its name. The tables may be wrong there, or you need --map.",
                sheet.labels[label as usize].text
            ),
            None => format!("{action} is due {count} times, and never noted. The tables may be wrong there."),
        })
    };
    actions.into_iter().filter_map(doubt).collect()
}
