use std::io::{self, IsTerminal};
use std::path::PathBuf;

use crossbeam_channel::Receiver;
use kennel_dog::Dog;
use kennel_eventlog::LineReader;
use kennel_ir::Tick;

use crate::failure::{Failure, Result};
use crate::live::sensors::Sensors;
use crate::live::{
    HostPipe, Printer, Recorder, Screen, Session, SessionFiles, Speed, Stop, Stream, SystemClock,
    View, lines, screen, sensors, start_date,
};
use crate::log_args::LogArgs;
use crate::output::{self, Format, Output};
use crate::run_args::{self, RunArgs};
use crate::trace::{Trace, TraceArgs};

/// Run a dog in real time: on a screen with keys, or as a brain between two pipes
///
/// On a terminal, `?` lists the keys. From a pipe, each line is an event without a time, such as
/// `BALL size=320`, and the trace is written as it happens.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kennel live --personality rumble-child
  kennel live --dog rex.dog --save --record today.log
  ./sensors.sh | kennel live --format json | ./robot.sh
  printf 'tick 5\\nBALL\\nfinish\\n' | kennel live --clock host")]
pub(crate) struct Args {
    /// Write the events to a log, whose replay gives the identical trace
    #[arg(long, value_name = "LOG")]
    record: Option<PathBuf>,

    /// Write the dog back to its file every minute, and when the run ends or is interrupted
    #[arg(long)]
    save: bool,

    /// With `on`, the time since the dog's last run is time switched off: it reboots, and counts
    /// the day [default: on for a saved dog on the screen]
    #[arg(long, value_name = "on|off", hide_possible_values = true)]
    calendar: Option<Calendar>,

    /// Rename or drop the events of a pipe, as in head_touch=PAT, or name a file of such lines
    #[arg(long, value_name = "OLD=NEW|FILE")]
    map: Vec<String>,

    /// Drop the lines of a pipe that no --map rule names
    #[arg(long, requires = "map")]
    only_mapped: bool,

    /// With `host`, time passes only by lines such as `tick 5`, and each line is answered in JSON
    #[arg(long, value_name = "real|host", default_value = "real", hide_possible_values = true)]
    clock: ClockKind,

    /// Run this many times as fast as real time [default: 1]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    speed: Option<Speed>,

    /// Run to this time, inclusive, even if the input ends before it
    #[arg(long, value_name = "TIME")]
    until: Option<Tick>,

    #[command(flatten)]
    trace: TraceArgs,

    #[command(flatten)]
    subject: RunArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum ClockKind {
    Real,
    Host,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Calendar {
    On,
    Off,
}

pub(crate) fn run(args: Args, output: &mut Output) -> Result {
    let spec = args.subject.spec();
    if spec.behavior.as_ref().is_some_and(|path| path == "-") {
        let hint = "`live` reads its events there, so name the behavior file";
        return Err(Failure::call("the behavior cannot come from standard input", hint));
    }
    let is_hosted = args.clock == ClockKind::Host;
    if is_hosted && args.speed.is_some() {
        let hint = "the host sets the pace";
        return Err(Failure::call("--speed does not go with --clock host", hint));
    }
    if is_hosted {
        *output = Output::new(Format::Json);
    }
    let reading = LogArgs::for_names(&args.map, args.only_mapped).options()?;
    let reading = kennel_session::read_flag_files(&crate::files::CommandFiles, &reading)?;
    let lock = args.subject.lock(args.save)?;
    let mut dog = run_args::load(&spec)?;
    let by_default = has_screen(output) && spec.dog.is_some();
    let has_calendar = args.calendar.map_or(by_default, |asked| asked == Calendar::On);
    let date = has_calendar.then(|| start_date(&dog));
    dog.resume(spec.after, date.as_ref())?;
    let record = |log| Recorder::create(log, spec.clone(), args.save, date.as_ref());
    let recorder = args.record.as_deref().map(record).transpose()?;
    let files = SessionFiles { recorder, lock, has_calendar };

    let stop = Stop::on_signals()?;
    let (printer, queue) = Printer::start(io::stdout(), stop.clone());
    if has_screen(output) {
        let screen = Screen::open(queue, &files, output.has_color)?;
        return play(&args, dog, files, screen, screen::listen(), (stop, printer), output);
    }
    let sensors = Sensors {
        reader: LineReader::new(&dog.repertoire().reading(reading))?,
        files: dog.repertoire().clone(),
        prefers_orders: is_hosted,
        slips: Default::default(),
    };
    let tick_zero =
        date.map(|date| date.timestamp().display_with_offset(date.offset()).to_string());
    let trace = Trace::start(&dog, &spec.options, tick_zero, args.trace, output);
    if is_hosted {
        let pipe = HostPipe::new(sensors, trace, queue);
        let lines = lines::listen(io::stdin(), Some);
        return play(&args, dog, files, pipe, lines, (stop, printer), output);
    }
    if io::stdin().is_terminal() {
        output::inform(
            "Type events, one a line, such as PAT or BALL size=320. Ctrl-C ends the run.",
        );
    }
    let events = sensors::listen(io::stdin(), sensors);
    play(&args, dog, files, Stream { trace, queue }, events, (stop, printer), output)
}

fn has_screen(output: &Output) -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stdin().is_terminal() && io::stdout().is_terminal() && !output.is_json() && !is_dumb
}

fn play<V: View>(
    args: &Args,
    mut dog: Dog,
    files: SessionFiles,
    mut view: V,
    inputs: Receiver<V::Input>,
    (stop, printer): (Stop, Printer),
    output: &mut Output,
) -> Result {
    let speed = args.speed.unwrap_or(Speed::REAL_TIME);
    let had_terminal = io::stdout().is_terminal();
    let session = Session::new(&mut view, &stop, files, &SystemClock, speed, args.until);
    let ran = session.run(&mut dog, inputs);
    // The files are safe by now. All that follows may have to wait for whoever reads the output.
    stop.exit_soon_after(ran.is_ok());
    let trace = std::mem::take(view.trace());
    // The printer ends when the view gives up its queue.
    drop(view);
    let printed = printer.finish();
    ran?;
    // A terminal that has hung up is a reader that has left.
    if had_terminal && !io::stdout().is_terminal() {
        return Err(Failure::ClosedPipe);
    }
    printed?;
    trace.end(&dog, output)
}
