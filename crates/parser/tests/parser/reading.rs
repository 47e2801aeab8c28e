use kennel_ir::Span;
use kennel_parser::Strictness::{Lenient, Strict};

use crate::{messages, parse, understood};

#[test]
fn every_spelling_of_a_header() {
    let headers = "State 10:|State 10|state #10|STATE # 10|Node 10|10:|#10:|State10|State 010 idle|10: x|#10|#10 // x";
    for header in headers.split('|') {
        assert_eq!(understood(&format!("0:\n{header}"), Strict), "State 0:\n\nState 10:\n");
    }
}

#[test]
fn what_only_looks_like_a_header_is_not_one() {
    for comment in
        ["#1st", "# 10 tricks", "# 10: notes", "' State 10:", "REM State 10", "rem", "//10:"]
    {
        assert_eq!(understood(&format!("0:\n{comment}"), Strict), "State 0:\n");
    }
    for junk in ["10", "10:30 lunch", "State 1.5", "State 1a", "State -1", "REMARK"] {
        assert!(parse(&format!("0:\n{junk}"), Strict).1.has_errors(), "{junk}");
    }
}

#[test]
fn a_header_that_could_be_misread_is_an_error_even_to_a_lenient_reader() {
    let headers = "State 1,000:|State 1 000:|State 1-3:|State 1.000|Node 1_000 idle|1,000:|#1,000:|# 10|# 10:|#10 idle|\
                   State 1: if HIT than goto 0|State 1 (idle): if HIT then stay|State nap: play A; goto 0";
    for (header, strictness) in
        headers.split('|').flat_map(|header| [(header, Strict), (header, Lenient)])
    {
        for text in [format!("0:\n{header}"), format!("{header}\n0:")] {
            assert!(parse(&text, strictness).1.has_errors(), "{text}");
        }
    }
    let remarks =
        ": 1,000 times| (2)| after 2 pats|: if it is tired|: sit, then beg|: # if HIT then goto 0";
    for remark in remarks.split('|') {
        assert_eq!(understood(&format!("0:\nState 1{remark}"), Strict), "State 0:\n\nState 1:\n");
    }
}

#[test]
fn a_header_that_was_passed_over_is_an_error_if_arcs_go_there() {
    for header in ["# State 1", "// State 1:", "=== Node #1 ==="] {
        let has_errors =
            |rest| parse(&format!("if PAT then goto 1\n{header}\n{rest}"), Lenient).1.has_errors();
        assert!(has_errors("if HIT then goto 0"), "{header}");
        assert!(
            !has_errors("State 1:\nif HIT then goto 0") && !has_errors("// if HIT then goto 0"),
            "{header}"
        );
    }
}

#[test]
fn only_a_plain_comment_may_name_a_missing_state_above_patterns() {
    for (line, is_error) in
        [("# State 1", true), ("#State 10", true), ("== State 1 ==", true), ("// State 1", false)]
    {
        let text = format!("# State 0\nif PAT then stay\n{line}\nif HIT then stay");
        assert_eq!(parse(&text, Lenient).1.has_errors(), is_error, "{line}");
    }
}

#[test]
fn a_pattern_or_a_timeout_may_follow_its_header() {
    let joined = "State idle: if PAT then goto 1 // why\n#1: timeout 5\nState 2 if HIT then\n[1%] goto 1\n[2%] goto nap\nState nap:";
    let apart = joined.replace(": ", ":\n").replace("2 if", "2\nif");
    assert_eq!(understood(joined, Strict), understood(&apart, Strict));
    let format = |text: &str| {
        kennel_parser::format(
            &kennel_text::Source::new("b_demo", text),
            &crate::dialect(Strict),
            |_| {},
        )
        .unwrap()
    };
    assert_eq!(format(joined), format(&apart));
}

#[test]
fn patterns_have_one_canonical_spelling() {
    for (written, canonical) in [
        ("IF\u{a0}pat\tTHEN\u{3000}GOTO\u{200b} 1\u{a0}", "if PAT then goto 1"),
        ("if PAT then\n\n// a remark\nthen play 7a;goto 1;", "if PAT then play 7a; goto 1"),
        ("if PAT then[100%]play goto; goto #1", "if PAT then play goto; goto 1"),
        ("if PAT then play a/b (x;\t(y)); goto 1//", "if PAT then play a/b(x; (y)); goto 1"),
        ("if move_object then goto 1", "if MOVE_OBJ then goto 1"),
        ("if SYSTEM( ? )then goto 1", "if system(?) then goto 1"),
        ("if thenar then goto 1", "if THENAR then goto 1"),
        ("if Touch and JOY==5e1 then goto 1", "if TOUCH and joy = 50 then goto 1"),
        (
            "if ball and Not sit and X<-.5 then goto 1",
            "if BALL and not SIT and x < -0.5 then goto 1",
        ),
        ("if PAT then [ 5.50 %→0% ] goto 1", "if PAT then\n        [5.5%->0%] goto 1"),
        ("timeout 1 h\u{a0}30m", "timeout 1h30m"),
        ("TIMEOUT 4.5s", "timeout 45"),
    ] {
        assert_eq!(understood(written, Strict), format!("State 0:\n    {canonical}\n"));
    }
}

