use kennel_ir::Tick;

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
