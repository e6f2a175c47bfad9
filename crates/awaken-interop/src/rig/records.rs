//! The records of a rig file, each with its fields in the order in which they are stored.
//!
//! One record names another by its index among the records of that kind.

use awaken_assets::core::Result;

use super::wire::{Reader, Wire, layout, write_block};

const NO_ROTATION: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

layout! {
    /// Triangles at bind time.
    open struct Mesh {
        /// What faces, weights and UV sets refer to by index.
        vertices: Vec<MeshVertex>,
        /// Three vertex indices each, counter-clockwise.
        faces: Vec<[u32; 3]>,
    }
}

layout! {
    /// One vertex of a [`Mesh`].
    #[derive(Copy)]
    fixed struct MeshVertex {
        /// In metres.
        position: [f32; 3],
        /// Zero throughout a mesh that has no normals.
        normal: [f32; 3],
        /// From the top left of a texture.
        uv: [f32; 2],
    }
}

layout! {
    /// How the vertices of a mesh follow the joints of a skeleton.
    open struct SkinWeights {
        /// Tells the sets of one object apart.
        name: String,
        /// One for each vertex.
        vertices: Vec<SkinWeight>,
    }
}

layout! {
    /// The joints that move one vertex.
    #[derive(Copy)]
    fixed struct SkinWeight {
        /// The joints. One whose weight is zero may be anything.
        indices: [i32; 4],
        /// The share of each.
        weights: [f32; 4],
    }
}

layout! {
    /// A mesh projected onto the bones of a skeleton.
    open struct SkeletonAttachment {
        /// Shown in an editor; nothing refers to it.
        name: String,
        /// The projected mesh.
        mesh: Mesh,
        /// Where each of its vertices lies.
        binding: SkeletonBinding,
    }
}

layout! {
    /// Where the vertices of a [`SkeletonAttachment`] lie on the bones.
    fixed struct SkeletonBinding {
        /// One for each vertex.
        vertices: Vec<VertexAttachment>,
    }
}

layout! {
    /// Where one vertex lies on up to two bones.
    #[derive(Copy)]
    fixed struct VertexAttachment {
        /// Indices of joints; -1 for none.
        bone_indices: [i32; 2],
        /// How far along each.
        t: [f32; 2],
    }
}

layout! {
    /// A tree of joints.
    open struct Skeleton {
        /// Depth-first: each joint, then its children in the order in which it lists them.
        joints: Vec<Joint>,
    }
}

layout! {
    /// One joint in its bind pose, relative to its parent.
    fixed struct Joint {
        /// Need not be unique. An edited joint keeps its colour by it.
        name: String,
        /// How an editor draws it.
        color: [f32; 4] = [1.0; 4],
        /// The index of its parent.
        parent: Option<u32>,
        /// In metres.
        translation: [f32; 3],
        /// A quaternion: x, y, z, w.
        rotation: [f32; 4] = NO_ROTATION,
        /// A factor for each axis.
        scale: [f32; 3] = [1.0; 3],
        /// The indices of its children.
        children: Vec<u32>,
    }
}

layout! {
    /// What a skeleton from another tool needs beyond its joints.
    #[non_exhaustive]
    open struct SkeletonInfo {
        /// The index of the [`Skeleton`] that it adds to.
        skeleton: Option<u32>,
        /// The skeleton's name in a project, which its id is made from.
        name: String,
        /// For each joint, column by column, the matrix from mesh space to joint space. When empty, they are the
        /// inverses of the bind pose.
        inverse_binds: Vec<[f32; 16]>,
        /// For each joint, its index before the joints were put depth-first. Empty when that moved none.
        source_indices: Vec<u32>,
    }
}

layout! {
    /// What is in the scene, and where its other files are.
    #[non_exhaustive]
    open struct Scene {
        /// For people to read; an import names the scene after its file.
        name: String,
        /// The folder of its other files, relative to this file, with `/` between names.
        data_directory: String,
        /// What parents and deformers refer to by index.
        objects: Vec<Object>,
    }
}

