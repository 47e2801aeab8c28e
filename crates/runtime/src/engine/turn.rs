//! The order of things within a tick, and what a file does with an event.

use kennel_ir::{
    ArcId, Binding, Draw, Event, EventId, EventName, FileId, Levels, NumberId, Origin, Outcome,
    PatternId, Power, Step, StepKind, Symbol, Tick, Transition, Weight,
};
use smallvec::SmallVec;

use super::state::{ModeSwitch, Round, State};
use crate::chooser::Lent;
use crate::machine::Machine;
use crate::program::Match;
use crate::{Choice, Facts, Leeway, Node, Offer, Setup, Timer};

/// An engine at work: what it runs, what changes, and what its caller has lent it.
pub(super) struct Turn<'a> {
    pub(super) setup: &'a Setup,
    pub(super) state: &'a mut State,
    pub(super) weights: &'a [Weight],
    pub(super) steps: &'a mut Vec<Step>,
    pub(super) chooser: Lent<'a>,
    pub(super) is_brief: bool,
    /// It ends with anything that may change the weights, or its caller's deadlines.
    pub(super) leeway: Option<Leeway>,
}

/// With this many steps waiting, they are handed over whatever the [`Leeway`].
const MOST_STEPS_HELD: usize = 16;

/// What an event did before any file was offered it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Admission {
    /// The dog is paused or off, so the files do not see it.
    Unseen,
    /// It is ignored unless a file reacts.
    Unhandled,
    /// It switched the power, brought a reading or taught, so it is handled whatever the files do.
    Handled,
    /// So it is if its level calls for this mode.
    CallsFor(Symbol),
}

impl Round {
    fn of(event: &Event, id: EventId, origin: Origin, admission: Admission) -> Option<Self> {
        let (is_handled, switch) = match admission {
            Admission::Unseen => return None,
            Admission::CallsFor(mode) => (true, Some(ModeSwitch::Before(mode, None))),
            other => (other == Admission::Handled, None),
        };
        Some(Self { event: event.clone(), id, origin, next_file: FileId(0), is_handled, switch })
    }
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
    /// Makes room first, so that the step is built where it goes, and not on the stack.
    #[inline(always)]
    pub(super) fn record(&mut self, kind: impl FnOnce() -> StepKind) {
        let tick = self.state.now;
        self.steps.reserve(1);
        assert!(self.steps.len() < self.steps.capacity());
        self.steps.push(Step { tick, kind: kind() });
    }

    /// Records a step that a [brief](super::Engine::set_brief) engine leaves out.
    #[inline(always)]
    pub(super) fn narrate(&mut self, kind: impl FnOnce() -> StepKind) {
        if !self.is_brief {
            self.record(kind);
        }
    }

    /// Works through the present tick up to and including one transition, and on from there as far as
    /// its leeway allows. Returns whether it stopped at a transition.
    #[inline(never)]
    pub(super) fn run(&mut self) -> bool {
        loop {
            let mut has_moved = Some(false).filter(|_| self.state.due <= self.state.now);
            while has_moved == Some(false) {
                has_moved = self.do_next();
            }
            self.state.reschedule();
            if !self.may_go_on() || self.leeway.is_none_or(|it| it.until < self.state.due) {
                return has_moved.is_some();
            }
            self.state.now = self.state.now.max(self.state.due);
        }
    }

    fn may_go_on(&self) -> bool {
        self.leeway.is_some() && self.steps.len() < MOST_STEPS_HELD
    }

    /// Does the first thing that is due, if there is one. Returns whether a file moved.
    #[inline(always)]
    fn do_next(&mut self) -> Option<bool> {
        let now = self.state.now;
        if self.state.round.is_some() {
            return self.state.round.take().as_mut().map(|round| self.go_round(round));
        }
        if self.state.power != Power::Running {
            return None;
        }
        if let Some(has_moved) = self.offer_raised_interruption().or_else(|| self.run_body()) {
            return Some(has_moved);
        }
        if self.state.watching.due <= now {
            return Some(self.look());
        }
        if !self.state.sequences.is_empty() && self.play_next() {
            return Some(false);
        }
        let (file, timer) = self.state.machines.due_timer(now)?;
        Some(self.fire_timer(file, timer))
    }

    /// The first file from `first` on that an event may move. A chooser is shown every offer.
    fn next_listener(&self, first: FileId, event: EventId) -> Option<FileId> {
        let (class, is_watched) = (self.setup.program.class(event), self.chooser.is_some());
        let mut later = self.state.machines.get(first.index()..)?.iter();
        let skipped = later.position(|machine| machine.listens & class != 0 || is_watched)?;
        Some(FileId(first.0 + skipped as u32))
    }

