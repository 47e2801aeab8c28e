//! Our own format: a time, an event and its fields on each line.

use kennel_ir::{Event, Tick, TimedEvent};
use kennel_text::Diagnostic;

use super::{Context, Latest, Next, Reader, Record};
use crate::fault::Fault;
use crate::lines::Lines;
use crate::number::{Numbers, is_digits, is_in_number};
use crate::time::{Bare, Clock, Unit};
use crate::{Format, Options, Reading, event, limits};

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
    pub(super) fn new(lines: Lines, bare: Bare, options: &Options) -> Self {
        Self {
            lines,
            bare,
            numbers: Numbers::new(options.decimal_mark, false),
            seen: foldhash::HashMap::default(),
        }
    }

    fn record(&mut self, clock: &mut Clock, context: &mut Context) -> Result<Next, Fault> {
        let line = self.lines.taken();
        let content = event::without_comment(line).trim();
        if content.is_empty() {
            return Ok(Next::Nothing);
        }
        let (time, rest) = split_time(content);
        let time = clock.read(time, self.bare, &mut self.numbers)?;
        let (name, fields) = event::parse(rest, &mut context.names, &mut self.numbers)?;
        let event = context.event(name, fields);
        Ok(Next::Record(Record { time, event, position: self.lines.line() }))
    }
}

impl Reader for TextReader {
    fn next(&mut self, clock: &mut Clock, context: &mut Context) -> Result<Next, Diagnostic> {
        let plain = PlainLine::at(self.lines.unread().as_bytes());
        if !self.lines.take_line()? {
            return Ok(Next::End);
        }
        let next = self.record(clock, context).map_err(|fault| self.locate(fault))?;
        if let (Some(plain), Next::Record(record)) = (plain, &next)
            && self.seen.len() < REMEMBERED
            && is_digits(split_time(self.lines.taken().trim()).0)
        {
            self.seen.insert(plain.rest, record.event.clone());
        }
        Ok(next)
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

    fn read_plain(&mut self, latest: &mut Latest, events: &mut Vec<TimedEvent>, limit: usize) {
        let (text, before) = (self.lines.unread().as_bytes(), events.len());
        let (mut rest, mut tick) = (text, latest.tick);
        while events.len() < limit
            && let Some(line) = PlainLine::at(rest)
            && (tick..=Tick::MAX.min(tick + limits::GAP)).contains(&line.tick)
            && let Some(event) = self.seen.get(&line.rest)
        {
            (rest, tick) = (&rest[line.length..], line.tick);
            events.push(TimedEvent { tick, event: event.clone() });
        }
        if events.len() > before {
            self.lines.take(text.len() - rest.len(), events.len() - before);
            *latest = Latest { tick, position: self.lines.next_line() - 1 };
        }
    }
}

/// Parts a line into its time and its event. A time may be several words, as in `4.5 s` and
/// `1 May 2024 9:30 PM`, and may stand in brackets or before a colon.
pub(super) fn split_time(line: &str) -> (&str, &str) {
    if let Some((time, event)) = line.strip_prefix('[').and_then(|rest| rest.rsplit_once(']')) {
        return (time.trim(), event);
    }
    let mut end = line.find(char::is_whitespace).unwrap_or(line.len());
    while let Some((word, rest)) = line[end..].trim_start().split_once(char::is_whitespace)
        && event::split_field(rest.trim_start()).is_none()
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

/// A line of digits, spaces and at most 15 bytes more, as nearly all lines of a long log are.
struct PlainLine {
    tick: Tick,
    /// The bytes after the spaces, with the line feed, as one number.
    rest: u128,
    length: usize,
}

impl PlainLine {
    #[inline]
    fn at(text: &[u8]) -> Option<Self> {
        let (mut tick, mut digits) = (0, 0);
        for &byte in text.first_chunk::<16>()?.iter().take_while(|byte| byte.is_ascii_digit()) {
            (tick, digits) = (tick * 10 + u64::from(byte - b'0'), digits + 1);
        }
        let spaces = text[digits..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        if digits == 0 || spaces == 0 || spaces > 64 {
            return None;
        }
        let (rest, length) = through_line_feed(*text[digits + spaces..].first_chunk()?)?;
        Some(Self { tick: Tick(tick), rest, length: digits + spaces + length })
    }
}

/// The bytes up to and with the first line feed, and how many those are. It looks at all sixteen at
/// once, because a loop would end at a different place on each line, which no processor can predict.
#[inline]
fn through_line_feed(bytes: [u8; 16]) -> Option<(u128, usize)> {
    const ONES: u128 = u128::MAX / 0xff;
    let word = u128::from_le_bytes(bytes);
    let zero_at_feeds = word ^ (ONES * u128::from(b'\n'));
    // Subtracting one borrows from a zero byte, and so sets a top bit that was clear.
    let feeds = zero_at_feeds.wrapping_sub(ONES) & !zero_at_feeds & (ONES << 7);
    (feeds != 0).then(|| (word & (feeds ^ (feeds - 1)), feeds.trailing_zeros() as usize / 8 + 1))
}
