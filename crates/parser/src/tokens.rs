//! The words of the grammar. Each parser here skips the blanks that follow it.

use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::combinator::{opt, recognize};
use nom::sequence::terminated;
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
#[inline]
pub(crate) fn skip_blanks(input: &str) -> &str {
    let rest = &input[input.bytes().take_while(|&byte| byte == b' ').count()..];
    match rest.as_bytes().first() {
        None | Some(b'!'..=b'~') => rest,
        Some(_) => rest.trim_start_matches(is_blank),
    }
}

/// The part of `input` before `rest`, without blanks at its end.
#[inline]
pub(crate) fn before<'a>(input: &'a str, rest: &str) -> &'a str {
    input[..input.len() - rest.len()].trim_end_matches(is_blank)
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
#[inline]
pub(crate) fn expect<'a, T>(
    what: Expected,
    mut parser: impl Parser<&'a str, Output = T, Error = Fault<'a>>,
) -> impl FnMut(&'a str) -> Parsed<'a, T> {
    move |input| match parser.parse_complete(input) {
        Err(Err::Error(fault)) => {
            let found = fault.at.split(is_blank).next().unwrap_or(fault.at);
            Err(refuse(Problem::Expected(what), found))
        }
        other => other,
    }
}

/// ASCII text in any letter case. `tag_no_case` would fold all of Unicode, at many times the cost.
#[inline]
pub(crate) fn sign<'a>(text: &'static str) -> impl Fn(&'a str) -> Parsed<'a, ()> {
    move |input| match input.split_at_checked(text.len()) {
        Some((head, rest)) if head.eq_ignore_ascii_case(text) => Ok((skip_blanks(rest), ())),
        _ => no_match(input),
    }
}

/// A whole word, in any letter case.
#[inline]
pub(crate) fn keyword<'a>(word: &'static str) -> impl Fn(&'a str) -> Parsed<'a, ()> {
    move |input| match sign(word)(input) {
        Ok(_) if input[word.len()..].starts_with(in_a_word) => no_match(input),
        other => other,
    }
}

/// One or more characters that are `allowed`.
#[inline]
pub(crate) fn run<'a>(allowed: impl Fn(char) -> bool) -> impl Fn(&'a str) -> Parsed<'a, &'a str> {
    move |input| match input.find(|c| !allowed(c)).unwrap_or(input.len()) {
        0 => no_match(input),
        end => Ok((skip_blanks(&input[end..]), &input[..end])),
    }
}

/// The name of an event, a level or a field.
pub(crate) fn name(input: &str) -> Parsed<'_, &str> {
    let ends = |c| matches!(c, '(' | ')' | '[' | ']' | ';' | '<' | '>' | '=' | '!') || is_blank(c);
    run(|c| !ends(c))(input)
}

/// What `name` reads, with any `(arguments)`.
#[inline]
pub(crate) fn call<'a>(
    name: impl Parser<&'a str, Output = &'a str, Error = Fault<'a>>,
) -> impl Parser<&'a str, Output = &'a str, Error = Fault<'a>> {
    recognize(terminated(name, opt(arguments))).map(|text: &str| text.trim_end_matches(is_blank))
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

pub(crate) fn arrow(input: &str) -> Parsed<'_, ()> {
    alt((sign("->"), sign("→"))).parse_complete(input)
}
