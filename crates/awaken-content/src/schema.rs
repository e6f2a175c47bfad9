//! JSON Schema for the five text files, from the fields that read them.

use awaken_assets::core::reflect::schema;
use awaken_assets::core::{Json, Registry};
use awaken_assets::effect::EmitterShapeKind::{Box, Cone, Sphere};

use crate::envelope::fields;
use crate::kind::ContentKind;
use crate::text_files::{AnimGraphFile, EffectFile, MaterialFile, PrefabFile, ScriptFile};

impl ContentKind {
    /// The JSON Schema of this kind of file; a package is binary, and has none. A prefab's describes the components
    /// of `registry`.
    ///
    /// What a reader clamps is valid. A schema cannot say that a list must be sorted.
    pub fn schema(self, registry: &Registry) -> Option<Json> {
        let mut described = schema::of_fields(&match self {
            Self::Effect => fields::<EffectFile>(),
            Self::Prefab => fields::<PrefabFile>(),
            Self::Script => fields::<ScriptFile>(),
            Self::AnimGraph => fields::<AnimGraphFile>(),
            Self::Material => fields::<MaterialFile>(),
            Self::Package => return None,
        });
        match self {
            Self::Effect => add_effect_rules(described.pointer_mut("/properties/effect/properties")?)?,
            Self::Prefab => *described.pointer_mut("/properties/scene")? = schema::of_scene(registry),
            Self::Material => {
                described.pointer_mut("/properties/params")?.set("type", Json::array(["object", "array"]))
            }
            _ => {}
        }
        Some(schema::document(&format!("Awaken: {self}"), described))
    }
}

fn add_effect_rules(effect: &mut Json) -> Option<()> {
    for list in ["/color/properties/stops", "/sizeCurve/properties/keys"] {
        let list = effect.pointer_mut(list)?;
        list.set("minItems", 1);
        let t = list.pointer_mut("/items/properties/t")?;
        t.set("minimum", 0);
        t.set("maximum", 1);
    }
    let needs = [Sphere, Box, Cone].map(|kind| {
        let is_kind = Json::object([("kind", Json::object([("const", kind.as_str().into())]))]);
        let required = Json::object([("required", Json::array(kind.required_keys().iter().copied()))]);
        Json::object([("if", Json::object([("properties", is_kind)])), ("then", required)])
    });
    effect.get_mut("shape")?.set("allOf", Json::array(needs));
    Some(())
}
