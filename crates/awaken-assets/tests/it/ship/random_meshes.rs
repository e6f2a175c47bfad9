//! Random games draw the same triangles after their meshes are optimized and merged.
//!
//! The model reads decoded assets by the rules in `docs/playing.md`, and shares no code with the steps.

use std::collections::BTreeMap;
use std::sync::Arc;

use awaken_assets::core::components::{Collider, MeshRenderer};
use awaken_assets::core::{Json, Scene};
use awaken_assets::records::{AlphaMode, Material, MeshMaterial, Skeleton, SkeletonJoint};
use awaken_assets::ship::steps::{MergeEqual, OptimizeMeshes, Step};
use awaken_assets::{AssetId, Document, MeshData, Pattern, ProjectBundle, SkinData, Table, TextureData, VertexColors};

use super::equal::{RUNS_SCRIPT, game, script};
use super::random::Random;
use super::ship;

const GAMES: u64 = 300;
const MATERIALS: [&str; 5] = ["", "matte", "also-matte", "wood", "glass"];

impl Random {
    fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    /// Mostly `usual`, so that many vertices are equal and some differ in one value only.
    fn mostly(&mut self, usual: usize) -> f32 {
        (if self.one_in(12) { self.below(4) } else { usual }) as f32
    }
}

/// A grid that is stored twice, with holes, and with a few stray, degenerate and repeated triangles.
fn mesh(random: &mut Random, side: usize) -> MeshData {
    let points = side * side;
    let vertices = 0..2 * points;
    let mut triangles = Vec::new();
    for corner in (0..points - side).filter(|corner| corner % side != side - 1) {
        for triangle in [[0, side, 1], [1, side, side + 1]] {
            for _ in 0..[1, 1, 1, 1, 1, 1, 0, 2][random.below(8)] {
                triangles.push(triangle.map(|offset| (corner + offset + points * random.below(2)) as u32));
            }
        }
    }
    for _ in 0..=random.below(3) {
        triangles.push([0; 3].map(|_| random.below(2 * points) as u32));
    }
    for end in 1..triangles.len() {
        triangles.swap(end, random.below(end + 1));
    }
    let has = [0; 4].map(|_| !random.one_in(3));
    let color = |random: &mut Random| if has[3] { 1.0 } else { random.mostly(1) };
    let height = random.below(9) as f32;
    MeshData {
        positions: vertices.clone().map(|v| [(v % side) as f32, height, (v % points / side) as f32]).collect(),
        normals: has[0].then(|| vertices.clone().map(|_| [random.mostly(0), 1.0, 0.0]).collect()),
        uvs: has[1].then(|| vertices.clone().map(|v| [(v % side) as f32 / 20.0, random.mostly(0) / 4.0]).collect()),
        colors: has[2].then(|| VertexColors::Rgba(vertices.clone().map(|_| [1.0, 1.0, 1.0, color(random)]).collect())),
        indices: triangles.into_flattened(),
    }
}

fn skin(random: &mut Random, vertices: usize) -> SkinData {
    let mut skin = SkinData { skeleton: "rig".into(), ..Default::default() };
    for _ in 0..vertices {
        let mut joints = [random.mostly(1) as u16, 2, random.below(4) as u16, random.below(4) as u16];
        let mut weights = if random.one_in(30) { [0.0; 4] } else { [0.75, random.mostly(1) / 4.0, 0.0, 0.0] };
        let turn = random.below(4);
        joints.rotate_left(turn);
        weights.rotate_left(turn);
        skin.joints.push(joints);
        skin.weights.push(weights);
    }
    skin
}

