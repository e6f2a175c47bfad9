//! What a person should know of a prefab that was placed. It is said once, however many copies were made.

use awaken_core::internal::{PossibleId, one_per_field};
use awaken_core::json::Place;
use awaken_core::reflect::Found;
use awaken_core::{Context, Diagnostic, Scene, SceneEntity, SceneTree, Severity, codes, validate_scene};

use crate::edit::unknown_ids::unknown_ids;
use crate::graph::Index;
use crate::validate::codes::MISSING_ASSET;

/// The prefab's own errors, which were there before and so refuse nothing, and the numbers that may be its entities'
/// ids. Pointers start at the prefab.
pub(super) fn warnings(prefab: &Scene, assets: &Index<'_>, context: &Context) -> Vec<Diagnostic> {
    let tree = SceneTree::of(prefab).value;
    let mut errors = validate_scene(prefab, &context.registry);
    errors.retain(|found| found.severity == Severity::Error);
    errors.extend(missing_assets(&tree, assets, context));
    let mut warnings = Vec::new();
    for mut error in errors {
        error.message += match error.code {
            codes::DANGLING_ENTITY => ", so each copy has no reference here",
            codes::DUPLICATE_ID | codes::MISSING_PARENT | codes::PARENT_CYCLE => ", so in each copy it is at the top",
            _ => ", in each copy too",
        };
        warnings.push(error.with_severity(Severity::Warning));
    }

    let largest_id = tree.entities().iter().filter_map(SceneEntity::id).max().unwrap_or_default();
    let possible = unknown_ids(tree.entities(), largest_id.id(), context);
    let naming_one = possible.iter().filter(|found| tree.hierarchy().index_of(found.id).is_some());
    for PossibleId { holder, pointer, id, .. } in one_per_field(naming_one) {
        let message =
            format!("{id} is copied as it is; if it is the id of one of the prefab's entities, it is wrong in a copy");
        let warning = Diagnostic::warning(codes::POSSIBLE_ENTITY_ID, message).with_remedy("describe this field");
        warnings.push(warning.at(format_args!("/entities/{holder}{pointer}")));
    }
    warnings
}

fn missing_assets(tree: &SceneTree, assets: &Index<'_>, context: &Context) -> Vec<Diagnostic> {
    let mut missing = Vec::new();
    for (index, entity) in tree.entities().iter().enumerate() {
        entity.walk(&context.registry, &Place::of("/entities").index(index), &mut |found, place| {
            if let Found::Asset { table, id } = found
                && assets.lacks(table, id)
            {
                let error = Diagnostic::error(MISSING_ASSET, format!("{table}:{id} is missing"));
                missing.push(error.with_remedy("add it, or change the reference").at(place));
            }
        });
    }
    missing
}
