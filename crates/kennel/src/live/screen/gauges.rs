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
    if dog.engine().words().is_complete || !dog.engine().words().own_gauges().is_empty() {
        return draw_own(frame, area, dog);
    }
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

/// A pack's own gauges and growth, and then as many of its other gauges as there is room for.
fn draw_own(frame: &mut Frame, area: Rect, dog: &Dog) {
    let (below, words) = (titled(frame, area, "Gauges", ""), dog.engine().words());
    let bar = |(name, points): (kennel_ir::Symbol, u8)| {
        let color = name.name().parse().map_or(Color::Cyan, |gauge| color(gauge, points));
        (name.name(), f64::from(points), color)
    };
    let (own, others): (Vec<_>, Vec<_>) =
        dog.engine().named_gauges().partition(|it| words.is_complete || words.slot(it.0).is_some());
    let growth = dog.growth().filter(|_| dog.pack().is_some_and(|pack| pack.grows()));
    let growth =
        growth.map(|it| ("growth", 100.0 * it.progress(dog.clock()).fraction, Color::Magenta));
    let bars =
        Vec::from_iter(own.into_iter().map(bar).chain(growth).chain(others.into_iter().map(bar)));
    let height = usize::from(below.height).max(1);
    let columns =
        Layout::horizontal(vec![Constraint::Fill(1); bars.len().div_ceil(height).clamp(1, 2)]);
    for (bars, &column) in bars.chunks(height).zip(columns.spacing(2).split(below).iter()) {
        let rows =
            bars.iter().map(|&(name, percent, color)| row(name, percent, color, column.width));
        frame.render_widget(Text::from_iter(rows), column);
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
