//! `why`: what each file made of the last event that it was offered.

use kennel_dog::Dog;
use kennel_ir::{
    FileId, Guard, Origin, Outcome, PatternId, Power, Symbol, Tables, Tick, Transition, Weight,
};
use kennel_runtime::{Attempt, Verdict};
use serde_json::{Value, json};

use super::excerpt::Excerpt;
use super::names::chosen_files;
use super::reply::{FAINT, NOTICE, PLAIN, Reply, STRONG};
use crate::failure::Result;

pub(super) fn reply(dog: &Dog, only: Option<Symbol>) -> Result<Reply> {
    let (named, engine) = (chosen_files(dog, only)?, dog.engine());
    let (mut reply, mut records) = (Reply::new(Value::Null), Vec::new());
    for (file, table) in dog.tables().files().filter(|it| only.is_none() || named.contains(&it.0)) {
        let coming = engine.coming_event(file);
        if let Some(attempt) = engine.last_attempt(file) {
            let tick = dog.now() - (dog.clock() - attempt.tick);
            let explanation = Explanation { dog, file, tick, attempt };
            records.push(explanation.record());
            // The last transition may be one that made its own file inactive.
            let is_current = coming.is_none() && (engine.is_active(file) || tick == dog.now());
            if only.is_some() || is_current {
                explanation.write(only.is_some() || dog.growth().is_none(), &mut reply);
            }
        }
        if let Some(event) = coming {
            reply.line(FAINT, format_args!("{}: has yet to be offered {event}", table.name));
        }
    }
    if records.is_empty() {
        reply.line(PLAIN, "No event has been offered yet.");
    }
    if let stopped @ (Power::Paused | Power::Off) = dog.engine().power() {
        reply.line(NOTICE, format_args!("The dog is {stopped}, so no file sees events now."));
    }
    reply.record = json!({"type": "why", "tick": dog.now(), "files": records});
    Ok(reply)
}

struct Explanation<'a> {
    dog: &'a Dog,
    file: FileId,
    /// In the run, where the attempt's own is on the dog's clock.
    tick: Tick,
    attempt: Attempt,
}

