//! The documented stages and rules of the ERS-110 and ERS-111.

use kennel_ir::{Power, Tick};
use kennel_learning::Growth;
use proptest::prelude::*;

use crate::puppy::{Puppy, RULES};
use crate::seeded;

const MODELS: [&str; 3] = ["ers-110", "ers-111a", "ers-111b"];

/// From, all hold, otherwise, and the least value of each counter. `!` marks those that the 111B
/// lacks. The other color is held at 7.
const PUBLISHED: [(&str, &str, &str, &str); 6] = [
    ("baby", "rumble-child", "lazy-child", "G_BALL=1 G_RISE=1 !G_LIFT=1 G_DOSTOP=1 S_Skill=1"),
    (
        "lazy-child",
        "bad-boy",
        "lazy-boy",
        "G_UNFAV=8 !G_LIFT=1 G_DOSTOP=1 S_Skill=1 L_Skill=1 S_sound=1 L_sound=1",
    ),
    (
        "rumble-child",
        "good-boy",
        "bad-boy",
        "!G_FAV=8 G_BALL=1 G_RISE=1 !G_LIFT=1 G_DOSTOP=1 S_Skill=1",
    ),
    (
        "lazy-boy",
        "rumble-cat",
        "lazy-cat",
        "S_Skill=5 L_Skill=3 S_sound=5 L_sound=3 Walking=10 Special=1",
    ),
    (
        "bad-boy",
        "lazy-dog",
        "rumble-cat",
        "!G_FAV=8 !G_ON_ST=1 !G_OFF_ST=1 !G_LIFT=1 G_DOSTOP=3 Special=1",
    ),
    (
        "good-boy",
        "rumble-dog",
        "lazy-dog",
        "G_FAV=8 !G_ON_ST=1 !G_OFF_ST=1 !G_LIFT=1 G_DOSTOP=3 S_Skill=5 L_Skill=3 S_sound=5 L_sound=3 Walking=10 Special=1",
    ),
];

fn grown(puppy: &Puppy) -> &'static str {
    let foretold = puppy.growth.status(puppy.now, &puppy.numbers()).next.unwrap().becomes.name();
    assert_eq!(puppy.clone().set("quality_ticks", 4_000_000).wait(Tick(1)).is(), foretold);
    foretold
}

#[test]
fn each_term_decides_at_its_boundary_on_each_model() {
    for (model, (from, all_hold, otherwise, terms)) in
        MODELS.into_iter().flat_map(|model| PUBLISHED.map(|row| (model, row)))
    {
        let terms: Vec<(bool, &str, u64)> = (terms.split(' '))
            .map(|term| term.split_once('=').unwrap())
            .map(|(key, least)| {
                (key.starts_with('!'), key.trim_start_matches('!'), least.parse().unwrap())
            })
            .collect();
        let mut puppy = Puppy::new(model, from);
        puppy.set("G_FAV", 7).set("G_UNFAV", 7);
        for &(_, key, least) in &terms {
            puppy.set(key, least);
        }
        assert_eq!(grown(&puppy), all_hold, "{model} {from}");
        for &(not_on_111b, key, least) in &terms {
            let expected = if not_on_111b && model == "ers-111b" { all_hold } else { otherwise };
            assert_eq!(grown(puppy.clone().set(key, least - 1)), expected, "{model} {from} {key}");
        }
    }
}

#[test]
fn each_stage_ends_on_the_tick_of_its_limit() {
    for model in MODELS {
        let youth = if model == "ers-110" { 2_000_000 } else { 4_000_000 };
        for (from, limit) in [
            ("newborn", 100_000),
            ("baby", 300_000),
            ("lazy-child", 1_000_000),
            ("good-boy", youth),
        ] {
            let mut puppy = Puppy::new(model, from);
            assert_eq!(
                puppy.growth.next_deadline(),
                Tick(4 * limit),
                "ignored, it takes four times as long"
            );
            assert_eq!(
                puppy.play("PAT", limit / 600 + 1).evolved_at(),
                Some(Tick(limit)),
                "{model} {from}"
            );
        }
        assert_eq!(
            Puppy::new(model, "lazy-cat").play("PAT", 5).growth.next_deadline(),
            Tick::NEVER
        );
    }
}

#[test]
fn an_interaction_makes_the_next_300_ticks_count_in_full() {
    for (event, quality) in [
        ("CLICK", 325),
        ("HIT", 325),
        ("SCMD_SIT", 325),
        ("LIFT", 325),
        ("BALL", 325),
        ("LOUD", 100),
    ] {
        let mut puppy = Puppy::new("ers-110", "baby");
        assert_eq!(puppy.sense(event).wait(Tick(400)).progress().quality_ticks, quality, "{event}");
    }
}

#[test]
fn bad_surgery_is_refused_by_name() {
    let mut puppy = Puppy::new("ers-110", "baby");
    let before = puppy.growth.save(Tick::ZERO);
    for (key, value, message) in [
        ("experience", "1", "the ERS-110 has no `experience` to set"),
        ("personality", "adult-1", "the ERS-110 has no personality `adult-1`"),
        ("quality_ticks", "18446744073709551615", "`quality_ticks` takes a whole number"),
    ] {
        let error = puppy.growth.set(key, value, Tick::ZERO).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    assert_eq!(puppy.growth.save(Tick::ZERO), before);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn saving_at_any_tick_changes_nothing(
        (model, from) in prop_oneof![Just(("ers-110", "newborn")), Just(("ers-210", "baby-4"))],
        acts in proptest::collection::vec((0..9usize, prop_oneof![0..400u64, 0..300_000u64], 0.0..1.0), 0..25),
    ) {
        let (mut whole, mut cut) = (Puppy::new(model, from), Puppy::new(model, from));
        for (act, ticks, share) in acts {
            for puppy in [&mut whole, &mut cut] {
                match ["PAT", "HIT", "BALL", "BALL_LOST", "FAV", "FAV_LOST"].get(act) {
                    Some(event) => puppy.sense(event),
                    None if act == 6 => puppy.sleep(),
                    None => puppy.power([Power::Running, Power::Paused][act - 7]),
                };
            }
            let first = (ticks as f64 * share) as u64;
            let saved = cut.wait(Tick(first)).growth.clone().save(cut.now);
            cut.growth = Growth::restore(&RULES, &saved).unwrap();
            cut.wait(Tick(ticks - first));
            whole.wait(Tick(ticks));
            prop_assert_eq!(cut.growth.save(cut.now), whole.growth.save(whole.now));
            prop_assert_eq!(cut.growth.next_deadline(), whole.growth.next_deadline());
        }
    }
}
