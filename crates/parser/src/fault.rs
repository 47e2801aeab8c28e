//! What can be wrong with a line, and how that is put to its author.

use kennel_ir::{ExpressionError, ExpressionProblem, Span, StateName, TimeError, Weight};
use kennel_text::Diagnostic;
use nom::error::{ErrorKind, ParseError};

use crate::{MAX_LINE_KIB, MAX_NAMES};

/// A problem, and the slice of the line that has it. Cheap, since `nom` makes one for every branch
/// that it gives up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fault<'a> {
    pub(crate) at: &'a str,
    pub(crate) problem: Problem,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Problem {
    NoStatement,
    Expected(Expected),
    /// The same, within a `set`.
    BadSet(Expected),
    BadEventName,
    BadLevel,
    BadExpression(ExpressionProblem),
    NoValue,
    BadWeight,
    BadTimeout(TimeError),
    BadRange,
    UnknownState,
    NoGoto,
    NoPattern,
    Unweighted,
    ZeroTimeout,
    SecondTimeout,
    NoArcs,
    StateTwice(StateName),
    StateTooLarge,
    BadStateNumber,
    HeaderOrComment,
    CodeAfterHeader,
    TooHeavy,
    LineTooLong,
    TooManyNames,
}

/// What the grammar needed next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Expected {
    Trigger,
    Guard,
    Number,
    Then,
    Arc,
    Weight,
    Action,
    Parenthesis,
    Semicolon,
    Assignment,
    Operator,
    Target,
    End,
}

impl<'a> ParseError<&'a str> for Fault<'a> {
    fn from_error_kind(at: &'a str, _: ErrorKind) -> Self {
        Problem::NoStatement.at(at)
    }

    fn append(_: &'a str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

impl<'a> From<ExpressionError<'a>> for Fault<'a> {
    fn from(ExpressionError { at, problem }: ExpressionError<'a>) -> Self {
        let problem = match problem {
            ExpressionProblem::NoGuard => Problem::Expected(Expected::Guard),
            ExpressionProblem::NoNumber => Problem::Expected(Expected::Number),
            ExpressionProblem::Unclosed => Problem::Expected(Expected::Parenthesis),
            ExpressionProblem::NoTrigger => Problem::BadEventName,
            ExpressionProblem::NoLevel => Problem::BadLevel,
            other => Problem::BadExpression(other),
        };
        problem.at(at)
    }
}

impl Expected {
    /// Its name, and an example.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Trigger => ("an event after `if`", "if PAT then goto 1"),
            Self::Guard => ("a level or a comparison", "if PAT and not BALL and joy > 50 then"),
            Self::Number => ("a number", "if BALL and size >= 200 then"),
            Self::Then => ("`then` or `and`", "if PAT then goto 1"),
            Self::Arc => ("`play`, `goto` or `stay`", "play WAG; goto 1"),
            Self::Weight => ("a weight", "[50%]` or `[50%->61%]"),
            Self::Action => ("an action after `play`", "play WAG; goto 1"),
            Self::Parenthesis => ("`)`", "TRACKING(BALL)` or `(BALL or joy > 50)"),
            Self::Semicolon => ("`;` after the action", "play WAG; goto 1"),
            Self::Assignment => ("a value's name and `=`", "set x = x + 1;"),
            Self::Operator => ("`;`, or `+`, `-`, `*` or `/`", "set x = x + 1;"),
            Self::Target => ("a state's number or name after `goto`", "goto 1"),
            Self::End => ("the end of the line", "goto 1 // a comment"),
        }
    }
}

impl Problem {
    pub(crate) fn at(self, at: &str) -> Fault<'_> {
        Fault { at, problem: self }
    }

    /// Whether the line was not understood, so that our guess at the grammar may be to blame.
    pub(crate) fn is_skippable(self) -> bool {
        use Problem::*;
        matches!(
            self,
            NoStatement
                | Expected(_)
                | BadSet(_)
                | BadEventName
                | BadLevel
                | BadExpression(_)
                | NoValue
                | BadWeight
                | BadTimeout(_)
                | BadRange
                | UnknownState
                | NoPattern
                | Unweighted
        )
    }
}

