//! `live` between pipes, ended from outside.

use std::io::Write;
use std::process::Command;
use std::thread;

use crate::live::{Brain, with_demo, with_rex};
use crate::terminal::{Signal, let_children_hear_hang_ups, signal};

#[test]
fn a_signal_leaves_the_dog_saved_and_the_record_whole() {
    let_children_hear_hang_ups();
    for which in [Signal::INT, Signal::TERM, Signal::HUP] {
        let sandbox = with_rex();
        let mut brain = Brain::start(&sandbox, "--dog rex.dog --save --record a.log --speed 100");
        brain.send("BALL").awaits("BALL");
        brain.awaits("action_end");
        signal(&brain.child, which);
        brain.ends();
        let replay = sandbox.run("replay a.log --dog a.log.dog --save --format json");
        assert_eq!(replay.exits(0).stdout, brain.trace);
        assert_eq!(sandbox.read("a.log.dog"), sandbox.read("rex.dog"));
    }
}

#[test]
fn under_nohup_a_hang_up_does_not_end_the_run() {
    let (sandbox, mut nohup) = (with_demo(), Command::new("nohup"));
    nohup.current_dir(sandbox.path(".")).arg(env!("CARGO_BIN_EXE_kennel"));
    nohup.args("live --format json --behavior b_demo".split(' '));
    let mut brain = Brain::spawn(nohup);
    brain.send("LOUD").awaits("LOUD");
    signal(&brain.child, Signal::HUP);
    for _ in 0..2 {
        brain.awaits("YAWN");
    }
    brain.send("BALL size=1").awaits("KICK");
    signal(&brain.child, Signal::TERM);
    brain.ends();
}

#[test]
fn even_after_a_kill_the_record_has_every_event_that_was_answered() {
    let sandbox = with_demo();
    let mut brain = Brain::start(&sandbox, "--behavior b_demo --record a.log");
    let tick = brain.send("LOUD").awaits("LOUD")["tick"].clone();
    brain.child.kill().unwrap();
    brain.child.wait().unwrap();
    assert!(sandbox.read("a.log").ends_with(&format!("\n{tick} LOUD\n")));
}

#[test]
fn a_reader_that_stalls_holds_up_the_producer_but_not_the_save() {
    const FLOOD: usize = 1_000_000;
    let sandbox = with_rex();
    let mut brain = Brain::start(&sandbox, "--dog rex.dog --save --record a.log");
    brain.send("KEYSW_ON").awaits("paused");
    let mut input = brain.child.stdin.take().unwrap();
    let producer = thread::spawn(move || input.write_all("PAT\n".repeat(FLOOD).as_bytes()));
    // A paused dog ignores each in some 60 bytes. These fill the pipe, but not what waits behind it.
    while sandbox.read("a.log").lines().count() < 1300 {
        thread::sleep(std::time::Duration::from_millis(10));
    }
    signal(&brain.child, Signal::TERM);

    assert!(brain.child.wait().unwrap().success());
    assert!(producer.join().unwrap().is_err());
    let end = sandbox.json("replay a.log --dog a.log.dog --save --summary");
    assert!(end["events"].as_u64().unwrap() < FLOOD as u64 / 10);
    assert_eq!(sandbox.read("a.log.dog"), sandbox.read("rex.dog"));
}
