//! `kennel test`.

mod chances;
mod goldens;
mod reports;
mod scenarios;

use crate::sandbox::{Ran, Sandbox, project};

const DEMO: &str = "\
State 0:
    if HIT then play STARTLE; goto 50
    if PAT then goto 11
State 11:
    timeout 30
    if TIMEOVER then play YAWN; goto 0
    if PAT then play WAG; goto 11
State 50:
    if DONE then goto 0
";

const TRICK: &str = "\
State 0:
    if SCMD_GO then
        [50%] play BOW; goto 0
        [50%] play SPIN; goto 0
";

/// Runs a scenario on one bare file. Its own lines begin at line 2.
fn scenario(behavior: &str, lines: &str) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write("b_demo", behavior).write("a.scenario", format!("behavior b_demo\n{lines}"));
    sandbox.run("test a.scenario")
}

/// Runs a scenario on the built-in pack.
fn whole_dog(text: &str) -> Ran {
    Sandbox::new().write("a.scenario", text).run("test a.scenario")
}

/// After a deliberate change, `cargo run -- test behaviors fixtures/scenarios --bless`.
#[track_caller]
fn passes_in_checkout(arguments: &str) {
    let output = Sandbox::new().command(arguments).current_dir(project("")).output().unwrap();
    let (stdout, stderr) =
        (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    let news: Vec<_> = stdout.lines().filter(|line| !line.ends_with("... ok")).collect();
    assert!(
        output.status.success() && !stdout.contains("warning"),
        "{}\n{stderr}",
        news.join("\n")
    );
}

#[test]
fn the_built_in_behaviors_pass_and_every_state_is_reached() {
    passes_in_checkout("test behaviors --require states");
}

#[test]
fn the_examples_pass_and_every_arc_is_reached() {
    passes_in_checkout("test fixtures/scenarios --require arcs");
}
