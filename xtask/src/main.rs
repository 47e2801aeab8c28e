//! Chores for contributors, as `cargo xtask TASK`.

mod bench;
mod bindings;
mod browser;
mod ci;
mod crosscheck;
mod dist;
mod editors;
mod fuzz;
mod npm;
mod packages;
mod playroom;
mod python;
mod shell;
mod types;
mod wasm;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run everything that CI runs
    Ci,
    /// Measure the figures of docs/performance.md
    Bench {
        /// Only these groups
        #[arg(value_parser = bench::GROUPS.map(|(name, _)| name))]
        groups: Vec<String>,
        /// Measure this binary, and build none
        #[arg(long, value_name = "PATH")]
        binary: Option<std::path::PathBuf>,
    },
    /// Build, lint, install and test the Python and JavaScript packages
    Bindings,
    /// Give the exports to Graphviz and Mermaid, and compare the odds with Storm's
    Crosscheck(crosscheck::Args),
    /// Make an archive with the binary, the playroom, completions and man pages, in target/dist
    Dist,
    /// Make the JavaScript package, in target/dist (needs Node.js)
    Npm(npm::Args),
    /// Generate the Python and TypeScript types of steps and states (needs Python and Node.js)
    Types,
    /// Make kennel-playroom.html, in target/dist (needs Node.js)
    Playroom(playroom::Args),
    /// Test the pages of `kennel report` in headless Chromium: the one on PATH, or in CHROMIUM
    Browser(browser::Args),
    /// Test target/debug/kennel's language server in headless Neovim: the one on PATH, or in NEOVIM
    Neovim,
    /// Make the extension for VS Code, in target/dist (needs Node.js)
    Vscode,
    /// Feed random inputs to each parser (needs cargo-fuzz and a C++ compiler)
    Fuzz(fuzz::Args),
}

fn main() -> anyhow::Result<()> {
    std::env::set_current_dir(shell::root())?;
    match Task::parse() {
        Task::Ci => ci::run(),
        Task::Bench { groups, binary } => bench::run(&groups, binary.as_deref()),
        Task::Bindings => bindings::test(&shell::build_debug()?),
        Task::Crosscheck(args) => crosscheck::run(args),
        Task::Dist => dist::run(),
        Task::Npm(args) => npm::pack(&args).map(|archive| println!("{}", archive.display())),
        Task::Playroom(args) => playroom::run(&args).map(|page| println!("{}", page.display())),
        Task::Types => types::run(),
        Task::Browser(args) => browser::run(args),
        Task::Neovim => editors::test_neovim(),
        Task::Vscode => editors::pack_vscode().map(|file| println!("{}", file.display())),
        Task::Fuzz(args) => fuzz::run(&args),
    }
}
