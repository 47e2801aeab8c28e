//! The canonical form.

use std::fmt::{Display, Write};

use kennel_ir::{Arc, Pattern, Span, State, Table, Tick, Weight};

use crate::MAX_LINE_KIB;
use crate::remarks::{Anchor, Remarks};

const INDENT: &str = "    ";

/// The text, and the first statement that has come out too long to be read back.
pub(crate) fn print(table: &Table, remarks: Remarks) -> (String, Option<Span>) {
    let mut printer =
        Printer { text: String::new(), remarks, span: Span::default(), too_long: None };
    table.states.iter().for_each(|state| printer.state(state));
    let last = printer.remarks.take_waiting();
    printer.between_states(&last, last.len());
    printer.text.truncate(printer.text.trim_end_matches('\n').len() + 1);
    (printer.text, printer.too_long)
}

struct Printer<'a> {
    text: String,
    remarks: Remarks<'a>,
    /// Of the statement that is being printed.
    span: Span,
    too_long: Option<Span>,
}

impl Printer<'_> {
    fn state(&mut self, state: &State) {
        self.span = state.span;
        let remark = self.remarks.take(Anchor::Header(state.id));
        self.between_states(&remark.above, 0);
        self.line(0, format_args!("State {}:", state.name), remark.beside);
        let in_ticks = state.longest_timeout.is_none() && state.timeout < Some(Tick::MINUTE);
        let spell = |time: Tick| if in_ticks { time.0.to_string() } else { time.to_string() };
        if let Some(time) = state.timeout_text(spell) {
            self.statement(Anchor::Timeout(state.id), 1, format_args!("timeout {time}"));
        }
        state.patterns.iter().for_each(|pattern| self.pattern(pattern));
    }

    /// The lines up to the first blank one close the state above, and the others open the next.
    /// If none is blank, the first `closing` do.
    fn between_states(&mut self, lines: &[&str], closing: usize) {
        let closing = lines.iter().position(|line| line.is_empty()).unwrap_or(closing);
        let (closing, opening) = lines.split_at(if self.text.is_empty() { 0 } else { closing });
        closing.iter().for_each(|line| self.line(1, line, ""));
        for line in [""].iter().chain(opening) {
            if !line.is_empty() || !(self.text.is_empty() || self.text.ends_with("\n\n")) {
                self.line(0, line, "");
            }
        }
    }

    fn pattern(&mut self, pattern: &Pattern) {
        self.span = pattern.span;
        let (anchor, condition) = (Anchor::Line(pattern.span.line), &pattern.condition);
        if let [arc] = &pattern.arcs[..]
            && (arc.instinct, arc.learned) == (Weight::FULL, None)
            && arc.guards.is_empty()
        {
            if arc.span.line == pattern.span.line || !self.remarks.has(anchor_of(arc)) {
                return self.statement(anchor, 1, format_args!("if {condition} then {arc}"));
            }
            // No weight, so that an arc that was skipped for following one without stays skipped.
            self.statement(anchor, 1, format_args!("if {condition} then"));
            return self.statement(anchor_of(arc), 2, arc);
        }
        self.statement(anchor, 1, format_args!("if {condition} then"));
        pattern.arcs.iter().for_each(|arc| self.arc(arc));
    }

    fn arc(&mut self, arc: &Arc) {
        self.span = arc.span;
        let learned = arc.learned.map(|learned| format!("->{learned}%")).unwrap_or_default();
        self.statement(anchor_of(arc), 2, format_args!("[{}%{learned}] {arc}", arc.instinct));
    }

    fn statement(&mut self, anchor: Anchor, depth: usize, text: impl Display) {
        let remark = self.remarks.take(anchor);
        for line in remark.above.iter().filter(|line| !line.is_empty()) {
            self.line(depth, line, "");
        }
        self.line(depth, text, remark.beside);
    }

    fn line(&mut self, depth: usize, text: impl Display, comment: &str) {
        let start = self.text.len();
        (0..depth).for_each(|_| self.text.push_str(INDENT));
        // The text after a header is a comment without a mark.
        let gap = match comment {
            "" => "",
            _ if comment.starts_with("//") => " ",
            _ => " // ",
        };
        writeln!(self.text, "{text}{gap}{comment}").expect("a String takes any text");
        if self.text.len() - start - 1 > MAX_LINE_KIB << 10 {
            self.too_long.get_or_insert(self.span);
        }
    }
}

fn anchor_of(arc: &Arc) -> Anchor {
    Anchor::Line(arc.span.line)
}

#[cfg(test)]
mod tests {
    use kennel_text::Source;

    use crate::{Dialect, Strictness, format};

    #[test]
    fn formatting_revives_no_skipped_arc() {
        let text = "State 0:\n    if PAT then\n        goto 0 // alone\n    [5%] goto 1\n";
        let dialect = Dialect { strictness: Strictness::Lenient, ..Dialect::default() };
        assert_eq!(format(&Source::new("b_demo", text), &dialect, |_| {}).unwrap(), text);
    }
}
