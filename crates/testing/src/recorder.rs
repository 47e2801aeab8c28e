use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;

use kennel_dog::{Dog, Files, Input, Options, Pack};
use kennel_ir::{Action, Event, NamePattern, Step, StepKind, Tick};
use kennel_session::history::History;
use kennel_session::{Move, RunSpec};

use crate::check::plays;
use crate::paths;

/// Writes down what was done to a dog, as a scenario that expects what came of it.
///
/// Tell it each thing before doing it, and let it [`observe`](Self::observe) every step.
///
/// ```
/// use kennel_dog::Dog;
/// use kennel_ir::{EventKind, Tick};
/// use kennel_testing::{Recorder, Subject};
///
/// let mut subject = Subject::default();
/// subject.behavior = Some("dumps/b_demo".into());
/// let source = kennel_text::Source::new("b_demo", "if PAT then play WAG; goto 11");
/// let mut dog = Dog::bare(source, &subject.options, 0)?;
///
/// let mut recorder = Recorder::new(&subject, "tests/pat.scenario".as_ref());
/// recorder.send(Tick(12), &EventKind::Pat.into());
/// dog.advance(Tick(12), &mut |step, _| recorder.observe(step));
/// dog.send(&EventKind::Pat.into(), &mut |step, _| recorder.observe(step));
/// assert_eq!(
///     recorder.finish(&dog),
///     "scenario 1\nbehavior ../dumps/b_demo\n\n12 PAT\n\nexpect state 11\nexpect action WAG 1 time\n"
/// );
/// # Ok::<(), kennel_dog::LoadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Recorder {
    lines: Vec<String>,
    /// The line of a `force` whose choice has not come yet.
    force: Option<usize>,
    played: BTreeMap<Action, u64>,
}

impl Recorder {
    /// Begins the scenario that will be saved as `file`, to whose folder its paths are relative.
    #[cfg(feature = "disk")]
    pub fn new(subject: &crate::Subject, file: &Path) -> Self {
        Self::of(&subject.into(), &kennel_dog::Disk, file)
    }

    /// Begins the scenario that will be saved as `file` among `files`.
    pub fn of(subject: &RunSpec, files: &dyn Files, file: &Path) -> Self {
        let spell = |path: &Path| relative(files, path, file);
        // Beside behavior files, a scenario must say that it means the built-in dog.
        let mut subject = subject.clone();
        if subject.names_nothing() {
            let builtin = Pack::builtin(&Options::default()).ok();
            subject.model = builtin.map(|pack| pack.rules().default_model().name.to_string());
        }
        let logs = subject.logs.iter().map(|log| ("log", Some(spell(log))));
        let settings = subject.flags(spell).into_iter().chain(logs).map(|flag| match flag {
            ("after", Some(time)) => format!("off {time}"),
            (name @ ("bind" | "set"), Some(value)) if !value.contains(['#', '/']) => {
                format!("{name} {value}")
            }
            (name, Some(value)) => format!("{name} {}", quoted(&value)),
            (name, None) => name.to_owned(),
        });
        let lines = ["scenario 1".to_owned()].into_iter().chain(settings).chain([String::new()]);
        Self { lines: lines.collect(), force: None, played: BTreeMap::new() }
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
                Move::Apply(Input::Event(event)) => self.send(now, &event),
                other => {
                    now = if let Move::Until(tick) = other { tick } else { now };
                    self.line(other);
                }
            }
        }
    }

    /// Time passes to the end of `tick`, and the event is then offered to every file.
    pub fn send(&mut self, tick: Tick, event: &Event) {
        self.line(format_args!("{} {event}", tick.0));
    }

    /// Time passes to the end of `tick`.
    pub fn seek(&mut self, tick: Tick) {
        self.line(format_args!("until {}", tick.0));
    }

    /// Time passes until just after the next transition or evolution, as in [`Dog::step`].
    pub fn next_transition(&mut self) {
        self.line("next");
    }

    /// The next choice takes this arc, counted from 0, as in [`Dog::force`].
    pub fn force(&mut self, arc: usize) {
        if let Some(overruled) = self.force {
            self.lines.remove(overruled);
        }
        self.force = Some(self.lines.len());
        self.line(format_args!("force {}", arc + 1));
    }

    /// Notes what a step played.
    pub fn observe(&mut self, step: &Step) {
        let StepKind::Transition(transition) = &step.kind else { return };
        if let Some(action) = transition.played() {
            *self.played.entry(action).or_default() += 1;
        }
        // The dog shrugs off an arc that its choice lacks, but a scenario would fail there.
        if let Some(line) = self.force.take_if(|_| transition.draw.is_choice())
            && transition.draw.roll.is_some()
        {
            self.lines.remove(line);
        }
    }

    /// The scenario, which ends by expecting the dog's states and personality, and
    /// each action as often as it was played.
    pub fn finish(mut self, dog: &Dog) -> String {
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
