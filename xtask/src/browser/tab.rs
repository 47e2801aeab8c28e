//! What a person can do with a page: open it, look, click and type.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::chromium::Chromium;

/// Resolves when what has been asked for is painted.
const PAINTED: &str = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))";
/// Expressions can use these.
const HELPERS: &str = "const one = selector => document.querySelector(selector), \
    all = selector => [...document.querySelectorAll(selector)];";
const SHIFT: u8 = 8;

#[derive(Clone, Copy)]
pub struct Screen {
    pub name: &'static str,
    pub size: [u32; 2],
    pub scheme: &'static str,
}

pub const LIGHT: Screen = Screen { name: "light", size: [1280, 976], scheme: "light" };
pub const DARK: Screen = Screen { name: "dark", scheme: "dark", ..LIGHT };
pub const PHONE: Screen = Screen { name: "phone", size: [360, 740], scheme: "light" };

pub struct Tab(Chromium);

impl Tab {
    pub fn new(folder: &Path) -> Result<Self> {
        let mut browser = Chromium::start(folder)?;
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}))?;
        }
        browser.call("Performance.enable", json!({"timeDomain": "threadTicks"}))?;
        Ok(Self(browser))
    }

    /// Returns the time until the page was first painted in full.
    pub fn open(&mut self, page: &Path) -> Result<Duration> {
        let path = page.display().to_string().replace('%', "%25").replace('#', "%23");
        self.0.events.clear();
        let opened = self.0.call("Page.navigate", json!({"url": format!("file://{path}")}))?;
        ensure!(opened["errorText"].is_null(), "cannot open {path}: {}", opened["errorText"]);
        self.0.wait_for("Page.loadEventFired")?;
        let milliseconds = self.value(&format!("{PAINTED}.then(() => performance.now())"))?;
        Ok(Duration::from_secs_f64(milliseconds.as_f64().context("no time")? / 1000.0))
    }

    /// The processor time of the page's thread so far, which a busy machine does not stretch.
    pub fn work(&mut self) -> Result<Duration> {
        let answer = self.0.call("Performance.getMetrics", json!({}))?;
        let mut metrics = answer["metrics"].as_array().into_iter().flatten();
        let tasks = metrics.find(|metric| metric["name"] == "TaskDuration");
        Ok(Duration::from_secs_f64(tasks.and_then(|it| it["value"].as_f64()).context("no time")?))
    }

    pub fn show_on(&mut self, Screen { size: [width, height], scheme, .. }: Screen) -> Result<()> {
        let size =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.0.call("Emulation.setScrollbarsHidden", json!({"hidden": true}))?;
        self.0.call("Emulation.setDeviceMetricsOverride", size)?;
        let media = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
        self.0.call("Emulation.setEmulatedMedia", media)?;
        self.settle()
    }

    /// The value of a JavaScript expression, once any promise has been kept.
    pub fn value(&mut self, expression: &str) -> Result<Value> {
        let code = format!("{{ {HELPERS} ({expression}) }}");
        let call = json!({"expression": code, "returnByValue": true, "awaitPromise": true});
        let mut answer = self.0.call("Runtime.evaluate", call)?;
        ensure!(answer["exceptionDetails"].is_null(), "{expression}: {}", answer["result"]);
        Ok(answer["result"]["value"].take())
    }

    /// Fails unless an expression has this value.
    pub fn expect(&mut self, expression: &str, expected: impl Into<Value>) -> Result<()> {
        let (found, expected) = (self.value(expression)?, expected.into());
        ensure!(found == expected, "{expression} is {found}, and should be {expected}");
        Ok(())
    }

    /// Returns once an expression is true.
    pub fn wait_until(&mut self, expression: &str) -> Result<()> {
        let poll = format!("const poll = () => ({expression}) ? done() : setTimeout(poll, 20)");
        self.value(&format!("new Promise(done => {{ {poll}; poll(); }})"))?;
        self.settle()
    }

    fn settle(&mut self) -> Result<()> {
        self.value(PAINTED).map(drop)
    }

    /// Drags the mouse along the middle of an element, between two fractions of its width.
    pub fn drag(&mut self, selector: &str, from: f64, to: f64) -> Result<()> {
        let element = format!("one({selector:?})");
        self.value(&format!("{element}.scrollIntoView({{block: 'nearest'}})"))?;
        let rect = self.value(&format!("{element}.getBoundingClientRect().toJSON()"))?;
        let [x, y, width, height] =
            ["x", "y", "width", "height"].map(|side| rect[side].as_f64().unwrap_or_default());
        for (kind, along) in [("mousePressed", from), ("mouseMoved", to), ("mouseReleased", to)] {
            let (x, y) = (x + width * along, y + height / 2.0);
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
            self.0.call("Input.dispatchMouseEvent", event)?;
        }
        self.settle()
    }

    pub fn click(&mut self, selector: &str) -> Result<()> {
        self.drag(selector, 0.5, 0.5)
    }

    /// Presses a key, named as in a `KeyboardEvent`, with `Shift+` before it if need be.
    pub fn press(&mut self, key: &str) -> Result<()> {
        let (key, modifiers) = key.strip_prefix("Shift+").map_or((key, 0), |key| (key, SHIFT));
        for kind in ["keyDown", "keyUp"] {
            let event = json!({"type": kind, "key": key, "modifiers": modifiers});
            self.0.call("Input.dispatchKeyEvent", event)?;
        }
        self.settle()
    }

    pub fn type_text(&mut self, text: &str) -> Result<()> {
        self.0.call("Input.insertText", json!({"text": text}))?;
        self.settle()
    }

    /// A PNG of what is on the screen, or of the whole page.
    pub fn picture(&mut self, is_whole: bool) -> Result<Vec<u8>> {
        let shot =
            self.0.call("Page.captureScreenshot", json!({"captureBeyondViewport": is_whole}))?;
        Ok(data_encoding::BASE64.decode(shot["data"].as_str().context("no picture")?.as_bytes())?)
    }

    /// Every error and warning of the page since it was opened, and every request but that for itself.
    pub fn complaints(&self) -> Vec<String> {
        let is_complaint = |event: &&Value| match event["method"].as_str().unwrap_or_default() {
            "Runtime.exceptionThrown" | "Runtime.consoleAPICalled" | "Log.entryAdded" => true,
            "Network.requestWillBeSent" => {
                let request = &event["params"];
                let url = request["request"]["url"].as_str().unwrap_or_default();
                request["requestId"] != request["loaderId"] && !url.starts_with("data:")
            }
            _ => false,
        };
        self.0.events.iter().filter(is_complaint).map(Value::to_string).collect()
    }
}
