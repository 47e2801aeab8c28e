//! Data in the form in which a page carries it. `record.js` reads it back.

use serde::Serialize;

/// After this many, nothing is left to halve.
const MOST_HALVINGS: u32 = 20;

/// JSON that is safe inside a `<script>` element, which only a `<` could end.
pub(super) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("page data has plain keys").replace('<', "\\u003c")
}

/// Asks `make` for a part of the page, with its detail halved ever more often until it fits.
pub(super) fn fit<T: Serialize>(most_bytes: usize, make: impl Fn(u32) -> T) -> (T, String) {
    let mut halvings = 0;
    loop {
        let part = make(halvings);
        let text = json(&part);
        if text.len() <= most_bytes || halvings == MOST_HALVINGS {
            return (part, text);
        }
        halvings += 1;
    }
}

/// Whole numbers, as in a source map: five bits to a base-64 digit, whose sixth says that more follow.
#[derive(Default, Serialize)]
pub(super) struct Packed(String);

impl Packed {
    pub(super) fn push(&mut self, mut number: u64) {
        const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        while number >= 32 {
            self.0.push(DIGITS[32 + (number % 32) as usize].into());
            number /= 32;
        }
        self.0.push(DIGITS[number as usize].into());
    }

    /// 0, -1, 1, -2 and so on become 0, 1, 2, 3.
    pub(super) fn push_signed(&mut self, number: i64) {
        self.push(((number << 1) ^ (number >> 63)) as u64);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_pack_into_few_digits() {
        let mut packed = Packed::default();
        [0, 31, 32, 1024].into_iter().for_each(|number| packed.push(number));
        [-1, 1, -17].into_iter().for_each(|number| packed.push_signed(number));
        assert_eq!(packed.0, "AfgBggBBChB");
    }

    #[test]
    fn a_part_is_measured_as_the_page_will_hold_it() {
        let (part, text) = fit(100, |halvings| "<".repeat(64 >> halvings));
        assert_eq!((part.len(), text.contains('<')), (16, false));
    }
}
