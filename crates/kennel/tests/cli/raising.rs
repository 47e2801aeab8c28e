//! `dog show`, `raise` and `plan`.

use serde_json::json;

use crate::sandbox::Sandbox;

/// Stages of half an hour, since these tests are about the commands.
const BRIEF: &str = "--model ers-111a --set stages.newborn.limit.quality_ticks=18000 \
    --set stages.baby.limit.quality_ticks=18000 --set stages.child.limit.quality_ticks=18000 \
    --set stages.youth.limit.quality_ticks=18000";

#[test]
fn dog_show_says_what_is_met_and_what_to_do() {
    let sandbox = Sandbox::new();
    sandbox.run("dog new rex.dog --personality baby").exits(0);
    sandbox.run("dog set rex.dog G_BALL=2 quality_ticks=120000").exits(0);
    let shown = sandbox.json("dog show rex.dog");
    assert_eq!(
        [
            &shown["personality"],
            &shown["next"],
            &shown["counters"]["G_BALL"],
            &shown["quality_ticks"]
        ],
        [&json!("baby"), &json!("lazy-child"), &json!(2), &json!(120_000)]
    );
    (sandbox.run("dog show rex.dog").exits(0))
        .prints("████████░░░░░░░░░░░░ 40%")
        .prints("5 hours of play")
        .prints("yes  G_BALL > 0")
        .prints("lift it until it goes limp\n")
        .prints("say SCMD_PAW")
        .prints("* assumed");
}

#[test]
fn dog_show_gives_an_ers_210_its_own_keys() {
    let sandbox = Sandbox::new();
    sandbox.run("dog new rex.dog --personality adult-2").exits(0);
    sandbox.run("dog set rex.dog experience=1200 real_seconds=3600").exits(0);
    let shown = sandbox.json("dog show rex.dog");
    assert_eq!([&shown["next"], &shown["quality_factor"]], [&json!(null), &json!(33.3)]);
    assert_eq!(shown.get("quality_ticks"), None);
    sandbox.run("dog show rex.dog").prints("If it rebooted now, it would be adult-2. *");
}

#[test]
fn one_dog_has_a_story_and_a_log_that_replays() {
    let sandbox = Sandbox::new();
    let story =
        sandbox.run(&format!("raise --owner very-active --seed 5 --log-out life.log {BRIEF}"));
    let adult =
        sandbox.json(&format!("replay life.log --summary --seed 5 {BRIEF}"))["personality"].clone();
    story
        .exits(0)
        .prints("Day 1: newborn")
        .prints(&format!(": {}\n", adult.as_str().unwrap()))
        .prints("It grew up");
    assert!(
        ["lazy-cat", "rumble-cat", "lazy-dog", "rumble-dog"]
            .map(|name| json!(name))
            .contains(&adult)
    );
}

#[test]
fn many_dogs_give_the_same_census_for_any_jobs_and_in_each_format() {
    let (sandbox, raise) = (Sandbox::new(), format!("raise --owner very-active --dogs 12 {BRIEF}"));
    let census = sandbox.json(&format!("{raise} --jobs 1"));
    assert_eq!(
        sandbox.run(&format!("--format json {raise} --jobs 3")).exits(0).records()[0],
        census
    );
    let counts = census["personalities"].as_object().unwrap();
    assert_eq!(counts.values().map(|count| count.as_u64().unwrap()).sum::<u64>(), 12);

    let (name, count) = counts.iter().next().unwrap();
    let csv = sandbox.run(&format!("{raise} --format csv")).exits(0);
    csv.prints(&format!("kind,name,dogs,estimate,low,high\npersonality,{name},{count},"));
    sandbox.run(&raise).exits(0).prints("95% interval").prints("█").prints("after hours on");
}

#[test]
fn a_printed_owner_is_the_same_owner() {
    let sandbox = Sandbox::new();
    sandbox.write("me.toml", sandbox.run("raise --owner active --print-owner").exits(0).stdout);
    let life = |owner| sandbox.json(&format!("raise --owner {owner} {BRIEF}"))["life"].clone();
    assert_eq!(life("me.toml"), life("active"));
}

#[test]
fn a_plan_for_a_saved_dog_replays_on_it() {
    let sandbox = Sandbox::new();
    sandbox.run("dog new rex.dog --personality baby --seed 9").exits(0);
    sandbox.write("day.log", "5 LIFT\n100 FALLDOWN_REAR\n200 KEYSW_ON\n");
    sandbox.run("replay day.log --dog rex.dog --save --summary").exits(0);
    (sandbox.run("plan rumble-child --dog rex.dog --seeds 2 --log-out plan.log").exits(0))
        .prints("lift it until it goes limp (done already)")
        .prints("[S_Skill > 0] *")
        .prints("2 of 2 seeds")
        .prints("kennel replay plan.log --dog rex.dog\n");
    assert_eq!(
        sandbox.json("replay plan.log --dog rex.dog --summary")["personality"],
        "rumble-child"
    );
    sandbox
        .run("plan rumble-child --dog rex.dog --seeds 1 --log-out rex.dog")
        .exits(2)
        .says("is an input");
}

#[test]
fn the_target_picks_the_model_unless_one_is_named() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("plan baby-2 --seeds 1")["model"], "ers-210");
    sandbox
        .run("plan baby-2 --model ers-110")
        .exits(2)
        .says("the ERS-110 has no personality `baby-2`");
}

#[test]
fn refusals_have_their_exit_codes() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.toml", "hours_on = 'all'").write("huge.toml", "#".repeat(2 << 20));
    for (arguments, code, message) in [
        ("raise --owner activ", 2, "did you mean `active`"),
        ("raise --owner active --dogs 0", 2, "--dogs"),
        ("raise --owner bad.toml", 1, "bad.toml:1:1"),
        ("raise --owner huge.toml", 1, "limit of 1 MiB"),
        ("plan rumble-dog --personality lazy-boy", 1, "can still become: lazy-cat, rumble-cat"),
        ("plan baby --format csv", 2, "csv"),
    ] {
        sandbox.run(arguments).exits(code).says(message);
    }
}
