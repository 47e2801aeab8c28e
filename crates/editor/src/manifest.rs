//! The words of a manifest.

use std::ops::Range;

use crate::word::{Role, Slot, Word};

/// The tables whose keys are names that the author chooses, and what those name.
const NAMED: &[(&str, &[Role], Kind)] = &[
    ("actions", &[Role::Action], Kind::Defines),
    ("events", &[Role::Event], Kind::Defines),
    ("mood", &[Role::Gauge], Kind::Defines),
    ("counters", &[Role::Counter], Kind::Defines),
    ("personalities", &[Role::Personality], Kind::Defines),
    ("models", &[Role::Model], Kind::Defines),
    ("feelings", &[Role::Event], Kind::Refers),
    ("bindings", &[Role::Event], Kind::Refers),
    ("rules", &[Role::Personality], Kind::Refers),
    ("roles", &[Role::File], Kind::Refers),
    ("stages", &[Role::Text], Kind::Refers),
];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Defines,
    Refers,
}

/// The smallest parts of TOML.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Piece {
    Bare,
    /// With the length of its opening quotes.
    Quoted(usize),
    /// One of `=[]{},`, or a line's end.
    Sign(char),
    Comment,
}

pub(crate) fn pieces(text: &str) -> impl Iterator<Item = (Range<usize>, Piece)> {
    const SIGNS: &str = "=[]{},\n";
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() && c != '\n');
        let (length, piece) = match rest.chars().next()? {
            '#' => (rest.find('\n'), Piece::Comment),
            quote @ ('"' | '\'') => {
                let triple = if quote == '"' { "\"\"\"" } else { "'''" };
                let quotes = if rest.starts_with(triple) { triple } else { &triple[..1] };
                (string_length(rest, quotes), Piece::Quoted(quotes.len()))
            }
            sign if SIGNS.contains(sign) => (Some(1), Piece::Sign(sign)),
            _ => {
                let ends = |c: char| c.is_whitespace() || SIGNS.contains(c) || "#\"'".contains(c);
                (rest.find(ends), Piece::Bare)
            }
        };
        let start = text.len() - rest.len();
        rest = &rest[length.unwrap_or(rest.len())..];
        Some((start..text.len() - rest.len(), piece))
    })
}

/// A string of one line that is not closed ends with its line.
fn string_length(text: &str, quotes: &str) -> Option<usize> {
    let mut chars = text.char_indices().skip(quotes.len());
    loop {
        match chars.next()? {
            (at, _) if text[at..].starts_with(quotes) => return Some(at + quotes.len()),
            (at, '\n') if quotes.len() == 1 => return Some(at),
            (_, '\\') if quotes.starts_with('"') => drop(chars.next()),
            _ => {}
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Heading,
    Key,
    Value,
}

pub(crate) fn words(text: &str) -> Vec<Word> {
    let (mut words, mut place) = (Vec::new(), Place::Key);
    let (mut table, mut key) = (Vec::<String>::new(), Vec::<String>::new());
    // The open arrays and inline tables: the length of each one's key, and what comes after a comma.
    let mut open: Vec<(usize, Place)> = Vec::new();
    for (mut bytes, piece) in pieces(text) {
        if let Piece::Quoted(quotes) = piece {
            let whole = &text[bytes.clone()];
            let inner = whole[quotes..].strip_suffix(&whole[..quotes]).unwrap_or(&whole[quotes..]);
            bytes = bytes.start + quotes..bytes.start + quotes + inner.len();
        }
        match (piece, place) {
            (Piece::Comment, _) => words.push(Word::new(bytes, Role::Comment)),
            (Piece::Sign('\n'), _) if open.is_empty() => (key, place) = (table.clone(), Place::Key),
            (Piece::Sign('['), Place::Key | Place::Heading) => {
                (key, place) = (vec![], Place::Heading)
            }
            (Piece::Sign(']'), Place::Heading) => table.clone_from(&key),
            (Piece::Sign('='), _) => place = Place::Value,
            (Piece::Sign(sign @ ('[' | '{')), _) => {
                place = if sign == '{' { Place::Key } else { Place::Value };
                open.push((key.len(), place));
            }
            (Piece::Sign(sign @ (']' | '}' | ',')), _) => {
                let Some(&(length, next)) = open.last() else { continue };
                key.truncate(length);
                place = if sign == ',' { next } else { Place::Value };
                open.pop_if(|_| sign != ',');
            }
            (Piece::Sign(_), _) => {}
            (_, Place::Value) => words.push(value(bytes, piece, text, &key)),
            (_, Place::Key | Place::Heading) => {
                let mut start = bytes.start;
                for part in text[bytes].split(|c| c == '.' && piece == Piece::Bare) {
                    if !part.is_empty() {
                        key.push(part.to_owned());
                        words.push(named_key(start..start + part.len(), &key));
                    }
                    start += part.len() + 1;
                }
            }
        }
    }
    words
}

fn named_key(bytes: Range<usize>, key: &[String]) -> Word {
    let (names, kind) = chosen_name(key).unwrap_or((&[Role::Key], Kind::Refers));
    let (slot, is_definition) = (Slot::names(names), kind == Kind::Defines);
    let role = if names[0] == Role::Text { Role::Key } else { names[0] };
    Word { bytes, role, is_definition, slot, key: key.to_vec() }
}

/// What the last part of a key names, if the author chooses it.
fn chosen_name(key: &[String]) -> Option<(&'static [Role], Kind)> {
    match key {
        [table, _] => NAMED.iter().find(|it| it.0 == table).map(|it| (it.1, it.2)),
        [table, _, _] if table == "feelings" => Some((&[Role::Gauge], Kind::Refers)),
        [_, _, table, _] if table == "mood" => Some((&[Role::Gauge], Kind::Refers)),
        _ => None,
    }
}

/// A key with `*` for each name that the author chose: `actions.*.ticks`.
pub(crate) fn general(key: &[String]) -> Vec<&str> {
    let part = |end: usize| if chosen_name(&key[..=end]).is_some() { "*" } else { &key[end] };
    (0..key.len()).map(part).collect()
}

fn value(bytes: Range<usize>, piece: Piece, text: &str, key: &[String]) -> Word {
    let general = general(key);
    let slot = match general[..] {
        _ if piece == Piece::Bare => Slot::keywords(&["true", "false"]),
        ["levels"] => Slot::keywords(&["held", "events"]),
        ["include"] => Slot::names(&[Role::Path]),
        ["bindings", ..] => Slot::names(&[Role::Event]),
        ["counters", _, "on"] => Slot::names(&[Role::Event, Role::Action]),
        [.., "modes" | "mode"] => Slot::names(&[Role::Mode]),
        [.., "files"] => Slot::names(&[Role::File]),
        [.., "posture" | "ends"] => Slot::names(&[Role::Posture]),
        [.., "raises" | "praise" | "scold" | "interactions" | "novelties"] => {
            Slot::names(&[Role::Event])
        }
        [.., "counters"] => Slot::names(&[Role::Counter]),
        [.., "fields"] => Slot::names(&[Role::Field]),
        [.., "tags"] => Slot::names(&[Role::Tag]),
        [.., "default_model"] => Slot::names(&[Role::Model]),
        _ => Slot::names(&[Role::Text]),
    };
    let is_definition = matches!(general[..], ["modes"] | [.., "fields" | "tags"]);
    Word { is_definition, key: key.to_vec(), ..slot.word(bytes.start, &text[bytes]) }
}
