//! Which choice a touch goes to, how far it moves it, and how that fades.

use kennel_ir::Origin::{Log, Timer};
use kennel_ir::{Ending, Feedback, FileId, Outcome, Power, StepKind, Tick};

use crate::pupil::{ADULT, Pupil, TRICKS, settings, tables};

const HOUR: u64 = Tick::HOUR.0;

/// The action that a pat at `tick` would go to.
fn patted(pupil: &Pupil, tick: u64) -> Option<&'static str> {
    pupil.clone().touch(tick, "PAT").map(|lesson| lesson.action.name())
}

#[test]
fn each_touch_has_its_own_effect() {
    for (touch, after) in [("PAT", 55.0), ("LONGPAT", 57.5), ("HIT", 45.0), ("CLICK", 50.0)] {
        let mut pupil = Pupil::new(TRICKS);
        pupil.train(0, touch, 1);
        assert_eq!(pupil.percents()[..3], [after, 100.0 - after, 50.0], "{touch}");
    }
}

#[test]
fn twenty_touches_settle_it_and_a_thousand_leave_the_floor() {
    for (touch, times, expected) in
        [("PAT", 20, 93.95), ("HIT", 20, 6.05), ("PAT", 1000, 99.0), ("HIT", 1000, 1.0)]
    {
        let mut pupil = Pupil::new(TRICKS);
        pupil.train(0, touch, times);
        assert!((pupil.percents()[0] - expected).abs() < 0.03, "{touch}: {:?}", pupil.percents());
    }
}

#[test]
fn a_newborn_learns_faster() {
    let newborn = 160;
    let mut pupil = Pupil::of(tables(&[("b_demo", TRICKS)]), settings(), newborn);
    pupil.train(0, "PAT", 1);
    assert_eq!(pupil.percents()[0], 58.0);
}

#[test]
fn scolding_gives_to_the_others_by_instinct() {
    let arcs = "[60%] play A; goto 0\n[30%] play B; goto 0\n[10%] goto 0\n[0%] play D; goto 0";
    let mut pupil = Pupil::new(&format!("if BALL then\n{arcs}"));
    pupil.train(0, "HIT", 1);
    assert_eq!(pupil.percents(), [54.0, 34.5, 11.5, 0.0]);
}

#[test]
fn the_window_runs_from_half_a_second_after_the_draw_until_50_ticks_after_the_end() {
    let mut pupil = Pupil::new(TRICKS);
    pupil.take_with(100, 0, Log, Outcome::Played { lead_ticks: 10, ticks: 30 });
    assert_eq!(
        [104, 105, 190, 191].map(|tick| patted(&pupil, tick)),
        [None, Some("BOW"), Some("BOW"), None]
    );
}

#[test]
fn a_prompted_choice_outranks_later_idling_within_its_window() {
    let mut pupil = Pupil::new(TRICKS);
    pupil.take(0, 1, Log);
    pupil.take(20, 2, Timer);
    pupil.take(40, 3, Timer);
    assert_eq!([70, 71, 111].map(|tick| patted(&pupil, tick)), [Some("SPIN"), Some("SNIFF"), None]);
}

#[test]
fn an_action_that_has_only_just_begun_leaves_the_touch_to_the_one_before() {
    let mut pupil = Pupil::new(TRICKS);
    pupil.take(0, 0, Log);
    pupil.take(20, 1, Log);
    assert_eq!([24, 25].map(|tick| patted(&pupil, tick)), [Some("BOW"), Some("SPIN")]);
}

#[test]
fn a_later_reaction_takes_the_credit_though_it_was_no_choice() {
    let mut pupil = Pupil::new(TRICKS);
    pupil.take(0, 0, Log);
    pupil.take(20, 6, Log);
    assert_eq!([24, 25].map(|tick| patted(&pupil, tick)), [Some("BOW"), None]);
    let step =
        pupil.trainer.feedback(&pupil.tables, Tick(25), "PAT".parse().unwrap(), Feedback::Praise);
    assert!(
        matches!(step, Some(StepKind::NoLesson { played: Some((_, action)), .. }) if action.name() == "JUMP")
    );
}

