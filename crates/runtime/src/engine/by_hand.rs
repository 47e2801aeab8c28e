//! Changes that no event could make, for a debugger or a test.

use kennel_ir::{Binding, FileId, NamePattern, PatternId, Weight};

use super::Engine;
use super::turn::Turn;
use crate::Node;
use crate::machine::Machine;

impl Engine {
    /// Makes the next choice take its first arc that plays this action. A choice that has none draws
    /// as usual.
    pub fn force_action(&mut self, action: NamePattern) {
        (self.state.dice.forced, self.state.forced_action) = (None, Some(action.into()));
    }

    /// The action that [`force_action`](Self::force_action) named, until a choice comes.
    pub fn forced_action(&self) -> Option<&NamePattern> {
        self.state.forced_action.as_deref()
    }

    /// Switches these bindings off, and all others on. With every guess at a `system(N)` bound, runs
    /// that share one setup can so each try a different guess.
    #[doc(hidden)]
    pub fn rule_out(&mut self, bindings: std::sync::Arc<[Binding]>) {
        self.state.ruled_out = Some(bindings);
    }

    /// Puts an active file into one of its states, as if by an arc with no action.
    pub fn set_state(&mut self, file: FileId, node: Node) {
        if self.is_active(file) {
            let (now, busy) = (self.state.timer_clock(), self.setup.timers.no_action_ticks.ticks());
            self.state.machines[file.index()] =
                Machine::entering(&self.setup, file, node, now, busy);
            self.state.draw_timeout(&self.setup, file);
            self.state.reschedule();
        }
    }
}

impl Turn<'_> {
    /// Turns the forced action into a forced arc, if this pattern is a choice.
    #[cold]
    pub(super) fn find_forced_arc(&mut self, pattern: PatternId, weights: &[Weight]) {
        let is_choice = weights.iter().filter(|&&weight| weight != Weight::ZERO).count() > 1;
        if let Some(name) = self.state.forced_action.take_if(|_| is_choice) {
            let written = self.setup.tables().pattern(pattern);
            let is_open =
                |at: usize| written.guards_of(at).is_empty() || weights[at] != Weight::ZERO;
            let plays =
                |at: usize| written.arcs[at].action.is_some_and(|it| name.matches(it.name()));
            self.state.dice.forced = (0..weights.len()).find(|&at| is_open(at) && plays(at));
        }
    }
}
