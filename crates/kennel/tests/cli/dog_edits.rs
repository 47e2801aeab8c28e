//! A saved pet loses nothing when its pack is edited.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const MANIFEST: &str = r#"format = 2
name = "hen"
standalone = true
[events]
WHISTLE = {}
[mood]
trust = { start = 30, toward = 30 }
hunger = { toward = 100, per_hour = 5, while_off = "runs" }
fright = { start = 10, toward = 10, while_off = "resets" }
[counters]
eggs = {}
[personalities.hen]
files = ["b_hen"]
"#;
const TRICK: &str = "State yard:
    if WHISTLE then
        [20%] play FLAP; stay
        [80%] play STARE; stay
    if system(3) then play LOOK; stay\n";

fn trained(flags: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("hen/pack.toml", MANIFEST).write("hen/b_hen", TRICK);
    sandbox.run(&format!("dog new hen.dog --pack hen {flags}")).exits(0);
    sandbox.run("dog set hen.dog weight.FLAP=70 trust=95 fright=60 eggs=4").exits(0);
    sandbox
}

/// FLAP's weight, the trust and the eggs.
fn gains(sandbox: &Sandbox) -> Value {
    let (shown, listed) = (sandbox.json("dog show hen.dog"), sandbox.json("dog weights hen.dog"));
    json!([listed["weights"][0]["learned"], shown["gauges"]["trust"], shown["counters"]["eggs"]])
}

fn with_typos(sandbox: &Sandbox) {
    sandbox.write("hen/pack.toml", MANIFEST.replace("trust", "turst").replace("eggs", "egs"));
    sandbox.write("hen/b_hen", TRICK.replace("FLAP", "FLPA"));
}

#[test]
fn what_has_no_place_is_listed_and_returns() {
    let sandbox = trained("");
    with_typos(&sandbox);
    sandbox.run("replay --dog hen.dog --until 1 --save").exits(0).says("set aside the gauge trust");
    sandbox.run("dog weights hen.dog").prints("play FLAP; goto yard (70%)").prints("eggs (4)");
    let aside = sandbox.json("dog weights hen.dog")["set_aside"].clone();
    assert_eq!(
        json!([aside["weights"][0]["reason"], aside["counters"]]),
        json!(["gone", {"eggs": 4}])
    );
    sandbox.write("hen/pack.toml", MANIFEST).write("hen/b_hen", TRICK);
    assert_eq!(gains(&sandbox), json!([70, 95, 4]));
    assert!(!sandbox.path("hen.dog.bak").exists());
}

#[test]
fn what_is_set_aside_is_dropped_only_after_a_backup() {
    let sandbox = trained("");
    with_typos(&sandbox);
    let before = sandbox.read("hen.dog");
    sandbox.run("dog set hen.dog set_aside.STARE=drop").exits(2).says("nothing called");
    sandbox.run("dog set hen.dog set_aside.flap=drop").exits(0).says("kept as hen.dog.bak");
    assert_eq!(sandbox.read("hen.dog.bak"), before);
    assert!(!sandbox.read("hen.dog").contains("FLAP") && sandbox.read("hen.dog").contains("eggs"));
    sandbox.run("dog set hen.dog set_aside=drop").exits(0).says("kept as hen.dog.2.bak");
    assert_eq!(sandbox.run("dog show hen.dog").exits(0).stderr, "");
}

#[test]
fn past_the_bound_the_oldest_go_after_a_backup() {
    let sandbox = trained("");
    let gone = String::from_iter((0..2001).map(|number| format!("gone{number} = 1\n")));
    let crowded = sandbox.read("hen.dog").replace("eggs = 4\n", &format!("eggs = 4\n{gone}"));
    sandbox
        .write("hen.dog", &crowded)
        .run("replay --dog hen.dog --save")
        .exits(0)
        .says("the oldest 1");
    assert_eq!(sandbox.read("hen.dog.bak"), crowded);
    assert_eq!(sandbox.read("hen.dog").matches("\ngone").count(), 2000);
}

#[test]
fn arcs_that_differ_only_in_their_guards_are_told_apart() {
    let sandbox = trained("");
    let twins = "[20%] if trust > 9 then play FLAP; stay\n[20%] if eggs > 1 then play FLAP; stay";
    sandbox.write("hen/b_hen", TRICK.replace("[20%] play FLAP; stay", twins));
    sandbox.run("dog set hen.dog weight.b_hen:4=50").exits(0).says("unclear which arc");
    sandbox.run("dog weights hen.dog").prints("if eggs > 1 then play FLAP; stay (line 4)");
    let first = sandbox.json("dog weights hen.dog")["weights"][0].clone();
    assert_eq!(json!([first["guards"], first["line"]]), json!(["eggs > 1", 4]));
}

