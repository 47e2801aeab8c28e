use std::cmp::Reverse;

use foldhash::{HashMap, HashMapExt, HashSet};
use indexmap::IndexMap;
use kennel_ir::{Action, ActionSpec, NamePattern, Symbol, Table, Vocabulary};
use kennel_text::{Diagnostic, Diagnostics, Severity, Source};

use super::manifest::{ActionEntry, Manifest};
use super::words::Words;

/// The manifest's `[actions]`, ready to say which of its lines speak of an action.
#[derive(Debug)]
pub(super) struct ActionIndex {
    /// Places in `[actions]`, by the last of [`NamePattern::keys_of`].
    exact: HashMap<String, Vec<usize>>,
    /// From the shortest pattern to the longest, which is the order of rank.
    patterns: Vec<(NamePattern, usize)>,
    /// Places in `patterns`, each under one piece of text that all its matches hold. So a name is
    /// tried on few patterns, however many there are.
    by_piece: HashMap<Box<[u8]>, Vec<usize>>,
    /// The actions that `[counters]` names, each after its counter.
    counted: Vec<(Symbol, NamePattern)>,
    /// By place in `[actions]`: the part of each line that the user wrote.
    asked: Vec<Option<ActionEntry>>,
}

/// What kind of file plays an action.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Player {
    /// One of ours, or an edited copy, for which the built-in catalogue was written.
    Builtin,
    /// One of the user's. Our catalogue could only guess from its actions' names, so it says nothing.
    Dump,
}

/// The longest of those pieces, in bytes.
const PIECE: usize = 6;

pub(super) fn is_pattern(key: &str) -> bool {
    NamePattern::new(key).is_wildcard()
}

impl ActionIndex {
    /// `asked` are the lines that the user wrote.
    pub(super) fn new(
        manifest: &Manifest,
        asked: &IndexMap<String, ActionEntry>,
        words: &Words,
    ) -> Self {
        let (mut exact, mut patterns) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for (place, key) in manifest.actions.keys().enumerate() {
            let pattern = NamePattern::new(key);
            if let Some(whole) = NamePattern::keys_of(key).pop() {
                exact.entry(whole).or_default().push(place);
            }
            if pattern.is_wildcard() {
                patterns.push((pattern, place));
            }
        }
        patterns.sort_unstable_by_key(|(pattern, place)| (pattern.length(), *place));
        let mut holders = HashMap::<_, usize>::new();
        let all = patterns.iter().flat_map(|(pattern, _)| pieces(pattern));
        all.for_each(|piece| *holders.entry(piece).or_default() += 1);
        let mut by_piece = HashMap::<_, Vec<_>>::new();
        for (rank, (pattern, _)) in patterns.iter().enumerate() {
            let rarest = pieces(pattern).min_by_key(|piece| (holders[piece], Reverse(piece.len())));
            by_piece.entry(rarest.unwrap_or_default()).or_default().push(rank);
        }
        // Laying one manifest over another keeps the first spelling of a key.
        let folded =
            HashMap::from_iter(asked.iter().map(|(key, entry)| (key.to_lowercase(), entry)));
        let own =
            |key: &String| asked.get(key).or_else(|| folded.get(&key.to_lowercase()).copied());
        let asked = manifest.actions.keys().map(|key| own(key).cloned()).collect();
        Self { exact, patterns, by_piece, counted: words.counted_actions.clone(), asked }
    }

    /// The places of the lines about an action, from the lowest rank to the highest.
    pub(super) fn lines(&self, action: Action) -> Vec<usize> {
        let keys = NamePattern::keys_of(action.name());
        let whole = keys.last().map_or(&[][..], String::as_bytes);
        let held = (1..=PIECE).flat_map(|length| whole.windows(length)).chain([&[][..]]);
        let ranks = held.filter_map(|piece| self.by_piece.get(piece)).flatten();
        let mut ranks = Vec::from_iter(ranks.copied());
        ranks.sort_unstable();
        ranks.dedup();
        let patterns = (ranks.into_iter().map(|rank| &self.patterns[rank]))
            .filter(|(pattern, _)| keys.iter().any(|key| pattern.matches_key(key)));
        let exact = keys.iter().filter_map(|key| self.exact.get(key)).flatten().copied();
        patterns.map(|&(_, place)| place).chain(exact).collect()
    }

