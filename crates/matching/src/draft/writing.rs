//! A drafted machine, as the text of a behavior file.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use kennel_ir::{EventName, Tick};
use kennel_text::counted;

use super::counts::total;
use super::rows::{Noted, Rows};
use super::states::Machine;
use super::structure::Role;
use crate::text::either;

/// A weight, an action and a target.
type Arc = (f64, Option<usize>, usize);

struct Writer<'a> {
    machine: &'a Machine,
    rows: &'a Rows,
    names: BTreeMap<usize, String>,
}

pub(super) fn text(machine: &Machine, rows: &Rows) -> String {
    let (states, mut writer) =
        (machine.reachable(), Writer { machine, rows, names: BTreeMap::new() });
    for &state in &states {
        let (name, taken) =
            (writer.name(state), BTreeSet::from_iter(writer.names.values().cloned()));
        let mut names =
            [name.clone()].into_iter().chain((2..).map(|number| format!("{name}_{number}")));
        writer.names.extend(names.find(|name| !taken.contains(name)).map(|name| (state, name)));
    }
    let mut answers = Vec::from_iter(states.iter().map(|&state| writer.answers(state)));
    // What most states do about a stimulus is written once.
    let mut shared = BTreeMap::new();
    for key in answers[0].keys() {
        let mut counts = BTreeMap::<_, usize>::new();
        answers.iter().for_each(|own| *counts.entry(&own[key]).or_default() += 1);
        let commonest = counts.into_iter().max_by_key(|&(_, count)| count);
        shared.extend(commonest.map(|(pattern, _)| (*key, pattern.clone())));
    }
    // A state's own pattern for `TRACKING` would hide a shared one for `TRACKING(BALL)`.
    let has_arguments =
        |base: &str| shared.keys().any(|key| !key.0 && key.1.split('(').next() == Some(base));
    let is_hidden = |key: &(bool, &str)| has_arguments(key.1.split('(').next().unwrap_or_default());
    let hidden = Vec::from_iter(shared.keys().copied().filter(is_hidden));
    shared.retain(|key, _| {
        !hidden.contains(key)
            || answers.iter().all(|own| hidden.iter().all(|key| own[key] == answers[0][key]))
    });
    answers.iter_mut().for_each(|own| own.retain(|key, pattern| shared.get(key) != Some(pattern)));

    let mut parts = Vec::new();
    if !shared.is_empty() {
        let patterns = String::from_iter(shared.into_values());
        parts.push(format!("// The usual answer to each stimulus.\nState *:\n{patterns}"));
    }
    for (&state, answers) in states.iter().zip(answers) {
        let (comment, name) = (writer.comment(state), &writer.names[&state]);
        let answers = String::from_iter(answers.into_values());
        parts.push(format!("// {comment}\nState {name}:\n{}{answers}", writer.timer(state)));
    }
    let ignored = machine.stimuli(rows, |role| role == Role::Ignored);
    if !ignored.is_empty() {
        let names = either(ignored.into_iter().map(EventName::name).collect());
        parts.push(format!("// No difference was seen after {names}.\n"));
    }
    parts.join("\n")
}

