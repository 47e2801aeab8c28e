//! One dog on its way through a scenario.

use kennel_dog::{Dog, Forced, Input, Repertoire, StateTimes};
use kennel_ir::{Event, Step, StepKind, Tick, Transition};
use kennel_session::{Driver, Move, RecordedLog, Watcher};
use kennel_text::{Diagnostic, Source, some_of};

use crate::check::{Expectation, Played, Result};
use crate::random;
use crate::scenario::{Instruction, Statement};

/// What is to be done, and to whom. All runs of a test share it.
#[derive(Debug)]
pub(crate) struct Plan<'a> {
    pub(crate) source: &'a Source,
    pub(crate) lines: &'a [Statement],
    /// Before tick 0.
    pub(crate) driver: Driver,
    /// What a `random` step without a list picks from.
    pub(crate) awaited: Vec<Event>,
}

/// A [`Watcher`] that is also told each move, so that the debugger could repeat the run.
pub(crate) trait RunWatcher: Watcher {
    fn note(&mut self, _move: Move) {}

    /// Is told each event of a `random` step too.
    fn pick(&mut self, _tick: Tick, _input: &Input) {}
}

/// An event of a `random` step: the step's place among the lines, and its own in the step.
pub(crate) type Pick = (usize, u64);

impl RunWatcher for () {}

/// How far one call of [`Run::advance`] got.
pub(crate) enum Advanced {
    /// The dog moved, and the line goes on. This is its transition, if that was left to chance.
    Moved(Option<Transition>),
    LineDone,
}

/// It goes a transition at a time, and a clone is a complete copy, so it can be branched at any choice.
#[derive(Clone, Debug)]
pub(crate) struct Run<'a> {
    plan: &'a Plan<'a>,
    pub(crate) driver: Driver,
    pub(crate) played: Played,
    /// Kept only if an expectation asks.
    pub(crate) times: Option<StateTimes>,
    /// The line in hand.
    pub(crate) at: usize,
    /// How many of that line's events have been sent, or its transitions made.
    pub(crate) part: u64,
    /// When that line began.
    pub(crate) began: Tick,
    /// The only random events that are sent, in order. Without it, all are.
    pub(crate) kept: Option<&'a [Pick]>,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(
        source: &'a Source,
        lines: &'a [Statement],
        mut dog: Dog,
        log: RecordedLog,
    ) -> Self {
        dog.steer();
        Self { source, lines, awaited: random::awaited(&dog), driver: Driver::new(dog, log) }
    }

    /// Points an error at the line `index`.
    pub(crate) fn place(&self, error: Diagnostic, index: usize) -> Diagnostic {
        error.at(self.source, self.lines[index].span)
    }

    /// Without a seed, the dog's generator goes on as it was loaded.
    pub(crate) fn start(&self, seed: Option<u64>, watcher: &mut dyn RunWatcher) -> Run<'_> {
        let mut driver = self.driver.clone();
        seed.into_iter().for_each(|seed| driver.reseed(seed));
        watcher.look(driver.dog());
        let (played, began) = (Played::new(), Tick::ZERO);
        let asks =
            self.lines.iter().filter_map(Statement::expectation).any(Expectation::is_about_time);
        let mut times = asks.then(StateTimes::default);
        times.iter_mut().for_each(|times| times.look(driver.dog()));
        Run { plan: self, driver, played, times, at: 0, part: 0, began, kept: None }
    }
}

impl<'a> Run<'a> {
    pub(crate) fn dog(&self) -> &Dog {
        self.driver.dog()
    }