#[test]
fn positions_count_characters() {
    let (table, _) = parse("\n\u{a0}if PAT and BALL then play わん; goto 1 // x", Strict);
    let pattern = &table.states[0].patterns[0];
    assert_eq!(pattern.span, Span { line: 2, column: 5, width: 12 });
    assert_eq!(pattern.arcs[0].span, Span { line: 2, column: 23, width: 15 });
}

#[test]
fn a_title_stands_before_the_first_statement_and_has_no_keyword() {
    let skipped = ["1:1 this line is skipped as a title", "2:1 this line is skipped as a title"];
    assert_eq!(messages("Iffy display of states\n=====\nState 0:", Strict), skipped);
    for text in ["now play\n0:", "[table]\n0:", "if only\n0:", "timeout soon\n0:", "0:\nTitle"] {
        assert!(parse(text, Strict).1.has_errors(), "{text}");
    }
}

#[test]
fn a_broken_line_causes_no_further_errors() {
    let text = "if PAT thn\n[50%] goto 1\n[50%] goto 2\nif HIT then\n[x] goto 1\nState 1:";
    let expected =
        ["1:8 expected `then` or `and`, found `thn`", "5:2 expected a weight, found `x]`"];
    assert_eq!(messages(text, Strict), expected);
}

#[test]
fn a_mistake_in_a_set_is_named() {
    let dialect = kennel_parser::Dialect { takes_any_level: true, ..crate::dialect(Strict) };
    for (arc, message) in [
        ("set x += 1; stay", "`=`, found `+=`"),
        ("set x-=1; stay", "`=`, found `x-=1;`"),
        ("set x = y % 2; stay", "`/`, found `%`"),
        ("set x = y%2; stay", "no operators but"),
        ("set x = abs(y); stay", "no functions"),
        ("set x = 1 stay", "expected `;`, or"),
        ("set x = (y; stay", "expected `)`"),
        ("set x = y > 1; stay", "expected a number"),
    ] {
        let source = kennel_text::Source::new("b_demo", &format!("if PAT then {arc}"));
        let (_, found) = kennel_parser::parse(&source, &dialect);
        let error = found.iter().next().unwrap();
        assert!(error.message().contains(message), "{found}");
        assert!(error.hint_text().unwrap().contains("`set"), "{found}");
    }
    assert_eq!(messages("Set of tricks\n0:", Strict), ["1:1 this line is skipped as a title"]);
}

#[test]
fn a_skipped_pattern_takes_its_arcs_with_it() {
    let text = "5:\nif PAT then\n[50%] play A\n???\n[50%] goto 0\nwhen X then\n[9%] goto 9\n0:";
    let kept = "    if PAT then\n        [50%] play A; goto 5\n        [50%] goto 0\n";
    assert_eq!(understood(text, Lenient), format!("State 5:\n{kept}\nState 0:\n"));
    let warning = "4:1 skipped 3 lines that were not understood; this is the first";
    assert_eq!(messages(text, Lenient), [warning]);
}

#[test]
fn lenient_does_not_excuse_what_was_understood() {
    for text in ["0:\n0:", "1:", "if PAT then", "timeout 0", "0:\n4294967296:", "if ?"] {
        assert!(parse(text, Lenient).1.has_errors(), "{text}");
    }
}

#[test]
fn goto_0_leads_to_a_named_start_whatever_is_skipped_above_it() {
    for above in ["", "[50%] goto 7", "if PAT then goto nowhere", "if PAT and FOO then goto 0"] {
        let text = format!("{above}\nState *:\nState idle:\nState nap:\nif HIT then goto 0");
        let (mut table, _) = parse(&text, Lenient);
        let start = table.start();
        assert_eq!(table.name_of(start).to_string(), "idle", "{above}");
        assert_eq!(Vec::from_iter(table.arcs_mut().map(|arc| arc.target)), [start], "{above}");
        assert!(understood(&text, Lenient).ends_with("if HIT then goto idle\n"), "{above}");
    }
}