/// With the rules of a bare file, and of the first built-in pack.
fn first_rules(learning_percent: u32) -> Pupil {
    let mut settings = settings();
    (settings.reaction_ticks, settings.credit_without_choice) = (0, false);
    Pupil::of(tables(&[("b_demo", TRICKS)]), settings, learning_percent)
}

#[test]
fn what_was_no_played_choice_of_its_own_takes_no_credit() {
    let mut pupil = first_rules(ADULT);
    pupil.take(0, 0, Log);
    pupil.take(5, 4, Log);
    pupil.take(6, 6, Log);
    pupil.take_with(7, 1, Log, Outcome::Outranked { by: FileId(0), ticks: 20 });
    assert_eq!(patted(&pupil, 8), Some("BOW"));
}

#[test]
fn an_action_that_is_cut_short_closes_its_window_sooner() {
    let mut dog = first_rules(ADULT);
    dog.take(0, 0, Log);
    dog.take(3, 6, Log);
    dog.end(5, 0, Ending::Cut);
    assert_eq!([55, 56].map(|tick| patted(&dog, tick)), [Some("BOW"), None]);
}

#[test]
fn a_later_transition_alone_cuts_no_action_short() {
    let mut file = first_rules(ADULT);
    file.take(0, 0, Log);
    file.take(5, 6, Log);
    assert_eq!([70, 71].map(|tick| patted(&file, tick)), [Some("BOW"), None]);
}

#[test]
fn an_action_that_never_began_earns_nothing() {
    let mut pupil = Pupil::new(TRICKS);
    pupil.take_with(0, 0, Log, Outcome::Played { lead_ticks: 10, ticks: 30 });
    pupil.end(5, 0, Ending::NeverBegun);
    assert_eq!(patted(&pupil, 15), None);
}

#[test]
fn a_pause_holds_the_window_open_and_a_reboot_shuts_it() {
    for (reboot, expected) in [(false, Some("BOW")), (true, None)] {
        let mut pupil = Pupil::new(TRICKS);
        pupil.take(0, 0, Log);
        pupil.power(30, Power::Paused, false);
        pupil.power(1030, Power::Running, reboot);
        assert_eq!([1070, 1071].map(|tick| patted(&pupil, tick)), [expected, None]);
    }
}

#[test]
fn training_holds_for_twelve_hours_and_fades_over_five_days_of_running() {
    let mut pupil = first_rules(ADULT);
    pupil.take(0, 0, Log);
    pupil.touch(0, "PAT");
    let mut at = |hours: u64| {
        pupil.wait(hours * HOUR);
        pupil.percents()[0]
    };
    assert_eq!([at(12), at(72), at(132)], [55.0, 52.5, 50.0]);
    assert_eq!(pupil.trainer.next_deadline(), Tick::NEVER);
}

#[test]
fn nothing_fades_while_the_dog_is_off() {
    let mut pupil = Pupil::new(TRICKS);
    pupil.train(0, "PAT", 1);
    pupil.power(100, Power::Off, false);
    pupil.power(1000 * HOUR, Power::Running, true);
    pupil.wait(1011 * HOUR);
    assert_eq!(pupil.percents()[0], 55.0);
}

#[test]
fn weights_fade_to_those_that_the_dump_came_with() {
    let mut pupil =
        Pupil::new("if BALL then\n[50%->61%] play A; goto 0\n[50%->39%] play B; goto 0");
    assert_eq!(pupil.trainer.next_deadline(), Tick::NEVER);
    pupil.train(0, "PAT", 1);
    assert_eq!(pupil.percents(), [64.9, 35.1]);
    pupil.wait(200 * HOUR);
    assert_eq!(pupil.percents(), [61.0, 39.0]);
}

#[test]
fn frozen_weights_neither_learn_nor_fade() {
    let mut pupil = Pupil::new(TRICKS);
    pupil.train(0, "PAT", 1);
    let mut frozen = settings();
    frozen.enabled = false;
    let saved = pupil.trainer.save(&pupil.tables, Tick(10));
    pupil.trainer = kennel_learning::Trainer::restore(&pupil.tables, frozen, ADULT, &saved);
    assert_eq!(patted(&pupil, 11), None);
    pupil.trainer.advance(&pupil.tables, Tick::YEAR);
    assert_eq!(pupil.percents()[0], 55.0);
}
