//! How pets learn, over many seeds: the learning figures of docs/performance.md.
//! With a path, it also draws the learning curves there, as SVG.

#![expect(clippy::print_stdout, reason = "its figures are its output")]

use std::error::Error;

use kennel_dog::{Dog, EventName, MemoryFiles, Options, Pack, StepKind, Tick};

const SEEDS: u64 = 200;
const TRIALS: usize = 60;
const UNPRAISED_TRIALS: usize = 40;

/// A pet with ten idle actions or six tricks, all equally likely.
fn pack(format: u32, behavior: &str) -> Pack {
    let manifest = format!(
        "format = {format}\nname = 'pupil'\nstandalone = true\nevents = {{ CUE = {{}}, GOOD = {{}} }}\n\
         learning.praise = ['GOOD']\npersonalities.pupil.files = ['b_pupil']"
    );
    let mut files = MemoryFiles::default();
    files.insert("pupil/pack.toml", manifest);
    files.insert("pupil/b_pupil", behavior);
    Pack::load(&files, "pupil".as_ref(), &Options::default()).expect("the pack is sound")
}

fn arcs(count: usize) -> String {
    (0..count).map(|arc| format!(" [10%] play A{arc}; stay\n")).collect()
}

fn pet(pack: &Pack, seed: u64) -> Dog {
    Dog::new(pack, None, None, seed).expect("the pack has a pet")
}

/// Sends an event after some ticks. Returns the arcs that were taken.
fn send(dog: &mut Dog, wait: u64, event: &'static str) -> Vec<usize> {
    let mut arcs = Vec::new();
    let mut note = |step: &kennel_dog::Step, _: &_| {
        if let StepKind::Transition(transition) = &step.kind {
            arcs.push(transition.arc.index());
        }
    };
    dog.advance(dog.now() + Tick(wait), &mut note);
    dog.send(&EventName::new(event).into(), &mut note);
    arcs
}

/// Whether the pet does the first trick, for which it may be praised.
fn trial(dog: &mut Dog, is_praised: bool) -> bool {
    let is_right = send(dog, 100, "CUE") == [0];
    if is_right && is_praised {
        send(dog, 20, "GOOD");
    }
    is_right
}

/// The favorite's share of the last 300 actions, after 115 pats at random moments in two hours.
fn favorite_share(pack: &Pack, seed: u64) -> f64 {
    let moment = |pat: u64| xxhash_rust::xxh3::xxh3_64_with_seed(&pat.to_le_bytes(), seed) % 72_000;
    let mut moments = Vec::from_iter((0..115).map(moment));
    moments.sort_unstable();
    let (mut dog, mut arcs) = (pet(pack, seed), Vec::new());
    for moment in moments {
        let wait = moment - dog.now().0;
        arcs.extend(send(&mut dog, wait, "GOOD"));
    }
    let count = |arc| arcs.iter().rev().take(300).filter(|&&taken| taken == arc).count();
    (0..10).map(count).max().unwrap_or(0) as f64 / 300.0
}

/// The trials until 8 of the last 10 are right, and how many of the next ten, unpraised, are.
fn train(pack: &Pack, seed: u64) -> (usize, usize) {
    let (mut dog, mut trials) = (pet(pack, seed), Vec::new());
    while trials.len() < 10 || trials.iter().rev().take(10).filter(|&&right| right).count() < 8 {
        trials.push(trial(&mut dog, true));
    }
    (trials.len(), (0..10).filter(|_| trial(&mut dog, false)).count())
}

struct Figures {
    /// That 9 runs of 10 stay under.
    favorite_share: f64,
    median_trials: usize,
    unpraised_share: f64,
    /// The share that an action of ten has after one pat, and after sixty at once.
    after_pats: [f64; 2],
}

