//! The way back to a project, for scripts that shipped without their sources.

use std::borrow::Cow;

use awaken_core::{Diagnostic, Json};

use super::as_typescript::as_typescript;
use super::codes::NO_SOURCE;
use crate::info::ScriptInfo;
use crate::script::{Runs, runs};
use crate::{Document, Table, located};

/// Makes its module the source of each such script of `file` in `root`, and warns of those and of bare WebAssembly.
pub(super) fn restore_sources<'a>(
    file: &Document,
    root: &mut Json,
    module_of: impl Fn(&str) -> Option<Cow<'a, str>>,
) -> Vec<Diagnostic> {
    let mut with_module = Vec::new();
    let mut with_wasm = Vec::new();
    for script in located::records_of(file, Table::Scripts) {
        if ScriptInfo::new(script.record).source().is_none_or(|source| !source.is_empty()) {
            continue;
        }
        match runs(&script.asset, script.record) {
            Some(Runs::TypeScript(_)) => {
                if let Some(module) = module_of(&script.asset.id).filter(|module| has_code(module))
                    && let Some(record) = root.pointer_mut(&script.pointer)
                {
                    record.set("source", as_typescript(&module));
                    with_module.push(script.pointer);
                }
            }
            Some(Runs::Wasm) => with_wasm.push(script.pointer),
            _ => {}
        }
    }
    let warning = |pointers: &[String], outcome: &str, remedy: &str| {
        let cause = format!("scripts that shipped without their source {outcome} ({})", pointers.len());
        Some(Diagnostic::warning(NO_SOURCE, cause).with_remedy(remedy).at(pointers.first()?))
    };
    let warnings = [
        warning(&with_module, "have their compiled JavaScript in its place", "to edit them, import the originals"),
        warning(&with_wasm, "have only their WebAssembly", "import the originals before the editor compiles them"),
    ];
    warnings.into_iter().flatten().collect()
}

/// An empty source compiles to nothing, or to an empty export.
fn has_code(module: &str) -> bool {
    !matches!(module.trim(), "" | "export {};" | "export{};")
}
