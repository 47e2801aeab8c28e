//! The debugger's `save`.

use crate::step::{BY_HAND, DEMO, WITH_LOG, of_type, sandbox, step};

#[test]
fn a_saved_log_replays_as_the_run_up_to_the_present() {
    let sandbox = sandbox();
    let commands =
        "seek 30; BALL size=320.5; seek 50; TOUCH ms=600; seek 65; HIT; seek 60; save my.log";
    let end = step(&sandbox, &format!("{WITH_LOG} --format json"), commands).records().pop();
    assert!(sandbox.read("my.log").ends_with(
        "\n5 HIT\n6 LOUD\n30 BALL size=320.5\n40 PAT\n50 TOUCH ms=600\n# kennel: until 60\n"
    ));
    assert_eq!(end, Some(sandbox.json("replay my.log --behavior b_demo")));
}

#[test]
fn a_log_warns_of_the_forced_arcs_that_it_loses() {
    let sandbox = sandbox();
    assert!(!step(&sandbox, BY_HAND, "SCMD_GO; save").stderr.contains("forced"));
    step(&sandbox, BY_HAND, "force 2; SCMD_GO; save a.log").says("lost 1 forced arc");
    step(&sandbox, BY_HAND, "SCMD_GO; save").prints("in session-2.log");
}

#[test]
fn save_overwrites_none_of_the_files_that_run() {
    let sandbox = sandbox();
    sandbox.write("b_other", DEMO);
    step(
        &sandbox,
        WITH_LOG,
        "next; save ./run.log; save b_demo; save b_other; save no/such.log; next",
    )
    .says("./run.log is an input")
    .says("cannot write no/such.log")
    .prints("tick 25 ");
    assert_eq!([sandbox.read("b_demo"), sandbox.read("b_other")], [DEMO; 2]);
    assert!(sandbox.read("run.log").starts_with("5 HIT"));
}

#[test]
fn a_scenario_keeps_forced_arcs_and_passes() {
    let sandbox = sandbox();
    sandbox.write("tests/.keep", "");
    let commands = "seek 30; force 2; SCMD_GO; force 2; SCMD_GO; seek 45; save tests/spin.scenario";
    step(&sandbox, &format!("{WITH_LOG} --seed 3"), commands);
    insta::assert_snapshot!(sandbox.read("tests/spin.scenario"));
    sandbox.run("test tests").exits(0);
}

#[test]
fn a_scenario_passes_whatever_the_names_in_it() {
    let sandbox = sandbox();
    sandbox.write(
        "b_demo",
        "if NEXT then play WALK(3, 4); goto 1\nState 1:\n if system(3) then goto 2",
    );
    let commands = "NEXT; WHISTLE; TRACKING(BALL) size=-1.5; next; force 1; save odd.scenario";
    step(&sandbox, "--behavior b_demo --bind system(3)=DONE", commands).prints("Saved 3 events");
    assert!(sandbox.read("odd.scenario").contains("expect state 2"));
    sandbox.run("test odd.scenario").exits(0);
}

#[test]
fn a_whole_dogs_scenario_repeats_arcs_that_were_forced_within_a_tick() {
    let sandbox = sandbox();
    let commands = "next; force 2; next 3; force 1; break event SCMD_SIT; continue; force 2; \
                    next 20; force 2; seek 1m; next; save dog.scenario";
    let subject = "day.log --personality rumble-child --no-learning --set joy=70 --format json";
    let saved = of_type(step(&sandbox, subject, commands).records(), "saved");
    assert!(saved[0]["warning"].is_null(), "{}", sandbox.read("dog.scenario"));
    assert!(sandbox.read("dog.scenario").contains("until 200\nnext SCMD_SIT\nforce 2\n"));
    sandbox.run("test dog.scenario").exits(0);
}

#[test]
fn save_replaces_its_own_file_only_while_that_is_unedited() {
    let sandbox = sandbox();
    step(&sandbox, BY_HAND, "PAT; save a.scenario");
    step(&sandbox, BY_HAND, "HIT; save a.scenario");
    let edited = sandbox.read("a.scenario") + "expect no WAG\n";
    assert!(edited.contains("0 HIT"));
    sandbox.write("a.scenario", &edited);
    step(&sandbox, BY_HAND, "save a.scenario").says("has been edited since");
    assert_eq!(sandbox.read("a.scenario"), edited);

    let released = "# Saved by kennel step, with seed 0.\n3 PAT\n";
    sandbox.write("old.log", released);
    step(&sandbox, BY_HAND, "save old.log").says("old.log.bak");
    assert_eq!(sandbox.read("old.log.bak"), released);
}