fn figures(format: u32, seeds: u64) -> Figures {
    let idler = pack(format, &format!("timeout 5s\nif TIMEOVER then\n{}", arcs(10)));
    let mut shares = Vec::from_iter((0..seeds).map(|seed| favorite_share(&idler, seed)));
    shares.sort_by(f64::total_cmp);
    let pupil = pack(format, &format!("if CUE then\n{}", arcs(6)));
    let mut runs = Vec::from_iter((0..seeds).map(|seed| train(&pupil, seed)));
    runs.sort_unstable();
    let after = |pats| {
        let mut dog = pet(&idler, 0);
        dog.advance(Tick(55), &mut |_, _| {});
        for _ in 0..pats {
            send(&mut dog, 0, "GOOD");
        }
        dog.weights().iter().map(|weight| weight.percent() / 100.0).fold(0.0, f64::max)
    };
    Figures {
        favorite_share: shares[shares.len() * 9 / 10 - 1],
        median_trials: runs[runs.len() / 2].0,
        unpraised_share: runs.iter().map(|&(_, right)| right as f64 / 10.0).sum::<f64>()
            / seeds as f64,
        after_pats: [1, 60].map(after),
    }
}

/// The share of pets that get each trial right, as the points of a line.
fn curve(format: u32) -> String {
    let pupil = pack(format, &format!("if CUE then\n{}", arcs(6)));
    let mut dogs = Vec::from_iter((0..SEEDS).map(|seed| pet(&pupil, seed)));
    let point = |at: usize| {
        let right: u64 = dogs.iter_mut().map(|dog| u64::from(trial(dog, at < TRIALS))).sum();
        format!("{},{} ", 50 + 5 * at, 230 - 200 * right / SEEDS)
    };
    (0..TRIALS + UNPRAISED_TRIALS).map(point).collect()
}

fn plot() -> String {
    let (before, now, last_praise) = (curve(2), curve(3), 50 + 5 * TRIALS);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 580 270" font-family="sans-serif" font-size="12">
<rect width="580" height="270" fill="white"/>
<text x="50" y="18">Pets that do the right one of six tricks, of {SEEDS}</text>
<path d="M50 30V230H550M{last_praise} 30V230" fill="none" stroke="#999"/>
<g text-anchor="end"><text x="44" y="34">100%</text><text x="44" y="134">50%</text><text x="44" y="234">0%</text></g>
<text x="50" y="248">{TRIALS} trials, with praise when it is right</text>
<text x="{last_praise}" y="248">{UNPRAISED_TRIALS} trials without praise</text>
<polyline points="{before}" fill="none" stroke="#b66a00" stroke-width="2" stroke-dasharray="4 3"/>
<polyline points="{now}" fill="none" stroke="#1f5fbf" stroke-width="2"/>
<text x="220" y="190" fill="#1f5fbf">format 3</text><text x="220" y="208" fill="#b66a00">format 2 (dashed)</text>
</svg>
"##
    )
}

fn main() -> Result<(), Box<dyn Error>> {
    for format in [3, 2] {
        let Figures { favorite_share, median_trials, unpraised_share, after_pats } =
            figures(format, SEEDS);
        let [favorite, unpraised, one, sixty] =
            [favorite_share, unpraised_share, after_pats[0], after_pats[1]]
                .map(|share| 100.0 * share);
        println!("format {format}, {SEEDS} seeds");
        println!("  the favorite after random praise, in 9 runs of 10  at most {favorite:.0}%");
        println!("  trials until 8 of 10 are right                     {median_trials}");
        println!("  right in the next ten, unpraised                   {unpraised:.0}%");
        println!("  10% after one pat; after sixty                     {one:.0}%; {sixty:.0}%");
    }
    Ok(std::env::args_os().nth(1).map_or(Ok(()), |path| std::fs::write(path, plot()))?)
}

#[test]
fn praise_trains_a_pet_and_does_not_make_it_dull() {
    let Figures { favorite_share, median_trials, unpraised_share, after_pats } = figures(3, 40);
    assert!(favorite_share < 0.35, "{favorite_share}");
    assert!(median_trials <= 35, "{median_trials}");
    assert!(unpraised_share > 0.5, "{unpraised_share}");
    assert!(after_pats[0] > 0.15 && after_pats[1] < 0.25, "{after_pats:?}");
    assert!(figures(2, 10).favorite_share > 0.5, "older packs keep their rule");
}
