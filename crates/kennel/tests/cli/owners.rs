//! Praise and growth, as an owner meets them.

use crate::sandbox::Sandbox;

/// An ERS-210 that has had one pat today.
fn patted_dog() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pat.log", "60s PAT\n");
    sandbox.run("dog new rex.dog --model ers-210 --personality child-b1").exits(0);
    sandbox.run("replay pat.log --dog rex.dog --save").exits(0);
    sandbox
}

#[test]
fn a_pat_after_a_command_is_for_the_command() {
    let sandbox = Sandbox::new();
    sandbox.write("sit.log", "30s SCMD_SIT\n32s PAT\n");
    for seed in 0..5 {
        let ran = sandbox.run(&format!("replay sit.log --personality adult-2 --seed {seed}"));
        let ran = ran.prints("learns nothing: STAY_SIT was no choice").prints("WAG_TAIL\n");
        assert!(!ran.stdout.contains("lesson"), "{}", ran.stdout);
    }
}

#[test]
fn a_bare_file_credits_as_a_whole_dog_does() {
    let sandbox = Sandbox::new();
    sandbox.write("a.log", "0 BALL\n10 LOUD\n20 PAT\n").write(
        "b_demo",
        "if BALL then\n[50%] play A; goto 0\n[50%] play B; goto 0\nif LOUD then play JUMP; goto 0",
    );
    let call = "replay a.log --behavior b_demo";
    sandbox.run(call).prints("JUMP was no choice");
    sandbox.run(&format!("{call} --set learning.credit_without_choice=false")).prints("50% -> 55%");
    sandbox.run(&format!("{call} --set learning.reaction_ticks=11")).prints("50% -> 55%");
    for (pat, is_lesson) in [(0, true), (1, false), (4, false), (5, true)] {
        let ran = sandbox.write("a.log", format!("0 BALL\n{pat} PAT\n")).run(call).exits(0);
        assert_eq!(ran.stdout.contains("50% -> 55%"), is_lesson, "{}", ran.stdout);
    }
}

#[test]
fn bookkeeping_is_shown_only_if_it_is_asked_for() {
    let (sandbox, call) = (Sandbox::new(), "replay --personality rumble-child --until 1m");
    assert!(!sandbox.run(call).stdout.contains("ACT_ON"));
    sandbox.run(&format!("{call} --bookkeeping")).prints("ACT_ON");
    sandbox.run(&format!("{call} --format json")).prints("ACT_ON");
}

#[test]
fn a_dog_that_was_patted_today_can_still_grow() {
    let sandbox = patted_dog();
    assert_eq!(sandbox.json("raise --owner lazy --dog rex.dog")["unfinished"], 0);
    let plan = sandbox.run("plan youth-a2 --dog rex.dog --daily 1h --seeds 1").exits(0);
    plan.prints("20 hours switched on, with 4.4 hours of play");
}

#[test]
fn dog_show_tells_time_on_from_play_and_our_average_from_the_factor() {
    let shown = patted_dog().run("dog show rex.dog");
    shown
        .prints("20 hours switched on, with 4.4 hours of play")
        .prints("our moving average of points per 100 s *");
}

#[test]
fn dog_set_takes_weights_and_remembered_measures() {
    let sandbox = Sandbox::new();
    sandbox.write("mine/b_extra", "if LOUD then\n[50%] play A; goto 0\n[50%] play B; goto 0");
    sandbox.run("dog new rex.dog --pack mine --personality child-b1").exits(0);
    sandbox.run("dog set rex.dog weight.A=70 quality_factor=30").exits(0);
    sandbox.run("dog weights rex.dog").prints("[50%->70%]").prints("[50%->30%]");
    sandbox.run("dog show rex.dog").prints("yes  quality_factor >= 22.2  30");
    sandbox.run("dog set rex.dog weight.b_extra:2=100").exits(2).says("from 1% to 99%");
}

#[test]
fn with_the_calendar_time_away_is_time_switched_off() {
    let sandbox = patted_dog();
    sandbox.write("long-ago.log", "2001-01-01T10:00:00Z SCMD_TRICK\n");
    sandbox.run("replay long-ago.log --dog rex.dog --save").exits(0);
    let days = || sandbox.json("dog show rex.dog")["days"].as_u64().unwrap();
    let before = days();

    let ran = sandbox.pipe("live --dog rex.dog --format json", "PAT\n");
    assert!(!ran.stdout.contains("\"reboot\":true"));
    let call = "live --dog rex.dog --save --calendar on --record today.log --format json";
    let live = sandbox.pipe(call, "PAT\n").exits(0).prints("\"reboot\":true");
    assert!(live.records().iter().all(|record| record["type"] != "learn"));
    assert_eq!(days(), before + 1);
    assert_eq!(sandbox.records("replay today.log --dog today.log.dog"), live.records());
}
