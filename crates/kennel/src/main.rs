//! The `kennel` command: arguments, input and output, and rendering. The work is done in the other crates.

mod cli;
mod commands;
mod debugger;
mod dumps;
mod failure;
mod feed;
mod figures;
mod files;
mod grid;
mod live;
mod log_args;
mod logging;
mod model_args;
mod output;
mod overwriting;
mod progress;
mod run_args;
mod start_args;
mod study;
mod trace;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    // On Windows the shell leaves wildcards to the program.
    let cli = cli::Cli::parse_from(wild::args_os());
    logging::start(cli.verbose);
    kennel_pack::disk::track_uses();
    let mut output = output::Output::new(cli.format);
    let result = cli.command.run(&mut output);
    // Whatever was produced before a failure comes before its message.
    let flushed = output.flush();
    result.and(flushed).map_or_else(output::report_failure, |()| ExitCode::SUCCESS)
}
