//! `match`, `fit` and `find`, on synthetic dogs with planted answers.

#[path = "../../../crates/matching/tests/matching/simulator.rs"]
mod simulator;

use std::fs;
use std::process::Stdio;

use anyhow::{Result, ensure};
use serde_json::Value;

use self::simulator::{Dice, Observer, SyntheticDog};
use super::measure::Kennel;
use super::report;

const USUAL: Observer = Observer { missed: 0.1, delay: 10, mistaken: 0.0 };

pub fn run(kennel: &Kennel) -> Result<()> {
    whole_dog(kennel)?;
    let (seconds, peak) = kennel.watch("find --behavior b_100000 --state 7 --likeliest", "")?;
    report("find, 100,000 states", format!("{seconds:.2} s, {peak}"));
    let lone = fs::read_to_string(kennel.folder.join("b_100000"))?
        + "State 100000:\n if DONE then goto 100001\n";
    fs::write(kennel.folder.join("b_lone"), lone)?;
    let start = std::time::Instant::now();
    let finding = kennel.json("find --behavior b_lone --state 100001 --format json")?;
    ensure!(finding["found"] == false && finding["proof"] == true, "find proved nothing");
    report(
        "the same, to prove that there is no way",
        format!("{:.2} s", start.elapsed().as_secs_f64()),
    );

    plant(kennel, 0, USUAL)?;
    let (seconds, peak) = kennel.watch("fit planted.log --behavior b_planted", "")?;
    report("fit, 12 unknowns, 300 states, 2,000 observations", format!("{seconds:.2} s, {peak}"));
    for (what, observer, flags) in [
        ("a tenth missed, up to 1 s late", USUAL, ""),
        ("half missed", Observer { missed: 0.5, ..USUAL }, "--missed 0.5"),
        ("half missed, and fit is not told", Observer { missed: 0.5, ..USUAL }, ""),
        ("up to 4 s late", Observer { delay: 40, ..USUAL }, "--tolerance 4s"),
        ("up to 4 s late, and fit is not told", Observer { delay: 40, ..USUAL }, ""),
        ("one name in 100 wrong", Observer { mistaken: 0.01, ..USUAL }, ""),
    ] {
        let (start, mut tally) = (std::time::Instant::now(), Tally::default());
        for seed in 0..3 {
            let dog = plant(kennel, seed, observer)?;
            tally.add(
                &dog,
                &kennel
                    .json(&format!("fit planted.log --behavior b_planted --format json {flags}"))?,
            );
        }
        let Tally { right, wrong, undecided, refused, held, intervals } = tally;
        let covered = (100 * held)
            .checked_div(intervals)
            .map_or("no".to_owned(), |it| format!("{it}% of {intervals}"));
        let seconds = start.elapsed().as_secs_f64() / 3.0;
        report(
            &format!("  {what}"),
            format!(
                "{right} right, {wrong} wrong, {undecided} undecided, {refused} of 3 logs unexplained; {covered} intervals hold; {seconds:.1} s"
            ),
        );
    }
    Ok(())
}

/// An hour of the built-in rumble child, with a tenth of its actions unnoted.
fn whole_dog(kennel: &Kennel) -> Result<()> {
    let (dice, mut lines, mut tick) = (&mut Dice(1), Vec::new(), 0);
    while tick < 35_600 {
        tick += 50 + dice.below(350) as u64;
        let event = ["PAT", "PAT", "HIT", "BALL", "BALL_LOST", "LOUD", "MOVE_OBJ"][dice.below(7)];
        lines.push((tick, format!("{tick} {event}\n")));
    }
    let write = |lines: &[(u64, String)]| {
        fs::write(kennel.folder.join("hour.log"), String::from_iter(lines.iter().map(|it| &*it.1)))
    };
    write(&lines)?;
    let mut replay = kennel
        .command("replay hour.log --personality rumble-child --seed 7 --until 1h --format json");
    for record in
        serde_json::Deserializer::from_slice(&replay.stdout(Stdio::piped()).output()?.stdout)
            .into_iter::<Value>()
    {
        let record = record?;
        let is_played = record["type"] == "transition" && record["suppressed"] != true;
        if let Some((tick, action)) = record["tick"].as_u64().zip(record["action"].as_str()) {
            lines.extend(
                (is_played && !dice.happens(0.1))
                    .then(|| (tick, format!("{tick} play {action}\n"))),
            );
        }
    }
    lines.sort_by_key(|line| line.0);
    // By order, a gauge drifts from the dog's, and the search may not get through the hour.
    for (timing, minutes) in [("clock", 60), ("order", 10)] {
        lines.retain(|&(tick, _)| tick <= minutes * 600);
        write(&lines)?;
        let (seconds, peak) = kennel
            .watch(&format!("match hour.log --personality rumble-child --timing {timing}"), "")?;
        report(
            &format!("match, {minutes} minutes of a whole dog, by {timing}"),
            format!("{seconds:.2} s, {peak}"),
        );
    }
    Ok(())
}

/// Writes the dump, with even weights in place of the dog's own, and the log.
fn plant(kennel: &Kennel, seed: u64, observer: Observer) -> Result<SyntheticDog> {
    let dice = &mut Dice(seed);
    let dog = SyntheticDog::new(300, 40, 12, dice);
    fs::write(kennel.folder.join("b_planted"), dog.dump(false))?;
    fs::write(kennel.folder.join("planted.log"), simulator::log(&dog.watch(2000, observer, dice)))?;
    Ok(dog)
}

#[derive(Default)]
struct Tally {
    right: u32,
    wrong: u32,
    undecided: u32,
    refused: u32,
    held: u32,
    intervals: u32,
}

impl Tally {
    fn add(&mut self, dog: &SyntheticDog, fit: &Value) {
        if fit["consistent"] != true {
            self.refused += 1;
            return;
        }
        for (number, planted) in dog.meanings.iter().enumerate() {
            let name = format!("system({number})");
            *match fit["undecided"].as_array().is_some_and(|all| all.iter().any(|it| *it == *name))
            {
                true => &mut self.undecided,
                false if fit["bindings"][&name][0]["binding"] == *planted => &mut self.right,
                false => &mut self.wrong,
            } += 1;
        }
        let arcs =
            dog.states.iter().flatten().filter(|it| it.arcs.len() > 1).flat_map(|it| &it.arcs);
        for (arc, fitted) in arcs.zip(fit["weights"].as_array().into_iter().flatten()) {
            let [low, high, draws] =
                ["low", "high", "draws"].map(|key| fitted[key].as_f64().unwrap_or_default());
            if draws >= 5.0 {
                self.intervals += 1;
                self.held += u32::from((low..=high).contains(&arc.weight.into()));
            }
        }
    }
}
