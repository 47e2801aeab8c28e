//! A host's clock, `finish` and `set`, and what the trace gives motors and analysts.

use serde_json::{Value, json};

use crate::live::Brain;
use crate::sandbox::Sandbox;

const MANIFEST: &str = r#"format = 2
name = "arm"
standalone = true
[events]
REACH = { fields = ["x"] }
[actions]
GRAB = { ticks = 10, host_timeout = "1m" }
[personalities.arm]
files = ["b_arm"]
"#;
const ARM: &str = "State 0:\n if REACH then play GRAB; goto 1\nState 1:\n if DONE then goto 0\n";
const SESSION: &str = "tick 5\nREACH x=3\ntick 4s\nfinish\ntick\nREACH x=4.5\ntick 700\n";

fn arm() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("arm/pack.toml", MANIFEST).write("arm/b_arm", ARM);
    sandbox
}

fn hosted(sandbox: &Sandbox, flags: &str, lines: impl Into<Vec<u8>>) -> Vec<Value> {
    sandbox.pipe(&format!("live --clock host {flags}"), lines).exits(0).records()
}

/// These keys of each record of one type.
fn pick(records: &[Value], kind: &str, keys: &[&str]) -> Value {
    let of_kind = records.iter().filter(|record| record["type"] == kind);
    of_kind.map(|record| Value::from_iter(keys.iter().map(|&key| record[key].clone()))).collect()
}

fn without(mut records: Vec<Value>, kinds: &[&str]) -> Vec<Value> {
    records.retain(|record| kinds.iter().all(|kind| record["type"] != *kind));
    records
}

#[test]
fn the_host_keeps_time_and_its_session_replays_steps_and_tests() {
    let sandbox = arm();
    let trace = hosted(&sandbox, "--pack arm --record run.log", SESSION);
    assert_eq!(pick(&trace, "ready", &["tick"]), json!([[5], [5], [45], [45], [46], [46], [746]]));
    assert_eq!(
        pick(&trace, "transition", &["tick", "event", "fields", "ticks"]),
        json!([[5, "REACH", {"x": 3}, 600], [45, "DONE", {}, 0], [46, "REACH", {"x": 4.5}, 600], [646, "DONE", {}, 0]])
    );
    assert!(sandbox.read("run.log").contains("\n45 [finish]\n"));
    assert_eq!(sandbox.records("replay run.log --pack arm"), without(trace, &["ready"]));

    let saves = "continue\nsave again.log\nsave run.scenario\n";
    sandbox.pipe("step run.log --pack arm", saves).exits(0);
    assert_eq!(
        sandbox.records("replay again.log --pack arm"),
        sandbox.records("replay run.log --pack arm")
    );
    assert!(sandbox.read("run.scenario").contains("[finish]"));
    sandbox.run("test run.scenario").exits(0);
}

#[test]
fn finish_works_in_the_debugger_and_in_scenarios() {
    let sandbox = arm();
    let typed = "REACH\ntick 30\nfinish\nback\nnext\nsave by-hand.log\nsave by-hand.scenario\n";
    sandbox.pipe("step --pack arm", typed).exits(0);
    assert!(sandbox.read("by-hand.log").contains("\n0 REACH\n30 [finish]\n"));
    let steps = "pack arm\nREACH\nwait 30\nexpect state 1\nfinish\nexpect state 0\n";
    sandbox.write("written.scenario", steps).run("test written.scenario by-hand.scenario").exits(0);
}

#[test]
fn every_line_gets_exactly_one_ready() {
    let bad: [&[u8]; 11] = [
        b"tick soon",
        b"tick -1",
        b"tick 16ms",
        b"tick 400d",
        b"finish GRAB",
        b"set joy=80",
        b"set state=7",
        b"save",
        b"REACH x=far",
        b"\0\x01",
        &[b'x'; 100_000],
    ];
    let lines = [&bad.join(&b'\n'), &b"\n\n# nothing\nfinish\nwhere"[..]].concat();
    let trace = hosted(&arm(), "--pack arm", lines);
    let kinds = Vec::from_iter(trace.iter().map(|record| record["type"].as_str().unwrap()));
    let rest = ["ready", "ready", "ready", "where", "ready", "end"];
    assert_eq!(kinds, [&["start"], &*["error", "ready"].repeat(bad.len()), &rest].concat());
    assert_eq!(
        pick(&trace, "error", &["line", "tick"]),
        Value::from_iter((1..=11).map(|line| json!([line, 0])))
    );
}

