use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, project};

const TRAINING: &str = "10 SCMD_TRICK\n70 PAT\n200 SCMD_TRICK\n260 LONGPAT\n";

fn with_dog(flags: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("train.log", TRAINING).run(&format!("dog new pup.dog {flags}")).exits(0);
    sandbox
}

fn of_type<'a>(records: &'a [Value], kind: &str) -> Vec<&'a Value> {
    records.iter().filter(|record| record["type"] == kind).collect()
}

#[test]
fn a_new_dog_runs_as_a_fresh_one_does_and_overwrites_nothing() {
    let sandbox = with_dog("--personality rumble-child --seed 18446744073709551615");
    let fresh =
        sandbox.records("replay train.log --personality rumble-child --seed 18446744073709551615");
    assert_eq!(sandbox.records("replay train.log --dog pup.dog"), fresh);
    sandbox.run("dog new train.log").exits(2).says("already exists");
    assert_eq!(sandbox.read("train.log"), TRAINING);
}

#[test]
fn a_dog_is_written_only_with_save_and_only_if_the_run_succeeds() {
    let sandbox = with_dog("--personality rumble-child");
    let before = sandbox.read("pup.dog");
    sandbox.write("bad.log", format!("{TRAINING}later PAT\n"));
    sandbox.run("replay train.log --dog pup.dog").exits(0);
    sandbox.run("replay bad.log --dog pup.dog --save").exits(1);
    assert_eq!(sandbox.read("pup.dog"), before);
    sandbox.run("dog weights pup.dog").exits(0).prints("nothing yet");

    sandbox.run("replay train.log --dog pup.dog --save").exits(0);
    let weights = sandbox.json("dog weights pup.dog")["weights"].as_array().unwrap().clone();
    let change =
        |it: &Value| (it["learned"].as_f64().unwrap() - it["instinct"].as_f64().unwrap()).abs();
    assert!(
        weights.len() >= 4 && weights.is_sorted_by(|a, b| change(a) >= change(b)),
        "{weights:?}"
    );
    assert_eq!(
        std::fs::read_dir(sandbox.path("")).unwrap().count(),
        3,
        "a lock or a draft was left"
    );
}

#[test]
fn a_reader_that_leaves_early_does_not_lose_the_save() {
    let sandbox = with_dog("--model ers-210");
    let mut child = sandbox
        .command("replay --dog pup.dog --until 1h --save")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
    assert_eq!(sandbox.json("dog show pup.dog")["real_seconds"], 3600);
}

#[test]
fn the_second_of_two_savers_is_told_so() {
    let sandbox = with_dog("");
    let claim = kennel_dog::SaveLock::new(&sandbox.path("pup.dog")).unwrap();
    sandbox.run("replay --dog pup.dog --save").exits(2).says("another kennel process");
    sandbox.run("dog set pup.dog G_BALL=1").exits(2).says("another kennel process");
    sandbox.run("dog show pup.dog").exits(0);
    drop(claim);
    sandbox.run("dog set pup.dog G_BALL=1").exits(0);
}

#[test]
fn a_damaged_or_newer_file_is_refused_and_left_alone() {
    let sandbox = with_dog("--personality rumble-child");
    sandbox.run("replay train.log --dog pup.dog --save").exits(0);
    let whole = sandbox.read("pup.dog");
    let cases = [
        (whole.replace("format = 2", "format = 3\nnew = 1"), "newer kennel"),
        (whole[..whole.rfind("[[training").unwrap()].to_owned(), "damaged"),
        (whole.replace("power = \"running\"", "power = 7"), "pup.dog:"),
        (whole.replace("next_tick = 261", "next_tick = 9"), "next_tick"),
        (String::new(), "damaged"),
    ];
    for (text, message) in cases {
        sandbox.write("pup.dog", &text).run("replay --dog pup.dog --save").exits(1).says(message);
        assert_eq!(sandbox.read("pup.dog"), text);
    }
}

