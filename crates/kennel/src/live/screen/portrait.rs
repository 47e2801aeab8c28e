//! The picture of the dog: a body, and on it the face, the ears and the tail of its feeling.

use kennel_ir::Power;
use kennel_text::printable;
use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::Line;

use super::look::{Feeling, Look};
use super::parts::titled;
use super::poses;

/// The picture, with room in front of the dog for what it sees.
pub(super) const WIDTH: u16 = 35;
const PICTURE_HEIGHT: u16 = 10;
/// With a title, the floor and the action.
pub(super) const HEIGHT: u16 = PICTURE_HEIGHT + 3;
const DOG_LEFT: i32 = 5;

/// It blinks once in this many beats.
const BLINK_EVERY: usize = 17;

/// Two lines each, of which the second begins at the root.
const TAIL_UP: &str = "╷\n│";
const TAIL_BACK: &str = " ╭╴\n╭╯";
const TAIL_FORWARD: &str = "╮\n│";
const TAIL_OUT: &str = "\n╭──╴";
const TAIL_DOWN: &str = "\n╭─╮\n  ╵";

/// The left and the right, from one line above the head.
const EARS_DOWN: [&str; 2] = ["\n ▄\n██\n█▛", "\n▄\n██\n▜█"];
const EARS_UP: [&str; 2] = ["▗▖\n▜█\n ▀", "▗▖\n█▛\n▀"];
const EARS_FLAT: [&str; 2] = ["\n\n▗█\n█▛", "\n\n█▖\n▜█"];

struct Expression {
    eyes: &'static str,
    mouth: &'static str,
    color: Color,
    ears: [&'static str; 2],
    /// These two have one for each beat.
    tail: &'static [&'static str],
    sign: &'static [&'static str],
}

fn expression(feeling: Feeling) -> Expression {
    use Color::{Blue, Cyan, Green, Magenta, Red, Yellow};
    const SWAY: &[&str] = &[TAIL_BACK, TAIL_BACK, TAIL_BACK, TAIL_UP, TAIL_UP, TAIL_UP];
    const WAG: &[&str] = &[TAIL_BACK, TAIL_FORWARD];
    let new =
        |eyes, mouth, color, ears, tail, sign| Expression { eyes, mouth, color, ears, tail, sign };
    match feeling {
        Feeling::Calm => new("●   ●", "╰┴╯", Cyan, EARS_DOWN, SWAY, &[""]),
        Feeling::Happy => new("^   ^", "╰U╯", Green, EARS_DOWN, WAG, &["♥", "♥", "♥ ♥", "♥ ♥"]),
        Feeling::Sad => new("╥   ╥", "╭┴╮", Blue, EARS_FLAT, &[TAIL_DOWN], &[""]),
        Feeling::Angry => new("◣   ◢", "vvv", Red, EARS_UP, &[TAIL_UP], &["#!", "#!", "", ""]),
        Feeling::Surprised => new("O   O", " o ", Yellow, EARS_UP, &[TAIL_UP], &["!"]),
        Feeling::Afraid => new(">   <", "~~~", Magenta, EARS_FLAT, &[TAIL_DOWN], &["(( ", " (("]),
        Feeling::Grumpy => new("¬   ¬", "─┴─", Red, EARS_DOWN, &[TAIL_OUT], &["..."]),
        Feeling::Puzzled => {
            new("●   o", "─┴╮", Yellow, [EARS_UP[0], EARS_DOWN[1]], &[TAIL_BACK], &["?"])
        }
        Feeling::Asleep => {
            let snore = &["z", "z", "z Z", "z Z", "z Z z", "z Z z", "", ""];
            new("─   ─", "╰┴╯", Blue, EARS_FLAT, &[TAIL_OUT], snore)
        }
    }
}

pub(super) fn draw(frame: &mut Frame, area: Rect, look: &Look, beat: usize) {
    let below = titled(frame, area, "Dog", &look.describe());
    let shown = below.centered_vertically(Constraint::Length(HEIGHT - 1));
    let rows = Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]);
    let [stage, caption] = shown.layout(&rows);
    frame.render_widget(action(look).centered(), caption);

    let area = stage.centered_horizontally(Constraint::Length(WIDTH));
    let (base, beat) = match look.power {
        Power::Running => (Style::new(), beat),
        _ => (Style::new().dim(), 0),
    };
    let mut canvas = Canvas { buffer: frame.buffer_mut(), area, base };
    if area.height > PICTURE_HEIGHT {
        canvas.put((0, PICTURE_HEIGHT.into()), &"▔".repeat(WIDTH.into()), Style::new().dim());
        canvas.sights(look, beat);
        canvas.dog(look, look.pose.frames(), PICTURE_HEIGHT, beat);
    } else if area.height >= poses::HEAD_HEIGHT {
        canvas.dog(look, &[poses::HEAD], area.height, beat);
    }
}