/// A project, and the meshes, skins and materials that its script names.
fn random_game(random: &mut Random) -> (ProjectBundle, [Vec<String>; 3]) {
    let sides = [[3, 5], [4, 6], [2, 7], [3, 15]][random.below(4).min(random.below(5))];
    let name = |random: &mut Random, kind: &str, size: usize| format!("{kind}{size}-{}", random.below(3));
    let mut components = Vec::new();
    for _ in 0..=random.below(6) {
        let size = random.below(2);
        let mesh = name(random, "mesh", size);
        let skin = if random.one_in(2) { name(random, "skin", size) } else { String::new() };
        let material = MATERIALS[random.below(5)];
        components.push(match random.one_in(5) {
            true => format!(r#""Collider":{{"shapes":[{{"shape":"mesh","parts":[{{"mesh":"{mesh}"}}]}}]}}"#),
            false => format!(r#""MeshRenderer":{{"mesh":"{mesh}","material":"{material}","skin":"{skin}"}}"#),
        });
    }
    let spawned = components.split_off(components.len() / 2);
    let mut named = [Vec::new(), Vec::new(), Vec::new()];
    if random.one_in(3) {
        components.push(RUNS_SCRIPT.into());
        for _ in 0..random.below(4) {
            let (kind, size) = (random.below(3), random.below(2));
            let ids = [name(random, "mesh", size), name(random, "skin", size), MATERIALS[1 + random.below(4)].into()];
            named[kind].push(ids[kind].clone());
        }
    }
    let scene = |components: &[String], more: &str| game(&Vec::from_iter(components.iter().map(String::as_str)), more);
    let mut project = scene(&components, &script(&format!("use({named:?})")));
    let prefab = Json::from(scene(&spawned, "").scene("Main").unwrap());
    project.set_record(&AssetId::new(Table::Prefabs, "spawned"), prefab).unwrap();
    add_assets(&mut project, random, sides);
    (project, named)
}

fn add_assets(project: &mut ProjectBundle, random: &mut Random, sides: [usize; 2]) {
    project.insert("rig", &Skeleton { joints: vec![SkeletonJoint::default(); 4], ..Default::default() }).unwrap();
    project.insert("grain", &TextureData { width: 1, height: 1, pixels: vec![9; 4], ..Default::default() }).unwrap();
    project.insert("matte", &Material::default()).unwrap();
    project.insert("also-matte", &Material::default()).unwrap();
    project.insert("wood", &Material { occlusion: "grain".into(), ..Default::default() }).unwrap();
    project.insert("glass", &Material { alpha_mode: AlphaMode::Blend, ..Default::default() }).unwrap();
    for (size, side) in sides.into_iter().enumerate() {
        let (mut last_mesh, mut last_skin) = (mesh(random, side), skin(random, 2 * side * side));
        for n in 0..3 {
            match random.below(4) {
                0 => {}
                // Another look on the same triangles.
                1 => last_mesh = MeshData { indices: last_mesh.indices, ..mesh(random, side) },
                _ => last_mesh = mesh(random, side),
            }
            if !random.one_in(3) {
                last_skin = skin(random, 2 * side * side);
            }
            project.insert(&format!("mesh{size}-{n}"), &last_mesh).unwrap();
            project.insert(&format!("skin{size}-{n}"), &last_skin).unwrap();
            if random.one_in(4) {
                project
                    .insert(&format!("mesh{size}-{n}"), &MeshMaterial(MATERIALS[1 + random.below(4)].into()))
                    .unwrap();
            }
        }
    }
}

/// The bits of all that shows of a corner.
type Corner = Vec<u32>;
/// Triangles by their positions, each list in drawing order. Blended ones are all in one list.
type Picture = BTreeMap<Vec<Corner>, Vec<[Corner; 3]>>;

fn bits(values: &[f32]) -> impl Iterator<Item = u32> {
    values.iter().map(|value| value.to_bits())
}

fn influences(skin: &SkinData, vertex: usize) -> Vec<u32> {
    let weighted = skin.joints[vertex].into_iter().zip(skin.weights[vertex]).filter(|(_, weight)| *weight > 0.0);
    let mut pairs: Vec<[u32; 2]> = weighted.map(|(joint, weight)| [joint.into(), weight.to_bits()]).collect();
    if pairs.is_empty() {
        pairs.push([skin.joints[vertex][0].into(), 0]);
    }
    pairs.sort();
    pairs.into_flattened()
}

fn draw(game: &Document, mesh_id: &str, skin: &str, material: &str) -> Picture {
    let mesh: MeshData = game.get(mesh_id).unwrap();
    let skin: Option<SkinData> = game.try_get(skin).unwrap();
    assert!(skin.as_ref().is_none_or(|skin| skin.joints.len() == mesh.positions.len()));
    let MeshMaterial(default) = game.try_get(mesh_id).unwrap().unwrap_or_default();
    let material = if material.is_empty() { &default } else { material };
    let material: Material = game.try_get(material).unwrap().unwrap_or_default();

    let corner = |vertex: u32| {
        let vertex = vertex as usize;
        let mut corner: Corner = bits(&mesh.positions[vertex]).collect();
        corner.extend(mesh.normals.iter().flat_map(|normals| bits(&normals[vertex])));
        corner.extend(mesh.uvs.iter().filter(|_| !material.occlusion.is_empty()).flat_map(|uvs| bits(&uvs[vertex])));
        corner.extend(match &mesh.colors {
            Some(VertexColors::Rgba(colors)) => bits(&colors[vertex]),
            _ => bits(&[1.0; 4]),
        });
        corner.extend(skin.iter().flat_map(|skin| influences(skin, vertex)));
        corner
    };
    let mut picture = Picture::new();
    for triangle in mesh.indices.as_chunks::<3>().0 {
        let corners = triangle.map(corner);
        let mut place: Vec<Corner> = corners.iter().map(|corner| corner[..3].to_vec()).collect();
        place.sort();
        if material.alpha_mode == AlphaMode::Blend {
            place.clear();
        }
        picture.entry(place).or_default().push(lowest_rotation(corners));
    }
    picture
}

fn collide(game: &Document, mesh: &str) -> Picture {
    let mesh: MeshData = game.get(mesh).unwrap();
    let corners = |triangle: &[u32; 3]| triangle.map(|vertex| bits(&mesh.positions[vertex as usize]).collect());
    let mut triangles: Vec<_> = mesh.indices.as_chunks().0.iter().map(corners).map(lowest_rotation).collect();
    triangles.sort();
    Picture::from([(Vec::new(), triangles)])
}

fn lowest_rotation(corners: [Corner; 3]) -> [Corner; 3] {
    (0..3).map(|turn| [0, 1, 2].map(|at| corners[(at + turn) % 3].clone())).min().unwrap()
}

/// What each entity shows, also with any material that the script names.
fn pictures(game: &Document, materials: &[String]) -> Vec<Picture> {
    let scenes: [Scene; 2] = [game.open_scene().unwrap(), game.prefab("spawned").unwrap()];
    let mut pictures = Vec::new();
    for entity in scenes.iter().flat_map(Scene::entities) {
        if let Some(MeshRenderer { mesh, material, skin, .. }) = entity.get().unwrap() {
            pictures
                .extend([&material].into_iter().chain(materials).map(|material| draw(game, &mesh, &skin, material)));
        }
        if let Some(Collider { shapes, .. }) = entity.get().unwrap() {
            pictures.push(collide(game, &shapes[0].parts[0].mesh));
        }
    }
    pictures
}

/// What the script can show by the names that it has, among the assets that are in both games.
fn check_named(before: &Document, after: &Document, [meshes, skins, _]: &[Vec<String>; 3], seed: u64) {
    let ids = |table| Vec::from_iter(after.records(table).map(|(id, _)| id.into_owned()));
    for mesh in ids(Table::Meshes) {
        let fitting = ids(Table::Skins).into_iter().filter(|skin| skin[4..5] == mesh[4..5]);
        for skin in fitting.chain([String::new()]).filter(|skin| meshes.contains(&mesh) || skins.contains(skin)) {
            for material in if meshes.contains(&mesh) { ids(Table::Materials) } else { vec!["none".into()] } {
                assert!(draw(before, &mesh, &skin, &material) == draw(after, &mesh, &skin, &material), "game {seed}");
            }
        }
    }
}

fn stored_bytes(game: &Document, asset: &AssetId) -> usize {
    game.record(asset).unwrap().members().filter_map(|(_, field)| field.as_bytes().map(|span| span.len())).sum()
}

#[test]
fn random_games_draw_the_same_triangles() {
    let (mut assets, mut smaller, mut smaller_skins, mut merged) = (0, 0, 0, 0);
    for seed in 0..GAMES {
        let (project, named) = random_game(&mut Random(seed));
        let merge: Arc<dyn Step> = Arc::new(MergeEqual::default());
        let shipped = ship(&project, |options| {
            options.keep.push(Pattern::new("prefabs:*"));
            options.float_meshes = seed % 4 == 0;
            options.steps = vec![merge.clone(), Arc::new(OptimizeMeshes::default()), merge];
        });
        let shipped = shipped.unwrap().value;
        let (after, effects) = (shipped.file, shipped.effects.unwrap());
        let before = effects.before;

        assert!(pictures(&before, &named[2]) == pictures(&after, &named[2]), "game {seed}");
        check_named(&before, &after, &named, seed);
        for id in named.iter().flatten() {
            assert!(after.find(id).is_ok(), "game {seed} lost {id}");
        }
        merged += effects.merged.len();
        for asset in after.assets().filter(|asset| matches!(asset.table, Table::Meshes | Table::Skins)) {
            let (old, new) = (stored_bytes(&before, &asset), stored_bytes(&after, &asset));
            assert!(new <= old, "{asset} of game {seed} grew");
            assets += 1;
            smaller += usize::from(new < old);
            smaller_skins += usize::from(new < old && asset.table == Table::Skins);
        }
    }
    println!("{assets} assets, {smaller} smaller, {smaller_skins} skins, {merged} merged");
    assert!(10 * smaller > 9 * assets && smaller_skins > 200 && merged > 50);
}
