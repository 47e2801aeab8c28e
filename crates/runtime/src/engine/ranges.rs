//! Lengths of time that are drawn from a range.

use kennel_ir::{Action, ActionSpec, FileId, PatternId, Tick, Weight};

use super::turn::Turn;
use super::{DrawnRange, Engine, State};
use crate::dice::Dice;
use crate::{Setup, Timer};

impl Engine {
    /// The last of the [`drawn_ranges`](Self::drawn_ranges).
    pub fn drawn_range(&self) -> Option<DrawnRange> {
        self.state.drawn_ranges.last().map(|&(_, range)| range)
    }

    /// Ranges that this run has drawn from, each with the first tick that could have gone differently.
    /// Forcing arcs does not cover that, so exact odds have to stop there. Once one of those ticks has
    /// come, no more are added.
    pub fn drawn_ranges(&self) -> &[(Tick, DrawnRange)] {
        &self.state.drawn_ranges
    }

    /// Makes the next range that has no length forced yet give this one, or the nearest that it can.
    pub fn force_length(&mut self, length: Tick) {
        self.state.dice.forced_lengths.push_back(length);
    }

    /// Starts to look for an [`unforced_range`](Self::unforced_range) again.
    #[doc(hidden)]
    pub fn forget_unforced_range(&mut self) {
        self.state.dice.unforced_range = None;
    }

    /// The shortest and the longest of the first range that the generator has decided.
    #[doc(hidden)]
    pub fn unforced_range(&self) -> Option<(Tick, Tick)> {
        self.state.dice.unforced_range
    }

    /// The weights among which the latest transition drew, which fired `pattern`: those of its arcs,
    /// with 0 for each that a guard shut.
    pub fn open_weights<'a>(&'a self, pattern: PatternId, weights: &'a [Weight]) -> &'a [Weight] {
        match self.setup.program.has_guarded_arcs(pattern) {
            true => &self.state.open_weights,
            false => &weights[self.tables().arc_range(pattern)],
        }
    }
}

impl State {
    fn note_range(&mut self, first_end: Tick, range: DrawnRange) {
        let is_needless =
            |&(tick, known): &_| tick <= self.now || (known == range && tick <= first_end);
        if !self.drawn_ranges.iter().any(is_needless) {
            self.drawn_ranges.push((first_end, range));
        }
    }
    /// Sets the timeout of a file that has just entered its state, if that is a range.
    #[inline(never)]
    pub(crate) fn draw_timeout(&mut self, setup: &Setup, file: FileId) {
        // A timeout that is dropped before it could have ended has changed nothing.
        let name = setup.tables().file(file).name;
        let is_its = |range| matches!(range, DrawnRange::Timeout(file, _) if file == name);
        self.drawn_ranges.retain(|&(tick, range)| tick <= self.now || !is_its(range));
        let (clock, machine) = (self.timer_clock(), &mut self.machines[file.index()]);
        let due = &mut machine.due[Timer::Timeover as usize];
        if let Some((least, most, span)) = setup.program.timeout_range(machine.node)
            && *due != Tick::NEVER
        {
            *due = clock + self.dice.length(least, most);
            self.note_range(clock + least, DrawnRange::Timeout(name, span));
        }
    }

    /// Before anything is played, the first timeouts are drawn again, so that a new seed gives the run
    /// that a new engine with that seed would have.
    pub(crate) fn reseed(&mut self, setup: &Setup, seed: u64) {
        let is_unplayed = self.now == Tick::ZERO && Some(self.dice.rolls()) == self.boot_rolls;
        let forced_lengths = std::mem::take(&mut self.dice.forced_lengths);
        self.dice = Dice::new(seed, 0);
        if is_unplayed {
            setup.tables().files().for_each(|(file, _)| self.draw_timeout(setup, file));
            self.reschedule();
        } else {
            self.boot_rolls = None;
        }
        self.dice.forced_lengths = forced_lengths;
    }
}

impl Turn<'_> {
    /// How long an action lasts this time.
    #[inline]
    pub(super) fn draw_ticks(&mut self, action: Action, spec: &ActionSpec) -> Tick {
        let mut ticks = spec.ticks;
        if let Some(most) = spec.most_ticks.filter(|&most| most > ticks) {
            ticks = self.state.dice.length(ticks, most);
            self.state.note_range(self.state.now + spec.ticks, DrawnRange::Action(action));
        }
        ticks.clamp(Tick(1), Tick::YEAR)
    }
}
