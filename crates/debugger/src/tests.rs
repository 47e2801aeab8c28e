use kennel_dog::MemoryFiles;
use kennel_ir::Tick;
use kennel_session::RunSpec;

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
        kennel_testing::Suite::find(files, &[path], Default::default()).unwrap().run(|_| {});
    assert_eq!(report.outcomes[0].problem(), None);
}

#[test]
fn why_gives_the_numbers_of_formulas_and_sets() {
    let manifest = "format = 3\nname = 'p'\nstandalone = true\npersonalities.p.files = ['b_p']
        events.GO.fields = ['n']\nvalues = { x = {}, y = { start = 2 } }";
    let behavior = "if GO and (x + n > 9 or y < 0) then stay\nif GO and n / x > 1 then stay
        if GO then set x = x + n * y; set y = 1 / (x - 6); continue\nif x > 7 then play UP; stay";
    let files = MemoryFiles::from_iter([("p/pack.toml", manifest), ("p/b_p", behavior)]);
    let spec = RunSpec { pack: Some("p".into()), ..RunSpec::default() };
    let (mut debugger, _) = Debugger::open(spec, &files).unwrap();
    let mut why_after = |command| {
        debugger.execute(command, &files, &mut |_, _| {}).unwrap();
        let lines = debugger.execute("why", &files, &mut |_, _| {}).unwrap().lines;
        String::from_iter(lines.into_iter().map(|line| line.text + "\n"))
    };
    let said = why_after("GO n=3");
    for part in [
        "`(x + n > 9 or y < 0)` failed, as x is 0, n is 3 and y is 2",
        "`n / x > 1` gave no finite number, as n is 3 and x is 0",
        "continuing in state 0",
        "It sets x from 0 to 6.",
        "no finite number for y",
    ] {
        assert!(said.contains(part), "{said}");
    }
    let said = why_after("GO n=1");
    assert!(said.contains("matches, as x is 8"), "{said}");
}

const TWO_CHOICES: &str = "if PAT then\n [99%] play WAG; goto 0\n [1%] play BOW; goto 0
if HIT then\n [99%] play WHINE; goto 0\n [1%] if joy > 90 then play GRIN; goto 0\n [1%] play BARK; goto 1
State 1:\n if LOUD then goto 0\nState *:\n if BALL then play KICK; stay\n";

/// Runs commands beside a log. Returns the actions played, and all that the last command said.
fn play(log: &str, commands: &str) -> (String, String, Debugger) {
    let files = MemoryFiles::from_iter([("b_demo", TWO_CHOICES), ("day.log", log)]);
    let spec = RunSpec {
        behavior: Some("b_demo".into()),
        logs: vec!["day.log".into()],
        ..RunSpec::default()
    };
    let (mut debugger, _) = Debugger::open(spec, &files).unwrap();
    let (mut played, mut said) = (Vec::new(), String::new());
    for line in commands.split("; ") {
        let reply = debugger.execute(line, &files, &mut |step, _| {
            if let kennel_ir::StepKind::Transition(transition) = &step.kind {
                played.extend(transition.action.map(|action| action.name()));
            }
        });
        let reply = reply.unwrap();
        let lines = Vec::from_iter(reply.lines.into_iter().map(|line| line.text));
        said = format!("{}{}\n{}", reply.warnings, reply.notes.join("\n"), lines.join("\n"));
        if let Effect::Write { path, text, .. } = reply.effect {
            let mut files = files.clone();
            files.insert(&path, text);
            let suite = kennel_testing::Suite::find(files, &[path], Default::default()).unwrap();
            assert_eq!(suite.run(|_| {}).outcomes[0].problem(), None);
        }
    }
    (played.join(" "), said, debugger)
}

#[test]
fn a_named_arc_waits_for_its_own_choice_and_for_its_guard() {
    let commands = "force line 6; PAT; HIT; set joy=100; PAT; HIT; HIT; save a.scenario";
    assert_eq!(play("0 CLICK", commands).0, "WAG WHINE WAG GRIN WHINE");
    assert_eq!(play("0 CLICK", "force 2 line b_demo:1; HIT; PAT; PAT").0, "WHINE BOW WAG");
    assert_eq!(play("0 CLICK", "force line 3; force nothing; PAT").0, "WAG");
}

#[test]
fn a_force_that_never_applied_is_named() {
    assert!(play("0 CLICK", "force line 3; force 1").1.contains("BOW at b_demo:3, which never"));
    assert!(
        play("5 HIT", "force line 3; continue")
            .1
            .contains("BOW at b_demo:3 is forced, and has not")
    );
}

#[test]
fn follow_takes_the_way_and_drops_only_the_events_in_between() {
    let (played, said, debugger) = play("0 PAT\n900 BALL", "find action BARK; follow");
    assert_eq!(played, "BARK");
    assert!(said.contains("were dropped"), "{said}");
    assert_eq!(debugger.history().next_input(), Some(Tick(900)));
}

#[test]
fn a_breakpoint_on_the_shared_state_is_hit_by_its_patterns() {
    let (played, said, _) = play("1 PAT\n2 BALL\n3 PAT", "break state *; continue");
    assert_eq!(played, "WAG KICK");
    assert!(said.contains("Breakpoint 1 hit: state *"), "{said}");
}

#[test]
fn a_scenario_leaves_out_the_orders_that_the_dog_ignored() {
    let log = "1 [set state=99]\n2 PAT\n3 [set eggs=4]\n4 [set joy=95]\n5 PAT";
    assert_eq!(play(log, "continue; save a.scenario").0, "WAG WAG");
}

#[test]
fn another_debugger_takes_up_the_inputs_the_position_and_the_breakpoints() {
    let commands =
        "break action KICK; break state 1; disable 1; tick 3; force BOW; PAT; tick 9; BALL; seek 4";
    let (_, _, first) = play("1 PAT\n20 PAT", commands);
    let (_, _, mut second) = play("1 PAT\n20 PAT", "where");
    let stored = serde_json::to_string(&first.session()).unwrap();
    second.resume(serde_json::from_str(&stored).unwrap());
    assert_eq!(serde_json::to_string(&second.session()).unwrap(), stored);
    let actions = second.at_frontier(|history| history.summary().actions());
    let mut names = Vec::from_iter(actions.iter().map(|(action, _)| action.name()));
    names.sort_unstable();
    assert_eq!((names, second.history().dog().now()), (vec!["BOW", "KICK", "WAG"], Tick(4)));
}

#[test]
fn every_command_that_help_lists_is_read() {
    for topic in crate::help::TOPICS {
        let (mut debugger, files) = session("tick");
        let error = debugger.execute(topic.name, &files, &mut |_, _| {}).err();
        assert!(error.is_none_or(|error| !error.to_string().contains("neither")), "{}", topic.name);
    }
}