    /// Warns of each action of these files that no line speaks of, if it `is_slip`.
    pub(super) fn warn_of_unlisted<'a>(
        &self,
        manifest: &Manifest,
        files: impl Iterator<Item = (&'a Source, &'a Table)>,
        is_slip: impl Fn(Action) -> bool,
        warnings: &mut Diagnostics,
    ) {
        // A pet may do without a catalogue.
        if manifest.actions.is_empty() {
            return;
        }
        let mut seen = HashSet::default();
        for (source, arc) in
            files.flat_map(|(source, table)| table.arcs().map(move |arc| (source, arc)))
        {
            for action in arc.actions().filter(|&action| seen.insert(action)) {
                if self.lines(action).is_empty() && is_slip(action) {
                    warnings.push_with(Severity::Warning, || {
                        let message = format!("unknown action `{action}`: the catalogue lacks it");
                        Diagnostic::warning(message)
                            .at(source, source.word_in(arc.span, action.name()))
                            .hint("it gets the defaults; list it under [actions]")
                            .suggest(action.name(), manifest.actions.keys().map(String::as_str))
                    });
                }
            }
        }
    }

    pub(super) fn spec(
        &self,
        manifest: &Manifest,
        vocabulary: &Vocabulary,
        action: Action,
        player: Player,
    ) -> ActionSpec {
        let mut spec = ActionSpec::plain(manifest.timers.action_ticks.ticks());
        for line in self.lines(action) {
            let entry = match player {
                Player::Builtin => Some(&manifest.actions[line]),
                Player::Dump => self.asked[line].as_ref(),
            };
            entry.into_iter().for_each(|entry| apply(entry, vocabulary, &mut spec));
        }
        let counted = self.counted.iter().filter(|(_, pattern)| pattern.matches(action.name()));
        spec.counters.extend(counted.filter_map(|&(counter, _)| vocabulary.number_id(counter)));
        spec.counters.sort_unstable();
        spec.counters.dedup();
        spec
    }
}

fn pieces(pattern: &NamePattern) -> impl Iterator<Item = Box<[u8]>> {
    let windows = |text: String| {
        Vec::from_iter(text.as_bytes().windows(text.len().min(PIECE)).map(Box::from))
    };
    pattern.fixed_parts().into_iter().flat_map(windows)
}

fn apply(entry: &ActionEntry, vocabulary: &Vocabulary, spec: &mut ActionSpec) {
    if let Some(length) = entry.ticks {
        (spec.ticks, spec.most_ticks) =
            (length.least.ticks(), length.most.map(|most| most.ticks()));
    }
    spec.body = entry.body.unwrap_or(spec.body);
    spec.posture = entry.posture.or(spec.posture);
    spec.ends = entry.ends.or(spec.ends);
    spec.mode = entry.mode.or(spec.mode);
    spec.raises = entry.raises.or(spec.raises);
    spec.host_timeout = entry.host_timeout.map(|delay| delay.ticks()).or(spec.host_timeout);
    if let Some(mood) = &entry.mood {
        spec.mood = mood.by_id(vocabulary);
    }
    if let Some(counters) = &entry.counters {
        spec.counters = counters.iter().filter_map(|name| vocabulary.find_number(name)).collect();
    }
    if let Some(data) = &entry.data {
        spec.data = Some(data.0.clone());
    }
    if let Some(tags) = &entry.tags {
        spec.tags.clone_from(tags);
    }
}
