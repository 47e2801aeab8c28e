use anstyle::{AnsiColor, Style};
use kennel_ir::{
    Ending, Lesson, Mood, Origin, Outcome, Power, Standing, StateId, StateName, Step, StepKind,
    Transition, Vocabulary,
};
use kennel_pack::Repertoire;
use kennel_text::{joined, printable};

/// A step in words that are safe to show. Each view lays them out in its own way.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct StepText {
    /// What caused it, if an event did.
    pub event: String,
    /// The file that it happened in, if any.
    pub file: String,
    /// The numbers of the state left and the state entered. [`StepText::states`] has their names.
    pub change: Option<(StateId, StateId)>,
    /// The action, or what else happened.
    pub text: String,
    /// Less important: the odds, or why the action did not play.
    pub aside: String,
    /// How much it matters.
    pub tone: Tone,
}

/// How much a line matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tone {
    /// A file answered a sensor.
    Response,
    /// The dog went about its business.
    #[default]
    Plain,
    /// Nothing to see on the dog.
    Faint,
    /// A weight moved.
    Lesson,
    /// The dog as a whole changed.
    Milestone,
}

impl Tone {
    /// How a terminal shows it.
    pub fn style(self) -> Style {
        match self {
            Self::Response => Style::new().bold(),
            Self::Plain => Style::new(),
            Self::Faint => Style::new().dimmed(),
            Self::Lesson => AnsiColor::Green.on_default(),
            Self::Milestone => AnsiColor::Cyan.on_default(),
        }
    }
}

fn safe(text: impl ToString) -> String {
    printable(&text.to_string()).into_owned()
}

impl StepText {
    /// `None` for a step that the lines around it imply.
    pub fn of(step: &Step, repertoire: &Repertoire) -> Option<Self> {
        let (tables, vocabulary) = (repertoire.tables(), repertoire.vocabulary());
        let remark = |tone, text: String| Self { text: safe(text), tone, ..Self::default() };
        let name = |file| safe(tables.file(file).name);
        let in_file = |file, tone, text| Self { file: name(file), ..remark(tone, text) };
        Some(match step.kind {
            StepKind::Transition(ref transition) => Self::of_transition(transition, repertoire),
            StepKind::Ignored { event, power } => {
                let why =
                    if power == Power::Running { String::new() } else { format!(" while {power}") };
                Self { event: safe(event), ..remark(Tone::Faint, format!("ignored{why}")) }
            }
            // A level that the body raises shows in the posture, or in the transitions that follow.
            StepKind::Sensed { event, origin: Origin::Body, .. }
                if vocabulary.event(event).level_id().is_none()
                    || vocabulary.event(event).standing == Standing::Declared =>
            {
                Self { event: safe(event), ..remark(Tone::Milestone, "raised by the body".into()) }
            }
            StepKind::NextAction { file, action, outcome } => {
                let aside = match outcome {
                    Outcome::Played { .. } => "next in its sequence",
                    _ => "suppressed, with the rest of its sequence",
                };
                Self { aside: aside.into(), ..in_file(file, Tone::Plain, action.to_string()) }
            }
            StepKind::Set { file, ref values, .. } => {
                let values = values.iter().map(|set| format!("{} = {}", set.name, set.value));
                in_file(file, Tone::Faint, format!("set {}", joined(values)))
            }
            StepKind::NotFinite { file, line, formula, name } => {
                let result = name.map(|name| format!(", so {name} stays as it is"));
                let result = result.unwrap_or_default();
                let text = format!("`{formula}` on line {line} gives no finite number{result}");
                in_file(file, Tone::Milestone, text)
            }
            StepKind::ActionEnded { file, action, ending: Ending::Failed } => {
                in_file(file, Tone::Plain, format!("{action} fails"))
            }
            StepKind::ActionEnded { file, action, ending } if ending != Ending::Finished => {
                in_file(file, Tone::Faint, format!("{action} is cut short"))
            }
            StepKind::Posture { to, .. } => {
                remark(Tone::Faint, format!("posture: {}", vocabulary.label(to)))
            }
            StepKind::Mode { from, to } => remark(Tone::Milestone, format!("mode: {from} -> {to}")),
            StepKind::Power { reboot: true, .. } => remark(Tone::Milestone, "reboots".into()),
            StepKind::Power { to, .. } => remark(Tone::Milestone, format!("now {to}")),
            StepKind::Mood(ref change) => remark(Tone::Faint, mood(change, vocabulary)),
            StepKind::Learn(ref lesson) => {
                let Lesson { file, event, action, before, after, word, is_lured, .. } = *lesson;
                let word = word.map(|word| format!(" for {word}")).unwrap_or_default();
                let text = format!("learns {action}{word}: {before}% -> {after}%");
                let aside = if is_lured { "lured".into() } else { String::new() };
                Self { event: safe(event), aside, ..in_file(file, Tone::Lesson, text) }
            }
            StepKind::NoLesson { event, played, reason } => {
                let why = reason.explain(played.map_or("", |(_, action)| action.name()));
                let file = played.map(|(file, _)| name(file)).unwrap_or_default();
                let text = format!("learns nothing: {why}");
                Self { event: safe(event), file, ..remark(Tone::Plain, text) }
            }
            StepKind::Evolve { from, to, new_stage } => {
                let verb = if new_stage { "grows up" } else { "changes" };
                remark(Tone::Milestone, format!("{verb}: {from} -> {to}"))
            }
            _ => return None,
        })
    }

