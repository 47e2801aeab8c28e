//! The grammar of one line, once its comment is off.

use kennel_ir::{AnyPet, StateId, StateName, Syntax, Tick, Weight};
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{digit1, one_of, satisfy};
use nom::combinator::{cond, eof, fail, not, opt, recognize, rest, value, verify};
use nom::multi::many1;
use nom::sequence::{delimited, preceded, terminated};

use crate::fault::{Expected, Fault, Problem};
use crate::tokens::{
    Parsed, arrow, before, call, expect, in_a_word, is_blank, keyword, name, refuse, run, sign,
    skip_blanks,
};

/// What a line says. Names are still slices of the line.
pub(crate) enum Statement<'a> {
    Header {
        label: Label<'a>,
        text: &'a str,
        remark: &'a str,
        /// A pattern or a timeout on the same line, in place of a remark.
        statement: &'a str,
    },
    /// With the far end of a range.
    Timeout(Tick, Option<Tick>),
    Pattern(ConditionSyntax<'a>, Option<ArcSyntax<'a>>),
    Arc(ArcSyntax<'a>),
}

/// How a header or a `goto` names a state.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Label<'a> {
    Number(StateId),
    /// A name, or `*`.
    Word(&'a str),
}

#[derive(Clone, Copy)]
pub(crate) enum Goto<'a> {
    State(Label<'a>),
    Stay,
    Continue,
}

pub(crate) struct ConditionSyntax<'a> {
    pub(crate) text: &'a str,
    /// Whether it is one event and no more, as most are.
    pub(crate) is_plain: bool,
}

pub(crate) enum Extra<'a> {
    Play(&'a str),
    /// A name, and an expression.
    Set(&'a str, &'a str),
}

pub(crate) struct ArcSyntax<'a> {
    pub(crate) text: &'a str,
    /// Instinct, and learned.
    pub(crate) weights: Option<(Weight, Option<Weight>)>,
    pub(crate) action: Option<&'a str>,
    /// What stands between `if` and `then`.
    pub(crate) guards: Option<&'a str>,
    /// All that it does but play its first action.
    pub(crate) extras: Vec<Extra<'a>>,
    pub(crate) target: Option<Goto<'a>>,
}

/// Reads a line that has no blanks at either end.
pub(crate) fn statement(line: &str) -> Result<Statement<'_>, Fault<'_>> {
    let parsed = match line.as_bytes().first().map(u8::to_ascii_lowercase) {
        Some(b'i') => pattern(line),
        Some(b'[' | b'p' | b'g') => arc.map(Statement::Arc).parse_complete(line),
        _ => alt((arc.map(Statement::Arc), timeout, header, named_header)).parse_complete(line),
    };
    match parsed {
        Ok((_, statement)) => Ok(statement),
        Err(nom::Err::Failure(fault)) => Err(fault),
        Err(_) => Err(Problem::NoStatement.at(line)),
    }
}

/// `State 10:`, `State # 10`, `Node 10`, `10:` or `#10:`, and any text after it; or `#10` alone.
pub(crate) fn header(input: &str) -> Parsed<'_, Statement<'_>> {
    let word = || (alt((sign("state"), sign("node"))), opt(sign("#")));
    let spelled = terminated(preceded(word(), digits), opt(sign(":")));
    // `10:30` is a time of day, as a title may have.
    let bare = terminated(preceded(opt(tag("#")), digits), (tag(":"), not(digit1)));
    let alone = delimited(tag("#"), digits, eof);
    // A number that goes on: skipping its line, or reading only its start, would merge two states.
    let figures = || (digit1, many1((one_of(",.'’_ \u{a0}\u{202f}"), digit1)));
    let mut grouped = alt((
        preceded(word(), recognize((digit1, one_of(",.'’_"), digit1))),
        delimited(opt(tag("#")), recognize(figures()), (tag(":"), not(digit1))),
    ));
    if let Ok((_, number)) = grouped.parse_complete(input) {
        return Err(refuse(Problem::BadStateNumber, number));
    }
    let (rest, id) = match alt((spelled, bare, alone)).parse_complete(input) {
        Err(nom::Err::Error(_)) if is_doubtful(input) => {
            return Err(refuse(Problem::HeaderOrComment, input));
        }
        parsed => parsed?,
    };
    let (text, rest) = (before(input, rest), skip_blanks(rest));
    // `State 1 000:` and `State 3-5:` would pass for states 1 and 3 with a comment.
    let more = rest.split(':').next().unwrap_or_default();
    if !text.ends_with(':')
        && more.contains(char::is_numeric)
        && !more.contains(char::is_alphabetic)
        && !more.starts_with('(')
    {
        return Err(refuse(
            Problem::BadStateNumber,
            before(&input[text.len() - id.len()..], &rest[more.len()..]),
        ));
    }
    finish_header(Label::Number(state_id(id)?), text, rest)
}