impl Writer<'_> {
    fn noted(&self, noted: Option<Noted>) -> &str {
        match noted {
            Some(Noted::Stimulus(stimulus)) => self.rows.stimuli[stimulus].name(),
            Some(Noted::Action(action)) => &self.rows.actions[action],
            None => "the start",
        }
    }

    /// The stimuli that begin a state's phase.
    fn phase(&self, state: usize) -> Vec<&str> {
        let phase = self.machine.phase(state);
        let stimuli =
            self.machine.stimuli(self.rows, |role| phase > 0 && role == Role::Begins(phase));
        stimuli.into_iter().map(EventName::name).collect()
    }

    /// The rows that lead straight into a state.
    fn after(&self, state: usize) -> Vec<&str> {
        let groups = self.machine.states[state].groups.iter();
        let first = groups.filter(|&&group| self.machine.first_state(group) == state);
        first
            .flat_map(|&group| &self.machine.structure.groups[group].after)
            .map(|&noted| self.noted(noted))
            .collect()
    }

    fn name(&self, state: usize) -> String {
        let word = |name: &str| {
            let letter = |letter: char| {
                if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { '_' }
            };
            String::from_iter(name.chars().map(letter).take(24)).trim_matches('_').to_owned()
        };
        let (own, after) = (&self.machine.states[state], self.after(state));
        let first_group = &self.machine.structure.groups[own.groups[0]];
        let is_resting = own.next == state && (own.groups.len() > 1 || after.len() != 1);
        match (self.phase(state).first(), first_group.after[0]) {
            (None, _) if is_resting => "idle".to_owned(),
            (Some(stimulus), _) if is_resting => format!("during_{}", word(stimulus)),
            (_, None) => "start".to_owned(),
            (_, noted) if after.is_empty() => format!("later_{}", word(self.noted(noted))),
            (_, noted) => format!("after_{}", word(self.noted(noted))),
        }
    }

    fn comment(&self, state: usize) -> String {
        let (own, after, phase) =
            (&self.machine.states[state], self.after(state), self.phase(state));
        let mut text = match after.is_empty() {
            true => "When nothing has come so far".to_owned(),
            false => format!("After {}", either(after)),
        };
        if !phase.is_empty() {
            _ = write!(text, ", since {}", either(phase));
        }
        match counted(total(&own.actions) as usize, "action") {
            _ if own.actions.is_empty() => format!("{text}. Nothing came by itself."),
            count if own.next == state => format!("{text}. {count} came, at a steady rate."),
            count => format!("{text}. {count} came, after about this long."),
        }
    }

    fn timer(&self, state: usize) -> String {
        let (machine, own) = (self.machine, &self.machine.states[state]);
        if own.actions.is_empty() {
            return String::new();
        }
        let arc = |(&action, count): (&Option<usize>, &f64)| {
            let correction = action.map_or(1.0, |action| machine.corrections[action]);
            (count * correction, action, machine.target(state, None, action))
        };
        let mut arcs = Vec::from_iter(own.actions.iter().map(arc));
        arcs.extend((own.silence > 0.0).then_some((own.silence, None, own.next)));
        let (least, most) = (Tick(own.timeout.0), Tick(own.timeout.1));
        let timeout = if least == most { least.to_string() } else { format!("{least}..{most}") };
        format!("    timeout {timeout}\n{}", self.pattern("TIMEOVER", arcs))
    }

    /// The pattern for each stimulus. Those with an argument come first, since the others take them too.
    fn answers(&self, state: usize) -> BTreeMap<(bool, &'static str), String> {
        let pattern = |(stimulus, answers): (usize, super::counts::Tally)| {
            let name = self.rows.stimuli[stimulus];
            let arc = |(&action, &count): (_, &f64)| {
                (count, action, self.machine.target(state, Some(stimulus), action))
            };
            let seen =
                format!("    // {name} came {}.\n", counted(total(&answers) as usize, "time"));
            let text = seen + &self.pattern(name.name(), answers.iter().map(arc).collect());
            ((!name.has_argument(), name.name()), text)
        };
        self.machine.answers(state).into_iter().map(pattern).collect()
    }

    fn pattern(&self, condition: &str, mut arcs: Vec<Arc>) -> String {
        arcs.sort_by(|a, b| a.1.is_none().cmp(&b.1.is_none()).then(b.0.total_cmp(&a.0)));
        let arc = |&(_, action, target): &Arc| {
            let play = action.map(|action| format!("play {}; ", self.rows.actions[action]));
            format!("{}goto {}\n", play.unwrap_or_default(), self.names[&target])
        };
        if let [only] = &arcs[..] {
            return format!("    if {condition} then {}", arc(only));
        }
        let weights = hundredths(&Vec::from_iter(arcs.iter().map(|arc| arc.0)));
        let line = |(own, weight): (&Arc, u32)| {
            format!("        [{}%] {}", f64::from(weight) / 100.0, arc(own))
        };
        let lines = String::from_iter(arcs.iter().zip(weights).map(line));
        format!("    if {condition} then\n{lines}")
    }
}

/// Shares in hundredths of a percent, with two digits or so, of which none is 0 and the sum is 100%.
fn hundredths(weights: &[f64]) -> Vec<u32> {
    let sum: f64 = weights.iter().sum();
    let rounded = |weight: &f64| {
        let share = weight / sum * 10_000.0;
        let unit = match share {
            _ if weights.len() > 12 => 1.0,
            ..100.0 => 1.0,
            ..1000.0 => 10.0,
            _ => 100.0,
        };
        (((share / unit).round() * unit) as u32).max(1)
    };
    let mut shares = Vec::from_iter(weights.iter().map(rounded));
    let sum: u32 = shares.iter().sum();
    if let Some(largest) = shares.iter_mut().max() {
        *largest = (*largest + 10_000).saturating_sub(sum).max(1);
    }
    shares
}
