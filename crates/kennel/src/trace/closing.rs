//! What is said when a run is over.

use std::fmt::Display;

use anstyle::Style;
use kennel_dog::{Dog, Summary};
use kennel_ir::{NumberKind, Power, Standing, Table};
use kennel_text::{counted, joined, printable};

use crate::failure::Result;
use crate::figures::first_of;
use crate::output::Output;

/// How many actions and events the summary names.
const NAMED: usize = 8;

pub(super) fn write(dog: &Dog, summary: &Summary, output: &mut Output) -> Result {
    let count = |count: u64, noun| counted(count as usize, noun);
    let actions = summary.actions();
    let played = count(actions.iter().map(|&(_, times)| times).sum(), "action");
    let mut totals =
        vec![count(dog.events(), "event"), count(summary.transitions(), "transition"), played];
    totals
        .extend((summary.suppressed() > 0).then(|| format!("{} suppressed", summary.suppressed())));
    totals.extend((summary.lessons() > 0).then(|| count(summary.lessons(), "lesson")));
    let state =
        |(file, table): (_, &Table)| format!("{} {}", table.name, dog.engine().state_name(file));
    let waits =
        joined(dog.unbound_waits().iter().map(|wait| format!("{} {}", wait.file, wait.ticks)));
    let why = if waits.is_empty() { "" } else { ", on a system(N) that needs --bind" };
    let pet = if dog.vocabulary().lists_all_fields { "the pet" } else { "the dog" };
    let rows = [
        ("waited", waits + why),
        ("ran", format!("{}, to tick {}: {}", dog.now(), dog.now().0, totals.join(", "))),
        ("most played", most(&actions)),
        ("not handled", most(&summary.ignored())),
        ("final state", joined(dog.tables().files().map(state))),
        (pet, whole_dog(dog).unwrap_or_default()),
    ];
    for (label, text) in rows.iter().filter(|(_, text)| !text.is_empty()) {
        let label = output.paint(Style::new().bold(), format_args!("{label:>11}"));
        writeln!(output, "{label}  {}", printable(text))?;
    }
    Ok(())
}

fn most(counts: &[(impl Display, u64)]) -> String {
    first_of(counts.iter().map(|(name, count)| format!("{name} {count}")), NAMED)
}

fn whole_dog(dog: &Dog) -> Option<String> {
    let (engine, personality) = (dog.engine(), dog.repertoire().personality()?);
    let doing = match engine.power() {
        Power::Running => engine.mode().map(|mode| format!("in {mode} mode")),
        stopped => Some(stopped.to_string()),
    };
    let (vocabulary, mut parts) = (dog.vocabulary(), vec![personality.to_string()]);
    let posture = dog.posture().filter(|_| dog.repertoire().has_postures());
    parts.extend(posture.map(|posture| vocabulary.label(posture)));
    parts.extend(doing);
    let battery =
        engine.setup().anatomy().and_then(|anatomy| anatomy.battery).and(vocabulary.battery());
    parts.extend(battery.map(|gauge| format!("battery {}%", engine.number(gauge))));
    let own = engine.numbers().filter(|(number, _)| {
        number.standing == Standing::Declared && number.kind != NumberKind::Battery
    });
    parts.extend(own.map(|(number, value)| format!("{} {value}", number.name)));
    let values = vocabulary.values().iter().zip(engine.values());
    parts.extend(values.map(|(word, value)| format!("{} {value}", word.name)));
    Some(parts.join(", "))
}
