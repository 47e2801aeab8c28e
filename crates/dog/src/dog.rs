use std::sync::Arc;

use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use kennel_ir::{
    Event, EventKind, EventKinds, EventName, Power, Step, StepKind, Tables, Tick, TimedEvent,
    Weight,
};
use kennel_learning::{Evolution, Growth, GrowthError, Learner, Trainer};
use kennel_runtime::Engine;
use kennel_text::{Diagnostic, Source};

use crate::{LoadError, Options, Pack, Repertoire, Setting, bare};

/// Is handed every step, with the files that its numbers belong to.
pub type Observer<'a> = &'a mut dyn FnMut(&Step, &Repertoire);

/// The runtime, training and growth, joined: a whole dog, or one file that runs bare.
///
/// Its ticks count from the start of this run, however old it is. A clone is a complete, independent
/// copy, which is all that time travel needs.
#[derive(Clone, Debug)]
pub struct Dog {
    pub(crate) repertoire: Arc<Repertoire>,
    pub(crate) engine: Engine,
    pub(crate) trainer: Trainer,
    pub(crate) life: Option<Life>,
    /// Tick 0 of this run, on the dog's own clock.
    pub(crate) origin: Tick,
    /// The date of that tick, once a log has had dates.
    pub(crate) date: Option<Timestamp>,
    /// Whether any of this run has been played.
    pub(crate) has_begun: bool,
    /// When it is to be switched on, after [`resume`](Self::resume).
    pub(crate) boot_at: Tick,
    events: u64,
    /// Always empty between calls: it is kept for its allocation.
    steps: Vec<Step>,
}

/// What a whole dog has and a bare file lacks.
#[derive(Clone, Debug)]
pub(crate) struct Life {
    pub(crate) pack: Pack,
    pub(crate) growth: Growth,
}

impl Life {
    fn observe(&mut self, step: &Step, repertoire: &Repertoire) {
        repertoire.catalog().into_iter().for_each(|catalog| self.growth.observe(step, catalog));
    }

    pub(crate) fn repertoire(&self) -> Arc<Repertoire> {
        let repertoire = self.pack.repertoire(self.growth.model().name, self.growth.personality());
        Arc::clone(repertoire.expect("growth only names personalities of its model"))
    }
}

fn bad_request(error: GrowthError) -> LoadError {
    LoadError::Request(Diagnostic::error(error.to_string()))
}

impl Dog {
    /// A fresh dog: a newborn of the pack's default model, unless they are named.
    pub fn new(
        pack: &Pack,
        model: Option<&str>,
        personality: Option<&str>,
        seed: u64,
    ) -> Result<Self, LoadError> {
        let rules = pack.rules();
        let mut models = std::iter::once(rules.default_model()).chain(rules.models());
        let model = match (model, personality) {
            (Some(name), _) => rules.model(name).map_err(bad_request)?,
            (None, name) => name
                .and_then(|name| models.find(|model| model.personality(name).is_ok()))
                .unwrap_or(rules.default_model()),
        };
        let growth = Growth::new(model, personality, Tick::ZERO).map_err(bad_request)?;
        let life = Life { pack: pack.clone(), growth };
        let repertoire = life.repertoire();
        let learner = life.growth.stage().learner();
        let trainer = Trainer::new(repertoire.tables(), pack.learning(), learner, Tick::ZERO);
        let engine = Engine::new(repertoire.setup.clone(), seed);
        Ok(Self::assemble(repertoire, engine, trainer, Some(life), pack.options()))
    }

    /// One behavior file, with no body, modes, catalogue or growth. It still learns.
    pub fn bare(source: Source, options: &Options, seed: u64) -> Result<Self, LoadError> {
        let (repertoire, learning) = bare::load(source, options)?;
        let trainer = Trainer::new(repertoire.tables(), learning, Learner::BareFile, Tick::ZERO);
        let engine = Engine::new(repertoire.setup.clone(), seed);
        Ok(Self::assemble(repertoire.into(), engine, trainer, None, options))
    }

