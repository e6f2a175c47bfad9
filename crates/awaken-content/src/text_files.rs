//! The five files that people edit, each with its own rules.

use std::collections::BTreeMap;

use awaken_assets::core::json::{Kind, Object};
use awaken_assets::core::{
    Context, Diagnostic, Field, FieldType, Json, Outcome, Result, Scene, Severity, define_record, migrate_scene,
    validate_scene,
};
use awaken_assets::effect::{self, ParticleEffect};
use awaken_assets::records::{AnimGraph, Language, ScriptKind};

use crate::codes;
use crate::envelope::{self, Payload, Purpose, TextFile};
use crate::kind::ContentKind;

define_record! {
    /// An `.awakenfx` file. Its id and name replace those of its effect, on reading and on writing.
    pub struct EffectFile {
        /// What emitters and scripts name the effect by.
        pub id: String => required(),
        /// The name that people see; the id where the file gives none.
        pub name: String,
        /// The effect. Each of its fields may be left out.
        pub effect: ParticleEffect => required(),
    }
}

impl TextFile for EffectFile {
    const KIND: ContentKind = ContentKind::Effect;
    const PAYLOAD: Option<Payload> = Some(Payload { key: "effect", known_by: None });

    fn apply_rules(file: &mut Json, findings: &mut Vec<Diagnostic>, _: Purpose, _: &Context) {
        let Some(effect) = file.get_mut("effect").filter(|effect| effect.kind() == Kind::Object) else { return };
        findings.retain(|finding| !finding.pointer.starts_with("/effect/"));
        findings.extend(effect::check(effect.view()).into_iter().map(|finding| finding.at("/effect")));
        if let Ok(parsed) = effect::parse(effect.view()).and_then(|parsed| parsed.value.to_json()) {
            *effect = parsed;
        }
    }
}

define_record! {
    /// An `.awakenprefab` file. It names the assets that it uses, and does not hold them.
    pub struct PrefabFile {
        /// The prefab's name, which is also its id.
        pub name: String => required(),
        /// Its entities. Reading migrates an older scene.
        pub scene: Scene => required(),
    }
}

impl TextFile for PrefabFile {
    const KIND: ContentKind = ContentKind::Prefab;
    const ID_KEY: &'static str = "name";
    const PAYLOAD: Option<Payload> = Some(Payload { key: "scene", known_by: Some("entities") });

    fn apply_rules(file: &mut Json, findings: &mut Vec<Diagnostic>, purpose: Purpose, context: &Context) {
        let Some(stored) = file.get_mut("scene") else { return };
        match Scene::read(stored.view()) {
            Ok(scene) => *stored = checked_scene(&scene, purpose, context).at("/scene").report_to(findings).into(),
            Err(error) => findings.push(error.at("/scene").into()),
        }
    }
}

/// Migrates a scene and lists its faults. To a reader they are warnings, because a project holds such a scene too.
pub(crate) fn checked_scene(scene: &Scene, purpose: Purpose, context: &Context) -> Outcome<Scene> {
    let mut migrated = migrate_scene(scene);
    for mut finding in validate_scene(&migrated.value, &context.registry) {
        if purpose == Purpose::Read {
            finding.severity = finding.severity.min(Severity::Warning);
        }
        migrated.diagnostics.push(finding);
    }
    migrated
}

define_record! {
    /// An `.awakenscript` file.
    pub struct ScriptFile {
        /// What entities and other scripts name the script by.
        pub id: String => required(),
        /// The name that people see; the id where the file gives none.
        pub name: String,
        /// The code, kept byte for byte.
        pub source: String => required(),
        /// Where it runs; absent means in the game.
        pub kind: Option<ScriptKind>,
        /// Decides which compiler the source is given to.
        pub language: Language,
        /// The scripts that it imports.
        pub uses: Vec<String> => asset("scripts"),
    }
}

impl TextFile for ScriptFile {
    const KIND: ContentKind = ContentKind::Script;

    /// In a project, `wasm` would be read as a span of bytes that belong to another asset.
    fn apply_rules(file: &mut Json, findings: &mut Vec<Diagnostic>, _: Purpose, _: &Context) {
        if file.remove("wasm").is_some() {
            findings.retain(|finding| finding.pointer != "/wasm");
            let message = "a script file cannot carry \"wasm\", so it is left out";
            let remedy = "move the script in an .awakenpkg";
            findings.push(Diagnostic::warning(codes::LEFT_BEHIND, message).with_remedy(remedy).at("/wasm"));
        }
    }
}

define_record! {
    /// An `.awakenanimgraph` file. Its id and name replace those of its graph, on reading and on writing.
    pub struct AnimGraphFile {
        /// What animators name the graph by.
        pub id: String => required(),
        /// The name that people see; the id where the file gives none.
        pub name: String,
        /// The states and transitions, as a project stores them.
        pub graph: AnimGraph => required(),
    }
}

impl TextFile for AnimGraphFile {
    const KIND: ContentKind = ContentKind::AnimGraph;
    const PAYLOAD: Option<Payload> = Some(Payload { key: "graph", known_by: Some("states") });
}

define_record! {
    /// An `.awakenmat` file: one hook material. It has no tag, and is known by these four fields.
    pub struct MaterialFile {
        /// What renderers name the material by.
        pub id: String => required(),
        /// The name that people see.
        pub name: String => required(),
        /// WGSL, by the name of the hook.
        pub hooks: BTreeMap<String, String> => required(),
        /// What the hooks are given.
        pub params: Json = Object::new().into() => required(),
    }
}

impl TextFile for MaterialFile {
    const KIND: ContentKind = ContentKind::Material;

    fn apply_rules(file: &mut Json, findings: &mut Vec<Diagnostic>, _: Purpose, _: &Context) {
        if let Some(params) = file.get("params").filter(|params| !matches!(params.kind(), Kind::Object | Kind::Array)) {
            findings.push(FieldType::Record([].into()).mismatch(params).at("/params").into());
        }
    }
}

macro_rules! decode_and_encode {
    ($($file:ty),*) => {$(
        impl $file {
            /// Reads the file. A file of another kind, or of a later version, is refused.
            pub fn decode(file: &[u8], context: &Context) -> Result<Outcome<Self>> {
                envelope::decode(file, context)
            }

            /// The file's text. Fields that this build does not know are written back.
            pub fn encode(&self) -> Result<String> {
                envelope::encode(self)
            }
        }
    )*};
}

decode_and_encode!(EffectFile, PrefabFile, ScriptFile, AnimGraphFile, MaterialFile);
