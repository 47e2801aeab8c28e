use kennel_ir::{Action, Arc, Comparison, Condition, Guard, Pattern, Span};
use kennel_ir::{State, StateId, Symbol, Table, Tick, Weight};
use kennel_parser::Strictness::{Lenient, Strict};
use kennel_parser::{format, print};
use kennel_text::Source;
use proptest::collection::{btree_map, vec};
use proptest::option::of as maybe;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::{dialect, parse, understood};

const TRIGGERS: &[&str] = &["PAT", "TOUCH", "SCMD_*", "system(?)", "TRACKING(A B,2)", "AND", "É"];
const ACTIONS: &[&str] = &["7SUP1Y_REF", "goto", "a/b", "#1", "W(1; [2] (3))", "'", "わん", "%"];
const LINES: &[&str] = &[
    "State 1: one",
    "2:",
    "#3:",
    "timeout 5 // t",
    "if PAT then",
    "if HIT then // p",
    "",
    "if LOUD then play A",
    "[50%] goto 1 // a",
    "[100%] goto 0",
    "goto 2",
    "// c",
    "# c",
    "REM",
    "junk",
    "if junk",
    "[junk",
    "when X then",
];

fn guard() -> impl Strategy<Value = Guard> {
    use Comparison::{AtLeast, AtMost, Equal, Greater, Less, NotEqual};
    let level = (select(&["BALL", "SIT", "FALLDOWN_*"][..]), any::<bool>())
        .prop_map(|(level, negated)| Guard::Level { level: level.parse().unwrap(), negated });
    let name = select(&["joy", "size", "not"][..]).prop_map(Symbol::new);
    let compare = (
        name,
        select(&[Less, AtMost, Equal, NotEqual, AtLeast, Greater][..]),
        proptest::num::f64::NORMAL,
    )
        .prop_map(|(name, comparison, value)| Guard::Compare { name, comparison, value });
    prop_oneof![level, compare]
}

fn arc() -> impl Strategy<Value = Arc> {
    let weight = || prop_oneof![Just(Weight::FULL), (0..20_000u32).prop_map(Weight)];
    let parts = (weight(), maybe(weight()), maybe(select(ACTIONS)), any::<u32>());
    parts.prop_map(|(instinct, learned, action, target)| {
        let mut arc = Arc::new(instinct, action.map(Action::new), StateId(target), Span::default());
        arc.learned = learned;
        arc
    })
}

fn table() -> impl Strategy<Value = Table> {
    let pattern = (select(TRIGGERS), vec(guard(), 0..3), vec(arc(), 1..4));
    let pattern = pattern.prop_map(|(trigger, guards, arcs)| {
        let condition = Condition { trigger: trigger.parse().unwrap(), others: [].into(), guards };
        Pattern { condition, arcs, span: Span::default() }
    });
    let body = (maybe(prop_oneof![1..1000u64, 1..Tick::MAX.0]), vec(pattern, 0..4));
    btree_map(any::<u32>(), body, 1..4).prop_map(|bodies| {
        let states = bodies.into_iter().enumerate().map(|(place, (id, (timeout, patterns)))| {
            let mut state = State::new(StateId(if place == 0 { 0 } else { id }), Span::default());
            (state.timeout, state.patterns) = (timeout.map(Tick), patterns);
            state
        });
        Table::new(Symbol::new("b_demo"), states.rev().collect())
    })
}

fn without_positions(mut table: Table) -> Table {
    table.arcs_mut().for_each(|arc| arc.span = Span::default());
    for state in &mut table.states {
        state.span = Span::default();
        state.patterns.iter_mut().for_each(|pattern| pattern.span = Span::default());
    }
    table
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(500) })]

    #[test]
    fn printing_and_parsing_gives_the_same_table(table in table()) {
        let (parsed, diagnostics) = parse(&print(&table), Strict);
        prop_assert!(diagnostics.is_empty(), "{diagnostics}");
        prop_assert_eq!(without_positions(parsed), table);
    }

    #[test]
    fn formatting_keeps_meaning_and_remarks_and_then_rests(
        start in select(&["0:", "Title\nif PAT then goto 0"][..]),
        lines in vec(select(LINES), 0..10),
    ) {
        let text = format!("{start}\n{}", lines.join("\n"));
        let Ok(formatted) = format(&Source::new("b_demo", &text), &dialect(Lenient), |_| {}) else { return Ok(()) };
        prop_assert_eq!(understood(&formatted, Lenient), understood(&text, Lenient));
        for remark in ["Title", "one", "// t", "// p", "// a", "// c", "# c", "REM", "junk", "when"] {
            prop_assert_eq!(formatted.matches(remark).count(), text.matches(remark).count());
        }
        prop_assert_eq!(format(&Source::new("b_demo", &formatted), &dialect(Lenient), |_| {}), Ok(formatted));
    }

    #[test]
    fn any_line_is_read_or_refused_at_a_place_in_it(
        line in r"(if |then |play |goto |and |State |[\[\]();%#:/<=.→é\u{a0}0-9A ]){0,14}",
    ) {
        for diagnostic in parse(&format!("0:\n{line}"), Strict).1.iter() {
            let span = diagnostic.span().unwrap();
            prop_assert!(span.line == 2 && span.column + span.width <= line.chars().count() as u32 + 1);
            prop_assert!(diagnostic.to_string().contains("b_demo:2:"));
        }
    }
}

#[test]
fn an_empty_named_state_is_not_printed_where_it_would_be_a_title() {
    let printed = understood("State idle:\n if PAT then\n [50%] goto ?\nState 0:", Lenient);
    assert_eq!(printed, "State 0:\n\nState idle:\n");
    assert_eq!(understood(&printed, Strict), printed);
}