    pub(crate) fn assemble(
        repertoire: Arc<Repertoire>,
        mut engine: Engine,
        trainer: Trainer,
        life: Option<Life>,
        options: &Options,
    ) -> Self {
        options.gauges().for_each(|(gauge, points)| engine.set_gauge(gauge, points));
        Self {
            repertoire,
            engine,
            trainer,
            life,
            origin: Tick::ZERO,
            date: None,
            has_begun: false,
            boot_at: Tick::NEVER,
            events: 0,
            steps: Vec::new(),
        }
    }

    /// Places a whole dog's run in its life, before any of it is played.
    ///
    /// With `after`, the dog was off for that long, and reboots in tick 0. `date` is that of tick 0,
    /// and implies `after` if the dog knows the date of its last run.
    pub fn resume(
        &mut self,
        after: Option<Tick>,
        date: Option<&ZonedDateTime>,
    ) -> Result<(), Diagnostic> {
        if self.life.is_none() || self.has_begun {
            return Ok(());
        }
        let after = match (after, self.date.zip(date)) {
            (None, Some((saved, date))) => gap(saved, date.timestamp())?,
            _ => after,
        };
        if let Some(after) = after {
            self.take_in(&EventKind::PowerOff.into(), &mut |_, _| {});
            while self.engine.step(self.trainer.weights(), &mut self.steps) {}
            self.publish(&mut |_, _| {});
            self.origin += after;
            self.boot_at = self.origin;
            self.date = self.date.and_then(|date| later(date, after));
        }
        if let Some((life, date)) = self.life.as_mut().zip(date) {
            let since_1970 = date.datetime().duration_since(jiff::civil::date(1970, 1, 1).into());
            let (ticks, day) = (since_1970.as_millis().div_euclid(100), i128::from(Tick::DAY.0));
            life.growth.set_date(
                self.origin,
                ticks.div_euclid(day) as i32,
                Tick(ticks.rem_euclid(day) as u64),
            );
            self.date = Some(date.timestamp());
        }
        Ok(())
    }

    /// Runs to the end of tick `until`, skipping the ticks in which nothing is due.
    #[inline(always)]
    pub fn advance(&mut self, until: Tick, observer: Observer<'_>) {
        // Between two events of a busy log, there is usually nothing to do but move the clock.
        if self.own_deadline().min(self.engine.next_deadline())
            > (self.origin + until).max(self.clock())
        {
            self.has_begun = true;
            return self.engine.enter(self.origin + until);
        }
        while self.step(until, observer) {}
    }

    /// Runs up to an event's tick and delivers it. One from the past is delivered in the present.
    pub fn play(&mut self, timed: &TimedEvent, observer: Observer<'_>) {
        self.advance(timed.tick, observer);
        self.events += 1;
        let named = self.prepare(&timed.event, observer);
        self.engine.send(
            named.as_ref().unwrap_or(&timed.event),
            self.trainer.weights(),
            &mut self.steps,
        );
        self.publish(observer);
        // An interaction can complete a stage's count of days.
        if self.growth().is_some_and(|growth| growth.next_deadline() <= self.clock()) {
            self.advance(timed.tick, observer);
        }
    }

    /// Delivers an event in the present tick, after all that was due before it.
    pub fn send(&mut self, event: &Event, observer: Observer<'_>) {
        self.play(&TimedEvent { tick: self.now(), event: event.clone() }, observer);
    }

    /// As [`send`](Self::send), but leaves it to [`step`](Self::step) to offer the event to the files.
    pub fn receive(&mut self, event: &Event, observer: Observer<'_>) {
        self.advance(self.now(), observer);
        self.events += 1;
        self.take_in(event, observer);
    }

    /// Runs until just after the next transition or evolution, and returns true; or else to the end of
    /// tick `until`, and returns false.
    pub fn step(&mut self, until: Tick, observer: Observer<'_>) -> bool {
        self.has_begun = true;
        let until = (self.origin + until).max(self.engine.now());
        loop {
            if self.engine.next_deadline() == self.engine.now() {
                let has_moved = self.engine.step(self.trainer.weights(), &mut self.steps);
                self.publish(observer);
                if has_moved {
                    return true;
                }
            }
            let (own, next) = (self.own_deadline(), self.engine.next_deadline());
            self.engine.enter(own.min(until));
            if own.min(next) > until {
                return false;
            }
            if own <= next && self.mature(observer) {
                return true;
            }
        }
    }

