//! The built-in personalities differ as the references say, measured over seeded runs.

use std::collections::BTreeMap;

use kennel_ir::{Symbol, Tick};

use crate::diary::{Diary, PACK, dog, everyone};

/// Measures each ERS-210 that has `value` in one column of the attributes table.
fn measure(column: &str, value: &str, by: impl Fn(&str) -> f64) -> Vec<(&'static str, f64)> {
    let has_it = |name: &&str| {
        let mut attributes = PACK.personality(Symbol::new(name)).unwrap().attributes();
        attributes.any(|attribute| attribute == (column, value))
    };
    let found: Vec<_> = everyone().into_iter().filter(has_it).map(|it| (it, by(it))).collect();
    assert!(!found.is_empty(), "no personality has {column} = {value}");
    found
}

#[track_caller]
fn assert_within(measured: &[(&str, f64)], range: std::ops::RangeInclusive<f64>) {
    assert!(measured.iter().all(|(_, it)| range.contains(it)), "{measured:?} is not in {range:?}");
}

#[test]
fn the_rumble_child_runs_the_published_files() {
    let dog = dog("rumble-child", 0);
    let mut files: Vec<_> = dog.tables().files().map(|(_, table)| table.name.name()).collect();
    files.sort_unstable();
    let published = "b_at_c2 b_av_c b_ea_c b_es_c b_mode b_ps_c b_rf_c b_sb_c2 b_st_c2 b_system";
    assert_eq!(files.join(" "), published);
}

#[test]
fn every_published_condition_triggers_something() {
    let triggers = everyone().into_iter().flat_map(|name| dog(name, 0).repertoire().triggers());
    let triggers: Vec<_> = triggers.collect();
    // A dog can do nothing about being switched off.
    for event in crate::named_events().into_iter().filter(|event| event.name() != "POWER_OFF") {
        assert!(triggers.iter().any(|it| it.name().starts_with(event.name())), "{event}");
    }
}

#[test]
fn no_two_personalities_spend_their_time_alike() {
    let habits = |name| {
        let diary = Diary::alone(name, 30);
        let mut shares = BTreeMap::<_, f64>::new();
        for entry in &diary.0 {
            *shares.entry(entry.action).or_default() += 1.0 / diary.0.len() as f64;
        }
        (name, shares)
    };
    let all: Vec<_> = everyone().into_iter().map(habits).collect();
    assert_eq!(all.len(), 29);
    for (index, (name, own)) in all.iter().enumerate() {
        for (other, theirs) in &all[..index] {
            let shared = own.iter().filter_map(|(action, it)| Some(it.min(*theirs.get(action)?)));
            let shared: f64 = shared.sum();
            assert!(shared < 0.75, "{name} and {other} have {shared:.2} in common");
        }
    }
}

#[test]
fn a_child_left_alone_plays_a_dozen_actions_in_half_an_hour() {
    for name in everyone().into_iter().filter(|name| name.contains("child")) {
        for seed in 0..8 {
            let mut diary = Diary::default();
            diary.wait(&mut dog(name, seed), 30 * 60);
            assert!(diary.variety().len() >= 12, "{name}, seed {seed}: {:?}", diary.variety());
        }
    }
}

#[test]
fn only_the_very_young_never_walk() {
    let temptations = [("BALL", 30), ("BALL_LOST", 10), ("SCMD_COME", 200)];
    for name in everyone() {
        let walks = Diary::of(name, 5, &temptations).count("walk");
        let is_too_young = name == "newborn" || name.starts_with("baby-");
        assert_eq!(walks == 0, is_too_young, "{name} walked {walks} times");
    }
}

#[test]
fn lazy_dogs_rest_more_and_walk_less_than_lively_ones() {
    for (lazy, lively) in [
        ("lazy-child", "rumble-child"),
        ("lazy-boy", "bad-boy"),
        ("lazy-boy", "good-boy"),
        ("lazy-cat", "rumble-cat"),
        ("lazy-dog", "rumble-dog"),
        ("child-a1", "child-b1"),
    ] {
        let (idler, runner) = (Diary::alone(lazy, 60), Diary::alone(lively, 60));
        assert!(idler.share("rest") > runner.share("rest") + 0.1, "{lazy} against {lively}");
        assert!(idler.share("walk") < runner.share("walk"), "{lazy} against {lively}");
    }
}

