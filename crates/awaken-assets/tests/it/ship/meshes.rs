//! The step that welds and orders meshes: what it gains, and what it leaves alone.

use std::sync::Arc;

use awaken_assets::core::{Context, Json};
use awaken_assets::records::{AlphaMode, Material, Skeleton, SkeletonJoint};
use awaken_assets::ship::ShipFormat;
use awaken_assets::ship::steps::OptimizeMeshes;
use awaken_assets::{AssetId, Document, MeshData, Pattern, ProjectBundle, SceneFile, SkinData, Table, VertexColors};

use super::equal::{RUNS_SCRIPT, game, script};
use super::ship;

const DRAWN: &str = r#""MeshRenderer":{"mesh":"m"}"#;
const SKINNED: &str = r#""MeshRenderer":{"mesh":"m","skin":"s"}"#;
const COLLIDES: &str = r#""Collider":{"shapes":[{"shape":"mesh","parts":[{"mesh":"m"}]}]}"#;

/// A bumpy square of `side` × `side` quads with white colours, in a scattered order and with no vertex shared.
fn soup(side: usize) -> MeshData {
    let mut points = Vec::new();
    for quad in (0..side * side).map(|n| n * 7919 % (side * side)) {
        for (x, z) in [(0, 0), (0, 1), (1, 0), (1, 0), (0, 1), (1, 1)] {
            let (x, z) = (quad % side + x, quad / side + z);
            points.push([x, (x * x * 31 + z * z * 17 + x * z) % 101, z].map(|value| value as f32 / side as f32));
        }
    }
    MeshData {
        normals: Some(vec![[0.0, 1.0, 0.0]; points.len()]),
        uvs: Some(points.iter().map(|point| [point[0], point[2]]).collect()),
        colors: Some(VertexColors::Rgb(vec![[1.0; 3]; points.len()])),
        indices: (0..points.len() as u32).collect(),
        positions: points,
    }
}

/// With the mesh `m` of 96 vertices, of which 25 differ, a skin `s` for it, and the material `glass`.
fn with_soup(components: &[&str], more: &str) -> ProjectBundle {
    let mut project = game(components, more);
    project.insert("m", &soup(4)).unwrap();
    project.insert("k", &Skeleton { joints: vec![SkeletonJoint::default(); 4], ..Default::default() }).unwrap();
    let joints = (0..96).map(|vertex| [vertex % 4, 1, 0, 0]).collect();
    project.insert("s", &SkinData { skeleton: "k".into(), joints, weights: vec![[0.0, 1.0, 0.0, 0.0]; 96] }).unwrap();
    project.insert("glass", &Material { alpha_mode: AlphaMode::Blend, ..Default::default() }).unwrap();
    project
}

fn optimized(project: &ProjectBundle, keep: &[&str]) -> SceneFile {
    let shipped = ship(project, |options| {
        options.keep = keep.iter().map(|&pattern| Pattern::new(pattern)).collect();
        options.steps.push(Arc::new(OptimizeMeshes::default()));
    });
    shipped.unwrap().value.file
}

fn corners(game: &Document) -> Vec<[f32; 3]> {
    let mesh: MeshData = game.get("m").unwrap();
    mesh.indices.iter().map(|&vertex| mesh.positions[vertex as usize]).collect()
}

/// The vertex count of `m`, its attributes, and whether its triangles are in their old order.
fn outcome(project: &ProjectBundle, keep: &[&str]) -> String {
    let file = optimized(project, keep);
    let mesh: MeshData = file.get("m").unwrap();
    let mut words = vec![mesh.positions.len().to_string()];
    for (word, is_so) in [
        ("normals", mesh.normals.is_some()),
        ("uvs", mesh.uvs.is_some()),
        ("colors", mesh.colors.is_some()),
        ("in order", corners(&file) == corners(project)),
    ] {
        words.extend(is_so.then(|| word.to_owned()));
    }
    words.join(" ")
}

const MOVED: &str = "25 normals uvs colors";
const IN_ORDER: &str = "25 normals uvs colors in order";
const UNTOUCHED: &str = "96 normals uvs colors in order";

fn with_field(mut project: ProjectBundle, table: Table, id: &str) -> ProjectBundle {
    let asset = AssetId::new(table, id);
    let mut record = project.record(&asset).unwrap().to_json();
    record.set("more", Json::array([1, 2].map(Json::from)));
    project.set_record(&asset, record).unwrap();
    project
}

