//! The debugger at a terminal: it hands lines to the library, and prints and writes what comes back.

mod prompt;
mod tracer;

use std::sync::Arc;
use std::sync::atomic::Ordering;

use anstyle::{AnsiColor, Style};
use kennel_debugger::{Debugger, Effect, Emphasis, Error, Reply};
use kennel_dog::EndRecord;
use kennel_session::RunSpec;
use kennel_text::{Diagnostic, Diagnostics};
use serde::Serialize;

use self::prompt::CommandLine;
pub(crate) use self::prompt::Prompt;
use self::tracer::Tracer;
use crate::failure::{Failure, Result};
use crate::files::CommandFiles;
use crate::output::{self, Output};
use crate::overwriting::{self, Destination, OutputKind};
use crate::run_args;
use crate::trace::TraceArgs;

struct Session<'a> {
    debugger: Debugger,
    shows_lints: bool,
    tracer: Tracer,
    output: &'a mut Output,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "error")]
struct ErrorRecord<'a> {
    message: &'a str,
    hint: Option<&'a str>,
}

/// Obeys commands until `quit` or the end of the input.
pub(crate) fn run(
    spec: RunSpec,
    shows_lints: bool,
    shown: TraceArgs,
    mut prompt: Prompt,
    output: &mut Output,
) -> Result {
    let (debugger, welcome) = Debugger::open(spec, &CommandFiles)?;
    let (dog, interrupt) = (debugger.history().dog(), debugger.history().interrupt_flag());
    // Not `ctrlc`, which would catch SIGTERM too, and that should end the debugger.
    signal_hook::flag::register(signal_hook::consts::SIGINT, interrupt.clone())
        .map_err(|cause| Diagnostic::error(format!("cannot catch Ctrl-C: {cause}")))?;
    if shows_lints {
        run_args::lint(debugger.spec(), dog);
    }
    let tracer = Tracer::start(dog, &debugger.spec().options, shown, output)?;
    let mut session = Session { debugger, shows_lints, tracer, output };
    session.show(&welcome)?;
    while let Some(line) = prompt.read(session.debugger.completer(), session.output)? {
        match session.execute(&line) {
            Ok(reply) if reply.effect == Effect::Quit => break,
            Ok(reply) => session.show(&reply)?,
            Err(Failure::Input(errors)) => session.complain(&errors)?,
            Err(Failure::Call(error)) => session.complain(&error.into())?,
            Err(other) => return Err(other),
        }
        if session.debugger.history().is_interrupted() {
            // The rest of a script would run from the wrong place.
            prompt.queue.clear();
        }
    }
    let (history, output) = (session.debugger.history(), session.output);
    if output.is_json() {
        output.json(&EndRecord::of(history.dog(), history.summary()))
    } else {
        Ok(())
    }
}

impl Session<'_> {
    /// Prints the steps on the way, and does what the reply leaves to us.
    fn execute(&mut self, line: &CommandLine) -> Result<Reply> {
        let Self { debugger, tracer, output, .. } = self;
        let (interrupt, mut written) = (Arc::clone(debugger.history().interrupt_flag()), Ok(()));
        let reply = debugger.execute(&line.text, &CommandFiles, &mut |step, repertoire| {
            if written.is_ok() {
                written = tracer.observe(step, repertoire, output);
                interrupt.fetch_or(written.is_err(), Ordering::Relaxed);
            }
        });
        written.and(tracer.flush(debugger.history().dog(), output))?;
        let reply = reply.map_err(|error| match error {
            Error::NotUnderstood(mistake) => Failure::from(line.locate(mistake)),
            other => Failure::Input(other.into()),
        })?;
        match &reply.effect {
            Effect::Reloaded => {
                let dog = debugger.history().first_dog();
                if self.shows_lints {
                    run_args::lint(debugger.spec(), dog);
                }
                *tracer = Tracer::start(dog, &debugger.spec().options, tracer.shown, output)?;
            }
            Effect::Write { path, text, needs_backup } => {
                let file = Destination::reserve(path, OutputKind::Session)?;
                if *needs_backup {
                    overwriting::keep_backup(path)?;
                }
                file.write(text.as_bytes())?;
            }
            Effect::None | Effect::Quit => {}
        }
        Ok(reply)
    }

    fn show(&mut self, reply: &Reply) -> Result {
        output::report(&reply.warnings);
        reply.notes.iter().for_each(output::note);
        if self.output.is_json() {
            return if reply.record.is_null() { Ok(()) } else { self.output.json(&reply.record) };
        }
        for line in &reply.lines {
            let text = self.output.paint(style(line.emphasis), &line.text);
            writeln!(self.output, "{text}")?;
        }
        Ok(())
    }

    /// Reports a command that failed, which ends nothing.
    fn complain(&mut self, errors: &Diagnostics) -> Result {
        if let Some(first) = errors.iter().next().filter(|_| self.output.is_json()) {
            let (message, hint) = (first.message(), first.hint_text());
            self.output.json(&ErrorRecord { message, hint })?;
        }
        self.output.flush()?;
        output::report(errors);
        Ok(())
    }
}

fn style(emphasis: Emphasis) -> Style {
    match emphasis {
        Emphasis::Strong => Style::new().bold(),
        Emphasis::Faint => Style::new().dimmed(),
        Emphasis::Marked => AnsiColor::Green.on_default().bold(),
        Emphasis::Notice => AnsiColor::Yellow.on_default(),
        Emphasis::Plain => Style::new(),
    }
}
