use std::path::{Path, PathBuf};

use kennel_dog::Dog;
use kennel_eventlog::Until;
use kennel_ir::{EventName, Tick, TimeUnit, TimedEvent, Weight};
use kennel_text::Diagnostic;

use crate::dumps;
use crate::failure::{Failure, Result};
use crate::feed::{Feed, count_until};
use crate::live::{Speed, SystemClock, TickClock};
use crate::log_args::LogArgs;
use crate::output::{self, Output};
use crate::overwriting::{Destination, OutputKind};
use crate::run_args::RunArgs;
use crate::trace::{ActionTable, Trace, TraceArgs};

/// Run sensor logs through a behavior file or a whole dog, and print what it does
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kennel replay day.log --behavior b_demo
  kennel replay day.log --model ers-111a --personality rumble-child
  kennel replay day.log --dog rex.dog --save --summary")]
pub(crate) struct Args {
    /// Logs, merged by time; `-` is standard input. With none, the dog is left alone
    #[arg(value_name = "LOG")]
    logs: Vec<PathBuf>,

    /// Run to this time, inclusive, rather than to the last event
    #[arg(long, value_name = "TIME")]
    until: Option<Until>,

    /// Pace the run, where 1 is real time and 10 is ten times as fast
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    speed: Option<Speed>,

    /// Print only the closing summary
    #[arg(long)]
    summary: bool,

    /// Add the gauges to the trace at intervals of this time, such as 1s
    #[arg(long, value_name = "TIME", value_parser = interval)]
    sample: Option<Tick>,

    /// Write a row for each action that is played: when it began and ended, and how
    #[arg(long, value_name = "FILE.csv")]
    actions_out: Option<PathBuf>,

    /// Write the dump with its learned weights; for a whole dog, a folder to run with --pack
    #[arg(long, value_name = "PATH")]
    learned_out: Option<PathBuf>,

    /// Write the dog back to its file, if the run succeeds
    #[arg(long)]
    save: bool,

    #[command(flatten)]
    trace: TraceArgs,

    #[command(flatten)]
    subject: RunArgs,

    #[command(flatten)]
    reading: LogArgs,
}

fn interval(text: &str) -> std::result::Result<Tick, String> {
    let ticks: Tick = text.parse().map_err(|error| format!("{error}"))?;
    let is_whole = Tick::parse_nanos(text, None)
        == Ok(u128::from(ticks.0) * u128::from(TimeUnit::Tick.nanos()));
    let refuse = || "expected one or more whole ticks of 0.1 s".to_owned();
    (is_whole && ticks > Tick::ZERO).then_some(ticks).ok_or_else(refuse)
}

pub(crate) fn run(args: Args, output: &mut Output) -> Result {
    let lock = args.subject.lock(args.save)?;
    let (mut dog, log) = args.subject.start(&args.logs, &args.reading)?;
    let until = args.until.map(|until| log.tick_of(until)).transpose()?;
    if let Some(path) = &args.learned_out {
        dumps::keep_out_of(dog.pack(), path)?;
        // Only to fail early: which files there will be depends on how the dog grows.
        Destination::reserve(path, OutputKind::LearnedDump)?;
    }
    if args.actions_out.as_deref().is_some_and(crate::overwriting::is_stdout) {
        return Err(Failure::call("--actions-out needs a file", "standard output has the trace"));
    }
    let actions = Destination::reserve_if(args.actions_out.as_deref(), ActionTable::KIND)?;
    if args.save || args.learned_out.is_some() || actions.is_some() {
        output.outlive_reader();
    }
    let mut trace = match args.summary {
        true => Trace::default(),
        false => {
            Trace::start(&dog, &args.subject.spec().options, log.tick_zero(), args.trace, output)
        }
    };
    dog.set_brief(actions.is_none() && (args.summary || dog.pack().is_none()));
    trace.actions = actions.map(ActionTable::create).transpose()?.map(Box::new);
    let tick_clock = args.speed.map(|speed| TickClock::start(&SystemClock, speed));
    let longest_leap = if tick_clock.is_some() { Tick::ZERO } else { Tick(10 * Tick::MINUTE.0) };
    let (next_sample, sample_every) =
        args.sample.map_or((Tick::NEVER, Tick::NEVER), |it| (Tick::ZERO, it));
    let mut player =
        Player { dog, trace, output, tick_clock, longest_leap, next_sample, sample_every };
    let played = player.play(&Feed::new(log), until);
    // The steps before a bad line are shown before its message.
    played.and(player.trace.flush(player.output))?;

    let Player { dog, mut trace, output, .. } = player;
    trace.actions.take().map_or(Ok(()), |table| table.finish(dog.now()))?;
    trace.end(&dog, output)?;
    output.flush()?;
    if let Some(path) = &args.learned_out {
        write_learned(&dog, &dog.trainer().wordless_weights(dog.tables()), path, output)?;
    }
    let Some((mut lock, path)) = lock.zip(args.subject.named.dog) else { return Ok(()) };
    lock.save(&dog)?;
    lock.backup().into_iter().for_each(|kept| crate::overwriting::note_backup(&path, kept));
    Ok(())
}

