//! `ship --optimize` on meshes: their size against gltfpack's, and that they keep their triangles.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use awaken_assets::core::components::MeshRenderer;
use awaken_assets::{Document, MeshData, ProjectBundle, SkinData};

use super::suite::{Suite, files_with};
use super::trial::Trial;
use crate::process::args;
use crate::workspace::file_name;

const FORMAT: &str = "optimized";
const PACK: &str = "models/platformer/models";
/// Our size over gltfpack's smallest.
const MAX_RATIO: f64 = 1.05;

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    suite.check(FORMAT, "", "a pack of low-polygon models is about as small as gltfpack makes it", pack_is_small);
    for model in suite.corpus_files(FORMAT, "models", &["glb", "gltf"]) {
        let claim = format!("{} keeps each corner of each triangle", file_name(&model));
        suite.check(FORMAT, "", &claim, |t| keeps_triangles(t, &model));
    }
    Ok(())
}

fn pack_is_small(t: &Trial) -> Result<()> {
    let folder = t.corpus(PACK)?;
    t.awaken(args!["new", "pack.awaken"])?;
    t.awaken(args!["import", "pack.awaken", folder, "--include", "*.glb"])?;
    t.awaken(args!["ship", "pack.awaken", "--keep", "prefabs:*", "--optimize", "-o", "pack.awks"])?;

    let mut files = vec![PathBuf::from("pack.awks")];
    files.extend(files_with(&folder, &["glb"])?);
    let words: Vec<_> = files.iter().map(|file| file.as_os_str()).collect();
    let sizes = t.oracle("gltfpack-sizes.mjs", &words)?.json()?;
    let ours = sizes["ours"].as_f64().context("no size of ours")?;
    println!("{FORMAT}: {} models take {ours} bytes with brotli", files.len() - 1);
    let mut worst: f64 = 0.0;
    for (way, size) in sizes["peer"].as_object().context("no sizes of gltfpack's")? {
        let ratio = ours / size.as_f64().context("a size is no number")?;
        println!("{FORMAT}: that is {ratio:.3} times gltfpack's {size} {way}");
        worst = worst.max(ratio);
    }
    ensure!(worst > 0.0 && worst <= MAX_RATIO, "it is {worst:.3} times gltfpack's size");
    Ok(())
}

fn keeps_triangles(t: &Trial, model: &Path) -> Result<()> {
    t.awaken(args!["convert", model, "before.awaken"])?;
    t.awaken(args!["ship", "before.awaken", "--optimize", "-o", "game.json"])?;
    t.awaken(args!["convert", "game.json", "after.awaken"])?;
    let before = ProjectBundle::open(t.path("before.awaken"))?;
    let after = ProjectBundle::open(t.path("after.awaken"))?;
    let (old, new) = (drawn(&before)?, drawn(&after)?);
    // A lone mesh stays as it is, if it compresses best so.
    ensure!(old != new || old.len() == 1, "no mesh was changed");
    ensure!(in_any_order(old) == in_any_order(new), "the triangles differ");
    Ok(())
}

/// The bits of a corner's position, normal and UV, and its joints with their weights.
type Corner = (Vec<u32>, Vec<(u16, u32)>);

/// The triangles of each renderer. These models are all textured, so each keeps its UVs.
fn drawn(game: &Document) -> Result<Vec<Vec<[Corner; 3]>>> {
    let mut renderers = Vec::new();
    for entity in game.open_scene().context("no scene")?.entities() {
        if let Some(MeshRenderer { mesh, skin, .. }) = entity.get()? {
            let (mesh, skin): (MeshData, Option<SkinData>) = (game.get(&mesh)?, game.try_get(&skin)?);
            let corners = |triangle: &[u32; 3]| triangle.map(|vertex| corner(&mesh, skin.as_ref(), vertex as usize));
            renderers.push(mesh.indices.as_chunks().0.iter().map(corners).collect());
        }
    }
    Ok(renderers)
}

fn corner(mesh: &MeshData, skin: Option<&SkinData>, vertex: usize) -> Corner {
    let mut values = mesh.positions[vertex].to_vec();
    values.extend(mesh.normals.iter().flat_map(|normals| normals[vertex]));
    values.extend(mesh.uvs.iter().flat_map(|uvs| uvs[vertex]));
    let pairs = skin.into_iter().flat_map(|skin| skin.joints[vertex].into_iter().zip(skin.weights[vertex]));
    let mut weighted: Vec<_> =
        pairs.filter(|pair| pair.1 > 0.0).map(|(joint, weight)| (joint, weight.to_bits())).collect();
    weighted.sort_unstable();
    (values.into_iter().map(f32::to_bits).collect(), weighted)
}

fn in_any_order(mut renderers: Vec<Vec<[Corner; 3]>>) -> Vec<Vec<[Corner; 3]>> {
    for triangles in &mut renderers {
        for triangle in triangles.iter_mut() {
            let [a, b, c] = triangle.clone();
            *triangle = triangle.clone().min([b.clone(), c.clone(), a.clone()]).min([c, a, b]);
        }
        triangles.sort_unstable();
    }
    renderers
}
