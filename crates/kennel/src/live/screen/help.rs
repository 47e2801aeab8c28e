//! The keys, in full and in one line.

use kennel_dog::Dog;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, BorderType, Clear, Padding};

use super::keys;

const CONTROLS: [(&str, &str); 6] = [
    ("space", "pause time"),
    ("+ -", "faster, slower"),
    ("↑ ↓", "scroll the trace"),
    (":", "type any event"),
    ("?", "these keys"),
    ("q", "quit"),
];

/// The most needed first, since a narrow terminal cuts the line short.
const REMINDERS: [(&str, &str); 12] = [
    ("?", "keys"),
    ("q", "quit"),
    ("p", "pat"),
    ("h", "hit"),
    ("b", "ball"),
    ("0-9", "commands"),
    ("space", "pause"),
    ("+-", "speed"),
    ("d", "dock"),
    ("l", "lift"),
    ("t", "tip over"),
    (":", "any event"),
];

const TIP: &str = "To train it, pat or hit just after the action marked ▸ under Weights.";

const OWN_TIP: &str = "To train it, praise or scold just after the action marked ▸.";

pub(super) fn reminder(width: u16, dog: &Dog) -> Line<'static> {
    let mut line = Line::default();
    let mut reminders =
        Vec::from_iter(REMINDERS.map(|(key, meaning)| (key.to_owned(), meaning.to_owned())));
    if dog.vocabulary().lists_all_fields {
        reminders.retain(|(key, _)| ["?", "q", "space", "+-", ":"].contains(&key.as_str()));
    }
    let own = keys::all(dog).into_iter().filter(|key| !key.is_inherited);
    reminders.splice(2..2, own.map(|key| (key.letter.to_string(), key.meaning)));
    for (key, meaning) in reminders {
        let spans = [key.bold().cyan(), format!(" {}  ", kennel_text::printable(&meaning)).into()];
        if line.width() + spans.iter().map(Span::width).sum::<usize>() > usize::from(width) + 2 {
            break;
        }
        line.extend(spans);
    }
    line
}

pub(super) fn draw(frame: &mut Frame, dog: &Dog) {
    /// As many as an AIBO has keys for sensors.
    const ROWS: usize = 15;
    let (keys, is_own_pet) = (keys::all(dog), dog.vocabulary().lists_all_fields);
    let entries = |width, is_wanted: fn(&keys::Key) -> bool| {
        let wanted = keys.iter().filter(|key| is_wanted(key));
        Vec::from_iter(wanted.map(|key| entry(key.letter, width, &key.meaning)))
    };
    let mut last = Vec::from(CONTROLS.map(|(key, meaning)| entry(key, 5, meaning)));
    let [first, second] = if is_own_pet {
        let mut own = entries(1, |_| true);
        let more = own.split_off(own.len().min(ROWS));
        [("Events", 23, own), ("", 23, more)]
    } else {
        last.extend(entries(5, |key| !key.is_inherited));
        let sensors = entries(1, |key| key.is_inherited && !key.letter.is_ascii_digit());
        [
            ("Sensors (again to undo)", 30, sensors),
            ("Commands", 16, entries(1, |key| key.is_inherited && key.letter.is_ascii_digit())),
        ]
    };
    let columns = [first, second, ("The run", 23, last)];
    let block = Block::bordered().border_type(BorderType::Rounded).padding(Padding::horizontal(2));
    let block =
        block.title(" Keys ".bold()).title_bottom(Line::from(" any key closes this ").centered());
    let height = ROWS as u16 + 5;
    let area = frame.area().centered(Constraint::Length(76), Constraint::Length(height));
    let inner = block.inner(area);
    frame.render_widget(Clear, Rect { x: 0, width: frame.area().width, ..area });
    frame.render_widget(block, area);
    let areas = Layout::horizontal(columns.iter().map(|column| column.1)).split(inner);
    for ((title, _, entries), &area) in columns.into_iter().zip(areas.iter()) {
        let lines = [Line::from(title.bold())].into_iter().chain(entries);
        frame.render_widget(Text::from_iter(lines), area);
    }
    let last_row = Rect { y: inner.y + height - 3, height: 1, ..inner };
    let tip = if is_own_pet { OWN_TIP } else { TIP };
    frame.render_widget(Line::from(tip), last_row.intersection(inner));
}

fn entry(key: impl std::fmt::Display, width: usize, meaning: &str) -> Line<'static> {
    let meaning = kennel_text::printable(meaning).into_owned();
    Line::from(vec![format!("{key:width$}  ").bold().cyan(), meaning.into()])
}
