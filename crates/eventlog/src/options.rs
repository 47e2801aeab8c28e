use std::path::{Path, PathBuf};

use kennel_ir::Tick;
use kennel_text::{Diagnostic, Diagnostics, Source, joined};

use crate::flags::{FLAGS, Flag};
use crate::layout::{self, Layout};
use crate::lexicon::Lexicon;
use crate::record_error::quoted;
use crate::rules::{self, Rule};
use crate::time::Clock;

/// What a log cannot say about itself: the flags of its user, and the words of the pet.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The words of the pet.
    pub lexicon: Lexicon,
    /// Whether to keep observations, for [`Log::take_observations`](crate::Log::take_observations).
    pub observations: bool,
    /// How far a row of a [`Session`](crate::Session) may fall behind those above it.
    pub tolerance: Tick,
    pub(crate) given: Vec<(&'static Flag, String)>,
    /// The layouts of `--layout FILE`, once it is read.
    pub(crate) own_layouts: Vec<Layout>,
}

impl Options {
    /// Every flag, in the order of `--help`.
    pub const FLAGS: &[Flag] = FLAGS;

    /// Gives one flag. A switch ignores `value`. The error has no place.
    ///
    /// ```
    /// let mut options = kennel_eventlog::Options::default();
    /// options.set("map", "head_touch=PAT")?;
    /// options.set("--sort", "")?;
    /// let flags = options.flags(|path| path.display().to_string());
    /// assert_eq!(flags, [("map", Some("head_touch=PAT".to_owned())), ("sort", None)]);
    /// # Ok::<(), kennel_text::Diagnostic>(())
    /// ```
    pub fn set(&mut self, flag: &str, value: &str) -> Result<(), Diagnostic> {
        let unknown = || Diagnostic::error(format!("{} is not an option for logs", quoted(flag)));
        let flag = Flag::named(flag).ok_or_else(unknown)?;
        if !names_a_file(flag, value) {
            Settings::default().apply(flag, value)?;
        }
        self.given.retain(|(other, _)| flag.repeats || other.name != flag.name);
        self.given.push((flag, value.to_owned()));
        Ok(())
    }

    /// The names and values that [`set`](Self::set) turns back into these options, with paths as
    /// `spell` writes them. A switch has no value.
    pub fn flags(&self, spell: impl Fn(&Path) -> String) -> Vec<(&'static str, Option<String>)> {
        let spelled = |(flag, value): &(&'static Flag, String)| match names_a_file(flag, value) {
            true => (flag.name, Some(spell(value.as_ref()))),
            false => (flag.name, flag.value_name.map(|_| value.clone())),
        };
        self.given.iter().map(spelled).collect()
    }

    /// Replaces the path of each `--map FILE` and `--layout FILE`.
    pub fn move_files(&mut self, to: impl Fn(&Path) -> PathBuf) {
        for (_, path) in self.given.iter_mut().filter(|(flag, value)| names_a_file(flag, value)) {
            *path = to(path.as_ref()).to_string_lossy().into_owned();
        }
    }

    /// These options, with what the files of `--map FILE` and `--layout FILE` say. A rule that
    /// `is_file` is a path with `=` in it.
    pub fn with_files<E: From<Diagnostics>>(
        &self,
        is_file: impl Fn(&Path) -> bool,
        read: impl Fn(&Path) -> Result<Source, E>,
    ) -> Result<Self, E> {
        let mut whole = Self { given: Vec::new(), ..self.clone() };
        for &(flag, ref value) in &self.given {
            let path = Path::new(value);
            match flag.name {
                "map" if names_a_file(flag, value) || is_file(path) => {
                    let rules = rules::of_file(&read(path)?)?;
                    whole.given.extend(rules.into_iter().map(|rule| (flag, rule)));
                }
                "layout" if names_a_file(flag, value) => {
                    if !is_file(path) && value.chars().all(char::is_alphabetic) {
                        let message = format!("there is no layout or file {}", quoted(value));
                        let hint = format!("the layouts are {}", joined(layout::layout_names()));
                        return Err(Diagnostics::from(Diagnostic::error(message).hint(hint)).into());
                    }
                    whole.own_layouts = layout::parse(&read(path)?)?;
                }
                _ => whole.given.push((flag, value.clone())),
            }
        }
        Ok(whole)
    }

