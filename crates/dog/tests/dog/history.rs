//! However a position is reached, the dog there is the one that playing straight to it gives.

use std::sync::atomic::Ordering;

use kennel_dog::{Dog, Options, Repertoire};
use kennel_dog::{Input, Reading};
use kennel_ir::{
    Comparison, EventName, StateId, Step, StepKind, Symbol, Tick, TimedEvent, Trigger,
};
use kennel_session::Driver;
use kennel_session::RecordedLog;
use kennel_session::history::{ArcName, Breakpoint, Change, History, Stop};
use kennel_text::Source;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::repeatability::{END, dogs, logs, text};

#[derive(Clone, Debug)]
enum Move {
    Next(u64),
    Back(u64),
    Seek(u64),
    Continue,
    Reverse,
    Reload,
    Send(EventName),
    Force(usize),
}

fn breakpoints() -> [Breakpoint; 4] {
    [
        Breakpoint::State { file: None, state: kennel_ir::StateName::Number(StateId(20)) },
        Breakpoint::Event(Trigger::new("TOUCH")),
        Breakpoint::Evolution,
        Breakpoint::Condition {
            reading: Reading::Number(Symbol::new("battery")),
            comparison: Comparison::Less,
            value: 70.0,
        },
    ]
}

fn travels() -> impl Strategy<Value = Move> {
    prop_oneof![
        (1..4u64).prop_map(Move::Next),
        (1..4u64).prop_map(Move::Back),
        (0..END).prop_map(Move::Seek),
        prop::sample::select(vec![Move::Continue, Move::Reverse, Move::Reload]),
    ]
}

fn edits() -> impl Strategy<Value = Move> {
    let events = prop::sample::select(Vec::from(["PAT", "LOUD", "POWER_ON"].map(EventName::new)));
    prop_oneof![events.prop_map(Move::Send), (0..3usize).prop_map(Move::Force)]
}

/// Long enough for several snapshots.
fn busy_logs() -> impl Strategy<Value = Vec<TimedEvent>> {
    logs().prop_map(|mut log| {
        let pair = |tick| [(tick, EventName::new("LOUD")), (tick + 4, EventName::new("PAT"))];
        let noise = (0..END).step_by(10).flat_map(pair);
        log.extend(noise.map(|(tick, kind)| TimedEvent { tick: Tick(tick), event: kind.into() }));
        log.sort_by_key(|event| event.tick);
        log
    })
}

fn start(dog: &Dog, log: &[TimedEvent]) -> History {
    History::new(dog.clone(), log.iter().cloned().collect())
}

fn make(history: &mut History, start: &Dog, step: &Move) {
    let unseen = &mut |_: &Step, _: &Repertoire| {};
    match *step {
        Move::Next(count) => _ = history.step(count, unseen),
        Move::Back(count) => _ = history.back(count),
        Move::Seek(tick) => _ = history.seek(Tick(tick)),
        Move::Continue => _ = history.run(&breakpoints(), unseen),
        Move::Reverse => _ = history.reverse(&breakpoints()),
        Move::Reload => _ = history.reload(start.clone(), Some(history.log().clone())),
        Move::Send(kind) => history.apply(Input::Event(kind.into()).into(), unseen).unwrap(),
        Move::Force(arc) => history.apply(Input::force(arc).into(), unseen).unwrap(),
    }
}

/// All that a dog is once its tick is over, weights and growth included.
fn portrait(dog: &Dog) -> (Tick, u64, Option<String>, String) {
    let mut dog = dog.clone();
    dog.advance(dog.now(), &mut |_, _| {});
    (dog.now(), dog.events(), dog.forced().map(|forced| format!("{forced:?}")), text(&dog))
}

/// Plays a history's past with nothing but a dog. A forced arc comes after the transitions before it.
fn straight(mut dog: Dog, history: &History) -> Dog {
    let mut ticks = Vec::new();
    fn note(ticks: &mut Vec<Tick>) -> impl FnMut(&Step, &Repertoire) {
        |step, _| ticks.extend(matches!(step.kind, StepKind::Transition(_)).then_some(step.tick))
    }
    for (tick, input) in history.past() {
        if let Change::Input(Input::Event(event)) = input {
            dog.advance(tick, &mut note(&mut ticks));
            dog.receive(&event, &mut note(&mut ticks));
        } else if let Change::Input(Input::Force { arc, after }) = input {
            let count = |ticks: &[Tick]| ticks.iter().rev().take_while(|&&it| it == tick).count();
            while (dog.now() < tick || count(&ticks) < after as usize)
                && dog.step(tick, &mut note(&mut ticks))
            {}
            dog.force(Some(arc));
        }
    }
    dog.advance(history.dog().now(), &mut |_, _| {});
    dog
}

