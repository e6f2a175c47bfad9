//! The assets that a script's source names and its compiled form does not.

use std::collections::{BTreeSet, HashSet};

use super::index::Index;
use super::modules::imported_script;
use super::script::literals::{Literal, Role, literals};

/// The ids that the `source` of `script` may name through literals which `module` lacks, such as those in comments.
pub(crate) fn lost_names(index: &Index<'_>, script: &str, source: &str, module: &str) -> BTreeSet<String> {
    let mut seen = HashSet::new();
    literals(module, |literal| {
        seen.insert((literal.text, literal.role));
    });
    let mut assets = Vec::new();
    literals(source, |Literal { text, role, .. }| {
        if !seen.insert((text.clone(), role)) {
            return;
        }
        match role {
            Role::Part(part) => assets.extend(index.with_part(part, &text)),
            Role::Whole => assets.extend(index.named(&text)),
            Role::Import => assets.extend(index.named(&text).chain(imported_script(index, script, &text))),
        }
    });
    assets.into_iter().map(|asset| asset.id).collect()
}
