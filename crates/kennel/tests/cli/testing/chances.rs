use super::{TRICK, scenario, whole_dog};
use crate::sandbox::Sandbox;

const GAMBLE: &str = "\
State 0:
    if PAT then
        [50%] goto 0
        [20%] goto 1
        [0%] play NEVER; goto 1
        [30%] play WIN; goto 2
State 1:
State 2:
";

/// A step that changes nothing, but after which claims are sampled.
const SAMPLED: &str = "random 1 event over 0 from system(9)\n";

#[test]
fn small_trees_are_decided_exactly() {
    let ran = scenario(GAMBLE, "PAT\nPAT\nexpect state 2 45%\nexpect no WIN 55%\nexpect NEVER 0%");
    ran.exits(0).prints("line 4: exactly 45%").prints("line 6: exactly 0%");
    scenario(GAMBLE, "after PAT, WIN 30.01%").exits(1).prints("it is exactly 30%");
    scenario(GAMBLE, "after PAT, WIN 32% ± 2").exits(0);
    scenario(GAMBLE, "after PAT, WIN > 30%").exits(1);
    let odd_total = TRICK.replace("[50%] play BOW", "[25%] play BOW");
    scenario(&odd_total, "after SCMD_GO, BOW 33.33%").exits(0);
    scenario(TRICK, "force 1\nSCMD_GO\nSCMD_GO\nexpect BOW 2 times 50%").exits(0);
}

#[test]
fn equal_runs_are_joined_so_that_long_ones_stay_exact() {
    // 100 choose 50, over 2 to the 100.
    let tosses = "repeat 100\nSCMD_GO\nend\nexpect BOW 50 times 7.96%";
    scenario(TRICK, tosses).exits(0).prints("exactly 7.958924%");
}

#[test]
fn timers_agree_with_the_markov_chain() {
    let idle = "State 0:\n if DONE then\n  [60%] play SNIFF; goto 0\n  [40%] goto 1\n\
                State 1:\n timeout 7\n if TIMEOVER then\n  [10%] goto 0\n  [90%] play NAP; goto 1\n if PAT then goto 0\n";
    let sandbox = Sandbox::new();
    sandbox.write("b_demo", idle).write("a.log", "100 PAT\n");
    let odds = sandbox.json("odds b_demo --log a.log --until 200")["final"]["1"].as_f64().unwrap();
    let claim =
        format!("no-learning\n100 PAT\nuntil 200\nexpect state 1 {}% ± 0.000001", 100.0 * odds);
    scenario(idle, &claim).exits(0).prints("exactly");
}

#[test]
fn learning_is_part_of_the_odds() {
    let sandbox = Sandbox::new();
    sandbox.write("b_trick", TRICK).write("a.log", "0 SCMD_GO\n0 PAT\n");
    let records = sandbox.records("replay a.log --behavior b_trick");
    let lesson = records.iter().find(|record| record["type"] == "learn").unwrap();
    // Whichever trick comes first is praised, and comes again with its new weight.
    let twice = lesson["after"].as_f64().unwrap() / 2.0;
    let claim = format!("SCMD_GO\nPAT\nSCMD_GO\nexpect BOW 2 times {twice}%");
    assert!(twice > 25.0);
    scenario(TRICK, &claim).exits(0).prints("exactly");
}

#[test]
fn sampling_states_its_confidence_and_does_not_guess() {
    let claim = |claim| scenario(GAMBLE, &format!("{SAMPLED}PAT\nPAT\nexpect state 2 {claim}"));
    claim("45% ± 4").exits(0).prints("sampled seeds").prints("with 99.9% confidence");
    claim("at least 55%").exits(1).prints("this probability is wrong").prints("kennel step");
    // So long a wait leaves room for only 3,650 samples.
    let close = format!("{SAMPLED}PAT\nwait 1d\nexpect state 2 30% ± 0.1");
    scenario(GAMBLE, &close).exits(1).prints("too close to call").prints("of 3650 sampled seeds");
}

#[test]
fn a_tree_that_grows_too_big_is_sampled_from_there_on() {
    let text = "personality rumble-child\nafter LIFT, GO_LIMP 100%\nafter 3m, action > 90%";
    whole_dog(text)
        .exits(0)
        .prints("line 2: exactly 100%")
        .prints("line 3: 100.00% of 500 sampled");
}
