//! The editor's answers. In each text, `|` is the cursor.

use kennel_dog::{Dog, MemoryFiles, Options, Pack, SavedDog};
use kennel_editor::{Edit, Editor};

const MANIFEST: &str = "\
format = 2
standalone = true
name = \"cat\"
[events]
FED = {} # the bowl is filled
DOOR_SHUT = { level = \"door\" }
DOOR_OPEN = { level = \"door\" }
[mood]
thirst = { start = 0, toward = 100, per_hour = 100 }
[actions]
DRINK = { ticks = 30, mood = { thirst = -100 } }
\"DR*\" = { tags = [\"wet\"] }
[personalities.cat]
files = [\"b_cat\"]
";
const CAT: &str = "State idle: // 猫 😺\n if FED then play DRINK; goto nap\nState nap:\n if DONE then goto idle\n";

/// Opens `path` with this text, in the cat's pack.
fn at<T>(path: &str, text: &str, ask: impl Fn(&Editor, usize) -> T) -> T {
    let mut files = MemoryFiles::from_iter([("cat/pack.toml", MANIFEST), ("cat/b_cat", CAT)]);
    files.insert(path, text.replace('|', ""));
    let cursor = text.split('|').next().unwrap().encode_utf16().count();
    ask(&Editor::open(&files, path.as_ref()).unwrap(), cursor)
}

fn roles(path: &str, text: &str) -> String {
    let tokens = at(path, text, |editor, _| editor.tokens());
    let spelt = tokens.iter().map(|it| format!("{}:{:?}", &text[it.from..it.to], it.role));
    Vec::from_iter(spelt).join(" ")
}

fn offers(path: &str, text: &str) -> Vec<String> {
    at(path, text, |editor, at| {
        editor.complete(at).options.into_iter().map(|it| it.label).collect()
    })
}

#[test]
fn words_are_known_by_their_places() {
    assert_eq!(
        roles(
            "b_x",
            "#10: awake\nif BALL and not SIT and size>=3 then // far\n[5%->6%] play WALK(2, go); goto #10"
        ),
        "10:State awake:Comment if:Keyword BALL:Event and:Keyword not:Keyword SIT:Level and:Keyword size:Gauge \
         >=:Operator 3:Number then:Keyword // far:Comment [5%->6%]:Weight play:Keyword WALK(2, go):Action \
         ;:Operator goto:Keyword 10:State"
    );
    assert_eq!(
        roles("a.scenario", "pack my pets # ok\nafter BALL size=3, state 10 in b_mode"),
        "pack:Keyword my pets:Path # ok:Comment after:Keyword BALL:Event size:Field =:Operator 3:Number \
         ,:Operator state:Keyword 10:State in:Keyword b_mode:File"
    );
    assert_eq!(
        roles("a.toml", "[actions]\n\"W#\" = { mood.joy = 2, ends = 'SIT' } # ok"),
        "actions:Key W#:Action mood:Key joy:Gauge 2:Number ends:Key SIT:Posture # ok:Comment"
    );
}

#[test]
fn completion_offers_what_fits_the_place() {
    let behavior = |line: &str| offers("cat/b_cat", &format!("{CAT}{line}"));
    assert_eq!(behavior("if FED then goto n|"), ["idle", "nap"]);
    assert_eq!(behavior("if FED then play DRI|; stay"), ["DRINK"]);
    assert_eq!(behavior("if FED |"), ["then", "and", "or"]);
    assert_eq!(behavior("if |")[0], "FED");
    assert!(behavior("// if |").is_empty());
    let guards = behavior("if FED then\n[50%] if |");
    let has = |name: &str| guards.iter().any(|it| it == name);
    assert!(has("thirst") && has("DOOR_OPEN") && !has("FED") && !has("joy"), "{guards:?}");

    assert_eq!(offers("a.scenario", "pack cat\nexpect state |")[..2], ["idle", "nap"]);
    assert_eq!(offers("a.scenario", "behavior cat/|"), ["b_cat", "pack.toml"]);
    assert!(offers("a.scenario", "personality |").contains(&"rumble-child".to_owned()));
    assert_eq!(
        offers("cat/pack.toml", &format!("{MANIFEST}[mood.purr]\n|")),
        ["start", "toward", "per_hour", "while_off"]
    );
    assert_eq!(offers("cat/pack.toml", &MANIFEST.replace("b_cat", "|")), ["b_cat"]);
}

#[test]
fn hover_explains_and_quotes() {
    let hover = |path, text: &str| {
        at(path, text, |editor, at| editor.hover(at).map(|it| (it.about, it.source)).unwrap())
    };
    let in_cat = |word: &str| hover("cat/b_cat", &CAT.replacen(word, &format!("|{word}"), 1));
    assert_eq!(in_cat("FED").0, "the bowl is filled");
    assert_eq!(in_cat("nap").1, "State nap:\n if DONE then goto idle");
    assert!(in_cat("DRINK").1.ends_with("thirst = -100 } }\n\"DR*\" = { tags = [\"wet\"] }"));
    assert!(
        hover("b_x", "if PAT then\n[1|0%] goto 0\n[50%->30%] goto 0\nif HIT then\n[9%] stay")
            .0
            .starts_with("Drawn 25% ")
    );
    assert!(hover("a.toml", "[timers]\ntimeout_|ticks = 5").0.starts_with("Until TIMEOVER"));
}

#[test]
fn a_name_leads_to_its_definition() {
    let place = |path, text: &str| {
        at(path, text, |editor, at| editor.definition(at).map(|it| (it.path, it.from)))
    };
    let nap = CAT[..CAT.find("nap:").unwrap()].encode_utf16().count();
    assert_eq!(
        place("cat/b_cat", &CAT.replace("goto nap", "goto n|ap")),
        Some(("cat/b_cat".into(), nap))
    );
    assert_eq!(place("a.scenario", "pack cat\nexpect state nap|"), Some(("cat/b_cat".into(), nap)));
    assert_eq!(
        place("a.scenario", "pack cat\nF|ED"),
        Some(("cat/pack.toml".into(), MANIFEST.find("FED").unwrap()))
    );
    assert_eq!(place("a.scenario", "expect WAG|_TAIL"), None);
    let states = at("cat/b_cat", CAT, |editor, _| editor.outline());
    assert_eq!(
        Vec::from_iter(states.iter().map(|it| (&*it.name, &*it.comment))),
        [("idle", "猫 😺"), ("nap", "")]
    );
}

#[test]
fn problems_have_their_places() {
    let first = |path, text: &str| {
        at(path, text, |editor, at| {
            let problem =
                editor.problems(&Options::default()).into_iter().find(|it| it.is_error).unwrap();
            assert_eq!((&*problem.path, problem.from), (path, at), "{problem:?}");
            problem.hint.unwrap_or(problem.message)
        })
    };
    assert_eq!(first("cat/b_cat", &CAT.replace("goto nap", "goto |napp")), "did you mean `nap`?");
    assert!(first("cat/pack.toml", &MANIFEST.replace("ticks", "|tiks")).contains("ticks"));
    assert!(first("a.scenario", "wait |soon\nexpect WAG").contains("time"));
}

#[test]
fn formatting_tidies_and_keeps_the_meaning() {
    let tidy = |path, text: &str| at(path, text, |editor, _| editor.format(&Options::default()));
    assert_eq!(
        tidy("a.scenario", " seed 1\n\n\n# one\ntest a\nrepeat 2\n# pat\nPAT\nend\n  expect WAG")
            .unwrap(),
        "seed 1\n\n# one\ntest a\n    repeat 2\n        # pat\n        PAT\n    end\n    expect WAG\n"
    );
    assert_eq!(
        tidy("a.toml", "\n[ a ]\n  b={c=[1 ,2],d='x ,y'}#z \n\n\ne=[\n1,\n  ]").unwrap(),
        "[a]\nb = { c = [1, 2], d = 'x ,y' } #z\n\ne = [\n    1,\n]\n"
    );
    assert!(tidy("b_x", "if PAT").is_err() && tidy("a.toml", "a =").is_err());
    for (path, text) in Pack::builtin_files().filter(|(path, _)| path.ends_with(".toml")) {
        let read = |text: &str| text.parse::<toml::Table>().unwrap();
        assert_eq!(read(&tidy(path, text).unwrap()), read(text), "{path}");
    }
}

#[test]
fn every_half_typed_text_gets_answers() {
    let scenario = "pack cat # 猫\ntest \"a\"\n12 BALL(x) size=3\nrandom 2 events over 1s from FED, PAT\nexpect weight A if B and c > 1 = 5 ± 2";
    for (path, text) in [
        ("cat/b_cat", CAT),
        ("cat/pack.toml", MANIFEST),
        ("a.scenario", scenario),
        ("a.toml", "a='''é\n\\'''\nb=\"\\\"é"),
    ] {
        for (end, _) in text.char_indices() {
            at(path, &text[..end], |editor, at| {
                assert!(editor.tokens().windows(2).all(|pair| pair[0].to <= pair[1].from));
                assert!(editor.complete(at + 1).from <= at);
                drop((editor.hover(at), editor.definition(at.saturating_sub(1))));
            });
        }
    }
}

#[test]
fn half_typed_names_are_not_kept() {
    for (path, text) in [
        ("cat/b_cat", "State qqa:\nif QQB and qqc > 1 then play QQ|D; goto qqe"),
        ("a.scenario", "QQB qqc=1\nexpect QQ|D"),
    ] {
        at(path, text, |editor, at| {
            drop((editor.tokens(), editor.complete(at), editor.hover(at), editor.definition(at)))
        });
    }
    assert_eq!(["qqa", "QQB", "qqc", "QQD", "qqe"].map(kennel_ir::Symbol::lookup), [None; 5]);
}

fn edited(text: &str, edits: &[Edit]) -> String {
    let mut units = Vec::from_iter(text.encode_utf16());
    for Edit { location, text } in edits.iter().rev() {
        units.splice(location.from..location.to, text.encode_utf16());
    }
    String::from_utf16(&units).unwrap()
}

#[test]
fn each_did_you_mean_has_its_fix() {
    let lists = format!("{MANIFEST}[counters.meals]\non = [\n  \"DRINK\", # FEED\n  \"FED\",\n]\n");
    for (path, right, word, slip) in [
        ("cat/b_cat", CAT, "goto nap", "goto napp"),
        ("cat/b_cat", CAT, "FED", "FEED"),
        ("cat/b_cat", &CAT.replace("FED", "FED and thirst>3"), "thirst", "thrist"),
        ("cat/b_cat", &CAT.replace("FED", "FED and not DOOR_OPEN"), "OPEN", "OPN"),
        ("b_x", "if TRACKING(BALL) then stay", "TRACKING", "TRAKING"),
        ("cat/pack.toml", MANIFEST, "{ thirst", "{ thrist"),
        ("cat/pack.toml", MANIFEST, "b_cat", "b_cta"),
        ("cat/pack.toml", &lists, "\"FED\"", "\"FEED\""),
        ("a.scenario", "PAT\nexpect WAG", "expect", "expcet"),
        ("a.scenario", "PAT\nexpect state 10", "state", "stat"),
        ("a.scenario", "PAT\nexpect mood joy > 3", "mood joy", "joy"),
    ] {
        let wrong = right.replacen(word, slip, 1);
        let (problems, fixed) = at(path, &wrong, |editor, _| {
            let problems = editor.problems(&Options::default());
            let fix = problems.iter().filter(|it| it.path == path).find_map(|it| editor.fix(it));
            (problems, edited(&wrong, fix.as_slice()))
        });
        assert_eq!(fixed, right, "{problems:?}");
    }
}

#[test]
fn a_state_is_renamed_however_it_is_written() {
    let rename = |text: &str, name| {
        at("b_x", text, |editor, at| {
            let edits = editor.rename(at, name, &[], &Options::default());
            edits.map(|edits| edited(editor.text(), &edits)).map_err(|why| why.message().to_owned())
        })
    };
    assert_eq!(
        rename(
            "State 0: if PAT then goto #010 // 10\n#1|0: awake\nif HIT then play 10; goto 10",
            "up"
        ),
        Ok("State 0: if PAT then goto up // 10\nState up: awake\nif HIT then play 10; goto up"
            .into())
    );
    assert_eq!(
        rename("State0 the start\nif PAT then goto |0", "idle"),
        Ok("State idle: the start\nif PAT then goto idle".into())
    );
    assert_eq!(
        rename("State É|a:\nif PAT then goto éA", "b"),
        Ok("State b:\nif PAT then goto b".into())
    );
    let text = "State 5:\nif PAT then goto 7\nState |0:\nif PAT then goto 5";
    assert!(rename(text, "idle").unwrap_err().contains("start in another"));
    assert!(rename(text, "5").unwrap_err().contains("twice"));
    assert!(rename(text, "a b").unwrap_err().contains("cannot name"));
    assert!(
        rename("State 0:\nif PAT then goto 7\nState |5:\nif PAT then stay", "7")
            .unwrap_err()
            .contains("elsewhere")
    );
    assert!(rename("if PAT then goto |7", "a").unwrap_err().contains("no header"));
    assert!(rename("State |a:\nif PAT then gto a", "b").unwrap_err().contains("has errors"));
    assert!(rename("if |PAT then stay", "a").unwrap_err().contains("only a state"));
}

#[test]
fn references_keep_to_their_own_pet() {
    let files = MemoryFiles::from_iter([
        ("cat/pack.toml", MANIFEST),
        ("cat/b_cat", CAT),
        ("cat/b_tail", "State nap:\nif FED then goto nap"),
        ("b_other", CAT),
        (
            "tests/cat.scenario",
            "pack ../cat\nFED\nexpect state nap in b_cat\nexpect state nap in b_tail",
        ),
        ("tests/other.scenario", "behavior ../b_other\nFED\nexpect state nap"),
    ]);
    let editor = Editor::open(&files, "cat/b_cat".as_ref()).unwrap();
    let paths = |word| {
        let at = CAT[..CAT.find(word).unwrap()].encode_utf16().count();
        Vec::from_iter(editor.references(at, &["tests".into()], true).into_iter().map(|it| it.path))
    };
    assert_eq!(paths("nap"), ["cat/b_cat", "cat/b_cat", "tests/cat.scenario"]);
    assert_eq!(paths("FED"), ["cat/b_cat", "cat/b_tail", "cat/pack.toml", "tests/cat.scenario"]);
    assert!(paths("then").is_empty());
}

#[test]
fn a_state_is_found_in_each_test_that_runs_its_file() {
    let mut files = MemoryFiles::from_iter([("cat/pack.toml", MANIFEST), ("cat/b_cat", CAT)]);
    let pack = Pack::load(&files, "cat".as_ref(), &Options::default()).unwrap();
    let dog = SavedDog::new(&Dog::new(&pack, None, None, 0).unwrap()).unwrap();
    files.insert("tom.dog", dog.kept_at(&files, "tom.dog".as_ref()).to_text());
    files.insert("b_other", CAT);
    // Each `|` is before a use of the cat's state.
    for scenario in [
        "test a\nbehavior b_other\nexpect state nap\ntest b\nbehavior cat/b_cat\nexpect state |nap",
        "behavior cat/b_cat\ntest a\nexpect state |nap\ntest b\nbehavior b_other\nexpect state nap",
        "set state |nap\ntest a\npack cat\nexpect state |nap\ntest b\nexpect state nap",
        "pack cat\nexpect time in |nap < 9%\nexpect time in state |nap in b_cat < 9%",
        "pack cat/pack.toml\nexpect state |nap in b_c*\nexpect state nap in b_t*",
        "dog tom.dog\nafter FED, state |nap",
    ] {
        files.insert("a.scenario", scenario.replace('|', ""));
        let editor = Editor::open(&files, "cat/b_cat".as_ref()).unwrap();
        let at = CAT[..CAT.find("nap").unwrap()].encode_utf16().count();
        let found = editor.references(at, &[".".into()], true).into_iter();
        let found = Vec::from_iter(found.filter(|it| it.path == "a.scenario").map(|it| it.from));
        let marks = scenario.match_indices('|').enumerate().map(|(before, (at, _))| at - before);
        assert_eq!(found, Vec::from_iter(marks), "{scenario}");
    }
}

#[test]
fn a_scenario_is_checked_in_its_pets_words() {
    let fixed = |text: &str| {
        at("cat/a.scenario", text, |editor, _| {
            let problems = editor.problems(&Options::default());
            let edits =
                Vec::from_iter(problems.iter().map(|it| editor.fix(it).expect(&it.message)));
            edited(editor.text(), &edits)
        })
    };
    let right = "pack .\ntest a\nFED\nexpect DRINK\nexpect state nap\nexpect time in idle < 9%\n";
    assert_eq!(fixed(right), right);
    for (meant, typed) in [
        ("FED", "FEED"),
        ("DRINK", "DRNIK"),
        ("nap", "npa"),
        ("idle", "idel"),
        ("test a", "tset a"),
    ] {
        assert_eq!(fixed(&right.replace(meant, typed)), right);
    }
}

#[test]
fn manifests_and_scenarios_have_outlines() {
    let names = |path, text| {
        at(path, text, |editor, _| {
            Vec::from_iter(editor.outline().into_iter().map(|it| it.name)).join(" ")
        })
    };
    assert_eq!(
        names("cat/pack.toml", MANIFEST),
        "events FED DOOR_SHUT DOOR_OPEN mood thirst actions DRINK DR* personalities cat"
    );
    assert_eq!(names("a.scenario", "seed 1\ntest \"a pat\"\nPAT\ntest b"), "a pat b");
}

#[test]
fn a_pet_is_offered_only_its_own_words() {
    let has = |path, name: &str| offers(path, "if |").iter().any(|it| it == name);
    assert!(has("b_x", "OFF_STATION") && has("cat/b_cat", "TIMEOVER"));
    assert!(!has("cat/b_cat", "OFF_STATION"));
}

#[test]
fn every_built_in_event_is_explained() {
    let vocabulary = kennel_pack::EnclosingPack::default().vocabulary([], &[]);
    for name in vocabulary.names().chain(["system(3)", "SCMD_FETCH", "SCMD_*"]) {
        let hover = at("b_x", &format!("if |{name} then"), |editor, at| editor.hover(at));
        assert!(hover.is_some_and(|hover| !hover.about.is_empty()), "{name}");
    }
}

#[test]
fn expressions_have_their_words() {
    assert_eq!(
        roles(
            "b_x",
            "if (x+1<e or SCMD_*) and not(SIT) then set y = -y*2; play A+; play B; continue"
        ),
        "if:Keyword (:Operator x:Gauge +:Operator 1:Number <:Operator e:Gauge or:Keyword SCMD_*:Event \
         ):Operator and:Keyword not:Keyword (:Operator SIT:Level ):Operator then:Keyword set:Keyword \
         y:Gauge =:Operator -:Operator y:Gauge *:Operator 2:Number ;:Operator play:Keyword A+:Action \
         ;:Operator play:Keyword B:Action ;:Operator continue:Keyword"
    );
    assert_eq!(roles("a.toml", "[values]\nx = {}"), "values:Key x:Gauge");
}

#[test]
fn a_counted_action_is_that_action() {
    let text = format!("{MANIFEST}[counters]\nsips = {{ on = [\"DR|INK\"] }}\n[feelings]\n");
    at("cat/pack.toml", &text, |editor, at| {
        assert_eq!(editor.definition(at).map(|it| it.from), MANIFEST.find("DRINK"));
        assert_eq!(editor.references(at, &[], true).len(), 3);
    });
    let events = offers("cat/pack.toml", &(text.replace('|', "") + "|"));
    assert!(events.contains(&"FED".into()) && !events.contains(&"DRINK".into()));
}

#[test]
fn manifests_and_scenarios_follow_a_renamed_file() {
    let manifest = "standalone = true\npicture = 'art/b_cat.svg' # b_cat\n[roles]\nb_cat = {}
[personalities.cat]\nfiles = [\"B_CAT\", \"b_cats\"]\n";
    let files = MemoryFiles::from_iter([
        ("cat/pack.toml", manifest),
        ("cat/b_cat", CAT),
        ("cat/art/b_cat.svg", ""),
        ("cat/all.scenario", "pack .\nexpect state nap in b_cat\nexpect state b_cat:nap\n"),
        ("one.scenario", "behavior cat/b_cat\n"),
        ("other.scenario", "expect state nap in b_cat\n"),
    ]);
    let renamed = |path: &str, old: &str, name| {
        kennel_editor::with_file_renamed(&files, path.as_ref(), old.as_ref(), name)
    };
    let with_tom = |path| renamed(path, "cat/b_cat", "b_tom.txt");
    let expected = manifest.replace("b_cat =", "b_tom =").replace("B_CAT", "b_tom");
    assert_eq!(with_tom("cat/pack.toml"), Some(expected));
    let expected = "pack .\nexpect state nap in b_tom\nexpect state b_tom:nap\n";
    assert_eq!(with_tom("cat/all.scenario").as_deref(), Some(expected));
    assert_eq!(with_tom("one.scenario").as_deref(), Some("behavior cat/b_tom.txt\n"));
    assert_eq!(with_tom("other.scenario"), None);
    assert!(renamed("cat/pack.toml", "cat/b_cat", "b_a b").unwrap().contains("\"b_a b\" = {}"));
    let expected = manifest.replace("art/b_cat", "art/rest");
    assert_eq!(renamed("cat/pack.toml", "cat/art/b_cat.svg", "rest.svg"), Some(expected));
}
