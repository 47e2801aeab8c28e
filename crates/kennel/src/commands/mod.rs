//! One module for each command: its arguments, and a `run` that takes them.

use clap::Subcommand;

use crate::failure::Result;
use crate::output::Output;

/// In the order of `--help`. Each command's description and example are on its `Args`.
#[derive(Subcommand)]
pub(crate) enum Command {}

impl Command {
    pub(crate) fn run(self, _output: &mut Output) -> Result {
        match self {}
    }
}
