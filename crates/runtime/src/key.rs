//! What decides an engine's future, so that equal runs can be told and joined.

use std::hash::{Hash, Hasher};

use kennel_ir::{EventName, Tick};

use crate::engine::{Round, State};
use crate::machine::Machine;
use crate::ramp::Ramp;
use crate::{Engine, Playing};

impl Engine {
    /// Feeds `hasher` all that decides what the engine does from here on, but for its setup and
    /// its dice. Deadlines count by the time left, and counters only if a guard reads them.
    pub fn hash_future(&self, hasher: &mut impl Hasher) {
        self.hash_with(true, hasher);
    }

    /// As [`hash_future`](Self::hash_future), but of a timer it counts only that it is running.
    pub fn hash_untimed_future(&self, hasher: &mut impl Hasher) {
        self.hash_with(false, hasher);
    }

    /// About how many bytes a clone takes on the heap.
    pub fn footprint(&self) -> usize {
        self.state.machines.footprint()
            + self.vocabulary().numbers().len() * size_of::<Ramp>()
            + size_of_val(self.values())
    }

    fn hash_with(&self, is_timed: bool, hasher: &mut impl Hasher) {
        let clock = self.state.timer_clock();
        let left = |due: Tick| match due {
            Tick::NEVER => due,
            _ if is_timed => due - clock,
            _ => Tick((due > clock).into()),
        };
        // Naming every field makes whoever adds one decide whether it belongs here.
        let State {
            now,
            machines,
            levels,
            gauges,
            counters,
            values,
            watching,
            sequences,
            last_action_id: _,
            body_action_id: _,
            round,
            power,
            mode,
            playing,
            bare_action,
            has_host,
            raised,
            stance: _,
            dice: _,
            boot_rolls: _,
            due: _,
            power_since: _,
            battery_event: _,
        } = &self.state;
        for &Machine { node, is_active, due, listens: _ } in machines.iter() {
            (node, is_active, due.map(left)).hash(hasher);
        }
        (levels, power, mode, gauges.announced).hash(hasher);
        gauges.ramps.iter().for_each(|ramp| ramp.exact(*now).to_bits().hash(hasher));
        let read_counters = &self.setup.program.read_counters;
        read_counters.iter().for_each(|&id| counters.get(id, *now).hash(hasher));
        values.iter().for_each(|value| value.to_bits().hash(hasher));
        (&watching.truths, &watching.fired, watching.due <= *now).hash(hasher);
        sequences.iter().for_each(|rest| (rest.file, &rest.actions, left(rest.due)).hash(hasher));
        let body = playing.map(|Playing { file, action, has_begun, due, drawn }| {
            (file, action, has_begun, left(due), drawn.map(|length| left(clock + length)))
        });
        // Of a bare file's action, it matters whether `finish` would move a timer.
        let is_awaited =
            bare_action.is_some_and(|action| machines[0].due[..2].contains(&action.due));
        // If the file waits for `FAILED`, so does how long the action can still fail.
        let hears_failure =
            self.setup.program.class(self.vocabulary().event_id(EventName::FAILED)) != 0;
        let can_fail = bare_action.filter(|action| hears_failure && action.due > *now);
        (body, is_awaited, can_fail.map(|action| left(action.due)), has_host, raised.len())
            .hash(hasher);
        raised.iter().for_each(|raised| (left(raised.due), raised.event, raised.only).hash(hasher));
        let round =
            round.as_ref().map(|Round { event, origin, next_file, is_handled, switch, .. }| {
                (event.name, &event.fields, origin, next_file, is_handled, switch)
            });
        round.hash(hasher);
    }
}