#[test]
fn set_applies_the_personality_first_and_nothing_if_one_key_is_bad() {
    let sandbox = with_dog("");
    let before = sandbox.read("pup.dog");
    for bad in ["G_BAL=1", "G_LIFT=-1", "experience=5", "personality=adult-1"] {
        sandbox.run(&format!("dog set pup.dog G_BALL=1 {bad}")).exits(2);
        assert_eq!(sandbox.read("pup.dog"), before);
    }
    sandbox.run("dog set pup.dog G_BALL=3 quality_ticks=7 personality=baby").exits(0);
    let shown = sandbox.json("dog show pup.dog");
    assert_eq!(
        [&shown["personality"], &shown["counters"]["G_BALL"], &shown["quality_ticks"]],
        [&json!("baby"), &json!(3), &json!(7)]
    );
}

#[test]
fn a_dog_that_is_set_at_its_limit_grows_before_the_events_of_tick_0() {
    for has_run in [false, true] {
        let sandbox = with_dog("--personality baby");
        if has_run {
            sandbox.run("replay --dog pup.dog --until 5 --save").exits(0);
        }
        sandbox
            .run("dog set pup.dog quality_ticks=300000 G_BALL=1 G_RISE=1 G_DOSTOP=1 S_Skill=1")
            .exits(0);
        let records = sandbox.write("lift.log", "0 LIFT").records("replay lift.log --dog pup.dog");
        let grown = of_type(&records, "evolve")[0];
        assert_eq!(json!([grown["tick"], grown["to"]]), json!([0, "lazy-child"]));
    }
}

#[test]
fn loading_is_no_reboot_but_after_is() {
    let sandbox = with_dog("--model ers-210");
    sandbox.run("replay --dog pup.dog --until 1m --save").exits(0);
    assert!(of_type(&sandbox.records("replay --dog pup.dog --until 1m"), "power").is_empty());
    let records = sandbox.records("replay --dog pup.dog --after 8h --save");
    assert_eq!(
        of_type(&records, "power"),
        [&json!({"type": "power", "tick": 0, "to": "running", "reboot": true})]
    );
    assert_eq!(sandbox.json("dog show pup.dog")["real_seconds"], 60);
}

#[test]
fn a_week_of_dated_logs_is_seven_days() {
    let sandbox = with_dog("--model ers-210 --personality child-b1");
    let mut grown = Vec::new();
    for day in 1..=7 {
        // Under 24 hours apart, so only the calendar makes them different days.
        let hour = 20 - day;
        sandbox.write(
            "day.log",
            format!(
                "2024-05-0{day}T{hour}:00:00+09:00 PAT\n2024-05-0{day}T{hour}:05:00+09:00 PAT\n"
            ),
        );
        let records = sandbox.records("replay day.log --dog pup.dog --save");
        assert_eq!(of_type(&records, "power").len(), usize::from(day > 1));
        grown.push(of_type(&records, "evolve").iter().any(|it| it["new_stage"] == true));
    }
    assert_eq!(grown, [false, false, false, false, false, false, true]);
    sandbox.run("replay day.log --dog pup.dog").exits(1).says("--after");
}

#[test]
fn a_dog_remembers_its_pack_and_outlives_edits_to_it() {
    let sandbox = Sandbox::new();
    let tricks = "State 0:\n if SCMD_TRICK then\n  [40%] play BOW; goto 0\n  [30%] play SPIN; goto 0\n  [30%] play HOP; goto 0\n";
    sandbox.write("home/dumps/b_rf_c", tricks).write("train.log", TRAINING);
    sandbox.run("dog new home/pup.dog --personality rumble-child --pack home/dumps").exits(0);
    sandbox.run("replay train.log --dog home/pup.dog --save").exits(0);
    std::fs::rename(sandbox.path("home"), sandbox.path("moved")).unwrap();
    let learned = |action: &str| {
        let weights =
            sandbox.json("dog weights moved/pup.dog")["weights"].as_array().unwrap().clone();
        weights.iter().find(|it| it["action"] == action).map(|it| it["learned"].clone())
    };
    let before = learned("BOW").unwrap();

    sandbox
        .write("moved/dumps/b_rf_c", tricks.replace("State 0:", "State 0:\n if LOUD then goto 0"));
    assert_eq!(learned("BOW"), Some(before));
    sandbox.write("moved/dumps/b_rf_c", tricks.replace("HOP", "SKIP"));
    sandbox
        .run("dog weights moved/pup.dog")
        .exits(0)
        .prints("BOW")
        .says("has changed")
        .says("play HOP");
    std::fs::remove_dir_all(sandbox.path("moved/dumps")).unwrap();
    sandbox.run("dog show moved/pup.dog").exits(2).says("--pack");
}

