//! `match`, `fit` and `find`, shrinking, and comparing a second dump.

use serde_json::json;

use crate::sandbox::Sandbox;

const TRICK: &str = "if SCMD_GO then\n [50%] play BOW; goto 0\n [50%] play SPIN; goto 0\n";
const LOCK: &str = "State 0:\n if LOUD then goto 1\nState 1:\n if HIT then goto 0\n if BALL then\n  [25%] goto 2\n  [75%] goto 0\n\
                    State 2:\n if TIMEOVER then play SECRET; goto 3\nState 3:\nState 7:\n";

#[test]
fn a_line_that_nothing_explains_is_named_with_its_source_lines() {
    let sandbox = Sandbox::new();
    sandbox
        .write("b_demo", TRICK)
        .write("seen.log", "10 SCMD_GO\n10 play bow\n50 SCMD_GO\n50 play ROLL\n");
    let ran = sandbox.run("match seen.log --behavior b_demo -o seen.scenario").exits(1);
    ran.prints("Impossible: nothing explains seen.log:4, ROLL")
        .prints("SPIN, on SCMD_GO at 00:00:05.0  b_demo:3")
        .says("nothing is written to seen.scenario");
    assert!(!sandbox.path("seen.scenario").exists());
    sandbox.write("b_wide", TRICK.replace("SPIN; goto 0", "SPIN; goto 1") + "State 1:");
    sandbox
        .run("match seen.log --behavior b_wide --max-runs 1 --tolerance 0")
        .exits(1)
        .prints("Not found");
    sandbox.run("match seen.log --behavior b_demo --missed 1").exits(2).says("less than 1");
}

#[test]
fn each_log_can_be_a_run_of_its_own() {
    let sandbox = Sandbox::new();
    sandbox
        .write("b_demo", TRICK)
        .write("a.log", "10 SCMD_GO\n10 play BOW\n20 PAT\n")
        .write("b.log", "50 SCMD_GO\n50 play BOW\n");
    for (flag, chance) in [("", 0.5 * 0.55), ("--each", 0.5 * 0.5)] {
        let verdict = sandbox
            .json(&format!("match a.log b.log --behavior b_demo --missed 0 --tolerance 0 {flag}"));
        assert!(
            (verdict["log_likelihood"].as_f64().unwrap().exp() - chance).abs() < 1e-12,
            "{verdict}"
        );
    }
}

#[test]
fn a_whole_dogs_own_trace_is_explained_by_a_scenario_that_plays_it() {
    let (sandbox, dog) = (Sandbox::new(), "--personality rumble-child");
    let events = [(40, "BALL"), (95, "PAT"), (200, "BALL_LOST"), (260, "LOUD"), (300, "HIT")];
    let mut lines = Vec::from_iter(events.map(|(tick, event)| (tick, format!("{tick} {event}\n"))));
    sandbox.write("did.log", String::from_iter(lines.iter().map(|it| &*it.1)));
    let trace = sandbox.records(&format!("replay did.log {dog} --seed 5 --until 500"));
    for played in trace.iter().filter(|it| it["type"] == "action_begin") {
        let (tick, action) = (played["tick"].as_u64().unwrap(), played["action"].as_str());
        lines.extend(action.map(|action| (tick, format!("{tick} play {action}\n"))));
    }
    lines.sort_by_key(|line| line.0);
    sandbox.write("seen.log", String::from_iter(lines.iter().map(|it| &*it.1)));
    for timing in ["clock", "order"] {
        let flags =
            format!("--missed 0 --until 500 --max-runs 100 --timing {timing} -o seen.scenario");
        let noted = sandbox.json(&format!("match seen.log {dog} {flags}"))["observations"]
            .as_u64()
            .unwrap();
        let scenario = sandbox.read("seen.scenario");
        sandbox.write("seeds.scenario", scenario.replace("scenario 1\n", "seeds 5\n"));
        sandbox.run("test seeds.scenario").exits(0);
        let stepped = sandbox.records("step seen.scenario");
        let is_played = |it: &&serde_json::Value| it["type"] == "action_begin";
        assert_eq!(stepped.iter().filter(is_played).count() as u64, noted);
    }
}

