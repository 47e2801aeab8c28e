//! `match`, `fit` and `find`, on synthetic dogs with planted answers.

#[expect(dead_code, reason = "the tests use more of it")]
#[path = "../../../crates/matching/tests/matching/simulator.rs"]
mod simulator;

use std::process::Stdio;
use std::{fmt, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use self::simulator::{Dice, EVENTS, Person, SyntheticDog};
use super::measure::{Kennel, Usage};
use super::report;

const FIVE: [&str; 5] = ["DONE", "TIMEOVER", "LOUD", "MOVE_OBJ", "never"];
const DOGS: u64 = 10;
const FIT: &str = "fit planted.log --behavior b_planted";

pub fn run(kennel: &Kennel) -> Result<()> {
    let twelve = [&FIVE[..], &EVENTS[2..], &["DONE"]].concat();
    for (what, meanings, lengths_vary, person) in [
        ("every action lasts 2 s", &FIVE[..], false, Person::USUAL),
        ("unknown lengths", &FIVE, true, Person::USUAL),
        ("the same, four times as careless", &FIVE, true, Person::CARELESS),
        ("twelve unknowns, and unknown lengths", &twelve, true, Person::USUAL),
    ] {
        let (mut costs, mut tally) = (Costs::default(), Tally::default());
        for seed in 0..DOGS {
            let dog = plant(kennel, seed, meanings, lengths_vary, (30, person))?;
            tally.add(&dog, &costs.ask(kennel, FIT)?);
        }
        let Tally { deciphered, right, wrong, lengths, close } = tally;
        report(
            &format!("fit, 300 states, 30 minutes: {what}"),
            format!(
                "{deciphered} of {DOGS} dogs deciphered; {right} right and {wrong} wrong decisions; \
                 {close} of {lengths} lengths within 0.5 s; {costs}"
            ),
        );
    }
    for minutes in [15, 30, 60, 120] {
        plant(kennel, 0, &FIVE, true, (minutes, Person::USUAL))?;
        measure(kennel, &format!("fit, one dog, {minutes} minutes"), FIT, &["observations"])?;
    }
    whole_dog(kennel)?;
    finding(kennel)
}

/// The CPU time and the peak memory of each of some calls.
#[derive(Default)]
struct Costs(Vec<[f64; 2]>);

impl Costs {
    /// What a call answers, be that yes or no.
    fn ask(&mut self, kennel: &Kennel, call: &str) -> Result<Value> {
        let path = kennel.folder.join("answer.json");
        let mut command = kennel.command(&format!("{call} --format json"));
        let usage = Usage::of(command.stdout(fs::File::create(&path)?))?;
        ensure!(matches!(usage.status.code(), Some(0 | 1)), "`kennel {call}` failed");
        self.0.push([usage.cpu_seconds, usage.peak_mb].map(|figure| figure.unwrap_or(f64::NAN)));
        serde_json::from_slice(&fs::read(path)?)
            .with_context(|| format!("`kennel {call}` gave no JSON"))
    }
}

impl fmt::Display for Costs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [[seconds, most_seconds], [megabytes, most_megabytes]] = [0, 1].map(|kind| {
            let mut all = Vec::from_iter(self.0.iter().map(|costs| costs[kind]));
            all.sort_by(f64::total_cmp);
            [all[all.len() / 2], all[all.len() - 1]]
        });
        write!(f, "{seconds:.1} s of CPU, {megabytes:.0} MB")?;
        match self.0.len() {
            1 => Ok(()),
            _ => write!(f, " (medians; at most {most_seconds:.1} s, {most_megabytes:.0} MB)"),
        }
    }
}

/// Reports what a call costs, and these keys of its answer.
fn measure(kennel: &Kennel, what: &str, call: &str, keys: &[&str]) -> Result<Value> {
    let mut costs = Costs::default();
    let answer = costs.ask(kennel, call)?;
    let shown = String::from_iter(keys.iter().map(|key| format!("; {key} {}", answer[key])));
    report(what, format!("{costs}{shown}"));
    Ok(answer)
}

fn finding(kennel: &Kennel) -> Result<()> {
    let call = "find --behavior b_100000 --state 7 --likeliest";
    measure(kennel, "find, 100,000 states", call, &["found"])?;
    let lone = fs::read_to_string(kennel.folder.join("b_100000"))?
        + "State 100000:\n if DONE then goto 100001\n";
    fs::write(kennel.folder.join("b_lone"), lone)?;
    let call = "find --behavior b_lone --state 100001";
    measure(kennel, "the same, to prove that there is no way", call, &["found", "proof"]).map(drop)
}

