//! What to try on the real dog, to tell the meanings of a condition apart.

use kennel_dog::{Dog, Files, LoadError};
use kennel_ir::{PatternId, StateName, Tick, Trigger};
use kennel_text::joined;

use super::{Fit, Meaning};
use crate::dog_copy::is_timer;
use crate::find::{Effort, Target, find_target};
use crate::progress::Meter;
use crate::text::either;
use crate::{Instruction, Preference, Study, Timing};

pub(super) fn add(
    Fit { meanings, timeout, .. }: &mut Fit,
    study: &Study,
    files: &dyn Files,
    meter: &mut Meter,
) -> Result<(), LoadError> {
    if meter.is_interrupted || meanings.iter().all(|meaning| meaning.is_decided) {
        return Ok(());
    }
    let decided = study.assuming(
        &Vec::from_iter(meanings.iter().filter_map(Meaning::binding)),
        *timeout,
        files,
    )?;
    for meaning in meanings.iter_mut().filter(|meaning| !meaning.is_decided) {
        meter.stage = format!("planning a test of {}", meaning.condition);
        meaning.advice = advice(meaning, decided.dog(), study.options.timing, meter);
    }
    Ok(())
}

fn advice(meaning: &Meaning, dog: &Dog, timing: Timing, meter: &mut Meter) -> Vec<String> {
    let (tables, own) = (dog.tables(), Trigger::from(meaning.condition));
    let mut patterns =
        Vec::from_iter(tables.patterns().filter(|&it| tables.pattern(it).condition.trigger == own));
    let place = |&pattern: &PatternId| {
        let (table, state) = (tables.file(tables.file_of(pattern)), tables.state_of(pattern));
        (table.name, if state.name == StateName::Any { table.start() } else { state.id })
    };
    // A candidate cannot show itself where an earlier pattern always takes it.
    let program = dog.program();
    let is_hidden = |pattern: PatternId, trigger: Trigger| {
        let node = program.node(tables.file_of(pattern), place(&pattern).1);
        let all = node.into_iter().flat_map(|node| program.patterns(node));
        let wider = dog.vocabulary().triggers_over(trigger);
        all.take_while(|&earlier| earlier != pattern).any(|earlier| {
            program.guards(earlier).next().is_none()
                && program.triggers(earlier).any(|taken| wider.contains(&taken))
        })
    };
    let allowed = meaning.allowed().iter().filter_map(|candidate| candidate.trigger);
    let hidden_count =
        |&pattern: &PatternId| allowed.clone().filter(|&it| is_hidden(pattern, it)).count();
    let fewest = patterns.iter().map(hidden_count).min();
    patterns.retain(|pattern| Some(hidden_count(pattern)) == fewest);
    // Among those places, the best is one where the dog shows that it fired.
    let plays =
        |pattern: &PatternId| tables.pattern(*pattern).arcs.iter().any(|arc| arc.action.is_some());
    if patterns.iter().any(plays) {
        patterns.retain(plays);
    }
    let Some(&first) = patterns.first() else {
        return vec![
            "No file of this personality waits for it: watch a dog that runs one.".to_owned(),
        ];
    };
    let target = Target::States(patterns.iter().map(place).collect());
    let route = find_target(dog, &target, Preference::FewestEvents, Effort::Brief, meter).route;
    let is_reached =
        |pattern: &&PatternId| route.as_ref().is_some_and(|it| it.states.contains(&place(pattern)));
    let pattern = *patterns.iter().find(is_reached).unwrap_or(&first);
    let (file, state) = place(&pattern);
    let state = format!("state {} of {file}", tables.file(tables.file_of(pattern)).name_of(state));
    let (hidden, open): (Vec<_>, Vec<_>) = allowed.partition(|&it| is_hidden(pattern, it));
    let caveat = (!hidden.is_empty()).then(|| {
        let names = either(Vec::from_iter(hidden.into_iter().map(Trigger::name)));
        format!("No test in {state} can show whether it is {names}, which an earlier pattern always takes.")
    });
    if open.is_empty() && caveat.is_some() {
        return Vec::from_iter(caveat);
    }
    let mut lines = vec![match route.as_ref().map(|route| &route.steps[..]) {
        Some([]) => format!("The dog starts in {state}."),
        Some(steps) => {
            format!("Bring the dog to {state}: {}.", joined(steps.iter().map(Instruction::what)))
        }
        None => format!("Bring the dog to {state}. No way there is known yet."),
    }];

    let events = Vec::from_iter(open.iter().filter(|&&it| !is_timer(it)).map(|it| it.name()));
    let timers = open.len() - events.len();
    if timers > 0 {
        let setup = dog.engine().setup();
        let timeout =
            tables.state_of(pattern).timeout.unwrap_or(setup.timers().timeout_ticks.ticks());
        let wait = Tick::MINUTE.max(timeout + timeout);
        lines.push(format!(
            "Leave it alone for {wait}. DONE comes as its action ends, and TIMEOVER after about {timeout}."
        ));
    }
    if timers == 2 {
        lines.push(match timing {
            Timing::Order => "Only times can tell those two apart, so fit without --timing order.".to_owned(),
            Timing::Clock => "Time the action that leads there, and give its length in the manifest. Or get there by another.".to_owned(),
        });
    }
    if !events.is_empty() {
        let how = if events.len() == 1 { "by itself" } else { "each by itself" };
        lines.push(format!("Try {} there, {how}, with a pause before and after.", either(events)));
    }
    let arcs = &tables.pattern(pattern).arcs;
    let mut actions = Vec::from_iter(arcs.iter().filter_map(|arc| Some(arc.action?.name())));
    actions.dedup();
    lines.push(match actions.is_empty() {
        true => "It plays nothing as it moves on, so note all that it plays afterwards.".to_owned(),
        false => format!("Note when it plays {}.", either(actions)),
    });
    lines.extend(caveat);
    lines
}
