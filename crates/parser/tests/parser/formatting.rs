use kennel_ir::Weight;
use kennel_parser::Strictness::{self, Lenient, Strict};
use kennel_parser::format;
use kennel_text::Source;

use crate::dialect;

#[track_caller]
fn check(text: &str, strictness: Strictness, expected: &str) {
    for text in [text, expected] {
        assert_eq!(
            format(&Source::new("b_demo", text), &dialect(strictness), |_| {}).unwrap(),
            expected
        );
    }
}

#[test]
fn comments_move_with_their_statement() {
    check(
        "My dog\n\n\n# first\nif pat then // a\n' b\ngoto 0 // c\nrem d\ntimeout 5 // e\n//f\n\n//g\n1: h\n//i",
        Strict,
        "\
My dog

# first
State 0:
    rem d
    timeout 5 // e
    if PAT then // a
        ' b
        goto 0 // c
    //f

//g
State 1: // h
    //i
",
    );
}

#[test]
fn skipped_lines_stay_as_they_are_and_where_they_are() {
    check(
        "if PAT then\n[x] goto 1\nif HIT then play A\nif ??\ntimeout 5\n[5%] GOTO 2",
        Lenient,
        "\
State 0:
    timeout 5
    if PAT then
    [x] goto 1
    if HIT then play A; goto 0
    if ??
    [5%] GOTO 2
",
    );
}

#[test]
fn an_edit_keeps_the_comments() {
    let source = Source::new("b_demo", "if PAT then\n[50%] goto 0 // a\n[50%->10%] goto 1");
    let text = format(&source, &dialect(Strict), |table| {
        let weights = [Some(Weight(6125)), None];
        table.arcs_mut().zip(weights).for_each(|(arc, weight)| arc.learned = weight);
    })
    .unwrap();
    let arcs = "        [50%->61.25%] goto 0 // a\n        [50%] goto 1\n";
    assert_eq!(text, format!("State 0:\n    if PAT then\n{arcs}"));
}
