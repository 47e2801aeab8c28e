//! The words of a manifest.

use std::ops::Range;

use kennel_pack::document::plain_spaces;
use toml_parser::lexer::TokenKind;

use crate::word::{Role, Slot, Word};

/// The tables whose keys define names. In any other, a name that the author chooses refers to one.
const DEFINING: [&str; 7] =
    ["actions", "events", "mood", "values", "counters", "personalities", "models"];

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

/// The tokens of TOML's own lexer, without blanks. A dotted key or a decimal is one piece.
pub(crate) fn pieces(text: &str) -> Vec<(Range<usize>, Piece)> {
    let mut pieces: Vec<(Range<usize>, Piece)> = Vec::new();
    for token in toml_parser::Source::new(&plain_spaces(text)).lex() {
        let bytes = token.span().start()..token.span().end();
        let piece = match token.kind() {
            TokenKind::Whitespace | TokenKind::Eof => continue,
            TokenKind::Comment => Piece::Comment,
            TokenKind::Atom | TokenKind::Dot => Piece::Bare,
            TokenKind::BasicString | TokenKind::LiteralString => Piece::Quoted(1),
            TokenKind::MlBasicString | TokenKind::MlLiteralString => Piece::Quoted(3),
            _ => Piece::Sign(text.as_bytes()[bytes.start].into()),
        };
        match pieces.last_mut() {
            Some((last, Piece::Bare)) if piece == Piece::Bare && last.end == bytes.start => {
                last.end = bytes.end;
            }
            _ => pieces.push((bytes, piece)),
        }
    }
    pieces
}

/// Which part of a line a piece is in.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Heading,
    Key,
    Value,
}

pub(crate) fn words(text: &str) -> Vec<Word> {
    let (mut words, mut side) = (Vec::new(), Side::Key);
    let (mut table, mut key) = (Vec::<String>::new(), Vec::<String>::new());
    // The open arrays and inline tables: the length of each one's key, and what comes after a comma.
    let mut open: Vec<(usize, Side)> = Vec::new();
    for (mut bytes, piece) in pieces(text) {
        if let Piece::Quoted(quotes) = piece {
            let whole = &text[bytes.clone()];
            let inner = whole[quotes..].strip_suffix(&whole[..quotes]).unwrap_or(&whole[quotes..]);
            bytes = bytes.start + quotes..bytes.start + quotes + inner.len();
        }
        match (piece, side) {
            (Piece::Comment, _) => words.push(Word::new(bytes, Role::Comment)),
            (Piece::Sign('\n'), _) if open.is_empty() => (key, side) = (table.clone(), Side::Key),
            (Piece::Sign('['), Side::Key | Side::Heading) => (key, side) = (vec![], Side::Heading),
            (Piece::Sign(']'), Side::Heading) => table.clone_from(&key),
            (Piece::Sign('='), _) => side = Side::Value,
            (Piece::Sign(sign @ ('[' | '{')), _) => {
                side = if sign == '{' { Side::Key } else { Side::Value };
                open.push((key.len(), side));
            }
            (Piece::Sign(sign @ (']' | '}' | ',')), _) => {
                let Some(&(length, next)) = open.last() else { continue };
                key.truncate(length);
                side = if sign == ',' { next } else { Side::Value };
                open.pop_if(|_| sign != ',');
            }
            (Piece::Sign(_), _) => {}
            (_, Side::Value) => words.push(value(bytes, piece, text, &key)),
            (_, Side::Key | Side::Heading) => {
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
    let names = chosen_name(key).unwrap_or(&[Role::Key]);
    let is_definition = matches!(key, [table, _] if DEFINING.contains(&table.as_str()));
    let role = if names[0] == Role::Text { Role::Key } else { names[0] };
    Word { bytes, role, is_definition, slot: Slot::names(names), key: key.to_vec() }
}

/// What the last part of a key names, if the author chooses it.
fn chosen_name(key: &[String]) -> Option<&'static [Role]> {
    Some(match key {
        [table, _] => match table.as_str() {
            "actions" => &[Role::Action],
            "events" | "feelings" | "bindings" => &[Role::Event],
            "mood" | "values" => &[Role::Gauge],
            "counters" => &[Role::Counter],
            "personalities" | "rules" => &[Role::Personality],
            "models" => &[Role::Model],
            "roles" => &[Role::File],
            "stages" => &[Role::Text],
            _ => return None,
        },
        [table, _, _] if table == "feelings" => &[Role::Gauge],
        [_, _, table, _] if table == "mood" => &[Role::Gauge],
        _ => return None,
    })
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
        ["include"] | [.., "picture"] => Slot::names(&[Role::Path]),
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
