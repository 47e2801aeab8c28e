//! The small pieces that the panels are made of.

use kennel_text::printable;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

/// A bar that is `share` full, to an eighth of a cell, and the rest of its track.
pub(super) fn bar(share: f64, width: usize, color: Color) -> [Span<'static>; 2] {
    let eighths = (share.clamp(0.0, 1.0) * 8.0 * width as f64).round() as usize;
    let filled = "█".repeat(eighths / 8) + EIGHTHS[eighths % 8];
    [filled.fg(color), "·".repeat(width - eighths.div_ceil(8)).dim()]
}

/// Text that is safe to show, cut or padded to exactly `width` cells.
pub(super) fn fitted(text: &str, width: usize) -> String {
    let mut text = printable(text).into_owned();
    if text.width() > width {
        let mut used = 0;
        text.retain(|c| {
            used += c.width().unwrap_or(0);
            used < width
        });
        text.extend((width > 0).then_some('…'));
    }
    crate::grid::padded(&text, width)
}

/// Rules a title and a remark across the top of `area`, and returns what is below.
pub(super) fn titled(frame: &mut Frame, area: Rect, title: &str, remark: &str) -> Rect {
    let remark = if remark.is_empty() { String::new() } else { format!("{} ", printable(remark)) };
    let mut line = Line::from(vec![format!("{title} ").bold(), remark.into()]);
    line.push_span("─".repeat(usize::from(area.width).saturating_sub(line.width())).dim());
    frame.render_widget(line, area);
    Rect { y: area.y + area.height.min(1), height: area.height.saturating_sub(1), ..area }
}
