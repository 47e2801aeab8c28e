//! The parameters and results of messages.

use lsp_server::{Connection, ErrorCode, Notification};
use serde::Deserialize;
use serde_json::Value;

pub(crate) type Refusal = (ErrorCode, String);

/// The parameter at a JSON pointer, such as `/textDocument/uri`.
pub(crate) fn param<'a, T: Deserialize<'a>>(
    params: &'a Value,
    pointer: &str,
) -> Result<T, Refusal> {
    T::deserialize(params.pointer(pointer).unwrap_or(&Value::Null))
        .map_err(|cause| (ErrorCode::InvalidParams, format!("{pointer}: {cause}")))
}

/// An optional member must be left out, and not be null.
pub(crate) fn without_nulls(mut object: Value) -> Value {
    if let Value::Object(members) = &mut object {
        members.retain(|_, value| !value.is_null());
    }
    object
}

/// A client that has gone is noticed by whoever reads from it.
pub(crate) fn notify(connection: &Connection, method: &str, params: Value) {
    let _ = connection.sender.send(Notification { method: method.to_owned(), params }.into());
}
