//! What decides an engine's future, so that equal runs can be told and joined.

use std::hash::{Hash, Hasher};

use kennel_ir::Tick;

use crate::Engine;
use crate::engine::State;
use crate::machine::Machine;

impl Engine {
    /// Feeds `hasher` all that decides what the engine does from here on, but for its setup, the
    /// bindings that are ruled out and its dice. Deadlines count by the time left, so the present tick is no part of it.
    pub fn hash_future(&self, hasher: &mut impl Hasher) {
        let clock = self.state.timer_clock();
        self.hash_with(|due| if due == Tick::NEVER { due } else { due - clock }, hasher);
    }

    /// As [`hash_future`](Self::hash_future), but of a timer it counts only that it is running.
    pub fn hash_untimed_future(&self, hasher: &mut impl Hasher) {
        let clock = self.state.timer_clock();
        self.hash_with(
            |due| if due == Tick::NEVER { due } else { Tick((due > clock).into()) },
            hasher,
        );
    }

    /// About how many bytes a clone takes on the heap.
    pub fn footprint(&self) -> usize {
        let State { machines, own, vitals, open_weights, .. } = &self.state;
        size_of_val(&**machines)
            + size_of_val(&**own)
            + size_of_val(&*vitals.own)
            + size_of_val(&**open_weights)
    }

    fn hash_with(&self, left: impl Fn(Tick) -> Tick + Copy, hasher: &mut impl Hasher) {
        // Naming every field makes whoever adds one decide whether it belongs here.
        let State {
            now,
            machines,
            levels,
            dice,
            forced_action,
            vitals,
            offer,
            power,
            mode,
            playing,
            bare_action,
            has_host,
            raised,
            own,
            boot_rolls: _,
            drawn_ranges: _,
            open_weights: _,
            ruled_out: _,
            due: _,
            power_since: _,
            battery_event: _,
            attempts: _,
        } = &self.state;
        for &Machine { node, is_active, due } in machines {
            (node, is_active, due.map(left)).hash(hasher);
        }
        dice.forced_lengths.hash(hasher);
        (levels.kinds(), *power as u8, mode, vitals.announced).hash(hasher);
        (dice.forced, forced_action.as_ref().map(|name| (name.text(), name.key()))).hash(hasher);
        vitals.ramps.iter().for_each(|(_, ramp)| ramp.exact(*now).to_bits().hash(hasher));
        playing
            .map(|it| {
                (
                    it.file,
                    it.action,
                    it.has_begun,
                    left(it.due),
                    it.drawn.map(|it| left(self.state.timer_clock() + it)),
                )
            })
            .hash(hasher);
        vitals.own.iter().for_each(|ramp| ramp.exact(*now).to_bits().hash(hasher));
        own.hash(hasher);
        // Of a bare file's action, all that matters is whether `finish` would move a timer.
        let is_awaited = bare_action.is_some_and(|it| machines[0].due[..2].contains(&it.due));
        (is_awaited, has_host, raised.len()).hash(hasher);
        raised.iter().for_each(|it| (left(it.due), it.event, it.only).hash(hasher));
        let fields = offer.as_ref().map_or(&[][..], |it| it.event.fields());
        let offer =
            offer.as_ref().map(|it| (it.event.name, it.origin as u8, it.next_file, it.is_handled));
        (offer, fields.len()).hash(hasher);
        fields.iter().for_each(|field| (field.name, field.value.to_bits()).hash(hasher));
    }
}
