//! How long an owner takes over things: the section `[timing]`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use kennel_ir::Tick;
use kennel_pack::document;
use kennel_runtime::Delay;
use kennel_text::Source;
use serde::Deserialize;

/// The defaults, with a comment on each key.
pub(crate) const DEFAULTS: &str = include_str!("../owners/timing.toml");

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case", field_identifier)]
pub(crate) enum Wait {
    Turn,
    ShortestPlay,
    SoonestReaction,
    LatestReaction,
    LongestView,
    Drill,
    Ball,
    Dock,
    Pause,
    Fall,
    Sight,
}

pub(crate) type WrittenTiming = BTreeMap<Wait, Delay>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing([Tick; Wait::Sight as usize + 1]);

impl Default for Timing {
    fn default() -> Self {
        static READ: LazyLock<BTreeMap<String, WrittenTiming>> = LazyLock::new(|| {
            document::read(&Source::new("timing.toml", DEFAULTS)).expect("the defaults are sound")
        });
        READ.values().fold(Self(Default::default()), Self::with)
    }
}

impl Timing {
    pub(crate) fn with(mut self, written: &WrittenTiming) -> Self {
        written.iter().for_each(|(&wait, time)| self.0[wait as usize] = time.ticks());
        self
    }

    pub(crate) fn of(&self, wait: Wait) -> Tick {
        self.0[wait as usize]
    }
}
