use kennel_eventlog::{Log, Options};

use crate::{ReadResult, flagged, input, read, read_with};

/// Reads these times, each with a `PAT`, and leaves only the ticks.
fn ticks(times: &[&str], options: &Options) -> ReadResult {
    let outcome =
        read_with(times.iter().map(|time| format!("{time} PAT\n")).collect::<String>(), options);
    ReadResult { events: outcome.events.replace(" PAT", "").replace(';', ""), ..outcome }
}

fn plain(times: &[&str]) -> ReadResult {
    ticks(times, &Options::default())
}

#[test]
fn lengths_of_time() {
    plain(&["0.3s", "12", "2500ms", "00:01:10,5", "2m", "1h 30m", "1 day, 0:00:01", "2d"])
        .is("3 12 25 705 1200 54000 864010 1728000");
    plain(&["00:01.5", "1:30,25", "75:10.0"]).is("15 902 45100");
    plain(&["01:75.0"]).fails("`01:75.0`");
    ticks(&["1e-05", "0.3", "1.5e1", "20s"], &flagged("time-unit s")).is("0 3 150 200");
}

#[test]
fn what_could_mean_two_things_is_refused() {
    plain(&["1", "1.5"]).fails("--time-unit tick|s|ms|us|ns");
    plain(&["10:30"]).fails("HH:MM:SS");
    plain(&["-5"]).fails("negative").fails("--start first");
    plain(&["01:60"]).fails("past 59");
    plain(&["5", "2024-05-01T10:00:00"]).fails("both ticks and dates");
    plain(&["2024-05-01T10:00:00Z", "2024-05-01T12:00:00"]).fails("--time-zone");
    plain(&["2024-02-30T10:00:00"]).fails("not a valid date");
}

#[test]
fn going_backwards_names_both_lines() {
    read("9 PAT\n# late\n3 HIT\n").fails("log:3:1").fails("line 1, at tick 9").fails("--sort");
    read("0.19s PAT\n0.11s HIT\n").is("1 PAT; 1 HIT");
}

#[test]
fn clock_times_cross_midnight() {
    plain(&["23:59:59", "00:00:01", "11:59:59 PM", "12:00:01 AM"]).is("0 20 864000 864020");
    plain(&["10:00:00", "09:00:00"]).fails("--sort");
    ticks(&["23:59:58", "00:00:01", "23:59:59"], &flagged("sort")).is("0 10 30");
}

#[test]
fn a_clock_that_starts_again_is_no_case_for_sorting() {
    for (times, wrap, right) in [
        (["22:00:00", "07:00:00"], "24h", "0 324000"),
        (["18:00:00", "08:30:00"], "24h", "0 522000"),
        (["11:30:00", "02:00:10"], "12h", "0 90100"),
        (["2024-05-01 11:30:00", "2024-05-01 02:00:10"], "12h", "0 90100"),
        (["00:45:00", "00:05:10"], "1h", "27000 39100"),
        (["12:59:00", "1:01:00"], "12h", "0 1200"),
        (["2024-05-01 12:59:00", "2024-05-01 01:01:00"], "12h", "0 1200"),
        (["59:58.0", "00:03.5"], "1h", "35980 36035"),
    ] {
        for sort in ["", "sort"] {
            let refused = ticks(&times, &flagged(sort));
            assert!(!refused.fails(&format!("--time-wrap {wrap}")).error.contains("--sort"));
            ticks(&times, &flagged(&format!("{sort}; time-wrap {wrap}"))).is(right);
        }
    }
    ticks(&["22:00:00", "07:00:00"], &flagged("sort; time-wrap never")).is("0 540000");
    let day = ["2024-05-01 12:00:00", "2024-05-01 14:00:00", "2024-05-01 09:00:00"];
    ticks(&day, &flagged("sort")).is("0 108000 180000");
    ticks(&["10:00:02", "10:00:01"], &flagged("time-wrap 12h")).fails("--sort");
}

