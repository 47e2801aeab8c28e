use kennel_ir::Tick;

/// Running time: the part of the dog's clock in which it was neither paused nor off.
#[derive(Clone, Copy, Debug)]
pub(super) struct RunningClock {
    /// The dog's clock when this one last started or stopped.
    since: Tick,
    /// Its reading then.
    reading: Tick,
    runs: bool,
}

impl RunningClock {
    pub(super) fn new(now: Tick, reading: Tick, runs: bool) -> Self {
        Self { since: now, reading, runs }
    }

    #[inline]
    pub(super) fn read(self, now: Tick) -> Tick {
        if self.runs { self.reading + (now - self.since) } else { self.reading }
    }

    /// When it will show `reading`, on the dog's clock.
    #[inline]
    pub(super) fn when(self, reading: Tick) -> Tick {
        if self.runs && reading != Tick::NEVER {
            self.since + (reading - self.reading)
        } else {
            Tick::NEVER
        }
    }
}