#[test]
fn a_manifest_keeps_the_callers_bindings_and_the_way_that_a_folder_runs() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "dumps/b_system",
        "if system(1) then play A; goto 0\nif system(2) then play B; goto 0\n",
    );
    sandbox.write("seen.log", "10 JAM\n10 play A\n50 JAM\n50 play A\n77 JAM\n77 play A\n");
    let mut fit = sandbox.command("fit seen.log --pack dumps --tolerance 0 --max-runs 50 --manifest-out dumps/pack.toml --bind");
    assert!(fit.arg("system(2)=LOUD and joy>60").output().unwrap().status.success());
    let manifest = sandbox.read("dumps/pack.toml");
    for line in ["\"system(1)\" = \"JAM\"", "\"system(2)\" = \"LOUD and joy > 60\""] {
        assert!(manifest.lines().any(|it| it == line), "{manifest}");
    }
    assert_eq!(
        sandbox.json("fit --pack dumps")["census"][1]["bound_to"],
        json!(["LOUD and joy > 60"])
    );
    sandbox
        .run("fit seen.log --pack dumps --manifest-out dumps/pack.toml")
        .exits(2)
        .says("is an input");
}

#[test]
fn drawn_lengths_are_written_into_the_scenario() {
    let sandbox = Sandbox::new();
    let manifest = "format = 2\nname = 'pet'\nstandalone = true\n[actions]\nNAP = { ticks = [20, 90], posture = 'SLP' }\n\
                    [personalities.pet]\nfiles = ['b_pet']";
    let behavior = "State 0:\n timeout 1s..9s\n if TIMEOVER then play NAP; goto 1\nState 1:\n if DONE then play YAWN; goto 0";
    sandbox.write("pet/pack.toml", manifest).write("pet/b_pet", behavior);
    sandbox.write("seen.log", "53 play NAP\n117 play YAWN\n130 play NAP\n151 play YAWN\n");
    let verdict =
        sandbox.json("match seen.log --pack pet --tolerance 0 --missed 0 -o seen.scenario");
    let chance = verdict["log_likelihood"].as_f64().unwrap().exp();
    assert!((chance * (81.0_f64 * 71.0).powi(2) - 1.0).abs() < 1e-9, "{verdict}");
    let stepped = sandbox.records("step seen.scenario");
    let began = stepped.iter().filter(|record| record["type"] == "action_begin");
    assert_eq!(Vec::from_iter(began.map(|record| record["tick"].clone())), [53, 117, 130, 151]);
}

#[test]
fn a_sheet_without_observations_or_of_two_days_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("b_demo", TRICK).write("did.log", "10 SCMD_GO\n");
    sandbox
        .run("match did.log --behavior b_demo")
        .exits(1)
        .says("nothing here says what the dog played");
    sandbox
        .write("a.log", "10 SCMD_GO\n10 play BOW\n90 LOUD\n")
        .write("b.log", "50 SCMD_GO\n50 play BOW\n");
    sandbox.run("match a.log b.log --behavior b_demo").exits(2).says("--each");
    sandbox.run("match a.log b.log --behavior b_demo --each").exits(0);
    for call in ["match a.log a.log", "fit a.log ./a.log --each", "fit a.log a.log --draft b_d"] {
        sandbox.run(&format!("{call} --behavior b_demo")).exits(2).says("named twice");
    }
    // One log of stimuli and one of observations are one run.
    sandbox.write("seen.log", "12 play tail\n");
    sandbox.run("match did.log seen.log --behavior b_demo").exits(1);
    let mut coarse = sandbox.command("match did.log seen.log --behavior b_demo --map");
    assert!(coarse.arg("tail=play WAG|SP*").output().unwrap().status.success());
}

#[test]
fn one_command_goes_from_a_sheet_to_a_pack_that_explains_it() {
    let sandbox = Sandbox::new();
    let dump = "State 0:\n if system(1) then play PERK; goto 1\nState 1:\n if DONE then play SNIFF; goto 2\n\
                State 2:\n if TIMEOVER then play REST; goto 0\n";
    let trial = |at: u32| {
        let tick = at * 400 + at * at;
        format!(
            "{tick} LOUD\n{} play PERK\n{} play SNIFF\n{} play REST\n",
            tick + 4,
            tick + 74,
            tick + 234
        )
    };
    sandbox.write("b_demo", dump).write("seen.log", String::from_iter((1..9).map(trial)));
    sandbox.run("fit seen.log --behavior b_demo -o fitted").exits(0).prints("times out after 16s");
    sandbox.run("match seen.log --pack fitted").exits(0).prints("Consistent");
    sandbox.write("b_more", format!("{dump}State 3:\n if system(2) then play NAP; goto 0\n"));
    sandbox.run("fit seen.log --behavior b_more").exits(0).prints("TIMEOVER after about 16s");
    // What the manifest gives is not fitted again.
    let again = sandbox.json("fit seen.log --pack fitted");
    assert_eq!([&again["action_ticks"], &again["timeout_ticks"]], [&json!({}), &json!(null)]);
}

