//! `kennel step`, with its commands piped in.

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox, project};

pub(crate) const DEMO: &str = "\
State 0:
    if HIT then play STARTLE; goto 50
    if BALL and size > 300 then play CHASE; goto 0
    if SCMD_GO then
        [50%] play BOW; goto 0
        [50%] play SPIN; goto 0
    if PAT then goto 11
State 11:
    timeout 30
    if TIMEOVER then play YAWN; goto 0
    if PAT then play WAG; goto 11
State 50:
    if DONE then goto 0
";

pub(crate) const WITH_LOG: &str = "run.log --behavior b_demo";
pub(crate) const BY_HAND: &str = "--behavior b_demo";
const WHOLE: &str = "day.log --personality rumble-child";

/// With `b_demo`, a `run.log` for it, and a `day.log` for a whole dog.
pub(crate) fn sandbox() -> Sandbox {
    let (sandbox, day) =
        (Sandbox::new(), std::fs::read(project("fixtures/logs/first-minutes.log")));
    sandbox.write("b_demo", DEMO).write("run.log", "5 HIT\n6 LOUD\n40 PAT\n62 PAT\n70 JAM\n");
    sandbox.write("day.log", day.unwrap());
    sandbox
}

/// Commands are parted by `; `.
#[track_caller]
pub(crate) fn step(sandbox: &Sandbox, subject: &str, commands: &str) -> Ran {
    sandbox.pipe(&format!("step {subject}"), commands.replace("; ", "\n") + "\n").exits(0)
}

pub(crate) fn of_type(records: Vec<Value>, kind: &str) -> Vec<Value> {
    records.into_iter().filter(|record| record["type"] == kind).collect()
}

#[track_caller]
fn records(subject: &str, commands: &str, kind: &str) -> Vec<Value> {
    of_type(step(&sandbox(), &format!("{subject} --format json"), commands).records(), kind)
}

/// Each stop as `tick:state`, with its reason unless it simply arrived.
#[track_caller]
fn stops(subject: &str, commands: &str) -> String {
    let spell = |stop: &Value| {
        let reason = stop["reason"].as_str().unwrap().replace("arrived", "");
        format!("{}:{} {reason}", stop["tick"], stop["states"]["b_demo"]).trim_end().to_owned()
    };
    Vec::from_iter(records(subject, commands, "stop").iter().map(spell)).join(", ")
}

#[test]
fn next_and_back_stop_just_after_a_transition() {
    assert_eq!(
        stops(WITH_LOG, "next; next 2; back; back; back; back"),
        "5:50, 40:11, 25:0, 5:50, 0:0 start, 0:0 start"
    );
    assert_eq!(
        stops(WITH_LOG, "seek 69; back; seek 70; next; next"),
        "69:11, 40:11, 70:11, 92:0, 92:0 rest"
    );
}

#[test]
fn seek_and_tick_stop_at_the_end_of_a_tick() {
    assert_eq!(
        stops(WITH_LOG, "tick 4; tick; seek 2.5s; seek +15; seek -1; seek end; seek start"),
        "4:0, 5:50, 25:0, 40:11, 39:0, 70:11, 0:0 start"
    );
}

#[test]
fn the_start_is_before_the_events_of_tick_0() {
    let sandbox = sandbox();
    sandbox.write("run.log", "0 HIT\n");
    let ran = step(
        &sandbox,
        "run.log --behavior b_demo --format json",
        "where; seek 0; where; back; where",
    );
    let states =
        of_type(ran.records(), "where").into_iter().map(|it| it["states"]["b_demo"].clone());
    assert_eq!(Vec::from_iter(states), [0, 50, 0]);
}

#[test]
fn continue_and_reverse_go_from_hit_to_hit_and_rest_at_the_ends() {
    assert_eq!(
        stops(WITH_LOG, "break state 11; continue; ; ; ; reverse; ; ; "),
        "40:11 breakpoint, 62:11 breakpoint, 70:11 end, 70:11 end, \
         62:11 breakpoint, 40:11 breakpoint, 0:0 start, 0:0 start"
    );
}

#[test]
fn breakpoints_on_actions_and_events_can_be_listed_and_deleted() {
    let set = "break action wag; break event LOUD; break event DONE; break state b_demo:50";
    assert_eq!(
        stops(WITH_LOG, &format!("{set}; c; c; c; c; delete 2 3; rc; delete; c")),
        "5:50 breakpoint, 6:50 breakpoint, 25:0 breakpoint, 62:11 breakpoint, 5:50 breakpoint, 70:11 end"
    );
    step(&sandbox(), BY_HAND, &format!("{set}; delete 2; delete 2; info breakpoints"))
        .prints("  1  action wag\n  3  event DONE\n  4  state b_demo:50\n")
        .says("there is no breakpoint 2");
}

