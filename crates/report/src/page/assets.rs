//! The style sheets and scripts, which are built into the program and copied into every page.

macro_rules! joined {
    ($($file:literal),+) => {
        concat!($(include_str!(concat!("../../assets/", $file))),+)
    };
}

pub(super) const STYLE: &str = joined!("page.css", "player.css", "graph.css", "growth.css");

/// For every page.
pub(super) const THEME_SCRIPT: &str = joined!("theme.js");

/// For a run. The files share one scope, and each uses only those before it.
pub(super) const RUN_SCRIPT: &str = joined!(
    "util.js",
    "record.js",
    "scale.js",
    "cursor.js",
    "transport.js",
    "painter.js",
    "timeline.js",
    "steps.js",
    "viewport.js",
    "neighborhood.js",
    "graph.js",
    "source.js",
    "explorer.js",
    "search.js",
    "plays.js",
    "curves.js",
    "main.js"
);

pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");
