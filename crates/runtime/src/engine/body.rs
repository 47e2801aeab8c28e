//! The one body of a whole dog: who has it, its posture, and what a finished action does.

use kennel_ir::{
    Action, ActionSpec, Ending, EventName, FileId, Gauge, Gauges, Origin, Outcome, OwnWords,
    Posture, Power, StepKind, Tick,
};

use super::Playing;
use super::Raised;
use super::turn::Turn;
use crate::Anatomy;

impl Turn<'_> {
    /// Gives the body to an action, if it can have it. Also returns the time until its file's `DONE`.
    pub(super) fn begin(
        &mut self,
        anatomy: &Anatomy,
        file: FileId,
        action: Action,
    ) -> (Outcome, Tick) {
        let spec = anatomy.catalog.get(action);
        let ticks = self.draw_ticks(action, spec);
        let drawn = spec.most_ticks.map(|_| ticks);
        let played = |lead: Tick, ticks: Tick| Outcome::Played {
            lead_ticks: lead.0 as u32,
            ticks: ticks.0 as u32,
        };
        if !spec.body {
            return (played(Tick::ZERO, ticks), ticks);
        }
        let priority = |file| self.setup.layer(file).priority;
        if let Some(owner) =
            self.state.playing.filter(|owner| priority(owner.file) > priority(file))
        {
            return (Outcome::Outranked { by: owner.file }, ticks);
        }
        if let Some(needs) = spec.posture.filter(|&needs| !self.can_reach(needs)) {
            return (Outcome::WrongPosture { needs }, ticks);
        }
        self.interrupt();
        // A file that has the body needs no word that it once lost it.
        self.state.raised.retain(|raised| raised.only != Some(file));
        let ticks = self.host_timeout(spec).unwrap_or(ticks);
        let posture = self.state.levels.posture();
        let moves = spec.posture.map_or(0, |needs| (needs as u64).abs_diff(posture as u64));
        let each_move = anatomy.body.posture_ticks.ticks();
        let due = self.state.now + if moves == 0 { ticks } else { each_move };
        self.state.playing = Some(Playing {
            file,
            action,
            has_begun: moves == 0,
            due,
            drawn: drawn.filter(|_| moves > 0),
        });
        let lead = Tick(moves * each_move.0);
        (played(lead, ticks), lead + ticks)
    }

    /// How long an action waits for the host, if it does.
    fn host_timeout(&self, spec: &ActionSpec) -> Option<Tick> {
        let timeout = spec.host_timeout.filter(|_| self.state.has_host && spec.body);
        timeout.map(|ticks| ticks.clamp(Tick(1), Tick::YEAR))
    }

    /// Says what the body starts to do for an action, which takes `ticks` once it has begun.
    pub(super) fn announce(&mut self, anatomy: &Anatomy, file: FileId, action: Action, ticks: u32) {
        let (spec, from) = (anatomy.catalog.get(action), self.state.levels.posture());
        self.record(match next_posture(from, spec) {
            to if spec.body && to != from => {
                let ticks = anatomy.body.posture_ticks.ticks().0 as u32;
                StepKind::PostureBegan { from, to, ticks }
            }
            _ => {
                let waits_for_host = self.host_timeout(spec).is_some();
                StepKind::ActionBegan { file, action, ticks, waits_for_host }
            }
        });
    }

    fn can_reach(&self, posture: Posture) -> bool {
        !self.state.has_fallen() && self.state.is_docked() == (posture == Posture::Docked)
    }

    /// Takes the body away from the action that has it.
    pub(super) fn interrupt(&mut self) {
        if let Some(Playing { file, action, has_begun, .. }) = self.state.playing.take() {
            let ending = if has_begun { Ending::Cut } else { Ending::NeverBegun };
            self.record(StepKind::ActionEnded { file, action, ending });
            if self.setup.program.words().has_interruptions {
                let (due, event) = (self.state.timer_clock(), OwnWords::interrupted());
                self.state.raised.push(Raised { due, event, only: Some(file) });
            }
        }
    }

    /// Offers `INTERRUPTED` to a file, if that is what is raised next. Returns whether the file moved.
    pub(super) fn tell_interrupted(&mut self, weights: &[kennel_ir::Weight]) -> Option<bool> {
        let now = self.state.now;
        let index = self.state.raised.iter().position(|it| it.due <= now && it.only.is_some())?;
        let Raised { event, only, .. } = self.state.raised.remove(index);
        let waiting = self.state.raised.clone();
        let has_moved = self.offer_to(only?, &event.into(), Origin::Timer, weights);
        // Two files that each take the body back would else do so for ever within this tick.
        for raised in self.state.raised.iter_mut().filter(|it| it.only.is_some()) {
            raised.due += Tick((!waiting.contains(raised)).into());
        }
        Some(has_moved)
    }

    /// Does the first thing that is due of the body and the battery. Returns whether there was one.
    pub(super) fn run_body(&mut self) -> bool {
        let Some(anatomy) = self.setup.anatomy() else { return false };
        let now = self.state.now;
        if let Some(playing) = self.state.playing.filter(|playing| playing.due <= now) {
            self.advance_action(anatomy, playing);
        } else if let Some(index) = self.state.raised.iter().position(|it| it.due <= now) {
            let event = self.state.raised.remove(index).event;
            self.sense(&event.into(), Origin::Body);
        } else if let Some((_, kind)) = self.state.battery_event.filter(|&(due, _)| due <= now) {
            self.sense(&kind.into(), Origin::Body);
        } else {
            return false;
        }
        true
    }

    /// Reaches the next posture on the way to an action, or the action's end.
    pub(super) fn advance_action(&mut self, anatomy: &Anatomy, playing: Playing) {
        if playing.has_begun {
            self.state.playing = None;
            return self.finish(anatomy, playing.file, playing.action);
        }
        let spec = anatomy.catalog.get(playing.action);
        let next = next_posture(self.state.levels.posture(), spec);
        self.take_posture(next);
        let has_begun = spec.posture.is_none_or(|needs| needs == next);
        let ticks = self
            .host_timeout(spec)
            .unwrap_or(playing.drawn.unwrap_or(spec.ticks).clamp(Tick(1), Tick::YEAR));
        let drawn = playing.drawn.filter(|_| !has_begun);
        let wait = if has_begun { ticks } else { anatomy.body.posture_ticks.ticks() };
        self.state.playing =
            Some(Playing { has_begun, due: self.state.now + wait, drawn, ..playing });
        self.announce(anatomy, playing.file, playing.action, ticks.0 as u32);
    }

    /// Has the effects of an action that was played to its end.
    pub(super) fn finish(&mut self, anatomy: &Anatomy, file: FileId, action: Action) {
        let spec = anatomy.catalog.get(action);
        self.record(StepKind::ActionEnded { file, action, ending: Ending::Finished });
        self.move_mood(&spec.mood);
        self.move_own_mood(&spec.own_mood);
        self.count_action(&spec.own_counters);
        if let Some(posture) = spec.ends.filter(|&posture| spec.body && self.can_reach(posture)) {
            self.take_posture(posture);
        }
        if let Some(mode) = spec.mode {
            self.switch_mode(mode);
        }
        if let Some(event) = spec.raises {
            // An action without the body takes no time, so two files could else raise events for ever.
            self.raise(event, Tick((!spec.body).into()));
        }
    }

    /// Follows a change that the body did not choose: a fall, the station, or the log's word.
    pub(super) fn follow_forced_move(&mut self, anatomy: &Anatomy, from: Posture, to: Posture) {
        if let Some(playing) = self.state.playing
            && let Some(needs) = anatomy.catalog.get(playing.action).posture
            && (from != to || !self.can_reach(needs))
        {
            self.interrupt();
        }
        // A posture that was reported has been followed already, and is being offered as it is.
        if self.state.levels.posture() == to && from != to {
            self.record(StepKind::Posture { from, to });
        }
        self.take_posture(to);
    }

    fn take_posture(&mut self, to: Posture) {
        let from = self.state.levels.posture();
        if from != to {
            self.state.levels.follow(to.event());
            self.record(StepKind::Posture { from, to });
            // News of an earlier posture would set the level back when it was delivered.
            self.state.raised.retain(|raised| raised.event.kind() != from.event());
            self.raise(EventName::of(to.event()), Tick::ZERO);
        }
    }

    fn raise(&mut self, event: EventName, delay: Tick) {
        let raised = Raised { due: self.state.now + delay, event, only: None };
        if self.state.power == Power::Running && !self.state.raised.contains(&raised) {
            self.state.raised.push(raised);
        }
    }

    pub(super) fn move_mood(&mut self, added: &[(Gauge, i8)]) {
        if added.is_empty() {
            return;
        }
        let (vitals, now) = (&mut self.state.vitals, self.state.now);
        let mut changes = Gauges::<i8>::default();
        for &(gauge, points) in added.iter().filter(|(gauge, _)| *gauge != Gauge::Battery) {
            let ramp = &mut vitals.ramps[gauge];
            let before = ramp.points(now) as i8;
            ramp.add(now, points);
            changes[gauge] += ramp.points(now) as i8 - before;
        }
        if changes != Gauges::default() {
            let values = vitals.points(now);
            self.record(StepKind::Mood { values, changes });
        }
    }
}

/// One move from `from` toward the posture that an action needs.
fn next_posture(from: Posture, spec: &ActionSpec) -> Posture {
    let (from, needs) = (from as usize, spec.posture.unwrap_or(from) as usize);
    Posture::ALL[needs.clamp(from.saturating_sub(1), from + 1)]
}
