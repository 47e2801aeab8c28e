//! `kennel match`, on the files that come with the call.

use kennel_matching::{Options, Study, Timing, unwatched};
use kennel_session::RunSpec;
use serde::{Deserialize, Serialize};

use crate::failure::{Failure, Result};
use crate::files::FileMap;
use crate::flags::Flag;

page_types! {
    /// The sheets are the logs of `spec`.
    #[derive(Deserialize)]
    pub(crate) struct Sheets {
        spec: RunSpec,
        files: FileMap,
        /// Any flags of the command.
        flags: Vec<Flag>,
    }

    #[derive(Serialize)]
    pub(crate) struct Explanation {
        passes: bool,
        /// What the command prints.
        lines: Vec<String>,
        warnings: String,
        /// The command that gives the same answer.
        command: String,
    }
}

/// The flags that say how to match. The others say what runs, and how the sheets are read.
const MATCH_FLAGS: [&str; 1] = ["timing"];

pub(crate) fn explain(Sheets { mut spec, files, flags }: Sheets) -> Result<Explanation> {
    let (mut options, mut own_flags) = (Options::default(), Vec::new());
    for (name, value) in flags {
        let text = value.as_deref().unwrap_or_default();
        match MATCH_FLAGS.into_iter().find(|&known| known == name) {
            Some(name) => {
                options.timing = if text == "order" { Timing::Order } else { Timing::Clock };
                own_flags.push((name, value));
            }
            None => spec.set(&name, text).map_err(Failure::new)?,
        }
    }
    let study = Study::open(&spec, &files.in_memory(), options).map_err(Failure::new)?;
    let verdict = kennel_matching::explain(&study, &mut unwatched).map_err(Failure::new)?;
    let heading = if verdict.consistent { "Consistent." } else { "Impossible." };
    Ok(Explanation {
        passes: verdict.consistent,
        lines: vec![heading.to_owned()],
        warnings: study.warnings().to_string(),
        command: spec.command("match", &own_flags),
    })
}
