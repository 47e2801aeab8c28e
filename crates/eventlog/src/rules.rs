//! The rules of `--map`: a recorder's names, and what each stands for.

use std::str::FromStr;

use foldhash::HashMap;
use kennel_ir::{EventName, Span};
use kennel_text::{Diagnostic, Diagnostics, Source};

use crate::spelling::{observed_action, without_comment};

const SIGNS: [&str; 3] = ["->", "→", "="];

/// `head_touch=PAT`. The old side may be a name and a value, as in `M007 OFF=BALL_LOST`.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub(crate) from: String,
    pub(crate) to: Target,
    pub(crate) is_from_layout: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Target {
    Event(EventName),
    /// What follows `play`, or `[unseen]`.
    Observation(Box<str>),
    Dropped,
}

/// Whether `text` is meant as a rule, and not as the name of a file of rules.
pub(crate) fn is_rule(text: &str) -> bool {
    SIGNS.iter().any(|sign| text.contains(sign))
}

impl FromStr for Rule {
    type Err = Diagnostic;

    fn from_str(rule: &str) -> Result<Self, Diagnostic> {
        let sides = SIGNS.into_iter().find_map(|sign| rule.rsplit_once(sign));
        let Some((from, to)) = sides.filter(|(from, _)| !from.trim().is_empty()) else {
            let hint = "write the recorder's name and then the event, as in head_touch=PAT";
            return Err(Diagnostic::error("this is not a renaming").hint(hint));
        };
        if from.contains('=') && crate::number::is_number(to.trim()) {
            let hint = "write only the event after the `=`; fields come from the log";
            return Err(Diagnostic::error("a rule cannot give a field").hint(hint));
        }
        let to = match to.trim() {
            "" => Target::Dropped,
            to if let Some(action) = observed_action(to) => Target::Observation(action.into()),
            to => Target::Event(to.parse::<EventName>().map_err(|error| {
                Diagnostic::error(error.to_string())
                    .hint("an observation is written as in 'tail=play WAG|BTAIL*'")
            })?),
        };
        Ok(Self { from: from.trim().to_owned(), to, is_from_layout: false })
    }
}

/// The rules of a file, which has one a line, and `#` comments.
pub(crate) fn of_file(source: &Source) -> Result<Vec<String>, Diagnostics> {
    let (mut rules, mut errors) = (Vec::new(), Diagnostics::default());
    for (text, line) in source.text().lines().zip(1..) {
        let rule = without_comment(text);
        match rule.parse::<Rule>() {
            Ok(_) => rules.push(rule.to_owned()),
            Err(_) if rule.trim().is_empty() => {}
            Err(error) => {
                let span = Span { line, column: 1, width: rule.chars().count() as u32 };
                errors.push_with(error.severity(), || error.at(source, span));
            }
        }
    }
    if errors.is_empty() { Ok(rules) } else { Err(errors) }
}

/// The rules of one input. A name is renamed once: `A=B` and `B=A` swap the two.
#[derive(Debug, Default)]
pub(crate) struct Rules {
    /// Each with whether a row has met it.
    all: Vec<(Rule, bool)>,
    by_name: HashMap<String, usize>,
    /// The first words of the rules that have several, each with those rules.
    openings: HashMap<String, Vec<usize>>,
    pub(crate) most_words: usize,
    match_case: bool,
}

impl Rules {
    pub(crate) fn new(all: &[Rule], match_case: bool) -> Result<Self, Diagnostic> {
        let mut rules = Self { match_case, ..Self::default() };
        for rule in all {
            let key = rules.key(&rule.from);
            match rules.by_name.get(&key).map(|&index| &rules.all[index].0) {
                Some(earlier) if earlier.to == rule.to => continue,
                Some(earlier) if !earlier.is_from_layout => {
                    let message = format!("--map gives `{}` two meanings", rule.from);
                    let error = Diagnostic::error(message);
                    return Err(match earlier.from == rule.from {
                        true => error,
                        false => error.hint("--match-case tells capital letters from small ones"),
                    });
                }
                _ => {}
            }
            for (at, _) in key.match_indices(' ') {
                rules.openings.entry(key[..at].to_owned()).or_default().push(rules.all.len());
            }
            rules.most_words = rules.most_words.max(key.split(' ').count());
            rules.by_name.insert(key, rules.all.len());
            rules.all.push((rule.clone(), false));
        }
        Ok(rules)
    }

    /// Whether there is a rule for exactly this.
    pub(crate) fn has(&self, name: &str) -> bool {
        !self.all.is_empty() && self.by_name.contains_key(&self.key(name))
    }

    /// What exactly this stands for. Its rule has then been of use.
    pub(crate) fn apply(&mut self, name: &str) -> Option<Target> {
        let index = *(!self.all.is_empty()).then(|| self.by_name.get(&self.key(name)))??;
        let (rule, is_used) = &mut self.all[index];
        *is_used = true;
        Some(rule.to.clone())
    }

    /// Whether a rule gives an event of this name, with any argument.
    pub(crate) fn gives(&self, name: &str) -> bool {
        let base = name.split('(').next().unwrap_or(name);
        self.all.iter().any(|(rule, _)| {
            matches!(rule.to, Target::Event(event) if event.base().name().eq_ignore_ascii_case(base))
        })
    }

    /// Whether a rule begins with `name` and goes on.
    pub(crate) fn opens_a_rule(&self, name: &str) -> bool {
        !self.openings.is_empty() && self.openings.contains_key(&self.key(name))
    }

    /// The events that the rules give a name, alone or with any value.
    pub(crate) fn events_of(&self, name: &str) -> impl Iterator<Item = EventName> {
        let key = self.key(name);
        let rules = self.openings.get(&key).into_iter().flatten().chain(self.by_name.get(&key));
        rules.filter_map(|&index| match self.all[index].0.to {
            Target::Event(event) => Some(event),
            _ => None,
        })
    }

    /// The old sides of the user's rules, each with whether a row has met it.
    pub(crate) fn uses(&self) -> impl Iterator<Item = (&str, bool)> {
        let own = self.all.iter().filter(|(rule, _)| !rule.is_from_layout);
        own.map(|(rule, is_used)| (rule.from.as_str(), *is_used))
    }

    /// What parts a name from its value does not count.
    fn key(&self, name: &str) -> String {
        let words = name.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '|'));
        let key = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        let key = if key.is_empty() { name.to_owned() } else { key };
        if self.match_case { key } else { kennel_ir::folded(&key) }
    }
}
