//! The words of a behavior file.

use kennel_parser::LineParts;

use crate::word::{self, Role, Slot, Word};

const LINE_START: Slot =
    Slot::keywords(&["if", "State", "timeout", "play", "goto", "stay", "then"]);
const AFTER_CONDITION: Slot = Slot::keywords(&["then", "and"]);
const AFTER_WEIGHT: Slot = Slot::keywords(&["play", "goto", "stay", "if", "then"]);
const ARC: Slot = Slot::keywords(&["play", "goto", "stay"]);
const AFTER_ACTION: Slot = Slot::keywords(&["goto", "stay"]);
/// These count wherever no name is due, so that a slip does not hide the rest of its line.
const LANDMARKS: Slot = Slot::keywords(&["then", "play", "goto", "stay"]);

pub(crate) fn words(text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    for (start, line) in word::lines(text) {
        let LineParts { comment_start, header_end } = LineParts::of(line);
        if header_end > 0 {
            header(start, &line[..header_end], &mut words);
        }
        statement(start + header_end, &line[header_end..comment_start], &mut words);
        if comment_start < line.len() {
            words.push(Word::new(start + comment_start..start + line.len(), Role::Comment));
        }
    }
    words
}

/// The label is the last word, whichever way the header is written.
fn header(start: usize, code: &str, words: &mut Vec<Word>) {
    let code = code.trim_end().trim_end_matches(':').trim_end();
    let is_number = code
        .rsplit(char::is_whitespace)
        .next()
        .is_some_and(|last| last.starts_with('#') || last.len() == code.trim_start().len());
    let before = match is_number {
        true => code.trim_end_matches(|c: char| c.is_ascii_digit() || c == '*'),
        false => code.trim_end_matches(|c: char| !c.is_whitespace()),
    };
    let keyword = before.trim().trim_end_matches('#').trim_end();
    if !keyword.is_empty() {
        let at = start + before.len() - before.trim_start().len();
        words.push(Word::new(at..at + keyword.len(), Role::Keyword));
    }
    let label = Word::new(start + before.len()..start + code.len(), Role::State);
    words.push(Word { is_definition: true, ..label });
}

fn statement(start: usize, code: &str, words: &mut Vec<Word>) {
    let (mut slot, mut has_weight) = (LINE_START, false);
    for (at, text) in word::split(start, code) {
        let is_name_due = matches!(slot.names, [Role::Action | Role::State | Role::Event]);
        if !is_name_due && slot.keyword(text).is_none() && LANDMARKS.keyword(text).is_some() {
            slot = LANDMARKS;
        }
        let mut word = slot.word(at, text);
        slot = match (slot.keyword(text), word.role) {
            _ if text.starts_with('[') => {
                (word.role, word.slot, has_weight) = (Role::Weight, Slot::default(), true);
                AFTER_WEIGHT
            }
            (Some("if"), _) if !has_weight => Slot::names(&[Role::Event]),
            (Some("if" | "and" | "not"), _) => Slot::GUARD,
            (Some("then"), _) => ARC,
            (Some("play"), _) => Slot::names(&[Role::Action]),
            (Some("goto"), _) => Slot::names(&[Role::State]),
            (_, Role::Action) => AFTER_ACTION,
            (_, Role::Operator) if text == ";" => slot,
            (_, Role::Operator) => Slot::names(&[Role::Number]),
            (_, Role::Event | Role::Level | Role::Number) => AFTER_CONDITION,
            (_, Role::State) if text == "#" => continue,
            _ => Slot::default(),
        };
        if word.role == Role::State && text.starts_with('#') {
            word.bytes.start += 1;
        }
        word::push(words, word, text);
    }
}
