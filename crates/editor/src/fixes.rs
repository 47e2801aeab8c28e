//! From a "did you mean" to the edit that takes the advice.

use std::ops::Range;

use kennel_text::suggest;

use crate::document::Document;
use crate::word::{Role, Word};

/// What to replace, and with what, for some advice about the problem that starts at `byte`.
///
/// A problem's place may be a whole arc, the key above the slip, or the word after it. So the slip is
/// the first word that is close to what is meant: from that place on, or else before it in its line.
pub(crate) fn of(document: &Document, byte: usize, advice: &str) -> Option<(Range<usize>, String)> {
    let meant = advice.split_once("did you mean `")?.1.split_once("`?")?.0;
    // The line has its `expect` already, or needs none.
    let meant = meant.strip_prefix("expect ").unwrap_or(meant);
    let words = document.words();
    let first = words.partition_point(|word| word.bytes.end <= byte);
    let (line_start, line_end) = (document.line_start(byte), document.line_end(byte));
    let key = words.get(first).map_or(&[][..], |word| &word.key);
    let is_near = |word: &&Word| {
        word.bytes.start < line_end || (!key.is_empty() && word.key.starts_with(key))
    };
    let onward =
        words[first..].iter().filter(|word| word.role != Role::Comment).take_while(is_near);
    let before = words[..first].iter().rev().take_while(|word| word.bytes.start >= line_start);
    onward.chain(before).filter(|word| word.role != Role::Keyword).find_map(|word| {
        let (start, text) = (word.bytes.start, &document.text[word.bytes.clone()]);
        let (at, typed, meant) = slip(text, meant)?;
        Some((start + at..start + at + typed.len(), meant.to_owned()))
    })
}

/// Where in a word the slip is, what was typed, and what takes its place. Arguments stay as they are.
fn slip<'a>(word: &'a str, meant: &'a str) -> Option<(usize, &'a str, &'a str)> {
    let base = meant.split_once('(').filter(|_| word.contains('(')).map_or(meant, |(base, _)| base);
    let parts_by = |is_gap: fn(char) -> bool| {
        word.split(is_gap).map(|part| (part.as_ptr().addr() - word.as_ptr().addr(), part, base))
    };
    let names = parts_by(|c| !c.is_alphanumeric() && !"_*".contains(c));
    let hyphenated = parts_by(|c| !c.is_alphanumeric() && !"_*-".contains(c));
    // `mood joy` is meant by `joy`.
    let is_slip = |&(_, typed, meant): &(usize, &str, &str)| {
        let is_close =
            suggest(typed, [meant].into_iter().chain(meant.rsplit(' ').next())).is_some();
        is_close && !typed.is_empty() && !typed.eq_ignore_ascii_case(meant)
    };
    // A name may hold any sign, and then it is no use to look at its parts.
    let whole = [(0, word, meant)].into_iter();
    let is_plain = base.chars().all(|c| c.is_alphanumeric() || "_*- ".contains(c));
    hyphenated.chain(names).filter(|_| is_plain).chain(whole).find(is_slip)
}
