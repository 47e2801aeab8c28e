use kennel_ir::{FileId, Operand, PatternId, StepKind, Symbol, Weight};
use kennel_runtime::{BareOptions, Engine, Stall, Verdict};

use crate::{LastOffer, play, setup, watch};

const FILE: FileId = FileId(0);

fn after(behavior: &str, log: &str) -> Engine {
    let mut engine = Engine::new(setup(behavior, &BareOptions::default()), 0);
    play(&mut engine, log, 5);
    engine
}

#[test]
fn an_attempt_has_a_verdict_on_each_pattern_as_far_as_the_one_that_fired() {
    let behavior = "if PAT then goto 1\nif BALL then [0%] goto 1\nif BALL and size > 9 then goto 1\n\
                    if BALL then\n [30%] goto 2\n [10%] goto 3\nif BALL then goto 4";
    let (setup, mut last) = (setup(behavior, &BareOptions::default()), LastOffer::default());
    let steps = watch(&mut Engine::new(setup.clone(), 0), "3 BALL size=4", 5, Some(&mut last));
    let StepKind::Transition(transition) = &steps.last().unwrap().kind else { panic!() };
    let mut offer = last.0.unwrap();
    offer.follow(&steps.last().unwrap().kind);
    let attempt = offer.explain(&setup);
    let verdicts: Vec<_> = attempt.tried.iter().map(|&(_, verdict)| verdict).collect();
    assert!(matches!(
        verdicts[..],
        [Verdict::OtherEvent, Verdict::AllWeightsZero, Verdict::GuardFailed(_), Verdict::Fired]
    ));
    assert_eq!(attempt.read(Operand::Number(Symbol::new("size"))), Some(4.0));
    assert_eq!(attempt.weights, [Weight(3000), Weight(1000)]);
    // The first word of seed 0 is 18.7% of the way up.
    assert_eq!(transition.draw.roll, Some(Weight(748)));
}

#[test]
fn a_stall_is_a_state_that_only_an_option_would_leave() {
    let stall = |behavior| after(behavior, "").stall(FILE);
    assert_eq!(
        stall("if PAT then goto 0\nif system(3) then goto 1"),
        Some(Stall::Unbound(PatternId(1)))
    );
    assert_eq!(stall("if PAT then goto 2\nif system(3) then goto 1"), None);
    assert_eq!(
        stall("if ON_STATION then goto 1\nif OFF_STATION then goto 2"),
        Some(Stall::LevelHolds(PatternId(1)))
    );
    assert_eq!(stall("if OFF_STATION then goto 2\nif TIMEOVER then goto 1"), None);
    assert_eq!(stall("if BALL then goto 2"), None);
}