/// These files may never be changed or made again: they stand for the dogs that people have.
#[test]
fn dogs_of_format_1_open_whole() {
    let sandbox = Sandbox::new();
    for name in ["version-1.dog", "version-1-trained.dog", "pack/b_rf_c"] {
        sandbox.write(name, std::fs::read(project("fixtures/dogs").join(name)).unwrap());
    }
    let shown = sandbox.json("dog show version-1.dog");
    let facts = ["model", "personality", "real_seconds", "days"].map(|key| shown[key].clone());
    assert_eq!(json!(facts), json!(["ers-210", "youth-a2", 120, 1]));
    let first = &sandbox.json("dog weights version-1-trained.dog")["weights"][0];
    assert_eq!(json!([first["action"], first["learned"]]), json!(["BOW", 56.5]));
    for name in ["version-1.dog", "version-1-trained.dog"] {
        sandbox.run(&format!("replay --dog {name} --until 1m --save")).exits(0);
    }
}

/// Nor may these, which the release after it wrote. The figures are that release's.
#[test]
fn later_dogs_of_format_1_open_whole() {
    let sandbox = Sandbox::new();
    let hen = ["version-1-hen.dog", "hen/pack.toml", "hen/b_hen", "hen/b_watch", "hen/b_nest"];
    for name in hen.into_iter().chain(["version-1-playing.dog"]) {
        sandbox.write(name, std::fs::read(project("fixtures/dogs").join(name)).unwrap());
    }
    sandbox.write("ask.log", "2 GOOD_HEN\n50 WHISTLE\n");
    // The second time, they are of the present format.
    for _ in 0..2 {
        let records = sandbox.records("replay ask.log --dog version-1-hen.dog --until 400");
        let (lesson, end) = (of_type(&records, "learn")[0], records.last().unwrap());
        assert_eq!(json!([lesson["before"], lesson["after"]]), json!([54, 58.61]));
        assert_eq!(
            json!([end["gauges"], end["counters"]]),
            json!([{"hunger": 22, "trust": 44}, {"meals": 2}])
        );
        assert_eq!(
            end["state_names"]["b_watch"], "asleep",
            "a timeout that was stopped comes again"
        );
        let end = sandbox.records("replay --dog version-1-playing.dog")[0].clone();
        assert_eq!(json!([end["counters"]["G_BALL"], end["counters"]["G_FAV"]]), json!([1, 120]));
        sandbox.run("dog set version-1-hen.dog meals=2").exits(0);
        sandbox.run("dog set version-1-playing.dog days=1").exits(0);
    }
    sandbox.run("replay --dog version-1-playing.dog --until 9 --save").exits(0);
    assert_eq!(sandbox.json("dog show version-1-playing.dog")["counters"]["G_FAV"], 130);
    sandbox.run("dog weights version-1-hen.dog").prints("another personality, in b_nest");
    sandbox.run("dog set version-1-hen.dog personality=broody").exits(0);
    assert_eq!(sandbox.json("dog weights version-1-hen.dog")["weights"][0]["learned"], 80);
}

#[test]
fn gauges_can_be_set_and_seen() {
    let sandbox = Sandbox::new();
    sandbox.run("dog new rex.dog").exits(0);
    sandbox.run("dog set rex.dog batery=3").exits(2).says("battery");
    sandbox.run("dog set rex.dog joy=80 battery=5").exits(0);
    sandbox.run("dog show rex.dog").prints("joy=80").prints("battery=5");
    assert_eq!(sandbox.json("dog show rex.dog")["gauges"]["battery"], 5);
}
