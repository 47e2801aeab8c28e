//! What can never work gets a message, and what can gets none.

use crate::sandbox::Sandbox;

const DUMP: &str = "State 0:\n if system(3) then play BTAIL_SIT3; goto 0\n if PAT then goto 0\n";

/// What `check` says of one dump, which is nothing if `said` is empty.
#[track_caller]
fn check(dump: &str, flags: &str, said: &str) {
    let ran =
        Sandbox::new().write("b_demo", dump).run(&format!("check b_demo --deny-warnings {flags}"));
    ran.exits((!said.is_empty()).into()).says(said);
}

#[test]
fn a_timer_has_no_fields() {
    check("if TIMEOVER and thirst > 60 then goto 0", "", "TIMEOVER has no fields");
    check("if DONE and jooy > 60 then goto 0", "", "did you mean `joy`");
    check("if system(3) and size > 1 then goto 0", "--bind system(3)=DONE", "DONE has no fields");
    check("if system(3) and size > 1 then goto 0", "--bind system(3)=BALL", "");
    check("if DONE and joy > 60 then goto 0", "", "");
    check("if system(3) then goto 0", "--bind system(3)=joy-1>5", "blanks around a minus");
}

#[test]
fn a_binding_needs_an_event_and_a_use() {
    check(DUMP, "--bind system(3)=joy", "`JOY` is no event");
    check(DUMP, "--bind system(3)=joy>60", "");
    check(DUMP, "--bind system(3)=DONE --bind system(4)=DONE", "no file uses system(4)");
    check(DUMP, "--bind system(3)=WHISTLE", "");

    let sandbox = Sandbox::new();
    sandbox.write("mine/b_at_c2", DUMP).write("b_other", "if PAT then goto 0");
    sandbox.run("check mine b_other --deny-warnings --bind system(3)=DONE").exits(0);
    for call in
        ["replay --behavior mine/b_at_c2", "replay --pack mine", "odds mine/b_at_c2 --mix PAT"]
    {
        sandbox
            .run(&format!("{call} --bind system(4)=joy"))
            .says("no file uses")
            .says("is no event");
    }
}

#[test]
fn a_self_loop_can_starve_a_timer() {
    let state = |timeout, done, timeover| {
        format!(
            "if PAT then play A; goto 1\nState 1:\n timeout {timeout}\n if DONE then play B; goto {done}\n if TIMEOVER then play C; goto {timeover}\n"
        )
    };
    check(&state(20, 1, 0), "", "never fires TIMEOVER in state 1");
    check(&state(19, 0, 1), "", "never fires DONE in state 1");
    check(&state(19, 1, 0), "", "");
    check(&state(20, 0, 1), "", "");

    let sandbox = Sandbox::new();
    sandbox.write("mine/b_extra", state(20, 1, 0));
    sandbox.write("mine/pack.toml", "[actions]\nA = {}\nB = { ticks = 21 }\nC = {}");
    assert!(!sandbox.run("check mine").stderr.contains("never fires"));
}

#[test]
fn many_unreachable_states_are_one_list() {
    let dump: String =
        (0..60).map(|state| format!("State {state}:\n if PAT then goto 0\n")).collect();
    let ran = Sandbox::new().write("b_demo", dump).run("check b_demo");
    ran.prints("1 warning").says("59 states are unreachable: 1, 2, 3,").says(", 59\n");
}

#[test]
fn a_manifest_is_told_what_does_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("mine/b_at_c2", DUMP).write(
        "mine/pack.toml",
        "[feelings]\nLONGPATT = { joy = 5 }\n[actions]\nBTAIL_SIT3 = { raises = \"PAT\" }\n",
    );
    for call in ["check mine", "replay --pack mine --personality rumble-child"] {
        let ran = sandbox.run(call).exits(0).says("pack.toml:2:1").says("did you mean `LONGPAT`");
        ran.says("a raised PAT teaches nothing");
    }
}

#[test]
fn dumps_that_the_personality_does_not_run_name_one_that_does() {
    let sandbox = Sandbox::new();
    sandbox.write("mine/b_at_c2", DUMP);
    sandbox
        .run("replay --pack mine --personality baby")
        .says("runs none of the dumps")
        .says("--personality rumble-child");
    assert!(
        !sandbox.run("replay --pack mine --personality rumble-child").stderr.contains("none of")
    );
}

