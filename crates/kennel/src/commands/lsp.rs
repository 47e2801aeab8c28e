use kennel_dog::Options;
use kennel_ir::Binding;
use kennel_text::Diagnostic;

use crate::dumps::DumpArgs;
use crate::failure::Result;

/// Serve an editor such as VS Code, Neovim or Helix, as a language server
///
/// The editor starts it, and speaks to it on standard input and output.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kennel lsp --lenient")]
pub(crate) struct Args {
    /// Make an undeciphered condition match an event too
    #[arg(long, value_name = "system(N)=EVENT")]
    bind: Vec<Binding>,

    /// Some clients always pass this.
    #[arg(long = "stdio", hide = true)]
    _stdio: bool,

    #[command(flatten)]
    dump: DumpArgs,
}

pub(crate) fn run(args: Args) -> Result {
    let options = Options { bindings: args.bind, ..args.dump.options() };
    let stopped = |cause| Diagnostic::error(format!("the language server stopped: {cause}"));
    Ok(kennel_lsp::serve(&options).map_err(stopped)?)
}
