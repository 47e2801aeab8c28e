//! `force`: choosing an arc in place of a draw.

use kennel_dog::{Dog, Input};
use kennel_ir::{ArcId, NamePattern, Tables, Tick};
use kennel_session::history::{ArcName, Change, History};
use kennel_text::{Diagnostic, counted, joined};
use serde::Serialize;

use crate::words::{count, file_name};
use crate::{Reply, names};

const LIST_HINT: &str = "`list` numbers the arcs of each choice";

#[derive(Default, Serialize)]
#[serde(tag = "type", rename = "force")]
struct ForceRecord {
    tick: Tick,
    /// From 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    arc: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
}

/// What follows `force`.
pub(crate) fn parse(text: &str, tables: &Tables) -> Result<Change, Diagnostic> {
    let named = |place, number| arc_on_line(tables, place, number).map(Change::ForceArc);
    let input = match Vec::from_iter(text.split_whitespace())[..] {
        ["nothing"] => return Ok(Change::Unforce),
        ["line", place] => return named(place, None),
        [number, "line", place] => return named(place, Some(count(number)?)),
        _ if let Some(name) = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) => {
            Input::ForceAction(NamePattern::exact(name))
        }
        _ if text.chars().all(|c| c.is_ascii_digit() || "+-.".contains(c)) => {
            Input::force(count::<usize>(text)? - 1)
        }
        _ => Input::ForceAction(NamePattern::new(text)),
    };
    Ok(input.into())
}

/// `place` is `FILE:LINE`, or only a line if one file runs. `number` counts among a choice's arcs.
fn arc_on_line(tables: &Tables, place: &str, number: Option<usize>) -> Result<ArcName, Diagnostic> {
    let (file, line) = match place.rsplit_once(':') {
        Some((name, line)) => (tables.find(file_name(name).name()), line),
        None => (tables.files().map(|(file, _)| file).find(|_| tables.files().len() == 1), place),
    };
    let file = file.ok_or_else(|| {
        Diagnostic::error(format!("`{place}` names no file that runs"))
            .hint(format!("write FILE:LINE; the files are {}", joined(names::files(tables))))
    })?;
    let line: u32 = count(line)?;
    let mut found = Vec::new();
    for pattern in tables.patterns_of(file) {
        let is_on_line = |arc: ArcId| tables.arc(arc).span.line == line;
        let arcs = || tables.arcs_of(pattern).map(|(arc, _)| arc);
        match number {
            Some(number) if tables.pattern(pattern).span.line == line || arcs().any(is_on_line) => {
                found.extend(arcs().nth(number - 1));
            }
            Some(_) => {}
            None => found.extend(arcs().filter(|&arc| is_on_line(arc))),
        }
    }
    match found[..] {
        [arc] => Ok(ArcName::of(tables, arc)),
        [] => Err(Diagnostic::error(format!("line {line} has no such arc")).hint(LIST_HINT)),
        _ => Err(Diagnostic::error(format!("line {line} has {} arcs", found.len()))
            .hint(format!("write `force 2 line {place}` for the second"))),
    }
}

pub(crate) fn reply(history: &mut History, change: Change) -> Result<Reply, Diagnostic> {
    let record = check(&change, history.dog())?;
    let replaced = history.waiting_force().filter(|_| change != Change::Unforce).map(|earlier| {
        let earlier = describe_force(&earlier, history.dog());
        Diagnostic::warning(format!("this replaces the force of {earlier}, which never applied"))
    });
    let promise = promise(&change, history.dog());
    history.apply(change, &mut |_, _| {})?;
    let (first, rest) = promise.split_at(1);
    let sentence = format!("{}{rest}.", first.to_uppercase());
    Ok(Reply::new(record).with_warning(replaced).with_line(sentence))
}

/// Refuses what no choice could do.
fn check(change: &Change, dog: &Dog) -> Result<ForceRecord, Diagnostic> {
    let (tables, mut record) =
        (dog.tables(), ForceRecord { tick: dog.now(), ..Default::default() });
    match change {
        Change::Input(Input::Force { arc, .. }) => {
            if tables.patterns().all(|pattern| tables.arc_range(pattern).len() <= *arc) {
                let message = format!("no choice has {}", counted(arc + 1, "arc"));
                return Err(Diagnostic::error(message).hint(LIST_HINT));
            }
            record.arc = Some(arc + 1);
        }
        Change::Input(Input::ForceAction(action)) => {
            let actions = names::choosable_actions(tables);
            if !actions.iter().any(|name| action.matches(name)) {
                let error = Diagnostic::error(format!("no choice plays {action}")).hint(LIST_HINT);
                return Err(error.suggest(action.text(), actions));
            }
            record.action = Some(action.text().to_owned());
        }
        Change::ForceArc(name) => {
            let arc = name
                .find(tables)
                .ok_or_else(|| Diagnostic::error(format!("there is no {name}")))?;
            let (pattern, arcs) =
                (tables.pattern_of(arc), tables.arc_range(tables.pattern_of(arc)));
            if arcs.len() == 1 {
                return Err(Diagnostic::error("this arc is the only one, and needs no force")
                    .hint(LIST_HINT));
            }
            record.arc = Some(arc.index() - arcs.start + 1);
            record.file = Some(tables.file(tables.file_of(pattern)).name.name());
            record.line = Some(tables.arc(arc).span.line);
        }
        _ => {}
    }
    Ok(record)
}

/// What a force is for: `arc 2`, `the arc that plays WAG`, or `WAG at b_demo:6`.
pub fn describe_force(change: &Change, dog: &Dog) -> String {
    let tables = dog.tables();
    match change {
        Change::Input(Input::Force { arc, .. }) => format!("arc {}", arc + 1),
        Change::Input(Input::ForceAction(action)) => format!("the arc that plays {action}"),
        Change::ForceArc(name) => name.find(tables).map_or(name.to_string(), |id| {
            let (arc, file) = (tables.arc(id), tables.file_of(tables.pattern_of(id)));
            let what = arc.action.map_or("the arc", |action| action.name());
            format!("{what} at {}:{}", tables.file(file).name, arc.span.line)
        }),
        _ => "nothing".to_owned(),
    }
}

/// What a force will do, as a clause.
pub(crate) fn promise(change: &Change, dog: &Dog) -> String {
    let arc = describe_force(change, dog);
    match change {
        Change::Input(_) => format!("the next choice takes {arc}"),
        Change::ForceArc(_) => format!("when its choice comes, it takes {arc}"),
        _ => "nothing is forced".to_owned(),
    }
}

/// The arc that is forced by name, if the files that run have it.
pub(crate) fn awaited_arc(history: &History) -> Option<ArcName> {
    let Change::ForceArc(name) = history.waiting_force()? else { return None };
    name.find(history.dog().tables()).map(|_| name)
}

/// A warning, if an arc that was [awaited](awaited_arc) is still forced, and has gone.
pub(crate) fn lost(name: &ArcName, history: &History) -> Option<Diagnostic> {
    let is_forced = history.waiting_force() == Some(Change::ForceArc(name.clone()));
    (is_forced && name.find(history.dog().tables()).is_none()).then(|| {
        Diagnostic::warning(format!("the force never applied: there is no {name} any more"))
    })
}
