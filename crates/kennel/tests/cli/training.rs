//! Luring, words and bursts, and what `raise --for` finds.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const LISTENER: &str = "if WORD(*) then
    [25%] play TILT; stay
    [25%] play DOWN; stay
    [50%] play BARK; stay
if LURE then play DOWN; stay
if BELL then play JUMP; stay
";

const BEGGAR: &str = "State idle:
    timeout 1m
    if TIMEOVER and hunger > 50 then play WHINE; goto beg
    if TIMEOVER then stay
State beg:
    if FED then play EAT; goto idle
";

fn pet(format: u32, behavior: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let manifest = format!(
        "format = {format}\nname = 'pet'\nstandalone = true\npersonalities.pet.files = ['b_pet']
        events = {{ WORD = {{}}, LURE = {{}}, BELL = {{}}, FED = {{}}, GOOD = {{}}, NO = {{}} }}
        mood.hunger = {{ toward = 100, per_hour = 10 }}
        learning = {{ praise = ['GOOD'], scold = ['NO'], most_words = 3 }}"
    );
    sandbox.write("pet/pack.toml", manifest).write("pet/b_pet", behavior);
    sandbox
}

/// For each touch, the weight that it left, or why it taught nothing.
fn answers(sandbox: &Sandbox, log: &str, flags: &str) -> Value {
    let records = sandbox.write("run.log", log).records(&format!("replay run.log {flags}"));
    let answer = |record: &Value| record.get("after").or(record.get("reason")).cloned();
    records.iter().filter(|record| record["type"] != "end").filter_map(answer).collect()
}

fn lure(word: &str, at: u64) -> String {
    format!("{at} WORD({word})\n{} LURE\n{} GOOD\n", at + 25, at + 40)
}

#[test]
fn every_touch_says_what_it_did() {
    let log = "0 GOOD\n10 BELL\n12 GOOD\n20 GOOD\n200 GOOD\n300 WORD(a)\n320 LURE\n330 NO\n401 LURE\n410 GOOD";
    let said =
        json!(["nothing-done", "too-early", "no-choice", "too-late", "no-choice", "no-choice"]);
    assert_eq!(answers(&pet(3, LISTENER), log, "--pack pet"), said);
    assert_eq!(
        answers(&pet(3, LISTENER), "0 GOOD", "--pack pet --no-learning"),
        json!(["learning-off"])
    );
    assert_eq!(answers(&pet(2, LISTENER), &lure("a", 0), "--pack pet"), json!(["no-choice"]));
}

#[test]
fn a_burst_dies_away_even_across_a_save() {
    let sandbox = pet(3, LISTENER);
    sandbox.run("dog new pet.dog --pack pet").exits(0);
    assert_eq!(answers(&sandbox, &lure("a", 0), "--dog pet.dog --save"), json!([32.5]));
    let said = answers(&sandbox, &"0 GOOD\n".repeat(8), "--dog pet.dog");
    assert_eq!((&said[0], &said[7]), (&json!(34.53), &json!("repeated")));
}

#[test]
fn each_word_has_weights_that_outlive_an_edit_and_the_oldest_makes_room() {
    let sandbox = pet(3, LISTENER);
    sandbox.run("dog new pet.dog --pack pet").exits(0);
    let words = ["a", "b", "c", "a", "d"].iter().zip((0..).step_by(200));
    let log: String = words.map(|(word, at)| lure(word, at)).collect();
    assert_eq!(
        answers(&sandbox, &log, "--dog pet.dog --save"),
        json!([32.5, 32.5, 32.5, 39.25, 32.5])
    );
    sandbox.write("pet/b_pet", format!("if FED then play EAT; stay\n{LISTENER}"));
    let listed = sandbox.json("dog weights pet.dog");
    let downs = listed["weights"].as_array().unwrap().iter().filter(|arc| arc["action"] == "DOWN");
    let downs = Value::from_iter(downs.map(|arc| json!([arc["word"], arc["learned"]])));
    assert_eq!(downs, json!([["WORD(A)", 39.25], ["WORD(C)", 32.5], ["WORD(D)", 32.5]]));
}

#[test]
fn a_word_can_be_set_by_hand_and_is_written_out() {
    let sandbox = pet(3, &format!("if FED then play EAT; stay\n// Any word.\n{LISTENER}"));
    sandbox.run("dog new pet.dog --pack pet").exits(0);
    sandbox.run("dog set pet.dog weight.DOWN=70").exits(1).says("WORD(hello).DOWN");
    sandbox.run("dog set pet.dog weight.WORD(platz).DOWN=70").exits(0);
    sandbox.run("replay --dog pet.dog --until 1 --learned-out out").exits(0);
    let written = sandbox.read("out/b_pet");
    let lines = Vec::from_iter(written.lines().map(str::trim));
    assert_eq!((lines[2], lines[4]), ("if WORD(PLATZ) then", "[25%->70%] play DOWN; stay"));
    assert_eq!(
        lines[6..10],
        ["// Any word.", "if WORD(*) then", "[25%] play TILT; stay", "[25%] play DOWN; stay"]
    );
    sandbox.run("dog set pet.dog weight.WORD(hop).BARK=9").exits(0);
    sandbox.run("replay --dog pet.dog --until 1 --learned-out out").exits(0);
    assert!(sandbox.read("out/b_pet").contains("[50%->9%] play BARK"));
    sandbox.run("check out").exits(0);
}