#[test]
fn the_words_of_gdb_work() {
    assert_eq!(
        stops(WITH_LOG, "b 50; b 11; disable 1; r; until 61; until 3; enable; r"),
        "40:11 breakpoint, 61:11, 5:50 breakpoint"
    );
    step(&sandbox(), "--behavior b_demo --set joy=80", "p joy; p G_BALL; tick 9; until 3")
        .prints("joy = 80")
        .says("a bare file has no `G_BALL`")
        .says("tick 3 is in the past");
}

#[test]
fn a_breakpoint_that_cannot_be_hit_gets_a_warning() {
    step(
        &sandbox(),
        BY_HAND,
        "b action WAGG; b state 12; b state b_dmeo 11; b event PTA; b evolution; b joj > 1",
    )
    .says("did you mean `WAG`?")
    .says("no arc goes to state 12")
    .says("did you mean `b_demo`?")
    .says("did you mean `PAT`?")
    .says("a bare file does not grow")
    .says("did you mean `joy`?");
}

#[test]
fn a_condition_is_hit_when_it_becomes_true() {
    for (condition, key, name, least) in
        [("if joy >= 70", "gauges", "joy", 70), ("G_BALL>0", "counters", "G_BALL", 1)]
    {
        let seen =
            records(WHOLE, &format!("break {condition}; continue; where; back; where"), "where");
        let [at_hit, before] = [0, 1].map(|index| seen[index][key][name].as_u64().unwrap());
        assert!(at_hit >= least && before < least, "{condition}: {before}, then {at_hit}");
    }
}

#[test]
fn a_state_breakpoint_can_name_its_file() {
    let hit =
        |file| records(WHOLE, &format!("break state 10 in {file}; continue"), "stop").remove(0);
    let stop = hit("b_sb_c2");
    assert_eq!(
        (&stop["last"]["file"], &stop["states"]["b_sb_c2"]),
        (&json!("b_sb_c2"), &json!(10))
    );
    assert_eq!(hit("b_st_c2")["reason"], "end");
}

#[test]
fn continue_gives_the_trace_of_replay() {
    let sandbox = sandbox();
    let mut stepped =
        step(&sandbox, &format!("{WHOLE} --format json"), "seek 1m; back; reverse; continue")
            .records();
    stepped.retain(|record| record["type"] != "stop");
    assert_eq!(stepped, sandbox.records(&format!("replay {WHOLE}")));
}

#[test]
fn continue_without_a_log_stops_by_itself_and_says_why() {
    assert_eq!(
        stops(BY_HAND, "HIT; c; PAT; b action YAWN; c"),
        "0:50, 20:0 rest, 20:11, 50:0 breakpoint"
    );
    assert_eq!(stops(BY_HAND, "PAT; tick 99; restart; c"), "0:11, 99:0, 0:0 start, 99:0 end");
    let sandbox = sandbox();
    sandbox.write("b_demo", "if DONE then goto 0\nif PAT then goto 1");
    step(&sandbox, BY_HAND, "continue; break state 1; continue")
        .prints("it would run for ever.\ntick 0 ")
        .prints("it hits no breakpoint in 27h46m40s.\ntick 0 ");
}

#[test]
fn an_event_in_the_past_replaces_what_was_sent_later_and_keeps_the_log() {
    let commands = "seek 30; HIT; seek 70; seek 26; PAT; next; next";
    assert_eq!(stops(WITH_LOG, commands), "30:0, 30:50, 70:11, 26:0, 26:11, 40:11, 62:11");
    step(&sandbox(), WITH_LOG, commands).says("a new future begins, without your 1 later input");
}

#[test]
fn a_forced_arc_is_part_of_the_history() {
    let commands = "force 2; SCMD_GO; restart; next; restart; force 1; SCMD_GO; force 3";
    let actions =
        records(BY_HAND, commands, "transition").into_iter().map(|it| it["action"].clone());
    assert_eq!(Vec::from_iter(actions), ["SPIN", "SPIN", "BOW"]);
    step(&sandbox(), BY_HAND, commands).says("no choice has 3 arcs");
}

#[test]
fn force_takes_an_action_and_set_a_gauge_or_a_state() {
    let commands = "force spin; SCMD_GO; set state 11; PAT; set joy=80; p joy; restart; next 2";
    let played =
        records(BY_HAND, commands, "transition").into_iter().map(|it| it["action"].clone());
    assert_eq!(Vec::from_iter(played), ["SPIN", "WAG", "SPIN", "WAG"]);
    step(&sandbox(), BY_HAND, &format!("{commands}; force SPIM; set state 12; goto 11; goto idle"))
        .prints("joy = 80")
        .prints("`goto` seeks to a tick here; `set state N`")
        .says("did you mean `SPIN`?")
        .says("b_demo has no state 12")
        .says("`set state N`");
    assert_eq!(stops(BY_HAND, "next HIT; next set state 11; goto 3"), "0:50, 30:0, 3:11");
}