    /// The state that a step left and the one that it entered, as people call them.
    pub fn states(step: &Step, repertoire: &Repertoire) -> Option<(StateName, StateName)> {
        let StepKind::Transition(it) = &step.kind else { return None };
        let table = repertoire.tables().file(it.file);
        Some((table.name_of(it.from), table.name_of(it.to)))
    }

    fn of_transition(transition: &Transition, repertoire: &Repertoire) -> Self {
        let tables = repertoire.tables();
        let Transition { draw, outcome, origin, .. } = *transition;
        let aside = match outcome {
            Outcome::Outranked { by, .. } => {
                format!("suppressed: {} has the body", tables.file(by).name)
            }
            Outcome::WrongPosture { needs, .. } => {
                format!("suppressed: it must be {}", repertoire.vocabulary().label(needs))
            }
            _ if !draw.is_choice() => String::new(),
            _ if draw.roll.is_none() => "forced".to_owned(),
            _ => format!("{:.0}%", 100.0 * draw.weight.percent() / draw.total.percent()),
        };
        let program = repertoire.setup().program();
        let aside = match program.matched_condition(transition.pattern, transition.event) {
            Some(condition) if aside.is_empty() => format!("as {condition}"),
            Some(condition) => format!("as {condition}; {aside}"),
            None => aside,
        };
        let held = if origin == Origin::Held { " (held)" } else { "" };
        Self {
            event: safe(format_args!("{}{held}", transition.event)),
            file: safe(tables.file(transition.file).name),
            change: Some((transition.from, transition.to)),
            text: transition.action.map(safe).unwrap_or_default(),
            aside: safe(aside),
            tone: match origin {
                Origin::Log | Origin::Comparison => Tone::Response,
                _ if transition.played().is_some() => Tone::Plain,
                _ => Tone::Faint,
            },
        }
    }
}

fn mood(mood: &Mood, vocabulary: &Vocabulary) -> String {
    let gauges = vocabulary.gauges().zip(mood.values.iter().zip(&mood.changes));
    let moved = gauges.filter(|&(_, (_, &change))| change != 0);
    let moved =
        moved.map(|((_, gauge), (value, change))| format!("{} {value} ({change:+})", gauge.name));
    format!("mood: {}", joined(moved))
}
