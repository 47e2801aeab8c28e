//! Time travel: a run that can be stepped, reversed, searched and changed in its past.
//!
//! A dog is deterministic, so its history is only its inputs. Any position is reached by playing
//! them again from the nearest of some periodic copies, which together take at most about 96 MiB.
//!
//! ```
//! use kennel_session::history::History;
//! use kennel_dog::{Dog, Input, Options};
//! use kennel_session::{RecordedLog};
//! use kennel_ir::{EventName, FileId, StateId, Tick};
//! use kennel_text::Source;
//!
//! let text = "State 0:\n if PAT then play WAG; goto 1\nState 1:\n if DONE then goto 0";
//! let dog = Dog::bare(Source::new("b_demo", text), &Options::default(), 0)?;
//! let mut history = History::new(dog, RecordedLog::default());
//!
//! history.seek(Tick(5));
//! history.apply(Input::Event(EventName::new("PAT").into()).into(), &mut |_, _| {}).unwrap();
//! history.seek(Tick::HOUR);
//! history.back(1);
//! assert_eq!(history.dog().now(), Tick(5));
//! assert_eq!(history.dog().engine().state(FileId(0)), StateId(1));
//! # Ok::<(), kennel_dog::LoadError>(())
//! ```

mod bookmark;
mod breakpoint;
mod change;
mod cursor;
mod difference;
mod moves;
mod search;
mod snapshots;
mod timeline;

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use kennel_dog::{Dog, Forced, Input, Observer, Summary};
use kennel_ir::{PatternId, Step, Tick};
use kennel_pack::Repertoire;
use kennel_text::Diagnostic;

pub use self::bookmark::Bookmark;
pub use self::breakpoint::Breakpoint;
pub use self::change::{ArcName, Change};
use self::cursor::{Cursor, Edit};
pub use self::difference::Difference;
use self::snapshots::Snapshots;
use self::timeline::{Interrupted, Timeline};
use crate::{Driver, RecordedLog};

/// A dog, a log, what has been done by hand, and a position among all that.
#[derive(Debug)]
pub struct History {
    timeline: Timeline,
    present: Cursor,
    /// The furthest tick that the present has been at, since the future last changed.
    frontier: Tick,
    revision: u64,
}

/// Why a move ended where it did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It went as far as it was asked to.
    Arrived,
    /// It hit the breakpoint with this index.
    Hit(usize),
    /// There is nothing before this.
    Start,
    /// The log, or what has been played by hand, ends here.
    End,
    /// No transition will come without a further event.
    AtRest,
    /// It did not move, since the dog goes on by itself without hitting a breakpoint.
    OutOfReach {
        /// How far it looked.
        searched_to: Tick,
    },
    /// The [flag](History::interrupt_flag) was raised.
    Interrupted,
}

impl History {
    /// Stands before tick 0. The dog [keeps attempts](Dog::keep_attempts) from here on.
    pub fn new(dog: Dog, log: RecordedLog) -> Self {
        let present = Cursor::start(Driver::new(dog, log));
        let timeline = Timeline {
            edits: Vec::new(),
            snapshots: Snapshots::new(present.clone()),
            interrupt: Arc::default(),
        };
        Self { timeline, present, frontier: Tick::ZERO, revision: 0 }
    }

    /// While this is true, long moves give up. The caller raises it and lowers it.
    pub fn interrupt_flag(&self) -> &Arc<AtomicBool> {
        &self.timeline.interrupt
    }

    /// Whether the caller wants long work to stop.
    pub fn is_interrupted(&self) -> bool {
        self.timeline.interrupt.load(Ordering::Relaxed)
    }

    /// The dog before tick 0.
    pub fn first_dog(&self) -> &Dog {
        self.timeline.snapshots.start().driver.dog()
    }

    /// The dog at the present position.
    pub fn dog(&self) -> &Dog {
        self.present.driver.dog()
    }

    /// The totals from the start to here.
    pub fn summary(&self) -> &Summary {
        &self.present.trail.summary
    }

    /// The latest transition, unless the dog has evolved since.
    pub fn last_transition(&self) -> Option<&Step> {
        self.present.trail.last_transition.as_ref()
    }

    /// How many transitions the present tick has had so far.
    pub fn transitions_this_tick(&self) -> u64 {
        self.present.trail.transitions_in(self.present.now())
    }

