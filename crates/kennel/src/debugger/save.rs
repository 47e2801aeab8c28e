//! `save`: the run up to the present position, as a log or as a scenario.

use std::path::{Path, PathBuf};

use kennel_dog::history::{History, Input};
use kennel_ir::TimedEvent;
use kennel_text::{Diagnostic, counted};
use serde_json::json;

use super::origin::Origin;
use super::reply::Reply;
use super::scenario;
use crate::failure::Result;
use crate::overwriting::{Destination, OutputKind};
use crate::{files, output};

/// How a file begins that `save` may replace.
pub(super) const MARK: &str = "# Saved by kennel step";

pub(super) fn save(history: &History, origin: &Origin, path: Option<PathBuf>) -> Result<Reply> {
    let path = path.unwrap_or_else(unused_name);
    let file = Destination::reserve(&path, OutputKind::Session)?;
    check_target(&path)?;
    let is_scenario = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("scenario"));
    let (text, warning) =
        if is_scenario { scenario::write(history, origin, &path)? } else { log(history) };
    file.write(text.as_bytes())?;
    let (events, tick, name) = (history.dog().events(), history.dog().now(), path.display());
    let record = json!({
        "type": "saved", "path": name.to_string(), "tick": tick, "events": events,
        "warning": warning.as_ref().map(Diagnostic::message),
    });
    warning.into_iter().for_each(|warning| output::report(&warning.into()));
    let events = counted(events as usize, "event");
    Ok(Reply::new(record)
        .with_line(format_args!("Saved {events}, up to tick {}, in {name}.", tick.0)))
}

fn unused_name() -> PathBuf {
    let numbered = (2..).map(|number| PathBuf::from(format!("session-{number}.log")));
    let mut names = std::iter::once("session.log".into()).chain(numbered);
    names.find(|name| !name.exists()).unwrap_or_default()
}

fn check_target(path: &Path) -> Result {
    let is_taken = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    let fault = if path == "-" {
        "`save` writes only to a file".to_owned()
    } else if is_taken && !files::begins_with(path, MARK) {
        format!("{} exists, and was not saved by the debugger", path.display())
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(fault).hint("save under another name").into())
}

/// The text, and a warning if it leaves something out.
fn log(history: &History) -> (String, Option<Diagnostic>) {
    let (seed, tick) = (history.dog().engine().seed(), history.dog().now().0);
    let mut text = format!("{MARK}, with seed {seed}.\n");
    let mut forced = 0;
    for (tick, input) in history.past() {
        match input {
            Input::Event(event) => text += &format!("{}\n", TimedEvent { tick, event }),
            Input::Force { .. } => forced += 1,
            _ => {}
        }
    }
    text += &format!("{}{tick}\n", kennel_eventlog::END_MARK);
    let warning = (forced > 0).then(|| {
        let lost = counted(forced, "forced arc");
        Diagnostic::warning(format!("the log has lost {lost}, so its replay may differ"))
            .hint("`save FILE.scenario` keeps forced arcs")
    });
    (text, warning)
}
