//! The bars: emotions, instincts, battery and growth.

use kennel_dog::Dog;
use kennel_ir::{NumberKind, NumberWord, Standing};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Color;
use ratatui::text::{Line, Text};

use super::parts::{bar, fitted, titled};

/// A title, the six emotions, and a row for the battery and growth.
pub(super) const HEIGHT: u16 = 8;

const EMOTIONS: usize = 6;
const LOW_BATTERY: u64 = 20;

pub(super) fn draw(frame: &mut Frame, area: Rect, dog: &Dog) {
    let [left, right] = area.layout(&Layout::horizontal([Constraint::Fill(1); 2]).spacing(2));
    let gauges = || dog.engine().numbers().filter(|(number, _)| number.is_gauge());
    if dog.vocabulary().lists_all_fields
        || gauges().any(|(gauge, _)| gauge.standing == Standing::Declared)
    {
        return draw_own(frame, area, dog);
    }
    let of = |(gauge, points): (&NumberWord, u64), area: Rect| {
        row(gauge.name.name(), points as f64, color(gauge, points), area.width)
    };
    let mood = || gauges().filter(|(gauge, _)| gauge.kind == NumberKind::Mood);
    let mut emotions = Text::from_iter(mood().take(EMOTIONS).map(|gauge| of(gauge, left)));
    let mut instincts = Text::from_iter(mood().skip(EMOTIONS).map(|gauge| of(gauge, right)));
    // A bare file has neither.
    if let Some(growth) = dog.growth() {
        let percent = 100.0 * growth.progress(dog.clock()).fraction;
        emotions.extend(
            gauges()
                .filter(|(gauge, _)| gauge.kind == NumberKind::Battery)
                .map(|gauge| of(gauge, left)),
        );
        instincts.extend([Line::default(), row("growth", percent, Color::Magenta, right.width)]);
    }
    for (title, rows, area) in [("Emotions", emotions, left), ("Instincts", instincts, right)] {
        let below = titled(frame, area, title, "");
        frame.render_widget(rows, below);
    }
}

/// A pack's own gauges and growth, and then as many of its other gauges as there is room for.
fn draw_own(frame: &mut Frame, area: Rect, dog: &Dog) {
    let below = titled(frame, area, "Gauges", "");
    let bar = |(gauge, points): (&NumberWord, u64)| {
        (gauge.name.name(), points as f64, color(gauge, points))
    };
    let gauges = dog.engine().numbers().filter(|(number, _)| number.is_gauge());
    let (own, others): (Vec<_>, Vec<_>) =
        gauges.partition(|(gauge, _)| gauge.standing == Standing::Declared);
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

fn color(gauge: &NumberWord, points: u64) -> Color {
    match gauge.name.name() {
        "battery" if points <= LOW_BATTERY => Color::Red,
        "joy" | "battery" => Color::Green,
        "sadness" => Color::Blue,
        "anger" | "discontent" => Color::Red,
        "surprise" => Color::Yellow,
        "fear" => Color::Magenta,
        _ => Color::Cyan,
    }
}
