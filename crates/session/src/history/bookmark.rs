//! Returning to a position: with another dog, or in another process.

use kennel_dog::Dog;
use kennel_ir::Tick;
use serde::{Deserialize, Serialize};

use super::cursor::{Cursor, Edit};
use super::snapshots::Snapshots;
use super::{Change, History, Stop};
use crate::{Driver, RecordedLog};

/// All of a [`History`] but its dog and its log.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bookmark {
    edits: Vec<Edit>,
    present: Position,
    frontier: Tick,
}

/// A place in a run that still means something once the files have changed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Position {
    tick: Tick,
    /// How many events of the log, and how many edits, lie behind it.
    logged: usize,
    edits: usize,
    /// How many beats its tick has had, unless the tick is played out.
    beats_in_tick: Option<u32>,
}

impl Default for Position {
    fn default() -> Self {
        Self { tick: Tick::ZERO, logged: 0, edits: 0, beats_in_tick: Some(0) }
    }
}

impl Position {
    fn of(cursor: &Cursor) -> Self {
        let tick = cursor.now();
        let beats_in_tick = (!cursor.is_idle_through(tick)).then_some(cursor.beats_in_tick);
        Self { tick, logged: cursor.driver.delivered(), edits: cursor.edits_taken, beats_in_tick }
    }

    fn is_reached_by(self, cursor: &Cursor) -> bool {
        let is_as_far = |beats| (cursor.now(), cursor.beats_in_tick) >= (self.tick, beats);
        cursor.driver.delivered() >= self.logged
            && cursor.edits_taken >= self.edits
            && (cursor.is_idle_through(self.tick) || self.beats_in_tick.is_some_and(is_as_far))
    }
}

impl Bookmark {
    /// The start of a run, just after `change` if there is one.
    pub fn at_start(change: Option<Change>) -> Self {
        let edit = |change| Edit { change, tick: Tick::ZERO, beats_in_tick: 0, logged: 0 };
        let edits = Vec::from_iter(change.map(edit));
        let present = Position { edits: edits.len(), ..Position::default() };
        Self { edits, present, frontier: Tick::ZERO }
    }
}

impl History {
    /// What has been done by hand, the present position, and how far the run has been played.
    pub fn bookmark(&self) -> Bookmark {
        let (edits, present) = (self.timeline.edits.clone(), Position::of(&self.present));
        Bookmark { edits, present, frontier: self.frontier }
    }

    /// Replaces all that a [`bookmark`](Self::bookmark) holds.
    pub fn return_to(&mut self, bookmark: Bookmark) -> Stop {
        (self.timeline.edits, self.frontier) = (bookmark.edits, bookmark.frontier);
        self.play_anew(self.timeline.snapshots.start().clone(), bookmark.present)
    }

    /// Plays the same inputs to a new dog, as far as the present tick. `log` replaces the log.
    pub fn reload(&mut self, dog: Dog, log: Option<RecordedLog>) -> Stop {
        let old = &self.present;
        let driver = match log {
            Some(log) => Driver::new(dog, log),
            None => old.driver.with_dog(dog),
        };
        // In a log that has changed, the edits and the present keep their places in time.
        let relocate = |logged, tick| old.driver.log().relocate(logged, tick, driver.log());
        for edit in &mut self.timeline.edits {
            edit.logged = relocate(edit.logged, edit.tick);
        }
        let mut position = Position::of(old);
        position.logged = relocate(position.logged, position.tick);
        self.play_anew(Cursor::start(driver), position)
    }

    fn play_anew(&mut self, start: Cursor, position: Position) -> Stop {
        self.timeline.snapshots = Snapshots::new(start.clone());
        (self.present, self.revision) = (start, self.revision + 1);
        let (tick, is_there) =
            (position.tick.min(Tick::MAX), |cursor: &Cursor| position.is_reached_by(cursor));
        self.travel(|Self { timeline, present, .. }| {
            if !is_there(present) {
                timeline.play(present, tick, &mut |_, _| {}, is_there)?;
            }
            present.wait_until(tick);
            Ok(Stop::Arrived)
        })
    }
}
