//! One dog on its way through a scenario.

use kennel_dog::{Dog, Repertoire};
use kennel_ir::{Event, Step, StepKind, Tick, TimedEvent, Transition};
use kennel_text::Diagnostic;

use crate::check::{Played, some_of};
use crate::scenario::{Forced, Instruction, Line};

/// What is to be done, and to whom. All runs of a test share it.
#[derive(Debug)]
pub(crate) struct Plan<'a> {
    pub(crate) lines: &'a [Line],
    /// Before tick 0.
    pub(crate) dog: Dog,
    pub(crate) log: Vec<TimedEvent>,
    pub(crate) end_of_log: Tick,
    /// What a `random` step without a list picks from.
    pub(crate) awaited: Vec<Event>,
}

/// What a run does to its dog. The debugger has a command for each.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    Seek(Tick),
    Send(Event),
    Force(usize),
    Next,
}

/// Looks on while a run goes.
pub(crate) trait Watcher {
    fn step(&mut self, _step: &Step, _repertoire: &Repertoire) {}
    /// The dog may have other files, or other active ones, than at the last call.
    fn look(&mut self, _dog: &Dog) {}
    fn command(&mut self, _command: Command) {}
}

impl Watcher for () {}

/// How far one call of [`Run::advance`] got.
pub(crate) enum Progress {
    /// The dog moved, and the line goes on. This is its transition, if that was left to chance.
    Moved(Option<Transition>),
    LineDone,
}

/// It goes a transition at a time, and a clone is a complete copy, so it can be branched at any choice.
#[derive(Clone, Debug)]
pub(crate) struct Run<'a> {
    plan: &'a Plan<'a>,
    pub(crate) dog: Dog,
    pub(crate) played: Played,
    /// The line in hand.
    pub(crate) at: usize,
    /// How many of that line's events have been sent, or its transitions made.
    pub(crate) part: u64,
    /// When that line began.
    pub(crate) began: Tick,
    /// How many of the log's events have been delivered.
    pub(crate) logged: usize,
}

impl Plan<'_> {
    /// Without a seed, the dog's generator goes on as it was loaded.
    pub(crate) fn start(&self, seed: Option<u64>, watcher: &mut dyn Watcher) -> Run<'_> {
        let mut dog = self.dog.clone();
        seed.into_iter().for_each(|seed| dog.reseed(seed));
        watcher.look(&dog);
        let (played, began) = (Played::new(), Tick::ZERO);
        Run { plan: self, dog, played, at: 0, part: 0, began, logged: 0 }
    }
}

