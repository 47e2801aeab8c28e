use std::ops::Deref;

use kennel_ir::{FileId, Tick};

use crate::Timer;
use crate::machine::Machine;

/// Every file's [`Machine`], by [`FileId`], with the timer that fires first always at hand.
///
/// The timers play a knockout tournament. A change replays only the matches above one file, so a
/// transition costs the logarithm of the number of files, and not a search of them all.
#[derive(Clone, Debug)]
pub(crate) struct Machines {
    machines: Vec<Machine>,
    /// The second half has each file's first timer. Each other place has the earlier of the two at
    /// twice its index, so the first of all is at 1.
    firsts: Vec<Firing>,
    /// The tick of that one.
    next_due: Tick,
}

/// A tick, a timer and a file in one number, whose order is that of firing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Firing(u64);

impl Firing {
    const FILE_BITS: u32 = 16;
    const TICK_SHIFT: u32 = Self::FILE_BITS + 2;
    /// Seven times [`Tick::MAX`]. A later tick counts as never.
    const NEVER: u64 = u64::MAX >> Self::TICK_SHIFT;

    #[inline(always)]
    fn first_of(machine: &Machine, file: FileId) -> Self {
        let of = |timer: Timer| {
            machine.due[timer as usize].0.min(Self::NEVER) << Self::TICK_SHIFT
                | (timer as u64) << Self::FILE_BITS
        };
        Self(of(Timer::Held).min(of(Timer::Done)).min(of(Timer::Timeover)) | u64::from(file.0))
    }
}

impl Machines {
    pub(crate) fn new(machines: Vec<Machine>) -> Self {
        assert!(machines.len() <= 1 << Firing::FILE_BITS, "no pack has this many files");
        let firsts = vec![Firing(u64::MAX); 2 * machines.len().max(1)];
        let mut new = Self { machines, firsts, next_due: Tick::NEVER };
        new.change_all(|_| {});
        new
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, file: FileId, machine: Machine) {
        if std::mem::replace(&mut self.machines[file.index()], machine).due != machine.due {
            self.replay_matches(file, &machine);
        }
    }

    #[inline(always)]
    fn replay_matches(&mut self, file: FileId, machine: &Machine) {
        let (mut at, mut first) =
            (self.machines.len() + file.index(), Firing::first_of(machine, file));
        while at > 1 {
            self.firsts[at] = first;
            (first, at) = (first.min(self.firsts[at ^ 1]), at / 2);
        }
        self.firsts[1] = first;
        self.next_due = match first.0 >> Firing::TICK_SHIFT {
            Firing::NEVER => Tick::NEVER,
            tick => Tick(tick),
        };
    }

    pub(crate) fn set_due(&mut self, file: FileId, timer: Timer, due: Tick) {
        let mut machine = self.machines[file.index()];
        machine.due[timer as usize] = due;
        self.set(file, machine);
    }

    /// Changes every deadline.
    pub(crate) fn change_all(&mut self, mut change: impl FnMut(&mut Tick)) {
        for file in (0..self.machines.len() as u32).map(FileId) {
            let mut machine = self.machines[file.index()];
            machine.due.iter_mut().for_each(&mut change);
            self.machines[file.index()] = machine;
            self.replay_matches(file, &machine);
        }
    }

    pub(crate) fn footprint(&self) -> usize {
        size_of_val(&*self.machines) + size_of_val(&*self.firsts)
    }

    /// When the first timer is due.
    pub(crate) fn next_due(&self) -> Tick {
        self.next_due
    }

    /// The first timer, if it is due. Within a tick they go by their kind, and then by their file.
    pub(crate) fn due_timer(&self, now: Tick) -> Option<(FileId, Timer)> {
        let Firing(first) = (self.next_due <= now).then(|| self.firsts[1])?;
        let timer = Timer::ALL.get((first >> Firing::FILE_BITS & 3) as usize)?;
        Some((FileId((first & ((1 << Firing::FILE_BITS) - 1)) as u32), *timer))
    }
}

impl Deref for Machines {
    type Target = [Machine];

    fn deref(&self) -> &[Machine] {
        &self.machines
    }
}
