//! Starting the timers that a restored file has come to wait for since it was saved.
//!
//! A timer that is not running has either fired to no effect, or had nothing waiting for it. A
//! snapshot tells the two apart by listing the conditions that have had their turn.

use std::collections::BTreeMap;

use kennel_ir::{FileId, Tick, Trigger};

use crate::chooser::Lent;
use crate::engine::State;
use crate::machine::Machine;
use crate::{Node, Setup, Timer};

/// For each timer that has fired in a file's present state, the conditions that it was offered to.
pub(crate) type Spent = BTreeMap<Timer, Vec<String>>;

/// One way in which a state can react to a timer.
struct Listener {
    condition: String,
    is_guarded: bool,
}

fn listeners(setup: &Setup, file: FileId, node: Node, timer: Timer) -> Vec<Listener> {
    let program = &setup.program;
    let vocabulary = setup.vocabulary();
    let hears = |trigger: &Trigger| match timer.event() {
        Some(event) => trigger.base() == event.into(),
        None => setup.layer(file).held_levels && vocabulary.level_of(trigger.base()).is_some(),
    };
    let mut listeners = Vec::new();
    for pattern in program.patterns(node).filter(|&pattern| program.is_live(pattern)) {
        for trigger in program.triggers(pattern).filter(hears) {
            let guards =
                String::from_iter(program.guards(pattern).map(|guard| format!(" and {guard}")));
            let is_guarded = !guards.is_empty();
            listeners.push(Listener { condition: format!("{trigger}{guards}"), is_guarded });
        }
    }
    listeners
}

impl State {
    pub(crate) fn spent(&self, setup: &Setup, file: FileId) -> Spent {
        let Machine { node, is_active, due, .. } = self.machines[file.index()];
        let mut spent = Spent::new();
        for (timer, due) in Timer::ALL.into_iter().zip(due) {
            if is_active && due == Tick::NEVER {
                for listener in listeners(setup, file, node, timer) {
                    spent.entry(timer).or_default().push(listener.condition);
                }
            }
        }
        spent
    }

    /// Starts each stopped timer that has a new listener, as if the file had just entered its state.
    pub(crate) fn rearm(
        &mut self,
        setup: &Setup,
        file: FileId,
        spent: &Spent,
        is_spent_unknown: bool,
        mut chooser: Lent<'_>,
    ) {
        let is_new = |timer, listener: &Listener| match spent.get(&timer) {
            // An earlier kennel stopped a timeout whose guards had failed.
            _ if timer == Timer::Timeover && listener.is_guarded => true,
            Some(conditions) => !conditions.contains(&listener.condition),
            None => !(is_spent_unknown && listener.is_guarded),
        };
        let Machine { node, due, .. } = self.machines[file.index()];
        let busy = self.action_left(setup, file).unwrap_or(setup.timers.no_action_ticks.ticks());
        let fresh = setup.deadlines(file, node, self.timer_clock(), busy);
        for timer in Timer::ALL.into_iter().filter(|&timer| due[timer as usize] == Tick::NEVER) {
            let has_event = timer != Timer::Held || setup.program.held(node, self).is_some();
            let listeners = listeners(setup, file, node, timer);
            if has_event && listeners.iter().any(|listener| is_new(timer, listener)) {
                self.machines.set_due(file, timer, fresh[timer as usize]);
                if timer == Timer::Timeover {
                    self.draw_timeout(setup, file, chooser.as_deref_mut());
                }
            }
        }
    }

    /// The time until the action that a file is playing ends, with any moves that come before it.
    pub(crate) fn action_left(&self, setup: &Setup, file: FileId) -> Option<Tick> {
        let playing = self.playing.or(self.bare_action).filter(|playing| playing.file == file)?;
        let left = playing.due - self.timer_clock();
        let Some(anatomy) = setup.anatomy().filter(|_| !playing.has_begun) else {
            return Some(left);
        };
        let spec = anatomy.catalog.get(playing.action);
        let moves = setup.parts.moves(self.stance.posture, spec.posture);
        let later_moves = Tick(moves.saturating_sub(1) * anatomy.body.posture_ticks.ticks().0);
        let host_timeout = spec.host_timeout.filter(|_| self.has_host);
        Some(left + later_moves + host_timeout.or(playing.drawn).unwrap_or(spec.ticks))
    }
}