impl<'a> Run<'a> {
    /// The line in hand, unless the run is over.
    pub(crate) fn line(&self) -> Option<&'a Line> {
        self.plan.lines.get(self.at)
    }

    /// Runs until the line `index` is in hand. An error is about the line that is in hand then.
    pub(crate) fn reach(
        &mut self,
        index: usize,
        watcher: &mut dyn Watcher,
    ) -> Result<(), Diagnostic> {
        while self.at < index {
            self.advance(watcher)?;
        }
        Ok(())
    }

    /// Makes one transition, or else finishes the line in hand. Expectations are left to the caller.
    pub(crate) fn advance(&mut self, watcher: &mut dyn Watcher) -> Result<Progress, Diagnostic> {
        let line = &self.plan.lines[self.at];
        let moved = match &line.instruction {
            Instruction::Send(event) => {
                let only = |part| (part == 0).then_some((Tick::ZERO, event));
                self.send_all(only, Tick::ZERO, watcher)
            }
            Instruction::Random(random) => {
                let (place, awaited) = ((self.dog.engine().seed(), self.at), &self.plan.awaited);
                self.send_all(|part| random.pick(part, place, awaited), random.over, watcher)
            }
            Instruction::Wait(time) => self.seek(self.began + *time, watcher),
            Instruction::Until(time) if *time < self.began => {
                let message =
                    format!("this is tick {}, and {} has been reached", time.0, self.began.0);
                let hint = "this time counts from the start; `wait` counts from now";
                return Err(Diagnostic::error(message).hint(hint));
            }
            Instruction::Until(time) => self.seek(*time, watcher),
            Instruction::UntilEndOfLog => self.seek(self.plan.end_of_log.max(self.began), watcher),
            Instruction::Next => self.next(watcher)?,
            Instruction::Force(forced) => {
                let arc = self.arc_to_force(forced)?;
                self.dog.force(Some(arc));
                watcher.command(Command::Force(arc));
                None
            }
            Instruction::Forget => {
                self.played.clear();
                None
            }
            Instruction::Expect(_) | Instruction::ExpectTrace => None,
        };
        Ok(moved.unwrap_or_else(|| self.finish(line)))
    }

    fn finish(&mut self, line: &Line) -> Progress {
        (self.at, self.part, self.began) = (self.at + 1, 0, self.dog.now());
        if line.expects() && !self.line().is_some_and(Line::expects) {
            self.played.clear();
        }
        Progress::LineDone
    }

    /// Sends each event at its delay, and then lets the rest of `time` pass.
    fn send_all(
        &mut self,
        event_of: impl Fn(u64) -> Option<(Tick, &'a Event)>,
        time: Tick,
        watcher: &mut dyn Watcher,
    ) -> Option<Progress> {
        while let Some((delay, event)) = event_of(self.part) {
            if let moved @ Some(_) = self.seek(self.began + delay, watcher) {
                return moved;
            }
            watcher.command(Command::Send(event.clone()));
            self.receive(event, watcher);
            self.part += 1;
        }
        self.seek(self.began + time, watcher)
    }

    fn next(&mut self, watcher: &mut dyn Watcher) -> Result<Option<Progress>, Diagnostic> {
        if self.part > 0 {
            return Ok(None);
        }
        self.part = 1;
        watcher.command(Command::Next);
        let moved = self.move_toward(self.began + Tick::YEAR, watcher);
        moved.map(Some).ok_or_else(|| Diagnostic::error("no transition comes without an event"))
    }

    fn seek(&mut self, until: Tick, watcher: &mut dyn Watcher) -> Option<Progress> {
        let moved = self.move_toward(until, watcher);
        if moved.is_none() {
            watcher.command(Command::Seek(until));
        }
        moved
    }

    /// Plays the log up to the next transition, or else to the end of tick `until`.
    fn move_toward(&mut self, until: Tick, watcher: &mut dyn Watcher) -> Option<Progress> {
        loop {
            let logged = self.plan.log.get(self.logged).filter(|event| event.tick <= until);
            let mut chance = None;
            let has_moved =
                self.dog.step(logged.map_or(until, |it| it.tick), &mut |step, files| {
                    if let StepKind::Transition(transition) = step.kind {
                        chance = transition.draw.roll.map(|_| transition);
                        if let Some(action) = transition.played() {
                            *self.played.entry(action).or_default() += 1;
                        }
                    }
                    watcher.step(step, files);
                });
            watcher.look(&self.dog);
            if has_moved {
                return Some(Progress::Moved(chance));
            }
            self.receive(&logged?.event, watcher);
            self.logged += 1;
        }
    }

    fn receive(&mut self, event: &Event, watcher: &mut dyn Watcher) {
        self.dog.receive(event, &mut |step, files| watcher.step(step, files));
        watcher.look(&self.dog);
    }

    /// Looks ahead to the next choice, to see that it has the arc.
    fn arc_to_force(&self, forced: &Forced) -> Result<usize, Diagnostic> {
        let Some((dog, choice)) = self.next_choice() else {
            return match forced {
                Forced::Arc(arc) => Ok(*arc),
                Forced::Action(_) => Err(Diagnostic::error("no choice comes after this")),
            };
        };
        let pattern = dog.tables().pattern(choice.pattern);
        let found = match forced {
            Forced::Arc(arc) => Some(*arc).filter(|&arc| arc < pattern.arcs.len()),
            Forced::Action(name) => (pattern.arcs.iter())
                .position(|arc| arc.action.is_some_and(|action| name.matches(action.name()))),
        };
        found.ok_or_else(|| {
            let (file, line) = (dog.repertoire().source(choice.file).name(), pattern.span.line);
            let arcs = some_of(pattern.arcs.iter().map(|arc| format!("`{arc}`")));
            Diagnostic::error("the next choice has no such arc")
                .hint(format!("it is at {file}:{line}, among {arcs}"))
        })
    }

    /// The next choice, and the dog just after it, unless another `force` or the end comes first.
    fn next_choice(&self) -> Option<(Dog, Transition)> {
        let mut scout = self.clone();
        scout.dog.force(None);
        scout.finish(self.line()?);
        while !matches!(scout.line()?.instruction, Instruction::Force(_)) {
            if let Progress::Moved(Some(choice)) = scout.advance(&mut ()).ok()? {
                return Some((scout.dog, choice));
            }
        }
        None
    }
}
