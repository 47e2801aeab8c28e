//! From paths to tests.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use kennel_dog::{Files, LoadError, Pack};
use kennel_pack::file_name::{folder_of, has_extension, is_dump, may_be_dump, portable, stem};
use kennel_parser::{MAX_FILE_MIB, Strictness};
use kennel_session::RunSpec;
use kennel_text::{Diagnostic, Source};

use super::scenario_test::load_or_blame;
use super::{Job, Test};
use crate::context::SuiteContext;
use crate::golden::{self, location, table, trace};
use crate::outcome::TestResult;
use crate::scenario::Case;
use crate::{Kind, Scenario, limits, paths};

/// Its own paths are [real](paths::real), so that they compare. Those in its tests are for showing.
struct Finder<'a> {
    files: &'a dyn Files,
    context: &'a SuiteContext,
    tests: Vec<Test>,
    visited: HashSet<PathBuf>,
    /// Scenarios with errors, of whose traces nothing is known.
    unread: HashSet<PathBuf>,
    goldens: BTreeSet<PathBuf>,
}

pub(super) fn find(roots: &[PathBuf], context: &SuiteContext) -> Result<Vec<Test>, LoadError> {
    let (tests, visited, unread, goldens) = Default::default();
    let files = context.files();
    let mut finder = Finder { files, context, tests, visited, unread, goldens };
    for root in roots {
        finder.add_root(root).map_err(LoadError::unreadable(root))?;
    }
    finder.follow_goldens();
    Ok(without_clashes(files, finder.tests))
}

fn is_scenario(file: &Path) -> bool {
    has_extension(file, "scenario")
}

fn is_golden(files: &dyn Files, file: &Path) -> bool {
    [table::EXTENSION, trace::EXTENSION].iter().any(|extension| has_extension(file, extension))
        && location::owner_folder(file).is_some()
        && golden::is_ours(files, file)
}

fn test(files: &dyn Files, kind: Kind, file: &Path, golden: Option<PathBuf>, job: Job) -> Test {
    let (file, golden) = (paths::near(files, file), golden.map(|path| paths::near(files, &path)));
    Test { kind, name: portable(&file), file, golden, job }
}

