use std::fs;

use serde_json::json;

use crate::sandbox::{Sandbox, project};

fn with_fixture(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(name, fs::read(project("fixtures/formats").join(name)).unwrap());
    sandbox
}

#[test]
fn every_kind_of_conversion_reads_back_as_the_same_log() {
    let walk = fs::read_to_string(project("fixtures/formats/walk.log")).unwrap();
    let sandbox = with_fixture("pandas.csv");
    for (flags, start) in [
        ("", "# tick 0 is 2024-05-01T10:00:00+02:00\n"),
        ("--dates", "2024-05-01T10:00:01.2+02:00 PAT\n"),
        ("--format json", r#"{"tick":45,"event":"BALL","fields":{"size":320.0}}"#),
        ("--format json --dates", r#"{"time":"2024-05-01T10:00:01.2+02:00","event":"PAT"}"#),
    ] {
        let converted =
            sandbox.run(&format!("log convert pandas.csv {flags}")).exits(0).prints(start);
        sandbox.pipe("log convert -", converted.stdout).exits(0).prints(&walk);
    }
}

#[test]
fn a_conversion_keeps_the_end_of_the_run() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "time,event\n2024-05-01T10:00:00Z,PAT\n# kennel: until 900\n");
    for flags in ["", "--dates", "--format json", "--format json --dates"] {
        let converted = sandbox.run(&format!("log convert a.csv {flags}")).exits(0);
        sandbox.pipe("log convert -", converted.stdout).prints("0 PAT\n# kennel: until 900\n");
    }
}

#[test]
fn stats_say_how_a_log_was_understood() {
    let sandbox = with_fixture("excel.csv");
    sandbox
        .run("log stats excel.csv")
        .exits(0)
        .prints("CSV with `;`")
        .prints("7 events")
        .prints("Time (s)");
    let stats = sandbox.json("log stats excel.csv");
    assert_eq!((&stats["events"], &stats["last_tick"]), (&json!(7), &json!(12345)));
    assert_eq!(stats["names"]["BALL"], json!({"count": 1, "fields": ["size"]}));
    assert_eq!(stats["inputs"][0]["times"], json!(["seconds"]));
}

#[test]
fn flags_settle_what_a_log_leaves_open() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.csv",
        "when;what;size\n02/01/2024 00:00:01;seen;1.200\n01/01/2024 23:59:59;head;\n",
    );
    sandbox.write("names", "# the recorder's\r\nseen = BALL\r\n");
    let flags = "--time-column when --event-column 2 --date-order dmy --time-zone -05:00 \
                 --decimal-mark comma --sort --map names --map head=PAT";
    let ran = sandbox.run(&format!("log convert a.csv {flags}")).exits(0);
    assert_eq!(ran.stdout, "# tick 0 is 2024-01-01T23:59:59-05:00\n0 PAT\n20 BALL size=1200\n");
}

#[test]
fn a_wrong_input_and_a_wrong_call_exit_differently() {
    let sandbox = Sandbox::new();
    sandbox.write("names", "a=PAT\nb\n");
    sandbox
        .pipe("log convert -", "1 PATT\n0 HIT\n")
        .exits(1)
        .prints("1 PATT")
        .says("unknown event")
        .says("<stdin>:2");
    sandbox.run("log convert - --map names").exits(1).says("names:2");
    sandbox.pipe("log convert - --map a=PAT --map A=HIT", "1 a").exits(1).says("two meanings");
    for call in ["missing.log", "- -", "- --map =a", "- --dates"] {
        sandbox.run(&format!("log convert {call}")).exits(2);
    }
}

#[test]
fn a_note_that_begins_like_a_comment_loses_no_row() {
    let sheet = "note,tick,event\n#1 try,5,PAT\n# a comment, with a comma\n// again,6,HIT\n";
    let converted = Sandbox::new().pipe("log convert -", sheet).exits(0).stdout;
    assert!(converted.ends_with("5 PAT\n6 HIT\n"), "{converted}");
}

/// The recipes of the manual, each as a log and its flags.
fn recipes() -> Vec<String> {
    let page = std::fs::read_to_string(crate::sandbox::project("docs/logs.md")).unwrap();
    let recipes = page
        .lines()
        .filter_map(|line| line.strip_prefix("$ kennel log convert fixtures/recordings/"));
    recipes.map(|recipe| recipe.replace("fixtures/recordings/", "")).collect()
}

#[test]
fn each_tools_recording_drives_a_whole_dog_from_the_command_and_from_a_scenario() {
    let (sandbox, folder) = (Sandbox::new(), crate::sandbox::project("fixtures/recordings"));
    for file in kennel_pack::Files::files_below(&kennel_pack::Disk, &folder).unwrap() {
        sandbox.write(
            file.strip_prefix(&folder).unwrap().to_str().unwrap(),
            std::fs::read(&file).unwrap(),
        );
    }
    assert_eq!(recipes().len(), 6);
    for recipe in recipes() {
        let events = sandbox.run(&format!("log convert {recipe}")).exits(0).stdout;
        let count = events.lines().filter(|line| !line.starts_with('#')).count();
        sandbox
            .run(&format!("replay {recipe} --personality adult-2 --summary"))
            .exits(0)
            .prints(&format!(" {count} events"));
        sandbox.write(
            "a.scenario",
            format!("personality adult-2\nlog {recipe}\nuntil end\nexpect battery > 0\n"),
        );
        sandbox.run("test a.scenario").exits(0);
    }
}

#[test]
fn the_heading_says_what_tick_zero_is() {
    let sandbox = Sandbox::new();
    sandbox.write("sheet.log", "14:02:00 PAT\n");
    sandbox.run("replay sheet.log").exits(0).prints("seed 0, tick 0 is 14:02:00\n");
    sandbox.run("replay sheet.log --format json").exits(0).prints(r#""tick_zero":"14:02:00""#);
    sandbox.run("log convert sheet.log").exits(0).prints("# tick 0 is 14:02:00\n0 PAT\n");
    assert_eq!(sandbox.json("replay sheet.log --until 14:02:05")["tick"], 50);
    sandbox.run("replay sheet.log --until 02:00:00").exits(1).says("11h58m");
}

#[test]
fn a_pack_brings_its_own_levels_and_actions() {
    let sandbox = Sandbox::new();
    let manifest = "format = 2\nname = 'hen'\nstandalone = true\n[events]\nDAY = { level = 'light' }\n\
                    NIGHT = { level = 'light' }\n[personalities.hen]\nfiles = ['b_hen']\n";
    sandbox.write("hen/pack.toml", manifest);
    sandbox.write("hen/b_hen", "if NIGHT then play ROOST; stay\n");
    sandbox.write("day.csv", "seconds,event,end\n1,night,9\n2,roost,8\n");
    sandbox
        .run("log convert day.csv --pack hen")
        .exits(0)
        .prints("10 NIGHT\n20 play roost\n90 DAY\n");
    let stats = sandbox.json("log stats day.csv --pack hen");
    assert_eq!(stats["played"], json!({"roost": 1}));
    assert_eq!(stats["inputs"][0]["columns"][2], json!({"name": "end", "role": "end"}));
}

#[test]
fn live_renames_the_lines_of_a_pipe() {
    let ran = Sandbox::new()
        .pipe("live --format json --map dock=ON_STATION --map T4=", "T4 19.5\ndock on\n")
        .exits(0);
    assert_eq!(ran.stderr, "");
    ran.prints(r#""event":"ON_STATION""#);
}
