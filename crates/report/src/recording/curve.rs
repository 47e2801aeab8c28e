use kennel_ir::Tick;

/// Of all the curves that share a [`Budget`].
pub(super) const MOST_POINTS: usize = 60_000;

/// A point of a curve that steps move. Several steps can share a tick, so it also says from which of
/// that tick's rows in the journal it holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Change<T> {
    pub(crate) row_in_tick: usize,
    pub(crate) value: T,
}

/// Keeps some curves within [`MOST_POINTS`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Budget {
    /// The curves keep one point in this many ticks; 0 while they keep all.
    pub(crate) stride: u64,
    /// How many points they have, at most.
    points: usize,
}

impl Budget {
    /// Counts new points, and widens the stride as far as it must.
    pub(super) fn spend<'a, T: PartialEq + 'a>(
        &mut self,
        points: usize,
        curves: impl Iterator<Item = &'a mut Curve<T>>,
    ) {
        self.points += points;
        if self.points < MOST_POINTS {
            return;
        }
        let mut curves = Vec::from_iter(curves);
        // The new points have not been coarsened yet, so the present stride may do.
        self.stride = self.stride.max(1);
        loop {
            curves.iter_mut().for_each(|curve| curve.coarsen(self.stride));
            // No stride can take away a curve's two ends.
            self.points = curves.iter().map(|curve| curve.0.len().saturating_sub(2)).sum();
            if self.points <= MOST_POINTS / 4 * 3 {
                return;
            }
            self.stride *= 2;
        }
    }
}

impl<T: Copy> Curve<Change<T>> {
    /// As the page reads them: each a tick, the row within that tick, and the value from there on.
    pub(crate) fn changes(&self) -> Vec<(u64, usize, T)> {
        self.0.iter().map(|(tick, change)| (tick.0, change.row_in_tick, change.value)).collect()
    }
}

/// A value over time, which holds from each point to the next. There is always a first point.
#[derive(Clone, Debug)]
pub(crate) struct Curve<T>(Vec<(Tick, T)>);

impl<T: PartialEq> Curve<T> {
    pub(crate) fn new(tick: Tick, value: T) -> Self {
        Self(vec![(tick, value)])
    }

    pub(crate) fn points(&self) -> &[(Tick, T)] {
        &self.0
    }

    pub(crate) fn push(&mut self, tick: Tick, value: T) {
        if self.0.last().is_none_or(|(_, last)| *last != value) {
            self.0.push((tick, value));
        }
    }

    /// Keeps the first point, and the last of every `stride` ticks.
    pub(crate) fn coarsen(&mut self, stride: u64) {
        let cell = |tick: Tick| tick.0.div_ceil(stride);
        let mut later = self.0.split_off(1).into_iter().peekable();
        while let Some((tick, value)) = later.next() {
            if later.peek().is_none_or(|&(next, _)| cell(next) != cell(tick)) {
                self.push(tick, value);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coarsening_keeps_both_ends_and_only_true_points() {
        let mut curve = Curve::new(Tick(1), 'a');
        (2..).zip("bbcdefg".chars()).for_each(|(tick, value)| curve.push(Tick(tick), value));
        curve.coarsen(3);
        let kept: Vec<_> = curve.points().iter().map(|&(tick, value)| (tick.0, value)).collect();
        assert_eq!(kept, [(1, 'a'), (2, 'b'), (6, 'e'), (8, 'g')]);
    }
}
