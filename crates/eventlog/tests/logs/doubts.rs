//! A log that could mean two things is refused with the flag that settles it.

use crate::{read, read_as};

/// Each log, with `/` for a line break, its cause, a flag that the refusal names, and what it then gives.
const DOUBTS: &[[&str; 4]] = &[
    [
        "Tag,time,event/2024-05-30,10:00:00,HIT/2024-05-31,11:00:00,PAT",
        "the day under `Tag`",
        "time-column Tag+time",
        "0 HIT; 900000 PAT",
    ],
    [
        "time,utc,event/2024-03-31 01:59:58,+01:00,HIT/2024-03-31 03:00:01,+02:00,PAT",
        "the offset under `utc`",
        "time-column time+utc",
        "0 HIT; 30 PAT",
    ],
    [
        "min,sec,event/0,30,HIT/1,45.5,PAT",
        "the minutes under `min`",
        "time-column min+sec",
        "300 HIT; 1055 PAT",
    ],
    [
        "time,millis,event/14:30:00,100,HIT/14:30:05,900,PAT",
        "another pace",
        "time-column time+millis",
        "0 HIT; 58 PAT",
    ],
    ["tick,PAT,HIT/1,1,/2,,1/3,1,", "never off", "rows events", "1 PAT; 2 HIT; 3 PAT"],
    [
        "tick,event,value/1,LOUD,85/2,BALL,1/3,BALL,0",
        "says on and off",
        "field-column value",
        "1 LOUD value=85; 2 BALL value=1; 3 BALL value=0",
    ],
    [
        "tick,event,played/1,BALL,start/5,BALL,stop",
        "says on and off",
        "value-column played",
        "1 BALL; 5 BALL_LOST",
    ],
    [
        "tick,event,action/1,BALL,start/5,BALL,stop",
        "`start` under `action`",
        "value-column action",
        "1 BALL; 5 BALL_LOST",
    ],
    [
        "tick,event,phase/1,BALL,State start/5,BALL,State stop",
        "`phase` says on and off",
        "value-column phase",
        "1 BALL; 5 BALL_LOST",
    ],
    [
        "tick,event,level/1,BALL,HIGH/5,BALL,LOW",
        "`level` says on and off",
        "value-column level",
        "1 BALL; 5 BALL_LOST",
    ],
    [
        "tick,event,notes/1,BALL,on/5,BALL,off",
        "`notes` says on and off",
        "value-column notes",
        "1 BALL; 5 BALL_LOST",
    ],
    [
        "tick,event,state/1,BALL,1/5,BALL,0",
        "`state` says on and off",
        "value-column state",
        "1 BALL; 5 BALL_LOST",
    ],
    [
        "tick,event,near/1,BALL,true/5,BALL,false",
        "`near` says on and off",
        "field-column near",
        "1 BALL near=1; 5 BALL near=0",
    ],
    [
        "tick,event,status/1,PAT,ok/5,HIT,ok",
        "`ok` under `status`",
        "ignore-column status",
        "1 PAT; 5 HIT",
    ],
    ["tick,action/1,PAT", "is an event", "event-column action", "1 PAT"],
    ["3300,PAT/9900,HIT", "`3300` has no unit", "time-unit ms", "33 PAT; 99 HIT"],
    [
        "10:00:00,923,PAT/10:00:02,123,LOUD",
        "`923` may be the decimals",
        "decimal-mark comma",
        "0 PAT; 12 LOUD",
    ],
    [
        "time,event/10:00:00,923,PAT/10:00:02,123,LOUD",
        "`923` may be the decimals",
        "decimal-mark comma",
        "0 PAT; 12 LOUD",
    ],
    ["tick,event,played,played/1,PAT,WAG,BOW", "may be any of", "action-column 3", "1 PAT"],
    ["tick,event/1,PAT,HIT/2,LOUD,HIT", "`HIT` would be lost", "ignore-column 3", "1 PAT; 2 LOUD"],
    ["2s,BALL,320", "`320` would be lost", "ignore-column 3", "20 BALL"],
    ["tick,event,size/2,BALL,320 px", "`320 px` under `size`", "ignore-column size", "2 BALL"],
    [
        "tick,event,size/1,BALL,big/2,BALL,5",
        "text above it",
        "ignore-column size",
        "1 BALL; 2 BALL",
    ],
    [
        "tick,event,duration/1,BALL,4",
        "has no unit",
        "duration-column duration",
        "1 BALL; 5 BALL_LOST",
    ],
    ["tick,event,stop/5,PAT,2", "ends before it begins", "field-column stop", "5 PAT stop=2"],
    ["ms,event,len/0,TOUCH,50", "has no length", "duration-column len", "0 CLICK ms=50"],
    ["sec,nanosec,event/1,500000000,PAT", "nanoseconds", "time-column sec+nanosec", "15 PAT"],
    ["1 PAT on/2 PAT on/3 PAT off/4 PAT on", "on twice", "rows samples", "1 PAT; 4 PAT"],
    ["Time (s),event/0,/1,PAT/2,PAT/3,PAT/4,", "a row for each frame", "rows frames", "10 PAT"],
    [
        "date,start,event/2024-05-01,10:00:00,BALL/2024-05-01,10:05:00,PAT",
        "--time-column date+start",
        "time-column date+start",
        "0 BALL; 3000 PAT",
    ],
    [
        "date,start,end,event/2024-05-01,10:00:00,10:00:03,BALL/2024-05-01,23:59:59,00:00:01,FAV",
        "--time-column date+start",
        "time-column date+start",
        "0 BALL; 30 BALL_LOST; 503990 FAV; 504010 FAV_LOST",
    ],
    [
        "2024-05-01,BALL,10:00:00/2024-05-01,PAT,10:05:00",
        "--time-column 1+3",
        "time-column 1+3",
        "0 BALL; 3000 PAT",
    ],
    [
        "{\"date\":\"2024-05-01\",\"at\":\"10:00\",\"event\":\"HIT\"}/{\"date\":\"2024-05-01\",\"at\":\"10:05\",\"event\":\"PAT\"}",
        "the time of day under `at`",
        "time-column date+at",
        "0 HIT; 3000 PAT",
    ],
    [
        "tick,event,action/1,BALL,down/5,BALL,up",
        "--value-column action",
        "value-column action",
        "1 BALL; 5 BALL_LOST",
    ],
    [
        "tick,event,state/1,BALL,found/5,BALL,lost",
        "--value-column state",
        "value-column state",
        "1 BALL; 5 BALL_LOST",
    ],
    [
        "tick,event,pin/1,BALL,1/5,BALL,0",
        "--value-column pin",
        "value-column pin",
        "1 BALL; 5 BALL_LOST",
    ],
    [
        "tick,event,kind/1,PAT,tap/2,HIT,rising/5,HIT,falling",
        "`kind` says on and off",
        "value-column kind; map PAT tap=PAT",
        "1 PAT; 2 HIT",
    ],
    [
        "timestamp,event,duration/2024-05-01 10:00:00,BALL,2",
        "log:2:26",
        "time-unit s",
        "0 BALL; 20 BALL_LOST",
    ],
    [
        "tick,event,value/1,BALL,1/2,LOUD,55/3,BALL,0",
        "says on and off",
        "value-column value",
        "1 BALL; 2 LOUD value=55; 3 BALL_LOST",
    ],
    [
        "date,event,seconds/2024-05-01,PAT,14/2024-05-03,HIT,15",
        "the day under `date`",
        "ignore-column date",
        "140 PAT; 150 HIT",
    ],
    [
        "date,event,when/2024-05-01 00:00:00,PAT,14:00:00/2024-05-01 00:00:00,HIT,14:00:05",
        "the time of day under `when`",
        "time-column date+when",
        "0 PAT; 50 HIT",
    ],
    ["tick,event,seen/1,BALL,Y/5,BALL,N", "on and off", "value-column seen", "1 BALL; 5 BALL_LOST"],
];