    /// The next tick in which something happens by itself; [`Tick::NEVER`] if only an event can
    /// move the dog.
    pub fn next_deadline(&self) -> Tick {
        match self.own_deadline().min(self.engine.next_deadline()) {
            Tick::NEVER => Tick::NEVER,
            deadline => deadline - self.origin,
        }
    }

    #[inline]
    fn own_deadline(&self) -> Tick {
        let growth = self.life.as_ref().map_or(Tick::NEVER, |life| life.growth.next_deadline());
        growth.min(self.trainer.next_deadline()).min(self.boot_at)
    }

    /// Does what is due before a tick's events. Returns whether the dog evolved.
    #[cold]
    fn mature(&mut self, observer: Observer<'_>) -> bool {
        let now = self.engine.now();
        if self.trainer.next_deadline() <= now {
            self.trainer.advance(self.repertoire.tables(), now);
        }
        if let Some(evolution) = self.life.as_mut().and_then(|life| life.growth.advance(now)) {
            self.evolve(&evolution, observer);
            return true;
        }
        if self.boot_at <= now {
            self.boot_at = Tick::NEVER;
            self.take_in(&EventKind::PowerOn.into(), observer);
        }
        false
    }

    /// Hands an event to the runtime, for [`step`](Self::step) to offer.
    fn take_in(&mut self, event: &Event, observer: Observer<'_>) {
        let named = self.prepare(event, observer);
        self.engine.receive(named.as_ref().unwrap_or(event), &mut self.steps);
        self.publish(observer);
    }

    /// What comes before the runtime sees an event: credit for a touch, and the personality at a reboot.
    /// A raw `TOUCH` is returned under its real name.
    #[inline(always)]
    fn prepare(&mut self, event: &Event, observer: Observer<'_>) -> Option<Event> {
        match event.name.kind() {
            kind if EventKinds::TOUCHES.contains(kind) => self.give_credit(event.name, observer),
            EventKind::Touch => {
                let mut named = event.clone();
                self.repertoire.touch.classify(&mut named);
                self.give_credit(named.name, observer);
                return Some(named);
            }
            EventKind::PowerOn => {
                let now = self.clock();
                let evolution = self.life.as_mut().and_then(|life| life.growth.reboot(now));
                evolution.iter().for_each(|evolution| self.evolve(evolution, observer));
            }
            _ => {}
        }
        None
    }

    fn give_credit(&mut self, touch: EventName, observer: Observer<'_>) {
        if self.engine.power() == Power::Running
            && let Some(lesson) =
                self.trainer.touch(self.repertoire.tables(), self.engine.now(), touch)
        {
            observer(&Step { tick: self.now(), kind: StepKind::Learn(lesson) }, &self.repertoire);
        }
    }

    #[inline(always)]
    fn publish(&mut self, observer: Observer<'_>) {
        let (repertoire, mut life) = (&*self.repertoire, self.life.as_mut());
        for step in &mut self.steps {
            self.trainer.observe(step);
            if let Some(life) = &mut life {
                life.observe(step, repertoire);
            }
            step.tick = step.tick - self.origin;
            observer(step, repertoire);
        }
        self.steps.clear();
    }

    fn evolve(&mut self, evolution: &Evolution, observer: Observer<'_>) {
        self.change_files(evolution.new_stage, observer);
        self.steps.push(Step { tick: self.engine.now(), kind: evolution.step_kind() });
        self.publish(observer);
    }

    /// Takes up the files of the personality that growth now names.
    fn change_files(&mut self, new_stage: bool, observer: Observer<'_>) {
        let Some(life) = &self.life else { return };
        let (new, learner) = (life.repertoire(), life.growth.stage().learner());
        self.engine.swap(new.setup.clone(), &mut self.steps);
        self.publish(observer);
        self.trainer.swap(
            self.repertoire.tables(),
            new.tables(),
            learner,
            new_stage,
            self.engine.now(),
        );
        self.repertoire = new;
    }