#[test]
fn a_bound_condition_is_named_and_can_be_waited_for() {
    let sandbox = sandbox();
    sandbox.write("b_demo", "if PAT then play WAG; goto 1\nState 1:\n if system(3) then goto 2");
    step(&sandbox, "--behavior b_demo --bind system(3)=DONE", "PAT; b event system(3); c; why")
        .prints("(as system(3))")
        .prints("Breakpoint 1 hit: event system(3)\ntick 20 ")
        .prints("matches (system(3) is bound to DONE)");
    step(&sandbox, "--behavior b_demo --bind system(3)=DONE --format json", "PAT; next")
        .prints(r#""matched":"system(3)""#);
}

#[test]
fn the_text_trace_leaves_out_bookkeeping_unless_asked() {
    let count = |flag| {
        let ran = step(&sandbox(), &format!("{WHOLE}{flag}"), "until 1m");
        ran.stdout.lines().filter(|it| it.contains(" -> ") && it.contains("ACT_ON")).count()
    };
    assert!(count("") == 0 && count(" --bookkeeping") > 0);
}

#[test]
fn a_session_reads_well() {
    let commands =
        "next; where; tick 21; BALL size=120; why; SCMD_GO; why; PAT; weights; list; list 0";
    let sandbox = sandbox();
    sandbox.write("script", commands.replace("; ", "\n"));
    insta::assert_snapshot!(step(&sandbox, &format!("{WITH_LOG} --script script"), "quit").stdout);
}

#[test]
fn why_says_which_guard_failed_and_who_has_the_body() {
    let sandbox = sandbox();
    // A file of our own, so that a retuned pack changes nothing here.
    let answer = "if LOUD and joy > 100 then goto 0\nif LOUD then play BOW; goto 0";
    sandbox.write("mine/b_rf_c", answer);
    step(
        &sandbox,
        "--pack mine --personality rumble-child --set stand_ins=true",
        "next LOUD; why b_at_c2; tick 0; why",
    )
    .prints("`joy > 100` failed, as joy is ")
    .prints("b_rf_c got the body")
    .prints("b_at_c2: has yet to be offered LOUD")
    .prints("b_at_c2: LOUD in tick")
    .prints("b_st_c2: inactive in autonomous mode");
    let tried = &records(BY_HAND, "BALL size=120; why", "why")[0]["files"][0]["tried"][1];
    let expected = json!({
        "condition": "BALL and size > 300", "line": 3, "verdict": "guard_failed", "guard": "size > 300", "found": 120.0,
        "numbers": {"size": 120.0},
    });
    assert_eq!(tried, &expected);
}

#[test]
fn with_json_every_command_answers_with_one_record() {
    let commands =
        "help; where; why; list; weights all; b state 1; b; d; force 1; save; nxet; seek; reload";
    let ran = step(&sandbox(), &format!("{WHOLE} --format json"), commands);
    let kinds =
        Vec::from_iter(ran.records().iter().map(|it| it["type"].as_str().unwrap().to_owned()));
    assert_eq!(
        kinds.join(" "),
        "start help where why list weights breakpoint breakpoints deleted force saved error error start stop end"
    );
}

#[test]
fn a_slip_gets_a_suggestion_and_loses_nothing() {
    let commands = "HIT; tick 20; PAT; restart; nxet; PTA; revers; tick x; BALL size; next 3";
    assert!(stops(BY_HAND, commands).ends_with("0:0 start, 20:11"));
    step(&sandbox(), BY_HAND, commands)
        .says("<stdin>:5:1")
        .says("did you mean `next`?")
        .says("did you mean `PAT`?")
        .says("did you mean `reverse`?")
        .says("`size` is not a field");
}

#[test]
fn an_event_may_share_its_name_with_a_command() {
    let sandbox = sandbox();
    sandbox.write("b_demo", "if BACK then goto 1");
    step(&sandbox, BY_HAND, "BACK; back; pat; WHISTLE")
        .prints("0 -> 1")
        .prints("At the start")
        .says("no file waits for `WHISTLE`");
}

#[test]
fn scripts_and_arguments_come_before_the_prompt() {
    let sandbox = sandbox();
    sandbox.write("script", "\u{feff}next # one\r\n\r\n");
    let ran =
        step(&sandbox, &format!("{WITH_LOG} --command next --script script --format json"), "next");
    let ticks = of_type(ran.records(), "stop").into_iter().map(|it| it["tick"].clone());
    assert_eq!(Vec::from_iter(ticks), [5, 25, 40]);
    sandbox.pipe("step - --behavior b_demo -c next", "7 HIT\n").exits(0).prints("tick 7 ");
    sandbox.pipe("step - --behavior b_demo", "7 HIT\n").exits(2).says("cannot hold both");
    sandbox.run("step --script nowhere").exits(2).says("cannot read nowhere");
}

#[test]
fn text_from_files_cannot_steer_the_terminal() {
    let sandbox = sandbox();
    sandbox.write("b_demo", "if PAT then goto 0 // \x1b[2J\n");
    let ran = step(&sandbox, BY_HAND, "PAT; why; list; \x1b[2J").prints("\u{241b}[2J");
    assert!(!(ran.stdout + &ran.stderr).contains('\x1b'));
}