#[test]
fn a_draft_passes_check_with_events_of_its_own_and_replaces_no_dump() {
    let sandbox = Sandbox::new();
    let trial = |at: u32| format!("{0},WHISTLE,\n{0}.5,,come here\n", at * 30);
    sandbox.write(
        "sheet.csv",
        "seconds,event,played\n".to_owned() + &String::from_iter((1..9).map(trial)),
    );
    for _ in 0..2 {
        sandbox.run("fit sheet.csv --draft b_draft").exits(0).prints("frequencies alone");
        sandbox.run("check b_draft --deny-warnings").exits(0);
        assert!(sandbox.read("b_draft").contains("if WHISTLE"));
    }
    sandbox.run("match sheet.csv --behavior b_draft").exits(0);
    // The pack that reads the sheet knows WHISTLE, and the draft's folder does not.
    sandbox.write("other/notes.txt", "").run("fit sheet.csv --draft other/b_d --pack .").exits(0);
    sandbox.run("check other --deny-warnings").exits(0);
    sandbox.write("horn.csv", sandbox.read("sheet.csv").replace("WHISTLE", "HORN"));
    sandbox.run("fit horn.csv --draft other/b_d").exits(0);
    sandbox.run("check other --deny-warnings").exits(0);
    sandbox
        .write("b_demo", TRICK)
        .run("fit sheet.csv --draft b_demo")
        .exits(2)
        .says("a behavior file");
}

#[test]
fn a_route_replays_as_a_log_and_as_a_scenario() {
    let sandbox = Sandbox::new();
    sandbox.write("b_demo", LOCK);
    let found = sandbox.json("find --behavior b_demo --action secret -o way.log");
    assert_eq!([&found["events"], &found["probability"]], [&json!(2), &json!(0.25)]);
    let end = sandbox.json(&format!("replay way.log --behavior b_demo --seed {}", found["seed"]));
    assert_eq!(end["states"]["b_demo"], 3);
    sandbox.run("find --behavior b_demo --state 3 -o way.scenario").exits(0).prints("3. wait 10s");
    assert!(sandbox.read("way.scenario").contains("expect state 3\n"));
    sandbox.run("test way.scenario").exits(0);
    sandbox.run("find --behavior b_demo --state 7").exits(1).prints("There is no way to state 7");
    sandbox.run("find --behavior b_demo --action SECRIT").exits(2).says("SECRET");
}

#[test]
fn the_debugger_finds_from_where_the_dog_is() {
    let sandbox = Sandbox::new();
    sandbox.write("b_demo", LOCK);
    let session = |typed: &str| {
        sandbox
            .pipe("step --behavior b_demo --format json", format!("LOUD\n{typed}\n"))
            .exits(0)
            .records()
    };
    let found = session("find state 3").into_iter().find(|it| it["type"] == "find").unwrap();
    assert_eq!(found["events"], 1);
    let commands =
        Vec::from_iter(found["commands"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()));
    assert_eq!(session(&commands.join("\n")).pop().unwrap()["states"]["b_demo"], 3);
}

#[test]
fn a_failure_after_random_steps_is_shrunk() {
    let sandbox = Sandbox::new();
    sandbox.write("b_demo", LOCK.replace("[75%] goto 0", "[75%] goto 2"));
    sandbox.write(
        "a.scenario",
        "behavior b_demo\nrandom 300 events over 10m\nrandom 50 events over 1m\nexpect no SECRET",
    );
    let ran = sandbox
        .run("test a.scenario --format json")
        .exits(1)
        .prints("shrunk to 2 of 350 random events");
    let events = ran.records()[0]["shrunk"].as_array().unwrap().clone();
    assert_eq!(
        Vec::from_iter(events.iter().filter_map(|it| it.as_str()?.split(' ').nth(1))),
        ["LOUD", "BALL"]
    );
}

