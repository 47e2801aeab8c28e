//! Finds the layout that the top of a text fits.

use kennel_text::Diagnostic;

use super::cells::Splitters;
use crate::layout::{BUILT_IN, Layout};
use crate::limits;
use crate::lines::Lines;
use crate::options::Options;
use crate::record_error::quoted;

/// A signature stands within so many lines of the top, and within so many bytes of a line's start.
const SIGNATURE_LINES: usize = 16;
const SIGNATURE_BYTES: usize = 4096;

/// After so many lines that begin with a digit, no header is to come.
const FIRST_ROWS: usize = 5;

pub(super) struct Recognised<'a> {
    pub(super) layout: Option<&'a Layout>,
    /// Set if the layout's table was found.
    pub(super) delimiter: Option<char>,
    pub(super) suggestion: Option<String>,
}

/// `name` is that of `--layout`. It takes nothing from the `lines`.
pub(super) fn layout<'a>(
    lines: &mut Lines,
    options: &'a Options,
    name: Option<&str>,
) -> Result<Recognised<'a>, Diagnostic> {
    let is_asked_for = name.is_some() || !options.own_layouts.is_empty();
    let built_in = BUILT_IN.iter().filter(|layout| name.is_none_or(|name| layout.name == name));
    let mut layouts = match &options.own_layouts[..] {
        [] => Vec::from_iter(built_in),
        own => Vec::from_iter(own),
    };
    let mut found = Recognised { layout: None, delimiter: None, suggestion: None };
    if lines.unread().is_empty() && !lines.fill()? {
        return Ok(found);
    }
    if is_asked_for {
        found.layout = layouts.first().copied();
    } else {
        layouts.retain(|layout| has_signature(lines.unread(), layout));
    }
    if let Some((layout, advice)) =
        layouts.iter().find_map(|layout| Some((layout, layout.refusal.as_ref()?)))
    {
        let message = format!("this file is {}, which cannot be read", layout.name);
        return Err(lines.input.error(message).hint(advice));
    }

    let (mut splitters, mut offset, mut rows, mut has_text) = (Splitters::default(), 0, 0, false);
    // A tool's file is worth waiting for, but a pipe of events must not be held up.
    let mut may_wait = is_asked_for || layouts.iter().any(|layout| !layout.signatures.is_empty());
    // Those that would be suggested, if their first row follows their header.
    let mut resembled: Vec<&Layout> = Vec::new();
    for number in 0..limits::PREAMBLE_LINES {
        if (number > limits::TITLE_LINES && !may_wait)
            || lines.unread().starts_with(['{', '['])
            || (has_text && !may_wait && !lines.unread()[offset..].contains('\n'))
        {
            break;
        }
        let Ok(line) = lines.peek(offset) else { break };
        let start = line.trim_start_matches(['"', ' ', '-', ',', ';', '\t']);
        rows += usize::from(start.starts_with(|c: char| c.is_ascii_digit()));
        if line.is_empty() || rows > FIRST_ROWS {
            break;
        }
        if !line.contains(char::is_alphanumeric) {
            offset += line.len();
            continue;
        }
        may_wait |= layouts.iter().any(|layout| layout.names_a_session(start));
        let (line, is_first) = (line.to_owned(), rows == 1);
        let is_top = !std::mem::replace(&mut has_text, true);
        offset += line.len();
        for &layout in &layouts {
            let is_certain = is_asked_for || layout.suggestion.is_none();
            let has_header = resembled.iter().any(|other| other.name == layout.name);
            let delimiter = splitters.delimiter_where(&line, |cells| match has_header {
                false if layout.columns.is_empty() => layout.fits_header(cells),
                _ => layout.fits_row(cells) && (is_certain || is_top || (has_header && is_first)),
            });
            match (delimiter, &layout.suggestion) {
                (None, _) => {}
                (Some(_), Some(_)) if !is_certain && layout.columns.is_empty() && !has_header => {
                    resembled.push(layout);
                }
                (Some(_), Some(tool)) if !is_certain => {
                    let advice = format!("if {tool} wrote this, --layout {} reads it", layout.name);
                    found.suggestion.get_or_insert(advice);
                }
                _ => return Ok(Recognised { layout: Some(layout), delimiter, suggestion: None }),
            }
        }
    }
    match layouts.last().filter(|layout| is_asked_for && !layout.columns.is_empty()) {
        Some(Layout { name, columns, .. }) => {
            let message = format!("no row here is laid out as {} has it", quoted(name));
            let hint = format!("that is a table with no header: {}", columns.join(", "));
            Err(lines.input.error(message).hint(hint))
        }
        None => Ok(found),
    }
}

fn has_signature(text: &str, layout: &Layout) -> bool {
    let top = text.lines().filter(|line| !line.starts_with('#')).take(SIGNATURE_LINES);
    let mut top = top.map(|line| {
        line[..line.floor_char_boundary(SIGNATURE_BYTES)].trim_start_matches([' ', '"'])
    });
    layout.signatures.is_empty()
        || top.any(|line| layout.signatures.iter().any(|signature| signature.matches(line)))
}
