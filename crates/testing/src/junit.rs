use std::fmt;

use kennel_text::escape_xml;

use crate::{FinishedTest, Report};

impl Report {
    /// As JUnit XML, which CI servers display.
    pub fn junit(&self) -> String {
        fmt::from_fn(|xml| self.write_junit(xml)).to_string()
    }

    fn write_junit(&self, xml: &mut fmt::Formatter) -> fmt::Result {
        let (tests, failures) = (self.outcomes.len(), self.failures().count());
        let time = self.duration.as_secs_f64();
        let totals = format!(
            r#"name="kennel" tests="{tests}" failures="{failures}" errors="0" time="{time:.3}""#
        );
        writeln!(xml, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(xml, "<testsuites {totals}>\n  <testsuite {totals}>")?;
        self.outcomes.iter().try_for_each(|outcome| write_case(outcome, xml))?;
        writeln!(xml, "  </testsuite>\n</testsuites>")
    }
}

fn write_case(outcome: &FinishedTest, xml: &mut fmt::Formatter) -> fmt::Result {
    let (name, kind, file) = (escape_xml(&outcome.name), outcome.kind, escape_xml(&outcome.file));
    let time = outcome.duration.as_secs_f64();
    writeln!(
        xml,
        r#"    <testcase name="{name}" classname="{kind}" file="{file}" time="{time:.3}">"#
    )?;
    if let Some(problem) = outcome.problem() {
        let (message, body) = (escape_xml(problem.message()), lines(problem.render(false).lines()));
        writeln!(xml, r#"      <failure message="{message}">{body}</failure>"#)?;
    }
    if !outcome.notes.is_empty() {
        let notes = lines(outcome.notes.iter().map(String::as_str));
        writeln!(xml, "      <system-out>{notes}</system-out>")?;
    }
    writeln!(xml, "    </testcase>")
}

fn lines<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.map(|line| escape_xml(line) + "\n").collect()
}
