use std::mem;

use foldhash::HashMap;
use kennel_ir::StateId;

/// What a file holds besides its table: comments, a title, skipped lines. Each is tied to the
/// statement that it stands above or beside, so that it moves with it.
#[derive(Default)]
pub(crate) struct Remarks<'a> {
    is_kept: bool,
    /// Whole lines since the last statement. An empty one stands for a run of blank lines.
    waiting: Vec<&'a str>,
    /// Whether a line that is waiting is more than a comment, and so must not move.
    is_pinned: bool,
    tied: HashMap<Anchor, Remark<'a>>,
}

/// A statement that remarks are tied to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Anchor {
    Header(StateId),
    Timeout(StateId),
    /// A pattern or an arc, by its line.
    Line(u32),
}

#[derive(Default)]
pub(crate) struct Remark<'a> {
    pub(crate) above: Vec<&'a str>,
    pub(crate) beside: &'a str,
}

impl<'a> Remarks<'a> {
    /// Keeps nothing, and costs nothing.
    pub(crate) fn ignored() -> Self {
        Self::default()
    }

    pub(crate) fn kept() -> Self {
        Self { is_kept: true, ..Self::default() }
    }

    /// Keeps a comment line, or a blank one.
    pub(crate) fn comment(&mut self, text: &'a str) {
        if self.is_kept && !(text.is_empty() && self.waiting.last() == Some(&"")) {
            self.waiting.push(text);
        }
    }

    /// Keeps a line that was skipped.
    pub(crate) fn skipped(&mut self, text: &'a str) {
        self.comment(text);
        self.is_pinned = true;
    }

    /// Ties the waiting lines, and the comment `beside` it, to a statement.
    #[inline]
    pub(crate) fn tie(&mut self, anchor: Anchor, beside: &'a str) {
        if !self.is_kept {
            return;
        }
        // A timeout moves to the top of its state.
        let stay = matches!(anchor, Anchor::Timeout(_)) && self.is_pinned;
        let above = if stay { Vec::new() } else { self.take_waiting() };
        if !beside.is_empty() || above.iter().any(|line| !line.is_empty()) {
            self.tied.insert(anchor, Remark { above, beside });
        }
    }

    /// Turns the latest statement into a skipped line after all.
    pub(crate) fn untie(&mut self, anchor: Anchor, text: &'a str) {
        let since = self.take_waiting();
        self.waiting = self.take(anchor).above;
        self.skipped(text);
        self.waiting.extend(since);
    }

    pub(crate) fn has(&self, anchor: Anchor) -> bool {
        self.tied.contains_key(&anchor)
    }

    pub(crate) fn take(&mut self, anchor: Anchor) -> Remark<'a> {
        self.tied.remove(&anchor).unwrap_or_default()
    }

    /// The lines after the last statement.
    pub(crate) fn take_waiting(&mut self) -> Vec<&'a str> {
        self.is_pinned = false;
        mem::take(&mut self.waiting)
    }
}
