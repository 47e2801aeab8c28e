//! Time travel: a run that can be stepped, reversed, searched and changed in its past.
//!
//! A dog is deterministic, so its history is only its inputs. Any position is reached by playing
//! them again from the nearest of some periodic copies, which together take at most about 96 MiB.
//!
//! ```
//! use kennel_dog::history::History;
//! use kennel_dog::{Dog, Options, RecordedLog};
//! use kennel_ir::{EventKind, FileId, StateId, Tick};
//! use kennel_text::Source;
//!
//! let text = "State 0:\n if PAT then play WAG; goto 1\nState 1:\n if DONE then goto 0";
//! let dog = Dog::bare(Source::new("b_demo", text), &Options::default(), 0)?;
//! let mut history = History::new(dog, RecordedLog::default());
//!
//! history.seek(Tick(5));
//! history.send(EventKind::Pat.into(), &mut |_, _| {});
//! history.seek(Tick::HOUR);
//! history.back(1);
//! assert_eq!(history.dog().now(), Tick(5));
//! assert_eq!(history.dog().engine().state(FileId(0)), StateId(1));
//! # Ok::<(), kennel_dog::LoadError>(())
//! ```

mod breakpoint;
mod cursor;
mod difference;
mod interrupt;
mod moves;
mod search;
mod snapshots;
mod timeline;

use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use kennel_ir::{Event, Step, Tick};
use kennel_text::Diagnostic;

pub use self::breakpoint::Breakpoint;
use self::cursor::{Cursor, Edit};
pub use self::difference::Difference;
use self::interrupt::{Interrupt, Interrupted};
use self::snapshots::Snapshots;
use self::timeline::Timeline;
use crate::{Dog, Driver, Observer, RecordedLog, Summary};
pub use crate::{Input, Reading, RecordedLog as Recording};

/// A dog, a log, what has been done by hand, and a position among all that.
#[derive(Debug)]
pub struct History {
    timeline: Timeline,
    present: Cursor,
    /// The furthest tick that the present has been at, since the future last changed.
    frontier: Tick,
}

/// Why a move ended where it did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
    /// The [flag](History::interrupt_flag) was raised, or the [callback](History::interrupt_when) said so.
    Interrupted,
}

impl History {
    /// Stands before tick 0. The dog [keeps attempts](Dog::keep_attempts) from here on.
    pub fn new(dog: Dog, log: RecordedLog) -> Self {
        let present = Cursor::start(Driver::new(dog, log));
        let timeline = Timeline {
            edits: Vec::new(),
            snapshots: Snapshots::new(present.clone()),
            interrupt: Interrupt::default(),
        };
        Self { timeline, present, frontier: Tick::ZERO }
    }

    /// While this is true, long moves give up. The caller raises it and lowers it.
    pub fn interrupt_flag(&self) -> &Arc<AtomicBool> {
        &self.timeline.interrupt.flag
    }

    /// Whether the caller wants long work to stop, by the flag or the callback.
    pub fn is_interrupted(&self) -> bool {
        self.timeline.interrupt.is_raised(0)
    }

