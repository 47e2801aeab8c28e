//! The one body of a whole dog: who has it, its posture, and what a finished action does.

use kennel_ir::{
    Action, ActionSpec, Effect, Ending, EventName, EventWord, FileId, Levels, NumberId, Origin,
    Outcome, Power, StepKind, Tick,
};

use super::turn::Turn;
use super::{Playing, Raised, State};
use crate::{Anatomy, Setup};

/// How the body is placed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stance {
    pub(crate) posture: Option<EventName>,
    pub(crate) is_docked: bool,
    pub(crate) has_fallen: bool,
}

impl Stance {
    pub(crate) fn of(levels: &Levels, setup: &Setup) -> Self {
        let holding = |level: Option<_>| Some(&setup.vocabulary()[levels.holding(level?)]);
        let does = |level, effect| holding(level).is_some_and(|word| word.does == Some(effect));
        Self {
            posture: holding(setup.parts.posture).map(EventWord::event),
            is_docked: does(setup.parts.dock, Effect::Dock),
            has_fallen: does(setup.parts.fall, Effect::Fall),
        }
    }
}

impl State {
    /// Starts an action of a bare file. Also returns the time until its `DONE`.
    #[inline]
    pub(super) fn begin_bare(
        &mut self,
        setup: &Setup,
        file: FileId,
        action: Action,
    ) -> (Outcome, Tick) {
        let ticks = setup.timers.action_ticks.ticks();
        let due = self.now + ticks;
        self.bare_action = Some(Playing { file, action, has_begun: true, due, drawn: None });
        (Outcome::Played { lead_ticks: 0, ticks: ticks.0 as u32 }, ticks)
    }
}

