//! Each request, put to the editor.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use kennel_editor::{Edit, Editor, Location};
use kennel_pack::Files;
use lsp_server::ErrorCode;
use serde_json::{Value, json};

use crate::checker::{diagnostic, with_hint};
use crate::json::{Refusal, param, without_nulls};
use crate::lines::{Lines, Position, Range};
use crate::server::Server;
use crate::{roles, uri};

/// A file, and a place in it.
type Cursor = (PathBuf, Position);

pub(crate) fn capabilities(position_encoding: Option<&str>) -> Value {
    let legend = json!({ "tokenTypes": roles::TOKEN_TYPES, "tokenModifiers": [] });
    json!({
        "positionEncoding": position_encoding,
        // Each change brings the whole text.
        "textDocumentSync": 1,
        "codeActionProvider": true,
        "completionProvider": {},
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
        "semanticTokensProvider": { "legend": legend, "full": true },
    })
}

fn unless_empty(text: String) -> Option<String> {
    (!text.is_empty()).then_some(text)
}

impl Server<'_> {
    pub(crate) fn answer(&self, method: &str, params: &Value) -> Result<Value, Refusal> {
        let file = || param(params, "/textDocument/uri").map(uri::to_path);
        let cursor = || Ok::<Cursor, Refusal>((file()?, param(params, "/position")?));
        let answer = match method {
            "textDocument/codeAction" => self.fixes(&file()?, param(params, "/range")?),
            "textDocument/completion" => self.complete(cursor()?),
            "textDocument/hover" => self.hover(cursor()?),
            "textDocument/definition" => self.definition(cursor()?),
            "textDocument/references" => {
                self.references(cursor()?, param(params, "/context/includeDeclaration")?)
            }
            "textDocument/prepareRename" => self.renamable(cursor()?),
            "textDocument/rename" => self.rename(cursor()?, param(params, "/newName")?)?,
            "textDocument/documentSymbol" => self.outline(&file()?),
            "textDocument/formatting" => self.format(&file()?),
            "textDocument/semanticTokens/full" => self.tokens(&file()?),
            "shutdown" => None,
            _ => return Err((ErrorCode::MethodNotFound, format!("kennel has no {method}"))),
        };
        Ok(answer.unwrap_or_default())
    }

    fn fixes(&self, path: &Path, Range { start, end }: Range) -> Option<Value> {
        let mut problems = self.published.of(path);
        problems.retain(|problem| (start.line + 1..=end.line + 1).contains(&problem.line));
        // Clients ask at each move of the cursor.
        if problems.is_empty() {
            return Some(json!([]));
        }
        let (editor, lines) = self.open(path)?;
        let action = |problem| {
            let edit = editor.fix(problem)?;
            Some(json!({
                "title": format!("Change to `{}`", edit.text),
                "kind": "quickfix",
                "diagnostics": [diagnostic(problem, &lines)],
                "edit": self.workspace_edit(vec![edit]),
                "isPreferred": true,
            }))
        };
        Some(problems.iter().filter_map(action).collect())
    }

    fn complete(&self, cursor: Cursor) -> Option<Value> {
        let (editor, lines, offset) = self.open_at(cursor)?;
        let found = editor.complete(offset);
        let range = lines.range(found.from, offset);
        let items = found.options.into_iter().enumerate().map(|(rank, option)| {
            without_nulls(json!({
                "label": option.label,
                "kind": roles::kinds(option.role).1,
                "detail": unless_empty(option.about),
                "sortText": format!("{rank:06}"),
                "textEdit": { "range": range, "newText": option.label },
            }))
        });
        Some(items.collect())
    }

    fn hover(&self, cursor: Cursor) -> Option<Value> {
        let (editor, lines, offset) = self.open_at(cursor)?;
        let found = editor.hover(offset)?;
        // Clients show Markdown, and a comment must stay the text that it is.
        let escape = |c: char| "\\`*_[]<>#&~|".contains(c).then_some('\\').into_iter().chain([c]);
        let about = unless_empty(found.about.chars().flat_map(escape).collect()).map(Value::from);
        let source = unless_empty(found.source.replace("```", "'''"));
        let source = source.map(|source| json!({ "language": "text", "value": source }));
        let contents = Value::from_iter(about.into_iter().chain(source));
        Some(json!({ "contents": contents, "range": lines.range(found.from, found.to) }))
    }

    fn definition(&self, cursor: Cursor) -> Option<Value> {
        let (editor, _, offset) = self.open_at(cursor)?;
        let (uri, range) = self.locator()(&editor.definition(offset)?);
        Some(json!({ "uri": uri, "range": range }))
    }

    fn references(&self, cursor: Cursor, with_definitions: bool) -> Option<Value> {
        let (editor, _, offset) = self.open_at(cursor)?;
        let mut found = editor.references(offset, &self.folders);
        found.retain(|reference| with_definitions || !reference.is_definition);
        let places = found.iter().map(|reference| &reference.location).map(self.locator());
        Some(places.map(|(uri, range)| json!({ "uri": uri, "range": range })).collect())
    }

    fn renamable(&self, cursor: Cursor) -> Option<Value> {
        let (editor, lines, offset) = self.open_at(cursor)?;
        editor.renamable(offset).map(|name| json!(lines.range(name.from, name.to)))
    }

    fn rename(&self, cursor: Cursor, name: &str) -> Result<Option<Value>, Refusal> {
        let Some((editor, _, offset)) = self.open_at(cursor) else { return Ok(None) };
        match editor.rename(offset, name, &self.folders, self.options) {
            Ok(edits) => Ok(Some(self.workspace_edit(edits))),
            Err(why) => Err((ErrorCode::RequestFailed, with_hint(why.message(), why.hint_text()))),
        }
    }

    fn outline(&self, path: &Path) -> Option<Value> {
        let (editor, lines) = self.open(path)?;
        let symbols = editor.outline().into_iter().map(|item| {
            let mut range = lines.range(item.from, item.end);
            range.start.character = 0;
            without_nulls(json!({
                "name": item.name,
                "detail": unless_empty(item.comment),
                "kind": roles::kinds(item.role).2,
                "range": range,
                "selectionRange": lines.range(item.from, item.to),
            }))
        });
        Some(symbols.collect())
    }

    /// A file with errors is left as it is, and its problems say why.
    fn format(&self, path: &Path) -> Option<Value> {
        let (editor, lines) = self.open(path)?;
        let tidy = editor.format(self.options).ok()?;
        let has_returns =
            self.workspace.open.get(path).is_some_and(|file| file.text.contains(&b'\r'));
        let text = tidy.replace('\n', if has_returns { "\r\n" } else { "\n" });
        let edit = || json!({ "range": lines.range(0, lines.end()), "newText": text });
        Some(Value::from_iter((tidy != editor.text()).then(edit)))
    }

    fn tokens(&self, path: &Path) -> Option<Value> {
        let (editor, lines) = self.open(path)?;
        let (mut data, mut last) = (Vec::new(), Position::default());
        for token in editor.tokens() {
            let kind = roles::kinds(token.role).0;
            let kind = roles::TOKEN_TYPES.iter().position(|&listed| listed == kind)? as u32;
            let parts = lines.split(token.from, token.to).filter(|part| part.start != part.end);
            for Range { start, end } in parts {
                // Each is placed from the start of the one before. None has modifiers.
                let down = start.line - last.line;
                let across = start.character - if down == 0 { last.character } else { 0 };
                data.extend([down, across, end.character - start.character, kind, 0]);
                last = start;
            }
        }
        Some(json!({ "data": data }))
    }

    /// A file that cannot be read has no answers, and a problem that says why.
    fn open(&self, path: &Path) -> Option<(Editor<'_>, Lines)> {
        let editor = Editor::open(&self.workspace, path).ok()?;
        let lines = self.workspace.lines_of(path, editor.text());
        Some((editor, lines))
    }

    fn open_at(&self, (path, position): Cursor) -> Option<(Editor<'_>, Lines, usize)> {
        let (editor, lines) = self.open(&path)?;
        let offset = lines.offset(position);
        Some((editor, lines, offset))
    }

    /// Gives the editor's locations as a URI and a range, and reads each file once for that.
    fn locator(&self) -> impl FnMut(&Location) -> (String, Range) {
        let mut read = BTreeMap::<PathBuf, Lines>::new();
        move |location| {
            let path = self.workspace.real(location.path.as_ref());
            let uri = self.workspace.uri(&path);
            let lines = read.entry(path).or_insert_with_key(|path| self.workspace.lines(path));
            (uri, lines.range(location.from, location.to))
        }
    }

    fn workspace_edit(&self, edits: Vec<Edit>) -> Value {
        let (mut changes, mut locate) = (BTreeMap::<_, Vec<_>>::new(), self.locator());
        for Edit { location, text } in edits {
            let (uri, range) = locate(&location);
            changes.entry(uri).or_default().push(json!({ "range": range, "newText": text }));
        }
        json!({ "changes": changes })
    }
}
