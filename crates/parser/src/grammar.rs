//! The grammar of one line, once its comment is off.

use kennel_ir::{Comparison, Level, StateId, Tick, Weight};
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{digit1, satisfy};
use nom::combinator::{cond, eof, fail, not, opt, rest, value};
use nom::multi::many1;
use nom::number::complete::recognize_float;
use nom::sequence::{preceded, terminated};

use crate::fault::{Expected, Fault, Problem};
use crate::tokens::{
    Parsed, arrow, before, call, expect, in_a_word, is_blank, keyword, name, refuse, run, sign,
    skip_blanks,
};

/// What a line says. Names are still slices of the line.
pub(crate) enum Statement<'a> {
    Header { id: StateId, text: &'a str, remark: &'a str },
    Timeout(Tick),
    Pattern(ConditionSyntax<'a>, Option<ArcSyntax<'a>>),
    Arc(ArcSyntax<'a>),
}

pub(crate) struct ConditionSyntax<'a> {
    pub(crate) text: &'a str,
    pub(crate) trigger: &'a str,
    pub(crate) guards: Vec<GuardSyntax<'a>>,
}

pub(crate) enum GuardSyntax<'a> {
    Level { level: Level, negated: bool },
    Compare { quantity: &'a str, comparison: Comparison, value: f64 },
}

pub(crate) struct ArcSyntax<'a> {
    pub(crate) text: &'a str,
    /// Instinct, and learned.
    pub(crate) weights: Option<(Weight, Option<Weight>)>,
    pub(crate) action: Option<&'a str>,
    pub(crate) target: Option<StateId>,
}

/// Reads a line that has no blanks at either end.
pub(crate) fn statement(line: &str) -> Result<Statement<'_>, Fault<'_>> {
    let parsed = match line.as_bytes().first().map(u8::to_ascii_lowercase) {
        Some(b'i') => pattern(line),
        Some(b'[' | b'p' | b'g') => arc.map(Statement::Arc).parse_complete(line),
        _ => alt((arc.map(Statement::Arc), timeout, header)).parse_complete(line),
    };
    match parsed {
        Ok((_, statement)) => Ok(statement),
        Err(nom::Err::Failure(fault)) => Err(fault),
        Err(_) => Err(Problem::NoStatement.at(line)),
    }
}

/// `State 10:`, `State # 10`, `Node 10`, `10:` or `#10:`, and any text after it.
pub(crate) fn header(input: &str) -> Parsed<'_, Statement<'_>> {
    let word = (alt((sign("state"), sign("node"))), opt(sign("#")));
    let spelled = terminated(preceded(word, digits), opt(sign(":")));
    // `10:30` is a time of day, as a title may have.
    let bare = terminated(preceded(opt(tag("#")), digits), (tag(":"), not(digit1)));
    let (remark, id) = alt((spelled, bare)).parse_complete(input)?;
    let (text, remark) = (before(input, remark), skip_blanks(remark));
    Ok(("", Statement::Header { id: state_id(id)?, text, remark }))
}

/// A whole number that is not the start of a word or of a decimal.
#[inline(always)]
fn digits(input: &str) -> Parsed<'_, &str> {
    let (after, digits) = run(|c| c.is_ascii_digit())(input)?;
    if !after.is_empty() {
        let more = alt((value((), satisfy(in_a_word)), value((), (tag("."), digit1))));
        not(more)
            .parse_complete(&input[digits.len()..])
            .map_err(|_: nom::Err<()>| nom::Err::Error(Problem::NoStatement.at(input)))?;
    }
    Ok((after, digits))
}

fn state_id(digits: &str) -> Result<StateId, nom::Err<Fault<'_>>> {
    digits.parse().map(StateId).map_err(|_| refuse(Problem::StateTooLarge, digits))
}

fn timeout(input: &str) -> Parsed<'_, Statement<'_>> {
    let (end, time) = preceded(keyword("timeout"), rest).parse_complete(input)?;
    match time.replace(is_blank, " ").parse() {
        Ok(Tick::ZERO) => Err(refuse(Problem::ZeroTimeout, time)),
        Ok(ticks) => Ok((end, Statement::Timeout(ticks))),
        Err(cause) => Err(refuse(Problem::BadTimeout(cause), time)),
    }
}

/// `if CONDITION then [ARC]`
fn pattern(input: &str) -> Parsed<'_, Statement<'_>> {
    let (input, ()) = keyword("if")(input)?;
    let (input, condition) = condition(input)?;
    let (input, ()) = expect(Expected::Then, keyword("then"))(input)?;
    let (end, arc) = cond(!input.is_empty(), expect(Expected::Arc, arc)).parse_complete(input)?;
    Ok((end, Statement::Pattern(condition, arc)))
}

