use std::fmt::Write;

use kennel_matching::{Options, Timing};

use crate::simulator::{Dice, Observer, Person, SyntheticDog, log};
use crate::{assert_near, fit, options};

const USUAL: Observer = Observer { missed: 0.1, delay: 8, mistaken: 0.0 };

#[test]
fn planted_meanings_are_found_and_none_is_wrongly_decided() {
    let (mut decided, mut open) = (0, 0);
    for (seed, notes) in (0..4).zip([6, 60].into_iter().cycle()) {
        let dice = &mut Dice(seed);
        let dog = SyntheticDog::new(20, 12, 4, dice);
        let options = options(10, 0.1, Timing::Clock);
        for meaning in fit(&dog.dump(true), &log(&dog.watch(notes, USUAL, dice)), options).meanings
        {
            let planted = dog.meanings[usize::from(meaning.condition.name().as_bytes()[7] - b'0')];
            match meaning.is_decided {
                true => assert_eq!(meaning.candidates[0].name(), planted, "seed {seed}"),
                false => assert!(!meaning.advice.is_empty()),
            }
            *if meaning.is_decided { &mut decided } else { &mut open } += 1;
        }
    }
    assert!(decided >= 4 && open >= 4, "{decided} and {open}");
}

#[test]
fn events_that_always_come_together_are_not_told_apart() {
    let dump = "State 0:\n if SCMD_GO then goto 1\nState 1:\n if system(3) then play PERK; goto 0";
    let seen: String = (1..20)
        .map(|it| format!("{it}00 SCMD_GO\n{it}07 BALL\n{it}07 LOUD\n{it}07 play PERK\n"))
        .collect();
    let meaning = &fit(dump, &seen, options(0, 0.1, Timing::Clock)).meanings[0];
    assert_eq!(Vec::from_iter(meaning.allowed().iter().map(|it| it.name())), ["BALL", "LOUD"]);
    assert_eq!(meaning.advice[0], "Bring the dog to state 1 of b_dog: SCMD_GO.");
    assert!(meaning.advice[1].starts_with("Try BALL or LOUD there, each by itself"));
}

/// The share of the intervals that hold the planted weight, and their mean width.
fn coverage(observer: Observer, timing: Timing) -> (f64, f64) {
    let (mut held, mut all, mut width) = (0, 0, 0.0);
    for seed in 0..25 {
        let dice = &mut Dice(seed);
        let mut dog = SyntheticDog::new(5, 8, 0, dice);
        if timing == Timing::Order {
            dog.lengths.fill_with(|| 10 + dice.below(50) as u64);
        }
        let seen = log(&dog.watch(200, observer, dice));
        let fit =
            fit(&dog.dump(false), &seen, options(observer.delay as u64, observer.missed, timing));
        let choices = dog.states.iter().flatten().filter(|pattern| pattern.arcs.len() > 1);
        for (arc, fitted) in
            choices.flat_map(|it| &it.arcs).zip(fit.weights).filter(|it| it.1.draws >= 10.0)
        {
            held += u32::from((fitted.low..=fitted.high).contains(&arc.weight.into()));
            (all, width) = (all + 1, width + fitted.high - fitted.low);
        }
    }
    assert!(all > 300, "{all}");
    (f64::from(held) / f64::from(all), width / f64::from(all))
}

#[test]
fn the_intervals_cover_about_95_percent() {
    let (covered, width) = coverage(Observer { missed: 0.3, delay: 0, ..USUAL }, Timing::Clock);
    assert!((0.925..0.98).contains(&covered) && width < 45.0, "{covered}, {width} wide");
}

#[test]
fn by_order_they_cover_nearly_as_much() {
    let (covered, width) = coverage(Observer { delay: 0, ..USUAL }, Timing::Order);
    assert!((0.9..0.98).contains(&covered) && width < 45.0, "{covered}, {width} wide");
}