#[test]
fn ones_and_zeros_among_other_data_are_no_doubt() {
    read("tick,event,size,top\n1,BALL,9,1\n2,BALL,8,0\n")
        .is("1 BALL size=9 top=1; 2 BALL size=8 top=0");
    read("tick,event,y\n1,BALL,1\n2,BALL,0\n").is("1 BALL y=1; 2 BALL y=0");
    read("tick,event,camera_id\n1,PAT,1\n2,PAT,0\n").is("1 PAT camera_id=1; 2 PAT camera_id=0");
}

#[test]
fn no_hint_offers_words_as_a_field() {
    let refused = read("tick,event,led\n1,PAT,on\n2,PAT,off\n");
    assert!(!refused.fails("--ignore-column led").error.contains("--field-column"));
}

#[test]
fn rules_for_values_are_met_and_give_only_changes() {
    let log = "tick,event,value\n1,cam,near\n2,cam,near\n3,cam,None\n4,cam,None\n";
    read_as(log, "map cam near=BALL; map cam None=BALL_LOST").is("1 BALL; 3 BALL_LOST");
    assert!(kennel_eventlog::Options::default().set("map", "cam=BALL size=3").is_err());
}

#[test]
fn each_doubt_names_its_cause_and_its_flag() {
    for [log, cause, flag, events] in DOUBTS {
        let log = log.replace('/', "\n");
        read(&log).fails(cause).fails(&format!("--{}", flag.split(' ').next().unwrap()));
        read_as(&log, flag).is(events);
    }
}

