use std::path::PathBuf;

use kennel_analysis::odds::Mix;
use kennel_analysis::{Graph, export};
use kennel_ir::StateName;
use kennel_text::Diagnostic;
use serde::Serialize;

use crate::failure::{Failure, Result};
use crate::files::display_name;
use crate::model_args::{ModelArgs, no_such_state};
use crate::output::{self, Output};
use crate::overwriting::{Destination, OutputKind};

/// Mermaid's own limits, unless its `maxEdges` and `maxTextSize` are raised.
const MERMAID_EDGES: usize = 500;
const MERMAID_CHARACTERS: usize = 50_000;
const AROUND_HINT: &str = "draw a part of it, as in --around 0, or at a lower --depth";

/// Write a behavior file as a graph, or as a model for PRISM and Storm
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kennel export b_at_c2 --to svg --around 11 -o around-11.svg")]
pub(crate) struct Args {
    /// A behavior file, or - for standard input
    file: PathBuf,

    /// What to write
    #[arg(long, value_enum, ignore_case = true)]
    to: Target,

    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Draw only this state and its neighbors
    #[arg(long, value_name = "STATE")]
    around: Option<StateName>,

    /// How many arcs away from that state to go
    #[arg(long, value_name = "N", default_value_t = 1, requires = "around")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    depth: u32,

    /// For prism: events and their proportions, as in PAT=3,HIT=1 [default: the file's, evenly]
    #[arg(long, value_name = "EVENT=N,...")]
    mix: Option<Mix>,

    #[command(flatten)]
    model: ModelArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
enum Target {
    /// For Graphviz
    Dot,
    /// A flowchart for Markdown pages
    Mermaid,
    /// A finished picture
    Svg,
    /// A Markov chain, in which `s` is the state
    Prism,
}

#[derive(Serialize)]
struct Exported {
    to: Target,
    text: String,
}

pub(crate) fn run(args: Args, output: &mut Output) -> Result {
    let (kind, text) = match args.to {
        Target::Dot => (OutputKind::DOT, draw(&args, |graph| Ok(export::dot(graph)))?),
        Target::Mermaid => (OutputKind::Mermaid, draw(&args, mermaid)?),
        Target::Svg => (OutputKind::SVG, draw(&args, svg)?),
        Target::Prism => (OutputKind::PRISM, prism(&args)?),
    };
    match args.output.as_ref().filter(|path| *path != "-") {
        Some(path) => Destination::reserve(path, kind)?.write(text.as_bytes()),
        None if output.is_json() => output.json(&Exported { to: args.to, text }),
        None => output.write_all(text.as_bytes()),
    }
}

fn draw(args: &Args, write: fn(&Graph) -> Result<String>) -> Result<String> {
    let table = args.model.dump.load(&args.file)?;
    let graph = Graph::new(&table);
    let Some(state) = args.around else { return write(&graph) };
    let part = table.id_of(state).and_then(|id| graph.around(id, args.depth));
    write(&part.ok_or_else(|| no_such_state(state, &table, &display_name(&args.file)))?)
}

fn mermaid(graph: &Graph) -> Result<String> {
    let text = export::mermaid(graph);
    // It counts characters as JavaScript does.
    for (count, limit, what) in [
        (graph.links().len(), MERMAID_EDGES, "arcs"),
        (text.encode_utf16().count(), MERMAID_CHARACTERS, "characters"),
    ] {
        if count > limit {
            let message =
                format!("Mermaid usually draws up to {limit} {what}, and this has {count}");
            output::report_one(Diagnostic::warning(message).hint(AROUND_HINT));
        }
    }
    Ok(text)
}

fn svg(graph: &Graph) -> Result<String> {
    Ok(export::svg(graph)
        .map_err(|error| Diagnostic::error(error.to_string()).hint(AROUND_HINT))?)
}

fn prism(args: &Args) -> Result<String> {
    if args.around.is_some() {
        return Err(Failure::call("a PRISM model needs all its states", "leave out --around"));
    }
    let model = args.model.load(&args.file, None)?;
    let mix = args.mix.clone().unwrap_or_else(|| {
        output::note("without --mix, each event that the file waits for is equally likely");
        Mix::even(model.repertoire().setup().program())
    });
    Ok(export::prism(&model.chain(&mix)?))
}
