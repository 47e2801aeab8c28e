use kennel_text::printable;

use super::join_lines;
use crate::Graph;

/// Graphviz refuses a quoted string of 16 KiB, and an edge that wide.
const MOST_CHARACTERS: usize = 1000;

/// The graph in Graphviz's DOT language, with an edge for each arc.
pub fn dot(graph: &Graph) -> String {
    let mut lines = vec![
        format!("digraph {} {{", quoted(graph.table.name.name())),
        "    rankdir=LR;".to_owned(),
        "    node [shape=box, style=rounded, fontname=Helvetica];".to_owned(),
        "    edge [fontname=Helvetica, fontsize=10];".to_owned(),
    ];
    let node = |state| graph.table.name_of(state).word().map_or_else(|| state.to_string(), quoted);
    lines.extend(graph.states.iter().map(|&state| match node(state) {
        node if state == graph.table.start() => format!("    {node} [peripheries=2];"),
        node if graph.is_defined(state) => format!("    {node};"),
        node => format!("    {node} [style=\"rounded,dashed\"];"),
    }));
    lines.extend(graph.links.iter().map(|link| {
        let [from, to] = link.ends().map(node);
        format!("    {from} -> {to} [label={}];", quoted(&link.label()))
    }));
    lines.push("}".to_owned());
    join_lines(lines)
}

/// In a label, Graphviz reads both backslash escapes and HTML entities.
fn quoted(text: &str) -> String {
    let text: String = printable(text).chars().take(MOST_CHARACTERS).collect();
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"))
}
