//! The debugger: it reads commands, moves a [`History`], and shows where that stands.

mod breakpoints;
mod command;
mod completion;
mod excerpt;
mod help;
mod list;
mod names;
mod origin;
mod prompt;
mod reply;
mod save;
mod scenario;
mod status;
mod stop;
mod tracer;
mod why;

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use kennel_dog::Observer;
use kennel_dog::history::{History, Stop};
use kennel_ir::Event;
use kennel_text::{Diagnostic, counted};
use serde_json::json;

use self::breakpoints::Breakpoints;
use self::command::{Command, Motion};
use self::names::Names;
pub(crate) use self::origin::Origin;
pub(crate) use self::prompt::Prompt;
use self::reply::Reply;
use self::tracer::Tracer;
use crate::failure::{Failure, Result};
use crate::output::{self, Output};

pub(crate) struct Debugger<'a> {
    origin: Origin,
    history: History,
    breakpoints: Breakpoints,
    names: Names,
    tracer: Tracer,
    /// What an empty line does.
    repeated: Option<Command>,
    output: &'a mut Output,
}

impl<'a> Debugger<'a> {
    pub(crate) fn start(mut origin: Origin, output: &'a mut Output) -> Result<Self> {
        let (dog, log) = origin.open()?;
        let (names, history) = (Names::of(&dog), History::new(dog, log));
        // Not `ctrlc`, which would catch SIGTERM too, and that should end the debugger.
        signal_hook::flag::register(signal_hook::consts::SIGINT, history.interrupt_flag().clone())
            .map_err(|cause| Diagnostic::error(format!("cannot catch Ctrl-C: {cause}")))?;
        let tracer = Tracer::start(history.dog(), &origin.subject.options(), output)?;
        if !output.is_json() {
            help::welcome(&history).write(output)?;
        }
        let breakpoints = Breakpoints::default();
        Ok(Self { origin, history, breakpoints, names, tracer, repeated: None, output })
    }

    /// Obeys commands until `quit` or the end of the input.
    pub(crate) fn run(mut self, mut prompt: Prompt) -> Result {
        while let Some(line) = prompt.read(&self.names, self.output)? {
            self.history.interrupt_flag().store(false, Ordering::Relaxed);
            let outcome = match self.interpret(&line.text) {
                Ok(None) => continue,
                Ok(Some(command)) => self.execute(command),
                Err(mistake) => Err(line.locate(mistake).into()),
            };
            match outcome {
                Ok(Some(reply)) => reply.write(self.output)?,
                Ok(None) => break,
                Err(failure) => self.complain(failure)?,
            }
            if self.history.interrupt_flag().load(Ordering::Relaxed) {
                prompt.drop_queue();
            }
        }
        self.tracer.end(&self.history, self.output)
    }

    fn interpret(&mut self, line: &str) -> std::result::Result<Option<Command>, Diagnostic> {
        if line.trim().is_empty() {
            return Ok(self.repeated.clone());
        }
        let command = command::parse(line, &self.names)?;
        if let Some(command) = &command {
            self.repeated = command.is_repeatable().then(|| command.clone());
        }
        Ok(command)
    }

    /// `None` for `quit`.
    fn execute(&mut self, command: Command) -> Result<Option<Reply>> {
        let dog = self.history.dog();
        Ok(Some(match command {
            Command::Move(motion) => self.travel(motion)?,
            Command::Force(arc) => self.force(arc)?,
            Command::Break(breakpoint) => self.breakpoints.add(breakpoint, dog),
            Command::Breakpoints => self.breakpoints.list(),
            Command::Delete(numbers) => self.breakpoints.delete(&numbers)?,
            Command::Disable(numbers) => self.breakpoints.set_enabled(&numbers, false)?,
            Command::Enable(numbers) => self.breakpoints.set_enabled(&numbers, true)?,
            Command::Print(reading) => status::print(dog, reading)?,
            Command::Where => status::reply(&self.history),
            Command::Why(file) => why::reply(dog, file)?,
            Command::List(place) => list::states(dog, place)?,
            Command::Weights(scope) => list::weights(dog, scope)?,
            Command::Save(path) => save::save(&self.history, &self.origin, path)?,
            Command::Help(topic) => help::reply(topic),
            Command::Quit => return Ok(None),
        }))
    }

