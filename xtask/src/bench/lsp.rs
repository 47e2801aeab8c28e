//! The language server: how long after a keystroke its problems come.

use std::fs;
use std::io::{BufReader, Write};
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use lsp_server::{Message, Notification, Request};
use lsp_types::{
    DidChangeTextDocumentParams, DidOpenTextDocumentParams, InitializeParams, InitializedParams,
    TextDocumentContentChangeEvent, TextDocumentItem, Uri, VersionedTextDocumentIdentifier,
};

use super::measure::Kennel;
use super::{latency, report};

/// Typed at the end of the file, so that most of its beginnings are errors.
const TYPED: &str = "State 99999:\n    if PAT and joy > 50 then play WAG_TAIL; goto 0\n";

pub fn run(kennel: &Kennel) -> Result<()> {
    let mut child = kennel.command("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, output) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
    let mut output = BufReader::new(output);
    let mut next = || Message::read(&mut output)?.context("the server has stopped");
    let start = Request::new(1.into(), "initialize".to_owned(), InitializeParams::default());
    Message::from(start).write(&mut input)?;
    next()?;
    Message::from(Notification::new("initialized".into(), InitializedParams {}))
        .write(&mut input)?;
    let (uri, saved) =
        ("untitled:b_1000".parse::<Uri>()?, fs::read_to_string(kennel.folder.join("b_1000"))?);
    let text_document = TextDocumentItem::new(uri.clone(), "kennel".into(), 0, saved.clone());
    let open = DidOpenTextDocumentParams { text_document };
    Message::from(Notification::new("textDocument/didOpen".into(), open)).write(&mut input)?;
    next()?;

    let mut times = Vec::new();
    for version in 1..=TYPED.len() {
        let text = format!("{saved}{}", &TYPED[..version]);
        let whole = TextDocumentContentChangeEvent { range: None, range_length: None, text };
        let text_document = VersionedTextDocumentIdentifier::new(uri.clone(), version as i32);
        let change = DidChangeTextDocumentParams { text_document, content_changes: vec![whole] };
        // Encoding is the editor's time, and not the server's.
        let mut bytes = Vec::new();
        Message::from(Notification::new("textDocument/didChange".into(), change))
            .write(&mut bytes)?;
        let start = Instant::now();
        input.write_all(&bytes)?;
        let answer = next()?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
        let is_answered =
            matches!(&answer, Message::Notification(told) if told.params["version"] == version);
        ensure!(is_answered, "keystroke {version} got {answer:?}");
    }
    drop(input);
    ensure!(child.wait()?.success(), "`kennel lsp` failed");
    report("problems after a keystroke, 1,000 states", latency(times, 1));
    Ok(())
}
