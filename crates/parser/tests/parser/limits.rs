use kennel_parser::Strictness::{Lenient, Strict};
use kennel_text::{Diagnostics, Severity};

use crate::{messages, parse};

#[test]
fn a_line_may_have_64_kib() {
    let line = |length: usize| format!("0: //{}", "x".repeat(length - 5));
    assert!(messages(&line(1 << 16), Strict).is_empty());
    let refusal = "1:1 this line is longer than the limit of 64 KiB";
    assert_eq!(messages(&line((1 << 16) + 1), Lenient), [refusal]);
}

#[test]
fn formatting_makes_no_line_that_is_too_long() {
    let text = format!("0:\nif PAT and joy{} > 1 then stay", "+1".repeat(20_000));
    assert!(messages(&text, Strict).is_empty());
    let source = kennel_text::Source::new("b_demo", &text);
    let refusal = kennel_parser::format(&source, &crate::dialect(Strict), |_| {}).unwrap_err();
    assert_eq!(refusal.iter().next().unwrap().span().unwrap().line, 2);
}

#[test]
fn nested_parentheses_need_no_stack() {
    let text = format!("if PAT then play A{}{}; goto 0", "(".repeat(30_000), ")".repeat(30_000));
    assert!(messages(&text, Strict).is_empty());
}

#[test]
fn many_errors_are_counted_but_not_kept() {
    let (_, diagnostics) = parse(&"if\n".repeat(1000), Strict);
    assert_eq!(diagnostics.count(Severity::Error), 1000);
    assert_eq!(diagnostics.iter().count(), Diagnostics::KEPT);
}

#[test]
fn reading_stops_at_the_limit_of_names() {
    let guards = |line: u32| String::from_iter((0..1000).map(|n| format!(" and f{line}_{n}<1")));
    let text = String::from_iter((0..260).map(|n| format!("if PAT{} then goto 0\n", guards(n))));
    let refusal = "250:1 this file has more than the limit of 250000 distinct names";
    assert_eq!(messages(&text, Strict), [refusal]);
}
