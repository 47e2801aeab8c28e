//! Numbers as spreadsheets write them: `0,5`, `1.234,5`, `1 200`, `1.5E+3`.

use std::borrow::Cow;

use crate::record_error::{RecordError, RecordResult, quoted};

/// What a number measures, which says how likely it is to have decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scale {
    /// Ticks or milliseconds, say: usually whole, and often in the thousands.
    Fine,
    Coarse,
}

/// Reads the numbers of one input. In `1,200` the mark may set off decimals or thousands, so it
/// remembers what the numbers before have shown.
#[derive(Debug, Default)]
pub(crate) struct Numbers {
    /// The decimal mark, once it is known.
    pub(crate) mark: Option<char>,
    /// The user said so, and no number can show otherwise.
    stated: bool,
    /// Spreadsheets part cells with semicolons where the comma is taken for decimals.
    semicolons: bool,
    /// Whether a tool wrote them that puts no marks between the thousands of its seconds.
    pub(crate) are_a_tools: bool,
    /// The mark that a number such as `3.300` was taken to have for decimals, for want of better.
    assumed: Option<char>,
}

impl Numbers {
    pub(crate) fn new(mark: Option<char>, semicolons: bool) -> Self {
        Self { mark, stated: mark.is_some(), semicolons, ..Self::default() }
    }

    /// The value of `text`, if it is a finite number.
    pub(crate) fn value(&mut self, text: &str) -> RecordResult<Option<f64>> {
        let plain = self.plain(text, Scale::Coarse)?;
        Ok(plain.and_then(|plain| plain.parse().ok()).filter(|value: &f64| value.is_finite()))
    }

    /// `text` as Rust would write it, if it is a number.
    pub(crate) fn plain<'a>(
        &mut self,
        text: &'a str,
        scale: Scale,
    ) -> RecordResult<Option<Cow<'a, str>>> {
        if is_digits(text) {
            return Ok(Some(text.into()));
        }
        let unsigned = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
        let (digits, exponent) =
            unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
        if !digits.chars().all(is_in_number)
            || !(exponent.is_empty() || exponent[1..].parse::<i16>().is_ok())
        {
            return Ok(None);
        }
        let mark = self.decimal_mark(digits, scale, !exponent.is_empty())?;
        let (whole, decimals) =
            mark.and_then(|mark| digits.split_once(mark)).unwrap_or((digits, ""));
        let is_number =
            (is_digits(whole) || is_grouped(whole) || (whole.is_empty() && !decimals.is_empty()))
                && (decimals.is_empty() || is_digits(decimals));
        if !is_number {
            return Ok(None);
        }
        if !self.stated && mark.is_some() && !is_grouped(digits) {
            self.mark = mark;
        }
        let mut plain = String::from(if text.starts_with(['-', '−']) { "-" } else { "" });
        plain.extend(whole.chars().filter(char::is_ascii_digit));
        plain.extend([if mark.is_some() { "." } else { "" }, decimals, exponent]);
        Ok(Some(plain.into()))
    }

    /// The mark that sets off the decimals of this number, if it has any.
    fn decimal_mark(
        &mut self,
        digits: &str,
        scale: Scale,
        has_exponent: bool,
    ) -> RecordResult<Option<char>> {
        let Some(last) = digits.chars().rfind(|c| matches!(c, '.' | ',')) else { return Ok(None) };
        if has_exponent || !is_grouped(digits) {
            return Ok(Some(last));
        }
        let is_decimal = match (self.mark, last, self.semicolons, scale) {
            (None, ..) if digits.matches(last).count() > 1 && self.assumed == Some(last) => {
                return Err(ambiguous(digits, last));
            }
            _ if digits.matches(last).count() > 1 => false,
            (Some(mark), ..) => mark == last,
            (None, '.', false, _) | (None, '.' | ',', true, Scale::Coarse) => {
                self.assumed = Some(last);
                true
            }
            (None, .., Scale::Coarse) if self.are_a_tools => true,
            _ => return Err(ambiguous(digits, last)),
        };
        Ok(is_decimal.then_some(last))
    }
}

fn ambiguous(digits: &str, mark: char) -> RecordError {
    let message = format!("in {}, the `{mark}` may set off decimals or thousands", quoted(digits));
    let hint = "name the mark for decimals with --decimal-mark point|comma";
    RecordError::doubt(message, digits, hint)
}

/// Whether `text` is a number, whichever its decimal mark.
pub(crate) fn is_number(text: &str) -> bool {
    !matches!(Numbers::default().value(text), Ok(None))
}

pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(crate) fn is_in_number(c: char) -> bool {
    c.is_ascii_digit() || matches!(c, '.' | ',' | '\'' | '’' | '_') || c.is_whitespace()
}

/// Whether one mark parts the digits into thousands.
fn is_grouped(text: &str) -> bool {
    let Some(mark) = text.chars().find(|c| !c.is_ascii_digit()) else { return false };
    let mut groups = text.split(mark);
    groups.next().is_some_and(|first| matches!(first.len(), 1..=3) && !first.starts_with('0'))
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// A plain number with its exponent worked in, exactly: `1.5e3` is `1500`.
pub(crate) fn without_exponent(plain: &str) -> Cow<'_, str> {
    let Some((digits, exponent)) = plain.split_once(['e', 'E']) else { return plain.into() };
    let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
    // Further out, any time is zero or too large all the same.
    let shift = exponent.parse::<isize>().unwrap_or(0).clamp(-99, 99);
    let zeros = "0".repeat(shift.unsigned_abs());
    let mut padded = format!("{zeros}{whole}{decimals}{zeros}");
    padded.insert((zeros.len() + whole.len()).saturating_add_signed(shift), '.');
    format!("0{padded}").trim_end_matches('0').trim_end_matches('.').to_owned().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_a_number() {
        for (text, value) in [
            ("0,5", Some(0.5)),
            ("0,125", Some(0.125)),
            ("1.200", Some(1.2)),
            ("1234,567", Some(1234.567)),
            ("1.234,5", Some(1234.5)),
            ("1,234.567", Some(1234.567)),
            ("1,234,567", Some(1_234_567.0)),
            ("1\u{a0}200", Some(1200.0)),
            ("1'200.5", Some(1200.5)),
            ("−.5", Some(-0.5)),
            ("1,500E+3", Some(1500.0)),
            ("1.2.3", None),
            ("12 34", None),
            ("1e999", None),
            ("1e", None),
            ("NaN", None),
            (".", None),
            ("", None),
        ] {
            assert_eq!(Numbers::default().value(text).unwrap(), value, "{text}");
        }
    }

    #[test]
    fn an_exponent_moves_the_point() {
        for (text, nanos) in
            [("1.5e3", 1500), ("15E-1", 1), ("1e-5", 0), ("0e1", 0), (".25e+2", 25)]
        {
            let unit = Some(kennel_ir::TimeUnit::Nanosecond);
            assert_eq!(
                kennel_ir::Tick::parse_nanos(&without_exponent(text), unit),
                Ok(nanos),
                "{text}"
            );
        }
    }
}
