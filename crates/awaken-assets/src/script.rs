//! The seam through which a caller supplies a TypeScript compiler.

use std::fmt;

use awaken_core::{Diagnostic, Result};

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

/// Compiles the script `id`. The position of an error moves into its message, since it is not one in the file.
pub(crate) fn compile_script(compiler: &dyn ScriptCompiler, id: &str, source: &str) -> Result<String> {
    compiler.compile(source).map_err(|error| {
        let mut problem = Diagnostic::from(error);
        let position = problem.position.take().map(|position| format!(", {position}")).unwrap_or_default();
        problem.message = format!("script {id:?}{position}: {}", problem.message);
        problem.at("/source").into()
    })
}
