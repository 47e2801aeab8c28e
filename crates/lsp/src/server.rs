//! The conversation with a client, from `initialize` to `exit`.

use std::error::Error;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::thread;

use kennel_pack::Options;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use crate::checker::{Change, Checker, Published};
use crate::json::{Refusal, notify, param, without_nulls};
use crate::lines::Encoding;
use crate::workspace::{OpenFile, Workspace};
use crate::{requests, uri};

type Stopped = Box<dyn Error>;

const FILES_CHANGED: &str = "workspace/didChangeWatchedFiles";

/// Serves the client on standard input and output, until it leaves. Files are checked with `options`.
pub fn serve(options: &Options) -> Result<(), Stopped> {
    let (connection, threads) = Connection::stdio();
    let served = converse(&connection, options);
    drop(connection);
    // After a failure the reader may wait for input for ever.
    served?;
    Ok(threads.join()?)
}

fn converse(connection: &Connection, options: &Options) -> Result<(), Stopped> {
    let (workspace, folders) = initialize(connection)?;
    let published = &Published::default();
    let (changes, to_check) = mpsc::channel();
    thread::scope(|scope| {
        scope.spawn(move || Checker::new(connection, options, published).run(&to_check));
        Server { connection, options, published, workspace, folders, changes }.run()
    })
}

fn initialize(connection: &Connection) -> Result<(Workspace, Vec<PathBuf>), Stopped> {
    let (id, params) = connection.initialize_start()?;
    let client = &params["capabilities"];
    let offered = client["general"]["positionEncodings"].as_array().into_iter().flatten();
    let chosen = offered.filter_map(Value::as_str).find(|name| Encoding::named(name).is_some());
    let encoding = chosen.and_then(Encoding::named).unwrap_or_default();
    let result = json!({
        "capabilities": without_nulls(requests::capabilities(chosen)),
        "serverInfo": { "name": "kennel", "version": env!("CARGO_PKG_VERSION") },
    });
    connection.initialize_finish(id, result)?;

    if client["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true {
        connection.sender.send(watch_files().into())?;
    }
    // Some clients give only the root.
    let folders = params["workspaceFolders"].as_array().into_iter().flatten();
    let folders = folders.map(|folder| &folder["uri"]).chain([&params["rootUri"]]);
    let mut folders = Vec::from_iter(folders.filter_map(Value::as_str).map(uri::to_path));
    folders.dedup();
    Ok((Workspace { encoding, ..Workspace::default() }, folders))
}

/// Asks to be told when another program changes a pack.
fn watch_files() -> Request {
    let options =
        json!({ "watchers": [{ "globPattern": "**/*.toml" }, { "globPattern": "**/[bB]_*" }] });
    let registration =
        json!({ "id": "packs", "method": FILES_CHANGED, "registerOptions": options });
    let params = json!({ "registrations": [registration] });
    Request { id: "watch".to_owned().into(), method: "client/registerCapability".into(), params }
}

pub(crate) struct Server<'a> {
    connection: &'a Connection,
    changes: Sender<Change>,
    pub(crate) options: &'a Options,
    pub(crate) published: &'a Published,
    pub(crate) workspace: Workspace,
    /// The folders that the client has open.
    pub(crate) folders: Vec<PathBuf>,
}

impl Server<'_> {
    fn run(mut self) -> Result<(), Stopped> {
        let (connection, mut is_shut_down) = (self.connection, false);
        for message in &connection.receiver {
            match message {
                Message::Request(Request { id, method, params }) => {
                    let answer = match is_shut_down {
                        true => Err((ErrorCode::InvalidRequest, "the server is shut down".into())),
                        false => self.answer_without_panic(&method, &params),
                    };
                    is_shut_down |= method == "shutdown";
                    let response = match answer {
                        Ok(result) => Response { id, response_result: Ok(result) },
                        Err((code, message)) => Response::new_err(id, code as i32, message),
                    };
                    connection.sender.send(response.into())?;
                }
                Message::Notification(told) if told.method == "exit" && !is_shut_down => {
                    return Err("the client sent `exit` before `shutdown`".into());
                }
                Message::Notification(Notification { method, params }) => {
                    if let Err((_, cause)) = self.follow(&method, &params) {
                        let message = format!("{method} was not understood: {cause}");
                        notify(
                            connection,
                            "window/logMessage",
                            json!({ "type": 1, "message": message }),
                        );
                    }
                }
                Message::Response(_) => {}
            }
        }
        Ok(())
    }

    fn answer_without_panic(&self, method: &str, params: &Value) -> Result<Value, Refusal> {
        let bug = |_| (ErrorCode::InternalError, format!("a bug in kennel stopped {method}"));
        panic::catch_unwind(AssertUnwindSafe(|| self.answer(method, params))).map_err(bug)?
    }

    fn follow(&mut self, method: &str, params: &Value) -> Result<(), Refusal> {
        match method {
            "textDocument/didOpen" => {
                self.set_text(params, param(params, "/textDocument/text")?)?
            }
            "textDocument/didChange" => {
                if let Some(whole) = params["contentChanges"].as_array().and_then(|all| all.last())
                {
                    self.set_text(params, param(whole, "/text")?)?;
                }
            }
            "textDocument/didClose" => {
                let path = uri::to_path(param(params, "/textDocument/uri")?);
                self.workspace.open.remove(&path);
                self.check(path);
            }
            FILES_CHANGED => {
                for change in params["changes"].as_array().into_iter().flatten() {
                    self.check(uri::to_path(param(change, "/uri")?));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn set_text(&mut self, params: &Value, text: &str) -> Result<(), Refusal> {
        let uri: String = param(params, "/textDocument/uri")?;
        let (path, version) = (uri::to_path(&uri), param(params, "/textDocument/version")?);
        self.workspace
            .open
            .insert(path.clone(), OpenFile { uri, version, text: text.as_bytes().into() });
        self.check(path);
        Ok(())
    }

    fn check(&self, path: PathBuf) {
        // The checker ends only after the server.
        let _ = self.changes.send(Change { path, workspace: self.workspace.clone() });
    }
}
