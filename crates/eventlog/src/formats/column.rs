//! A column that has no role: it gives fields, or else a warning if it looks meaningful.

use kennel_ir::Field;
use kennel_text::Diagnostic;

use super::heading::{self, Heading};
use crate::fault::{Fault, argument, quoted};
use crate::number::Numbers;
use crate::row::Context;
use crate::switch::Switch;
use crate::{event, spelling};

pub(super) struct Column {
    pub(super) heading: String,
    /// The heading, or else `column 3`.
    pub(super) name: String,
    pub(super) kind: Heading,
    pub(super) is_used: bool,
    /// Whether it had text that was no number.
    had_text: bool,
    /// By [`Switch`], whether it had such a word.
    had_switch: [bool; 3],
    /// Whether it had anything else.
    had_others: bool,
    has_warned: bool,
}

impl Column {
    pub(super) fn new(index: usize, heading: &str, is_used: bool) -> Self {
        Self {
            heading: heading.to_owned(),
            name: if heading.is_empty() {
                format!("column {}", index + 1)
            } else {
                heading.to_owned()
            },
            kind: Heading::of(heading),
            is_used,
            had_text: false,
            had_switch: [false; 3],
            had_others: false,
            has_warned: false,
        }
    }

    /// Takes a cell that is not empty. It `is_leading` if it stands before the event.
    pub(super) fn read(
        &mut self,
        text: &str,
        is_leading: bool,
        fields: &mut Vec<Field>,
        numbers: &mut Numbers,
        context: &mut Context,
    ) -> Result<(), Fault> {
        let is_fields = || spelling::split_field(text).is_some();
        let is_a_value = self.kind == Heading::Value;
        // Under any other heading, `true` and `false` are read, as a field.
        let word = Switch::of_word(text)
            .filter(|_| self.kind == Heading::Blank || event::truth(text).is_none());
        self.note_switch(if is_a_value { Switch::of(text) } else { word });
        if !self.has_warned
            && self.had_switch[..2] == [true; 2]
            && (self.kind != Heading::Unused && !is_a_value || !self.had_others)
        {
            self.warn_with(context, text, self.unread_switches());
        }
        match self.kind {
            Heading::Unused | Heading::Date => {}
            Heading::Fields | Heading::Blank if is_fields() => {
                self.is_used = true;
                event::parse_fields(text, fields, &mut context.names, numbers)?;
            }
            // Before the event, that is an index.
            Heading::Blank if !is_leading && matches!(numbers.value(text), Ok(Some(_))) => {
                let warning =
                    Diagnostic::warning("this column has no name, so its numbers are not read");
                let hint = "if 1 is on and 0 is off, give its number with --value-column";
                self.warn_with(context, text, warning.hint(hint));
            }
            Heading::Blank => {}
            _ => match numbers.value(text)?.or_else(|| event::truth(text)) {
                Some(value) => {
                    if self.had_text && !self.is_used {
                        let message = format!(
                            "{} has text above this number, which was not read",
                            quoted(&self.heading)
                        );
                        self.warn(context, text, &message);
                    }
                    self.is_used = true;
                    event::add_field(
                        fields,
                        context.names.field(heading::field_name(&self.heading))?,
                        value,
                    )?;
                }
                None if self.is_used
                    || (!matches!(
                        self.kind,
                        Heading::Time(..) | Heading::Fields | Heading::Event
                    ) && is_amount(text)) =>
                {
                    let message = format!(
                        "{} under {} is not a number, so it is not read",
                        quoted(text),
                        quoted(&self.heading)
                    );
                    self.warn(context, text, &message);
                }
                None if self.kind == Heading::Fields && text.contains(char::is_alphanumeric) => {
                    let message = format!(
                        "{} under {} is not read: a field is written as `size=320`, and an \
                         argument as `TRACKING(BALL)`",
                        quoted(text),
                        quoted(&self.heading)
                    );
                    self.warn(context, text, &message);
                }
                None => self.had_text = true,
            },
        }
        Ok(())
    }

    /// Takes a cell of a table with a column for each sensor, where this column is none of them.
    pub(super) fn pass_over(&mut self, text: &str, context: &mut Context) {
        let is_meaningful = Switch::of(text).is_some() || text.parse::<f64>().is_ok();
        if !self.has_warned
            && self.kind == Heading::Other
            && is_meaningful
            && !context.names.drops(&self.heading, None)
        {
            let message =
                format!("{} is not an event, so this column is not read", quoted(&self.name));
            let [read, dropped] = ["PAT", ""].map(|it| argument(&format!("{}={it}", self.name)));
            let hint = format!(
                "say which it stands for with --map {read}, or drop it with --map {dropped}"
            );
            self.warn_with(context, text, Diagnostic::warning(message).hint(hint));
        }
    }

    fn note_switch(&mut self, switch: Option<Switch>) {
        match switch {
            Some(switch) => self.had_switch[switch as usize] = true,
            None => self.had_others = true,
        }
    }

    /// A warning, if it had nothing but on- or off-words of one kind.
    pub(super) fn last_words(&self) -> Option<Diagnostic> {
        let had_some = self.had_switch[Switch::Off as usize]
            || (self.had_switch.contains(&true) && !self.is_used);
        let is_unread =
            had_some && !self.had_others && !self.has_warned && self.kind != Heading::Unused;
        is_unread.then(|| self.unread_switches())
    }

    fn unread_switches(&self) -> Diagnostic {
        let message =
            format!("{} says on and off, but every row is read as an event", quoted(&self.name));
        let column = if self.heading.is_empty() {
            self.name.replace("column ", "")
        } else {
            argument(&self.heading)
        };
        Diagnostic::warning(message).hint(format!("read it with --value-column {column}"))
    }

    fn warn(&mut self, context: &mut Context, culprit: &str, message: &str) {
        self.warn_with(context, culprit, Diagnostic::warning(message));
    }

    /// Once for each column.
    pub(super) fn warn_with(&mut self, context: &mut Context, culprit: &str, warning: Diagnostic) {
        if !std::mem::replace(&mut self.has_warned, true) {
            context.unplaced.push(Fault::new(warning, culprit));
        }
    }
}

/// `320 px`, `about 5` or a spreadsheet's `#DIV/0!`: a value that was meant to be read.
fn is_amount(text: &str) -> bool {
    let is_value = |word: &str| {
        word.starts_with(|c: char| c.is_numeric() || c == '#') && !word.contains([':', '-'])
    };
    text.split_whitespace().count() <= 2 && text.split_whitespace().any(is_value)
}
