use kennel_ir::Span;
use kennel_text::{Diagnostic, Shell, some_of};

pub(crate) type RecordResult<T = ()> = Result<T, RecordError>;

/// A message about one record, from code that does not know where the record stands.
#[derive(Clone, Debug)]
pub(crate) struct RecordError {
    pub(crate) diagnostic: Diagnostic,
    /// The words at fault, to be underlined if they are found in the line.
    culprit: String,
    /// `--skip-bad` does not skip a doubt, since that would lose good events.
    pub(crate) is_doubt: bool,
}

impl RecordError {
    pub(crate) fn new(diagnostic: Diagnostic, culprit: &str) -> Self {
        Self { diagnostic, culprit: culprit.to_owned(), is_doubt: false }
    }

    /// The log could mean two things. `hint` names the flag that says which.
    pub(crate) fn doubt(
        message: impl Into<String>,
        culprit: &str,
        hint: impl Into<String>,
    ) -> Self {
        Self::error(message, culprit).hint(hint).into_doubt()
    }

    pub(crate) fn into_doubt(self) -> Self {
        Self { is_doubt: true, ..self }
    }

    pub(crate) fn error(message: impl Into<String>, culprit: &str) -> Self {
        Self::new(Diagnostic::error(message), culprit)
    }

    pub(crate) fn hint(self, hint: impl Into<String>) -> Self {
        Self { diagnostic: self.diagnostic.hint(hint), ..self }
    }

    /// Places it in a line of a file.
    pub(crate) fn at_line(self, file: &str, line: u32, text: &str) -> Diagnostic {
        let text = text.split('\n').next().unwrap_or_default();
        let is_word = |&at: &usize| !text[..at].ends_with(char::is_alphanumeric);
        let goes_on = |&at: &usize| {
            text[at + self.culprit.len()..]
                .starts_with(|c: char| c.is_alphanumeric() || ".:-".contains(c))
        };
        let found =
            text.match_indices(&self.culprit).map(|(at, _)| at).filter(is_word).min_by_key(goes_on);
        let (start, marked) = match found.filter(|_| !self.culprit.is_empty()) {
            Some(start) => (start, self.culprit.as_str()),
            None => (text.len() - text.trim_start().len(), text.trim()),
        };
        let column = text[..start].chars().count() as u32 + 1;
        let span = Span { line, column, width: marked.chars().count() as u32 };
        self.diagnostic.at_line(file, span, text)
    }
}

impl From<Diagnostic> for RecordError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::new(diagnostic, "")
    }
}

/// An error with one more thing to try.
pub(crate) fn with_advice(error: Diagnostic, advice: &str) -> Diagnostic {
    let hint = error.hint_text().map_or(advice.to_owned(), |hint| format!("{hint}; {advice}"));
    error.hint(hint)
}

/// Text from a log in backticks, cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}

/// Text from a log as one argument of a command, since people paste hints into a shell.
pub(crate) fn argument(text: &str) -> String {
    Shell::NATIVE.quote(text).into_owned()
}

/// Each text once, in alphabetical order.
pub(crate) fn sorted<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut texts = Vec::from_iter(texts);
    texts.sort_unstable();
    texts.dedup();
    texts
}

/// The first few of some texts from a log, quoted.
pub(crate) fn listed(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let shown = some_of(texts.into_iter().map(|text| quoted(text.as_ref())));
    if shown.is_empty() { "nothing".to_owned() } else { shown }
}