/// The built-in rumble child, which has ten files.
fn whole_dog(kennel: &Kennel) -> Result<()> {
    let dog = "--personality rumble-child";
    for (what, minutes, person, flags) in [
        ("an hour", 60, Person::CAREFUL, ""),
        ("30 minutes with slips and gaps", 30, Person::USUAL, ""),
        ("10 minutes by order", 10, Person::CAREFUL, "--timing order"),
        ("30 minutes by order", 30, Person::CAREFUL, "--timing order"),
    ] {
        // By order, a stimulus that is noted after its answer is a slip.
        let stimulus_delay = if flags.contains("order") { 0 } else { person.stimulus_delay };
        watch_whole_dog(kennel, minutes, Person { stimulus_delay, ..person })?;
        let call = format!("match whole.log {dog} --slips 0.03 {flags}");
        measure(
            kennel,
            &format!("match, a whole dog: {what}"),
            &call,
            &["observations", "plausible"],
        )?;
    }

    // The same files, with four conditions hidden.
    let folder = kennel.folder.join("hidden");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    ensure!(kennel.command("pack export hidden").status()?.success(), "no pack was exported");
    for group in ["common", "ers-11x"] {
        for file in fs::read_dir(folder.join(group))? {
            let path = file?.path();
            let hide = |text: String, (number, name): (usize, &&str)| {
                text.replace(&format!("if {name} "), &format!("if system({number}) "))
            };
            fs::write(&path, FIVE[..4].iter().enumerate().fold(fs::read_to_string(&path)?, hide))?;
        }
    }
    watch_whole_dog(kennel, 10, Person { leaves: None, ..Person::USUAL })?;
    let (call, mut tally) = (format!("fit whole.log --pack hidden {dog}"), Tally::default());
    let fit =
        measure(kennel, "fit, a whole dog, 10 minutes", &call, &["observations", "plausible"])?;
    tally.count_decisions(&FIVE[..4], &fit);
    report("its four hidden conditions", format!("{} right, {} wrong", tally.right, tally.wrong));
    Ok(())
}

/// Writes `whole.log`.
fn watch_whole_dog(kennel: &Kennel, minutes: u64, person: Person) -> Result<()> {
    const STIMULI: [&str; 7] = ["PAT", "PAT", "HIT", "BALL", "BALL_LOST", "LOUD", "MOVE_OBJ"];
    let (dice, end) = (&mut Dice(1), person.arrives + minutes * 600);
    let (mut events, mut played, mut tick) = (Vec::new(), Vec::new(), 50);
    while tick < end {
        events.push((tick, STIMULI[dice.below(STIMULI.len())]));
        tick += 50 + dice.below(350) as u64;
    }
    let lines = events.iter().map(|(tick, event)| format!("{tick} {event}\n"));
    fs::write(kennel.folder.join("whole.log"), String::from_iter(lines))?;
    let call =
        format!("replay whole.log --personality rumble-child --seed 7 --until {end} --format json");
    let trace = kennel.command(&call).stdout(Stdio::piped()).output()?.stdout;
    for record in serde_json::Deserializer::from_slice(&trace).into_iter::<Value>() {
        let record = record?;
        let action = record["action"].as_str().filter(|_| record["type"] == "action_begin");
        played.extend(record["tick"].as_u64().zip(action.map(str::to_owned)));
    }
    Ok(fs::write(kennel.folder.join("whole.log"), person.sheet(&events, &played, dice))?)
}

/// Writes the dump and the sheet.
fn plant(
    kennel: &Kennel,
    seed: u64,
    meanings: &[&'static str],
    lengths_vary: bool,
    (minutes, person): (u64, Person),
) -> Result<SyntheticDog> {
    let dice = &mut Dice(seed);
    let mut dog = SyntheticDog::restless(300, meanings, dice);
    if lengths_vary {
        dog.lengths.fill_with(|| 15 + dice.below(46) as u64);
    }
    fs::write(kennel.folder.join("b_planted"), dog.dump(true))?;
    fs::write(kennel.folder.join("planted.log"), dog.sheet(minutes, person, dice))?;
    Ok(dog)
}

#[derive(Default)]
struct Tally {
    /// The dogs in which every condition that fires was decided.
    deciphered: u32,
    right: u32,
    wrong: u32,
    lengths: u32,
    close: u32,
}

impl Tally {
    fn count_decisions(&mut self, planted: &[&str], fit: &Value) {
        let mut is_deciphered = true;
        for (number, &planted) in planted.iter().enumerate() {
            let name = format!("system({number})");
            let is_decided =
                fit["undecided"].as_array().is_some_and(|all| !all.contains(&name.clone().into()));
            let is_right = fit["bindings"][&name][0]["binding"] == planted;
            self.right += u32::from(is_decided && is_right);
            self.wrong += u32::from(is_decided && !is_right);
            is_deciphered &= (is_decided && is_right) || planted == "never";
        }
        self.deciphered += u32::from(is_deciphered);
    }

    fn add(&mut self, dog: &SyntheticDog, fit: &Value) {
        self.count_decisions(&dog.meanings, fit);
        for (number, planted) in dog.lengths.iter().enumerate() {
            if let Some(ticks) = fit["action_ticks"][format!("A{number}")].as_u64() {
                self.lengths += 1;
                self.close += u32::from(ticks.abs_diff(*planted) <= 5);
            }
        }
    }
}
