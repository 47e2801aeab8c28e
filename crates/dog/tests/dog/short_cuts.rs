//! What makes a replay fast changes nothing else.

use kennel_dog::{
    Dog, Ending, JsonTrace, Options, Pack, RecordMaker, Repertoire, SavedDog, Source, Step,
    StepKind, Summary, Tick, TimedEvent, parse_event,
};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const FILE: &str = "
State 0:
    timeout 7
    if BALL and ON_STATION then play LOOK; stay
    if BALL and size > 3 then play JUMP; goto 1
    if BALL then
        [50%] play CHASE; goto 1
        [30%] play A_NAME_THAT_IS_LONGER_THAN_THIRTY_TWO_BYTES; goto 1
        [20%] goto 0
    if TIMEOVER then play YAWN; goto 1
State 1:
    if DONE then goto 0
State *:
    if LOUD then
        [50%] play BARK; stay
        [50%] play HIDE; goto 0
";

fn random_log(seed: u64, longest_gap: u64) -> Vec<TimedEvent> {
    let events =
        "BALL,BALL size=5,BALL_LOST,LOUD,PAT,PAT,HIT,ON_STATION,OFF_STATION,SCMD_TRICK,RISE";
    let events = Vec::from_iter(events.split(',').map(|text| parse_event(text).unwrap()));
    let (mut rng, mut tick) = (ChaCha8Rng::seed_from_u64(seed), Tick::ZERO);
    let next = |_| {
        let longest_gap = if rng.random() { longest_gap } else { longest_gap.min(8) };
        tick += Tick(rng.random_range(0..=longest_gap));
        TimedEvent { tick, event: events.choose(&mut rng).unwrap().clone() }
    };
    (0..600).map(next).collect()
}

fn bare(seed: u64) -> Dog {
    Dog::bare(Source::new("b_demo", FILE), &Options::default(), seed).unwrap()
}

fn steps(dog: &mut Dog, log: &[TimedEvent]) -> Vec<Step> {
    let mut steps = Vec::new();
    let keep = &mut |step: &Step, _: &Repertoire| steps.push(step.clone());
    dog.play_counting(log, &mut Summary::default(), (keep, true));
    steps
}

#[track_caller]
fn assert_replays_as_it_steps(mut replayed: Dog, log: &[TimedEvent]) {
    let (mut stepped, mut one_by_one) = (replayed.clone(), Vec::new());
    let observer = &mut |step: &Step, _: &Repertoire| one_by_one.push(step.clone());
    for timed in log {
        while stepped.step(timed.tick, observer) {}
        stepped.receive(&timed.event, observer);
        while stepped.step(timed.tick, observer) {}
    }
    assert!(one_by_one.iter().any(|step| matches!(step.kind, StepKind::Learn(_))));
    assert_eq!(steps(&mut replayed, log), one_by_one);
    assert_eq!(replayed.engine().snapshot(), stepped.engine().snapshot());
    assert_eq!((replayed.weights(), replayed.events()), (stepped.weights(), stepped.events()));
}

#[test]
fn a_bare_file_replays_as_it_steps() {
    for (seed, longest_gap) in [(0, 1), (1, 8), (2, 60), (3, Tick::HOUR.0 / 10)] {
        assert_replays_as_it_steps(bare(seed), &random_log(seed, longest_gap));
    }
}

#[test]
fn a_whole_dog_replays_as_it_steps() {
    let pack = Pack::builtin(&Options::default()).unwrap();
    for (seed, personality, longest_gap) in [(0, None, 3000), (1, Some("rumble-child"), 300)] {
        let dog = Dog::new(&pack, None, personality, seed).unwrap();
        assert_replays_as_it_steps(dog, &random_log(seed, longest_gap));
    }
}

#[test]
fn a_brief_dog_lives_the_same_life() {
    let pack = Pack::builtin(&Options::default()).unwrap();
    let only_tells = |step: &Step| {
        use StepKind::*;
        matches!(
            step.kind,
            Sensed { .. } | Mood(_) | Posture { .. } | PostureBegan { .. } | ActionBegan { .. }
        ) || matches!(step.kind, ActionEnded { ending: Ending::Finished, .. })
    };
    for personality in ["adult-2", "rumble-child"] {
        let mut full = Dog::new(&pack, None, Some(personality), 5).unwrap();
        let (mut brief, log) = (full.clone(), random_log(5, 100));
        brief.set_brief(true);
        let (mut all, mut fewer) = (steps(&mut full, &log), steps(&mut brief, &log));
        assert!(fewer.len() < all.len());
        all.retain(|step| !only_tells(step));
        fewer.retain(|step| !only_tells(step));
        assert_eq!(all, fewer);
        let saved = |dog| SavedDog::new(dog).unwrap().to_text();
        assert_eq!(saved(&full), saved(&brief));
    }
}

#[test]
fn long_names_and_late_ticks_are_written_whole() {
    let (mut trace, mut by_serde, mut by_trace) = (JsonTrace::default(), String::new(), Vec::new());
    let text = "if BALL then play A_NAME_THAT_IS_LONGER_THAN_THIRTY_TWO_BYTES; goto 4000000000";
    let mut dog = Dog::bare(Source::new("b_\"far\"", text), &Options::default(), 0).unwrap();
    let late = TimedEvent { tick: Tick::MAX, event: parse_event("BALL size=2").unwrap() };
    dog.play(&late, &mut |step, files| {
        let record = RecordMaker::default().record(step, files);
        by_serde.extend(record.map(|record| serde_json::to_string(&record).unwrap() + "\n"));
        trace.write(step, files, &mut by_trace);
    });
    assert!(by_serde.contains("TWO_BYTES"));
    assert_eq!(String::from_utf8(by_trace).unwrap(), by_serde);
}