    /// Long moves call this every few thousand steps, and give up if it returns true. It serves a
    /// host that has no second thread to raise the [flag](Self::interrupt_flag).
    pub fn interrupt_when(
        &mut self,
        callback: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static,
    ) {
        self.timeline.interrupt.callback = Some(Arc::new(callback));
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

    /// The inputs from the start to here, with their ticks.
    pub fn past(&self) -> impl Iterator<Item = (Tick, Input)> {
        let (edits, mut cursor) = (&self.timeline.edits, self.timeline.snapshots.start().clone());
        (0..self.present.inputs())
            .map(move |_| (cursor.next_input(edits), cursor.take_input(edits)))
    }

    /// How many inputs lie behind the present position, of the log and by hand.
    pub fn inputs(&self) -> usize {
        self.present.inputs()
    }

    /// The tick of the next input, if one lies ahead.
    pub fn next_input(&self) -> Option<Tick> {
        Some(self.present.next_input(&self.timeline.edits)).filter(|&it| it != Tick::NEVER)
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

    /// Goes on to just after the `count`th transition from here, past the end of the log if need be.
    pub fn forward(&mut self, count: u64, observer: Observer<'_>) -> Stop {
        self.go_on(count, Cursor::transitions, observer)
    }

    /// Makes [`Move::Next`](crate::Move::Next) `count` times: as [`forward`](Self::forward), but an
    /// evolution counts too.
    pub fn step(&mut self, count: u64, observer: Observer<'_>) -> Stop {
        self.go_on(count, |cursor| cursor.nexts, observer)
    }

    fn go_on(&mut self, count: u64, counted: fn(&Cursor) -> u64, observer: Observer<'_>) -> Stop {
        let wanted = counted(&self.present).saturating_add(count);
        let end = self.log().end().max(self.timeline.edits.last().map(|edit| edit.tick));
        self.travel(|Self { timeline, present, .. }| {
            let (is_found, beats) = match count {
                0 => (true, present.beats),
                _ => timeline.look_ahead(present, |cursor| counted(cursor) >= wanted)?,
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
        self.travel(|Self { timeline, present, .. }| {
            timeline.play_through(present, tick.min(Tick::MAX), observer).map(|()| Stop::Arrived)
        })
    }

    /// Jumps to the end of `tick`, in either direction.
    pub fn seek(&mut self, tick: Tick) -> Stop {
        let nearest = self.timeline.snapshots.latest(|cursor| cursor.now() <= tick);
        if self.present.now() > tick || self.present.beats < nearest.beats {
            self.present = nearest.clone();
        }
        self.advance(tick, &mut |_, _| {})
    }

    /// Makes [`Move::Apply`](crate::Move::Apply) here, before the rest of the log. What was done by
    /// hand later than this is forgotten; the log stays. If it fails, nothing changes.
    pub fn apply(&mut self, input: Input, observer: Observer<'_>) -> Result<(), Diagnostic> {
        let is_immediate = input.is_immediate();
        self.edit(input, observer)?;
        while !is_immediate && !self.present.is_idle_through(self.present.now()) {
            self.beat(observer);
        }
        Ok(())
    }

    /// Makes [`Move::NextAfter`](crate::Move::NextAfter), and changes the future as
    /// [`apply`](Self::apply) does.
    pub fn step_after(&mut self, input: Input, observer: Observer<'_>) -> Result<Stop, Diagnostic> {
        let has_moved = self.edit(input, observer)?;
        Ok(self.step((!has_moved).into(), observer))
    }

    /// [Applies](Self::apply) an event.
    pub fn send(&mut self, event: Event, observer: Observer<'_>) {
        _ = self.apply(Input::Event(event), observer);
    }

    /// [Applies](Self::apply) a forced arc, counted from 0.
    pub fn force(&mut self, arc: usize) {
        _ = self.apply(Input::force(arc), &mut |_, _| {});
    }

    /// Plays the same inputs to a new dog, as far as the present tick. `log` replaces the log.
    pub fn reload(&mut self, dog: Dog, log: Option<RecordedLog>) -> Stop {
        let driver = match log {
            Some(log) => Driver::new(dog, log),
            None => self.present.driver.with_dog(dog),
        };
        let old = std::mem::replace(&mut self.present, Cursor::start(driver));
        // In a log that has changed, the edits and the present keep their places in time.
        let new_log = self.present.driver.log();
        let relocate = |logged, tick| old.driver.log().relocate(logged, tick, new_log);
        self.timeline.edits.iter_mut().for_each(|it| it.logged = relocate(it.logged, it.tick));
        let now = old.now();
        let inputs = relocate(old.driver.delivered(), now) + old.edits_taken;
        self.timeline.snapshots = Snapshots::new(self.present.clone());
        let within_tick = (!old.is_idle_through(now)).then_some((now, old.beats_in_tick));
        let is_there = |cursor: &Cursor| {
            let is_as_far = |old| (cursor.now(), cursor.beats_in_tick) >= old;
            cursor.inputs() >= inputs
                && (cursor.is_idle_through(now) || within_tick.is_some_and(is_as_far))
        };
        self.travel(|Self { timeline, present, .. }| {
            timeline.play_to(present, &mut |_, _| {}, is_there)?;
            present.wait_until(now);
            Ok(Stop::Arrived)
        })
    }

    /// Notes an input, and plays up to and including its beat. Returns whether that beat moved the dog.
    fn edit(&mut self, mut input: Input, observer: Observer<'_>) -> Result<bool, Diagnostic> {
        match &mut input {
            Input::Force { after, .. } => *after = self.transitions_this_tick(),
            Input::Set(_) => self.dog().clone().apply(&input, &mut |_, _| {})?,
            _ => {}
        }
        let Cursor { edits_taken, beats, beats_in_tick, .. } = self.present;
        let (tick, logged) = (self.present.now(), self.present.driver.delivered());
        self.timeline.edits.truncate(edits_taken);
        self.timeline.edits.push(Edit { input, tick, beats_in_tick, logged });
        self.timeline.snapshots.forget_after(beats);
        self.frontier = tick;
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
