//! `why`: what each file made of the last event that it was offered.

use indexmap::{IndexMap, IndexSet};
use kennel_dog::Dog;
use kennel_ir::{
    Action, EventName, FileId, Formula, Guard, Operand, Origin, Outcome, PatternId, Power, StateId,
    Symbol, Tables, Tick, Transition, Trigger, Weight,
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
    /// The numbers that its expressions read.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    numbers: IndexMap<Symbol, Option<f64>>,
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
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    set: IndexMap<Symbol, f64>,
}

#[derive(Serialize)]
struct ShutArc {
    arc: usize,
    #[serde(flatten)]
    failed: Option<FailedGuard>,
}

pub(crate) fn reply(dog: &Dog, only: Option<Symbol>) -> Result<Reply, Diagnostic> {
    let (tables, engine) = (dog.tables(), dog.engine());
    let (mut reply, mut records, mut inactive) = (Reply::default(), Vec::new(), Vec::new());
    for file in chosen_files(tables, only)? {
        let table = tables.file(file);
        inactive.extend((!engine.is_active(file)).then(|| table.name.name()));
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
            if verdict == Verdict::Fired {
                remark += &because(&self.facts(self.telling_operands(pattern)));
            }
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
        for line in self.sets(transition).into_iter().chain(self.outcome(transition)) {
            reply.line(Plain, format_args!("   {line}"));
        }
    }

    /// The words of the comparison that fired a pattern, and of the formulas among its guards.
    fn telling_operands(&self, pattern: PatternId) -> impl Iterator<Item = Operand> {
        let offered = Trigger::from(self.attempt.event.name).comparison();
        let guards = &self.dog.tables().pattern(pattern).condition.guards;
        let formulas = guards.iter().filter_map(|guard| guard.formula());
        offered.map(|(_, formula)| formula).into_iter().chain(formulas).flat_map(Formula::operands)
    }

    /// What each word stood for, once.
    fn facts(&self, operands: impl Iterator<Item = Operand>) -> Vec<String> {
        let fact = |operand| match (operand, self.attempt.read(operand)) {
            (Operand::Number(name), Some(number)) => format!("{name} is {number}"),
            (Operand::Number(name), None) => format!("the event has no {name}"),
            (Operand::Level(level), Some(1.0)) => format!("{level} holds"),
            (Operand::Level(level), _) => format!("{level} does not hold"),
        };
        Vec::from_iter(IndexSet::<_>::from_iter(operands.map(fact)))
    }

    /// A sentence for each value that the arc was to set.
    fn sets(&self, transition: &Transition) -> Vec<String> {
        let written = self.dog.tables().arc(transition.arc).sets();
        let sentence = |name| match self.attempt.sets.iter().find(|set| set.name == name) {
            Some(set) => match self.attempt.read(Operand::Number(name)) {
                Some(before) => format!("It sets {name} from {before} to {}.", set.value),
                None => format!("It sets {name} to {}.", set.value),
            },
            None => format!("It has no finite number for {name}, which stays as it is."),
        };
        let names = IndexSet::<_>::from_iter(written.iter().map(|&(name, _)| name));
        names.into_iter().map(sentence).collect()
    }

    /// The `system(N)` through which a pattern met the event, if it did so by a binding.
    fn bound(&self, pattern: PatternId, verdict: Verdict) -> Option<EventName> {
        let program = self.dog.program();
        program
            .matched_condition(pattern, self.attempt.event.name)
            .filter(|_| verdict != Verdict::OtherEvent)
    }

    fn judge(&self, verdict: Verdict) -> String {
        match verdict {
            Verdict::Fired => "matches".to_owned(),
            Verdict::AllWeightsZero => "no: all its weights are zero".to_owned(),
            Verdict::GuardFailed(guard) => {
                let read = |operand| self.attempt.read(operand);
                let is_finite = guard.formula().is_none_or(|formula| formula.is_finite(&read));
                let how = if is_finite { "failed" } else { "gave no finite number" };
                format!("no: `{guard}` {how}{}", because(&self.facts(guard.operands())))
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
                let by = name(by);
                format!("{action} was suppressed: {by} has the body, and a higher priority.")
            }
            Outcome::WrongPosture { needs, .. } => {
                let posture = self.dog.vocabulary().label(needs);
                format!("{action} was suppressed: the dog must be {posture}.")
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
                Verdict::GuardFailed(_) => "guard_failed",
                _ => "other_event",
            },
            failed: self.failed_guard(verdict),
            numbers: (self.dog.program().guards(pattern))
                .filter(|_| verdict != Verdict::OtherEvent)
                .flat_map(Guard::compared)
                .map(|name| (name, attempt.read(Operand::Number(name))))
                .collect(),
        };
        let shut = |&(at, verdict): &(usize, Verdict)| ShutArc {
            arc: at + 1,
            failed: self.failed_guard(verdict),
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
            set: attempt.sets.iter().map(|set| (set.name, set.value)).collect(),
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

    fn failed_guard(&self, verdict: Verdict) -> Option<FailedGuard> {
        let Verdict::GuardFailed(guard) = verdict else { return None };
        let found = match guard {
            Guard::Compare { name, .. } => self.attempt.read(Operand::Number(name)),
            _ => None,
        };
        Some(FailedGuard { guard: guard.to_string(), found })
    }
}

/// `, as x is 3 and DAY holds`
fn because(facts: &[String]) -> String {
    match facts {
        [] => String::new(),
        [only] => format!(", as {only}"),
        [others @ .., last] => format!(", as {} and {last}", others.join(", ")),
    }
}

/// From 1, as `force` counts.
fn arc_number(tables: &Tables, transition: &Transition) -> usize {
    transition.arc.index() - tables.arc_range(transition.pattern).start + 1
}

fn draw(tables: &Tables, transition: &Transition) -> String {
    let (number, draw) = (arc_number(tables, transition), transition.draw);
    let state = tables.file(transition.file).name_of(transition.to);
    let to = match tables.arc(transition.arc).continues {
        true => format!("continuing in state {state}"),
        false => format!("to state {state}"),
    };
    match draw.roll {
        Some(roll) => format!("The roll was {roll} of {}: arc {number}, {to}.", draw.total),
        None if draw.is_choice() => format!("Arc {number} was forced, {to}."),
        None => format!("With no choice there was no roll: {to}."),
    }
}
