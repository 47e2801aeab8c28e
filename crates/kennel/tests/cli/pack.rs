use serde_json::{Value, json};

use crate::sandbox::{Sandbox, project};

const CHILD: &str = "--personality rumble-child --pack dumps";

/// A folder in the published syntax alone.
fn with_dumps() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["B_AT_C2.TXT", "b_system", "b_zz_extra"] {
        sandbox.write(
            &format!("dumps/{name}"),
            std::fs::read(project("fixtures/dumps").join(name)).unwrap(),
        );
    }
    sandbox
}

fn exported() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("pack export pack").exits(0);
    sandbox
}

#[test]
fn a_folder_of_dumps_runs_as_it_is() {
    let sandbox = with_dumps();
    sandbox.write("run.log", "3 LOUD\n300 ON_STATION\n");
    let ran = sandbox
        .run(&format!("replay run.log {CHILD} --bind system(3)=DONE --format json"))
        .exits(0);
    let records = ran.says("has no file for b_mode").records();
    let end = records.last().unwrap();
    let files = Vec::from_iter(end["states"].as_object().unwrap().keys());
    assert_eq!(files, ["b_system", "b_at_c2", "b_zz_extra"]);
    assert!(end["actions"]["3ROAM_STD"].as_u64() > Some(1), "held levels are the default: {end}");
    assert_eq!(end["mode"], "station");
    let of_extra =
        records.iter().find(|it| it["file"] == "b_zz_extra" && it["type"] == "transition").unwrap();
    assert_eq!(of_extra["suppressed"], true);
    sandbox.run(&format!("replay {CHILD}")).exits(0).says("try --bind \"system(3)=DONE\"");
}

#[test]
fn init_lists_every_action_and_condition_and_changes_no_step() {
    let sandbox = with_dumps();
    let steps = || {
        sandbox.records(&format!("replay {CHILD} --bind system(3)=DONE --until 1m")).split_off(1)
    };
    let before = steps();
    sandbox.run("pack init dumps").exits(0);
    let manifest = sandbox.read("dumps/pack.toml");
    for name in [
        "system(3)",
        "system(7)",
        "1LOOK_SIT",
        "1SNIFF_STD",
        "2TRICK_SIT",
        "3ROAM_STD",
        "9BLINK",
        "4PEEK",
    ] {
        assert!(manifest.contains(&format!("\n\"{name}\" = ")), "{name} is not in {manifest}");
    }
    assert_eq!(steps(), before);
    sandbox.run("pack init dumps").exits(2).says("already exists");
}

#[test]
fn a_manifest_binds_and_tags_and_a_run_warns_of_counters_that_nothing_feeds() {
    let sandbox = with_dumps();
    sandbox.write("dumps/b_rf_y", "State 0:\n").write("run.log", "0 SCMD_FOOBAR\n");
    sandbox.run(&format!("replay {CHILD}")).exits(0).says("feeds S_Skill");
    let manifest = "[bindings]\n\"system(7)\" = [\"SCMD_*\"]\n[actions]\n\"2*_sit\" = { counters = [\"S_Skill\"] }\n9BLINK.body = false\n";
    sandbox.write("dumps/pack.toml", manifest);
    let made = sandbox.run(&format!("dog new pup.dog {CHILD}")).exits(0);
    assert!(!made.stderr.contains("S_Skill"), "{}", made.stderr);
    assert_eq!(
        sandbox.json("replay run.log --dog pup.dog --until 1m --save")["actions"]["9BLINK"],
        1
    );
    assert_eq!(sandbox.json("dog show pup.dog")["counters"]["S_Skill"], 1);
}

#[test]
fn an_exported_pack_is_the_built_in_one_and_is_clean() {
    let sandbox = exported();
    let call = "replay --personality adult-2 --until 5m";
    assert_eq!(sandbox.records(&format!("{call} --pack pack")), sandbox.records(call));
    sandbox.run("check pack --deny-warnings").exits(0);
    sandbox.run("fmt pack --check").exits(0);
    sandbox.write("pack/mood.toml", "# mine").run("pack export pack").exits(2).says("mood.toml");
    assert_eq!(sandbox.read("pack/mood.toml"), "# mine");
}

#[test]
fn our_files_never_run_on_held_levels_even_as_a_trained_copy() {
    let (sandbox, call) = (Sandbox::new(), "replay --personality rumble-child --until 2m");
    let plain = sandbox.json(&format!("{call} --learned-out trained"));
    assert_eq!(sandbox.json(&format!("{call} --levels held")), plain);
    sandbox.write(
        "trained/b_at_c2",
        sandbox.read("trained/b_at_c2").replacen("[25%]", "[25%->25.01%]", 1),
    );
    assert_eq!(sandbox.json(&format!("{call} --pack trained")), plain);
    let ran = sandbox.run(&format!("{call} --pack trained --summary")).exits(0);
    assert!(!ran.stdout.contains("--levels"), "{}", ran.stdout);
}

