use std::ops::ControlFlow;

use kennel_matching::{Options, Timing};

use crate::simulator::{Dice, Observer, Person, SyntheticDog, log};
use crate::{assert_near, explain, fit, options, study};

/// The probability of noting just `notes`, summed over every way to pair them with `played`.
fn noting(notes: &[(u64, usize)], played: &[(u64, usize)], missed: f64) -> f64 {
    let Some((first, later)) = played.split_first() else { return f64::from(notes.is_empty()) };
    let noted = notes.first().filter(|&note| note == first);
    missed * noting(notes, later, missed)
        + noted.map_or(0.0, |_| (1.0 - missed) * noting(&notes[1..], later, missed))
}

/// Runs the dog once for every sequence of draws. `None` if there are too many.
fn brute_force(
    dog: &SyntheticDog,
    events: &[(u64, &str)],
    notes: &[(u64, usize)],
    missed: f64,
) -> Option<f64> {
    let (end, mut sum, mut draws) = (notes.last()?.0, 0.0, Vec::<(usize, usize)>::new());
    for _ in 0..3000 {
        let (mut at, mut chance) = (0, 1.0);
        let played = dog.run(events, end, |arcs| {
            draws.extend((at == draws.len()).then_some((0, arcs.len())));
            at += 1;
            chance *= f64::from(arcs[draws[at - 1].0].weight) / 100.0;
            draws[at - 1].0
        });
        sum += chance * noting(notes, &played, missed);
        while draws.pop_if(|last| last.0 + 1 == last.1).is_some() {}
        match draws.last_mut() {
            Some(last) => last.0 += 1,
            None => return Some(sum),
        }
    }
    None
}

#[test]
fn the_likelihood_equals_brute_force() {
    let (mut possible, mut impossible) = (0, 0);
    for seed in 0..150 {
        let dice = &mut Dice(seed);
        let (dog, missed) = (SyntheticDog::new(4, 3, 0, dice), [0.0, 0.1, 0.3][seed as usize % 3]);
        let seen = dog.watch(3, Observer { missed, delay: 0, mistaken: 0.15 }, dice);
        let Some(expected) = brute_force(&dog, &seen.0, &seen.1, missed) else { continue };
        let verdict = explain(&dog.dump(true), &log(&seen), options(0, missed, Timing::Clock));
        assert!(
            verdict.exact && verdict.first_failure.is_none() == (expected > 0.0),
            "seed {seed}"
        );
        assert_near(verdict.log_likelihood.map_or(0.0, f64::exp), expected, expected * 1e-9);
        *if verdict.consistent { &mut possible } else { &mut impossible } += 1;
    }
    assert!(possible > 50 && impossible > 5, "{possible} and {impossible}");
}

#[test]
fn each_candidate_scores_its_best_combination() {
    let mut compared = 0;
    for seed in 0..12 {
        let dice = &mut Dice(seed);
        let dog = SyntheticDog::new(3, 3, 2, dice);
        let seen = log(&dog.watch(4, Observer { missed: 0.2, ..Observer::default() }, dice));
        let (dump, options) = (dog.dump(true), options(0, 0.2, Timing::Clock));
        let fit = fit(&dump, &seen, options);
        let ([first, second], true) = (&fit.meanings[..], fit.exact) else { continue };
        let names = Vec::from_iter(
            first.candidates.iter().map(|it| it.name()).chain(first.ruled_out.clone()),
        );
        for &name in &names {
            let with = |other: &str| {
                let bindings = [
                    format!("{}={name}", first.condition),
                    format!("{}={other}", second.condition),
                ];
                let study = study(&dump, &seen, options, &bindings).0;
                kennel_matching::explain(&study, &mut kennel_matching::unwatched).log_likelihood
            };
            let best = names.iter().filter_map(|other| with(other)).reduce(f64::max);
            let found =
                first.candidates.iter().find(|it| it.name() == name).map(|it| it.log_likelihood);
            assert_eq!(found.is_some(), best.is_some(), "seed {seed}, {name}");
            assert_near(found.unwrap_or(0.0), best.unwrap_or(0.0), 1e-8);
            compared += 1;
        }
    }
    assert!(compared > 40, "{compared}");
}

const STEPS: &str = "State 0:\n if LOUD then\n [25%] play WAG; goto 1\n [75%] play BOW; goto 1\n\
                     State 1:\n if DONE then goto 2\nState 2:\n if TIMEOVER then play SIGH; goto 0";

#[test]
fn by_order_a_timer_may_be_early_or_late_but_not_skip_a_line() {
    let by_order = options(0, 0.1, Timing::Order);
    for tick in [11, 5000] {
        let seen = format!("10 LOUD\n11 play wag\n{tick} play S*");
        assert!(!explain(STEPS, &seen, options(20, 0.1, Timing::Clock)).consistent);
        assert_near(
            explain(STEPS, &seen, by_order).log_likelihood.unwrap(),
            f64::ln(0.25 * 0.9 * 0.9),
            1e-12,
        );
    }
    assert_near(
        explain(STEPS, "10 LOUD\n20 play SIGH", by_order).log_likelihood.unwrap(),
        f64::ln(0.75 * 0.1 * 0.9),
        1e-12,
    );
    let early = explain(STEPS, "9 play WAG\n10 LOUD", by_order);
    assert_eq!((early.exact, early.first_failure.unwrap().line), (true, Some(1)));
}

