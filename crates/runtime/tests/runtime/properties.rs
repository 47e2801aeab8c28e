use std::sync::Arc;

use kennel_ir::{Step, Tick};
use kennel_runtime::{BareOptions, Context, Engine, Setup};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{LastOffer, event, setup, watch};

const EVENTS: &[&str] = &["PAT", "BALL", "BALL_LOST", "ON_STATION", "OFF_STATION", "system(1)"];
const TRIGGERS: &[&str] =
    &["DONE", "TIMEOVER", "TOUCH", "BALL", "OFF_STATION", "system(1)", "DONE and BALL"];
const END: u64 = 400;

fn setups() -> impl Strategy<Value = Arc<Setup>> {
    let arc = (0..60u32, any::<bool>(), 0..5u32).prop_map(|(weight, plays, to)| {
        format!("[{weight}%] {} goto {to}\n", if plays { "play A;" } else { "" })
    });
    let pattern = (prop::sample::select(TRIGGERS), prop::collection::vec(arc, 1..4))
        .prop_map(|(trigger, arcs)| format!("if {trigger} then\n{}", arcs.concat()));
    let state = (1..50u32, prop::collection::vec(pattern, 0..4));
    (prop::collection::vec(state, 4), any::<bool>()).prop_map(|(states, held_levels)| {
        let state = |(id, (timeout, patterns)): (_, &(u32, Vec<String>))| {
            format!("State {id}:\ntimeout {timeout}\n{}", patterns.concat())
        };
        let mut options = BareOptions { held_levels, ..BareOptions::default() };
        options.bindings.push("system(1)=TIMEOVER".parse().unwrap());
        setup(&states.iter().enumerate().map(state).collect::<String>(), &options)
    })
}

fn logs() -> impl Strategy<Value = Vec<(u64, &'static str)>> {
    prop::collection::vec((0..END, prop::sample::select(EVENTS)), 0..25).prop_map(|mut log| {
        log.sort_by_key(|&(tick, _)| tick);
        log
    })
}

/// Plays a log to the end, and calls `pause` at the end of each of the ticks `stops`.
fn run(
    mut engine: Engine,
    log: &[(u64, &str)],
    stops: impl IntoIterator<Item = u64>,
    pause: impl Fn(&mut Engine),
) -> Vec<Step> {
    let (weights, mut steps, mut log) =
        (engine.tables().weights(), Vec::new(), log.iter().peekable());
    let context = &mut Context { weights: &weights, steps: &mut steps, chooser: None };
    for stop in stops.into_iter().chain([END]) {
        while let Some(&(tick, name)) = log.next_if(|&&(tick, _)| tick <= stop) {
            engine.advance(Tick(tick), context);
            engine.send(&event(name), context);
        }
        engine.advance(Tick(stop), context);
        pause(&mut engine);
    }
    steps
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn many_ticks_at_once_equal_single_ticks(setup in setups(), log in logs(), seed: u64) {
        let engine = Engine::new(setup, seed);
        prop_assert_eq!(run(engine.clone(), &log, [], |_| {}), run(engine, &log, 0..END, |_| {}));
    }

    #[test]
    fn a_snapshot_at_every_tick_changes_nothing(setup in setups(), log in logs(), seed: u64) {
        let engine = Engine::new(setup.clone(), seed);
        let restore = |engine: &mut Engine| {
            let (restored, warnings) = Engine::restore(setup.clone(), &engine.snapshot(), None);
            assert_eq!(warnings, []);
            *engine = restored;
        };
        prop_assert_eq!(run(engine.clone(), &log, [], |_| {}), run(engine, &log, 0..END, restore));
    }

    #[test]
    fn a_chooser_that_only_watches_changes_no_step(setup in setups(), log in logs(), seed: u64) {
        let engine = Engine::new(setup, seed);
        let text = Vec::from_iter(log.iter().map(|(tick, name)| format!("{tick} {name}"))).join(", ");
        let watched = watch(&mut engine.clone(), &text, END, Some(&mut LastOffer::default()));
        prop_assert_eq!(run(engine, &log, [], |_| {}), watched);
    }
}
