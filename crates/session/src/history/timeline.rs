//! The one sequence of beats that the inputs give, and how to reach any part of it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use kennel_dog::Observer;
use kennel_ir::Tick;

use super::breakpoint::Watch;
use super::cursor::{Cursor, Edit};
use super::snapshots::Snapshots;

/// The caller wants the move to stop.
pub(super) struct Interrupted;

#[derive(Debug)]
pub(super) struct Timeline {
    pub(super) edits: Vec<Edit>,
    pub(super) snapshots: Snapshots,
    pub(super) interrupt: Arc<AtomicBool>,
}

impl Timeline {
    /// Plays until a beat after which `is_there`, and returns true; or else through the last beat
    /// of tick `until`, and returns false.
    pub(super) fn play(
        &mut self,
        cursor: &mut Cursor,
        until: Tick,
        observer: Observer<'_>,
        mut is_there: impl FnMut(&Cursor) -> bool,
    ) -> Result<bool, Interrupted> {
        while cursor.beat(&self.edits, until, observer).is_some() {
            self.snapshots.offer(cursor);
            if is_there(cursor) {
                return Ok(true);
            }
            if self.interrupt.load(Ordering::Relaxed) {
                return Err(Interrupted);
            }
        }
        Ok(false)
    }

    /// Plays to the end of `tick`.
    pub(super) fn play_through(
        &mut self,
        cursor: &mut Cursor,
        tick: Tick,
        observer: Observer<'_>,
    ) -> Result<(), Interrupted> {
        self.play_or_break(cursor, tick, Watch::new(&[], cursor), observer).map(drop)
    }

    /// Plays to the end of `tick`, unless a breakpoint is hit before. Returns the index of that.
    pub(super) fn play_or_break(
        &mut self,
        cursor: &mut Cursor,
        tick: Tick,
        mut watch: Watch,
        observer: Observer<'_>,
    ) -> Result<Option<usize>, Interrupted> {
        let mut hit = None;
        self.play(cursor, tick, observer, |cursor| {
            hit = watch.check(cursor);
            hit.is_some()
        })?;
        if hit.is_none() {
            cursor.wait_until(tick);
        }
        Ok(hit)
    }

    /// Plays to the first position that `is_there`, which may be this one.
    pub(super) fn play_to(
        &mut self,
        cursor: &mut Cursor,
        observer: Observer<'_>,
        is_there: impl Fn(&Cursor) -> bool,
    ) -> Result<(), Interrupted> {
        if !is_there(cursor) {
            self.play(cursor, Tick::MAX, observer, is_there)?;
        }
        Ok(())
    }

    /// The first position that `is_there`, which must stay true from then on.
    pub(super) fn find(
        &mut self,
        is_there: impl Fn(&Cursor) -> bool,
    ) -> Result<Cursor, Interrupted> {
        let mut cursor = self.snapshots.latest(|cursor| !is_there(cursor)).clone();
        self.play_to(&mut cursor, &mut |_, _| {}, is_there)?;
        Ok(cursor)
    }

    /// Looks ahead on a copy. Returns whether it came to a position that `is_there`, and the
    /// number of that beat or else of the last transition.
    pub(super) fn look_ahead(
        &mut self,
        from: &Cursor,
        mut is_there: impl FnMut(&Cursor) -> bool,
    ) -> Result<(bool, u64), Interrupted> {
        let (mut look_ahead, mut transitions, mut last_move) =
            (from.clone(), from.transitions(), from.beats);
        let is_found = self.play(&mut look_ahead, Tick::MAX, &mut |_, _| {}, |cursor| {
            if cursor.transitions() > transitions {
                (transitions, last_move) = (cursor.transitions(), cursor.beats);
            }
            is_there(cursor)
        })?;
        Ok((is_found, if is_found { look_ahead.beats } else { last_move }))
    }
}
