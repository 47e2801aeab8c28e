//! `why`: what each file made of the last event that it was offered.

use kennel_dog::Dog;
use kennel_ir::{
    Action, EventName, FileId, Guard, Origin, Outcome, PatternId, Power, StateId, Symbol, Tables,
    Tick, Transition, Weight,
};
use kennel_runtime::{Attempt, Verdict};
use kennel_text::Diagnostic;
use serde::Serialize;

use crate::excerpt::Excerpt;
use crate::names::chosen_files;
use crate::reply::Emphasis::{Faint, Notice, Plain, Strong};
use crate::reply::Reply;

#[derive(Serialize)]
#[serde(tag = "type", rename = "why")]
struct WhyRecord {
    tick: Tick,
    files: Vec<AttemptRecord>,
    inactive: Vec<&'static str>,
}

#[derive(Serialize)]
struct AttemptRecord {
    file: Symbol,
    tick: Tick,
    event: EventName,
    origin: Origin,
    state: StateId,
    #[serde(skip_serializing_if = "Option::is_none")]
    state_name: Option<&'static str>,
    tried: Vec<TriedPattern>,
    #[serde(flatten)]
    draw: Option<DrawRecord>,
}

#[derive(Serialize)]
struct TriedPattern {
    condition: String,
    line: u32,
    verdict: &'static str,
    #[serde(flatten)]
    failed: Option<FailedGuard>,
}

#[derive(Serialize)]
struct FailedGuard {
    guard: String,
    found: Option<f64>,
}

#[derive(Serialize)]
struct DrawRecord {
    #[serde(skip_serializing_if = "Option::is_none")]
    matched: Option<EventName>,
    weights: Vec<Weight>,
    roll: Option<Weight>,
    arc: usize,
    action: Option<Action>,
    to: StateId,
    #[serde(skip_serializing_if = "Option::is_none")]
    to_name: Option<&'static str>,
    played: bool,
    outcome: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shut: Vec<ShutArc>,
}

#[derive(Serialize)]
struct ShutArc {
    arc: usize,
    #[serde(flatten)]
    failed: Option<FailedGuard>,
}

