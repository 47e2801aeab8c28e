use kennel_ir::Symbol;

/// Why a dog cannot be made, restored or changed as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what the fields are")]
pub enum GrowthError {
    #[error("there is no model `{}`: the models are {}", name.escape_debug(), list(known))]
    UnknownModel { name: String, known: Vec<Symbol> },
    #[error("the {model} has no personality `{}`: it has {}", name.escape_debug(), list(known))]
    UnknownPersonality { model: Symbol, name: String, known: Vec<Symbol> },
    #[error("the {model} has no `{}` to set: it has {}", key.escape_debug(), list(known))]
    UnknownKey { model: Symbol, key: String, known: Vec<Symbol> },
    #[error("`{key}` takes a whole number from 0 to {most}, not `{}`", value.escape_debug())]
    BadNumber { key: String, value: String, most: u64 },
    #[error("the saved growth holds a number that no dog can reach")]
    Implausible,
    #[error(
        "`{key}` takes a number from 0 to 1000000 with at most two decimals, not `{}`",
        value.escape_debug()
    )]
    BadAverage { key: String, value: String },
}

pub(super) fn list(names: &[Symbol]) -> String {
    names.iter().map(|name| name.name()).collect::<Vec<_>>().join(", ")
}

/// A fault in the growth rules of a manifest.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {message}", path.join("."))]
pub struct RuleProblem {
    /// The TOML keys that lead to it, such as `rules`, `baby`, `otherwise`. The last may be missing.
    pub path: Vec<String>,
    /// What is wrong there.
    pub message: String,
}
