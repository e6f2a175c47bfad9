//! bg2's protocol, scenes and models, on files that the tests make.

mod convert;
mod lights;
mod model;
mod protocol;
mod scene;

use awaken_interop::assets::core::{Context, Field, Json, Outcome, Result};
use awaken_interop::bg2::{Loader, Model, Registry, Scene, SceneData, block_on};

const LIGHT: &str = r#"{"type":"Light","lightType":"kTypeSpot","ambient":[0.1,0.1,0.1,1],"diffuse":[1,0.5,0.25,1],
    "specular":[1,1,1,1],"intensity":2,"spotCutoff":40,"spotExponent":10,"shadowStrength":0,
    "projection":[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1],"castShadows":false,"shadowBias":0.5,"cutoffDistance":12}"#;
const RED: &str = r#"[{"name":" red","class":"PBRMaterial","diffuse":[1,0,0,1],"fresnel":[1,1,1,1.0]}]"#;

fn json(text: &str) -> Json {
    text.parse().unwrap()
}

fn data(text: &str) -> SceneData {
    SceneData::read(json(text).view()).unwrap()
}

fn node(name: &str, components: &[&str], children: &[String]) -> String {
    let components = components.join(",");
    let children = children.join(",");
    format!(
        r#"{{"type":"Node","name":"{name}","enabled":true,"steady":false,"children":[{children}],"components":[{components}]}}"#
    )
}

fn scene_file(nodes: &[String]) -> String {
    format!(r#"{{"fileType":"vwgl::scene","version":{{"major":2,"minor":0,"rev":0}},"scene":[{}]}}"#, nodes.join(","))
}

fn load(text: &str, loader: &dyn Loader) -> Result<Scene> {
    block_on(Scene::load(text.as_bytes(), &Registry::default(), loader, &Context::default())).map(|scene| scene.value)
}

fn decode(file: &[u8]) -> Result<Outcome<Model>> {
    Model::decode(file, &Context::default())
}

fn block(tag: &str, count: usize, payload: impl IntoIterator<Item = u8>) -> Vec<u8> {
    tag.bytes().chain((count as u32).to_be_bytes()).chain(payload).collect()
}

fn text(tag: &str, text: &str) -> Vec<u8> {
    block(tag, text.len(), text.bytes())
}

fn floats(tag: &str, values: &[f32]) -> Vec<u8> {
    block(tag, values.len(), values.iter().flat_map(|value| value.to_be_bytes()))
}

/// A unit square at z = 0, whose triangles share two vertices.
fn square(name: &str, material: &str) -> Vec<u8> {
    let blocks = [
        b"plst".to_vec(),
        text("pnam", name),
        text("mnam", material),
        floats("varr", &[0., 0., 0., 1., 0., 0., 1., 1., 0., 0., 1., 0.]),
        floats("narr", &[0., 0., 1.].repeat(4)),
        floats("t0ar", &[0., 0., 1., 0., 1., 1., 0., 1.]),
        block("indx", 6, [0_u32, 1, 2, 0, 2, 3].into_iter().flat_map(u32::to_be_bytes)),
    ];
    blocks.concat()
}

/// A model put together by hand, so that the reader is not tested against the writer.
fn model_file(materials: &str, lists: &[Vec<u8>]) -> Vec<u8> {
    let head = [vec![0, 1, 2, 0], block("hedr", lists.len(), []), text("mtrl", materials), text("join", "{}")];
    [head.concat(), lists.concat(), b"endf".to_vec(), text("cmps", "[]")].concat()
}

fn red_square() -> Vec<u8> {
    model_file(RED, &[square("café", " red")])
}

fn replaced(file: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let start = offset_of(file, old);
    [&file[..start], new, &file[start + old.len()..]].concat()
}

fn offset_of(file: &[u8], part: &[u8]) -> usize {
    file.windows(part.len()).position(|window| window == part).unwrap()
}
