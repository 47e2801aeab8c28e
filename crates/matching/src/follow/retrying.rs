//! When every run fails, goes back a little and tries again: with more room, if runs were dropped
//! for want of it, and with an eye on the note that none explains. The rest of the sheet is not
//! followed again, so the time stays linear in its length.

use std::ops::Range;

use kennel_ir::Tick;

use super::Follower;
use super::runs::Runs;
use crate::mismatch::MismatchBuilder;

/// Checkpoints are at least this far apart, in ticks and in notes.
const TICKS_APART: Tick = Tick(200);
const NOTES_APART: usize = 4;

/// All that changes as a pass goes on, just before a tick.
#[derive(Clone)]
pub(super) struct Checkpoint {
    pub(super) runs: Runs,
    now: Tick,
    open_rows: [Range<usize>; 2],
    gap: usize,
    log_units: [f64; 2],
    /// The last of the result's `reached`, from the first open note on.
    reached: Vec<f64>,
}

/// A failure that is being looked into.
#[derive(Clone, Copy)]
pub(super) struct Retry {
    pub(super) note: usize,
    pub(super) tick: Tick,
}

impl Follower<'_, '_> {
    /// Keeps the last two, so that the older is never just before a failure.
    pub(super) fn make_checkpoint(&mut self) {
        let first_open = self.open_notes.start;
        let is_due = self.checkpoints.last().is_none_or(|last| {
            self.now >= last.now + TICKS_APART
                && first_open >= last.open_rows[1].start + NOTES_APART
        });
        if is_due {
            self.checkpoints.drain(..self.checkpoints.len().saturating_sub(1));
            self.checkpoints.push(Checkpoint {
                runs: self.runs.clone(),
                now: self.now,
                open_rows: [self.open_stimuli.clone(), self.open_notes.clone()],
                gap: self.gap,
                log_units: self.log_units,
                reached: self.result.reached[first_open..].to_vec(),
            });
        }
    }

    /// After the last run has failed, goes back and returns true. If that was tried for this note
    /// already, it records the failure.
    pub(super) fn retry(&mut self) -> bool {
        let (notes, reached) = (&self.study.sheet.notes, self.result.reached.len());
        // A later note may have been taken out of its order.
        let overdue =
            self.open_notes.clone().find(|&note| notes[note].to == self.now && note < reached);
        let note = overdue.filter(|_| self.study.options.slack() > Tick::ZERO).unwrap_or(reached);
        if let Some(tried) = self.retry.filter(|tried| tried.note >= note) {
            let note = self.session.notes.contains(&tried.note).then_some(tried.note);
            self.result.failure = Some(std::mem::take(&mut self.mismatch).build(self.study, note));
            return false;
        }
        (self.retry, self.mismatch) =
            (Some(Retry { note, tick: self.now }), MismatchBuilder::default());
        self.checkpoints.truncate(1);
        let Checkpoint { runs, now, open_rows, gap, log_units, reached } =
            self.checkpoints[0].clone();
        self.result.reached.truncate(open_rows[1].start);
        self.result.reached.extend(reached);
        [self.open_stimuli, self.open_notes] = open_rows;
        (self.runs, self.now, self.gap, self.log_units) = (runs, now, gap, log_units);
        (self.floor, self.cut) = (0.0, 0.0);
        true
    }

    /// The note that is being looked into.
    pub(super) fn failed_note(&self) -> Option<usize> {
        self.retry.filter(|retry| self.now <= retry.tick).map(|retry| retry.note)
    }
}
