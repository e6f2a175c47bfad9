//! The types of what files hold, from the `FieldSpec`s that read it.

use awaken_toolkit::assets::{Setting, Table};
use awaken_toolkit::core::reflect::Declaration;
use awaken_toolkit::core::{FieldSpec, FieldType, Json, Quat, Record, SceneEntity, Vec3, components};

use super::module::Module;

/// Readers keep the fields that they do not know.
const OTHER_FIELDS: &str = "[key: string]: unknown,";

/// A longer one, such as a matrix, is easier to read and to build as an array.
const MAX_TUPLE_LENGTH: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// Stored in a scene, where there are no spans.
    InScene,
    /// Stored in a table or setting.
    InProject,
    /// As `Complete` serializes it.
    Complete,
}

struct Writer<'a> {
    module: &'a mut Module,
    form: Form,
}

/// Adds scenes, the built-in components, every table's record and the settings.
pub(super) fn add_project(module: &mut Module) {
    let doc = comment("A linear colour. Without an alpha it is opaque.");
    module.declare("StoredColor", &doc, "type StoredColor = [r: number, g: number, b: number, a?: number];");
    let doc = comment("Any JSON outside a scene, where a span of binary data may stand too.");
    let any = "null | boolean | number | string | Uint8Array | StoredJson[] | { [key: string]: StoredJson }";
    module.declare("StoredJson", &doc, &format!("type StoredJson = {any};"));
    Writer { module, form: Form::InScene }.scenes();
    Writer { module, form: Form::InProject }.tables_and_settings();
}

/// Adds the type of a `Complete<T>`.
pub(super) fn add_complete<T: Record>(module: &mut Module) {
    Writer { module, form: Form::Complete }.declare(&T::declaration().unwrap());
}

