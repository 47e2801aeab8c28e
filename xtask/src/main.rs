//! Chores for contributors, as `cargo xtask TASK`.

mod ci;
mod shell;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run everything that CI runs
    Ci,
}

fn main() -> anyhow::Result<()> {
    std::env::set_current_dir(shell::root())?;
    match Task::parse() {
        Task::Ci => ci::run(),
    }
}
