use std::fmt;

use crate::{Diagnostic, Severity};

/// The messages about an input. It keeps the first [`KEPT`](Self::KEPT) of each severity and counts
/// the rest, so that a million faults cost neither memory nor a million screens.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagnostics {
    kept: Vec<Diagnostic>,
    /// By severity, kept or not.
    counts: [usize; 2],
}

impl Diagnostics {
    /// How many errors are kept, and how many warnings.
    pub const KEPT: usize = 50;

    /// Adds a message.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.push_with(diagnostic.severity(), || diagnostic);
    }

    /// Adds a message that is only built if it will be kept.
    pub fn push_with(&mut self, severity: Severity, build: impl FnOnce() -> Diagnostic) {
        self.counts[severity as usize] += 1;
        if self.counts[severity as usize] <= Self::KEPT {
            self.kept.push(build());
        }
    }

    /// Adds the messages of `other`, and its counts.
    pub fn append(&mut self, other: Self) {
        let counts = [0, 1].map(|severity| self.counts[severity] + other.counts[severity]);
        other.kept.into_iter().for_each(|diagnostic| self.push(diagnostic));
        self.counts = counts;
    }

    /// Orders the messages by file and position.
    pub fn sort(&mut self) {
        self.kept.sort_by(|a, b| (a.file(), a.span()).cmp(&(b.file(), b.span())));
    }

    /// How many there are of one severity, kept or not.
    pub fn count(&self, severity: Severity) -> usize {
        self.counts[severity as usize]
    }

    /// Whether the input cannot be used.
    pub fn has_errors(&self) -> bool {
        self.count(Severity::Error) > 0
    }

    /// Whether there is nothing to say.
    pub fn is_empty(&self) -> bool {
        self.kept.is_empty()
    }

    /// The messages that were kept.
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.kept.iter()
    }

    /// Every kept message, then a count of the others, with ANSI colors or without.
    pub fn render(&self, color: bool) -> String {
        let mut blocks: Vec<_> = self.iter().map(|diagnostic| diagnostic.render(color)).collect();
        for (count, noun) in self.counts.into_iter().zip(["error", "warning"]) {
            match count.saturating_sub(Self::KEPT) {
                0 => {}
                1 => blocks.push(format!("... and 1 more {noun}")),
                more => blocks.push(format!("... and {more} more {noun}s")),
            }
        }
        blocks.join("\n\n")
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        let mut diagnostics = Self::default();
        diagnostics.push(diagnostic);
        diagnostics
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostics {}
