//! Tables in list form, at a size at which a scan for each record would not finish.

use awaken_assets::core::{Context, Json};
use awaken_assets::edit::PruneOptions;
use awaken_assets::records::Material;
use awaken_assets::{AssetId, ProjectBundle, Table};

fn with_materials(ids: impl IntoIterator<Item = String>) -> ProjectBundle {
    let record = |(index, id): (usize, String)| Json::object([("id", id.into()), ("name", index.to_string().into())]);
    let materials = Json::array(ids.into_iter().enumerate().map(record));
    ProjectBundle::from_json(Json::object([("materials", materials)]), &Context::default()).unwrap().value
}

fn material(id: impl Into<String>) -> AssetId {
    AssetId::new(Table::Materials, id)
}

#[test]
fn a_long_list_is_read_extended_renamed_and_pruned() {
    const COUNT: usize = 50_000;
    let mut project = with_materials((0..COUNT).map(|index| format!("m{index}")));
    let context = Context::default();
    for index in 0..COUNT {
        assert_eq!(project.pointer_to(&material(format!("m{index}"))), format!("/materials/{index}"));
        project.set_record(&material(format!("n{index}")), Json::object([("name", "new".into())])).unwrap();
    }
    let new_ids = Vec::from_iter((0..COUNT).map(|index| (material(format!("m{index}")), format!("r{index}"))));
    project.rename_all(&new_ids, &context).unwrap();
    assert_eq!(project.get::<Material>("r7").unwrap().name, "7");
    assert_eq!(project.prune(&PruneOptions::default(), &context).unwrap().value.len(), 2 * COUNT);
    assert_eq!(project.assets().count(), 0);
}

#[test]
fn a_lookup_follows_every_kind_of_change() {
    let mut project = with_materials(["a", "b", "a", "c"].map(String::from));
    let name = |project: &ProjectBundle, id| project.get::<Material>(id).ok().map(|material| material.name);
    assert_eq!(name(&project, "a").unwrap(), "2");
    let before = project.clone();
    project.remove_record(&material("a"));
    assert_eq!([name(&project, "a").unwrap(), name(&project, "c").unwrap()], ["0", "3"]);
    project.insert("d", &Material::default()).unwrap();
    assert_eq!((name(&before, "a").unwrap(), name(&before, "d")), ("2".into(), None));
    project.set_setting("materials", r#"[{"id":"c","name":"only"}]"#.parse().unwrap());
    assert_eq!((name(&project, "a"), name(&project, "c").unwrap()), (None, "only".into()));
}
