//! Content files, packages, importing, and the schemas.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::corpus::PLATFORMER;
use super::json::strings;
use super::suite::{Suite, files_with};
use super::trial::Trial;
use crate::process::args;
use crate::workspace::{file_name, read, testdata, write};

/// Each text kind: the name of its schema, its extension, and the platformer's assets of that kind.
const KINDS: &[(&str, &str, &[&str])] = &[
    ("effect", "awakenfx", &["particleEffects:sparks", "particleEffects:glint"]),
    ("prefab", "awakenprefab", &["prefabs:Coin"]),
    ("script", "awakenscript", &["scripts:controller", "scripts:pickup", "scripts:noise"]),
    ("animgraph", "awakenanimgraph", &["animGraphs:knight-moves"]),
    ("material", "awakenmat", &["shaders:wave"]),
];

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    for &(kind, extension, assets) in KINDS {
        for asset in assets {
            suite.check(extension, "1", &format!("{asset} is equal in a new project"), |t| {
                exports_and_imports(t, asset, extension)
            });
        }
        let samples = files_with(&testdata("content"), &[extension])?;
        suite.check("schema", "", &format!("ajv agrees with the reader about each {kind}"), |t| {
            for sample in &samples {
                schema_agrees(t, kind, sample)?;
            }
            Ok(())
        });
    }
    let scenes = files_with(&testdata("scenes"), &["json"])?;
    suite.check("schema", "", "ajv agrees with validate about each scene", |t| {
        for scene in &scenes {
            scene_schema_agrees(t, scene)?;
        }
        Ok(())
    });
    suite.check("awakenpkg", "15", "the coin brings what it needs, and only once", coin_package);
    suite.check("awakenpkg", "15", "every asset is equal in a new project", whole_package);
    suite.check("awakenpkg", "15", "a clash is kept, replaced or renamed as asked", clash_modes);
    suite.check("awakenfx", "1", "an effect that gives only a colour imports", |t| {
        let report = import_into_new(t, &testdata("content/red.awakenfx"))?;
        ensure!(report["added"][0] == "particleEffects:red" && report["warnings"][0].is_null(), "{report}");
        Ok(())
    });
    suite.check("import", "", "a folder of models, images, sounds and a font arrives whole, and only once", asset_pack);
    Ok(())
}

fn asset_pack(t: &Trial) -> Result<()> {
    let pack = t.corpus("models/platformer")?;
    let photo = t.corpus("bg2/scene/wood.jpg")?;
    let added = import_into_new(t, &pack)?["added"].to_string();
    for asset in ["\"prefabs:coin\"", "\"sounds:jump\"", "\"textures:icon\"", "\"fonts:"] {
        ensure!(added.contains(asset), "{asset} is not among {added}");
    }
    ensure!(added.matches("textures:colormap").count() == 1, "the models do not share one texture: {added}");
    let again = t.awaken(args!["import", "new.awaken", pack, photo, "--json"])?.json()?;
    ensure!(again["added"] == serde_json::json!(["textures:wood"]) && again["kept"][0].is_null(), "{again}");
    t.awaken(args!["validate", "new.awaken"]).map(drop)
}

fn import_into_new(t: &Trial, file: &Path) -> Result<serde_json::Value> {
    t.awaken(args!["new", "new.awaken"])?;
    t.awaken(args!["import", "new.awaken", file, "--json"])?.json()
}

fn exports_and_imports(t: &Trial, asset: &str, extension: &str) -> Result<()> {
    let project = t.corpus(PLATFORMER)?;
    let file = t.path(format!("asset.{extension}"));
    let warned = t.awaken(args!["export", project, asset, "-o", file])?.stderr;
    ensure!(warned.contains("wasm") == (asset == "scripts:noise"), "the export said: {warned}");
    import_into_new(t, &file)?;
    t.oracle("content-same.mjs", args![project, "new.awaken", "--without-wasm", asset]).map(drop)
}

fn coin_package(t: &Trial) -> Result<()> {
    let project = t.corpus(PLATFORMER)?;
    t.awaken(args!["export", project, "prefabs:Coin", "-o", "coin.awakenpkg"])?;
    let added = import_into_new(t, Path::new("coin.awakenpkg"))?["added"].to_string();
    ensure!(!added.to_lowercase().contains("knight"), "the knight came too: {added}");
    let needed = args![project, "new.awaken", "prefabs:Coin", "scripts:score", "textures:colormap", "sounds:coin"];
    t.oracle("content-same.mjs", needed)?;
    let missing = &t.awaken(args!["deps", "new.awaken", "--missing", "--json"])?.json()?["missing"];
    ensure!(missing.as_array().is_some_and(Vec::is_empty), "missing: {missing}");
    write(t.path("once.awaken"), read(t.path("new.awaken"))?)?;
    t.awaken(args!["import", "new.awaken", "coin.awakenpkg"])?;
    t.same_bytes("once.awaken", "new.awaken")
}

fn whole_package(t: &Trial) -> Result<()> {
    let project = t.corpus(PLATFORMER)?;
    t.awaken(args!["export", project, "*", "-o", "all.awakenpkg"])?;
    let report = import_into_new(t, Path::new("all.awakenpkg"))?;
    let mut arguments = vec![project.as_os_str(), "new.awaken".as_ref()];
    arguments.extend(strings(&report, "added")?.into_iter().map(OsStr::new));
    let counts = t.awaken(args!["export", project, "*", "-o", "all.awakenpkg", "--json"])?.json()?;
    ensure!(report["added"] == counts["assets"], "not every asset was added: {report}");
    t.oracle("content-same.mjs", &arguments).map(drop)
}

/// The demo's Coin and the platformer's have the same ids and different content.
fn clash_modes(t: &Trial) -> Result<()> {
    let ours = testdata("demo.awaken");
    let theirs = t.corpus(PLATFORMER)?;
    t.awaken(args!["export", theirs, "prefabs:Coin", "-o", "coin.awakenpkg"])?;
    for (mode, winner, key, listed) in [
        ("keep", &ours, "kept", "\"meshes:coin\""),
        ("replace", &theirs, "replaced", "\"meshes:coin\""),
        ("rename", &ours, "added", "\"meshes:coin-2\""),
    ] {
        let report =
            t.awaken(args!["import", ours, "coin.awakenpkg", "--on-clash", mode, "-o", mode, "--json"])?.json()?;
        ensure!(report[key].to_string().contains(listed), "{mode}: {report}");
        t.oracle("content-same.mjs", args![winner, mode, "prefabs:Coin", "meshes:coin", "scripts:score"])?;
    }
    Ok(())
}

/// The oracle damages the sample one value at a time, and holds ajv's verdict against that of `awaken validate`.
fn schema_agrees(t: &Trial, kind: &str, sample: &Path) -> Result<()> {
    write(t.path("schema.json"), t.awaken(args!["schema", kind])?.stdout)?;
    t.oracle("content-schema.mjs", args![t.binary(), "schema.json", sample, "--damage"]).map(drop)
}

fn scene_schema_agrees(t: &Trial, scene: &Path) -> Result<()> {
    write(t.path("schema.json"), t.awaken(args!["schema", "scene"])?.stdout)?;
    // The schema describes the components of the current version only.
    t.awaken(args!["migrate", scene, "-o", "scene.json"])?;
    let checked = t.oracle("content-schema.mjs", args![t.binary(), "schema.json", "scene.json"]);
    checked.map(drop).with_context(|| file_name(scene))
}
