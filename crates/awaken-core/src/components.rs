//! The built-in components.

use std::collections::BTreeMap;

use glam::DMat4;

use crate::internal::serde_as_json;
use crate::{
    Color, Component, Entity, FieldSpec, Json, Matrix, Quat, Record, Vec3, define_component, define_enum, define_record,
};

macro_rules! built_in {
    ($($component:ident),*) => {
        /// The name and fields of each component that the default registry knows.
        pub(crate) fn built_in() -> Vec<(&'static str, &'static [FieldSpec])> {
            vec![$(($component::NAME, $component::fields())),*]
        }

        /// The same components, for generating their types.
        #[cfg(feature = "ts")]
        #[doc(hidden)]
        pub fn declarations() -> Vec<crate::reflect::Declaration> {
            [$(<$component as crate::Field>::declaration()),*].into_iter().flatten().collect()
        }
    };
}

built_in! {
    Transform, MeshRenderer, Collider, Script, ParticleEmitter, Animator, Joint, Light, Camera, AudioSource, UINode, Terrain
}

serde_as_json!(Transform, MeshRenderer, Collider, ColliderShape, ShapeKind, ColliderPart, Script, ScriptEntry);
serde_as_json!(ParticleEmitter, Animator, Joint, Light, LightKind, Camera, AudioSource, UINode, Terrain);

define_component! {
    /// Where an entity is, relative to its parent.
    pub struct Transform {
        /// In metres.
        pub position: Vec3,
        /// A unit quaternion.
        pub rotation: Quat,
        /// A factor for each axis.
        pub scale: Vec3 = Vec3::splat(1.0),
    }
}

impl Transform {
    /// The transform as a matrix: scale, then rotation, then position.
    pub fn matrix(&self) -> Matrix {
        Matrix::compose(self.scale, self.rotation, self.position)
    }

    /// The transform that equals `matrix`; `None` when that has shear or perspective, or is not finite.
    pub fn from_matrix(matrix: &Matrix) -> Option<Transform> {
        let transform = Transform::nearest(matrix);
        matrix.is_near(&transform.matrix()).then_some(transform)
    }

    /// The transform of `matrix` without its shear; see [`Matrix::decompose`].
    pub fn nearest(matrix: &Matrix) -> Transform {
        let (scale, rotation, position) = matrix.decompose();
        Transform { position, rotation, scale, ..Transform::default() }
    }
}

define_component! {
    /// Draws a mesh.
    pub struct MeshRenderer {
        /// The id of the mesh to draw, or a built-in one such as `cube`, which is 1 m across and centred.
        pub mesh: String => asset("meshes"),
        /// A material or hook material. Without one, the mesh's entry in `meshMaterials` applies.
        pub material: String => asset("materials"),
        /// What binds the mesh to a skeleton. Its joints then place it, and the entity's own Transform does not.
        pub skin: String => asset("skins"),
    }
}

define_component! {
    /// Makes an entity solid, or a trigger.
    pub struct Collider {
        /// The volumes that together make up the collider.
        pub shapes: Vec<ColliderShape>,
    }
}

define_record! {
    /// One shape of a [`Collider`].
    pub struct ColliderShape {
        /// Decides which of the other fields count.
        pub shape: ShapeKind,
        /// Of a sphere or capsule.
        pub radius: f64 = 0.5,
        /// Half the extents of a box. We take `y` to be half a capsule's height, with its ends.
        pub size: Vec3 = Vec3::splat(0.5),
        /// Its offset from the entity.
        pub center: Vec3,
        /// Whether it reports contact instead of blocking.
        pub trigger: bool,
        /// The meshes of a mesh shape.
        pub parts: Vec<ColliderPart>,
    }
}

define_enum! {
    /// The form of a [`ColliderShape`].
    pub enum ShapeKind {
        /// A box with the half extents `size`.
        Box = "box",
        /// A sphere of `radius`.
        Sphere = "sphere",
        /// A cylinder of `radius` with rounded ends. We take it to lie along Y.
        Capsule = "capsule",
        /// The triangles of its parts.
        Mesh = "mesh",
    }
}

define_record! {
    /// One mesh of a mesh shape.
    pub struct ColliderPart {
        /// The id of the mesh whose triangles collide.
        pub mesh: String => asset("meshes"),
        /// Whether it collides at all.
        pub enabled: bool = true,
        /// Whether it reports contact instead of blocking.
        pub trigger: bool,
    }
}

define_component! {
    /// Runs scripts on an entity.
    pub struct Script {
        /// The scripts, in order.
        pub scripts: Vec<ScriptEntry>,
    }
}

