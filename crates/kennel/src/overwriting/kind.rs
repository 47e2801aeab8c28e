//! The kinds of output, and how kennel knows its own.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use kennel_ir::{Arc, Condition, Pattern, Table};
use kennel_pack::file_name::is_dump;
use kennel_parser::{Dialect, MAX_FILE_MIB, Strictness};
use kennel_text::Source;

/// What a command writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OutputKind {
    /// A file that is kennel's own if this text is near its start.
    Marked(&'static str),
    Mermaid,
    Lcov,
    /// A dump with learned weights.
    LearnedDump,
    /// A manifest from `fit`, or one for trained dumps.
    Manifest,
    /// A behavior file from `fit --draft`.
    Draft,
    /// A log or a scenario from the debugger's `save`.
    Session,
    /// A live run's log. It cannot be made again, so even an earlier one is kept.
    Recording,
    /// The dog that a recording starts from, which is kept with it.
    RecordedDog,
}

impl OutputKind {
    pub(crate) const PAGE: Self = Self::Marked("<meta name=\"generator\" content=\"kennel ");
    pub(crate) const SIMULATED_LOG: Self = Self::Marked("# A synthetic log, for: kennel replay ");
    /// The first line of the manifest that goes with a folder of trained dumps.
    pub(crate) const COPIED_MANIFEST: &str = "# Copied by kennel, for the trained files beside it.";
    /// How a scenario from `match` or `find` begins.
    pub(crate) const FOUND_MARK: &str = "# Written by kennel ";
    pub(crate) const FOUND_SCENARIO: Self = Self::Marked(Self::FOUND_MARK);
    pub(crate) const JUNIT: Self = Self::Marked("<testsuites name=\"kennel\"");
    pub(crate) const DOT: Self =
        Self::Marked("rankdir=LR;\n    node [shape=box, style=rounded, fontname=Helvetica];\n");
    pub(crate) const SVG: Self = Self::Marked("<path d=\"M0 0L8 4L0 8z\" fill=\"#57606a\"/>");
    pub(crate) const PRISM: Self = Self::Marked(": a step is one event, matched or not.\ndtmc\n");
    pub(crate) const MAN_PAGE: Self = Self::Marked(".el .ds Aq '\n.TH kennel");

    /// Whether the file at `path` is an earlier output of this kind, which `bytes` may replace.
    /// Without them, whether it may be.
    pub(super) fn is_own_output(self, path: &Path, bytes: Option<&[u8]>) -> bool {
        match self {
            Self::Marked(mark) => start_of(path).contains(mark),
            Self::Mermaid => {
                let start = start_of(path);
                let first_node = start.strip_prefix("flowchart LR\n    s");
                let shape = first_node.map(|node| node.trim_start_matches(char::is_numeric));
                shape.is_some_and(|shape| {
                    shape.starts_with("(((\"0\")))\n") || shape.starts_with("(\"")
                })
            }
            Self::Lcov => {
                let start = start_of(path);
                let third_line = start.lines().nth(2).unwrap_or_default();
                start.starts_with("TN:\nSF:") && third_line.contains(",state_")
            }
            Self::LearnedDump => {
                let is_small = path.metadata().is_ok_and(|file| file.len() <= MAX_FILE_MIB << 20);
                let old = is_small.then(|| untrained(&fs::read(path).ok()?)).flatten();
                old.is_some() && bytes.is_none_or(|bytes| old == untrained(bytes))
            }
            Self::Session => start_of(path).starts_with("# Saved by kennel step"),
            // People go on to edit a manifest or a draft, so even an earlier one is kept.
            Self::Recording | Self::RecordedDog | Self::Manifest | Self::Draft => false,
        }
    }

    /// Whether the file at `path` holds anything that cannot be made again, once `bytes` replace it.
    pub(super) fn needs_backup(self, path: &Path, bytes: &[u8]) -> bool {
        let keeps_training = || {
            let ((_, old), (_, new)) = (parse(&fs::read(path).ok()?)?, parse(bytes)?);
            let is_kept =
                |(old, new): (&Arc, &Arc)| [old.instinct, new.weight()].contains(&old.weight());
            Some(old.triggers().eq(new.triggers()) && old.arcs().zip(new.arcs()).all(is_kept))
        };
        !self.is_own_output(path, Some(bytes))
            || (self == Self::LearnedDump && keeps_training() != Some(true))
    }

    /// What the file at `path` is, if naming it as this output can only be a slip.
    pub(super) fn never_replaces(self, path: &Path) -> Option<&'static str> {
        let (extension, start) = (path.extension().unwrap_or_default(), start_of(path));
        match extension.to_string_lossy().to_lowercase().as_str() {
            _ if start.is_empty() => None,
            it if it == "dog" || start.starts_with("# A dog, saved by kennel") => {
                (self != Self::RecordedDog).then_some("a dog")
            }
            _ if self == Self::Draft && start.starts_with(kennel_matching::Draft::MARK) => None,
            "scenario" if self != Self::Session && self != Self::FOUND_SCENARIO => {
                Some("a scenario")
            }
            "toml"
                if self == Self::Manifest
                    && [kennel_matching::Fit::MANIFEST_MARK, Self::COPIED_MANIFEST]
                        .iter()
                        .any(|mark| start.starts_with(mark)) =>
            {
                None
            }
            "toml" => Some("a manifest or an owner"),
            // With another extension, as in `b_demo.xml`, it may be named after a dump.
            "" | "txt" | "bas" if is_dump(path) && self != Self::LearnedDump => {
                Some("a behavior file")
            }
            _ => None,
        }
    }
}

fn start_of(path: &Path) -> String {
    let mut start = Vec::new();
    // What cannot be read is nobody's own.
    let _ = File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start));
    String::from_utf8_lossy(&start).into_owned()
}

fn any_dialect() -> Dialect {
    Dialect { strictness: Strictness::Lenient, takes_any_level: true, ..Dialect::default() }
}

fn parse(bytes: &[u8]) -> Option<(Source, Table)> {
    let source = Source::decode("", bytes).ok()?;
    let (table, _) = kennel_parser::parse(&source, &any_dialect());
    Some((source, table))
}

/// A dump's canonical text, with its comments and without its learned weights.
fn untrained(bytes: &[u8]) -> Option<String> {
    let (source, table) = parse(bytes)?;
    table.arcs().next()?;
    kennel_parser::format(&source, &any_dialect(), |table| {
        table.arcs_mut().for_each(|arc| arc.learned = None);
        for state in &mut table.states {
            let all = state.patterns.clone();
            state.patterns.retain(|pattern| !all.iter().any(|other| is_for_word(pattern, other)));
        }
    })
    .ok()
}

/// Whether a pattern only holds what `general`, such as `if WORD(*)`, has learned of one word.
fn is_for_word(pattern: &Pattern, general: &Pattern) -> bool {
    let arcs = |pattern: &Pattern| {
        Vec::from_iter(pattern.arcs.iter().map(|arc| (arc.instinct, arc.to_string())))
    };
    let Condition { trigger, others, guards } = &pattern.condition;
    trigger.event().is_some_and(|word| general.condition.keeps_weights_for(word))
        && !trigger.is_per_argument()
        && others.is_empty()
        && (guards, arcs(pattern)) == (&general.condition.guards, arcs(general))
}
