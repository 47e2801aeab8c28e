use std::ops::{Index, IndexMut};

named_enum! {
    /// An inner quantity from 0 to 100 that guards can read: six emotions, five instincts and the battery.
    Gauge, "an emotion, an instinct or `battery`", {
        Joy = "joy",
        Sadness = "sadness",
        Anger = "anger",
        Surprise = "surprise",
        Fear = "fear",
        Discontent = "discontent",
        Love = "love",
        Curiosity = "curiosity",
        Movement = "movement",
        Hunger = "hunger",
        Sleep = "sleep",
        Battery = "battery",
    }
}

impl Gauge {
    /// The emotions and the instincts: all but the battery.
    pub const MOOD: &[Self] = Self::ALL.split_at(Self::Battery as usize).0;
    /// The six emotions.
    pub const EMOTIONS: &[Self] = Self::MOOD.split_at(Self::Love as usize).0;
    /// The five instincts.
    pub const INSTINCTS: &[Self] = Self::MOOD.split_at(Self::Love as usize).1;
}

/// One value for each [`Gauge`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Gauges<T>([T; Gauge::ALL.len()]);

impl<T> Gauges<T> {
    /// Asks `value` for each gauge.
    #[inline]
    pub fn from_fn(mut value: impl FnMut(Gauge) -> T) -> Self {
        Self(std::array::from_fn(|index| value(Gauge::ALL[index])))
    }

    /// Each gauge with its value.
    pub fn iter(&self) -> impl Iterator<Item = (Gauge, &T)> {
        Gauge::ALL.iter().copied().zip(&self.0)
    }
}

impl<T> Index<Gauge> for Gauges<T> {
    type Output = T;

    #[inline]
    fn index(&self, gauge: Gauge) -> &T {
        &self.0[gauge as usize]
    }
}

impl<T> IndexMut<Gauge> for Gauges<T> {
    #[inline]
    fn index_mut(&mut self, gauge: Gauge) -> &mut T {
        &mut self.0[gauge as usize]
    }
}
