//! What several modules know about the standard corpus.

/// A whole game at the current version. A folder without it is taken for somebody's own files.
pub(super) const PLATFORMER: &str = "projects/platformer-v15.awaken";

/// A skinned model with 76 clips.
pub(super) const KNIGHT: &str = "models/adventurers/Knight.glb";

/// What the corpus's README calls unused.
pub(super) const PLATFORMER_UNUSED: &str = "prefabs:Coin textures:unused-icon sounds:break clips:Cheer rigClips:rig-idle \
    scripts:noise terrains:hills uiImages:coin-icon uiClips:pop \
    meshes:block-coin meshes:brick-particle meshes:dust meshes:grass meshes:grass-small \
    meshMaterials:block-coin meshMaterials:brick-particle meshMaterials:dust meshMaterials:grass \
    meshMaterials:grass-small";
