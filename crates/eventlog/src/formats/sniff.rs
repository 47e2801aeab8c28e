//! Tells the formats that are text apart by their first lines.
//!
//! It reads no further than the first line that settles the matter, since the input may be a pipe.

use kennel_text::Diagnostic;

use super::cells::Splitter;
use super::heading::{self, Heading};
use super::headless;
use super::json::JsonReader;
use super::reader::Reader;
use super::roles::column_number;
use super::text::{self, TextReader};
use super::top::{Line, Top, resembles_header};
use crate::fault::Fault;
use crate::lines::Lines;
use crate::names::Names;
use crate::options::Options;
use crate::row::Context;
use crate::time::{Bare, resembles_time};
use crate::{limits, spelling};

/// In order of preference: a file with semicolons has commas in its numbers.
const DELIMITERS: [char; 4] = ['\t', ';', ',', '|'];

/// The most lines that one header may take.
const HEADER_LINES: usize = 8;

/// What a line looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shape {
    Header(char),
    Row(char),
    /// `seconds event`, with spaces.
    TextHeader(Bare),
    Text,
}

struct Sniffer<'a> {
    top: Top<'a>,
    /// The delimiters in question. A splitter is built when its delimiter is first seen.
    splitters: Vec<(char, Option<Splitter>)>,
    /// The widest line of words above a row of its own width, with that width: a header in words
    /// that we do not know, perhaps below a preamble.
    likely_header: Option<(usize, char, Line)>,
}

pub(super) fn open(
    lines: Lines,
    options: &Options,
    context: &mut Context,
) -> Result<Box<dyn Reader>, Diagnostic> {
    let top = Top { lines, options, titles: Vec::new(), comment: String::new() };
    let mut sniffer = Sniffer {
        top,
        likely_header: None,
        splitters: DELIMITERS.map(|delimiter| (delimiter, None)).into(),
    };
    if sniffer.skip_preamble()? {
        return Ok(Box::new(JsonReader::new(sniffer.top.lines, options)));
    }
    let shape = sniffer.first_shape(&context.names);
    let shape = sniffer.header_below(shape.as_ref()).or(shape).or_else(|| sniffer.half_a_header());
    let mut top = sniffer.top;
    if !matches!(shape, Some((Shape::Header(_), _)))
        && let Some(line) = top.titles.first()
        && let Some(fault) = mistaken_for_a_log(&line.text)
    {
        return Err(top.lines.locate_ahead(fault, line.offset));
    }
    Ok(match shape {
        Some((Shape::Header(delimiter), line)) => {
            Box::new(top.below_header(delimiter, &line, &context.names)?)
        }
        Some((Shape::Row(delimiter), line)) => Box::new(top.at_row(delimiter, &line, context)?),
        Some((Shape::TextHeader(bare), line)) => {
            top.lines.take_bytes(line.end());
            Box::new(TextReader::new(top.lines, bare, options, context))
        }
        Some((Shape::Text, _)) | None => {
            Box::new(TextReader::new(top.lines, Bare::Ticks, options, context))
        }
    })
}

