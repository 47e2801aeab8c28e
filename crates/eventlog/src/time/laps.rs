//! Clocks that start again: at midnight, after 12 on a dial, or when a stopwatch reaches the hour.

use super::moment::{DAY, HOUR, Time};
use crate::options::Wrap;
use crate::record_error::{RecordError, RecordResult, quoted};

/// Counts how often a log's clock has started again.
#[derive(Clone, Debug, Default)]
pub(super) struct Laps {
    laps: Time,
    last: Option<Time>,
}

impl Laps {
    /// Turns what the clock shows into the time since its first lap began.
    ///
    /// Without a `wrap`, only a short step across midnight is certain. Any other fall that looks like
    /// a lap is a doubt, even among rows that are not `in_order`: sorting would reverse a true lap.
    pub(super) fn elapsed(
        &mut self,
        (clock, text): (Time, &str),
        wrap: Option<Wrap>,
        in_order: bool,
    ) -> RecordResult<Time> {
        let last = self.last.unwrap_or(clock);
        let fall = if last.max(clock) < DAY { last - clock } else { 0 };
        let doubt = |cause: &str, period: &str| {
            let message = format!("time goes backwards at {}, as {cause}", quoted(text));
            let hint = format!(
                "if so, add --time-wrap {period}; if a new session begins here, tell the sessions \
                 apart with --session-column; if neither, add --time-wrap never"
            );
            Err(RecordError::doubt(message, text, hint))
        };
        let period = match wrap {
            Some(Wrap::Never) => return Ok(clock),
            Some(Wrap::AfterHours(hours)) => Time::from(hours) * HOUR,
            None => DAY,
        };
        match wrap {
            // A smaller fall is a row out of order.
            Some(_) => self.laps += Time::from(fall > period / 12),
            None if fall > DAY - HOUR => self.laps += 1,
            None if -fall > DAY - HOUR && !in_order => self.laps = (self.laps - 1).max(0),
            None if fall > 2 * HOUR && last < 13 * HOUR && clock >= HOUR && !has_meridiem(text) => {
                return doubt("a 12-hour clock without AM and PM does after noon", "12h");
            }
            None if fall > 2 * HOUR && last >= DAY / 2 => {
                return doubt("a clock does after midnight", "24h");
            }
            None if fall > HOUR / 2 && last < HOUR && !has_meridiem(text) => {
                return doubt("a stopwatch does past the hour", "1h");
            }
            None => {}
        }
        self.last = Some(clock);
        Ok(self.laps * period + clock)
    }
}

/// Whether a time has AM or PM.
pub(super) fn has_meridiem(text: &str) -> bool {
    text.trim_end_matches('.').ends_with(['m', 'M'])
}
