//! One module for each command: its arguments, and a `run` that takes them.

mod check;
mod diff;
mod fmt;
mod table;

use clap::Subcommand;

use crate::failure::Result;
use crate::output::Output;

/// In the order of `--help`. Each command's description and example are on its `Args`.
#[derive(Subcommand)]
pub(crate) enum Command {
    Check(check::Args),
    Table(table::Args),
    Fmt(fmt::Args),
    Diff(diff::Args),
}

impl Command {
    pub(crate) fn run(self, output: &mut Output) -> Result {
        match self {
            Self::Check(args) => check::run(args, output),
            Self::Table(args) => table::run(args, output),
            Self::Fmt(args) => fmt::run(args, output),
            Self::Diff(args) => diff::run(args, output),
        }
    }
}
