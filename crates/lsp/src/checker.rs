//! Looks for problems after each change, and publishes them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;
use std::sync::{Mutex, MutexGuard, PoisonError};

use kennel_editor::{Editor, Problem};
use kennel_pack::{Files, Options};
use kennel_text::{Diagnostic, Diagnostics};
use lsp_server::Connection;
use lsp_types::notification::PublishDiagnostics;
use lsp_types::{DiagnosticSeverity, PublishDiagnosticsParams};

use crate::lines::Lines;
use crate::server::notify;
use crate::workspace::Workspace;

/// A file has been edited, opened or closed, or has changed on the disk.
pub(crate) struct Change {
    pub(crate) path: PathBuf,
    pub(crate) workspace: Workspace,
}

/// The problems that the client was last given, by file.
#[derive(Default)]
pub(crate) struct Published(Mutex<BTreeMap<PathBuf, Vec<Problem>>>);

impl Published {
    pub(crate) fn of(&self, path: &Path) -> Vec<Problem> {
        self.lock().get(path).cloned().unwrap_or_default()
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Vec<Problem>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Checker<'a> {
    connection: &'a Connection,
    options: &'a Options,
    published: &'a Published,
    workspace: Workspace,
    /// The open files that are still to be checked, the last edited first.
    queue: VecDeque<PathBuf>,
    /// The open files whose present text has had no answer. They get one even if it is the same.
    unanswered: BTreeSet<PathBuf>,
    /// What the check of each open file found, in it and in the rest of its pack.
    found: BTreeMap<PathBuf, Vec<Problem>>,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(
        connection: &'a Connection,
        options: &'a Options,
        published: &'a Published,
    ) -> Self {
        let (workspace, queue, unanswered, found) = Default::default();
        Self { connection, options, published, workspace, queue, unanswered, found }
    }

    /// Changes that come during a check are taken together, so it never falls behind the typing.
    pub(crate) fn run(mut self, changes: &Receiver<Change>) {
        for change in changes {
            self.note(change);
            loop {
                changes.try_iter().for_each(|change| self.note(change));
                let Some(path) = self.queue.pop_front() else { break };
                self.found.insert(path.clone(), self.check(&path));
                let is_due = self.unanswered.remove(&path);
                self.publish(&path, is_due);
            }
            self.publish_closed_files();
        }
    }

    fn note(&mut self, Change { path, workspace }: Change) {
        self.queue.retain(|queued| *queued != path);
        for other in workspace.open.keys().filter(|&other| *other != path) {
            if !self.queue.contains(other) && kennel_editor::affects(&workspace, &path, other) {
                self.queue.push_back(other.clone());
            }
        }
        if workspace.open.contains_key(&path) {
            self.queue.push_front(path.clone());
            self.unanswered.insert(path);
        } else if let Some(closed) = self.workspace.open.get(&path) {
            // Under the name that the client gave it. Its pack may have problems to show in it again.
            self.found.remove(&path);
            self.published.lock().remove(&path);
            let cleared = PublishDiagnosticsParams::new(closed.uri.clone(), Vec::new(), None);
            notify::<PublishDiagnostics>(self.connection, cleared);
        }
        self.workspace = workspace;
    }

    fn check(&self, path: &Path) -> Vec<Problem> {
        let check =
            || Editor::open(&self.workspace, path).map(|editor| editor.problems(self.options));
        let errors: Diagnostics = match panic::catch_unwind(AssertUnwindSafe(check)) {
            Ok(Ok(problems)) => return problems,
            Ok(Err(unreadable)) => unreadable.into(),
            Err(_) => Diagnostic::error("a bug in kennel stopped the check of this file").into(),
        };
        Problem::list(errors.iter(), path, &self.workspace)
    }

    fn publish_closed_files(&self) {
        let mut paths = BTreeSet::from_iter(self.published.lock().keys().cloned());
        paths.extend(self.found.values().flatten().map(|problem| self.path_of(problem)));
        let closed = paths.iter().filter(|&path| !self.workspace.open.contains_key(path));
        closed.for_each(|path| self.publish(path, false));
    }

    /// An open file has the problems of its own check, and any other those of all checks.
    fn publish(&self, path: &Path, is_due: bool) {
        let open = self.workspace.open.get(path);
        let checks = self.found.iter().filter(|&(checked, _)| open.is_none() || checked == path);
        let mut problems = Vec::new();
        for problem in checks.flat_map(|(_, found)| found) {
            if !problems.contains(problem) && self.path_of(problem) == path {
                problems.push(problem.clone());
            }
        }
        let before = self.published.lock().insert(path.to_owned(), problems.clone());
        if let Some(uri) = self.workspace.uri(path)
            && (is_due || before.unwrap_or_default() != problems)
        {
            let lines = self.workspace.lines(path);
            let diagnostics = problems.iter().map(|problem| diagnostic(problem, &lines)).collect();
            let version = open.map(|file| file.version);
            notify::<PublishDiagnostics>(
                self.connection,
                PublishDiagnosticsParams { uri, diagnostics, version },
            );
        }
    }

    fn path_of(&self, problem: &Problem) -> PathBuf {
        self.workspace.real(problem.path.as_ref())
    }
}

pub(crate) fn diagnostic(problem: &Problem, lines: &Lines) -> lsp_types::Diagnostic {
    lsp_types::Diagnostic {
        range: lines.range(problem.from, problem.to),
        severity: Some(match problem.is_error {
            true => DiagnosticSeverity::ERROR,
            false => DiagnosticSeverity::WARNING,
        }),
        source: Some("kennel".to_owned()),
        message: with_hint(&problem.message, problem.hint.as_deref()),
        ..Default::default()
    }
}

pub(crate) fn with_hint(message: &str, hint: Option<&str>) -> String {
    hint.map_or_else(|| message.to_owned(), |hint| format!("{message}\nhelp: {hint}"))
}
