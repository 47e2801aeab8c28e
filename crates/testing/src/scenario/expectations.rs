//! What follows `expect`.

use kennel_dog::Reading;
use kennel_ir::{Comparison, NamePattern, StateName, Symbol};
use kennel_text::suggest;

use super::Instruction;
use super::words::{Result, Words};
use crate::bound::Bound;
use crate::check::{ArcFilter, Check, Expectation, Quantity};

/// A claim without a tolerance is right to two decimals, as weights are.
const TWO_DECIMALS: f64 = 0.005;

type Read = fn(&mut Words) -> Result<Check>;

const CHECKS: &[(&str, Read)] = &[
    ("action", |words| {
        let is_any = words.is_empty() || is_bound_alone(*words);
        let name = if is_any { NamePattern::new("*") } else { words.name("an action")? };
        action(name, words)
    }),
    ("state", state),
    ("time in", time_in),
    ("weight", |words| number(Quantity::Weight(arc_filter(words)?), words)),
    ("counter", |words| number(reading("a counter", words)?, words)),
    ("mood", |words| number(reading("a gauge, such as joy", words)?, words)),
    ("gauge", |words| number(reading("a gauge, such as joy", words)?, words)),
    ("value", |words| {
        let value = reading("a value", words)?;
        Ok(Check::Number(value, bound(words, true)?.0))
    }),
    ("battery", |words| number(Quantity::Reading(Reading::Number(Symbol::new("battery"))), words)),
    ("personality", |words| Ok(Check::Personality(words.name("a personality")?))),
    ("mode", |words| Ok(Check::Mode(words.name("a mode")?))),
    ("posture", |words| Ok(Check::Posture(words.parsed("a posture, such as SIT")?))),
];

pub(super) fn read(words: &mut Words) -> Result<Instruction> {
    if words.keyword("trace") {
        return Ok(Instruction::ExpectTrace);
    }
    let is_negated = words.keyword("not") || words.keyword("no");
    let start = *words;
    let keyword = CHECKS.iter().find(|(keyword, _)| words.keyword(keyword));
    let check = match keyword {
        Some((_, read)) => read(words),
        None => {
            words.name("an action, or a word such as `state`").and_then(|name| action(name, words))
        }
    };
    let read =
        check.and_then(|check| Ok(Expectation { check, is_negated, chance: chance(words)? }));
    read.map(|expectation| Instruction::Expect(expectation.into())).map_err(|fault| {
        match meant({ start }.word()).filter(|_| keyword.is_none()) {
            Some(keyword) => fault.hint(format!("did you mean `expect {keyword}`?")),
            None => fault,
        }
    })
}

/// How a line whose first word was taken for an action may have been meant to begin.
fn meant(word: &str) -> Option<String> {
    let aibo = kennel_behaviors::aibo();
    let number = aibo.find_number(word).map(|id| {
        format!("{} {}", if aibo[id].is_gauge() { "mood" } else { "counter" }, aibo[id].name)
    });
    let keyword = || suggest(word, CHECKS.iter().map(|&(keyword, _)| keyword)).map(str::to_owned);
    number.or_else(keyword)
}

fn times(words: &mut Words) -> bool {
    words.keyword("times") || words.keyword("time")
}

/// Whether a count or a chance comes next, rather than an action whose name begins with a digit.
fn is_bound_alone(mut words: Words) -> bool {
    bound(&mut words, false).is_ok_and(|(_, is_percent)| is_percent || times(&mut words))
}

fn action(name: NamePattern, words: &mut Words) -> Result<Check> {
    let mut ahead = *words;
    match bound(&mut ahead, false) {
        Ok((count, false)) if times(&mut ahead) => {
            *words = ahead;
            Ok(Check::Number(Quantity::Plays(name), count))
        }
        _ => Ok(Check::Number(Quantity::Plays(name), Bound::AT_LEAST_ONE)),
    }
}

fn state_id(words: &mut Words) -> Result<StateName> {
    words.parsed("a state's number or name")
}

fn state(words: &mut Words) -> Result<Check> {
    let id =
        state_id(words).map_err(|fault| fault.hint("write: state 11, or: state 10 in b_mode"))?;
    let file = words.keyword("in").then(|| words.name("a file")).transpose()?;
    Ok(Check::State { file, id })
}

fn time_in(words: &mut Words) -> Result<Check> {
    let hint = "write: time in beg < 10%, or: time in 10 in b_mode < 10%";
    words.keyword("state");
    let state = state_id(words).map_err(|fault| fault.hint(hint))?;
    let file = words.keyword("in").then(|| words.name("a file")).transpose()?;
    let start = *words;
    match bound(words, false)? {
        (bound, true) => Ok(Check::Number(Quantity::TimeIn { file, state }, bound)),
        _ => Err(start.wrong("a share of the time needs a percent sign").hint(hint)),
    }
}

