//! What holds for any pattern and any treatment.

use kennel_ir::{Arc, Origin, Power, Tick, Weight};
use kennel_learning::Trainer;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::pupil::{ADULT, Pupil, settings};
use crate::{seeded, through_toml};

#[derive(Clone, Debug)]
enum Act {
    Take(u32, Origin),
    Touch(&'static str),
    Wait(u64),
    Power(Power),
}

/// One pattern, of tiny, ordinary, huge and zero weights. Actions repeat, so that some arcs are equals.
fn pattern() -> impl Strategy<Value = String> {
    let weight =
        || prop_oneof![Just(0), 1..150u32, 1..10_000u32, 1..10_000_000u32].prop_map(Weight);
    let arc = (weight(), proptest::option::weighted(0.2, weight()), 0..3).prop_map(
        |(instinct, learned, action)| {
            let learned = learned.map_or(String::new(), |learned| format!("->{learned}%"));
            format!("[{instinct}%{learned}] play A{action}; goto 0\n")
        },
    );
    vec(arc, 2..7).prop_map(|arcs| format!("if BALL then\n{}", arcs.concat()))
}

fn acts() -> impl Strategy<Value = Vec<Act>> {
    let act = prop_oneof![
        4 => (0..6u32, prop_oneof![Just(Origin::Log), Just(Origin::Timer)]).prop_map(|(arc, origin)| Act::Take(arc, origin)),
        12 => prop_oneof![Just("PAT"), Just("LONGPAT"), Just("HIT")].prop_map(Act::Touch),
        3 => prop_oneof![0..60u64, 0..60 * Tick::HOUR.0].prop_map(Act::Wait),
        1 => prop_oneof![Just(Power::Paused), Just(Power::Running), Just(Power::Running)].prop_map(Act::Power),
    ];
    vec(act, 0..120)
}

fn perform(pupil: &mut Pupil, now: &mut u64, act: &Act) {
    match *act {
        Act::Take(arc, origin) => {
            pupil.take(*now, arc % pupil.trainer.weights().len() as u32, origin)
        }
        Act::Touch(touch) => {
            if let Some(lesson) = pupil.touch(*now, touch) {
                assert_eq!(lesson.after > lesson.before, touch != "HIT");
            }
        }
        Act::Wait(ticks) => *now += ticks,
        Act::Power(to) => pupil.power(*now, to, false),
    }
    pupil.wait(*now);
}

fn assert_valid(pupil: &Pupil) {
    let weights = pupil.trainer.weights();
    assert_eq!(weights.iter().copied().sum::<Weight>(), pupil.tables.arcs().map(Arc::weight).sum());
    for (arc, &weight) in pupil.tables.arcs().zip(weights) {
        assert!(weight >= arc.instinct.min(arc.weight()).min(Weight(100)), "{arc:?} has {weight}");
        assert!(arc.instinct != Weight::ZERO || weight == arc.weight(), "{arc:?} has {weight}");
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn totals_floors_and_dead_arcs_hold(text in pattern(), acts in acts()) {
        let (mut pupil, mut now) = (Pupil::new(&text), 0);
        for act in &acts {
            perform(&mut pupil, &mut now, act);
            assert_valid(&pupil);
        }
    }

    #[test]
    fn saving_after_every_act_changes_nothing(text in pattern(), acts in acts()) {
        let (mut whole, mut cut) = (Pupil::new(&text), Pupil::new(&text));
        let (mut now, mut cut_now) = (0, 0);
        for act in acts.iter().take(30) {
            perform(&mut whole, &mut now, act);
            perform(&mut cut, &mut cut_now, act);
            let saved = through_toml(&cut.trainer.save(&cut.tables, Tick(now)));
            cut.trainer = Trainer::restore(&cut.tables, settings(), ADULT, &saved);
            prop_assert_eq!(cut.trainer.set_aside(), []);
            prop_assert_eq!(cut.trainer.weights(), whole.trainer.weights());
        }
    }

    #[test]
    fn any_training_fits_any_edit(before in pattern(), after in pattern(), acts in acts()) {
        let (mut pupil, mut now) = (Pupil::new(&before), 0);
        acts.iter().for_each(|act| perform(&mut pupil, &mut now, act));
        let saved = pupil.trainer.save(&pupil.tables, Tick(now));
        let mut edited = Pupil::new(&after);
        edited.trainer = Trainer::restore(&edited.tables, settings(), ADULT, &saved);
        assert_valid(&edited);
    }

    #[test]
    fn one_long_wait_equals_many_short_ones(text in pattern(), hours in 0..150u64) {
        let mut stepped = Pupil::new(&text);
        stepped.train(0, "PAT", 9);
        let (mut jumped, end) = (stepped.clone(), Tick(hours * Tick::HOUR.0 + 17));
        stepped.wait(end.0);
        jumped.trainer.advance(&jumped.tables, end);
        prop_assert_eq!(jumped.trainer.weights(), stepped.trainer.weights());
    }
}