impl Sniffer<'_> {
    /// Takes blank lines, comments and Excel's `sep=;`, and says whether JSON follows.
    fn skip_preamble(&mut self) -> Result<bool, Diagnostic> {
        loop {
            // JSON may be one long line, so it is recognised before a whole line is asked for.
            if self.top.lines.unread().is_empty() && !self.top.lines.fill()? {
                return Ok(false);
            }
            if begins_json(self.top.lines.unread()) {
                return Ok(true);
            }
            let line = self.top.lines.peek(0)?.trim_matches([' ', '\n']);
            if let Some(delimiter) = stated_delimiter(line) {
                self.splitters = vec![(delimiter, None)];
            } else if let Some(comment) = comment(line) {
                comment.clone_into(&mut self.top.comment);
            } else if !line.trim().is_empty() {
                return Ok(false);
            }
            self.top.lines.take_line()?;
        }
    }

    /// The first header, or else the first line that has a time and an event.
    fn first_shape(&mut self, names: &Names) -> Option<(Shape, Line)> {
        let is_expected = |text: &str| names.is_expected(text);
        let (mut offset, mut unsure, mut above) = (0, None, None);
        for _ in 0..=limits::TITLE_LINES {
            // With an unknown event, as in `2024 Kitchen`, it may be a title. Lines at hand will tell.
            if unsure.is_some() && !self.top.lines.unread()[offset..].contains('\n') {
                break;
            }
            // The reader will come to the same error, after the events before it.
            let Ok(text) = self.top.lines.peek(offset) else { break };
            let line = Line { offset, text: text.to_owned() };
            offset = line.end();
            if line.text.contains(char::is_alphanumeric) && comment(&line.text).is_none() {
                above
                    .replace(line.clone())
                    .into_iter()
                    .for_each(|above| self.note_header(above, &line));
            }
            if let Some(comment) = comment(&line.text) {
                comment.clone_into(&mut self.top.comment);
            } else if let Some(header) = self.header_at(&line, names) {
                return Some(header);
            } else if let Some(shape) = self.event_shape(&line.text, &is_expected) {
                return unsure.or(Some((shape, line)));
            } else if unsure.is_none() {
                match self.event_shape(&line.text, &spelling::resembles_event) {
                    Some(shape) => unsure = Some((shape, line)),
                    None if line.text.contains(char::is_alphanumeric) => self.top.titles.push(line),
                    None => {}
                }
            }
        }
        unsure
    }

    /// Remembers `above`, if it may be the header of `row`.
    fn note_header(&mut self, above: Line, row: &Line) {
        let Some(delimiter) = self.delimiter_where(&above.text, resembles_header) else { return };
        let (width, row) = (
            Splitter::of(delimiter, &above.text).cells().len(),
            Splitter::of(delimiter, &row.text),
        );
        let is_widest = self.likely_header.as_ref().is_none_or(|&(widest, ..)| width > widest);
        if is_widest
            && row.cells().len().abs_diff(width) <= 1
            && row.cells().iter().any(|it| resembles_time(it))
        {
            self.likely_header = Some((width, delimiter, above));
        }
    }

    /// The likely header, if what was `found` above it is only a row of its preamble.
    fn header_below(&mut self, found: Option<&(Shape, Line)>) -> Option<(Shape, Line)> {
        let (width, delimiter, header) = self.likely_header.take()?;
        let is_preamble = |(shape, line): &(Shape, Line)| {
            let cells = Splitter::of(delimiter, &line.text)
                .cells()
                .iter()
                .filter(|it| !it.is_empty())
                .count();
            matches!(shape, Shape::Row(_) | Shape::Text)
                && line.offset < header.offset
                && cells < width
        };
        let has_a_log_above = found.is_none()
            && self
                .top
                .titles
                .iter()
                .any(|it| it.offset < header.offset && mistaken_for_a_log(&it.text).is_some());
        (found.is_none_or(is_preamble) && !has_a_log_above)
            .then_some((Shape::Header(delimiter), header))
    }

    /// A header that lacks the time or the event, for a message that says so.
    fn half_a_header(&mut self) -> Option<(Shape, Line)> {
        let line = self.top.titles.first()?.clone();
        let is_known =
            |text: &&str| matches!(Heading::of(text), Heading::Time(..) | Heading::Event);
        let delimiter = self.delimiter_where(&line.text, |cells| cells.iter().any(is_known));
        let delimiter = delimiter.or(is_known(&line.text.as_str()).then_some(','))?;
        Some((Shape::Header(delimiter), line))
    }

    /// The header that begins at this line. A quoted heading may have line breaks in it.
    fn header_at(&mut self, first: &Line, names: &Names) -> Option<(Shape, Line)> {
        let mut row = first.clone();
        for _ in 0..HEADER_LINES {
            if row.text.matches('"').count().is_multiple_of(2) {
                return Some((self.header_shape(&row, names)?, row));
            }
            row.text += self.top.lines.peek(row.end()).ok()?;
        }
        Some((self.header_shape(first, names)?, first.clone()))
    }

    fn header_shape(&mut self, header: &Line, names: &Names) -> Option<Shape> {
        let (line, options) = (header.text.as_str(), self.top.options);
        let is_named = |text: &str, wanted: &Option<String>| {
            let mut parts = wanted.iter().flat_map(|wanted| wanted.split('+').chain([&**wanted]));
            parts.any(|wanted| column_number(wanted).is_none() && wanted.eq_ignore_ascii_case(text))
        };
        let is_time = |text: &&str| {
            is_named(text, &options.time_column)
                || matches!(Heading::of(text), Heading::Time(..) | Heading::Date)
        };
        let is_event = |text: &&str| {
            is_named(text, &options.event_column) || Heading::of(text) == Heading::Event
        };
        let is_another_kind = |text: &&str| {
            is_named(text, &options.action_column)
                || Heading::of(text) == Heading::Action
                || names.is_expected(text)
        };
        let fits = |cells: &[&str]| {
            cells.iter().any(is_time)
                && (cells.iter().any(is_event)
                    || (resembles_header(cells) && cells.iter().any(is_another_kind)))
        };
        if let Some(delimiter) = self.delimiter_where(line, fits) {
            return Some(Shape::Header(delimiter));
        }
        // R parts its cells with spaces, and quotes them or numbers its rows.
        let words = Splitter::of(' ', line);
        if fits(&words.cells()) && line.is_ascii() {
            let next = Splitter::of(' ', self.top.lines.peek(header.end()).unwrap_or_default());
            let is_numbered = matches!(next.cells()[..], ["1", time, _, ..] if resembles_time(time) && is_time(&words.cells()[0]));
            if line.starts_with('"')
                || is_numbered
                || !words.cells().iter().any(is_event) && words.cells().len() == next.cells().len()
            {
                return Some(Shape::Header(' '));
            }
        }
        let time = &line[..line.to_ascii_lowercase().find(" event")?];
        matches!(Heading::of(time), Heading::Time(..))
            .then(|| Shape::TextHeader(heading::bare_under(time)))
    }

    fn event_shape(&mut self, line: &str, is_event: &dyn Fn(&str) -> bool) -> Option<Shape> {
        let (time, rest) = text::split_time(spelling::without_comment(line).trim());
        let rest = rest.trim();
        let is_text = resembles_time(time) && !spans_cells(time) && spelling::resembles_event(rest);
        let numbered = self.top.options.event_column.as_deref().and_then(column_number);
        let row = self.delimiter_where(line, |cells| {
            headless::event_column(cells, is_event).is_some()
                || (numbered.is_some_and(|at| at < cells.len() && at > 1)
                    && cells.iter().any(|it| resembles_time(it)))
        });
        // `12<tab>PAT` is both. It is a table if it has a title, or notes in the lines at hand.
        let has_notes = || self.top.lines.unread().lines().any(has_note);
        if is_text && !(row == Some('\t') && (!self.top.titles.is_empty() || has_notes())) {
            return is_event(rest).then_some(Shape::Text);
        }
        row.map(Shape::Row)
    }

    fn delimiter_where(&mut self, line: &str, fits: impl Fn(&[&str]) -> bool) -> Option<char> {
        let mut present =
            self.splitters.iter_mut().filter(|(delimiter, _)| line.contains(*delimiter));
        present.find_map(|(delimiter, splitter)| {
            let splitter = splitter.get_or_insert_with(|| Splitter::new(*delimiter));
            splitter.start(line);
            let cells = splitter.cells();
            (cells.len() > 1 && fits(&cells)).then_some(*delimiter)
        })
    }
}

