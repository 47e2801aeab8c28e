//! Plays a log and other inputs into a dog, a transition at a time.

use std::fmt;
use std::sync::Arc;

use kennel_dog::{Dog, Input};
use kennel_ir::{Step, Tick};
use kennel_pack::Repertoire;
use kennel_text::Diagnostic;

use crate::RecordedLog;

/// A dog on its way through a log. The debugger, scenarios and the report all drive their dog with
/// one. A clone shares the log, and is otherwise independent.
///
/// ```
/// use kennel_dog::{Dog, Input, Options};
/// use kennel_session::{Driver};
/// use kennel_ir::{EventName, FileId, StateId, Tick, TimedEvent};
///
/// let text = "if PAT then\n [50%] goto 1\n [50%] goto 2";
/// let dog = Dog::bare(kennel_text::Source::new("b_demo", text), &Options::default(), 0)?;
/// let pat = TimedEvent { tick: Tick(5), event: EventName::new("PAT").into() };
/// let mut driver = Driver::new(dog, [pat].into_iter().collect());
///
/// driver.apply(&Input::force(1), &mut ()).unwrap();
/// assert!(driver.step(Tick::HOUR, &mut ()));
/// assert_eq!((driver.dog().now(), driver.dog().engine().state(FileId(0))), (Tick(5), StateId(2)));
/// # Ok::<(), kennel_dog::LoadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Driver {
    pub(crate) dog: Dog,
    log: Arc<RecordedLog>,
    delivered: usize,
}

/// Looks on while a [`Driver`] works.
pub trait Watcher {
    /// Is handed every step, with the files that its numbers belong to.
    fn step(&mut self, _step: &Step, _repertoire: &Repertoire) {}
    /// Is shown the dog after each input, transition and evolution, and when time has passed.
    fn look(&mut self, _dog: &Dog) {}
}

impl Watcher for () {}

/// One line of a session. The debugger and scenarios have a command for each, with one meaning.
#[derive(Clone, Debug, PartialEq)]
pub enum Move {
    /// Time passes to the end of this tick.
    Until(Tick),
    /// Time passes until just after the next transition or evolution.
    Next,
    /// An input is applied. Unless it [is immediate](Input::is_immediate), its tick is played out.
    Apply(Input),
    /// An input is applied, and then comes a [`Next`](Self::Next).
    NextAfter(Input),
}

/// As the debugger and scenarios read it.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Until(tick) => write!(f, "until {}", tick.0),
            Self::Next => f.write_str("next"),
            Self::Apply(input) => input.fmt(f),
            Self::NextAfter(input) => write!(f, "next {input}"),
        }
    }
}

impl Driver {
    /// Stands before the log's first event.
    pub fn new(dog: Dog, log: RecordedLog) -> Self {
        Self { dog, log: log.into(), delivered: 0 }
    }

    /// The dog.
    #[inline]
    pub fn dog(&self) -> &Dog {
        &self.dog
    }

    /// The log.
    pub fn log(&self) -> &RecordedLog {
        &self.log
    }

    /// How many of the log's events the dog has had.
    pub fn delivered(&self) -> usize {
        self.delivered
    }

    /// Starts the dog's generator again.
    pub fn reseed(&mut self, seed: u64) {
        self.dog.reseed(seed);
    }

    /// As [`Dog::apply`]: the input comes before those events of the log that are still to come.
    pub fn apply(&mut self, input: &Input, watcher: &mut dyn Watcher) -> Result<(), Diagnostic> {
        let applied = self.dog.apply(input, &mut |step, files| watcher.step(step, files));
        watcher.look(&self.dog);
        applied
    }

    /// Plays the log until just after the next transition or evolution, and returns true; or else to
    /// the end of tick `until`, and returns false.
    pub fn step(&mut self, until: Tick, watcher: &mut dyn Watcher) -> bool {
        loop {
            let next = self.next_tick();
            let has_moved =
                self.dog.step(next.min(until), &mut |step, files| watcher.step(step, files));
            watcher.look(&self.dog);
            if has_moved || next > until || next == Tick::NEVER {
                return has_moved;
            }
            let event = self.take_event();
            // Only an assignment can fail.
            _ = self.apply(&event, watcher);
        }
    }

    /// Plays the log to the end of tick `until`.
    pub fn advance(&mut self, until: Tick, watcher: &mut dyn Watcher) {
        while self.step(until, watcher) {}
    }

    /// Another dog, before the first event of the same log.
    pub(crate) fn with_dog(&self, dog: Dog) -> Self {
        Self { dog, log: Arc::clone(&self.log), delivered: 0 }
    }

    /// The tick of the log's next event; [`Tick::NEVER`] after the last.
    pub(crate) fn next_tick(&self) -> Tick {
        self.log.entries.get(self.delivered).map_or(Tick::NEVER, |entry| entry.tick)
    }

    /// The log's next event, of which there must be one.
    pub(crate) fn take_event(&mut self) -> Input {
        self.delivered += 1;
        Input::Event(self.log.entries[self.delivered - 1].event.clone())
    }
}
