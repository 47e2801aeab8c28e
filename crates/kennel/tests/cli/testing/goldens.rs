use std::fs;

use super::{DEMO, TRICK};
use crate::sandbox::Sandbox;

const TRACED: &str = "behavior b_demo\nlog day.log\nuntil end\nwait 5s\nexpect trace\n";

fn blessed(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, text) in files {
        sandbox.write(name, text);
    }
    sandbox.run("test .").exits(1).prints("the golden is missing");
    sandbox.run("test . --bless").exits(0).prints("... blessed");
    sandbox.run("test .").exits(0);
    sandbox
}

fn traced() -> Sandbox {
    blessed(&[
        ("b_demo", DEMO),
        ("day.log", "5 HIT\n6 LOUD\n40 PAT\n60 PAT\n"),
        ("day.scenario", TRACED),
    ])
}

#[test]
fn layout_does_not_count() {
    let sandbox = blessed(&[("b_demo", DEMO)]);
    let (first, last) = DEMO.split_at(DEMO.find("State 50").unwrap());
    fs::remove_file(sandbox.path("b_demo")).unwrap();
    let text =
        format!("// tidied\n{last}\n{first}").replace("State ", "NODE ").replace('\n', "\r\n");
    sandbox.write("B_DEMO.TXT", text);
    sandbox.run("test .").exits(0);
    sandbox.run("test . --bless").exits(0).prints("1 passed; 0 failed; 0 blessed");
}

#[test]
fn each_change_of_meaning_is_named() {
    let sandbox = blessed(&[("b_demo", DEMO)]);
    let (hit, pat) = ("    if HIT then play STARTLE; goto 50\n", "    if PAT then goto 11\n");
    for (old, new, said) in [
        (
            "play WAG",
            "[99%] play WAG",
            "b_demo:7: state 11, if PAT, `play WAG; goto 11`: instinct 100% -> 99%",
        ),
        ("WAG", "BOW", "action WAG -> BOW"),
        ("YAWN; goto 0", "YAWN; goto 50", "target 0 -> 50"),
        (&format!("{hit}{pat}"), &format!("{pat}{hit}"), "order changed"),
        (hit, "", "goldens/b_demo.golden:4: state 0, if HIT: removed"),
    ] {
        sandbox.write("b_demo", DEMO.replace(old, new)).run("test b_demo").exits(1).prints(said);
    }
}

#[test]
fn a_file_with_errors_is_never_blessed() {
    let sandbox = blessed(&[("b_demo", DEMO)]);
    let golden = sandbox.read("goldens/b_demo.golden");
    sandbox.write("b_demo", "State 0:\n if PAT then goto\n").write("b_new", "State 0:\n what\n");
    sandbox.run("test . --bless").exits(1).prints("b_demo:2").prints("b_new:2");
    assert_eq!(sandbox.read("goldens/b_demo.golden"), golden);
    assert!(!sandbox.path("goldens/b_new.golden").exists());
}

#[test]
fn lenience_comes_from_the_flag_or_the_manifest() {
    let sandbox = Sandbox::new();
    sandbox.write("pack/b_rf_c", format!("{DEMO}    who knows\n"));
    sandbox.run("test pack --bless --lenient").exits(0);
    sandbox.run("test pack").exits(1);
    sandbox.write("pack/pack.toml", "lenient = true\n").run("test pack").exits(0);
}

#[test]
fn a_golden_whose_file_is_gone_fails_until_it_is_blessed_away() {
    let sandbox = traced();
    sandbox.write("b_other", TRICK).write("goldens/theirs.golden", "another tool's");
    fs::remove_file(sandbox.path("b_demo")).unwrap();
    fs::remove_file(sandbox.path("day.scenario")).unwrap();
    let ran = sandbox.run("test .").exits(1).prints("table goldens/b_demo.golden ... FAILED");
    ran.prints("trace goldens/day.trace ... FAILED");
    sandbox
        .run("test . --bless")
        .exits(0)
        .prints("day.trace ... removed")
        .prints("1 blessed; 2 removed");
    let left = ["b_demo.golden", "day.trace", "theirs.golden"];
    assert_eq!(left.map(|it| sandbox.path("goldens").join(it).exists()), [false, false, true]);
}

#[test]
fn a_scenario_with_a_slip_keeps_its_trace() {
    let sandbox = traced();
    sandbox.write("day.scenario", TRACED.replace("until", "untl"));
    sandbox.run("test . --bless").exits(1).prints("did you mean `until`?");
    assert!(sandbox.path("goldens/day.trace").exists());
}

