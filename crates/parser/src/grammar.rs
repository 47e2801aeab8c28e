//! The grammar of one line, once its comment is off.

use kennel_ir::{Comparison, Level, StateId, Tick, Weight};
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{digit1, satisfy};
use nom::combinator::{cond, eof, not, opt, rest, value};
use nom::multi::fold_many0;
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
    match alt((pattern, arc.map(Statement::Arc), timeout, header)).parse_complete(line) {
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
fn digits(input: &str) -> Parsed<'_, &str> {
    let more = alt((value((), satisfy(in_a_word)), value((), (tag("."), digit1))));
    let (after, digits) = terminated(digit1, not(more)).parse_complete(input)?;
    Ok((skip_blanks(after), digits))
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
    let then = expect(Expected::Then, keyword("then"));
    let arc = expect(Expected::Arc, alt((eof.map(|_| None), arc.map(Some))));
    (keyword("if"), condition, then, arc)
        .map(|((), condition, (), arc)| Statement::Pattern(condition, arc))
        .parse_complete(input)
}

/// `TRIGGER [and GUARD]...`
fn condition(input: &str) -> Parsed<'_, ConditionSyntax<'_>> {
    let trigger = expect(Expected::Trigger, preceded(not(keyword("then")), call(name)));
    let guard = expect(Expected::Guard, preceded(not(keyword("then")), alt((compare, level))));
    // `many0` would allocate for the many conditions that have no guard.
    let guards = fold_many0(preceded(keyword("and"), guard), Vec::new, |mut guards, guard| {
        guards.push(guard);
        guards
    });
    let (after, (trigger, guards)) = (trigger, guards).parse_complete(input)?;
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
fn arc(input: &str) -> Parsed<'_, ArcSyntax<'_>> {
    let (after, (weights, _, action, target)) =
        (opt(weights), opt(keyword("then")), opt(play), opt(goto)).parse_complete(input)?;
    let is_arc = after.len() < input.len();
    let expected = if target.is_some() { Expected::End } else { Expected::Arc };
    let (end, _) = cond(is_arc, expect(expected, eof)).map_opt(|end| end).parse_complete(after)?;
    Ok((end, ArcSyntax { text: input, weights, action, target }))
}

/// `[50%]` or `[50%->61%]`
fn weights(input: &str) -> Parsed<'_, (Weight, Option<Weight>)> {
    let figures = terminated((percent, opt(preceded(arrow, percent))), sign("]"));
    preceded(sign("["), expect(Expected::Weight, figures)).parse_complete(input)
}

fn percent(input: &str) -> Parsed<'_, Weight> {
    let figure = terminated(run(|c| matches!(c, '0'..='9' | '.' | ',' | '-')), sign("%"));
    let (after, figure) = expect(Expected::Weight, figure)(input)?;
    Ok((after, figure.parse().map_err(|_| refuse(Problem::BadWeight, figure))?))
}

fn play(input: &str) -> Parsed<'_, &str> {
    let word = run(|c| !matches!(c, ';' | '[' | ']' | '(' | ')') && !is_blank(c));
    let action = expect(Expected::Action, call(word));
    let end = expect(Expected::Semicolon, alt((sign(";"), value((), eof))));
    preceded(keyword("play"), terminated(action, end)).parse_complete(input)
}

fn goto(input: &str) -> Parsed<'_, StateId> {
    let target = expect(Expected::Target, preceded(opt(sign("#")), digits));
    let (after, ((), id, _)) = (keyword("goto"), target, opt(sign(";"))).parse_complete(input)?;
    Ok((after, state_id(id)?))
}
