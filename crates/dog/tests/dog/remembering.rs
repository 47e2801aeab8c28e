//! Values, comparisons as triggers, sequences, `continue` and ids, each against what it stands for.

use kennel_dog::{
    Dog, Input, MemoryFiles, Options, Pack, RecordMaker, Repertoire, Step, Tick, parse_event,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

const MANIFEST: &str = r#"format = 3
name = "rover"
standalone = true
[events]
SONAR = { fields = ["cm"] }
GO = {}
STOP = {}
GOOD = {}
[values]
dist = { start = 300, from = "SONAR.cm" }
x = {}
[mood]
thirst = { toward = 100, per_hour = 7000 }
fun = { start = 100, per_hour = 5000 }
[feelings]
STOP = { thirst = -30, fun = 20 }
[learning]
praise = ["GOOD"]
[actions]
RUN = { ticks = [3, 9] }
BEEP = { ticks = 2, body = false }
WALK = { host_timeout = "1m", mood = { fun = -50 }, tags = ["move"], data = { speed = [1, 2.5] } }
[personalities.rover]
files = ["b_rover", "b_side"]
"#;

/// What follows a line of `---` is a second file.
fn rover(behavior: &str) -> Dog {
    let (main, side) = behavior.split_once("\n---\n").unwrap_or((behavior, "State 0:"));
    let files = [("rover/pack.toml", MANIFEST), ("rover/b_rover", main), ("rover/b_side", side)];
    let files = MemoryFiles::from_iter(files);
    Dog::new(&Pack::load(&files, "rover".as_ref(), &Options::default()).unwrap(), None, None, 0)
        .unwrap()
}

/// Plays waits, events and orders, with commas between them.
fn play(dog: &mut Dog, script: &str) -> Vec<Value> {
    let (mut maker, mut records) = (RecordMaker::default(), Vec::new());
    let observer = &mut |step: &Step, files: &Repertoire| {
        records.extend(maker.record(step, files).map(|record| json!(record)));
    };
    for line in script.split(", ") {
        match (line.parse(), Input::parse_order(line)) {
            (Ok(ticks), _) => dog.advance_by(Tick(ticks), observer),
            (_, Some(order)) => dog.apply_and_advance(&order.unwrap(), observer).unwrap(),
            _ => dog.send(&parse_event(line).unwrap(), observer),
        }
    }
    records
}

/// The tick and one key of each record of a type.
fn brief(records: &[Value], kind: &str, key: &str) -> String {
    let wanted = records.iter().filter(|record| record["type"] == kind);
    Vec::from_iter(
        wanted.map(|record| format!("{} {}", record["tick"], record[key].as_str().unwrap())),
    )
    .join(", ")
}

fn begun(behavior: &str, script: &str) -> String {
    brief(&play(&mut rover(behavior), script), "action_begin", "action")
}

#[test]
fn a_comparison_fires_as_it_becomes_true_and_again_before_done() {
    let script = "5, SONAR cm=9, 5, SONAR cm=8, 20, SONAR cm=50, 99";
    assert_eq!(begun("if dist < 15 then play BACK; stay", script), "5 BACK, 25 BACK");
    assert_eq!(begun("if dist < 15 then play BACK; continue", script), "5 BACK");
    assert_eq!(brief(&play(&mut rover("if GO then stay"), script), "ignored", "event"), "");
    let busy = "if SONAR then stay\nif dist < 15 then play BACK; goto 1\nState 1:";
    assert_eq!(begun(busy, script), "5 BACK");
    let elsewhere =
        "if GO then set x = 1; play SIT; goto 1\nState 1:\n if x > 0 then play UP; goto 0";
    assert_eq!(begun(elsewhere, "GO, 99"), "0 SIT, 20 UP");
}

#[test]
fn comparisons_that_make_each_other_true_let_time_pass() {
    let behavior =
        "if x = 1 then set x = 2; continue\nif x = 2 then set x = 1; play BEEP; continue";
    assert_eq!(begun(behavior, "5, set x=1, 2"), "5 BEEP, 6 BEEP, 7 BEEP");
}

#[test]
fn a_result_that_is_not_finite_changes_nothing() {
    let mut dog = rover("if GO then set x = x-2; set dist = 1 / (x + 2); stay");
    let records = play(&mut dog, "GO");
    assert_eq!(brief(&records, "not_finite", "name"), "0 dist");
    assert_eq!(
        (&records[0]["type"], &records[2]["values"]),
        (&json!("transition"), &json!({"x": -2}))
    );
    assert_eq!(dog.engine().values(), [300.0, -2.0]);
}

#[test]
fn a_guard_or_a_trigger_that_is_not_finite_is_reported() {
    let reported =
        |behavior, script| brief(&play(&mut rover(behavior), script), "not_finite", "expression");
    let guarded = "if GO and 1 / x > 2 then stay
if GO then stay
if GO and 2 / x > 2 then stay";
    assert_eq!(reported(guarded, "GO, 5, STOP, GO, set x=1, GO"), "0 1 / x > 2, 5 1 / x > 2");
    assert_eq!(
        reported(
            "if GO then
 [1%] if not 1 / x > 2 then stay",
            "GO"
        ),
        "0 not 1 / x > 2"
    );
    assert_eq!(reported("if GO and x != 0 and 1 / x > 2 then stay", "GO"), "");
    assert_eq!(reported("if GO and (x = 0 or 1 / x > 2) then stay", "GO"), "");
    let readings = "3, SONAR cm=0, 3, SONAR cm=0, 3, SONAR cm=9, 3, SONAR cm=0, 3";
    assert_eq!(reported("if 1 / dist > 2 then stay", readings), "3 1 / dist > 2, 12 1 / dist > 2");
}

#[test]
fn a_timeout_whose_guards_fail_comes_again() {
    assert_eq!(
        begun("timeout 20\nif TIMEOVER and x > 0 then play NAP; goto 1", "50, set x=1, 99"),
        "60 NAP"
    );
}

#[test]
fn losing_the_body_drops_the_rest_and_a_beep_does_not() {
    let behavior = "if GO then play A; play B; play C; stay\nif STOP then play D; stay\nif GOOD then play BEEP; stay";
    assert_eq!(begun(behavior, "GO, 5, GOOD, 20, STOP, 99"), "0 A, 5 BEEP, 20 B, 25 D");
}

#[test]
fn praise_counts_until_five_seconds_after_a_sequence() {
    let behavior = "if GO then\n [50%] play A; play WALK; play C; stay\n [50%] play A; play WALK; play D; stay";
    let lessons = |wait| {
        let records = play(&mut rover(behavior), &format!("GO, 30, finish 2, {wait}, GOOD"));
        records.iter().filter(|record| record["type"] == "learn").count()
    };
    assert_eq!([lessons(70), lessons(71)], [1, 0]);
}

#[test]
fn finish_ends_the_action_that_it_names() {
    let behavior = "if GO then play WALK; play SIT; stay\nif DONE and x > 0 then play UP; goto 1";
    let records = play(&mut rover(behavior), "GO, 5, GO, finish 1, 5, finish 2");
    assert_eq!(brief(&records, "action_end", "ending"), "5 cut, 10 finished");
    let first = records.iter().find(|record| record["type"] == "action_begin").unwrap();
    let told = [&first["id"], &first["tags"], &first["data"]];
    assert_eq!(told, [&json!(1), &json!(["move"]), &json!({"speed": [1, 2.5]})]);

    let script = "GO, 5, set x=1, finish 1 failed, 99";
    assert_eq!(begun(behavior, script), "0 WALK, 5 UP");
    let mut dog = rover(&format!("{behavior}\nif FAILED then play SIGH; goto 1"));
    let records = play(&mut dog, script);
    assert_eq!(brief(&records, "action_begin", "action"), "0 WALK, 5 SIGH");
    assert!(records.iter().all(|record| record["type"] != "mood"));
}

#[test]
fn a_restart_keeps_the_id_and_drops_what_an_edit_took_away() {
    let behavior = "if GO then set x = 2.5; play WALK; play SIT; stay";
    let mut dog = rover(behavior);
    play(&mut dog, "GO, 3");
    let saved = kennel_dog::SavedDog::new(&dog).unwrap();
    let revive = |manifest: &str, behavior: &str| {
        let files = [("r/pack.toml", manifest), ("r/b_rover", behavior), ("r/b_side", "State 0:")];
        let pack = Pack::load(&MemoryFiles::from_iter(files), "r".as_ref(), &Options::default());
        saved.revive(&pack.unwrap()).unwrap().0
    };
    let mut same = revive(MANIFEST, behavior);
    assert_eq!(same.action().unwrap().id, Some(1));
    assert!(brief(&play(&mut same, "finish 1"), "action_begin", "action").ends_with("SIT"));

    let mut edited =
        revive(&MANIFEST.replace("x = {}", "y = {}"), "if GO then play WALK; play LIE; stay");
    assert_eq!(brief(&play(&mut edited, "finish 1"), "action_begin", "action"), "");
    assert_eq!(edited.set_aside().describe(), ["the value x (2.5): its pack no longer has it"]);
}

fn script() -> impl Strategy<Value = String> {
    let lines = ["GO", "STOP", "GOOD", "SONAR cm=5", "SONAR cm=99", "1", "4", "30", "200"];
    prop::collection::vec(prop::sample::select(lines.to_vec()), 1..30)
        .prop_map(|lines| lines.join(", "))
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(40) })]

    #[test]
    fn each_addition_plays_what_its_plain_expansion_does(script in script()) {
        for (short, plain) in [
            ("if GO or STOP then play RUN; stay", "if GO then play RUN; stay\nif STOP then play RUN; stay"),
            (
                "if GO and (2 * thirst > 40 or not fun >= 90) then play RUN; stay",
                "if GO and thirst > 20 then play RUN; stay\nif GO and fun < 90 then play RUN; stay",
            ),
            (
                "if DONE then play RUN; play BEEP; play SIT; stay\nif STOP then play UP; stay",
                "if DONE then play RUN; goto 1\nState 1:\nif DONE then play BEEP; goto 2\n\
                 State 2:\nif DONE then play SIT; goto 0\nState *:\nif STOP then play UP; goto 0",
            ),
            (
                "if STOP then play RUN; stay\nif DONE then play SIT; goto 1\nState 1:\n\
                 timeout 25\nif TIMEOVER then play RUN; goto 0\nState *:\nif GO then play BEEP; continue",
                "if STOP then play RUN; stay\nif DONE then play SIT; goto 1\nState 1:\n\
                 timeout 25\nif TIMEOVER then play RUN; goto 0\n---\nif GO then play BEEP; stay",
            ),
            (
                "if GO and x = 1 then set x = 0; play SIT; stay\nif GO then set x = x + 1; play UP; stay",
                "if GO then play UP; goto 1\nState 1:\nif GO then play SIT; goto 0",
            ),
        ] {
            prop_assert_eq!(begun(short, &script), begun(plain, &script), "{}", short);
        }
    }

    #[test]
    fn skipping_idle_ticks_misses_no_comparison(rising in 1..100u64, gap in -99..100i64) {
        let behavior = format!("if thirst >= {rising} then play A; continue\nif fun - thirst < {gap} then play B; continue");
        let (mut dog, mut expected) = (rover("if GO then stay"), [None, None]);
        for tick in 1..=800 {
            dog.advance_by(Tick(1), &mut |_, _| {});
            let [thirst, fun] = ["thirst", "fun"].map(|name| crate::number(&dog, name));
            expected[0] = expected[0].or((thirst >= rising).then_some((tick, "A")));
            expected[1] = expected[1].or((fun as i64 - (thirst as i64) < gap).then_some((tick, "B")));
        }
        expected.sort();
        let expected = Vec::from_iter(expected.iter().flatten().map(|(tick, action)| format!("{tick} {action}")));
        prop_assert_eq!(begun(&behavior, "800"), expected.join(", "));
    }

    #[test]
    fn a_snapshot_holds_all_of_it(before in script()) {
        let mut dog = rover("if dist < 15 or thirst > 30 then set x = x + 1; play RUN; play BEEP; play SIT; stay");
        play(&mut dog, &before);
        let stored = serde_json::to_string(&dog.engine().snapshot()).unwrap();
        let setup = std::sync::Arc::new(dog.engine().setup().clone());
        let (restored, _) = kennel_runtime::Engine::restore(setup, &serde_json::from_str(&stored).unwrap(), None);
        let [kept, restored] = [dog.engine().clone(), restored].map(|mut engine| {
            let (weights, mut steps) = (engine.tables().weights(), Vec::new());
            let context = &mut kennel_runtime::Context { weights: &weights, steps: &mut steps, chooser: None };
            engine.advance(engine.now() + Tick(300), context);
            (steps, engine.values().to_vec())
        });
        prop_assert_eq!(kept, restored);
    }
}