pub(crate) fn reply(dog: &Dog, only: Option<Symbol>) -> Result<Reply, Diagnostic> {
    let (named, engine) = (chosen_files(dog, only)?, dog.engine());
    let (mut reply, mut records) = (Reply::default(), Vec::new());
    for (file, table) in
        dog.tables().files().filter(|(file, _)| only.is_none() || named.contains(file))
    {
        let coming = engine.coming_event(file);
        if let Some(attempt) = dog.last_attempt(file) {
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
            reply.line(Faint, format_args!("{}: has yet to be offered {event}", table.name));
        }
    }
    let is_inactive = |&(file, _): &(FileId, _)| {
        !engine.is_active(file) && (only.is_none() || named.contains(&file))
    };
    let inactive = Vec::from_iter(
        dog.tables().files().filter(is_inactive).map(|(_, table)| table.name.name()),
    );
    if let (Some(mode), [_, ..]) = (engine.mode(), &inactive[..]) {
        let names = inactive.join(", ");
        reply.line(Faint, format_args!("{names}: inactive in {mode} mode, so offered nothing"));
    }
    if records.is_empty() {
        reply.line(Plain, "No event has been offered yet.");
    }
    if let stopped @ (Power::Paused | Power::Off) = dog.engine().power() {
        reply.line(Notice, format_args!("The dog is {stopped}, so no file sees events now."));
    }
    Ok(reply.with_record(WhyRecord { tick: dog.now(), files: records, inactive }))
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
        let (name, state) = (tables.file(self.file).name, tables.file(self.file).name_of(*state));
        let heading = format!("{name}: {event}{held} in tick {}, in state {state}", self.tick.0);
        if !in_full && tried.iter().all(|&(_, verdict)| verdict == Verdict::OtherEvent) {
            return reply.line(Faint, format_args!("{heading}: no pattern waits for it"));
        }
        reply.line(Strong, heading);
        let mut excerpt = Excerpt::new(self.dog.repertoire().source(self.file));
        for &(pattern, verdict) in tried {
            let mut remark = self.judge(verdict);
            if let Some(condition) = self.bound(pattern, verdict) {
                remark += &format!(" ({condition} is bound to {})", event.name);
            }
            excerpt.remark(tables.pattern(pattern).span, remark);
        }
        let Some(transition) = &self.attempt.transition else {
            excerpt.write(reply);
            return reply.line(Plain, "   No pattern matched, so the event was ignored.");
        };
        let mut start = Weight::ZERO;
        let arcs = tables.arcs_of(transition.pattern).zip(&self.attempt.weights);
        for (at, ((id, arc), &weight)) in arcs.enumerate() {
            excerpt.show_arc(arc.span, id == transition.arc);
            let end = Weight(start.0 + weight.0);
            if let Ok(shut) = self.attempt.shut.binary_search_by_key(&at, |&(arc, _)| arc) {
                excerpt.remark(arc.span, self.judge(self.attempt.shut[shut].1));
            } else if transition.draw.is_choice() {
                excerpt.remark(arc.span, format!("weight {weight}: rolls {start} to {end}"));
            }
            start = end;
        }
        excerpt.write(reply);
        reply.line(Plain, format_args!("   {}", draw(tables, transition)));
        if let Some(outcome) = self.outcome(transition) {
            reply.line(Plain, format_args!("   {outcome}"));
        }
    }

    /// The `system(N)` through which a pattern met the event, if it did so by a binding.
    fn bound(&self, pattern: PatternId, verdict: Verdict) -> Option<EventName> {
        let program = self.dog.engine().setup().program();
        program
            .matched_condition(pattern, self.attempt.event.name)
            .filter(|_| verdict != Verdict::OtherEvent)
    }

    fn judge(&self, verdict: Verdict) -> String {
        match verdict {
            Verdict::Fired => "matches".to_owned(),
            Verdict::AllWeightsZero => "no: all its weights are zero".to_owned(),
            Verdict::GuardFailed { guard, found } => {
                let fact = match (guard, found) {
                    (Guard::Compare { name, .. }, Some(found)) => format!("{name} is {found}"),
                    (Guard::Compare { name, .. }, None) => format!("the event has no {name}"),
                    (Guard::Level { level, negated: true }, _) => format!("{level} holds"),
                    (Guard::Level { level, .. }, _) => format!("{level} does not hold"),
                    (Guard::Formula(_), _) => return format!("no: `{guard}` failed"),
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
            Outcome::Outranked { by, .. } => {
                format!(
                    "{action} was suppressed: {} has the body, and a higher priority.",
                    name(by)
                )
            }
            Outcome::WrongPosture { needs, .. } => {
                format!(
                    "{action} was suppressed: the dog must be {}.",
                    self.dog.vocabulary().label(needs)
                )
            }
            _ => return None,
        })
    }

    fn record(&self) -> AttemptRecord {
        let (attempt, tables) = (&self.attempt, self.dog.tables());
        let table = tables.file(self.file);
        let tried = |&(pattern, verdict): &(PatternId, Verdict)| TriedPattern {
            condition: tables.pattern(pattern).condition.to_string(),
            line: tables.pattern(pattern).span.line,
            verdict: match verdict {
                Verdict::Fired => "fired",
                Verdict::AllWeightsZero => "zero_weights",
                Verdict::GuardFailed { .. } => "guard_failed",
                _ => "other_event",
            },
            failed: failed_guard(verdict),
        };
        let shut = |&(at, verdict): &(usize, Verdict)| ShutArc {
            arc: at + 1,
            failed: failed_guard(verdict),
        };
        let draw = |transition: &Transition| DrawRecord {
            matched: self.bound(transition.pattern, Verdict::Fired),
            weights: attempt.weights.clone(),
            roll: transition.draw.roll,
            arc: arc_number(tables, transition),
            action: transition.action,
            to: transition.to,
            to_name: table.name_of(transition.to).word(),
            played: transition.played().is_some(),
            outcome: self.outcome(transition),
            shut: attempt.shut.iter().map(shut).collect(),
        };
        AttemptRecord {
            file: table.name,
            tick: self.tick,
            event: attempt.event.name,
            origin: attempt.origin,
            state: attempt.state,
            state_name: table.name_of(attempt.state).word(),
            tried: attempt.tried.iter().map(tried).collect(),
            draw: attempt.transition.as_ref().map(draw),
        }
    }
}

fn failed_guard(verdict: Verdict) -> Option<FailedGuard> {
    let Verdict::GuardFailed { guard, found } = verdict else { return None };
    Some(FailedGuard { guard: guard.to_string(), found })
}

/// From 1, as `force` counts.
fn arc_number(tables: &Tables, transition: &Transition) -> usize {
    transition.arc.index() - tables.arc_range(transition.pattern).start + 1
}

fn draw(tables: &Tables, transition: &Transition) -> String {
    let (number, draw, to) = (
        arc_number(tables, transition),
        transition.draw,
        tables.file(transition.file).name_of(transition.to),
    );
    match draw.roll {
        Some(roll) => {
            format!("The roll was {roll} of {}: arc {number}, to state {to}.", draw.total)
        }
        None if draw.is_choice() => format!("Arc {number} was forced, to state {to}."),
        None => format!("With no choice there was no roll: to state {to}."),
    }
}