fn position(history: &History) -> (Tick, u64, u64) {
    (history.dog().now(), history.summary().transitions(), history.dog().events())
}

/// All that decides a dog's future, wherever in a tick it stands.
fn identity(dog: &Dog) -> (Tick, u64, u64) {
    let mut hasher = std::hash::DefaultHasher::new();
    dog.engine().hash_future(&mut hasher);
    (dog.now(), dog.events(), std::hash::Hasher::finish(&hasher))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_walk_equals_playing_straight_there(
        dog in dogs(),
        log in busy_logs(),
        walk in prop::collection::vec(prop_oneof![4 => travels(), 1 => edits()], 24),
    ) {
        let mut history = start(&dog, &log);
        for step in &walk {
            let before = position(&history);
            make(&mut history, &dog, step);
            prop_assert_eq!(portrait(history.dog()), portrait(&straight(dog.clone(), &history)));
            let (tick, transitions, _) = position(&history);
            match *step {
                Move::Back(count) => prop_assert_eq!(transitions, before.1.saturating_sub(count)),
                Move::Seek(wanted) => prop_assert_eq!(tick, Tick(wanted)),
                Move::Reload => prop_assert_eq!(position(&history), before),
                _ => {}
            }
        }
    }

    #[test]
    fn the_moves_of_any_walk_lead_a_driver_to_the_same_place(
        dog in dogs(),
        log in logs(),
        walk in prop::collection::vec(prop_oneof![travels(), edits()], 40),
        named in prop::collection::vec(prop::option::weighted(0.2, any::<prop::sample::Index>()), 40),
    ) {
        use kennel_session::Move::{Apply, Next, NextAfter, Until};
        let mut history = start(&dog, &log);
        for (step, named) in walk.iter().zip(named) {
            if let Some(place) = named {
                let tables = history.dog().tables();
                let arc = kennel_ir::ArcId(place.index(tables.arcs().count()) as u32);
                history.apply(Change::ForceArc(ArcName::of(tables, arc)), &mut |_, _| {}).unwrap();
            }
            make(&mut history, &dog, step);
            let mut restored = start(&dog, &log);
            let bookmark = serde_json::to_string(&history.bookmark()).unwrap();
            restored.return_to(serde_json::from_str(&bookmark).unwrap());
            prop_assert_eq!(identity(restored.dog()), identity(history.dog()));
            let mut driver = Driver::new(dog.clone(), RecordedLog::default());
            for told in history.moves().unwrap() {
                if let Apply(input) | NextAfter(input) = &told {
                    driver.apply(input, &mut ()).unwrap();
                }
                match told {
                    Until(tick) => driver.advance(tick, &mut ()),
                    Apply(input) if !input.is_immediate() => driver.advance(driver.dog().now(), &mut ()),
                    Next | NextAfter(_) => prop_assert!(driver.step(Tick::MAX, &mut ())),
                    _ => {}
                }
            }
            prop_assert_eq!(identity(driver.dog()), identity(history.dog()));
            prop_assert_eq!(portrait(driver.dog()), portrait(history.dog()));
        }
    }

    #[test]
    fn after_any_walk_the_rest_of_the_trace_is_that_of_a_replay(
        dog in dogs(),
        log in busy_logs(),
        walk in prop::collection::vec(travels(), 12),
    ) {
        let (mut replayed, mut whole, mut rest) = (dog.clone(), Vec::new(), Vec::new());
        log.iter().for_each(|event| replayed.play(event, &mut |step, _| whole.push(step.clone())));
        let mut history = start(&dog, &log);
        walk.iter().for_each(|step| make(&mut history, &dog, step));
        history.seek(history.dog().now().min(Tick(END / 2)));
        history.back(1);

        let made = history.summary().transitions() as usize;
        let moves = (1..).zip(&whole).filter(|(_, it)| matches!(it.kind, StepKind::Transition(_)));
        let last_move = moves.take(made).last().map_or(0, |(count, _)| count);
        prop_assert_eq!(history.run(&[], &mut |step, _| rest.push(step.clone())), Stop::End);
        // A transition may have steps of its own after it, such as a change of mode.
        let skipped = whole.len() - rest.len();
        prop_assert!(whole[last_move..skipped].iter().all(|it| !matches!(it.kind, StepKind::Transition(_))));
        prop_assert_eq!(&whole[skipped..], &rest[..]);
        prop_assert_eq!(portrait(history.dog()), portrait(&replayed));
    }

    #[test]
    fn reverse_finds_the_hits_of_continue_in_the_opposite_order(dog in dogs(), log in logs()) {
        let (mut history, mut forwards, mut backwards) = (start(&dog, &log), Vec::new(), Vec::new());
        prop_assume!(!log.is_empty());
        while let Stop::Hit(_) = history.run(&breakpoints(), &mut |_, _| {}) {
            forwards.push(position(&history));
        }
        let end = position(&history);
        while let Stop::Hit(_) = history.reverse(&breakpoints()) {
            backwards.insert(0, position(&history));
        }
        forwards.dedup();
        forwards.retain(|&hit| hit != end);
        prop_assert_eq!(forwards, backwards);
        prop_assert_eq!(position(&history), (Tick::ZERO, 0, 0));
    }
}