layout! {
    /// A node of a [`Scene`], which ties a mesh to its skeleton, weights, animations and textures.
    #[non_exhaustive]
    block struct Object {
        /// Its entity's name, which the ids of its mesh and material are made from.
        name: String,
        /// The index of the [`Mesh`] that it draws.
        mesh: Option<u32>,
        /// The index of the [`Skeleton`] that its weights, animations and `joint` refer to.
        skeleton: Option<u32>,
        /// Its [`SkinWeights`]; the first is in use.
        weights: Vec<u32>,
        /// The indices of the [`SkeletonAttachment`]s that project its mesh onto its bones.
        attachments: Vec<u32>,
        /// Its further [`UvSet`]s.
        uv_sets: Vec<u32>,
        /// The [`Animation`]s of its skeleton.
        animations: Vec<u32>,
        /// The first of each role becomes its material's texture.
        textures: Vec<Texture>,
        /// Its other files, as paths in the data directory.
        files: Vec<String>,
        /// The object that it hangs from.
        parent: Option<u32>,
        /// The joint of its skeleton that it hangs from.
        joint: Option<u32>,
        /// In metres, relative to what it hangs from.
        translation: [f32; 3],
        /// A quaternion: x, y, z, w.
        rotation: [f32; 4] = NO_ROTATION,
        /// A factor for each axis.
        scale: [f32; 3] = [1.0; 3],
        /// Whether it is drawn.
        visible: bool = true,
        /// Its base colour: linear RGBA.
        color: [f32; 4] = [1.0; 4],
        /// From 0 to 1.
        roughness: f32 = 1.0,
        /// From 0 to 1.
        metalness: f32,
        /// The light that it gives off: linear RGB.
        emissive: [f32; 3],
        /// What its alpha means: `opaque`, `mask` or `blend`.
        alpha_mode: String = "opaque".to_owned(),
        /// Under a mask, the alpha below which nothing is drawn.
        alpha_cutoff: f32 = 0.5,
        /// Whether back faces are drawn.
        double_sided: bool,
    }
}

layout! {
    /// An image that an [`Object`] uses.
    fixed struct Texture {
        /// What for: `albedo`, `normal`, `metalRough`, `occlusion`, `emissiveMap`, or anything else.
        role: String,
        /// Its path in the data directory.
        path: String,
    }
}

layout! {
    /// Further texture coordinates for a mesh.
    #[non_exhaustive]
    open struct UvSet {
        /// Tells the sets of one object apart.
        name: String,
        /// One for each vertex.
        uvs: Vec<[f32; 2]>,
    }
}

layout! {
    /// Keys for the joints of a skeleton.
    #[non_exhaustive]
    open struct Animation {
        /// The clip's name, which its id is made from.
        name: String,
        /// In seconds.
        duration: f32,
        /// One for each property of each joint that moves.
        tracks: Vec<Track>,
    }
}

layout! {
    /// The keys of one property of one joint.
    fixed struct Track {
        /// The joint's index.
        joint: u32,
        /// `position`, `rotation` or `scale`.
        property: String = "position".to_owned(),
        /// `linear`, `step` or `cubic`.
        interpolation: String = "linear".to_owned(),
        /// In seconds, rising.
        times: Vec<f32>,
        /// Three numbers a key, or four for a rotation. A cubic key is its in-tangent, value and out-tangent.
        values: Vec<f32>,
    }
}

layout! {
    /// Something that changes a mesh or skeleton. Deformers apply in the order in which the file holds them.
    #[non_exhaustive]
    open struct Deformer {
        /// What it does, in the application's own words.
        kind: String,
        /// The [`Object`] that it changes.
        target: Option<u32>,
        /// Whether it applies.
        enabled: bool = true,
        /// Its current state, as JSON text.
        state: String = "{}".to_owned(),
    }
}

layout! {
    /// A stroke of an input device, and the smooth curve that [`Spline::fit`] made of it.
    #[non_exhaustive]
    open struct Spline {
        /// Shown in an editor; nothing refers to it.
        name: String,
        /// 2 or 3. With 2, every z is zero.
        dimensions: u8 = 3,
        /// The input as it was drawn, so that it can be fitted again.
        points: Vec<[f32; 3]>,
        /// How far a point could lie from the simplified line.
        tolerance: f32,
        /// The curve, piece by piece.
        curves: Vec<Bezier>,
    }
}

layout! {
    /// A cubic Bézier curve.
    #[derive(Copy)]
    fixed struct Bezier {
        /// Its start, two handles, and its end.
        controls: [[f32; 3]; 4],
    }
}
