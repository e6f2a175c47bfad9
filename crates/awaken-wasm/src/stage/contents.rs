//! What a scene draws, which stays the same from frame to frame.

use std::collections::HashMap;
use std::ptr;

use awaken_assets::records::{HookMaterial, Material};
use awaken_assets::stage::Stage;
use awaken_toolkit::core::Entity;
use awaken_toolkit::core::components::{Camera, Light};
use awaken_toolkit::core::reflect::Complete;
use serde::Serialize;

/// @internal The draw list, cameras, lights and Animators of a scene, without their matrices.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct StageContents {
    draws: Vec<DrawEntry>,
    materials: Vec<NamedMaterial>,
    cameras: Vec<(Entity, Complete<Camera>)>,
    lights: Vec<(Entity, Complete<Light>)>,
    animators: Vec<AnimatorInfo>,
}

/// @internal One entry of the draw list.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
struct DrawEntry {
    entity: Entity,
    mesh: String,
    /// An index into the materials.
    material: usize,
    /// The skin's id, and the index of the rig that bends it.
    skin: Option<(String, usize)>,
}

/// @internal What a mesh is drawn with. The id is that of the plain material, and empty for plain white.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
struct NamedMaterial {
    id: String,
    material: Complete<Material>,
    hook: Option<Complete<HookMaterial>>,
}

/// An entity that has an Animator.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct AnimatorInfo {
    /// Its id.
    entity: Entity,
    /// Its skeleton's id.
    skeleton: String,
    /// Its animation graph's id, or an empty text.
    graph: String,
    /// The names of its joints, in the order of a pose.
    joints: Vec<String>,
}

impl StageContents {
    /// `drawn` are the positions of the entities in the draw list.
    pub(super) fn of(stage: &Stage, drawn: &[usize]) -> StageContents {
        let mut materials = Vec::new();
        let mut indices = HashMap::new();
        let mut draws = Vec::with_capacity(drawn.len());
        for (&position, draw) in drawn.iter().zip(stage.draws()) {
            let material =
                *indices.entry((draw.material_id, draw.hook_material.map(ptr::from_ref))).or_insert_with(|| {
                    let (material, hook) = (Complete(draw.material.clone()), draw.hook_material.cloned().map(Complete));
                    materials.push(NamedMaterial { id: draw.material_id.into(), material, hook });
                    materials.len() - 1
                });
            let skin = draw.skin.map(|skin| skin.id.to_owned()).zip(stage.layout().skin_rig(position));
            draws.push(DrawEntry { entity: draw.entity, mesh: draw.mesh_id.into(), material, skin });
        }
        let animators = stage.animators().map(|(entity, rig)| AnimatorInfo {
            entity,
            skeleton: rig.skeleton_id().into(),
            graph: rig.graph().into(),
            joints: rig.skeleton().joints.iter().map(|joint| joint.name.clone()).collect(),
        });
        StageContents {
            draws,
            materials,
            cameras: stage.cameras().map(|camera| (camera.entity, Complete(camera.component.clone()))).collect(),
            lights: stage.lights().map(|light| (light.entity, Complete(light.component.clone()))).collect(),
            animators: animators.collect(),
        }
    }
}
