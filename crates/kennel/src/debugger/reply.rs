//! What a command answers, in both formats.

use std::fmt::Display;
use std::io::Write;

use anstyle::{AnsiColor, Style};
use kennel_text::printable;
use serde_json::Value;

use crate::failure::Result;
use crate::output::Output;

pub(super) const PLAIN: Style = Style::new();
pub(super) const STRONG: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
pub(super) const MARKED: Style = AnsiColor::Green.on_default().bold();
pub(super) const NOTICE: Style = AnsiColor::Yellow.on_default();

/// Lists wrap here, to fit a small terminal.
const WIDTH: usize = 79;

/// One record for scripts, and lines for people.
pub(super) struct Reply {
    pub(super) record: Value,
    lines: Vec<(Style, String)>,
}

impl Reply {
    pub(super) fn new(record: Value) -> Self {
        Self { record, lines: Vec::new() }
    }

    pub(super) fn with_line(mut self, text: impl Display) -> Self {
        self.line(PLAIN, text);
        self
    }

    pub(super) fn line(&mut self, style: Style, text: impl Display) {
        self.lines.push((style, text.to_string()));
    }

    /// A label and its items, wrapped between them. With no items there is no line.
    pub(super) fn row(&mut self, label: &str, items: impl IntoIterator<Item = String>) {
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
        self.lines.extend(lines.into_iter().map(|line| (PLAIN, line)));
    }

    pub(super) fn write(self, output: &mut Output) -> Result {
        if output.is_json() {
            return output.json(&self.record);
        }
        for (style, line) in self.lines {
            writeln!(output, "{}", output.paint(style, printable(line.trim_end())))?;
        }
        Ok(())
    }
}
