//! Tests that never touch the disk.

use kennel_dog::MemoryFiles;
use kennel_testing::{Config, Part, Suite, Verdict};

const GOLDEN: &str =
    "// kennel table golden, format 1\n\nState 0:\n if PAT then play WAG; goto 0\n";

fn run(behavior: &str, bless: bool) -> (Vec<String>, usize) {
    let files = MemoryFiles::from_iter([
        ("pet/b_demo", behavior),
        ("goldens/pet/b_demo.golden", GOLDEN),
        ("tests/day.log", "5 PAT\n"),
        ("tests/a.scenario", "behavior ../pet/b_demo\nlog day.log\nuntil end\nexpect WAG"),
    ]);
    let config = Config { coverage: true, bless, ..Config::default() };
    let report = Suite::find(files, &[".".into()], config).unwrap().run(|_| {});
    let outcomes = report.outcomes.iter().map(|outcome| {
        let is_blessed = outcome.verdict != Verdict::Passed && outcome.problem().is_none();
        let ok = if is_blessed {
            format!("ok, and {} to write", report.blessed.len())
        } else {
            "ok".into()
        };
        format!("{}: {}", outcome.name, outcome.problem().map_or(&*ok, |it| it.message()))
    });
    (outcomes.collect(), report.coverage.tally(Part::Arc).reached)
}

#[test]
fn scenarios_goldens_and_coverage_come_from_memory() {
    let (outcomes, reached) = run("if PAT then play WAG; goto 0", false);
    assert_eq!(outcomes, ["pet/b_demo: ok", "tests/a.scenario: ok"]);
    assert_eq!(reached, 1);
    let (outcomes, _) = run("if PAT then play BOW; goto 0", false);
    assert!(outcomes[0].ends_with("in meaning since goldens/pet/b_demo.golden"), "{outcomes:?}");
    assert!(outcomes[1].contains("does not hold at tick 5"), "{outcomes:?}");
}

#[test]
fn blessing_from_memory_hands_the_golden_back() {
    let (outcomes, _) = run("if PAT then play BOW; goto 0", true);
    assert_eq!(outcomes[0], "pet/b_demo: ok, and 1 to write");
}
