//! The binary model of `.bg2` and `.vwglb` files: big-endian blocks, each opened by a tag.

mod material;
mod read;
mod write;

use awaken_assets::core::{Bytes, Context, Error, Outcome, Result};
pub use material::{Map, Material, Surface};

use super::{SceneData, codes};

type Tag = [u8; 4];

const HEADER: &Tag = b"hedr";
const MATERIALS: &Tag = b"mtrl";
const PROJECTOR: &Tag = b"proj";
const JOINTS: &Tag = b"join";
const POLY_LIST: &Tag = b"plst";
const LIST_NAME: &Tag = b"pnam";
const MATERIAL_NAME: &Tag = b"mnam";
const POSITIONS: &Tag = b"varr";
const NORMALS: &Tag = b"narr";
const UV_SETS: [&Tag; 5] = [b"t0ar", b"t1ar", b"t2ar", b"t3ar", b"t4ar"];
const INDICES: &Tag = b"indx";
const END: &Tag = b"endf";
const COMPONENTS: &Tag = b"cmps";

/// A `.bg2` or `.vwglb` file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// Major, minor and revision.
    pub version: [u8; 3],
    /// What its lists look like.
    pub materials: Vec<Material>,
    /// The snap points by which models are chained; `None` when the file has no such block.
    pub joints: Option<SceneData>,
    /// Each is drawn with one of the materials.
    pub poly_lists: Vec<PolyList>,
    /// What it carries when loaded as a node of its own; `None` when the file has no such block.
    pub components: Option<Vec<SceneData>>,
    /// The obsolete shadow projector block, as it was read.
    pub(super) projector: Option<Bytes>,
}

/// Triangles with one material. An array that is absent is empty.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PolyList {
    /// Need not be unique. In a project it names the entity that draws the list.
    pub name: String,
    /// The exact name of its material.
    pub material: String,
    /// One for each vertex.
    pub positions: Vec<[f32; 3]>,
    /// One for each vertex, often not of unit length.
    pub normals: Vec<[f32; 3]>,
    /// Texture coordinates, from the bottom left. Set 1 is for light maps; bg2io refuses sets 3 and 4.
    pub uv_sets: [Vec<[f32; 2]>; 5],
    /// Three for each triangle, counter-clockwise.
    pub indices: Vec<u32>,
}

impl Default for Model {
    fn default() -> Model {
        Model {
            version: [1, 2, 0],
            materials: Vec::new(),
            joints: None,
            poly_lists: Vec::new(),
            components: None,
            projector: None,
        }
    }
}

impl Model {
    /// Reads a file. An error gives the offset of what is wrong.
    pub fn decode(file: &[u8], context: &Context) -> Result<Outcome<Model>> {
        read::model(file, &context.limits)
    }

    /// The bytes of a file. The joint and component blocks are always written, since bg2's readers need them.
    pub fn encode(&self) -> Result<Vec<u8>> {
        write::model(self)
    }
}

impl PolyList {
    /// Whether its arrays agree. The error comes with the tag of the array that does not.
    fn check(&self) -> Result<(), (&'static Tag, Error)> {
        let vertices = self.positions.len();
        let refuse = |tag, cause: String| Err((tag, damaged(format_args!("poly list {:?} {cause}", self.name))));
        let uv_counts = UV_SETS.into_iter().zip(self.uv_sets.iter().map(Vec::len));
        for (tag, count) in uv_counts.chain([(NORMALS, self.normals.len())]) {
            if count != 0 && count != vertices {
                return refuse(tag, format!("has {vertices} vertices but `{}` for {count}", tag.escape_ascii()));
            }
        }
        if !self.indices.len().is_multiple_of(3) {
            return refuse(INDICES, format!("has {} indices, which make no whole triangles", self.indices.len()));
        }
        match self.indices.iter().find(|&&index| index as usize >= vertices) {
            Some(index) => refuse(INDICES, format!("has the index {index} but only {vertices} vertices")),
            None => Ok(()),
        }
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(codes::BAD_MODEL, cause.to_string()).with_remedy("export the model again")
}

/// Whether a file starts as a model does. Eight bytes are enough to tell.
pub fn is_model(file: &[u8]) -> bool {
    file.get(4..8) == Some(HEADER)
}

/// The path from the scene to a file that the model at `model` names.
pub(super) fn beside(model: &str, name: &str) -> String {
    match model.rsplit_once(['/', '\\']) {
        Some((folder, _)) => format!("{folder}/{name}"),
        None => name.to_owned(),
    }
}
