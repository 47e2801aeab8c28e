//! `save`: the run up to the present position, as a log or as a scenario.

use std::io::Read;
use std::path::{Path, PathBuf};

use kennel_dog::Files;
use kennel_ir::{Tick, TimedEvent};
use kennel_pack::file_name::has_extension;
use kennel_session::RunSpec;
use kennel_session::history::{Change, History};
use kennel_testing::{Scenario, record};
use kennel_text::{Diagnostic, Source, counted};
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::origin::Origin;
use crate::{Effect, Error, Reply};

/// How a file begins that `save` may replace.
const MARK: &str = "# Saved by kennel step";
const WITH_SEED: &str = ", with seed ";
/// Ends the first line, so that a later session can tell whether the file was edited.
const CHECKSUM: &str = " Checksum ";

/// A file's text, and a warning if it does not repeat the run.
type Saved = (String, Option<Diagnostic>);

#[derive(Serialize)]
#[serde(tag = "type", rename = "saved")]
struct SavedRecord<'a> {
    path: String,
    tick: Tick,
    events: u64,
    warning: Option<&'a str>,
}

pub(crate) fn save(
    history: &History,
    origin: &Origin,
    files: &dyn Files,
    path: Option<PathBuf>,
) -> Result<Reply, Error> {
    let loses_nothing = || log(history).1.is_none();
    let path = path
        .unwrap_or_else(|| unused_name(files, if loses_nothing() { "log" } else { "scenario" }));
    let needs_backup = check_target(&path, origin, files)?;
    let (text, warning) = if has_extension(&path, "scenario") {
        scenario(history, origin, files, &path)?
    } else {
        log(history)
    };
    let (events, tick, name) = (history.dog().events(), history.dog().now(), path.display());
    let message = warning.as_ref().map(Diagnostic::message);
    let record = SavedRecord { path: name.to_string(), tick, events, warning: message };
    let events = counted(events as usize, "event");
    let reply = Reply::new(record)
        .with_warning(warning)
        .with_line(format_args!("Saved {events}, up to tick {}, in {name}.", tick.0));
    Ok(Reply { effect: Effect::Write { path, text: with_checksum(&text), needs_backup }, ..reply })
}

/// The seed that a log was played with, if `save` wrote it.
pub fn seed_of_log(bytes: &[u8]) -> Option<u64> {
    let rest = bytes.strip_prefix(MARK.as_bytes())?.strip_prefix(WITH_SEED.as_bytes())?;
    str::from_utf8(rest.split(|&byte| byte == b'.').next()?).ok()?.parse().ok()
}

fn unused_name(files: &dyn Files, extension: &str) -> PathBuf {
    let numbered = (2..).map(|number| PathBuf::from(format!("session-{number}.{extension}")));
    let mut names = std::iter::once(format!("session.{extension}").into()).chain(numbered);
    names.find(|name| files.kind(name).is_none()).unwrap_or_default()
}

fn with_checksum(text: &str) -> String {
    text.replacen('\n', &format!("{CHECKSUM}{:08x}.\n", xxh3_64(text.as_bytes()) as u32), 1)
}

/// Refuses to replace anything but what `save` wrote. Returns whether to keep a backup, which is
/// for a file from before there were checksums.
fn check_target(path: &Path, origin: &Origin, files: &dyn Files) -> Result<bool, Diagnostic> {
    let refuse = |why: &str| {
        Err(Diagnostic::error(format!("{} {why}", path.display())).hint("save under another name"))
    };
    if path == "-" {
        return refuse("is no file, and `save` writes only to one");
    } else if !files.is_file(path) {
        return Ok(false);
    } else if origin.includes(files, path) {
        return refuse("is an input, and would be overwritten");
    }
    let mut bytes = Vec::new();
    let read = files.peek(path).and_then(|mut file| {
        file.by_ref().take(MARK.len() as u64).read_to_end(&mut bytes)?;
        if bytes == MARK.as_bytes() { file.read_to_end(&mut bytes) } else { Ok(0) }
    });
    if read.is_ok() && bytes.is_empty() {
        return Ok(false);
    }
    let is_ours = read.is_ok() && bytes.starts_with(MARK.as_bytes());
    let Some(source) = is_ours.then(|| Source::decode("", &bytes).ok()).flatten() else {
        return refuse("exists, and was not saved by the debugger");
    };
    let Some((heading, _)) = source.line(1).split_once(CHECKSUM) else { return Ok(true) };
    let unsigned = format!("{heading}{}", &source.text()[source.line(1).len()..]);
    if with_checksum(&unsigned) != source.text() {
        return refuse("has been edited since it was saved");
    }
    Ok(false)
}

fn log(history: &History) -> Saved {
    let (seed, tick) = (history.dog().engine().seed(), history.dog().now().0);
    let mut text = format!("{MARK}{WITH_SEED}{seed}.\n");
    let mut forced = 0;
    for (tick, change) in history.past() {
        match change {
            Change::Input(input) if let Some(event) = input.to_event() => {
                text += &format!("{}\n", TimedEvent { tick, event });
            }
            Change::Input(_) | Change::ForceArc(_) => forced += 1,
            Change::Unforce | Change::SkipLog(_) => {}
        }
    }
    text += &format!("{}{tick}\n", kennel_eventlog::END_MARK);
    let warning = (forced > 0).then(|| {
        let lost = counted(forced, "forced arc");
        Diagnostic::warning(format!("the log has lost {lost}, so its replay may differ"))
            .hint("`save FILE.scenario` keeps everything")
    });
    (text, warning)
}

/// Retells the run as a scenario, which expects what came of it.
fn scenario(
    history: &History,
    origin: &Origin,
    files: &dyn Files,
    path: &Path,
) -> Result<Saved, Error> {
    // The logs' events are among the steps.
    let mut spec = origin.spec.clone();
    (spec.logs, spec.reading) = Default::default();
    let moves = history.moves().ok_or_else(|| Diagnostic::error("interrupted"))?;
    let text = format!("{MARK}.\n{}", record(&spec, files, path, history.first_dog(), &moves));
    origin.check_behavior_is_a_file(files)?;
    let now = origin.spec.load(files, RunSpec::open_pack)?.dog;
    let warning = (now.repertoire().digest() != history.first_dog().repertoire().digest())
        .then(|| Diagnostic::warning("the files have changed since they were read"));
    // A run can be longer than a scenario may be.
    Scenario::parse(&Source::new(path.display().to_string(), &text)).map_err(Error::Failed)?;
    Ok((text, warning))
}
