//! The JSON schema of a [`Record`], from the same declaration as its keys.

use std::borrow::Cow;
use std::collections::BTreeMap;

use kennel_ir::{
    Action, Ending, EventName, Field, Fields, NoLessonReason, Power, StateId, Symbol, Weight,
};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::Record;
use super::record::{Data, Tags};

/// What can stand under a key.
pub(super) trait Described {
    /// An optional key is left out rather than null.
    fn schema(generator: &mut SchemaGenerator, is_optional: bool) -> Schema;
}

macro_rules! described {
    ($($($type:ty),* => $json:ty;)*) => {$($(
        impl Described for $type {
            fn schema(generator: &mut SchemaGenerator, _: bool) -> Schema {
                generator.subschema_for::<$json>()
            }
        }
    )*)*};
}

described! {
    bool => bool;
    u32, StateId => u32;
    u64 => u64;
    Weight => f64;
    Tags => Vec<String>;
    Data => BTreeMap<String, serde_json::Value>;
    Symbol, Action, EventName, NoLessonReason => String;
    Fields, Vec<Field> => BTreeMap<String, f64>;
}

impl Described for Power {
    fn schema(_: &mut SchemaGenerator, _: bool) -> Schema {
        json_schema!({"type": "string", "enum": [Self::Running, Self::Paused, Self::Off]})
    }
}

impl Described for Ending {
    fn schema(_: &mut SchemaGenerator, _: bool) -> Schema {
        json_schema!({"type": "string", "enum": [Self::Finished, Self::Cut, Self::NeverBegun, Self::Failed]})
    }
}

impl<T: Described> Described for Option<T> {
    fn schema(generator: &mut SchemaGenerator, is_optional: bool) -> Schema {
        let some = T::schema(generator, false);
        if is_optional { some } else { json_schema!({"anyOf": [some, {"type": "null"}]}) }
    }
}

pub(super) fn of<T: Described>(generator: &mut SchemaGenerator) -> Schema {
    T::schema(generator, false)
}

/// One key of a kind of record.
pub(super) struct DeclaredKey {
    pub(super) name: &'static str,
    pub(super) doc: &'static str,
    pub(super) is_optional: bool,
    pub(super) schema: fn(&mut SchemaGenerator, bool) -> Schema,
}

/// One kind of record.
pub(super) struct DeclaredKind {
    pub(super) name: &'static str,
    pub(super) word: &'static str,
    pub(super) doc: &'static str,
    pub(super) keys: &'static [DeclaredKey],
}

impl DeclaredKind {
    /// Defines it, and returns a reference to the definition.
    fn define(&self, generator: &mut SchemaGenerator) -> Schema {
        let mut required = vec!["type", "tick"];
        let mut properties = indexmap::IndexMap::from([
            ("type", json_schema!({"type": "string", "const": self.word})),
            ("tick", generator.subschema_for::<u64>()),
        ]);
        for key in self.keys {
            let mut schema = (key.schema)(generator, key.is_optional);
            schema.insert("description".into(), key.doc.trim().into());
            properties.insert(key.name, schema);
            required.extend((!key.is_optional).then_some(key.name));
        }
        let name = format!("{}Step", self.name);
        let schema = json_schema!({
            "type": "object", "description": self.doc.trim(),
            "properties": properties, "required": required,
        });
        let reference = format!("#{}/{name}", generator.settings().definitions_path);
        generator.definitions_mut().insert(name, schema.into());
        Schema::new_ref(reference)
    }
}

impl JsonSchema for Record {
    fn schema_name() -> Cow<'static, str> {
        "Step".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let kinds = Vec::from_iter(Self::DECLARED.iter().map(|kind| kind.define(generator)));
        json_schema!({
            "description": "A record of the JSON trace. Later releases may add keys and types.",
            "anyOf": kinds,
        })
    }
}
