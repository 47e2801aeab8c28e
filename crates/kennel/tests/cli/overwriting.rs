//! No flag that names an output can destroy what a user made.

use crate::sandbox::Sandbox;

const DUMP: &str =
    "State 0:\n  if SCMD_GO then\n    [50%] play A; goto 0\n    [50%] play B; goto 0\n";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("b_demo", DUMP).write("run.log", "0 SCMD_GO\n10 PAT\n");
    sandbox
}

#[test]
fn no_output_replaces_a_dog_a_scenario_or_another_kind_of_file() {
    let sandbox = sandbox();
    sandbox.write("B_OTHER.TXT", DUMP).write("a.scenario", "# mine").write("pack.toml", "# mine");
    sandbox.run("dog new rex.dog").exits(0);
    sandbox.run("dog new rex").exits(0);
    for call in [
        "replay run.log --behavior b_demo --learned-out",
        "report run.log --behavior b_demo -o",
        "export b_demo --to dot -o",
        "test b_demo --junit",
        "test b_demo --lcov",
        "raise --owner active --log-out",
        "raise --owner active --report",
        "plan baby --log-out",
        "live --behavior b_demo --record",
    ] {
        for file in ["rex.dog", "rex", "a.scenario", "pack.toml", "B_OTHER.TXT"] {
            if !(call.ends_with("--learned-out") && file == "B_OTHER.TXT") {
                let before = sandbox.read(file);
                sandbox.run(&format!("{call} {file}")).exits(2).says("would be overwritten");
                assert_eq!(sandbox.read(file), before, "{call}");
            }
        }
    }
    sandbox.run("replay run.log --behavior b_demo --learned-out ./run.log").exits(2);
    assert_eq!(sandbox.read("run.log"), "0 SCMD_GO\n10 PAT\n");
}

#[test]
fn an_output_replaces_its_own_earlier_self() {
    let sandbox = sandbox();
    for _ in 0..2 {
        sandbox.run("test b_demo --bless --junit b_demo.xml --lcov b_demo.info").exits(0);
        sandbox.run("replay run.log --behavior b_demo --learned-out b_demo").exits(0);
    }
    assert!(sandbox.read("b_demo").contains("[50%->"));
}

#[test]
fn the_debugger_saves_only_over_what_it_saved() {
    let sandbox = sandbox();
    sandbox.write("mine.scenario", "# mine").write("mine.log", "# mine");
    for name in ["mine.scenario", "mine.log"] {
        let saved = name.replace("mine", "saved");
        let commands = format!("SCMD_GO\nsave {name}\nsave {saved}\nPAT\nsave {saved}\n");
        sandbox.pipe("step --behavior b_demo", commands).says("was not saved by the debugger");
        assert_eq!(sandbox.read(name), "# mine");
        assert!(sandbox.read(&saved).contains("0 PAT"));
    }
}

#[test]
fn learned_weights_go_to_the_text_dumps_that_a_folder_has() {
    let sandbox = sandbox();
    let binary = "\0\u{1}\0\0\u{2}\u{3}\0\0\0\u{4}\0";
    sandbox.write("own/B_AT.TXT", DUMP).write("own/b_at", binary).write("stick/b_at", binary);
    let call = "replay run.log --personality rumble-child --pack own --learned-out";
    for (folder, text) in [("own", "B_AT.TXT"), ("stick", "b_at.txt")] {
        sandbox.run(&format!("{call} {folder}")).exits(0);
        assert_eq!(sandbox.read(&format!("{folder}/b_at")), binary);
        assert!(sandbox.read(&format!("{folder}/{text}")).contains("if SCMD_GO then"));
        sandbox.run(&format!("replay --personality rumble-child --pack {folder}")).exits(0);
    }
}