#[test]
fn a_lure_teaches_the_sequence_that_is_most_like_it() {
    let cue = "if BELL or WORD(*) then\n [10%] play TURN; play DOWN; play ROLL; stay
        [20%] play TURN; play DOWN; stay\n [70%] play BARK; stay";
    for (lured, after) in
        [("DOWN", 28), ("ROLL", 19), ("DOWN; play ROLL", 19), ("SNIFF; play BARK", 73)]
    {
        let sandbox = pet(3, &format!("{cue}\nif LURE then play {lured}; stay"));
        let log = lure("a", 0) + &lure("b", 200);
        assert_eq!(answers(&sandbox, &log, "--pack pet"), json!([after, after]), "{lured}");
    }
}

#[test]
fn an_exact_claim_follows_performances_that_earn_nothing() {
    let sandbox = pet(3, "if BELL then\n [50%] play BOW; stay\n [50%] play SPIN; stay");
    // Only an unanswered BOW costs weight, which is settled at the next draw: 4% of the gain of 5.
    let scenario = "pack pet\nforce BOW\nBELL\nwait 1s\nGOOD\nwait 9s\nBELL\nwait 9s\nBELL\nwait 9s
        expect weight BOW = 54.8 55%";
    sandbox.write("t.scenario", scenario).run("test t.scenario").exits(0).prints("exactly 55%");
}

#[test]
fn a_pet_that_only_begs_is_found_out() {
    let sandbox = pet(3, BEGGAR);
    let found = sandbox.json("raise --pack pet --for 100h --dogs 2 --report page.html");
    let is_near = |share: &Value, expected: f64| (share.as_f64().unwrap() - expected).abs() < 0.002;
    assert!(is_near(&found["time_in_states"]["b_pet"]["beg"], 0.949), "{found}");
    assert!(is_near(&found["pinned"]["hunger"], 0.901), "{found}");
    assert_eq!(found["never_played"], json!(["EAT"]));
    assert_eq!(found["longest_without_action_ticks"], 3_600_000 - 181_800 - 20);
    assert!(sandbox.read("page.html").contains("b_pet spends 95% of its time in state beg."));
    let text = sandbox.run("raise --pack pet --for 100h").exits(0).stdout;
    assert!(text.starts_with("What looks wrong:\n  b_pet spends 95%"), "{text}");

    sandbox.write("me.toml", "hours_of_play = 24\nwhen.FED = 'hunger > 50'");
    assert_eq!(
        sandbox.json("raise --pack pet --for 2d --owner me.toml")["never_played"],
        json!([])
    );
    for (claim, code, says) in [("beg > 90%", 0, ""), ("beg < 10%", 1, "95.0% of the time in beg")]
    {
        sandbox.write("t.scenario", format!("pack pet\nwait 100h\nexpect time in {claim}"));
        sandbox.run("test t.scenario").exits(code).prints(says);
    }
}

#[test]
fn chance_affection_collapses_a_choice_only_under_the_older_rule() {
    let arcs: String = (0..5).map(|arc| format!(" [20%] play A{arc}; stay\n")).collect();
    for (format, collapses) in [(2, true), (3, false)] {
        let sandbox = pet(format, &format!("timeout 5s\nif TIMEOVER then\n{arcs}"));
        sandbox.write("me.toml", "hours_of_play = 8\nper_hour.GOOD = 60");
        let found = sandbox.json("raise --pack pet --for 8h --owner me.toml --dogs 3");
        assert_eq!(found["collapsed"] != json!([]), collapses, "{found}");
    }
}

#[test]
fn no_pet_of_ours_is_stuck_silent_or_bent_on_one_action() {
    let sandbox = Sandbox::new();
    sandbox.run("pack new cat --from cat").exits(0);
    sandbox.run("pack new starter").exits(0);
    sandbox.write("me.toml", "hours_of_play = 3\nwhen.FED = 'hunger >= 60'");
    let built_in = kennel_dog::Pack::builtin(&kennel_dog::Options::default()).unwrap();
    let names = built_in.rules().models().iter().flat_map(|model| model.personalities());
    let names = std::collections::BTreeSet::from_iter(names);
    assert_eq!(names.len(), 29);
    let dogs = names.iter().map(|name| format!("--personality {name} --owner active"));
    let others = ["--pack cat --owner cat/owner.toml", "--pack starter --owner me.toml"];
    for pet in dogs.chain(others.map(String::from)) {
        let found = sandbox.json(&format!("raise {pet} --for 3h"));
        for concern in found["concerns"].as_array().unwrap() {
            let signs = ["in state", "without an action", "of all that it plays"];
            let is_dull = signs.iter().any(|sign| concern.as_str().unwrap().contains(sign));
            assert!(!is_dull, "{pet}: {concern}");
        }
    }
}
