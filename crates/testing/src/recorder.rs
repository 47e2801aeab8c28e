use std::path::Path;

use kennel_dog::{Dog, Files, Input, Observer, Summary};
use kennel_ir::{NamePattern, Tick};
use kennel_pack::file_name::{folder_of, portable};
use kennel_session::{Move, RunSpec};
use kennel_text::counted;

use crate::check::{Played, plays};
use crate::paths;

/// The scenario that makes these moves with a dog that has yet to run, and expects what comes of
/// them. Its paths are relative to the folder of `file`.
pub fn record(spec: &RunSpec, files: &dyn Files, file: &Path, dog: &Dog, moves: &[Move]) -> String {
    let parts = [settings(spec, dog, files, file), steps(moves), expectations(dog.clone(), moves)];
    let parts = parts.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n") + "\n");
    Vec::from_iter(parts).join("\n")
}

fn settings(spec: &RunSpec, dog: &Dog, files: &dyn Files, file: &Path) -> Vec<String> {
    let spell = |path: &Path| relative(files, path, file);
    // Beside behavior files, a scenario must say that it means the built-in dog.
    let mut spec = spec.clone();
    if spec.has_default_pack() {
        spec.model = dog.growth().map(|growth| growth.model().name.to_string());
    }
    let logs = spec.logs.iter().map(|log| ("log", Some(spell(log))));
    let settings = spec.flags(spell).into_iter().chain(logs).map(|flag| match flag {
        ("after", Some(time)) => format!("off {time}"),
        (name @ ("bind" | "set"), Some(value)) if !value.contains(['#', '/']) => {
            format!("{name} {value}")
        }
        (name, Some(value)) => format!("{name} {}", quoted(&value)),
        (name, None) => name.to_owned(),
    });
    ["scenario 1".to_owned()].into_iter().chain(settings).collect()
}

fn steps(moves: &[Move]) -> Vec<String> {
    let (mut lines, mut now) = (Vec::new(), Tick::ZERO);
    for (at, next) in moves.iter().enumerate() {
        if let Move::Until(tick) = *next {
            now = tick;
        }
        match (next, moves.get(at + 1)) {
            // An event's line has its time.
            (Move::Until(_), Some(Move::Apply(Input::Event(_)))) => {}
            (Move::Apply(Input::Event(event)), _) => lines.push(format!("{} {event}", now.0)),
            _ => lines.push(next.to_string()),
        }
    }
    lines
}

/// The states and the personality that the moves lead to, and each action as often as it is played.
fn expectations(mut dog: Dog, moves: &[Move]) -> Vec<String> {
    let mut summary = Summary::default();
    let observer: Observer = &mut |step, _| summary.observe(step);
    for next in moves {
        if let Move::Apply(input) | Move::NextAfter(input) = next {
            // What this dog cannot obey fails in the scenario too, where it has a line.
            _ = dog.apply(input, observer);
        }
        match next {
            Move::Until(tick) => dog.advance(*tick, observer),
            Move::Apply(input) if input.is_immediate() => {}
            Move::Apply(_) => dog.advance(dog.now(), observer),
            _ => _ = dog.step(dog.now() + Tick::YEAR, observer),
        }
    }
    let personality = dog.repertoire().personality();
    let mut lines = Vec::from_iter(personality.map(|name| format!("expect personality {name}")));
    for (file, table) in dog.tables().files() {
        let place = personality.map(|_| format!(" in {}", quoted(table.name.name())));
        let state = dog.engine().state_name(file);
        lines.push(format!("expect state {state}{}", place.unwrap_or_default()));
    }
    let played = Played::from_iter(summary.actions());
    for (action, &count) in &played {
        // Without quotes, `WALK` would count `walk` and `WALK(3)` as well.
        let is_alone = plays(&NamePattern::new(action.name()), &played) == count;
        let name = if is_alone { quoted(action.name()) } else { in_quotes(action.name()) };
        lines.push(format!("expect action {name} {}", counted(count as usize, "time")));
    }
    lines
}

/// `path` as seen from the folder of `file`, with forward slashes on every system.
fn relative(files: &dyn Files, path: &Path, file: &Path) -> String {
    let relative =
        pathdiff::diff_paths(paths::real(files, path), folder_of(&paths::real(files, file)));
    portable(relative.as_deref().unwrap_or(path))
}

/// In quotes, unless it reads as one plain word without them.
fn quoted(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-./".contains(c);
    match text.chars().all(is_plain) && !text.starts_with("//") {
        true => text.to_owned(),
        false => in_quotes(text),
    }
}

fn in_quotes(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}