    /// The log.
    pub fn log(&self) -> &RecordedLog {
        self.present.driver.log()
    }

    /// The pattern that made the latest choice, unless the dog has evolved since.
    pub fn last_choice(&self) -> Option<PatternId> {
        self.present.trail.last_choice
    }

    /// Which arcs were open when a pattern with guards on its arcs last fired, if it has.
    pub fn open_arcs(&self, pattern: PatternId) -> Option<&[bool]> {
        self.present.trail.open_arcs.get(&pattern).map(Vec::as_slice)
    }

    /// The force that has yet to apply, if there is one.
    pub fn waiting_force(&self) -> Option<Change> {
        let next_choice = || {
            Some(Change::Input(match self.dog().forced()? {
                Forced::Arc(arc) => Input::force(*arc),
                Forced::Action(action) => Input::ForceAction(action.as_ref().clone()),
            }))
        };
        self.present.forced_arc.clone().map(Change::ForceArc).or_else(next_choice)
    }

    /// What has been done from the start to here, by the log and by hand, with the ticks.
    pub fn past(&self) -> impl Iterator<Item = (Tick, Change)> {
        let (edits, mut cursor) = (&self.timeline.edits, self.timeline.snapshots.start().clone());
        std::iter::from_fn(move || {
            let is_behind = cursor.inputs() < self.present.inputs();
            is_behind.then(|| (cursor.next_input(edits), cursor.take_input(edits)))
        })
    }

    /// Grows whenever the run becomes another, by a change or a reload.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The furthest tick that the present has been at, since the future last changed.
    pub fn frontier(&self) -> Tick {
        self.frontier
    }

    /// Whether anything that has been played, or is due in this tick, lies ahead.
    pub fn is_behind(&self) -> bool {
        let now = self.present.now();
        now < self.frontier || self.edits_ahead() > 0 || !self.present.is_idle_through(now)
    }

    /// Looks at the history as it is at the end of its [frontier](Self::frontier), and moves nothing.
    pub fn at_frontier<T>(&mut self, look: impl FnOnce(&Self) -> T) -> T {
        let present = self.present.clone();
        self.seek(self.frontier);
        let seen = look(self);
        self.present = present;
        seen
    }

    /// The tick of the next input, if one lies ahead.
    pub fn next_input(&self) -> Option<Tick> {
        Some(self.present.next_input(&self.timeline.edits)).filter(|&tick| tick != Tick::NEVER)
    }

    /// Where the log ends. Without one, or once it is continued by hand, the furthest tick played.
    pub fn end(&self) -> Tick {
        self.log_end().unwrap_or(self.frontier)
    }

    /// Where the log ends, unless it has been continued by hand.
    fn log_end(&self) -> Option<Tick> {
        let last = self.timeline.edits.last();
        self.log().end().filter(|_| last.is_none_or(|edit| edit.logged < self.log().events()))
    }

    /// How many inputs that were made by hand lie ahead. A new one here would replace them.
    pub fn edits_ahead(&self) -> usize {
        self.timeline.edits.len() - self.present.edits_taken
    }

    /// Makes [`Move::Next`](crate::Move::Next) `count` times: it goes on to just after that many
    /// transitions or evolutions, past the end of the log if need be.
    pub fn step(&mut self, count: u64, observer: Observer<'_>) -> Stop {
        let wanted = self.present.nexts.saturating_add(count);
        let end = self.log().end().max(self.timeline.edits.last().map(|edit| edit.tick));
        self.travel(|Self { timeline, present, .. }| {
            let (is_found, beats) = match count {
                0 => (true, present.beats),
                _ => timeline.look_ahead(present, |cursor| cursor.nexts >= wanted)?,
            };
            timeline.play_to(present, observer, |cursor| cursor.beats >= beats)?;
            if is_found {
                return Ok(Stop::Arrived);
            }
            timeline.play_through(present, end.unwrap_or_default(), observer)?;
            Ok(Stop::AtRest)
        })
    }

    /// Undoes `count` transitions, and stops just after the one before them, or at the start.
    pub fn back(&mut self, count: u64) -> Stop {
        let wanted = self.present.transitions().saturating_sub(count);
        self.travel(|history| {
            history.present = history.timeline.find(|cursor| cursor.transitions() >= wanted)?;
            Ok(if wanted == 0 { Stop::Start } else { Stop::Arrived })
        })
    }

