use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// An owner's whims. Like the dog's draws, they are whole-number code over ChaCha8's raw output.
pub(crate) struct Dice(ChaCha8Rng);

impl Dice {
    /// The dog with this seed has stream 0, so owners begin at 1.
    pub(crate) fn new(seed: u64, owner: u64) -> Self {
        let key = [seed.to_le_bytes(), [0; 8], [0; 8], [0; 8]];
        let mut generator = ChaCha8Rng::from_seed(std::array::from_fn(|at| key[at / 8][at % 8]));
        generator.set_stream(owner + 1);
        Self(generator)
    }

    /// A number in `0..end`, where `end` is at most 2^32.
    pub(crate) fn below(&mut self, end: u64) -> u64 {
        (u64::from(self.0.next_u32()) * end) >> 32
    }
}
