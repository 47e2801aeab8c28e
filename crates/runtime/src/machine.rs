use kennel_ir::{EventKind, FileId, Tick};

use crate::{Node, Setup};

/// Where one file is, and what it is waiting for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Machine {
    pub(crate) node: Node,
    pub(crate) is_active: bool,
    /// By [`Timer`]. One that has fired, or that the state would ignore, is [`Tick::NEVER`]: that
    /// is what lets an idle file sleep through any length of time.
    pub(crate) due: [Tick; Timer::ALL.len()],
}

/// What a file can be waiting for, in the order of firing within a tick.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Timer {
    /// The moment when a level that already holds is offered.
    Held,
    /// `DONE`
    Done,
    /// `TIMEOVER`
    Timeover,
}

impl Timer {
    /// In the order of firing. The engine and exact odds both go by this.
    #[doc(hidden)]
    pub const ALL: [Self; 3] = [Self::Held, Self::Done, Self::Timeover];

    /// The event that it fires. A held level's depends on the state.
    #[inline]
    pub fn event(self) -> Option<EventKind> {
        match self {
            Self::Held => None,
            Self::Done => Some(EventKind::Done),
            Self::Timeover => Some(EventKind::Timeover),
        }
    }

    /// What people call it.
    pub fn name(self) -> &'static str {
        self.event().map_or("held level", EventKind::name)
    }
}

impl Machine {
    pub(crate) fn inactive(node: Node) -> Self {
        Self { node, is_active: false, due: [Tick::NEVER; Timer::ALL.len()] }
    }

    /// A file that enters state 0 now, as if by an arc with no action.
    pub(crate) fn started(setup: &Setup, file: FileId, now: Tick) -> Self {
        let node = setup.program.start(file);
        Self::entering(setup, file, node, now, setup.timers.no_action_ticks.ticks())
    }

    /// A file that enters `node` now, by an arc that keeps it `busy` for a time.
    #[inline(always)]
    pub(crate) fn entering(setup: &Setup, file: FileId, node: Node, now: Tick, busy: Tick) -> Self {
        let listens = setup.program.listens(node);
        let timeout = setup.program.timeout(node).unwrap_or(setup.timers.timeout_ticks.ticks());
        let arm = |is_wanted, delay: Tick| if is_wanted { now + delay } else { Tick::NEVER };
        let due = [
            arm(setup.layers[file.index()].held_levels, busy),
            arm(listens.contains(EventKind::Done), busy),
            arm(listens.contains(EventKind::Timeover), timeout.max(Tick(1))),
        ];
        Self { node, is_active: true, due }
    }

    #[inline]
    pub(crate) fn next_due(&self) -> Tick {
        self.due[0].min(self.due[1]).min(self.due[2])
    }

    /// The timers that are running, and how long each has left at `now`.
    pub(crate) fn timers(&self, now: Tick) -> impl Iterator<Item = (Timer, Tick)> + use<> {
        let running = Timer::ALL.into_iter().zip(self.due).filter(|&(_, due)| due != Tick::NEVER);
        running.map(move |(timer, due)| (timer, due - now))
    }
}

impl Setup {
    /// When each [`Timer`] of a file is due if it enters `node` at `now`, by an arc that keeps it
    /// `busy` for a time. One that the state would ignore is [`Tick::NEVER`], and a timeout
    /// that is a range is its shortest.
    pub fn deadlines(&self, file: FileId, node: Node, now: Tick, busy: Tick) -> [Tick; 3] {
        Machine::entering(self, file, node, now, busy).due
    }
}
