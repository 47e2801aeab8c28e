//! What an event does to a whole dog before any file sees it: power, modes, posture and mood.

use kennel_ir::{
    EventKind, EventKinds, EventName, Level, Origin, Posture, Power, StepKind, Symbol, Tick,
};

use super::state::State;
use super::turn::Turn;
use crate::Anatomy;
use crate::machine::Machine;

const BATTERY_EVENTS: EventKinds =
    EventKinds::of(&[EventKind::EnergyLow, EventKind::ReadyCharge, EventKind::EnergyFull]);

impl Turn<'_> {
    pub(super) fn is_power_switch(kind: EventKind) -> bool {
        matches!(kind, EventKind::KeyswOn | EventKind::PowerOn | EventKind::PowerOff)
    }

    /// Lets an event act on the dog. Returns whether the files get to see it.
    pub(super) fn apply_event(
        &mut self,
        anatomy: &Anatomy,
        event: EventName,
        origin: Origin,
    ) -> bool {
        let kind = event.kind();
        let new_power = match (kind, self.state.power) {
            (EventKind::PowerOn, _) | (EventKind::KeyswOn, Power::Paused) => Some(Power::Running),
            (EventKind::KeyswOn, Power::Running) => Some(Power::Paused),
            (EventKind::PowerOff, Power::Running | Power::Paused) => Some(Power::Off),
            _ => None,
        };
        let is_seen = self.state.power == Power::Running || new_power.is_some();
        let is_level = Level::of(kind).is_some();
        let mode_before = self.state.mode_by_levels(self.setup);
        let mut is_own_level = false;
        if !self.state.own.is_empty() {
            self.follow_own(event, is_seen);
            is_own_level = anatomy.words.level_slot(event).is_some();
        }
        if is_seen || is_level || is_own_level {
            self.record(StepKind::Sensed { event, origin });
        }
        if is_level {
            self.follow_level(anatomy, kind);
        }
        if let mode @ Some(new) = self.state.mode_by_levels(self.setup)
            && mode != mode_before
        {
            self.switch_mode(new);
        }
        if let Some(power) = new_power {
            self.switch_power(anatomy, power, kind == EventKind::PowerOn);
        }
        if is_seen && BATTERY_EVENTS.contains(kind) && anatomy.has_battery {
            self.state.vitals.follow_battery_event(&anatomy.battery, self.state.now, kind);
            self.state.steer_vitals(self.setup);
        }
        for feeling in anatomy.feelings.iter().filter(|it| is_seen && it.trigger.matches(event)) {
            self.move_mood(&feeling.changes);
        }
        for (_, changes) in anatomy.own_feelings.iter().filter(|it| is_seen && it.0.matches(event))
        {
            self.move_own_mood(changes);
        }
        is_seen
    }

    fn follow_level(&mut self, anatomy: &Anatomy, kind: EventKind) {
        let state = &mut *self.state;
        let (was_docked, had_fallen, from) =
            (state.is_docked(), state.has_fallen(), state.levels.posture());
        state.levels.follow(kind);
        if state.is_docked() != was_docked {
            state.vitals.announced = EventKinds::NONE;
            state.steer_vitals(self.setup);
        }
        let to = match (was_docked, state.is_docked(), had_fallen, state.has_fallen()) {
            (false, true, ..) => Posture::Docked,
            (true, false, ..) | (_, false, false, true) => Posture::Lying,
            (_, false, true, false) => Posture::Standing,
            _ => state.levels.posture(),
        };
        if anatomy.has_postures {
            self.follow_forced_move(anatomy, from, to);
        }
    }

    fn switch_power(&mut self, anatomy: &Anatomy, to: Power, reboot: bool) {
        self.resume_timers();
        (self.state.power, self.state.power_since) = (to, self.state.now);
        if reboot || to == Power::Off {
            self.interrupt();
            self.state.raised.clear();
        }
        self.record(StepKind::Power { to, reboot });
        if reboot {
            self.reboot(anatomy);
        }
        self.state.steer_vitals(self.setup);
    }

    /// Puts every deadline off by the time for which the dog has been stopped.
    fn resume_timers(&mut self) {
        let frozen = self.state.now - self.state.timer_clock();
        let State { machines, playing, raised, .. } = &mut *self.state;
        let timers = machines.iter_mut().flat_map(|machine| &mut machine.due);
        let body = playing.iter_mut().map(|playing| &mut playing.due);
        let deadlines = timers.chain(body).chain(raised.iter_mut().map(|raised| &mut raised.due));
        deadlines.for_each(|due: &mut Tick| *due += frozen);
    }

    fn reboot(&mut self, anatomy: &Anatomy) {
        self.state.vitals.reboot(anatomy, self.state.now);
        if let Some(mode) = self.state.mode_by_levels(self.setup) {
            self.set_mode(mode);
        }
        self.setup.tables().files().for_each(|(file, _)| self.restart(file));
    }

    /// Starts the files that `mode` makes active, and stops those that it does not.
    pub(super) fn switch_mode(&mut self, mode: Symbol) {
        self.set_mode(mode);
        for (file, _) in self.setup.tables().files() {
            let machine = &mut self.state.machines[file.index()];
            match (machine.is_active, self.setup.layer(file).is_active_in(Some(mode))) {
                (false, true) => self.restart(file),
                (true, false) => {
                    *machine = Machine::inactive(machine.node);
                    if self.state.playing.is_some_and(|playing| playing.file == file) {
                        self.interrupt();
                    }
                }
                _ => {}
            }
        }
    }

    fn set_mode(&mut self, to: Symbol) {
        if let Some(from) = self.state.mode.replace(to).filter(|&from| from != to) {
            self.record(StepKind::Mode { from, to });
        }
    }

    fn restart(&mut self, file: kennel_ir::FileId) {
        let from = self.setup.program.state(self.state.machines[file.index()].node);
        self.state.machines[file.index()] = self.state.fresh(self.setup, file);
        self.state.draw_timeout(self.setup, file);
        self.state.raised.retain(|raised| raised.only != Some(file));
        self.record(StepKind::Restarted { file, from });
    }
}
