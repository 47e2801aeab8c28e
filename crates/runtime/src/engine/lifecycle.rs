//! What an event does before any file sees it: levels, counters, power, modes, posture and mood.

use kennel_ir::{
    Counting, Effect, Event, EventId, EventName, EventWord, Feedback, FileId, Origin, Power,
    StepKind, Symbol,
};

use super::state::State;
use super::turn::{Admission, Turn};
use crate::gauges::Announced;
use crate::machine::Machine;
use crate::responses::Response;
use crate::{Anatomy, Setup};

impl State {
    /// Lets an event act on a bare file's levels and counters. Returns whether it already held.
    #[inline(always)]
    pub(super) fn follow_bare(&mut self, setup: &Setup, id: EventId) -> bool {
        let is_repeat = self.levels.follow(&setup.vocabulary()[id]);
        self.count(setup, &setup.responses[id.index()], true, is_repeat);
        is_repeat
    }

    #[inline(always)]
    fn count(&mut self, setup: &Setup, response: &Response, is_seen: bool, is_repeat: bool) {
        for &(counter, counts) in &response.counters {
            let is_change = self.power == Power::Running && !is_repeat;
            if if counts == Counting::Changes { is_change } else { is_seen } {
                self.counters.add_one(counter);
            }
        }
        if response.is_timed {
            self.steer_counters(setup);
        }
    }
}

impl Turn<'_> {
    /// Lets an event act on the pet.
    #[inline(always)]
    pub(super) fn admit(&mut self, event: &Event, id: EventId, origin: Origin) -> Admission {
        if self.setup.is_attentive {
            self.keep_readings(event, id);
        }
        let event = event.name;
        let (word, response) = (&self.setup.vocabulary()[id], &self.setup.responses[id.index()]);
        if let Some(anatomy) = self.setup.anatomy() {
            return self.admit_to_body(anatomy, event, word, response, origin);
        }
        let is_repeat = self.state.follow_bare(self.setup, id);
        self.narrate(|| StepKind::Sensed { event, origin, is_repeat });
        if response.readings.is_empty() { Admission::Unhandled } else { Admission::Handled }
    }

    #[inline(never)]
    fn admit_to_body(
        &mut self,
        anatomy: &Anatomy,
        event: EventName,
        word: &EventWord,
        response: &Response,
        origin: Origin,
    ) -> Admission {
        let (setup, power) = (self.setup, self.state.power);
        let new_power = match (word.does, power) {
            (Some(Effect::Reboot), _) | (Some(Effect::Pause), Power::Paused) => {
                Some(Power::Running)
            }
            (Some(Effect::Pause), Power::Running) => Some(Power::Paused),
            (Some(Effect::SwitchOff), Power::Running | Power::Paused) => Some(Power::Off),
            _ => None,
        };
        let is_seen = power == Power::Running || new_power.is_some();
        let called_for = response.moves_mode.then(|| self.state.mode_by_levels(setup));
        let is_repeat = self.state.levels.follow(word);
        self.leeway.take_if(|_| word.teaches.is_some() || new_power.is_some());
        // Growth follows the log's events, and training those of the body that teach.
        let is_wanted = !self.is_brief || origin == Origin::Log || word.teaches.is_some();
        if is_wanted && (is_seen || word.level_id().is_some()) {
            self.record(|| StepKind::Sensed { event, origin, is_repeat });
        }
        self.state.count(setup, response, is_seen, is_repeat);
        if response.moves_body {
            self.follow_stance(anatomy, word);
        }
        let mut new_mode = called_for
            .and_then(|before| self.state.mode_by_levels(setup).filter(|&new| Some(new) != before));
        if let Some(new) = new_mode.take_if(|_| !is_seen || new_power.is_some()) {
            self.switch_mode(new, None);
        }
        if !is_seen {
            self.record(|| StepKind::Ignored { event, power });
            return Admission::Unseen;
        }
        if let Some(power) = new_power {
            self.switch_power(power, word.does == Some(Effect::Reboot));
        }
        if let Some(news) = word.does.filter(|does| Announced::ALL.contains(does)) {
            self.state.gauges.follow_battery_news(setup, self.state.now, news);
            self.state.steer(setup);
        }
        self.move_mood(&response.mood);
        match new_mode.filter(|&new| Some(new) != self.state.mode) {
            Some(new) => Admission::CallsFor(new),
            None if new_power.is_some() || !response.readings.is_empty() => Admission::Handled,
            None if anatomy.answers_feedback
                && word.teaches.is_some_and(|feedback| feedback != Feedback::Nothing) =>
            {
                Admission::Handled
            }
            None => Admission::Unhandled,
        }
    }

    fn switch_power(&mut self, to: Power, reboot: bool) {
        self.resume_timers();
        (self.state.power, self.state.power_since) = (to, self.state.now);
        if reboot || to == Power::Off {
            self.interrupt();
            self.state.raised.clear();
            self.state.sequences.clear();
        }
        self.record(|| StepKind::Power { to, reboot });
        if reboot {
            self.state.gauges.reboot(self.setup, self.state.now);
            self.state.mode_by_levels(self.setup).into_iter().for_each(|mode| self.set_mode(mode));
            self.setup.tables().files().for_each(|(file, _)| self.restart(file));
        }
        self.state.steer(self.setup);
    }

    /// Puts every deadline off by the time for which the dog has been stopped.
    fn resume_timers(&mut self) {
        let frozen = self.state.now - self.state.timer_clock();
        let State { machines, playing, raised, sequences, .. } = &mut *self.state;
        machines.change_all(|due| *due += frozen);
        playing.iter_mut().for_each(|playing| playing.due += frozen);
        raised.iter_mut().for_each(|raised| raised.due += frozen);
        sequences.iter_mut().for_each(|sequence| sequence.due += frozen);
    }

    /// Starts the files that `mode` makes active, and stops those that it does not. These lose the
    /// body, but for `spared`.
    pub(super) fn switch_mode(&mut self, mode: Symbol, spared: Option<FileId>) {
        self.set_mode(mode);
        for (file, _) in self.setup.tables().files() {
            let Machine { node, is_active, .. } = self.state.machines[file.index()];
            match (is_active, self.setup.layer(file).is_active_in(Some(mode))) {
                (false, true) => self.restart(file),
                (true, false) => {
                    self.state.machines.set(file, Machine::inactive(node));
                    self.state.start_watching(self.setup, file, node, &[]);
                    self.state.sequences.retain(|sequence| sequence.file != file);
                    if self.state.playing.is_some_and(|playing| playing.file == file)
                        && spared != Some(file)
                    {
                        self.interrupt();
                    }
                }
                _ => {}
            }
        }
    }

    fn set_mode(&mut self, to: Symbol) {
        if let Some(from) = self.state.mode.replace(to).filter(|&from| from != to) {
            self.record(|| StepKind::Mode { from, to });
        }
    }

    fn restart(&mut self, file: FileId) {
        let left = self.state.machines[file.index()].node;
        let from = self.setup.program.state(left);
        self.state.machines.set(file, self.state.fresh(self.setup, file));
        self.state.start_watching(self.setup, file, left, &[]);
        self.state.sequences.retain(|sequence| sequence.file != file);
        self.state.draw_timeout(self.setup, file, self.chooser.as_deref_mut());
        self.state.raised.retain(|raised| raised.only != Some(file));
        self.record(|| StepKind::Restarted { file, from });
    }
}
