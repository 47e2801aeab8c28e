use kennel_ir::TimeUnit;

const HOUR: u128 = 3600 * TimeUnit::Second.nanos() as u128;
const DAY: u128 = 24 * HOUR;

/// Counts the days of a log whose clock times start again at midnight.
#[derive(Clone, Debug, Default)]
pub(super) struct Midnights {
    days: u128,
    last: Option<u128>,
}

/// What the clock did between two events.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Turn {
    Plain,
    /// It fell by over twelve hours, but too far from midnight to be sure why.
    Doubtful,
}

impl Midnights {
    /// Turns nanoseconds on the clock into nanoseconds since the first day began.
    ///
    /// In a log that is `in_order`, a fall of over twelve hours can only be the next day. In one that
    /// is not, it has to be a short step across midnight.
    pub(super) fn elapsed(&mut self, clock: u128, in_order: bool) -> (u128, Turn) {
        let mut turn = Turn::Plain;
        if let Some(last) = self.last.replace(clock).filter(|&last| last.max(clock) < DAY) {
            if last > clock + DAY - HOUR {
                self.days += 1;
            } else if last > clock + DAY / 2 {
                self.days += u128::from(in_order);
                turn = Turn::Doubtful;
            } else if clock > last + DAY - HOUR && !in_order {
                self.days = self.days.saturating_sub(1);
            }
        }
        (self.days * DAY + clock, turn)
    }
}
