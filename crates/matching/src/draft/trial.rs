//! Tries a draft: in the real engine on the sheet's own stimuli, and on rows that it was not shown.

use std::cmp::Reverse;

use foldhash::HashMap;
use kennel_dog::{BareFile, Dog, LoadError, Summary};
use kennel_ir::{Action, Step, Tick};
use kennel_text::Source;
use serde::Serialize;

use super::counts::predicted;
use super::rows::{Noted, Rows, Stretch};
use super::states::Machine;
use super::{structure, writing};
use crate::progress::Meter;

/// The sheet is replayed until about this many rows have gone by, and that so many times.
const ROWS_REPLAYED: usize = 30_000;
const CORRECTIONS: usize = 5;
/// No weight is corrected by more than this factor.
const MOST_CORRECTION: f64 = 3.0;
/// Into how many parts the sheet is cut.
const PARTS: usize = 5;

/// How often one action comes.
#[derive(Clone, Debug, Serialize)]
pub struct ActionCount {
    /// Its name in the draft.
    pub action: String,
    /// In the logs.
    pub seen: usize,
    /// When the draft is replayed on their stimuli with no learning, as a mean over many seeds.
    pub played: f64,
}

/// How well actions are foretold by drafts that were made without their part of the logs.
#[derive(Clone, Debug, Serialize)]
pub struct HeldOut {
    /// How many parts were held out in turn.
    pub parts: usize,
    /// Whether those were whole sessions, rather than stretches of the only one.
    pub by_session: bool,
    /// By the draft, from the rows before each action and its time.
    pub draft: Prediction,
    /// By how common each action is, and nothing else.
    pub frequencies: Prediction,
}

/// How well a model names the next action.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Prediction {
    /// The share of the actions that were its first choice.
    pub right: f64,
    /// The mean of minus the binary log of the probability that it gave them. Less is better.
    pub bits: f64,
}

/// Corrects the timers' weights, since a state's waits are only roughly those that were seen.
pub(super) fn calibrate(
    machine: &mut Machine,
    rows: &Rows,
    meter: &mut Meter,
) -> Result<Vec<ActionCount>, LoadError> {
    meter.stage = "replaying the draft".to_owned();
    let (_, seen) = rows.count(rows.stretches.iter());
    let mut played = replay(machine, rows)?;
    for round in 0..CORRECTIONS {
        // Within a few percent, the plain counts are worth more.
        let is_off = |(&seen, played): (&usize, &f64)| {
            (seen as f64 - played).abs() > 0.03 * seen as f64 + 0.5
        };
        if !meter.goes_on(round as f64 / CORRECTIONS as f64)
            || !seen.iter().zip(&played).any(is_off)
        {
            break;
        }
        for ((correction, &seen), played) in machine.corrections.iter_mut().zip(&seen).zip(played) {
            *correction = (*correction * (seen as f64 + 0.1) / (played + 0.1))
                .clamp(1.0 / MOST_CORRECTION, MOST_CORRECTION);
        }
        played = replay(machine, rows)?;
    }
    let count = |((action, seen), played)| ActionCount { action, seen, played };
    let mut counts = Vec::from_iter(rows.actions.iter().cloned().zip(seen).zip(played).map(count));
    counts.sort_by_key(|count| Reverse(count.seen));
    Ok(counts)
}

