//! From steps to records.

use kennel_ir::{Field, Lesson, Mood, Origin, Outcome, Power, Step, StepKind, Symbol, Transition};
use kennel_pack::Repertoire;

use super::record::{Data, Tags};
use super::{Record, RecordKind};

/// Turns the steps of one dog into [`Record`]s.
///
/// ```
/// use kennel_dog::{Dog, Options, RecordMaker, Source, parse_event};
///
/// let text = "if BALL then play CHASE; goto 0";
/// let mut dog = Dog::bare(Source::new("b_demo", text), &Options::default(), 0)?;
/// let (mut maker, mut records) = (RecordMaker::default(), Vec::new());
/// dog.send(&parse_event("BALL size=320")?, &mut |step, files| {
///     records.extend(maker.record(step, files));
/// });
/// assert_eq!(serde_json::to_value(&records)?[0]["fields"]["size"], 320);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct RecordMaker {}

impl RecordMaker {
    /// A step's record, if it has one.
    #[inline(always)]
    pub fn record(&mut self, step: &Step, repertoire: &Repertoire) -> Option<Record> {
        let kind = match &step.kind {
            StepKind::Sensed { origin: Origin::Log, .. } => return None,
            StepKind::Transition(it) => transition(it, repertoire),
            &StepKind::Ignored { event, power } => {
                RecordKind::Ignored { event, power: (power != Power::Running).then_some(power) }
            }
            &StepKind::Learn(Lesson {
                file, event, action, before, after, word, is_lured, ..
            }) => {
                let file = repertoire.tables().file(file).name;
                RecordKind::Learn { event, file, action, before, after, word, lured: is_lured }
            }
            other => rare_record(other, repertoire)?,
        };
        Some(Record { tick: step.tick, kind })
    }
}

#[inline(always)]
fn transition(it: &Transition, repertoire: &Repertoire) -> RecordKind {
    let name = |file| repertoire.tables().file(file).name;
    let (by, needs) = match it.outcome {
        Outcome::Outranked { by, .. } => (Some(name(by)), None),
        Outcome::WrongPosture { needs, .. } => (None, Some(needs)),
        _ => (None, None),
    };
    let (lead_ticks, ticks) = match it.outcome {
        Outcome::Played { lead_ticks, ticks } => (lead_ticks, ticks),
        Outcome::Outranked { ticks, .. } | Outcome::WrongPosture { ticks, .. } => (0, ticks),
        Outcome::NoAction => (0, 0),
    };
    let is_choice = it.draw.is_choice();
    RecordKind::Transition {
        event: it.event,
        fields: it.fields.clone(),
        file: name(it.file),
        from: it.from,
        to: it.to,
        from_name: repertoire.tables().file(it.file).name_of(it.from).symbol(),
        to_name: repertoire.tables().file(it.file).name_of(it.to).symbol(),
        action: it.action,
        ticks,
        lead_ticks,
        line: repertoire.line_of(it.arc),
        weight: is_choice.then_some(it.draw.weight),
        total: is_choice.then_some(it.draw.total),
        roll: it.draw.roll.filter(|_| is_choice),
        forced: is_choice && it.draw.roll.is_none(),
        held: it.origin == Origin::Held,
        matched: repertoire.setup().program().matched_condition(it.pattern, it.event),
        suppressed: by.is_some() || needs.is_some(),
        by,
        needs,
    }
}

fn rare_record(kind: &StepKind, repertoire: &Repertoire) -> Option<RecordKind> {
    let name = |file| repertoire.tables().file(file).name;
    Some(match *kind {
        StepKind::Sensed { event, .. } => RecordKind::Raised { event },
        StepKind::ActionBegan { file, action, ticks, waits_for_host, id } => {
            let spec = repertoire.catalog()?.get(action);
            let tags = Tags(spec.tags.iter().map(|tag| tag.name()).collect());
            let (file, body, data) = (name(file), spec.body, spec.data.clone().map(Data));
            RecordKind::ActionBegin { file, action, ticks, body, waits_for_host, id, tags, data }
        }
        StepKind::NextAction { file, action, outcome } => {
            let suppressed = !matches!(outcome, Outcome::Played { .. });
            RecordKind::NextAction { file: name(file), action, suppressed }
        }
        StepKind::Set { file, arc, ref values } => RecordKind::Set {
            file: name(file),
            line: repertoire.line_of(arc),
            values: values.clone(),
        },
        StepKind::NotFinite { file, line, formula, name: value } => {
            let expression = Symbol::new(formula.name());
            RecordKind::NotFinite { file: name(file), line, expression, name: value }
        }
        StepKind::ActionEnded { file, action, ending } => {
            RecordKind::ActionEnd { file: name(file), action, ending }
        }
        StepKind::PostureBegan { from, to, ticks } => RecordKind::PostureBegin { from, to, ticks },
        StepKind::Posture { from, to } => RecordKind::Posture { from, to },
        StepKind::Mode { from, to } => RecordKind::Mode { from, to },
        StepKind::Restarted { file, from } => {
            let from_name = repertoire.tables().file(file).name_of(from).symbol();
            RecordKind::Restart { file: name(file), from, from_name }
        }
        StepKind::Power { to, reboot } => RecordKind::Power { to, reboot },
        StepKind::Mood(Mood { ref values, ref changes }) => {
            let names = || repertoire.vocabulary().gauges().map(|(_, gauge)| gauge.name);
            let moved = names().zip(changes).filter(|&(_, &change)| change != 0);
            let changes = moved.map(|(name, &change)| Field { name, value: change.into() });
            let gauges =
                names().zip(values).map(|(name, &value)| Field { name, value: value.into() });
            RecordKind::Mood { changes: changes.collect(), gauges: gauges.collect() }
        }
        StepKind::NoLesson { event, played, reason } => {
            let (file, action) = played.unzip();
            RecordKind::NoLesson { event, file: file.map(name), action, reason }
        }
        StepKind::Evolve { from, to, new_stage } => RecordKind::Evolve { from, to, new_stage },
        _ => return None,
    })
}
