//! Lines to tests: keywords, `test` and `repeat` blocks, and the limits.

use kennel_dog::Assignment;
use kennel_ir::Span;
use kennel_text::{Diagnostic, Diagnostics, Severity, Source, suggest};

use super::settings::{self, CONFLICTS, SETTINGS};
use super::steps::{self, STEPS};
use super::words::{self, LineError, Result, Words};
use super::{Case, Instruction, Scenario, Statement};
use crate::limits;

const VERSION: u32 = 1;

struct Reader<'a> {
    source: &'a Source,
    errors: Diagnostics,
    /// What stands above the first `test`, once there is one.
    shared: Option<Case>,
    finished: Vec<Case>,
    case: Case,
    repeats: Vec<Repeat>,
    steps: u64,
    has_given_up: bool,
}

struct Repeat {
    span: Span,
    times: u64,
    first_line: usize,
    steps_before: u64,
}

impl Scenario {
    /// Reads a scenario, and reports all its errors. It opens none of the files that it names.
    pub fn parse(source: &Source) -> std::result::Result<Self, Diagnostics> {
        let case = Case { seeds: 1, ..Case::default() };
        let (errors, shared, finished, repeats, steps, has_given_up) = Default::default();
        let mut reader =
            Reader { source, errors, shared, finished, case, repeats, steps, has_given_up };
        for (number, text) in (1..).zip(source.text().lines()) {
            reader.line(number, text);
            if reader.has_given_up {
                return Err(reader.errors);
            }
        }
        reader.finish_case();
        let Reader { errors, finished: cases, .. } = reader;
        if errors.has_errors() { Err(errors) } else { Ok(Self { cases }) }
    }

    /// The words with which a line can begin. Any other line is an event.
    pub fn keywords() -> impl Iterator<Item = &'static str> {
        let (steps, settings) =
            (STEPS.iter().map(|&(word, _)| word), SETTINGS.iter().map(|&(word, _)| word));
        let of_logs = kennel_eventlog::Options::FLAGS.iter().map(|flag| flag.name);
        settings.chain(steps).chain(["scenario", "test", "repeat", "end"]).chain(of_logs)
    }
}

