use std::path::{Path, PathBuf};

use kennel_dog::Dog;
use kennel_eventlog::{Log, Until};
use kennel_ir::Tick;
use kennel_report::Recording;
use serde::Serialize;

use crate::failure::Result;
use crate::feed::Feed;
use crate::log_args::LogArgs;
use crate::output::{self, Output};
use crate::overwriting::{self, Destination, OutputKind};
use crate::run_args::RunArgs;
use crate::{files, trace};

/// Write a run as one web page that works offline: graphs, timeline, learning and growth
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kennel report day.log --personality rumble-child -o run.html
  kennel report --behavior b_demo --until 10m -o demo.html")]
pub(crate) struct Args {
    /// Logs, merged by time; `-` is standard input. With none, the dog is left alone
    #[arg(value_name = "LOG")]
    logs: Vec<PathBuf>,

    /// The page to write; `-` is standard output
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,

    /// Run to this time, inclusive [default: the last event; with no log, 10m]
    #[arg(long, value_name = "TIME")]
    until: Option<Until>,

    #[command(flatten)]
    subject: RunArgs,

    #[command(flatten)]
    reading: LogArgs,
}

/// With no log and no `--until`, a run of no length would make an empty page.
const TIME_ALONE: Tick = Tick(10 * Tick::MINUTE.0);

#[derive(Serialize)]
struct Written {
    path: String,
    bytes: usize,
    tick: u64,
    transitions: u64,
    summarised: Vec<String>,
}

pub(crate) fn run(args: Args, output: &mut Output) -> Result {
    let (dog, log) = args.subject.start(&args.logs, &args.reading)?;
    let path = Some(&*args.output).filter(|path| !overwriting::is_stdout(path));
    let file = Destination::reserve_if(path, OutputKind::PAGE)?;
    let recording = record(&args, dog, log)?;
    recording.dog().refused_orders().cloned().for_each(output::report_one);
    let notes = trace::notes(recording.dog(), recording.summary());
    let page = recording.page(&details(&args), &notes);
    notes.iter().for_each(output::note);
    let Some(file) = file else { return output.write_all(page.html.as_bytes()) };
    file.write(page.html.as_bytes())?;

    let (path, bytes) = (args.output.display().to_string(), page.html.len());
    let (end, transitions) = (recording.dog().now(), recording.summary().transitions());
    if output.is_json() {
        let summarised = page.omissions;
        return output.json(&Written { path, bytes, tick: end.0, transitions, summarised });
    }
    let transitions = kennel_text::counted(transitions as usize, "transition");
    output.line(format!("wrote {path} ({} kB): {transitions} in {end}", bytes.div_ceil(1000)))?;
    output.lines(page.omissions.iter().map(|omission| format!("  {omission}")))
}

fn record(args: &Args, dog: Dog, log: Log) -> Result<Recording> {
    let until = args.until.map(|until| log.tick_of(until)).transpose()?;
    let until = until.or(args.logs.is_empty().then_some(TIME_ALONE));
    let (mut recording, feed) = (Recording::new(dog), Feed::new(log));
    let end = feed.play(until, |events| {
        events.iter().for_each(|event| recording.play(event));
        Ok(())
    })?;
    recording.advance(end);
    Ok(recording)
}

/// What was played, and with which changes. A page gets passed on, so it names no folders.
fn details(args: &Args) -> Vec<String> {
    let name = |path: &PathBuf| files::display_name(path.file_name().map_or(path, Path::new));
    let changes = &args.subject.changes;
    let mut details: Vec<_> = args.subject.named.dog.iter().chain(&args.logs).map(name).collect();
    details.extend(args.logs.is_empty().then(|| "left alone".to_owned()));
    details.extend(changes.no_learning.then(|| "weights frozen".to_owned()));
    details.extend(changes.bind.iter().map(ToString::to_string));
    details.extend(changes.set.iter().map(ToString::to_string));
    details
}
