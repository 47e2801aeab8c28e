use kennel_ir::{EventKind, EventName, Level, OwnWords};
use kennel_text::suggest;

use crate::Strictness;

/// How a file is read: how strictly, and which levels its guards may ask for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Dialect {
    /// What becomes of a line that is not understood.
    pub strictness: Strictness,
    /// The levels of the file's pack.
    pub levels: Vec<Level>,
    /// Whether a name that is neither a built-in event nor nearly a level passes for a level. This
    /// is for tools that do not run the file, and may not know its pack.
    pub takes_any_level: bool,
}

impl From<Strictness> for Dialect {
    fn from(strictness: Strictness) -> Self {
        Self { strictness, ..Self::default() }
    }
}

impl Dialect {
    /// For the files of a pack with these words.
    pub fn new(strictness: Strictness, words: &OwnWords) -> Self {
        Self { strictness, levels: words.levels().collect(), takes_any_level: false }
    }

    pub(crate) fn level(&self, word: &str) -> Option<Level> {
        word.parse().ok().or_else(|| {
            let event: EventName = word.parse().ok()?;
            let could_be = || event.kind() == EventKind::Other && self.nearest(word).is_none();
            let level = Level::own(event);
            (self.levels.contains(&level) || (self.takes_any_level && could_be())).then_some(level)
        })
    }

    pub(crate) fn nearest(&self, typed: &str) -> Option<&'static str> {
        let built_in = EventKind::NAMED.iter().filter_map(|&kind| Level::of(kind));
        suggest(typed, self.levels.iter().copied().chain(built_in).map(Level::name))
    }
}
