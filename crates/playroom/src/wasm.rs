//! Where values cross between Rust and the page.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::Calls;
use crate::failure::{Failure, Result};

/// The one object that a worker of the page holds.
#[wasm_bindgen]
#[derive(Default)]
pub struct Playroom(pub(crate) Calls);

#[wasm_bindgen]
impl Playroom {
    /// One with nothing open.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }
}

pub(crate) fn respond<Argument: DeserializeOwned, Value: Serialize>(
    argument: JsValue,
    call: impl FnOnce(Argument) -> Result<Value>,
) -> Result<JsValue, JsValue> {
    let serializer = Serializer::json_compatible();
    let argument = serde_wasm_bindgen::from_value(argument)
        .map_err(|error| Failure::from(error.to_string().trim_start_matches("Error: ")));
    match argument.and_then(call) {
        Ok(value) => Ok(value.serialize(&serializer)?),
        Err(failure) => Err(failure.serialize(&serializer)?),
    }
}

/// The JSON schema of the calls.
#[cfg(feature = "schema")]
#[wasm_bindgen]
pub fn schema() -> String {
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    generator.into_root_schema_for::<crate::Signatures>().to_value().to_string()
}
