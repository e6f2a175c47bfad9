//! The compiled modules of a ship file, which are what a player runs.

use awaken_core::internal::parallel;
use awaken_core::json::Place;
use awaken_core::{Diagnostic, Severity};

use super::codes::SCRIPT_SYNTAX;
use crate::script::in_module;
use crate::ship::{COMPILED_KEY, SceneFile};
use crate::typescript::module::check_syntax;

/// A module that is past our limits may well run, so that is only a warning.
pub(super) fn check(file: &SceneFile) -> Vec<Diagnostic> {
    let Some(compiled) = file.as_json().get(COMPILED_KEY) else { return Vec::new() };
    let modules: Vec<_> = compiled.members().collect();
    let findings = parallel::map(&modules, |(id, module)| {
        let found = Diagnostic::from(in_module(check_syntax(&module.as_str()?).err()?, id));
        let found = if found.code == SCRIPT_SYNTAX {
            found.with_remedy("correct the compiler or the step that wrote it, and export again")
        } else {
            found.with_severity(Severity::Warning)
        };
        Some(found.at(Place::ROOT.key(COMPILED_KEY).key(id)))
    });
    findings.into_iter().flatten().collect()
}
