//! The replay of a bare file, by the short cut of a [`PlainEngine`].

use kennel_ir::{Power, Step, StepKind, Tick, TimedEvent};
use kennel_learning::Trainer;
use kennel_pack::Repertoire;
use kennel_runtime::PlainEngine;

use super::Dog;
use super::running::teach;

impl Dog {
    /// Plays events for as long as the engine's short cut will do, and returns the others.
    #[inline(always)]
    pub(super) fn play_plain<'a>(
        &mut self,
        events: &'a [TimedEvent],
        observer: &mut impl FnMut(&Step, &Repertoire),
    ) -> &'a [TimedEvent] {
        let Self { repertoire, engine, trainer, steering: None, origin: Tick::ZERO, .. } = self
        else {
            return events;
        };
        let Some(engine) = engine.as_plain().filter(|_| repertoire.unbound.is_empty()) else {
            return events;
        };
        let count = hot_loop(engine, trainer, repertoire, events, observer);
        (self.events, self.has_begun) = (self.events + count as u64, self.has_begun || count > 0);
        &events[count..]
    }
}

/// Returns how many of the events it has played.
#[inline(never)]
fn hot_loop(
    mut engine: PlainEngine<'_>,
    trainer: &mut Trainer,
    repertoire: &Repertoire,
    events: &[TimedEvent],
    observer: &mut impl FnMut(&Step, &Repertoire),
) -> usize {
    let (tables, vocabulary) = (repertoire.tables(), &**repertoire.vocabulary());
    let mut limit = trainer.next_deadline();
    for (count, TimedEvent { tick, event }) in events.iter().enumerate() {
        let id = vocabulary.event_id(event.name);
        let is_plain = event.fields == Default::default() && !vocabulary[id].renames();
        let Some(tick) = is_plain.then(|| engine.enter(*tick, limit)).flatten() else {
            return count;
        };
        if let Some(feedback) = vocabulary[id].teaches {
            teach(trainer, repertoire, (tick, tick), (event.name, feedback), observer);
            limit = trainer.next_deadline();
        }
        trainer.hear(tables, event.name);
        if let Some(kind) = engine.sense(event, id) {
            observer(&Step { tick, kind }, repertoire);
        }
        if let Some(transition) = engine.offer(event, id, trainer.weights()) {
            let step = Step { tick, kind: StepKind::Transition(transition) };
            trainer.observe(&step, tables, vocabulary, None);
            observer(&step, repertoire);
            // It has no fields to free, which the compiler cannot see.
            std::mem::forget(step);
        } else {
            let kind = StepKind::Ignored { event: event.name, power: Power::Running };
            let step = Step { tick, kind };
            observer(&step, repertoire);
            std::mem::forget(step);
        }
    }
    events.len()
}
