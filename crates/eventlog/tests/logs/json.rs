use crate::{read, read_as};

#[test]
fn ways_to_write_the_same_objects() {
    for json in [
        r#"{"tick":12,"event":"PAT"}|{"Size":320,"EVENT":"ball","Tick":45}|"#,
        r#"[{"ms":1200,"event":"PAT","size":null},{"ms":4.5e3,"event":"BALL","size":"320"}]"#,
        r#"|[|  {|    "time": "1.2s",|    "event": "\u0050AT"|  },|  {"time": "4.5s", "event": "BALL size=320"}|]|"#,
        r#"# a comment|{"tick":12,"event":"PAT","tags":[1]}||{"tick":45,"event":"BALL","fields":{"size":320}}"#,
        r#"{"stamp":{"sec":1,"nanosec":200000000},"event":"PAT"}|{"seconds":4.5,"event":"BALL","size":320}"#,
    ] {
        read(json.replace('|', "\n")).is("12 PAT; 45 BALL size=320");
    }
    read("[]").is("");
}

#[test]
fn a_float_would_round_these_times() {
    read(r#"{"ns":1714550400000000001,"event":"PAT"} {"ns":1714550400100000000,"event":"HIT"}"#)
        .is("0 PAT; 0 HIT");
}

#[test]
fn an_array_may_be_one_long_line() {
    let objects: Vec<_> =
        (0..5000).map(|tick| format!(r#"{{"tick":{tick},"event":"PAT","note":"é→"}}"#)).collect();
    let expected: Vec<_> = (0..5000).map(|tick| format!("{tick} PAT")).collect();
    read(format!("[{}]", objects.join(","))).is(&expected.join("; "));
}

#[test]
fn faults_have_their_place() {
    for (json, words) in [
        (r#"{"tick":1,"event":"PAT"}|{"tick":2,"event":"HIT"|{"tick":3,"event":"PAT"}"#, "log:2:1"),
        (r#"[|{"tick":1,|"event":PAT}]"#, "log:3:1"),
        (
            r#"[{"tick":9,"event":"PAT"},{"tick":3,"event":"HIT"}]"#,
            "record 2 is earlier than record 1",
        ),
        (r#"[{"tick":1,"event":"PAT"}"#, "ends before the array"),
        (r#"{"tick":1,"event":"//"}"#, "begins a comment"),
        (r#"[[1,"PAT"]]"#, "expected an object"),
        (r#"{"time":1,"event":"PAT"}"#, "--time-unit"),
        (r#"{"tick":1,"name":"PAT"}"#, "--event-column"),
        (r#"{"tick":1,"tick":2,"event":"PAT"}"#, "any of"),
        (r#"{"tick":1,"event":"PAT"}|{"event":"TOUCH","ms":500}"#, "no time"),
    ] {
        read(json.replace('|', "\n")).fails(words);
    }
}

#[test]
fn a_member_goes_by_the_key_of_its_object() {
    let log = r#"{"tick":1,"event":"BALL","data":{"state":"on","size":3}} {"tick":2,"event":"BALL","data":{"state":"off"}}"#;
    read(log).fails("--value-column data.state");
    for key in ["data.state", "fields.state"] {
        read_as(log, &format!("value-column {key}")).is("1 BALL size=3; 2 BALL_LOST");
    }
}
