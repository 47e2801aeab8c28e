use kennel_dog::{MemoryFiles, RunSpec};
use kennel_ir::Tick;

use crate::{Debugger, Effect};

const DEMO: &str = "State idle:\n if PAT then play WAG; goto glad\nState glad:\n if DONE then play SIT; goto idle\n";

fn session(commands: &str) -> (Debugger, MemoryFiles) {
    let (files, mut spec) = (MemoryFiles::from_iter([("b_demo", DEMO)]), RunSpec::default());
    spec.behavior = Some("b_demo".into());
    let (mut debugger, _) = Debugger::open(spec, &files).unwrap();
    for line in commands.split("; ") {
        debugger.execute(line, &files, &mut |_, _| {}).unwrap();
    }
    (debugger, files)
}

#[test]
fn an_edit_returns_to_the_same_moment_and_finds_the_first_difference() {
    let rerun = |text: String| {
        let (mut debugger, mut files) = session("tick 5; PAT; tick 55");
        files.insert("b_demo", text);
        let result = debugger.rerun(debugger.spec().clone(), &files);
        assert_eq!(debugger.history().dog().now(), Tick(60));
        let difference = result.ok()?.1;
        Some(difference.map(|it| (it.tick.0, [it.before, it.after], it.place)))
    };
    let text = |it: &str| Some(format!("DONE  b_demo  glad -> idle  {it}"));
    assert_eq!(rerun(DEMO.replace("State glad", "State new:\nState glad")), Some(None));
    assert_eq!(
        rerun(DEMO.replace("SIT", "BOW")),
        Some(Some((25, [text("SIT"), text("BOW")], Some(("b_demo".into(), 4)))))
    );
    assert_eq!(rerun(DEMO.replace("DONE", "HIT")), Some(Some((25, [text("SIT"), None], None))));
    assert_eq!(rerun(DEMO.replace("goto idle", "goto")), None);
}

#[test]
fn save_hands_back_a_scenario_that_passes_from_memory() {
    let (mut debugger, mut files) = session("tick 5; PAT; tick 55");
    let reply = debugger.execute("save tests/a.scenario", &files, &mut |_, _| {}).unwrap();
    let Effect::Write { path, text, .. } = reply.effect else { panic!("nothing to write") };
    assert!(text.contains("behavior ../b_demo\n"), "{text}");
    files.insert(&path, text);
    let report =
        kennel_testing::Suite::find_in(files, &[path], Default::default()).unwrap().run(|_| {});
    assert_eq!(report.outcomes[0].problem(), None);
}
