//! A session: it reads commands, moves a [`History`], and says where that stands.

use std::sync::atomic::Ordering;

use kennel_dog::history::{Breakpoint, Difference, History, Stop};
use kennel_dog::{Files, Input, LoadError, Observer, Repertoire, RunSpec};
use kennel_ir::{Step, StepKind};
use kennel_text::{Diagnostic, Diagnostics, counted, did_you_mean};
use serde_json::json;

use crate::bind::{self, Rebinding};
use crate::breakpoints::Breakpoints;
use crate::command::{self, Command, Motion};
use crate::names::Names;
use crate::origin::Origin;
use crate::{Completer, Effect, Emphasis, Error, Reply, help, list, save, status, stop, why};

/// A dog, its history and its breakpoints, moved by the commands of `kennel step`.
#[derive(Debug)]
pub struct Debugger {
    origin: Origin,
    history: History,
    breakpoints: Breakpoints,
    names: Names,
    /// What an empty line does.
    repeated: Option<Command>,
    /// For the reply that is being made.
    warnings: Diagnostics,
    notes: Vec<String>,
}

impl Debugger {
    /// Loads what `spec` names, and stands before tick 0. The reply greets the user, and holds the
    /// warnings about the files.
    pub fn open(spec: RunSpec, files: &dyn Files) -> Result<(Self, Reply), LoadError> {
        let (mut origin, mut warnings) = (Origin::new(spec), Diagnostics::default());
        let (dog, log) = origin.open(files, &mut warnings)?;
        let (names, history) = (Names::of(&dog), History::new(dog, log));
        let welcome = Reply { warnings, ..help::welcome(&history) };
        let (breakpoints, repeated, warnings, notes) = Default::default();
        Ok((Self { origin, history, breakpoints, names, repeated, warnings, notes }, welcome))
    }

    /// What runs.
    pub fn spec(&self) -> &RunSpec {
        &self.origin.spec
    }

    /// The run, and the present position in it.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// For a host that also moves the run without commands, as a clock does.
    pub fn history_mut(&mut self) -> &mut History {
        &mut self.history
    }

    /// The breakpoints that can be hit, with their numbers.
    pub fn breakpoints(&self) -> impl Iterator<Item = (usize, Breakpoint)> {
        self.breakpoints.enabled()
    }

    /// Completes commands with the names of the files that run now.
    pub fn completer(&self) -> Completer {
        Completer(self.names.following(self.history.dog()))
    }

    /// Carries out one line. `observer` is handed the steps that a forward move passes.
    ///
    /// An empty line repeats the last command. A line with nothing to do gets an empty reply.
    pub fn execute(
        &mut self,
        line: &str,
        files: &dyn Files,
        observer: Observer<'_>,
    ) -> Result<Reply, Error> {
        self.history.interrupt_flag().store(false, Ordering::Relaxed);
        self.names = self.names.following(self.history.dog());
        (self.warnings, self.notes) = Default::default();
        let Some(command) = self.interpret(line).map_err(Error::NotUnderstood)? else {
            return Ok(Reply::default());
        };
        let mut reply = self.obey(command, files, observer)?;
        reply.warnings.append(std::mem::take(&mut self.warnings));
        reply.notes.append(&mut self.notes);
        Ok(reply)
    }

    /// As the command `reload`, for an editor: `spec` replaces what runs, but the logs stay as they
    /// were read. It also finds where the new run first differs from the old. If it fails, nothing changes.
    pub fn rerun(
        &mut self,
        spec: RunSpec,
        files: &dyn Files,
    ) -> Result<(Reply, Option<Difference>), LoadError> {
        let (origin, mut warnings) = (self.origin.with_spec(spec), Diagnostics::default());
        let dog = origin.resumed_dog(files, &mut warnings)?;
        self.history.interrupt_flag().store(false, Ordering::Relaxed);
        let difference = self.history.first_difference(dog.clone());
        let stop = self.history.reload(dog, None);
        self.origin = origin;
        let reply = stop::reply(&self.history, stop, &self.breakpoints);
        Ok((Reply { effect: Effect::Reloaded, warnings, ..reply }, difference))
    }

    fn interpret(&mut self, line: &str) -> Result<Option<Command>, Diagnostic> {
        if line.trim().is_empty() {
            return Ok(self.repeated.clone());
        }
        let command = command::parse(line, &self.names, &mut self.warnings)?;
        if let Some(command) = &command {
            self.repeated = command.is_repeatable().then(|| command.clone());
        }
        Ok(command)
    }

    fn obey(
        &mut self,
        command: Command,
        files: &dyn Files,
        observer: Observer<'_>,
    ) -> Result<Reply, Error> {
        let dog = self.history.dog();
        Ok(match command {
            Command::Move(motion) => self.travel(motion, observer)?,
            Command::Goto(motion) => {
                let mut reply = self.travel(motion, observer)?;
                reply.line(Emphasis::Notice, command::GOTO_HINT);
                reply.record["note"] = json!(command::GOTO_HINT);
                reply
            }
            Command::Reload => self.reload(files)?,
            Command::Bind(None) => bind::list(dog, &self.origin.spec.options.bindings),
            Command::Bind(Some(change)) => self.bind(change, files)?,
            Command::Force(input) => self.force(input)?,
            Command::Break(breakpoint) => self.breakpoints.add(breakpoint, dog),
            Command::Breakpoints => self.breakpoints.list(),
            Command::Delete(numbers) => self.breakpoints.delete(&numbers)?,
            Command::Disable(numbers) => self.breakpoints.set_enabled(&numbers, false)?,
            Command::Enable(numbers) => self.breakpoints.set_enabled(&numbers, true)?,
            Command::Print(reading) => status::print(dog, reading)?,
            Command::Where => status::reply(&self.history),
            Command::Why(file) => why::reply(dog, file)?,
            Command::Find(goal, preference) => {
                crate::find::reply(&self.history, &goal, preference)?
            }
            Command::List(place) => list::states(dog, place)?,
            Command::Weights(scope) => list::weights(dog, scope)?,
            Command::Save(path) => save::save(&self.history, &self.origin, files, path)?,
            Command::Help(topic) => help::reply(topic),
            Command::Quit => Reply { effect: Effect::Quit, ..Reply::default() },
        })
    }

