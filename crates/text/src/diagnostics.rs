use crate::{Diagnostic, Severity, counted};

/// The messages about an input. It keeps the first [`KEPT`](Self::KEPT) of each severity and counts
/// the rest, so that a million faults cost neither memory nor a million screens.
#[derive(Clone, Debug, Default, PartialEq, thiserror::Error)]
#[error("{}", self.render(false))]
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
        self.extend(other.kept);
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
        for (count, noun) in self.counts.into_iter().zip(["more error", "more warning"]) {
            if let more @ 1.. = count.saturating_sub(Self::KEPT) {
                blocks.push(format!("... and {}", counted(more, noun)));
            }
        }
        blocks.join("\n\n")
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, more: I) {
        more.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }
}

impl FromIterator<Diagnostic> for Diagnostics {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(all: I) -> Self {
        let mut diagnostics = Self::default();
        diagnostics.extend(all);
        diagnostics
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::from_iter([diagnostic])
    }
}