fn arc_filter(words: &mut Words) -> Result<ArcFilter> {
    let action = words.name("the arc's action")?;
    let (file, state, trigger, guards, target) = Default::default();
    let mut filter = ArcFilter { action, file, state, trigger, guards, target };
    loop {
        if words.keyword("state") || words.keyword("in state") {
            filter.state = Some(state_id(words)?);
        } else if words.keyword("in") {
            filter.file = Some(words.name("a file")?);
        } else if words.keyword("if") {
            filter.trigger = Some(words.name("a trigger")?);
        } else if words.keyword("and") {
            filter.guards.push(guard(words)?);
        } else if words.keyword("goto") {
            filter.target = Some(state_id(words)?);
        } else {
            return Ok(filter);
        }
    }
}

/// `SIT`, `not SIT` or `size > 300`, in its canonical spelling.
fn guard(words: &mut Words) -> Result<String> {
    let negation = if words.keyword("not") { "not " } else { "" };
    let name = words.name("a guard")?;
    let mut ahead = *words;
    let comparison = comparison(&mut ahead);
    let value = ahead.word().parse::<f64>();
    // The line's last comparison is about the weight.
    let is_last = ahead.is_empty() || ahead.rest().starts_with(['%', '±', '+']);
    match value {
        Ok(value) if !is_last => {
            *words = ahead;
            Ok(format!("{negation}{name} {comparison} {value}"))
        }
        _ => Ok(format!("{negation}{name}")),
    }
}

/// Only the dog can tell whether it has this number.
fn reading(what: &str, words: &mut Words) -> Result<Quantity> {
    words.word().parse().map(Quantity::Reading).map_err(|_| words.missing(what))
}

fn number(quantity: Quantity, words: &mut Words) -> Result<Check> {
    Ok(Check::Number(quantity, bound(words, false)?.0))
}

fn chance(words: &mut Words) -> Result<Option<Bound>> {
    if words.is_empty() {
        return Ok(None);
    }
    let mut all = *words;
    all.take_rest();
    let hint = "a probability is written as 50% ± 2, and a count as 3 times";
    match bound(words, false) {
        Ok((bound, true)) if bound.value > 100.0 => Err(all.wrong("a probability is at most 100%")),
        Ok((mut bound, true)) => {
            let is_certain = bound.value == 0.0 || bound.value == 100.0;
            if bound.comparison == Comparison::Equal && bound.tolerance == 0.0 && !is_certain {
                bound.tolerance = TWO_DECIMALS;
            }
            Ok(Some(bound))
        }
        _ => Err(all.wrong("this is not understood").hint(hint)),
    }
}

/// A bound, and whether it has a percent sign.
fn bound(words: &mut Words, is_signed: bool) -> Result<(Bound, bool)> {
    let comparison = comparison(words);
    let sign = if is_signed && words.symbol("-") { -1.0 } else { 1.0 };
    let value = sign * decimal(words)?;
    let is_percent = words.symbol("%");
    // Shift-JIS reads the byte that is `±` in Windows-1252 as `ｱ`, and one byte cannot tell them apart.
    let has_tolerance = ["±", "+-", "+/-", "ｱ"].iter().any(|sign| words.symbol(sign));
    if has_tolerance && !matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
        return Err(words.wrong(format!("a tolerance cannot follow `{comparison}`")));
    }
    let tolerance = if has_tolerance { decimal(words)? } else { 0.0 };
    let is_percent = (has_tolerance && words.symbol("%")) || is_percent;
    Ok((Bound { comparison, value, tolerance }, is_percent))
}

fn comparison(words: &mut Words) -> Comparison {
    use Comparison::{AtLeast, AtMost, Equal, Greater, Less, NotEqual};
    let spellings = [
        (AtLeast, &["at least", ">=", "≥"][..]),
        (AtMost, &["at most", "<=", "≤"]),
        (NotEqual, &["!=", "≠"]),
        (Greater, &[">"]),
        (Less, &["<"]),
        (Equal, &["==", "="]),
    ];
    let mut is_next = |spelling: &&str| words.keyword(spelling) || words.symbol(spelling);
    spellings
        .iter()
        .find(|(_, all)| all.iter().any(&mut is_next))
        .map_or(Equal, |&(comparison, _)| comparison)
}

fn decimal(words: &mut Words) -> Result<f64> {
    let text = words.take_while(|c| c.is_ascii_digit() || c == '.' || c == ',');
    if text.split_once(',').is_some_and(|(_, decimals)| decimals.len() == 3) {
        let hint = "write thousands without a comma, and decimals with a point";
        return Err(words.wrong("this comma is ambiguous").hint(hint));
    }
    let number = text.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| words.missing("a number, as in `= 3`, `> 80` or `55 ± 2`"))
}
