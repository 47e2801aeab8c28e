//! Against answers that can be worked out on paper.

use kennel_analysis::odds::{Chain, Forecast, Given, Mix, OddsError};
use kennel_ir::{Action, EventName, Field, StateId, Symbol, Tick};

use crate::{assert_close, setup, solve};

const GAMBLE: &str = "if PAT then|[50%] goto 0|[20%] goto 1|[30%] play WIN; goto 2|1:";

#[test]
fn dead_ends_share_the_runs() {
    let (reach, long_run) = solve(GAMBLE, "PAT", 2, Some(2));
    assert_close(reach.ever, 0.6);
    assert_close(reach.within.unwrap(), 0.3 + 0.5 * 0.3);
    assert_eq!(reach.expected_steps, None);
    assert_eq!(Vec::from_iter(long_run.states.keys().map(|state| state.0)), [1, 2]);
    assert_close(long_run.states[&StateId(1)], 0.4);
    assert!(long_run.actions.is_empty());
}

#[test]
fn the_start_is_reached_at_once_and_some_states_never() {
    let (start, _) = solve(GAMBLE, "PAT", 0, Some(0));
    assert_eq!((start.ever, start.within, start.expected_steps), (1.0, Some(1.0), Some(0.0)));
    let (never, _) = solve(GAMBLE, "HIT", 2, Some(9));
    assert_eq!((never.ever, never.within, never.expected_steps), (0.0, Some(0.0), None));
    assert_eq!(solve(GAMBLE, "PAT", 2, Some(0)).0.within, Some(0.0));
}

#[test]
fn an_unmatched_event_is_a_step_and_weights_are_proportions() {
    let text = "if PAT then|[10%->30%] goto 0|[10%] goto 1|[0%] goto 2";
    assert_close(solve(text, "PAT=3,HIT=1", 1, None).0.expected_steps.unwrap(), 16.0 / 3.0);
}

#[test]
fn a_periodic_class_and_a_dead_end() {
    let text = "if PAT then|[75%] goto 1|[25%] goto 9|1:|if PAT then play A; goto 2|\
                2:|if PAT then goto 3|3:|if PAT then goto 1";
    let (_, long_run) = solve(text, "PAT", 1, None);
    long_run.states.values().for_each(|&share| assert_close(share, 0.25));
    assert_close(long_run.actions[&Action::new("A")], 0.25);
    assert_eq!(long_run.states.len(), 4);
}

#[test]
fn levels_are_part_of_the_state() {
    // Without the ball, a = 1 + 2a/3 + b/3. With it, b = 1 + a/3 + b/3. So a = 9.
    let (reach, _) = solve("if PAT and BALL then goto 1", "PAT,BALL,BALL_LOST", 1, Some(2));
    assert_close(reach.expected_steps.unwrap(), 9.0);
    assert_close(reach.within.unwrap(), 1.0 / 9.0);
}

#[test]
fn a_trillion_steps_take_no_time() {
    let (reach, _) = solve("if PAT then goto 1", "PAT=1e-12,HIT=1", 1, Some(1_000_000_000_000));
    assert_close(reach.within.unwrap(), 1.0 - (-1.0_f64).exp());
    assert_close(reach.expected_steps.unwrap(), 1e12);
}

#[test]
fn a_number_is_needed_only_where_a_guard_decides() {
    let setup = setup("if HIT then goto 0|if TOUCH and joy > 50 then goto 1");
    let reach = |mix: &str, given: &Given| {
        Ok(Chain::new(&setup, &mix.parse().unwrap(), given)?.reach(StateId(1), None)?.ever)
    };
    let mut given = Given::default();
    assert_eq!(reach("HIT,LOUD", &given), Ok(0.0));
    let missing = reach("PAT", &given);
    assert!(matches!(missing, Err(OddsError::MissingValue { span, .. }) if span.line == 2));
    for (joy, expected) in [(50.0, 0.0), (51.0, 1.0)] {
        given.numbers = vec![Field { name: Symbol::new("joy"), value: joy }];
        assert_eq!(reach("PAT", &given), Ok(expected));
    }
}

#[test]
fn a_mix_reads_as_it_prints() {
    let mix: Mix = "pat=1.5, tracking(a,b) ,HIT=0".parse().unwrap();
    assert_eq!(mix.to_string(), "PAT=1.5,TRACKING(A,B)=1");
    for text in ["", "PAT=0", "PAT=-1", "PAT=NaN", "PAT=", "SCMD_*", "TOUCH"] {
        let mix = text.parse::<Mix>().and_then(|mix| mix.spelt(&crate::options().vocabulary));
        assert!(mix.is_err(), "{text}");
    }
}

#[test]
fn timers_depend_on_the_arc_that_was_drawn() {
    let setup = setup("if PAT then|[25%] play A; goto 1|[75%] goto 1|1:|if DONE then goto 2");
    let given = Given::default();
    let mut forecast = Forecast::new(&setup, &given).unwrap();
    forecast.send(&EventName::new("PAT").into()).unwrap();
    for (tick, done) in [(0, 0.0), (1, 0.75), (19, 0.75), (20, 1.0), (Tick::YEAR.0, 1.0)] {
        forecast.advance(Tick(tick)).unwrap();
        assert_eq!(forecast.outlook().states.get(&StateId(2)).unwrap_or(&0.0), &done, "{tick}");
    }
    assert_eq!(forecast.outlook().actions[&Action::new("A")], 0.25);
}
