//! Where a run falls in a dog's life: time spent off, and dates.

use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use kennel_ir::{Effect, Tick};
use kennel_text::Diagnostic;

use super::Dog;

impl Dog {
    /// Places a whole dog's run in its life, before any of it is played.
    ///
    /// With `after`, the dog was off for that long, and reboots in tick 0. `date` is that of tick 0,
    /// and implies `after` if the dog knows the date of its last run.
    pub fn resume(
        &mut self,
        after: Option<Tick>,
        date: Option<&ZonedDateTime>,
    ) -> Result<(), Diagnostic> {
        if self.life.is_none() || self.has_begun {
            return Ok(());
        }
        let after = match (after, self.date.zip(date)) {
            (None, Some((saved, date))) => gap(saved, date.timestamp())?,
            _ => after,
        };
        if let Some(after) = after {
            self.switch(Effect::SwitchOff, &mut |_, _| {});
            while self.work(kennel_runtime::Engine::step) {}
            self.publish(&mut |_, _| {});
            self.origin += after;
            self.boot_at = self.origin;
            self.date = self.date.and_then(|date| later(date, after));
        }
        if let Some((life, date)) = self.life.as_mut().zip(date) {
            let since_1970 = date.datetime().duration_since(jiff::civil::date(1970, 1, 1).into());
            let (ticks, day) = (since_1970.as_millis().div_euclid(100), i128::from(Tick::DAY.0));
            life.growth.set_date(
                self.origin,
                ticks.div_euclid(day) as i32,
                Tick(ticks.rem_euclid(day) as u64),
            );
            self.date = Some(date.timestamp());
        }
        Ok(())
    }

    /// Before its run has begun, lets a log of any date follow at once.
    pub fn forget_date(&mut self) {
        self.date = self.date.filter(|_| self.has_begun);
    }

    /// The date of the present tick, once a run has had dates.
    pub fn date(&self) -> Option<Timestamp> {
        later(self.date?, self.now())
    }

    /// Says that the present tick has this date, for a run that was faster than the calendar. It
    /// changes only the time for which the dog will have been off when it is next resumed.
    pub fn correct_date(&mut self, date: Timestamp) {
        let elapsed = SignedDuration::from_millis(self.now().0 as i64 * 100);
        self.date = date.checked_sub(elapsed).ok();
    }
}

pub(crate) fn later(date: Timestamp, ticks: Tick) -> Option<Timestamp> {
    date.checked_add(SignedDuration::from_millis(i64::try_from(ticks.0).ok()?.checked_mul(100)?))
        .ok()
}

/// How long a dog was off, if it was saved just before `saved` and goes on at `date`.
fn gap(saved: Timestamp, date: Timestamp) -> Result<Option<Tick>, Diagnostic> {
    // Division toward zero lets a log begin within the tick in which the last one ended.
    match date.duration_since(saved).as_millis() / 100 {
        -1 | 0 => Ok(None),
        ticks @ 1.. => Ok(Some(Tick(ticks as u64))),
        _ => {
            let message = format!("this log begins at {date}, but the dog has lived until {saved}");
            let hint = "replay its logs in order of date, or say with --after how long it was off";
            Err(Diagnostic::error(message).hint(hint))
        }
    }
}
