//! The words of a behavior file.

use kennel_parser::LineParts;

use crate::word::{self, Role, Slot, Word};

const LINE_START: Slot =
    Slot::keywords(&["if", "State", "timeout", "play", "set", "goto", "stay", "continue", "then"]);
const TRIGGER: Slot = Slot { keywords: &[], names: &[Role::Event, Role::Gauge, Role::Counter] };
const OPERAND: Slot = Slot::names(&[Role::Gauge, Role::Counter, Role::Field]);
const AFTER_CONDITION: Slot = Slot::keywords(&["then", "and", "or"]);
const AFTER_WEIGHT: Slot =
    Slot::keywords(&["play", "set", "goto", "stay", "continue", "if", "then"]);
const ARC: Slot = Slot::keywords(&["play", "set", "goto", "stay", "continue"]);
/// These count wherever no name is due, so that a slip does not hide the rest of its line.
const LANDMARKS: Slot = Slot::keywords(&["then", "play", "set", "goto", "stay", "continue"]);
/// The signs that only an expression has. Within a name, `-` is a part of it.
const ARITHMETIC: [char; 6] = ['(', ')', '+', '-', '*', '/'];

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
    // What follows an `or`: another trigger, until the guards have begun.
    let (mut slot, mut alternative, mut rest) = (LINE_START, TRIGGER, code.trim_start());
    while let Some(text) = first_word(rest, slot) {
        let at = start + code.len() - rest.len();
        rest = rest[text.len()..].trim_start();
        if slot.names.is_empty()
            && slot.keyword(text).is_none()
            && LANDMARKS.keyword(text).is_some()
        {
            slot = LANDMARKS;
        }
        let mut word = slot.word(at, text);
        if text.len() == 1 && text.starts_with(ARITHMETIC) && word.role != Role::State {
            word.role = Role::Operator;
        } else if matches!(word.role, Role::Event | Role::Level)
            && rest.starts_with(['<', '>', '=', '!', '+', '-', '*', '/'])
        {
            word.role = Role::Gauge;
        }
        slot = match (slot.keyword(text), word.role) {
            _ if text.starts_with('[') => {
                (word.role, word.slot, alternative) = (Role::Weight, Slot::default(), Slot::GUARD);
                AFTER_WEIGHT
            }
            (Some("if" | "or"), _) => alternative,
            (Some("and" | "not"), _) => {
                alternative = Slot::GUARD;
                alternative
            }
            (Some("then"), _) | (_, Role::Action) => ARC,
            (Some("play"), _) => Slot::names(&[Role::Action]),
            (Some("set"), _) => Slot::names(&[Role::Gauge]),
            (Some("goto"), _) => Slot::names(&[Role::State]),
            (_, Role::Operator) => match text {
                ";" => ARC,
                "(" => slot,
                ")" => AFTER_CONDITION,
                _ => OPERAND,
            },
            (_, Role::Event | Role::Level | Role::Gauge | Role::Number) => AFTER_CONDITION,
            (_, Role::State) if text == "#" => continue,
            _ => Slot::default(),
        };
        if word.role == Role::State && text.starts_with('#') {
            word.bytes.start += 1;
        }
        words.push(word);
    }
}

/// An action's name may hold any sign. Elsewhere, those of arithmetic end a word.
fn first_word(code: &str, slot: Slot) -> Option<&str> {
    if matches!(slot.names, [Role::Action | Role::State])
        || code.starts_with(|c| c == '[' || word::is_sign(c))
    {
        return word::split(0, code).next().map(|(_, text)| text);
    }
    if code.starts_with(ARITHMETIC) {
        return Some(&code[..1]);
    }
    let mut in_arguments = false;
    let end = code.char_indices().find(|&(at, c)| match c {
        _ if in_arguments => {
            in_arguments = c != ')';
            false
        }
        // `TRACKING(BALL)` is one word, and `not(SIT)` is four.
        '(' => {
            in_arguments = slot.keyword(&code[..at]).is_none();
            !in_arguments
        }
        '*' => !code[..at].ends_with('_'),
        c => matches!(c, ')' | '+' | '/') || c.is_whitespace() || word::is_sign(c),
    });
    Some(end.map_or(code, |(at, _)| &code[..at])).filter(|text| !text.is_empty())
}