impl Reader<'_> {
    fn line(&mut self, number: u32, text: &str) {
        if text.len() > limits::LINE_KIB << 10 {
            let limit = limits::LINE_KIB;
            let message = format!("line {number} is longer than the limit of {limit} KiB");
            return self.errors.push(Diagnostic::error(message).in_file(self.source.name()));
        }
        let mut words = Words::new(text);
        if words.is_empty() {
            return;
        }
        let (start, span) = (words, words::span(number, text, words.bytes_left()));
        if let Err(fault) = self.statement(&mut words, span).and_then(|()| words.end()) {
            let source = self.source;
            self.errors.push_with(Severity::Error, || {
                let span = words::span(number, text, fault.bytes);
                let error = match misspelt(start) {
                    Some((word, meant)) => {
                        Diagnostic::error(format!("`{word}` is no keyword, and {}", fault.message))
                            .hint(format!("did you mean `{meant}`?"))
                    }
                    None => Diagnostic::error(fault.message).maybe_hint(fault.hint),
                };
                error.at_line(source.name(), span, text)
            });
            self.has_given_up |= self.errors.count(Severity::Error) as u64 >= limits::STEPS;
        }
    }

    fn statement(&mut self, words: &mut Words, span: Span) -> Result<()> {
        let whole = *words;
        let keyword = words.word().trim_start_matches("--").trim_end_matches(':').to_lowercase();
        let keyword = if keyword == "behaviour" { "behavior" } else { &keyword };
        if let Some(&(keyword, apply)) = SETTINGS.iter().find(|&&(word, _)| word == keyword)
            && !(keyword == "set" && self.is_step(words))
        {
            self.admit_setting(keyword, words, span)?;
            return apply(words, &mut self.case);
        }
        if let Some(flag) = settings::log_flag(keyword, words) {
            self.admit_setting(flag.name, words, span)?;
            return settings::log_option(flag, words, &mut self.case);
        }
        let instructions = match (keyword, STEPS.iter().find(|&&(word, _)| word == keyword)) {
            ("scenario", _) => return self.version(words),
            ("test", _) => return self.begin_case(words, span),
            ("repeat", _) => return self.begin_repeat(words, span),
            ("end", _) => return self.end_repeat(words),
            (_, Some((_, read))) => read(words)?,
            (_, None) => {
                *words = whole;
                steps::log_line(words)?
            }
        };
        for line in instructions.into_iter().map(|instruction| Statement { span, instruction }) {
            self.count_steps(line.cost(), words)?;
            self.case.lines.push(line);
        }
        Ok(())
    }

    /// Whether the test in hand has steps of its own yet.
    fn has_begun(&self) -> bool {
        let inherited = self.shared.as_ref().map_or(0, |shared| shared.lines.len());
        self.case.lines.len() > inherited || !self.repeats.is_empty()
    }

    /// Whether what follows `set` is a step. Above the steps, a gauge says how the dog starts.
    fn is_step(&self, words: &Words) -> bool {
        let text = words.rest();
        match text.parse::<Assignment>() {
            Ok(set) => !set.is_of_a_number() || self.has_begun() || !text.contains('='),
            // A key of the manifest has a dot in it, and can only say what runs.
            Err(_) => self.has_begun() && !text.split('=').next().unwrap_or(text).contains('.'),
        }
    }

    fn version(&mut self, words: &mut Words) -> Result<()> {
        let found: u32 = words.parsed("the version of the format, which is 1")?;
        if found != VERSION {
            let message =
                format!("this scenario has format {found}, and this kennel reads {VERSION}");
            return Err(self.give_up(words, message).hint("a newer kennel may read it"));
        }
        Ok(())
    }

    fn admit_setting(&mut self, keyword: &'static str, words: &Words, span: Span) -> Result<()> {
        if self.has_begun() {
            let hint = "move it above the steps, or begin another test with `test NAME`";
            let message = format!("`{keyword}` says what runs, and comes too late");
            return Err(words.wrong(message).hint(hint));
        }
        if self.case.settings.len() >= limits::SETTINGS {
            return Err(self.past_limit(words, limits::SETTINGS, "lines that say what runs"));
        }
        let adds_up = ["bind", "set", "log", "map", "where", "topic"].contains(&keyword);
        let inherited = self.shared.as_ref().map_or(0, |shared| shared.settings.len());
        let mut own = self.case.settings[inherited..].iter();
        if let Some((_, earlier)) = own.find(|&&(word, _)| word == keyword && !adds_up) {
            return Err(words.wrong(format!("line {} says `{keyword}` already", earlier.line)));
        }
        let clashes = |a, b| CONFLICTS.iter().any(|(one, others)| *one == a && others.contains(&b));
        let mut earlier = self.case.settings.iter();
        if let Some((other, at)) =
            earlier.find(|&&(word, _)| clashes(keyword, word) || clashes(word, keyword))
        {
            return Err(words.wrong(format!("this cannot go with `{other}` on line {}", at.line)));
        }
        self.case.settings.push((keyword, span));
        Ok(())
    }

    fn begin_case(&mut self, words: &mut Words, span: Span) -> Result<()> {
        match self.shared {
            Some(_) => self.finish_case(),
            None => self.close_repeats(),
        }
        if self.finished.len() >= limits::TESTS {
            return Err(self.past_limit(words, limits::TESTS, "tests"));
        }
        self.case = self.shared.get_or_insert_with(|| self.case.clone()).clone();
        self.count_steps(self.case.lines.iter().map(Statement::cost).sum(), words)?;
        let name = words.text("the test's name")?;
        let is_taken = self.finished.iter().any(|case| case.name.as_ref() == Some(&name));
        (self.case.name, self.case.span) = (Some(name), Some(span));
        if is_taken { Err(words.wrong("an earlier test has this name")) } else { Ok(()) }
    }

    fn finish_case(&mut self) {
        self.close_repeats();
        // A line with an error may be the very expectation that seems to be missing.
        if !self.errors.has_errors()
            && let Some((message, span)) = whole_test_error(&self.case)
        {
            self.errors.push(Diagnostic::error(message).at(self.source, span));
        }
        self.finished.push(self.case.clone());
    }

    fn begin_repeat(&mut self, words: &mut Words, span: Span) -> Result<()> {
        if self.repeats.len() >= limits::NESTING {
            return Err(self.past_limit(words, limits::NESTING, "nested repeats"));
        }
        let times = words.count("repeats", limits::STEPS);
        let (first_line, steps_before) = (self.case.lines.len(), self.steps);
        // A wrong count still opens a block, so that its `end` is no second error.
        let repeat =
            Repeat { span, times: *times.as_ref().unwrap_or(&1), first_line, steps_before };
        self.repeats.push(repeat);
        times?;
        words.keyword("times");
        Ok(())
    }

    fn end_repeat(&mut self, words: &Words) -> Result<()> {
        let repeat = self.repeats.pop().ok_or_else(|| words.wrong("this `end` has no `repeat`"))?;
        self.count_steps((self.steps - repeat.steps_before) * (repeat.times - 1), words)?;
        let body = repeat.first_line..self.case.lines.len();
        if !body.is_empty() {
            (1..repeat.times).for_each(|_| self.case.lines.extend_from_within(body.clone()));
        }
        Ok(())
    }

    fn close_repeats(&mut self) {
        for repeat in self.repeats.drain(..) {
            let error = Diagnostic::error("this `repeat` has no `end`");
            self.errors.push(error.at(self.source, repeat.span));
        }
    }

    fn count_steps(&mut self, steps: u64, words: &Words) -> Result<()> {
        self.steps += steps;
        match self.steps > limits::STEPS {
            true => Err(self.past_limit(words, limits::STEPS as usize, "steps")),
            false => Ok(()),
        }
    }

    fn past_limit(&mut self, words: &Words, limit: usize, things: &str) -> LineError {
        self.give_up(words, format!("here the scenario passes the limit of {limit} {things}"))
    }

    fn give_up(&mut self, words: &Words, message: String) -> LineError {
        self.has_given_up = true;
        words.wrong(message)
    }
}

