//! Options, results and errors, as the JSON text in which they cross to JavaScript.

use awaken_toolkit::codes::USAGE;
use awaken_toolkit::core::{Diagnostic, Error, Json, Outcome};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;

/// @internal What a call throws. The package makes an `AwakenError` of it.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Failure {
    /// What stopped the call.
    error: Diagnostic,
    /// The error with its place, for people.
    text: String,
    /// What else was found before it stopped.
    others: Vec<Diagnostic>,
}

pub(crate) type Result<T> = std::result::Result<T, Box<Failure>>;

impl Failure {
    pub(crate) fn new(error: Error, others: Vec<Diagnostic>) -> Box<Failure> {
        Box::new(Failure { text: error.to_string(), error: error.into(), others })
    }
}

impl From<Error> for Box<Failure> {
    fn from(error: Error) -> Box<Failure> {
        Failure::new(error, Vec::new())
    }
}

impl From<Box<Failure>> for JsValue {
    fn from(failure: Box<Failure>) -> JsValue {
        write(&failure).map_or_else(|_| JsValue::NULL, JsValue::from)
    }
}

pub(crate) fn read<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text)).map_err(|error| {
        // It starts with the option's name. The text is ours, so a line in it means nothing to the caller.
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        usage(&format!("an argument is wrong: {cause}"))
    })
}

/// The arguments of a call do not fit.
pub(crate) fn usage(cause: &str) -> Box<Failure> {
    Error::new(USAGE, cause).with_remedy("correct the call").into()
}

pub(crate) fn write(value: &impl Serialize) -> Result<String> {
    Ok(Json::from_serialize(value)?.to_string())
}

/// An object with the keys of `outcome`'s value, and its diagnostics as `warnings`.
pub(crate) fn reply(outcome: Outcome<impl Serialize>) -> Result<String> {
    let mut json = Json::from_serialize(&outcome.value)?;
    json.set("warnings", Json::from_serialize(&outcome.diagnostics)?);
    Ok(json.to_string())
}