impl Explanation<'_> {
    /// Unless it is wanted `in_full`, a file that did not wait for the event gets one line.
    fn write(&self, in_full: bool, reply: &mut Reply) {
        let (Attempt { event, state, tried, .. }, tables) = (&self.attempt, self.dog.tables());
        let held = if self.attempt.origin == Origin::Held { " (held)" } else { "" };
        let name = tables.file(self.file).name;
        let heading = format!("{name}: {event}{held} in tick {}, in state {state}", self.tick.0);
        if !in_full && tried.iter().all(|&(_, verdict)| verdict == Verdict::OtherEvent) {
            return reply.line(FAINT, format_args!("{heading}: no pattern waits for it"));
        }
        reply.line(STRONG, heading);
        let mut excerpt = Excerpt::new(self.dog.repertoire().source(self.file));
        for &(pattern, verdict) in tried {
            excerpt.remark(tables.pattern(pattern).span, self.judge(verdict));
        }
        let Some(transition) = &self.attempt.transition else {
            excerpt.write(reply);
            return reply.line(PLAIN, "   No pattern matched, so the event was ignored.");
        };
        let mut start = Weight::ZERO;
        for ((id, arc), &weight) in tables.arcs_of(transition.pattern).zip(&self.attempt.weights) {
            excerpt.show_arc(arc.span, id == transition.arc);
            let end = Weight(start.0 + weight.0);
            if transition.draw.is_choice() {
                excerpt.remark(arc.span, format!("weight {weight}: rolls {start} to {end}"));
            }
            start = end;
        }
        excerpt.write(reply);
        reply.line(PLAIN, format_args!("   {}", draw(tables, transition)));
        if let Some(outcome) = self.outcome(transition) {
            reply.line(PLAIN, format_args!("   {outcome}"));
        }
    }

    fn judge(&self, verdict: Verdict) -> String {
        match verdict {
            Verdict::Fired => "matches".to_owned(),
            Verdict::AllWeightsZero => "no: all its weights are zero".to_owned(),
            Verdict::GuardFailed { guard, found } => {
                let fact = match (guard, found) {
                    (Guard::Compare { quantity, .. }, Some(found)) => {
                        format!("{quantity} is {found}")
                    }
                    (Guard::Compare { quantity, .. }, None) => {
                        format!("the event has no {quantity}")
                    }
                    (Guard::Level { level, negated: true }, _) => format!("{level} holds"),
                    (Guard::Level { level, .. }, _) => format!("{level} does not hold"),
                };
                format!("no: `{guard}` failed, as {fact}")
            }
            _ => "no: another event".to_owned(),
        }
    }

    /// Who got the body.
    fn outcome(&self, transition: &Transition) -> Option<String> {
        let (action, name) = (transition.action?, |file| self.dog.tables().file(file).name);
        let has_body = self.dog.repertoire().catalog().map(|catalog| catalog.get(action).body);
        Some(match transition.outcome {
            Outcome::Played { .. } if has_body == Some(false) => {
                format!("{action} needs no body, and acts at once.")
            }
            Outcome::Played { lead_ticks, ticks } => {
                let plays = format!("{action} plays for {}", Tick(ticks.into()));
                match (has_body, Tick(lead_ticks.into()), name(self.file)) {
                    (None, ..) => format!("{plays}."),
                    (_, Tick::ZERO, file) => format!("{file} got the body: {plays}."),
                    (_, lead, file) => {
                        format!("{file} got the body: {plays}, after {lead} to change posture.")
                    }
                }
            }
            Outcome::Outranked { by } => {
                format!(
                    "{action} was suppressed: {} has the body, and a higher priority.",
                    name(by)
                )
            }
            Outcome::WrongPosture { needs } => {
                format!("{action} was suppressed: the dog must be {}.", needs.describe())
            }
            _ => return None,
        })
    }

    fn record(&self) -> Value {
        let (attempt, tables) = (&self.attempt, self.dog.tables());
        let tried = attempt.tried.iter().map(|&(pattern, it)| verdict_record(tables, pattern, it));
        let mut record = json!({
            "file": tables.file(self.file).name,
            "tick": self.tick,
            "event": attempt.event.name,
            "origin": attempt.origin,
            "state": attempt.state,
            "tried": tried.collect::<Value>(),
        });
        if let Some(transition) = &attempt.transition {
            record["weights"] = json!(attempt.weights);
            record["roll"] = json!(transition.draw.roll);
            record["arc"] = json!(arc_number(tables, transition));
            record["action"] = json!(transition.action);
            record["to"] = json!(transition.to);
            record["played"] = json!(transition.played().is_some());
            record["outcome"] = json!(self.outcome(transition));
        }
        record
    }
}

fn verdict_record(tables: &Tables, pattern: PatternId, verdict: Verdict) -> Value {
    let pattern = tables.pattern(pattern);
    let mut record = json!({"condition": pattern.condition.to_string(), "line": pattern.span.line});
    record["verdict"] = json!(match verdict {
        Verdict::Fired => "fired",
        Verdict::AllWeightsZero => "zero_weights",
        Verdict::GuardFailed { .. } => "guard_failed",
        _ => "other_event",
    });
    if let Verdict::GuardFailed { guard, found } = verdict {
        (record["guard"], record["found"]) = (json!(guard.to_string()), json!(found));
    }
    record
}

/// From 1, as `force` counts.
fn arc_number(tables: &Tables, transition: &Transition) -> usize {
    transition.arc.index() - tables.arc_range(transition.pattern).start + 1
}

fn draw(tables: &Tables, transition: &Transition) -> String {
    let (number, draw, to) = (arc_number(tables, transition), transition.draw, transition.to);
    match draw.roll {
        Some(roll) => {
            format!("The roll was {roll} of {}: arc {number}, to state {to}.", draw.total)
        }
        None if draw.is_choice() => format!("Arc {number} was forced, to state {to}."),
        None => format!("With no choice there was no roll: to state {to}."),
    }
}
