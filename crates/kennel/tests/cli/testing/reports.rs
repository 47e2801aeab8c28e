use serde_json::json;

use super::{DEMO, TRICK};
use crate::sandbox::Sandbox;

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("b_demo", DEMO).write("b_trick", TRICK);
    sandbox.write(
        "a.scenario",
        "behavior b_demo\ntest Startles\nafter HIT, STARTLE\nafter 2s, state 0",
    );
    sandbox.run("test . --bless").exits(0);
    sandbox
}

#[test]
fn the_output_is_like_cargos() {
    let stdout = project().run("test . --jobs 3").exits(0).stdout;
    let expected = "\
running 3 tests
test scenario a.scenario::Startles ... ok
test table b_demo ... ok
test table b_trick ... ok

test result: ok. 3 passed; 0 failed; 0 blessed; 0 filtered out; finished in ";
    assert!(stdout.starts_with(expected), "{stdout}");
}

#[test]
fn a_filter_picks_tests_and_must_pick_some() {
    let sandbox = project();
    sandbox
        .run("test . --filter STARTLE -f trick")
        .exits(0)
        .prints("2 passed; 0 failed; 0 blessed; 1 filtered");
    sandbox.run("test . --filter nothing").exits(1).says("no test has a name");
    assert_eq!(
        sandbox.run("test . --list -f table").stdout,
        "table b_demo\ntable b_trick\n\n2 tests\n"
    );
}

#[test]
fn a_path_with_no_tests_fails_among_good_ones() {
    let sandbox = project();
    sandbox.write("empty/notes.md", "");
    sandbox.run("test b_demo empty").exits(1).prints("there are no tests here").prints("1 passed");
    sandbox.run("test empty/notes.md --bless").exits(1);
    sandbox.run("test gone").exits(2).says("cannot read gone");
}

#[test]
fn coverage_names_the_lines_that_no_test_reached() {
    let sandbox = project();
    let ran = sandbox.run("test . --coverage").exits(0);
    let ran = ran.prints("b_demo:4: state not reached: state 11");
    let ran = ran.prints("b_demo:3: pattern not reached: state 0, if PAT");
    let ran = ran.prints("b_trick:4: arc not reached: state 0, if SCMD_GO, play SPIN; goto 0");
    ran.prints("coverage: 2 of 4 states, 2 of 6 patterns, 2 of 7 arcs");
    sandbox
        .run("test . --require states")
        .exits(1)
        .says("no test reaches state 11")
        .says("b_trick:1");
    assert_eq!(
        sandbox.json("test a.scenario --coverage")["states"],
        json!({"reached": 2, "total": 3})
    );
}

#[test]
fn lcov_has_states_as_functions_and_arcs_as_branches() {
    let sandbox = project();
    sandbox.write("b.scenario", "behavior b_trick\nseeds 2\nforce 2\nafter SCMD_GO, SPIN");
    sandbox.run("test b.scenario --lcov out.info").exits(0);
    let expected = "TN: SF:b_trick FN:1,state_0 FNDA:3,state_0 FNF:1 FNH:1 BRDA:2,0,0,0 BRDA:2,0,1,2 \
                    BRF:2 BRH:1 DA:1,3 DA:2,2 DA:3,0 DA:4,2 LF:4 LH:3 end_of_record ";
    assert_eq!(sandbox.read("out.info"), expected.replace(' ', "\n"));
}

#[test]
fn users_text_stays_text() {
    let sandbox = Sandbox::new();
    sandbox.write("b_demo", "if PAT then play </failure>&; goto 0");
    sandbox.write("a.scenario", "behavior b_demo\ntest <b a=\"1\"> \u{1b}[2J\u{ffff}\nafter PAT, no action\ntest fine\nexpect state 0");
    let ran = sandbox.run("test a.scenario --junit out.xml").exits(1);
    let xml = sandbox.read("out.xml");
    assert!(
        xml.contains(r#"tests="2" failures="1""#) && xml.contains("&lt;/failure&gt;&amp;"),
        "{xml}"
    );
    assert!(xml.contains("name=\"a.scenario::&lt;b a=&quot;1&quot;&gt; ␛[2J\u{fffd}\""), "{xml}");
    assert_eq!(xml.matches("</failure>").count(), 1);
    assert!(!ran.stdout.contains('\u{1b}') && !xml.contains(['\u{1b}', '\u{ffff}']));
}

#[test]
fn junit_shows_a_failed_requirement() {
    let sandbox = project();
    sandbox.run("test . --require arcs --junit out.xml").exits(1);
    let xml = sandbox.read("out.xml");
    assert!(xml.contains(r#"tests="4" failures="1""#) && xml.contains("no test reaches"), "{xml}");
}

#[test]
fn lcov_leaves_out_files_that_are_not_on_the_disk() {
    let sandbox = Sandbox::new();
    sandbox.write("a.scenario", "wait 5s\nexpect battery > 0");
    sandbox.run("test . --lcov out.info").exits(0).says("leaves out the built-in files");
    assert_eq!(sandbox.read("out.info"), "");
}
