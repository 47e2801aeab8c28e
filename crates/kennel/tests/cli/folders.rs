//! An owner's folder of dumps runs as itself. All dumps here are synthetic.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const MAIN: &str = "State 0:\n if OFF_STATION then play WAKE_UP; goto 1\n\
                    State 1:\n if PAT then play JOY; goto 1\n if system(3) then play LOOK; goto 1\n";

fn folder() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("dumps/b_at_c2", MAIN)
        .write(
            "dumps/b_st_c2",
            "if PAT then play BTAIL_SIT; goto 0\nif STA then play DOCKED; goto 0",
        )
        .write("dumps/b_es_c", "State 0:")
        .write(
            "dumps/b_system",
            "if ENERGY_LOW then play ASK; goto 0\nif ACT_OFF and SIT then goto 0",
        )
        .write("dumps/b_mode", "if LIFT then play GO_LIMP; goto 0");
    sandbox
}

fn with_files(names: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for name in names.split(' ') {
        sandbox.write(&format!("dumps/{name}"), "State 0:");
    }
    sandbox
}

fn end(sandbox: &Sandbox, log: &str, flags: &str) -> Value {
    sandbox.write("run.log", log).json(&format!("replay run.log --pack dumps --summary {flags}"))
}

#[test]
fn a_folder_runs_the_youngest_personality_that_it_has_files_for() {
    for (files, personality) in [
        (
            "b_system b_mode b_at_c2 b_ea_c b_st_c2 b_sb_c2 b_es_c b_av_c b_ps_c b_rf_c",
            "rumble-child",
        ),
        ("b_system b_ea_c B_ST_C2.TXT", "rumble-child"),
        ("b_ea_c", "lazy-child"),
        ("b_at_y3 b_at_b b_at_a1 b_st_a1", "baby"),
        ("b_at b_zz b_ea_y b_at_y2", "bad-boy"),
        ("b_at_cb2 b_ea_c", "child-b2"),
        ("b_system b_mode b_at", "newborn"),
        // What --learned-out writes of our lazy boy, who shares files with the children.
        ("b_system b_mode b_at_y1 b_ea_y b_st_c1 b_sb_c1 b_es_c b_av_y b_ps_y b_rf_y", "lazy-boy"),
    ] {
        assert_eq!(end(&with_files(files), "", "")["personality"], personality, "{files}");
    }
    let both = with_files("b_at_c2 b_at_cb2");
    assert_eq!(end(&both, "", "--model ers-210")["personality"], "child-b2");
    both.run("replay --pack dumps").exits(0).says("this runs rumble-child");
    both.run("replay --pack dumps --personality lazy-cat --until 1m")
        .exits(0)
        .says("none of the dumps");
}

#[test]
fn only_the_owners_files_run_and_only_the_logs_events_come() {
    let sandbox = folder();
    sandbox.write(
        "run.log",
        "1m PAT\n2m LIFT\n3m FALLDOWN_LEFT\n4m RISE\n3h ON_STATION\n3h1m PAT\n9h OFF_STATION\n",
    );
    let records = sandbox.records("replay run.log --pack dumps");
    let of_type = |kind| Vec::from_iter(records.iter().filter(|record| record["type"] == kind));
    assert_eq!((of_type("raised").len(), of_type("posture").len()), (0, 0));
    assert_eq!(
        Vec::from_iter(of_type("mode").iter().map(|mode| &mode["to"])),
        ["station", "autonomous"]
    );
    let last = records.last().unwrap();
    assert_eq!(last["actions"], json!({"WAKE_UP": 2, "JOY": 1, "GO_LIMP": 1, "BTAIL_SIT": 1}));
    assert_eq!(last["transitions"], 5);
    assert_eq!(last["states"].as_object().unwrap().len(), 5);
}

#[test]
fn every_dump_runs_or_is_named() {
    let states = end(&with_files("b_at_n b_av_n"), "", "")["states"].clone();
    assert_eq!(states, json!({"b_av_n": 0, "b_at_n": 0}));
    with_files("b_at_n b_at_q9").run("replay --pack dumps").says("no personality runs this file");
}

#[test]
fn a_file_of_unknown_role_goes_by_its_ending() {
    let states =
        end(&with_files("b_at_b b_xx_b b_xx_c2 b_yy_c b_zz_extra"), "", "")["states"].clone();
    assert_eq!(states, json!({"b_at_b": 0, "b_xx_b": 0, "b_zz_extra": 0}));
}

