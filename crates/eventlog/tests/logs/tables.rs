use kennel_eventlog::{Log, Options};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{fixture, input, read, read_as};

#[test]
fn ways_to_save_one_table() {
    for table in [
        "tick,event,size\n12,PAT,\n45,BALL,320\n",
        "tick\tevent\tsize\n12\tPAT\n45\tBALL\t320",
        "sep=|\ntick|event|size\n12|PAT|NA\n45|BALL|320\n",
        "\"Event\",\"Time (s)\",\"Size\"\n\"PAT\",\"1,2\",\"\"\n\"BALL\",\"4,5\",\"320\"\n",
        "timeMs, event, fields\n1200, \"PAT\"\n4500, BALL, size=320\n",
        "2024-05-01,Kitchen\nRun 5,,\n,,\n\n#,Ticks,Event\n1,12,PAT\n,,\n2,45,BALL size=320\n",
        "index;\"Time\n[min]\";Event name;size;Notes\n1;0,02;PAT;;7\n2;0,075;BALL;320;\"a\nb\"\n",
        "time,event,size\n1.2s,PAT,\n# a comment\ntime,event,size\n00:00:04.5,BALL,320,\n",
        "notes,seconds,event,size\n\"two\nlines\",1.2,PAT,\n,4.5,BALL,320\n",
        "# seconds,event,size\n1.2,PAT,\n4.5,BALL,320\n",
        "1.2s,PAT\n4.5s,BALL,size=320\n",
        "1.2s,PAT,no ball\n4.5s,BALL,size=320\n",
        "PAT;1,2s\nBALL size=320;4,5s\n",
        "0,1.2s,PAT\n1,4.5s,BALL size=320\n",
        "1.2s\tPAT\n4.5s\tBALL size=320\ta note\n",
    ] {
        read(table).is("12 PAT; 45 BALL size=320");
    }
}

#[test]
fn a_heading_without_a_unit_needs_one() {
    let table = "timestamp,event,ms\n2,TOUCH,50\n";
    read(table).fails("--time-unit");
    read_as(table, "time-unit s").is("20 CLICK ms=50");
    read_as("ms,event\n200,PAT\n", "time-unit s").fails("the heading says milliseconds");
}

