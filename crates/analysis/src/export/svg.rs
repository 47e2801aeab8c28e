use kennel_text::escape_xml;

use super::join_lines;
use crate::Graph;
use crate::layout::{Edge, FONT_SIZE, Layout, Rect, StateBox, TooLarge};

const ARROWHEAD: &str = r##"<defs><marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" markerHeight="8" orient="auto"><path d="M0 0L8 4L0 8z" fill="#57606a"/></marker></defs>"##;

/// The graph as a picture that needs no other file.
pub fn svg(graph: &Graph) -> Result<String, TooLarge> {
    let Layout { width, height, states, edges } = Layout::new(graph)?;
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="monospace" font-size="{FONT_SIZE}">"#
        ),
        format!("<title>{}</title>", escape_xml(graph.table.name.name())),
        ARROWHEAD.to_owned(),
        format!(r#"<rect width="{width}" height="{height}" fill="white"/>"#),
        r##"<g fill="none" stroke="#8c959f">"##.to_owned(),
    ];
    let path = |edge: &Edge| format!(r#"<path d="{}" marker-end="url(#arrow)"/>"#, edge.path);
    lines.extend(edges.iter().map(path));
    lines.push("</g>".to_owned());
    lines.extend(edges.iter().map(|edge| label(edge, graph)));
    lines.extend(states.iter().map(|it| state(it, graph)));
    lines.push("</svg>".to_owned());
    Ok(join_lines(lines))
}

fn label(edge: &Edge, graph: &Graph) -> String {
    let [from, to] = [edge.from, edge.to].map(|state| graph.table.name_of(state));
    let line = |(x, y, line)| format!(r#"<text x="{x}" y="{y}">{}</text>"#, escape_xml(line));
    let (rect, lines) = (rect(edge.rect, r##"rx="3" fill="#f0f2f5""##), edge.lines().map(line));
    format!("<g><title>{from} to {to}</title>{rect}{}</g>", String::from_iter(lines))
}

fn state(state: &StateBox, graph: &Graph) -> String {
    let look = match state.id {
        id if id == graph.table.start() => r##"fill="#fff1c2" stroke-width="2.5""##,
        id if graph.is_defined(id) => r##"fill="#ddeeff""##,
        _ => r#"fill="white" stroke-dasharray="4""#,
    };
    let rect = rect(state.rect, &format!(r##"rx="10" stroke="#24292f" {look}"##));
    let (x, y) = state.rect.center();
    let (id, y) = (graph.table.name_of(state.id), y + FONT_SIZE / 3.0);
    format!(r#"{rect}<text x="{x}" y="{y}" text-anchor="middle" font-weight="bold">{id}</text>"#)
}

fn rect(Rect { x, y, width, height }: Rect, look: &str) -> String {
    format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" {look}/>"#)
}
