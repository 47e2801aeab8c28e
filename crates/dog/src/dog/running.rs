//! Time and events, in the order that joins the runtime, training and growth.

use kennel_ir::{
    Effect, Event, EventName, Feedback, Origin, Power, Step, StepKind, Tick, TimedEvent,
};
use kennel_learning::Trainer;
use kennel_pack::Repertoire;
use kennel_runtime::{Chooser, Context, Engine, Finish, Leeway};

use super::life::numbers_of;
use super::{Dog, Observer};
use crate::Summary;

impl Dog {
    /// Runs to the end of tick `until`, skipping the ticks in which nothing is due.
    pub fn advance(&mut self, until: Tick, observer: Observer<'_>) {
        self.run(until, false, observer);
    }

    /// See [`Engine::set_brief`].
    pub fn set_brief(&mut self, is_brief: bool) {
        self.engine.set_brief(is_brief);
    }

    /// Runs up to an event's tick and delivers it. One from the past is delivered in the present.
    pub fn play(&mut self, timed: &TimedEvent, observer: Observer<'_>) {
        self.play_each(std::slice::from_ref(timed), observer);
    }

    /// [Plays](Self::play) each of these events and counts every step, which is sooner done here than
    /// by a caller. Unless `observer` `wants_all` steps, it gets only the evolutions.
    pub fn play_counting(
        &mut self,
        events: &[TimedEvent],
        summary: &mut Summary,
        (observer, wants_all): (Observer<'_>, bool),
    ) {
        self.play_each(
            events,
            #[inline(always)]
            |step: &Step, repertoire: &Repertoire| {
                summary.count(step);
                if wants_all || matches!(step.kind, StepKind::Evolve { .. }) {
                    observer(step, repertoire);
                }
            },
        );
    }

    fn play_each(
        &mut self,
        mut events: &[TimedEvent],
        mut observer: impl FnMut(&Step, &Repertoire),
    ) {
        let observer = &mut observer;
        while let Some((timed, later)) = self.play_plain(events, observer).split_first() {
            self.advance(timed.tick, observer);
            if !self.play_plain(std::slice::from_ref(timed), observer).is_empty() {
                self.take(&timed.event, observer);
                self.advance(timed.tick, observer);
            }
            events = later;
        }
    }

    /// Lends the engine what it works with. The steps wait for [`publish`](Self::publish).
    #[inline(always)]
    pub(crate) fn work<T>(&mut self, job: impl FnOnce(&mut Engine, &mut Context<'_>) -> T) -> T {
        let chooser = self.steering.as_deref_mut().map(|steering| steering as &mut dyn Chooser);
        job(
            &mut self.engine,
            &mut Context { weights: self.trainer.weights(), steps: &mut self.steps, chooser },
        )
    }

    /// Delivers an event in the present tick, after all that was due before it.
    pub fn send(&mut self, event: &Event, observer: Observer<'_>) {
        self.play(&TimedEvent { tick: self.now(), event: event.clone() }, observer);
    }

    /// As [`send`](Self::send), but leaves it to [`step`](Self::step) to offer the event to the files.
    pub fn receive(&mut self, event: &Event, observer: Observer<'_>) {
        self.advance(self.now(), observer);
        self.take(event, observer);
    }

    fn take(&mut self, event: &Event, observer: Observer<'_>) {
        if let Some(order) = event.order() {
            return self.follow_order(order, observer);
        }
        self.events += 1;
        self.take_in(event, observer);
    }

    /// Ends the present action now, as if its time had run out: its mood, counters and `raises`
    /// take effect, and its file gets `DONE` in this tick. With no action, nothing happens.
    pub fn finish(&mut self, observer: Observer<'_>) {
        self.advance(self.now(), observer);
        self.end_action(Finish::default(), observer);
        self.advance(self.now(), observer);
    }

    pub(crate) fn end_action(&mut self, finish: Finish, observer: Observer<'_>) {
        if let Some(playing) = self.engine.finished_by(finish) {
            self.trainer.finish_early(playing.file, playing.action, self.clock());
        }
        self.work(|engine, context| engine.finish(finish, context));
        self.publish(observer);
    }

    /// Runs until just after the next transition or evolution, and returns true; or else to the end of
    /// tick `until`, and returns false.
    pub fn step(&mut self, until: Tick, observer: Observer<'_>) -> bool {
        self.run(until, true, observer)
    }

    fn run(&mut self, until: Tick, stops_at_a_move: bool, observer: Observer<'_>) -> bool {
        self.has_begun = true;
        let until = (self.origin + until).max(self.engine.now());
        let mut own = self.own_deadline();
        loop {
            while self.engine.next_deadline() == self.engine.now() {
                let mut has_moved = false;
                if stops_at_a_move || self.is_watched() {
                    has_moved = self.work(Engine::step);
                } else {
                    let stops_at_a_choice = self.trainer.misses_praise();
                    let leeway = Leeway { until: until.min(own - Tick(1)), stops_at_a_choice };
                    self.work(|engine, context| engine.step_on(leeway, context));
                }
                if self.publish(observer) {
                    own = self.own_deadline();
                }
                if has_moved && stops_at_a_move {
                    return true;
                }
            }
            let next = self.engine.next_deadline();
            self.enter(own.min(until));
            if own.min(next) > until {
                return false;
            }
            if own <= next {
                if self.run_due(observer) && stops_at_a_move {
                    return true;
                }
                own = self.own_deadline();
            }
        }
    }

    /// Whether it must see each move as it is made: to explain it, or to count a wait.
    fn is_watched(&self) -> bool {
        self.steering.is_some() || !self.repertoire.unbound.is_empty()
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
        // What a saved dog has due waits for tick 0 of its run.
        growth.max(self.origin).min(self.trainer.next_deadline()).min(self.boot_at)
    }

    /// Does what is due before a tick's events. Returns whether the dog evolved.
    #[cold]
    fn run_due(&mut self, observer: Observer<'_>) -> bool {
        let now = self.engine.now();
        if self.trainer.next_deadline() <= now {
            self.trainer.advance(self.repertoire.tables(), now);
        }
        let life = self.life.as_mut().filter(|life| life.growth.next_deadline() <= now);
        if let Some(evolution) =
            life.and_then(|life| life.growth.advance(now, &numbers_of(&self.engine)))
        {
            self.evolve(&evolution, observer);
            return true;
        }
        if self.boot_at <= now {
            self.boot_at = Tick::NEVER;
            self.switch(Effect::Reboot, observer);
        }
        false
    }

    /// Switches it off or on, by the event that does so.
    pub(super) fn switch(&mut self, effect: Effect, observer: Observer<'_>) {
        if let Some(event) = self.vocabulary().event_that(effect) {
            self.take_in(&event.into(), observer);
        }
    }

    /// Hands an event to the runtime, for [`step`](Self::step) to offer. Before that come credit for
    /// praise, and the personality at a reboot.
    fn take_in(&mut self, event: &Event, observer: Observer<'_>) {
        let vocabulary = self.repertoire.vocabulary();
        let (mut word, mut renamed) = (vocabulary.event(event.name), None);
        if let Some(name) = word.renames().then(|| vocabulary.true_name(event)).flatten() {
            (word, renamed) = (vocabulary.event(name), Some(Event { name, ..event.clone() }));
        }
        let event = renamed.as_ref().unwrap_or(event);
        if let Some(feedback) = word.teaches.filter(|_| self.engine.power() == Power::Running) {
            let (trainer, times) =
                (&mut self.trainer, (self.engine.now(), self.engine.now() - self.origin));
            teach(trainer, &self.repertoire, times, (event.name, feedback), observer);
        }
        self.trainer.hear(self.repertoire.tables(), event.name);
        if word.does == Some(Effect::Reboot) {
            self.reconsider_personality(observer);
        }
        self.work(|engine, context| engine.receive(event, context));
        self.publish(observer);
    }

    #[cold]
    fn reconsider_personality(&mut self, observer: Observer<'_>) {
        let now = self.clock();
        let evolution =
            self.life.as_mut().and_then(|life| life.growth.reboot(now, &numbers_of(&self.engine)));
        evolution.iter().for_each(|evolution| self.evolve(evolution, observer));
    }

    /// Whether this event praises or scolds it.
    pub fn is_taught_by(&self, event: EventName) -> bool {
        let teaches = self.vocabulary().event(event).teaches;
        self.trainer.is_enabled() && teaches.is_some_and(|feedback| feedback != Feedback::Nothing)
    }

    /// Hands the steps to the trainer, to growth and to the caller. Returns whether the dog's own
    /// deadline may have moved.
    #[inline(always)]
    pub(crate) fn publish(&mut self, observer: Observer<'_>) -> bool {
        let (repertoire, mut is_stale) = (&*self.repertoire, false);
        for step in &mut self.steps {
            self.trainer.observe(
                step,
                repertoire.tables(),
                repertoire.vocabulary(),
                repertoire.catalog(),
            );
            if repertoire.setup().program().has_extras() {
                self.trainer.observe_sequence(step, repertoire.tables(), repertoire.catalog());
            }
            let is_news = matches!(step.kind, StepKind::Sensed { .. } | StepKind::Power { .. });
            if is_news && let Some(life) = &mut self.life {
                life.growth.observe(step);
                is_stale = true;
            }
            step.tick = step.tick - self.origin;
            observer(step, repertoire);
            if let StepKind::Sensed { event, origin: Origin::Body, .. } = step.kind
                && repertoire.raised_events_teach
                && let Some(feedback) = repertoire.vocabulary().event(event).teaches
            {
                let times = (self.engine.now(), step.tick);
                teach(&mut self.trainer, repertoire, times, (event, feedback), observer);
            }
        }
        if let Some(steering) = &mut self.steering {
            self.steps.iter().for_each(|step| steering.observe(step));
        }
        self.steps.clear();
        is_stale
    }
}

/// Lets praise or scolding move a weight. The times are those of the dog's own clock and of the run.
#[inline(never)]
pub(super) fn teach(
    trainer: &mut Trainer,
    repertoire: &Repertoire,
    (now, tick): (Tick, Tick),
    (event, feedback): (EventName, Feedback),
    observer: Observer<'_>,
) {
    if let Some(kind) = trainer.feedback(repertoire.tables(), now, event, feedback) {
        observer(&Step { tick, kind }, repertoire);
    }
}
