//! Comparisons that are triggers.
//!
//! They are looked at whenever something that they could read has changed, and in each tick in which
//! a gauge of theirs comes to another whole point. So an idle pet still sleeps, and misses nothing.

use kennel_ir::{FileId, Origin, StepKind, Tick};
use serde::{Deserialize, Serialize};

use super::State;
use super::turn::Turn;
use crate::program::Watch;
use crate::{Node, Setup};

/// How a comparison stood when it was last looked at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Truth {
    #[default]
    False,
    /// It is false for want of a finite number, which has been reported.
    NotFinite,
    /// It has held since its state was entered, and is to be offered just before `DONE`.
    Held,
    /// It has been offered since it became true.
    Offered,
}

impl Truth {
    fn is_false(self) -> bool {
        matches!(self, Self::False | Self::NotFinite)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Watching {
    /// By [`Watch::id`]. That of a comparison of a state which its file is not in is false.
    pub(crate) truths: Vec<Truth>,
    /// When to look next.
    pub(crate) due: Tick,
    /// Those that have fired since all was last at rest. Two comparisons that make each other true
    /// would else do so for ever within one tick.
    pub(crate) fired: Vec<usize>,
}

impl Watching {
    pub(crate) fn new(setup: &Setup) -> Self {
        let truths = vec![Truth::False; setup.program.all_watches.len()];
        Self { truths, due: Tick::NEVER, fired: Vec::new() }
    }
}

impl State {
    /// Call when something has changed that a comparison could read.
    pub(crate) fn look_again(&mut self) {
        if !self.watching.truths.is_empty() {
            self.watching.due = self.now;
        }
    }

    /// Follows a file's entry into its present state. The comparisons in `rising` became true just
    /// before, and are still to fire at once.
    pub(crate) fn start_watching(
        &mut self,
        setup: &Setup,
        file: FileId,
        left: Node,
        rising: &[usize],
    ) {
        let program = &setup.program;
        program.watches(left).for_each(|watch| self.watching.truths[watch.id] = Truth::False);
        for watch in self.watches(setup, file) {
            if program.watch_holds(watch, self) && !rising.contains(&watch.id) {
                self.watching.truths[watch.id] = Truth::Held;
            }
        }
        self.look_again();
    }

    pub(crate) fn watches<'a>(
        &self,
        setup: &'a Setup,
        file: FileId,
    ) -> impl Iterator<Item = &'a Watch> + use<'a> {
        let machine = self.machines[file.index()];
        setup.program.watches(machine.node).filter(move |_| machine.is_active)
    }

    /// The comparisons of a file that have become true, and are yet to be offered.
    pub(super) fn rising(&self, setup: &Setup, file: FileId) -> Vec<usize> {
        let is_rising = |watch: &&Watch| {
            self.watching.truths[watch.id].is_false() && setup.program.watch_holds(watch, self)
        };
        self.watches(setup, file).filter(is_rising).map(|watch| watch.id).collect()
    }

    /// The next tick in which time alone changes a number that a comparison reads.
    fn next_change(&self, watch: &Watch) -> Tick {
        let change = |&id: &kennel_ir::NumberId| match self.gauges.ramps.get(id.index()) {
            Some(gauge) => gauge.next_point(self.now),
            None if self.counters.is_ticking(id) => self.now + Tick(1),
            None => Tick::NEVER,
        };
        watch.numbers.iter().map(change).fold(Tick::NEVER, Tick::min)
    }
}

impl Turn<'_> {
    /// Offers the first comparison that has become true. Returns whether its file moved.
    #[cold]
    pub(super) fn look(&mut self) -> bool {
        let (setup, mut due, mut first) = (self.setup, Tick::NEVER, None);
        for (file, _) in setup.tables().files() {
            for watch in self.state.watches(setup, file) {
                due = due.min(self.state.next_change(watch));
                if !setup.program.watch_holds(watch, self.state) {
                    self.note_false(file, watch);
                } else if self.state.watching.truths[watch.id].is_false() {
                    match self.state.watching.fired.contains(&watch.id) {
                        true => due = self.state.now + Tick(1),
                        false => first = first.or(Some((file, watch))),
                    }
                }
            }
        }
        let Some((file, watch)) = first else {
            self.state.watching.due = due;
            self.state.watching.fired.clear();
            return false;
        };
        self.state.watching.fired.push(watch.id);
        self.offer_comparison(file, watch, Origin::Comparison)
    }

    /// Says so once when a comparison comes to give no finite number, however often it is looked at.
    fn note_false(&mut self, file: FileId, watch: &Watch) {
        let found = self.setup.program.not_finite(watch.pattern, &watch.event.into(), self.state);
        let truth = if found.is_empty() { Truth::False } else { Truth::NotFinite };
        if std::mem::replace(&mut self.state.watching.truths[watch.id], truth) != truth {
            for (formula, line) in found {
                self.record(|| StepKind::NotFinite { file, line, formula, name: None });
            }
        }
    }

    /// Offers a comparison that has held since a file entered its state, if there is one. Returns
    /// whether the file moved.
    pub(super) fn offer_held_comparison(&mut self, file: FileId) -> Option<bool> {
        let mut watches = self.state.watches(self.setup, file);
        let watch = watches.find(|watch| self.state.watching.truths[watch.id] == Truth::Held)?;
        Some(self.offer_comparison(file, watch, Origin::Held))
    }

    fn offer_comparison(&mut self, file: FileId, watch: &Watch, origin: Origin) -> bool {
        // Patterns of one comparison share its one offer, as they would an event.
        for other in self.state.watches(self.setup, file).filter(|other| other.event == watch.event)
        {
            if other.id == watch.id || self.setup.program.watch_holds(other, self.state) {
                self.state.watching.truths[other.id] = Truth::Offered;
            }
        }
        self.offer_own(file, watch.event, origin)
    }
}
