//! A whole dog grows up, and changes its files as it does.

use kennel_dog::{Dog, Options, Pack};
use kennel_ir::{Ending, Step, StepKind, Symbol, Tick, TimedEvent};

use crate::diary::event;
use crate::number;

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
            StepKind::Evolve { .. } => seen.push((step.clone(), None)),
            StepKind::Transition(ref it)
                if it.event.name() == "PAT" && step.tick >= Tick(99_999) =>
            {
                seen.push((step.clone(), Some(files.tables().file(it.file).name)));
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

/// Sends each of the words in this tick, and lets some time pass.
fn sense(dog: &mut Dog, events: &str, wait: Tick) {
    events.split_whitespace().for_each(|name| dog.send(&event(name), &mut |_, _| {}));
    dog.advance(dog.now() + wait, &mut |_, _| {});
}

#[test]
fn a_dog_that_is_paused_or_off_follows_levels_and_gains_nothing() {
    for (stop, start, pauses) in [("KEYSW_ON", "KEYSW_ON", 1), ("POWER_OFF", "POWER_ON", 0)] {
        let mut dog = dog("ers-110", Some("baby"));
        sense(&mut dog, &format!("PAT {stop} FAV BALL ON_STATION"), Tick::YEAR);
        assert_eq!(number(&dog, "quality_ticks"), 0);
        sense(&mut dog, &format!("{start} BALL"), Tick(9));
        let counts = ["G_FAV", "G_BALL", "G_ON_ST", "G_DOSTOP"].map(|name| number(&dog, name));
        assert_eq!(counts, [9, 0, 0, pauses]);
    }
}

#[test]
fn sensors_count_changes_and_not_repeats() {
    let mut dog = dog("ers-110", Some("baby"));
    for (events, wait) in [
        ("BALL BALL BALL_LOST BALL RISE FALLDOWN_LEFT FALLDOWN_REAR RISE RISE", 0),
        ("LIFT LIFT VIBRATION OFF_STATION ON_STATION ON_STATION OFF_STATION ON_STATION", 0),
        ("UNFAV", 10),
        ("UNFAV UNFAV_LOST", 10),
    ] {
        sense(&mut dog, events, Tick(wait));
    }
    let counts = ["G_BALL", "G_RISE", "G_LIFT", "G_ON_ST", "G_OFF_ST", "G_UNFAV"];
    assert_eq!(counts.map(|name| number(&dog, name)), [2, 1, 3, 2, 1, 10]);
}

#[test]
fn only_a_finished_action_feeds_its_counters_and_a_new_stage_clears_them() {
    let (mut dog, mut endings) = (dog("ers-110", Some("baby")), Vec::new());
    let counter = dog.vocabulary().find_number("S_Skill").unwrap();
    // The ever later fall comes before the trick begins, while it plays, and after it.
    for delay in 0..150 {
        for (name, wait) in [("SCMD_PAW", delay), ("FALLDOWN_LEFT", 10), ("RISE", 300)] {
            let mut note = |step: &Step, files: &kennel_dog::Repertoire| {
                if let StepKind::ActionEnded { action, ending, .. } = step.kind
                    && files.catalog().unwrap().get(action).counters.contains(&counter)
                {
                    endings.push(ending);
                }
            };
            dog.send(&event(name), &mut note);
            dog.advance(dog.now() + Tick(wait), &mut note);
        }
    }
    let [finished, cut, never_begun] = [Ending::Finished, Ending::Cut, Ending::NeverBegun]
        .map(|kind| endings.iter().filter(|&&ending| ending == kind).count() as u64);
    assert!(finished > 0 && cut > 0 && never_begun > 0, "{endings:?}");
    assert_eq!(number(&dog, "S_Skill"), finished);
    dog.advance(dog.growth().unwrap().next_deadline(), &mut |_, _| {});
    assert_eq!(number(&dog, "S_Skill"), 0);
}

#[test]
fn counters_can_be_kept_across_stages() {
    let mut options = Options::default();
    options.settings.push("growth.restart_counters=false".parse().unwrap());
    let mut dog = Dog::new(&Pack::builtin(&options).unwrap(), None, None, 1).unwrap();
    dog.set(&["G_BALL=3".parse().unwrap()]).unwrap();
    dog.advance(dog.growth().unwrap().next_deadline(), &mut |_, _| {});
    assert_eq!((dog.growth().unwrap().evolutions().len(), number(&dog, "G_BALL")), (1, 3));
}

#[test]
fn bad_surgery_on_a_counter_is_refused_by_name() {
    let mut dog = dog("ers-110", Some("baby"));
    let error = dog.set(&["g_ball=-1".parse().unwrap()]).unwrap_err().to_string();
    assert!(error.contains("`G_BALL` takes a whole number"), "{error}");
    assert_eq!(number(&dog, "G_BALL"), 0);
}
