//! Praise and scolding work as training, on a whole dog.

use kennel_dog::{Dog, Options, Pack};
use kennel_ir::{Action, EventName, StepKind, Tick};

const SEEDS: u64 = 25;

/// Asks for a trick, and returns 1 to 3 s after it has ended.
fn ask(dog: &mut Dog, round: u64) -> Option<Action> {
    let mut trick = None;
    dog.send(&"SCMD_TRICK".parse::<kennel_ir::EventName>().unwrap().into(), &mut |_, _| {});
    for _ in 0..150 {
        dog.advance(dog.now() + Tick(1), &mut |step, _| match step.kind {
            StepKind::ActionEnded { action, .. } if action.name().starts_with("TRICK_") => {
                trick = Some(action)
            }
            _ => {}
        });
        if trick.is_some() {
            dog.advance(dog.now() + Tick(10 + round * 7 % 21), &mut |_, _| {});
            break;
        }
    }
    trick
}

fn train(dog: &mut Dog, wanted: &str, rounds: u64) {
    for round in 0..rounds {
        if let Some(trick) = ask(dog, round) {
            let touch =
                if trick.name() == wanted { EventName::new("PAT") } else { EventName::new("HIT") };
            dog.send(&touch.into(), &mut |_, _| {});
        }
        dog.advance(dog.now() + Tick(100), &mut |_, _| {});
    }
}

/// Whether its weight is above 80%, and how often the dog chooses it in ten unrewarded rounds.
fn preference(dog: &Dog, wanted: &str) -> (bool, u64) {
    let is_wanted = |action: Option<Action>| action.is_some_and(|action| action.name() == wanted);
    let mut weights = dog.tables().arcs().zip(dog.weights());
    let mut tested = dog.clone();
    let is_learned = weights.any(|(arc, weight)| is_wanted(arc.action) && weight.percent() > 80.0);
    (is_learned, (0..10).filter(|&round| is_wanted(ask(&mut tested, round))).count() as u64)
}

#[test]
fn one_trick_of_four_is_learned_in_40_rounds_and_can_be_replaced() {
    let pack = Pack::builtin(&Options::default()).unwrap();
    // An adult is the slowest to learn.
    for personality in ["good-boy", "rumble-dog"] {
        let mut dogs =
            Vec::from_iter((0..SEEDS).map(|seed| Dog::new(&pack, None, Some(personality), seed)));
        for (trick, rounds) in [("TRICK_ROLL_OVER_SLP", 40), ("TRICK_HIGH_FIVE_SIT", 80)] {
            let (mut learned, mut chosen) = (0, 0);
            for dog in dogs.iter_mut().map(|dog| dog.as_mut().unwrap()) {
                train(dog, trick, rounds);
                let (is_learned, times) = preference(dog, trick);
                (learned, chosen) = (learned + u64::from(is_learned), chosen + times);
            }
            assert!(learned >= SEEDS - 1, "{personality}, {trick}: {learned}");
            assert!(chosen > 5 * SEEDS, "{personality}, {trick}: {chosen}");
        }
    }
}
