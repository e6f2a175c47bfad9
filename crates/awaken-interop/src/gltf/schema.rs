//! The glTF records that the `gltf` crate cannot hold without loss: it narrows their numbers to f32, and drops the
//! extensions that it does not know. Everything that lays out bytes is that crate's.

use std::collections::BTreeMap;
use std::f64::consts::FRAC_PI_4;

use awaken_assets::core::components::LightKind;
use awaken_assets::core::{Color, Json, define_record};

pub(super) const LIGHTS: &str = "KHR_lights_punctual";

define_record! {
    pub(super) struct Scene {
        pub name: String,
        pub nodes: Vec<usize>,
        pub extras: Option<Json>,
    }
}

define_record! {
    pub(super) struct Node {
        pub name: String,
        pub children: Vec<usize>,
        pub matrix: Option<[f64; 16]>,
        pub translation: [f64; 3],
        pub rotation: [f64; 4] = [0.0, 0.0, 0.0, 1.0],
        pub scale: [f64; 3] = [1.0; 3],
        pub mesh: Option<usize>,
        pub skin: Option<usize>,
        pub weights: Option<Vec<f64>>,
        pub camera: Option<usize>,
        pub extensions: Option<NodeExtensions>,
        pub extras: Option<Json>,
    }
}

define_record! {
    pub(super) struct NodeExtensions {
        pub light as "KHR_lights_punctual": Option<LightUse>,
        pub visibility as "KHR_node_visibility": Option<Visibility>,
        pub instancing as "EXT_mesh_gpu_instancing": Option<Instancing>,
    }
}

define_record! {
    pub(super) struct LightUse {
        pub light: usize => required(),
    }
}

define_record! {
    pub(super) struct Visibility {
        pub visible: bool = true,
    }
}

define_record! {
    pub(super) struct Instancing {
        pub attributes: BTreeMap<String, usize>,
    }
}

define_record! {
    pub(super) struct Light {
        pub kind as "type": LightKind => required(),
        pub color: [f64; 3] = [1.0; 3],
        pub intensity: f64 = 1.0,
        pub range: Option<f64>,
        pub spot: Option<Spot>,
    }
}

define_record! {
    pub(super) struct Spot {
        pub inner_cone_angle: f64,
        pub outer_cone_angle: f64 = FRAC_PI_4,
    }
}

define_record! {
    pub(super) struct Camera {
        pub kind as "type": String,
        pub perspective: Option<Perspective>,
        pub orthographic: Option<Orthographic>,
    }
}

define_record! {
    pub(super) struct Perspective {
        pub aspect_ratio: Option<f64>,
        pub yfov: f64 => required(),
        pub znear: f64 => required(),
        pub zfar: Option<f64>,
    }
}

define_record! {
    pub(super) struct Orthographic {
        pub xmag: f64 => required(),
        pub ymag: f64 => required(),
        pub znear: f64 => required(),
        pub zfar: f64 => required(),
    }
}

define_record! {
    pub(super) struct Material {
        pub name: String,
        pub pbr as "pbrMetallicRoughness": Option<MetallicRoughness>,
        pub normal_texture: Option<TextureUse>,
        pub occlusion_texture: Option<TextureUse>,
        pub emissive_texture: Option<TextureUse>,
        pub emissive_factor: [f64; 3],
        pub alpha_mode: String = "OPAQUE".into(),
        pub alpha_cutoff: f64 = 0.5,
        pub double_sided: bool,
        pub extensions: Option<MaterialExtensions>,
        pub extras: Option<Json>,
    }
}

define_record! {
    pub(super) struct MetallicRoughness {
        pub base_color_factor: Color,
        pub base_color_texture: Option<TextureUse>,
        pub metallic_factor: f64 = 1.0,
        pub roughness_factor: f64 = 1.0,
        pub metallic_roughness_texture: Option<TextureUse>,
    }
}

define_record! {
    pub(super) struct MaterialExtensions {
        pub glow as "KHR_materials_emissive_strength": Option<EmissiveStrength>,
        pub glossy as "KHR_materials_pbrSpecularGlossiness": Option<SpecularGlossiness>,
    }
}

define_record! {
    pub(super) struct EmissiveStrength {
        pub emissive_strength: f64 = 1.0,
    }
}

define_record! {
    pub(super) struct SpecularGlossiness {
        pub diffuse_factor: Color,
        pub diffuse_texture: Option<TextureUse>,
        pub specular_factor: Option<[f64; 3]>,
        pub glossiness_factor: f64 = 1.0,
        pub specular_glossiness_texture: Option<TextureUse>,
    }
}

define_record! {
    pub(super) struct TextureUse {
        pub index: usize => required(),
        pub tex_coord: u32,
        /// Of a normal map.
        pub scale: Option<f64>,
        /// Of an occlusion map.
        pub strength: Option<f64>,
        pub extensions: Option<TextureUseExtensions>,
    }
}

define_record! {
    pub(super) struct TextureUseExtensions {
        pub transform as "KHR_texture_transform": Option<TextureTransform>,
    }
}

define_record! {
    pub(super) struct TextureTransform {
        pub offset: [f64; 2],
        pub rotation: f64,
        pub scale: [f64; 2] = [1.0; 2],
        pub tex_coord: Option<u32>,
    }
}

define_record! {
    pub(super) struct Texture {
        pub source: Option<usize>,
        pub sampler: Option<usize>,
        /// Each offers the image in another encoding.
        pub extensions: BTreeMap<String, Json>,
    }
}

define_record! {
    pub(super) struct Sampler {
        pub mag_filter: Option<u32>,
        pub min_filter: Option<u32>,
        pub wrap_s: Option<u32>,
        pub wrap_t: Option<u32>,
    }
}

impl Material {
    /// Its textures, in the order of [`SLOTS`](super::preserved::SLOTS).
    pub(super) fn textures(&self) -> [Option<&TextureUse>; 5] {
        let diffuse = self.glossy().and_then(|glossy| glossy.diffuse_texture.as_ref());
        [
            self.pbr.as_ref().and_then(|pbr| pbr.base_color_texture.as_ref()).or(diffuse),
            self.normal_texture.as_ref(),
            self.pbr.as_ref().and_then(|pbr| pbr.metallic_roughness_texture.as_ref()),
            self.occlusion_texture.as_ref(),
            self.emissive_texture.as_ref(),
        ]
    }

    pub(super) fn is_unlit(&self) -> bool {
        let extensions = self.extensions.as_ref().and_then(|all| all.origin.json());
        extensions.is_some_and(|all| all.get("KHR_materials_unlit").is_some())
    }

    pub(super) fn glossy(&self) -> Option<&SpecularGlossiness> {
        self.extensions.as_ref()?.glossy.as_ref()
    }
}

impl Node {
    pub(super) fn light(&self) -> Option<usize> {
        Some(self.extensions.as_ref()?.light.as_ref()?.light)
    }

    pub(super) fn instancing(&self) -> Option<&Instancing> {
        self.extensions.as_ref()?.instancing.as_ref()
    }

    pub(super) fn is_visible(&self) -> bool {
        self.extensions.as_ref().and_then(|all| all.visibility.as_ref()).is_none_or(|visibility| visibility.visible)
    }
}