/// How often the engine plays each action, on average.
fn replay(machine: &Machine, rows: &Rows) -> Result<Vec<f64>, LoadError> {
    let mut options = kennel_dog::Options::default();
    options.freeze_weights();
    let file = BareFile::new(Source::new("b_draft", &writing::text(machine, rows)), &options)?;
    let each_time: usize = rows.stretches.iter().map(|stretch| stretch.rows.len() + 1).sum();
    let (times, mut summary) = ((ROWS_REPLAYED / each_time).clamp(1, 500), Summary::default());
    let mut count = |step: &Step, _: &_| summary.observe(step);
    for (stretch, seed) in (0..times).flat_map(|_| &rows.stretches).zip(0..) {
        let mut dog = Dog::of_file(&file, seed);
        for &(tick, noted) in &stretch.rows {
            if let Noted::Stimulus(stimulus) = noted {
                dog.advance(Tick(tick), &mut count);
                dog.send(&rows.stimuli[stimulus].into(), &mut count);
            }
        }
        dog.advance(Tick(stretch.ticks), &mut count);
    }
    let named = |(action, count): (Action, u64)| (action.name().replace(' ', ""), count as f64);
    let by_name = HashMap::from_iter(summary.actions().into_iter().map(named));
    Ok(rows.actions.iter().map(|name| by_name.get(name).unwrap_or(&0.0) / times as f64).collect())
}

/// There is no result for a sheet that cannot be cut, or after an interruption.
pub(super) fn hold_out(rows: &Rows, meter: &mut Meter) -> Option<HeldOut> {
    let by_session =
        rows.stretches.iter().any(|stretch| stretch.session != rows.stretches[0].session);
    let stretches = if by_session { rows.stretches.clone() } else { cut_up(&rows.stretches) };
    let (mut sums, mut actions, mut parts) = ([Prediction::default(); 2], 0.0, 0);
    for part in 0..PARTS {
        meter.stage = format!("testing on part {} of {PARTS}", part + 1);
        let (held, shown): (Vec<_>, Vec<_>) =
            stretches.iter().partition(|stretch| stretch.session % PARTS == part);
        if held.is_empty() || shown.is_empty() {
            continue;
        }
        parts += 1;
        let machine = Machine::new(rows, &shown, meter);
        let background = &machine.structure.background;
        for (context, spells) in structure::spells(&held, &machine.structure.roles, rows.window) {
            for (spell, action) in spells.iter().filter_map(|spell| Some((spell, spell.action?))) {
                let expected = machine.expected(machine.structure.group_of(context), spell);
                for (sum, expected) in sums.iter_mut().zip([expected, Default::default()]) {
                    let chances = predicted(expected, background);
                    let first =
                        (0..chances.len()).max_by(|&a, &b| chances[a].total_cmp(&chances[b]));
                    sum.right += f64::from(first == Some(action));
                    sum.bits -= chances[action].log2();
                }
                actions += 1.0;
            }
        }
    }
    let [draft, frequencies] =
        sums.map(|sum| Prediction { right: sum.right / actions, bits: sum.bits / actions });
    let is_tested = actions > 0.0 && !meter.is_interrupted;
    is_tested.then_some(HeldOut { parts, by_session, draft, frequencies })
}

/// One session as [`PARTS`] shorter ones, each of which begins with a stimulus where it can.
fn cut_up(stretches: &[Stretch]) -> Vec<Stretch> {
    let (all, mut done) = (stretches.iter().map(|stretch| stretch.rows.len()).sum::<usize>(), 0);
    let mut pieces = Vec::<Stretch>::new();
    for stretch in stretches {
        let has_stimuli = stretch.rows.iter().any(|(_, noted)| matches!(noted, Noted::Stimulus(_)));
        let (mut start, mut piece) =
            (0, Stretch { session: done * PARTS / all.max(1), rows: Vec::new(), ticks: 0 });
        for &(tick, noted) in &stretch.rows {
            let session = done * PARTS / all;
            if session != piece.session && (!has_stimuli || matches!(noted, Noted::Stimulus(_))) {
                let ended =
                    std::mem::replace(&mut piece, Stretch { session, rows: Vec::new(), ticks: 0 });
                pieces.push(Stretch { ticks: tick - std::mem::replace(&mut start, tick), ..ended });
            }
            piece.rows.push((tick - start, noted));
            done += 1;
        }
        pieces.push(Stretch { ticks: stretch.ticks.saturating_sub(start), ..piece });
    }
    pieces
}
