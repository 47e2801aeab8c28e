//! Each request, put to the editor.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use kennel_editor::{Edit, Editor};
use kennel_pack::Files;
use lsp_server::ErrorCode;
use lsp_types::request::{self, Request};
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, CompletionItem,
    CompletionOptions, CompletionParams, CompletionResponse, DocumentFormattingParams,
    DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, GotoDefinitionParams,
    GotoDefinitionResponse, Hover, HoverContents, HoverParams, Location, MarkedString, OneOf,
    Position, PositionEncodingKind, PrepareRenameResponse, ReferenceParams, RenameOptions,
    RenameParams, SemanticToken, SemanticTokens, SemanticTokensFullOptions, SemanticTokensLegend,
    SemanticTokensOptions, SemanticTokensParams, SemanticTokensResult, ServerCapabilities,
    TextDocumentIdentifier, TextDocumentPositionParams, TextDocumentSyncKind, TextEdit,
    WorkspaceEdit,
};
use serde_json::Value;

use crate::checker::{diagnostic, with_hint};
use crate::lines::Lines;
use crate::server::Server;
use crate::{roles, uri};

type Refusal = (ErrorCode, String);

pub(crate) fn capabilities(position_encoding: Option<PositionEncodingKind>) -> ServerCapabilities {
    let legend = SemanticTokensLegend {
        token_types: roles::TOKEN_TYPES.into(),
        token_modifiers: Vec::new(),
    };
    let full = Some(SemanticTokensFullOptions::Bool(true));
    let rename = RenameOptions {
        prepare_provider: Some(true),
        work_done_progress_options: Default::default(),
    };
    ServerCapabilities {
        position_encoding,
        text_document_sync: Some(TextDocumentSyncKind::FULL.into()),
        code_action_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions::default()),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(rename)),
        document_symbol_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        semantic_tokens_provider: Some(
            SemanticTokensOptions { legend, full, ..Default::default() }.into(),
        ),
        ..ServerCapabilities::default()
    }
}

fn call<R: Request>(
    params: Value,
    answer: impl FnOnce(R::Params) -> Result<R::Result, Refusal>,
) -> Result<Value, Refusal> {
    let params = serde_json::from_value(params)
        .map_err(|cause| (ErrorCode::InvalidParams, cause.to_string()))?;
    serde_json::to_value(answer(params)?)
        .map_err(|cause| (ErrorCode::InternalError, cause.to_string()))
}