#[test]
fn a_shift_of_numbers_is_one_change() {
    let table = |number: fn(u32) -> u32, edited: u32| -> String {
        let state = |it: u32| {
            let action = if it == edited { "EDITED".to_owned() } else { format!("A{}", it % 7) };
            let (own, next, far) = (number(it), number((it + 1) % 300), number(it * 17 % 300));
            format!(
                "State {own}:\n if DONE then play {action}; goto {next}\n if PAT then goto {far}\n"
            )
        };
        (0..300).map(state).collect()
    };
    let sandbox = Sandbox::new();
    let shifted = |it| if it < 2 { it } else { it + 1 };
    sandbox
        .write("b_old", table(|it| it, 300))
        .write("b_new", table(shifted, 300))
        .write("b_edited", table(shifted, 40));
    sandbox
        .run("diff b_old b_new")
        .exits(1)
        .prints("298 states renumbered, 2 to 299 -> 3 to 300")
        .prints("\n1 change\n");
    sandbox.run("diff b_old b_new --ignore-numbers").exits(0);
    sandbox
        .write("b_mixed", table(|it| it * 7 % 300, 300))
        .run("diff b_old b_mixed --ignore-numbers")
        .exits(0);
    let ran = sandbox.run("diff b_old b_edited --ignore-numbers").exits(1);
    ran.prints("state 41, if DONE").prints("action A5 -> EDITED").prints("\n1 change\n");

    // A state that is gone is named by its old number, though another now has it.
    sandbox.write("b_old", "if PAT then goto 2\nState 1:\n if HIT then goto 0\nState 2:\n if LOUD then goto 3\nState 3:\n if JAM then goto 2");
    sandbox.write(
        "b_new",
        "if PAT then goto 1\nState 1:\n if LOUD then goto 2\nState 2:\n if JAM then goto 1",
    );
    sandbox
        .run("diff b_old b_new --ignore-numbers")
        .exits(1)
        .prints("- state 1: removed (if HIT")
        .prints("\n1 change\n");
}

#[test]
fn learned_weights_can_be_passed_over_and_told_from_training() {
    let sandbox = Sandbox::new();
    sandbox
        .write("dumps/b_system", TRICK)
        .write("b_born", TRICK)
        .run("test dumps --bless")
        .exits(0);
    sandbox.write(
        "dumps/b_system",
        TRICK.replace("[50%] play BOW", "[50%->60%] play BOW").replace("[50%] ", "[50%->40%] "),
    );
    sandbox.run("test dumps").exits(1).prints("--ignore-learned");
    sandbox.run("test dumps --ignore-learned").exits(0);
    sandbox.run("diff b_born dumps/b_system --ignore-learned").exits(0);

    sandbox.run("dog new rex.dog --pack dumps").exits(0);
    sandbox
        .run("dog weights rex.dog")
        .exits(0)
        .prints("It is more likely to play BOW (+10 points).");
    assert_eq!(sandbox.json("dog weights rex.dog --trained")["weights"], json!([]));
    sandbox.run("dog set rex.dog weight.b_system.BOW=55").exits(0);
    sandbox
        .run("dog weights rex.dog --trained")
        .exits(0)
        .prints("[60%->55%]")
        .prints("less likely to play BOW (-5 points)");
}

#[test]
fn times_may_fall_by_the_tolerance() {
    let sandbox = Sandbox::new();
    sandbox.write("b_demo", TRICK).write("seen.log", "50 SCMD_GO\n40 play BOW\n150 SCMD_GO\n");
    sandbox.run("match seen.log --behavior b_demo").exits(0);
    sandbox.run("fit seen.log --draft b_draft").exits(0);
    sandbox.write("seen.log", sandbox.read("seen.log") + "129 play BOW\n");
    sandbox.run("match seen.log --behavior b_demo").exits(1).says("line 4 is earlier than line 3");
}

#[test]
fn until_is_a_time_of_day_if_the_sheet_has_those() {
    let sandbox = Sandbox::new();
    let sheet = "time,event,played\n14:00:00,SCMD_GO,BOW\n14:00:30,SCMD_GO,ROLL\n";
    sandbox.write("b_demo", TRICK).write("sheet.csv", sheet);
    for (command, until) in [("match", "14:00:05"), ("fit", "14:00:05"), ("match", "5s")] {
        let answer =
            sandbox.json(&format!("{command} sheet.csv --behavior b_demo --until {until}"));
        assert_eq!(answer["observations"], 1);
    }
}
