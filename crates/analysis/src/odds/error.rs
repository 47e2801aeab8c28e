use kennel_ir::{Span, StateId, Symbol};

/// Why there is no number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OddsError {
    /// A guard that decides something reads a number that was not [`Given`](super::Given).
    #[error("the odds depend on `{name}`, which the guard on line {} reads", span.line)]
    MissingValue {
        /// What it reads.
        name: Symbol,
        /// Its condition.
        span: Span,
    },
    /// The file remembers more than its state and its timers.
    #[error("exact odds cannot follow {what} on line {}", span.line)]
    NeedsMemory {
        /// What it uses.
        what: &'static str,
        /// Where.
        span: Span,
    },
    /// The log has a host's line, such as `[finish]`.
    #[error("exact odds cannot follow the host's line {0} in the log")]
    HostLine(kennel_ir::EventName),
    /// Nothing defines the state, and no arc goes to it.
    #[error("there is no state {0}")]
    NoSuchState(StateId),
    /// The states are too tangled to be solved directly, and iteration did not converge.
    #[error("the iteration for a class of {states} states did not converge")]
    NoConvergence {
        /// The size of the class.
        states: usize,
    },
    /// The states, times the combinations of levels that guards read, are past the limit.
    #[error("with its levels, this chain has more than the limit of {limit} transitions")]
    TooLarge {
        /// The limit.
        limit: usize,
    },
    /// There are too many steps, or too many timers, to follow.
    #[error("following so many steps exactly would take too long")]
    TooLong,
    /// A timeout's range splits the runs into too many.
    #[error("the range on line {} has too many outcomes to follow exactly", span.line)]
    WideRange {
        /// The timeout.
        span: Span,
    },
}
