//! The order of things within a tick, and what a file does with an event.

use kennel_ir::{
    ArcId, Binding, Draw, Event, EventId, EventName, FileId, Levels, NumberId, Origin, Outcome,
    Power, Step, StepKind, Symbol, Tick, Transition, Weight,
};
use smallvec::SmallVec;

use super::state::{ModeSwitch, Round, State};
use crate::chooser::Lent;
use crate::machine::Machine;
use crate::program::Match;
use crate::{Choice, Facts, Node, Offer, Setup, Timer};

/// An engine at work: what it runs, what changes, and what its caller has lent it.
pub(super) struct Turn<'a> {
    pub(super) setup: &'a Setup,
    pub(super) state: &'a mut State,
    pub(super) weights: &'a [Weight],
    pub(super) steps: &'a mut Vec<Step>,
    pub(super) chooser: Lent<'a>,
}

/// What an event did before any file was offered it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Admission {
    /// The dog is paused or off, so the files do not see it.
    Unseen,
    /// It is ignored unless a file reacts.
    Unhandled,
    /// It switched the power or brought a reading, so it is handled whatever the files do.
    Handled,
    /// So it is if its level calls for this mode.
    CallsFor(Symbol),
}

impl Facts for Turn<'_> {
    fn levels(&self) -> &Levels {
        &self.state.levels
    }

    fn number(&self, id: NumberId) -> u64 {
        self.state.number(id)
    }

    fn values(&self) -> &[f64] {
        &self.state.values
    }

    fn allows(&self, binding: &Binding) -> bool {
        self.chooser.as_ref().is_none_or(|chooser| chooser.allows(binding))
    }
}