#[test]
fn a_rename_locks_no_pet_out() {
    let sandbox = trained("");
    let renamed = MANIFEST.replace("\"hen\"", "\"Henrietta\"").replace(".hen]", ".layer]");
    sandbox
        .write("hen/pack.toml", &renamed)
        .run("dog show hen.dog")
        .exits(0)
        .says("it is layer now");
    assert_eq!(gains(&sandbox), json!([70, 95, 4]));

    sandbox.write("hen/pack.toml", renamed + "[personalities.sitter]\nfiles = [\"b_hen\"]");
    sandbox.run("dog show hen.dog").exits(1).says("personality=NAME");
    sandbox.run("dog set hen.dog personality=rooster").exits(2).says("layer, sitter");
    sandbox.run("dog set hen.dog personality=sitter").exits(0).prints("sitter");
    assert_eq!(gains(&sandbox), json!([70, 95, 4]));
}

#[test]
fn setting_the_present_personality_changes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run("dog new rex.dog --model ers-210 --personality child-b1").exits(0);
    sandbox.run("dog set rex.dog G_BALL=3 days=2 praise=40").exits(0);
    let before = sandbox.read("rex.dog");
    sandbox.run("dog set rex.dog personality=Child-B1").exits(0);
    assert_eq!(sandbox.read("rex.dog"), before);
}

#[test]
fn the_options_of_a_new_dog_stay_and_those_of_a_run_do_not() {
    let sandbox = trained("--bind system(3)=DONE --set timers.action_ticks=50 --set trust=1");
    let looks = |flags: &str| {
        sandbox.json(&format!("replay --dog hen.dog --until 499 {flags}"))["actions"]["LOOK"]
            .clone()
    };
    assert_eq!([looks(""), looks("--pack hen")], [10, 10]);
    assert_eq!(looks("--bind system(3)=LOUD"), Value::Null);
    assert_eq!(looks("--set timers.action_ticks=100 --save"), 5);
    assert_eq!((looks(""), gains(&sandbox)), (json!(10), json!([70, 95, 4])));
    assert_eq!(sandbox.records("replay --dog hen.dog")[0]["bindings"], json!(["system(3)=DONE"]));
}

#[test]
fn a_saved_setting_that_the_pack_refuses_waits() {
    let sandbox = trained("--set mood.trust.per_hour=60");
    with_typos(&sandbox);
    sandbox.run("replay --dog hen.dog --save").exits(0).says("mood.trust.per_hour=60");
    sandbox.write("hen/pack.toml", MANIFEST);
    assert_eq!(sandbox.json("replay --dog hen.dog --until 10m")["gauges"]["trust"], 85);
}

#[test]
fn each_gauge_does_what_it_says_while_the_pet_is_off() {
    let sandbox = trained("");
    let morning = json!({"trust": 95, "hunger": 40, "fright": 10});
    assert_eq!(sandbox.json("replay --dog hen.dog --after 8h")["gauges"], morning);
    sandbox.write("night.log", "0 POWER_OFF\n8h POWER_ON\n");
    assert_eq!(sandbox.json("replay night.log --dog hen.dog")["gauges"], morning);
}

#[test]
fn a_personality_returns_with_its_place() {
    let sandbox = trained("");
    sandbox.write("hen/pack.toml", MANIFEST.replace(".hen]", ".chick]"));
    sandbox.run("replay --dog hen.dog --save").exits(0).says("it is chick now");
    sandbox.run("replay --dog hen.dog --save").exits(0);
    sandbox.write("hen/pack.toml", format!("{MANIFEST}[personalities.chick]\nfiles = [\"b_hen\"]"));
    sandbox
        .run("replay --dog hen.dog --save")
        .exits(0)
        .says("has hen again")
        .prints("the pet  hen");
    sandbox.run("dog set hen.dog personality=chick").exits(0);
    assert_eq!(sandbox.json("replay --dog hen.dog")["personality"], "chick");
}

#[test]
fn hints_fit_a_pet_of_ones_own() {
    let sandbox = trained("");
    sandbox.write(
        "hen/pack.toml",
        MANIFEST.replace("format = 2", "format = 3") + "[values]\nperch = {}",
    );
    sandbox.run("dog set hen.dog joy=3").exits(2).says("perch");
    sandbox.write("hen/pack.toml", MANIFEST.replace("standalone = true", ""));
    sandbox.run("dog show hen.dog").exits(1).says("`standalone = true`");
}

#[test]
fn a_declared_event_named_system_is_not_undeciphered() {
    let sandbox = Sandbox::new();
    sandbox.write("hen/pack.toml", MANIFEST.replace("WHISTLE", "SYSTEM"));
    sandbox.write("hen/b_hen", "if SYSTEM then play FLAP; stay");
    for call in ["check hen", "replay --pack hen --until 10"] {
        assert!(!sandbox.run(call).exits(0).stderr.contains("unbound"), "{call}");
    }
}