    /// Goes back to before tick 0.
    pub fn rewind(&mut self) -> Stop {
        self.back(u64::MAX)
    }

    /// Plays on to the end of `tick`, if that lies ahead.
    pub fn advance(&mut self, tick: Tick, observer: Observer<'_>) -> Stop {
        self.advance_or_break(tick, &[], observer)
    }

    /// Jumps to the end of `tick`, in either direction.
    pub fn seek(&mut self, tick: Tick) -> Stop {
        let nearest = self.timeline.snapshots.latest(|cursor| cursor.now() <= tick);
        if self.present.now() > tick || self.present.beats < nearest.beats {
            self.present = nearest.clone();
        }
        self.advance(tick, &mut |_, _| {})
    }

    /// Jumps to just after the `count`th of the steps of `tick` that are `counted`, or as soon after
    /// it as the dog can stop.
    pub fn seek_step(
        &mut self,
        tick: Tick,
        count: usize,
        counted: impl Fn(&Step, &Repertoire) -> bool,
    ) -> Stop {
        self.present = self.timeline.snapshots.latest(|cursor| cursor.now() < tick).clone();
        let seen = Cell::new(0);
        let observer = &mut |step: &Step, files: &Repertoire| {
            seen.set(seen.get() + usize::from(step.tick == tick && counted(step, files)));
        };
        self.travel(|Self { timeline, present, .. }| {
            timeline.play(present, tick, observer, |_| seen.get() >= count)?;
            Ok(Stop::Arrived)
        })
    }

    /// Makes a change here, before the rest of the log, as [`Move::Apply`](crate::Move::Apply) does.
    /// What was done by hand later than this is forgotten; the log stays. If it fails, nothing changes.
    pub fn apply(&mut self, change: Change, observer: Observer<'_>) -> Result<(), Diagnostic> {
        let is_immediate = change.is_immediate();
        self.edit(change, observer)?;
        while !is_immediate && !self.present.is_idle_through(self.present.now()) {
            self.beat(observer);
        }
        Ok(())
    }

    /// Makes [`Move::NextAfter`](crate::Move::NextAfter), and changes the future as
    /// [`apply`](Self::apply) does.
    pub fn step_after(&mut self, input: Input, observer: Observer<'_>) -> Result<Stop, Diagnostic> {
        let has_moved = self.edit(input.into(), observer)?;
        Ok(self.step((!has_moved).into(), observer))
    }

    /// Notes a change, and plays up to and including its beat. Returns whether that beat moved the dog.
    fn edit(&mut self, mut change: Change, observer: Observer<'_>) -> Result<bool, Diagnostic> {
        match &mut change {
            Change::Input(Input::Force { after, .. }) => *after = self.transitions_this_tick(),
            Change::Input(input @ Input::Set(_)) => {
                self.dog().clone().apply(input, &mut |_, _| {})?
            }
            _ => {}
        }
        let Cursor { edits_taken, beats, beats_in_tick, .. } = self.present;
        let (tick, logged) = (self.present.now(), self.present.driver.delivered());
        self.timeline.edits.truncate(edits_taken);
        self.timeline.edits.push(Edit { change, tick, beats_in_tick, logged });
        self.timeline.snapshots.forget_after(beats);
        (self.frontier, self.revision) = (tick, self.revision + 1);
        loop {
            let has_moved = self.beat(observer);
            if self.edits_ahead() == 0 {
                return Ok(has_moved);
            }
        }
    }

    /// One beat of the present tick, which no interrupt can hold up. Returns whether the dog moved.
    fn beat(&mut self, observer: Observer<'_>) -> bool {
        let beat = self.present.beat(&self.timeline.edits, self.present.now(), observer);
        self.timeline.snapshots.offer(&self.present);
        beat.is_some_and(|beat| beat.has_moved)
    }

    fn travel(&mut self, journey: impl FnOnce(&mut Self) -> Result<Stop, Interrupted>) -> Stop {
        let stop = journey(self).unwrap_or(Stop::Interrupted);
        self.frontier = self.frontier.max(self.present.now());
        stop
    }
}