#[test]
fn the_four_adults_run_from_laziest_to_liveliest() {
    let repose = ["lazy-cat", "rumble-cat", "lazy-dog", "rumble-dog"].map(|name| {
        let diary = Diary::alone(name, 120);
        diary.share("rest") + diary.share("sleep")
    });
    assert!(repose.is_sorted_by(|lazier, livelier| *lazier > livelier + 0.03), "{repose:?}");
}

#[test]
fn getup_shows_after_a_fall() {
    let falls = [("FALLDOWN_LEFT", 120), ("RISE", 5), ("FALLDOWN_FRONT", 120), ("RISE", 5)];
    let per_fall = |tag| move |name: &str| Diary::of(name, 2, &falls).count(tag) as f64 / 32.0;
    assert_within(&measure("getup", "help", per_fall("getup")), 0.0..=0.0);
    assert_within(&measure("getup", "help", per_fall("help")), 2.0..=f64::MAX);
    for ability in ["bad", "good"] {
        assert_within(&measure("getup", ability, per_fall("getup")), 0.95..=1.0);
        assert_within(&measure("getup", ability, per_fall("help")), 0.0..=0.0);
    }
    assert_within(&measure("getup", "bad", per_fall("struggle")), 2.0..=f64::MAX);
    assert_within(&measure("getup", "good", per_fall("struggle")), 0.0..=0.0);
}

#[test]
fn mood_shows_in_a_dog_left_alone() {
    let share = |tag| move |name: &str| Diary::alone(name, 20).share(tag);
    assert_within(&measure("mood", "sad", share("sad")), 0.25..=1.0);
    assert_within(&measure("mood", "bad", share("tantrum")), 0.1..=1.0);
    assert_within(&measure("mood", "-", share("sad")), 0.0..=0.15);
    assert_within(&measure("mood", "-", share("tantrum")), 0.0..=0.02);
}

#[test]
fn bravery_shows_at_a_noise() {
    let nerve = |name: &str| {
        Diary::of(name, 10, &[("LOUD", 60)]).answers_to("LOUD").odds("brave", "scared")
    };
    assert_within(&measure("bravery", "chicken", nerve), 0.0..=0.1);
    assert_within(&measure("bravery", "brave", nerve), 0.9..=1.0);
}

#[test]
fn wander_shows_in_its_walks() {
    let of_walks = |tag| {
        move |name: &str| {
            let diary = Diary::alone(name, 30);
            let walks = diary.tagged("walk").filter(|walk| walk.is(tag));
            walks.count() as f64 / diary.count("walk") as f64
        }
    };
    assert_within(&measure("wander", "slow", of_walks("slow")), 0.9..=1.0);
    assert_within(&measure("wander", "bad", of_walks("stumble")), 0.3..=1.0);
    for fault in ["slow", "stumble"] {
        assert_within(&measure("wander", "normal", of_walks(fault)), 0.0..=0.05);
    }
}

/// The mean length of a sleep, in minutes, with this event every two minutes.
fn minutes_asleep(name: &str, disturbance: &str) -> f64 {
    let diary = Diary::of(name, 75, &[(disturbance, 120)]);
    let (mut fell_asleep, mut sleeps) = (Tick::ZERO, Vec::new());
    for entry in &diary.0 {
        if entry.action == "CURL_UP_SLP" {
            fell_asleep = entry.tick;
        } else if entry.is("wake") {
            sleeps.push((entry.tick - fell_asleep).0 as f64 / Tick::MINUTE.0 as f64);
        }
    }
    sleeps.iter().sum::<f64>() / sleeps.len() as f64
}

#[test]
fn sleep_shows_in_how_long_it_lasts() {
    let in_quiet = |name: &str| minutes_asleep(name, "SAFE");
    let in_noise = |name: &str| minutes_asleep(name, "LOUD");
    assert_within(&measure("sleep", "good", in_quiet), 6.0..=f64::MAX);
    assert_within(&measure("sleep", "good", in_noise), 6.0..=f64::MAX);
    assert_within(&measure("sleep", "nervous", in_quiet), 5.0..=f64::MAX);
    assert_within(&measure("sleep", "nervous", in_noise), 0.0..=2.0);
    assert_within(&measure("sleep", "bad", in_quiet), 0.0..=3.0);
}