#[test]
fn our_catalogue_speaks_of_an_edited_copy_and_not_of_a_namesake() {
    let sandbox = Sandbox::new();
    sandbox.write("dumps/b_mode", "if LIFT then play MODE_LIMP; goto 0");
    assert_eq!(end(&sandbox, "5 LIFT", "")["mode"], "autonomous");
    let ours = std::fs::read_to_string(crate::sandbox::project("behaviors/pack/common/b_mode"));
    sandbox.write("dumps/b_mode", ours.unwrap().replace("timeout 60", "timeout 70"));
    assert_eq!(end(&sandbox, "5 LIFT", "")["mode"], "limp");
}

#[test]
fn the_station_mode_outlasts_a_pause_a_reboot_and_a_save() {
    let sandbox = folder();
    for log in [
        "1 KEYSW_ON\n2 ON_STATION\n3 KEYSW_ON\n9 PAT",
        "1 ON_STATION\n2 POWER_OFF\n3 POWER_ON\n9 PAT",
    ] {
        assert_eq!(end(&sandbox, log, "")["actions"]["BTAIL_SIT"], 1, "{log}");
    }
    sandbox.write("dock.log", "5 ON_STATION").write("pat.log", "5 PAT");
    sandbox.run("dog new rex.dog --pack dumps").exits(0);
    sandbox.run("replay dock.log --dog rex.dog --save").exits(0);
    assert_eq!(sandbox.json("replay pat.log --dog rex.dog")["actions"], json!({"BTAIL_SIT": 1}));
}

#[test]
fn a_manifest_can_ask_for_each_guess_and_changes_nothing_else() {
    let (sandbox, log) = (folder(), "10 PAT\n2h ON_STATION\n2h1m PAT\n");
    let plain = end(&sandbox, log, "");
    let with = |manifest| end(sandbox.write("dumps/pack.toml", manifest), log, "");
    assert_eq!(with("[bindings]\n\"system(9)\" = \"LOUD\""), plain);
    assert_eq!(with("[battery]")["actions"]["ASK"], 1);
    let posed = with("[actions]\n\"*_sit\" = { posture = \"SIT\" }");
    assert_eq!(posed["actions"].get("BTAIL_SIT"), None);
    assert!(posed["actions"]["DOCKED"].as_u64() > Some(0), "{posed}");
    assert_eq!(with("[actions]\n\"*_SIT\" = { ticks = 5 }")["actions"], plain["actions"]);
    assert_eq!(with("mode_while = { limp = \"BALL\" }")["mode"], "station");
    assert_eq!(end(&sandbox, "5 BALL", "")["mode"], "limp");
    assert_eq!(end(&sandbox, log, "--set battery.low=30")["actions"]["ASK"], 1);
    sandbox.write("dumps/pack.toml", "mode_while = { limp = \"PAT\" }");
    sandbox.run("check dumps").exits(1).says("`PAT` is not a level");
}

#[test]
fn our_files_stand_in_only_when_asked_or_when_there_are_no_others() {
    let sandbox = folder();
    let states = end(&sandbox, "", "--set stand_ins=true --learned-out out")["states"].clone();
    assert_eq!(states.as_object().unwrap().len(), 10, "{states}");
    let files = |folder| std::fs::read_dir(sandbox.path(folder)).unwrap().count();
    assert_eq!(files("out"), 5);

    sandbox.write("tuned/pack.toml", "[timers]\ntimeout_ticks = 100");
    assert_eq!(sandbox.json("replay --until 2h --pack tuned"), sandbox.json("replay --until 2h"));
}

#[test]
fn a_dog_stays_until_the_folder_has_files_for_what_it_would_become() {
    let sandbox = with_files("b_system b_at_n");
    sandbox.run("dog new rex.dog --pack dumps").exits(0);
    let ran = sandbox.run("replay --dog rex.dog --until 200h --save --summary").exits(0);
    ran.says("stays a newborn: it would be a baby");
    sandbox.run("dog show rex.dog").exits(0).says("no file of that personality");
    sandbox.run("raise --owner active --pack dumps").exits(0).says("no file of that personality");
    sandbox.run("plan baby --pack dumps").exits(1).says("no file of that personality");
    sandbox.write("dumps/b_at_b", "State 0:");
    assert_eq!(sandbox.json("replay --dog rex.dog --until 1")["personality"], "baby");
    assert_ne!(end(&sandbox, "", "--until 60h --set stand_ins=true")["personality"], "baby");
}

