use kennel_analysis::diff;

use crate::table;

#[track_caller]
fn check(old: &str, new: &str, expected: &[&str]) {
    let changes = diff(&table(old), &table(new), Default::default());
    assert_eq!(changes.iter().map(ToString::to_string).collect::<Vec<_>>(), expected);
}

#[test]
fn spelling_and_the_order_of_states_and_guards_mean_nothing() {
    let old = "0:|timeout 3s|if PAT and BALL and SIT then goto 1|1:";
    check(old, "1: // x|0:|if pat and sit and ball then|[100%->100%] goto 1|timeout 30", &[]);
}

#[test]
fn instinct_is_told_from_learning() {
    check(
        "if PAT then|[50%] play A; goto 0|[50%] play B; goto 0",
        "if PAT then|[49%] play A; goto 0|[50%->61%] play B; goto 0",
        &[
            "state 0, if PAT, `play A; goto 0`: instinct 50% -> 49%",
            "state 0, if PAT, `play B; goto 0`: learned none -> 61%",
        ],
    );
}

#[test]
fn an_arc_is_followed_through_a_change() {
    check(
        "if PAT then|[1%] play A; goto 1|[2%] play B; goto 2|[3%] play C; goto 3",
        "if PAT then|[9%] goto 9|[1%] play A; goto 5|[2%] play X; goto 2",
        &[
            "state 0, if PAT, `play C; goto 3`: removed (3%)",
            "state 0, if PAT, `goto 9`: added (9%)",
            "state 0, if PAT, `play A; goto 5`: target 1 -> 5",
            "state 0, if PAT, `play X; goto 2`: action B -> X",
        ],
    );
}

#[test]
fn one_pattern_that_moves_is_one_change() {
    check(
        "if PAT then goto 0|if HIT then goto 0|if LOUD then goto 0",
        "if HIT then goto 0|if LOUD then goto 0|if PAT then goto 0",
        &["state 0, if PAT: order changed, place 1 -> 3"],
    );
}

#[test]
fn states_timeouts_and_conditions() {
    check(
        "0:|if PAT then goto 1|1:",
        "2:|if HIT then play A; goto 0|0:|timeout 5|if PAT and BALL then goto 1",
        &[
            "state 0: timeout none -> 5",
            "state 0, if PAT and BALL: condition PAT -> PAT and BALL",
            "state 1: removed (empty)",
            "state 2: added (if HIT [100%] play A; goto 0)",
        ],
    );
}
