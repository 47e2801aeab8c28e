//! The files of other tools, read with no flag but `--map`.

use kennel_eventlog::{Log, Options, layout_names};
use kennel_text::{Diagnostics, Source};

use crate::{fixture, flagged, input, read, read_as, read_with};

/// What the coders of every tool saw.
const KITCHEN: &str = "20 PAT; 60 BALL; 72 LOUD; 90 BALL_LOST";

fn recording(name: &str) -> String {
    Source::decode(name, &fixture(&format!("../recordings/{name}"))).unwrap().text().to_owned()
}

/// As a German spreadsheet saves a table again: with semicolons, decimal commas and a full grid.
fn saved_again(text: &str, delimiter: char) -> String {
    let width = text.lines().map(|line| line.matches(delimiter).count()).max().unwrap();
    let cell = |cell: &str| match cell.trim_matches('"').parse::<f64>() {
        Ok(number) => number.to_string().replace('.', ","),
        Err(_) => cell.trim_matches('"').replace("00:00:0", "0:00:0"),
    };
    let row = |line: &str| {
        let padding = ";".repeat(width - line.matches(delimiter).count());
        Vec::from_iter(line.split(delimiter).map(cell)).join(";") + &padding + "\r\n"
    };
    format!("\u{feff}{}", String::from_iter(text.lines().map(row)))
}

#[test]
fn each_tool_is_recognised_also_after_a_spreadsheet() {
    let home = "0 ON_STATION; 1200 LOUD; 3000 OFF_STATION";
    let at_home = "map binary_sensor.dock=ON_STATION; map event.bell=LOUD; only-mapped";
    for (file, delimiter, layout, flags, events) in [
        ("boris.csv", ',', "boris", "map stroke=PAT", KITCHEN),
        ("boris-7.tsv", '\t', "boris", "map stroke=PAT", KITCHEN),
        ("boris-aggregated.csv", ',', "boris", "map stroke=PAT", KITCHEN),
        ("elan.txt", '\t', "elan", "map stroke=PAT", KITCHEN),
        ("observer.txt", ';', "observer", "map stroke=PAT", KITCHEN),
        ("bids_events.tsv", '\t', "bids", "map stroke=PAT", KITCHEN),
        ("jwatcher.dat", ',', "jwatcher", "map s=PAT; map S=LOUD", "20 PAT; 72 LOUD"),
        ("home-assistant.csv", ',', "home-assistant", at_home, home),
        ("solomon.csv", ';', "solomon", "layout solomon; map stroke=PAT", KITCHEN),
        ("audacity.txt", '\t', "audacity", "layout audacity; map stroke=PAT", KITCHEN),
    ] {
        for text in [recording(file), saved_again(&recording(file), delimiter)] {
            read_as(&text, flags).is(events);
            read_as(&text, &format!("{flags}; layout {layout}")).is(events);
            let log = Log::open([input(&text)], flagged(flags)).unwrap();
            assert_eq!(log.readings()[0].layout.as_deref(), Some(layout), "{file}");
        }
    }
    let help = Options::FLAGS.iter().find(|flag| flag.name == "layout").unwrap().help;
    assert!(layout_names().all(|name| help.contains(name)), "{help}");
}

#[test]
fn a_tool_without_a_signature_is_suggested() {
    read(recording("solomon.csv")).fails("--layout solomon");
    read_as(recording("solomon.csv"), "event-column Owner; time-unit s").fails("--layout solomon");
    read(recording("audacity.txt")).fails("--layout audacity");
    read("1.5\t2.5\tdog barks twice\n").fails("--layout audacity");
}

#[test]
fn a_flag_outranks_the_layout() {
    let boris = recording("boris-aggregated.csv");
    read_as(&boris, "event-column Subject; map rex=HIT; only-mapped").is("72 HIT");
    read_as(&boris, "map loud=LOUD; only-mapped; time-unit tick; field-column room size")
        .is("7 LOUD room_size=12");
    read_as(recording("jwatcher.dat"), "map EOF=HIT; only-mapped").is("120 HIT");
    read_as(
        "onset,duration,value,event\n1,2,3,PAT\n",
        "layout none; time-column onset; time-unit s",
    )
    .is("10 PAT value=3");
}

#[test]
fn a_studys_own_variables_take_no_role() {
    let boris = recording("boris.csv");
    for variable in ["time", "Status", "event", "played", "duration"] {
        read_as(boris.replace("room size", variable), "map stroke=PAT").is(KITCHEN);
    }
}

#[test]
fn a_blank_type_or_state_is_no_start() {
    read_as(recording("boris.csv").replace("STOP", ""), "map stroke=PAT").fails("`Behavior type`");
    read("entity_id,state,last_changed\nPAT,,2024-05-01T10:00Z\nPAT,on,2024-05-01T10:01Z\n")
        .warns("600 PAT", "`unknown` (1)");
}

