//! Skeletal animation: sampling clips, posing skeletons and skinning meshes.
//!
//! Invariant: no data makes these panic. A channel that is malformed, or whose joint the skeleton lacks, moves nothing;
//! [`validate`](crate::validate) reports it. A [`Stage`](crate::stage::Stage) does all this for a whole scene.
//!
//! ```
//! use awaken_assets::animation::Pose;
//! use awaken_assets::core::Vec3;
//! use awaken_assets::records::{Skeleton, SkeletonJoint};
//! use awaken_assets::{Channel, ClipData};
//!
//! let skeleton = Skeleton { joints: vec![SkeletonJoint::default()], ..Default::default() };
//! let rise = Channel { times: vec![0.0, 2.0], values: vec![0.0, 0.0, 0.0, 0.0, 6.0, 0.0], ..Default::default() };
//! let clip = ClipData { channels: vec![rise], ..Default::default() };
//!
//! let pose = Pose::from_clip(&skeleton, &clip, 1.0);
//! assert_eq!(pose.joint_matrices(&skeleton)[0].translation(), Vec3::new(0.0, 3.0, 0.0));
//! ```

pub mod codes;
mod fit;
mod joint_map;
mod players;
mod pose;
mod retarget;
mod sample;
mod skeleton;
mod skin;
mod state;

pub use fit::ClipFitter;
pub use joint_map::JointMap;
pub(crate) use players::entities_with;
pub use pose::Pose;
pub(crate) use retarget::Spaces;
pub use retarget::clips_for_skeleton;
pub use sample::Sample;
