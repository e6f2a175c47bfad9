//! The fields that a component leaves out, which read as their defaults.

use awaken_core::json::{Kind, Place};
use awaken_core::{FieldSpec, FieldType, Json, JsonRef, Registry};

use crate::Setting;

type Visit<'a> = &'a mut dyn FnMut(&FieldSpec, &Place<'_>);

/// Calls `visit` for each of `fields` that `record`, or a record inside it, leaves out, with the place that it would
/// have.
pub(super) fn absent_fields(
    fields: &[FieldSpec],
    record: JsonRef<'_>,
    place: &Place<'_>,
    registry: &Registry,
    visit: Visit<'_>,
) {
    if record.kind() != Kind::Object {
        return;
    }
    for spec in fields {
        let place = place.key(&spec.name);
        let value = record.get(&spec.name);
        if value.is_none() {
            visit(spec, &place);
        }
        let field_type = registry.type_of(spec, fields, record);
        absent_within(field_type, value.unwrap_or(spec.default.view()), &place, registry, visit);
    }
}

fn absent_within(field_type: &FieldType, value: JsonRef<'_>, place: &Place<'_>, registry: &Registry, visit: Visit<'_>) {
    match field_type.without_null() {
        FieldType::List(item) | FieldType::Tuple(item, _) => {
            for (index, value) in value.items().enumerate() {
                absent_within(item, value, &place.index(index), registry, visit);
            }
        }
        FieldType::Map(item) => {
            for (key, value) in value.members() {
                absent_within(item, value, &place.key(&key), registry, visit);
            }
        }
        FieldType::Record(fields) => absent_fields(fields, value, place, registry, visit),
        _ => {}
    }
}

/// Writes out the defaults on the way to `pointer`, a place in a component, so that there is a value to change.
pub(crate) fn write_defaults(root: &mut Json, pointer: &str, registry: &Registry) -> Option<()> {
    // `/scene/entities/0/components/Door`, with one more segment in a table.
    let segments = if Place::segments(pointer).next()? == Setting::Scene.key() { 5 } else { 6 };
    let (component, inside) = pointer.split_at(pointer.match_indices('/').nth(segments)?.0);
    let mut field_type = &FieldType::Record(registry.fields(&Place::segments(component).last()?)?.into());
    let mut value = root.pointer_mut(component)?;
    for segment in Place::segments(inside) {
        field_type = match field_type.without_null() {
            FieldType::Record(fields) => {
                let spec = fields.iter().find(|spec| spec.name == segment)?;
                if value.get(&segment).is_none() {
                    value.set(&segment, spec.default.clone());
                }
                registry.type_of(spec, fields, value.view())
            }
            FieldType::List(item) | FieldType::Tuple(item, _) | FieldType::Map(item) => item,
            _ => return None,
        };
        value = value.pointer_mut(&Place::ROOT.key(&segment).to_string())?;
    }
    Some(())
}
