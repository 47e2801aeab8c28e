//! `kennel match`, on the files that come with the call.

use kennel_matching::{Options, Study, unwatched};
use kennel_session::RunSpec;
use serde::{Deserialize, Serialize};

use crate::failure::Result;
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

pub(crate) fn explain(Sheets { mut spec, files, flags }: Sheets) -> Result<Explanation> {
    let (mut options, mut own_flags) = (Options::default(), Vec::new());
    for (name, value) in flags {
        let text = value.as_deref().unwrap_or_default();
        match Options::FLAGS.into_iter().find(|&known| known == name) {
            Some(name) => {
                options.set(name, text)?;
                own_flags.push((name, value));
            }
            None => spec.set(&name, text)?,
        }
    }
    let study = Study::open(&spec, &files.in_memory(), options)?;
    let verdict = kennel_matching::explain(&study, &mut unwatched);
    Ok(Explanation {
        passes: verdict.passes(),
        lines: verdict.lines(),
        warnings: study.warnings().to_string(),
        command: spec.command("match", &own_flags),
    })
}
