//! Matching, fitting and finding, held against synthetic dogs with planted answers.

mod drafts;
mod likelihood;
mod people;
mod pets;
mod planted;
mod routes;
mod simulator;

use kennel_dog::MemoryFiles;
use kennel_ir::Tick;
use kennel_matching::{Fit, Options, Study, Timing, Verdict, unwatched};
use kennel_session::RunSpec;

fn options(tolerance: u64, missed: f64, timing: Timing) -> Options {
    Options { tolerance: Tick(tolerance), missed: Some(missed), timing, ..Options::default() }
}

fn study(dump: &str, log: &str, options: Options, bindings: &[String]) -> (Study, MemoryFiles) {
    let files = MemoryFiles::from_iter([("b_dog", dump), ("seen.log", log)]);
    let mut spec = RunSpec::default();
    (spec.behavior, spec.logs) = (Some("b_dog".into()), vec!["seen.log".into()]);
    spec.options.bindings = bindings.iter().map(|it| it.parse().unwrap()).collect();
    (Study::open(&spec, &files, options).unwrap(), files)
}

fn explain(dump: &str, log: &str, options: Options) -> Verdict {
    kennel_matching::explain(&study(dump, log, options, &[]).0, &mut unwatched)
}

fn fit(dump: &str, log: &str, options: Options) -> Fit {
    let (study, files) = study(dump, log, options, &[]);
    kennel_matching::fit(&study, &files, &mut unwatched).unwrap()
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}
