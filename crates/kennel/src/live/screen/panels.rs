//! Where everything goes on a terminal of any size, and the panels that are only text.

use kennel_dog::Dog;
use kennel_ir::{Action, Power, Standing};
use kennel_text::printable;
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span, Text};

use super::parts::{fitted, titled};
use super::{gauges, portrait};

/// The bars need this much to be worth drawing.
const BARS_WIDTH: u16 = 34;
/// Past this, longer bars say no more.
const WIDEST: u16 = 120;
/// Rows beyond these go to the weights and the trace.
const USUAL_HEIGHT: u16 = 24;
/// A title and two lines.
const LEAST_PANEL: u16 = 3;

/// A panel for which there is no room is empty.
pub(super) struct Places {
    pub(super) header: Rect,
    pub(super) portrait: Rect,
    pub(super) gauges: Rect,
    pub(super) weights: Rect,
    pub(super) files: Rect,
    pub(super) journal: Rect,
    pub(super) footer: Rect,
}

/// The part of the terminal that is drawn on.
pub(super) fn page(terminal: Rect) -> Rect {
    terminal.centered_horizontally(Length(WIDEST)).inner(Margin::new(1, 0))
}

impl Places {
    /// `file_rows` is how many lines the files' states take.
    pub(super) fn on(page: Rect, file_rows: u16) -> Self {
        let [header, body, footer] =
            page.layout(&Layout::vertical([Length(1), Fill(1), Length(1)]));
        let spare = page.height.saturating_sub(USUAL_HEIGHT);
        let gap = u16::from(spare >= 6);
        let is_wide = body.width >= portrait::WIDTH + 2 + BARS_WIDTH;
        // Each gets its rows if they are left, in order of importance.
        let mut left = body.height;
        let mut take = |rows: u16| {
            let taken = if rows <= left { rows } else { 0 };
            left -= taken;
            taken
        };
        let top = match take(portrait::HEIGHT) {
            0 if body.height >= gauges::HEIGHT => take(gauges::HEIGHT),
            0 => take(2),
            rows => rows + take(if is_wide { (spare / 3).min(4) } else { 0 }),
        };
        take(LEAST_PANEL);
        let stacked = [gauges::HEIGHT, portrait::HEIGHT - gauges::HEIGHT]
            .map(|rows| if is_wide { 0 } else { take(rows) });
        let files = take(1 + file_rows + gap);

        let rows = [Length(top), Length(stacked[0]), Length(stacked[1]), Length(files), Fill(1)];
        let [portrait, gauges, weights, files, journal] = body.layout(&Layout::vertical(rows));
        let places = Self { header, portrait, gauges, weights, files, journal, footer };
        if is_wide { places.with_bars_beside_the_dog(gap) } else { places }
    }

    fn with_bars_beside_the_dog(self, gap: u16) -> Self {
        let width = (self.portrait.width * 2 / 5).max(portrait::WIDTH);
        let columns = Layout::horizontal([Length(width), Fill(1)]).spacing(2);
        let [portrait, bars] = self.portrait.layout(&columns);
        let [gauges, weights] =
            bars.layout(&Layout::vertical([Length(gauges::HEIGHT + gap), Fill(1)]));
        Self { portrait, gauges, weights, ..self }
    }
}

/// Who the dog is.
pub(super) fn title(dog: &Dog, width: u16) -> Line<'static> {
    let (name, detail) = match dog.growth() {
        Some(growth) if dog.vocabulary().lists_all_fields => {
            (growth.personality().name(), String::new())
        }
        Some(growth) => (growth.personality().name(), format!("  {}", growth.model().title)),
        None => (dog.tables().files().next().map_or("", |(_, it)| it.name.name()), String::new()),
    };
    let [name, detail] = [name, &detail].map(|text| printable(text).into_owned());
    let program = if width >= portrait::WIDTH + BARS_WIDTH { "kennel live  " } else { "" };
    Line::from(vec![program.dim(), name.bold(), detail.into()])
}

/// In place of the picture, for a pet whose looks we do not know: its action, values, levels and counters.
pub(super) fn draw_pet(frame: &mut Frame, area: Rect, dog: &Dog, action: Option<Action>) {
    let engine = dog.engine();
    let power = Some(engine.power()).filter(|&it| it != Power::Running);
    let below =
        titled(frame, area, "Pet", &power.map(|power| power.to_string()).unwrap_or_default());
    let action =
        action.map_or("no action".dim(), |it| printable(it.name()).into_owned().bold().cyan());
    let mut lines = vec![Line::default(), Line::from(action).centered(), Line::default()];
    let row = |label: &str, value: String| {
        Line::from(vec![fitted(label, 14).dim(), printable(&value).into_owned().into()])
    };
    lines.extend(values(dog).map(|(name, value)| row(name, value)));
    let levels = engine.levels().ids().map(|id| &engine.vocabulary()[id]);
    let own = levels.filter(|word| word.standing == Standing::Declared);
    lines.extend(own.filter_map(|word| Some(row(word.level?.name(), word.name.to_string()))));
    let counters = engine.numbers().filter(|(number, _)| !number.is_gauge());
    lines.extend(counters.map(|(counter, count)| row(counter.name.name(), count.to_string())));
    frame.render_widget(Text::from(lines), below);
}

/// Each value, to three decimals at most.
pub(super) fn values(dog: &Dog) -> impl Iterator<Item = (&'static str, String)> {
    let values = dog.vocabulary().values().iter().zip(dog.engine().values());
    values.map(|(word, value)| {
        let text = format!("{value:.3}");
        (word.name.name(), text.trim_end_matches('0').trim_end_matches('.').to_owned())
    })
}

/// Each file with its state, in lines of at most `width`. One that is not active is in parentheses.
pub(super) fn files(dog: &Dog, width: u16) -> Text<'static> {
    let (engine, mut lines) = (dog.engine(), Vec::<Line>::new());
    for (file, table) in dog.tables().files() {
        let (name, state) =
            (printable(table.name.name()), format!("{:<2}", engine.state_name(file)));
        let has_body = engine.playing().is_some_and(|playing| playing.file == file);
        // All three are equally long, so that nothing jumps about.
        let entry: [Span; 2] = match (engine.is_active(file), has_body) {
            (false, _) => {
                [format!("({name} ").dim(), format!("{:<4}", state.trim().to_owned() + ")").dim()]
            }
            (true, false) => [format!(" {name} ").into(), format!("{state}  ").bold()],
            (true, true) => [format!("▸{name} ").green(), format!("{state}  ").green().bold()],
        };
        let length: usize = entry.iter().map(Span::width).sum();
        match lines.last_mut().filter(|line| line.width() + length <= usize::from(width) + 1) {
            Some(line) => line.extend(entry),
            None => lines.push(Line::from_iter(entry)),
        }
    }
    lines.into()
}
