//! Where commands come from: scripts, arguments, and then a terminal or a pipe.

use std::collections::VecDeque;
use std::io::{self, BufRead, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use kennel_debugger::Completer;
use kennel_dog::{Files, Tone};
use kennel_eventlog::limits::LINE_BYTES;
use kennel_ir::Span;
use kennel_session::Move;
use kennel_text::{Diagnostic, printable};
use rustyline::completion::FilenameCompleter;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{Behavior, CompletionType, Config, Context, Editor};

use crate::failure::{Failure, Result};
use crate::files::{self, CommandFiles};
use crate::output::Output;

const PROMPT: &str = "(kennel) ";
const SCRIPT_LIMIT_MIB: u64 = 64;
const LINES_REMEMBERED: usize = 1000;

pub(crate) struct Prompt {
    /// From a scenario, scripts, arguments, or a paste of several lines.
    pub(super) queue: VecDeque<CommandLine>,
    /// `None` for a pipe.
    editor: Option<Editor<Completion, DefaultHistory>>,
    piped_lines: u32,
}

pub(super) struct CommandLine {
    pub(super) text: String,
    /// The file and the line number, unless it was typed.
    place: Option<(Rc<str>, u32)>,
}

impl CommandLine {
    fn typed(text: impl ToString) -> Self {
        Self { text: text.to_string(), place: None }
    }

    /// Gives a mistake in this line its place.
    pub(super) fn locate(&self, mistake: Diagnostic) -> Diagnostic {
        let Some((file, line)) = &self.place else { return mistake };
        let span = Span { line: *line, column: 1, width: self.text.chars().count() as u32 };
        mistake.at_line(file, span, &self.text)
    }
}

impl Prompt {
    pub(crate) fn new(
        moves: &[Move],
        scripts: &[PathBuf],
        commands: &[String],
        output: &Output,
    ) -> Result<Self> {
        let mut queue = VecDeque::from_iter(moves.iter().map(CommandLine::typed));
        for path in scripts {
            let source = CommandFiles.read(path, SCRIPT_LIMIT_MIB)?;
            let name = Rc::from(source.name());
            queue.extend((1..).zip(source.text().lines()).map(|(number, text)| CommandLine {
                place: Some((Rc::clone(&name), number)),
                ..CommandLine::typed(text)
            }));
        }
        queue.extend(commands.iter().flat_map(|command| command.lines()).map(CommandLine::typed));
        // In a script, an empty line is only layout.
        queue.retain(|line| !line.text.trim().is_empty());
        // On a terminal too simple for editing, the editor would put its prompt among the records.
        let is_simple = std::env::var("TERM").is_ok_and(|name| ["dumb", "emacs"].contains(&&*name));
        let wants_editor = io::stdin().is_terminal() && !(is_simple && output.is_json());
        let editor = wants_editor.then(editor).transpose().map_err(unreadable)?;
        Ok(Self { queue, editor, piped_lines: 0 })
    }

    /// The next line, or `None` at the end of the input.
    pub(super) fn read(
        &mut self,
        completer: Completer,
        output: &mut Output,
    ) -> Result<Option<CommandLine>> {
        if let Some(line) = self.queue.pop_front() {
            if !output.is_json() {
                let prompt = output.paint(Tone::Faint.style(), PROMPT);
                writeln!(output, "{prompt}{}", printable(&line.text))?;
            }
            output.flush()?;
            return Ok(Some(line));
        }
        output.flush()?;
        let Some(editor) = &mut self.editor else { return self.read_pipe() };
        editor.set_helper(Some(Completion(completer)));
        loop {
            match editor.readline(PROMPT) {
                Ok(text) => {
                    self.queue.extend(text.lines().skip(1).map(CommandLine::typed));
                    return Ok(Some(CommandLine::typed(text.lines().next().unwrap_or_default())));
                }
                Err(ReadlineError::Interrupted) => {}
                Err(ReadlineError::Io(cause)) if cause.kind() == io::ErrorKind::InvalidData => {}
                Err(ReadlineError::Eof) => return Ok(None),
                Err(cause) => return Err(unreadable(cause)),
            }
        }
    }

    fn read_pipe(&mut self) -> Result<Option<CommandLine>> {
        let (mut bytes, name) = (Vec::new(), files::display_name(Path::new("-")));
        let read = io::stdin().lock().take(LINE_BYTES as u64).read_until(b'\n', &mut bytes);
        self.piped_lines = self.piped_lines.saturating_add(1);
        match read.map_err(|cause| Failure::file("read", name.as_ref(), &cause))? {
            0 => Ok(None),
            LINE_BYTES if !bytes.ends_with(b"\n") => {
                let message = format!("this line is longer than the limit of {LINE_BYTES} bytes");
                let place = format!("{name}:{}", self.piped_lines);
                Err(Diagnostic::error(message).in_file(place).into())
            }
            _ => {
                let text = String::from_utf8_lossy(&bytes);
                let text = text.trim_start_matches('\u{feff}').trim_end().to_owned();
                Ok(Some(CommandLine { text, place: Some((name.into(), self.piped_lines)) }))
            }
        }
    }
}

fn editor() -> rustyline::Result<Editor<Completion, DefaultHistory>> {
    // The prompt stays out of an output that has been sent elsewhere.
    let behavior = if io::stdout().is_terminal() { Behavior::Stdio } else { Behavior::PreferTerm };
    let config = Config::builder().max_history_size(LINES_REMEMBERED)?.auto_add_history(true);
    Editor::with_config(config.completion_type(CompletionType::List).behavior(behavior).build())
}

fn unreadable(cause: ReadlineError) -> Failure {
    Failure::Call(Diagnostic::error(format!("cannot read the terminal: {cause}")))
}

/// What Tab offers.
struct Completion(Completer);

impl rustyline::completion::Completer for Completion {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        if line[..at].trim_start().starts_with("save ") {
            let (start, paths) = FilenameCompleter::new().complete_path(line, at)?;
            let paths = paths.iter().map(|path| printable(&path.replacement).into());
            return Ok((start, paths.collect()));
        }
        let (start, mut words) = self.0.complete(&line[..at]);
        if let [only] = &mut words[..] {
            only.push(' ');
        }
        Ok((start, words))
    }
}

impl rustyline::hint::Hinter for Completion {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Completion {}
impl rustyline::validate::Validator for Completion {}
impl rustyline::Helper for Completion {}