    /// "Brain surgery" on a whole dog: sets its `personality`, which restarts the stage and is applied
    /// first, a counter, a total such as `quality_ticks`, or a gauge. An error changes nothing.
    pub fn set(&mut self, changes: &[Setting]) -> Result<(), LoadError> {
        let no_growth =
            || LoadError::Request(Diagnostic::error("a bare file has no growth to set"));
        let life = self.life.as_mut().ok_or_else(no_growth)?;
        let (mut growth, now) = (life.growth.clone(), self.engine.now());
        let mut in_order: Vec<_> = changes.iter().filter(|it| it.gauge().is_none()).collect();
        in_order.sort_by_key(|change| !change.key().eq_ignore_ascii_case("personality"));
        for change in in_order {
            growth.set(&change.key(), &change.value_text(), now).map_err(bad_request)?;
        }
        let old = std::mem::replace(&mut life.growth, growth);
        if old.personality() != life.growth.personality() {
            let new_stage = old.stage().name != life.growth.stage().name;
            self.change_files(new_stage, &mut |_, _| {});
        }
        let gauges = Options { settings: changes.to_vec(), ..Options::default() };
        gauges.gauges().for_each(|(gauge, points)| self.engine.set_gauge(gauge, points));
        Ok(())
    }

    /// Starts the generator again.
    pub fn reseed(&mut self, seed: u64) {
        self.engine.reseed(seed);
    }

    /// See [`Engine::force`].
    pub fn force(&mut self, arc: Option<usize>) {
        self.engine.force(arc);
    }

    /// See [`Engine::keep_attempts`]. An attempt's tick is on the dog's own clock.
    pub fn keep_attempts(&mut self, keep: bool) {
        self.engine.keep_attempts(keep);
    }

    /// The present tick of this run.
    #[inline]
    pub fn now(&self) -> Tick {
        self.engine.now() - self.origin
    }

    /// The present tick on the dog's own clock, which began at its birth. The [`engine`](Self::engine),
    /// the [`trainer`](Self::trainer) and [`growth`](Self::growth) go by this one.
    #[inline]
    pub fn clock(&self) -> Tick {
        self.engine.now()
    }

    /// How many events it has been sent in this run.
    pub fn events(&self) -> u64 {
        self.events
    }

    /// The files that it runs now.
    #[inline]
    pub fn repertoire(&self) -> &Arc<Repertoire> {
        &self.repertoire
    }

    /// Those files, parsed.
    #[inline]
    pub fn tables(&self) -> &Tables {
        self.repertoire.tables()
    }

    /// Its states, timers, levels, mood and body.
    #[inline]
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// Its training.
    pub fn trainer(&self) -> &Trainer {
        &self.trainer
    }

    /// The weights that it draws with, by [`ArcId`](kennel_ir::ArcId).
    pub fn weights(&self) -> &[Weight] {
        self.trainer.weights()
    }

    /// A whole dog's model, stage and counters.
    #[inline]
    pub fn growth(&self) -> Option<&Growth> {
        self.life.as_ref().map(|life| &life.growth)
    }

    /// A whole dog's pack.
    pub fn pack(&self) -> Option<&Pack> {
        self.life.as_ref().map(|life| &life.pack)
    }
}

pub(crate) fn later(date: Timestamp, ticks: Tick) -> Option<Timestamp> {
    date.checked_add(SignedDuration::from_millis(i64::try_from(ticks.0).ok()?.checked_mul(100)?))
        .ok()
}

/// How long a dog was off, if it was saved just before `saved` and goes on at `date`.
fn gap(saved: Timestamp, date: Timestamp) -> Result<Option<Tick>, Diagnostic> {
    // Division toward zero lets a log begin within the tick in which the last one ended.
    match date.duration_since(saved).as_millis() / 100 {
        -1 | 0 => Ok(None),
        ticks @ 1.. => Ok(Some(Tick(ticks as u64))),
        _ => {
            let message = format!("this log begins at {date}, but the dog has lived until {saved}");
            let hint = "replay its logs in order of date, or say with --after how long it was off";
            Err(Diagnostic::error(message).hint(hint))
        }
    }
}
