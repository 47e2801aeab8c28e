//! Keeping a live dog on the real calendar, so that time away is time switched off.

use std::borrow::Cow;

use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use kennel_dog::Dog;

/// A dog whose date is this far ahead of the real one has been run fast.
const LONGEST_LEAD: SignedDuration = SignedDuration::from_mins(1);

/// The date at which a run begins. It is after the dog's last run, whatever the computer's clock
/// says, so that the dog always reboots.
pub(crate) fn start_date(dog: &Dog) -> ZonedDateTime {
    let now = ZonedDateTime::now();
    let earliest = dog.date().and_then(|date| date.checked_add(SignedDuration::from_secs(1)).ok());
    let start = earliest.map_or(now.timestamp(), |earliest| earliest.max(now.timestamp()));
    // A fixed offset reads back from a recording on any computer, with or without its time zones.
    start.to_zoned_datetime(now.offset().to_time_zone())
}

/// The dog as it is to be saved. After a fast run it would otherwise be days ahead, and not
/// notice the nights until then.
pub(super) fn dated_today(dog: &Dog) -> Cow<'_, Dog> {
    let (now, mut dog) = (Timestamp::now(), Cow::Borrowed(dog));
    if dog.date().is_some_and(|date| date.duration_since(now) > LONGEST_LEAD) {
        dog.to_mut().correct_date(now);
    }
    dog
}