#[test]
fn a_time_of_day_starts_the_run() {
    plain(&["14:02:00.25", "14:02:01"]).is("0 7");
    plain(&["12:10:00 AM", "12:10:01 AM"]).is("0 10");
    plain(&["00:59:59", "01:00:01"]).is("35990 36010");
    ticks(&["75:00"], &flagged("time-format mm:ss")).is("45000");
    ticks(&["14:02:00"], &flagged("start 00:00:00")).is("505200");
    read("14:02:00 play WAG\n14:02:01 PAT\n").is("10 PAT");
    let log = Log::open([input("2:02:00.5 PM PAT")], Options::default()).unwrap();
    assert_eq!(log.tick_zero().as_deref(), Some("14:02:00.5"));
}

#[test]
fn negative_times_read_from_a_start() {
    ticks(&["-1.5", "0", "2"], &flagged("time-unit s; start first")).is("0 15 35");
    ticks(&["-00:00:01", "00:00:01"], &flagged("start first")).is("0 20");
    ticks(&["-1s", "1s"], &flagged("start -2s")).is("10 30");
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
    ticks(&days, &flagged("date-order dmy")).is("0 864000");
    ticks(&days, &flagged("date-order mdy")).is("0 26784000");
    plain(&["31/01/2024 10:00", "01/02/2024 10:00"]).is("0 864000");
    plain(&["31/01/2024 10:00", "02/13/2024 10:00"]).fails("not a valid date");
}

#[test]
fn changes_of_the_clocks() {
    plain(&["2024-10-27T02:59:00+02:00", "2024-10-27T02:01:00+01:00"]).is("0 1200");
    let autumn = ["2024-10-27 02:59:00", "2024-10-27 02:01:00", "2024-10-27 02:59:30"];
    plain(&autumn).fails("--time-zone");
    ticks(&autumn, &flagged("time-zone Europe/Berlin")).is("0 1200 36300");
    ticks(&["2024-03-31 01:59:00", "2024-03-31 03:01:00"], &flagged("time-zone Europe/Berlin"))
        .is("0 1200");
    ticks(&["2024-03-31 02:30:00"], &flagged("time-zone Europe/Berlin")).fails("skipped");
}

#[test]
fn unix_times_need_their_unit() {
    ticks(&["1714550400.25", "1714550400.55"], &flagged("time-unit s")).is("0 3");
    ticks(&["1714550400000000001", "1714550400100000000"], &flagged("time-unit ns")).is("0 0");
    plain(&["1714550400"]).fails("--time-unit");
    ticks(&["1714550400000"], &flagged("time-unit s")).fails("another unit");
    ticks(&["1.71455E+12"], &flagged("time-unit ms")).fails("lost its last digits");
}

#[test]
fn beside_unix_times_an_end_on_the_clock_is_a_length() {
    let log = Log::open([input("seconds,event\n1714566600,PAT\n")], Options::default()).unwrap();
    assert_eq!(log.tick_of("13:00:00".parse().unwrap()).unwrap().0, 13 * 36_000);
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

#[test]
fn an_end_on_the_clock_is_a_time_of_day_if_tick_zero_is() {
    for day in ["", "2024-05-01T"] {
        for (first, until, tick) in [
            ("14:00:00", "14:00:05", Some(50)),
            ("14:00:00", "00:10:00", Some(6000)),
            ("14:00:00", "15h", Some(540_000)),
            ("14:00:00", "900", Some(900)),
            ("22:00:00", "02:00:00", None),
            ("23:50:00", "00:10:00", None),
        ] {
            let text = format!("{day}{first} PAT\n# kennel: until {until}\n");
            let mut log = Log::open([input(text)], Options::default()).unwrap();
            assert_eq!(log.tick_of(until.parse().unwrap()).ok().map(|end| end.0), tick, "{until}");
            assert_eq!(log.by_ref().all(|event| event.is_ok()), tick.is_some());
            assert_eq!(log.stated_end().map(|end| end.0), tick, "{day} {until}");
        }
    }
}
