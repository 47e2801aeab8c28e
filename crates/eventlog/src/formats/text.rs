//! Our own format: a time, an event and its fields on each line.

use kennel_ir::{Tick, TimedEvent};
use kennel_text::Diagnostic;

use super::cells::is_rule;
use super::reader::{Latest, Next, Reader};
use super::short_cut::{PlainLine, ShortCut};
use crate::context::Context;
use crate::lines::{Lines, Marks};
use crate::number::{is_digits, is_in_number};
use crate::reading::{Format, Reading};
use crate::record_error::{RecordError, RecordResult};
use crate::row::{Meaning, Row, Signal};
use crate::time::{Bare, Moment, Unit, resembles_time};
use crate::{limits, spelling};

/// What serial monitors put between their time and a line.
const ARROWS: [&str; 4] = ["->", "=>", ">", "→"];

pub(super) struct TextReader {
    lines: Lines,
    bare: Bare,
    short_cut: ShortCut,
}

impl TextReader {
    pub(super) fn new(lines: Lines, bare: Bare, context: &mut Context) -> Self {
        let has_switch = |line| {
            spelling::has_switch(split_time(spelling::without_comment(line).trim()).1.trim())
        };
        context.has_values = lines.unread().lines().take(limits::TITLE_LINES).any(has_switch);
        context.is_text_log = true;
        Self { lines, bare, short_cut: ShortCut::default() }
    }

    fn row(&mut self, context: &mut Context) -> RecordResult {
        let content = spelling::without_comment(self.lines.taken()).trim();
        let (time, rest) = split_time(content);
        let is_blank =
            content.is_empty() || (rest.trim().is_empty() && content.ends_with(['>', '→']));
        if is_blank || is_rule(content) || (!rest.is_empty() && context.drops(rest, None, false)) {
            return Ok(());
        }
        let (time, position) = (context.time(time, self.bare)?, self.lines.taken_line);
        context.add(Row { time, name: rest.trim(), position, ..Row::default() })
    }
}

impl Reader for TextReader {
    fn next(&mut self, context: &mut Context) -> Result<Next, Diagnostic> {
        let plain = PlainLine::of_text(self.lines.unread().as_bytes());
        if let Some(plain) =
            plain.as_ref().filter(|line| context.clock.counts_ticks() && line.tick <= Tick::MAX)
            && let Some(event) = self.short_cut.event(plain)
        {
            self.lines.take(plain.length, 1);
            let signal = Signal::Point(Meaning::Event(event.clone()));
            context.push(Moment::at(plain.tick).nanos(), self.lines.taken_line, signal);
            return Ok(Next::More);
        }
        if !self.lines.take_line()? {
            return Ok(Next::End);
        }
        let before = context.records.len();
        let row = self.row(context);
        let plain = plain.filter(|_| is_digits(split_time(self.lines.taken().trim()).0));
        self.short_cut.remember(plain, &self.lines, context.records.range(before..));
        Next::of(row, self)
    }

    fn read_plain(&mut self, context: &Context, latest: &mut Latest, events: &mut Vec<TimedEvent>) {
        if context.clock.counts_ticks() {
            self.short_cut.read(&mut self.lines, PlainLine::of_text, latest, events);
        }
    }

    fn is_ready(&self) -> bool {
        self.lines.is_ready()
    }

    fn position(&self) -> u32 {
        self.lines.taken_line
    }

    fn locate(&self, fault: RecordError) -> Diagnostic {
        self.lines.locate(fault)
    }

    fn reading(&self) -> Reading {
        self.lines.reading(Format::Text)
    }

    fn marks(&self) -> Marks {
        self.lines.marks.clone()
    }
}

/// Parts a line into its time and its event. A time may be several words, as in `4.5 s` and
/// `1 May 2024 9:30 PM`, and may stand in brackets or before a colon or an arrow.
pub(super) fn split_time(line: &str) -> (&str, &str) {
    if let Some((time, event)) = line.strip_prefix('[').and_then(|rest| rest.rsplit_once(']')) {
        return (time.trim(), event);
    }
    // 0xe2 begins `→`.
    let arrows =
        if memchr::memchr2(b'>', 0xe2, line.as_bytes()).is_some() { &ARROWS[..] } else { &[] };
    if let Some((time, event)) =
        arrows.iter().find_map(|arrow| line.split_once(arrow)).filter(|(time, _)| {
            resembles_time(time)
                && time.trim_end().ends_with(|c: char| c.is_ascii_digit() || "sM".contains(c))
                && !time.contains(['(', '[', '='])
        })
    {
        return (time.trim(), event);
    }
    let mut end = line.find(char::is_whitespace).unwrap_or(line.len());
    while let Some((word, rest)) = line[end..].trim_start().split_once(char::is_whitespace)
        && spelling::split_field(rest.trim_start()).is_none()
        && goes_on(&line[..end], word, rest)
    {
        end = line[..line.len() - rest.len()].trim_end().len();
    }
    (line[..end].trim_end_matches(':'), &line[end..])
}

/// Whether `word` belongs to the `time` before it.
fn goes_on(time: &str, word: &str, rest: &str) -> bool {
    let is_clock =
        |word: &str| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains(':');
    let lower = word.to_lowercase();
    if time.contains(':') {
        return matches!(lower.as_str(), "am" | "pm" | "z" | "utc" | "gmt")
            || word.starts_with(['+', '-']);
    }
    let before_arguments = rest.split(['(', '=', '#']).next().unwrap_or(rest);
    let is_amount =
        word.starts_with(|c: char| c.is_ascii_digit()) && !time.chars().all(is_in_number);
    is_amount
        || is_clock(word)
        || Unit::named(&lower).is_some()
        || matches!(lower.as_str(), "m" | "d" | "day" | "days")
        || (time.len() < 30
            && !word.contains('(')
            && before_arguments.split_whitespace().take(3).any(is_clock))
}
