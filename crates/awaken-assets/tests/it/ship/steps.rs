//! The steps that an app adds to an export.

use awaken_assets::core::{Context, Error, JsonRef, codes as core_codes};
use awaken_assets::records::{Material, Skeleton};
use awaken_assets::ship::steps::{Change, Game, Prepared, Step, edit_each};
use awaken_assets::ship::{self, ShipFormat};
use awaken_assets::{AssetId, MeshData, Result, SceneFile, ShipOptions, Table, TextureData};

use super::{ship, shipped_demo};
use crate::common::{codes, demo};

#[test]
fn a_step_gets_each_asset_that_ships_and_leaves_the_project() {
    let project = demo();
    let rename = edit_each(|id, material: &mut Material| {
        assert_ne!(id, "chalk", "it does not ship");
        material.name = id.to_uppercase();
        Ok(())
    });
    let shipped = ship(&project, |options| options.steps.push(rename)).unwrap().value;
    let materials: Vec<(String, Material)> = shipped.file.iter().map(Result::unwrap).collect();
    assert!(!materials.is_empty() && materials.iter().all(|(id, material)| material.name == id.to_uppercase()));
    assert_eq!(shipped.effects.unwrap().before, shipped_demo());
    assert_eq!(project.as_json(), demo().as_json());
}

#[test]
fn steps_that_change_nothing_give_the_same_bytes() {
    for float_meshes in [false, true] {
        let export = |with_steps: bool| {
            let shipped = ship(&demo(), |options| {
                options.float_meshes = float_meshes;
                if with_steps {
                    options.steps =
                        vec![edit_each(|_, _: &mut MeshData| Ok(())), edit_each(|_, _: &mut TextureData| Ok(()))];
                }
            });
            shipped.unwrap().value.file.encode(ShipFormat::Json).unwrap()
        };
        assert!(export(true) == export(false));
    }
}

#[test]
fn what_a_step_encodes_has_the_form_of_a_ship_file() {
    let shipped = ship(&demo(), |options| {
        options.float_meshes = true;
        options.steps.push(edit_each(|_, texture: &mut TextureData| {
            texture.pixels.fill(7);
            Ok(())
        }));
        options.steps.push(edit_each(|_, mesh: &mut MeshData| {
            mesh.positions[0][0] = 0.123_456;
            Ok(())
        }));
    });
    let file = SceneFile::decode(shipped.unwrap().value.file.encode(ShipFormat::Json).unwrap(), &Context::default());
    let file = file.unwrap().value;
    let texture = file.record(&AssetId::new(Table::Textures, "spark")).unwrap();
    assert_eq!(
        (texture.get("mime").unwrap().as_str().unwrap(), texture.get("png").is_some()),
        ("image/png".into(), false)
    );
    assert_eq!(file.get::<TextureData>("spark").unwrap().pixels[..4], [7; 4]);
    for (id, record) in file.records(Table::Meshes) {
        assert!(record.get("min").is_none());
        assert!((file.get::<MeshData>(&id).unwrap().positions[0][0] - 0.123_456).abs() < 1e-3);
    }
}

#[test]
fn what_a_step_breaks_does_not_ship() {
    let steps = [
        (
            "missing-asset",
            edit_each(|_, material: &mut Material| {
                material.albedo = "sketch".into();
                Ok(())
            }),
        ),
        (
            "joint-range",
            edit_each(|_, skeleton: &mut Skeleton| {
                skeleton.joints.truncate(1);
                Ok(())
            }),
        ),
        (
            "skin-mismatch",
            edit_each(|_, mesh: &mut MeshData| {
                *mesh = MeshData { positions: vec![[0.0; 3]], ..Default::default() };
                Ok(())
            }),
        ),
    ];
    for (code, step) in steps {
        let error = ship(&demo(), |options| options.steps.push(step)).unwrap_err();
        assert_eq!(error.kind().name(), code, "{error}");
        assert!(error.to_string().contains("after the export's steps"), "{error}");
    }
}

#[test]
fn a_warning_that_a_step_only_moves_is_told_once() {
    let mut project = demo();
    let id = AssetId::new(Table::Skeletons, project.records(Table::Skeletons).next().unwrap().0);
    let mut record = project.record(&id).unwrap().to_json();
    record.pointer_mut("/joints/0").unwrap().set("postion", 1);
    project.set_record(&id, record).unwrap();
    let swap = edit_each(|_, skeleton: &mut Skeleton| {
        let [first, second, ..] = &mut skeleton.joints[..] else { panic!() };
        std::mem::swap(&mut first.origin, &mut second.origin);
        Ok(())
    });
    let found = ship(&project, |options| options.steps.push(swap)).unwrap().diagnostics;
    assert_eq!(codes(&found), ["misspelt-field"]);
}

#[test]
fn each_error_of_a_step_is_told_at_its_asset_and_no_later_step_runs() {
    let mut options = ShipOptions::default();
    options.compiler = Some(std::sync::Arc::new(|_: &str| Ok(String::new())));
    options
        .steps
        .push(edit_each(|_, _: &mut MeshData| Err(Error::new(core_codes::BAD_VALUE, "too fine").at("/positions"))));
    options.steps.push(edit_each(|_, _: &mut Material| panic!("it ran")));
    let outcome = ship::export(&demo(), &options, &Context::default());
    let meshes: Vec<_> =
        shipped_demo().records(Table::Meshes).map(|(id, _)| format!("/meshes/{id}/positions")).collect();
    assert!(outcome.value.unwrap_err().to_string().contains(&meshes[0]));
    assert!(outcome.diagnostics.iter().map(|found| &found.pointer).eq(&meshes[1..]));
}

#[derive(Debug)]
struct Stamp;

impl Step for Stamp {
    fn name(&self) -> &'static str {
        "Stamping scenes"
    }

    fn tables(&self) -> &[Table] {
        &[Table::Scenes]
    }

    fn prepare<'a>(&'a self, game: &'a Game<'a>) -> Result<Prepared<'a>> {
        let title = game.title();
        Ok(Box::new(move |asset, record: JsonRef<'_>| {
            let mut scene = record.to_json();
            scene.set("stamp", format!("{title}: {}", asset.id));
            Ok(Change::to(scene))
        }))
    }
}

#[test]
fn the_first_scene_follows_its_library_scene() {
    let file = ship(&demo(), |options| options.steps.push(std::sync::Arc::new(Stamp))).unwrap().value.file;
    assert_eq!(file.as_json().pointer("/scene/stamp").unwrap().as_str().unwrap(), "Lantern Isle: Level 1");
}
