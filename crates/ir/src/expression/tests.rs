use super::*;
use crate::Condition;

struct HasX;

impl Scope for HasX {
    fn declares(&self, word: &str) -> bool {
        ["x", "x-ray", "step-count"].contains(&word)
    }
}

#[test]
fn arithmetic_goes_by_the_usual_rules() {
    for (text, canonical, expected) in [
        ("1+2*X", "1 + 2 * x", Some(7.0)),
        ("(1+2)*x", "(1 + 2) * x", Some(9.0)),
        ("10-x-1", "10 - x - 1", Some(6.0)),
        ("10-(x-1)", "10 - (x - 1)", Some(8.0)),
        ("12/x/2", "12 / x / 2", Some(2.0)),
        ("-x*-1e-1", "-x * -0.1", Some(3.0 * 0.1)),
        ("x-ray", "x-ray", None),
        ("x-ray-1", "x-ray - 1", None),
        ("x-ray- 1", "x-ray - 1", None),
        ("x-step-count-x-ray-(1)", "x - step-count - x-ray - 1", None),
        ("1/(1/(x-3))", "1 / (1 / (x - 3))", None),
    ] {
        let formula = Syntax::read_all(text, &HasX).unwrap().formula().unwrap();
        let value = formula.value(&|word| (word.to_string() == "x").then_some(3.0));
        assert_eq!((formula.name(), value), (canonical, expected));
    }
}

#[test]
fn a_condition_reads_back_from_its_canonical_text() {
    for (text, canonical, triggers) in [
        ("pat OR door (open)", "PAT or DOOR(OPEN)", 2),
        ("(PAT or WORD_*)and not DAY", "(PAT or WORD_*) and not DAY", 2),
        ("PAT and (x>1 or DAY and y==2)", "PAT and (x > 1 or DAY and y = 2)", 1),
        ("PAT and not (DAY or x<y)", "PAT and not (DAY or x < y)", 1),
        ("(x<1 and DAY) and y>2", "x < 1 and DAY and y > 2", 1),
        ("BUMP or x<1 and y<1", "BUMP or x < 1 and y < 1", 2),
        ("7 and not<3", "7 and not < 3", 1),
    ] {
        let condition: Condition = text.parse().unwrap();
        assert_eq!((&*condition.to_string(), condition.triggers().count()), (canonical, triggers));
        assert_eq!(canonical.parse(), Ok(condition));
    }
}

#[test]
fn a_name_may_look_like_any_part_of_the_grammar() {
    let names = ["AND", "OR", "NOT", "AND-Y", "ON/OFF", "7", "-X"];
    let negated = names.map(|name| format!("not {name}"));
    let guards = names.into_iter().chain(negated.iter().map(String::as_str));
    let guards = Vec::from_iter(guards.chain(["and > 1", "or = 2", "not < 3"]));
    let triggers = names.into_iter().chain(["AND(X)", "NOT(X)", "ON/OFF(X)"]);
    for (trigger, first) in triggers.flat_map(|name| guards.iter().map(move |guard| (name, guard)))
    {
        for guards in [&[][..], &[first], &[first, &"AND"], &[&"DAY", first]] {
            let text = guards.iter().fold(trigger.to_owned(), |text, guard| text + " and " + guard);
            let condition: Condition = text.parse().expect(&text);
            assert_eq!((condition.trigger.name(), condition.guards.len()), (trigger, guards.len()));
            assert_eq!(condition.to_string(), text);
            assert_eq!(Syntax::read(&format!("{text} then"), &AnyPet).unwrap().rest, "then");
        }
        assert_eq!(first.parse::<crate::Guard>().unwrap().to_string(), *first);
    }
}

#[test]
fn what_has_no_one_meaning_is_refused() {
    use ExpressionProblem::*;
    let deep = format!("PAT and {}DAY", "not ".repeat(MAX_NESTING + 1));
    for (text, problem) in [
        ("PAT or HIT and DAY", Ambiguous),
        ("PAT and x + 1", NoGuard),
        ("PAT and (x < 1) + 2 > 0", NoNumber),
        ("PAT and x > 1e999", NoNumber),
        ("PAT and 1 < x < 3", NoEnd),
        ("PAT and (x > 1", Unclosed),
        ("not DAY", NoTrigger),
        (&deep, TooDeep),
    ] {
        let read = Syntax::read_all(text, &AnyPet).and_then(|syntax| syntax.condition(&AnyPet));
        assert_eq!(read.unwrap_err().problem, problem, "{text}");
    }
}
