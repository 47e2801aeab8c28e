//! One scenario test, from loading its dog to its verdict.

use kennel_dog::Pack;
use kennel_ir::Span;
use kennel_session::RunSpec;
use kennel_text::{Diagnostic, Source};

use super::warnings;
use crate::golden::{self, Golden};

use crate::outcome::TestResult;
use crate::run::Plan;
use crate::scenario::{Case, Statement};
use crate::trial::Trial;
use crate::{Verdict, chance};

pub(super) fn run(
    (source, case, spec): (&Source, &Case, &RunSpec),
    golden: &Golden,
    notes: &mut Vec<String>,
) -> TestResult {
    let (dog, log, warnings) = load_or_blame(source, case, spec, |spec| golden.context.load(spec))?;
    if log.events() > 0 && case.lines.iter().all(Statement::expects) {
        let error =
            Diagnostic::error("no time passes, so the log is not played").hint("add `until end`");
        return Err(error.at(source, case.setting("log")).into());
    }
    // A test of a personality that the folder lacks would stay green whatever became of the dumps.
    if let Some(folder) = dog.pack().filter(|pack| pack.dumps().len() > 0).and_then(Pack::folder)
        && dog.tables().files().all(|(file, _)| dog.repertoire().is_builtin(file))
    {
        notes.push(format!("warning: this runs none of the dumps in {}", folder.display()));
    }
    notes.extend(warnings.iter().map(|warning| format!("warning: {}", warning.message())));
    notes.extend(warnings::about(source, &case.lines, &dog).iter().map(|slip| {
        let guess = slip.hint_text().map(|hint| format!("; {hint}")).unwrap_or_default();
        let line = slip.span().map_or(0, |span| span.line);
        format!("warning: line {line}: {}{guess}", slip.message())
    }));
    let plan = Plan::new(source, &case.lines, dog, log);
    let trial = Trial { spec, plan, context: golden.context };
    let seeds_line = case.setting("seeds").or(case.span);
    trial.check_limits(case.seeds).map_err(|error| error.at(source, seeds_line))?;
    trial.check_seeds(case.seeds)?;
    chance::decide(&trial, notes)?;
    match case.trace_line() {
        Some(line) => golden::trace::test(&trial, line, golden, notes),
        None => Ok(Verdict::Passed),
    }
}

/// Loads what a test runs. An error that has no file of its own is given the line without which it
/// would not come.
pub(super) fn load_or_blame<T>(
    source: &Source,
    case: &Case,
    spec: &RunSpec,
    load: impl Fn(&RunSpec) -> TestResult<T>,
) -> TestResult<T> {
    load(spec).map_err(|problem| {
        let Some(error) = problem.errors.iter().next().filter(|error| error.file().is_none())
        else {
            return problem;
        };
        let is_to_blame = |(_, spec): &(_, _)| load(spec).err().as_ref() != Some(&problem);
        let line =
            without_each_line(case, spec).into_iter().find(is_to_blame).map(|(line, _)| line);
        error.clone().at(source, line.or(case.span)).into()
    })
}

/// Each line that says what runs, with what would run without it. Those that others rest on come last.
fn without_each_line(case: &Case, spec: &RunSpec) -> Vec<(Span, RunSpec)> {
    type Remove = fn(&mut RunSpec, usize);
    const LINES: &[(&[&str], Remove)] = &[
        (&["log"], |spec, index| drop(spec.logs.remove(index))),
        (&["set", "no-learning"], |spec, index| drop(spec.options.settings.remove(index))),
        (&["off"], |spec, _| spec.after = None),
        (&["personality"], |spec, _| spec.personality = None),
        (&["model"], |spec, _| spec.model = None),
        (&["pack"], |spec, _| spec.pack = None),
        (&["dog"], |spec, _| spec.dog = None),
        (&["behavior"], |spec, _| spec.behavior = None),
    ];
    let mut all = Vec::new();
    for (keywords, remove) in LINES {
        let spans =
            case.settings.iter().filter(|(word, _)| keywords.contains(word)).map(|&(_, span)| span);
        for (index, span) in Vec::from_iter(spans).into_iter().enumerate().rev() {
            remove(&mut all.push_mut((span, spec.clone())).1, index);
        }
    }
    all
}
