use clap::{ArgAction, Parser};

use crate::commands::Command;
use crate::output::Format;

/// An interpreter and virtual robot for the behavior files of Sony's early AIBO dogs.
#[derive(Parser)]
#[command(name = "kennel", version, max_term_width = 100)]
#[command(after_help = "Examples:
  kennel replay --personality rumble-child --until 2m
  kennel step day.log --behavior b_demo
  kennel live --model ers-210 --personality adult-2")]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,

    /// How results are printed
    #[arg(long, global = true, value_enum, default_value_t, help_heading = "Output")]
    pub(crate) format: Format,

    /// Log to standard error what kennel is doing; repeat for more (RUST_LOG works too)
    #[arg(short, long, global = true, action = ArgAction::Count, help_heading = "Output")]
    pub(crate) verbose: u8,
}
