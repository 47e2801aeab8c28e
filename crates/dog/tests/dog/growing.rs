//! A whole dog grows up, and changes its files as it does.

use kennel_dog::{Dog, Options, Pack};
use kennel_ir::{Event, EventName, Step, StepKind, Symbol, Tick, TimedEvent};

fn event(name: &str) -> Event {
    name.parse::<EventName>().unwrap().into()
}

fn dog(model: &str, personality: Option<&str>) -> Dog {
    Dog::new(&Pack::builtin(&Options::default()).unwrap(), Some(model), personality, 1).unwrap()
}

/// The arcs whose weights have moved, each with its file.
fn learned(dog: &Dog) -> Vec<(Symbol, String)> {
    let arcs = dog.tables().files().flat_map(|(_, file)| file.arcs().map(|arc| (file.name, arc)));
    let moved = arcs.zip(dog.weights()).filter(|&((_, arc), &weight)| weight != arc.instinct);
    moved.map(|((file, arc), weight)| (file, format!("{arc} {weight}"))).collect()
}

#[test]
fn evolving_swaps_the_files_before_that_tick_s_events() {
    let mut dog = dog("ers-110", None);
    let mut seen: Vec<(Step, Option<Symbol>)> = Vec::new();
    for tick in (0..100_000).step_by(250).chain([99_999, 100_000]).map(Tick) {
        dog.play(&TimedEvent { tick, event: event("PAT") }, &mut |step, files| match step.kind {
            StepKind::Evolve { .. } => seen.push((*step, None)),
            StepKind::Transition(it) if it.event.name() == "PAT" && step.tick >= Tick(99_999) => {
                seen.push((*step, Some(files.tables().file(it.file).name)));
            }
            _ => {}
        });
    }
    let seen =
        Vec::from_iter(seen.iter().map(|(step, file)| (step.tick.0, file.map(Symbol::name))));
    assert_eq!(seen, [(99_999, Some("b_ea_n")), (100_000, None), (100_000, Some("b_ea_b"))]);
}

#[test]
fn learned_weights_stay_with_the_files_that_stay() {
    let mut dog = dog("ers-210", Some("child-a1"));
    for round in 0..200 {
        let name =
            ["SCMD_TRICK", "PAT", "LOUD", "PAT", "BALL", "PAT", "BALL_LOST", "PAT"][round % 8];
        dog.play(&TimedEvent { tick: Tick(round as u64 * 60), event: event(name) }, &mut |_, _| {});
    }
    let before = learned(&dog);
    dog.set(&["days=7".parse().unwrap()]).unwrap();
    dog.advance(dog.now() + Tick(1), &mut |_, _| {});
    assert_eq!(dog.growth().unwrap().stage().name.name(), "child-b");

    let (stayed, left): (Vec<_>, Vec<_>) =
        before.into_iter().partition(|(file, _)| dog.tables().find(file.name()).is_some());
    assert!(!stayed.is_empty() && !left.is_empty());
    assert_eq!(learned(&dog), stayed);
}

#[test]
fn sensor_events_alone_raise_a_newborn_to_an_adult_on_each_model() {
    let round = "FAV BALL BALL_LOST SCMD_PAW PAT SCMD_SPEAK SCMD_SING SCMD_COME SCMD_DANCE SCMD_SHOW PAT LIFT \
        FALLDOWN_LEFT RISE KEYSW_ON KEYSW_ON ON_STATION OFF_STATION PAT";
    let round: Vec<_> = round.split_whitespace().map(event).collect();
    for (model, stages, adult) in [
        ("ers-110", 5, "rumble-dog"),
        ("ers-111a", 5, "rumble-dog"),
        ("ers-111b", 5, "rumble-dog"),
        ("ers-210", 9, "adult-3"),
    ] {
        let (mut dog, mut reached) = (dog(model, None), 1);
        for (tick, event) in
            (0..10_000_000).step_by(150).map(Tick).zip(round.iter().cloned().cycle())
        {
            dog.play(&TimedEvent { tick, event }, &mut |step, _| {
                reached +=
                    usize::from(matches!(step.kind, StepKind::Evolve { new_stage: true, .. }));
            });
            if reached == stages {
                break;
            }
        }
        assert_eq!(
            (reached, dog.growth().unwrap().personality().name()),
            (stages, adult),
            "{model}"
        );
    }
}
