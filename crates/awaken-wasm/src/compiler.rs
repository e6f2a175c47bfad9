//! One module has the TypeScript compiler, and the others borrow it.
//!
//! An edit or a merge needs it only when a script changes. The package then loads it and repeats the call, so that the
//! result is the command's.

use std::sync::Arc;

use awaken_assets::ship::supply_compiler;
use awaken_assets::typescript::codes::SCRIPT_UNSUPPORTED;
use awaken_assets::validate::codes::SCRIPT_SYNTAX;
use awaken_toolkit::core::codes::{IO, LIMIT};
use awaken_toolkit::core::{Diagnostic, Error, Position};
use serde::{Deserialize, Serialize};

/// What the compiler made of a script.
#[derive(Serialize, Deserialize)]
pub(crate) enum Compiled {
    Module(String),
    Error { code: String, message: String, remedy: Option<String>, line_and_column: Option<(usize, usize)> },
}

/// Compiles one script for another module.
#[cfg(feature = "ship")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn compile(source: &str) -> crate::json_text::Result<String> {
    use awaken_assets::ship::ScriptCompiler;
    let compiled = match awaken_assets::typescript::TypeScriptCompiler::default().compile(source) {
        Ok(module) => Compiled::Module(module),
        Err(error) => {
            let Diagnostic { code, message, remedy, position, .. } = error.into();
            let line_and_column = match position {
                Some(Position::Text { line, column }) => Some((line, column)),
                _ => None,
            };
            Compiled::Error { code: code.to_string(), message, remedy, line_and_column }
        }
    };
    crate::json_text::write(&compiled)
}

/// `compile` answers with the JSON of a [`Compiled`], or with nothing while the compiler is not loaded.
pub(crate) fn borrow_from(compile: fn(&str) -> String) {
    supply_compiler(Arc::new(move |source: &str| match serde_json::from_str(&compile(source)) {
        Ok(Compiled::Module(module)) => Ok(module),
        Ok(Compiled::Error { code, message, remedy, line_and_column }) => {
            let known = [SCRIPT_UNSUPPORTED, LIMIT].into_iter().find(|known| known.name() == code);
            let mut found = Diagnostic::error(known.unwrap_or(SCRIPT_SYNTAX), message);
            found.remedy = remedy;
            found.position = line_and_column.map(|(line, column)| Position::Text { line, column });
            Err(found.into())
        }
        Err(_) => Err(Error::new(IO, "the compiler is not loaded")),
    }));
}