impl Finder<'_> {
    fn add_root(&mut self, root: &Path) -> std::io::Result<()> {
        if self.files.kind(root).is_none() {
            self.files.open(root)?;
        }
        let (is_folder, root) = (self.files.is_folder(root), paths::real(self.files, root));
        let (folder, mut files) = match is_folder {
            true => (root.as_path(), self.files.files_below(&root)?),
            false => (folder_of(&root), vec![root.clone()]),
        };
        let is_outside =
            |mirror: &PathBuf| self.files.is_folder(mirror) && !mirror.starts_with(&root);
        for mirror in location::mirrors(self.files, &root).filter(is_outside) {
            files.extend(self.files.files_below(&mirror)?);
        }
        let mut has_tests = false;
        for file in files {
            if is_scenario(&file) || is_dump(&file) || (!is_folder && may_be_dump(&file)) {
                self.add_file(&file, folder);
            } else if is_golden(self.files, &file) {
                self.goldens.insert(file);
            } else {
                continue;
            }
            has_tests = true;
        }
        if !has_tests {
            let hint = "tests are behavior files, named b_* in a folder, and *.scenario files";
            let error = Diagnostic::error("there are no tests here").hint(hint);
            let error = error.in_file(portable(&paths::near(self.files, &root)));
            self.tests.push(test(self.files, Kind::Path, &root, None, Job::Fail(error.into())));
        }
        Ok(())
    }

    fn add_file(&mut self, file: &Path, root: &Path) {
        if !self.visited.insert(file.to_owned()) {
            return;
        }
        if !is_scenario(file) {
            let name = format!("{}.{}", stem(file), table::EXTENSION);
            let golden = location::golden_of(self.files, file, &name, root);
            self.tests.push(test(self.files, Kind::Table, file, Some(golden), Job::Table));
        } else if let Err(problem) = self.add_scenario(file, root) {
            self.unread.insert(file.to_owned());
            self.tests.push(test(self.files, Kind::Scenario, file, None, Job::Fail(problem)));
        }
    }

    fn add_scenario(&mut self, file: &Path, root: &Path) -> TestResult<()> {
        let shown = paths::near(self.files, file);
        let source = Arc::new(self.files.read(&shown, limits::SCENARIO_MIB)?);
        for case in Scenario::parse(&source)?.cases.into_iter().map(Arc::new) {
            let mut written = paths::resolve(self.files, case.spec.clone(), folder_of(&shown));
            if self.context.config.strictness == Strictness::Lenient {
                written.options.strictness = Strictness::Lenient;
            }
            self.require_subject(&source, &case, folder_of(file), root)?;
            let is_trace = case.trace_line().is_some();
            for spec in load_or_blame(&source, &case, &written, |spec| self.specs(&case, spec))? {
                let personality = spec.personality.clone().filter(|_| case.every_personality);
                let names: Vec<_> = case.name.iter().cloned().chain(personality).collect();
                let golden = is_trace.then(|| {
                    location::golden_of(self.files, file, &trace_name(file, &names), root)
                });
                let kind = if is_trace { Kind::Trace } else { Kind::Scenario };
                let job = Job::Scenario(Arc::clone(&source), Arc::clone(&case), spec.into());
                let mut test = test(self.files, kind, file, golden, job);
                test.name.extend(names.iter().map(|name| format!("::{name}")));
                self.tests.push(test);
            }
        }
        Ok(())
    }

    /// Beside or below behavior files, a test that names nothing to run was surely meant for them.
    fn require_subject(
        &self,
        source: &Source,
        case: &Case,
        folder: &Path,
        root: &Path,
    ) -> TestResult<()> {
        if !case.spec.has_default_pack() {
            return Ok(());
        }
        // A personality says enough, unless the folder has its own copy of one of its files.
        let has_personality = case.every_personality || case.spec.personality.is_some();
        let is_rival = |file: &Path| {
            !has_personality
                || Pack::builtin_files().any(|(own, _)| stem(own.as_ref()) == stem(file))
        };
        let hint_in = |(depth, above): (usize, &Path)| {
            let mut beside = self.files.entries(above).unwrap_or_default();
            beside.retain(|file| self.files.is_file(file));
            // Far above what is being tested, a stray dump says nothing.
            let is_near = depth <= 1 || above.starts_with(root);
            let dump = beside.iter().find(|file| is_near && is_dump(file) && is_rival(file));
            let up = "../".repeat(depth);
            let pack = format!("`pack {}`", up.strip_suffix('/').unwrap_or("."));
            match dump.and_then(|file| file.file_name()) {
                Some(name) => {
                    Some(format!("begin it with `behavior {up}{}` or {pack}", name.display()))
                }
                None if has_personality || Pack::folders_with_manifests(&beside).is_empty() => None,
                None => Some(format!("begin it with {pack}")),
            }
        };
        let Some(hint) = folder.ancestors().enumerate().find_map(hint_in) else { return Ok(()) };
        let error = Diagnostic::error(if has_personality {
            "this scenario does not say whose files run"
        } else {
            "this scenario names nothing to run"
        })
        .hint(format!("{hint}; `model ers-111a` runs the built-in dog"));
        let span = case.span.or(case.lines.first().map(|line| line.span));
        Err(error.at(source, span).into())
    }

    /// What a case runs: one dog, or one of each personality.
    fn specs(&self, case: &Case, spec: &RunSpec) -> TestResult<Vec<RunSpec>> {
        if !case.every_personality {
            return Ok(vec![spec.clone()]);
        }
        let pack = self.context.pack(spec)?;
        let named = spec.model.as_deref().map(|name| pack.rules().model(name)).transpose();
        let named = named.map_err(|error| Diagnostic::error(error.to_string()))?;
        let (mut specs, mut seen) = (Vec::new(), HashSet::default());
        for model in named.map_or(pack.rules().models(), std::slice::from_ref) {
            for name in
                model.personalities().filter(|&name| model.can_become(name) && seen.insert(name))
            {
                specs.push(RunSpec { personality: Some(name.to_string()), ..spec.clone() });
            }
        }
        Ok(specs)
    }

    /// Adds the tests that goldens belong to, such as that of a dump with an odd name, and then one
    /// for each golden that is still left over.
    fn follow_goldens(&mut self) {
        let claims = |tests: &[Test]| -> HashSet<_> {
            tests.iter().filter_map(|test| test.golden.clone()).collect()
        };
        let mut claimed = claims(&self.tests);
        for golden in std::mem::take(&mut self.goldens) {
            let shown = paths::near(self.files, &golden);
            if claimed.contains(&shown) {
                continue;
            }
            let (owners, before) = (owners(self.files, &golden), self.tests.len());
            owners.iter().for_each(|owner| self.add_file(owner, folder_of(owner)));
            claimed.extend(claims(&self.tests[before..]));
            if !claimed.contains(&shown) && !owners.iter().any(|owner| self.unread.contains(owner))
            {
                let is_trace = has_extension(&golden, trace::EXTENSION);
                let kind = if is_trace { Kind::Trace } else { Kind::Table };
                self.tests.push(test(self.files, kind, &golden, None, Job::Stale));
            }
        }
    }
}

