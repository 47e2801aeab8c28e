//! A session: it reads commands, moves a [`History`], and says where that stands.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use kennel_dog::{Files, LoadError, Observer};
use kennel_matching::{Goal, Preference};
use kennel_session::history::{Bookmark, Breakpoint, Difference, History, Stop};
use kennel_session::{Loaded, RunSpec};
use kennel_text::{Diagnostic, Diagnostics, counted};
use serde::{Deserialize, Serialize};

use crate::bind::{self, Rebinding};
use crate::breakpoints::Breakpoints;
use crate::command::{self, Command, GOTO_HINT};
use crate::origin::Origin;
use crate::{Completer, Effect, Emphasis, Error, NumberedBreakpoint, Reply};
use crate::{find, force, help, list, save, status, stop, travel, why};

/// A dog, its history and its breakpoints, moved by the commands of `kennel step`.
#[derive(Debug)]
pub struct Debugger {
    origin: Origin,
    history: History,
    breakpoints: Breakpoints,

    /// What an empty line does.
    repeated: Option<Command>,
    /// That of the last `find`.
    goal: Option<(Goal, Preference)>,
}

/// What has been done in a [`Debugger`], so that another can take it up.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Session {
    /// The inputs that were made by hand, and the position.
    pub bookmark: Bookmark,
    /// The breakpoints.
    pub breakpoints: Vec<NumberedBreakpoint>,
}

impl Debugger {
    /// Loads what `spec` names, and stands before tick 0. The reply greets the user, and holds the
    /// warnings about the files.
    pub fn open(spec: RunSpec, files: &dyn Files) -> Result<(Self, Reply), LoadError> {
        let mut origin = Origin { spec, date: None };
        let (Loaded { dog, warnings, .. }, log) = origin.open(files)?;
        let history = History::new(dog, log);
        let welcome = Reply { warnings, ..help::welcome(&history) };
        let (breakpoints, repeated, goal) = Default::default();
        Ok((Self { origin, history, breakpoints, repeated, goal }, welcome))
    }

    /// What runs.
    pub fn spec(&self) -> &RunSpec {
        &self.origin.spec
    }

    /// The run, and the present position in it.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// Looks at the run as it is at the furthest moment played, and moves nothing.
    pub fn at_frontier<T>(&mut self, look: impl FnOnce(&History) -> T) -> T {
        self.history.at_frontier(look)
    }

    /// Every breakpoint, as it is listed and as it works.
    pub fn breakpoints(&self) -> impl Iterator<Item = (NumberedBreakpoint, Breakpoint)> {
        self.breakpoints.all.iter().cloned()
    }

    /// All that has been done since it was opened.
    pub fn session(&self) -> Session {
        let breakpoints = self.breakpoints().map(|(listed, _)| listed).collect();
        Session { bookmark: self.history.bookmark(), breakpoints }
    }

    /// Takes up a [`session`](Self::session) in place of its own.
    pub fn resume(&mut self, session: Session) {
        self.breakpoints =
            Breakpoints::restore(session.breakpoints, self.history.dog().repertoire());
        self.history.return_to(session.bookmark);
    }

    /// Completes commands with the names of the files that run now.
    pub fn completer(&self) -> Completer {
        Completer(Arc::clone(self.history.dog().repertoire()))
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
        let (repertoire, mut warnings) = (self.history.dog().repertoire(), Diagnostics::default());
        let command = match line.trim() {
            "" => self.repeated.clone(),
            _ => command::parse(line, repertoire, &mut warnings).map_err(Error::NotUnderstood)?,
        };
        let Some(command) = command else { return Ok(Reply::default()) };
        self.repeated = command.is_repeatable().then(|| command.clone());
        let mut reply = self.run(command, files, observer)?;
        reply.warnings.append(warnings);
        Ok(reply)
    }

    /// Carries out a command. It is not what an empty line repeats.
    pub fn run(
        &mut self,
        command: Command,
        files: &dyn Files,
        observer: Observer<'_>,
    ) -> Result<Reply, Error> {
        self.history.interrupt_flag().store(false, Ordering::Relaxed);
        let (ahead, revision) = (self.history.edits_ahead(), self.history.revision());
        let awaited = force::awaited_arc(&self.history);
        let mut reply = self.dispatch(command, files, observer)?;
        if ahead > 0 && self.history.revision() != revision && reply.effect != Effect::Reloaded {
            let dropped = counted(ahead, "later input");
            reply.notes.push(format!("a new future begins, without your {dropped}"));
        }
        Ok(reply.with_warning(awaited.and_then(|name| force::lost(&name, &self.history))))
    }

