//! What a player runs of a script, and the seam through which a caller supplies a TypeScript compiler.

use std::fmt;
use std::sync::Arc;

use awaken_core::{Bytes, Diagnostic, Field, JsonRef, Result, define_record};

use crate::AssetId;
use crate::records::Language;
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

/// The compiler of the feature `typescript`, where that is on.
pub(crate) fn default_compiler() -> Option<Arc<dyn ScriptCompiler>> {
    #[cfg(feature = "typescript")]
    return Some(Arc::new(crate::typescript::TypeScriptCompiler::default()));
    #[cfg(not(feature = "typescript"))]
    return None;
}

/// Compiles the script `id`. The position of an error moves into its message, since it is not one in the file.
pub(crate) fn compile_script(compiler: &dyn ScriptCompiler, id: &str, source: &str) -> Result<String> {
    compiler.compile(source).map_err(|error| {
        let mut problem = Diagnostic::from(error);
        let position = problem.position.take().map(|position| format!(", {position}")).unwrap_or_default();
        problem.message = format!("script {id:?}{position}: {}", problem.message);
        problem.at("/source").into()
    })
}

define_record! {
    /// Only what decides how a script runs, so that a strange value elsewhere does not stop an export.
    struct Runnable {
        source: String,
        language: Option<Language>,
        wasm: Option<Bytes>,
    }
}

/// What a player runs of a script.
pub(crate) enum Runs {
    /// This source, once compiled.
    TypeScript(String),
    /// Its stored `wasm`.
    Wasm,
    /// Nothing, for the reason in this warning.
    Absent(Diagnostic),
}

pub(crate) fn runs(script: &AssetId, record: JsonRef<'_>) -> Result<Runs> {
    let Runnable { source, language, wasm, .. } = Runnable::read(record)?;
    Ok(match (language.unwrap_or_default(), wasm) {
        (Language::TypeScript, _) => Runs::TypeScript(source),
        (_, Some(wasm)) if wasm.starts_with(b"\0asm") => Runs::Wasm,
        (language, _) => {
            let cause = format!("{script} is in {language} and has no WebAssembly module, so a player cannot run it");
            Runs::Absent(Diagnostic::warning(NOT_COMPILED, format!("{cause}; compile it in the editor")))
        }
    })
}