#[test]
fn a_silent_arc_is_told_from_a_missed_action() {
    // Of 200 commands, 80 are seen to work. With a fifth of all actions missed, 100 did.
    let mut seen = String::new();
    for index in 0..200 {
        let tick = index * 50;
        writeln!(seen, "{tick} SCMD_GO").unwrap();
        (index % 5 < 2).then(|| writeln!(seen, "{tick} play BOW").unwrap());
    }
    let fit = fit(
        "if SCMD_GO then\n [90%] play BOW; goto 0\n [10%] goto 0",
        &seen,
        options(0, 0.2, Timing::Clock),
    );
    assert_near(fit.weights[0].weight, 50.0, 1.0);
    // The standard error is that of 40% in 200 draws, over 0.8.
    assert_near(fit.weights[0].high - fit.weights[0].low, 2.0 * 1.96 * 4.33, 0.5);
    assert_eq!(fit.weights[0].draws, 200.0);
}

#[test]
fn twin_arcs_that_nothing_tells_apart_get_no_narrow_interval() {
    let seen: String = (1..100).map(|it| format!("{it}00 LOUD\n{it}00 play BOW\n")).collect();
    let fit = fit(
        "if LOUD then\n [50%] play BOW; goto 0\n [50%] play BOW; goto 0",
        &seen,
        options(0, 0.1, Timing::Clock),
    );
    assert!(fit.weights[0].low < 5.0 && fit.weights[0].high > 95.0, "{:?}", fit.weights[0]);
}

#[test]
fn the_weight_is_the_one_before_the_runs_own_lessons() {
    // Five pats take a weight w to 1 - 0.9^5 (1 - w), which is 70% for w = 49.2%.
    let mut seen: String =
        (1..=5).map(|it| format!("{it}00 SCMD_GO\n{it}00 play BOW\n{it}10 PAT\n")).collect();
    for index in 10..1010 {
        let action = if index % 10 < 7 { "BOW" } else { "SPIN" };
        writeln!(seen, "{index}00 SCMD_GO\n{index}00 play {action}").unwrap();
    }
    let dump = "if SCMD_GO then\n [20%] play BOW; goto 0\n [80%] play SPIN; goto 0";
    assert_near(fit(dump, &seen, options(0, 0.0, Timing::Clock)).weights[0].weight, 49.2, 1.0);
}

#[test]
fn a_few_draws_leave_the_weights_near_the_dumps() {
    let dice = &mut Dice(1);
    let dog = SyntheticDog::restless(100, &["DONE", "TIMEOVER"], dice);
    let fit = fit(&dog.dump(true), &dog.sheet(5, Person::CAREFUL, dice), Options::default());
    let moved = fit.weights.iter().map(|arc| (arc.weight - arc.before.percent()).abs());
    assert!(fit.weights.iter().filter(|arc| arc.draws > 0.9).count() > 50);
    assert!(moved.sum::<f64>() < 2.0 * fit.weights.len() as f64);
    assert!(fit.weights.iter().all(|arc| arc.weight > 5.0));
}

#[test]
fn planted_lengths_are_measured() {
    let mut measured = 0;
    for seed in 0..4 {
        let dice = &mut Dice(seed);
        let mut dog = SyntheticDog::new(12, 4, 0, dice);
        dog.lengths.fill_with(|| 10 + dice.below(40) as u64);
        let seen = log(&dog.watch(300, Observer { delay: 0, ..USUAL }, dice));
        for length in fit(&dog.dump(true), &seen, options(0, 0.1, Timing::Order))
            .lengths
            .iter()
            .filter(|it| it.times >= 8)
        {
            let planted = dog.lengths[length.action.name()[1..].parse::<usize>().unwrap()];
            assert!(
                length.ticks.0.abs_diff(planted) <= 1,
                "seed {seed}: {length:?} is not {planted}"
            );
            measured += 1;
        }
    }
    assert!(measured >= 5, "{measured}");
}
