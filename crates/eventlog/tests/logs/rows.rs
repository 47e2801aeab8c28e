//! Values, intervals and samples, choosing rows, and where a log starts.

use kennel_eventlog::Log;

use crate::{flagged, input, options, read, read_all, read_as, read_with};

#[test]
fn off_is_never_a_second_on() {
    for log in [
        "tick,event,state\n1,BALL,on\n2,PAT,ON\n3,PAT,off\n4,BALL,Off\n",
        "tick,event,Behavior type\n1,BALL,START\n2,PAT,POINT\n3,PAT,STOP\n4,BALL,STOP\n",
        "1 BALL open\n2 PAT true\n3 PAT false\n4 BALL closed\n",
        "1 BALL 1\n2 PAT 1\n3 PAT 0\n4 BALL 0\n",
        "0.1s,BALL,1\n0.2s,PAT,1\n0.3s,PAT,0\n0.4s,BALL,0\n",
        r#"{"tick":1,"event":"BALL","value":true} {"tick":2,"event":"PAT"} {"tick":4,"event":"BALL","value":false}"#,
    ] {
        read(log).is("1 BALL; 2 PAT; 4 BALL_LOST");
    }
    read_as(
        "tick,event,x\n1,OBSTACLE,1\n2,OBSTACLE,0\n3,FALLDOWN_LEFT,0\n4,SIT,0\n",
        "value-column x",
    )
    .is("1 OBSTACLE; 2 SAFE; 3 RISE");
}

#[test]
fn a_number_stays_a_field_and_a_note_a_note() {
    read("tick,event,value\n1,BALL,320\n").is("1 BALL value=320");
    read("tick,event,value\n1,BALL,0\n2,BALL,7\n").is("1 BALL value=0; 2 BALL value=7");
    read("tick,event,x\n1,BALL,1\n2,BALL,0\n3,BALL,7\n").is("1 BALL x=1; 2 BALL x=0; 3 BALL x=7");
    read("tick,event,good\n1,PAT,1\n2,HIT,0\n").is("1 PAT good=1; 2 HIT good=0");
    read("tick,event,way\n1,BALL,down\n2,BALL,up\n3,BALL,left\n").is("1 BALL; 2 BALL; 3 BALL");
    read_as("1,PAT,gently\n2,HIT,\n", "time-unit tick").is("1 PAT; 2 HIT");
}

#[test]
fn a_sensor_that_is_unavailable_is_named_and_counted_once() {
    for log in [
        "tick,event,state\n1,BALL,unavailable\n2,BALL,on\n3,BALL,unavailable\n",
        "1,BALL,unavailable\n2,BALL,on\n3,BALL,unavailable\n",
        "1 BALL unavailable\n2 BALL on\n3 BALL unavailable\n",
    ] {
        let outcome = read_as(log, "time-unit tick");
        outcome.warns("2 BALL", "`unavailable` (2)");
        assert_eq!(outcome.warnings.matches("warning").count(), 1);
    }
}

#[test]
fn a_touch_is_one_press_at_its_end_even_if_it_has_to_be_sorted() {
    let rules = "map head=TOUCH; map chin=TOUCH";
    read_as("1s head on\n1.2s chin on\n1.45s chin off\n2s head off\n", rules)
        .is("14 HIT ms=250; 20 PAT ms=1000");
    read_as("2s TOUCH off\n1s TOUCH on\n", "sort").is("20 PAT ms=1000");
    read("2s TOUCH on\n").fails("never stops");
    read_as("1s PAT\n2s TOUCH stop\n", "skip-bad").warns("10 PAT", "never began");
    read_as("event,tick,until\nTOUCH,0,40\nLOUD,5,\n", "end-column until")
        .is("5 LOUD; 40 LONGPAT ms=4000");
}

#[test]
fn a_level_holds_until_its_last_interval_ends() {
    let table = |rows: &str| read_as(format!("event,tick,to\n{rows}"), "end-column to");
    table("BALL,1,5\nBALL,3,9\nFAV,4,4\n").is("1 BALL; 3 BALL; 4 FAV; 9 BALL_LOST");
    table("BALL,1,3\nBALL,3,5\n").is("1 BALL; 3 BALL_LOST; 3 BALL; 5 BALL_LOST");
    table("BALL,5,1\n").fails("ends before it begins");
    read_as("event,time,to\nBALL,23:59:00,00:01:00\nPAT,23:59:30,\n", "end-column to; start first")
        .is("0 BALL; 300 PAT; 1200 BALL_LOST");
}