impl Turn<'_> {
    /// Gives the body to an action, if it can have it. Also returns the time until its file's `DONE`.
    #[inline(always)]
    pub(super) fn begin(
        &mut self,
        anatomy: &Anatomy,
        file: FileId,
        action: Action,
        spec: &ActionSpec,
    ) -> (Outcome, Tick) {
        let length = self.draw_ticks(action, spec);
        let ticks = length.0 as u32;
        if !spec.body {
            return (Outcome::Played { lead_ticks: 0, ticks }, length);
        }
        let priority = |file| self.setup.layer(file).priority;
        if let Some(owner) =
            self.state.playing.filter(|owner| priority(owner.file) > priority(file))
        {
            return (Outcome::Outranked { by: owner.file, ticks }, length);
        }
        if let Some(needs) = spec.posture.filter(|&needs| !self.can_reach(needs)) {
            return (Outcome::WrongPosture { needs, ticks }, length);
        }
        if self.state.playing.is_some() {
            self.interrupt();
        }
        // A file that has the body needs no word that it once lost it.
        if !self.state.raised.is_empty() {
            self.state.raised.retain(|raised| raised.only != Some(file));
        }
        let moves = self.setup.parts.moves(self.state.stance.posture, spec.posture);
        let drawn = spec.most_ticks.filter(|_| moves > 0).map(|_| length);
        let (length, each_move) =
            (self.host_timeout(spec).unwrap_or(length), anatomy.body.posture_ticks.ticks());
        let due = self.state.now + if moves == 0 { length } else { each_move };
        self.state.playing = Some(Playing { file, action, has_begun: moves == 0, due, drawn });
        let lead = Tick(moves * each_move.0);
        (Outcome::Played { lead_ticks: lead.0 as u32, ticks: length.0 as u32 }, lead + length)
    }

    /// Announces an action that was not suppressed. One without the body has its effects at once.
    pub(super) fn play(
        &mut self,
        anatomy: &Anatomy,
        file: FileId,
        action: Action,
        spec: &ActionSpec,
        ticks: u32,
    ) {
        self.announce(anatomy, file, action, spec, ticks);
        if !spec.body {
            self.finish(file, action, spec);
        }
    }

    /// How long an action waits for the host, if it does.
    fn host_timeout(&self, spec: &ActionSpec) -> Option<Tick> {
        let timeout = spec.host_timeout.filter(|_| self.state.has_host && spec.body);
        timeout.map(|ticks| ticks.clamp(Tick(1), Tick::YEAR))
    }

    /// Says what the body starts to do for an action, which takes `ticks` once it has begun.
    pub(super) fn announce(
        &mut self,
        anatomy: &Anatomy,
        file: FileId,
        action: Action,
        spec: &ActionSpec,
        ticks: u32,
    ) {
        let is_moving = spec.body && self.state.playing.is_some_and(|playing| !playing.has_begun);
        if is_moving && let Some((from, to)) = self.next_move(spec) {
            let ticks = anatomy.body.posture_ticks.ticks().0 as u32;
            return self.narrate(|| StepKind::PostureBegan { from, to, ticks });
        }
        self.state.last_action_id += 1;
        let (id, waits_for_host) = (self.state.last_action_id, self.host_timeout(spec).is_some());
        if spec.body {
            self.state.body_action_id = id;
        }
        self.narrate(|| StepKind::ActionBegan { file, action, ticks, waits_for_host, id });
    }

    /// The present posture and the next, unless the body is in the one that an action needs.
    fn next_move(&self, spec: &ActionSpec) -> Option<(EventName, EventName)> {
        let from = self.state.stance.posture;
        from.zip(self.setup.parts.next_posture(from, spec.posture))
    }

    fn can_reach(&self, posture: EventName) -> bool {
        let Stance { is_docked, has_fallen, .. } = self.state.stance;
        !has_fallen && is_docked == (Some(posture) == self.setup.parts.docked_posture)
    }

    /// Takes the body away from the action that has it.
    pub(super) fn interrupt(&mut self) {
        if let Some(Playing { file, action, has_begun, .. }) = self.state.playing.take() {
            let ending = if has_begun { Ending::Cut } else { Ending::NeverBegun };
            self.record(|| StepKind::ActionEnded { file, action, ending });
            self.release_sequence(false);
            if self.setup.parts.tells_interruptions {
                let (due, event) = (self.state.timer_clock(), EventName::INTERRUPTED);
                self.state.raised.push(Raised { due, event, only: Some(file) });
            }
        }
    }

    /// Offers `INTERRUPTED` or `FAILED` to a file, if that is what is raised next. Returns whether the file moved.
    pub(super) fn offer_raised_interruption(&mut self) -> Option<bool> {
        let now = self.state.now;
        let index = self
            .state
            .raised
            .iter()
            .position(|raised| raised.due <= now && raised.only.is_some())?;
        self.offer_interruption(index)
    }

    #[cold]
    fn offer_interruption(&mut self, index: usize) -> Option<bool> {
        let Raised { event, only, .. } = self.state.raised.remove(index);
        let waiting = self.state.raised.clone();
        let has_moved = self.offer_own(only?, event, Origin::Timer);
        // Two files that each take the body back would else do so for ever within this tick.
        for raised in self.state.raised.iter_mut().filter(|raised| raised.only.is_some()) {
            raised.due += Tick((!waiting.contains(raised)).into());
        }
        Some(has_moved)
    }

    /// Does the first thing that is due of the body and the battery, if there is one. Returns whether
    /// a file moved.
    pub(super) fn run_body(&mut self) -> Option<bool> {
        let (anatomy, now) = (self.setup.anatomy()?, self.state.now);
        if self.state.playing.is_some_and(|playing| playing.due <= now) {
            self.advance_action(anatomy);
            return Some(false);
        }
        let event = match self.state.raised.iter().position(|raised| raised.due <= now) {
            Some(index) => self.state.raised.remove(index).event,
            None => self.state.battery_event.filter(|&(due, _)| due <= now)?.1,
        };
        Some(
            self.sense(&event.into(), Origin::Body)
                .as_mut()
                .is_some_and(|round| self.go_round(round)),
        )
    }

    /// Reaches the next posture on the way to an action, or the action's end.
    pub(super) fn advance_action(&mut self, anatomy: &Anatomy) {
        let Some(playing) = self.state.playing else { return };
        let spec = anatomy.catalog.get(playing.action);
        if playing.has_begun {
            self.state.playing = None;
            self.release_sequence(true);
            return self.finish(playing.file, playing.action, spec);
        }
        self.next_move(spec).into_iter().for_each(|(_, next)| self.take_posture(next));
        let has_begun = self.next_move(spec).is_none();
        let length = playing.drawn.unwrap_or(spec.ticks).clamp(Tick(1), Tick::YEAR);
        let (ticks, drawn) =
            (self.host_timeout(spec).unwrap_or(length), playing.drawn.filter(|_| !has_begun));
        let wait = if has_begun { ticks } else { anatomy.body.posture_ticks.ticks() };
        self.state.playing =
            Some(Playing { has_begun, due: self.state.now + wait, drawn, ..playing });
        self.announce(anatomy, playing.file, playing.action, spec, ticks.0 as u32);
    }

    /// Has the effects of an action that was played to its end.
    pub(super) fn finish(&mut self, file: FileId, action: Action, spec: &ActionSpec) {
        // Praise for a sequence counts from the end of its last action.
        if !self.is_brief || self.setup.program.has_extras() {
            self.record(|| StepKind::ActionEnded { file, action, ending: Ending::Finished });
        }
        self.state.look_again();
        self.move_mood(&spec.mood);
        spec.counters.iter().for_each(|&counter| self.state.counters.add_one(counter));
        if let Some(posture) = spec.ends.filter(|&posture| spec.body && self.can_reach(posture)) {
            self.take_posture(posture);
        }
        if let Some(mode) = spec.mode {
            self.switch_mode(mode, None);
        }
        if let Some(event) = spec.raises {
            // An action without the body takes no time, so two files could else raise events for ever.
            self.raise(event, Tick((!spec.body).into()));
        }
    }

    /// Follows a change that the body did not choose: a fall, the dock, or the log's word.
    pub(super) fn follow_stance(&mut self, anatomy: &Anatomy, event: &EventWord) {
        let now = Stance::of(&self.state.levels, self.setup);
        let before = std::mem::replace(&mut self.state.stance, now);
        if now.is_docked != before.is_docked {
            self.state.gauges.announced = Default::default();
            self.state.steer(self.setup);
        }
        let is_moved = now.is_docked != before.is_docked
            || (!now.is_docked && now.has_fallen != before.has_fallen);
        let to = event.leaves.filter(|_| is_moved).or(now.posture);
        let Some((from, to)) = before.posture.zip(to).filter(|_| anatomy.has_postures) else {
            return;
        };
        if let Some(playing) = self.state.playing
            && let Some(needs) = anatomy.catalog.get(playing.action).posture
            && (from != to || !self.can_reach(needs))
        {
            self.interrupt();
        }
        // A posture that was reported has been followed already, and is being offered as it is.
        if now.posture == Some(to) && from != to {
            self.narrate(|| StepKind::Posture { from, to });
        }
        self.take_posture(to);
    }

    fn take_posture(&mut self, to: EventName) {
        if let Some(from) = self.state.stance.posture.filter(|&from| from != to) {
            let id = self.setup.vocabulary().event_id(to);
            self.state.levels.follow(&self.setup.vocabulary()[id]);
            self.state.stance = Stance::of(&self.state.levels, self.setup);
            if self.setup.responses[id.index()].is_timed {
                self.state.steer_counters(self.setup);
            }
            self.narrate(|| StepKind::Posture { from, to });
            // News of an earlier posture would set the level back when it was delivered.
            self.state.raised.retain(|raised| raised.event.base() != from);
            self.raise(to, Tick::ZERO);
        }
    }

    fn raise(&mut self, event: EventName, delay: Tick) {
        let raised = Raised { due: self.state.now + delay, event, only: None };
        if self.state.power == Power::Running && !self.state.raised.contains(&raised) {
            self.state.raised.push(raised);
        }
    }

    #[inline(always)]
    pub(super) fn move_mood(&mut self, added: &[(NumberId, i8)]) {
        if self.is_brief {
            self.state.gauges.add_silently(self.state.now, added);
        } else if !added.is_empty() {
            self.tell_mood(added);
        }
    }

    fn tell_mood(&mut self, added: &[(NumberId, i8)]) {
        if let Some(mood) = self.state.gauges.add(self.state.now, added) {
            self.record(|| StepKind::Mood(mood));
        }
    }
}
