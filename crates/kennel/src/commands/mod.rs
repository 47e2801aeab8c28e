//! One module for each command: its arguments, and a `run` that takes them.

mod check;
mod diff;
mod dog;
mod export;
mod find;
mod fit;
mod fmt;
mod install;
mod live;
mod log;
mod lsp;
mod matching;
mod odds;
mod pack;
mod plan;
mod raise;
mod replay;
mod report;
mod step;
mod table;
mod test;

use clap::Subcommand;

use crate::failure::Result;
use crate::output::Output;

/// In the order of `--help`. Each command's description and example are on its `Args`.
#[derive(Subcommand)]
pub(crate) enum Command {
    Replay(Box<replay::Args>),
    Live(Box<live::Args>),
    Step(Box<step::Args>),
    Report(Box<report::Args>),
    #[command(subcommand)]
    Dog(dog::Command),
    #[command(subcommand)]
    Pack(pack::Command),
    Check(check::Args),
    Table(table::Args),
    Fmt(fmt::Args),
    Diff(diff::Args),
    Test(test::Args),
    Match(Box<matching::Args>),
    Fit(Box<fit::Args>),
    Find(Box<find::Args>),
    Raise(raise::Args),
    Plan(plan::Args),
    #[command(subcommand)]
    Log(log::Command),
    Odds(Box<odds::Args>),
    Export(export::Args),
    Lsp(lsp::Args),
    Completions(install::CompletionsArgs),
    Man(install::ManArgs),
}

impl Command {
    pub(crate) fn run(self, output: &mut Output) -> Result {
        match self {
            Self::Replay(args) => replay::run(*args, output),
            Self::Live(args) => live::run(*args, output),
            Self::Step(args) => step::run(*args, output),
            Self::Report(args) => report::run(*args, output),
            Self::Dog(args) => dog::run(args, output),
            Self::Pack(args) => pack::run(args, output),
            Self::Check(args) => check::run(args, output),
            Self::Table(args) => table::run(args, output),
            Self::Fmt(args) => fmt::run(args, output),
            Self::Diff(args) => diff::run(args, output),
            Self::Test(args) => test::run(args, output),
            Self::Match(args) => matching::run(*args, output),
            Self::Fit(args) => fit::run(*args, output),
            Self::Find(args) => find::run(*args, output),
            Self::Raise(args) => raise::run(args, output),
            Self::Plan(args) => plan::run(args, output),
            Self::Log(args) => log::run(args, output),
            Self::Odds(args) => odds::run(*args, output),
            Self::Export(args) => export::run(args, output),
            Self::Lsp(args) => lsp::run(args),
            Self::Completions(args) => install::completions(args, output),
            Self::Man(args) => install::man(args),
        }
    }
}