#[test]
fn check_finds_the_faults_of_a_pack_with_their_places_in_the_manifest() {
    let cases = [
        ("[roles]\nb_at = { modes = [\"statoin\"] }", "pack.toml:2:19", "did you mean `station`"),
        (
            "[personalities.baby]\nfiles = [\"b_mode\", \"b_gone\"]",
            "pack.toml:2:20",
            "missing file `b_gone`",
        ),
        (
            "[personalities.wolf]\ntitle = \"Wolf\"\nfiles = []",
            "pack.toml:1:16",
            "unknown personality `wolf`",
        ),
        ("[actions]\n4PEAK = { ticks = 5 }", "pack.toml:2:1", "did you mean `4PEEK`"),
        ("[actions]\n4PEEK = { tick = 5 }", "pack.toml:2:11", "unknown field `tick`"),
        ("[mood]\njoy = [50, 50, 2]", "pack.toml:2:1", "a list, expected a table"),
        ("[actions]\n4PEEK.mode = \"sulking\"", "pack.toml:2:7", "unknown mode `sulking`"),
        ("[bindings]\nPAT = \"DONE\"", "pack.toml:2:1", "not a system(N)"),
        ("[battery]\nlow = 200", "pack.toml:2:1", "0 to 100"),
        ("include = [\"gone.toml\"]", "pack.toml:1:12", "gone.toml"),
        ("format = 4", "pack.toml:1:1", "newer kennel"),
        ("name = \"open", "pack.toml:1:13", "TOML"),
        ("", "b_zz_extra:3:25", "unknown action `4PEEK`"),
    ];
    let sandbox = with_dumps();
    for (manifest, place, message) in cases {
        sandbox
            .write("dumps/pack.toml", manifest)
            .run("check dumps --deny-warnings")
            .exits(1)
            .says(place)
            .says(message);
    }
}

#[test]
fn a_manifest_full_of_faults_gets_the_first_few_and_a_count() {
    let actions: String = (0..3000).map(|number| format!("A{number}.mode = \"zz\"\n")).collect();
    let sandbox = with_dumps();
    sandbox.write("dumps/pack.toml", format!("[actions]\n{actions}"));
    sandbox.run("check dumps").exits(1).says("pack.toml:2:4").says("and 2950 more errors");
}

#[test]
fn a_file_missing_from_a_whole_pack_fails_check_but_not_a_run() {
    let sandbox = exported();
    std::fs::remove_file(sandbox.path("pack/ers-11x/b_at_c2")).unwrap();
    sandbox.run("check pack").exits(1).says("missing file `b_at_c2`").says("personalities.toml:");
    sandbox
        .run("replay --pack pack --personality rumble-child")
        .exits(0)
        .says("has no file for b_at_c2");
}

#[test]
fn a_manifest_is_read_however_it_was_saved() {
    let sandbox = with_dumps();
    let manifest =
        "# caf\u{e9}\r\nLevels = \"Held\"\r\n[bindings]\r\n\"SYSTEM(3)\"\u{a0}= \"done\"";
    let utf16 =
        [0xfeff].into_iter().chain(manifest.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let windows_1252 = manifest.chars().map(|c| c as u8).collect();
    for bytes in [format!("\u{feff}{manifest}").into_bytes(), utf16, windows_1252] {
        sandbox.write("dumps/pack.toml", bytes);
        assert_eq!(sandbox.json(&format!("replay {CHILD} --until 1"))["states"]["b_at_c2"], 701);
    }
}

#[test]
fn list_has_every_model_and_personality() {
    let listed = Sandbox::new().json("pack list");
    let size =
        |model: &Value| (model["name"].clone(), model["personalities"].as_array().unwrap().len());
    let sizes: Vec<_> = listed["models"].as_array().unwrap().iter().map(size).collect();
    assert_eq!(
        json!(sizes),
        json!([["ers-110", 11], ["ers-111a", 11], ["ers-111b", 11], ["ers-210", 18]])
    );
    Sandbox::new().run("pack list").exits(0).prints("Soccer Youth").prints("bravery: chicken");
}

#[test]
fn a_very_long_description_is_listed() {
    let (sandbox, description) = (Sandbox::new(), "x".repeat(70_000));
    let manifest = format!(
        "format = 3\nname = 'p'\nstandalone = true\nevents.PAT = {{}}\n\
         personalities.p = {{ files = ['b_p'], description = '{description}' }}"
    );
    sandbox.write("p/pack.toml", manifest).write("p/b_p", "if PAT then play WAG; stay");
    sandbox.run("pack list --pack p").exits(0).prints(&description);
}
