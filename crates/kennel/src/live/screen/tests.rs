use std::time::Duration;

use kennel_dog::{Dog, Options, Pack};
use kennel_ir::{Power, Tick};
use kennel_text::Source;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::{Frame, Terminal};

use super::dashboard::Dashboard;
use super::look::{Feeling, Look, Pose};
use super::{keys, portrait};
use crate::live::SessionFiles;
use crate::live::session::{Request, Scene};

const TRICKS: &str = "State 0:
    if SCMD_ROLL then
        [50%] play ROLL; goto 0
        [50%] play YAWN; goto 0";

/// A dog and its dashboard, with time in the test's hands.
struct Fixture {
    dog: Dog,
    dashboard: Dashboard,
}

impl Fixture {
    fn of(dog: Dog) -> Self {
        Self { dog, dashboard: Dashboard::new(&SessionFiles::default(), true) }
    }

    fn whole(personality: &str) -> Self {
        let pack = Pack::builtin(&Options::default()).unwrap();
        Self::of(Dog::new(&pack, None, Some(personality), 0).unwrap())
    }

    fn bare(text: &str) -> Self {
        Self::of(Dog::bare(Source::new("b_demo", text), &Options::default(), 0).unwrap())
    }

    fn press(&mut self, key: KeyCode) -> &mut Self {
        if let Some(Request::Send(event)) = self.dashboard.press(key.into(), &scene(&self.dog)) {
            self.dog.send(&event, &mut |step, files| self.dashboard.observe(step, files));
        }
        self
    }

    fn keys(&mut self, letters: &str) -> &mut Self {
        letters.chars().fold(self, |desk, letter| desk.press(KeyCode::Char(letter)))
    }

    fn wait(&mut self, ticks: u64) -> &mut Self {
        let until = self.dog.now() + Tick(ticks);
        self.dog.advance(until, &mut |step, files| self.dashboard.observe(step, files));
        self
    }

    fn buffer(&mut self, width: u16, height: u16) -> Buffer {
        drawn(width, height, |frame| self.dashboard.draw(frame, &scene(&self.dog)))
    }

    fn screen(&mut self) -> String {
        text(&self.buffer(80, 24))
    }

    #[track_caller]
    fn shows(&mut self, wanted: &str) -> &mut Self {
        let screen = self.screen();
        assert!(screen.contains(wanted), "no {wanted:?} in:\n{screen}");
        self
    }
}

fn scene(dog: &Dog) -> Scene<'_> {
    let elapsed = Duration::from_millis(100 * dog.now().0);
    Scene { dog, speed: "1".parse().unwrap(), is_paused: false, elapsed }
}

fn drawn(width: u16, height: u16, draw: impl FnOnce(&mut Frame)) -> Buffer {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(draw).unwrap().buffer.clone()
}

fn text(buffer: &Buffer) -> String {
    let row = |row: Rect| String::from_iter(row.positions().map(|at| buffer[at].symbol()));
    buffer.area.rows().map(|it| row(it).trim_end().to_owned() + "\n").collect()
}

#[test]
fn the_dog_in_every_pose_and_feeling() {
    let look = |pose, feeling| Look {
        pose,
        feeling,
        power: Power::Running,
        action: None,
        is_vocal: false,
        touch: None,
        sees: Vec::new(),
    };
    let sights = vec!["BALL", "FAV", "OBSTACLE"];
    let looks = [
        look(Pose::Standing, Feeling::Calm),
        Look { sees: sights, ..look(Pose::Walking, Feeling::Angry) },
        Look { touch: Some("PAT"), ..look(Pose::Waving, Feeling::Happy) },
        Look { touch: Some("HIT"), ..look(Pose::Sitting, Feeling::Sad) },
        look(Pose::Lying, Feeling::Asleep),
        Look { is_vocal: true, ..look(Pose::Docked, Feeling::Puzzled) },
        look(Pose::Fallen, Feeling::Surprised),
        look(Pose::Lifted, Feeling::Afraid),
        look(Pose::Limp, Feeling::Grumpy),
        Look { power: Power::Paused, ..look(Pose::Sitting, Feeling::Calm) },
    ];
    let gallery = looks.map(|look| {
        text(&drawn(3 * (portrait::WIDTH + 1), portrait::HEIGHT, |frame| {
            for (beat, x) in [(0, 0), (1, portrait::WIDTH + 1), (2, 2 * portrait::WIDTH + 2)] {
                portrait::draw(
                    frame,
                    Rect::new(x, 0, portrait::WIDTH, portrait::HEIGHT),
                    &look,
                    beat,
                );
            }
        }))
    });
    insta::assert_snapshot!(gallery.concat());
}

#[test]
fn everything_fits_80_by_24_for_every_personality() {
    let pack = Pack::builtin(&Options::default()).unwrap();
    let names = pack.rules().models().iter().flat_map(|model| model.personalities());
    for name in std::collections::BTreeSet::from_iter(names.map(|name| name.name())) {
        let mut desk = Fixture::of(Dog::new(&pack, None, Some(name), 0).unwrap());
        let screen = desk.wait(600).screen();
        let files = desk.dog.tables().files().map(|(_, table)| table.name.name());
        let gauges = kennel_behaviors::aibo().gauges().map(|(_, gauge)| gauge.name.name());
        for word in files.chain(gauges).chain([name, "growth", "Weights", "Trace", "╭───────╮"])
        {
            assert!(screen.contains(word), "no {word} in:\n{screen}");
        }
    }
}