    /// As the command `reload`, for an editor: `spec` replaces what runs, but the logs stay as they
    /// were read. It also finds where the new run first differs from the old. If it fails, nothing changes.
    pub fn rerun(
        &mut self,
        spec: RunSpec,
        files: &dyn Files,
    ) -> Result<(Reply, Option<Difference>), LoadError> {
        let origin = Origin { spec, ..self.origin.clone() };
        let Loaded { dog, warnings, .. } = origin.open_dog(files)?;
        self.history.interrupt_flag().store(false, Ordering::Relaxed);
        let difference = self.history.first_difference(dog.clone());
        let stop = self.history.reload(dog, None);
        self.origin = origin;
        Ok((self.reloaded(stop, warnings), difference))
    }

    fn dispatch(
        &mut self,
        command: Command,
        files: &dyn Files,
        observer: Observer<'_>,
    ) -> Result<Reply, Error> {
        let Self { history, breakpoints, .. } = self;
        let dog = history.dog();
        Ok(match command {
            Command::Move(motion) => travel::reply(history, motion, breakpoints, observer)?,
            Command::Goto(motion) => {
                let mut reply = travel::reply(history, motion, breakpoints, observer)?;
                reply.line(Emphasis::Notice, GOTO_HINT);
                reply.record["note"] = GOTO_HINT.into();
                reply
            }
            Command::Reload => self.reload(files)?,
            Command::Bind(None) => bind::list(dog, &self.origin.spec.options.bindings),
            Command::Bind(Some(change)) => self.bind(change, files)?,
            Command::Force(change) => force::reply(history, change)?,
            Command::Break(breakpoint) => breakpoints.add(breakpoint, dog),
            Command::Breakpoints => breakpoints.list(),
            Command::Delete(numbers) => breakpoints.delete(&numbers)?,
            Command::Disable(numbers) => breakpoints.switch(&numbers, false)?,
            Command::Enable(numbers) => breakpoints.switch(&numbers, true)?,
            Command::Print(reading) => status::print(dog, reading)?,
            Command::Where => status::reply(history),
            Command::Why(file) => why::reply(dog, file)?,
            Command::Find(goal, preference) => {
                let (reply, _) = find::search(history, &goal, preference)?;
                self.goal = Some((goal, preference));
                reply
            }
            Command::Follow => self.follow(observer)?,
            Command::List(file, state) => list::states(dog, file, state)?,
            Command::Weights(scope) => list::weights(dog, scope)?,
            Command::Save(path) => save::save(history, &self.origin, files, path)?,
            Command::Help(topic) => help::reply(topic),
            Command::Quit => Reply { effect: Effect::Quit, ..Reply::default() },
        })
    }

    /// It searches again, since the dog may have moved.
    fn follow(&mut self, observer: Observer<'_>) -> Result<Reply, Error> {
        let no_goal = || Diagnostic::error("there is no way to follow").hint("`find` one first");
        let (goal, preference) = self.goal.as_ref().ok_or_else(no_goal)?;
        let (reply, route) = find::search(&self.history, goal, *preference)?;
        let Some(route) = route.filter(|_| reply.has_way) else { return Ok(reply) };
        let dropped = find::follow(&mut self.history, &route, observer)?;
        let reply = stop::reply(&self.history, Stop::Arrived, &self.breakpoints);
        Ok(Reply { notes: Vec::from_iter(dropped), ..reply })
    }

    fn bind(&mut self, change: Rebinding, files: &dyn Files) -> Result<Reply, Error> {
        self.origin.check_behavior_is_a_file(files)?;
        let mut spec = self.origin.spec.clone();
        change.apply(&mut spec.options.bindings)?;
        Ok(self.rerun(spec, files)?.0)
    }

    /// Reads everything again, but for a log that came down a pipe. It changes nothing unless every
    /// file reads well.
    fn reload(&mut self, files: &dyn Files) -> Result<Reply, Error> {
        self.origin.check_behavior_is_a_file(files)?;
        let (loaded, log) = match self.spec().logs.iter().all(|log| files.is_file(log)) {
            true => self.origin.open(files).map(|(loaded, log)| (loaded, Some(log)))?,
            false => (self.origin.open_dog(files)?, None),
        };
        let stop = self.history.reload(loaded.dog, log);
        Ok(self.reloaded(stop, loaded.warnings))
    }

    fn reloaded(&self, stop: Stop, warnings: Diagnostics) -> Reply {
        let reply = stop::reply(&self.history, stop, &self.breakpoints);
        Reply { effect: Effect::Reloaded, warnings, ..reply }
    }
}
