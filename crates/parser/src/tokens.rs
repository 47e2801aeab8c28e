//! The words of the grammar. Each parser here skips the blanks that follow it.
//!
//! They are always inlined, which turns each keyword into a comparison with a constant.

use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::combinator::recognize;
use nom::{Err, IResult, Parser};

use crate::fault::{Expected, Fault, Problem};

pub(crate) type Parsed<'a, T> = IResult<&'a str, T, Fault<'a>>;

/// White space, with the non-breaking and invisible kinds that web pages leave behind.
#[inline]
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

#[inline]
pub(crate) fn in_a_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Skips blanks. Most of a dump is spaces, so those are skipped without decoding them.
#[inline(always)]
pub(crate) fn skip_blanks(mut input: &str) -> &str {
    loop {
        match input.as_bytes().first() {
            Some(b'!'..=b'~') | None => return input,
            Some(b' ') => input = &input[1..],
            Some(_) => return input.trim_start_matches(is_blank),
        }
    }
}

#[inline(always)]
pub(crate) fn trim_end(text: &str) -> &str {
    match text.as_bytes().last() {
        Some(b'!'..=b'~') | None => text,
        Some(_) => text.trim_end_matches(is_blank),
    }
}

/// The part of `input` before `rest`, without blanks at its end.
#[inline]
pub(crate) fn before<'a>(input: &'a str, rest: &str) -> &'a str {
    trim_end(&input[..input.len() - rest.len()])
}

#[inline]
fn no_match<T>(input: &str) -> Parsed<'_, T> {
    Err(Err::Error(Problem::NoStatement.at(input)))
}

/// Gives up on the whole line.
pub(crate) fn refuse(problem: Problem, at: &str) -> Err<Fault<'_>> {
    Err::Failure(problem.at(at))
}

/// Makes `parser` compulsory: where it does not match, the line is at fault.
#[inline(always)]
pub(crate) fn expect<'a, T>(
    what: Expected,
    mut parser: impl Parser<&'a str, Output = T, Error = Fault<'a>>,
) -> impl FnMut(&'a str) -> Parsed<'a, T> {
    #[inline(always)]
    move |input| match parser.parse_complete(input) {
        Err(Err::Error(fault)) => Err(missing(what, fault.at)),
        other => other,
    }
}

#[cold]
fn missing(what: Expected, at: &str) -> Err<Fault<'_>> {
    refuse(Problem::Expected(what), at.split(is_blank).next().unwrap_or(at))
}

/// What follows `text`, which is in lower case, if `input` begins with it in any letter case.
/// `tag_no_case` would fold all of Unicode, at many times the cost.
#[inline(always)]
fn after<'a>(input: &'a str, text: &str) -> Option<&'a str> {
    let head = input.as_bytes().get(..text.len())?;
    let matches = head.iter().zip(text.bytes()).all(|(a, b)| a.to_ascii_lowercase() == b);
    input.get(text.len()..).filter(|_| matches)
}

/// Punctuation, or a word that another may follow with no gap.
#[inline(always)]
pub(crate) fn sign<'a>(text: &'static str) -> impl Fn(&'a str) -> Parsed<'a, ()> {
    #[inline(always)]
    move |input| match after(input, text) {
        Some(rest) => Ok((skip_blanks(rest), ())),
        None => no_match(input),
    }
}

/// A whole word.
#[inline(always)]
pub(crate) fn keyword<'a>(word: &'static str) -> impl Fn(&'a str) -> Parsed<'a, ()> {
    #[inline(always)]
    move |input| match after(input, word) {
        Some(rest) if rest.starts_with(' ') || !rest.starts_with(in_a_word) => {
            Ok((skip_blanks(rest), ()))
        }
        _ => no_match(input),
    }
}

/// One or more characters that are `allowed`.
#[inline(always)]
pub(crate) fn run<'a>(allowed: impl Fn(char) -> bool) -> impl Fn(&'a str) -> Parsed<'a, &'a str> {
    #[inline(always)]
    move |input| {
        let mut end = input.bytes().take_while(|&it| it.is_ascii() && allowed(it.into())).count();
        if input.as_bytes().get(end).is_some_and(|byte| !byte.is_ascii()) {
            end = input.find(|c| !allowed(c)).unwrap_or(input.len());
        }
        let (word, rest) = input.split_at(end);
        if end == 0 { no_match(input) } else { Ok((skip_blanks(rest), word)) }
    }
}

/// The name of an event, a level or a field.
pub(crate) fn name(input: &str) -> Parsed<'_, &str> {
    let ends = |c| matches!(c, '(' | ')' | '[' | ']' | ';' | '<' | '>' | '=' | '!') || is_blank(c);
    run(|c| !ends(c))(input)
}

/// What `name` reads, with any `(arguments)`.
#[inline(always)]
pub(crate) fn call<'a>(
    name: impl Fn(&'a str) -> Parsed<'a, &'a str>,
) -> impl Fn(&'a str) -> Parsed<'a, &'a str> {
    #[inline(always)]
    move |input| match name(input)? {
        (rest, _) if rest.starts_with('(') => {
            recognize((&name, arguments)).map(trim_end).parse_complete(input)
        }
        bare => Ok(bare),
    }
}

/// Balanced parentheses, counted rather than recursed into, so that no line can exhaust the stack.
#[inline]
fn arguments(input: &str) -> Parsed<'_, ()> {
    let (inside, _) = tag("(")(input)?;
    let mut depth = 1;
    let close = inside.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    });
    expect(Expected::Parenthesis, sign(")"))(&inside[close.unwrap_or(inside.len())..])
}

#[inline(always)]
pub(crate) fn arrow(input: &str) -> Parsed<'_, ()> {
    alt((sign("->"), sign("→"))).parse_complete(input)
}
