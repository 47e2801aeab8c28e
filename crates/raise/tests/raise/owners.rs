//! Owners do what their files say, and lives repeat.

use kennel_ir::{Origin, StepKind, Tick};
use kennel_raise::{Life, Owner, Population, Upbringing};
use kennel_text::Source;

use crate::{dog, replayed, upbringing};

fn raising(words: &str, text: &str) -> Result<Upbringing, String> {
    let owner = Owner::read(Source::new("me.toml", text)).map_err(|faults| faults.render(false))?;
    Upbringing::new(dog(words), &owner).map_err(|fault| fault.to_string())
}

/// A youth with ten hours of quality time to go.
fn last_hours(text: &str) -> Life {
    raising("ers-111a good-boy quality_ticks=3640000", text).unwrap().life(0)
}

fn ticks_of(life: &Life, event: &str) -> Vec<Tick> {
    life.log
        .iter()
        .filter(|timed| timed.event.name.name() == event)
        .map(|timed| timed.tick)
        .collect()
}

#[test]
fn every_built_in_owner_suits_both_kinds_of_dog() {
    for (name, model) in
        Owner::builtin_names().flat_map(|name| [(name, "ers-111a"), (name, "ers-210")])
    {
        assert!(upbringing(model, name).warnings().is_empty(), "{name} {model}");
    }
}

#[test]
fn hours_and_rates_are_those_of_the_file() {
    let life = last_hours("hours_of_play = 2\n[per_hour]\npat = 60\nLOUD = 20");
    assert_eq!(life.age.elapsed.0 / Tick::DAY.0, 4, "ten hours end with the fifth day's play");
    assert!((540..660).contains(&ticks_of(&life, "PAT").len()));
    assert!((160..240).contains(&ticks_of(&life, "LOUD").len()));
    assert_eq!(ticks_of(&life, "LIFT"), []);
}

#[test]
fn an_owner_answers_actions_1_to_3_seconds_after_they_end_and_so_trains_the_dog() {
    let text = "hours_of_play = 4\nper_hour.SCMD_TRICK = 20\n[reactions]\npraise = ['trick_spin_std']\nscold = ['trick']";
    let life = last_hours(text);
    let (mut dog, mut ended) = (dog("ers-111a good-boy quality_ticks=3640000"), Vec::new());
    let mut pats = 0;
    for event in &life.log {
        dog.play(event, &mut |step, _| match step.kind {
            StepKind::ActionEnded { action, .. } if action.name() == "TRICK_SPIN_STD" => {
                ended.push(step.tick)
            }
            StepKind::Sensed { event, origin: Origin::Log, .. } if event.name() == "PAT" => {
                assert!(ended.iter().any(|&end| (10..=30).contains(&(step.tick - end).0)));
                pats += 1;
            }
            _ => {}
        });
    }
    assert!(pats > 4 * ticks_of(&life, "HIT").len(), "{pats}");
}

#[test]
fn the_most_specific_stage_has_the_last_word() {
    let text = "hours_of_play = 8\nper_hour.LOUD = 30\nstages.youth.per_hour.LOUD = 0\n\
        stages.youth-b.per_hour = { LOUD = 30 }\nstages.youth-b1.per_hour.LOUD = 0\nstages.youth-b1.per_hour.JAM = 30";
    let life = raising("ers-210 child-b1", text).unwrap().life(0);
    let starts = Vec::from_iter(life.path().map(|chapter| chapter.began.elapsed));
    assert!(ticks_of(&life, "LOUD").last().unwrap() <= &starts[1]);
    assert!(ticks_of(&life, "JAM")[0] >= starts[2]);
}

#[test]
fn an_owner_who_recharges_docks_the_dog_when_it_is_low() {
    let docked_by_day = |recharges| {
        let life = last_hours(&format!("hours_of_play = 12\nrecharges = {recharges}"));
        ticks_of(&life, "ON_STATION").len()
    };
    assert_eq!([docked_by_day(false), docked_by_day(true)], [0, 4]);
}

#[test]
fn a_dog_that_cannot_grow_is_given_up_after_a_day() {
    let life = raising("ers-210", "hours_on = 1").unwrap().life(0);
    assert_eq!(
        (life.is_complete, life.personality().name(), life.age.elapsed),
        (false, "baby-1", Tick::HOUR)
    );
}

#[test]
fn a_life_s_log_gives_the_same_dog() {
    for words in ["ers-110 lazy-child", "ers-210 youth-a1"] {
        let life = upbringing(words, "very-active").life(3);
        let mut twin = dog(words);
        twin.reseed(life.dog.engine().seed());
        let twin = replayed(twin, &life.log);
        let growth = |dog: &kennel_dog::Dog| dog.growth().unwrap().evolutions().to_vec();
        assert_eq!(
            (twin.now(), twin.weights(), growth(&twin)),
            (life.dog.now(), life.dog.weights(), growth(&life.dog))
        );
    }
}

#[test]
fn ranges_of_dogs_add_up() {
    let upbringing = upbringing("ers-110 lazy-boy quality_ticks=1900000", "active");
    let run = |numbers| upbringing.population(numbers, || {});
    let facts = |it: Population| (it.personalities(), it.stages(), it.obstacles());
    let whole = facts(run(0..12));
    assert_eq!(facts(run(5..12).merge(run(0..5))), whole);
    assert_ne!(facts(run(12..24)), whole);
}

#[test]
fn faults_in_a_file_are_located() {
    for (text, place, message) in [
        ("", "me.toml", "never switches the dog on"),
        ("hours_of_play = 0", "me.toml:1:1", "never switches the dog on"),
        ("format = 2", "me.toml:1:1", "of format 1"),
        ("hours_on = ", "me.toml:1", "not valid TOML"),
        ("hours_on = 25", "me.toml:1:1", "from 0.01 to 24"),
        ("hours_on = nan", "me.toml:1:1", "from 0.01 to 24"),
        ("hours_on = 1\nhours = 2", "me.toml:2:1", "unknown field `hours`"),
        ("hours_on = 1\nhours_of_play = 2", "me.toml:2:1", "more than `hours_on`"),
        ("hours_on = 1\n[per_hour]\npta = 2", "me.toml:3:1", "did you mean `pat`"),
        (
            "hours_on = 1\n[per_hour]\nPOWER_OFF = 2",
            "me.toml:3:1",
            "not something that an owner does in play",
        ),
        ("hours_on = 1\n[per_hour]\npat = 400\nball = 400", "me.toml:2:2", "more than 720"),
        (
            "hours_on = 1\n[stages.baby.room]\nblue = 60\norange = 60",
            "me.toml:2:14",
            "more than 100",
        ),
        ("hours_on = 1\n[stages.yuoth]", "me.toml:2:9", "did you mean `youth`"),
    ] {
        let error = raising("ers-110", text).unwrap_err();
        assert!(error.contains(place) && error.contains(message), "{error}");
    }
    let endless = format!("hours_on = 1\nreactions.scold = [{}]", "'a',".repeat(101));
    assert!(raising("ers-110", &endless).unwrap_err().contains("more than 100 entries"));
    let misspelt = raising("ers-110", "hours_on = 1\nreactions.praise = ['kick', 'trik']").unwrap();
    assert!(misspelt.warnings().render(false).contains("me.toml:2:29"));
}
