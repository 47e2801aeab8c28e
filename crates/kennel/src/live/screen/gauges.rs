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

/// A label, a percentage and a color.
type Bar = (&'static str, f64, Color);

pub(super) fn draw(frame: &mut Frame, area: Rect, dog: &Dog) {
    let bars = |is_wanted: fn(&NumberWord) -> bool| {
        let gauges =
            dog.engine().numbers().filter(|(number, _)| number.is_gauge() && is_wanted(number));
        Vec::from_iter(
            gauges.map(|(gauge, points)| (gauge.name.name(), points as f64, color(gauge, points))),
        )
    };
    let growth = dog.growth().map(|growth| 100.0 * growth.progress(dog.clock()).fraction);
    let growth = growth.map(|percent| ("growth", percent, Color::Magenta));

    let mut own = bars(|gauge| gauge.standing == Standing::Declared);
    if dog.vocabulary().lists_all_fields || !own.is_empty() {
        own.extend(growth.filter(|_| dog.pack().is_some_and(|pack| pack.grows())));
        own.extend(bars(|gauge| gauge.standing != Standing::Declared));
        return draw_own(frame, area, &own);
    }
    let [left, right] = area.layout(&Layout::horizontal([Constraint::Fill(1); 2]).spacing(2));
    let mood = bars(|gauge| gauge.kind == NumberKind::Mood);
    let (emotions, instincts) = mood.split_at(EMOTIONS.min(mood.len()));
    let (mut emotions, mut instincts) = (rows(emotions, left), rows(instincts, right));
    // A bare file has neither.
    if let Some(growth) = growth {
        emotions.extend(rows(&bars(|gauge| gauge.kind == NumberKind::Battery), left));
        instincts.extend([Line::default(), row(growth, right.width)]);
    }
    for (title, rows, area) in [("Emotions", emotions, left), ("Instincts", instincts, right)] {
        let below = titled(frame, area, title, "");
        frame.render_widget(rows, below);
    }
}

/// A pack's own gauges and growth, and then as many of its other gauges as there is room for.
fn draw_own(frame: &mut Frame, area: Rect, bars: &[Bar]) {
    let below = titled(frame, area, "Gauges", "");
    let height = usize::from(below.height).max(1);
    let columns =
        Layout::horizontal(vec![Constraint::Fill(1); bars.len().div_ceil(height).clamp(1, 2)]);
    for (bars, &column) in bars.chunks(height).zip(columns.spacing(2).split(below).iter()) {
        frame.render_widget(rows(bars, column), column);
    }
}

fn rows(bars: &[Bar], area: Rect) -> Text<'static> {
    bars.iter().map(|&bar| row(bar, area.width)).collect()
}

fn row((label, percent, color): Bar, width: u16) -> Line<'static> {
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
