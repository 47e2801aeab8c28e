//! Results go to standard output, and everything else to standard error.

use std::fmt::{self, Display};
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
use kennel_text::{Diagnostic, Diagnostics, printable};
use serde::Serialize;

use crate::failure::{Failure, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// For people
    #[default]
    Text,
    /// For scripts; a stream is one object a line
    Json,
    /// For spreadsheets, from the commands that offer it themselves
    #[value(skip)]
    Csv,
}

/// Buffered standard output. Text from users' files goes through [`Output::line`], or else through
/// [`printable`] first.
pub(crate) struct Output {
    pub(crate) format: Format,
    pub(crate) has_color: bool,
    outlives_reader: bool,
    stream: BufWriter<io::Stdout>,
}

impl Output {
    pub(crate) fn new(format: Format) -> Self {
        let has_color = wants_color(AutoStream::choice(&io::stdout()));
        let stream = BufWriter::with_capacity(1 << 16, io::stdout());
        Self { format, has_color, outlives_reader: false, stream }
    }

    pub(crate) fn is_json(&self) -> bool {
        self.format == Format::Json
    }

    /// Styles text, if the output is a terminal that wants color.
    pub(crate) fn paint(&self, style: Style, text: impl Display) -> String {
        if self.has_color { format!("{style}{text}{style:#}") } else { text.to_string() }
    }

    /// Makes a closed pipe swallow the output rather than end the command, which has files to write.
    pub(crate) fn outlive_reader(&mut self) {
        self.outlives_reader = true;
    }

    /// Writes a line, without any control characters that it may have.
    pub(crate) fn line(&mut self, text: impl Display) -> Result {
        writeln!(self, "{}", printable(&text.to_string()))
    }

    pub(crate) fn lines(&mut self, lines: impl IntoIterator<Item: Display>) -> Result {
        lines.into_iter().try_for_each(|line| self.line(line))
    }

    /// A [`line`](Self::line) in bold.
    pub(crate) fn heading(&mut self, text: impl Display) -> Result {
        writeln!(self, "{}", self.paint(Style::new().bold(), printable(&text.to_string())))
    }

    /// Writes one line of JSON.
    pub(crate) fn json(&mut self, value: &impl Serialize) -> Result {
        self.write_with(|stream| Ok(serde_json::to_writer(stream, value)?))?;
        self.write_all(b"\n")
    }

    /// What `write!` and `writeln!` call.
    pub(crate) fn write_fmt(&mut self, text: fmt::Arguments) -> Result {
        self.write_with(|stream| stream.write_fmt(text))
    }

    pub(crate) fn write_all(&mut self, bytes: &[u8]) -> Result {
        self.write_with(|stream| stream.write_all(bytes))
    }

    pub(crate) fn flush(&mut self) -> Result {
        self.write_with(Write::flush)
    }

    fn write_with(
        &mut self,
        write: impl FnOnce(&mut BufWriter<io::Stdout>) -> io::Result<()>,
    ) -> Result {
        match write(&mut self.stream).map_err(Failure::from) {
            Err(Failure::ClosedPipe) if self.outlives_reader => Ok(()),
            result => result,
        }
    }
}

fn wants_color(choice: ColorChoice) -> bool {
    // Old Windows consoles have to be asked to understand ANSI codes.
    choice != ColorChoice::Never && anstyle_query::windows::enable_ansi_colors().unwrap_or(true)
}

/// Prints errors and warnings.
pub(crate) fn report(diagnostics: &Diagnostics) {
    if !diagnostics.is_empty() {
        let text = diagnostics.render(wants_color(AutoStream::choice(&io::stderr())));
        let _ = writeln!(io::stderr(), "{text}\n");
    }
}

pub(crate) fn report_one(diagnostic: Diagnostic) {
    report(&diagnostic.into());
}

/// Prints why a command failed, and gives its exit code.
pub(crate) fn report_failure(failure: Failure) -> ExitCode {
    let (code, diagnostics) = match failure {
        Failure::Input(diagnostics) => (1, diagnostics),
        Failure::Found => (1, Diagnostics::default()),
        Failure::Call(diagnostic) => (2, diagnostic.into()),
        Failure::Interrupted => (130, Diagnostics::default()),
        Failure::ClosedPipe => (0, Diagnostics::default()),
    };
    report(&diagnostics);
    code.into()
}

/// As [`Output::line`], on standard error. If that fails, there is nowhere left to say so.
pub(crate) fn inform(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&line.to_string()));
}

pub(crate) fn note(text: impl Display) {
    inform(format_args!("note: {text}"));
}
