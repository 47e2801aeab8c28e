//! Holds the binary to what release 0.1.0 stored and printed: see `fixtures/release-0.1.0`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, project};

const RELEASE: &str = "fixtures/release-0.1.0";
/// The keys whose text may change: sentences for people, and the program's version.
const FREE_TEXT: [&str; 4] = ["message", "hint", "outcome", "version"];
/// The records that were added since. Any other that an answer lacks is a change.
const ADDED_TYPES: [&str; 2] = ["action_begin", "posture_begin"];

fn read(name: &str) -> String {
    fs::read_to_string(project(RELEASE).join(name)).unwrap()
}

/// The name and content of each file below a folder, by name.
fn files(folder: &Path) -> BTreeSet<(String, Vec<u8>)> {
    let mut found = BTreeSet::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (name, path) = (entry.file_name().into_string().unwrap(), entry.path());
        if path.is_dir() {
            found.extend(
                files(&path).into_iter().map(|(it, bytes)| (format!("{name}/{it}"), bytes)),
            );
        } else if !name.starts_with('.') {
            found.insert((name, fs::read(path).unwrap()));
        }
    }
    found
}

fn stored_files() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, bytes) in files(&project(RELEASE).join("files")) {
        sandbox.write(&name, bytes);
    }
    sandbox
}

/// The first thing in `old` that `new` has lost or changed.
fn first_loss(old: &Value, new: &Value) -> Option<String> {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            old.iter().find_map(|(key, old)| match new.get(key) {
                None => Some(format!(".{key} is gone")),
                Some(new) if FREE_TEXT.contains(&&**key) && new.is_string() => None,
                Some(new) => first_loss(old, new).map(|loss| format!(".{key}{loss}")),
            })
        }
        (Value::Array(old), Value::Array(new)) => (old.iter().zip(new).enumerate())
            .find_map(|(n, (old, new))| first_loss(old, new).map(|loss| format!("[{n}]{loss}")))
            .or_else(|| {
                let (old, new) = (old.len(), new.len());
                (old != new).then(|| format!(" had {old} items, and has {new}"))
            }),
        _ => {
            let numbers = old.as_f64().zip(new.as_f64());
            let is_close = numbers.is_some_and(|(old, new)| (old - new).abs() <= 1e-12 * old.abs());
            (old != new && !is_close).then(|| format!(" was {old}, and is {new}"))
        }
    }
}

#[test]
fn only_additions_and_rewording_are_no_loss() {
    let old = json!({"to": 1, "arcs": [{"weight": 0.5}], "message": "Hello."});
    let loss = |new| first_loss(&old, &new);
    assert_eq!(loss(json!({"to": 1, "arcs": [{"weight": 0.5, "n": 2}], "message": "Hi."})), None);
    assert_eq!(loss(json!({"to": 2})).unwrap(), ".to was 1, and is 2");
    assert_eq!(loss(json!({"to": 1, "arcs": [{}]})).unwrap(), ".arcs[0].weight is gone");
    assert_eq!(loss(json!({"to": 1, "arcs": []})).unwrap(), ".arcs had 1 items, and has 0");
}

#[test]
fn stored_files_give_the_released_answers() {
    let commands = read("commands.txt");
    let answer = |line| {
        let (name, command) = str::split_once(line, ": ").unwrap();
        let text = read(&format!("answers/{name}.jsonl"));
        (command, Vec::<Value>::from_iter(text.lines().map(|it| it.parse().unwrap())))
    };
    let answers: Vec<_> = commands.lines().map(answer).collect();
    let sandbox = stored_files();
    // The changelog's upgrade step, since that release credited praise by another rule.
    let settings = ["learning.reaction_ticks=0", "learning.credit_without_choice=false"];
    let lines = settings.map(|setting| format!("set {setting}\n")).concat();
    sandbox.write("tests/child.scenario", lines + &sandbox.read("tests/child.scenario"));
    let flags = settings.map(|setting| format!(" --set {setting}")).concat();
    for (command, old) in &answers {
        let runs_a_pack = command.contains("--dog ") || command.contains("--pack ");
        let command = format!("{command}{}", if runs_a_pack { &*flags } else { "" });
        let code = i32::from(command.starts_with("diff"));
        let mut new = sandbox.run(&format!("{command} --format json")).exits(code).records();
        new.retain(|record| !ADDED_TYPES.iter().any(|added| record["type"] == *added));
        assert_eq!(first_loss(&json!(old), &json!(new)), None, "kennel {command}");
    }
}

#[test]
fn a_released_trace_with_a_mood_record_for_each_gauge_still_passes() {
    let sandbox = Sandbox::new();
    sandbox.copy("fixtures/goldens").run("test fixtures/goldens/cat/day.scenario").exits(0);
    let golden = "fixtures/goldens/cat/goldens/day.trace";
    sandbox.write(golden, sandbox.read(golden).replace(r#"{"trust":4}"#, r#"{"trust":5}"#));
    sandbox.run("test fixtures/goldens/cat/day.scenario").exits(1).prints("trust");
}

/// The built-in pack may be retuned, so what this dog does next is not pinned.
#[test]
fn a_dog_of_the_built_in_pack_opens_and_is_saved_again() {
    let sandbox = stored_files();
    let learned = || sandbox.json("dog weights built-in.dog")["weights"].clone();
    let before = learned();
    assert_eq!(sandbox.json("dog show built-in.dog")["personality"], "child-b1");
    assert!(before.as_array().unwrap().len() > 10, "{before}");
    sandbox.run("replay --dog built-in.dog --no-learning --until 1m --save").exits(0);
    assert_eq!(learned(), before);
}

#[test]
fn every_released_command_has_its_flags() {
    let sandbox = Sandbox::new();
    for line in read("flags.txt").lines() {
        let (command, flags) = line.strip_prefix("kennel").unwrap().split_once(':').unwrap();
        let help = sandbox.run(&format!("{command} --help")).exits(0).stdout;
        let words = help.lines().flat_map(|line| line.split_whitespace().take(2));
        let listed: BTreeSet<_> = words.map(|word| word.trim_end_matches([',', '.'])).collect();
        for flag in flags.split_whitespace() {
            assert!(listed.contains(flag), "`kennel{command} --help` lists no {flag}");
        }
    }
}

#[test]
fn the_released_files_are_unchanged() {
    let mut pinned = files(&project(RELEASE));
    pinned.retain(|(name, _)| name != "README.md");
    let bytes = pinned.iter().flat_map(|(name, bytes)| name.as_bytes().iter().chain(bytes));
    let checksum = bytes.fold(0_u64, |sum, &byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
    assert_eq!(checksum, 0x6c7_2ef5_5330_aaf0, "restore {RELEASE} from git");
}
