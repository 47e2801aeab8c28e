//! One set of learned weights: a pet's own, or those of one word. All times here are running time.

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::sync::Arc;

use kennel_ir::{ArcId, PatternId, Tables, Tick, Weight};

use super::anchors::{Anchor, Anchors};
use super::arithmetic::{Nudge, Siblings, fade, give_back};
use super::set_aside::Shelf;
use super::settings::LearningSettings;

#[derive(Clone, Debug)]
pub(super) struct Learned {
    /// By [`ArcId`].
    pub(super) weights: Vec<Weight>,
    pub(super) anchors: Anchors,
    pub(super) shelf: Arc<Shelf>,
    /// By [`ArcId`]. The tables have them too, but scattered over far more memory.
    pub(super) instincts: Arc<[Weight]>,
    floor: Weight,
}

impl Learned {
    /// The weights that the files give.
    pub(super) fn new(tables: &Tables, settings: &LearningSettings) -> Self {
        Self {
            weights: tables.weights(),
            anchors: Anchors::default(),
            shelf: Arc::default(),
            instincts: tables.arcs().map(|arc| arc.instinct).collect(),
            floor: settings.floor_percent,
        }
    }

    pub(super) fn siblings(&self, tables: &Tables, pattern: PatternId) -> Siblings<'_> {
        Siblings { instincts: &self.instincts[tables.arc_range(pattern)], floor: self.floor }
    }

    /// Returns the weight before and after of an arc, which must have an instinct. If it `spares_guarded`
    /// arcs, only those take part that were certainly open beside it, unless that leaves none.
    pub(super) fn teach(
        &mut self,
        tables: &Tables,
        (pattern, arc): (PatternId, ArcId),
        nudge: Nudge,
        spares_guarded: bool,
        trained_at: Tick,
    ) -> (Weight, Weight) {
        let range = tables.arc_range(pattern);
        let chosen = arc.index() - range.start;
        let instincts = &self.instincts[range.clone()];
        let open = spares_guarded
            .then(|| instincts_beside(&tables.pattern(pattern).arcs, chosen))
            .flatten();
        let siblings =
            Siblings { instincts: open.as_deref().unwrap_or(instincts), floor: self.floor };
        let weights = &mut self.weights[range];
        let before = weights[chosen];
        if let Nudge::Praise { others: rate @ Weight(1..), .. } = nudge {
            give_back(&tables.pattern(pattern).arcs, weights, rate, |at| at != chosen);
        }
        siblings.nudge(weights, chosen, nudge);
        // A touch that can move nothing further still keeps the training fresh.
        self.anchors.set(tables, Anchor { pattern, trained_at, weights });
        (before, weights[chosen])
    }

    /// Takes back a little of what an arc has gained. That is no lesson, so it puts off no fading.
    pub(super) fn discourage(
        &mut self,
        tables: &Tables,
        (pattern, arc): (PatternId, ArcId),
        settings: &LearningSettings,
        now: Tick,
    ) {
        let Some((trained_at, trained)) = self.anchors.get_mut(tables, pattern) else { return };
        let (arcs, range) = (&tables.pattern(pattern).arcs, tables.arc_range(pattern));
        give_back(arcs, trained, settings.unanswered_percent, |at| range.start + at == arc.index());
        let faded = settings.faded(whole_hour(now) - trained_at);
        fade(arcs, trained, faded, &mut self.weights[range]);
    }

    /// Sets one weight as if it had been learned. The pattern's other arcs share the rest of its
    /// total. An error gives the weights that the arc can have.
    pub(super) fn set(
        &mut self,
        tables: &Tables,
        arc: ArcId,
        weight: Weight,
        trained_at: Tick,
    ) -> Result<(), RangeInclusive<Weight>> {
        let pattern = tables.pattern_of(arc);
        let range = tables.arc_range(pattern);
        let siblings = Siblings { instincts: &self.instincts[range.clone()], floor: self.floor };
        let (chosen, weights) = (arc.index() - range.start, &mut self.weights[range]);
        siblings.set(&tables.pattern(pattern).arcs, weights, chosen, weight)?;
        self.anchors.set(tables, Anchor { pattern, trained_at, weights });
        Ok(())
    }

    /// Lets trained weights drift toward those of their file. Returns whether any is left to forget.
    pub(super) fn fade(&mut self, tables: &Tables, settings: &LearningSettings, now: Tick) -> bool {
        let mut is_left = false;
        for Anchor { pattern, trained_at, weights } in self.anchors.iter(tables) {
            let (part, whole) = settings.faded(whole_hour(now) - trained_at);
            let into = &mut self.weights[tables.arc_range(pattern)];
            fade(&tables.pattern(pattern).arcs, weights, (part, whole), into);
            is_left |= part < whole;
        }
        is_left
    }

    pub(super) fn hash(&self, tables: &Tables, hasher: &mut impl Hasher) {
        self.anchors.iter(tables).for_each(|anchor| anchor.hash(hasher));
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.weights) + self.anchors.bytes()
    }
}

/// The instincts, with 0 for each arc that has a guard which `chosen` lacks; `None` if that is every other.
fn instincts_beside(arcs: &[kennel_ir::Arc], chosen: usize) -> Option<Vec<Weight>> {
    let was_open =
        |arc: &kennel_ir::Arc| arc.guards.iter().all(|guard| arcs[chosen].guards.contains(guard));
    let instincts = Vec::from_iter(
        arcs.iter().map(|arc| if was_open(arc) { arc.instinct } else { Weight::ZERO }),
    );
    (instincts.iter().filter(|&&instinct| instinct != Weight::ZERO).count() > 1)
        .then_some(instincts)
}

pub(super) fn whole_hour(time: Tick) -> Tick {
    Tick(time.0 - time.0 % Tick::HOUR.0)
}
