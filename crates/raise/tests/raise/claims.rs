//! What AiboHack's pages say about raising a dog comes out of the simulation.

use kennel_ir::Tick;
use kennel_raise::{Owner, Population, Upbringing};

use crate::{dog_of, pack_with, upbringing};

const DOGS: u64 = 5;

fn raised(words: &str, owner: &str) -> Population {
    upbringing(words, owner).population(0..DOGS, || {})
}

/// How many were ever one of these.
fn count(population: &Population, personalities: &[&str]) -> u64 {
    let paths = population.paths().into_iter();
    let among =
        paths.filter(|(path, _)| path.iter().any(|step| personalities.contains(&step.name())));
    among.map(|(_, share)| share.count).sum()
}

/// Dogs whose youth is a single tick, where only childhood is of interest.
fn children(words: &str, owner: &str) -> Population {
    let dog = dog_of(&pack_with(&["stages.youth.limit.quality_ticks=1"]), words);
    Upbringing::new(dog, &Owner::builtin(owner).unwrap()).unwrap().population(0..DOGS, || {})
}

#[test]
fn a_blue_room_makes_active_adults_and_an_orange_one_lazy() {
    let (blue, orange) = (raised("ers-110", "blue-room"), raised("ers-110", "orange-room"));
    assert!(count(&blue, &["rumble-dog", "lazy-dog"]) >= DOGS - 1);
    assert_eq!(count(&orange, &["rumble-cat", "lazy-cat"]), DOGS);
}

#[test]
fn a_lazy_child_in_an_orange_room_becomes_a_bad_boy() {
    assert!(count(&children("ers-111a lazy-child", "orange-room"), &["bad-boy"]) >= DOGS - 1);
    assert_eq!(count(&children("ers-111a lazy-child", "blue-room"), &["bad-boy"]), 0);
}

#[test]
fn color_matters_much_less_on_the_111b() {
    let good_boys = |model| {
        ["blue-room", "orange-room"]
            .map(|room| count(&children(&format!("{model} rumble-child"), room), &["good-boy"]))
    };
    assert_eq!([good_boys("ers-111a"), good_boys("ers-111b")], [[DOGS, 0], [DOGS, DOGS]]);
}

#[test]
fn a_bad_boy_almost_never_becomes_a_rumble_cat_on_the_111b() {
    assert_eq!(count(&raised("ers-111b bad-boy", "orange-room"), &["rumble-cat"]), 0);
}

#[test]
fn long_tricks_are_what_usually_holds_a_lazy_boy_back() {
    let obstacles = raised("ers-110 lazy-boy", "active").obstacles();
    assert_eq!(obstacles[0].term, "L_Skill >= 3");
    assert!(obstacles[0].share.count > DOGS / 2);
    assert!(obstacles[1..].iter().all(|other| other.share.count <= 1), "{obstacles:?}");
}

#[test]
fn child_b_takes_20_hours_nearly_30_hours_or_7_days() {
    let child_b = |owner| {
        let life = upbringing("ers-210 child-a1", owner).life(0);
        let starts = Vec::from_iter(life.path().map(|chapter| chapter.began));
        starts[2] - starts[1]
    };
    let hours = |time: Tick| time.0 as f64 / Tick::HOUR.0 as f64;
    assert_eq!(hours(child_b("very-active").on), 20.0);
    let active = hours(child_b("active").on);
    assert!((28.5..30.5).contains(&active), "{active}");
    assert_eq!((hours(child_b("lazy").elapsed) / 24.0).round(), 7.0);
}
