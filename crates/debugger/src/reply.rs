//! What a command answers, in both formats.

use std::fmt::Display;
use std::path::PathBuf;

use kennel_session::history::Stop;
use kennel_text::{Diagnostic, Diagnostics, printable};
use serde::Serialize;
use serde_json::Value;

/// Lists wrap here, to fit a small terminal.
const WIDTH: usize = 79;

/// What a command answers: one record for scripts, and lines for people.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    /// What `kennel step --format json` prints. It is null if the command has no answer.
    pub record: Value,
    /// The same in words.
    pub lines: Vec<ReplyLine>,
    /// What may not be as the user meant it.
    pub warnings: Diagnostics,
    /// What else the command did.
    pub notes: Vec<String>,
    /// Why it ended where it did, if it moved.
    pub stop: Option<Stop>,
    /// Whether it has found a way, which `follow` would take.
    pub has_way: bool,
    /// What is left for the caller to do.
    pub effect: Effect,
}

/// One line of a [`Reply`], with no control characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ReplyLine {
    /// Its columns line up in a fixed-width font.
    pub text: String,
    /// How it stands out.
    pub emphasis: Emphasis,
}

/// How a line stands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Emphasis {
    /// Not at all.
    Plain,
    /// A heading.
    Strong,
    /// A detail.
    Faint,
    /// The arc that was taken.
    Marked,
    /// Something that the user may not expect.
    Notice,
}

/// What a command leaves to its caller.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Effect {
    /// Nothing.
    #[default]
    None,
    /// The files were read again, and the run was played anew.
    Reloaded,
    /// A file is to be written. Show the reply only if that succeeds.
    Write {
        /// Where.
        path: PathBuf,
        /// What.
        text: String,
        /// Whether a file is there that may have been edited, and should be kept as a backup.
        needs_backup: bool,
    },
    /// The session is over.
    Quit,
}

impl Reply {
    pub(crate) fn new(record: impl Serialize) -> Self {
        Self::default().with_record(record)
    }

    pub(crate) fn with_record(self, record: impl Serialize) -> Self {
        Self { record: serde_json::to_value(record).expect("records have plain keys"), ..self }
    }

    pub(crate) fn with_warning(mut self, warning: Option<Diagnostic>) -> Self {
        self.warnings.extend(warning);
        self
    }

    pub(crate) fn with_line(mut self, text: impl Display) -> Self {
        self.line(Emphasis::Plain, text);
        self
    }

    pub(crate) fn line(&mut self, emphasis: Emphasis, text: impl Display) {
        let text = printable(text.to_string().trim_end()).into_owned();
        self.lines.push(ReplyLine { text, emphasis });
    }

    /// A label and its items, wrapped between them. With no items there is no line.
    pub(crate) fn row(&mut self, label: &str, items: impl IntoIterator<Item = String>) {
        let mut lines: Vec<String> = Vec::new();
        for item in items {
            match lines.last_mut() {
                Some(line) if line.len() + item.len() + 3 <= WIDTH => *line += &format!(", {item}"),
                Some(line) => {
                    line.push(',');
                    lines.push(format!("{:11}  {item}", ""));
                }
                None => lines.push(format!("{label:>11}  {item}")),
            }
        }
        lines.into_iter().for_each(|line| self.line(Emphasis::Plain, line));
    }
}
