//! However a whole dog's run is cut up, its trace is the same.

use std::path::Path;
use std::sync::LazyLock;

use kennel_dog::{Dog, Options, Pack, Repertoire, SavedDog};
use kennel_ir::{Step, Tick, TimedEvent};
use kennel_text::Source;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub(crate) const END: u64 = 6000;

/// Quick to tire, charge, forget and grow up, so that ten minutes hold all of those.
static PACK: LazyLock<Pack> = LazyLock::new(|| {
    let mut options = Options::default();
    let settings = ["battery.life_ticks=1500", "battery.charge_ticks=700", "learning.hold_hours=0"];
    options.settings = settings.map(|setting| setting.parse().unwrap()).into();
    Pack::builtin(&options).unwrap()
});

pub(crate) fn dogs() -> impl Strategy<Value = Dog> {
    let nearly_grown = prop::sample::select(&[
        ("ers-110", "newborn", "quality_ticks=99000"),
        ("ers-111a", "rumble-child", "quality_ticks=999000"),
        ("ers-111b", "rumble-dog", "battery=30"),
        ("ers-210", "child-b2", "days=6"),
        ("ers-210", "youth-a2", "days=0"),
    ]);
    (nearly_grown, any::<u64>()).prop_map(|((model, personality, change), seed)| {
        let mut dog = Dog::new(&PACK, Some(model), Some(personality), seed).unwrap();
        dog.set(&[change.parse().unwrap()]).unwrap();
        dog
    })
}

pub(crate) fn logs() -> impl Strategy<Value = Vec<TimedEvent>> {
    let often = prop::sample::select(&[
        "PAT",
        "HIT",
        "SCMD_TRICK",
        "BALL",
        "POWER_ON",
        "RISE",
        "OFF_STATION",
    ]);
    let name = prop_oneof![
        often.prop_map(|name| name.parse().unwrap()),
        prop::sample::select(crate::named_events()),
    ];
    let event =
        (0..END, name).prop_map(|(tick, name)| TimedEvent { tick: Tick(tick), event: name.into() });
    prop::collection::vec(event, 0..120).prop_map(|mut log| {
        log.sort_by_key(|event| event.tick);
        log
    })
}

/// Plays a log to the end. At the end of each of the ticks `stops`, `pause` may replace the dog with
/// one whose ticks count from the next.
pub(crate) fn run(
    mut dog: Dog,
    log: &[TimedEvent],
    stops: &[u64],
    pause: impl Fn(&Dog) -> Option<Dog>,
) -> (Vec<Step>, Dog) {
    let (mut steps, mut origin, mut log) = (Vec::new(), Tick::ZERO, log.iter().peekable());
    for stop in stops.iter().copied().chain([END]).map(Tick) {
        let mut keep = |step: &Step, _: &Repertoire| {
            steps.push(Step { tick: step.tick + origin, ..step.clone() })
        };
        while let Some(timed) = log.next_if(|timed| timed.tick <= stop) {
            dog.play(&TimedEvent { tick: timed.tick - origin, ..timed.clone() }, &mut keep);
        }
        dog.advance(stop - origin, &mut keep);
        if let Some(next) = pause(&dog) {
            (dog, origin) = (next, stop + Tick(1));
        }
    }
    (steps, dog)
}

pub(crate) fn text(dog: &Dog) -> String {
    SavedDog::of(dog, Path::new("pup.dog")).unwrap().to_text()
}

pub(crate) fn through_its_file(dog: &Dog, pack: &Pack) -> Option<Dog> {
    let saved = SavedDog::parse(&Source::new("pup.dog", &text(dog)), Path::new("pup.dog")).unwrap();
    let (dog, warnings) = saved.revive(pack).unwrap();
    assert!(warnings.is_empty(), "{warnings}");
    Some(dog)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn many_ticks_at_once_equal_single_ticks(dog in dogs(), log in logs()) {
        let (steps, skipped) = run(dog.clone(), &log, &[], |_| None);
        let (single_steps, ticked) = run(dog, &log, &Vec::from_iter(0..END), |_| None);
        prop_assert_eq!(steps, single_steps);
        prop_assert_eq!(text(&skipped), text(&ticked));
    }

    #[test]
    fn saving_at_any_tick_and_going_on_gives_the_uncut_trace(
        dog in dogs(),
        log in logs(),
        anywhere in prop::collection::btree_set(0..END, 4),
    ) {
        // The ticks just after an event are where the most is under way.
        let after_events = log.iter().step_by(16).map(|timed| timed.tick.0 + timed.tick.0 % 3);
        let mut stops = anywhere;
        stops.extend(after_events.filter(|&tick| tick < END));
        let (steps, uncut) = run(dog.clone(), &log, &[], |_| None);
        let (cut_steps, cut) = run(dog, &log, &Vec::from_iter(stops), |dog| through_its_file(dog, &PACK));
        prop_assert_eq!(steps, cut_steps);
        prop_assert_eq!(text(&uncut), text(&cut));
    }
}
