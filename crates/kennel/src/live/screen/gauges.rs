//! The bars: emotions, instincts, battery and growth.

use kennel_dog::Dog;
use kennel_ir::Gauge;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Color;
use ratatui::text::{Line, Text};

use super::parts::{bar, fitted, titled};

/// A title, the six emotions, and a row for the battery and growth.
pub(super) const HEIGHT: u16 = 8;

const LOW_BATTERY: u8 = 20;

pub(super) fn draw(frame: &mut Frame, area: Rect, dog: &Dog) {
    let [left, right] = area.layout(&Layout::horizontal([Constraint::Fill(1); 2]).spacing(2));
    let points = dog.engine().gauges();
    let of = |gauge: Gauge, area: Rect| {
        row(gauge.name(), points[gauge].into(), color(gauge, points[gauge]), area.width)
    };

    let mut emotions = Text::from_iter(Gauge::EMOTIONS.iter().map(|&gauge| of(gauge, left)));
    let mut instincts = Text::from_iter(Gauge::INSTINCTS.iter().map(|&gauge| of(gauge, right)));
    // A bare file has neither.
    if let Some(growth) = dog.growth() {
        let percent = 100.0 * growth.progress(dog.clock()).fraction;
        emotions.push_line(of(Gauge::Battery, left));
        instincts.extend([Line::default(), row("growth", percent, Color::Magenta, right.width)]);
    }
    for (title, rows, area) in [("Emotions", emotions, left), ("Instincts", instincts, right)] {
        let below = titled(frame, area, title, "");
        frame.render_widget(rows, below);
    }
}

fn row(label: &str, percent: f64, color: Color, width: u16) -> Line<'static> {
    const LABEL: usize = "discontent ".len();
    let number = format!(" {:>2}", percent as u8);
    let length = usize::from(width).saturating_sub(LABEL + number.len());
    let [filled, track] = bar(percent / 100.0, length, color);
    Line::from(vec![fitted(label, LABEL).into(), filled, track, number.into()])
}

fn color(gauge: Gauge, points: u8) -> Color {
    match gauge {
        Gauge::Battery if points <= LOW_BATTERY => Color::Red,
        Gauge::Joy | Gauge::Battery => Color::Green,
        Gauge::Sadness => Color::Blue,
        Gauge::Anger | Gauge::Discontent => Color::Red,
        Gauge::Surprise => Color::Yellow,
        Gauge::Fear => Color::Magenta,
        _ => Color::Cyan,
    }
}