#[test]
fn the_wait_for_an_unbound_condition_is_told_first_and_by_every_command() {
    let sandbox = folder();
    // It waits in state 1 from tick 1, but not while it is paused or on the station.
    let log = "101 KEYSW_ON\n500 KEYSW_ON\n700 ON_STATION\n900 LOUD";
    let waited = json!([{"file": "b_at_c2", "ticks": 300, "conditions": ["system(3)"]}]);
    assert_eq!(end(&sandbox, log, "")["unbound"], waited);
    let summary = sandbox.run("replay run.log --pack dumps --summary").stdout;
    let first = summary.lines().next().unwrap();
    assert!(first.contains("waited  b_at_c2 30s") && first.contains("--bind"), "{summary}");
    assert_eq!(end(&sandbox, log, "--bind system(3)=LOUD").get("unbound"), None);

    sandbox.write("b_demo", "if PAT then\n [1%] goto 1\n [3%] goto 0\nState 1:\n if system(3) then goto 2\n if HIT then goto 0\nState 2:");
    sandbox.write("pat.log", "10 PAT\n410 HIT\n900 LOUD");
    sandbox.run("odds b_demo --log pat.log").exits(0).says("waited 10s, on average").says("--bind");
    sandbox.run("odds b_demo --mix PAT=1").exits(0).says("100% of its steps").says("system(3)");
    assert_eq!(sandbox.run("odds b_demo --mix PAT=1,system(3)=1").exits(0).stderr, "");
    let found = sandbox.run("find --behavior b_demo --state 2 --format json").exits(1);
    assert_eq!(found.records()[0]["proof"], false);
}

#[test]
fn the_debugger_names_the_condition_and_binds_it() {
    let sandbox = folder();
    let script =
        "next\nnext\nbind\nbind system(3)=DONE\nnext\nsave a.scenario\nbind system(3)=\nnext\n";
    let ran = sandbox
        .pipe("step --pack dumps", script)
        .exits(0)
        .prints("unbound  system(3)")
        .prints("LOOK");
    assert_eq!(ran.stdout.matches("b_at_c2 waits for the unbound system(3)").count(), 2);
    sandbox.run("test a.scenario").exits(0);
}

#[test]
fn a_session_with_a_forced_arc_is_saved_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("b_demo", "if PAT then\n [99%] play A; goto 0\n [1%] play B; goto 0");
    sandbox.pipe("step --behavior b_demo", "force B\nPAT\nsave\n").exits(0);
    assert!(sandbox.read("session.scenario").contains("expect action B"));
}

#[test]
fn a_folder_in_the_wrong_place_gets_a_hint() {
    let sandbox = folder();
    for call in [
        "replay dumps",
        "replay --behavior dumps",
        "step dumps",
        "report dumps -o a.html",
        "match dumps",
        "fit dumps",
    ] {
        sandbox.run(call).exits(2).says("--pack dumps");
    }
}

#[test]
fn a_scenario_beside_behavior_files_must_name_what_runs() {
    let (sandbox, steps) = (folder(), "PAT\nexpect no action BITE\n");
    sandbox
        .write("dumps/a.scenario", steps)
        .run("test dumps/a.scenario")
        .exits(1)
        .prints("`pack .`");
    sandbox.write("dumps/a.scenario", format!("pack .\nevery personality\n{steps}"));
    sandbox.run("test dumps/a.scenario").exits(0).prints("running 1 test");
    sandbox
        .write("dumps/tests/a.scenario", steps)
        .run("test dumps/tests")
        .exits(1)
        .prints("`pack ..`");
    sandbox.write("a.scenario", steps).run("test a.scenario").exits(0);
    sandbox.write("dumps/a.scenario", format!("personality rumble-child\n{steps}"));
    sandbox.run("test dumps/a.scenario").exits(1).prints("whose files run");
    sandbox.pipe("step --personality rumble-child", "PAT\nsave dumps/b.scenario\n").exits(0);
    sandbox.run("test dumps/b.scenario").exits(0);
}