    /// Takes in an event of the log or of the body. Returns its way round the files, if they see it.
    #[inline(always)]
    pub(super) fn sense(&mut self, event: &Event, origin: Origin) -> Option<Round> {
        let id = self.setup.vocabulary().event_id(event.name);
        Round::of(event, id, origin, self.admit(event, id, origin))
    }

    /// Offers an event to further files, until one moves.
    pub(super) fn go_round(&mut self, round: &mut Round) -> bool {
        while let Some(file) = self.next_listener(round.next_file, round.id) {
            round.next_file.0 = file.0 + 1;
            let had_its_turn = matches!(round.switch, Some(ModeSwitch::After(left)) if self.setup.layer(file).is_active_in(left));
            let playing = round.switch.and(self.state.playing);
            if !had_its_turn && self.offer(file, &round.event, round.id, round.origin) {
                round.is_handled = true;
                if let Some(ModeSwitch::Before(_, spared)) = &mut round.switch {
                    *spared = (self.state.playing != playing).then_some(file).or(*spared);
                } else if round.next_file.index() == self.state.machines.len() {
                    return true;
                } else if self.may_go_on() {
                    continue;
                }
                self.state.round = Some(round.clone());
                return true;
            }
        }
        if let Some(ModeSwitch::Before(mode, spared)) = round.switch {
            let switch = Some(ModeSwitch::After(self.state.mode));
            self.switch_mode(mode, spared);
            self.state.round = Some(Round { next_file: FileId(0), switch, ..round.clone() });
        } else if !round.is_handled && round.origin == Origin::Log {
            self.record(|| StepKind::Ignored { event: round.event.name, power: Power::Running });
        }
        false
    }

    /// Returns whether the timer's file moved.
    fn fire_timer(&mut self, file: FileId, timer: Timer) -> bool {
        let has_moved = match timer {
            Timer::Done => self.offer(file, &EventName::DONE.into(), EventId::DONE, Origin::Timer),
            Timer::Timeover => {
                self.offer(file, &EventName::TIMEOVER.into(), EventId::TIMEOVER, Origin::Timer)
            }
            Timer::Held if let Some(has_moved) = self.offer_held_comparison(file) => {
                return has_moved;
            }
            Timer::Held => self.offer_held_level(file),
        };
        // A file that enters a state has set all its timers again.
        if self.state.machines[file.index()].due[timer as usize] <= self.state.now {
            self.spend(file, timer);
        }
        has_moved
    }

    /// Offers a level that already holds. Returns whether the file moved.
    fn offer_held_level(&mut self, file: FileId) -> bool {
        let (setup, node) = (self.setup, self.state.machines[file.index()].node);
        let level = setup.layer(file).held_levels.then(|| setup.program.held(node, self));
        level.flatten().is_some_and(|level| self.offer_own(file, level, Origin::Held))
    }

    /// Stops a timer that has fired, but starts a timeout again: the file may have no other way on.
    fn spend(&mut self, file: FileId, timer: Timer) {
        let (setup, node) = (self.setup, self.state.machines[file.index()].node);
        if timer == Timer::Timeover && setup.program.awaits(node, EventName::TIMEOVER, self) {
            let due = setup.deadlines(file, node, self.state.now, Tick::ZERO)[timer as usize];
            self.state.machines.set_due(file, timer, due);
            if setup.program.has_ranges {
                self.state.draw_timeout(setup, file, self.chooser.as_deref_mut());
            }
        } else {
            self.state.machines.set_due(file, timer, Tick::NEVER);
        }
    }

    /// Offers a file an event that is for it alone. Returns whether it moved.
    pub(super) fn offer_own(&mut self, file: FileId, event: EventName, origin: Origin) -> bool {
        self.offer(file, &event.into(), self.setup.vocabulary().event_id(event), origin)
    }

    /// Offers one event to one file. Returns whether it moved.
    fn offer(&mut self, file: FileId, event: &Event, id: EventId, origin: Origin) -> bool {
        let Machine { node, is_active: true, .. } = self.state.machines[file.index()] else {
            return false;
        };
        let found = self.setup.program.first_match(node, id, event, self);
        let Some(Match { pattern, arcs, has_guarded_arcs: false }) =
            found.filter(|_| self.chooser.is_none() && !self.setup.program.has_extras())
        else {
            return self.offer_with_care(file, found, event, origin);
        };
        let (index, draw) = self.state.dice.draw(&self.weights[arcs.range()]);
        self.take_arc((file, node), (pattern, arcs.nth(index), draw), (event, origin));
        true
    }

