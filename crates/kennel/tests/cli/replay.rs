use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use crate::sandbox::{Sandbox, project};

const TRICK: &str =
    "State 0:\n if SCMD_GO then\n  [50%] play BOW; goto 0 // polite\n  [50%] play SPIN; goto 0\n";

fn with(behavior: &str, log: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("b_demo", behavior).write("run.log", log);
    sandbox
}

fn greeter() -> Sandbox {
    let read = |name| std::fs::read_to_string(project("fixtures/demo").join(name)).unwrap();
    with(&read("b_greeter"), &read("greeting.log"))
}

#[test]
fn the_text_trace_is_aligned_and_ends_in_a_summary() {
    insta::assert_snapshot!(greeter().run("replay run.log --behavior b_demo").exits(0).stdout);
}

#[test]
fn the_json_trace_has_the_promised_keys_and_the_reasons() {
    let records = with(TRICK, "12 SCMD_GO\n14 JAM\n20 PAT\n")
        .records("replay run.log --behavior b_demo --set joy=80");
    assert_eq!((&records[0]["seed"], &records[0]["settings"]), (&json!(0), &json!({"joy": 80})));
    let expected = [
        json!({"type": "transition", "tick": 12, "event": "SCMD_GO", "file": "b_demo", "from": 0, "to": 0,
               "fields": {}, "ticks": 20,
               "lead_ticks": 0, "action": "BOW", "line": 3, "weight": 50, "total": 100, "roll": 18.72}),
        json!({"type": "ignored", "tick": 14, "event": "JAM"}),
        json!({"type": "learn", "tick": 20, "event": "PAT", "file": "b_demo", "action": "BOW", "before": 50, "after": 55}),
        json!({"type": "ignored", "tick": 20, "event": "PAT"}),
        json!({"type": "end", "tick": 20, "events": 3, "transitions": 1, "actions": {"BOW": 1},
               "ignored": {"JAM": 1, "PAT": 1}, "states": {"b_demo": 0}}),
    ];
    assert_eq!(records[1..], expected);
}

#[test]
fn the_digest_follows_meaning_and_not_layout() {
    let digest = |behavior: &str| {
        with(behavior, "").records("replay --behavior b_demo")[0]["digest"].clone()
    };
    assert_eq!(digest(TRICK), digest(&TRICK.replace("State 0:", "// tidied\nnode 0")));
    assert_ne!(digest(TRICK), digest(&TRICK.replace("SPIN", "SPUN")));
}

#[test]
fn a_run_ends_with_its_last_event_or_with_until() {
    let sandbox = with(TRICK, "5 SCMD_GO\n10 SCMD_GO\n11 SCMD_GO\n");
    for (flags, tick, events) in [
        ("run.log", 11, 3),
        ("run.log --until 1s", 10, 2),
        ("run.log --until 1m", 600, 3),
        ("", 0, 0),
    ] {
        let records = sandbox.records(&format!("replay {flags} --behavior b_demo --summary"));
        assert_eq!(
            (records.len(), &records[0]["tick"], &records[0]["events"]),
            (1, &json!(tick), &json!(events))
        );
    }
}

#[test]
fn settings_reach_timers_and_guards() {
    let sandbox = with("if TIMEOVER and joy >= 80 then goto 1\nState 1:", "");
    let call = "replay --behavior b_demo --until 30 --set timers.timeout_ticks=3s";
    assert_eq!(sandbox.json(call)["transitions"], 0);
    assert_eq!(sandbox.json(&format!("{call} --set joy=80"))["transitions"], 1);
    sandbox.run("replay --behavior b_demo --set timers.timeout=3").exits(2).says("timeout_ticks");
    sandbox
        .run("replay --behavior b_demo --set timers.timeout_ticks=0")
        .exits(2)
        .says("from one tick");
    sandbox.run("replay --behavior b_demo --set joy=101").exits(2).says("0 to 100");
}

