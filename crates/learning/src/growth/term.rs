use std::fmt;

use kennel_ir::{Comparison, StateName, Symbol, Vocabulary};
use serde::{Deserialize, Serialize};

/// A number about a dog's life that a rule can ask about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&'static str")]
pub enum Measure {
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
    /// A gauge or a counter.
    Number(Symbol),
}

impl Measure {
    /// Those that describe recent treatment, which only a dog that grows by experience remembers.
    pub(super) const TREATMENT: [Self; 5] =
        [Self::QualityFactor, Self::Variety, Self::BallPlay, Self::Praise, Self::Scolding];

    /// As rules spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::QualityFactor => "quality_factor",
            Self::Variety => "variety",
            Self::BallPlay => "ball_play",
            Self::Praise => "praise",
            Self::Scolding => "scolding",
            Self::Number(name) => name.name(),
        }
    }

    /// The same, with a number's name as the pet's words have it.
    pub(super) fn spelt(self, vocabulary: &Vocabulary) -> Self {
        let known = self.number().and_then(|name| vocabulary.number_id(name));
        known.map_or(self, |id| Self::Number(vocabulary[id].name))
    }

    /// Whether it is a moving average of recent treatment, which is always our assumption.
    pub fn is_average(self) -> bool {
        Self::TREATMENT.contains(&self)
    }

    /// The gauge or the counter that it is, if it is one.
    pub fn number(self) -> Option<Symbol> {
        if let Self::Number(name) = self { Some(name) } else { None }
    }
}

/// Any other word passes for a number, until [`GrowthRules`](super::GrowthRules) checks it.
impl TryFrom<String> for Measure {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let name = text.trim().to_lowercase();
        let average = Self::TREATMENT.into_iter().find(|measure| measure.name() == name);
        let number = || StateName::is_word(&name).then(|| Self::Number(Symbol::new(&name)));
        average.or_else(number).ok_or_else(|| {
            format!("`{}` is no name of a gauge or a counter", text.trim().escape_debug())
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
        Self { comparison: self.comparison.opposite(), ..self }
    }

    /// The measure on the right side, if there is one.
    pub fn other_measure(self) -> Option<Measure> {
        if let Operand::Measure(other) = self.against { Some(other) } else { None }
    }

    pub(super) fn spelt(self, vocabulary: &Vocabulary) -> Self {
        let against = self
            .other_measure()
            .map_or(self.against, |other| Operand::Measure(other.spelt(vocabulary)));
        Self { measure: self.measure.spelt(vocabulary), against, ..self }
    }

    /// The measures on both sides.
    pub fn measures(self) -> impl Iterator<Item = Measure> {
        std::iter::once(self.measure).chain(self.other_measure())
    }
}

impl TryFrom<String> for Term {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let refuse = || {
            let text = text.escape_debug();
            format!("`{text}` is not a term, such as `G_BALL > 0`: it compares with <, <=, >= or >")
        };
        let (left, rest) = text.split_at(text.find(['<', '>']).ok_or_else(refuse)?);
        let (comparison, right) = rest.split_at(if rest[1..].starts_with('=') { 2 } else { 1 });
        let against = match right.trim().parse::<f64>() {
            Ok(number) if number.is_finite() && number >= 0.0 => Operand::Number(number),
            Ok(_) => return Err(format!("`{}` is not a number from 0 up", right.trim())),
            Err(_) => Operand::Measure(right.to_owned().try_into()?),
        };
        let comparison = comparison.parse().map_err(|_| refuse())?;
        Ok(Self { measure: left.to_owned().try_into()?, comparison, against })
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
            Operand::Measure(other) => other.to_string(),
        };
        f.pad(&format!("{} {} {against}", self.measure, self.comparison))
    }
}
