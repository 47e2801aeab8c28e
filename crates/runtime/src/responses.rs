//! What the engine needs of a vocabulary, worked out once so that no event searches it.

use kennel_ir::{
    Counting, Effect, EventName, LevelId, NumberId, NumberKind, Sender, Symbol, ValueId, Vocabulary,
};

use crate::Anatomy;

/// What one event does, besides setting its level.
#[derive(Clone, Debug, Default)]
pub(crate) struct Response {
    /// Points added, in order.
    pub(crate) mood: Vec<(NumberId, i8)>,
    pub(crate) counters: Vec<(NumberId, Counting)>,
    /// The values that keep one of its fields.
    pub(crate) readings: Vec<(ValueId, Symbol)>,
    /// Whether its level is a posture, the dock or a fall.
    pub(crate) moves_body: bool,
    /// Whether a mode lasts while its level holds, or while it does not.
    pub(crate) moves_mode: bool,
    /// Whether a counter counts the ticks of its level.
    pub(crate) is_timed: bool,
}

/// The words that stand for parts of the body.
#[derive(Clone, Debug)]
pub(crate) struct Parts {
    pub(crate) posture: Option<LevelId>,
    pub(crate) dock: Option<LevelId>,
    pub(crate) fall: Option<LevelId>,
    /// In the order in which the body passes along them.
    pub(crate) postures: Vec<EventName>,
    pub(crate) docked_posture: Option<EventName>,
    pub(crate) battery: Option<NumberId>,
    pub(crate) tick_counters: Vec<NumberId>,
    pub(crate) tells_interruptions: bool,
    pub(crate) tells_failures: bool,
}

impl Parts {
    pub(crate) fn of(vocabulary: &Vocabulary) -> Self {
        let counts_ticks =
            |kind: &NumberKind| matches!(kind, NumberKind::Counter { counts: Counting::Ticks, .. });
        let tick_counters =
            vocabulary.counters().filter(|(_, counter)| counts_ticks(&counter.kind));
        let is_told = |event| vocabulary.event(event).from == Sender::Timer;
        let docking = vocabulary.event_that(Effect::Dock);
        Self {
            posture: vocabulary.level_that(Effect::Posture),
            dock: vocabulary.level_that(Effect::Dock),
            fall: vocabulary.level_that(Effect::Fall),
            postures: vocabulary.postures().collect(),
            docked_posture: docking.and_then(|dock| vocabulary.event(dock).leaves),
            battery: vocabulary.battery(),
            tick_counters: tick_counters.map(|(id, _)| id).collect(),
            tells_interruptions: is_told(EventName::INTERRUPTED),
            tells_failures: is_told(EventName::FAILED),
        }
    }

    /// How many moves lie between two postures.
    #[inline]
    pub(crate) fn moves(&self, from: Option<EventName>, to: Option<EventName>) -> u64 {
        if to.is_none() || to == from {
            return 0;
        }
        self.rank(from).zip(self.rank(to)).map_or(0, |(from, to)| from.abs_diff(to) as u64)
    }

    /// One move from a posture toward another, unless the body is there.
    pub(crate) fn next_posture(
        &self,
        from: Option<EventName>,
        to: Option<EventName>,
    ) -> Option<EventName> {
        let (from, to) = self.rank(from).zip(self.rank(to)).filter(|(from, to)| from != to)?;
        Some(self.postures[if to > from { from + 1 } else { from - 1 }])
    }

    fn rank(&self, posture: Option<EventName>) -> Option<usize> {
        self.postures.iter().position(|&known| Some(known) == posture)
    }
}

/// By [`EventId`](kennel_ir::EventId). The vocabulary must be using every trigger of its counters and of the feelings.
pub(crate) fn responses(
    vocabulary: &Vocabulary,
    parts: &Parts,
    anatomy: Option<&Anatomy>,
) -> Vec<Response> {
    let mut responses = vec![Response::default(); vocabulary.event_count()];
    for feeling in anatomy.iter().flat_map(|anatomy| &anatomy.feelings) {
        for id in vocabulary.matched_by(feeling.trigger) {
            responses[id.index()].mood.extend(&feeling.changes);
        }
    }
    for (value, word) in (0..).map(ValueId).zip(vocabulary.values()) {
        let Some((trigger, field)) = word.from else { continue };
        for id in vocabulary.matched_by(trigger) {
            responses[id.index()].readings.push((value, field));
        }
    }
    let mut timed = Vec::new();
    for (counter, word) in vocabulary.counters() {
        let NumberKind::Counter { on, counts } = &word.kind else { continue };
        if *counts == Counting::Ticks {
            timed.extend(on.iter().map(|&level| vocabulary.level_of(level)));
            continue;
        }
        for id in on.iter().flat_map(|&trigger| vocabulary.matched_by(trigger)) {
            let counters = &mut responses[id.index()].counters;
            counters.extend(
                (counters.last() != Some(&(counter, *counts))).then_some((counter, *counts)),
            );
        }
    }
    let modes = anatomy.iter().flat_map(|anatomy| &anatomy.mode_while);
    let of_modes = Vec::from_iter(modes.map(|&(_, level)| vocabulary.level_of(level)));
    for id in vocabulary.event_ids().filter(|&id| vocabulary[id].level_id().is_some()) {
        let (level, response) = (vocabulary[id].level_id(), &mut responses[id.index()]);
        response.moves_body = [parts.posture, parts.dock, parts.fall].contains(&level);
        response.moves_mode = of_modes.contains(&level);
        response.is_timed = timed.contains(&level);
    }
    responses
}