const EVENTS_AT_ONCE: usize = 256;

struct Player<'a> {
    dog: Dog,
    trace: Trace,
    output: &'a mut Output,
    tick_clock: Option<TickClock<'static>>,
    /// A longer gap before an event is waited out.
    longest_leap: Tick,
    next_sample: Tick,
    sample_every: Tick,
}

impl Player<'_> {
    fn play(&mut self, feed: &Feed, until: Option<Tick>) -> Result {
        let _span = tracing::info_span!("run").entered();
        // What there is to show is shown before any wait for more of the log.
        self.trace.flush(self.output)?;
        let end = feed.play(until, |events| {
            self.deliver_all(events)?;
            if feed.is_behind() { self.trace.flush(self.output) } else { Ok(()) }
        })?;
        self.sample_before(end + Tick(1))?;
        self.wait_until(end)
    }

    /// A sample waits for every event of its tick.
    fn sample_before(&mut self, tick: Tick) -> Result {
        while self.next_sample < tick {
            self.wait_until(self.next_sample)?;
            self.trace.sample(&self.dog, self.output.is_json());
            self.trace.drain(self.output)?;
            self.next_sample += self.sample_every;
        }
        Ok(())
    }

    /// Plays a few at a time, so that the trace stays small.
    fn deliver_all(&mut self, mut events: &[TimedEvent]) -> Result {
        while let Some(&TimedEvent { tick, .. }) = events.first() {
            self.sample_before(tick)?;
            if tick > self.dog.now() + self.longest_leap {
                self.wait_until(tick)?;
            }
            let last = self.next_sample.min(self.dog.now() + self.longest_leap).max(tick);
            let count = count_until(&events[..events.len().min(EVENTS_AT_ONCE)], last);
            let played = events.split_off(..count).unwrap_or_default();
            self.trace.play(&mut self.dog, played);
            self.trace.drain(self.output)?;
        }
        Ok(())
    }

    fn wait_until(&mut self, tick: Tick) -> Result {
        while self.tick_clock.is_some() && self.dog.now() < tick {
            self.trace.flush(self.output)?;
            let present = self.tick_clock.as_mut().map_or(tick, |it| it.wait_past(self.dog.now()));
            self.run_to(present.min(tick))?;
        }
        self.run_to(tick)
    }

    /// Goes a transition at a time, so that a year's gap in a log piles no trace up.
    fn run_to(&mut self, tick: Tick) -> Result {
        while self.dog.step(tick, &mut |step, repertoire| self.trace.observe(step, repertoire)) {
            self.trace.drain(self.output)?;
        }
        Ok(())
    }
}

/// The taught words that a pattern can wait for without taking all others too. It warns of the rest.
fn writable_words(dog: &Dog) -> Vec<(EventName, &[Weight])> {
    let (words, others): (Vec<_>, Vec<_>) = dog.trainer().words().partition(|(word, _)| {
        word.has_argument() && !word.name().ends_with("(*)") && !word.name().contains("//")
    });
    for (word, _) in others {
        let warning = format!("a behavior file cannot hold the weights of {word}");
        output::report_one(Diagnostic::warning(warning).hint("a dog file can"));
    }
    words
}

pub(super) fn write_learned(
    dog: &Dog,
    weights: &[Weight],
    path: &Path,
    output: &mut Output,
) -> Result {
    let (repertoire, is_whole) = (dog.repertoire(), dog.pack().is_some());
    let has_own_files = dog.pack().is_some_and(|pack| pack.dumps().len() > 0);
    if is_whole && !has_own_files && dumps::holds_own_work(path) {
        let message =
            format!("{} holds dumps of your own, and this dog runs kennel's", path.display());
        return Err(Failure::call(message, "name another folder, or run yours with --pack"));
    }
    if is_whole {
        crate::files::make_folder(path)?;
    }
    let present = if is_whole { dumps::below(path)? } else { Vec::new() };
    let (mut dumps, words) = (Vec::new(), writable_words(dog));
    let is_ours_among_theirs = |file| has_own_files && repertoire.is_builtin(file);
    for (file, table) in dog.tables().files().filter(|&(file, _)| !is_ours_among_theirs(file)) {
        let text = repertoire.learned_text(file, weights, &words)?;
        let path = match is_whole {
            true => dumps::place_of(table.name.name(), path, &present),
            false if path == "-" => return output.write_all(text.as_bytes()),
            false => path.to_owned(),
        };
        let bytes = dumps::encode(repertoire.source(file), &text);
        dumps.push((Destination::reserve(&path, OutputKind::LearnedDump)?, bytes));
    }
    // If one is refused, none is written.
    dumps.iter().try_for_each(|(file, bytes)| file.check(Some(bytes)))?;
    dumps.iter().try_for_each(|(file, bytes)| file.write(bytes))?;
    dog.pack().map_or(Ok(()), |pack| dumps::complete(pack, path))
}
