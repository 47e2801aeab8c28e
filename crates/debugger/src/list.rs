//! `list` and `weights`: the files as they stand, with what has been learned.

use kennel_dog::Dog;
use kennel_ir::{Action, ArcId, FileId, PatternId, StateId, StateName, Symbol, Table, Weight};
use kennel_pack::ArcRecord;
use kennel_text::Diagnostic;
use serde::Serialize;

use crate::command::Scope;
use crate::excerpt::Excerpt;
use crate::names::chosen_files;
use crate::reply::Emphasis::{Faint, Plain, Strong};
use crate::reply::Reply;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum ListRecord {
    List { files: Vec<StateRecord> },
    Weights { choices: Vec<PatternRecord>, credit: Option<CreditedArc> },
}

#[derive(Serialize)]
struct StateOfFile {
    file: Symbol,
    state: StateId,
    #[serde(skip_serializing_if = "Option::is_none")]
    state_name: Option<&'static str>,
}

#[derive(Serialize)]
struct StateRecord {
    #[serde(flatten)]
    state: StateOfFile,
    patterns: Vec<PatternRecord>,
}

/// As `kennel table` has it, with its place, and with `learned` as it is now.
#[derive(Serialize)]
struct PatternRecord {
    #[serde(flatten)]
    state: StateOfFile,
    line: u32,
    condition: String,
    arcs: Vec<ArcRecord>,
}

#[derive(Serialize)]
struct CreditedArc {
    file: Symbol,
    line: u32,
    action: Option<Action>,
}

pub(crate) fn states(
    dog: &Dog,
    only: Option<Symbol>,
    wanted: Option<StateName>,
) -> Result<Reply, Diagnostic> {
    let (mut reply, mut records) = (Reply::default(), Vec::new());
    let (tables, program) = (dog.tables(), dog.program());
    let is_wanted = |&file: &FileId| only.is_some() || dog.engine().is_active(file);
    for file in chosen_files(tables, only)?.into_iter().filter(is_wanted) {
        let table = tables.file(file);
        let Some(state) = wanted.map_or(Some(dog.engine().state(file)), |name| table.id_of(name))
        else {
            continue;
        };
        let patterns: Vec<_> = match program.node(file, state) {
            Some(node) => program.patterns(node).collect(),
            None if table.name_of(state) == StateName::Any => {
                tables.patterns_of(file).filter(|&id| tables.state_of(id).id == state).collect()
            }
            None => continue,
        };
        write_state(dog, file, state, &patterns, &mut reply);
        let patterns = patterns.iter().map(|&pattern| pattern_record(dog, pattern)).collect();
        records.push(StateRecord { state: state_of_file(table, state), patterns });
    }
    if let Some(state) = wanted.filter(|_| records.is_empty()) {
        let names =
            tables.files().flat_map(|(_, table)| table.state_words().chain([table.name.name()]));
        let error = Diagnostic::error(format!("there is no state {state}"));
        return Err(error.suggest(&state.to_string(), names));
    }
    Ok(reply.with_record(ListRecord::List { files: records }))
}

fn write_state(dog: &Dog, file: FileId, state: StateId, patterns: &[PatternId], reply: &mut Reply) {
    let (tables, source) = (dog.tables(), dog.repertoire().source(file));
    let heading = format!("{} state {}", tables.file(file).name, tables.file(file).name_of(state));
    let Some(&first) = patterns.first() else {
        return reply.line(Strong, format_args!("{heading} reacts to nothing"));
    };
    let (written, mut excerpt) =
        (tables.file(file).state(state).unwrap_or(tables.state_of(first)), Excerpt::new(source));
    let timed = tables.file(file).shared().filter(|_| written.timeout.is_none()).unwrap_or(written);
    let timeout = timed
        .timeout_text(|time| time.to_string())
        .map(|time| format!(", timeout {time}"))
        .unwrap_or_default();
    reply.line(
        Strong,
        format_args!("{heading}{timeout}, at {}:{}", source.name(), written.span.line),
    );
    for &pattern in patterns {
        if tables.state_of(pattern).id != state {
            excerpt.show(tables.state_of(pattern).span);
        }
        excerpt.show(tables.pattern(pattern).span);
        let total: Weight = weights_of(dog, pattern).iter().copied().sum();
        let is_choice = is_choice(dog, pattern);
        for (number, (id, arc)) in (1..).zip(tables.arcs_of(pattern)) {
            excerpt.show_arc(arc.span, false);
            if is_choice {
                let weight = dog.weights()[id.index()];
                let odds = Weight((10_000.0 * weight.percent() / total.percent()).round() as u32);
                let learned = if weight == arc.instinct { "" } else { " (learned)" };
                excerpt.remark(arc.span, format!("arc {number}: {odds}%{learned}"));
            }
        }
    }
    excerpt.write(reply);
}