impl Turn<'_> {
    #[inline(always)]
    pub(super) fn record(&mut self, kind: StepKind) {
        self.steps.push(Step { tick: self.state.now, kind });
    }

    /// Makes room first, so that the step is built where it goes. A pushed one is built on the stack
    /// and copied, which stalls the processor, so the steps of every event come this way.
    #[inline(always)]
    pub(super) fn record_in_place(&mut self, kind: impl FnOnce() -> StepKind) {
        let tick = self.state.now;
        self.steps.extend(std::iter::once_with(|| Step { tick, kind: kind() }));
    }

    #[inline(always)]
    pub(super) fn finish_tick(&mut self) {
        while self.state.due <= self.state.now {
            self.run();
        }
    }

    /// Works through the present tick up to and including one transition. Returns whether there was one.
    pub(super) fn run(&mut self) -> bool {
        loop {
            let has_moved = match self.state.round.take() {
                Some(round) => self.go_round(round),
                None if self.state.due > self.state.now => return false,
                None if self.state.power != Power::Running => false,
                None => self
                    .offer_raised_interruption()
                    .unwrap_or_else(|| !self.run_body() && self.run_files()),
            };
            self.state.reschedule();
            if has_moved {
                return true;
            }
        }
    }

    /// Takes in an event of the log and offers it to every file, with no stop between them.
    #[inline(always)]
    pub(super) fn deliver(&mut self, event: &Event) {
        let id = self.setup.vocabulary().event_id(event.name);
        let admission = self.admit(event, id, Origin::Log);
        if let Admission::CallsFor(_) = admission {
            self.start_round(event, id, Origin::Log, admission);
            return self.state.reschedule();
        }
        let (mut next, mut is_handled) = (FileId(0), admission != Admission::Unhandled);
        while let Some(file) =
            self.next_listener(next, id).filter(|_| admission != Admission::Unseen)
        {
            is_handled |= self.offer_to(file, event, id, Origin::Log);
            next.0 = file.0 + 1;
        }
        if !is_handled {
            self.record_in_place(|| StepKind::Ignored { event: event.name, power: Power::Running });
        }
        self.state.reschedule();
    }

    /// The first file from `first` on that an event may move. A chooser is shown every offer.
    #[inline(always)]
    fn next_listener(&self, first: FileId, event: EventId) -> Option<FileId> {
        let (class, is_watched) = (self.setup.program.class(event), self.chooser.is_some());
        let mut later = self.state.machines.get(first.index()..)?.iter();
        let skipped = later.position(|machine| machine.listens & class != 0 || is_watched)?;
        Some(FileId(first.0 + skipped as u32))
    }

    /// Takes in an event of the log or of the body, and starts it on its way round the files.
    pub(super) fn sense(&mut self, event: &Event, origin: Origin) {
        let id = self.setup.vocabulary().event_id(event.name);
        let admission = self.admit(event, id, origin);
        self.start_round(event, id, origin, admission);
    }

    fn start_round(&mut self, event: &Event, id: EventId, origin: Origin, admission: Admission) {
        let (is_handled, switch) = match admission {
            Admission::Unseen => return,
            Admission::CallsFor(mode) => (true, Some(ModeSwitch::Before(mode, None))),
            other => (other == Admission::Handled, None),
        };
        let (event, next_file) = (event.clone(), FileId(0));
        self.state.round = Some(Round { event, id, origin, next_file, is_handled, switch });
    }

    /// Offers an event to further files, until one moves.
    fn go_round(&mut self, mut round: Round) -> bool {
        while let Some(file) = self.next_listener(round.next_file, round.id) {
            round.next_file.0 = file.0 + 1;
            let had_its_turn = matches!(round.switch, Some(ModeSwitch::After(left)) if self.setup.layer(file).is_active_in(left));
            let playing = self.state.playing;
            if !had_its_turn && self.offer_apart(file, &round.event, round.id, round.origin) {
                round.is_handled = true;
                let mut goes_on = round.next_file.index() < self.state.machines.len();
                if let Some(ModeSwitch::Before(_, spared)) = &mut round.switch {
                    *spared = (self.state.playing != playing).then_some(file).or(*spared);
                    goes_on = true;
                }
                self.state.round = goes_on.then_some(round);
                return true;
            }
        }
        if let Some(ModeSwitch::Before(mode, spared)) = round.switch {
            let switch = Some(ModeSwitch::After(self.state.mode));
            self.switch_mode(mode, spared);
            self.state.round = Some(Round { next_file: FileId(0), switch, ..round });
            return false;
        }
        if !round.is_handled && round.origin == Origin::Log {
            self.record(StepKind::Ignored { event: round.event.name, power: Power::Running });
        }
        false
    }

    /// Does the first thing that is due of comparisons, sequences and timers. Returns whether a file moved.
    fn run_files(&mut self) -> bool {
        if self.state.watching.due <= self.state.now {
            return self.look();
        }
        (self.state.sequences.is_empty() || !self.play_next()) && self.fire_timer()
    }

    /// Fires the first timer that is due. Returns whether its file moved.
    fn fire_timer(&mut self) -> bool {
        let Some((file, timer)) = self.state.machines.due_timer(self.state.now) else {
            return false;
        };
        let (event, origin) = match timer.event() {
            Some(event) => (Some(event), Origin::Timer),
            None if let Some(has_moved) = self.offer_held_comparison(file) => return has_moved,
            None if !self.setup.layer(file).held_levels => (None, Origin::Held),
            None => (
                self.setup.program.held(self.state.machines[file.index()].node, self),
                Origin::Held,
            ),
        };
        let has_moved = event.is_some_and(|event| {
            self.offer_apart(file, &event.into(), self.setup.vocabulary().event_id(event), origin)
        });
        // A file that enters a state has set all its timers again.
        if self.state.machines[file.index()].due[timer as usize] <= self.state.now {
            self.spend(file, timer);
        }
        has_moved
    }

    /// Stops a timer that has fired, but starts a timeout again: the file may have no other way on.
    fn spend(&mut self, file: FileId, timer: Timer) {
        let (setup, node) = (self.setup, self.state.machines[file.index()].node);
        if timer == Timer::Timeover && setup.program.awaits(node, EventName::TIMEOVER, self) {
            let due = setup.deadlines(file, node, self.state.now, Tick::ZERO)[timer as usize];
            self.state.machines.set_due(file, timer, due);
            if setup.program.has_ranges() {
                self.state.draw_timeout(setup, file, self.chooser.as_deref_mut());
            }
        } else {
            self.state.machines.set_due(file, timer, Tick::NEVER);
        }
    }

    /// One copy of [`offer_to`](Self::offer_to), for all but the events of a log.
    #[inline(never)]
    pub(super) fn offer_apart(
        &mut self,
        file: FileId,
        event: &Event,
        id: EventId,
        origin: Origin,
    ) -> bool {
        self.offer_to(file, event, id, origin)
    }

    /// Offers one event to one file. Returns whether it moved.
    #[inline(always)]
    fn offer_to(&mut self, file: FileId, event: &Event, id: EventId, origin: Origin) -> bool {
        let (setup, program) = (self.setup, &self.setup.program);
        let Machine { node, is_active: true, .. } = self.state.machines[file.index()] else {
            return false;
        };
        let found = program.first_match(node, id, event, self);
        if let Some(chooser) = &mut self.chooser {
            let weights = found.as_ref().map_or(&[][..], |found| &self.weights[found.arcs.clone()]);
            chooser.offered(&Offer { setup, state: self.state, file, event, origin, weights });
        }
        let Some(found) = found else { return false };

        let (index, draw) = match found.has_guarded_arcs || self.chooser.is_some() {
            false => self.state.dice.draw(&self.weights[found.arcs.clone()]),
            true => self.draw_with_care(file, &found, event),
        };
        let arc = ArcId((found.arcs.start + index) as u32);
        let (action, target) = (program.action(arc), program.target_from(node, arc));
        let spec = action
            .zip(setup.anatomy())
            .map(|(action, anatomy)| (action, anatomy, anatomy.catalog.get(action)));
        let (outcome, busy) = match (action, spec) {
            (None, _) => (Outcome::NoAction, setup.timers.no_action_ticks.ticks()),
            (_, Some((action, anatomy, spec))) => self.begin(anatomy, file, action, spec),
            (Some(action), None) => self.begin_bare(file, action),
        };
        match program.has_extras() {
            false => self.enter_state(file, target, busy),
            true => self.follow_extras(file, arc, (event, origin), (outcome, busy)),
        }
        self.record_in_place(|| {
            StepKind::Transition(Transition {
                file,
                event: event.name,
                fields: event.fields.clone(),
                origin,
                from: program.state(node),
                to: program.state(target),
                pattern: found.pattern,
                arc,
                action,
                draw,
                outcome,
            })
        });
        if let (Some((action, anatomy, spec)), Outcome::Played { ticks, .. }) = (spec, outcome) {
            self.play(anatomy, file, action, spec, ticks);
        }
        true
    }

    #[inline(always)]
    fn enter_state(&mut self, file: FileId, node: Node, busy: Tick) {
        self.state
            .machines
            .set(file, Machine::entering(self.setup, file, node, self.state.now, busy));
        if self.setup.program.has_ranges() {
            self.state.draw_timeout(self.setup, file, self.chooser.as_deref_mut());
        }
    }

    /// Takes an arc in a program that has `set`, sequences, `continue` or comparisons as triggers.
    #[cold]
    fn follow_extras(
        &mut self,
        file: FileId,
        arc: ArcId,
        (event, origin): (&Event, Origin),
        (outcome, busy): (Outcome, Tick),
    ) {
        let (setup, left) = (self.setup, self.state.machines[file.index()].node);
        // A pattern that answers a reading must not put off the comparison that it made true.
        let is_sensed = matches!(origin, Origin::Log | Origin::Body);
        let rising = if is_sensed { self.state.rising(setup, file) } else { Vec::new() };
        self.assign(file, arc, event);
        if let (Some(first), Outcome::Played { .. }) = (setup.program.action(arc), outcome) {
            self.start_sequence(file, arc, first, busy);
        }
        if !setup.tables().arc(arc).continues {
            self.enter_state(file, setup.program.target_from(left, arc), busy);
            self.state.start_watching(setup, file, left, &rising);
        }
    }

    /// Draws among the arcs whose guards hold, and lets the chooser have its say.
    #[inline(never)]
    fn draw_with_care(&mut self, file: FileId, found: &Match, event: &Event) -> (usize, Draw) {
        let mut weights = SmallVec::<[_; 16]>::from_slice(&self.weights[found.arcs.clone()]);
        let is_shut = |&arc: &usize| {
            self.setup.program.shutting_test(found.arcs.start + arc, event, self).is_some()
        };
        let shut = SmallVec::<[_; 8]>::from_iter(
            (0..weights.len()).filter(|_| found.has_guarded_arcs).filter(is_shut),
        );
        shut.iter().for_each(|&arc| weights[arc] = Weight::ZERO);
        let (drawn, draw) = self.state.dice.draw(&weights);
        let choice = Choice {
            tables: self.setup.tables(),
            file,
            pattern: found.pattern,
            weights: &weights,
            shut: &shut,
        };
        let chosen = self
            .chooser
            .as_mut()
            .filter(|_| draw.is_choice())
            .and_then(|chooser| chooser.arc(&choice));
        match chosen.filter(|&arc| choice.is_open(arc)) {
            Some(arc) => (arc, Draw { weight: weights[arc], roll: None, ..draw }),
            None => (drawn, draw),
        }
    }
}
