//! What the protocol calls each role of a word. Its own kinds are those that every theme colors.

use kennel_editor::Role;

pub(crate) const TOKEN_TYPES: [&str; 11] = [
    "comment",
    "keyword",
    "operator",
    "number",
    "string",
    "property",
    "class",
    "enumMember",
    "function",
    "variable",
    "namespace",
];

/// Its type of token, its `CompletionItemKind` and its `SymbolKind`.
pub(crate) fn kinds(role: Role) -> (&'static str, u8, u8) {
    match role {
        Role::Comment => ("comment", 1, 15),    // Text, String
        Role::Keyword => ("keyword", 14, 20),   // Keyword, Key
        Role::Operator => ("operator", 24, 25), // Operator
        Role::Number | Role::Weight => ("number", 12, 16), // Value, Number
        Role::Text => ("string", 1, 12),        // Text, Function
        Role::Path | Role::File => ("string", 17, 1), // File
        Role::Key => ("property", 10, 3),       // Property, Namespace
        Role::State => ("class", 7, 5),         // Class
        Role::Event | Role::Level | Role::Posture => ("enumMember", 23, 24), // Event
        Role::Action => ("function", 3, 12),    // Function
        Role::Gauge | Role::Counter | Role::Field => ("variable", 6, 13), // Variable
        Role::Personality | Role::Model | Role::Mode | Role::Tag => ("namespace", 9, 2), // Module
    }
}