#[test]
fn goldens_are_found_from_wherever_the_test_begins() {
    let sandbox = blessed(&[("young/b_demo", DEMO), ("old/b_demo", TRICK)]);
    assert!(sandbox.path("goldens/young/b_demo.golden").exists());
    for path in ["young", "old/b_demo", "goldens/old", "young young/b_demo"] {
        sandbox.run(&format!("test {path}")).exits(0).prints("1 passed");
    }
    // The `goldens` above is not about this folder.
    sandbox.write("other/demo.txt", DEMO).run("test other/demo.txt --bless").exits(0);
    assert!(sandbox.path("other/goldens/demo.golden").exists());
    sandbox.run("test other").exits(0).prints("table other/demo.txt ... ok");

    fs::rename(sandbox.path("old/b_demo"), sandbox.path("old/b_renamed")).unwrap();
    sandbox.run("test old").exits(1).prints("goldens/old/b_demo.golden ... FAILED");
}

#[test]
fn two_texts_cannot_share_a_golden_but_a_binary_twin_is_passed_over() {
    let sandbox = blessed(&[("b_demo.txt", DEMO), ("b_demo", "\0\u{1}\0\0\u{2}\0\0\0\u{3}\0\0")]);
    sandbox.write("b_demo", TRICK).run("test .").exits(1).prints("would share its golden");
}

#[test]
fn a_golden_of_a_later_format_is_neither_misread_nor_overwritten() {
    let sandbox = traced();
    for (golden, old, new) in
        [("b_demo.golden", "format 1", "format 2"), ("day.trace", r#""format":1"#, r#""format":2"#)]
    {
        let (path, text) =
            (format!("goldens/{golden}"), sandbox.read(&format!("goldens/{golden}")));
        sandbox.write(&path, text.replace(old, new));
        sandbox.run("test . --bless").exits(1).prints("this golden has format 2");
        sandbox.write(&path, "<<<<<<< a merge").run("test .").exits(1);
        sandbox.run("test . --bless").exits(0);
        assert_eq!(sandbox.read(&path), text);
    }
}

#[test]
fn a_trace_shows_its_first_difference_with_what_came_before_and_the_line() {
    let sandbox = traced();
    sandbox.write("b_demo", DEMO.replace("WAG", "BOW"));
    let ran = sandbox.run("test day.scenario").exits(1).prints("the tables have changed");
    let ran = ran.prints("b_demo:7:").prints("if PAT then play BOW").prints(r#""action":"WAG""#);
    let ran = ran.prints("tick 6     LOUD       ignored");
    ran.prints(r#"kennel step day.log --behavior b_demo --seed 0 --command "seek 60""#);

    sandbox.write("b_demo", DEMO.replace("    if PAT then play WAG; goto 11\n", ""));
    sandbox
        .run("test day.scenario")
        .exits(1)
        .prints("b_demo:4:")
        .prints(r#"found    {"type":"ignored""#);
}

#[test]
fn a_trace_that_is_longer_or_shorter_fails() {
    let sandbox = traced();
    let golden = sandbox.read("goldens/day.trace");
    let (start, end) = golden.trim_end().rsplit_once('\n').unwrap();
    sandbox
        .write("goldens/day.trace", start)
        .run("test .")
        .exits(1)
        .prints("expected nothing more");
    sandbox.write("goldens/day.trace", format!("{golden}{end}"));
    sandbox.run("test .").exits(1).prints("found    nothing more");
}

#[test]
fn a_trace_ignores_comments_and_what_later_releases_add() {
    let sandbox = traced();
    let later =
        sandbox.read("goldens/day.trace").replace("}\n", ",\"new\":1}\r\n{\"type\":\"new\"}\r\n");
    sandbox.write("goldens/day.trace", later).write("b_demo", format!("// moved\n// down\n{DEMO}"));
    assert!(!sandbox.run("test .").exits(0).stdout.contains("changed"));
}

#[test]
fn a_trace_says_when_its_pack_has_changed() {
    let scenario = "pack pack\npersonality baby\ntest By night\nwait 1m\nexpect trace";
    let sandbox = blessed(&[("pack/pack.toml", "version = \"1\""), ("a.scenario", scenario)]);
    assert!(sandbox.path("goldens/a.by-night.trace").exists());
    sandbox.write("pack/pack.toml", "version = \"2\"");
    sandbox.run("test .").exits(0).prints("the pack has changed");
}

#[test]
fn the_command_for_a_mood_that_differs_sends_the_event_behind_it() {
    let sandbox = Sandbox::new();
    sandbox.write("a.scenario", "personality rumble-child\nPAT\nwait 1s\nHIT\nexpect trace\n");
    sandbox.run("test a.scenario --bless").exits(0);
    let golden = sandbox.read("goldens/a.trace");
    sandbox.write("goldens/a.trace", golden.replacen("\"joy\":", "\"fear\":", 1));
    sandbox.run("test a.scenario").exits(1).prints("--command PAT --command where");
}