#[test]
fn by_order_rows_in_the_wrong_order_take_a_slip() {
    let dump = "State 0:\n if PAT then play WAG; goto 0\n if HIT then play GROWL; goto 1\n\
                State 1:\n if JAM then goto 0\n if TIMEOVER then play SIGH; goto 0";
    for rest in [
        "1000 PAT\n1000 play WAG\n2000 play SIGH",
        "1000 PAT\n1000 play WAG\n2000 play SIGH\n37000 PAT\n37000 play WAG",
        "160 PAT\n270 play WAG\n380 play SIGH",
        "1000 JAM\n2000 play SIGH",
    ] {
        let seen = format!("50 HIT\n50 play GROWL\n{rest}");
        let verdict = explain(dump, &seen, options(20, 0.1, Timing::Order));
        assert!(!verdict.consistent && verdict.exact && !verdict.slips.is_empty(), "{verdict:?}");
    }
}

#[test]
fn an_action_that_no_line_notes_is_named() {
    let failure = explain(STEPS, "10 LOUD\n10 play WAG\n500 BALL", options(0, 0.0, Timing::Clock))
        .first_failure
        .unwrap();
    assert_eq!(
        (failure.line, failure.tick.0, failure.unnoted[0].action.name()),
        (None, 130, "SIGH")
    );
}

#[test]
fn past_the_bound_it_is_a_lower_bound_and_says_so() {
    let dice = &mut Dice(5);
    let dog = SyntheticDog::new(40, 1, 0, dice);
    let seen = log(&dog.watch(30, Observer { missed: 0.3, ..Observer::default() }, dice));
    let mut options = options(0, 0.3, Timing::Clock);
    let whole = explain(&dog.dump(true), &seen, options);
    options.max_runs = 12;
    let cut = explain(&dog.dump(true), &seen, options);
    assert!(whole.exact && !cut.exact);
    assert!(cut.log_likelihood.unwrap() < whole.log_likelihood.unwrap());
}

#[test]
fn guarded_arcs_and_bindings_are_drawn_as_the_engine_draws_them() {
    let dump = "State idle:\n if system(1) then\n [10%] play WAG; stay\n [30%] play BOW; stay\n [60%] if BALL then play KICK; stay";
    let chance = |seen: &str, binding: &str| {
        let study = study(dump, seen, options(0, 0.0, Timing::Clock), &[binding.to_owned()]).0;
        kennel_matching::explain(&study, &mut kennel_matching::unwatched)
            .log_likelihood
            .map_or(0.0, f64::exp)
    };
    assert_near(
        chance("5 LOUD\n5 play WAG\n6 BALL\n7 LOUD\n7 play WAG", "system(1)=LOUD"),
        0.25 * 0.1,
        1e-12,
    );
    assert_near(
        chance("5 LOUD\n6 BALL\n7 LOUD\n7 play KICK", "system(1)=LOUD and BALL and joy>=50"),
        0.6,
        1e-12,
    );
    assert_near(chance("6 BALL\n7 LOUD\n7 play KICK", "system(1)=LOUD and joy > 50"), 0.0, 0.0);
}

#[test]
fn each_length_of_a_range_is_as_likely() {
    let dump = "State 0:\n timeout 2s..6s\n if TIMEOVER then play WAG; goto 1\n\
                State 1:\n timeout 10..19\n if TIMEOVER then play BOW; goto 2\nState 2:";
    let chance = |seen, tolerance, timing| {
        let verdict = explain(dump, seen, options(tolerance, 0.0, timing));
        assert!(verdict.exact);
        verdict.log_likelihood.map_or(0.0, f64::exp)
    };
    assert_near(chance("30 play WAG\n45 play BOW", 0, Timing::Clock), 1.0 / 41.0 / 10.0, 1e-12);
    assert_near(chance("30 play WAG\n45 play BOW", 1, Timing::Clock), 3.0 / 41.0 * 0.3, 1e-12);
    assert_near(chance("30 play WAG\n50 play BOW", 0, Timing::Clock), 0.0, 0.0);
    assert_near(chance("30 play WAG\n50 play BOW", 0, Timing::Order), 1.0, 0.0);
}

#[test]
fn an_interruption_gives_the_answer_so_far() {
    let dice = &mut Dice(2);
    let dog = SyntheticDog::restless(20, &["DONE", "TIMEOVER", "LOUD"], dice);
    let sheet = dog.sheet(10, Person::CAREFUL, dice);
    let (study, files) = study(&dog.dump(true), &sheet, Options::default(), &[]);
    let halfway = &mut |_: &str, done| match done > 0.5 {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    let fit = kennel_matching::fit(&study, &files, halfway).unwrap();
    assert!(fit.interrupted && fit.lengths.len() > 5, "{:?}", fit.lengths);
    assert_eq!(fit.meanings[0].candidates[0].name(), "DONE");
    let text = fit.lines().join("\n");
    assert!(text.contains("DONE leads so far") && !text.contains("too few lines"), "{text}");

    let bindings = ["system(0)=DONE", "system(1)=TIMEOVER", "system(2)=LOUD"].map(String::from);
    let study = crate::study(&dog.dump(true), &sheet, Options::default(), &bindings).0;
    let verdict = kennel_matching::explain(&study, halfway);
    assert!(verdict.interrupted && verdict.consistent && !verdict.passes());
    assert!((verdict.observations / 3..verdict.observations).contains(&verdict.played));
}
