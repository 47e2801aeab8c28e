//! `kennel lsp`, as a client meets it.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const MANIFEST: &str = "format = 2\nstandalone = true\nname = \"hen\"\n[events]\nWHISTLE = {} # a *long* call\n\
    [actions]\n'🐔' = {}\n[personalities.hen]\nfiles = [\"b_hen\"]\n";
const HEN: &str =
    "State yard:\n if WHISTLE then play 🐔; goto perch\nState perch:\n if WHISTLE then goto yard\n";

struct Client {
    sandbox: Sandbox,
    server: Child,
    messages: Receiver<Value>,
    capabilities: Value,
}

impl Client {
    fn start(capabilities: Value) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("my hen/pack.toml", MANIFEST).write("my hen/b_hen", HEN);
        let mut server =
            sandbox.command("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 {
                let length: usize = header.trim().rsplit(' ').next().unwrap().parse().unwrap();
                let mut body = vec![0; length + 2];
                output.read_exact(&mut body).unwrap();
                let _ = sender.send(serde_json::from_slice(&body).unwrap());
                header.clear();
            }
        });
        let mut client = Self { sandbox, server, messages, capabilities: Value::Null };
        let params = json!({ "capabilities": capabilities, "rootUri": client.uri("") });
        client.capabilities = client.call("initialize", params)["result"]["capabilities"].take();
        client.tell("initialized", json!({}));
        client
    }

    fn uri(&self, name: &str) -> String {
        let root = self.sandbox.path("").canonicalize().unwrap();
        let root = root.to_str().unwrap().replace('\\', "/").replace("//?", "");
        format!("file://{root}/{name}").replace(' ', "%20")
    }

    fn send(&mut self, message: Value) {
        let body = message.to_string();
        let input = self.server.stdin.as_mut().unwrap();
        write!(input, "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    fn wait_for(&self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let next = || Some(self.messages.recv_timeout(Duration::from_secs(120)).unwrap());
        std::iter::from_fn(next).find(is_wanted).unwrap()
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }));
        self.wait_for(|message| message["id"] == 1)
    }

    fn ask(&mut self, method: &str, name: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": self.uri(name) });
        let mut response = self.call(&format!("textDocument/{method}"), params);
        response
            .get_mut("result")
            .map(Value::take)
            .unwrap_or_else(|| response["error"]["message"].take())
    }

    fn open(&mut self, name: &str, text: &str) -> Value {
        let file =
            json!({ "uri": self.uri(name), "languageId": "kennel", "version": 1, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": file }));
        self.problems(name)
    }

    fn change(&mut self, name: &str, version: usize, text: &str) {
        let file = json!({ "uri": self.uri(name), "version": version });
        self.tell(
            "textDocument/didChange",
            json!({ "textDocument": file, "contentChanges": [{ "text": text }] }),
        );
    }

    fn problems(&self, name: &str) -> Value {
        self.wait_for(|message| message["params"]["uri"] == self.uri(name))["params"]["diagnostics"]
            .take()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn at(line: u32, character: u32) -> Value {
    json!({ "position": { "line": line, "character": character } })
}

fn range(line: u32, from: u32, to: u32) -> Value {
    json!({ "start": at(line, from)["position"], "end": at(line, to)["position"] })
}

#[test]
fn a_slip_has_its_place_and_its_fix_in_each_encoding() {
    for (offered, chosen, column) in [
        (json!(null), json!(null), 31),
        (json!(["utf-7", "utf-8"]), json!("utf-8"), 33),
        (json!(["utf-32", "utf-16"]), json!("utf-32"), 30),
    ] {
        let mut client = Client::start(json!({ "general": { "positionEncodings": offered } }));
        assert_eq!(client.capabilities["positionEncoding"], chosen);
        let text = HEN.replace("goto perch", "goto prech").replace('\n', "\r\n");
        let problems = client.open("my hen/b_hen", &text);
        let slip = range(1, column, column + 5);
        assert_eq!(problems[0]["range"], slip);
        assert_eq!(
            problems[0]["message"],
            "there is no state `prech`\nhelp: did you mean `perch`?"
        );
        let asked = json!({ "range": slip, "context": { "diagnostics": problems } });
        let fixes = client.ask("codeAction", "my hen/b_hen", asked);
        let edits = &fixes[0]["edit"]["changes"][client.uri("my hen/b_hen")];
        assert_eq!(*edits, json!([{ "range": slip, "newText": "perch" }]));
        assert_eq!(client.ask("prepareRename", "my hen/b_hen", at(1, column)), slip);
    }
}

#[test]
fn a_byte_order_mark_that_the_client_sends_is_counted() {
    let mut client = Client::start(json!({}));
    client.open("my hen/b_hen", &format!("\u{feff}{HEN}"));
    assert_eq!(client.ask("prepareRename", "my hen/b_hen", at(0, 11)), range(0, 7, 11));
    assert_eq!(client.ask("hover", "my hen/b_hen", at(0, 0))["range"], range(0, 1, 6));
}

#[test]
fn a_change_of_the_manifest_checks_its_files_again() {
    let mut client = Client::start(json!({}));
    assert_eq!(client.open("my hen/pack.toml", MANIFEST), json!([]));
    client.change("my hen/pack.toml", 2, &MANIFEST.replace("WHISTLE", "WHISTLES"));
    assert!(client.problems("my hen/b_hen").to_string().contains("did you mean `WHISTLES`?"));
    assert_ne!(client.open("my hen/b_hen", HEN), json!([]));

    let manifest = json!({ "uri": client.uri("my hen/pack.toml") });
    client.tell("textDocument/didClose", json!({ "textDocument": manifest }));
    assert_eq!(client.problems("my hen/b_hen"), json!([]));

    client.sandbox.write("my hen/pack.toml", MANIFEST.replace("WHISTLE", "CALL"));
    let changes = json!([{ "uri": manifest["uri"], "type": 2 }]);
    client.tell("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
    assert!(client.problems("my hen/b_hen").to_string().contains("WHISTLE"));
}

#[test]
fn a_pack_that_was_never_saved_lends_its_words() {
    let mut client = Client::start(json!({}));
    assert!(client.open("new/b_hen", HEN).to_string().contains("unknown condition"));
    client.open("new/pack.toml", MANIFEST);
    assert_eq!(client.problems("new/b_hen"), json!([]));
}

#[test]
fn names_are_explained_found_and_renamed() {
    let mut client = Client::start(json!({}));
    client.sandbox.write("tests/a.scenario", "pack ../my hen\nWHISTLE\nexpect state perch\n");
    let (hen, scenario) = (client.uri("my hen/b_hen"), client.uri("tests/a.scenario"));
    client.open("my hen/b_hen", HEN);
    let mut ask = |method, params| client.ask(method, "my hen/b_hen", params);

    assert_eq!(ask("hover", at(1, 5))["contents"][0], "a \\*long\\* call");
    assert_eq!(ask("definition", at(3, 24)), json!({ "uri": hen, "range": range(0, 6, 10) }));
    assert_eq!(ask("definition", at(1, 5))["range"], range(4, 0, 7));
    assert_eq!(
        ask("completion", at(1, 6))[0]["textEdit"],
        json!({ "range": range(1, 4, 6), "newText": "WHISTLE" })
    );

    let mut perch = at(2, 8);
    perch["context"] = json!({ "includeDeclaration": false });
    let uses = json!([{ "uri": hen, "range": range(1, 31, 36) }, { "uri": scenario, "range": range(2, 13, 18) }]);
    assert_eq!(ask("references", perch.clone()), uses);
    perch["newName"] = json!("roost");
    let changes = &ask("rename", perch.clone())["changes"];
    assert_eq!(changes[&hen][1], json!({ "range": range(2, 6, 11), "newText": "roost" }));
    assert_eq!(changes[&scenario], json!([{ "range": range(2, 13, 18), "newText": "roost" }]));
    perch["newName"] = json!("yard");
    assert!(ask("rename", perch).as_str().unwrap().contains("defined twice"));
}

#[test]
fn a_file_is_outlined_formatted_and_highlighted() {
    let mut client = Client::start(json!({}));
    client.open("b_x", "state a:\r\nif PAT then goto a");
    let symbol = &client.ask("documentSymbol", "b_x", json!({}))[0];
    assert_eq!((&symbol["name"], &symbol["range"]["end"]), (&json!("a"), &at(1, 18)["position"]));
    let options = json!({ "options": { "tabSize": 2, "insertSpaces": true } });
    let edit = &client.ask("formatting", "b_x", options)[0];
    assert_eq!(edit["newText"], "State a:\r\n    if PAT then goto a\r\n");
    assert_eq!(edit["range"]["end"], at(1, 18)["position"]);

    client.open("a.toml", "name = '''🐔\nhen''' # 1");
    let legend = client.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"].clone();
    let kind =
        |name: &str| legend.as_array().unwrap().iter().position(|listed| listed == name).unwrap();
    let tokens = [
        [0, 0, 4, kind("property"), 0],
        [0, 10, 2, kind("string"), 0],
        [1, 0, 3, kind("string"), 0],
        [0, 7, 3, kind("comment"), 0],
    ];
    assert_eq!(
        client.ask("semanticTokens/full", "a.toml", json!({}))["data"],
        json!(tokens.concat())
    );
}

#[test]
fn nothing_stops_it_but_the_client() {
    let mut client = Client::start(json!({}));
    for (name, text) in [("my hen/b_hen", HEN), ("my hen/pack.toml", MANIFEST)] {
        client.open(name, "");
        for (end, _) in text.char_indices().step_by(5) {
            client.change(name, end + 2, &text[..end]);
            for method in ["completion", "hover", "documentSymbol", "semanticTokens/full"] {
                let answer = client.ask(method, name, at(end as u32 % 7, u32::MAX));
                assert!(!answer.is_string(), "{method} of {:?}: {answer}", &text[..end]);
            }
        }
    }
    assert!(
        client.open("b_long", &"if ".repeat(30_000)).to_string().contains("longer than the limit")
    );
    assert_eq!(client.open("b_binary", "\0\0\u{1}")[0]["severity"], 1);
    assert_eq!(client.ask("hover", "b_missing", at(0, 0)), Value::Null);
    client.tell("textDocument/didOpen", json!(7));
    assert_eq!(client.call("textDocument/hover", json!(7))["error"]["code"], -32602);
    assert_eq!(client.call("kennel/bark", json!({}))["error"]["code"], -32601);
    assert_eq!(client.call("shutdown", Value::Null).get("result"), Some(&Value::Null));
    client.tell("exit", Value::Null);
    assert!(client.server.wait().unwrap().success());
}
