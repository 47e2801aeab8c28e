//! No flag that names an output can destroy what a user made.

use std::fs::File;

use crate::sandbox::Sandbox;

const DUMP: &str =
    "State 0:\n  if SCMD_GO then\n    [50%] play A; goto 0\n    [50%] play B; goto 0\n";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("b_demo", DUMP).write("run.log", "0 SCMD_GO\n10 PAT\n");
    sandbox
}

#[test]
fn no_output_replaces_a_dog_a_scenario_or_another_kind_of_file() {
    let sandbox = sandbox();
    sandbox.write("B_OTHER.TXT", DUMP).write("a.scenario", "# mine").write("pack.toml", "# mine");
    sandbox.run("dog new rex.dog").exits(0);
    sandbox.run("dog new rex").exits(0);
    for call in [
        "replay run.log --behavior b_demo --learned-out",
        "report run.log --behavior b_demo -o",
        "export b_demo --to dot -o",
        "test b_demo --junit",
        "test b_demo --lcov",
        "raise --owner active --log-out",
        "raise --owner active --report",
        "plan baby --log-out",
        "live --behavior b_demo --record",
    ] {
        for file in ["rex.dog", "rex", "a.scenario", "pack.toml", "B_OTHER.TXT"] {
            if !(call.ends_with("--learned-out") && file == "B_OTHER.TXT") {
                let before = sandbox.read(file);
                sandbox.run(&format!("{call} {file}")).exits(2).says("would be overwritten");
                assert_eq!(sandbox.read(file), before, "{call}");
            }
        }
    }
    sandbox.run("replay run.log --behavior b_demo --learned-out ./run.log").exits(2);
    assert_eq!(sandbox.read("run.log"), "0 SCMD_GO\n10 PAT\n");
}

#[test]
fn an_output_replaces_its_own_earlier_self() {
    let sandbox = sandbox();
    for _ in 0..2 {
        sandbox.run("test b_demo --bless --junit b_demo.xml --lcov b_demo.info").exits(0);
        sandbox.run("replay run.log --behavior b_demo --learned-out b_demo").exits(0);
    }
    assert!(sandbox.read("b_demo").contains("[50%->"));
}

#[test]
fn a_dump_is_kept_before_its_learned_weights_are_replaced() {
    let sandbox = sandbox();
    let other_dog = DUMP.replacen("[50%]", "[50%->90%]", 1).replacen("[50%]", "[50%->10%]", 1);
    sandbox.write("b_fido", &other_dog).write("b_plain", DUMP);
    let call = "replay run.log --behavior b_demo --learned-out";
    sandbox.run(&format!("{call} b_fido")).exits(0).says("is kept as b_fido.bak");
    assert_eq!(sandbox.read("b_fido.bak"), other_dog);
    for unharmed in ["b_fido", "b_plain"] {
        assert!(!sandbox.run(&format!("{call} {unharmed}")).exits(0).stderr.contains("kept"));
    }
}

#[test]
fn a_folder_of_learned_weights_is_a_pack_with_no_file_of_ours() {
    let sandbox = sandbox();
    sandbox.write("own/b_at_c2", DUMP).write("seen.log", "1 STROKED\n1 play PURR\n");
    sandbox.run("replay run.log --pack own --set stand_ins=true --learned-out out").exits(0);
    assert_eq!(std::fs::read_dir(sandbox.path("out")).unwrap().count(), 1);
    sandbox.run("replay run.log --learned-out own").exits(2).says("dumps of your own");
    for _ in 0..2 {
        sandbox.run("replay run.log --learned-out ours").exits(0);
    }

    sandbox.run("pack new cat --from cat").exits(0);
    sandbox.run("replay --pack cat --learned-out trained").exits(0);
    sandbox.run("check trained").exits(0);
    assert_eq!(sandbox.read("trained/pictures/sit.svg"), sandbox.read("cat/pictures/sit.svg"));
    for folder in ["trained", "fitted"] {
        let outputs = format!("--learned-out {folder} --manifest-out {folder}/pack.toml");
        sandbox.run(&format!("fit seen.log --pack cat {outputs}")).exits(0);
        sandbox.run(&format!("check {folder}")).exits(0).prints("4 files");
    }
}