    /// Draws among the arcs whose guards hold, and lets the chooser have its say.
    #[inline(never)]
    fn offer_with_care(
        &mut self,
        file: FileId,
        found: Option<Match>,
        event: &Event,
        origin: Origin,
    ) -> bool {
        let (setup, node) = (self.setup, self.state.machines[file.index()].node);
        if setup.program.has_extras() {
            self.report_guards(file, event, found.map(|found| found.pattern));
        }
        let weights = found.map_or(&[][..], |found| &self.weights[found.arcs.range()]);
        if let Some(chooser) = &mut self.chooser {
            chooser.offered(&Offer { setup, state: self.state, file, event, origin, weights });
        }
        let Some(Match { pattern, arcs, has_guarded_arcs }) = found else { return false };
        let (mut weights, mut shut) =
            (SmallVec::<[_; 16]>::from_slice(weights), SmallVec::<[_; 8]>::new());
        for (index, weight) in weights.iter_mut().enumerate().take_while(|_| has_guarded_arcs) {
            if setup.program.shutting_test(arcs.nth(index).index(), event, self).is_some() {
                *weight = Weight::ZERO;
                shut.push(index);
            }
        }
        let (mut index, mut draw) = self.state.dice.draw(&weights);
        let choice =
            Choice { tables: setup.tables(), file, pattern, weights: &weights, shut: &shut };
        if let Some(chooser) = self.chooser.as_mut().filter(|_| draw.is_choice())
            && let Some(chosen) = chooser.arc(&choice).filter(|&arc| choice.is_open(arc))
        {
            (index, draw) = (chosen, Draw { weight: weights[chosen], roll: None, ..draw });
        }
        self.take_arc((file, node), (pattern, arcs.nth(index), draw), (event, origin));
        true
    }

    /// Plays an arc's action, and enters its state.
    #[inline(always)]
    fn take_arc(
        &mut self,
        (file, node): (FileId, Node),
        (pattern, arc, draw): (PatternId, ArcId, Draw),
        (event, origin): (&Event, Origin),
    ) {
        let (setup, program) = (self.setup, &self.setup.program);
        let (action, target) = (program.action(arc), program.target_from(node, arc));
        let (from, to, mut played) = (program.state(node), program.state(target), None);
        let (outcome, busy) = match (action, setup.anatomy()) {
            (None, _) => (Outcome::NoAction, setup.timers.no_action_ticks.ticks()),
            (Some(action), None) => self.state.begin_bare(setup, file, action),
            (Some(action), Some(anatomy)) => {
                let spec = anatomy.catalog.get(action);
                played = Some((anatomy, action, spec));
                self.begin(anatomy, file, action, spec)
            }
        };
        let name = event.name;
        self.leeway.take_if(|leeway| leeway.stops_at_a_choice && draw.is_choice());
        self.record(move || {
            StepKind::Transition(Transition {
                file,
                event: name,
                fields: Default::default(),
                origin,
                from,
                to,
                pattern,
                arc,
                action,
                draw,
                outcome,
            })
        });
        // Cloned apart, since a step that has something to drop is built on the stack after all.
        if !event.fields.is_empty()
            && let Some(Step { kind: StepKind::Transition(transition), .. }) = self.steps.last_mut()
        {
            transition.fields = event.fields.clone();
        }
        match program.has_extras() {
            false => self.enter_state(file, target, busy),
            true => {
                let is_played = matches!(outcome, Outcome::Played { .. });
                self.follow_extras(file, arc, (event, origin), is_played, busy);
            }
        }
        if let (Some((anatomy, action, spec)), Outcome::Played { ticks, .. }) = (played, outcome) {
            self.play(anatomy, file, action, spec, ticks);
        }
    }

    #[inline(always)]
    fn enter_state(&mut self, file: FileId, node: Node, busy: Tick) {
        self.state
            .machines
            .set(file, Machine::entering(self.setup, file, node, self.state.now, busy));
        if self.setup.program.has_ranges {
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
        is_played: bool,
        busy: Tick,
    ) {
        let (setup, left) = (self.setup, self.state.machines[file.index()].node);
        // A pattern that answers a reading must not put off the comparison that it made true.
        let is_sensed = matches!(origin, Origin::Log | Origin::Body);
        let rising = if is_sensed { self.state.rising(setup, file) } else { Vec::new() };
        self.assign(file, arc, event);
        if let Some(first) = setup.program.action(arc).filter(|_| is_played) {
            self.start_sequence(file, arc, first, busy);
        }
        if !setup.tables().arc(arc).continues {
            self.enter_state(file, setup.program.target_from(left, arc), busy);
            self.state.start_watching(setup, file, left, &rising);
        }
    }
}
