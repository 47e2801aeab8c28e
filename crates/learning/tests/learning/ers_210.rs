//! The ERS-210: the published worked examples, and our guess at how it picks a personality.

use kennel_ir::{Power, Tick};

use crate::puppy::{Puppy, RULES};

fn child_b() -> Puppy {
    Puppy::new("ers-210", "child-b1")
}

/// The hours that Child B lasts, for an owner who plays this much of every hour.
fn hours_as_child_b(minutes: u64) -> f64 {
    let mut puppy = child_b();
    while puppy.evolved_at().is_none() {
        puppy.play("PAT", minutes).wait(Tick((60 - minutes) * 600));
    }
    puppy.evolved_at().unwrap().0 as f64 / Tick::HOUR.0 as f64
}

#[test]
fn there_are_nine_stages_and_18_personalities() {
    let model = RULES.model("ERS-210").unwrap();
    assert_eq!((model.stages.len(), model.personalities().count()), (9, 18));
}

#[test]
fn twenty_minutes_of_play_in_an_hour_give_1200_points() {
    let progress = child_b().play("PAT", 20).wait(Tick(24_000)).progress();
    let totals =
        (progress.experience, progress.real_seconds, progress.days, progress.quality_factor);
    assert_eq!(totals, (1200, 3600, 1, 33.3));
}

#[test]
fn child_b_lasts_20_hours_above_a_factor_of_22_and_nearly_30_at_15() {
    assert_eq!([60, 20, 14].map(hours_as_child_b), [20.0; 3]);
    assert!(hours_as_child_b(13) > 20.0);
    assert!((29.0..30.0).contains(&hours_as_child_b(9)));
}

#[test]
fn the_lazy_owner_s_dog_evolves_at_the_seventh_day_s_first_interaction() {
    let mut puppy = child_b();
    for _ in 0..6 {
        puppy.play("PAT", 5).sleep();
    }
    assert_eq!(puppy.sense("LOUD").wait(Tick(50)).evolved_at(), None);
    assert_eq!(puppy.sense("PAT").evolved_at(), Some(Tick(6 * Tick::DAY.0 + 50)));
}

#[test]
fn each_total_is_needed_to_its_last_unit() {
    for (experience, seconds, days, evolves) in [
        (16_000, 72_000, 0, true),
        (15_999, 99_000, 6, false),
        (99_000, 71_999, 6, false),
        (0, 0, 7, true),
    ] {
        let mut puppy = child_b();
        puppy.set("experience", experience).set("real_seconds", seconds).set("days", days);
        assert_eq!(puppy.wait(Tick(1)).evolved_at(), evolves.then_some(Tick::ZERO));
    }
}

#[test]
fn real_time_runs_while_paused_and_not_while_off() {
    let progress = child_b()
        .power(Power::Paused)
        .wait(Tick::HOUR)
        .power(Power::Off)
        .wait(Tick::HOUR)
        .progress();
    assert_eq!((progress.real_seconds, progress.experience), (3600, 0));
}

#[test]
fn with_dates_a_day_turns_at_midnight() {
    let mut puppy = child_b();
    puppy.sense("PAT").growth.set_date(Tick::ZERO, 20_000, Tick::DAY - Tick::HOUR);
    assert_eq!(puppy.wait(Tick::HOUR - Tick(1)).sense("PAT").progress().days, 1);
    assert_eq!(puppy.wait(Tick(1)).sense("PAT").progress().days, 2);
}

#[test]
fn a_neglected_soccer_youth_turns_shy_and_a_well_kept_one_does_not() {
    for minutes_on in [0, 10, 240] {
        let (mut neglected, mut kept) =
            (Puppy::new("ers-210", "youth-a2"), Puppy::new("ers-210", "youth-a2"));
        for _ in 0..5 {
            kept.play("BALL BALL_LOST PAT", 60).sleep();
            neglected.wait(Tick(minutes_on * 600)).sleep();
        }
        assert_eq!((neglected.is(), kept.is()), ("youth-a1", "youth-a2"));
        for _ in 0..5 {
            kept.wait(Tick(minutes_on * 600)).sleep();
        }
        assert_eq!(kept.is(), "youth-a1");
    }
}

#[test]
fn a_personality_set_by_hand_outlasts_the_first_reboot() {
    for personality in RULES.model("ers-210").unwrap().personalities() {
        assert_eq!(Puppy::new("ers-210", personality.name()).sleep().is(), personality.name());
    }
}

#[test]
fn treatment_alone_reaches_every_personality() {
    let many = "PAT BALL BALL_LOST SCMD_SIT LIFT FAV LOUD MOVE_OBJ";
    let mut seen = Vec::new();
    for (events, minutes, adult) in [
        ("PAT", 1, "adult-1"),
        ("PAT", 120, "adult-2"),
        (many, 120, "adult-3"),
        ("HIT", 30, "adult-4"),
    ] {
        let mut puppy = Puppy::new("ers-210", "baby-1");
        for _ in 0..60 {
            puppy.play(events, minutes).wait(Tick::HOUR).sleep();
        }
        assert_eq!(puppy.is(), adult);
        seen.extend(
            puppy.growth.evolutions().iter().flat_map(|evolution| [evolution.from, evolution.to]),
        );
    }
    let missed: Vec<_> = RULES
        .model("ers-210")
        .unwrap()
        .personalities()
        .filter(|name| !seen.contains(name))
        .collect();
    assert_eq!(missed, []);
}
