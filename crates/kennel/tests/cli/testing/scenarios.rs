use super::{DEMO, TRICK, scenario, whole_dog};
use crate::sandbox::Sandbox;

#[test]
fn each_expectation_can_hold_and_can_fail() {
    for (steps, right, wrong, found) in [
        ("HIT", "state 50", "state 0", "b_demo is in state 50"),
        ("HIT\nwait 2s", "state 0", "not state 0", "is in state 0"),
        ("HIT\nnext", "state 0", "state 50", "at tick 20"),
        ("HIT", "action startle", "action WAG", "the dog played STARTLE"),
        ("HIT", "no action WAG", "no action", "STARTLE"),
        ("LOUD", "no action", "action", "nothing was played"),
        ("HIT\nexpect STARTLE\nLOUD", "no STARTLE", "STARTLE", "nothing was played"),
        (
            "repeat 2\nrepeat 2 times\nPAT\nend\nend",
            "WAG 3 times",
            "W* at least 4 times",
            "3 times",
        ),
        ("5 PAT\nuntil 34", "state 11", "YAWN", "nothing"),
        ("set joy=80", "mood joy=80", "mood joy < 80", "it is 80"),
    ] {
        scenario(DEMO, &format!("{steps}\nexpect {right}")).exits(0);
        scenario(DEMO, &format!("{steps}\nexpect {wrong}")).exits(1).prints(found);
    }
}

#[test]
fn a_choice_can_be_forced_and_praised() {
    let praise = "force 2\nSCMD_GO\nexpect SPIN\nforce bow\nafter SCMD_GO, BOW\nPAT\n";
    scenario(TRICK, &format!("seeds 30\n{praise}expect weight BOW > 50\nexpect weight SPIN < 50%"))
        .exits(0);
    let frozen = scenario(TRICK, &format!("no-learning\n{praise}expect weight BOW > 50"));
    frozen.exits(1).prints("the weight is 50%");
    scenario(TRICK, "force 3\nSCMD_GO\nexpect state 0")
        .exits(1)
        .prints("b_demo:2, among `play BOW");
    scenario(TRICK, "force BOW\nexpect state 0").exits(1).prints("no choice comes");
}

#[test]
fn a_weight_must_be_that_of_one_arc() {
    let twice = format!(
        "{TRICK}{}",
        TRICK.replace("State 0", "State 1").replace("[50%] play B", "[30%] play B")
    );
    scenario(&twice, "expect weight BOW = 30")
        .exits(1)
        .prints("`in b_demo state 1 if SCMD_GO goto 0`");
    scenario(&twice, "expect weight BOW in b_demo state 1 if SCMD_GO goto 0 = 30").exits(0);
}

#[test]
fn a_whole_dog_has_counters_modes_and_a_personality() {
    let steps = "personality baby\nLIFT\nwait 2s\n";
    let right = ["counter g_lift = 1", "personality BABY", "mode limp", "state 10 in b_mode"];
    whole_dog(&format!("{steps}expect {}", right.join("\nexpect "))).exits(0);
    for (wrong, found) in [
        ("counter G_LIFT > 1", "it is 1"),
        ("personality newborn", "the personality is baby"),
        ("state 10", "must name one file"),
    ] {
        whole_dog(&format!("{steps}expect {wrong}")).exits(1).prints(found);
    }
    scenario(DEMO, "expect not personality baby").exits(1).prints("a bare behavior file has no");
    whole_dog("personality bayb\nexpect state 0").exits(1).prints("a.scenario:1");
}

#[test]
fn a_saved_dog_runs_and_is_not_written() {
    let sandbox = Sandbox::new();
    sandbox.run("dog new rex.dog --personality baby").exits(0);
    sandbox.run("dog set rex.dog G_LIFT=4").exits(0);
    let before = sandbox.read("rex.dog");
    sandbox.write(
        "a.scenario",
        "dog rex.dog\noff 8h\nseeds 3\nafter 1, BOOT_CHIME\nafter LIFT, counter G_LIFT = 5",
    );
    sandbox.run("test .").exits(0);
    assert_eq!(sandbox.read("rex.dog"), before);
}