#[test]
fn a_second_time_that_runs_at_another_pace_is_refused() {
    // Ticks 0, 3000 and 6000 are five minutes apart. As frames at 60 Hz, they are 50 s apart.
    for (heading, agreeing, frames) in [
        ("seconds", ["7", "307", "608"], ["0", "50", "100"]),
        ("time", ["0.5", "300.5", "600.5"], ["0", "50", "100"]),
        ("time", ["0", "300000", "600000"], ["0", "50000", "100000"]),
        ("Time (min)", ["0", "5", "9"], ["0", "1", "2"]),
        ("time", ["23:58:00", "00:03:00", "00:08:00"], ["9:00:00", "9:00:50", "9:01:40"]),
        (
            "timestamp",
            ["2024-05-01 09:00", "2024-05-01 09:05", "2024-05-01 09:11"],
            ["2024-05-01 09:00", "2024-05-01 09:01", "2024-05-01 09:02"],
        ),
    ] {
        for (times, agrees) in [(agreeing, true), (frames, false)] {
            let (mut csv, mut json) = (format!("tick,{heading},event\n"), String::new());
            for (tick, time) in [0, 3000, 6000].into_iter().zip(times) {
                csv += &format!("{tick},{time},PAT\n");
                json += &format!(r#"{{"tick":{tick},"{heading}":"{time}","event":"PAT"}}"#);
            }
            for log in [csv, json] {
                assert_eq!(read(&log).error.contains("another pace"), !agrees, "{log}");
                let chosen = read_as(&log, "time-column tick");
                assert_eq!(
                    (chosen.events.matches("PAT").count(), &*chosen.error),
                    (3, ""),
                    "{log}"
                );
            }
        }
    }
}

#[test]
fn arguments_that_are_not_fields_are_refused() {
    read("tick,event,args\n1,TRACKING,BALL\n").fails("`BALL` under `args`");
    read(r#"{"tick":1,"event":"BALL","args":[320]}"#).fails("`[320]` under `args`");
    read(r#"{"tick":1,"event":"BALL","args":[]}"#).is("1 BALL");
}

#[test]
fn the_day_may_have_a_column_of_its_own() {
    for header in ["Date,Time,Event\n", ""] {
        read(format!("{header}2024-05-01,9:00:00,PAT\n2024-05-02,9:00:01,HIT\n"))
            .is("0 PAT; 864010 HIT");
    }
    for (length, cell) in [("End time", "10:00:03"), ("Duration", "00:00:03")] {
        for flags in ["", "time-column Date+Start time"] {
            read_as(
                format!("Date,Start time,{length},Event\n2024-05-01,10:00:00,{cell},BALL\n"),
                flags,
            )
            .is("0 BALL; 30 BALL_LOST");
        }
    }
}

#[test]
fn unusual_columns_are_named_or_numbered() {
    let named = |time: &str, event: &str| format!("time-column {time}; event-column {event}");
    let table = "Zeit (s);Was\n2;PAT\n";
    read(table).fails("`Zeit (s)`, `Was`").fails("--time-column");
    read("tick,what\n2,PAT\n").fails("--event-column");
    read_as(table, &named("zeit (s)", "was")).is("20 PAT");
    read_as(table, &named("1", "2")).is("20 PAT");
    read_as(table, &named("Uhr", "Was")).fails("there is no `Uhr`");
    read("0,12,PAT\n").fails("--time-column");
    read_as("0,12,PAT\n", &(named("2", "3") + "; time-unit tick")).is("12 PAT");
    read("seconds,nanoseconds,event\n1,5,PAT\n").fails("--time-column seconds+nanoseconds");
}

#[test]
fn thousands_are_told_from_decimals_or_refused() {
    read("seconds;event\n1,200;PAT\n").is("12 PAT");
    read("seconds;event\n0,5;PAT\n1.200;HIT\n").is("5 PAT; 12000 HIT");
    read("seconds,event\n0.5,PAT\n\"1,200\",HIT\n").is("5 PAT; 12000 HIT");
    read("ms;event\n1.200;PAT\n").fails("--decimal-mark");
    let table = "ms,event\n\"1,200\",PAT\n";
    read(table).fails("--decimal-mark");
    read_as(table, "decimal-mark point").is("12 PAT");
}

#[test]
fn no_row_is_lost_in_silence() {
    for (table, words) in [
        ("tick,event,note\n1,PAT,\"big dog\n2,HIT,\n3,PAT,5\"\n", "not closed"),
        ("tick,event,note\n1,PAT,\"big dog", "not closed"),
        ("tick,event\n,PAT\n", "no time"),
        ("tick,event\n#VALUE!,PAT\n", "not a time"),
        ("tick,event\n2;PAT\n", "too few cells"),
        ("seconds,event\n0,5,PAT\n", "more cells"),
        ("event,seconds\nPAT,0,5\n", "more cells"),
        ("event\nPAT\n", "--time-column"),
        ("oops,PAT\n2s,HIT\n", "log:1:1"),
    ] {
        read(table).fails(words);
    }
    read("tick,event\n1,\n2,PAT\n").is("2 PAT");
    read("tick,event,battery\n1,,80\n2,PAT,\n").warns("2 PAT", "1 row with no event");
    read("tick,event,size\n1,,HIT\n2,PAT,\n").fails("no event in its column");
    read("Kitchen\n2s,PAT\n").is("20 PAT");
    read("1s HIT\n2s,PAT\n").fails("log:");
}

#[test]
fn a_reading_says_what_was_used() {
    let mut log = Log::open([input(fixture("excel.csv"))], Options::default()).unwrap();
    assert_eq!(log.by_ref().count(), 7);
    let reading = log.readings().remove(0);
    assert_eq!((reading.delimiter, reading.time_column.as_deref()), (Some(';'), Some("Time (s)")));
    assert_eq!((reading.times, reading.unused), (vec!["seconds"], vec!["Notes".to_owned()]));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// A space before a time keeps its row off the short cut.
    #[test]
    fn the_short_cut_changes_nothing(
        is_time_first: bool,
        rows in prop::collection::vec(
            (prop_oneof![30 => 0..3000i64, 1 => -500..0i64], 0..4usize, any::<bool>(), "(PAT|pat|NEAR_OBJ_LOST|\"HIT\"|BALL)", "(|;|;1|;2,5)"),
            0..80,
        )
    ) {
        let log = |indent: &str| {
            let mut ms = 1000;
            let rows = rows.iter().map(|(step, decimals, is_quoted, event, size)| {
                ms += step;
                let time = format!("{:.*}", decimals, ms as f64 / 1000.0).replace('.', ",");
                let time = if *is_quoted { format!("{indent}\"{time}\"") } else { format!("{indent}{time}") };
                if is_time_first { format!("{time};{event}{size}\n") } else { format!("{event};{time}{size}\n") }
            });
            let header = if is_time_first { "seconds;event;size" } else { "event;seconds;size" };
            let outcome = read(format!("{header}\n{}", rows.collect::<String>()));
            (outcome.events, outcome.error.lines().next().map(str::to_owned))
        };
        prop_assert_eq!(log(""), log(" "));
    }
}