#[test]
fn the_end_of_a_level_is_not_lost_in_an_unnamed_column() {
    read_as("1s\t2s\tLOUD\n3\t4\tBALL\n", "time-column 1; time-unit s").fails("--end-column 2");
}

#[test]
fn a_hint_joins_only_columns_that_add_up() {
    read("Day,time,event\nMon,10:00:00,BALL\nTue,10:00:05,PAT\n").fails("--session-column Day");
    assert!(
        !read("from,to,length (s),event\n1,3,2,BALL\n").fails("--time-column").error.contains('+')
    );
}

#[test]
fn a_hint_is_safe_to_paste_into_a_shell() {
    read("tick,event,it's $1\n1,PAT,stop\n").fails(&kennel_text::Shell::NATIVE.quote("it's $1"));
}

#[test]
fn a_log_of_which_nothing_is_left_is_refused() {
    read_as("1 head\n2 chin\n", "only-mapped").fails("nothing is left").fails("`head`, `chin`");
    read("tick,event,status\n1,head,ok\n").fails("nothing is left").fails("`ok`");
    read("1 play WAG\n").fails("only `match` and `fit`");
    read("tick,ball\n1,0\n2,0\n").fails("nothing is left");
    read_as("oops\n", "skip-bad").fails("nothing is left");
    read("tick,event\n").is("");
    read("# kennel: until 90\n").is("");
}

#[test]
fn a_first_row_is_no_header() {
    read_as("3300, s\n9900, s\n", "map s=PAT").fails("`3300` has no unit");
    read_as("3300, s\n9900, s\n", "map s=PAT; time-unit ms").is("33 PAT; 99 PAT");
}

#[test]
fn the_row_names_of_r_go_with_a_named_column() {
    for table in [
        "\"seconds\",\"what\"\n\"1\",1,\"head touch\"\n\"2\",2,\"HIT\"\n",
        "\"what\" \"seconds\"\n\"1\" \"head touch\" 1\n\"2\" \"HIT\" 2\n",
        "seconds\twhat\n1\t1\thead touch\n2\t2\tHIT\n",
        "seconds,what\n1,1,head touch\n2,2.0,HIT\n",
    ] {
        read_as(table, "event-column what; map head touch=PAT").is("10 PAT; 20 HIT");
    }
    for column in ["2", "3"] {
        read_as("seconds\twhat\n1\t1\tPAT\n", &format!("event-column {column}")).is("10 PAT");
    }
}

