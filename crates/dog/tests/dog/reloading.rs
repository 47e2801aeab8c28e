//! A host that saves and loads its pet between two frames.

use std::time::Duration;

use kennel_dog::{Dog, Input, Options, Pack, Repertoire, SavedDog, Step, Tick, parse_event};

fn reloaded(dog: &Dog, pack: &Pack) -> Dog {
    let saved: SavedDog = SavedDog::new(dog).unwrap().to_text().parse().unwrap();
    saved.revive(pack).unwrap().0
}

/// One frame's steps, with their ticks counted from its start.
fn frame(dog: &mut Dog, event: &str) -> Vec<Step> {
    let (start, mut steps) = (dog.now(), Vec::new());
    let observer = &mut |step: &Step, _: &Repertoire| {
        steps.push(Step { tick: step.tick - start, ..step.clone() })
    };
    dog.elapse(Duration::from_millis(470), observer);
    dog.send(&parse_event(event).unwrap(), observer);
    steps
}

#[test]
fn a_reload_after_every_frame_changes_no_step() {
    let pack = Pack::builtin(&Options::default()).unwrap();
    let mut kept = Dog::new(&pack, None, Some("adult-2"), 9).unwrap();
    let mut other = kept.clone();
    for event in ["SCMD_TRICK", "LOUD", "PAT", "BALL", "FAV", "HIT", "BALL_LOST"].repeat(8) {
        assert_eq!(frame(&mut other, event), frame(&mut kept, event));
        other = reloaded(&other, &pack);
    }
    assert_eq!(other.clock(), Tick(263));

    for dog in [&mut kept, &mut other] {
        dog.apply_and_advance(&Input::Set("host=off".parse().unwrap()), &mut |_, _| {}).unwrap();
        dog.advance_by(Tick::ZERO, &mut |_, _| {});
        *dog = reloaded(dog, &pack);
        dog.resume(Some(Tick::HOUR), None).unwrap();
    }
    other = reloaded(&other, &pack);
    assert!(!other.engine().has_host());
    assert_eq!(
        frame(&mut other, "PAT"),
        frame(&mut kept, "PAT"),
        "a boot that was to come is lost"
    );
}

#[test]
fn a_forced_length_outlasts_a_reload_and_a_new_seed() {
    let behavior = "if PAT then goto 1\nState 1:\ntimeout 1s..90s\nif TIMEOVER then goto 0";
    let files = [
        (
            "pack.toml",
            "format = 2\nstandalone = true\nname = \"hen\"\npersonalities.hen.files = [\"b_hen\"]",
        ),
        ("b_hen", behavior),
    ];
    let files = kennel_dog::MemoryFiles::from_iter(files);
    let pack = Pack::load(&files, "".as_ref(), &Options::default()).unwrap();
    let mut dog = Dog::new(&pack, None, None, 0).unwrap();
    dog.apply_and_advance(&Input::Set("length=77".parse().unwrap()), &mut |_, _| {}).unwrap();
    let mut dog = reloaded(&dog, &pack);
    dog.reseed(5);
    dog.send(&parse_event("PAT").unwrap(), &mut |_, _| {});
    let timers = Vec::from_iter(dog.engine().timers(kennel_ir::FileId(0)).map(|(_, left)| left));
    assert_eq!(timers, [Tick(77)]);
}