#[test]
fn soccer_skill_rises_from_the_shy_youth_to_the_first_rate_one() {
    let aim = ["youth-a1", "youth-a2", "youth-b2"]
        .map(|name| Diary::of(name, 10, &[("BALL", 60), ("BALL_LOST", 60)]).odds("kick", "miss"));
    assert!(aim.is_sorted_by(|worse, better| worse + 0.2 < *better), "{aim:?}");
}

#[test]
fn obedience_goes_with_age_and_temper() {
    let drill = ["SCMD_SIT", "SCMD_PAW", "SCMD_COME", "SCMD_SPEAK"].map(|command| (command, 45));
    let obedience = |name| {
        let answers = Diary::of(name, 5, &drill).answers_to("SCMD_");
        answers.count("obey") as f64 / answers.0.len() as f64
    };
    for rising in [
        &["newborn", "baby", "rumble-child", "good-boy"][..],
        &["bad-boy", "lazy-boy"],
        &["lazy-cat", "lazy-dog"],
        &["youth-a1", "youth-a2"],
        &["adult-4", "adult-2"],
    ] {
        let shares: Vec<_> = rising.iter().copied().map(obedience).collect();
        assert!(shares.is_sorted_by(|less, more| less + 0.1 < *more), "{rising:?}: {shares:?}");
    }
}

#[test]
fn the_rumble_child_does_a_trick_whenever_it_is_asked() {
    let lesson = [("SCMD_TRICK", 7), ("HIT", 2), ("HIT", 100), ("SCMD_TRICK", 7), ("LONGPAT", 1)];
    let tricks = Diary::of("rumble-child", 50, &lesson).answers_to("SCMD_TRICK");
    assert_eq!((tricks.count("trick"), tricks.variety().len()), (8 * 50 * 2, 4));
}

#[test]
fn the_counters_that_a_rule_needs_are_earned_by_asking_and_not_otherwise() {
    let commands = ["SCMD_PAW", "SCMD_SPEAK", "SCMD_SING", "SCMD_COME", "SCMD_DANCE", "SCMD_SHOW"];
    let model = PACK.rules().model("ers-111a").unwrap();
    for name in model.personalities() {
        let (mut taught, mut ignored) = (dog(name.name(), 0), dog(name.name(), 0));
        let mut diary = Diary::default();
        for command in commands.repeat(60) {
            for (event, seconds) in [(command, 16), ("PAT", 3)] {
                diary.send(&mut taught, event);
                diary.wait(&mut taught, seconds);
            }
        }
        ignored.advance(Tick(10 * Tick::HOUR.0), &mut |_, _| {});
        let vocabulary = taught.vocabulary().clone();
        for counter in model
            .counters_needed(name)
            .into_iter()
            .filter(|&it| vocabulary[it].counted().is_empty())
        {
            let [earned, unearned] = [&taught, &ignored].map(|dog| dog.engine().number(counter));
            assert!(earned >= 3 && unearned == 0, "{name}, {counter:?}: {earned} and {unearned}");
        }
    }
}

#[test]
fn a_whole_dance_is_rare_and_rarest_in_the_lazy_boy() {
    let dances = ["lazy-boy", "good-boy"].map(|name| {
        let answers = Diary::of(name, 50, &[("SCMD_DANCE", 60)]).answers_to("SCMD_DANCE");
        answers.count("obey") as f64 / answers.0.len() as f64
    });
    assert!(dances[0] < 0.03 && (0.1..0.4).contains(&dances[1]), "{dances:?}");
}

#[test]
fn every_dog_asks_for_the_station_and_lives_on_without_it() {
    for name in everyone() {
        let mut diary = Diary::default();
        diary.wait(&mut dog(name, 0), 115 * 60);
        let first_plea = diary.tagged("hungry").next().map(|entry| entry.tick);
        assert!(first_plea > Some(Tick(45 * Tick::MINUTE.0)), "{name} asked at {first_plea:?}");
        let mut when_flat = diary.0.iter().filter(|it| it.tick > Tick(90 * Tick::MINUTE.0));
        assert!(when_flat.any(|entry| entry.file.starts_with("b_at")), "{name}");
    }
}