#[test]
fn a_column_for_each_sensor_gives_its_changes() {
    let table = "tick,head,ball\n0,0,1\n1,1,1\n2,1,\n3,0,false\n";
    read_as(table, "map head=PAT").is("0 BALL; 1 PAT; 3 BALL_LOST");
    read(table).fails("--map head=PAT");
    read_as("tick,ball,size\n1,1,320\n3,0,\n", "field-column size")
        .is("1 BALL size=320; 3 BALL_LOST");
    read_as(table, "map head=TOUCH; only-mapped").is("3 HIT ms=200");
    read(r#"{"tick":1,"ball":true} {"tick":2,"ball":true} {"tick":3,"ball":false}"#)
        .is("1 BALL; 3 BALL_LOST");
}

#[test]
fn a_level_holds_across_subjects_and_sensors() {
    let table =
        "tick,who,event,status\n1,a,BALL,start\n2,b,BALL,start\n3,a,BALL,stop\n4,b,BALL,stop\n";
    for table in [table, &table.replace("start", "on").replace("stop", "off")] {
        read(table).is("1 BALL; 2 BALL; 4 BALL_LOST");
    }
    read_as("1 eye on\n2 ear on\n3 eye off\n4 ear off\n", "map eye=BALL; map ear=BALL")
        .is("1 BALL; 2 BALL; 4 BALL_LOST");
    read("1 BALL on\n2 BALL on\n3 BALL off\n4 BALL off\n5 BALL\n6 BALL off\n")
        .is("1 BALL; 3 BALL_LOST; 5 BALL; 6 BALL_LOST");
    read("1 BALL on\n2 BALL_LOST\n3 BALL on\n").is("1 BALL; 2 BALL_LOST; 3 BALL");
}

#[test]
fn a_level_holds_across_sensors_whose_values_have_rules() {
    let rules = "map a on=BALL; map a off=BALL_LOST; map b on=BALL; map b off=BALL_LOST";
    let log = "1s a on\n2s b on\n3s a off\n4s a on\n5s a off\n6s b off\n";
    let table = format!("time,event,state\n{}", log.replace(' ', ","));
    for log in [log, &table] {
        for flags in [
            rules,
            &format!("{rules}; rows samples"),
            "map a=BALL; map b=BALL; map a off=BALL_LOST",
        ] {
            read_as(log, flags).is("10 BALL; 20 BALL; 40 BALL; 60 BALL_LOST");
        }
    }
    // A sensor that only starts or only ends a level has no bouts.
    read_as(
        "1 a on\n2 b on\n3 a on\n4 c on\n5 a off\n",
        "map a on=BALL; map a off=BALL_LOST; map b on=BALL_LOST; map c on=BALL",
    )
    .is("1 BALL; 2 BALL_LOST; 3 BALL; 4 BALL; 5 BALL_LOST");
}

#[test]
fn two_presses_that_overlap_are_two_presses() {
    read("tick,subject,event,status\n0,a,TOUCH,on\n2,b,TOUCH,on\n4,b,TOUCH,off\n40,a,TOUCH,off\n")
        .is("4 HIT ms=200; 40 LONGPAT ms=4000");
    read("0 TOUCH start\n2 TOUCH start\n4 TOUCH stop\n40 TOUCH stop\n")
        .is("4 HIT ms=400; 40 LONGPAT ms=3800");
    read("seconds,event,end\n0,TOUCH,4\n0.2,TOUCH,0.4\n").is("4 HIT ms=200; 40 LONGPAT ms=4000");
}

#[test]
fn a_bout_may_have_a_duration() {
    for table in [
        "seconds,event,duration\n1,BALL,2.5\n2,LOUD,0\n",
        "tick,event,Duration (ms)\n10,BALL,2500\n20,LOUD,\n",
        "time,event,duration\n00:00:01,BALL,00:00:02.5\n00:00:02,LOUD,1s\n",
    ] {
        read(table).is("10 BALL; 20 LOUD; 35 BALL_LOST");
    }
    read_as("tick,event,len\n10,BALL,25\n", "duration-column len").is("10 BALL; 35 BALL_LOST");
    let guarded = options(|options| options.lexicon.guarded_fields = vec!["duration"]);
    read_with("seconds,event,duration\n1,BALL,2\n", &guarded).is("10 BALL duration=2");
}

#[test]
fn what_never_matched_is_named() {
    read_as("1 PAT\n", "map haed=PAT").warns("1 PAT", "`haed`");
    read_as("tick,who,event\n1,rex,PAT\n", "where who=rex; where who=bo")
        .fails("`who=bo`")
        .fails("`rex`");
}

#[test]
fn rules_choose_rows_whatever_the_separator() {
    for gap in [" ", "\t", ",", ";"] {
        let log = "1s T4 19.5\n2s M7 ON\n3s M7 OFF\n".replace(' ', gap);
        for choice in ["map T4=", "only-mapped"] {
            read_as(&log, &format!("map M7 ON=PAT; map m7,off=HIT; {choice}")).is("20 PAT; 30 HIT");
        }
    }
    read_as("tick,who,event\n5,rex,PAT\nx,bo,HIT\n6,Al,LOUD\n", "where who=REX; where who=al")
        .is("5 PAT; 6 LOUD");
}

#[test]
fn bad_rows_are_skipped_only_on_request() {
    for log in [
        "1 PAT\noops\n3 HIT\n",
        "tick,event,note\n1,PAT,\n2,LOUD,\"open\n3,HIT,\n",
        "{\"tick\":1,\"event\":\"PAT\"}\n{\"tick\":2,\n{\"tick\":3,\"event\":\"HIT\"}\n",
    ] {
        read(log).fails("--skip-bad");
        read_as(log, "skip-bad").warns("1 PAT; 3 HIT", "skipped 1 row");
    }
    for rows in
        ["0,LOUD\n1714566600,PAT\n1714566601,HIT\n", "1714566600,PAT\n0,LOUD\n1714566601,HIT\n"]
    {
        read(format!("seconds,event\n{rows}")).fails("stamped 0");
        read_as(format!("seconds,event\n{rows}"), "skip-bad").warns("0 PAT; 10 HIT", "stamped 0");
    }
    read_as("01/02/2024 10:00 PAT\n", "skip-bad").fails("--date-order");
}

#[test]
fn within_a_tick_true_times_keep_their_order() {
    for flags in ["", "sort"] {
        read_all(["1.05s BALL_LOST\n", "1.01s BALL\n"].map(input), &flagged(flags))
            .is("10 BALL; 10 BALL_LOST");
    }
    read_as("1.05s BALL_LOST\n1.01s BALL\n", "sort").is("10 BALL; 10 BALL_LOST");
}

#[test]
fn a_start_is_tick_zero() {
    let sheet = "14:02:00.25 PAT\n14:02:01 HIT\n";
    read_as(sheet, "start first").is("0 PAT; 7 HIT");
    read_as(sheet, "start 14:02:00").is("2 PAT; 10 HIT");
    read_as(sheet, "start 14:02:01").fails("earlier than --start");
    read_as(sheet, "start 14:02:01; skip-bad").warns("0 HIT", "skipped 1 row");
    for start in ["10:00:00", "2024-05-01 10:00", "2024-05-01T08:00Z"] {
        read_as("2024-05-01T10:00:05+02:00 PAT\n", &format!("start {start}")).is("50 PAT");
    }
    let night = || ["23:59:00 PAT\n", "00:01:00 HIT\n"].map(input);
    read_all(night(), &flagged("")).fails("--start 23:59:00");
    read_all(night(), &flagged("start 23:59:00")).is("0 PAT; 1200 HIT");
}

#[test]
fn flags_and_headings_settle_times() {
    read("01:30 PAT\n").fails("--time-format mm:ss");
    read_as("01:30 PAT\n", "time-format mm:ss").is("900 PAT");
    read_as("00:30 PAT\n", "time-format hh:mm").is("18000 PAT");
    read("time,in_h,event\n2s,3,PAT\n").is("20 PAT in_h=3");
    read_as("Begin Time - ss.msec,event\n1.5,PAT\n", "time-column 1").is("15 PAT");
}

#[test]
fn layouts_of_other_tools() {
    for log in [
        "00:00:01.2 > PAT\n00:00:04.5 > HIT\n",
        "00:00:01.2 -> PAT\n00:00:02 -> \n00:00:04.5 -> HIT\n",
        "| tick | event |\n|------|-------|\n| 12 | PAT |\n| 45 | HIT |\n",
        "tick event\n---- -----\n12 PAT\n45 HIT\n",
        "\"tick\",\"event\"\n\"1\",12,\"PAT\"\n\"2\",45,\"HIT\"\n",
        "\"tick\" \"event\"\n\"1\" 12 \"PAT\"\n\"2\" 45 \"HIT\"\n",
        "tick event\n1 12 PAT\n2 45 HIT\n",
        "tick\tevent\n7\t12\tPAT\n9\t45\tHIT\n",
        "note, tick, event\nx, 12, PAT\n \"a, b\", 45, \"HIT\"\n",
        "Date,2024-05-01\nFPS,25\nTime offset (s),0.0\n\ntick,event\n12,PAT\n45,HIT\n",
    ] {
        read(log).is("12 PAT; 45 HIT");
    }
    let export = "Date,2024-05-01\nFPS,25\nvariable,value\nweight,12\nTime,Subject,Behavior\n1.5,rex,stroke\n";
    read(export).fails("log:5:1").fails("--event-column");
}

#[test]
fn only_columns_that_exist_are_listed() {
    let mut log = Log::open([input("1s,PAT,a note\n")], flagged("")).unwrap();
    assert_eq!(log.by_ref().count(), 1);
    assert_eq!(log.readings()[0].unused, ["column 3"]);
}

#[test]
fn observations_are_passed_over_unless_asked_for() {
    for text in ["1 PAT\n1 play wag*\n5 play BOW\n", "tick,event,action\n1,PAT,wag*\n5,,BOW\n"] {
        read(text).is("1 PAT");
        let mut options = flagged("");
        options.observations = true;
        let mut log = Log::open([input(text)], options).unwrap();
        assert_eq!(log.by_ref().count(), 1);
        let seen: Vec<_> = log
            .take_observations()
            .into_iter()
            .map(|it| (it.tick.0, it.action, it.events_before))
            .collect();
        assert_eq!(seen, [(1, "wag*".to_owned(), 1), (5, "BOW".to_owned(), 1)]);
    }
}

#[test]
fn a_hosts_lines_are_carried_as_they_are() {
    read("1 [finish]\n2 [set  joy=80]\n").is("1 [finish]; 2 [set joy=80]");
    read("1 PAT\n2 [explode]\n").fails("no host's line");
}
