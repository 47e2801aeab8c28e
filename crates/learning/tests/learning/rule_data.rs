//! The rules are data: edits take effect, and faults are reported with their keys.

use kennel_behaviors::aibo;
use kennel_learning::{GrowthManifest, GrowthRules};

use crate::puppy::RULES_TEXT;

fn edited(old: &str, new: &str) -> Result<GrowthRules, String> {
    assert!(RULES_TEXT.contains(old), "{old}");
    let manifest: GrowthManifest = toml::from_str(&RULES_TEXT.replacen(old, new, 1))
        .map_err(|error| error.message().to_owned())?;
    GrowthRules::new(&manifest, aibo()).map_err(|problems| problems[0].to_string())
}

#[test]
fn faults_are_reported_with_their_place() {
    for (old, new, expected) in [
        ("\"G_BALL > 0\"", "\"G_BAL > 0\"", "rules.baby.becomes.rumble-child: `g_bal` is not one"),
        ("\"G_BALL > 0\"", "\"G_BALL\"", "`G_BALL` is not a term"),
        ("\"G_BALL > 0\"", "\"G_BALL > nan\"", "`nan` is not a number"),
        (
            "\"G_BALL > 0\"",
            "\"variety > 0\"",
            "rules.baby.becomes.rumble-child: only a dog that grows by",
        ),
        (
            "otherwise = \"lazy-child\"",
            "otherwise = \"lazy-cat\"",
            "rules.baby.otherwise: `lazy-cat` is not",
        ),
        ("[rules.baby]", "[rules.babe]", "rules.babe: `babe` is no stage or personality"),
        ("[rules.baby]", "[rules.adult]", "rules.baby: a rule is needed here"),
        (
            "without.ers-111b",
            "without.ers-112",
            "rules.baby.without.ers-112: `ers-112` is not one of the models",
        ),
        (
            "default_model = \"ers-111a\"",
            "default_model = \"x\"",
            "growth.default_model: `x` is not",
        ),
        (
            "ignored_percent = 25",
            "ignored_percent = 101",
            "growth.ignored_percent: expected a percentage",
        ),
        ("\"SCMD_*\"", "\"WHISTLE\"", "growth.interactions: unknown event `WHISTLE`"),
        (
            "quality_ticks = 100_000",
            "days = 3",
            "stages.newborn.limit: this stage needs a limit with `quality_ticks`",
        ),
        (
            "[\"newborn\", \"baby\",",
            "[\"egg\", \"baby\",",
            "models.ers-110.stages: there is no [stages.egg]",
        ),
        (
            "[\"newborn\", \"baby\",",
            "[\"baby\", \"baby\",",
            "models.ers-110.stages: these stages have `baby` twice",
        ),
        (
            "personalities = [\"baby\"]",
            "personalities = []",
            "stages.baby.personalities: a stage needs",
        ),
    ] {
        let error = edited(old, new).unwrap_err();
        assert!(error.starts_with(expected), "{error}");
    }
}