/// Whether a line is like `# 10` or `#10 idle`, which some mean as a header and some as a comment.
fn is_doubtful(line: &str) -> bool {
    let mut doubtful = alt((
        value((), (sign("#"), digits, opt(tag(":")), eof)),
        value((), (tag("#"), digit1, satisfy(is_blank))),
    ));
    doubtful.parse_complete(line).is_ok()
}

/// Tells a statement after a header from a remark, and refuses what is some of each.
fn finish_header<'a>(label: Label<'a>, text: &'a str, rest: &'a str) -> Parsed<'a, Statement<'a>> {
    let is_statement = !rest.is_empty() && alt((pattern, timeout)).parse_complete(rest).is_ok();
    if !is_statement && !rest.starts_with(['#', '\'']) && keyword("rem")(rest).is_err() {
        let starts = rest.match_indices(in_a_word).map(|(at, _)| at);
        let mut words = starts.filter(|&at| !rest[..at].ends_with(in_a_word)).map(|at| &rest[at..]);
        let is_pattern = keyword("if")(rest).is_ok();
        let is_code = |from: &'a str| {
            (keyword("goto"), opt(sign("#")), digit1).parse_complete(from).is_ok()
                || (
                    keyword("then"),
                    alt((keyword("play"), keyword("goto"), keyword("stay"), value((), eof))),
                )
                    .parse_complete(from)
                    .is_ok()
                || (is_pattern
                    && alt((keyword("then"), keyword("goto"))).parse_complete(from).is_ok())
        };
        if words.any(is_code) {
            return Err(refuse(Problem::CodeAfterHeader, rest));
        }
    }
    let (remark, statement) = if is_statement { (&rest[..0], rest) } else { (rest, &rest[..0]) };
    Ok(("", Statement::Header { label, text, remark, statement }))
}

/// `State idle:` or `State *:` and any text after it, or either alone without its colon.
fn named_header(input: &str) -> Parsed<'_, Statement<'_>> {
    let word = alt((value("*", sign("*")), state_word));
    let (remark, word) = preceded(alt((keyword("state"), keyword("node"))), word)
        .and(alt((tag(":"), eof)))
        .map(|(word, _)| word)
        .parse_complete(input)?;
    finish_header(Label::Word(word), before(input, remark), skip_blanks(remark))
}

fn state_word(input: &str) -> Parsed<'_, &str> {
    let is_word = |word: &str| StateName::is_word(&word.to_lowercase());
    verify(run(|c| in_a_word(c) || c == '-'), is_word).parse_complete(input)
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
    let ticks = |part: &str| match part.replace(is_blank, " ").parse() {
        Ok(Tick::ZERO) => Err(refuse(Problem::ZeroTimeout, time)),
        read => read.map_err(|cause| refuse(Problem::BadTimeout(cause), time)),
    };
    let Some((least, most)) = time.split_once("..") else {
        return Ok((end, Statement::Timeout(ticks(time)?, None)));
    };
    let (least_ticks, most_ticks) = (ticks(least)?, ticks(most)?);
    // `2..6s` reads as two seconds to a person and as two ticks to us, and `1...5s` as anything.
    let is_bare = |part: &str| part.trim_matches(is_blank).bytes().all(|it| it.is_ascii_digit());
    if is_bare(least) != is_bare(most) || most.starts_with('.') || least_ticks > most_ticks {
        return Err(refuse(Problem::BadRange, time));
    }
    Ok((end, Statement::Timeout(least_ticks, (least_ticks < most_ticks).then_some(most_ticks))))
}

/// `if CONDITION then [ARC]`
fn pattern(input: &str) -> Parsed<'_, Statement<'_>> {
    let (input, ()) = keyword("if")(input)?;
    let (input, condition) = condition(input)?;
    let (input, ()) = expect(Expected::Then, keyword("then"))(input)?;
    let (end, arc) = cond(!input.is_empty(), expect(Expected::Arc, arc)).parse_complete(input)?;
    Ok((end, Statement::Pattern(condition, arc)))
}

