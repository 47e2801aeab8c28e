use std::fmt;

use kennel_ir::{Comparison, Counter, StateName, Symbol};
use serde::{Deserialize, Serialize};

/// A number about a dog's life that a rule can ask about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&'static str")]
#[non_exhaustive]
pub enum Measure {
    /// One of the documented counters.
    Counter(Counter),
    /// Experience points per 100 s, lately.
    QualityFactor,
    /// How many kinds of experience it has had, lately.
    Variety,
    /// Sightings of the ball an hour, lately.
    BallPlay,
    /// Pats an hour, lately.
    Praise,
    /// Hits an hour, lately.
    Scolding,
    /// A gauge, or one of the pack's own counters, by its lower-case name.
    Own(Symbol),
}

/// A measure or a term as a manifest has it. Any unknown name passes for one of the pack's own, until
/// [`GrowthRules`](super::GrowthRules) checks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Written<T>(pub(super) T);

impl<'de> Deserialize<'de> for Written<Measure> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Measure::or_own(String::deserialize(deserializer)?)
            .map(Self)
            .map_err(serde::de::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Written<Term> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let term = Term::read(&String::deserialize(deserializer)?, Measure::or_own);
        term.map(Self).map_err(serde::de::Error::custom)
    }
}

impl Measure {
    /// Those that describe recent treatment, which only a dog that grows by experience remembers.
    pub(super) const TREATMENT: [Self; 5] =
        [Self::QualityFactor, Self::Variety, Self::BallPlay, Self::Praise, Self::Scolding];

    /// As rules spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Counter(counter) => counter.name(),
            Self::QualityFactor => "quality_factor",
            Self::Variety => "variety",
            Self::BallPlay => "ball_play",
            Self::Praise => "praise",
            Self::Scolding => "scolding",
            Self::Own(name) => name.name(),
        }
    }

    pub(super) fn built_in() -> impl Iterator<Item = Self> {
        Counter::ALL.iter().copied().map(Self::Counter).chain(Self::TREATMENT)
    }

    fn or_own(text: String) -> Result<Self, String> {
        let name = text.trim().to_lowercase();
        let own = || StateName::is_word(&name).then(|| Self::Own(Symbol::new(&name)));
        Self::try_from(text).or_else(|error| own().ok_or(error))
    }

    /// Whether it is a moving average of recent treatment, which is always our assumption.
    pub fn is_average(self) -> bool {
        Self::TREATMENT.contains(&self)
    }

    /// The counter that it is, if it is one.
    pub fn counter(self) -> Option<Counter> {
        if let Self::Counter(counter) = self { Some(counter) } else { None }
    }
}

impl TryFrom<String> for Measure {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let all = Self::built_in;
        all().find(|measure| measure.name().eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
            let known = all().map(Self::name).collect::<Vec<_>>().join(", ");
            format!("`{}` is not one of {known}", text.trim().escape_debug())
        })
    }
}

impl From<Measure> for &'static str {
    fn from(measure: Measure) -> Self {
        measure.name()
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The right side of a [`Term`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    /// A limit, which is finite and not negative.
    Number(f64),
    /// Another measure.
    Measure(Measure),
}

/// One comparison in a rule: `L_Skill >= 3`, `G_FAV > G_UNFAV`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[non_exhaustive]
pub struct Term {
    /// The left side.
    pub measure: Measure,
    /// One of `<`, `<=`, `>=` and `>`.
    pub comparison: Comparison,
    /// The right side.
    pub against: Operand,
}

impl Term {
    /// Whether a larger left side helps it to hold.
    pub fn wants_more(self) -> bool {
        matches!(self.comparison, Comparison::Greater | Comparison::AtLeast)
    }

    /// The term that holds exactly when this one does not.
    pub fn negated(self) -> Self {
        let comparison = match self.comparison {
            Comparison::Less => Comparison::AtLeast,
            Comparison::AtMost => Comparison::Greater,
            Comparison::Greater => Comparison::AtMost,
            _ => Comparison::Less,
        };
        Self { comparison, ..self }
    }

    /// The measure on the right side, if there is one.
    pub fn rival(self) -> Option<Measure> {
        if let Operand::Measure(rival) = self.against { Some(rival) } else { None }
    }

    /// The measures on both sides.
    pub fn measures(self) -> impl Iterator<Item = Measure> {
        std::iter::once(self.measure).chain(self.rival())
    }
}

impl TryFrom<String> for Term {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::read(&text, Measure::try_from)
    }
}

impl Term {
    fn read(text: &str, measure: fn(String) -> Result<Measure, String>) -> Result<Self, String> {
        let refuse = || {
            let text = text.escape_debug();
            format!("`{text}` is not a term, such as `G_BALL > 0`: it compares with <, <=, >= or >")
        };
        let (left, rest) = text.split_at(text.find(['<', '>']).ok_or_else(refuse)?);
        let (comparison, right) = rest.split_at(if rest[1..].starts_with('=') { 2 } else { 1 });
        let against = match right.trim().parse::<f64>() {
            Ok(number) if number.is_finite() && number >= 0.0 => Operand::Number(number),
            Ok(_) => return Err(format!("`{}` is not a number from 0 up", right.trim())),
            Err(_) => Operand::Measure(measure(right.to_owned())?),
        };
        let comparison = comparison.parse().map_err(|_| refuse())?;
        Ok(Self { measure: measure(left.to_owned())?, comparison, against })
    }
}

impl From<Term> for String {
    fn from(term: Term) -> Self {
        term.to_string()
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let against = match self.against {
            Operand::Number(number) => number.to_string(),
            Operand::Measure(rival) => rival.to_string(),
        };
        f.pad(&format!("{} {} {against}", self.measure, self.comparison))
    }
}
