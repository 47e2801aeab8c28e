use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use kennel_ir::Span;

use crate::{NotText, did_you_mean, printable};

/// How bad a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The input cannot be used.
    Error,
    /// The input can be used, but may not mean what its author thinks.
    Warning,
}

/// A message about an input: what is wrong, where, and what to do. It owns the lines that it quotes,
/// so it outlives a streamed input.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.render(false))]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone, Debug, PartialEq)]
struct Parts {
    severity: Severity,
    message: String,
    file: Option<String>,
    /// The first is the place of the fault.
    quotes: Vec<Quote>,
    hint: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
struct Quote {
    span: Span,
    line: String,
    label: String,
}

impl Diagnostic {
    /// An error, so far without a place.
    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message.into())
    }

    /// A warning, so far without a place.
    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message.into())
    }

    fn new(severity: Severity, message: String) -> Self {
        Self(Box::new(Parts { severity, message, file: None, quotes: Vec::new(), hint: None }))
    }

    /// Names the file, for a fault that has no one line.
    pub fn in_file(mut self, file: impl Into<String>) -> Self {
        self.0.file = Some(file.into());
        self
    }

    /// As [`at`](Self::at), for a streamed input: `line` is the text of the span's line.
    pub fn at_line(mut self, file: &str, span: Span, line: &str) -> Self {
        self.0.quotes.push(Quote { span, line: line.to_owned(), label: String::new() });
        self.in_file(file)
    }

    /// Writes a few words under the place that was added last.
    pub fn label(mut self, label: impl Into<String>) -> Self {
        if let Some(quote) = self.0.quotes.last_mut() {
            quote.label = label.into();
        }
        self
    }

    /// Says what to do about it.
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// Says what to do about it if that is known, in place of any earlier hint.
    pub fn maybe_hint(self, hint: Option<impl Into<String>>) -> Self {
        hint.into_iter().fold(self, Self::hint)
    }

    /// Hints at the candidate that `typed` most likely meant, if any is close.
    pub fn suggest<'a>(self, typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        self.maybe_hint(did_you_mean(typed, candidates))
    }

    /// How bad it is.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The file that it is about.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The place of the fault.
    pub fn span(&self) -> Option<Span> {
        self.0.quotes.first().map(|quote| quote.span)
    }

    /// What to do about it.
    pub fn hint_text(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// Whether its hint names what was most likely meant.
    pub fn has_suggestion(&self) -> bool {
        self.hint_text().is_some_and(|hint| hint.starts_with("did you mean"))
    }

    /// As rustc would print it, with ANSI colors or without.
    pub fn render(&self, color: bool) -> String {
        let parts = &*self.0;
        let level = if parts.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(printable(&parts.message)));
        let file = printable(self.file().unwrap_or_default());
        for (index, quote) in parts.quotes.iter().enumerate() {
            let line = printable(&quote.line);
            let byte_at = |column: u32| {
                line.char_indices().nth(column as usize).map_or(line.len(), |(at, _)| at)
            };
            let start = quote.span.column.saturating_sub(1);
            let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            let mark = kind.span(byte_at(start)..byte_at(start.saturating_add(quote.span.width)));
            let mark = mark.label((!quote.label.is_empty()).then(|| printable(&quote.label)));
            let snippet =
                Snippet::source(line).path(file.clone()).line_start(quote.span.line as usize);
            group = group.element(snippet.annotation(mark));
        }
        if parts.quotes.is_empty() && parts.file.is_some() {
            group = group.element(Origin::path(file));
        }
        if let Some(hint) = &parts.hint {
            group = group.element(Level::HELP.message(printable(hint)));
        }
        if color { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

impl From<NotText> for Diagnostic {
    fn from(error: NotText) -> Self {
        Self::error(error.to_string())
    }
}