impl Fault<'_> {
    /// The same, with a hint that suits a `set`.
    pub(crate) fn in_set(self) -> Self {
        match self.problem {
            Problem::Expected(Expected::Guard) => Problem::BadSet(Expected::Number).at(self.at),
            Problem::Expected(what) => Problem::BadSet(what).at(self.at),
            _ => self,
        }
    }

    /// As an error at `span`, which is in `line` of `file`. `meant` is a name that is near the text.
    pub(crate) fn error(
        self,
        file: &str,
        span: Span,
        line: &str,
        meant: Option<&str>,
    ) -> Diagnostic {
        let line = &line[..line.floor_char_boundary(MAX_LINE_KIB << 10)];
        let escape = if self.problem.is_skippable() { "; --lenient skips such lines" } else { "" };
        let hint = meant.map_or_else(|| self.hint() + escape, |it| format!("did you mean `{it}`?"));
        Diagnostic::error(self.message()).at_line(file, span, line).hint(hint)
    }

    pub(crate) fn message(self) -> String {
        let text: String = self.at.chars().take(40).collect();
        match self.problem {
            Problem::NoStatement => "this line is not a header, a pattern or an arc".into(),
            Problem::Expected(what) | Problem::BadSet(what) if text.is_empty() => {
                format!("expected {}", what.words().0)
            }
            Problem::Expected(what) | Problem::BadSet(what) => {
                format!("expected {}, found `{text}`", what.words().0)
            }
            Problem::BadEventName => format!("`{text}` is not an event name"),
            Problem::BadLevel => format!("`{text}` is not a level"),
            Problem::BadExpression(problem) => problem.to_string(),
            Problem::NoValue => format!("`{text}` is not a value"),
            Problem::BadWeight => format!("`{text}` is not a weight"),
            Problem::BadTimeout(cause) => format!("this timeout is not a time: {cause}"),
            Problem::BadRange => format!("`{text}` is not a range of times"),
            Problem::UnknownState => format!("there is no state `{text}`"),
            Problem::NoGoto => "this arc has no `goto`".into(),
            Problem::NoPattern => "this arc belongs to no pattern".into(),
            Problem::Unweighted => "this pattern has several arcs, and one has no weight".into(),
            Problem::ZeroTimeout => "a timeout must be at least 1 tick".into(),
            Problem::SecondTimeout => "this state already has a timeout".into(),
            Problem::NoArcs => "this pattern has no arcs".into(),
            Problem::StateTwice(id) => format!("state {id} is defined twice"),
            Problem::StateTooLarge => "this state number does not fit in 32 bits".into(),
            Problem::BadStateNumber => format!("`{text}` is not a state's number"),
            Problem::HeaderOrComment => "this line may be a header or a comment".into(),
            Problem::CodeAfterHeader => {
                "the text after this header is no whole pattern, and looks like no remark".into()
            }
            Problem::TooHeavy => {
                format!("these weights add up to more than the limit of {}%", Weight::MAX_TOTAL)
            }
            Problem::LineTooLong => {
                format!("this line is longer than the limit of {MAX_LINE_KIB} KiB")
            }
            Problem::TooManyNames => {
                format!("this file has more than the limit of {MAX_NAMES} distinct names")
            }
        }
    }

    fn hint(self) -> String {
        match self.problem {
            Problem::Expected(what) => return format!("write it like `{}`", what.words().1),
            Problem::BadLevel => {
                "a guard is like `BALL`, `not SIT` or `joy >= 60`, and a pack can declare more levels"
            }
            Problem::BadSet(_) => "write it like `set x = (x + 1) * 2;`",
            Problem::BadExpression(ExpressionProblem::NoOperator) => "use numbers, names and parentheses; a host can `set` the result of anything else",
            Problem::BadExpression(_) => "write it like `if (PAT or HIT) and (BALL or joy > 50) then`",
            Problem::NoValue => "an arc can set only what its pack declares under [values]",
            Problem::BadRange => "write it like `2s..6s`: the shorter first, and both with units",
            Problem::UnknownState => return format!("add `State {}:`", self.at),
            Problem::NoStatement => "a line begins with `State`, `timeout`, `if`, `[` or `//`",
            Problem::BadEventName => "write it like `PAT`, `SCMD_*` or `TRACKING(BALL)`",
            Problem::BadWeight => "a weight is from 0 to 1000000, with at most two decimals",
            Problem::BadTimeout(_) => "write it like `timeout 30` or `timeout 3s`",
            Problem::NoGoto => "end it with `stay`, or like `goto 1`; with --lenient it stays in its state",
            Problem::NoPattern => "put a line like `if PAT then` above it",
            Problem::Unweighted => "begin each arc like `[50%]`",
            Problem::ZeroTimeout => "a tick is 0.1 s",
            Problem::SecondTimeout => "remove one of the two",
            Problem::NoArcs => "add an arc like `goto 1` after `then`, or weighted arcs below",
            Problem::StateTwice(_) => "merge the two, or give one another number or name",
            Problem::StateTooLarge => "the largest is 4294967295",
            Problem::BadStateNumber => "a state has one number, in plain digits, as in `State 1000:`",
            Problem::HeaderOrComment => "write a header like `State 10:`, or a comment like `// see state 10`",
            Problem::CodeAfterHeader => "move it to a line of its own, or put `//` before a remark",
            Problem::TooHeavy => "only their proportions count, so scale them down",
            Problem::LineTooLong => "a dump has one statement a line; is this a dump?",
            Problem::TooManyNames => "actions, events, fields and states count; split the file",
        }
        .to_owned()
    }
}
