//! `check`, `table`, `fmt` and `diff`.

use std::fs;

use serde_json::json;

use crate::sandbox::{Sandbox, project};

const UNTIDY: &str = "state #0 // 犬\r\nIF pat THEN GOTO 0";
const TIDY: &str = "State 0: // 犬\r\n    if PAT then goto 0\r\n";

/// The verdict is asserted apart from the snapshot, so that accepting one cannot hide a broken parse.
fn check_fixtures(folder: &str, code: i32) {
    let files = Vec::from_iter(fs::read_dir(project("fixtures").join(folder)).unwrap());
    assert!(!files.is_empty());
    for file in files.into_iter().map(Result::unwrap) {
        let (sandbox, name) = (Sandbox::new(), file.file_name().into_string().unwrap());
        sandbox.write(&name, fs::read(file.path()).unwrap());
        let checked = sandbox.run(&format!("check {name}")).exits(code);
        let table = sandbox.run(&format!("table {name}")).exits(code).stdout;
        let shown = format!("{}{}\n{table}", checked.stderr, checked.stdout);
        insta::assert_snapshot!(format!("{folder}_{name}"), shown);
    }
}

#[test]
fn sound_fixtures_pass() {
    check_fixtures("ok", 0);
}

#[test]
fn broken_fixtures_fail() {
    check_fixtures("err", 1);
}

#[test]
fn a_folder_is_searched_for_dumps_and_one_bad_path_stops_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("d/B_ONE.TXT", "0:").write("d/deep/b_two", "0:\n1:").write("d/notes", "goto");
    sandbox.run("check d").exits(0).prints("checked 2 files: 1 warning");
    sandbox.run("check d --deny-warnings").exits(1);
    sandbox.run("check missing d/notes").exits(2).says("cannot read missing").says("notes:1:5");
    sandbox.write("empty/notes", "").run("check empty").exits(1).says("no behavior files");
    let found = &sandbox.json("check d")["diagnostics"][0];
    assert_eq!((&found["severity"], &found["line"]), (&json!("warning"), &json!(2)));
}

#[test]
fn bind_and_lenient_settle_what_they_name() {
    let sandbox = Sandbox::new();
    sandbox.write("b_a", "if system(3) then goto 0").write("b_b", "0:\n???");
    sandbox.run("check b_a --deny-warnings").exits(1).says("--bind \"system(3)=DONE\"");
    sandbox.run("check b_a --deny-warnings --bind system(3)=DONE").exits(0);
    sandbox.run("check b_b").exits(1).says("--lenient");
    sandbox.run("table b_b --lenient").exits(0).says("skipped 1 line");
}

#[test]
fn a_table_in_json_has_its_states_by_number() {
    let sandbox = Sandbox::new();
    sandbox.write("B_Demo.txt", "9:\ntimeout 3s\n0:\nif loud then\n[50%->61.5%] play BARK; goto 9");
    let arc = json!({"weight": 50, "learned": 61.5, "action": "BARK", "goto": 9});
    let states = json!([
        {"id": 0, "timeout": null, "patterns": [{"condition": "LOUD", "arcs": [arc]}]},
        {"id": 9, "timeout": 30, "patterns": []},
    ]);
    assert_eq!(sandbox.json("table B_Demo.txt"), json!({"name": "b_demo", "states": states}));
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("b_a", "0:").write("b_b", "if PAT then play A\u{1b}c; goto 7");
    for command in ["check b_b", "table b_b", "diff b_a b_b", "export b_b --to dot"] {
        let ran = sandbox.run(command);
        let shown = ran.stdout + &ran.stderr;
        assert!(shown.contains("A␛c") && !shown.contains('\u{1b}'), "{command}: {shown}");
    }
}

#[test]
fn fmt_keeps_the_encoding_and_spares_a_broken_file() {
    let utf16 =
        |text| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let sandbox = Sandbox::new();
    sandbox.write("b_wide", utf16(UNTIDY)).write("b_bad", "if  PAT then");
    sandbox.run("fmt b_wide --check").exits(1).prints("would format b_wide");
    assert_eq!(fs::read(sandbox.path("b_wide")).unwrap(), utf16(UNTIDY));
    sandbox.run("fmt .").exits(1).says("no arcs");
    assert_eq!(fs::read(sandbox.path("b_wide")).unwrap(), utf16(TIDY));
    assert_eq!(sandbox.read("b_bad"), "if  PAT then");
    sandbox.run("fmt b_wide --check").exits(0);
    assert_eq!(sandbox.pipe("fmt -", UNTIDY).exits(0).stdout, TIDY);
}

#[test]
fn diff_pairs_the_files_of_folders_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("old/B_SAME.TXT", UNTIDY).write("new/b_same", TIDY);
    sandbox.run("diff old new").exits(0).prints("no change");
    sandbox.write("old/b_gone", "0:").write("new/b_same", "if PAT then\n[100%->90%] goto 0");
    sandbox.run("diff old new").exits(1).prints("b_gone: file removed").prints("2 changes");
    let result = sandbox.run("diff old new --format json").exits(1).records().remove(0);
    let change = json!({
        "state": 0, "condition": "PAT", "arc": "goto 0", "change": "learned",
        "old": null, "new": 90, "old_line": 2, "new_line": 2,
    });
    assert_eq!(result["files"][1]["changes"], json!([change]));
    sandbox.run("diff old new/b_same").exits(2);
    sandbox.run("diff old missing").exits(2);
}

#[test]
fn slips_that_would_change_the_meaning_are_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox
        .write("b_demo", "State 0: timeout 5s\n if BALL and size > 3 and jyo > 50 then goto 0\n");
    sandbox.run("check b_demo").exits(0).prints("1 warning").says("did you mean `joy`?");
}

#[test]
fn a_dump_or_a_dog_in_the_place_of_a_log_gets_the_flag_for_it() {
    let sandbox = Sandbox::new();
    sandbox
        .write("b_demo", "// mine\nState 0:\n if PAT then goto 0\n")
        .write("b_bare", "IF PAT THEN goto 0");
    sandbox.run("dog new rex.dog").exits(0);
    sandbox.run("step b_demo").exits(1).says("b_demo:2:1").says("--behavior");
    sandbox.run("replay b_bare").exits(1).says("--behavior");
    sandbox.run("replay rex.dog").exits(1).says("--dog");
}
