//! The intensities of lights on their way to bg2.

use awaken_interop::assets::ProjectBundle;
use awaken_interop::assets::core::components::{Light, LightKind};
use awaken_interop::assets::core::{Context, Entity, Scene, SceneEntity};
use awaken_interop::{ExportOptions, MemoryFiles, bg2};

use super::{LIGHT, node, scene_file};

fn exported_intensities(project: &ProjectBundle) -> Vec<f64> {
    let export = bg2::from_project(project, &ExportOptions::default(), &Context::default()).unwrap().value;
    let back = bg2::to_project(&export.main, "main", &export, &Context::default()).unwrap().value;
    back.open_scene().unwrap().entities().map(|entity| entity.get::<Light>().unwrap().unwrap().intensity).collect()
}

fn lit_by(lights: &[(LightKind, f64)]) -> ProjectBundle {
    let entity = |(index, (kind, intensity)): (usize, &(LightKind, f64))| {
        let mut entity = SceneEntity::new(Entity::from_index(index), "Lamp");
        entity.insert(&Light { kind: kind.clone(), intensity: *intensity, ..Default::default() }).unwrap();
        entity
    };
    ProjectBundle::with_scene("main", Scene::new(lights.iter().enumerate().map(entity)))
}

#[test]
fn physical_lights_are_scaled_so_that_the_brightest_of_each_unit_is_1() {
    use LightKind::{Directional, Point, Spot};
    assert_eq!(
        exported_intensities(&lit_by(&[(Point, 54_352.0), (Spot, 13_588.0), (Directional, 683.0)])),
        [1.0, 0.25, 1.0]
    );
    assert_eq!(exported_intensities(&lit_by(&[(Point, 54_352.0), (Directional, 3.0)])), [1.0, 3.0]);
}

#[test]
fn a_light_that_came_from_bg2_keeps_its_intensity() {
    let scene = scene_file(&[node("Lamp", &[&LIGHT.replace(r#""intensity":2"#, r#""intensity":40"#)], &[])]);
    let project = bg2::to_project(scene.as_bytes(), "main", &MemoryFiles::default(), &Context::default()).unwrap();
    assert_eq!(exported_intensities(&project.value), [40.0]);
}
