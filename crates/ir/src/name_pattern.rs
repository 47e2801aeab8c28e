use std::fmt;

use wildmatch::WildMatch;

/// A name as a person writes it to pick actions: in a scenario, a breakpoint, a manifest, an owner
/// or an observation.
///
/// Letter case and spaces do not count, and arguments may be left out. `*` stands for anything, and
/// `?` for one character. After either, a closing `#` stands for a number, as in `*_SIT#`.
///
/// ```
/// use kennel_ir::NamePattern;
///
/// assert!(NamePattern::new("trick_*").matches("TRICK_BOW"));
/// assert!(NamePattern::new("walk").matches("WALK(1, 2)"));
/// assert!(!NamePattern::exact("walk").matches("WALK"));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct NamePattern {
    text: String,
    rule: Rule,
}

#[derive(Clone, Debug, PartialEq)]
enum Rule {
    Exact,
    Folded(String),
    Wildcard { start: WildMatch, ends_in_number: bool },
}

impl NamePattern {
    /// The pattern that `text` spells.
    pub fn new(text: &str) -> Self {
        let folded = fold(text);
        // `system(?)` is a published name.
        let is_wildcard = folded.contains(['*', '?']) && folded != "SYSTEM(?)";
        let rule = if is_wildcard {
            let start = folded.strip_suffix('#');
            Rule::Wildcard {
                start: WildMatch::new(start.unwrap_or(&folded)),
                ends_in_number: start.is_some(),
            }
        } else {
            Rule::Folded(folded)
        };
        Self { text: text.to_owned(), rule }
    }

    /// A pattern that matches this very text and no other, as a name in quotes does.
    pub fn exact(text: &str) -> Self {
        Self { text: text.to_owned(), rule: Rule::Exact }
    }

    /// As it was written.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it has a `*` or a `?`.
    pub fn is_wildcard(&self) -> bool {
        matches!(self.rule, Rule::Wildcard { .. })
    }

    /// Its length in characters, with a run of `*` as one. Of two wildcards, the longer says more.
    pub fn length(&self) -> usize {
        match &self.rule {
            Rule::Wildcard { start, ends_in_number } => {
                start.pattern_chars().len() + usize::from(*ends_in_number)
            }
            _ => self.text.chars().count(),
        }
    }

    /// The stretches of text between its wildcards. Each key that it matches holds them all.
    pub fn fixed_parts(&self) -> Vec<String> {
        let folded = fold(self.text.trim_end().trim_end_matches('#'));
        folded.split(['*', '?']).filter(|part| !part.is_empty()).map(str::to_owned).collect()
    }

    /// Whether it picks `name`. This allocates, so a hot loop asks once for each name.
    pub fn matches(&self, name: &str) -> bool {
        match self.rule {
            Rule::Exact => name == self.text,
            _ => Self::keys_of(name).iter().any(|key| self.matches_key(key)),
        }
    }

    /// The forms of `name` that patterns are compared with: without its arguments if it has any, then
    /// whole. They let many patterns be looked up in a map.
    pub fn keys_of(name: &str) -> Vec<String> {
        let whole = fold(name);
        let base = whole.split_once('(').map(|(base, _)| base.to_owned());
        base.into_iter().chain([whole]).collect()
    }

    /// Whether it matches one of the [`keys_of`](Self::keys_of) a name. An exact pattern matches none.
    pub fn matches_key(&self, key: &str) -> bool {
        match &self.rule {
            Rule::Exact => false,
            Rule::Folded(own) => own == key,
            Rule::Wildcard { start, ends_in_number: false } => start.matches(key),
            Rule::Wildcard { start, ends_in_number: true } => {
                let rest = key
                    .strip_suffix('#')
                    .unwrap_or(key.trim_end_matches(|c: char| c.is_ascii_digit()));
                rest.len() < key.len() && start.matches(rest)
            }
        }
    }
}

fn fold(text: &str) -> String {
    crate::event_name::folded(text).split_whitespace().collect()
}

impl fmt::Display for NamePattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_picks_what() {
        for (pattern, name, expected) in [
            ("wag", "WAG", true),
            ("WAG", "WAG2", false),
            ("7joy*", "7JOY_BIG", true),
            ("*_SIT", "BTAIL_SIT(3)", true),
            ("WAG?", "WAG2", true),
            ("WAG?", "WAG", false),
            ("*_SIT#", "BTAIL_SIT12(3)", true),
            ("*_SIT#", "BTAIL_SIT", false),
            ("*_STA#", "LOOK_STAR", false),
            ("walk(1, 2)", "WALK(1,2)", true),
            ("WALK(1)", "WALK", false),
            ("grüß", "GRÜß", true),
            ("system(?)", "system(?)", true),
            ("system(?)", "system(3)", false),
        ] {
            assert_eq!(NamePattern::new(pattern).matches(name), expected, "{pattern} and {name}");
        }
    }
}
