//! Meshes, skins and textures, as the arrays that a graphics card takes.

#![allow(missing_docs, reason = "the package documents the fields")]

use awaken_assets::stage::Draw;
use awaken_assets::{MeshData, TextureData, VertexColors};
use wasm_bindgen::prelude::*;

use super::Stage;
use crate::json_text::{Result, usage};

/// A [`MeshData`] with flat arrays.
#[wasm_bindgen(getter_with_clone)]
pub struct Mesh {
    pub positions: Vec<f32>,
    pub normals: Option<Vec<f32>>,
    pub uvs: Option<Vec<f32>>,
    /// Always with alpha.
    pub colors: Option<Vec<f32>>,
    pub indices: Vec<u32>,
}

/// Four joints and four weights for each vertex.
#[wasm_bindgen(getter_with_clone)]
pub struct Skin {
    pub joints: Vec<u16>,
    pub weights: Vec<f32>,
}

/// A [`TextureData`].
#[wasm_bindgen(getter_with_clone)]
pub struct Texture {
    pub width: u32,
    pub height: u32,
    pub role: String,
    pub format: Option<String>,
    pub pixels: Vec<u8>,
}

#[wasm_bindgen]
impl Stage {
    /// The mesh of the entry of the draw list with this index: as it is stored, or as it is posed now.
    pub fn mesh(&self, draw: usize, is_posed: bool) -> Result<Mesh> {
        let draw = self.draw(draw)?;
        Ok(if is_posed { Mesh::of(&draw.posed_mesh()) } else { Mesh::of(draw.mesh) })
    }

    /// The skin of the entry of the draw list with this index.
    pub fn skin(&self, draw: usize) -> Result<Skin> {
        let skin = self.draw(draw)?.skin.ok_or_else(|| usage("this draw has no skin"))?.data;
        Ok(Skin { joints: skin.joints.as_flattened().into(), weights: skin.weights.as_flattened().into() })
    }

    /// A texture, decoded.
    pub fn texture(&self, id: &str) -> Result<Texture> {
        let TextureData { width, height, role, format, pixels, .. } = self.named(self.document.get(id))?;
        Ok(Texture { width, height, role, format, pixels })
    }
}

impl Stage {
    fn draw(&self, index: usize) -> Result<Draw<'_>> {
        let draw = self.drawn.get(index).and_then(|&position| self.stage.draw_at(position));
        draw.ok_or_else(|| usage("this draw is not of the scene that is shown"))
    }
}

impl Mesh {
    fn of(mesh: &MeshData) -> Mesh {
        let colors = mesh.colors.as_ref().map(|colors| match colors {
            VertexColors::Rgb(colors) => colors.iter().flat_map(|&[r, g, b]| [r, g, b, 1.0]).collect(),
            VertexColors::Rgba(colors) => colors.as_flattened().into(),
        });
        Mesh {
            positions: mesh.positions.as_flattened().into(),
            normals: mesh.normals.as_ref().map(|normals| normals.as_flattened().into()),
            uvs: mesh.uvs.as_ref().map(|uvs| uvs.as_flattened().into()),
            colors,
            indices: mesh.indices.clone(),
        }
    }
}
