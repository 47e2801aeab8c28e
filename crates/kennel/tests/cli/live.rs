//! `live` between pipes, and `replay --speed`.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::Value;

use crate::sandbox::{Sandbox, project};

pub(crate) const DEMO: &str = "State 0:
    timeout 3
    if LOUD then
        [50%] play BARK; goto 0
        [50%] play HIDE; goto 0
    if BALL and size > 0.25 then play KICK; goto 0
    if TIMEOVER then play YAWN; goto 0
";

/// A run of `live --format json` whose input stays open.
pub(crate) struct Brain {
    pub(crate) child: Child,
    pub(crate) lines: Lines<BufReader<ChildStdout>>,
    /// What it has printed so far.
    pub(crate) trace: String,
}

impl Brain {
    pub(crate) fn start(sandbox: &Sandbox, flags: &str) -> Self {
        Self::spawn(sandbox.command(&format!("live --format json {flags}")))
    }

    pub(crate) fn spawn(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Self { child, lines, trace: String::new() }
    }

    pub(crate) fn send(&mut self, line: &str) -> &mut Self {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
        self
    }

    /// Reads up to the next record that holds `text`.
    #[track_caller]
    pub(crate) fn awaits(&mut self, text: &str) -> Value {
        let lines = self.lines.by_ref().map(Result::unwrap);
        let line =
            lines.inspect(|it| self.trace += &format!("{it}\n")).find(|it| it.contains(text));
        serde_json::from_str(&line.unwrap_or_else(|| panic!("no {text} in {}", self.trace)))
            .unwrap()
    }

    /// Reads the rest of a run that must succeed, and returns its `end`.
    #[track_caller]
    pub(crate) fn ends(&mut self) -> Value {
        let end = self.awaits(r#""type":"end""#);
        assert!(self.child.wait().unwrap().success());
        end
    }
}

pub(crate) fn with_demo() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("b_demo", DEMO);
    sandbox
}

pub(crate) fn with_rex() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("dog new rex.dog --personality rumble-child").exits(0);
    sandbox
}

#[test]
fn it_answers_while_the_pipe_is_open_and_its_record_replays_identically() {
    let sandbox = with_demo();
    let mut brain = Brain::start(&sandbox, "--behavior b_demo --seed 7 --speed 20 --record a.log");
    let loud = brain.send("loud").awaits("LOUD");
    brain.send("TOUCH ms=900").awaits("PAT");
    brain.awaits("YAWN");
    let ball = brain.send("BALL size=0.3").awaits("KICK");
    brain.awaits("YAWN");
    drop(brain.child.stdin.take());

    let tick = |record: &Value| record["tick"].as_u64().unwrap();
    assert!(tick(&loud) < tick(&ball) && tick(&ball) < tick(&brain.ends()));
    let replay = sandbox.run("replay a.log --behavior b_demo --seed 7 --format json");
    assert_eq!(replay.exits(0).stdout, brain.trace);
}

#[test]
fn records_replay_identically_whatever_they_hold() {
    let sandbox = with_demo();
    let inputs = [
        "",
        "ms\nS\nam\nday\n",
        "X(a,b|c) n=1e300 m=1.234\n",
        "tick\n",
        "-1A\n",
        "{A}\n",
        "ＰＡＴ\n",
    ];
    for (input, until) in inputs.into_iter().zip(["--until 9", ""].into_iter().cycle()) {
        let live = format!("live --behavior b_demo --record a.log --speed 100 {until}");
        let live = sandbox.pipe(&live, input).exits(0);
        let replay = sandbox.run("replay a.log --behavior b_demo").exits(0);
        assert_eq!(replay.stdout, live.stdout, "{input}");
    }
}

#[test]
fn a_saved_dog_replays_from_the_copy_beside_its_record() {
    let sandbox = with_rex();
    let live = "live --dog rex.dog --save --after 8h --record a.log --speed 1e4 --until 10m";
    let live = sandbox.pipe(live, "SCMD_TRICK\nBALL\n").exits(0).prints("to tick 6000");
    let replay = sandbox.run("replay a.log --dog a.log.dog --after 8h --save").exits(0);
    assert_eq!(replay.stdout, live.stdout);
    assert_eq!(sandbox.read("a.log.dog"), sandbox.read("rex.dog"));
}

#[test]
fn a_dog_is_written_only_with_save() {
    let sandbox = with_rex();
    let before = sandbox.read("rex.dog");
    sandbox.pipe("live --dog rex.dog", "BALL\n").exits(0);
    assert_eq!(sandbox.read("rex.dog"), before);
    sandbox.run("live --save").exits(2).says("--save needs --dog");
}

