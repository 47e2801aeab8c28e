//! Weights stay with their arcs through edits and evolutions.

use kennel_ir::Tick;
use kennel_learning::Trainer;

use crate::pupil::{ADULT, Pupil, TRICKS, settings, tables};
use crate::through_toml;

/// The weights, and what was not placed, when BOW's 55% meets a file with this pattern.
fn after_edit(arcs: &str) -> (Vec<f64>, Vec<String>) {
    let mut pupil = Pupil::new(TRICKS);
    pupil.train(0, "PAT", 1);
    let saved = through_toml(&pupil.trainer.save(&pupil.tables, Tick(10)));
    let mut edited = Pupil::new(&format!("State 0:\nif JAM then goto 0\nif SCMD_GO then\n{arcs}"));
    let (trainer, unplaced) = Trainer::restore(&edited.tables, settings(), ADULT, &saved);
    edited.trainer = trainer;
    (edited.percents()[1..].to_vec(), unplaced.iter().map(ToString::to_string).collect())
}

#[test]
fn moved_arcs_keep_their_weights() {
    let arcs = "[20%] play NEW; goto 0\n[50%] play SPIN; goto 0\n[50%] play BOW; goto 0";
    assert_eq!(after_edit(arcs), (vec![20.0, 45.0, 55.0], vec![]));
}

#[test]
fn a_new_total_is_shared_in_the_old_proportions() {
    let (weights, _) = after_edit("[25%] play BOW; goto 0\n[25%] play SPIN; goto 0\n[50%] goto 0");
    assert_eq!(weights, [27.44, 22.56, 50.0]);
}

#[test]
fn a_changed_arc_inherits_nothing_and_is_reported() {
    let (weights, unplaced) = after_edit("[50%] play BOW; goto 7\n[50%] play SPIN; goto 0");
    assert_eq!(weights, [50.0, 50.0]);
    assert_eq!(unplaced, ["b_demo, state 0, if SCMD_GO: play BOW; goto 0 (55%)"]);
}

#[test]
fn files_that_leave_are_forgotten_only_at_a_new_stage() {
    let first = tables(&[("b_stays", TRICKS), ("b_leaves", TRICKS)]);
    let second = tables(&[("b_comes", TRICKS), ("b_stays", TRICKS)]);
    for (new_stage, on_return) in [(true, 50.0), (false, 55.0)] {
        let mut pupil = Pupil::of(first.clone(), settings(), ADULT);
        pupil.train(0, "HIT", 1);
        pupil.train(7, "PAT", 1);
        pupil.trainer.swap(&first, &second, ADULT, new_stage, Tick(10));
        assert_eq!([pupil.percents()[0], pupil.percents()[7]], [50.0, 45.0]);

        let saved = through_toml(&pupil.trainer.save(&second, Tick(10)));
        pupil.trainer = Trainer::restore(&second, settings(), ADULT, &saved).0;
        pupil.trainer.swap(&second, &first, ADULT, false, Tick(10));
        assert_eq!([pupil.percents()[0], pupil.percents()[7]], [45.0, on_return]);
    }
}