fn action(look: &Look) -> Line<'static> {
    match (look.power, look.action) {
        (Power::Paused, _) => "paused by its button: k resumes".yellow().into(),
        (Power::Off, _) => "switched off: r boots it".yellow().into(),
        (_, Some(action)) => printable(action.name()).into_owned().bold().into(),
        (_, None) => "no action".dim().into(),
    }
}

struct Canvas<'a> {
    buffer: &'a mut Buffer,
    area: Rect,
    base: Style,
}

impl Canvas<'_> {
    fn dog(&mut self, look: &Look, frames: &[&'static str], floor: u16, beat: usize) {
        let body = on(beat, frames);
        let top = i32::from(floor) - body.lines().count() as i32;
        let find = |marker| {
            let column = |line: &str| line.chars().position(|c| c == marker);
            let place = body.lines().zip(top..).find_map(|(line, y)| column(line).zip(Some(y)));
            place.map(|(x, y)| (DOG_LEFT + x as i32, y))
        };
        let expression = expression(look.feeling);
        self.put((DOG_LEFT, top), &body.replace(['e', 't'], " "), Style::new());
        if let Some((x, y)) = find('t') {
            self.put((x, y - 1), on(beat, expression.tail), Style::new());
        }
        if let Some(eye) = find('e') {
            self.head(eye, look, &expression, beat);
        }
    }

    fn head(&mut self, (x, y): (i32, i32), look: &Look, expression: &Expression, beat: usize) {
        let (plain, lit) = (Style::new(), Style::new().fg(expression.color).bold());
        let is_running = look.power == Power::Running;
        let is_shut = !is_running || (beat + 1).is_multiple_of(BLINK_EVERY);
        let is_open = look.is_vocal && beat % 2 == 1;
        self.put((x - 4, y - 2), expression.ears[0], plain.yellow());
        self.put((x + 7, y - 2), expression.ears[1], plain.yellow());
        self.put((x, y), if is_shut { "─   ─" } else { expression.eyes }, lit);
        self.put((x + 2, y + 1), "▼", plain);
        self.put((x + 1, y + 2), if is_open { "╰O╯" } else { expression.mouth }, plain);

        let sign = match look.power {
            Power::Running if look.is_vocal => on(beat, &["♪", "♪ ♫"]),
            Power::Running => on(beat, expression.sign),
            Power::Paused => "▌▌",
            Power::Off => "",
        };
        self.put((x + 11, (y - 2).max(0) - i32::from(y > 4)), sign, lit);
        let (word, color) = match look.touch {
            Some("HIT") => ("*bonk*", Color::Red),
            Some("CLICK") => (" *tap*", Color::Yellow),
            Some(_) => (on(beat, &["~pat~", " ~pat~"]), Color::Green),
            None => return,
        };
        self.put((x - 1, (y - 2).max(0)), word, plain.fg(color).bold());
    }

    fn sights(&mut self, look: &Look, beat: usize) {
        let (floor, plain) = (i32::from(PICTURE_HEIGHT), Style::new());
        let ball = on(beat, &["\n▟██▙\n▜██▛", "▗▄▄▖\n████\n▝▀▀▘"]);
        let sights = [
            ("OBSTACLE", (0, floor - 6), "▒▒\n▒▒\n▒▒\n▒▒\n▒▒\n▒▒", plain),
            ("BALL", (2, floor - 3), ball, plain.light_magenta()),
            ("FAV", (0, 0), "┌───┐\n│fav│\n└───┘", plain.light_blue()),
            ("UNFAV", (0, 3), "┌─────┐\n│unfav│\n└─────┘", plain.light_red()),
        ];
        for (_, at, art, style) in sights.into_iter().filter(|sight| look.sees.contains(&sight.0)) {
            self.put(at, art, style);
        }
    }

    /// Draws lines of text, whose spaces are transparent. What is outside the picture is left out.
    fn put(&mut self, (left, top): (i32, i32), art: &str, style: Style) {
        for (line, y) in art.lines().zip(top + i32::from(self.area.y)..) {
            for (symbol, x) in line.chars().zip(left + i32::from(self.area.x)..) {
                let at = u16::try_from(x).ok().zip(u16::try_from(y).ok()).map(Position::from);
                if let Some(at) = at.filter(|&at| symbol != ' ' && self.area.contains(at)) {
                    self.buffer[at].reset();
                    self.buffer[at].set_char(symbol).set_style(self.base.patch(style));
                }
            }
        }
    }
}

/// The frame of an animation that shows on this beat.
fn on(beat: usize, frames: &[&'static str]) -> &'static str {
    frames[beat % frames.len()]
}
