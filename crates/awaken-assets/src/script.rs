//! What a player runs of a script, and the seam through which a caller supplies a TypeScript compiler.

use std::borrow::Cow;
use std::fmt;

use awaken_core::{Diagnostic, Error, JsonRef, Position, Result};

use crate::AssetId;
use crate::info::ScriptInfo;
use crate::validate::codes::NOT_COMPILED;

/// Turns TypeScript into JavaScript. The feature `typescript` has one, and any fitting closure is one.
pub trait ScriptCompiler: Send + Sync {
    /// An ES module without types. An error should carry its [position](awaken_core::Error::at_position) in `source`.
    fn compile(&self, source: &str) -> Result<String>;
}

impl<F: Fn(&str) -> Result<String> + Send + Sync> ScriptCompiler for F {
    fn compile(&self, source: &str) -> Result<String> {
        self(source)
    }
}

impl fmt::Debug for dyn ScriptCompiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ScriptCompiler")
    }
}

/// Compiles the script `id`.
pub(crate) fn compile_script(compiler: &dyn ScriptCompiler, id: &str, source: &str) -> Result<String> {
    compiler.compile(source).map_err(|error| in_code(error, &format!("script {id:?}")).at("/source"))
}

/// Says that an error is in the compiled module of the script `id`.
pub(crate) fn in_module(error: Error, id: &str) -> Error {
    in_code(error, &format!("the module of script {id:?}"))
}

/// The position of an error moves into its message, since it is not one in the file.
fn in_code(error: Error, name: &str) -> Error {
    error.map_diagnostic(|mut problem| {
        if let Some(Position::Text { line, .. }) = problem.position {
            problem.line_in_source = Some(line);
        }
        problem.message = match problem.position.take() {
            Some(position) => format!("{name}, {position}: {}", problem.message),
            None => format!("{name}: {}", problem.message),
        };
        problem
    })
}

/// What a player runs of a script.
pub(crate) enum Runs<'a> {
    /// This source, once compiled.
    TypeScript(Cow<'a, str>),
    /// Its stored `wasm`.
    Wasm,
    /// Nothing, for the reason in this warning.
    Nothing(Diagnostic),
}

/// `None` if its source or language has the wrong type, which the check of its fields reports.
pub(crate) fn runs<'a>(id: &AssetId, record: JsonRef<'a>) -> Option<Runs<'a>> {
    let script = ScriptInfo::new(record);
    if let Some(source) = script.typescript() {
        return Some(Runs::TypeScript(source));
    }
    let (Some(language), Some(_)) = (script.language(), script.source()) else { return None };
    if script.wasm().is_some_and(|wasm| wasm.starts_with(b"\0asm")) {
        return Some(Runs::Wasm);
    }
    let cause = format!("{id} is in {language} and has no WebAssembly module, so a player cannot run it");
    Some(Runs::Nothing(Diagnostic::warning(NOT_COMPILED, cause).with_remedy("compile it in the editor")))
}
