use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

/// A scratch folder to run `kennel` in.
pub(crate) struct Sandbox(tempfile::TempDir);

/// What a run printed, and how it ended.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

/// A path below the top of the checkout.
pub(crate) fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    /// Copies a folder of the checkout, to the same path.
    pub(crate) fn copy(&self, folder: &str) -> &Self {
        for file in kennel_pack::Files::files_below(&kennel_pack::Disk, &project(folder)).unwrap() {
            let name = file.strip_prefix(project("")).unwrap();
            self.write(name.to_str().unwrap(), fs::read(&file).unwrap());
        }
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary with these arguments, which are split at white space.
    pub(crate) fn command(&self, arguments: &str) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_kennel"));
        command.current_dir(self.0.path()).env_remove("RUST_LOG").env_remove("CLICOLOR_FORCE");
        command.args(arguments.split_whitespace());
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Ran {
        self.pipe(arguments, "")
    }

    pub(crate) fn pipe(&self, arguments: &str, stdin: impl Into<Vec<u8>>) -> Ran {
        self.pipe_words(&Vec::from_iter(arguments.split_whitespace()), stdin)
    }

    pub(crate) fn pipe_words(&self, words: &[&str], stdin: impl Into<Vec<u8>>) -> Ran {
        let mut command = assert_cmd::Command::from_std(self.command(""));
        let output = command.args(words).write_stdin(stdin).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// The records of a run with `--format json` that must succeed.
    #[track_caller]
    pub(crate) fn records(&self, arguments: &str) -> Vec<Value> {
        self.run(&format!("{arguments} --format json")).exits(0).records()
    }

    /// The last of [`records`](Self::records): the result, or the `end` of a trace.
    #[track_caller]
    pub(crate) fn json(&self, arguments: &str) -> Value {
        self.records(arguments).pop().unwrap()
    }
}

impl Ran {
    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Standard output holds `text`.
    #[track_caller]
    pub(crate) fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in:\n{}", self.stdout);
        self
    }

    /// Standard error holds `text`.
    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in:\n{}", self.stderr);
        self
    }

    pub(crate) fn records(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