#[test]
fn the_files_of_both_modes_answer_the_event_that_switches_them() {
    let sandbox = folder();
    sandbox.write("dumps/b_st_c2", "if OFF_STATION then play UNDOCK; goto 0");
    sandbox.write("dumps/b_at_c2", "if OFF_STATION then goto 1\nState 1:");
    let end = end(&sandbox, "5 ON_STATION\n50 OFF_STATION\n200 LOUD", "");
    assert_eq!((&end["actions"], &end["states"]["b_at_c2"]), (&json!({"UNDOCK": 1}), &json!(1)));
    let trace = sandbox.run("replay run.log --pack dumps --format json").stdout;
    assert!(trace.contains(r#""action":"UNDOCK","ending":"finished""#), "{trace}");
}

#[test]
fn a_log_may_set_any_number_of_different_values() {
    let log = String::from_iter((1..=12_000).map(|n| format!("{n} [set G_BALL={n}]\n")));
    let end = end(&folder(), &log, "");
    assert_eq!((&end["tick"], &end["ignored"]), (&json!(12_000), &json!({})));
}

#[test]
fn a_backup_copy_does_not_run() {
    for copy in [
        "b_system - Copy",
        "b_system copy",
        "b_system(1).txt",
        "b_system-old",
        "b_system.old.txt",
        "b_my-trick (1)",
    ] {
        let sandbox = with_files("b_system b_my b_my-trick");
        sandbox.write(&format!("dumps/{copy}"), "State 0:");
        assert_eq!(
            end(&sandbox, "", "")["states"],
            json!({"b_system": 0, "b_my": 0, "b_my-trick": 0}),
            "{copy}"
        );
        sandbox.run("replay --pack dumps").exits(0).says("no personality runs this file");
    }
}

#[test]
fn a_trained_copy_runs_and_leaves_its_pack_running() {
    let sandbox = folder();
    sandbox.write("sheet.log", "5 PAT\n5 play JOY");
    for call in [
        "replay --learned-out dumps/new",
        "fit sheet.log -o dumps/new",
        "fit sheet.log --manifest-out dumps/new/pack.toml",
    ] {
        sandbox.run(&format!("{call} --pack dumps")).exits(2).says("inside the pack");
    }
    sandbox.write("dumps/b_es_c", "State 0:\n???");
    sandbox.run("replay --pack dumps --lenient --learned-out out").exits(0);
    sandbox.run("replay --pack out").exits(0);
}

#[test]
fn a_folder_in_which_no_dump_runs_is_an_error() {
    for name in ["b_at_c2(1).txt", "b_at_c3", "b_at_c2.dump.txt"] {
        let sandbox = with_files(name);
        for call in ["replay --pack dumps", "dog new rex.dog --pack dumps", "check dumps"] {
            sandbox.run(call).exits(1).says("no dump in this folder runs");
        }
        sandbox.run("pack init dumps").exits(0);
        sandbox.run("check dumps").exits(1).says("no dump in this folder runs");
    }
}

#[test]
fn a_manifest_may_leave_out_our_modes() {
    let sandbox = folder();
    sandbox.write("dumps/pack.toml", r#"modes = ["autonomous", "station", "play"]"#);
    assert_eq!(end(&sandbox, "5 ON_STATION", "")["mode"], "station");
    assert_eq!(
        end(&sandbox, "5 FALLDOWN_LEFT", "--set stand_ins=true --until 1m")["mode"],
        "autonomous"
    );
    sandbox.write("dumps/pack.toml", r#"modes = ["auto", "station"]"#);
    sandbox.run("check dumps").exits(1).says("b_at_c2 is active in none").says("pack.toml:1");
}

#[test]
fn keys_that_differ_only_in_letter_case_are_refused() {
    let sandbox = folder();
    for manifest in [
        "[personalities.baby]\n[personalities.BABY]",
        "[actions]\nA = {}\na = {}",
        "[actions]\nA.mood = { joy = 1, JOY = 2 }",
        "[roles]\nb_at = {}\nB_AT = {}",
        "[stages.baby]\n[stages.Baby]",
        "[mood]\njoy = {}\nJoy = {}",
    ] {
        sandbox
            .write("dumps/pack.toml", manifest)
            .run("replay --pack dumps")
            .exits(1)
            .says("are one name");
    }
    sandbox.write("dumps/pack.toml", "[actions]\nJOY.data = { x = 1, X = 2 }");
    sandbox.run("replay --pack dumps").exits(0);
}

#[test]
fn an_order_that_is_not_obeyed_gets_one_warning() {
    let sandbox = folder();
    sandbox.write("run.log", "1 [set jyo=5]\n2 [set joy=50.7]\n3 [set jyo=6]\n4 [set joy=5]");
    let ran = sandbox.run("replay run.log --pack dumps --summary").exits(0);
    let ran = ran.says("did you mean `joy`?").says("takes a whole number");
    assert_eq!(ran.stderr.matches("was ignored").count(), 2);
}

#[test]
fn dumps_are_not_blamed_for_gauges_that_they_never_read() {
    let sandbox = folder();
    sandbox.write("dumps/b_at_c2.old", "");
    let ran = sandbox.run("raise --pack dumps --for 9h").exits(0);
    assert!(ran.stdout.contains("battery at 100") && !ran.stdout.contains("is pinned"));
}
