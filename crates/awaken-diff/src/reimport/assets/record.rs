//! The three-way merge of one asset, whose base is only an outline.

use crate::assets::{AssetId, ProjectBundle, Table};
use crate::core::json::Kind;
use crate::core::{Context, Json, JsonRef, Result};
use crate::reimport::fields::{FieldMerge, locate_asset};
use crate::reimport::model::Model;
use crate::reimport::outline::{DATA, is_data, outline};
use crate::resolver::ConflictResolver;
use crate::three_way::{Side, Three};

/// What the project's asset `held` becomes. It was `old` in the last export, and is `new` in this one.
pub(super) fn merge_record(
    model: &mut Model,
    [old, held, new]: [&AssetId; 3],
    [before, project]: [&ProjectBundle; 2],
    resolver: &mut ConflictResolver<'_>,
    context: &Context,
) -> Result<Json> {
    let table = held.table;
    let record = project.require(held)?;
    let base = model.old.ids.record(table, model.old.snapshot.assets[old].view());
    let theirs = model.new.ids.record(table, model.new.snapshot.assets[new].view());
    let skin_side = if table == Table::Skins { side_of_mesh(model, new, [before, project], context) } else { None };
    let earlier = model.earlier.at(old, None);
    if base == theirs && earlier.is_empty() && skin_side.is_none() {
        return Ok(record.to_json());
    }
    let incoming = model.new.ids.record(table, model.bundle.require(new)?);
    // The names of the joints are those that the record was made for.
    let ours = outline(table, record, &[before], context);
    let outlines = Three { base: base.view(), ours: ours.view(), theirs: theirs.view() };
    let mut merge = FieldMerge {
        owner: (new, None),
        locate: &|| locate_asset(project, held),
        earlier,
        undecided: &mut model.undecided.values,
        resolver,
    };
    if outlines.all().iter().any(|outline| outline.kind() != Kind::Object) {
        return Ok(merge.side(&[], "", outlines.map(Some)).pick(record.to_json(), incoming));
    }
    let data_side = skin_side.unwrap_or_else(|| merge.side(&[], DATA, outlines.map(|outline| outline.get(DATA))));
    let settings = merge.members(&[], outlines, table.fields(), &[DATA]);
    Ok(assemble(table, record, &settings, data_side.pick(record, incoming.view())))
}

/// `ours` with these settings, and with the data of `with_data`. What stays keeps its place.
fn assemble(table: Table, ours: JsonRef<'_>, settings: &Json, with_data: JsonRef<'_>) -> Json {
    let Some(mut record) = ours.to_object() else { return ours.to_json() };
    record.retain(|key, value| match is_data(table, key, value.view()) {
        true => with_data.get(key).is_some(),
        false => key == "id" || settings.get(key).is_some(),
    });
    let data = with_data.members().filter(|(key, value)| is_data(table, key, *value));
    for (key, value) in settings.members().filter(|(key, _)| key != DATA).chain(data) {
        record.insert(&key, value);
    }
    record.into()
}

/// A skin fits only its own mesh. So where the two sides' meshes differ, the skin is of the side whose mesh was taken.
fn side_of_mesh(
    model: &Model,
    skin: &AssetId,
    [before, project]: [&ProjectBundle; 2],
    context: &Context,
) -> Option<Side> {
    let mesh = AssetId::new(Table::Meshes, model.mesh_of_skin.get(&skin.id)?);
    let digest = |project: &ProjectBundle, mesh: &AssetId| {
        outline(Table::Meshes, project.record(mesh)?, &[], context).remove(DATA)
    };
    let theirs = model.new.snapshot.assets.get(&mesh)?.get(DATA).map(JsonRef::to_json);
    if digest(project, &model.new.ids.get(&mesh)?) != theirs {
        return Some(Side::Ours);
    }
    let ours = digest(before, &model.old.ids.get(model.pairs.old_assets.get(&mesh)?)?);
    (ours != theirs).then_some(Side::Theirs)
}