#[test]
fn a_manifests_error_hides_no_error_of_a_file() {
    for manifest in ["colour = 1", "name = ", "format = 7", "modes = []"] {
        let sandbox = Sandbox::new();
        sandbox.write("mine/b_at", "if PAT then goto x").write("mine/pack.toml", manifest);
        let ran = sandbox.run("check mine").exits(1).says("pack.toml:1");
        assert_eq!(ran.stderr.matches("b_at:1").count(), 1, "{manifest}");
    }
}

#[test]
fn an_included_manifest_may_say_its_format() {
    let sandbox = Sandbox::new();
    sandbox.write("mine/b_at", DUMP).write("mine/pack.toml", "include = [\"more.toml\"]");
    sandbox.write("mine/more.toml", "format = 1").run("check mine").exits(0);
    sandbox.write("mine/more.toml", "format = 7").run("check mine").exits(1).says("more.toml:1:1");
}

#[test]
fn a_number_after_a_posture_keeps_the_posture() {
    let sandbox = Sandbox::new();
    sandbox
        .write("mine/b_at", DUMP)
        .write("mine/pack.toml", "actions.\"*_SIT#\".posture = \"SIT\"");
    let call = "replay --pack mine --personality rumble-child --bind system(3)=DONE --until 2s";
    sandbox.run(call).prints("posture: sitting");
}

#[test]
fn diff_compares_manifests() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a/b_at", DUMP)
        .write("a/pack.toml", "[timers]\ntimeout_ticks = 50\naction_ticks = 20");
    sandbox.write("b/b_at", DUMP).write("b/pack.toml", "include = [\"more.toml\"] # moved");
    sandbox.write("b/more.toml", "timers.timeout_ticks = 50").run("diff a b").exits(0);

    sandbox.write("b/more.toml", "timers.timeout_ticks = 60\nactions.WAG.body = false");
    sandbox.run("diff a b").exits(1).prints("~ timers.timeout_ticks: 50 -> 60").prints("2 changes");
    let record = sandbox.run("diff a b --format json").records().remove(0);
    assert_eq!(record["files"][0]["settings"][0]["key"], "actions.WAG.body");
}

#[test]
fn a_crowded_state_still_takes_the_first_pattern_that_matches() {
    let others: String = (0..40).map(|it| format!(" if SCMD_N{it} then goto 0\n")).collect();
    let dump = format!(
        "{others} if SCMD_A(1) and size > 5 then play ONE; goto 0\n if SCMD_* and size > 3 then play TWO; goto 0\n\
         if SCMD_A then play THREE; goto 0\n if system(3) then play FOUR; goto 0\n"
    );
    let sandbox = Sandbox::new();
    sandbox.write("b_demo", dump);
    sandbox.write("a.log", "1 SCMD_A(1) size=6\n2 SCMD_A(1) size=4\n3 SCMD_A(1)\n4 SCMD_B\n");
    let records = sandbox.records("replay a.log --behavior b_demo --bind system(3)=SCMD_B");
    let actions = Vec::from_iter(records.iter().filter_map(|it| it["action"].as_str()));
    assert_eq!(actions, ["ONE", "TWO", "THREE", "FOUR"]);
}

#[test]
fn a_dog_saved_on_windows_finds_its_pack() {
    let sandbox = Sandbox::new();
    sandbox.write("packs/mine/b_at", DUMP).run("dog new rex.dog --pack packs/mine").exits(0);
    let as_on_windows = |line: &str| match line.split(' ').next() {
        Some("folder") => r"folder = '\\?\C:\Users\me\Packs\Mine'".to_owned() + "\r\n",
        Some("folder_from_here") => r"folder_from_here = 'Packs\Mine'".to_owned() + "\r\n",
        _ => format!("{line}\r\n"),
    };
    sandbox.write("rex.dog", String::from_iter(sandbox.read("rex.dog").lines().map(as_on_windows)));
    sandbox.run("dog show rex.dog").exits(0);
}

#[test]
fn a_field_with_a_gauges_name_is_pointed_out_once() {
    let sandbox = Sandbox::new();
    sandbox.write("b_demo", "if BALL and battery < 20 then goto 0");
    sandbox.write("a.log", "1 BALL battery=5 joy=3\n2 BALL Battery=4\n");
    let ran = sandbox.run("replay a.log --behavior b_demo").says("field `battery`").says("a.log:1");
    assert_eq!(ran.stderr.matches("hides it").count(), 1);
    sandbox.pipe("live --behavior b_demo", "BALL battery=5\n").says("field `battery`");
}
