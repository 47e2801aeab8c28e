use kennel_ir::{Symbol, Tick};
use kennel_runtime::{BareOptions, Engine};

use crate::{brief, play, setup};

#[track_caller]
fn check_with(options: &BareOptions, behavior: &str, log: &str, expected: &str) {
    let mut engine = Engine::new(setup(behavior, options), 0);
    assert_eq!(brief(&play(&mut engine, log, 300)), expected);
}

#[track_caller]
fn check(behavior: &str, log: &str, expected: &str) {
    check_with(&BareOptions::default(), behavior, log, expected);
}

#[test]
fn the_run_begins_as_after_an_arc_without_an_action() {
    check("if DONE then goto 1", "", "1 DONE>1");
    check("if TIMEOVER then goto 1", "", "100 TIMEOVER>1");
}

#[test]
fn a_tick_offers_done_then_timeover_then_the_log() {
    let both =
        "0:\n timeout 1\n if TIMEOVER then goto 1\n if DONE then goto 2\n2:\n if PAT then goto 3";
    check(both, "1 PAT", "1 DONE>2, 1 PAT>3");
    check(
        "0:\n timeout 5\n if TIMEOVER then goto 1\n if PAT then goto 2",
        "5 PAT",
        "5 TIMEOVER>1, 5 PAT ignored",
    );
}

#[test]
fn every_transition_sets_both_timers_again_and_an_ignored_event_neither() {
    let waits = "0:\n if PAT then play WAG; goto 0\n if TIMEOVER then goto 1";
    check(waits, "50 PAT, 60 HIT", "50 PAT>0 WAG, 60 HIT ignored, 150 TIMEOVER>1");
    let busy = "0:\n if PAT then play WAG; goto 1\n1:\n if PAT then play WAG; goto 1\n if DONE then goto 2";
    check(busy, "0 PAT, 19 PAT", "0 PAT>1 WAG, 19 PAT>1 WAG, 39 DONE>2");
}

#[test]
fn a_timeout_whose_guard_fails_comes_again_and_done_does_not() {
    check("if TIMEOVER and BALL then goto 1", "150 BALL", "150 BALL ignored, 200 TIMEOVER>1");
    check("if DONE and BALL then goto 1", "150 BALL", "150 BALL ignored");
}

#[test]
fn the_first_pattern_that_can_fire_does() {
    check("if TOUCH then goto 1\nif PAT then goto 2", "0 PAT", "0 PAT>1");
    check("if PAT then\n [0%] goto 1\n [50%->0%] goto 1\nif PAT then goto 2", "0 PAT", "0 PAT>2");
    check("if SCMD_SIT then goto 1\nif SCMD_* then goto 2", "0 SCMD_GO", "0 SCMD_GO>2");
}

#[test]
fn a_bare_name_takes_any_argument_and_an_argument_only_its_own() {
    let tracks = "if TRACKING(BALL) then play A; goto 0\nif TRACKING then play B; goto 0";
    let log = "0 TRACKING(BALL), 1 TRACKING(FAV), 2 TRACKING";
    check(tracks, log, "0 TRACKING(BALL)>0 A, 1 TRACKING(FAV)>0 B, 2 TRACKING>0 B");
    check("if WHISTLE then goto 1", "0 CLAP, 1 WHISTLE", "0 CLAP ignored, 1 WHISTLE>1");
}

#[test]
fn levels_change_before_the_event_is_offered() {
    check("if BALL and BALL and not ON_STATION and STD then goto 1", "0 BALL", "0 BALL>1");
    let log = "0 FALLDOWN_LEFT, 1 PAT, 2 RISE, 3 PAT";
    let expected = "0 FALLDOWN_LEFT ignored, 1 PAT>0, 2 RISE ignored, 3 PAT ignored";
    check("if PAT and FALLDOWN_* then goto 0", log, expected);
}

#[test]
fn guards_read_fields_and_gauges() {
    let log = "0 BALL, 1 BALL size=5, 2 BALL size=6";
    check("if BALL and size != 5 then goto 0", log, "0 BALL ignored, 1 BALL ignored, 2 BALL>0");
    let mut glad = BareOptions::default();
    glad.gauges.push((Symbol::new("joy"), 80.0.try_into().unwrap()));
    check_with(
        &glad,
        "if PAT and joy > 80 then goto 1\nif PAT and joy = 80 then goto 2",
        "299 PAT",
        "299 PAT>2",
    );
}

#[test]
fn a_binding_adds_an_event_and_takes_none_away() {
    let mut bound = BareOptions::default();
    bound.bindings.push("system(3)=SCMD_SIT".parse().unwrap());
    let log = "0 SCMD_SIT, 1 SCMD_GO, 2 system(3), 3 system(4)";
    let expected = "0 SCMD_SIT>0, 1 SCMD_GO ignored, 2 system(3)>0, 3 system(4) ignored";
    check_with(&bound, "if system(3) then goto 0", log, expected);
}

#[test]
fn a_held_level_is_offered_once_just_before_done() {
    let held = BareOptions { held_levels: true, ..BareOptions::default() };
    let waits = "0:\n if DONE then goto 9\n if ON_STATION then goto 1\n if OFF_STATION then play A; goto 2\n\
                 2:\n if SAFE and BALL then goto 3\n if DONE then goto 4";
    check_with(&held, waits, "", "1 OFF_STATION>2 A, 21 DONE>4");
    check(waits, "", "1 DONE>9");
}

#[test]
fn a_file_with_nothing_to_wait_for_skips_any_time() {
    let mut engine = Engine::new(setup("if PAT then goto 7", &BareOptions::default()), 0);
    assert_eq!(engine.next_deadline(), Tick::NEVER);
    let steps = play(&mut engine, "9000000000000 PAT", Tick::MAX.0);
    assert_eq!((brief(&steps).as_str(), engine.now()), ("9000000000000 PAT>7", Tick::MAX));
}