    /// What the flags come to for an input of this layout. The user's outrank the layout's.
    pub(crate) fn settings(&self, layout: Option<&Layout>) -> Result<Settings, Diagnostic> {
        let mut settings = Settings { is_reading_layout: true, ..Settings::default() };
        for (flag, value) in layout.iter().flat_map(|layout| &layout.flags) {
            settings.apply(flag, value)?;
        }
        settings.is_reading_layout = false;
        settings.topics.retain(|_| !self.has("topic"));
        for (flag, value) in &self.given {
            settings.apply(flag, value)?;
        }
        Ok(settings)
    }

    /// Whether the user has given this flag.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.given.iter().any(|(flag, _)| flag.name == name)
    }
}

fn names_a_file(flag: &Flag, value: &str) -> bool {
    match flag.name {
        "map" => !rules::is_rule(value),
        "layout" => !layout::layout_names().any(|name| name.eq_ignore_ascii_case(value)),
        _ => false,
    }
}

/// How one input is read. Each field is the [flag](crate::flags) of that name.
#[derive(Default)]
pub(crate) struct Settings {
    /// Set while a layout's flags are applied, which yield to the user's.
    pub(crate) is_reading_layout: bool,
    pub(crate) layout: Option<String>,
    pub(crate) sheet: Option<String>,
    /// It holds the flags for times, and has read none.
    pub(crate) clock: Clock,
    pub(crate) decimal_mark: Option<char>,
    pub(crate) start: Option<String>,
    pub(crate) sort: bool,
    pub(crate) rules: Vec<Rule>,
    pub(crate) only_mapped: bool,
    pub(crate) match_case: bool,
    pub(crate) skip_bad: bool,
    pub(crate) topics: Vec<String>,
    pub(crate) rows: Option<RowKind>,
    pub(crate) columns: Vec<WantedColumn>,
}

impl Settings {
    /// The columns that flags give this role.
    pub(crate) fn wanted(&self, role: Role) -> impl Iterator<Item = &WantedColumn> {
        self.columns.iter().filter(move |column| column.role == role)
    }

    /// Whether only the columns that flags name are read.
    pub(crate) fn ignores_the_rest(&self) -> bool {
        self.wanted(Role::Ignore).any(|wanted| wanted.name == "*")
    }
}

/// A column that a flag names.
#[derive(Clone, Debug)]
pub(crate) struct WantedColumn {
    pub(crate) role: Role,
    /// Its heading, or its number from 1.
    pub(crate) name: String,
    /// A layout's columns may be missing, since tools let their users choose what to export.
    pub(crate) is_from_layout: bool,
    /// For `--where`: the value, and whether rows are to have it.
    pub(crate) filter: Option<(String, bool)>,
}

/// What a column is for. It prints as in the name of its flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Role {
    Time,
    Event,
    Value,
    End,
    Duration,
    Action,
    Subject,
    Session,
    Field,
    Ignore,
    Where,
}

impl Role {
    pub(crate) fn flag(self) -> String {
        format!("--{self}{}", if self == Self::Where { "" } else { "-column" })
    }
}

/// What each row of a log stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RowKind {
    /// A point, or the start or the stop of a bout.
    Events,
    /// The state of a sensor, of which only a change is news.
    Samples,
    /// Each cell names what goes on in that frame of a video.
    Frames,
}

/// When a clock starts again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wrap {
    AfterHours(u8),
    Never,
}

/// What the two numbers of a time such as `14:30` count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ShortTimes {
    MinutesSeconds,
    HoursMinutes,
}

/// Which comes first in a date that does not show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DateOrder {
    Day,
    Month,
    Year,
}
