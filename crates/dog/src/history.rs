//! Time travel: a run that can be stepped, reversed, searched and changed in its past.
//!
//! A dog is deterministic, so its history is only its inputs. Any position is reached by playing
//! them again from the nearest of some periodic copies, which together take at most about 96 MiB.
//!
//! ```
//! use kennel_dog::history::{History, Recording};
//! use kennel_dog::{Dog, Options};
//! use kennel_ir::{EventKind, FileId, StateId, Tick};
//! use kennel_text::Source;
//!
//! let text = "State 0:\n if PAT then play WAG; goto 1\nState 1:\n if DONE then goto 0";
//! let dog = Dog::bare(Source::new("b_demo", text), &Options::default(), 0)?;
//! let mut history = History::new(dog, Recording::default());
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
mod inputs;
mod search;
mod snapshots;
mod timeline;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use kennel_ir::{Event, Step, Tick};

pub use self::breakpoint::Breakpoint;
use self::cursor::Cursor;
use self::inputs::{Edit, Inputs, Taken};
pub use self::inputs::{Input, Recording};
use self::snapshots::Snapshots;
use self::timeline::{Interrupted, Timeline};
pub use crate::reading::Reading;
use crate::{Dog, Observer, Summary};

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
    /// The [flag](History::interrupt_flag) was raised.
    Interrupted,
}

impl History {
    /// Stands before tick 0. The dog [keeps attempts](Dog::keep_attempts) from here on.
    pub fn new(dog: Dog, log: Recording) -> Self {
        let present = Cursor::start(dog);
        let timeline = Timeline {
            inputs: Inputs { log, edits: Vec::new() },
            snapshots: Snapshots::new(present.clone()),
            interrupt: Arc::default(),
        };
        Self { timeline, present, frontier: Tick::ZERO }
    }

    /// While this is true, long moves give up. The caller raises it and lowers it.
    pub fn interrupt_flag(&self) -> &Arc<AtomicBool> {
        &self.timeline.interrupt
    }

    /// The dog at the present position.
    pub fn dog(&self) -> &Dog {
        &self.present.dog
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
    pub fn log(&self) -> &Recording {
        &self.timeline.inputs.log
    }

    /// The inputs from the start to here, with their ticks.
    pub fn past(&self) -> impl Iterator<Item = (Tick, Input)> {
        let (inputs, mut taken) = (&self.timeline.inputs, Taken::default());
        (0..self.present.taken.total())
            .map(move |_| (inputs.next_tick(taken), inputs.take(&mut taken)))
    }

    /// The tick of the next input, if one lies ahead.
    pub fn next_input(&self) -> Option<Tick> {
        Some(self.timeline.inputs.next_tick(self.present.taken)).filter(|&it| it != Tick::NEVER)
    }

    /// Where the log ends. Without one, or once it is continued by hand, the furthest tick played.
    pub fn end(&self) -> Tick {
        self.timeline.inputs.log_end().unwrap_or(self.frontier)
    }

    /// How many inputs that were made by hand lie ahead. A new one here would replace them.
    pub fn edits_ahead(&self) -> usize {
        self.timeline.inputs.edits.len() - self.present.taken.edits
    }

    /// Goes on to just after the `count`th transition from here, past the end of the log if need be.
    pub fn forward(&mut self, count: u64, observer: Observer<'_>) -> Stop {
        let wanted = self.present.transitions().saturating_add(count);
        self.travel(|Self { timeline, present, .. }| {
            let (is_found, beats) = match count {
                0 => (true, present.beats),
                _ => timeline.scout(present, |cursor| cursor.transitions() >= wanted)?,
            };
            timeline.play_to(present, observer, |cursor| cursor.beats >= beats)?;
            if is_found {
                return Ok(Stop::Arrived);
            }
            timeline.play_through(present, timeline.inputs.end(), observer)?;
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

    /// Delivers an event in the present tick, after what is due by itself and before the rest of
    /// the log. What was done by hand later than this is forgotten; the log stays.
    pub fn send(&mut self, event: Event, observer: Observer<'_>) {
        self.edit(Input::Event(event));
        while self.edits_ahead() > 0 || !self.present.is_idle_through(self.present.now()) {
            self.beat(observer);
        }
    }

    /// Makes the next choice take this arc, counted from 0. It changes the future as
    /// [`send`](Self::send) does.
    pub fn force(&mut self, arc: usize) {
        self.edit(Input::Force { arc, after: self.transitions_this_tick() });
        self.beat(&mut |_, _| {});
    }

    /// Plays the same inputs to a new dog, as far as the present tick. `log` replaces the log.
    pub fn reload(&mut self, dog: Dog, log: Option<Recording>) -> Stop {
        let old = std::mem::replace(&mut self.present, Cursor::start(dog));
        let (now, mut taken) = (old.now(), old.taken);
        if let Some(log) = log {
            self.timeline.inputs.replace_log(log, &mut taken, now);
        }
        self.timeline.snapshots = Snapshots::new(self.present.clone());
        let within_tick = (!old.is_idle_through(now)).then_some((now, old.beats_in_tick));
        let is_there = |cursor: &Cursor| {
            let is_as_far = |old| (cursor.now(), cursor.beats_in_tick) >= old;
            cursor.taken.total() >= taken.total()
                && (cursor.is_idle_through(now) || within_tick.is_some_and(is_as_far))
        };
        self.travel(|Self { timeline, present, .. }| {
            timeline.play_to(present, &mut |_, _| {}, is_there)?;
            present.wait_until(now);
            Ok(Stop::Arrived)
        })
    }

    fn edit(&mut self, input: Input) {
        let Cursor { taken, beats, beats_in_tick, .. } = self.present;
        let (tick, edits) = (self.present.now(), &mut self.timeline.inputs.edits);
        edits.truncate(taken.edits);
        edits.push(Edit { input, tick, beats_in_tick, logged: taken.logged });
        self.timeline.snapshots.forget_after(beats);
        self.frontier = tick;
    }

    /// One beat of the present tick, which no interrupt can hold up.
    fn beat(&mut self, observer: Observer<'_>) {
        self.present.beat(&self.timeline.inputs, self.present.now(), observer);
        self.timeline.snapshots.offer(&self.present);
    }

    fn travel(&mut self, journey: impl FnOnce(&mut Self) -> Result<Stop, Interrupted>) -> Stop {
        let stop = journey(self).unwrap_or(Stop::Interrupted);
        self.frontier = self.frontier.max(self.present.now());
        stop
    }
}
