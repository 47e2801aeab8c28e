//! From a TOML tree to a type, with the path of the key at fault.
//!
//! `toml` has a deserializer, and `serde_path_to_error` finds paths, but together they compile to a
//! quarter of the WebAssembly module. This one borrows the tree, and its error is one pointer.

use std::fmt::Display;

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, DeserializeSeed, Unexpected, Visitor};
use toml::{Table, Value};

/// The keys from the top to the fault, and what is wrong.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.1)]
pub(crate) struct KeyError(pub(crate) Box<(Vec<String>, String)>);

impl de::Error for KeyError {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(&message)
    }
}

impl KeyError {
    #[inline(never)]
    fn new(message: &dyn Display) -> Self {
        Self(Box::new((Vec::new(), message.to_string())))
    }

    #[inline(never)]
    fn below(mut self, key: &dyn Display) -> Self {
        self.0.0.insert(0, key.to_string());
        self
    }
}

/// A key is a node too, so that each type is compiled for one deserializer.
#[derive(Clone, Copy)]
pub(crate) enum Node<'a> {
    Text(&'a str),
    Table(&'a Table),
    Other(&'a Value),
}

impl<'a> From<&'a Value> for Node<'a> {
    fn from(value: &'a Value) -> Self {
        match value {
            Value::String(text) => Self::Text(text),
            Value::Table(table) => Self::Table(table),
            other => Self::Other(other),
        }
    }
}

impl Node<'_> {
    #[inline(never)]
    fn is_not(self, expected: &dyn de::Expected) -> KeyError {
        let found = match self {
            Self::Text(text) => Unexpected::Str(text),
            Self::Table(_) => Unexpected::Other("a table"),
            Self::Other(&Value::Boolean(flag)) => Unexpected::Bool(flag),
            Self::Other(&Value::Integer(number)) => Unexpected::Signed(number),
            Self::Other(&Value::Float(number)) => Unexpected::Float(number),
            Self::Other(Value::Array(_)) => Unexpected::Other("a list"),
            Self::Other(_) => Unexpected::Other("a date"),
        };
        de::Error::invalid_type(found, expected)
    }
}

impl<'de> de::Deserializer<'de> for Node<'de> {
    type Error = KeyError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, KeyError> {
        match self {
            Self::Text(text) => visitor.visit_str(text),
            Self::Table(_) => self.deserialize_map(visitor),
            Self::Other(&Value::Boolean(flag)) => visitor.visit_bool(flag),
            Self::Other(&Value::Integer(number)) => visitor.visit_i64(number),
            Self::Other(&Value::Float(number)) => visitor.visit_f64(number),
            Self::Other(Value::Array(all)) => {
                let mut items = Items { all, taken: 0 };
                let read = visitor.visit_seq(&mut items)?;
                match items.taken == all.len() {
                    true => Ok(read),
                    false => Err(de::Error::invalid_length(all.len(), &"fewer elements in array")),
                }
            }
            Self::Other(date) => visitor.visit_str(&date_text(date)),
        }
    }

    /// Left to itself, serde would also take a list for a struct, and guess the keys by their order.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, KeyError> {
        self.deserialize_map(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, KeyError> {
        match self {
            Self::Table(table) => visitor.visit_map(Entries { rest: table.iter(), latest: None }),
            _ => Err(self.is_not(&"a table")),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, KeyError> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, KeyError> {
        visitor.visit_newtype_struct(self)
    }

    /// No stored enum carries data, unless it is untagged.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, KeyError> {
        match self {
            Self::Text(word) => visitor.visit_enum(BorrowedStrDeserializer::new(word)),
            _ => Err(self.is_not(&"a word in quotes")),
        }
    }

    serde::forward_to_deserialize_any! {
        bool u8 u16 u32 u64 i8 i16 i32 i64 f32 f64 char str string unit seq bytes byte_buf
        unit_struct tuple_struct tuple identifier ignored_any
    }
}

#[inline(never)]
fn date_text(date: &Value) -> String {
    date.as_datetime().map(ToString::to_string).unwrap_or_default()
}

struct Entries<'a> {
    rest: toml::map::Iter<'a, String, Value>,
    latest: Option<(&'a String, &'a Value)>,
}

impl<'de> de::MapAccess<'de> for Entries<'de> {
    type Error = KeyError;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, KeyError> {
        self.latest = self.rest.next();
        let Some((key, _)) = self.latest else { return Ok(None) };
        seed.deserialize(Node::Text(key)).map(Some).map_err(|fault| fault.below(key))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, KeyError> {
        let (key, value) = self.latest.expect("serde asks for a key before its value");
        seed.deserialize(Node::from(value)).map_err(|fault| fault.below(key))
    }
}

struct Items<'a> {
    all: &'a [Value],
    taken: usize,
}

impl<'de> de::SeqAccess<'de> for Items<'de> {
    type Error = KeyError;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, KeyError> {
        let (Some(item), place) = (self.all.get(self.taken), self.taken) else { return Ok(None) };
        self.taken += 1;
        seed.deserialize(Node::from(item)).map(Some).map_err(|fault| fault.below(&place))
    }
}