#[test]
fn a_record_destroys_nothing() {
    let sandbox = with_demo();
    sandbox.run("live --behavior b_demo --record ./b_demo").exits(2).says("would be overwritten");
    sandbox.run("live --behavior b_demo --record no/a.log").exits(2).says("cannot write");
    sandbox
        .write("a.log", "5 PAT\n")
        .run("live --behavior b_demo --record a.log")
        .says("a.log.bak");
    assert_eq!([sandbox.read("b_demo"), sandbox.read("a.log.bak")], [DEMO, "5 PAT\n"]);
}

#[test]
fn a_bad_line_is_reported_with_its_place_and_skipped() {
    let ran = with_demo().pipe("live --behavior b_demo", "LOUD\nBALL size=big\n12 PAT\nLUOD\nLOUD");
    let ran = ran.exits(0).prints("3 events").says("<stdin>:2:1").says("not a number");
    ran.says("it begins with a time").says("did you mean LOUD?");
}

#[test]
fn a_flood_is_delivered_whole_and_in_order() {
    let sandbox = with_demo();
    let flood = String::from_iter((1..=20_000).map(|size| format!("BALL size={size}\n")));
    let ran = sandbox.pipe("live --behavior b_demo --format json --record a.log", &*flood);
    assert_eq!(ran.exits(0).stdout.matches(r#""action":"KICK""#).count(), 20_000);
    let log = sandbox.read("a.log");
    let events = log.lines().filter(|line| !line.starts_with('#'));
    assert!(events.map(|line| line.split_once(' ').unwrap().1).eq(flood.lines()));
}

#[test]
fn a_reader_that_leaves_ends_the_run_and_the_dog_is_saved() {
    let sandbox = with_rex();
    let before = sandbox.read("rex.dog");
    let mut brain = Brain::start(&sandbox, "--dog rex.dog --save --speed 100");
    brain.awaits("transition");
    // Waiting would else close the input, which ends a run too.
    let _input = brain.child.stdin.take();
    drop(brain.lines);
    assert!(brain.child.wait().unwrap().success());
    assert_ne!(sandbox.read("rex.dog"), before);
}

#[test]
fn until_overrides_the_end_that_a_log_states() {
    let sandbox = with_demo();
    let end = |log: &str, flags: &str| {
        sandbox.write("a.log", log).json(&format!("replay a.log --behavior b_demo {flags}"))["tick"]
            .clone()
    };
    assert_eq!(end("5 PAT\n# kennel: until 2s\n", ""), 20);
    assert_eq!(end("5 PAT\n# kennel: until 2s\n", "--until 7"), 7);
    assert_eq!(sandbox.json("odds b_demo --log a.log")["tick"], 20);
    let stepped = sandbox.pipe("step a.log --behavior b_demo --format json", "continue\nwhere\n");
    stepped.prints(r#""type":"where","tick":20"#);
    sandbox.run("log convert a.log").prints("5 PAT\n# kennel: until 20\n");
    assert_eq!(end("# kennel: until 20\n5 PAT\n", "--sort"), 20);
    assert_eq!(end("# kennel: until 2\n5 PAT\n", ""), 5);
    sandbox
        .write("a.log", "5 PAT\n# kennel: until noon\n")
        .run("replay a.log")
        .exits(1)
        .says("a.log:2");
}

#[test]
fn speed_changes_nothing_in_a_replay() {
    let sandbox = Sandbox::new();
    sandbox.write("a.log", std::fs::read(project("fixtures/logs/first-minutes.log")).unwrap());
    let replay = |speed: &str| {
        sandbox
            .run(&format!("replay a.log --personality rumble-child --until 20m {speed}"))
            .exits(0)
            .stdout
    };
    let unpaced = replay("");
    assert_eq!(replay("--speed 5000"), unpaced);
    assert_eq!(replay("--speed 1e300"), unpaced);
    sandbox.run("replay --speed 0").exits(2).says("1 is real time");
}

#[test]
fn a_paced_replay_prints_as_it_goes() {
    let sandbox = with_demo();
    sandbox.write("a.log", "2 LOUD\n300d LOUD\n");
    let mut command = sandbox.command("replay a.log --behavior b_demo --speed 1");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("YAWN")));
    assert!(child.try_wait().unwrap().is_none());
    child.kill().unwrap();
    child.wait().unwrap();
}

#[cfg(unix)]
#[test]
fn the_example_drives_a_robot() {
    let pipeline =
        r#"sh sensors.sh | "$0" live --personality rumble-child --format json | sh robot.sh"#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", pipeline, env!("CARGO_BIN_EXE_kennel")]).env("PAUSE", "0");
    let output = shell.current_dir(project("crates/kennel/examples/brain")).output().unwrap();
    let said = String::from_utf8(output.stdout).unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(said.contains("motors: TRICK_") && said.ends_with("motors: off\n"), "{said}");
}
