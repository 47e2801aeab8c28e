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
    for (format, is_ignored) in [(2, true), (3, false)] {
        let records =
            pet(format, LISTENER).write("run.log", "0 GOOD").records("replay run.log --pack pet");
        assert_eq!(records.iter().any(|record| record["type"] == "ignored"), is_ignored);
    }
}

#[test]
fn a_lure_teaches_the_cue_that_came_before_it() {
    let sandbox = pet(3, LISTENER);
    for (log, word) in [
        ("0 WORD(a)|20 LURE|30 WORD(b)|33 GOOD", json!("WORD(A)")),
        ("0 WORD(a)|20 LURE|30 WORD(b)|31 BELL|33 GOOD", json!("WORD(A)")),
        ("0 WORD(a)|20 LURE|30 WORD(b)|31 LURE|36 GOOD", json!("WORD(B)")),
        ("0 WORD(a)|0 LURE|0 GOOD", json!("WORD(A)")),
        ("20 LURE|30 WORD(b)|33 GOOD", Value::Null),
    ] {
        let log = log.replace('|', "\n");
        let records = sandbox.write("run.log", &log).records("replay run.log --pack pet");
        let lesson = records.iter().find(|record| record["type"] == "learn");
        assert_eq!(lesson.map_or(&Value::Null, |lesson| &lesson["word"]), &word, "{log}");
    }
}

#[test]
fn a_slip_in_the_pipe_gets_one_warning_in_the_pets_words() {
    let sandbox = pet(3, LISTENER);
    let manifest =
        sandbox.read("pet/pack.toml").replace("BELL = {}", "BELL = { fields = ['pitch'] }");
    let run = sandbox
        .write("pet/pack.toml", manifest)
        .pipe("live --pack pet --clock host", "BELL pich=1\nquit\n");
    assert_eq!(run.stderr.matches("field `pich`").count(), 1, "{}", run.stderr);
    run.says("--map quit=WORD");
}

