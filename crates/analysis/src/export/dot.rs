use kennel_ir::StateId;
use kennel_text::printable;

use super::join_lines;
use crate::Graph;

/// Graphviz refuses a quoted string of 16 KiB, and an edge that wide.
const MOST_CHARACTERS: usize = 1000;

/// The graph in Graphviz's DOT language, with an edge for each arc.
pub fn dot(graph: &Graph) -> String {
    let mut lines = vec![
        format!("digraph {} {{", quoted(graph.name.name())),
        "    rankdir=LR;".to_owned(),
        "    node [shape=box, style=rounded, fontname=Helvetica];".to_owned(),
        "    edge [fontname=Helvetica, fontsize=10];".to_owned(),
    ];
    lines.extend(graph.states.iter().map(|&state| match state {
        StateId::START => format!("    {state} [peripheries=2];"),
        _ if graph.is_defined(state) => format!("    {state};"),
        _ => format!("    {state} [style=\"rounded,dashed\"];"),
    }));
    lines.extend(graph.links.iter().map(|link| {
        format!("    {} -> {} [label={}];", link.from, link.arc.target, quoted(&link.label()))
    }));
    lines.push("}".to_owned());
    join_lines(lines)
}

/// In a label, Graphviz reads both backslash escapes and HTML entities.
fn quoted(text: &str) -> String {
    let text: String = printable(text).chars().take(MOST_CHARACTERS).collect();
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"))
}
