use kennel_ir::{PatternId, Tables, Tick, Weight};

/// Each trained pattern's weights as its last lesson left them. Rounded decay does not compose, so
/// drift is always worked out from here.
///
/// They are plain arrays, so that a lesson neither searches nor allocates, and are empty until the first.
#[derive(Clone, Debug, Default)]
pub(super) struct Anchors {
    /// By [`PatternId`], in running time.
    trained_at: Vec<Tick>,
    /// By [`ArcId`](kennel_ir::ArcId).
    weights: Vec<Weight>,
}

#[derive(Clone, Copy, Hash)]
pub(super) struct Anchor<'a> {
    pub(super) pattern: PatternId,
    pub(super) trained_at: Tick,
    pub(super) weights: &'a [Weight],
}

impl Anchors {
    #[inline]
    pub(super) fn set(&mut self, tables: &Tables, anchor: Anchor<'_>) {
        if self.trained_at.is_empty() {
            self.trained_at = vec![Tick::NEVER; tables.patterns().len()];
            self.weights = tables.weights();
        }
        self.trained_at[anchor.pattern.index()] = anchor.trained_at;
        self.weights[tables.arc_range(anchor.pattern)].copy_from_slice(anchor.weights);
    }

    pub(super) fn remove(&mut self, pattern: PatternId) {
        self.trained_at[pattern.index()] = Tick::NEVER;
    }

    pub(super) fn is_empty(&self) -> bool {
        self.trained_at.is_empty()
    }

    pub(super) fn has(&self, pattern: PatternId) -> bool {
        self.trained_at.get(pattern.index()).is_some_and(|&tick| tick != Tick::NEVER)
    }

    /// When a pattern had its last lesson, and its weights to change without another.
    pub(super) fn get_mut(
        &mut self,
        tables: &Tables,
        pattern: PatternId,
    ) -> Option<(Tick, &mut [Weight])> {
        self.has(pattern).then(|| {
            (self.trained_at[pattern.index()], &mut self.weights[tables.arc_range(pattern)])
        })
    }

    pub(super) fn iter<'a>(&'a self, tables: &'a Tables) -> impl Iterator<Item = Anchor<'a>> {
        let trained = tables.patterns().zip(&self.trained_at).filter(|(_, at)| **at != Tick::NEVER);
        trained.map(|(pattern, &trained_at)| Anchor {
            pattern,
            trained_at,
            weights: &self.weights[tables.arc_range(pattern)],
        })
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.trained_at) + size_of_val(&*self.weights)
    }
}
