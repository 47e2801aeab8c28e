use kennel_analysis::{LintContext, lint};

use crate::{source, table};

fn usual() -> LintContext {
    LintContext { vocabulary: crate::options().vocabulary, ..LintContext::default() }
}

fn warnings(text: &str, context: &LintContext) -> Vec<String> {
    let found = lint(&table(text), &source(text), context);
    found.iter().map(|it| format!("{}: {}", it.span().unwrap().line, it.message())).collect()
}

fn is_last_hidden(conditions: &str, context: &LintContext) -> bool {
    let text = String::from_iter(conditions.split(", ").map(|it| format!("if {it} then goto 0|")));
    warnings(&text, context).iter().any(|warning| warning.contains("hidden"))
}

#[test]
fn a_pattern_is_hidden_only_if_all_its_events_are_taken() {
    for (conditions, expected) in [
        ("PAT, PAT", true),
        ("TOUCH, PAT and BALL", true),
        ("PAT, TOUCH", false),
        ("PAT, HIT, CLICK, LONGPAT, TOUCH", true),
        ("TRACKING, TRACKING(BALL)", true),
        ("TRACKING(BALL), TRACKING", false),
        ("SCMD_*, SCMD_SIT(2)", true),
        ("SCMD_SIT, SCMD_GO, SCMD_*", false),
        ("PAT and BALL, PAT", false),
        ("PAT and BALL, PAT and not BALL", false),
        ("PAT and BALL, PAT and SIT and BALL", true),
        ("BALL and size > 100, BALL and size >= 200", true),
        ("BALL and size > 100, BALL and size >= 100", false),
        ("BALL and size != 5, BALL and size < 5", true),
        ("BALL and size > 1, BALL and joy > 2", false),
        ("system(3), DONE", false),
    ] {
        assert_eq!(is_last_hidden(conditions, &usual()), expected, "{conditions}");
    }
}

#[test]
fn what_can_freeze_a_pet_is_found() {
    for (text, words, expected) in [
        ("if PAT and joy > 100 then stay", "never hold", true),
        ("if PAT and joy >= 100 then stay", "never hold", false),
        ("if PAT and joy > 5 and joy < 6 then stay", "never hold", true),
        ("if BALL and size > 5 and size < 6 then stay", "never hold", false),
        ("if PAT and SIT and STD then stay", "never hold", true),
        ("if BALL and BALL_LOST then stay", "never hold", true),
        ("if BALL and not BALL then stay", "never hold", true),
        ("if BALL and BALL then stay", "never hold", false),
        ("if (BALL or PAT) and BALL_LOST then stay", "never hold", false),
        ("if FALLDOWN_* and RISE then stay", "never hold", true),
        ("if PAT and 100 < joy then stay", "never hold", true),
        ("if PAT and (joy > 100 or joy < 0) then stay", "never hold", true),
        ("if PAT and (joy > 100 or BALL) then stay", "never hold", false),
        ("if PAT and not (SIT or not SIT) then stay", "never hold", true),
        ("if PAT and joy * 2 > 200 then stay", "never hold", true),
        ("if PAT and 1 > 2 then stay", "never hold", true),
        ("if joy > 100 or joy < 0 then stay", "never hold", true),
        ("if BALL and size * 2 = 7 then stay", "never hold", false),
        ("if BALL and size > joy and size < 1 then stay", "never hold", false),
        ("if BALL and not size > 1 and not size <= 1 then stay", "never hold", false),
        ("if DONE and joy > 5 then goto 1|1:", "may be shut", true),
        (
            "if DONE and joy > 5 then goto 1|if DONE and joy <= 5 then goto 1|1:",
            "may be shut",
            false,
        ),
        ("if DONE and BALL then goto 1|if PAT then goto 1|1:", "may be shut", false),
        ("if TIMEOVER then goto 1|1:|State *:|if DONE then goto 0", "resets the timer", true),
    ] {
        let found = warnings(text, &usual());
        assert_eq!(found.iter().any(|warning| warning.contains(words)), expected, "{text}");
    }
}

#[test]
fn bindings_and_raised_events_are_known() {
    let context = LintContext {
        bindings: vec!["system(3)=DONE".parse().unwrap()],
        vocabulary: usual().vocabulary.using(["WOKE".parse().unwrap()]).into(),
        ..usual()
    };
    assert!(warnings("if system(3) then goto 0|if WOKE then goto 0", &context).is_empty());
    assert!(is_last_hidden("system(3), DONE", &context));
}

#[test]
fn a_pattern_of_no_weight_hides_nothing_and_leads_nowhere() {
    let expected = [
        "1: all weights of this pattern are zero, so it never matches",
        "3: state 1 is unreachable",
    ];
    let text = "if PAT then [0%] goto 1|if PAT then goto 0|1:";
    assert_eq!(warnings(text, &usual()), expected);
}

#[test]
fn what_a_dump_has_hundreds_of_is_one_warning() {
    let text = String::from_iter((0..300).map(|n| format!("if system({n}) then [90%] goto 9|")));
    let found = warnings(&text, &usual());
    assert_eq!(found.len(), 2, "{found:?}");
    assert!(found.iter().all(|warning| warning.contains("300")), "{found:?}");
}