/// What to say of a first line that belongs to another of kennel's files.
fn mistaken_for_a_log(line: &str) -> Option<Fault> {
    let line = line.to_lowercase();
    let (what, flag) = match Vec::from_iter(line.split_whitespace())[..] {
        ["state", id, ..] if id.ends_with(':') => ("a behavior file", "--behavior"),
        ["if", ref rest @ ..] if rest.contains(&"then") => ("a behavior file", "--behavior"),
        ["format", "=", _] => ("a saved dog", "--dog"),
        _ => return None,
    };
    Some(
        Fault::error(format!("this looks like {what}, not a log"), "")
            .hint(format!("name it with {flag}")),
    )
}

/// Whether what passes for a time is the start of a row, as in `5,PAT,a note`, and not `0,5`.
fn spans_cells(time: &str) -> bool {
    let is_word = |cell: &str| !cell.trim_start().starts_with(|c: char| c.is_ascii_digit());
    time.contains([';', '|']) || time.split(',').skip(1).any(is_word)
}

/// Whether a third cell holds what a text log could not.
fn has_note(line: &str) -> bool {
    let mut cells =
        spelling::without_comment(line).split('\t').map(str::trim).filter(|cell| !cell.is_empty());
    cells.nth(2).is_some_and(|cell| spelling::split_field(cell).is_none())
}

/// A bracket alone is not enough: `[10:30:00] PAT` is a text log.
fn begins_json(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| c.is_whitespace() && c != '\n');
    let after_bracket = text.strip_prefix('[').map(str::trim_start);
    text.starts_with('{')
        || after_bracket
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['{', '[', ']', '"']))
}

/// `#,Time,Event` is none: there, `#` heads an index.
fn comment(line: &str) -> Option<&str> {
    let line = line.trim_start();
    line.strip_prefix('#')
        .filter(|rest| !rest.starts_with([',', ';']))
        .or_else(|| line.strip_prefix("//"))
}

fn stated_delimiter(line: &str) -> Option<char> {
    let (key, rest) = line.trim_start_matches('"').split_at_checked(4)?;
    rest.chars().next().filter(|&c| {
        key.eq_ignore_ascii_case("sep=") && (c == '\t' || c.is_ascii_punctuation()) && c != '"'
    })
}