/// The first word of a line that was taken for an event, and the keyword that it nearly is.
fn misspelt(mut line: Words<'_>) -> Option<(&str, &'static str)> {
    let word = line.word().trim_start_matches("--").trim_end_matches(':');
    let meant = suggest(word, Scenario::keywords().chain(["behaviour"]))?;
    (!meant.eq_ignore_ascii_case(word)).then_some((word, meant))
}

/// What is wrong with a test as a whole, and where.
fn whole_test_error(case: &Case) -> Option<(&'static str, Option<Span>)> {
    let lines = |is_wanted: fn(&Instruction) -> bool| {
        case.lines.iter().filter(move |line| is_wanted(&line.instruction)).map(|line| line.span)
    };
    let traces = || lines(|step| matches!(step, Instruction::ExpectTrace));
    let log_ends = || lines(|step| matches!(step, Instruction::UntilEndOfLog));
    let has_log = !case.spec.logs.is_empty();
    let is_idle = case.lines.iter().all(Statement::expects);
    if !case.lines.iter().any(Statement::expects) {
        let message = "this scenario has no expectation: add a line such as `expect state 0`";
        return Some((message, case.span));
    }
    let flaws = [
        ("`off` needs a saved `dog`", case.setting("off").filter(|_| case.spec.dog.is_none())),
        ("a test has only one trace", traces().nth(1)),
        ("a trace is of one seed, and this test has several", traces().find(|_| case.seeds > 1)),
        ("no time passes before this: add `until end`", traces().find(|_| has_log && is_idle)),
        ("`until end` needs a `log`", log_ends().find(|_| !has_log)),
    ];
    flaws.into_iter().find(|(_, span)| span.is_some())
}
