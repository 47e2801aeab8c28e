//! Going on from a snapshot, with a file or bindings that have changed since.

use kennel_runtime::{BareOptions, Engine};

use crate::{brief, play, setup};

/// What a file does until tick 400, if it was `before` until tick 200.
fn after_edit(before: &str, log: &str, after: &str, bindings: &[&str]) -> String {
    let mut options = BareOptions { held_levels: true, ..BareOptions::default() };
    let mut engine = Engine::new(setup(before, &options), 0);
    play(&mut engine, log, 200);
    options.bindings = bindings.iter().map(|binding| binding.parse().unwrap()).collect();
    let (mut engine, _) = Engine::restore(setup(after, &options), &engine.snapshot(), None);
    brief(&play(&mut engine, "", 400))
}

#[test]
fn a_timer_that_was_added_starts() {
    let resting = "if PAT then play WAG; goto 0\n";
    let with = |more: &str| format!("timeout 30\n{resting}{more}");
    assert_eq!(after_edit(resting, "", &with("if TIMEOVER then goto 1"), &[]), "230 TIMEOVER>1");
    assert_eq!(after_edit(resting, "", &with("if DONE then goto 1"), &[]), "201 DONE>1");
    assert_eq!(after_edit(resting, "195 PAT", &with("if DONE then goto 1"), &[]), "215 DONE>1");
}

#[test]
fn a_binding_that_was_added_is_heard() {
    let waiting = "if system(3) then goto 1";
    assert_eq!(after_edit(waiting, "", waiting, &["system(3)=DONE"]), "201 DONE>1");
    assert_eq!(after_edit(waiting, "5 BALL", waiting, &["system(3)=BALL"]), "201 BALL>1");
}

#[test]
fn a_timer_that_has_fired_starts_again_only_for_a_new_condition() {
    let guarded = "if DONE and BALL then goto 1\n";
    assert_eq!(after_edit(guarded, "5 BALL", &format!("{guarded}if PAT then goto 2"), &[]), "");
    assert_eq!(
        after_edit(guarded, "", &format!("{guarded}if DONE then goto 2"), &[]),
        "201 DONE>2"
    );
}

#[test]
fn an_action_that_can_still_fail_is_part_of_the_future() {
    let future = |failed: &str, log| {
        let behavior = format!("if BALL then play KICK; goto 0\n{failed}");
        let mut engine = Engine::new(setup(&behavior, &BareOptions::default()), 0);
        play(&mut engine, log, 5);
        let mut hasher = std::hash::DefaultHasher::new();
        engine.hash_future(&mut hasher);
        std::hash::Hasher::finish(&hasher)
    };
    let (earlier, later) = ("1 BALL", "3 BALL");
    assert_eq!(future("", earlier), future("", later));
    let failed = "if FAILED then play SULK; goto 0";
    assert_ne!(future(failed, earlier), future(failed, later));
}