fn bare(text: &str) -> Dog {
    Dog::bare(Source::new("b_demo", text), &Options::default(), 0).unwrap()
}

#[test]
fn going_back_undoes_growth_and_training() {
    let mut dog = crate::diary::dog("newborn", 0);
    dog.set(&["quality_ticks=99900".parse().unwrap()]).unwrap();
    let mut history = History::new(dog, RecordedLog::default());
    let personality = |history: &History| history.dog().growth().unwrap().personality().name();
    assert_eq!(history.run(&[Breakpoint::Evolution], &mut |_, _| {}), Stop::Hit(0));
    assert_eq!(personality(&history), "baby");
    history.back(1);
    assert_eq!(personality(&history), "newborn");

    let dog = bare("if LOUD then\n [50%] play BOW; goto 0\n [50%] play SPIN; goto 0");
    let (instinct, mut history) =
        (dog.weights().to_vec(), History::new(dog, RecordedLog::default()));
    history.apply(Input::Event(EventName::new("LOUD").into()).into(), &mut |_, _| {}).unwrap();
    history.seek(Tick(5));
    history.apply(Input::Event(EventName::new("PAT").into()).into(), &mut |_, _| {}).unwrap();
    assert_ne!(history.dog().weights(), instinct);
    history.seek(Tick(4));
    assert_eq!(history.dog().weights(), instinct);
}

#[test]
fn reverse_searches_back_through_many_snapshots() {
    let dog = bare("if DONE then goto 0\n if PAT then goto 1\nState 1:\n if DONE then goto 0");
    let pats = [700, 701, 20_000]
        .map(|tick| TimedEvent { tick: Tick(tick), event: EventName::new("PAT").into() });
    let mut history = start(&dog, &pats);
    history.seek(Tick(50_000));
    let breakpoints =
        [Breakpoint::State { file: None, state: kennel_ir::StateName::Number(StateId(1)) }];
    let stops = [(); 4].map(|()| (history.reverse(&breakpoints), history.dog().now().0));
    assert_eq!(
        stops,
        [(Stop::Hit(0), 20_000), (Stop::Hit(0), 701), (Stop::Hit(0), 700), (Stop::Start, 0)]
    );
}

#[test]
fn an_interrupted_run_can_be_taken_up_again() {
    let mut history = History::new(bare("if DONE then goto 0"), RecordedLog::default());
    let flag = history.interrupt_flag().clone();
    let stop = history
        .advance(Tick::YEAR, &mut |step, _| flag.store(step.tick == Tick(7), Ordering::Relaxed));
    assert_eq!((stop, position(&history)), (Stop::Interrupted, (Tick(7), 7, 0)));
    flag.store(false, Ordering::Relaxed);
    assert_eq!((history.seek(Tick(900)), position(&history)), (Stop::Arrived, (Tick(900), 900, 0)));
}
