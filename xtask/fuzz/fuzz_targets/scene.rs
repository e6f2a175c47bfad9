//! A loose scene: read, migrated, validated, and loaded into a `World`.
#![no_main]

use awaken_core::{Scene, World, migrate_scene, validate_scene};
use awaken_fuzz::{accepted, context};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let context = context();
    let Some(scene) = accepted(Scene::decode(input, &context)) else { return };
    let text = scene.encode();
    let again = Scene::decode(text.as_bytes(), &context).expect("a written scene reads").value;
    assert_eq!(again.encode(), text);

    let migrated = migrate_scene(&scene).value;
    assert_eq!(migrate_scene(&migrated).value.encode(), migrated.encode(), "a second migration changed it");
    validate_scene(&migrated, &context.registry);
    if let Some(world) = accepted(World::load_with(&scene, &context)) {
        world.warnings();
        assert_eq!(world.save().entity_count(), world.len());
    }
});
