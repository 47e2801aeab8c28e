use std::cmp::Reverse;
use std::iter::repeat;
use std::path::PathBuf;

use indexmap::IndexMap;
use kennel_dog::{Dog, SetAside};
use kennel_ir::{Action, EventName, StateId, Symbol, Weight};
use kennel_text::{counted, printable};
use serde::Serialize;

use crate::failure::Result;
use crate::grid;
use crate::output::Output;
use crate::run_args::PackArgs;

/// List what a dog has learned, largest change first, and what is set aside
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kennel dog weights rex.dog")]
pub(crate) struct Args {
    /// The dog
    file: PathBuf,

    /// Show only what its training changed, and not what its files came with
    #[arg(long)]
    trained: bool,

    #[command(flatten)]
    source: PackArgs,
}

/// How many actions the summary names, of those that gained and of those that lost.
const SUMMED: usize = 5;

/// An arc whose weight is not its instinct, or not the one in its file.
#[derive(Serialize)]
struct Learned {
    file: Symbol,
    state: StateId,
    #[serde(skip_serializing_if = "Option::is_none")]
    state_name: Option<&'static str>,
    condition: String,
    /// The event whose own weight this is, in a pattern such as `if WORD(*)`.
    #[serde(skip_serializing_if = "Option::is_none")]
    word: Option<EventName>,
    /// The arc's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    guards: Option<String>,
    line: u32,
    action: Option<Action>,
    goto: StateId,
    #[serde(skip_serializing_if = "Option::is_none")]
    goto_name: Option<&'static str>,
    #[serde(skip)]
    text: String,
    instinct: Weight,
    /// The weight in its file.
    in_file: Weight,
    learned: Weight,
    /// In points, from what it is compared with.
    change: f64,
}

#[derive(Serialize)]
struct Listing {
    weights: Vec<Learned>,
    actions: Vec<ActionChange>,
    set_aside: SetAside,
}

/// All the arcs of one action, and of one word, that are listed.
#[derive(Serialize)]
struct ActionChange {
    action: Action,
    #[serde(skip_serializing_if = "Option::is_none")]
    word: Option<EventName>,
    change: f64,
    arcs: usize,
}

pub(super) fn run(args: Args, output: &mut Output) -> Result {
    let dog = args.source.load_dog(&args.file)?;
    let weights = learned(&dog, args.trained);
    let listing = Listing { actions: by_action(&weights), weights, set_aside: dog.set_aside() };
    if output.is_json() {
        return output.json(&listing);
    }
    let set_aside = listing.set_aside.describe();
    let dormant = Vec::from_iter(dog.trainer().dormant_files());
    if !listing.weights.is_empty() {
        write_learned(&listing, args.trained, output)?;
    } else if args.trained && !learned(&dog, false).is_empty() {
        output.line("Its weights are those that its files came with.")?;
    } else if set_aside.is_empty() && dormant.is_empty() {
        output.line("It has learned nothing yet: praise it after something that you like.")?;
    } else {
        output.line("No learned weight is in use.")?;
    }
    if !dormant.is_empty() {
        let files = printable(&dormant.join(", ")).into_owned();
        writeln!(output, "\nIt keeps what it learned as another personality, in {files}.")?;
    }
    if !set_aside.is_empty() {
        writeln!(output, "\nSet aside, each until its place returns:")?;
        output.lines(set_aside.iter().map(|line| format!("  {line}")))?;
        output.line(
            "`kennel dog set FILE set_aside=drop` drops them all, and `set_aside.NAME=drop` some.",
        )?;
    }
    Ok(())
}

fn write_learned(listing: &Listing, is_trained_only: bool, output: &mut Output) -> Result {
    let Listing { weights: learned, actions, .. } = listing;
    let row = |it: &Learned| {
        let before = if is_trained_only { it.in_file } else { it.instinct };
        let condition = match it.word {
            Some(word) => &it.condition.replacen(&format!("{}(*)", word.base()), word.name(), 1),
            None => &it.condition,
        };
        let state = it.state_name.map_or(it.state.to_string(), str::to_owned);
        [
            format!("{:+.2}", it.change),
            format!("[{before}%->{}%]", it.learned),
            it.text.clone(),
            format!("if {condition}"),
            format!("{}, state {state}", it.file),
        ]
    };
    grid::write(["change", "weight", "action", "when", "where"], learned.iter().map(row), output)?;
    let gained = Vec::from_iter(actions.iter().filter(|it| it.change > 0.0));
    let lost = Vec::from_iter(actions.iter().rev().filter(|it| it.change < 0.0));
    let sentences =
        Vec::from_iter([("more", gained), ("less", lost)].into_iter().filter_map(sentence));
    if !sentences.is_empty() {
        writeln!(output, "\n{}", sentences.join("\n"))?;
    }
    Ok(())
}

