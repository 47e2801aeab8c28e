//! Time and events, in the order that joins the runtime, training and growth.

use kennel_ir::{
    Event, EventKind, EventKinds, EventName, Origin, Power, Step, StepKind, Tick, TimedEvent,
};

use super::{Dog, Observer};

impl Dog {
    /// Runs to the end of tick `until`, skipping the ticks in which nothing is due.
    #[inline(always)]
    pub fn advance(&mut self, until: Tick, observer: Observer<'_>) {
        // Between two events of a busy log, there is usually nothing to do but move the clock.
        if self.own_deadline().min(self.engine.next_deadline())
            > (self.origin + until).max(self.clock())
        {
            self.has_begun = true;
            return self.enter(self.origin + until);
        }
        while self.step(until, observer) {}
    }

    /// Runs up to an event's tick and delivers it. One from the past is delivered in the present.
    #[inline(always)]
    pub fn play(&mut self, timed: &TimedEvent, observer: Observer<'_>) {
        self.advance(timed.tick, observer);
        if timed.event.name.kind() == EventKind::Directive {
            self.follow_directive(timed.event.name, observer);
            return while self.step(timed.tick, observer) {};
        }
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
        if event.name.kind() == EventKind::Directive {
            return self.follow_directive(event.name, observer);
        }
        self.events += 1;
        self.take_in(event, observer);
    }

    /// Ends the present action now, as if its time had run out: its mood, counters and `raises`
    /// take effect, and its file gets `DONE` in this tick. With no action, nothing happens.
    pub fn finish(&mut self, observer: Observer<'_>) {
        self.advance(self.now(), observer);
        self.end_action(observer);
        self.advance(self.now(), observer);
    }

    pub(crate) fn end_action(&mut self, observer: Observer<'_>) {
        if let Some(playing) = self.engine.present_action() {
            self.trainer.finish_early(playing.file, playing.action, self.clock());
        }
        self.engine.finish(&mut self.steps);
        self.publish(observer);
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
            self.enter(own.min(until));
            if own.min(next) > until {
                return false;
            }
            if own <= next && self.run_due(observer) {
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
        if let Some(evolution) = life.and_then(|life| life.growth_with(&self.engine).advance(now)) {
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
    pub(super) fn take_in(&mut self, event: &Event, observer: Observer<'_>) {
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
                let evolution =
                    self.life.as_mut().and_then(|life| life.growth_with(&self.engine).reboot(now));
                evolution.iter().for_each(|evolution| self.evolve(evolution, observer));
            }
            _ if self.trainer.teachers().is_some() => self.give_credit(event.name, observer),
            _ => {}
        }
        None
    }

    fn give_credit(&mut self, touch: EventName, observer: Observer<'_>) {
        if self.engine.power() == Power::Running
            && let Some(kind) =
                self.trainer.feedback(self.repertoire.tables(), self.engine.now(), touch)
        {
            observer(&Step { tick: self.now(), kind }, &self.repertoire);
        }
    }

    #[inline(always)]
    pub(super) fn publish(&mut self, observer: Observer<'_>) {
        let (repertoire, mut life) = (&*self.repertoire, self.life.as_mut());
        for step in &mut self.steps {
            self.trainer.observe(step, repertoire.catalog());
            if let Some(life) = &mut life {
                life.observe(step, repertoire);
            }
            step.tick = step.tick - self.origin;
            observer(step, repertoire);
            // An event that an action raises can teach too.
            if let StepKind::Sensed { event, origin: Origin::Body } = step.kind
                && self.trainer.teachers().is_some()
                && let Some(kind) =
                    self.trainer.feedback(repertoire.tables(), self.engine.now(), event)
            {
                observer(&Step { kind, ..*step }, repertoire);
            }
        }
        self.steps.clear();
    }
}
