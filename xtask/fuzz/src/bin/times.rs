//! A time on each line, under the flags that the first byte picks.
#![no_main]

use kennel_eventlog::Options;
use kennel_ir::{Tick, TimeUnit};
use strum::VariantArray;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&flags, times)) = bytes.split_first() else { return };
    let mut options = Options::default();
    let unit = TimeUnit::VARIANTS.get(usize::from(flags & 7));
    unit.into_iter().for_each(|unit| options.set("time-unit", &unit.to_string()).unwrap());
    let others =
        [("sort", ""), ("date-order", "mdy"), ("decimal-mark", "comma"), ("time-zone", "Europe/Berlin")];
    for (bit, (flag, value)) in (3..).zip(others) {
        if flags >> bit & 1 == 1 {
            options.set(flag, value).unwrap();
        }
    }

    let mut table = String::from("time\tevent\n");
    for time in String::from_utf8_lossy(times).lines() {
        if let Ok(tick) = time.parse::<Tick>() {
            assert_eq!(tick.to_string().parse(), Ok(tick));
        }
        table += &format!("{time}\tPAT\n");
    }
    kennel_fuzz::check_log(table.as_bytes(), options);
});