#[test]
fn seconds_that_a_spreadsheet_took_for_thousands_are_not_misread() {
    let bids = |rows: &str| read(format!("\nonset\tduration\ttrial_type\n{rows}"));
    bids("3,300\t0\tPAT\n").is("33 PAT");
    bids("3.300\t0\tPAT\n1.003.300\t0\tPAT\n").fails("--decimal-mark");
}

#[test]
fn a_label_is_taken_whole() {
    let boris = recording("boris.csv").replace("stroke", "ball toss");
    read(&boris).warns("20 BALL_TOSS; 60 BALL; 72 LOUD; 90 BALL_LOST", "ball toss=PAT");
    read_as(&boris, "map ball=BALL; only-mapped").is("60 BALL; 90 BALL_LOST");
}

#[test]
fn each_preamble_names_a_session() {
    let kitchen = recording("boris-7.tsv");
    let both =
        kitchen.clone() + &kitchen.replace("id\tkitchen", "id\tgarden").replace("loud", "hit");
    read_as(&both, "sort; skip-bad").fails("`kitchen`, `garden`");
    read_as(&both, "map stroke=PAT; where Observation id=garden")
        .is(&KITCHEN.replace("LOUD", "HIT"));
}

#[test]
fn each_file_of_an_elan_export_is_a_session() {
    let of = |file: &str| recording("elan.txt").replace('\n', &format!("\t{file}\n"));
    let both = of("a.eaf") + &of("b.eaf");
    read_as(&both, "map stroke=PAT").fails("--where file=a.eaf");
    read_as(&both, "map stroke=PAT; where file=b.eaf").is(KITCHEN);
}

#[test]
fn a_sample_gives_an_event_only_when_it_changes() {
    let history = |states: &str, flags| {
        let rows = states
            .split(' ')
            .zip(10..)
            .map(|(state, at)| format!("x,{state},2024-05-01T10:00:{at}Z\n"));
        read_as(format!("entity_id,state,last_changed\n{}", String::from_iter(rows)), flags)
    };
    history("off on on off off on", "map x=BALL").is("10 BALL; 30 BALL_LOST; 50 BALL");
    history("unavailable on unavailable on off", "map x=BALL")
        .warns("10 BALL; 40 BALL_LOST", "(2)");
    history("docked docked cleaning docked", "map x docked=PAT; only-mapped").is("0 PAT; 30 PAT");
    history("30 12", "map x=BALL").fails("--field-column state");
    history("30 30 12 unavailable 12 0 off", "map x=BALL; field-column state")
        .warns("0 BALL state=30; 20 BALL state=12; 50 BALL state=0; 60 BALL_LOST", "(1)");
    read_as("1 LOUD db=3\n2 LOUD db=3\n3 LOUD db=4\n", "rows samples")
        .is("1 LOUD db=3; 3 LOUD db=4");
    history("idle", "map x=PAT").fails("`idle` under `state`");
    let [old, new] = ["2024-04-30T08:00:00+00:00", "2024-05-01T10:00:13.01+00:00"];
    history(&format!("{old} unavailable {old} {new} {new}"), "map x=PAT").warns("30 PAT", "(1)");
    history(&format!("unknown unknown unknown {new}"), "map x=PAT").warns("30 PAT", "(3)");
}

#[test]
fn a_users_own_layout_is_a_file_of_flags() {
    let with = |layout: &str, flags: &str| {
        let read = |_: &_| Ok::<_, Diagnostics>(Source::new("my.layout", layout));
        flagged(&format!("layout my.layout; {flags}")).with_files(|_| false, read)
    };
    let (table, layout) = (recording("feeder.csv"), recording("feeder.layout"));
    read_with(&table, &with(&layout, "").unwrap()).is("15 BALL; 35 BALL_LOST; 42 HIT ms=250");
    read_with(&table, &with(&layout, "map Kopf=LOUD").unwrap())
        .is("15 BALL; 35 BALL_LOST; 40 LOUD");
    read_with(table.replace("Wie", "So"), &with(&layout, "").unwrap()).fails("`Wie lange (ms)`");
    let headless = with(
        "columns what, when\nrow *, #\n--time-column when\ntime-unit = \"s\"\nevent-column what",
        "",
    );
    read_with("Kitchen\nPAT,2\n", &headless.unwrap()).is("20 PAT");
    let table = "tick,event,who,room\n1,PAT,a,x\n2,HIT,b,x\n3,LOUD,b,y\n";
    read_with(table, &with("where who=a\nwhere room=x", "where who=b").unwrap()).is("2 HIT");
    let error = with("sort\ntime-colum Zeit", "").unwrap_err().to_string();
    assert!(error.contains("my.layout:2") && error.contains("time-column"), "{error}");
}
