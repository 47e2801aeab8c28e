//! A headless Chromium, driven over the DevTools protocol on the loopback interface.

use std::net::{Ipv4Addr, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

const NAMES: [&str; 4] = ["chromium", "chromium-browser", "google-chrome", "chrome"];
/// Generous, for a busy machine. Nothing waits this long unless something is wrong.
const PATIENCE: Duration = Duration::from_secs(120);
const FLAGS: [&str; 10] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--disable-lcd-text",
    "--remote-debugging-port=0",
];

/// A browser with one tab.
pub struct Chromium {
    socket: WebSocket<TcpStream>,
    session: Option<Value>,
    calls: u64,
    /// What the tab has reported, oldest first.
    pub events: Vec<Value>,
    _process: Process,
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl Chromium {
    /// Starts one, with a new profile in `folder`.
    pub fn start(folder: &Path) -> Result<Self> {
        let (program, profile) = (find()?, folder.join("profile"));
        let log = folder.join("chromium.log");
        fs::create_dir_all(&profile)?;
        let mut command = Command::new(&program);
        command.args(FLAGS).arg(format!("--user-data-dir={}", profile.display()));
        // Chromium refuses to start its sandbox as root.
        command.args(is_root(&profile).then_some("--no-sandbox")).arg("about:blank");
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(fs::File::create(&log)?);
        let child =
            command.spawn().with_context(|| format!("cannot start {}", program.display()))?;
        let mut process = Process(child);
        let socket =
            connect(&mut process, &profile).with_context(|| format!("see {}", log.display()))?;

        let events = Vec::new();
        let mut browser = Self { socket, session: None, calls: 0, events, _process: process };
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}))?;
        let tab = json!({"targetId": tab["targetId"], "flatten": true});
        browser.session = Some(browser.call("Target.attachToTarget", tab)?["sessionId"].take());
        Ok(browser)
    }

    /// Calls a method of the protocol, and returns its result.
    pub fn call(&mut self, method: &str, params: Value) -> Result<Value> {
        self.calls += 1;
        let mut call = json!({"id": self.calls, "method": method, "params": params});
        if let Some(session) = &self.session {
            call["sessionId"] = session.clone();
        }
        self.socket.send(Message::text(call.to_string()))?;
        loop {
            let mut message = self.read().with_context(|| format!("no answer to {method}"))?;
            if message["id"] == self.calls {
                ensure!(message["error"].is_null(), "{method}: {}", message["error"]);
                return Ok(message["result"].take());
            }
            self.events.push(message);
        }
    }

    /// Returns once [`events`](Self::events) holds one of this name.
    pub fn wait_for(&mut self, event: &str) -> Result<()> {
        while !self.events.iter().any(|it| it["method"] == event) {
            let message = self.read().with_context(|| format!("no {event}"))?;
            self.events.push(message);
        }
        Ok(())
    }

    fn read(&mut self) -> Result<Value> {
        Ok(serde_json::from_str(self.socket.read()?.to_text()?)?)
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // Asked nicely, it takes its helper processes with it. It may not live to answer.
        self.session = None;
        let _ = self.call("Browser.close", json!({}));
    }
}

fn find() -> Result<PathBuf> {
    if let Some(program) = env::var_os("CHROMIUM") {
        return Ok(program.into());
    }
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let names = NAMES.map(|name| format!("{name}{}", env::consts::EXE_SUFFIX));
    let mut paths = names.iter().flat_map(|name| folders.iter().map(move |it| it.join(name)));
    paths.find(|path| path.is_file()).context("no chromium on PATH: install it, or set CHROMIUM")
}

/// Goes by the owner of a folder that we have just made.
#[cfg(unix)]
fn is_root(ours: &Path) -> bool {
    fs::metadata(ours).is_ok_and(|it| std::os::unix::fs::MetadataExt::uid(&it) == 0)
}

#[cfg(not(unix))]
fn is_root(_: &Path) -> bool {
    false
}

/// Waits for the browser to write down the port that it has chosen.
fn connect(process: &mut Process, profile: &Path) -> Result<WebSocket<TcpStream>> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Some(status) = process.0.try_wait()? {
            bail!("the browser ended: {status}");
        }
        let address = fs::read_to_string(profile.join("DevToolsActivePort")).unwrap_or_default();
        if let Some((port, path)) = address.split_once('\n') {
            let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port.trim().parse()?))?;
            stream.set_read_timeout(Some(PATIENCE))?;
            return Ok(
                tungstenite::client(format!("ws://{}{path}", stream.peer_addr()?), stream)?.0
            );
        }
        thread::sleep(Duration::from_millis(50));
    }
    bail!("the browser did not start in {PATIENCE:?}")
}
