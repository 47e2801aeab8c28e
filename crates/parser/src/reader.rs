//! Puts the statements of a file together as a table.

use std::cell::OnceCell;
use std::collections::hash_map::Entry;
use std::mem;
use std::path::Path;

use foldhash::{HashMap, HashSet};
use kennel_ir::{
    Arc, Condition, Pattern, Span, State, StateId, StateName, Symbol, Table, Tick, Weight,
};
use kennel_text::{Diagnostic, Diagnostics, Severity, Source, suggest};

use crate::fault::{Expected, Fault, Problem};
use crate::grammar::{self, ArcSyntax, ConditionSyntax, Goto, Label, Statement};
use crate::line::Line;
use crate::names::Names;
use crate::remarks::{Anchor, Remarks};
use crate::states::NamedStates;
use crate::tokens::skip_blanks;
use crate::{Dialect, MAX_LINE_KIB, MAX_NAMES, Strictness};

pub(crate) struct Reader<'a> {
    source: &'a Source,
    dialect: &'a Dialect,
    remarks: Remarks<'a>,
    diagnostics: Diagnostics,
    names: Names<'a>,
    named: OnceCell<NamedStates>,
    line: Line<'a>,
    is_past_title: bool,
    states: Vec<State>,
    headers: HashMap<StateId, Span>,
    /// The last state's patterns and the open pattern's arcs. Both buffers are reused, so that the
    /// table's vectors are allocated once, at their size.
    patterns: Vec<Pattern>,
    arcs: Vec<Arc>,
    open: Open<'a>,
    first_skipped: Option<(Line<'a>, Fault<'a>)>,
    skipped_lines: usize,
    /// The latest line that was passed over and names a state, unless a header has come since; and
    /// those that a pattern followed.
    passed_header: Option<(Line<'a>, StateId)>,
    passed_headers: Vec<(Line<'a>, StateId)>,
}

/// What the next arc belongs to.
enum Open<'a> {
    Nothing,
    Pattern(OpenPattern<'a>),
    /// A pattern that was not understood, and takes its arcs with it.
    Broken,
}

struct OpenPattern<'a> {
    line: Line<'a>,
    text: &'a str,
    condition: Condition,
    has_unweighted_arc: bool,
    has_broken_arc: bool,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(source: &'a Source, dialect: &'a Dialect, remarks: Remarks<'a>) -> Self {
        Self {
            source,
            dialect,
            named: OnceCell::new(),
            remarks,
            diagnostics: Diagnostics::default(),
            names: Names::new(dialect),
            line: Line::default(),
            is_past_title: false,
            states: Vec::new(),
            headers: HashMap::default(),
            patterns: Vec::new(),
            arcs: Vec::new(),
            open: Open::Nothing,
            first_skipped: None,
            skipped_lines: 0,
            passed_header: None,
            passed_headers: Vec::new(),
        }
    }

    pub(crate) fn read(mut self) -> (Table, Diagnostics, Remarks<'a>) {
        for line in Line::all(self.source.text()) {
            self.line = line;
            if let Err(fault) = self.read_line() {
                self.recover(fault);
            }
            if self.names.len() + self.named.get().map_or(0, NamedStates::len) > MAX_NAMES {
                self.error(self.line, Problem::TooManyNames.at(self.line.code));
                break;
            }
        }
        self.close_state();
        self.report_lost_headers();
        self.report_skipped();
        self.require_start();
        self.diagnostics.sort();
        let mut table = Table::new(table_name(self.source.name()), self.states);
        name_gotos_to_start(&mut table);
        (table, self.diagnostics, self.remarks)
    }

    fn read_line(&mut self) -> Result<(), Fault<'a>> {
        let Line { whole, code, comment, .. } = self.line;
        if whole.len() > MAX_LINE_KIB << 10 {
            return Err(Problem::LineTooLong.at(&whole[..0]));
        }
        if code.is_empty() {
            self.note_passed_header();
            self.remarks.comment(comment);
            return Ok(());
        }
        match grammar::statement(code)? {
            Statement::Header { label, text, statement: "", .. } => {
                self.header(label, text, skip_blanks(&self.line.text()[text.len()..]))?;
            }
            Statement::Header { label, text, statement, .. } => {
                self.header(label, text, "")?;
                self.line = self.line.rest(statement);
                self.read_line()?;
            }
            Statement::Timeout(ticks, longest) => self.timeout(ticks, longest)?,
            Statement::Pattern(condition, arc) => self.pattern(&condition, arc)?,
            Statement::Arc(_) if matches!(self.open, Open::Broken) => self.skip(self.line),
            Statement::Arc(arc) => {
                self.arc(&arc)?;
                self.remarks.tie(Anchor::Line(self.line.number), comment);
            }
        }
        Ok(())
    }

    fn named(&self) -> &NamedStates {
        self.named.get_or_init(|| NamedStates::scan(self.source.text()))
    }

    #[inline]
    fn resolve(&self, label: Label<'a>) -> Result<(StateId, StateName), Fault<'a>> {
        match label {
            Label::Number(id) => Ok((id, id.into())),
            Label::Word(word) => self.named().find(word).ok_or(Problem::UnknownState.at(word)),
        }
    }

    fn header(
        &mut self,
        label: Label<'a>,
        text: &'a str,
        remark: &'a str,
    ) -> Result<(), Fault<'a>> {
        // Only a title has no number by now.
        let (id, name) =
            self.resolve(label).map_err(|_| Problem::NoStatement.at(self.line.code))?;
        self.passed_header = None;
        self.open_state(id, name, text);
        self.remarks.tie(Anchor::Header(id), remark);
        Ok(())
    }

    fn open_state(&mut self, id: StateId, name: StateName, text: &'a str) {
        self.close_state();
        self.is_past_title = true;
        let (source, line, span) = (self.source, self.line, self.line.span(text));
        match self.headers.entry(id) {
            Entry::Vacant(entry) => drop(entry.insert(span)),
            Entry::Occupied(first) => self.diagnostics.push_with(Severity::Error, || {
                let error =
                    Problem::StateTwice(name).at(text).error(source.name(), span, line.whole, None);
                error.at(source, *first.get()).label("first defined here")
            }),
        }
        let mut state = State::new(id, span);
        state.name = name;
        self.states.push(state);
    }

    /// The state that statements go to. Before any header, that is state 0.
    fn state(&mut self) -> &mut State {
        if self.states.is_empty() {
            self.open_state(StateId::START, StateId::START.into(), self.line.code);
            self.remarks.tie(Anchor::Header(StateId::START), "");
        }
        let last = self.states.len() - 1;
        &mut self.states[last]
    }

    fn close_state(&mut self) {
        self.close_pattern();
        let Some(state) = self.states.last_mut() else { return };
        state.patterns.reserve_exact(self.patterns.len());
        state.patterns.append(&mut self.patterns);
        if self.headers[&state.id] != state.span {
            // A second definition was read for its faults alone.
            self.states.pop();
        }
    }

    fn timeout(&mut self, ticks: Tick, longest: Option<Tick>) -> Result<(), Fault<'a>> {
        if self.state().timeout.replace(ticks).is_some() {
            return Err(Problem::SecondTimeout.at(self.line.code));
        }
        let span = self.line.span(self.line.code);
        self.state().longest_timeout = longest.map(|longest| (longest, span));
        if let Some(message) = Tick::rounding(&self.line.code["timeout".len()..]) {
            self.warning(self.line.code, &message, "a tick is 0.1 s");
        }
        let anchor = Anchor::Timeout(self.state().id);
        self.remarks.tie(anchor, self.line.comment);
        Ok(())
    }

    fn pattern(
        &mut self,
        syntax: &ConditionSyntax<'a>,
        arc: Option<ArcSyntax<'a>>,
    ) -> Result<(), Fault<'a>> {
        let condition = self.names.condition(syntax)?;
        // A line that is skipped must be skipped whole, before it opens a pattern.
        if let Some(arc) = &arc {
            self.names.guards(arc)?;
            self.names.extras(arc)?;
            if let Some(Goto::State(label)) = arc.target {
                self.resolve(label)?;
            }
        }
        self.close_pattern();
        self.state();
        self.passed_headers.extend(self.passed_header.take());
        self.open = Open::Pattern(OpenPattern {
            line: self.line,
            text: syntax.text,
            condition,
            has_unweighted_arc: false,
            has_broken_arc: false,
        });
        self.remarks.tie(Anchor::Line(self.line.number), self.line.comment);
        arc.map_or(Ok(()), |arc| self.arc(&arc))
    }

    fn arc(&mut self, syntax: &ArcSyntax<'a>) -> Result<(), Fault<'a>> {
        let guards = self.names.guards(syntax)?;
        let extras = self.names.extras(syntax)?;
        let goto = match syntax.target {
            Some(Goto::State(label)) => Some(self.resolve(label)?),
            _ => None,
        };
        let (Open::Pattern(pattern), Some(state)) = (&mut self.open, self.states.last()) else {
            return Err(Problem::NoPattern.at(syntax.text));
        };
        let may_stay = syntax.target.is_some() || self.dialect.strictness == Strictness::Lenient;
        let Some((target, name)) = goto.or(may_stay.then_some((state.id, state.name))) else {
            pattern.has_broken_arc = true;
            return Err(Problem::NoGoto.at(syntax.text));
        };
        if !self.arcs.is_empty() && (pattern.has_unweighted_arc || syntax.weights.is_none()) {
            return Err(Problem::Unweighted.at(syntax.text));
        }
        pattern.has_unweighted_arc = syntax.weights.is_none();
        let (instinct, learned) = syntax.weights.unwrap_or((Weight::FULL, None));
        let action = syntax.action.map(|text| self.names.action(text));
        let mut arc = Arc::new(instinct, action, target, self.line.span(syntax.text));
        arc.learned = learned;
        arc.continues = matches!(syntax.target, Some(Goto::Continue));
        arc.stays =
            matches!(syntax.target, Some(Goto::Stay | Goto::Continue)) || name == StateName::Any;
        (arc.guards, arc.extras, arc.target_name) = (guards, extras, name);
        self.arcs.push(arc);
        Ok(())
    }

    fn close_pattern(&mut self) {
        let Open::Pattern(open) = mem::replace(&mut self.open, Open::Nothing) else { return };
        let total = |weight: fn(&Arc) -> Weight| self.arcs.iter().map(weight).sum::<Weight>();
        if total(Arc::weight).max(total(|arc| arc.instinct)) > Weight::MAX_TOTAL {
            self.error(open.line, Problem::TooHeavy.at(open.text));
        } else if !self.arcs.is_empty() {
            let span = open.line.span(open.text);
            self.patterns.push(Pattern {
                condition: open.condition,
                arcs: self.arcs.drain(..).collect(),
                span,
            });
        } else if open.has_broken_arc {
            self.skipped_lines += 1;
            self.remarks.untie(Anchor::Line(open.line.number), open.line.text());
        } else {
            self.error(open.line, Problem::NoArcs.at(open.text));
        }
        self.arcs.clear();
    }

    /// Reports or skips the present line, so that the lines after it cause no faults of their own.
    fn recover(&mut self, fault: Fault<'a>) {
        let line = self.line;
        // A title may begin with `Set`.
        let is_prose =
            matches!(fault.problem, Problem::NoStatement | Problem::BadSet(Expected::Assignment));
        if !self.is_past_title && is_prose && line.resembles_title() {
            let hint = "begin it with `//` to make it a comment";
            self.warning(line.code, "this line is skipped as a title", hint);
            return self.remarks.skipped(line.text());
        }
        if line.resembles_pattern() {
            self.close_pattern();
            (self.open, self.is_past_title) = (Open::Broken, true);
        } else if let Open::Pattern(pattern) = &mut self.open {
            pattern.has_broken_arc = true;
        }
        if self.dialect.strictness == Strictness::Lenient && fault.problem.is_skippable() {
            self.first_skipped.get_or_insert((line, fault));
            self.note_passed_header();
            self.skip(line);
        } else {
            self.error(line, fault);
        }
    }

    fn skip(&mut self, line: Line<'a>) {
        self.skipped_lines += 1;
        self.remarks.skipped(line.text());
    }

    fn note_passed_header(&mut self) {
        if let Some(id) = self.line.named_state() {
            self.passed_header = Some((self.line, id));
        }
    }

    /// If such a state has no header, the line was one, and two states have merged. What is plainly
    /// a comment counts only if arcs go there.
    fn report_lost_headers(&mut self) {
        let mut passed = mem::take(&mut self.passed_headers);
        passed.retain(|(_, id)| !self.headers.contains_key(id));
        if !passed.is_empty() {
            let patterns = self.states.iter().flat_map(|state| &state.patterns);
            let targets = HashSet::from_iter(
                patterns.flat_map(|pattern| &pattern.arcs).map(|arc| arc.target),
            );
            let is_plain = |line: &Line<'_>| line.code.is_empty() && !line.comment.starts_with('#');
            passed.retain(|(line, id)| targets.contains(id) || (id.0 > 0 && !is_plain(line)));
            for (line, _) in passed {
                self.error(line, Problem::HeaderOrComment.at(line.text()));
            }
        }
    }

    fn report_skipped(&mut self) {
        let Some((line, fault)) = self.first_skipped else { return };
        let message = match self.skipped_lines {
            1 => "skipped 1 line that was not understood".to_owned(),
            count => format!("skipped {count} lines that were not understood; this is the first"),
        };
        let warning = Diagnostic::warning(message)
            .at_line(self.source.name(), line.span(fault.at), line.whole)
            .label(fault.message())
            .hint("check the file without --lenient to see each of them");
        // It goes first, since it must not be among the warnings that are only counted.
        let others = mem::replace(&mut self.diagnostics, warning.into());
        self.diagnostics.append(others);
    }

    fn require_start(&mut self) {
        let error = match self.states.first() {
            _ if self.headers.contains_key(&StateId::START) => return,
            _ if self.states.iter().any(|state| state.name.word().is_some()) => return,
            None if self.diagnostics.has_errors() => return,
            None => Diagnostic::error("there is nothing to read: no state and no pattern")
                .at(self.source, Span { line: 1, column: 1, width: 0 })
                .hint("a dump has lines like `State 0:` and `if PAT then play WAG; goto 0`"),
            Some(first) => Diagnostic::error("there is no state 0")
                .at(self.source, first.span)
                .hint("a file of numbered states starts in state 0, so add `State 0:`"),
        };
        self.diagnostics.push(error);
    }

    fn error(&mut self, line: Line<'a>, fault: Fault<'a>) {
        let build = || {
            let meant = match (fault.problem, self.named.get()) {
                (Problem::BadLevel, _) => self.dialect.nearest(fault.at),
                (Problem::NoValue, _) => suggest(
                    fault.at,
                    self.dialect.vocabulary.values().iter().map(|it| it.name.name()),
                ),
                (Problem::UnknownState, Some(named)) => suggest(fault.at, named.words()),
                _ => None,
            };
            fault.error(self.source.name(), line.span(fault.at), line.whole, meant)
        };
        self.diagnostics.push_with(Severity::Error, build);
    }

    fn warning(&mut self, at: &str, message: &str, hint: &str) {
        let (file, line) = (self.source.name(), self.line);
        self.diagnostics.push_with(Severity::Warning, || {
            Diagnostic::warning(message).at_line(file, line.span(at), line.whole).hint(hint)
        });
    }
}

/// Where a named state stands for state 0, `goto 0` is a `goto` to it. Its number need not be 0,
/// since states are numbered before it is known which lines are skipped.
fn name_gotos_to_start(table: &mut Table) {
    let start = table.start();
    let name @ StateName::Word(_) = table.name_of(start) else { return };
    for arc in table.arcs_mut().filter(|arc| arc.target == StateId::START) {
        (arc.target, arc.target_name) = (start, name);
    }
}

fn table_name(source_name: &str) -> Symbol {
    let stem = Path::new(source_name).file_stem().unwrap_or_default();
    Symbol::new(&stem.to_string_lossy().to_lowercase())
}
