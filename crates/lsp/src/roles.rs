//! What the protocol calls each role of a word. Its own kinds are those that every theme colors.

use kennel_editor::Role;
use lsp_types::{CompletionItemKind, SemanticTokenType, SymbolKind};

pub(crate) const TOKEN_TYPES: [SemanticTokenType; 11] = [
    SemanticTokenType::COMMENT,
    SemanticTokenType::KEYWORD,
    SemanticTokenType::OPERATOR,
    SemanticTokenType::NUMBER,
    SemanticTokenType::STRING,
    SemanticTokenType::PROPERTY,
    SemanticTokenType::CLASS,
    SemanticTokenType::ENUM_MEMBER,
    SemanticTokenType::FUNCTION,
    SemanticTokenType::VARIABLE,
    SemanticTokenType::NAMESPACE,
];

pub(crate) fn kinds(role: Role) -> (SemanticTokenType, CompletionItemKind, SymbolKind) {
    use {CompletionItemKind as Item, SemanticTokenType as Token, SymbolKind as Symbol};
    match role {
        Role::Comment => (Token::COMMENT, Item::TEXT, Symbol::STRING),
        Role::Keyword => (Token::KEYWORD, Item::KEYWORD, Symbol::KEY),
        Role::Operator => (Token::OPERATOR, Item::OPERATOR, Symbol::OPERATOR),
        Role::Number | Role::Weight => (Token::NUMBER, Item::VALUE, Symbol::NUMBER),
        Role::Text => (Token::STRING, Item::TEXT, Symbol::FUNCTION),
        Role::Path | Role::File => (Token::STRING, Item::FILE, Symbol::FILE),
        Role::Key => (Token::PROPERTY, Item::PROPERTY, Symbol::NAMESPACE),
        Role::State => (Token::CLASS, Item::CLASS, Symbol::CLASS),
        Role::Event | Role::Level | Role::Posture => {
            (Token::ENUM_MEMBER, Item::EVENT, Symbol::EVENT)
        }
        Role::Action => (Token::FUNCTION, Item::FUNCTION, Symbol::FUNCTION),
        Role::Gauge | Role::Counter | Role::Field => {
            (Token::VARIABLE, Item::VARIABLE, Symbol::VARIABLE)
        }
        Role::Personality | Role::Model | Role::Mode | Role::Tag => {
            (Token::NAMESPACE, Item::MODULE, Symbol::MODULE)
        }
    }
}