fn condition(input: &str) -> Parsed<'_, ConditionSyntax<'_>> {
    let is_negation = keyword("not")(input).is_ok_and(|(after, ())| after.starts_with('('));
    if let Ok((after, text)) = call(name)(input)
        && keyword("then")(after).is_ok()
        && !is_negation
    {
        return Ok((after, ConditionSyntax { text, is_plain: true }));
    }
    let (after, text) = expression(Expected::Trigger, input)?;
    Ok((after, ConditionSyntax { text, is_plain: false }))
}

/// The text of an expression, whose words the reader looks up. `first` is what it must begin with.
fn expression(first: Expected, input: &str) -> Parsed<'_, &str> {
    match Syntax::read(input, &AnyPet) {
        Ok(Syntax { rest, .. }) => Ok((rest, before(input, rest))),
        Err(error) if error.at.as_ptr() == input.as_ptr() => {
            Err(refuse(Problem::Expected(first), error.at))
        }
        Err(error) => Err(nom::Err::Failure(error.into())),
    }
}

/// `if GUARDS then`, after an arc's weight.
fn arc_guards(input: &str) -> Parsed<'_, &str> {
    let guards = preceded(keyword("if"), |input| expression(Expected::Guard, input));
    terminated(guards, expect(Expected::Then, keyword("then"))).parse_complete(input)
}

/// `set NAME = NUMBER;`
fn set(input: &str) -> Parsed<'_, Extra<'_>> {
    let (input, ()) = keyword("set")(input)?;
    assignment(input).map_err(|error| error.map(Fault::in_set))
}

fn assignment(input: &str) -> Parsed<'_, Extra<'_>> {
    // `x-=1` sets no `x-`.
    let name = verify(state_word, |name: &str| !name.ends_with('-'));
    let (input, name) = expect(Expected::Assignment, terminated(name, sign("=")))(input)?;
    let (input, formula) = expression(Expected::Number, input)?;
    let (input, _) =
        cond(!input.is_empty(), expect(Expected::Operator, sign(";"))).parse_complete(input)?;
    Ok((input, Extra::Set(name, formula)))
}

/// `[WEIGHT] [if GUARDS] [then] [play ACTION; | set NAME = NUMBER;]... [goto STATE]`, to the end of
/// the line. Whether `goto` may be missing is for the reader to say.
fn arc(text: &str) -> Parsed<'_, ArcSyntax<'_>> {
    let (input, weights) = opt(weights).parse_complete(text)?;
    let (input, guards) = match weights.is_some() && keyword("if")(input).is_ok() {
        true => arc_guards.map(Some).parse_complete(input)?,
        false => (opt(keyword("then")).parse_complete(input)?.0, None),
    };
    let (mut input, mut action) = opt(play).parse_complete(input)?;
    let (mut extras, mut target) = (Vec::new(), None);
    while target.is_none() {
        (input, target) = opt(alt((goto, stay))).parse_complete(input)?;
        let more = cond(target.is_none(), opt(alt((play.map(Extra::Play), set))));
        let (after, extra) = more.map(Option::flatten).parse_complete(input)?;
        match extra {
            Some(Extra::Play(first)) if action.is_none() => action = Some(first),
            Some(extra) => extras.push(extra),
            None => break,
        }
        input = after;
    }
    if input.len() == text.len() {
        return fail().parse_complete(text);
    }
    let (end, _) =
        expect(if target.is_some() { Expected::End } else { Expected::Arc }, eof)(input)?;
    Ok((end, ArcSyntax { text, weights, action, guards, extras, target }))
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
fn goto(input: &str) -> Parsed<'_, Goto<'_>> {
    let (input, ()) = keyword("goto")(input)?;
    let (input, _) = opt(sign("#")).parse_complete(input)?;
    let (input, label) = match digits(input) {
        Ok((input, id)) => (input, Label::Number(state_id(id)?)),
        Err(_) => expect(Expected::Target, state_word.map(Label::Word))(input)?,
    };
    let (input, _) = opt(sign(";")).parse_complete(input)?;
    Ok((input, Goto::State(label)))
}

/// `stay` or `continue`. It ends its line, so that a title may begin with the word.
fn stay(input: &str) -> Parsed<'_, Goto<'_>> {
    let word =
        alt((value(Goto::Stay, keyword("stay")), value(Goto::Continue, keyword("continue"))));
    terminated(word, (opt(sign(";")), eof)).parse_complete(input)
}