#[test]
fn any_size_can_be_drawn() {
    let mut desk = Fixture::whole("rumble-child");
    for keys in ["6bfuo", "?", ":BALL"] {
        desk.keys(keys).wait(30);
        for width in [0, 1, 3, 20, 37, 72, 73, 200] {
            for height in [0, 1, 2, 5, 11, 15, 18, 40] {
                let screen = text(&desk.buffer(width, height));
                assert!(keys == "?" || width < 37 || height < 11 || screen.contains("╭───────╮"));
            }
        }
    }
}

#[test]
fn the_picture_follows_the_keys() {
    let mut desk = Fixture::whole("rumble-child");
    desk.keys("t").shows("fallen over").keys("t").shows("Dog standing");
    desk.keys("l").shows("Dog lifted").wait(40).shows("Dog limp").wait(40);
    desk.keys("d").shows("on its station").shows("in station mode").keys("d").shows("Dog lying");
    desk.keys("k").shows("k resumes");
    let mut desk = Fixture::whole("rumble-child");
    desk.keys("pppp").shows("happy").shows("~pat~");
    desk.keys("hhhhhh").shows("sad").shows("*bonk*");
}

#[test]
fn a_toggle_sends_the_opposite_while_its_level_holds() {
    let mut desk = Fixture::bare(TRICKS);
    for (key, on, off) in [('b', "BALL", "BALL_LOST"), ('d', "ON_STATION", "OFF_STATION")] {
        for expected in [on, off, on] {
            assert_eq!(keys::event(key, &desk.dog).unwrap().name(), expected);
            desk.press(KeyCode::Char(key));
        }
    }
}

#[test]
fn praise_slides_the_bars_to_the_new_weights() {
    let mut desk = Fixture::bare(TRICKS);
    desk.shows("no choice yet").keys("1").shows("b_demo, if SCMD_ROLL").shows(" 50%").keys("p");
    let mut frames = Vec::from_iter((0..20).map(|_| desk.screen()));
    frames.dedup();
    assert!((3..20).contains(&frames.len()), "{} frames", frames.len());
    desk.shows("55% ▲5").shows("45% ▼5").shows("50% -> 55%");
}

#[test]
fn growing_up_with_a_lesson_in_view_shows_the_new_dog() {
    let mut desk = Fixture::whole("rumble-child");
    desk.keys("6").wait(30).keys("p").shows("▲");
    let grown_by = |desk: &Fixture| desk.dog.growth().unwrap().stage().name;
    let stage = grown_by(&desk);
    desk.dog.set(&["quality_ticks=99999999".parse().unwrap()]).unwrap();
    desk.wait(1).shows("grows up: rumble-child");
    assert!(grown_by(&desk) != stage && !desk.screen().contains('▲'));
}

#[test]
fn the_help_lists_every_key_and_any_key_closes_it() {
    let mut desk = Fixture::bare(TRICKS);
    desk.keys("?").shows("1  roll").shows("pause time").shows("faster").shows("To train it");
    for key in keys::all(&desk.dog) {
        desk.shows(&format!("{}  {}", key.letter, key.meaning));
    }
    assert!(!desk.press(KeyCode::Esc).screen().contains("pause time"));
}

#[test]
fn any_event_can_be_typed_and_a_slip_is_explained() {
    let mut desk = Fixture::bare("State 0:\n if BALL and size > 3 then play KICK; goto 0");
    desk.keys(":ball size=4q").press(KeyCode::Backspace).shows("event: ball size=4");
    desk.press(KeyCode::Enter).shows("KICK");
    desk.keys(":ball size=big").press(KeyCode::Enter).shows("not a number");
    desk.keys(":bal").press(KeyCode::Enter).shows("did you mean BALL?");
    assert_eq!(desk.keys(":pat").press(KeyCode::Esc).dog.events(), 2);
}

#[test]
fn a_pet_shows_its_values_and_asks_for_a_word() {
    let manifest = "format = 3\nname = 'p'\nstandalone = true\npersonalities.p.files = ['b_p']
        events.WORD = {}\nvalues.heard = { start = 10 }";
    let behavior = "if WORD(*) then set heard = heard / 3; continue";
    let files =
        kennel_dog::MemoryFiles::from_iter([("p/pack.toml", manifest), ("p/b_p", behavior)]);
    let pack = Pack::load(&files, "p".as_ref(), &Options::default()).unwrap();
    let mut desk = Fixture::of(Dog::new(&pack, None, None, 0).unwrap());
    desk.shows("heard         10").keys("wgo up").shows("word: go up");
    desk.press(KeyCode::Enter).shows("WORD(GO UP)").shows("heard         3.333");
}

#[test]
fn a_trace_that_is_scrolled_back_stays_put() {
    let mut desk = Fixture::bare(TRICKS);
    desk.keys("n").wait(1).keys(&"w".repeat(30)).press(KeyCode::Home).shows("LOUD");
    desk.keys("c").shows("LOUD").shows("newer below");
    assert!(!desk.press(KeyCode::End).shows("CLICK").screen().contains("LOUD"));
}

#[test]
fn without_color_it_says_the_same() {
    let screens = [true, false].map(|has_color| {
        let mut desk = Fixture::bare(TRICKS);
        desk.dashboard = Dashboard::new(&SessionFiles::default(), has_color);
        let buffer = desk.keys("1pb").buffer(80, 24);
        let colored =
            buffer.content.iter().any(|it| (it.fg, it.bg) != (Color::Reset, Color::Reset));
        assert_eq!(colored, has_color);
        text(&buffer)
    });
    assert_eq!(screens[0], screens[1]);
}
