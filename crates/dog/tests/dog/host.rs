//! `finish`, the steps that drive motors, and their records.

use kennel_dog::{
    Dog, JsonTrace, MemoryFiles, Options, Pack, RecordMaker, Repertoire, Step, Tick, Weight,
    parse_event,
};

const MANIFEST: &str = r#"format = 2
name = "arm"
standalone = true
[mood]
joy = { start = 10, toward = 10, per_hour = 0 }
[body]
posture_ticks = 10
[actions]
GRAB = { ticks = 30, host_timeout = "1m", mood = { joy = 5 }, raises = "LIFT" }
POKE = { ticks = 7, host_timeout = "1m" }
NAP = { ticks = 30, posture = "SLP" }
[roles]
b_arm = { priority = 1 }
[personalities.arm]
files = ["b_arm", "b_other"]
"#;
const ARM: &str = "if BALL then\n [50%] play GRAB; goto 1\n [50%] play GRAB; goto 2
    if FAV then play NAP; goto 1\nState 1:\n if DONE then goto 0\nState 2:\n if DONE then goto 0";
const OTHER: &str = "if LOUD then play POKE; goto 1\nState 1:\n if DONE then goto 0";

fn arm() -> Dog {
    let files = [("arm/pack.toml", MANIFEST), ("arm/b_arm", ARM), ("arm/b_other", OTHER)];
    let pack = Pack::load(&MemoryFiles::from_iter(files), "arm".as_ref(), &Options::default());
    Dog::new(&pack.unwrap(), None, None, 0).unwrap()
}

/// Plays events, `finish` and waits, and gives each record as its tick, type and event or action.
fn play(dog: &mut Dog, script: &str) -> Vec<String> {
    let (mut maker, mut told) = (RecordMaker::default(), Vec::new());
    let observer = &mut |step: &Step, files: &Repertoire| {
        if let Some(record) = maker.record(step, files) {
            let json = serde_json::to_value(record).unwrap();
            let words =
                ["type", "event", "action"].into_iter().filter_map(|key| json[key].as_str());
            told.push(format!("{} {}", json["tick"], Vec::from_iter(words.take(2)).join(" ")));
        }
    };
    for word in script.split(' ') {
        match word.parse() {
            Ok(ticks) => dog.advance_by(Tick(ticks), observer),
            Err(_) if word == "finish" => dog.finish(observer),
            Err(_) => dog.send(&parse_event(word).unwrap(), observer),
        }
    }
    told
}

#[test]
fn finishing_gives_the_steps_of_running_out() {
    let (mut finished, mut waited) = (arm(), arm());
    let early = play(&mut finished, "BALL 5 finish");
    let ending = ["5 action_end GRAB", "5 mood", "5 raised LIFT", "5 transition DONE"];
    assert_eq!(early[2..], ending);
    assert_eq!(play(&mut waited, "BALL 600")[2..], ending.map(|it| it.replacen('5', "600", 1)));
    assert_eq!((finished.action(), crate::number(&finished, "joy")), (None, 15));
    assert!(play(&mut finished, "finish 700").is_empty());
}

#[test]
fn a_suppressed_action_lasts_its_ticks_and_finish_passes_its_file_by() {
    let told = play(&mut arm(), "BALL LOUD 2 finish 100");
    let done = Vec::from_iter(told.iter().filter(|it| it.ends_with("DONE")));
    assert_eq!(done, ["2 transition DONE", "7 transition DONE"]);
}

#[test]
fn each_change_of_posture_and_then_the_action_announce_their_start() {
    let starts = |script| {
        Vec::from_iter(
            play(&mut arm(), script)
                .into_iter()
                .filter(|it| it.contains("_") || it.contains("DONE")),
        )
    };
    assert_eq!(
        starts("FAV 100"),
        [
            "0 posture_begin",
            "10 posture_begin",
            "20 action_begin NAP",
            "50 action_end NAP",
            "50 transition DONE"
        ]
    );
    assert_eq!(
        starts("FAV 3 finish 100"),
        [
            "0 posture_begin",
            "3 posture_begin",
            "3 action_begin NAP",
            "3 action_end NAP",
            "3 transition DONE"
        ]
    );
    let mut dog = arm();
    play(&mut dog, "FAV finish");
    assert_eq!(dog.posture(), "SLP".parse().ok());
}

#[test]
fn a_paused_dog_ends_the_action_as_it_resumes() {
    let told = play(&mut arm(), "BALL 5 KEYSW_ON 5 finish 5 KEYSW_ON");
    assert!(
        told.contains(&"15 action_end GRAB".into()) && told.contains(&"15 transition DONE".into()),
        "{told:?}"
    );
}

#[test]
fn the_time_for_praise_runs_from_the_real_end() {
    let is_praised = |script| {
        let mut dog = arm();
        play(&mut dog, script);
        dog.weights()[0] != Weight(5000)
    };
    let scripts = ["BALL 300 PAT", "BALL 300 finish 50 PAT", "BALL 5 finish 51 PAT"];
    assert_eq!(scripts.map(is_praised), [true, true, false]);
}

#[test]
fn the_trace_writes_what_serde_does() {
    let pack = Pack::builtin(&Options::default()).unwrap();
    let mut dog = Dog::new(&pack, None, Some("adult-2"), 1).unwrap();
    let (mut maker, mut trace) = (RecordMaker::default(), JsonTrace::default());
    let (mut by_serde, mut by_trace) = (String::new(), Vec::new());
    let observer = &mut |step: &Step, files: &Repertoire| {
        by_serde
            .extend(maker.record(step, files).map(|it| serde_json::to_string(&it).unwrap() + "\n"));
        trace.write(step, files, &mut by_trace);
    };
    let events =
        "BALL size=1.5 x=-3,SCMD_TRICK,PAT,FALLDOWN_LEFT,RISE,ON_STATION,KEYSW_ON,LOUD,POWER_ON";
    for event in events.split(',') {
        dog.advance_by(Tick(40), observer);
        dog.send(&parse_event(event).unwrap(), observer);
    }
    assert!(by_serde.contains(r#""fields":{"size":1.5,"x":-3}"#) && by_serde.contains("learn"));
    assert_eq!(String::from_utf8(by_trace).unwrap(), by_serde);
}
