//! The order of things within a tick, and what a file does with an event.

use kennel_ir::{
    ArcId, Draw, Event, EventName, Field, FileId, Origin, Outcome, PatternId, Power, Step,
    StepKind, Tick, Transition, Weight,
};

use super::state::{Offer, Offered, State};
use crate::machine::Machine;
use crate::{Node, Playing, Setup, Timer};

/// An engine at work: what it runs, what changes, and where the steps go.
pub(super) struct Turn<'a> {
    pub(super) setup: &'a Setup,
    pub(super) state: &'a mut State,
    pub(super) steps: &'a mut Vec<Step>,
}

/// What an event did before any file was offered it.
#[derive(Clone, Copy, PartialEq)]
enum Admission {
    /// The dog is paused or off, so the files do not see it.
    Unseen,
    /// It is ignored unless a file reacts.
    Unhandled,
    /// It switched the power or the mode, so it is handled whatever the files do.
    Handled,
}

impl Turn<'_> {
    #[inline(always)]
    pub(super) fn record(&mut self, kind: StepKind) {
        self.steps.push(Step { tick: self.state.now, kind });
    }

    /// Works through the present tick up to and including one transition, if there is one.
    #[inline]
    pub(super) fn run(&mut self, weights: &[Weight]) -> bool {
        loop {
            if self.pass_offer_on(weights) {
                return true;
            }
            self.state.reschedule();
            if self.state.due > self.state.now {
                return false;
            }
            let told =
                if self.state.raised.is_empty() { None } else { self.tell_interrupted(weights) };
            if told.unwrap_or_else(|| !self.run_body() && self.fire_timer(weights)) {
                return true;
            }
        }
    }

    /// Takes in an event of the log and offers it to every file, with no stop between them.
    /// Returns whether it was handled.
    #[inline]
    pub(super) fn deliver(&mut self, event: &Event, weights: &[Weight]) -> bool {
        let mut is_handled = match self.admit(event.name, Origin::Log) {
            Admission::Unseen => return false,
            admission => admission == Admission::Handled,
        };
        for file in 0..self.state.machines.len() as u32 {
            is_handled |= self.offer_to(FileId(file), event, Origin::Log, weights);
        }
        if !is_handled {
            self.record(StepKind::Ignored { event: event.name, power: Power::Running });
        }
        is_handled
    }

    /// Takes in an event of the log or of the body, and starts it on its way round the files.
    pub(super) fn sense(&mut self, event: &Event, origin: Origin) {
        let admission = self.admit(event.name, origin);
        self.state.offer = (admission != Admission::Unseen).then(|| {
            let is_handled = admission == Admission::Handled;
            Offer { event: event.clone(), origin, next_file: FileId(0), is_handled }
        });
    }

    /// Lets an event move the levels and a whole dog.
    #[inline(always)]
    fn admit(&mut self, event: EventName, origin: Origin) -> Admission {
        let Some(anatomy) = self.setup.anatomy() else {
            self.record(StepKind::Sensed { event, origin });
            self.state.levels.follow(event.kind());
            if !self.state.own.is_empty() {
                self.follow_own(event, true);
            }
            return Admission::Unhandled;
        };
        let mode = self.state.mode;
        if !self.apply_event(anatomy, event, origin) {
            self.record(StepKind::Ignored { event, power: self.state.power });
            return Admission::Unseen;
        }
        let is_handled = Self::is_power_switch(event.kind()) || self.state.mode != mode;
        if is_handled { Admission::Handled } else { Admission::Unhandled }
    }

    /// Offers the event in hand to further files, until one moves.
    #[inline]
    fn pass_offer_on(&mut self, weights: &[Weight]) -> bool {
        let Some(mut offer) = self.state.offer.take() else { return false };
        let files = self.state.machines.len();
        while offer.next_file.index() < files {
            let file = offer.next_file;
            offer.next_file.0 += 1;
            if self.offer_to(file, &offer.event, offer.origin, weights) {
                offer.is_handled = true;
                self.state.offer = (offer.next_file.index() < files).then_some(offer);
                return true;
            }
        }
        if !offer.is_handled && offer.origin == Origin::Log {
            self.record(StepKind::Ignored { event: offer.event.name, power: Power::Running });
        }
        false
    }

    /// Fires the first timer that is due. Returns whether its file moved.
    fn fire_timer(&mut self, weights: &[Weight]) -> bool {
        let State { machines, now, .. } = &mut *self.state;
        let first_due = Timer::ALL.into_iter().find_map(|timer| {
            Some((timer, machines.iter().position(|machine| machine.due[timer as usize] <= *now)?))
        });
        let Some((timer, file)) = first_due else { return false };
        machines[file].due[timer as usize] = Tick::NEVER;
        let node = machines[file].node;
        let (event, origin) = match timer.event() {
            Some(kind) => (Some(EventName::of(kind)), Origin::Timer),
            None => (self.setup.program.held(node, self.state), Origin::Held),
        };
        event
            .is_some_and(|event| self.offer_to(FileId(file as u32), &event.into(), origin, weights))
    }

    /// Offers one event to one file. Returns whether it moved.
    #[inline(always)]
    pub(super) fn offer_to(
        &mut self,
        file: FileId,
        event: &Event,
        origin: Origin,
        weights: &[Weight],
    ) -> bool {
        let machine = &self.state.machines[file.index()];
        if !machine.is_active {
            return false;
        }
        let pattern = self.setup.program.decide(machine.node, event, self.state);
        if self.state.attempts.is_some() {
            let weights = pattern.map(|pattern| &weights[self.setup.tables().arc_range(pattern)]);
            Offered::note(self.state, self.setup, file, event, origin, weights.unwrap_or_default());
        }
        let Some(pattern) = pattern else { return false };
        self.apply(file, pattern, event, origin, weights);
        true
    }

    /// Draws one of a pattern's arcs, and takes it.
    #[inline(always)]
    fn apply(
        &mut self,
        file: FileId,
        pattern: PatternId,
        event: &Event,
        origin: Origin,
        weights: &[Weight],
    ) {
        let (setup, program) = (self.setup, &self.setup.program);
        let arcs = setup.tables().arc_range(pattern);
        // Fetches the arcs while the weights are being fetched, and not after the draw.
        std::hint::black_box(program.target(ArcId(arcs.start as u32)));
        let (index, draw) = match program.has_guarded_arcs(pattern) {
            false => self.draw(pattern, &weights[arcs.clone()]),
            true => self.draw_open_arc(pattern, event, &weights[arcs.clone()]),
        };
        let arc = ArcId((arcs.start + index) as u32);
        let node = self.state.machines[file.index()].node;
        let (action, target) = (program.action(arc), program.target_from(node, arc));
        let (from, to) = (program.state(node), program.state(target));
        let (fields, event, outcome) = (event.fields(), event.name, Outcome::NoAction);
        let transition =
            Transition { file, event, origin, from, to, pattern, arc, action, draw, outcome };
        match (action, setup.anatomy()) {
            (None, _) => {
                self.enter(transition, fields, target, setup.timers.no_action_ticks.ticks())
            }
            (Some(action), None) => {
                let ticks = setup.timers.action_ticks.ticks();
                let due = self.state.now + ticks;
                self.state.bare_action =
                    Some(Playing { file, action, has_begun: true, due, drawn: None });
                let outcome = Outcome::Played { lead_ticks: 0, ticks: ticks.0 as u32 };
                self.enter(Transition { outcome, ..transition }, fields, target, ticks);
            }
            (Some(action), Some(anatomy)) => {
                let (outcome, busy) = self.begin(anatomy, file, action);
                self.enter(Transition { outcome, ..transition }, fields, target, busy);
                if let Outcome::Played { ticks, .. } = outcome {
                    self.announce(anatomy, file, action, ticks);
                }
                if !anatomy.catalog.get(action).body {
                    self.finish(anatomy, file, action);
                }
            }
        }
    }

    #[inline(always)]
    fn draw(&mut self, pattern: PatternId, weights: &[Weight]) -> (usize, Draw) {
        if self.state.forced_action.is_some() {
            self.find_forced_arc(pattern, weights);
        }
        self.state.dice.draw(weights)
    }

    /// Draws among the arcs whose guards hold. No other can be forced.
    #[inline(never)]
    fn draw_open_arc(
        &mut self,
        pattern: PatternId,
        event: &Event,
        weights: &[Weight],
    ) -> (usize, Draw) {
        let (program, mut open) =
            (&self.setup.program, std::mem::take(&mut self.state.open_weights));
        let is_open = |arc, state: &State| program.is_open(pattern, arc, event, state);
        open.clear();
        open.extend_from_slice(weights);
        (0..open.len())
            .filter(|&arc| !is_open(arc, self.state))
            .for_each(|arc| open[arc] = Weight::ZERO);
        let shut =
            self.state.dice.forced.filter(|&arc| arc < open.len() && !is_open(arc, self.state));
        self.state.dice.forced.take_if(|_| shut.is_some());
        let (arc, draw) = self.draw(pattern, &open);
        if !draw.is_choice() && shut.is_some() {
            self.state.dice.forced = shut;
        }
        self.state.open_weights = open;
        (arc, draw)
    }

    /// Moves a file to `target`, by an arc that keeps it `busy` for a time.
    #[inline(always)]
    fn enter(&mut self, transition: Transition, fields: &[Field], target: Node, busy: Tick) {
        fields.iter().for_each(|&field| self.record(StepKind::Field(field)));
        let (file, now) = (transition.file, self.state.now);
        self.state.machines[file.index()] = Machine::entering(self.setup, file, target, now, busy);
        if self.setup.program.has_ranges() {
            self.state.draw_timeout(self.setup, file);
        }
        self.record(StepKind::Transition(transition));
        if self.state.attempts.is_some() {
            Offered::complete(self.state, self.steps);
        }
    }
}
