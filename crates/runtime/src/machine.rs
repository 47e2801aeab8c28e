use kennel_ir::{EventName, FileId, Tick};

use crate::{Node, Setup};

/// Where one file is, and what it is waiting for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Machine {
    pub(crate) node: Node,
    pub(crate) is_active: bool,
    /// The classes of event that can move it: none while it is inactive.
    pub(crate) listens: u64,
    /// By [`Timer`]. One that has fired, or that the state would ignore, is [`Tick::NEVER`]: that
    /// is what lets an idle file sleep through any length of time.
    pub(crate) due: [Tick; Timer::ALL.len()],
}

/// What a file can be waiting for, in the order of firing within a tick.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Timer {
    /// The moment when a level or a comparison that already holds is offered.
    Held,
    /// `DONE`
    Done,
    /// `TIMEOVER`
    Timeover,
}

impl Timer {
    /// In the order of firing. The engine and exact odds both go by this.
    pub const ALL: [Self; 3] = [Self::Held, Self::Done, Self::Timeover];

    /// The event that it fires. A held level's depends on the state.
    pub fn event(self) -> Option<EventName> {
        match self {
            Self::Held => None,
            Self::Done => Some(EventName::DONE),
            Self::Timeover => Some(EventName::TIMEOVER),
        }
    }

    /// What people call it.
    pub fn name(self) -> &'static str {
        self.event().map_or("held level", EventName::name)
    }
}

impl Machine {
    pub(crate) fn inactive(node: Node) -> Self {
        Self { node, is_active: false, listens: 0, due: [Tick::NEVER; Timer::ALL.len()] }
    }

    /// A file that enters `node` now, by an arc that keeps it `busy` for a time.
    #[inline(always)]
    pub(crate) fn entering(setup: &Setup, file: FileId, node: Node, now: Tick, busy: Tick) -> Self {
        let entry = setup.program.entry(node);
        let timeout = if entry.timeout == Tick::ZERO {
            setup.timers.timeout_ticks.ticks()
        } else {
            entry.timeout
        };
        let arm = |is_wanted, delay: Tick| if is_wanted { now + delay } else { Tick::NEVER };
        let due = [
            arm(setup.layers[file.index()].held_levels | entry.has_watches, busy),
            arm(entry.waits_for_done, busy),
            arm(entry.waits_for_timeover, timeout),
        ];
        Self { node, is_active: true, listens: entry.listens, due }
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