fn sentence((how, actions): (&str, Vec<&ActionChange>)) -> Option<String> {
    let part = |it: &&ActionChange| {
        let places = if it.arcs > 1 { format!(" in {} places", it.arcs) } else { String::new() };
        let word = it.word.map(|word| format!(" for {word}")).unwrap_or_default();
        printable(&format!("{}{word} ({:+} points{places})", it.action, it.change)).into_owned()
    };
    let more = (actions.len() > SUMMED).then(|| counted(actions.len() - SUMMED, "other action"));
    let mut parts = Vec::from_iter(actions.iter().take(SUMMED).map(part).chain(more));
    let last = parts.pop()?;
    let list = if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) };
    Some(format!("It is {how} likely to play {list}."))
}

/// The largest gain first.
fn by_action(learned: &[Learned]) -> Vec<ActionChange> {
    let mut sums = IndexMap::<_, (i64, usize)>::new();
    for Learned { action, word, change, .. } in learned {
        let Some(action) = *action else { continue };
        let (hundredths, arcs) = sums.entry((action, *word)).or_default();
        (*hundredths, *arcs) = (*hundredths + (change * 100.0).round() as i64, *arcs + 1);
    }
    let mut sums = Vec::from_iter(sums);
    sums.sort_unstable_by_key(|&(key, (hundredths, _))| (Reverse(hundredths), key));
    let change = |((action, word), (hundredths, arcs))| ActionChange {
        action,
        word,
        change: hundredths as f64 / 100.0,
        arcs,
    };
    sums.into_iter().map(change).collect()
}

fn learned(dog: &Dog, is_trained_only: bool) -> Vec<Learned> {
    let before = |arc: &kennel_ir::Arc| if is_trained_only { arc.weight() } else { arc.instinct };
    let (tables, mut all) = (dog.tables(), Vec::new());
    let own = dog.trainer().wordless_weights(tables);
    let words = dog.trainer().words().map(|(word, weights)| (Some(word), weights));
    let sets = [(None, &*own)].into_iter().chain(words);
    for (pattern, (word, weights)) in sets.flat_map(|set| tables.patterns().zip(repeat(set))) {
        if word.is_some() && !tables.pattern(pattern).condition.is_per_argument() {
            continue;
        }
        let (written, mut uses) = (tables.pattern(pattern), IndexMap::<_, usize>::new());
        written.arcs.iter().for_each(|arc| *uses.entry(arc.action).or_default() += 1);
        let arcs = written.arcs.iter().zip(&weights[tables.arc_range(pattern)]);
        all.extend(arcs.filter(|&(arc, &weight)| weight != before(arc)).map(|(arc, &learned)| {
            Learned {
                file: tables.file(tables.file_of(pattern)).name,
                state: tables.state_of(pattern).id,
                condition: written.condition.to_string(),
                word,
                guards: arc.guard_text(),
                line: arc.span.line,
                action: arc.action,
                state_name: tables.state_of(pattern).name.word(),
                goto: arc.target,
                goto_name: arc.target_name.word(),
                text: match arc.action {
                    Some(action) if uses[&arc.action] == 1 => action.to_string(),
                    Some(_) => format!("{arc} (line {})", arc.span.line),
                    None => arc.to_string(),
                },
                instinct: arc.instinct,
                in_file: arc.weight(),
                change: (f64::from(learned.0) - f64::from(before(arc).0)) / 100.0,
                learned,
            }
        }));
    }
    all.sort_by(|a, b| {
        b.change.abs().total_cmp(&a.change.abs()).then(b.change.total_cmp(&a.change))
    });
    all
}
