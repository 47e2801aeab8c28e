//! Pets of one's own, through every command.

use crate::sandbox::Sandbox;

fn with_pets() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("pack new pet").exits(0);
    sandbox.run("pack new cat --from cat").exits(0);
    sandbox.write("day.log", "1s CALLED\n2s WELL_DONE\n5s FED\n20s NIGHT\n");
    sandbox
}

#[test]
fn a_new_pack_passes_its_checks_and_tests() {
    let sandbox = with_pets();
    for pack in ["pet", "cat"] {
        for command in ["check --deny-warnings", "fmt --check", "test --require states"] {
            sandbox.run(&format!("{command} {pack}")).exits(0);
        }
    }
    sandbox.write("pet/b_pet", "State mine:\n").run("pack new pet").exits(2).says("b_pet");
}

#[test]
fn a_picture_that_cannot_be_shown_is_named_with_its_place_and_stops_no_run() {
    let sandbox = Sandbox::new();
    sandbox.run("pack new pet").exits(0);
    let manifest = sandbox.read("pet/pack.toml");
    let line = 1 + manifest.lines().position(|line| line.starts_with("HOP =")).unwrap();
    let check = |picture: &str| {
        let named = format!("HOP = {{ data.picture = {picture},");
        sandbox.write("pet/pack.toml", manifest.replace("HOP = {", &named));
        sandbox.run("check pet --deny-warnings")
    };
    let svg = "<svg xmlns='http://www.w3.org/2000/svg'>\n<g/></svg>";
    sandbox.write("pet/art/hop.svg", format!("\u{feff}<?xml version='1.0'?><!-- mine -->{svg}"));
    sandbox.write("pet/b_hop.gif", "GIF89a;");
    check("'Art\\HOP.svg'").exits(0);
    check("'b_hop.gif'").exits(0);
    sandbox.write("pet/bare.svg", "<svg/>").write("pet/page.svg", "<html/>");
    sandbox
        .write("pet/cut.svg", &svg[..svg.len() - 6])
        .write("pet/open.svg", svg.replace("<g/", "<g"));
    sandbox.write("pet/photo.png", b"\xff\xd8\xff").write("pet/cut.png", b"\x89PNG\r\n\x1a\n");
    for (picture, why) in [
        ("'art/hopp.svg'", "did you mean `art/hop.svg`?"),
        ("'../pet/art/hop.svg'", "is not in the pack"),
        ("'hop.jpg'", "is no .svg, .png or .gif file"),
        ("3", "is no .svg, .png or .gif file"),
        ("'bare.svg'", "lacks xmlns="),
        ("'page.svg'", "an <svg> was expected"),
        ("'cut.svg'", "cut short"),
        ("'open.svg'", "in its line 2"),
        ("'photo.png'", "neither PNG nor GIF"),
        ("'cut.png'", "cut short"),
    ] {
        check(picture).exits(1).says(why).says(&format!("pack.toml:{line}"));
    }
    sandbox.run("replay --pack pet --until 1m").exits(0);
}

#[test]
fn a_misspelt_word_gets_a_suggestion() {
    let sandbox = with_pets();
    let file = sandbox.read("pet/b_pet");
    for (right, wrong) in [
        ("CALLED", "CALED"),
        ("distance", "distanse"),
        ("hunger", "hunnger"),
        ("goto busy", "goto bussy"),
    ] {
        let meant = format!("did you mean `{}`", right.trim_start_matches("goto "));
        sandbox.write("pet/b_pet", file.replacen(right, wrong, 1));
        sandbox.run("check pet/b_pet --deny-warnings").exits(1).says(&meant);
    }
}

#[test]
fn a_misspelt_name_is_told_once_by_a_replay_and_by_the_tests() {
    let sandbox = with_pets();
    sandbox.write("pet/b_pet", sandbox.read("pet/b_pet").replace("play BEG", "play BEGG"));
    for command in ["replay day.log --pack pet", "test pet --bless"] {
        let told = sandbox.run(command).stderr;
        assert_eq!(told.matches("did you mean `BEG`").count(), 1, "{told}");
    }
    sandbox.write("far.log", "1s CALLED distanse=5 weather=2");
    let told = sandbox.run("replay far.log --pack pet").stderr;
    assert!(
        told.contains("did you mean `distance`") && !told.contains("field `weather`"),
        "{told}"
    );
}

#[test]
fn traces_and_tools_speak_in_the_pets_words() {
    let sandbox = with_pets();
    let end = sandbox.records("replay day.log --pack pet").pop().unwrap();
    assert_eq!(end["state_names"]["b_pet"], "asleep");
    assert_eq!(end["counters"]["meals"], 1);
    assert_eq!(end["gauges"].as_object().unwrap().len(), 1);
    sandbox
        .pipe("step day.log --pack pet", "break state asleep\ncontinue\n")
        .prints("hit: state asleep");
    sandbox.run("find --state asleep --pack pet").exits(0).prints("NIGHT");
    sandbox.run("export pet/b_pet --to mermaid").exits(0).prints("\"asleep\"");
    sandbox.run("report day.log --pack pet -o day.html").exits(0);
    assert!(sandbox.run("replay day.log --behavior pet/b_pet").exits(0).stderr.is_empty());
    sandbox.run("plan pet --pack pet").says("error: the pets of pet do not grow up\n");
}

#[test]
fn a_saved_pet_outlives_a_new_state() {
    let sandbox = with_pets();
    sandbox.run("dog new my.dog --pack pet").exits(0);
    sandbox.run("replay day.log --dog my.dog --save").exits(0);
    let file = sandbox.read("pet/b_pet").replace("State busy:", "State new:\nState busy:");
    sandbox.write("pet/b_pet", file).run("dog weights my.dog").exits(0).prints("55%");
    sandbox.run("replay --dog my.dog --until 1s --summary").exits(0).prints("asleep");
}

#[test]
fn odds_follow_every_length_of_a_range() {
    let sandbox = Sandbox::new();
    sandbox
        .write("b_wait", "State early:\ntimeout 10..19\nif TIMEOVER then goto late\nState late:\n");
    sandbox
        .write("short.log", "12 LOUD\n")
        .run("odds b_wait --log short.log")
        .prints("30%")
        .prints("70%");
}

#[cfg(unix)]
#[test]
fn the_live_screen_has_the_pets_keys_and_gauges() {
    let sandbox = with_pets();
    let mut terminal = crate::terminal::Terminal::spawn(sandbox.command("live --pack cat"));
    terminal.shows("tiredness").press("f").shows("EAT");
    assert!(!terminal.screen().contents().contains("battery"));
    assert!(terminal.press("q").finish().success());
}

#[test]
fn a_pet_without_a_battery_may_have_a_mood_of_that_name() {
    let sandbox = Sandbox::new();
    let manifest = "format = 3\nstandalone = true\nname = \"toy\"\n[personalities.toy]\nfiles = [\"b_toy\"]\n\
        [mood]\nbattery = { start = 40 }\n[feelings]\nPAT = { battery = 30 }\n";
    sandbox.write("toy/pack.toml", manifest);
    sandbox.write("toy/b_toy", "State 0:\n  if PAT and battery > 60 then play SPIN; goto 0\n");
    sandbox.write("toy/pat.scenario", "pack .\nPAT\nexpect gauge battery = 70\nexpect SPIN\n");
    sandbox.run("test toy/pat.scenario").exits(0);
    sandbox.write("toy/pack.toml", format!("{manifest}[battery]\n"));
    sandbox.run("check toy").exits(1).says("the battery is no mood");
}
