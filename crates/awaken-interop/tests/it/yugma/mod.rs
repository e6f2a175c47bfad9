//! Yugma scenes.

mod convert;
mod document;
mod models;

use awaken_interop::assets::core::components::MeshRenderer;
use awaken_interop::assets::core::{Code, Context, Diagnostic, Outcome, World};
use awaken_interop::assets::{MeshData, ProjectBundle, decode_project, encode_project};
use awaken_interop::yugma::{self, Document};
use awaken_interop::{ExportOptions, MemoryFiles};
use glam::DVec3;

/// Every primitive, a child that can hang from its parent and one that cannot, and things that we do not know.
const YARD: &str = r##"{"objects":{
"wall":{"id":"wall","name":"Wall","type":"box","visible":true,"tags":["stone"],"parentId":null,
  "transform":{"position":[0,1.50,-3],"rotation":[0,0,0],"scale":[8,3,0.2]},
  "material":{"color":"#808080","roughness":0.8,"opacity":0.3,"emissive":"#F80","emissiveIntensity":2,"sheen":1},
  "geometry":{},"relationships":{"parentOf":["sign"],"nextTo":["lawn"]},"glow":9007199254740993},
"sign":{"id":"sign","type":"plane","parentId":"wall","transform":{"position":[1,2,-2.8],"rotation":[0,0,30]}},
"lawn":{"id":"lawn","type":"plane","transform":{"rotation":[-90,0,0]},"geometry":{"width":8,"height":6},
  "semanticRole":"floor","relationships":{"supports":["post","ball"]},"userData":{"b":1e+21,"a":"\ud83d"}},
"post":{"id":"post","type":"cylinder","transform":{"position":[2,1,0],"rotation":[0,390,0],"scale":[2,2,2]},
  "geometry":{"radiusTop":0.1,"radiusBottom":0.2}},
"lamp":{"id":"lamp","type":"cone","parentId":"post","transform":{"position":[2,3,0],"rotation":[90,90,0]},
  "geometry":{"radius":0.5,"cylinderHeight":2}},
"ball":{"id":"ball","type":"sphere","visible":false,"geometry":{"widthSegments":8,"heightSegments":4}},
"ring":{"id":"ring","type":"torus","parentId":"ball","geometry":{"torusSegments":4}},
"pill":{"id":"pill","type":"capsule"},
"d4":{"id":"d4","type":"tetrahedron","transform":{"scale":[1,-1,1]}},
"d12":{"id":"d12","type":"dodecahedron"},
"crate":{"id":"crate","type":"box","geometry":{"width":1}}},
"objectOrder":["wall","sign","lawn","post","lamp","ball","ring","pill","d4","d12","crate"],
"environment":{"hdriPreset":"dawn","wind":[3,4]},"camera":{}}"##;

fn decode(text: &str) -> Document {
    Document::decode(text.as_bytes(), &Context::default()).unwrap().value
}

fn places(found: &[Diagnostic]) -> Vec<(Code, &str)> {
    found.iter().map(|found| (found.code, found.pointer.as_str())).collect()
}

fn import(text: &str, files: &MemoryFiles) -> Outcome<ProjectBundle> {
    yugma::to_project(text.as_bytes(), "main", files, &Context::default()).unwrap()
}

fn export(project: &ProjectBundle) -> Outcome<(Document, MemoryFiles)> {
    Document::from_project(project, &ExportOptions::default(), &Context::default()).unwrap()
}

fn saved(project: &ProjectBundle) -> ProjectBundle {
    decode_project(encode_project(project).unwrap()).unwrap()
}

fn edit(project: &mut ProjectBundle, change: impl FnOnce(&mut World)) {
    let mut world = World::load(&project.scene("main").unwrap()).unwrap();
    change(&mut world);
    project.set_scene("main", world.save()).unwrap();
}

/// The world bounds of the mesh of the entity with this name or, if it has none, of its last child's.
fn bounds(project: &ProjectBundle, name: &str) -> (DVec3, DVec3) {
    let world = World::load(&project.open_scene().unwrap()).unwrap();
    let mut line = std::iter::successors(world.find(name), |&entity| world.children(entity).last().copied());
    let (entity, renderer) = line.find_map(|it| Some((it, world.get::<MeshRenderer>(it).unwrap()?))).unwrap();
    let matrix = world.world_transform(entity).unwrap();
    let mesh = project.get::<MeshData>(&renderer.mesh).unwrap();
    let points =
        mesh.positions.iter().map(|point| matrix.transform_point(point.map(f64::from).into()).to_array().into());
    points.fold((DVec3::MAX, DVec3::MIN), |(least, most), point| (least.min(point), most.max(point)))
}
