//! The lines that do something to the dog, or expect something of it.

use kennel_dog::{Forced, Input};
use kennel_ir::{Event, Tick};
use kennel_text::Diagnostic;

use super::words::{LineError, Result, Words};
use super::{Instruction, expectations};
use crate::limits;
use crate::random::RandomEvents;

type Read = fn(&mut Words) -> Result<Vec<Instruction>>;

/// Each keyword, and what its line comes to. The debugger's `tick` and `seek` work too.
pub(super) const STEPS: &[(&str, Read)] = &[
    ("send", |words| Ok(vec![Instruction::Apply(Input::Event(event(words)?))])),
    ("set", |words| Ok(vec![Instruction::Apply(set(words)?)])),
    ("wait", wait),
    ("tick", tick),
    ("until", until),
    ("seek", until),
    ("next", next),
    ("force", force),
    ("random", random),
    ("expect", |words| Ok(vec![expectations::read(words)?])),
    ("after", after),
];

/// A line with no keyword: an event, perhaps after its time.
pub(super) fn log_line(words: &mut Words) -> Result<Vec<Instruction>> {
    let mut instructions = Vec::new();
    if begins_with_digit(words) && { *words }.word() != words.rest() {
        let time = words.word().parse().map_err(|error| words.wrong(format!("{error}")))?;
        instructions.push(Instruction::Until(time));
    }
    instructions.push(Instruction::Apply(input(words)?));
    Ok(instructions)
}

/// An event, `finish`, or a host's line as a log has it. In capitals, `FINISH` is an event.
fn input(words: &mut Words) -> Result<Input> {
    let rest = words.rest();
    let order = rest.strip_prefix('[').and_then(|inner| inner.strip_suffix(']'));
    let finish = (rest.split_whitespace().next() == Some("finish")).then_some(rest);
    match order.or(finish).and_then(Input::parse_order) {
        Some(order) => {
            words.take_rest();
            order.map_err(|error| fault(words, &error))
        }
        None => event(words).map(Input::Event),
    }
}

fn fault(words: &Words, error: &Diagnostic) -> LineError {
    error.hint_text().into_iter().fold(words.wrong(error.message()), LineError::hint)
}

fn begins_with_digit(words: &Words) -> bool {
    words.rest().starts_with(|c: char| c.is_ascii_digit())
}

fn event(words: &mut Words) -> Result<Event> {
    kennel_eventlog::parse_event(words.take_rest()).map_err(|error| {
        words.wrong(error.message()).hint("an event is written as PAT, or as BALL size=320")
    })
}

fn set(words: &mut Words) -> Result<Input> {
    words.take_rest().parse().map(Input::Set).map_err(|error| fault(words, &error))
}

fn next(words: &mut Words) -> Result<Vec<Instruction>> {
    if begins_with_digit(words) {
        words.take_rest();
        return Err(words.wrong("`next` takes no count here").hint("put it in a `repeat` block"));
    }
    let input = match words.is_empty() {
        true => None,
        false if words.keyword("set") => Some(set(words)?),
        false if words.keyword("send") => Some(Input::Event(event(words)?)),
        false => Some(input(words)?),
    };
    Ok(vec![Instruction::Next(input)])
}

fn wait(words: &mut Words) -> Result<Vec<Instruction>> {
    Ok(vec![Instruction::Wait(words.value("a time, such as 30 or 3s")?)])
}

fn tick(words: &mut Words) -> Result<Vec<Instruction>> {
    if words.is_empty() { Ok(vec![Instruction::Wait(Tick(1))]) } else { wait(words) }
}

fn until(words: &mut Words) -> Result<Vec<Instruction>> {
    Ok(vec![match words.keyword("end") {
        true => Instruction::UntilEndOfLog,
        false => Instruction::Until(words.value("a time, or `end`")?),
    }])
}

fn force(words: &mut Words) -> Result<Vec<Instruction>> {
    let number = words.rest().parse::<usize>().ok();
    let name = words.name("an arc's number, or its action")?;
    let forced = match number {
        Some(0) => return Err(words.wrong("arcs are counted from 1")),
        Some(number) => Forced::Arc(number - 1),
        None => Forced::Action(name.into()),
    };
    Ok(vec![Instruction::Force(forced)])
}

fn random(words: &mut Words) -> Result<Vec<Instruction>> {
    let count = words.count("events", limits::STEPS)?;
    let _ = words.keyword("events") || words.keyword("event");
    if !words.keyword("over") {
        words.word();
        return Err(words.missing("`over` and a time").hint("write: random 50 events over 10m"));
    }
    let (over, mut pool) = (words.time_before("from")?, Vec::new());
    if words.keyword("from") {
        while pool.is_empty() || !words.is_empty() {
            pool.push(event(&mut words.until_comma())?);
        }
    }
    Ok(vec![Instruction::Random(RandomEvents { count, over, pool }.into())])
}

fn after(words: &mut Words) -> Result<Vec<Instruction>> {
    let mut cause = words.until_comma();
    if words.is_empty() {
        cause.take_rest();
        return Err(cause.missing("a comma and an expectation").hint(
            "write: after PAT, WAG; the time for which a saved dog was off is written: off 8h",
        ));
    }
    let step = match begins_with_digit(&cause) {
        true => Instruction::Wait(cause.value("a time")?),
        false => Instruction::Apply(input(&mut cause)?),
    };
    words.keyword("expect");
    Ok(vec![Instruction::Forget, step, expectations::read(words)?])
}
