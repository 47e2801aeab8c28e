//! `odds` and `export`.

use std::fs;

use serde_json::json;

use crate::sandbox::{Sandbox, project};

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("b_bet", "if PAT then\n[50%] goto 0\n[20%] goto 1\n[30%] play WIN; goto 2\n1:");
    sandbox.write("b_kick", "0:\nif BALL and size > 200 and joy > 50 then play KICK; goto 1");
    sandbox.write("b_odd", fs::read(project("fixtures/ok/b_odd_names")).unwrap());
    sandbox
}

#[test]
fn a_mix() {
    let sandbox = sandbox();
    let odds = sandbox.json("odds b_bet --mix PAT=1 --reach 2");
    assert_eq!([&odds["reach"], &odds["expected_steps"]], [&json!(0.6), &json!(null)]);
    assert_eq!(odds["long_run"], json!({"1": 0.4, "2": 0.6}));
    sandbox.run("odds b_bet --mix PAT --reach 2 --within 2").prints("within 2 steps: 45%");
    sandbox.run("odds b_bet --mix PATT").exits(0).says("did you mean `PAT`?");
}

#[test]
fn a_log_ends_with_its_last_event_or_with_until() {
    let sandbox = sandbox();
    sandbox.write("run.log", "1 PAT\n2 TOUCH ms=900\n");
    let odds = sandbox.json("odds b_bet --log run.log");
    assert_eq!(odds["final"], json!({"0": 0.25, "1": 0.3, "2": 0.45}));
    assert_eq!(odds["expected_actions"], json!({"WIN": 0.45}));
    assert_eq!(sandbox.json("odds b_bet --log run.log --until 1")["final"]["2"], 0.3);

    sandbox.write("b_wait", "if system(3) then goto 1");
    let wait = "odds b_wait --log run.log --bind system(3)=TIMEOVER --set timers.timeout_ticks=5";
    assert_eq!(sandbox.json(&format!("{wait} --until 4"))["final"], json!({"0": 1.0}));
    assert_eq!(sandbox.json(&format!("{wait} --until 5"))["final"], json!({"1": 1.0}));
}

#[test]
fn a_log_reaches_states_that_it_leaves_again() {
    let sandbox = sandbox();
    let text = "if PAT then\n[50%] goto 0\n[50%] goto 1\n1:\nif TIMEOVER then goto 2\n2:\nif PAT then goto 0";
    sandbox.write("b_visit", text);
    sandbox.write("run.log", "1 PAT\n10 PAT\n20 PAT\n");
    let call = "odds b_visit --log run.log --set timers.timeout_ticks=5 --reach";
    for (rest, chance) in
        [("0", 1.0), ("1", 0.875), ("2", 0.75), ("2 --until 5", 0.0), ("2 --until 6", 0.5)]
    {
        assert_eq!(sandbox.json(&format!("{call} {rest}"))["reach"], chance, "{rest}");
    }
    assert_eq!(sandbox.json(&format!("{call} 1"))["final"], json!({"0": 0.625, "1": 0.375}));
    sandbox.run(&format!("{call} 1")).prints("reaches state 1 by").prints("87.5%");
    sandbox.run(&format!("{call} 7")).exits(2).says("no state 7");
    sandbox.run(&format!("{call} 1 --within 2")).exits(2).says("--until");
}

#[test]
fn guards_need_their_numbers() {
    let sandbox = sandbox();
    let mix = "odds b_kick --mix BALL --reach 1 --set joy=80";
    sandbox.run(mix).exits(1).says("b_kick:2:4").says("--set size=");
    assert_eq!(sandbox.json(&format!("{mix} --set size=300"))["expected_steps"], 1.0);
    sandbox.write("run.log", "1 BALL\n2 BALL size=300\n");
    sandbox.run("odds b_kick --log run.log --set jyo=80").exits(1).says("did you mean `joy`?");
    assert_eq!(sandbox.json("odds b_kick --log run.log --set joy=80")["final"], json!({"1": 1.0}));
}

#[test]
fn wrong_calls() {
    let sandbox = sandbox();
    for call in [
        "odds b_bet",
        "odds b_bet --mix PAT=0",
        "odds b_bet --mix PAT --within 3",
        "odds b_bet --mix PAT --reach 7",
        "odds b_bet --mix PAT --set joy=101",
        "export b_bet --to svg --around 7",
        "export b_bet --to prism --around 0",
        "export b_bet --to dot -o ./b_bet",
    ] {
        sandbox.run(call).exits(2);
    }
}

/// `cargo xtask crosscheck` gives the same file to the tools themselves.
#[test]
fn names_stay_text_in_every_format() {
    let sandbox = sandbox();
    for format in ["dot", "mermaid", "svg", "prism"] {
        let text = sandbox.run(&format!("export b_odd --to {format}")).exits(0).stdout;
        assert!(!text.contains("<script>") || ["dot", "prism"].contains(&format));
        insta::assert_snapshot!(format, text);
    }
}

#[test]
fn a_prism_model_has_no_reserved_label_and_no_number_past_31_bits() {
    let sandbox = Sandbox::new();
    let states = ["max", "max_", "clock", "1", "4294967295", "2147483647"];
    let state = |(at, name)| format!("State {name}:\nif PAT then goto {}\n", states[(at + 1) % 6]);
    sandbox.write("b_x", String::from_iter(states.iter().enumerate().map(state)));
    sandbox
        .run("export b_x --to prism")
        .exits(0)
        .prints("s : [0..20] init 0;")
        .prints("// s=3: 4294967295\n")
        .prints("[] s=1 -> 1:(s'=3);\n    [] s=2 -> 1:(s'=0);\n    [] s=3 -> 1:(s'=2);")
        .prints("label \"max__\" = s=0;\nlabel \"max_\" = s=10;\nlabel \"clock_\" = s=20;")
        .prints("label \"state_4294967295\" = s=3;");
}

#[test]
fn too_much_text_for_mermaid_is_warned_of() {
    let sandbox = Sandbox::new();
    let file = |letters| format!("if PAT then play {}; goto 0", "A".repeat(letters));
    sandbox.write("b_long", file(50_000)).write("b_short", file(49_000));
    sandbox.run("export b_long --to mermaid").exits(0).says("up to 50000 characters");
    assert_eq!(sandbox.run("export b_short --to mermaid").exits(0).stderr, "");
}

#[test]
fn a_big_graph_is_drawn_in_parts() {
    let sandbox = sandbox();
    let states = (0..600).map(|state| format!("{state}:\nif PAT then goto {}\n", state + 1));
    sandbox.write("b_big", String::from_iter(states));
    sandbox.run("export b_big --to svg").exits(1).says("limit is 500 states").says("--around");
    sandbox.run("export b_big --to svg --around 300 --depth 2 -o part.svg").exits(0);
    let picture = sandbox.read("part.svg");
    assert!(picture.contains(">298<") && !picture.contains(">297<"));
}

#[test]
fn a_misspelt_command_in_a_mix_is_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.write("b_demo", "if SCMD_TRICK then goto 0");
    sandbox.run("odds b_demo --mix SCMD_TRIK=1").exits(0).says("did you mean `SCMD_TRICK`?");
}
