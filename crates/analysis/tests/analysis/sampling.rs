//! Against what the runtime really does, over many seeds.

use std::collections::BTreeMap;
use std::sync::Arc;

use kennel_analysis::odds::{Forecast, Given};
use kennel_ir::{Action, EventName, FileId, Step, Tick};
use kennel_runtime::{Context, Engine, Setup};

use crate::{scramble, setup, solve, table};

const DOG: &str = "\
    0:|timeout 20|if PAT and BALL then|[30%] play A; goto 1|[30%] goto 2|if PAT then goto 0|\
    if TIMEOVER then|[70%->20%] play B; goto 2|[50%] goto 1|\
    1:|timeout 20|if system(3) then|[50%] play C; goto 0|[50%] goto 2|if TIMEOVER then goto 1|\
    2:|timeout 7|if BALL then|[80%] play A; goto 0|[20%] goto 1|\
    if TIMEOVER and not BALL then|[50%] goto 0|[50%] play B; goto 2|if PAT then goto 1";

const SEQUENCES: &str = "\
    0:|timeout 9..14|if PAT or BALL then|[30%] play A; play B; play C; goto 1|[30%] play D; continue|\
    [20%] continue|if TIMEOVER then|[60%] play E; play F; continue|[40%] goto 1|\
    1:|timeout 33|if DONE then|[50%] play G; continue|[50%] goto 0|if TIMEOVER then play H; goto 0|\
    if OFF_STATION then|[50%] continue|[20%] play I; play J; stay|if PAT then goto 0";

fn played(steps: &[Step]) -> impl Iterator<Item = Action> {
    steps.iter().filter_map(|step| step.kind.played())
}

#[track_caller]
fn assert_near<K: Ord + std::fmt::Debug>(
    exact: &BTreeMap<K, f64>,
    sampled: &BTreeMap<K, f64>,
    tolerance: f64,
) {
    let is_near = |(a, b): (&f64, &f64)| (a - b).abs() < tolerance;
    let agree =
        exact.keys().eq(sampled.keys()) && exact.values().zip(sampled.values()).all(is_near);
    assert!(agree, "exact {exact:?}, sampled {sampled:?}");
}

#[test]
fn a_forecast_agrees_with_the_engine() {
    const RUNS: u32 = 10_000;
    let [ball, lost, pat] = ["BALL", "BALL_LOST", "PAT"].map(EventName::new);
    let log = [(3, pat), (23, ball), (23, pat), (43, pat), (70, lost), (90, pat)];
    for (dog, held_levels) in [(DOG, false), (DOG, true), (SEQUENCES, false), (SEQUENCES, true)] {
        let mut options = crate::options();
        options.held_levels = held_levels;
        options.bindings.push("system(3)=DONE".parse().unwrap());
        let (setup, given) = (Arc::new(Setup::bare(table(dog), &options)), Given::default());
        let mut forecast = Forecast::new(&setup, &given).unwrap();
        for (tick, name) in log {
            forecast.advance(Tick(tick)).and_then(|()| forecast.send(&name.into())).unwrap();
        }
        forecast.advance(Tick(115)).unwrap();

        let (mut states, mut actions) = (BTreeMap::new(), BTreeMap::new());
        let (weights, share) = (setup.tables().weights(), 1.0 / f64::from(RUNS));
        for seed in 0..RUNS {
            let (mut engine, mut steps) = (Engine::new(setup.clone(), seed.into()), Vec::new());
            let context = &mut Context { weights: &weights, steps: &mut steps, chooser: None };
            for (tick, name) in log {
                engine.advance(Tick(tick), context);
                engine.send(&name.into(), context);
            }
            engine.advance(Tick(115), context);
            *states.entry(engine.state(FileId(0))).or_default() += share;
            played(&steps).for_each(|action| *actions.entry(action).or_default() += share);
        }
        // Four standard errors or more.
        assert_near(&forecast.outlook().states, &states, 0.02);
        assert_near(&forecast.outlook().actions, &actions, 0.05);
    }
}

#[test]
fn the_long_run_agrees_with_the_engine() {
    const STEPS: u32 = 200_000;
    let mix = ["PAT", "BALL", "BALL_LOST", "TIMEOVER", "system(3)"];
    let (_, exact) = solve(DOG, &mix.join(","), 0, None);
    let events = mix.map(|name| name.parse::<kennel_ir::EventName>().unwrap().into());
    let mut engine = Engine::new(setup(DOG).into(), 0);
    let (weights, mut steps) = (engine.tables().weights(), Vec::new());
    let (mut states, mut actions) = (BTreeMap::new(), BTreeMap::new());
    let context = &mut Context { weights: &weights, steps: &mut steps, chooser: None };
    for step in 0..STEPS {
        // All in tick 0, so that no timer runs.
        engine.send(&events[scramble(step, 5) as usize], context);
        *states.entry(engine.state(FileId(0))).or_default() += 1.0 / f64::from(STEPS);
    }
    played(&steps).for_each(|action| *actions.entry(action).or_default() += 1.0 / f64::from(STEPS));
    assert_near(&exact.states, &states, 0.01);
    assert_near(&exact.actions, &actions, 0.004);
}
