//! A time on each line, under the flags that the first byte picks.
#![no_main]

use kennel_eventlog::{DateOrder, DecimalMark, Options};
use kennel_ir::{Tick, TimeUnit};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&flags, times)) = bytes.split_first() else { return };
    let mut options = Options::default();
    options.time_unit = TimeUnit::ALL.get(usize::from(flags & 7)).copied();
    options.sort = flags & 8 != 0;
    options.date_order = (flags & 16 != 0).then_some(DateOrder::MonthFirst);
    options.decimal_mark = (flags & 32 != 0).then_some(DecimalMark::Comma);
    options.time_zone =
        jiff::tz::TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").ok().filter(|_| flags & 64 != 0);

    let mut table = String::from("time\tevent\n");
    for time in String::from_utf8_lossy(times).lines() {
        if let Ok(tick) = time.parse::<Tick>() {
            assert_eq!(tick.to_string().parse(), Ok(tick));
        }
        table += &format!("{time}\tPAT\n");
    }
    kennel_fuzz::check_log(table.as_bytes(), options);
});
