//! The weights of the choice that a pat would go to. After a lesson they slide to their new values.

use std::time::Duration;

use kennel_dog::Dog;
use kennel_ir::{Arc, Origin, PatternId, Power, Step, StepKind, Vocabulary};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Text};
use unicode_width::UnicodeWidthStr;

use super::parts::{bar, fitted, titled};
use crate::live::session::Scene;

/// How long a lesson stays in view, in real time, unless the dog answers a sensor with a choice.
const LESSON_SHOWN: Duration = Duration::from_secs(5);

/// The share of the way to its weight that a bar slides in one frame.
const SLIDE: f64 = 0.35;

#[derive(Default)]
pub(super) struct Weights {
    /// The latest choice, and the arc that it took.
    latest: Option<(PatternId, usize)>,
    lesson: Option<Lesson>,
    /// What is on the screen, and how long its bars are, in percent.
    bars: Option<(PatternId, Vec<f64>)>,
    is_sliding: bool,
}

struct Lesson {
    choice: (PatternId, usize),
    /// When it was first drawn.
    since: Option<Duration>,
}

impl Weights {
    pub(super) fn observe(&mut self, step: &Step, vocabulary: &Vocabulary) {
        match &step.kind {
            StepKind::Transition(it) if it.draw.is_choice() && it.played().is_some() => {
                self.latest = Some((it.pattern, it.arc.index()));
                let is_touch = vocabulary.event(it.event).teaches.is_some();
                self.lesson.take_if(|_| it.origin == Origin::Log && !is_touch);
            }
            StepKind::Learn(it) => {
                self.lesson = Some(Lesson { choice: (it.pattern, it.arc.index()), since: None });
            }
            // The numbers of patterns belong to the files that have just gone.
            StepKind::Evolve { .. } => *self = Self::default(),
            _ => {}
        }
    }

    pub(super) fn is_sliding(&self) -> bool {
        self.is_sliding
    }

    pub(super) fn draw(&mut self, frame: &mut Frame, area: Rect, scene: &Scene) {
        let (dog, tables) = (scene.dog, scene.dog.tables());
        let is_running = dog.engine().power() == Power::Running;
        let credited =
            dog.trainer().awaiting_credit(dog.tables(), dog.clock()).filter(|_| is_running);
        self.lesson
            .take_if(|it| scene.elapsed > *it.since.get_or_insert(scene.elapsed) + LESSON_SHOWN);
        let taught = self.lesson.as_ref().map(|lesson| lesson.choice);
        let awaited = credited.map(|arc| (tables.pattern_of(arc), arc.index()));
        let Some((pattern, taken)) = taught.or(awaited).or(self.latest) else {
            let below = titled(frame, area, "Weights", "");
            return frame.render_widget("It has made no choice yet.".dim(), below);
        };
        let file = tables.file(tables.file_of(pattern)).name;
        let condition = &tables.pattern(pattern).condition;
        let remark = match dog.trainer().heard().filter(|_| condition.is_per_argument()) {
            Some(word) => format!("{file}, for {word}"),
            None => format!("{file}, if {condition}"),
        };
        let below = titled(frame, area, "Weights", &remark);

        let (arcs, height) = (tables.arc_range(pattern), usize::from(below.height));
        let hidden = (taken - arcs.start + 1).saturating_sub(height);
        let bars = self.slide(pattern, dog);
        let shown: Vec<_> = tables.arcs_of(pattern).zip(bars).skip(hidden).take(height).collect();
        let name =
            |arc: &Arc| arc.action.map_or_else(|| arc.to_string(), |action| action.to_string());
        let longest = shown.iter().map(|((_, arc), _)| name(arc).width()).max().unwrap_or(0);
        let room = usize::from(below.width).saturating_sub("> 100% +100 ".len());
        let name_width = longest.min(room * 3 / 5);
        let total: f64 = bars.iter().sum();
        let rows = shown.iter().map(|&((id, arc), length)| {
            let weight = dog.weights()[id.index()].percent();
            let (change, color) = change(weight - arc.instinct.percent());
            let [filled, track] = bar(length / total, room - name_width, color);
            let mark = if credited == Some(id) { "▸" } else { " " };
            let label = format!("{mark}{} ", fitted(&name(arc), name_width));
            let label = if id.index() == taken { label.bold() } else { label.into() };
            Line::from(vec![
                label,
                filled,
                track,
                format!("{weight:4.0}% ").into(),
                change.fg(color),
            ])
        });
        frame.render_widget(Text::from_iter(rows), below);
    }

    /// Moves the bars one frame toward the weights, and returns them.
    fn slide(&mut self, pattern: PatternId, dog: &Dog) -> &[f64] {
        let weights = dog.weights()[dog.tables().arc_range(pattern)].iter().map(|it| it.percent());
        self.bars.take_if(|(shown, _)| *shown != pattern);
        let (_, bars) = self.bars.get_or_insert_with(|| (pattern, weights.clone().collect()));
        self.is_sliding = false;
        for (length, weight) in bars.iter_mut().zip(weights) {
            let is_far = (weight - *length).abs() > 0.5;
            *length = if is_far { *length + SLIDE * (weight - *length) } else { weight };
            self.is_sliding |= is_far;
        }
        bars
    }
}

/// How far training has taken a weight from its instinct.
fn change(points: f64) -> (String, Color) {
    match points.round() as i64 {
        0 => (String::new(), Color::Cyan),
        up @ 1.. => (format!("▲{up}"), Color::Green),
        down => (format!("▼{}", -down), Color::Red),
    }
}