/// Pastes a failure's command into a shell, and returns the debugger's records.
#[cfg(unix)]
fn reproduce(sandbox: &Sandbox, path: &str) -> (serde_json::Value, Vec<serde_json::Value>) {
    let mut test = sandbox.command(&format!("test {path} --format json"));
    let failure = test.env("TMPDIR", sandbox.path("")).output().unwrap().stdout;
    let failure: serde_json::Value =
        serde_json::from_slice(failure.split(|&it| it == b'\n').next().unwrap()).unwrap();
    let programs = std::path::Path::new(env!("CARGO_BIN_EXE_kennel")).parent().unwrap();
    let mut shell = std::process::Command::new("/bin/sh");
    shell.arg("-c").arg(format!("{} --format json", failure["reproduce"].as_str().unwrap()));
    let output = shell.env("PATH", programs).current_dir(sandbox.path("")).output().unwrap();
    assert!(output.status.success(), "{failure}\n{output:?}");
    let records = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    (failure, records.map(Result::unwrap).collect())
}

#[test]
#[cfg(unix)]
fn a_failure_names_its_seed_and_a_command_that_reproduces_it() {
    let rare = "State 0:\n if system(3) then\n  [97%] goto 0\n  [3%] goto 7\n if LOUD then\n  [50%] goto 0\n  [50%] goto 0\nState 7:\n";
    let start = "behavior \"../it's $odd/b_rare\"\nbind system(3)=BALL\nseed 100\nseeds 200\n";
    for steps in [
        "force 2\nLOUD\nwait 7\nBALL size=3\nwait 2",
        "log day.log\nLOUD\nnext\nBALL\nuntil 9",
        "random 30 events over 9 from LOUD, LOUD, LOUD, BALL",
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("it's $odd/b_rare", rare).write("tests/day.log", "0 LOUD\n3 LOUD\n8 LOUD\n");
        sandbox.write("tests/a.scenario", format!("{start}{steps}\nexpect state 0"));
        let (failure, records) = reproduce(&sandbox, "tests");
        let at = records.iter().rfind(|record| record["type"] == "where").unwrap();
        assert_eq!((&at["tick"], &at["states"]["b_rare"]), (&9.into(), &7.into()), "{failure}");
        assert!((100..300).contains(&failure["seed"].as_u64().unwrap()));
        assert_eq!(records[0]["seed"], failure["seed"]);
    }
}

#[test]
#[cfg(unix)]
fn a_whole_dogs_failure_is_reproduced_too() {
    let sandbox = Sandbox::new();
    let text = "model ers-210\npersonality adult-2\nset joy=90\nseed 5\nrandom 40 events over 5m\nexpect mood joy > 100";
    let (failure, records) = reproduce(sandbox.write("a.scenario", text), "a.scenario");
    let last = &records.iter().rfind(|record| record["type"] == "stop").unwrap()["last"];
    let (report, place) = (
        failure["report"].as_str().unwrap(),
        format!("{}:{}", last["file"].as_str().unwrap(), last["line"]),
    );
    let shown = report.lines().rfind(|line| line.contains(" b_") && line.contains("tick")).unwrap();
    assert!(
        shown.contains(&place) && shown.contains(&format!("tick {} ", last["tick"])),
        "{last}\n{report}"
    );
}

#[test]
fn tests_in_one_file_share_its_start_and_nothing_else() {
    let ran = scenario(
        DEMO,
        "PAT\ntest one\nafter HIT, state 11\nwait 1m\ntest two\nafter PAT, WAG\ntest three\nLOUD\nexpect state 0",
    );
    ran.exits(1).prints("a.scenario::two ... ok").prints("2 passed; 1 failed");
    whole_dog("model ers-210\nevery personality\nexpect personality adult-*")
        .exits(1)
        .prints("4 passed");
}

#[test]
fn doubtful_names_are_pointed_out() {
    let ran = scenario(DEMO, "PATT\nexpect no action WAGG").exits(0);
    ran.prints("line 2: no file waits for PATT; did you mean `PAT`?").prints("did you mean `WAG`?");
    let ran = scenario("if SCMD_TRICK then goto 0", "SCMD_TRIK\nexpect not state 7").exits(0);
    ran.prints("did you mean `SCMD_TRICK`?").prints("has no state 7");

    let sandbox = Sandbox::new();
    sandbox.write("b_demo", DEMO).write("run.log", "5 PAT\n");
    sandbox.write("a.scenario", "behavior b_demo\nlog run.log\nexpect no action WAG");
    sandbox.run("test a.scenario").exits(1).prints("the log is not played");
}