#[test]
fn an_answer_is_flushed_and_save_writes_at_once() {
    let sandbox = arm();
    sandbox.run("dog new arm.dog --pack arm").exits(0);
    let mut brain = Brain::start(&sandbox, "--clock host --dog arm.dog --save");
    brain.send("REACH").send("tick 100").send("save").awaits("saved");
    assert_eq!(brain.awaits("ready")["tick"], 100);

    let resumed = sandbox.records("replay --dog arm.dog --until 1m");
    assert_eq!(resumed[0]["states"], json!({"b_arm": 1}));
    assert_eq!(
        (&resumed[0]["playing"], &resumed[0]["action"]["ticks_left"]),
        (&json!("GRAB"), &json!(499))
    );
    assert_eq!(pick(&resumed, "action_end", &["tick"]), json!([[499]]));
    brain.child.stdin.take();
    brain.ends();
}

#[test]
fn until_ends_a_hosted_run_and_speed_has_no_place_in_one() {
    let trace = hosted(&arm(), "--pack arm --until 10", "tick 10\nREACH\ntick 5\ntick 5\n");
    assert_eq!(pick(&trace, "ready", &["tick"]), json!([[10], [10], [10]]));
    arm().run("live --clock host --speed 2").exits(2).says("--speed");
}

#[test]
fn a_simulated_life_does_not_wait_for_a_host_and_its_log_says_so() {
    let sandbox = Sandbox::new();
    let life = |name: &str, actions: &str| {
        sandbox.write(&format!("{name}/pack.toml"), format!("format = 1\n[actions]\n{actions}"));
        let flags = format!("--pack {name} --model ers-210 --personality youth-a1");
        sandbox.run(&format!("raise --owner lazy {flags} --log-out {name}.log")).exits(0);
        sandbox.json(&format!("replay {name}.log {flags} --summary"))
    };
    assert_eq!(life("hosted", r#""*" = { host_timeout = "1m" }"#), life("plain", ""));
}

#[test]
fn samples_come_after_their_ticks_events_and_change_nothing() {
    let sandbox = Sandbox::new();
    sandbox
        .write("b_demo", "if PAT then play WAG; goto 0")
        .write("a.log", "10 [set joy=80]\n11 [set joy=7]\n30 PAT");
    let trace = sandbox.records("replay a.log --behavior b_demo --sample 1s");
    let samples = trace.iter().filter(|record| record["type"] == "sample");
    let joy = Value::from_iter(samples.map(|it| json!([it["tick"], it["gauges"]["joy"]])));
    assert_eq!(joy, json!([[0, 50], [10, 80], [20, 7], [30, 7]]));
    assert_eq!(without(trace, &["sample"]), sandbox.records("replay a.log --behavior b_demo"));
    sandbox.run("replay a.log --behavior b_demo --sample 1s").exits(0).prints("sample: joy 80,");
    sandbox.run("replay a.log --sample 0").exits(2);
}

#[test]
fn the_table_has_a_row_for_each_action() {
    let sandbox = arm();
    sandbox.write("a.log", "5 REACH\n45 [finish]\n46 REACH\n");
    sandbox.run("replay a.log --pack arm --summary --actions-out a.csv").exits(0);
    let rows = |name| sandbox.read(name).lines().skip(1).map(str::to_owned).collect::<Vec<_>>();
    assert_eq!(rows("a.csv"), ["5,b_arm,REACH,GRAB,5,45,40,finished", "46,b_arm,REACH,GRAB,46,,,"]);

    sandbox.write("b_demo", "if PAT then play -WAG; goto 0").write("b.log", "0 PAT\n5 PAT\n");
    sandbox.run("replay b.log --behavior b_demo --until 25 --actions-out b.csv").exits(0);
    assert_eq!(
        rows("b.csv"),
        ["0,b_demo,PAT,'-WAG,0,5,5,cut", "5,b_demo,PAT,'-WAG,5,25,20,finished"]
    );
    sandbox.run("replay b.log --actions-out b.log").exits(2).says("is an input");

    let end = sandbox.json("replay --personality adult-2 --until 1h --summary --actions-out c.csv");
    let played =
        end["actions"].as_object().unwrap().values().filter_map(Value::as_u64).sum::<u64>();
    assert_eq!(rows("c.csv").len() as u64, played);
}

#[test]
fn odds_refuse_a_hosts_line_rather_than_skip_it() {
    let sandbox = Sandbox::new();
    sandbox.write("b_demo", "if PAT then play WAG; goto 0").write("a.log", "1 PAT\n3 [finish]\n");
    sandbox.run("odds b_demo --log a.log").exits(1).says("[finish]");
}

#[test]
fn a_slip_in_a_name_or_a_field_gets_one_warning() {
    let ran = arm().pipe("live --clock host --pack arm", "REACHH\nREACH x=1 y=2\n".repeat(2));
    for warning in ["did you mean REACH?", "REACH has no field `y`"] {
        assert_eq!(ran.stderr.matches(warning).count(), 1, "{}", ran.stderr);
    }
}
