//! Our own format: a time, an event and its fields on each line.

use kennel_ir::{Event, Tick, TimedEvent};
use kennel_text::Diagnostic;

use super::cells::is_rule;
use super::plain_line::PlainLine;
use super::reader::{Latest, Next, Reader};
use crate::fault::Fault;
use crate::lines::Lines;
use crate::number::{Numbers, is_digits, is_in_number};
use crate::options::Options;
use crate::reading::{Format, Reading};
use crate::row::{Context, Record, Row, Signal};
use crate::time::{Bare, Clock, Moment, Time, Unit, resembles_time};
use crate::{limits, spelling};

/// How many spellings are remembered: few enough to stay in the processor's cache.
const REMEMBERED: usize = 4096;

pub(super) struct TextReader {
    lines: Lines,
    bare: Bare,
    numbers: Numbers,
    /// What the short ends of earlier lines came to. A log says the same few things over and over.
    seen: foldhash::HashMap<u128, Event>,
}

impl TextReader {
    pub(super) fn new(lines: Lines, bare: Bare, options: &Options, context: &mut Context) -> Self {
        let has_switch = |line| {
            spelling::has_switch(split_time(spelling::without_comment(line).trim()).1.trim())
        };
        context.has_values |= lines.unread().lines().take(limits::TITLE_LINES).any(has_switch);
        Self {
            lines,
            bare,
            numbers: Numbers::new(options.decimal_mark, false),
            seen: foldhash::HashMap::default(),
        }
    }

    fn row(&mut self, clock: &mut Clock, context: &mut Context) -> Result<(), Fault> {
        let content = spelling::without_comment(self.lines.taken()).trim();
        let (time, rest) = split_time(content);
        let is_blank = content.is_empty() || (rest.trim().is_empty() && content.ends_with("->"));
        let is_passed_over = !context.wants_observations
            && spelling::is_observation(rest.trim())
            && !context.names.is_in_a_rule("play");
        if is_blank || is_rule(content) || (!rest.is_empty() && context.names.drops(rest, None)) {
            return Ok(());
        }
        if is_passed_over && !rest.contains('=') {
            return Ok(());
        }
        let time = clock.read(time, self.bare, &mut self.numbers)?;
        context.add(Row::new(time, rest.trim(), self.lines.line()), &mut self.numbers)
    }
}

impl Reader for TextReader {
    fn next(&mut self, clock: &mut Clock, context: &mut Context) -> Result<Next, Diagnostic> {
        let plain = PlainLine::at(self.lines.unread().as_bytes());
        if let Some(plain) =
            plain.as_ref().filter(|plain| clock.counts_ticks() && plain.tick <= Tick::MAX)
            && let Some(event) = self.seen.get(&plain.rest)
        {
            self.lines.take(plain.length, 1);
            let (time, position) = (Time::Elapsed(Moment::at(plain.tick)), self.lines.line());
            context.records.push_back(Record {
                time,
                position,
                signal: Signal::Event(event.clone()),
            });
            return Ok(Next::More);
        }
        if !self.lines.take_line()? {
            return Ok(Next::End);
        }
        let row = self.row(clock, context);
        if let (Some(plain), Some(Record { signal: Signal::Event(event), .. })) =
            (plain, context.records.back())
            && self.seen.len() < REMEMBERED
            && is_digits(split_time(self.lines.taken().trim()).0)
        {
            self.seen.insert(plain.rest, event.clone());
        }
        Next::of(row, self)
    }

    fn is_ready(&self) -> bool {
        !self.lines.unread().is_empty()
    }

    fn locate(&self, fault: Fault) -> Diagnostic {
        self.lines.locate(fault)
    }

    fn reading(&self) -> Reading {
        self.lines.reading(Format::Text)
    }

    fn stated_end(&self) -> Option<Tick> {
        self.lines.stated_end
    }

    fn stated_start(&self) -> Option<jiff::ZonedDateTime> {
        self.lines.stated_start.clone()
    }

    fn read_plain(&mut self, latest: &mut Latest, events: &mut Vec<TimedEvent>, limit: usize) {
        let (text, before) = (self.lines.unread().as_bytes(), events.len());
        let (mut rest, mut tick) = (text, latest.tick);
        while events.len() < limit
            && let Some(line) = PlainLine::at(rest)
            && line.tick.0.wrapping_sub(tick.0) <= limits::GAP.0
            && line.tick <= Tick::MAX
            && let Some(event) = self.seen.get(&line.rest)
        {
            (rest, tick) = (&rest[line.length..], line.tick);
            // A clone goes by way of the stack, which stalls the processor.
            match event.fields() {
                [] => events.push(TimedEvent { tick, event: event.name.into() }),
                _ => events.push(TimedEvent { tick, event: event.clone() }),
            }
        }
        if events.len() > before {
            self.lines.take(text.len() - rest.len(), events.len() - before);
            *latest = Latest { tick, position: self.lines.next_line() - 1 };
        }
    }
}

/// Parts a line into its time and its event. A time may be several words, as in `4.5 s` and
/// `1 May 2024 9:30 PM`, and may stand in brackets or before a colon or an arrow.
pub(super) fn split_time(line: &str) -> (&str, &str) {
    if let Some((time, event)) = line.strip_prefix('[').and_then(|rest| rest.rsplit_once(']')) {
        return (time.trim(), event);
    }
    if let Some((time, event)) = line.split_once(" ->").filter(|(time, _)| {
        resembles_time(time)
            && time.trim_end().ends_with(|c: char| c.is_ascii_digit() || "sM".contains(c))
            && !time.contains('(')
    }) {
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