    pub(crate) fn lines(&self) -> &'a [Statement] {
        self.plan.lines
    }

    /// The line in hand, unless the run is over.
    pub(crate) fn line(&self) -> Option<&'a Statement> {
        self.plan.lines.get(self.at)
    }

    /// Whether the expectation of the line in hand holds.
    pub(crate) fn meets(&self, expectation: &Expectation) -> Result<bool> {
        expectation.holds(self).map_err(|error| self.plan.place(error, self.at))
    }

    /// Runs until the line `index` is in hand.
    pub(crate) fn reach(&mut self, index: usize, watcher: &mut dyn RunWatcher) -> Result<()> {
        while self.at < index {
            self.advance(watcher)?;
        }
        Ok(())
    }

    /// Makes one transition, or else finishes the line in hand. Expectations are left to the caller.
    pub(crate) fn advance(&mut self, watcher: &mut dyn RunWatcher) -> Result<Advanced> {
        let line = &self.plan.lines[self.at];
        let moved = self.follow(line, watcher).map_err(|error| self.plan.place(error, self.at))?;
        Ok(moved.unwrap_or_else(|| self.finish(line)))
    }

    /// `None` once the line has no more transitions to make.
    fn follow(
        &mut self,
        line: &Statement,
        watcher: &mut dyn RunWatcher,
    ) -> Result<Option<Advanced>> {
        Ok(match &line.instruction {
            Instruction::Apply(input) => {
                let only = |part| (part == 0).then(|| (Tick::ZERO, input.clone()));
                self.apply_all(only, Tick::ZERO, watcher)?
            }
            Instruction::Random(random) => {
                let (seed, line, awaited) =
                    (self.dog().engine().seed(), self.at, &self.plan.awaited);
                let kept = self.kept.map(|all| &all[all.partition_point(|&(at, _)| at < line)..]);
                let pick = |part: u64| {
                    let index = match kept {
                        Some(kept) => kept.get(part as usize).filter(|&&(at, _)| at == line)?.1,
                        None => part,
                    };
                    let (delay, event) = random.pick(index, (seed, line), awaited)?;
                    Some((delay, Input::Event(event.clone())))
                };
                self.apply_all(pick, random.over, watcher)?
            }
            Instruction::Wait(time) => self.seek(self.began + *time, watcher),
            Instruction::Until(time) if *time < self.began => {
                let message =
                    format!("this is tick {}, and {} has been reached", time.0, self.began.0);
                let hint = "this time counts from the start; `wait` counts from now";
                return Err(Diagnostic::error(message).hint(hint));
            }
            Instruction::Until(time) => self.seek(*time, watcher),
            Instruction::UntilEndOfLog => {
                self.seek(self.driver.log().end().unwrap_or_default().max(self.began), watcher)
            }
            Instruction::Next(input) => self.next(input.as_ref(), watcher)?,
            Instruction::Force(forced) => {
                let input = Input::force(self.arc_to_force(forced)?);
                self.driver.apply(&input, watcher)?;
                watcher.note(Move::Apply(input));
                None
            }
            Instruction::Forget => {
                self.played.clear();
                None
            }
            Instruction::Expect(_) | Instruction::ExpectTrace => None,
        })
    }

    fn finish(&mut self, line: &Statement) -> Advanced {
        (self.at, self.part, self.began) = (self.at + 1, 0, self.dog().now());
        if line.expects() && !self.line().is_some_and(Statement::expects) {
            self.played.clear();
        }
        Advanced::LineDone
    }

    /// Applies each input at its delay, and then lets the rest of `time` pass.
    fn apply_all(
        &mut self,
        input_of: impl Fn(u64) -> Option<(Tick, Input)>,
        time: Tick,
        watcher: &mut dyn RunWatcher,
    ) -> Result<Option<Advanced>> {
        while let Some((delay, input)) = input_of(self.part) {
            if let moved @ Some(_) = self.seek(self.began + delay, watcher) {
                return Ok(moved);
            }
            self.driver.apply(&input, watcher)?;
            if matches!(self.plan.lines[self.at].instruction, Instruction::Random(_)) {
                watcher.pick(self.dog().now(), &input);
            }
            watcher.note(Move::Apply(input));
            self.part += 1;
        }
        Ok(self.seek(self.began + time, watcher))
    }

    fn next(
        &mut self,
        input: Option<&Input>,
        watcher: &mut dyn RunWatcher,
    ) -> Result<Option<Advanced>> {
        if self.part > 0 {
            return Ok(None);
        }
        if let Some(input) = input {
            if let moved @ Some(_) = self.seek(self.began, watcher) {
                return Ok(moved);
            }
            self.driver.apply(input, watcher)?;
        }
        self.part = 1;
        watcher.note(input.cloned().map_or(Move::Next, Move::NextAfter));
        let moved = self.move_toward(self.began + Tick::YEAR, watcher);
        moved.map(Some).ok_or_else(|| Diagnostic::error("no transition comes without an event"))
    }

    fn seek(&mut self, until: Tick, watcher: &mut dyn RunWatcher) -> Option<Advanced> {
        let moved = self.move_toward(until, watcher);
        if moved.is_none() {
            watcher.note(Move::Until(until));
        }
        moved
    }

    /// Plays the log up to the next transition, or else to the end of tick `until`.
    fn move_toward(&mut self, until: Tick, watcher: &mut dyn RunWatcher) -> Option<Advanced> {
        // An input may have moved the dog since the last look.
        self.times.iter_mut().for_each(|times| times.look(self.driver.dog()));
        let (played, times) = (&mut self.played, &mut self.times);
        let mut counter = PlayCounter { played, times, drawn: None, watcher };
        self.driver.step(until, &mut counter).then_some(Advanced::Moved(counter.drawn))
    }

    /// Looks ahead to the next choice, to see that it has the arc.
    fn arc_to_force(&self, forced: &Forced) -> Result<usize> {
        let Some((dog, choice)) = self.next_choice() else {
            return match forced {
                Forced::Arc(arc) => Ok(*arc),
                Forced::Action(_) => Err(Diagnostic::error("no choice comes after this")),
            };
        };
        let pattern = dog.tables().pattern(choice.pattern);
        let weights = dog.steering().map_or(&[][..], |steering| &steering.open_weights);
        let is_open = |&at: &usize| {
            pattern.arcs[at].guards.is_empty() || weights.get(at).is_some_and(|weight| weight.0 > 0)
        };
        let mut open = (0..pattern.arcs.len()).filter(is_open);
        let found = match forced {
            Forced::Arc(arc) => open.find(|at| at == arc),
            Forced::Action(name) => {
                let places = open.filter_map(|at| Some((pattern.arcs[at].place_of(name)?, at)));
                places.min().map(|(_, at)| at)
            }
        };
        found.ok_or_else(|| {
            let (file, line) = (dog.repertoire().source(choice.file).name(), pattern.span.line);
            let arcs = some_of(
                (0..pattern.arcs.len()).filter(is_open).map(|at| format!("`{}`", pattern.arcs[at])),
            );
            Diagnostic::error("the next choice has no such arc")
                .hint(format!("it is at {file}:{line}, among {arcs}"))
        })
    }

    /// The next choice, and the dog just after it, unless another `force` or the end comes first.
    fn next_choice(&self) -> Option<(Dog, Transition)> {
        let mut scout = self.clone();
        // No choice has so many arcs, so this only cancels an earlier `force`.
        scout.driver.apply(&Input::force(usize::MAX), &mut ()).ok()?;
        scout.finish(self.line()?);
        while !matches!(scout.line()?.instruction, Instruction::Force(_)) {
            if let Advanced::Moved(Some(choice)) = scout.advance(&mut ()).ok()? {
                return Some((scout.dog().clone(), choice));
            }
        }
        None
    }
}

/// Counts the actions that are played, and passes everything on.
struct PlayCounter<'a> {
    played: &'a mut Played,
    times: &'a mut Option<StateTimes>,
    /// The latest transition, if the dice decided it.
    drawn: Option<Transition>,
    watcher: &'a mut dyn RunWatcher,
}

impl Watcher for PlayCounter<'_> {
    fn step(&mut self, step: &Step, repertoire: &Repertoire) {
        if let StepKind::Transition(transition) = &step.kind {
            self.drawn = transition.draw.roll.map(|_| transition.clone());
        }
        if let Some(action) = step.kind.played() {
            *self.played.entry(action).or_default() += 1;
        }
        self.watcher.step(step, repertoire);
    }

    fn look(&mut self, dog: &Dog) {
        self.times.iter_mut().for_each(|times| times.look(dog));
        self.watcher.look(dog);
    }
}
