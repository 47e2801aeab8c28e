//! The command around the page. `cargo xtask browser` tests the page itself.

use crate::sandbox::Sandbox;

const DEMO: &str = "State 0:\n if PAT then play WAG; goto 1\nState 1:\n if HIT then goto 0\n";

fn demo() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("private/b_demo", DEMO).write("private/day.log", "1s PAT\n2s HIT\n9s PAT\n");
    sandbox
}

const RUN: &str = "report private/day.log --behavior private/b_demo";

#[test]
fn a_page_is_repeatable_and_names_no_folder() {
    let sandbox = demo();
    sandbox.run(&format!("{RUN} -o run.html")).exits(0).prints("3 transitions in 9s");
    let page = sandbox.read("run.html");
    assert!(page.contains("day.log") && !page.contains("private"));
    assert!(sandbox.run(&format!("{RUN} -o -")).exits(0).stdout == page);
}

#[test]
fn the_result_describes_the_page() {
    let sandbox = demo();
    let result = sandbox.json(&format!("{RUN} --until 5s -o run.html"));
    let bytes = sandbox.read("run.html").len();
    let expected = serde_json::json!(
        {"path": "run.html", "bytes": bytes, "tick": 50, "transitions": 2, "summarised": []}
    );
    assert_eq!(result, expected);
}

#[test]
fn with_no_log_the_dog_is_left_alone_for_ten_minutes() {
    assert_eq!(Sandbox::new().json("report -o run.html")["tick"], 6000);
}

#[test]
fn a_failed_run_loses_nothing() {
    let sandbox = demo();
    sandbox.run(&format!("{RUN} -o private/../private/day.log")).exits(2).says("is an input");
    assert!(sandbox.read("private/day.log").starts_with("1s PAT"));
    sandbox.run(&format!("{RUN} -o nowhere/run.html")).exits(2).says("cannot write nowhere");

    sandbox.write("run.html", "old").write("private/day.log", "1s PAT\nsoon HIT\n");
    sandbox.run(&format!("{RUN} -o run.html")).exits(1).says("day.log:2");
    assert_eq!(sandbox.read("run.html"), "old");
}

#[test]
fn a_stalled_file_is_explained_on_the_page() {
    let sandbox = Sandbox::new();
    sandbox.write("b_stuck", "if system(3) then goto 0\n");
    sandbox.run("report --behavior b_stuck -o run.html").exits(0).says("--bind");
    assert!(sandbox.read("run.html").contains("b_stuck rests in state 0"));
}

#[test]
fn raise_draws_its_population_and_still_prints_it() {
    let sandbox = Sandbox::new();
    let census =
        sandbox.json("raise --owner orange-room --model ers-110 --dogs 2 --report all.html");
    let page = sandbox.read("all.html");
    assert!(page.contains("raised by orange-room"));
    for personality in census["personalities"].as_object().unwrap().keys() {
        assert!(page.contains(&format!(r#"reached" data-personality="{personality}""#)));
    }
}
