//! Rig scenes: a binary file of meshes, skeletons, weights, animations, deformers and splines.
//!
//! ```
//! use awaken_interop::rig::{RigFile, Spline};
//!
//! let mut rig = RigFile::default();
//! rig.push(Spline::fit("stroke", &[[0.0, 0.0], [1.0, 0.01], [2.0, 0.0], [2.0, 2.0]], 0.1)?);
//! let again = RigFile::decode(&rig.encode()?)?.value;
//! let stroke = again.iter::<Spline>().next().unwrap();
//! assert_eq!((stroke.curves.len(), stroke.point_at(0.5)), (2, Some([2.0, 0.0, 0.0])));
//! # Ok::<(), awaken_interop::assets::core::Error>(())
//! ```

mod check;
mod chunk;
pub mod codes;
mod convert;
mod export;
mod file;
mod import;
mod precision;
mod preserved;
mod records;
mod skeleton;
mod spline;
mod wire;

pub use chunk::{Chunk, Record, RecordKind};
pub use export::from_project;
pub use file::{RIG_VERSION, RigFile, sniff};
pub use import::{to_project, validate};
pub use records::{
    Animation, Bezier, Deformer, Joint, Mesh, MeshVertex, Object, Scene, Skeleton, SkeletonAttachment, SkeletonBinding,
    SkeletonInfo, SkinWeight, SkinWeights, Spline, Texture, Track, UvSet, VertexAttachment,
};
