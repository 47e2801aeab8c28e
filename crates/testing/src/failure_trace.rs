//! What a failing run did, and the debugger's command that does it again.

use std::collections::VecDeque;
use std::sync::Arc;

use kennel_dog::{Dog, Repertoire, StepText};
use kennel_ir::{Step, StepKind, Tick};
use kennel_pack::file_name::portable;
use kennel_session::{Move, RunSpec, Watcher};

use crate::Problem;
use crate::run::RunWatcher;
use crate::writer::Writer;

const STEPS_SHOWN: usize = 8;
/// More commands than this go into a script.
const COMMANDS_INLINE: usize = 24;

#[derive(Debug, Default)]
pub(crate) struct FailureTrace {
    pub(crate) commands: Vec<Move>,
    /// The tick at whose end the commands leave the debugger, if they leave it at an end.
    resting_at: Option<Tick>,
    /// If it is to end early: how many more steps it hears, of which the last only gives the tick.
    pub(crate) steps_left: Option<usize>,
    /// Whether a move has been told since then.
    is_over: bool,
    repertoire: Option<Arc<Repertoire>>,
    recent: VecDeque<(Step, Arc<Repertoire>)>,
}

impl Watcher for FailureTrace {
    fn step(&mut self, step: &Step, _: &Repertoire) {
        use StepKind::{Evolve, Ignored, Learn, Mode, Power, Transition};
        if self.steps_left == Some(1) {
            self.note(Move::Until(step.tick));
        }
        self.steps_left = self.steps_left.map(|left| left.saturating_sub(1));
        if self.steps_left == Some(0) {
            return;
        }
        if let Transition(_)
        | Ignored { .. }
        | Learn(_)
        | Evolve { .. }
        | Mode { .. }
        | Power { .. } = step.kind
        {
            if self.recent.len() == STEPS_SHOWN {
                self.recent.pop_front();
            }
            self.recent
                .extend(self.repertoire.clone().map(|repertoire| (step.clone(), repertoire)));
        }
    }

    fn look(&mut self, dog: &Dog) {
        self.repertoire = Some(Arc::clone(dog.repertoire()));
    }
}

impl RunWatcher for FailureTrace {
    fn note(&mut self, command: Move) {
        // An input is told after its own steps, so the one that has caused the last step is yet to come.
        if self.steps_left == Some(0)
            && (std::mem::replace(&mut self.is_over, true)
                || !matches!(command, Move::Apply(_) | Move::NextAfter(_)))
        {
            return;
        }
        match command {
            Move::Until(tick) if self.resting_at == Some(tick) => return,
            Move::Until(tick) => {
                self.commands.pop_if(|last| matches!(last, Move::Until(_)));
                self.resting_at = Some(tick);
            }
            Move::Apply(_) => {}
            _ => self.resting_at = None,
        }
        self.commands.push(command);
    }
}

impl FailureTrace {
    /// Adds to a problem what led up to it. `spec` has the run's own seed.
    pub(crate) fn attach(&self, problem: &mut Problem, spec: &RunSpec, writer: Writer) {
        problem.history =
            self.recent.iter().filter_map(|(step, files)| describe(step, files)).collect();
        problem.seed = spec.seed;
        problem.reproduce = Some(self.shell_command(spec, writer));
    }

    fn shell_command(&self, spec: &RunSpec, writer: Writer) -> String {
        let mut flags = Vec::new();
        let commands: Vec<_> =
            self.commands.iter().map(debugger_command).chain(["where".into()]).collect();
        let keep = || (writer.keep_script)(&(commands.join("\n") + "\n"));
        match (commands.len() > COMMANDS_INLINE).then(keep) {
            Some(Ok(script)) => flags.push(("script", Some(portable(&script)))),
            _ => flags.extend(commands.into_iter().map(|command| ("command", Some(command)))),
        }
        spec.command("step", &flags)
    }
}

/// `seek` prints no steps on its way, where `until` would.
fn debugger_command(command: &Move) -> String {
    match command {
        Move::Until(tick) => format!("seek {}", tick.0),
        other => other.to_string(),
    }
}

fn describe(step: &Step, repertoire: &Repertoire) -> Option<String> {
    let StepText { event, mut file, text, aside, .. } = StepText::of(step, repertoire)?;
    if let StepKind::Transition(it) = &step.kind {
        file += &format!(":{}", repertoire.tables().arc(it.arc).span.line);
    }
    let change = StepText::states(step, repertoire)
        .map(|(from, to)| format!("{from} -> {to}"))
        .unwrap_or_default();
    let aside = if aside.is_empty() { aside } else { format!("({aside})") };
    let parts = [file, change, text, aside].into_iter().filter(|part| !part.is_empty());
    Some(format!("tick {:<5} {event:<10} {}", step.tick.0, Vec::from_iter(parts).join("  ")))
}