    fn travel(&mut self, motion: Motion) -> Result<Reply> {
        let now = self.history.dog().now();
        let breakpoints: Vec<_> = self.breakpoints.enabled().map(|(_, it)| it).collect();
        let stop = match motion {
            Motion::Send(event) => self.send(event)?,
            Motion::Tick(ticks) => self.traced(|it, trace| it.advance(now + ticks, trace))?,
            Motion::Until(tick) if tick < now => {
                let error = Diagnostic::error(format!("tick {} is in the past", tick.0));
                return Err(error.hint("`seek` goes both ways").into());
            }
            Motion::Until(tick) => self.traced(|it, trace| it.advance(tick, trace))?,
            Motion::Next(count) => self.traced(|it, trace| it.step(count, trace))?,
            Motion::Continue => self.traced(|it, trace| it.run(&breakpoints, trace))?,
            Motion::Run => {
                self.history.rewind();
                return self.travel(Motion::Continue);
            }
            Motion::Back(count) => self.history.back(count),
            Motion::Reverse => self.history.reverse(&breakpoints),
            Motion::Restart => self.history.rewind(),
            Motion::Seek(tick) => self.history.seek(tick),
            Motion::SeekEnd => self.history.seek(self.history.end()),
            Motion::SeekLater(ticks) => self.history.seek(now + ticks),
            Motion::SeekEarlier(ticks) => self.history.seek(now - ticks),
            Motion::Reload => self.reload()?,
        };
        self.names.follow(self.history.dog());
        Ok(stop::reply(&self.history, stop, &self.breakpoints))
    }

    /// Makes a move, and prints the steps on its way.
    fn traced(&mut self, go: impl FnOnce(&mut History, Observer<'_>) -> Stop) -> Result<Stop> {
        let (interrupt, mut written) = (Arc::clone(self.history.interrupt_flag()), Ok(()));
        self.tracer.prepare(self.history.dog());
        let stop = go(&mut self.history, &mut |step, repertoire| {
            if written.is_ok() {
                written = self.tracer.observe(step, repertoire, self.output);
                interrupt.fetch_or(written.is_err(), Ordering::Relaxed);
            }
        });
        written.and(self.tracer.flush(self.history.dog(), self.output)).map(|()| stop)
    }

    fn send(&mut self, event: Event) -> Result<Stop> {
        self.announce_new_future();
        self.traced(|history, trace| {
            history.send(event, trace);
            Stop::Arrived
        })
    }

    fn force(&mut self, arc: usize) -> Result<Reply> {
        let tables = self.history.dog().tables();
        let most = tables.patterns().map(|it| tables.arc_range(it).len()).max().unwrap_or(0);
        if arc >= most {
            let error = Diagnostic::error(format!("no choice has {}", counted(arc + 1, "arc")));
            return Err(error.hint("`list` numbers the arcs of each choice").into());
        }
        self.announce_new_future();
        self.history.force(arc);
        let record = json!({"type": "force", "tick": self.history.dog().now(), "arc": arc + 1});
        Ok(Reply::new(record).with_line(format_args!("The next choice takes arc {}.", arc + 1)))
    }

    fn announce_new_future(&self) {
        if let ahead @ 1.. = self.history.edits_ahead() {
            let dropped = counted(ahead, "later input");
            output::note(format_args!("note: a new future begins, without your {dropped}"));
        }
    }

    /// Changes nothing unless every file reads well.
    fn reload(&mut self) -> Result<Stop> {
        let (dog, log) = self.origin.reopen()?;
        self.names = Names::of(&dog);
        self.tracer = Tracer::start(&dog, &self.origin.subject.options(), self.output)?;
        Ok(self.history.reload(dog, log))
    }

    /// Reports a command that failed, which ends nothing.
    fn complain(&mut self, failure: Failure) -> Result {
        let diagnostics = match failure {
            Failure::Input(diagnostics) => diagnostics,
            Failure::Call(diagnostic) => diagnostic.into(),
            other => return Err(other),
        };
        if let Some(first) = diagnostics.iter().next().filter(|_| self.output.is_json()) {
            let (message, hint) = (first.message(), first.hint_text());
            self.output.json(&json!({"type": "error", "message": message, "hint": hint}))?;
        }
        self.output.flush()?;
        output::report(&diagnostics);
        Ok(())
    }
}
