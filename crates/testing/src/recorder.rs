use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;

use kennel_dog::{Dog, Files, Input, Options, Pack};
use kennel_ir::{Action, NamePattern, Step, Tick};
use kennel_session::history::History;
use kennel_session::{Move, RunSpec};

use crate::check::plays;
use crate::paths;

/// Writes down what was done to a dog, as a scenario that expects what came of it.
#[derive(Clone, Debug)]
pub struct Recorder {
    lines: Vec<String>,
    played: BTreeMap<Action, u64>,
}

impl Recorder {
    /// Begins the scenario that will be saved as `file`, to whose folder its paths are relative.
    pub fn of(spec: &RunSpec, files: &dyn Files, file: &Path) -> Self {
        let spell = |path: &Path| relative(files, path, file);
        // Beside behavior files, a scenario must say that it means the built-in dog.
        let mut spec = spec.clone();
        if spec.names_nothing() {
            let builtin = Pack::builtin(&Options::default()).ok();
            spec.model = builtin.map(|pack| pack.rules().default_model().name.to_string());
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
        let lines = ["scenario 1".to_owned()].into_iter().chain(settings).chain([String::new()]);
        Self { lines: lines.collect(), played: BTreeMap::new() }
    }

    /// The scenario of a whole session, which stops at exactly its present position and expects
    /// what the session got. It is `None` if the history was interrupted.
    pub fn finish_with(mut self, history: &History) -> Option<String> {
        self.moves(history.moves()?);
        self.played = history.summary().actions().into_iter().collect();
        Some(self.finish(history.dog()))
    }

    /// The scenario that makes these moves with a dog that has yet to run, and expects what comes of them.
    pub fn finish_after(mut self, mut dog: Dog, moves: &[Move]) -> String {
        let observer: kennel_dog::Observer = &mut |step, _| self.observe(step);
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
        self.moves(moves.to_vec());
        self.finish(&dog)
    }

    fn moves(&mut self, moves: Vec<Move>) {
        let (mut moves, mut now) = (moves.into_iter().peekable(), Tick::ZERO);
        let is_event = |it: &Move| matches!(it, Move::Apply(Input::Event(_)));
        while let Some(next) = moves.next() {
            match next {
                Move::Until(tick) if moves.peek().is_some_and(is_event) => now = tick,
                Move::Apply(Input::Event(event)) => self.line(format_args!("{} {event}", now.0)),
                other => {
                    now = if let Move::Until(tick) = other { tick } else { now };
                    self.line(other);
                }
            }
        }
    }

    fn observe(&mut self, step: &Step) {
        if let Some(action) = step.kind.played() {
            *self.played.entry(action).or_default() += 1;
        }
    }

    /// The scenario, which ends by expecting the dog's states and personality, and
    /// each action as often as it was played.
    fn finish(mut self, dog: &Dog) -> String {
        self.lines.extend(self.lines.last().is_some_and(|it| !it.is_empty()).then(String::new));
        let personality = dog.repertoire().personality();
        if let Some(personality) = personality {
            self.line(format_args!("expect personality {personality}"));
        }
        for (file, table) in dog.tables().files() {
            let place = personality.map(|_| format!(" in {}", quoted(table.name.name())));
            let state = dog.engine().state_name(file);
            self.line(format_args!("expect state {state}{}", place.unwrap_or_default()));
        }
        let played = std::mem::take(&mut self.played);
        for (action, &count) in &played {
            // Without quotes, `WALK` would count `walk` and `WALK(3)` as well.
            let is_alone = plays(&NamePattern::new(action.name()), &played) == count;
            let name = if is_alone { quoted(action.name()) } else { in_quotes(action.name()) };
            let times = kennel_text::counted(count as usize, "time");
            self.line(format_args!("expect action {name} {times}"));
        }
        self.lines.join("\n") + "\n"
    }

    fn line(&mut self, line: impl Display) {
        self.lines.push(line.to_string());
    }
}

/// `path` as seen from the folder of `file`, with forward slashes on every system.
fn relative(files: &dyn Files, path: &Path, file: &Path) -> String {
    let relative =
        pathdiff::diff_paths(paths::real(files, path), paths::folder(&paths::real(files, file)));
    paths::text(relative.as_deref().unwrap_or(path))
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