/// `TRIGGER [and GUARD]...`
fn condition(input: &str) -> Parsed<'_, ConditionSyntax<'_>> {
    let trigger = preceded(not(keyword("then")), call(name));
    let (after, trigger) = expect(Expected::Trigger, trigger)(input)?;
    let guard = expect(Expected::Guard, preceded(not(keyword("then")), alt((compare, level))));
    // `many0` would allocate for the many conditions that have no guard.
    let (after, guards) = match keyword("and")(after) {
        Ok(_) => many1(preceded(keyword("and"), guard)).parse_complete(after)?,
        Err(_) => (after, Vec::new()),
    };
    Ok((after, ConditionSyntax { text: before(input, after), trigger, guards }))
}

/// `[not] LEVEL`
fn level(input: &str) -> Parsed<'_, GuardSyntax<'_>> {
    let (after, (negation, word)) = (opt(keyword("not")), name).parse_complete(input)?;
    let level = word.parse().map_err(|_| refuse(Problem::BadLevel, word))?;
    Ok((after, GuardSyntax::Level { level, negated: negation.is_some() }))
}

/// `NAME OP NUMBER`
fn compare(input: &str) -> Parsed<'_, GuardSyntax<'_>> {
    let comparison = alt((
        value(Comparison::AtMost, sign("<=")),
        value(Comparison::AtLeast, sign(">=")),
        value(Comparison::NotEqual, sign("!=")),
        value(Comparison::Less, sign("<")),
        value(Comparison::Greater, sign(">")),
        value(Comparison::Equal, alt((sign("=="), sign("=")))),
    ));
    (name, comparison, expect(Expected::Number, number))
        .map(|(quantity, comparison, value)| GuardSyntax::Compare { quantity, comparison, value })
        .parse_complete(input)
}

fn number(input: &str) -> Parsed<'_, f64> {
    let (after, word) = name(input)?;
    let finite = |text: &str| text.parse().ok().filter(|value: &f64| value.is_finite());
    let value = terminated(recognize_float::<_, ()>, eof).map_opt(finite).parse_complete(word);
    Ok((after, value.map_err(|_| refuse(Problem::Expected(Expected::Number), word))?.1))
}

/// `[WEIGHT] [then] [play ACTION;] [goto STATE]`, to the end of the line. Whether `goto` may be
/// missing is for the reader to say.
fn arc(text: &str) -> Parsed<'_, ArcSyntax<'_>> {
    let (input, weights) = opt(weights).parse_complete(text)?;
    let (input, _) = opt(keyword("then")).parse_complete(input)?;
    let (input, action) = opt(play).parse_complete(input)?;
    let (input, target) = opt(goto).parse_complete(input)?;
    if input.len() == text.len() {
        return fail().parse_complete(text);
    }
    let (end, _) =
        expect(if target.is_some() { Expected::End } else { Expected::Arc }, eof)(input)?;
    Ok((end, ArcSyntax { text, weights, action, target }))
}

/// `[50%]` or `[50%->61%]`
#[inline(always)]
fn weights(input: &str) -> Parsed<'_, (Weight, Option<Weight>)> {
    let (input, ()) = sign("[")(input)?;
    let (input, instinct) = percent(input)?;
    let (input, learned) = opt(preceded(arrow, percent)).parse_complete(input)?;
    let (input, ()) = expect(Expected::Weight, sign("]"))(input)?;
    Ok((input, (instinct, learned)))
}

#[inline(always)]
fn percent(input: &str) -> Parsed<'_, Weight> {
    let figure = run(|c| matches!(c, '0'..='9' | '.' | ',' | '-'));
    let (input, figure) = expect(Expected::Weight, figure)(input)?;
    let (input, ()) = expect(Expected::Weight, sign("%"))(input)?;
    // Most weights are small whole numbers, which have a quicker way.
    let weight = figure.parse::<u8>().map(|whole| Weight(u32::from(whole) * 100));
    Ok((input, weight.or_else(|_| figure.parse()).map_err(|_| refuse(Problem::BadWeight, figure))?))
}

#[inline(always)]
fn play(input: &str) -> Parsed<'_, &str> {
    let word = run(|c| !matches!(c, ';' | '[' | ']' | '(' | ')') && !is_blank(c));
    let (input, ()) = keyword("play")(input)?;
    let (input, action) = expect(Expected::Action, call(word))(input)?;
    let (input, _) =
        cond(!input.is_empty(), expect(Expected::Semicolon, sign(";"))).parse_complete(input)?;
    Ok((input, action))
}

#[inline(always)]
fn goto(input: &str) -> Parsed<'_, StateId> {
    let (input, ()) = keyword("goto")(input)?;
    let (input, _) = opt(sign("#")).parse_complete(input)?;
    let (input, id) = expect(Expected::Target, digits)(input)?;
    let (input, _) = opt(sign(";")).parse_complete(input)?;
    Ok((input, state_id(id)?))
}