pub(crate) fn weights(dog: &Dog, scope: Scope) -> Result<Reply, Diagnostic> {
    let (tables, engine) = (dog.tables(), dog.engine());
    let praised = dog.trainer().awaiting_credit(dog.tables(), dog.clock());
    let named = match scope {
        Scope::All(name @ Some(_)) => chosen_files(tables, name)?.pop(),
        _ => None,
    };
    let is_wanted = |&pattern: &PatternId| {
        let file = tables.file_of(pattern);
        let is_present = engine.is_active(file)
            && [engine.state_name(file), StateName::Any].contains(&tables.state_of(pattern).name);
        let is_learned =
            || tables.arcs_of(pattern).any(|(id, arc)| dog.weights()[id.index()] != arc.instinct);
        let awaits_praise = praised.is_some_and(|arc| tables.pattern_of(arc) == pattern);
        match scope {
            Scope::Notable => {
                (is_present && is_choice(dog, pattern)) || awaits_praise || is_learned()
            }
            Scope::All(_) => is_choice(dog, pattern) && named.is_none_or(|named| named == file),
        }
    };
    let patterns: Vec<_> = tables.patterns().filter(is_wanted).collect();
    let choices = patterns.iter().map(|&pattern| pattern_record(dog, pattern)).collect();
    let credit = praised.map(|arc| {
        let file = tables.file(tables.file_of(tables.pattern_of(arc))).name;
        CreditedArc { file, line: tables.arc(arc).span.line, action: tables.arc(arc).action }
    });
    let mut reply = Reply::new(ListRecord::Weights { choices, credit });
    patterns.iter().for_each(|&pattern| write_weights(dog, pattern, praised, &mut reply));
    match scope {
        _ if !patterns.is_empty() => {}
        Scope::Notable => {
            reply.line(Faint, "No choice here, and nothing learned; see `weights all`.")
        }
        Scope::All(_) => reply.line(Faint, "No pattern has a choice of arcs."),
    }
    Ok(reply)
}

fn write_weights(dog: &Dog, pattern: PatternId, praised: Option<ArcId>, reply: &mut Reply) {
    let tables = dog.tables();
    let (file, state) = (tables.file(tables.file_of(pattern)).name, tables.state_of(pattern).name);
    reply.line(
        Strong,
        format_args!("{file} state {state}, if {}", tables.pattern(pattern).condition),
    );
    for (number, (id, arc)) in (1..).zip(tables.arcs_of(pattern)) {
        let weight = match dog.weights()[id.index()] {
            weight if weight == arc.instinct => format!("[{weight}%]"),
            learned => format!("[{}%->{learned}%]", arc.instinct),
        };
        let remark =
            if praised == Some(id) { "   <- praise or scolding now goes to this" } else { "" };
        reply.line(Plain, format_args!("{number:>3}  {weight:13}  {arc}{remark}"));
    }
}

fn weights_of(dog: &Dog, pattern: PatternId) -> &[Weight] {
    &dog.weights()[dog.tables().arc_range(pattern)]
}

fn is_choice(dog: &Dog, pattern: PatternId) -> bool {
    weights_of(dog, pattern).iter().filter(|&&weight| weight != Weight::ZERO).count() > 1
}

fn state_of_file(table: &Table, state: StateId) -> StateOfFile {
    StateOfFile { file: table.name, state, state_name: table.name_of(state).word() }
}

fn pattern_record(dog: &Dog, id: PatternId) -> PatternRecord {
    let (tables, pattern) = (dog.tables(), dog.tables().pattern(id));
    let arcs = pattern.arcs.iter().zip(weights_of(dog, id));
    let arcs = arcs.map(|(arc, &now)| ArcRecord::new(arc, (now != arc.instinct).then_some(now)));
    PatternRecord {
        state: state_of_file(tables.file(tables.file_of(id)), tables.state_of(id).id),
        line: pattern.span.line,
        condition: pattern.condition.to_string(),
        arcs: arcs.collect(),
    }
}
