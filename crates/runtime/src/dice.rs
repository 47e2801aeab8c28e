use kennel_ir::{Draw, Tick, Weight};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The weighted draw. It is our own integer code over ChaCha8's raw output, because `rand`'s
/// samplers and seed expansion may change between versions, and a seed's trace may not.
#[derive(Clone, Debug)]
pub(crate) struct Dice {
    seed: u64,
    generator: ChaCha8Rng,
}

impl Dice {
    /// The dice of `seed`, after `rolls` rolls.
    pub(crate) fn new(seed: u64, rolls: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut generator = ChaCha8Rng::from_seed(key);
        generator.set_word_pos(rolls.into());
        Self { seed, generator }
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    pub(crate) fn rolls(&self) -> u64 {
        self.generator.get_word_pos() as u64
    }

    /// A length from a range, each as likely. It uses two rolls, since a range can be wider than one.
    pub(crate) fn length(&mut self, least: Tick, most: Tick) -> Tick {
        let (low, high) = (self.generator.next_u32(), self.generator.next_u32());
        let roll = u128::from(high) << 32 | u128::from(low);
        least + Tick(((roll * (u128::from((most - least).0) + 1)) >> 64) as u64)
    }

    /// Picks one of a pattern's arcs, in proportion to `weights`.
    ///
    /// Only a real choice uses up a roll, so adding a plain arc to a file reshuffles nothing.
    #[inline(always)]
    pub(crate) fn draw(&mut self, weights: &[Weight]) -> (usize, Draw) {
        match *weights {
            [weight] => (0, Draw { weight, total: weight, roll: None }),
            // The commonest choices each get a copy of the code with no loop.
            [_, _] => self.choose(weights),
            [_, _, _] => self.choose(weights),
            _ => self.choose(weights),
        }
    }

    #[inline(always)]
    fn choose(&mut self, weights: &[Weight]) -> (usize, Draw) {
        let (mut total, mut largest) = (0u32, 0);
        for weight in weights {
            (total, largest) = (total.saturating_add(weight.0), largest.max(weight.0));
        }
        let total = Weight(total);
        let drawn = |index: usize, roll| (index, Draw { weight: weights[index], total, roll });
        if largest == total.0 {
            return drawn(weights.iter().position(|&weight| weight == total).unwrap_or(0), None);
        }
        let roll = (u64::from(self.generator.next_u32()) * u64::from(total.0)) >> 32;
        // Counting the shares below the roll takes no branch, where a search would mispredict one.
        let (mut end, mut below) = (0, 0);
        for weight in weights {
            end += u64::from(weight.0);
            below += usize::from(end <= roll);
        }
        drawn(below, Some(Weight(roll as u32)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draws(seed: u64, weights: &[u32], count: usize) -> Vec<usize> {
        let weights: Vec<_> = weights.iter().copied().map(Weight).collect();
        let mut dice = Dice::new(seed, 0);
        (0..count).map(|_| dice.draw(&weights).0).collect()
    }

    /// With a key of zeros, ChaCha8's published stream begins 3e 00 ef 2f 89 5f 40 d6.
    #[test]
    fn rolls_are_chacha8_scaled_to_the_total() {
        let mut dice = Dice::new(0, 0);
        for word in [0x2fef_003e_u64, 0xd640_5f89] {
            let roll = dice.draw(&[Weight(5000); 2]).1.roll;
            assert_eq!(roll, Some(Weight(((word * 10_000) >> 32) as u32)));
        }
    }

    /// If this changes, so does every user's trace.
    #[test]
    fn the_sequence_of_draws_is_pinned() {
        let digits = |seed| {
            draws(seed, &[5000, 2000, 3000], 40).iter().map(usize::to_string).collect::<String>()
        };
        assert_eq!(
            [digits(0), digits(42), digits(u64::MAX)],
            [
                "0221201000001020000101100100022121022201",
                "0000001012000000000201220000210020002102",
                "0210010011010201210000200000100001012020"
            ]
        );
    }

    #[test]
    fn draws_follow_the_weights_whatever_their_sum() {
        const DRAWS: usize = 200_000;
        // Chi-squared with three degrees of freedom passes this once in a thousand.
        const CRITICAL: f64 = 16.27;
        let chi_squared = |drawn: &[usize], weights: [u32; 4]| -> f64 {
            let total = f64::from(weights.iter().sum::<u32>());
            let term = |arc: usize| {
                let expected = DRAWS as f64 * f64::from(weights[arc]) / total;
                let seen = drawn.iter().filter(|&&index| index == arc).count() as f64;
                (seen - expected).powi(2) / expected
            };
            (0..4).map(term).sum()
        };
        for weights in [[5000, 2500, 1500, 1000], [300, 300, 100, 25], [9000, 9000, 9000, 100]] {
            let drawn = draws(7, &weights, DRAWS);
            assert!(chi_squared(&drawn, weights) < CRITICAL, "{weights:?}");
            let off = [weights[0] + weights[0] / 20, weights[1], weights[2], weights[3]];
            assert!(chi_squared(&drawn, off) > CRITICAL, "the test cannot see a 5% error");
        }
    }

    #[test]
    fn an_arc_of_weight_zero_is_never_drawn() {
        let drawn = draws(1, &[0, 1, 0, 1, 0], 1000);
        assert!(drawn.iter().all(|&index| index == 1 || index == 3));
    }

    #[test]
    fn only_a_choice_uses_a_roll() {
        let mut dice = Dice::new(3, 0);
        assert_eq!((dice.draw(&[Weight(100), Weight(0)]).0, dice.rolls()), (0, 0));
        assert_eq!((dice.draw(&[Weight(9999), Weight(1)]).0, dice.rolls()), (0, 1));
    }
}
