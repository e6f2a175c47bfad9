//! The assets and settings that are plain records. Meshes, textures, clips, skins and terrains are decoded instead.

use std::collections::BTreeMap;

use awaken_core::internal::serde_as_json;
use awaken_core::json::Object;
use awaken_core::{Bytes, Color, Field, FieldType, Json, JsonRef, Matrix, Quat, Result, Vec3};
use awaken_core::{define_enum, define_record};

// The record of a table gets serde from its row in `tables.rs`; these are parts of records, and settings.
serde_as_json!(Language, ScriptKind, AlphaMode, SkeletonJoint, AnimState, AnimTransition);
serde_as_json!(AppSettings, AppImage, ProjectSettings);

define_record! {
    /// A script's source. The component that runs it is [`Script`](awaken_core::components::Script).
    pub struct ScriptAsset {
        /// The display name, which need not be unique.
        pub name: String,
        /// Its exact text.
        pub source: String => required(),
        /// Decides whether a player runs the compiled `source` or `wasm`.
        pub language: Language,
        /// The scripts that it imports.
        pub uses: Vec<String> => asset("scripts"),
        /// Where it runs; absent means in the game.
        pub kind: Option<ScriptKind>,
        /// What a language other than TypeScript compiled to.
        pub wasm: Option<Bytes>,
    }
}

define_enum! {
    /// What a script is written in.
    pub enum Language {
        /// Compiled to JavaScript on export.
        TypeScript = "typescript",
        /// Compiled to WebAssembly by the editor.
        AssemblyScript = "assemblyscript",
        /// Compiled to WebAssembly by the editor.
        C = "c",
    }
}

define_enum! {
    /// Where a script runs.
    pub enum ScriptKind {
        /// In the game.
        Runtime = "runtime",
        /// In the editor; it never ships.
        Editor = "editor",
        /// As a plugin of the editor; it never ships.
        Plugin = "plugin",
    }
}

define_record! {
    /// A physically based material.
    pub struct Material {
        /// The display name, which need not be unique.
        pub name: String,
        /// The linear base colour, which `albedo` and the vertex colours multiply.
        pub color: Color,
        /// From 0, a mirror, to 1.
        pub roughness: f64 = 1.0,
        /// From 0 to 1.
        pub metalness: f64,
        /// The light that it gives off, which `emissiveMap` multiplies.
        pub emissive: Color = Color::BLACK,
        /// What alpha means.
        pub alpha_mode: AlphaMode,
        /// Under a mask, the alpha below which nothing is drawn.
        pub alpha_cutoff: f64 = 0.5,
        /// Whether back faces are drawn.
        pub double_sided: bool,
        /// The texture of the base colour, in sRGB.
        pub albedo: String => asset("textures"),
        /// The linear texture of normals in tangent space; empty for none.
        pub normal: String => asset("textures"),
        /// Roughness in green and metalness in blue, both linear.
        pub metal_rough: String => asset("textures"),
        /// Ambient occlusion, linear and in red.
        pub occlusion: String => asset("textures"),
        /// The texture of the light given off, in sRGB.
        pub emissive_map: String => asset("textures"),
    }
}

define_enum! {
    /// What a material's alpha means.
    pub enum AlphaMode {
        /// Alpha is ignored.
        Opaque = "opaque",
        /// Drawn or not, by the cutoff.
        Mask = "mask",
        /// It mixes with what is behind it.
        Blend = "blend",
    }
}

/// The material of the mesh with the same id, used where a renderer names none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MeshMaterial(pub String);

impl Field for MeshMaterial {
    fn field_type() -> FieldType {
        FieldType::Asset("materials".into())
    }

    fn read(json: JsonRef<'_>) -> Result<MeshMaterial> {
        String::read(json).map(MeshMaterial)
    }

    fn write(&self, previous: Option<JsonRef<'_>>) -> Result<Json> {
        self.0.write(previous)
    }
}

define_record! {
    /// A material made of WGSL snippets; the table `shaders` holds these.
    ///
    /// A renderer that cannot run them uses the mesh's [`MeshMaterial`], or else plain white.
    pub struct HookMaterial {
        /// Repeats its key in the table; `insert` and `rename` keep the two equal.
        pub id: String,
        /// The display name, which need not be unique.
        pub name: String,
        /// WGSL, by the name of the hook.
        pub hooks: BTreeMap<String, String> => required(),
        /// What the hooks are given.
        pub params: Json = Object::new().into(),
    }
}

define_record! {
    /// A WGSL compute shader.
    pub struct ComputeShader {
        /// The display name, which need not be unique.
        pub name: String,
        /// Its exact text.
        pub source: String => required(),
    }
}

