//! The conversation with a client, from `initialize` to `exit`.

use std::error::Error;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::thread;

use kennel_pack::Options;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    self, DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
    Exit, LogMessage, Notification as _,
};
use lsp_types::request::{RegisterCapability, Request as _, Shutdown};
use lsp_types::{
    DidChangeWatchedFilesRegistrationOptions, FileSystemWatcher, GlobPattern, InitializeParams,
    InitializeResult, LogMessageParams, MessageType, Registration, RegistrationParams, ServerInfo,
    Uri,
};

use crate::checker::{Change, Checker, Published};
use crate::lines::Encoding;
use crate::workspace::{OpenFile, Workspace};
use crate::{requests, uri};

type Stopped = Box<dyn Error>;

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
    let params: InitializeParams = serde_json::from_value(params)?;
    let client = params.capabilities;
    let offered = client.general.and_then(|general| general.position_encodings);
    let chosen = offered.into_iter().flatten().find(|kind| Encoding::named(kind).is_some());
    let encoding = chosen.as_ref().and_then(Encoding::named).unwrap_or_default();
    let (name, version) = ("kennel".to_owned(), Some(env!("CARGO_PKG_VERSION").to_owned()));
    let result = InitializeResult {
        capabilities: requests::capabilities(chosen),
        server_info: Some(ServerInfo { name, version }),
    };
    connection.initialize_finish(id, serde_json::to_value(result)?)?;

    let watching = client.workspace.and_then(|workspace| workspace.did_change_watched_files);
    if watching.is_some_and(|watching| watching.dynamic_registration == Some(true)) {
        connection.sender.send(watch_files()?.into())?;
    }
    let folders = params.workspace_folders.into_iter().flatten().map(|folder| folder.uri);
    #[expect(deprecated, reason = "some clients give only the root")]
    let folders = folders.chain(params.root_uri);
    let mut folders = Vec::from_iter(folders.map(|folder| uri::to_path(&folder)));
    folders.dedup();
    Ok((Workspace { encoding, ..Workspace::default() }, folders))
}

/// Asks to be told when another program changes a pack.
fn watch_files() -> serde_json::Result<Request> {
    let watcher = |glob: &str| FileSystemWatcher {
        glob_pattern: GlobPattern::String(glob.to_owned()),
        kind: None,
    };
    let watchers = ["**/*.toml", "**/[bB]_*"].map(watcher).into();
    let registration = Registration {
        id: "packs".to_owned(),
        method: DidChangeWatchedFiles::METHOD.to_owned(),
        register_options: Some(serde_json::to_value(DidChangeWatchedFilesRegistrationOptions {
            watchers,
        })?),
    };
    let params = RegistrationParams { registrations: vec![registration] };
    Ok(Request::new("watch".to_owned().into(), RegisterCapability::METHOD.to_owned(), params))
}

/// A client that has gone is noticed by whoever reads from it.
pub(crate) fn notify<N: notification::Notification>(connection: &Connection, params: N::Params) {
    let _ = connection.sender.send(Notification::new(N::METHOD.to_owned(), params).into());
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
                Message::Request(request) => {
                    let response = match is_shut_down {
                        true => Response::new_err(
                            request.id,
                            ErrorCode::InvalidRequest as i32,
                            "the server is shut down".to_owned(),
                        ),
                        false => {
                            is_shut_down = request.method == Shutdown::METHOD;
                            self.respond(request)
                        }
                    };
                    connection.sender.send(response.into())?;
                }
                Message::Notification(told) if told.method == Exit::METHOD && !is_shut_down => {
                    return Err("the client sent `exit` before `shutdown`".into());
                }
                Message::Notification(Notification { method, params }) => {
                    if let Err(cause) = self.follow(&method, params) {
                        let message = format!("{method} was not understood: {cause}");
                        notify::<LogMessage>(
                            connection,
                            LogMessageParams { typ: MessageType::ERROR, message },
                        );
                    }
                }
                Message::Response(_) => {}
            }
        }
        Ok(())
    }

    fn respond(&self, Request { id, method, params }: Request) -> Response {
        let answer = panic::catch_unwind(AssertUnwindSafe(|| self.answer(&method, params)));
        match answer.unwrap_or_else(|_| {
            Err((ErrorCode::InternalError, format!("a bug in kennel stopped {method}")))
        }) {
            Ok(result) => Response { id, response_result: Ok(result) },
            Err((code, message)) => Response::new_err(id, code as i32, message),
        }
    }

    fn follow(&mut self, method: &str, params: serde_json::Value) -> serde_json::Result<()> {
        fn read<N: notification::Notification>(
            params: serde_json::Value,
        ) -> serde_json::Result<N::Params> {
            serde_json::from_value(params)
        }
        match method {
            DidOpenTextDocument::METHOD => {
                let file = read::<DidOpenTextDocument>(params)?.text_document;
                self.set_text(file.uri, file.version, file.text);
            }
            DidChangeTextDocument::METHOD => {
                let mut params = read::<DidChangeTextDocument>(params)?;
                if let Some(whole) = params.content_changes.pop() {
                    self.set_text(
                        params.text_document.uri,
                        params.text_document.version,
                        whole.text,
                    );
                }
            }
            DidCloseTextDocument::METHOD => {
                let path = uri::to_path(&read::<DidCloseTextDocument>(params)?.text_document.uri);
                self.workspace.open.remove(&path);
                self.check(path);
            }
            DidChangeWatchedFiles::METHOD => {
                for change in read::<DidChangeWatchedFiles>(params)?.changes {
                    self.check(uri::to_path(&change.uri));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn set_text(&mut self, uri: Uri, version: i32, text: String) {
        let (path, text) = (uri::to_path(&uri), text.into_bytes().into());
        self.workspace.open.insert(path.clone(), OpenFile { uri, version, text });
        self.check(path);
    }

    fn check(&self, path: PathBuf) {
        // The checker ends only after the server.
        let _ = self.changes.send(Change { path, workspace: self.workspace.clone() });
    }
}