#[test]
fn a_run_that_rests_for_want_of_a_flag_names_it() {
    let unbound = with("State 0:\n if system(3) then goto 1\nState 1:", "9 LOUD");
    unbound
        .run("replay run.log --behavior b_demo")
        .exits(0)
        .says("b_demo:2:5); try --bind \"system(3)=DONE\"");
    let bound = unbound.run("replay run.log --behavior b_demo --bind system(3)=DONE").exits(0);
    assert!(!(bound.stdout + &bound.stderr).contains("--bind"));

    unbound.run("replay --behavior b_demo --bind system(3)=DONNE").exits(0).says("mean `DONE`");

    let level = with("State 0:\n if OFF_STATION then goto 1\nState 1:", "9 LOUD");
    level.run("replay run.log --behavior b_demo --format json").exits(0).says("try --levels held");
    assert_eq!(level.json("replay run.log --behavior b_demo --levels held")["states"]["b_demo"], 1);

    let guarded =
        with("State 0:\n if BALL and size >= 200 then goto 1\nState 1:", "9 BALL size=20");
    let ran = guarded.run("replay run.log --behavior b_demo").exits(0);
    assert!(!(ran.stdout + &ran.stderr).contains("--levels"), "the flag would not help");
}

#[test]
fn learned_weights_are_written_with_the_comments_and_load_again() {
    let sandbox = with(TRICK, "0 SCMD_GO\n10 PAT\n");
    sandbox.run("replay run.log --behavior b_demo --learned-out b_out").exits(0);
    assert!(
        sandbox.read("b_out").contains("[50%->55%] play BOW; goto 0 // polite"),
        "{}",
        sandbox.read("b_out")
    );
    assert_eq!(sandbox.records("replay run.log --behavior b_out")[1]["weight"], 55);
    sandbox.run("replay run.log --behavior b_demo --no-learning --learned-out b_out").exits(0);
    assert!(!sandbox.read("b_out").contains("->"));
}

#[test]
fn bad_input_has_its_place_and_its_exit_code() {
    let sandbox = with(TRICK, "1 SCMD_GO\nsoon PAT\n");
    sandbox.write("b_bad", "State 0:\n if PAT then goto\n");
    sandbox.run("replay run.log --behavior b_demo").exits(1).prints("BOW").says("run.log:2:1");
    sandbox.run("replay --behavior b_bad").exits(1).says("b_bad:2");
    sandbox.run("replay gone.log --behavior b_demo").exits(2).says("gone.log");
    sandbox.run("replay --behavior b_gone").exits(2).says("b_gone");
    sandbox.run("replay --behavior b_demo --model ers-110").exits(2);
    sandbox.run("replay --behavior b_demo --save").exits(2).says("--dog");
    sandbox.run("replay --model ers-7").exits(2).says("ers-111b");
    sandbox.run("replay --personality wolf").exits(2).says("rumble-child");
}

#[test]
fn control_characters_of_a_file_never_reach_the_terminal() {
    let sandbox = with("if PAT then play A\u{202e}B; goto 0", "1 PAT");
    sandbox.write("b_\u{1b}c", "if PAT then goto 0");
    for file in ["b_demo", "b_\u{1b}c"] {
        let ran = sandbox.run(&format!("replay run.log --behavior {file}"));
        assert!(!(ran.stdout + &ran.stderr).contains(['\u{1b}', '\u{202e}']));
    }
}

#[test]
fn a_log_on_a_pipe_is_answered_before_it_ends() {
    let sandbox = with(TRICK, "");
    let mut command = sandbox.command("replay - --behavior b_demo --format json");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b"1 SCMD_GO\n2 SCMD_GO\n").unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.nth(1).unwrap().unwrap().contains("BOW"));
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let sandbox = with("if DONE then goto 0", "");
    let mut command = sandbox.command("replay --behavior b_demo --until 9999d");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr), (Some(0), Vec::new()));
}

#[test]
fn verbose_logs_loading_and_running() {
    greeter().run("replay run.log --behavior b_demo -v").exits(0).says("parse").says("run");
}