define_record! {
    /// A tree of joints.
    pub struct Skeleton {
        /// The display name, which need not be unique.
        pub name: String,
        /// The joints, which skins and clips name by index.
        pub joints: Vec<SkeletonJoint> => required(),
    }
}

define_record! {
    /// One joint of a [`Skeleton`], at rest.
    pub struct SkeletonJoint {
        /// What rig clips find it by.
        pub name: String,
        /// Its parent's index, or -1.
        pub parent: i32 = -1,
        /// Relative to its parent.
        pub position: Vec3,
        /// Relative to its parent.
        pub rotation: Quat,
        /// Relative to its parent.
        pub scale: Vec3 = Vec3::splat(1.0),
        /// From the mesh's space to the joint's, column by column.
        pub inverse_bind: [f64; 16] = Matrix::IDENTITY.0,
    }
}

define_record! {
    /// A state machine that picks clips.
    pub struct AnimGraph {
        /// Repeats its key in the table; `insert` and `rename` keep the two equal.
        pub id: String,
        /// The display name, which need not be unique.
        pub name: String,
        /// The name of the state to start in; empty for the first.
        pub entry: String,
        /// The values that conditions test.
        pub params: Json = Object::new().into(),
        /// Each plays one clip. Their names must be unique.
        pub states: Vec<AnimState> => required(),
        /// When to leave one state for another.
        pub transitions: Vec<AnimTransition>,
    }
}

define_record! {
    /// One state of an [`AnimGraph`].
    pub struct AnimState {
        /// The name that transitions use.
        pub name: String,
        /// The clip that it plays.
        pub clip: String => asset("clips"),
        /// Whether the clip repeats.
        pub looping as "loop": bool = true,
        /// A factor on the clip's time. A negative one plays from the end.
        pub speed: f64 = 1.0,
    }
}

define_record! {
    /// A change from one state of an [`AnimGraph`] to another.
    pub struct AnimTransition {
        /// The state that it leaves.
        pub from: String,
        /// The state that it enters.
        pub to: String,
        /// How long the blend takes, in seconds.
        pub duration: f64,
        /// What must hold for it to be taken.
        pub conditions: Vec<Json>,
    }
}

define_record! {
    /// One face of a font, stored as the file that was imported.
    pub struct Font {
        /// The display name, which need not be unique.
        pub name: String,
        /// The family, as CSS names it.
        pub family: String,
        /// From 1 to 1000; 400 is regular.
        pub weight: f64 = 400.0,
        /// "normal" or "italic".
        pub style: String = "normal".into(),
        /// Whether the one file covers a range of weights.
        pub variable: bool,
        /// The terms under which it may be shipped, as text.
        pub license: String,
        /// The imported file.
        pub data: Bytes => required(),
    }
}

macro_rules! imported_files {
    ($($(#[doc = $doc:literal])* $name:ident,)*) => {$(
        define_record! {
            $(#[doc = $doc])*
            pub struct $name {
                /// The display name, which need not be unique.
                pub name: String,
                /// The file's media type.
                pub mime: String,
                /// The imported file.
                pub data: Bytes => required(),
            }
        }
    )*};
}

imported_files! {
    /// An audio file, stored as it was imported.
    Sound,
    /// An image of the user interface.
    UiImage,
}

macro_rules! kept_as_json {
    ($($(#[doc = $doc:literal])* $name:ident,)*) => {$(
        define_record! {
            $(#[doc = $doc])*
            ///
            /// The engine does not publish its other fields. They are in `origin`, and are kept.
            pub struct $name {
                /// The display name, which need not be unique.
                pub name: String,
            }
        }
    )*};
}

kept_as_json! {
    /// The nodes from which the editor makes a shader. It never ships.
    ShaderGraph,
    /// A reusable part of shader graphs.
    Subgraph,
    /// An animation of the user interface.
    UiClip,
    /// A texture that a camera draws into.
    RenderTexture,
    /// A simulation on the graphics card.
    Simulation,
}

define_record! {
    /// How the game presents itself.
    pub struct AppSettings {
        /// The game's title.
        pub title: String,
        /// Icons and splash screens, by purpose.
        pub images: BTreeMap<String, AppImage>,
    }
}

define_record! {
    /// One image of the [`AppSettings`].
    pub struct AppImage {
        /// The file's media type.
        pub mime: String,
        /// The imported file.
        pub data: Bytes,
    }
}

define_record! {
    /// The editor's Project Settings, which ship with the game.
    pub struct ProjectSettings {
        /// The clock of the game, in a form that the engine does not publish.
        pub time: Option<Json>,
        /// The options of the renderer, in a form that the engine does not publish.
        pub quality: Option<Json>,
        /// The names of the render layers.
        pub render_layers: Vec<String>,
    }
}