#[test]
fn a_file_checked_alone_is_told_of_each_wrong_word_where_it_stands() {
    let sandbox = pet(3, "if (BELL or BEL) and hungr > 5 then play HOP; play HOPP; stay");
    sandbox.write("pet/pack.toml", sandbox.read("pet/pack.toml") + "\nactions.HOP = {}");
    let found = sandbox.json("check pet/b_pet");
    let places = found["diagnostics"].as_array().unwrap().iter();
    let places = Value::from_iter(places.map(|it| json!([it["column"], it["end_column"]])));
    assert_eq!(places, json!([[13, 16], [22, 27], [52, 56]]));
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
    sandbox.run("dog set pet.dog weight.DOWN=70").exits(2).says("WORD(hello).DOWN");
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
fn any_action_of_a_sequence_names_it() {
    let behavior = "if BELL then\n [10%] play TURN; play DOWN; stay
        [20%] play TURN; play ROLL; stay\n [70%] play DOWN; stay";
    let sandbox = pet(3, behavior);
    let scenario = "pack pet\nexpect weight ROLL = 20\nexpect weight DOWN = 70
        force DOWN\nBELL\nwait 9s\nexpect no action TURN\nforce ROLL\nBELL\nwait 9s\nexpect ROLL";
    sandbox.write("t.scenario", scenario).run("test t.scenario").exits(0);
    let commands = "force ROLL\nBELL\n";
    sandbox
        .write("script", commands)
        .run("step --pack pet --script script")
        .exits(0)
        .prints("at pet/b_pet:3");
    sandbox.run("dog new pet.dog --pack pet").exits(0);
    for (action, line) in [("DOWN", 4), ("ROLL", 3)] {
        sandbox.run(&format!("dog set pet.dog weight.{action}=90")).exits(0);
        let listed = sandbox.json("dog weights pet.dog");
        let arc = listed["weights"].as_array().unwrap().iter().find(|arc| arc["line"] == line);
        assert_eq!(arc.unwrap()["learned"].as_f64(), Some(90.0), "{action}");
    }
}

#[test]
fn the_weights_of_a_pattern_with_several_triggers_are_saved() {
    for condition in
        ["BELL or LURE", "(BELL or LURE) and hunger < 5", "hunger > 5 and hunger < 9 or BELL"]
    {
        let behavior = format!("if {condition} then\n [50%] play HOP; stay\n [50%] play BOW; stay");
        let sandbox = pet(3, &behavior);
        sandbox.run("dog new pet.dog --pack pet").exits(0);
        sandbox.run("dog set pet.dog weight.HOP=70").exits(0);
        assert_eq!(
            sandbox.json("dog weights pet.dog")["weights"][0]["learned"].as_f64(),
            Some(70.0),
            "{condition}"
        );
    }
}

#[test]
fn stray_words_push_out_none_that_is_well_known() {
    let words = ["a", "a", "b", "c", "d", "e"].iter().zip((0..).step_by(200));
    let log: String = words.map(|(word, at)| lure(word, at)).collect();
    let claims = "expect weight DOWN if WORD(a) = 39.25\nexpect weight DOWN if WORD(b) = 25";
    let sandbox = pet(3, LISTENER);
    sandbox
        .write("run.log", log)
        .write("t.scenario", format!("pack pet\nlog run.log\nuntil end\n{claims}"));
    sandbox.run("test t.scenario").exits(0);
}

#[test]
fn praise_takes_nothing_from_an_arc_that_was_shut() {
    let behavior = "if BELL then\n [25%] play HOP; stay\n [75%] play BOW; stay\n [100%] if hunger > 50 then play BEG; stay";
    for (format, hunger, hop, beg) in [(3, 0, 32.5, 100), (3, 90, 42.5, 90), (2, 0, 42.5, 90)] {
        let scenario = format!(
            "pack pet\nwait 1s\nset hunger={hunger}\nforce HOP\nBELL\nwait 1s\nGOOD
            expect weight HOP = {hop}\nexpect weight BEG = {beg}"
        );
        pet(format, behavior).write("t.scenario", scenario).run("test t.scenario").exits(0);
    }
}

#[test]
fn one_action_that_fills_a_life_is_found_out_and_neglect_is_told_apart() {
    let found = |behavior, settings| {
        pet(3, behavior).json(&format!("raise --pack pet --for 1d {settings}"))
    };
    let stares = found("if TIMEOVER then play STARE; stay\nif FED then play EAT; stay", "");
    assert_eq!(
        stares["concerns"],
        json!([
            "STARE is 100% of all that it plays.",
            "hunger is pinned at 100 for 59% of the time."
        ])
    );
    assert_eq!(stares["neglect"], json!(["No event came that calls for EAT."]));
    let behavior = "if DONE then play HOP; play BOW; play STARE; stay\nif FED then play EAT; stay";
    let slow = found(behavior, "--set actions.STARE.ticks=600 --set actions.EAT.mood.hunger=-50");
    assert_eq!(slow["concerns"], json!(["STARE takes 94% of its time."]));
    assert!(slow["neglect"][0].as_str().unwrap().ends_with("as nothing came that relieves it."));

    for (behavior, key, sentence) in [
        ("if TIMEOVER and hunger < 0 then play HOP; stay", "concerns", "It never plays HOP."),
        (
            "if TIMEOVER and hunger < 0 then goto 1\n1:\nif DONE then play HOP; stay",
            "concerns",
            "It never plays HOP.",
        ),
        ("if DONE then stay\nif TIMEOVER then play HOP; stay", "concerns", "It never plays HOP."),
        ("if dist < 15 then play HOP; stay", "neglect", "no reading came for HOP."),
        ("if TIMEOVER and calm > 5 then play HOP; stay", "neglect", "too little occasion for HOP."),
    ] {
        let sandbox = pet(3, behavior);
        let words = "\nvalues.dist = { start = 300, from = 'BELL.cm' }\nmood.calm = {}\nfeelings.FED.calm = 9";
        let manifest =
            sandbox.read("pet/pack.toml").replace("BELL = {}", "BELL = { fields = ['cm'] }");
        let found =
            sandbox.write("pet/pack.toml", manifest + words).json("raise --pack pet --for 1h");
        assert!(found[key].to_string().contains(sentence), "{behavior}: {found}");
    }

    let alone = Sandbox::new().json("raise --personality rumble-dog --for 6h");
    assert!(!alone["concerns"].to_string().contains("battery"), "{alone}");
    assert!(alone["neglect"][0].as_str().unwrap().contains("nobody charges it"), "{alone}");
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
fn every_pet_of_ours_is_alive_with_an_ordinary_owner() {
    let sandbox = Sandbox::new();
    sandbox.run("pack new cat --from cat").exits(0);
    sandbox.run("pack new starter").exits(0);
    sandbox.write("me.toml", "hours_of_play = 6\nwhen.FED = 'hunger >= 60'");
    let built_in = kennel_dog::Pack::builtin(&kennel_dog::Options::default()).unwrap();
    let names = built_in.rules().models().iter().flat_map(|model| model.personalities());
    let names = std::collections::BTreeSet::from_iter(names);
    assert_eq!(names.len(), 29);
    let dogs = names.iter().map(|name| format!("--personality {name} --owner active"));
    let others = ["--pack cat --owner cat/owner.toml", "--pack starter --owner me.toml"];
    for pet in dogs.chain(others.map(String::from)) {
        let found = sandbox.json(&format!("raise {pet} --for 6h"));
        assert_eq!(found["concerns"], json!([]), "{pet}");
        assert!(!found["neglect"].to_string().contains("pinned"), "{pet}: {found}");
        assert_eq!(found["pinned"]["battery"], Value::Null, "{pet}");
    }
    for pet in ["--pack cat", "--pack starter", "--personality adult-1"] {
        assert_eq!(sandbox.json(&format!("raise {pet} --for 1d"))["concerns"], json!([]), "{pet}");
    }
}