#[test]
fn a_decimal_comma_without_quotes_is_no_row_name() {
    let table = "seconds,event\n1,5,BALL\n2,7,PAT\n";
    read(table).fails("log:2:5").fails("`1,5` does if it is one").fails("--decimal-mark point");
    read_as(table, "decimal-mark comma").fails("`BALL` would be lost");
    read_as(table, "decimal-mark point").is("50 BALL; 70 PAT");
    read("time,event\n1,5s,BALL\n").fails("`1,5s` does if it is one");
    read("seconds,PAT,BALL\n1,5,1,0\n2,5,0,1\n").fails("`1,5` does if it is one");

    let long = |second: fn(u32) -> String| {
        let rows = (1..=12).map(|row| format!("{row},{},PAT\n", second(row)));
        read(format!("seconds,event\n{}", String::from_iter(rows)))
    };
    assert!(long(|row| (3 * row).to_string()).events.starts_with("30 PAT; 60 PAT"));
    let filtered = (1..=12).filter(|row| *row != 5).map(|row| format!("{row},{},PAT\n", 7 * row));
    let filtered = read(format!("seconds,event\n{}", String::from_iter(filtered)));
    assert!(filtered.events.starts_with("70 PAT; 140 PAT; 210 PAT; 280 PAT; 420 PAT"));
    read_as("seconds,event\n4,5,BALL\n2,7,PAT\n", "decimal-mark point").is("50 BALL; 70 PAT");
    read("tick,event\n1,10,BALL\n2,25,PAT\n").is("10 BALL; 25 PAT");
    read("seconds,event,size\n1,5,BALL,10.5\n").is("50 BALL size=10.5");
    long(|_| "5".into()).fails("would be lost");
    long(|row| format!("{row:03}")).fails("would be lost");
}

#[test]
fn a_last_row_that_is_cut_short_is_refused() {
    for table in [
        "seconds,event,size\n1,BALL,300\n2,BALL",
        "seconds\tevent\tstate\n1\tBALL\ton\n2\tBALL",
        "seconds,event\n1,BALL\n2",
        "seconds,event\n1,BALL\n2,",
        "1s,BALL,on\n1s,BALL,on\n2s,BALL",
    ] {
        read(table).fails("log:3:1").fails("cut short");
    }
    read_as("seconds,event,size\n1,BALL,300\n2,BA", "skip-bad").warns("10 BALL size=300", "log:3");
    for whole in [
        "seconds,event\n1,BALL\n2,PAT",
        "seconds,event,note\n1,BALL,red\n2,PAT\n",
        "seconds,event,note\n1,BALL\n2,PAT",
        "seconds,event,notes\n1,BALL,red one\n2,PAT",
        "1s,BALL,a note\n2s,PAT",
    ] {
        read(whole).is("10 BALL; 20 PAT");
    }
}

#[test]
fn the_files_of_other_tools_say_what_to_export() {
    read(format!(r#"{{"time_format": "hh:mm:ss", "project_name": "{}"}}"#, "x".repeat(70_000)))
        .fails("a BORIS project")
        .fails("Export events");
    read("{\n \"project_name\": \"\",\n \"project_format_version\": \"7.0\"\n}")
        .fails("a BORIS project");
    read("<?xml version=\"1.0\"?>\n<ANNOTATION_DOCUMENT AUTHOR=\"\">\n")
        .fails("Tab-delimited Text");
    for line in [
        "[INFO ] [openhab.event.ItemStateChangedEvent ] - Item 'Dock' changed from OFF to ON",
        "[vent.ItemStateChangedEvent] - Dock changed from OFF to ON",
    ] {
        read(format!("2024-05-01 10:00:00.123 {line}\n")).fails("an openHAB log");
    }
}