impl Server<'_> {
    pub(crate) fn answer(&self, method: &str, params: Value) -> Result<Value, Refusal> {
        macro_rules! route {
            ($($kind:ident => $answer:expr,)*) => {
                match method {
                    $(request::$kind::METHOD => call::<request::$kind>(params, $answer),)*
                    request::Shutdown::METHOD => Ok(Value::Null),
                    _ => Err((ErrorCode::MethodNotFound, format!("kennel has no {method}"))),
                }
            };
        }
        route! {
            CodeActionRequest => |params| Ok(self.fixes(&params)),
            Completion => |params| Ok(self.complete(&params)),
            HoverRequest => |params| Ok(self.hover(&params)),
            GotoDefinition => |params| Ok(self.definition(&params)),
            References => |params| Ok(self.references(&params)),
            PrepareRenameRequest => |params| Ok(self.renamable(&params)),
            Rename => |params| self.rename(&params),
            DocumentSymbolRequest => |params| Ok(self.outline(&params)),
            Formatting => |params| Ok(self.format(&params)),
            SemanticTokensFullRequest => |params| Ok(self.tokens(&params)),
        }
    }

    fn fixes(&self, params: &CodeActionParams) -> Option<Vec<CodeActionOrCommand>> {
        let mut problems = self.published.of(&uri::to_path(&params.text_document.uri));
        let asked = params.range.start.line + 1..=params.range.end.line + 1;
        problems.retain(|problem| asked.contains(&problem.line));
        // Clients ask at each move of the cursor.
        if problems.is_empty() {
            return Some(Vec::new());
        }
        let (editor, lines) = self.open(&params.text_document)?;
        let action = |problem| {
            let edit = editor.fix(problem)?;
            Some(CodeActionOrCommand::CodeAction(CodeAction {
                title: format!("Change to `{}`", edit.text),
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![diagnostic(problem, &lines)]),
                edit: Some(self.workspace_edit(vec![edit])),
                is_preferred: Some(true),
                ..CodeAction::default()
            }))
        };
        Some(problems.iter().filter_map(action).collect())
    }

    fn complete(&self, params: &CompletionParams) -> Option<CompletionResponse> {
        let (editor, lines, offset) = self.open_at(&params.text_document_position)?;
        let found = editor.complete(offset);
        let range = lines.range(found.from, offset);
        let items = found.options.into_iter().enumerate().map(|(rank, option)| CompletionItem {
            kind: Some(roles::kinds(option.role).1),
            detail: Some(option.about).filter(|about| !about.is_empty()),
            sort_text: Some(format!("{rank:06}")),
            text_edit: Some(TextEdit::new(range, option.label.clone()).into()),
            label: option.label,
            ..CompletionItem::default()
        });
        Some(CompletionResponse::Array(items.collect()))
    }

    fn hover(&self, params: &HoverParams) -> Option<Hover> {
        let (editor, lines, offset) = self.open_at(&params.text_document_position_params)?;
        let found = editor.hover(offset)?;
        // Clients show Markdown, and a comment must stay the text that it is.
        let escape = |c: char| "\\`*_[]<>#&~|".contains(c).then_some('\\').into_iter().chain([c]);
        let about = Some(found.about).filter(|about| !about.is_empty());
        let about =
            about.map(|about| MarkedString::String(about.chars().flat_map(escape).collect()));
        let source = Some(found.source).filter(|source| !source.is_empty());
        let source = source.map(|source| {
            MarkedString::from_language_code("text".to_owned(), source.replace("```", "'''"))
        });
        let contents = HoverContents::Array(about.into_iter().chain(source).collect());
        Some(Hover { contents, range: Some(lines.range(found.from, found.to)) })
    }

    fn definition(&self, params: &GotoDefinitionParams) -> Option<GotoDefinitionResponse> {
        let (editor, _, offset) = self.open_at(&params.text_document_position_params)?;
        self.locator()(&editor.definition(offset)?).map(GotoDefinitionResponse::Scalar)
    }

    fn references(&self, params: &ReferenceParams) -> Option<Vec<Location>> {
        let (editor, _, offset) = self.open_at(&params.text_document_position)?;
        let found = editor.references(offset, &self.folders, params.context.include_declaration);
        Some(found.iter().filter_map(self.locator()).collect())
    }

    fn renamable(&self, params: &TextDocumentPositionParams) -> Option<PrepareRenameResponse> {
        let (editor, lines, offset) = self.open_at(params)?;
        let name = editor.renamable(offset)?;
        Some(PrepareRenameResponse::Range(lines.range(name.from, name.to)))
    }

    fn rename(&self, params: &RenameParams) -> Result<Option<WorkspaceEdit>, Refusal> {
        let Some((editor, _, offset)) = self.open_at(&params.text_document_position) else {
            return Ok(None);
        };
        match editor.rename(offset, &params.new_name, &self.folders, self.options) {
            Ok(edits) => Ok(Some(self.workspace_edit(edits))),
            Err(why) => Err((ErrorCode::RequestFailed, with_hint(why.message(), why.hint_text()))),
        }
    }

    fn outline(&self, params: &DocumentSymbolParams) -> Option<DocumentSymbolResponse> {
        let (editor, lines) = self.open(&params.text_document)?;
        let symbols = editor.outline().into_iter().map(|item| {
            let mut range = lines.range(item.from, item.end);
            range.start.character = 0;
            #[expect(deprecated, reason = "the type has no default")]
            DocumentSymbol {
                name: item.name,
                detail: Some(item.comment).filter(|comment| !comment.is_empty()),
                kind: roles::kinds(item.role).2,
                range,
                selection_range: lines.range(item.from, item.to),
                tags: None,
                deprecated: None,
                children: None,
            }
        });
        Some(DocumentSymbolResponse::Nested(symbols.collect()))
    }

    /// A file with errors is left as it is, and its problems say why.
    fn format(&self, params: &DocumentFormattingParams) -> Option<Vec<TextEdit>> {
        let (editor, lines) = self.open(&params.text_document)?;
        let tidy = editor.format(self.options).ok()?;
        let open = self.workspace.open.get(&uri::to_path(&params.text_document.uri));
        let ending =
            if open.is_some_and(|file| file.text.contains(&b'\r')) { "\r\n" } else { "\n" };
        let edit = || TextEdit::new(lines.range(0, lines.end()), tidy.replace('\n', ending));
        Some(Vec::from_iter((tidy != editor.text()).then(edit)))
    }

    fn tokens(&self, params: &SemanticTokensParams) -> Option<SemanticTokensResult> {
        let (editor, lines) = self.open(&params.text_document)?;
        let (mut data, mut last, legend) = (Vec::new(), Position::default(), roles::TOKEN_TYPES);
        for token in editor.tokens() {
            let kind = roles::kinds(token.role).0;
            let token_type = legend.iter().position(|listed| *listed == kind)? as u32;
            for part in lines.split(token.from, token.to).filter(|part| part.start != part.end) {
                let delta_line = part.start.line - last.line;
                data.push(SemanticToken {
                    delta_line,
                    delta_start: part.start.character
                        - if delta_line == 0 { last.character } else { 0 },
                    length: part.end.character - part.start.character,
                    token_type,
                    token_modifiers_bitset: 0,
                });
                last = part.start;
            }
        }
        Some(SemanticTokens { result_id: None, data }.into())
    }

    /// A file that cannot be read has no answers, and a problem that says why.
    fn open(&self, file: &TextDocumentIdentifier) -> Option<(Editor<'_>, Lines)> {
        let path = uri::to_path(&file.uri);
        let editor = Editor::open(&self.workspace, &path).ok()?;
        let lines = self.workspace.lines_of(&path, editor.text());
        Some((editor, lines))
    }

    fn open_at(&self, at: &TextDocumentPositionParams) -> Option<(Editor<'_>, Lines, usize)> {
        let (editor, lines) = self.open(&at.text_document)?;
        let offset = lines.offset(at.position);
        Some((editor, lines, offset))
    }

    /// Puts the editor's locations into the client's terms, and reads each file once for that.
    fn locator(&self) -> impl FnMut(&kennel_editor::Location) -> Option<Location> {
        let mut read = BTreeMap::<PathBuf, Lines>::new();
        move |location| {
            let path = self.workspace.real(location.path.as_ref());
            let uri = self.workspace.uri(&path)?;
            let lines = read.entry(path).or_insert_with_key(|path| self.workspace.lines(path));
            Some(Location::new(uri, lines.range(location.from, location.to)))
        }
    }

    fn workspace_edit(&self, edits: Vec<Edit>) -> WorkspaceEdit {
        let (mut changes, mut locate) = (HashMap::<_, Vec<_>>::new(), self.locator());
        for Edit { location, text } in edits {
            if let Some(Location { uri, range }) = locate(&location) {
                changes.entry(uri).or_default().push(TextEdit::new(range, text));
            }
        }
        WorkspaceEdit::new(changes)
    }
}