#[test]
fn faults_are_named_with_their_place() {
    for (lines, said) in [
        ("PAT", "has no expectation"),
        ("test a\nexpect state 0\ntest b\nPAT", "a.scenario:4:1"),
        ("expcet WAG", "did you mean `expect`?"),
        ("expect sate 3", "did you mean `expect state`?"),
        ("expect G_BALL > 3", "did you mean `expect counter G_BALL`?"),
        ("wait 1.5", "a decimal needs a unit"),
        ("expect state 0 or 1", "a.scenario:2:16"),
        ("expect WAG 150%", "at most 100%"),
        ("expect WAG 1,000 times", "not understood"),
        ("repeat 2\nexpect state 0", "has no `end`"),
        ("PAT\nseed 3", "comes too late"),
        ("personality baby", "cannot go with `behavior` on line 1"),
        ("wait 10\n5 PAT\nexpect state 0", "10 has been reached"),
        ("seeds 2\nexpect trace", "a trace is of one seed"),
        ("log gone.log\nexpect state 0", "a.scenario:2:1"),
        ("scenario 2\nwhatever it may hold", "this scenario has format 2"),
    ] {
        scenario(DEMO, lines).exits(1).prints(said);
    }
}

#[test]
fn limits_are_refused_by_name() {
    for (lines, said) in [
        ("repeat 1000000\nrepeat 1000000\nPAT\nend\nend".to_owned(), "limit of 1000000 steps"),
        ("repeat 2\n".repeat(17), "limit of 16 nested repeats"),
        ("seeds 1000001".to_owned(), "limit of 1000000 seeds"),
        ("seeds 1000\nwait 30d\nexpect state 0".to_owned(), "limit of 10 years"),
        ("x".repeat(70_000), "limit of 64 KiB"),
        ("#\n".repeat(9 << 20), "limit of 16 MiB"),
        ("wait a bit\n".repeat(500), "... and 450 more errors"),
    ] {
        scenario(DEMO, &lines).exits(1).prints(said);
    }
}

#[test]
fn a_scenario_reads_the_same_however_it_was_saved() {
    let text = "behavior Dumps\\b_trick # für Müllers Hündin\nafter scmd_go, bow 50,5% ± 1\nwait 1.5s\nexpect mood joy >= 0\n";
    let wide = "\u{feff}"
        .encode_utf16()
        .chain(text.replace('\n', "\r\n").encode_utf16().collect::<Vec<_>>());
    for bytes in [
        wide.flat_map(u16::to_le_bytes).collect(),
        text.chars().map(|c| c as u8).collect(),
        text.to_uppercase().replace('\n', "\r").replace(' ', "\u{a0}\t").into_bytes(),
        format!("{}\u{1a}", text.replace(" ± ", "+-").trim_end()).into_bytes(),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("dumps/b_trick", TRICK).write("A.SCENARIO", bytes);
        sandbox.run("test A.SCENARIO").exits(0).prints("line 2: exactly 50%");
    }
}

#[test]
fn a_saved_session_tells_like_names_apart() {
    let sandbox = Sandbox::new();
    let behavior = "if PAT then play WALK; goto 0\nif HIT then play walk; goto 0\n\
                    if LOUD then play WALK(1, 2); goto 0\nif JAM then play #5%; goto 0";
    sandbox.write("b_demo", behavior);
    sandbox.pipe("step --behavior b_demo", "PAT\nHIT\nLOUD\nJAM\nsave a.scenario\n").exits(0);
    sandbox.run("test a.scenario").exits(0);
}

#[test]
fn a_weight_can_be_picked_by_its_guard() {
    let choice = |guard, first| {
        format!("if BALL{guard} then\n [{first}%] play KICK; goto 0\n [{}%] goto 0\n", 100 - first)
    };
    let behavior =
        [choice(" and size > 300", 10), choice(" and not SIT", 20), choice("", 30)].concat();
    let lines = "expect weight KICK if BALL and size>300.0 = 10\n\
                 expect weight KICK if BALL and not sit > 19\n\
                 expect weight KICK if BALL goto 0 = 30";
    scenario(&behavior, lines).exits(0);
    scenario(&behavior, "expect weight KICK = 10")
        .exits(1)
        .prints("if BALL and size > 300 goto 0`");
}

#[test]
fn a_certainty_that_needs_sampling_fails_with_advice() {
    for claim in ["state 0 100%", "state 1 0%", "state 0 >= 100%"] {
        scenario(TRICK, &format!("random 3 events over 1s\nexpect {claim}"))
            .exits(1)
            .prints("can never prove")
            .prints("add `seeds 1000`");
    }
    scenario(TRICK, "random 3 events over 1s\nexpect state 0 100% ± 5").exits(0);
}