#[test]
fn only_what_nothing_can_read_is_dropped() {
    let of = |components: &[&str], more: &str| outcome(&with_soup(components, more), &[]);
    assert_eq!(of(&[COLLIDES], ""), "25");
    assert_eq!(of(&[COLLIDES, DRAWN], ""), "25 normals");
    assert_eq!(of(&[&format!(r#"{DRAWN},"gltf":{{"extras":{{"hp":3}}}}"#)], ""), "25 normals");
    assert_eq!(of(&[COLLIDES, RUNS_SCRIPT], &script("run()")), MOVED);
    assert_eq!(of(&[DRAWN, r#""Outline":{}"#], ""), MOVED);
    assert_eq!(of(&[DRAWN], r#","plugins":{"decals":{"on":true}}"#), MOVED);
    assert_eq!(of(&[DRAWN], r#","lightmaps":[1]"#), MOVED);
    assert_eq!(of(&[DRAWN], r#","simulations":{"rain":{"mesh":"m"}}"#), MOVED);
    assert_eq!(outcome(&with_soup(&[DRAWN], ""), &["meshes:m"]), MOVED);
}

#[test]
fn triangles_keep_their_order_where_they_may_be_blended() {
    let glass = r#""MeshRenderer":{"mesh":"m","material":"glass"}"#;
    let window = r#""MeshRenderer":{"mesh":"cube","material":"glass"}"#;
    assert_eq!(outcome(&with_soup(&[DRAWN, glass], ""), &[]), "25 normals in order");
    assert_eq!(outcome(&with_soup(&[DRAWN], r#","meshMaterials":{"m":"glass"}"#), &[]), "25 normals in order");
    assert_eq!(outcome(&with_soup(&[DRAWN, window], ""), &[]), "25 normals");
    assert_eq!(outcome(&with_soup(&[DRAWN, window], ""), &["meshes:m"]), IN_ORDER);
    assert_eq!(outcome(&with_soup(&[DRAWN, RUNS_SCRIPT], &script("fade('glass')")), &[]), IN_ORDER);

    let mut unknown = with_soup(&[glass], "");
    unknown.insert("glass", &Material::default()).unwrap();
    assert_eq!(outcome(&with_field(unknown, Table::Materials, "glass"), &[]), IN_ORDER);
}

#[test]
fn a_mesh_whose_vertices_may_be_known_by_number_is_left_alone() {
    let hook = |wgsl: &str| format!(r#","shaders":{{"wave":{{"hooks":{{"vertex":"{wgsl}"}}}}}}"#);
    let of = |components: &[&str], more: &str| outcome(&with_soup(components, more), &[]);
    assert_eq!(of(&[r#""MeshRenderer":{"mesh":"m","material":"wave"}"#], &hook("p.y += t;")), UNTOUCHED);
    for (wgsl, expected) in [("p.y += t;", IN_ORDER), ("p = at(vertex_index);", UNTOUCHED)] {
        assert_eq!(of(&[DRAWN, RUNS_SCRIPT], &(hook(wgsl) + &script("swap('wave')"))), expected);
    }
    assert_eq!(of(&[&format!(r#"{DRAWN},"Cloth":{{"pins":[3]}}"#)], ""), UNTOUCHED);
    assert_eq!(of(&[r#""MeshRenderer":{"mesh":"m","paint":[3]}"#], ""), UNTOUCHED);
    assert_eq!(of(&[&COLLIDES.replace(r#""shape":"mesh""#, r#""shape":"hull""#)], ""), UNTOUCHED);
    assert_eq!(outcome(&with_field(with_soup(&[DRAWN], ""), Table::Meshes, "m"), &[]), UNTOUCHED);
    assert_eq!(outcome(&with_field(with_soup(&[SKINNED], ""), Table::Skins, "s"), &[]), UNTOUCHED);
}

#[test]
fn a_skin_follows_every_mesh_that_it_may_be_drawn_with() {
    for (components, keep) in [(&[SKINNED][..], &[][..]), (&[DRAWN], &["skins:s"]), (&[""], &["skins:s", "meshes:m"])] {
        let skin: SkinData = optimized(&with_soup(components, ""), keep).get("s").unwrap();
        assert_eq!(skin.joints, [[1, 0, 0, 0]; 25]);
        assert_eq!(skin.weights, [[1.0, 0.0, 0.0, 0.0]; 25]);
    }
    let without_mesh = with_soup(&[""], "");
    assert_eq!(optimized(&without_mesh, &["skins:s"]).get::<SkinData>("s").unwrap(), without_mesh.get("s").unwrap());
}

#[test]
fn a_mesh_whose_skin_is_left_out_still_fits_it() {
    let shipped = ship(&with_soup(&[SKINNED], ""), |options| {
        options.exclude.push(Pattern::new("skins:s"));
        options.allow_missing = true;
        options.steps.push(Arc::new(OptimizeMeshes::default()));
    });
    assert_eq!(shipped.unwrap().value.file.get::<MeshData>("m").unwrap().positions.len(), 96);
}

/// How many vertices a cache of the last 16 must load for each triangle.
fn misses_per_triangle(indices: &[u32]) -> f64 {
    let mut loaded: Vec<u32> = Vec::new();
    for vertex in indices {
        if !loaded[loaded.len().saturating_sub(16)..].contains(vertex) {
            loaded.push(*vertex);
        }
    }
    3.0 * loaded.len() as f64 / indices.len() as f64
}

#[test]
fn a_large_mesh_gets_narrow_indices_and_an_order_for_the_cache() {
    let mut project = game(&[DRAWN], "");
    project.insert("m", &soup(105)).unwrap();
    let bits = |game: &Document| game.as_json().pointer("/meshes/m/indexBits").unwrap().to_json().to_string();
    let file = optimized(&project, &[]);
    assert_eq!([bits(&project), bits(&file)], ["32", "16"]);
    let mesh: MeshData = file.get("m").unwrap();
    assert_eq!(mesh.positions.len(), 106 * 106);
    assert!(misses_per_triangle(&mesh.indices) < 0.8, "{}", misses_per_triangle(&mesh.indices));
}

#[test]
fn a_fan_that_would_take_quadratic_time_keeps_its_order() {
    let positions = (0..20_002).map(|n| [n as f32, (n % 7) as f32, 0.0]).collect();
    let indices = (1..20_001).flat_map(|n| [0, n, n + 1]).collect();
    let mut project = game(&[DRAWN], "");
    project.insert("m", &MeshData { positions, indices, ..Default::default() }).unwrap();
    assert!(corners(&optimized(&project, &[])) == corners(&project));
}

#[test]
fn a_large_grid_that_compresses_best_row_by_row_stays_so() {
    let side = 200;
    let positions = (0..side * side).map(|n| [(n % side) as f32, 0.0, (n / side) as f32]).collect();
    let quads = (0..side * (side - 1)).filter(|n| n % side != side - 1);
    let indices = quads.flat_map(|n| [n, n + side, n + 1, n + 1, n + side, n + side + 1]).collect();
    let mut project = game(&[DRAWN], "");
    project.insert("m", &MeshData { positions, indices, ..Default::default() }).unwrap();
    let size = |file: SceneFile| file.encode(ShipFormat::Gzip).unwrap().len();
    assert!(size(optimized(&project, &[])) <= size(ship(&project, |_| {}).unwrap().value.file));
}

#[test]
fn its_own_result_is_not_changed_again() {
    for side in [4, 20] {
        let mut project = game(&[DRAWN], "");
        project.insert("m", &soup(side)).unwrap();
        let once = optimized(&project, &[]);
        let twice = optimized(&once.to_project(&Context::default()).unwrap().value, &[]);
        assert_eq!(once.encode(ShipFormat::Json).unwrap(), twice.encode(ShipFormat::Json).unwrap());
    }
}

#[cfg(feature = "optimize")]
#[test]
fn meshes_that_are_equal_once_welded_ship_once() {
    let mut project = with_soup(&[DRAWN, r#""MeshRenderer":{"mesh":"n"}"#], "");
    let mut other = soup(4);
    other.indices.rotate_left(15);
    project.insert("n", &other).unwrap();
    let steps = awaken_assets::ship::steps::Optimize::default().steps();
    let shipped = ship(&project, |options| options.steps = steps).unwrap().value;
    assert_eq!(super::ids(&shipped.file, Table::Meshes), ["m"]);
}
