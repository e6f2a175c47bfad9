//! Assembling and importing packages.

use awaken_content::assets::core::{Context, codes as core};
use awaken_content::assets::{AssetId, ProjectBundle, Table, codes as asset_codes, decode_project, encode_project};
use awaken_content::{ContentKind, ImportOptions, Package, assemble_package, codes, import, import_with};

use crate::common::{add, at, codes_of, demo, incoming, names, package_of, sample, testdata};

/// A container written by hand, whose blob is `blob`.
fn container(version: u32, json: &str, blob: &[u8]) -> Vec<u8> {
    let padding = vec![0; json.len().next_multiple_of(4) - json.len()];
    [b"AWKN", &version.to_le_bytes()[..], &(json.len() as u32).to_le_bytes(), json.as_bytes(), &padding, blob].concat()
}

#[test]
fn a_package_holds_the_whole_closure_and_nothing_else() {
    let (demo, mut project) = (demo(), ProjectBundle::new());
    let coin = [package_of(&demo, "prefabs:Coin")];
    let first = add(&mut project, &coin, None);
    let expected =
        "prefabs:Coin scripts:pickup scripts:score meshes:coin textures:spark materials:gold particleEffects:sparks";
    assert_eq!((names(&first.value.added).as_str(), first.diagnostics), (expected, vec![]));
    assert!(first.value.added.iter().all(|asset| project.record(asset) == demo.record(asset)));
    assert_eq!(at(&project, "/package"), "absent");

    let saved = encode_project(&project).unwrap();
    let mut reopened = decode_project(saved.clone()).unwrap();
    assert_eq!(add(&mut reopened, &coin, None).value.identical, first.value.added);
    assert_eq!(encode_project(&reopened).unwrap(), saved);
}

#[test]
fn a_package_that_lacks_something_says_so_and_never_asks() {
    let (context, mut source, mut project) = (Context::default(), demo(), ProjectBundle::new());
    source.remove_record(&AssetId::new(Table::Materials, "gold"));
    let assembled = assemble_package(&source, &[source.find("prefabs:Coin").unwrap()], &context).unwrap();
    assert_eq!(codes_of(&assembled.diagnostics), [awaken_content::assets::validate::codes::MISSING_ASSET]);
    let files = [package_of(&source, "prefabs:Coin")];
    let imported = import_with(&mut project, &files, &ImportOptions::default(), &mut |_| panic!("it asked"), &context);
    assert_eq!(names(&imported.unwrap().value.unresolved), "materials:gold");
}

#[test]
fn an_old_package_is_upgraded_and_its_settings_are_left_behind() {
    let file = container(4, r#"{"scripts":{"a":{"name":"A","source":""}},"author":"me","package": true}"#, &[]);
    assert_eq!(ContentKind::sniff(&file), Some(ContentKind::Package));
    let mut project = ProjectBundle::new();
    assert_eq!(codes_of(&add(&mut project, &[incoming("a", file)], None).diagnostics), [codes::LEFT_BEHIND]);
    assert_eq!(at(&project, "/scripts/a/language"), "\"typescript\"");
}

#[test]
fn what_is_not_a_whole_package_is_refused() {
    let context = Context::default();
    let error = Package::decode(encode_project(&demo()).unwrap(), &context).unwrap_err();
    assert!(error.to_string().starts_with("this is a project, but a package (.awakenpkg) was expected"), "{error}");
    let whole =
        assemble_package(&demo(), &[AssetId::new(Table::Sounds, "wind")], &context).unwrap().value.encode().unwrap();
    for length in 1..whole.len() - 3 {
        let error = Package::decode(&whole[..length], &context).unwrap_err();
        assert!(error.to_string().contains("cut short"), "{length}: {error}");
    }
    let absent = assemble_package(&demo(), &[AssetId::new(Table::Sounds, "wynd")], &context).unwrap_err();
    assert_eq!(absent.kind(), core::NOT_FOUND);
}

#[test]
fn a_record_that_may_hold_offsets_does_not_leave_a_pinned_project() {
    let json = r#"{"sounds":{"a":{"data":[0,4],"peaks":[4,4]},"b":{"data":[0,4]}}}"#;
    let pinned = decode_project(container(15, json, &[1; 16])).unwrap();
    let pack = |id| assemble_package(&pinned, &[AssetId::new(Table::Sounds, id)], &Context::default());
    assert_eq!(pack("a").unwrap_err().kind(), asset_codes::PINNED_BLOB);
    assert_eq!(pack("b").unwrap().value.contents().assets().count(), 1);
}

#[test]
fn a_table_of_unfamiliar_records_takes_ours_only_by_force_and_a_refusal_changes_nothing() {
    let mut project = ProjectBundle::open(testdata("projects/unfamiliar-v15.awaken")).unwrap();
    let before = encode_project(&project).unwrap();
    let files = [package_of(&demo(), "prefabs:Coin"), sample("red.awakenfx")];
    let mut options = ImportOptions::default();
    options.prefix = "new-".into();
    assert_eq!(import(&mut project, &files, &options).unwrap_err().kind(), asset_codes::UNRECOGNISED_RECORD);
    assert_eq!(encode_project(&project).unwrap(), before);
    options.force = true;
    assert!(names(&import(&mut project, &files, &options).unwrap().value.added).contains("meshes:new-coin"));
}