    fn travel(&mut self, motion: Motion, observer: Observer<'_>) -> Result<Reply, Diagnostic> {
        let Self { history, warnings, .. } = self;
        let (now, ahead) = (history.dog().now(), history.edits_ahead());
        let breakpoints: Vec<_> = self.breakpoints.enabled().map(|(_, it)| it).collect();
        let is_input = matches!(motion, Motion::Apply(_) | Motion::NextAfter(_));
        let mut forced = status::forced(history.dog()).filter(|_| !matches!(motion, Motion::Run));
        let trace = &mut |step: &Step, repertoire: &Repertoire| {
            if let StepKind::Transition(transition) = step.kind
                && let Some(arc) = forced.take_if(|_| transition.draw.is_choice())
                && transition.draw.roll.is_some()
            {
                let (tick, arc) = (step.tick.0, arc.trim_start_matches("the "));
                let message = format!("the choice in tick {tick} has no {arc}, so it was drawn");
                warnings.push(Diagnostic::warning(message));
            }
            observer(step, repertoire);
        };
        let stop = match motion {
            Motion::Apply(input) => history.apply(input, trace).map(|()| Stop::Arrived)?,
            Motion::NextAfter(input) => history.step_after(input, trace)?,
            Motion::Tick(ticks) => history.advance(now + ticks, trace),
            Motion::Until(tick) if tick < now => {
                let error = Diagnostic::error(format!("tick {} is in the past", tick.0));
                return Err(error.hint("`seek` goes both ways"));
            }
            Motion::Until(tick) => history.advance(tick, trace),
            Motion::Next(count) => history.step(count, trace),
            Motion::Continue => history.run(&breakpoints, trace),
            Motion::Run => {
                history.rewind();
                history.run(&breakpoints, trace)
            }
            Motion::Back(count) => history.back(count),
            Motion::Reverse => history.reverse(&breakpoints),
            Motion::Restart => history.rewind(),
            Motion::Seek(tick) => history.seek(tick),
            Motion::SeekEnd => history.seek(history.end()),
            Motion::SeekLater(ticks) => history.seek(now + ticks),
            Motion::SeekEarlier(ticks) => history.seek(now - ticks),
        };
        self.notes.extend(new_future(ahead).filter(|_| is_input));
        Ok(stop::reply(&self.history, stop, &self.breakpoints))
    }

    fn force(&mut self, input: Input) -> Result<Reply, Diagnostic> {
        let dog = self.history.dog();
        let mut record = json!({"type": "force", "tick": dog.now()});
        let tables = dog.tables();
        let hint = "`list` numbers the arcs of each choice";
        match &input {
            Input::Force { arc, .. }
                if tables.patterns().any(|it| tables.arc_range(it).len() > *arc) =>
            {
                record["arc"] = json!(arc + 1);
            }
            Input::Force { arc, .. } => {
                let message = format!("no choice has {}", counted(arc + 1, "arc"));
                return Err(Diagnostic::error(message).hint(hint));
            }
            Input::ForceAction(action) => {
                let actions = self.names.choosable_actions();
                if !actions.iter().any(|it| action.matches(it)) {
                    let guess = did_you_mean(action.text(), actions.iter().copied());
                    return Err(Diagnostic::error(format!("no choice plays {action}"))
                        .hint(guess.as_deref().unwrap_or(hint)));
                }
                record["action"] = json!(action.text());
            }
            _ => {}
        }
        self.notes.extend(new_future(self.history.edits_ahead()));
        self.history.apply(input, &mut |_, _| {})?;
        let arc = status::forced(self.history.dog()).unwrap_or_default();
        Ok(Reply::new(record).with_line(format_args!("The next choice takes {arc}.")))
    }

    fn bind(&mut self, change: Rebinding, files: &dyn Files) -> Result<Reply, Error> {
        self.origin.check_behavior_is_a_file(files)?;
        let mut spec = self.origin.spec.clone();
        change.apply(&mut spec.options.bindings)?;
        Ok(self.rerun(spec, files)?.0)
    }

    /// Changes nothing unless every file reads well.
    fn reload(&mut self, files: &dyn Files) -> Result<Reply, Error> {
        let (dog, log) = self.origin.reopen(files, &mut self.warnings)?;
        let stop = self.history.reload(dog, log);
        let reply = stop::reply(&self.history, stop, &self.breakpoints);
        Ok(Reply { effect: Effect::Reloaded, ..reply })
    }
}

fn new_future(dropped: usize) -> Option<String> {
    (dropped > 0)
        .then(|| format!("a new future begins, without your {}", counted(dropped, "later input")))
}
