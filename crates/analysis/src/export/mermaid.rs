use super::join_lines;
use crate::Graph;

/// The graph as a Mermaid flowchart, with an edge for each arc.
pub fn mermaid(graph: &Graph) -> String {
    let mut lines = vec!["flowchart LR".to_owned()];
    for &state in &graph.states {
        let name = escaped(&graph.table.name_of(state).to_string());
        lines.push(match state == graph.table.start() {
            true => format!("    s{state}(((\"{name}\")))"),
            false => format!("    s{state}(\"{name}\")"),
        });
        if !graph.is_defined(state) {
            lines.push(format!("    style s{state} stroke-dasharray: 4"));
        }
    }
    lines.extend(graph.links.iter().map(|link| {
        format!("    s{} -->|\"{}\"| s{}", link.from, escaped(&link.label()), link.arc.target)
    }));
    join_lines(lines)
}

/// Mermaid reads HTML, Markdown, TeX, icons and directives even between quotes, so punctuation is
/// written as entity codes unless it is known to be harmless where it stands.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        let is_harmless = match c {
            '_' | '%' => escaped.ends_with(|last: char| last.is_ascii_alphanumeric()),
            // `direction LR` is a statement anywhere in a line.
            ' ' => !escaped.ends_with("direction"),
            '(' | ')' | '[' | ']' | '/' | ',' | '.' | '=' | '-' | '?' => !escaped.ends_with(']'),
            _ => !c.is_ascii_punctuation(),
        };
        if is_harmless {
            escaped.push(c);
        } else {
            escaped += &format!("#{};", u32::from(c));
        }
    }
    escaped
}
