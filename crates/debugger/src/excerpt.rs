//! Lines of a behavior file, numbered, with marks and remarks.

use std::collections::{BTreeMap, BTreeSet};

use kennel_ir::Span;
use kennel_text::{Source, printable};
use unicode_width::UnicodeWidthStr;

use crate::reply::Emphasis::{Faint, Marked, Plain};
use crate::reply::Reply;

/// One long line should push only its own remark out.
const WIDEST: usize = 56;

pub(crate) struct Excerpt<'a> {
    source: &'a Source,
    /// The lines to show, each with its remarks.
    lines: BTreeMap<u32, Vec<String>>,
    marked: Option<Span>,
    /// Where the arcs are, to tell whether a marked one has its line to itself.
    arcs: BTreeSet<Span>,
}

impl<'a> Excerpt<'a> {
    pub(crate) fn new(source: &'a Source) -> Self {
        Self { source, lines: BTreeMap::new(), marked: None, arcs: BTreeSet::new() }
    }

    pub(crate) fn show(&mut self, span: Span) {
        self.lines.entry(span.line).or_default();
    }

    pub(crate) fn remark(&mut self, span: Span, remark: String) {
        self.lines.entry(span.line).or_default().push(remark);
    }

    pub(crate) fn show_arc(&mut self, span: Span, has_fired: bool) {
        self.show(span);
        self.arcs.insert(span);
        self.marked = self.marked.or(has_fired.then_some(span));
    }

    pub(crate) fn write(&self, reply: &mut Reply) {
        let text =
            |line: u32| printable(&self.source.line(line).replace('\t', "    ")).into_owned();
        let widths = self.lines.keys().map(|&line| text(line).trim_end().width());
        let width = widths.filter(|&width| width <= WIDEST).max().unwrap_or(0);
        let digits = self.lines.keys().last().map_or(0, |last| last.to_string().len()).max(3);
        for (&line, remarks) in &self.lines {
            let marked = self.marked.filter(|span| span.line == line);
            let (arrow, style) = if marked.is_some() { ("=>", Marked) } else { ("  ", Plain) };
            let text = text(line).trim_end().to_owned();
            let gap = " ".repeat(width.saturating_sub(text.width()) + 3);
            let remarks = remarks.join("; ");
            reply.line(style, format_args!("{arrow} {line:digits$} | {text}{gap}{remarks}"));
            let is_shared = |_: &Span| self.arcs.iter().filter(|arc| arc.line == line).count() > 1;
            if let Some(span) = marked.filter(is_shared) {
                reply.line(Faint, format_args!("   {:digits$} | {}", "", self.underline(span)));
            }
        }
    }

    fn underline(&self, span: Span) -> String {
        let before: String =
            self.source.line(span.line).chars().take(span.column as usize - 1).collect();
        " ".repeat(before.replace('\t', "    ").width()) + &"^".repeat(span.width as usize)
    }
}