define_record! {
    /// One script on an entity. A list of these is a `scriptList`.
    pub struct ScriptEntry {
        /// The script's id, or its name.
        pub name: String => asset("scripts"),
        /// What the script is given.
        pub params: BTreeMap<String, Json>,
        /// Whether it runs.
        pub enabled: bool = true,
        /// The entities that it is given, by name.
        pub refs: BTreeMap<String, Option<Entity>>,
    }
}

define_component! {
    /// Emits particles.
    pub struct ParticleEmitter {
        /// The id of the particle effect to play.
        pub effect: String => asset("particleEffects"),
    }
}

define_component! {
    /// Moves a skeleton.
    pub struct Animator {
        /// The state machine that picks clips.
        pub graph: String => asset("animGraphs"),
        /// The id of the skeleton whose joints the clips move.
        pub skeleton: String => asset("skeletons"),
    }
}

define_component! {
    /// Makes the entity's Transform relative to a joint, as a helmet's is to the head.
    ///
    /// The joint is that of the nearest Animator above with this skeleton. Without one, the skeleton rests on the parent.
    pub struct Joint {
        /// The id of the skeleton that has the joint.
        pub skeleton: String => asset("skeletons"),
        /// The joint's index in it.
        pub joint: u32,
    }
}

define_component! {
    /// Shines along -Z.
    pub struct Light {
        /// Decides whether the range and the angles count.
        pub kind as "type": LightKind,
        /// Linear, and multiplied by the intensity.
        pub color: Color,
        /// Its strength, in glTF's units: lux for a directional light, and candela for the others.
        pub intensity: f64 = 1.0,
        /// How far it reaches, in metres; absent for no end.
        pub range: Option<f64>,
        /// A spot's angle from its axis at which it starts to fade, in degrees.
        pub inner_deg: f64,
        /// A spot's angle from its axis at which it ends, in degrees.
        pub outer_deg: f64 = 45.0,
        /// Whether it casts shadows.
        pub cast_shadows: bool,
    }
}

define_enum! {
    /// The kind of a [`Light`].
    pub enum LightKind {
        /// Parallel rays, as of the sun.
        Directional = "directional",
        /// Every way from one point.
        Point = "point",
        /// A cone.
        Spot = "spot",
    }
}

define_component! {
    /// Looks along -Z.
    pub struct Camera {
        /// The vertical field of view, in degrees.
        pub fov_deg: f64 = 60.0,
        /// The nearest distance drawn.
        pub near: f64 = 0.1,
        /// The farthest distance drawn.
        pub far: f64 = 1000.0,
        /// The full height of an orthographic view; absent for perspective.
        pub ortho_height: Option<f64>,
        /// The entity that the game keeps in view. How is the app's choice: nothing here moves the camera.
        pub follow: Option<Entity>,
    }
}

impl Camera {
    /// From the camera's space to clip space, for a picture `aspect` times as wide as it is high. Depth runs from 0 at
    /// `near` to 1 at `far`, as in WebGPU.
    pub fn projection(&self, aspect: f64) -> Matrix {
        let Some(height) = self.ortho_height else {
            return DMat4::perspective_rh(self.fov_deg.to_radians(), aspect, self.near, self.far).into();
        };
        let (right, top) = (height * aspect / 2.0, height / 2.0);
        DMat4::orthographic_rh(-right, right, -top, top, self.near, self.far).into()
    }

    /// From the world's space to that of a camera whose entity has this world matrix. Its scale does not count.
    pub fn view(world_matrix: &Matrix) -> Matrix {
        let (_, rotation, position) = world_matrix.decompose();
        let back = rotation.inverse();
        Matrix::compose(Vec3::ONE, back, back * -position)
    }
}

define_component! {
    /// Plays a sound.
    pub struct AudioSource {
        /// The id of the sound to play.
        pub sound: String => asset("sounds"),
        /// Whether it repeats.
        pub looping as "loop": bool,
    }
}

define_component! {
    /// A piece of the user interface.
    pub struct UINode {
        /// The text shown.
        pub text: String,
        /// The id of the font that the text is set in.
        pub font: String => asset("fonts"),
        /// The image shown.
        pub image: String => asset("uiImages"),
        /// The id of the UI clip that animates it.
        pub clip: String => asset("uiClips"),
    }
}

define_component! {
    /// Draws a terrain.
    pub struct Terrain {
        /// The id of the terrain to draw.
        pub terrain: String => asset("terrains"),
    }
}
