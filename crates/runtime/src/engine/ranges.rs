//! Lengths of time that are drawn from a range.

use kennel_ir::{Action, ActionSpec, FileId, Tick};

use super::turn::Turn;
use super::{DrawnRange, Engine, State};
use crate::dice::Dice;
use crate::{Setup, Timer};

impl Engine {
    /// The latest range that this run has drawn from. Forcing arcs does not cover what it could
    /// have given, so exact odds have to stop at it.
    pub fn drawn_range(&self) -> Option<DrawnRange> {
        self.state.drawn_range
    }
}

impl State {
    /// Sets the timeout of a file that has just entered its state, if that is a range.
    #[inline(never)]
    pub(crate) fn draw_timeout(&mut self, setup: &Setup, file: FileId) {
        let (clock, machine) = (self.timer_clock(), &mut self.machines[file.index()]);
        let due = &mut machine.due[Timer::Timeover as usize];
        if let Some((least, most, span)) = setup.program.timeout_range(machine.node)
            && *due != Tick::NEVER
        {
            *due = clock + least + Tick(self.dice.up_to((most - least).0));
            self.drawn_range = Some(DrawnRange::Timeout(file, span));
        }
    }

    /// Before anything is played, the first timeouts are drawn again, so that a new seed gives the run
    /// that a new engine with that seed would have.
    pub(crate) fn reseed(&mut self, setup: &Setup, seed: u64) {
        let is_unplayed = self.now == Tick::ZERO && Some(self.dice.rolls()) == self.boot_rolls;
        self.dice = Dice::new(seed, 0);
        if is_unplayed {
            setup.tables().files().for_each(|(file, _)| self.draw_timeout(setup, file));
            self.reschedule();
        } else {
            self.boot_rolls = None;
        }
    }
}

impl Turn<'_> {
    /// How long an action lasts this time.
    #[inline]
    pub(super) fn draw_ticks(&mut self, action: Action, spec: &ActionSpec) -> Tick {
        let mut ticks = spec.ticks;
        if let Some(most) = spec.most_ticks.filter(|&most| most > ticks) {
            ticks += Tick(self.state.dice.up_to((most - ticks).0));
            self.state.drawn_range = Some(DrawnRange::Action(action));
        }
        ticks.clamp(Tick(1), Tick::YEAR)
    }
}
