use std::collections::HashMap;

use kennel_ir::{Action, ActionSpec, Catalog, Tick};
use wildmatch::WildMatch;

use super::manifest::{ActionEntry, Manifest};

/// The manifest's `[actions]`, ready to say which of its lines speak of an action.
#[derive(Debug)]
pub(super) struct Catalogue {
    /// Places in `[actions]`, by upper-case name.
    exact: HashMap<String, Vec<usize>>,
    /// From the shortest pattern to the longest, which is the order of rank.
    patterns: Vec<(WildMatch, usize)>,
}

pub(super) fn is_pattern(key: &str) -> bool {
    key.contains(['*', '?'])
}

impl Catalogue {
    pub(super) fn new(manifest: &Manifest) -> Self {
        let (mut exact, mut patterns) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for (place, key) in manifest.actions.keys().enumerate() {
            exact.entry(key.to_uppercase()).or_default().push(place);
            if is_pattern(key) {
                patterns.push((WildMatch::new(&key.to_uppercase()), place));
            }
        }
        patterns.sort_by_key(|(pattern, _)| pattern.pattern_chars().len());
        Self { exact, patterns }
    }

    /// The places of the lines about an action, from the lowest rank to the highest.
    pub(super) fn lines(&self, action: Action) -> Vec<usize> {
        let whole = action.name().to_uppercase();
        let base = whole.split_once('(').map(|(base, _)| base);
        let names = || base.into_iter().chain([whole.as_str()]);
        let patterns = self.patterns.iter().filter(|(it, _)| names().any(|name| it.matches(name)));
        let exact = names().filter_map(|name| self.exact.get(name)).flatten().copied();
        patterns.map(|&(_, place)| place).chain(exact).collect()
    }

    pub(super) fn spec(&self, manifest: &Manifest, action: Action) -> ActionSpec {
        let mut spec = ActionSpec::plain(default_ticks(manifest));
        self.lines(action).into_iter().for_each(|line| apply(&manifest.actions[line], &mut spec));
        spec
    }

    /// What the engine needs to know of these actions.
    pub(super) fn compile(&self, manifest: &Manifest, actions: Vec<Action>) -> Catalog {
        let mut catalog = Catalog::new(ActionSpec::plain(default_ticks(manifest)));
        actions.into_iter().for_each(|action| catalog.insert(action, self.spec(manifest, action)));
        catalog
    }
}

fn default_ticks(manifest: &Manifest) -> Tick {
    manifest.timers.action_ticks.ticks()
}

fn apply(entry: &ActionEntry, spec: &mut ActionSpec) {
    spec.ticks = entry.ticks.map_or(spec.ticks, |delay| delay.ticks());
    spec.body = entry.body.unwrap_or(spec.body);
    spec.posture = entry.posture.or(spec.posture);
    spec.ends = entry.ends.or(spec.ends);
    spec.mode = entry.mode.or(spec.mode);
    spec.raises = entry.raises.or(spec.raises);
    if let Some(mood) = &entry.mood {
        spec.mood.clone_from(&mood.0);
    }
    if let Some(counters) = &entry.counters {
        spec.counters.clone_from(counters);
    }
    if let Some(tags) = &entry.tags {
        spec.tags.clone_from(tags);
    }
}
