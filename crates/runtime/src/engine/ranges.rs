//! Lengths of time that are drawn from a range.

use kennel_ir::{Action, ActionSpec, FileId, Tick};

use super::turn::Turn;
use super::{Engine, State};
use crate::chooser::Lent;
use crate::dice::Dice;
use crate::{Setup, TimeRange, Timed, Timer};

impl Engine {
    /// Starts the generator again. Before anything is played, the first timeouts are drawn again, so
    /// that a new seed gives the run that a new engine with that seed would have.
    pub fn reseed(&mut self, seed: u64, mut chooser: Lent<'_>) {
        let (is_unplayed, state) = (self.is_unplayed(), &mut self.state);
        (state.dice, state.boot_rolls) =
            (Dice::new(seed, 0), state.boot_rolls.filter(|_| is_unplayed));
        for (file, _) in self.setup.tables().files().filter(|_| is_unplayed) {
            state.draw_timeout(&self.setup, file, chooser.as_deref_mut());
            state.reschedule();
        }
    }

    /// Whether it has drawn nothing but its first timeouts, and no time has passed.
    pub fn is_unplayed(&self) -> bool {
        self.state.now == Tick::ZERO && Some(self.state.dice.rolls()) == self.state.boot_rolls
    }
}

impl State {
    /// Sets the timeout of a file that has just entered its state, if that is a range.
    #[inline(never)]
    pub(crate) fn draw_timeout(&mut self, setup: &Setup, file: FileId, mut chooser: Lent<'_>) {
        let (name, machine) = (setup.tables().file(file).name, self.machines[file.index()]);
        chooser.iter_mut().for_each(|chooser| chooser.timeout_dropped(name, self.now));
        if let Some((least, most, span)) = setup.program.timeout_range(machine.node)
            && machine.due[Timer::Timeover as usize] != Tick::NEVER
        {
            let from = self.timer_clock();
            let range = TimeRange { of: Timed::Timeout(name, span), from, least, most };
            let length = self.draw_length(range, chooser);
            self.machines.set_due(file, Timer::Timeover, from + length);
        }
    }

    fn draw_length(&mut self, range: TimeRange, chooser: Lent<'_>) -> Tick {
        let drawn = self.dice.length(range.least, range.most);
        let chosen = chooser.and_then(|chooser| chooser.length(&range));
        chosen.map_or(drawn, |length| length.clamp(range.least, range.most))
    }
}

impl Turn<'_> {
    /// How long an action lasts this time.
    pub(super) fn draw_ticks(&mut self, action: Action, spec: &ActionSpec) -> Tick {
        let (of, from, least) = (Timed::Action(action), self.state.now, spec.ticks);
        let ticks = match spec.most_ticks.filter(|&most| most > least) {
            Some(most) => self
                .state
                .draw_length(TimeRange { of, from, least, most }, self.chooser.as_deref_mut()),
            None => least,
        };
        ticks.clamp(Tick(1), Tick::YEAR)
    }
}