#[test]
fn the_debugger_saves_only_over_what_it_saved() {
    let sandbox = sandbox();
    sandbox.write("mine.scenario", "# mine").write("mine.log", "# mine");
    for name in ["mine.scenario", "mine.log"] {
        let saved = name.replace("mine", "saved");
        let commands = format!("SCMD_GO\nsave {name}\nsave {saved}\nPAT\nsave {saved}\n");
        sandbox.pipe("step --behavior b_demo", commands).says("was not saved by the debugger");
        assert_eq!(sandbox.read(name), "# mine");
        assert!(sandbox.read(&saved).contains("0 PAT"));
    }
}

#[test]
fn learned_weights_go_to_the_text_dumps_that_a_folder_has() {
    let sandbox = sandbox();
    let binary = "\0\u{1}\0\0\u{2}\u{3}\0\0\0\u{4}\0";
    sandbox.write("own/B_AT.TXT", DUMP).write("own/b_at", binary).write("stick/b_at", binary);
    let call = "replay run.log --personality rumble-child --pack own --learned-out";
    for (folder, text) in [("own", "B_AT.TXT"), ("stick", "b_at.txt")] {
        sandbox.run(&format!("{call} {folder}")).exits(0);
        assert_eq!(sandbox.read(&format!("{folder}/b_at")), binary);
        assert!(sandbox.read(&format!("{folder}/{text}")).contains("if SCMD_GO then"));
        sandbox.run(&format!("replay --personality rumble-child --pack {folder}")).exits(0);
    }
}

/// Each command that writes a file, without the file's name.
const WRITERS: [&str; 11] = [
    "report run.log --behavior b_demo -o",
    "export b_demo --to dot -o",
    "export b_demo --to mermaid -o",
    "export b_demo --to svg -o",
    "export b_demo --to prism -o",
    "test b_demo --bless --junit",
    "test b_demo --bless --lcov",
    "plan baby --seeds 1 --log-out",
    "raise --owner active --personality rumble-dog --log-out",
    "raise --owner active --personality rumble-dog --report",
    "replay run.log --behavior b_demo --learned-out",
];

#[test]
fn any_other_file_is_kept_as_a_backup_and_an_earlier_output_is_not() {
    for call in WRITERS {
        let sandbox = sandbox();
        sandbox.write("out", "5 PAT\n").write("out.bak", "older");
        sandbox.run(&format!("{call} out")).exits(0).says("is kept as out.2.bak");
        assert_eq!([sandbox.read("out.bak"), sandbox.read("out.2.bak")], ["older", "5 PAT\n"]);
        sandbox.run(&format!("{call} out")).exits(0);
        assert!(!sandbox.path("out.3.bak").exists(), "{call}");
    }
    let sandbox = sandbox();
    sandbox.write("pages/kennel.1", "mine");
    sandbox.run("man pages").exits(0).says("kennel.1.bak");
    assert_eq!(sandbox.run("man pages").exits(0).stderr, "");
}

#[test]
fn an_output_of_another_kind_and_every_recording_are_kept() {
    let sandbox = sandbox();
    sandbox.run("export b_demo --to dot -o out").exits(0);
    sandbox.run("export b_demo --to svg -o out").exits(0).says("out.bak");
    for event in ["PAT\n", "HIT\n", "LOUD\n"] {
        sandbox.pipe("live --behavior b_demo --record a.log", event).exits(0);
    }
    assert!(
        sandbox.read("a.log.bak").contains("PAT") && sandbox.read("a.log.2.bak").contains("HIT")
    );
}

#[test]
fn a_dump_is_our_output_only_if_it_differs_in_learned_weights_alone() {
    let sandbox = sandbox();
    let call = "replay run.log --pack own --learned-out mine";
    sandbox.write("mine/b_at_c2", DUMP).write("own/b_at_c2", "if PAT then play WAG; goto 0");
    sandbox.run(call).exits(0).says("b_at_c2.bak");
    assert_eq!(sandbox.read("mine/b_at_c2.bak"), DUMP);
    assert!(!sandbox.run(&format!("{call} --seed 3")).exits(0).stderr.contains(".bak"));

    let commented = sandbox.read("mine/b_at_c2") + "// my note\n";
    sandbox.write("mine/b_at_c2", &commented);
    sandbox.run(call).exits(0);
    assert_eq!(sandbox.read("mine/b_at_c2.2.bak"), commented);
}