impl Writer<'_> {
    fn scenes(&mut self) {
        for (name, fields) in [("Vec3", Vec3::fields()), ("Quat", Quat::fields())] {
            let members: String = fields.iter().map(|spec| self.member(spec, None)).collect();
            let doc = format!("A `{name}` as a file has it, which may leave out an axis.");
            self.interface(&format!("Stored{name}"), &doc, &(members + OTHER_FIELDS));
        }

        let mut members = String::new();
        for component in components::declarations() {
            members += &format!("{}?: {},", component.name, self.declare(&component));
        }
        let doc = "An entity's components, by name. Add your own to this interface with `declare module`.";
        self.interface("Components", doc, &(members + OTHER_FIELDS));

        let mut members = String::new();
        for spec in SceneEntity::fields() {
            let is_components = spec.name == "components";
            members += &if is_components { self.typed_member(spec, "Components") } else { self.member(spec, None) };
        }
        self.interface("SceneEntity", "One entity as a scene stores it.", &(members + OTHER_FIELDS));

        let members = format!("{}version?: number, entities: SceneEntity[],{OTHER_FIELDS}", comment("Absent means 1."));
        self.interface("Scene", "A scene or prefab. Its components have these types at the current version.", &members);
    }

    fn tables_and_settings(&mut self) {
        let mut members = String::new();
        for table in Table::ALL {
            members += &format!("{table}: {},", self.type_of(table.record_type(), table.declaration().as_ref()));
        }
        self.interface(
            "Records",
            "The stored record of each table. One that is listed as `unrecognised` is kept, but may have any form.",
            &members,
        );

        let mut members = String::new();
        for setting in Setting::ALL {
            let (mut spec, declaration) = setting.declaration();
            // In Rust it follows the key and a colon.
            spec.doc[..1].make_ascii_uppercase();
            members += &self.member(&spec, declaration.as_ref());
        }
        self.interface("Settings", "The top-level keys of a project that are not tables.", &(members + OTHER_FIELDS));
    }

    /// Returns its name.
    fn declare(&mut self, declaration: &Declaration) -> String {
        let mut name = declaration.name.to_owned();
        let mut doc = declaration.doc.iter().flatten().copied().collect::<Vec<_>>().join("\n");
        match &declaration.field_type {
            FieldType::Record(fields) => {
                if self.form == Form::Complete {
                    doc = format!("A `{name}` with every default filled in.");
                    name = format!("Complete{name}");
                }
                let fields = fields.iter().zip(&declaration.parts);
                let members: String = fields.map(|(spec, part)| self.member(spec, part.as_ref())).collect();
                self.interface(&name, &doc, &(members + OTHER_FIELDS));
            }
            FieldType::Enum(choices) => {
                let choices: Vec<String> = choices.iter().map(|choice| format!("{choice:?}")).collect();
                // Another string is kept. A plain `string` would swallow the choices, and editors would offer none.
                let union = format!("type {name} = {} | (string & {{}});", choices.join(" | "));
                self.module.declare(&name, &comment(&doc), &union);
            }
            _ => assert_eq!(name, "Scene", "only a scene is declared apart from its fields"),
        }
        name
    }

    fn interface(&mut self, name: &str, doc: &str, members: &str) {
        self.module.declare(name, &comment(doc), &format!("interface {name} {{ {members} }}"));
    }

    fn member(&mut self, spec: &FieldSpec, declaration: Option<&Declaration>) -> String {
        let type_text = self.type_of(&spec.field_type, declaration);
        self.typed_member(spec, &type_text)
    }

    fn typed_member(&self, spec: &FieldSpec, type_text: &str) -> String {
        if spec.required || self.form == Form::Complete {
            let doc = if spec.required { spec.doc.clone() } else { spec.doc.replace("; absent ", "; `null` ") };
            return format!("{}{}: {type_text},", comment(&doc), spec.name);
        }
        let default = if is_empty(&spec.default) { String::new() } else { format!("\n@default {}", spec.default) };
        format!("{}{}?: {type_text},", comment(&format!("{}{default}", spec.doc)), spec.name)
    }

    /// `declaration` is of the record or enum that the type is or holds.
    fn type_of(&mut self, field_type: &FieldType, declaration: Option<&Declaration>) -> String {
        let is_complete = self.form == Form::Complete;
        let stored = if is_complete { "" } else { "Stored" };
        match field_type {
            FieldType::Optional(inner) => {
                format!("{} | null", self.type_of(inner, declaration).trim_end_matches(" | null"))
            }
            FieldType::List(item) => format!("Array<{}>", self.type_of(item, declaration)),
            FieldType::Tuple(item, length) if *length > MAX_TUPLE_LENGTH => {
                format!("Array<{}>", self.type_of(item, declaration))
            }
            FieldType::Tuple(item, length) => {
                format!("[{}]", vec![self.type_of(item, declaration); *length].join(", "))
            }
            FieldType::Map(value) => format!("{{ [key: string]: {} }}", self.type_of(value, declaration)),
            _ if let Some(declaration) = declaration => self.declare(declaration),
            FieldType::Bool => "boolean".into(),
            FieldType::Number | FieldType::Integer(_) => "number".into(),
            FieldType::String => "string".into(),
            FieldType::Asset(_) if is_complete => "string".into(),
            FieldType::Asset(_) => "string | null".into(),
            FieldType::EntityRef | FieldType::EntityRefOr(_) => "Entity | null".into(),
            FieldType::Vec3 => format!("{stored}Vec3"),
            FieldType::Quat => format!("{stored}Quat"),
            FieldType::Color => format!("{stored}Color"),
            FieldType::Bytes => "Uint8Array".into(),
            FieldType::Json | FieldType::Unknown if self.form == Form::InScene => "Json".into(),
            FieldType::Json | FieldType::Unknown => "StoredJson".into(),
            other => panic!("{other:?} has no TypeScript type yet"),
        }
    }
}

/// Whether a default goes without saying.
fn is_empty(default: &Json) -> bool {
    ["null", "\"\"", "[]", "{}"].contains(&default.to_string().as_str())
}

fn comment(text: &str) -> String {
    format!("/** {text} */")
}
