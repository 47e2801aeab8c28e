use std::ops::Sub;

use kennel_dog::Dog;
use kennel_ir::{Action, Symbol, Tick, TimedEvent};
use kennel_learning::Evolution;

use crate::counts::Counts;

/// A time in a simulated life, or a stretch of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Age {
    /// By the calendar.
    pub elapsed: Tick,
    /// Of that, the time switched on.
    pub on: Tick,
    /// Of that, the time at play.
    pub play: Tick,
}

impl Sub for Age {
    type Output = Self;

    fn sub(self, earlier: Self) -> Self {
        Self {
            elapsed: self.elapsed - earlier.elapsed,
            on: self.on - earlier.on,
            play: self.play - earlier.play,
        }
    }
}

/// One simulated life.
#[derive(Clone, Debug)]
pub struct Life {
    /// The dog at the end.
    pub dog: Dog,
    /// One for each personality that it had, in order. There is at least one.
    pub chapters: Vec<Chapter>,
    /// How long it took.
    pub age: Age,
    /// Whether it became what it was being raised to be, rather than stopped growing or became something else.
    pub is_complete: bool,
    /// Every event that it was sent. Replayed on the same dog with the same seed, they give this life.
    pub log: Vec<TimedEvent>,
}

/// A dog's time with one personality.
#[derive(Clone, Debug)]
pub struct Chapter {
    /// The personality.
    pub personality: Symbol,
    /// When it began.
    pub began: Age,
    /// How long it lasted.
    pub lasted: Age,
    /// What began it, unless it is the first.
    pub evolution: Option<Evolution>,
    /// The touches that moved a weight.
    pub lessons: u64,
    pub(crate) actions: Counts<Action>,
}

impl Life {
    /// The personality that it began with, and the one with which it entered each later stage.
    pub fn path(&self) -> impl Iterator<Item = &Chapter> {
        let is_first_of_stage =
            |chapter: &&Chapter| chapter.evolution.as_ref().is_none_or(|it| it.new_stage);
        self.chapters.iter().filter(is_first_of_stage)
    }

    /// What it ended as.
    pub fn personality(&self) -> Symbol {
        self.chapters[self.chapters.len() - 1].personality
    }
}

impl Chapter {
    pub(crate) fn new(personality: Symbol, began: Age, evolution: Option<Evolution>) -> Self {
        let (lasted, lessons, actions) = Default::default();
        Self { personality, began, lasted, evolution, lessons, actions }
    }

    /// The actions that its body finished, and how often, commonest first.
    pub fn action_counts(&self) -> Vec<(Action, u64)> {
        self.actions.commonest_first().into_iter().map(|(&action, times)| (action, times)).collect()
    }
}