#[test]
fn no_output_replaces_what_its_command_reads_or_writes() {
    let sandbox = sandbox();
    sandbox.write("map.txt", "head=PAT\n").write("own/b_at.dump", DUMP);
    sandbox.write("a.scenario", "behavior b_demo\nlog run.log\nwait 2s\nexpect state 0\n");
    let golden = "goldens/b_demo.golden";
    sandbox.run(&format!("test b_demo --bless --junit {golden}")).exits(2).says("another output");
    for (call, file) in [
        ("report run.log --behavior b_demo --map map.txt -o", "map.txt"),
        ("replay run.log --behavior b_demo --map map.txt --learned-out", "map.txt"),
        ("report --pack own -o", "own/b_at.dump"),
        ("test a.scenario --junit", "run.log"),
        ("test b_demo --lcov", golden),
    ] {
        let before = sandbox.read(file);
        sandbox.run(&format!("{call} ./{file}")).exits(2).says("is an input");
        assert_eq!(sandbox.read(file), before, "{call}");
    }
    for call in ["test b_demo --junit x --lcov ./x", "raise --owner active --report x --log-out x"]
    {
        sandbox.run(call).exits(2).says("another output");
        assert!(!sandbox.path("x").exists());
    }
    let mut piped = sandbox.command("report - --behavior b_demo -o run.log");
    let ran = piped.stdin(File::open(sandbox.path("run.log")).unwrap()).output().unwrap();
    assert_eq!(ran.status.code(), Some(2));
}

#[cfg(unix)]
#[test]
fn standard_output_is_appended_to_under_any_name() {
    let sandbox = sandbox();
    for call in ["export b_demo --to dot -o /dev/stdout", "report --behavior b_demo -o /dev/fd/1"] {
        sandbox.write("all.txt", "earlier\n");
        let file = File::options().append(true).open(sandbox.path("all.txt")).unwrap();
        assert!(sandbox.command(call).stdout(file).output().unwrap().status.success());
        assert_eq!(sandbox.read("all.txt"), format!("earlier\n{}", sandbox.run(call).stdout));
    }
}

#[test]
fn a_dog_that_cannot_be_written_is_refused_at_the_start() {
    let sandbox = sandbox();
    sandbox.run("dog new rex.dog").exits(0);
    let mut permissions = sandbox.path("rex.dog").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(sandbox.path("rex.dog"), permissions).unwrap();
    let ran = sandbox.pipe("live --dog rex.dog --save", "PAT\n").exits(2).says("read-only");
    assert_eq!(ran.stdout, "");
}

#[test]
fn a_save_clears_stale_drafts_and_keeps_the_owner() {
    let sandbox = sandbox();
    sandbox.run("dog new rex.dog").exits(0);
    sandbox.write(".kennel-old123.tmp", "half").write(".kennel-new123.tmp", "half");
    let stale = File::options().write(true).open(sandbox.path(".kennel-old123.tmp")).unwrap();
    stale.set_modified(std::time::UNIX_EPOCH).unwrap();
    // Only root can do this. For anyone else, the owner to keep is themselves.
    #[cfg(unix)]
    let _ = std::os::unix::fs::chown(sandbox.path("rex.dog"), Some(1234), Some(4321));
    let before = sandbox.path("rex.dog").metadata().unwrap();

    sandbox.run("dog set rex.dog joy=5").exits(0);
    assert!(!sandbox.path(".kennel-old123.tmp").exists());
    assert!(sandbox.path(".kennel-new123.tmp").exists());
    let after = sandbox.path("rex.dog").metadata().unwrap();
    assert_eq!(after.permissions(), before.permissions());
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        assert_eq!((after.uid(), after.gid()), (before.uid(), before.gid()));
    }
}

#[test]
fn a_recording_names_the_command_that_replays_it() {
    let sandbox = sandbox();
    sandbox.run("dog new rex.dog").exits(0);
    sandbox.pipe("live --dog rex.dog --save --lenient --seed 4 --record a.log", "PAT\n").exits(0);
    let command = "for: kennel replay a.log --dog a.log.dog --seed 4 --lenient\n";
    assert!(sandbox.read("a.log").contains(command), "{}", sandbox.read("a.log"));
}

#[test]
fn blessing_keeps_a_file_that_is_no_golden_of_ours() {
    let sandbox = sandbox();
    sandbox.write("goldens/b_demo.golden", "another tool's");
    sandbox.run("test b_demo --bless").exits(0).prints("b_demo.golden.bak");
    assert_eq!(sandbox.read("goldens/b_demo.golden.bak"), "another tool's");
}
