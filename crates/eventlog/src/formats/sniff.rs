//! Tells the formats that are text apart by their first lines.
//!
//! It reads no further than the first line that settles the matter, since the input may be a pipe.

use kennel_text::Diagnostic;

use super::cells::{Splitter, Splitters};
use super::heading::{self, Heading};
use super::json::JsonReader;
use super::named::column_number;
use super::reader::Reader;
use super::text::{self, TextReader};
use super::top::{Peeked, Top, event_column, resembles_header};
use crate::context::Context;
use crate::lines::Lines;
use crate::names::Names;
use crate::options::{Role, Settings};
use crate::record_error::RecordError;
use crate::time::{Bare, resembles_time};
use crate::{limits, spelling};

/// The most lines that one header may take.
const HEADER_LINES: usize = 8;

/// What a line looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Look {
    Header(char),
    Row(char),
    /// `seconds event`, with spaces.
    TextHeader(Bare),
    Text,
}

struct Sniffer<'a> {
    top: Top,
    settings: &'a Settings,
    splitters: Splitters,
    /// The widest line of words above a row of its own width, with that width: a header in words
    /// that we do not know, perhaps below a preamble.
    likely_header: Option<(usize, char, Peeked)>,
}

pub(super) fn open(mut lines: Lines, context: &mut Context) -> Result<Box<dyn Reader>, Diagnostic> {
    lines.joins_decimals = context.settings.decimal_mark == Some(',');
    lines.join_decimals();
    let top = Top { lines, titles: Vec::new(), comment: String::new() };
    let (settings, splitters) = (&context.settings, Splitters::default());
    let mut sniffer = Sniffer { top, settings, splitters, likely_header: None };
    if sniffer.skip_preamble()? {
        return Ok(Box::new(JsonReader::new(sniffer.top.lines)));
    }
    let shape = sniffer.first_shape(&context.names);
    let shape = sniffer.header_below(shape.as_ref()).or(shape).or_else(|| sniffer.half_a_header());
    let mut top = sniffer.top;
    if !matches!(shape, Some((Look::Header(_), _)))
        && let Some(line) = top.titles.first()
        && let Some(fault) = mistaken_for_a_log(&line.text)
    {
        return Err(top.lines.locate_ahead(fault, line.offset));
    }
    let is_text = matches!(shape, Some((Look::Text, _))) && !context.has_other_inputs;
    if let Some(layout) = context.layout.as_ref().filter(|it| is_text && it.is_of_a_table()) {
        let message = format!("this is a text log, and no table of `{}`", layout.name);
        return Err(top.lines.input.error(message).hint("leave --layout out"));
    }
    Ok(match shape {
        Some((Look::Header(delimiter), line)) => {
            Box::new(top.below_header(delimiter, &line, context)?)
        }
        Some((Look::Row(delimiter), line)) => Box::new(top.at_row(delimiter, &line, context)?),
        Some((Look::TextHeader(bare), line)) => {
            top.lines.take_bytes(line.end());
            Box::new(TextReader::new(top.lines, bare, context))
        }
        Some((Look::Text, _)) | None => Box::new(TextReader::new(top.lines, Bare::Ticks, context)),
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
                self.splitters = Splitters(vec![(delimiter, None)]);
            } else if let Some(comment) = comment(line) {
                comment.clone_into(&mut self.top.comment);
            } else if !line.trim().is_empty() {
                return Ok(false);
            }
            self.top.lines.take_line()?;
        }
    }

    /// The first header, or else the first line that has a time and an event.
    fn first_shape(&mut self, names: &Names) -> Option<(Look, Peeked)> {
        let is_expected = |text: &str| names.is_expected(text);
        let (mut offset, mut unsure, mut above) = (0, None, None);
        for _ in 0..=limits::TITLE_LINES {
            // With an unknown event, as in `2024 Kitchen`, it may be a title. Lines at hand will tell.
            if unsure.is_some() && !self.top.lines.unread()[offset..].contains('\n') {
                break;
            }
            // The reader will come to the same error, after the events before it.
            let Ok(text) = self.top.lines.peek(offset) else { break };
            let line = Peeked { offset, text: text.to_owned() };
            offset = line.end();
            if line.text.contains(char::is_alphanumeric)
                && comment(&line.text).is_none()
                && let Some(above) = above.replace(line.clone())
            {
                self.note_header(above, &line);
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
    fn note_header(&mut self, above: Peeked, row: &Peeked) {
        let Some(delimiter) = self.splitters.delimiter_where(&above.text, resembles_header) else {
            return;
        };
        let width = Splitter::of(delimiter, &above.text).cells().len();
        let row = Splitter::of(delimiter, &row.text);
        let is_widest = self.likely_header.as_ref().is_none_or(|&(widest, ..)| width > widest);
        if is_widest
            && row.cells().len().abs_diff(width) <= 1
            && row.cells().iter().any(|cell| resembles_time(cell))
        {
            self.likely_header = Some((width, delimiter, above));
        }
    }

    /// The likely header, if what was `found` above it is only a row of its preamble.
    fn header_below(&mut self, found: Option<&(Look, Peeked)>) -> Option<(Look, Peeked)> {
        let (width, delimiter, header) = self.likely_header.take()?;
        let is_preamble = |(shape, line): &(Look, Peeked)| {
            let row = Splitter::of(delimiter, &line.text);
            let cells = row.cells().iter().filter(|cell| !cell.is_empty()).count();
            matches!(shape, Look::Row(_) | Look::Text)
                && line.offset < header.offset
                && cells < width
        };
        let has_a_log_above = found.is_none()
            && self.top.titles.iter().any(|title| {
                title.offset < header.offset && mistaken_for_a_log(&title.text).is_some()
            });
        (found.is_none_or(is_preamble) && !has_a_log_above)
            .then_some((Look::Header(delimiter), header))
    }

    /// A header that lacks the time or the event, for a message that says so.
    fn half_a_header(&mut self) -> Option<(Look, Peeked)> {
        let line = self.top.titles.first()?.clone();
        let is_known =
            |text: &&str| matches!(Heading::of(text), Heading::Time(..) | Heading::Event);
        let delimiter = self.splitters.delimiter_where(&line.text, |cells| {
            cells.iter().any(is_known) && !resembles_time(cells[0])
        });
        let delimiter = delimiter.or(is_known(&line.text.as_str()).then_some(','))?;
        Some((Look::Header(delimiter), line))
    }

    /// The header that begins at this line. A quoted heading may have line breaks in it.
    fn header_at(&mut self, first: &Peeked, names: &Names) -> Option<(Look, Peeked)> {
        let mut row = first.clone();
        for _ in 0..HEADER_LINES {
            if row.text.matches('"').count().is_multiple_of(2) {
                return Some((self.header_shape(&row, names)?, row));
            }
            row.text += self.top.lines.peek(row.end()).ok()?;
        }
        Some((self.header_shape(first, names)?, first.clone()))
    }

    fn header_shape(&mut self, header: &Peeked, names: &Names) -> Option<Look> {
        let (line, settings) = (header.text.as_str(), self.settings);
        let is_named = |text: &str, role| {
            let mut parts = settings
                .wanted(role)
                .flat_map(|wanted| wanted.name.split('+').chain([&*wanted.name]));
            parts.any(|wanted| column_number(wanted).is_none() && wanted.eq_ignore_ascii_case(text))
        };
        let is_time = |text: &&str| {
            is_named(text, Role::Time)
                || matches!(Heading::of(text), Heading::Time(..) | Heading::Date)
        };
        let is_event =
            |text: &&str| is_named(text, Role::Event) || Heading::of(text) == Heading::Event;
        let is_another_kind = |text: &&str| {
            is_named(text, Role::Action)
                || Heading::of(text) == Heading::Action
                || names.is_expected(text)
        };
        let fits = |cells: &[&str]| {
            cells.iter().any(is_time)
                && !cells[0].starts_with(|c: char| c.is_ascii_digit())
                && (cells.iter().any(is_event)
                    || (resembles_header(cells) && cells.iter().any(is_another_kind)))
        };
        if let Some(delimiter) = self.splitters.delimiter_where(line, fits) {
            return Some(Look::Header(delimiter));
        }
        // R parts its cells with spaces, and quotes them or numbers its rows.
        let words = Splitter::of(' ', line);
        if !words.cells().is_empty() && fits(&words.cells()) && line.is_ascii() {
            let next = Splitter::of(' ', self.top.lines.peek(header.end()).unwrap_or_default());
            let is_numbered = next.cells().len() == words.cells().len() + 1
                && matches!(next.cells()[..], ["1", time, _, ..] if resembles_time(time) || !is_time(&words.cells()[0]));
            if line.starts_with('"')
                || is_numbered
                || !words.cells().iter().any(is_event) && words.cells().len() == next.cells().len()
            {
                return Some(Look::Header(' '));
            }
        }
        let time = &line[..line.to_ascii_lowercase().find(" event")?];
        matches!(Heading::of(time), Heading::Time(..))
            .then(|| Look::TextHeader(heading::bare_under(time)))
    }

    fn event_shape(&mut self, line: &str, is_event: &dyn Fn(&str) -> bool) -> Option<Look> {
        let (time, rest) = text::split_time(spelling::without_comment(line).trim());
        let rest = rest.trim();
        let is_text = resembles_time(time)
            && !spans_cells(time)
            && !time.contains(", ")
            && spelling::resembles_event(rest);
        let numbered =
            self.settings.wanted(Role::Event).next().and_then(|wanted| column_number(&wanted.name));
        let row = self.splitters.delimiter_where(line, |cells| {
            event_column(cells, is_event).is_some()
                || (numbered.is_some_and(|at| at < cells.len() && at > 1)
                    && cells.iter().any(|cell| resembles_time(cell)))
        });
        // `12<tab>PAT` is both. It is a table if it has a title, or notes in the lines at hand.
        let has_notes = || self.top.lines.unread().lines().any(has_note);
        if is_text && !(row == Some('\t') && (!self.top.titles.is_empty() || has_notes())) {
            return is_event(rest).then_some(Look::Text);
        }
        row.map(Look::Row)
    }
}

/// What to say of a first line that belongs to another of kennel's files.
fn mistaken_for_a_log(line: &str) -> Option<RecordError> {
    let line = line.to_lowercase();
    let (what, flag) = match Vec::from_iter(line.split_whitespace())[..] {
        ["state", id, ..] if id.ends_with(':') => ("a behavior file", "--behavior"),
        ["if", ref rest @ ..] if rest.contains(&"then") => ("a behavior file", "--behavior"),
        ["format", "=", _] => ("a saved dog", "--dog"),
        _ => return None,
    };
    let error = RecordError::error(format!("this looks like {what}, not a log"), "");
    Some(error.hint(format!("name it with {flag}")))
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