/// The files that a golden may belong to.
fn owners(files: &dyn Files, golden: &Path) -> Vec<PathBuf> {
    let name = stem(golden);
    let is_owner = |file: &PathBuf| match has_extension(golden, trace::EXTENSION) {
        true => is_scenario(file) && format!("{name}.").starts_with(&(stem(file) + ".")),
        false => stem(file) == name && may_be_dump(file) && files.is_file(file),
    };
    let entries = location::owner_folder(golden).and_then(|folder| files.entries(&folder).ok());
    entries.into_iter().flatten().filter(is_owner).collect()
}

/// `walk.by-night.trace`, for the test `By night` of `walk.scenario`.
fn trace_name(file: &Path, names: &[String]) -> String {
    let slug = |name: &String| {
        let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        Vec::from_iter(words).join("-").to_lowercase().chars().take(48).collect()
    };
    let parts = [stem(file)].into_iter().chain(names.iter().map(slug));
    Vec::from_iter(parts.chain([trace::EXTENSION.to_owned()])).join(".")
}

/// Fails each test whose golden is another's.
fn without_clashes(files: &dyn Files, mut tests: Vec<Test>) -> Vec<Test> {
    // A copy of a memory stick has each binary file beside its text dump.
    let mut sharers = HashMap::<_, Vec<_>>::default();
    for test in tests.iter().filter(|test| test.kind == Kind::Table) {
        sharers.entry(test.golden.clone()).or_default().push(test.file.clone());
    }
    let is_text = |file: &PathBuf| files.read(file, MAX_FILE_MIB).is_ok();
    tests.retain(|test| {
        let twins =
            sharers.get(&test.golden).filter(|twins| test.golden.is_some() && twins.len() > 1);
        twins.is_none_or(|twins| is_text(&test.file) || !twins.iter().any(is_text))
    });
    let mut first_users = HashMap::default();
    for test in &mut tests {
        let Some(golden) = test.golden.clone() else { continue };
        let first = first_users.entry(golden).or_insert_with(|| test.name.clone());
        if *first != test.name {
            let error = Diagnostic::error(format!("this would share its golden with {first}"));
            test.job = Job::Fail(error.in_file(&test.name).hint("rename one of the two").into());
        }
    }
    tests
}
