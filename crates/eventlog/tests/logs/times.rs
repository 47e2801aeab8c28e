use jiff::tz::TimeZone;
use kennel_eventlog::{DateOrder, Log, Options};
use kennel_ir::TimeUnit;

use crate::{Outcome, input, options, read, read_with};

/// Reads these times, each with a `PAT`, and leaves only the ticks.
fn ticks(times: &[&str], options: &Options) -> Outcome {
    let outcome =
        read_with(times.iter().map(|time| format!("{time} PAT\n")).collect::<String>(), options);
    Outcome { events: outcome.events.replace(" PAT", "").replace(';', ""), ..outcome }
}

fn plain(times: &[&str]) -> Outcome {
    ticks(times, &Options::default())
}

fn in_unit(unit: TimeUnit) -> Options {
    options(|o| o.time_unit = Some(unit))
}

/// As a rule and not a name, so that the tests need no database of zones.
fn berlin() -> Options {
    options(|o| o.time_zone = TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").ok())
}

#[test]
fn lengths_of_time() {
    plain(&["0.3s", "12", "2500ms", "00:01:10,5", "2m", "1h 30m", "1 day, 0:00:01", "2d"])
        .is("3 12 25 705 1200 54000 864010 1728000");
    plain(&["00:01.5", "1:30,25", "75:10.0"]).is("15 902 45100");
    plain(&["01:75.0"]).fails("`01:75.0`");
    ticks(&["1e-05", "0.3", "1.5e1", "20s"], &in_unit(TimeUnit::Second)).is("0 3 150 200");
}

#[test]
fn what_could_mean_two_things_is_refused() {
    plain(&["1", "1.5"]).fails("--time-unit tick|s|ms|us|ns");
    plain(&["10:30"]).fails("HH:MM:SS");
    plain(&["-5"]).fails("negative");
    plain(&["5", "2024-05-01T10:00:00"]).fails("both ticks and dates");
    plain(&["2024-05-01T10:00:00Z", "2024-05-01T12:00:00"]).fails("--time-zone");
    plain(&["2024-02-30T10:00:00"]).fails("not a valid date");
}

#[test]
fn going_backwards_names_both_lines() {
    read("9 PAT\n# late\n3 HIT\n")
        .fails("log:3:1")
        .fails("tick 9, which log:1 has")
        .fails("--sort");
    read("0.19s PAT\n0.11s HIT\n").is("1 PAT; 1 HIT");
}

#[test]
fn clock_times_cross_midnight() {
    plain(&["23:59:59", "00:00:01", "11:59:59 PM", "12:00:01 AM"])
        .warns("863990 864010 1727990 1728010", "--start first");
    plain(&["22:00:00", "07:00:00"]).warns("792000 1116000", "next day");
    plain(&["10:00:00", "09:00:00"]).fails("--sort");
    let sort = options(|o| o.sort = true);
    ticks(&["23:59:58", "00:00:01", "23:59:59"], &sort)
        .warns("863980 863990 864010", "--start first");
    ticks(&["22:00:00", "07:00:00"], &sort).warns("252000 792000", "same day");
}

#[test]
fn spellings_of_one_date() {
    for date in [
        "2024-05-25T21:30:01.5",
        "2024-05-25 21:30:01,5",
        "20240525T213001.5",
        "2024/5/25 21:30:01.5",
        "25.05.2024 21:30:01.5",
        "5/25/2024 9:30:01.5 PM",
        "25-May-24 21:30:01.5",
        "May 25, 2024 9:30:01.5pm",
        "2024年5月25日 21:30:01.5",
    ] {
        plain(&["2024-05-25T21:30:00", date]).is("0 15");
    }
    for date in
        ["2024-05-25T23:30:01+02:00", "2024-05-25 16:30:01 -0500", "25 May 2024 21:30:01 GMT"]
    {
        plain(&["2024-05-25T21:30:00Z", date]).is("0 10");
    }
}

#[test]
fn day_and_month_are_never_guessed() {
    let days = ["01/02/2024 10:00", "02/02/2024 10:00"];
    plain(&days).fails("1 February 2024 or 2 January 2024").fails("--date-order");
    plain(&["25/12/24 10:00"]).fails("--date-order");
    ticks(&days, &options(|o| o.date_order = Some(DateOrder::DayFirst))).is("0 864000");
    ticks(&days, &options(|o| o.date_order = Some(DateOrder::MonthFirst))).is("0 26784000");
    plain(&["31/01/2024 10:00", "01/02/2024 10:00"]).is("0 864000");
    plain(&["31/01/2024 10:00", "02/13/2024 10:00"]).fails("not a valid date");
}

#[test]
fn changes_of_the_clocks() {
    plain(&["2024-10-27T02:59:00+02:00", "2024-10-27T02:01:00+01:00"]).is("0 1200");
    let autumn = ["2024-10-27 02:59:00", "2024-10-27 02:01:00", "2024-10-27 02:59:30"];
    plain(&autumn).fails("--time-zone");
    ticks(&autumn, &berlin()).is("0 1200 36300");
    ticks(&["2024-03-31 01:59:00", "2024-03-31 03:01:00"], &berlin()).is("0 1200");
    ticks(&["2024-03-31 02:30:00"], &berlin()).fails("skipped");
}

#[test]
fn unix_times_need_their_unit() {
    ticks(&["1714550400.25", "1714550400.55"], &in_unit(TimeUnit::Second)).is("0 3");
    ticks(&["1714550400000000001", "1714550400100000000"], &in_unit(TimeUnit::Nanosecond))
        .is("0 0");
    plain(&["1714550400"]).fails("--time-unit");
    ticks(&["1714550400000"], &in_unit(TimeUnit::Second)).fails("another unit");
    ticks(&["1.71455E+12"], &in_unit(TimeUnit::Millisecond)).fails("lost its last digits");
}

#[test]
fn the_start_date_is_known_on_opening_and_keeps_its_offset() {
    let start = |log| Log::open([input(log)], Options::default()).unwrap().start_date();
    assert_eq!(
        start("2024-05-01T00:30:00+09:00 PAT").unwrap().datetime().to_string(),
        "2024-05-01T00:30:00"
    );
    assert_eq!(start("00:30:00 PAT"), None);
}
