//! Models as an artist would export them, made to order.

#![expect(clippy::disallowed_methods, reason = "the last bit of a float does not matter here")]

use awaken_assets::core::Limits;
use awaken_assets::info::TextureInfo;
use awaken_assets::{Asset, TextureData};
use serde_json::{Value, json};

use crate::common::Sandbox;

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    /// The file has what comes before any `#`.
    pub(super) name: String,
    pub(super) parent: Option<String>,
    pub(super) at: [f64; 3],
    /// Quarter turns about y.
    pub(super) turns: u8,
    /// The size of each of its triangles, which are a primitive each.
    pub(super) triangles: Vec<f32>,
    /// Its scale is 2 to this power.
    pub(super) zoom: i32,
    pub(super) is_bone: bool,
    /// The bone that its triangles follow.
    pub(super) follows: Option<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Model {
    pub(super) nodes: Vec<Node>,
    pub(super) paint: [u8; 3],
    pub(super) roughness: f64,
    /// Each with the bone that it lifts.
    pub(super) clips: Vec<(&'static str, &'static str)>,
}

impl Model {
    pub(super) fn new() -> Model {
        Model { nodes: Vec::new(), paint: [200, 0, 0], roughness: 0.5, clips: Vec::new() }
    }

    /// A body with a lid.
    pub(super) fn chest() -> Model {
        Model::new().part("Chest", "", [0.0; 3], 1.0).part("Lid", "Chest", [0.0, 1.0, 0.0], 2.0)
    }

    /// A body that follows its hand, and a clip that lifts the hand.
    pub(super) fn hero() -> Model {
        let mut hero = Model::new().group("Armature", "", [0.0; 3]).part("Body", "Armature", [0.0; 3], 1.0);
        hero = hero.bone("Hips", "Armature", [0.0, 1.0, 0.0]).bone("Foot", "Hips", [0.0, -1.0, 0.0]);
        hero = hero.bone("Hand", "Hips", [1.0, 0.0, 0.0]);
        hero.node("Body").follows = Some("Hand".into());
        hero.clips.push(("Wave", "Hand"));
        hero
    }

    pub(super) fn group(mut self, name: &str, parent: &str, at: [f64; 3]) -> Model {
        let parent = (!parent.is_empty()).then(|| parent.to_owned());
        self.nodes.push(Node { name: name.into(), parent, at, ..Node::default() });
        self
    }

    pub(super) fn part(self, name: &str, parent: &str, at: [f64; 3], size: f32) -> Model {
        self.group(name, parent, at).with(name, |node| node.triangles = vec![size])
    }

    pub(super) fn bone(self, name: &str, parent: &str, at: [f64; 3]) -> Model {
        self.group(name, parent, at).with(name, |node| node.is_bone = true)
    }

    /// Moves a node to the front, so that the others get new numbers.
    pub(super) fn first(mut self, name: &str) -> Model {
        self.nodes.sort_by_key(|node| node.name != name);
        self
    }

    pub(super) fn painted(self, paint: [u8; 3]) -> Model {
        Model { paint, ..self }
    }

    pub(super) fn with(mut self, name: &str, change: impl FnOnce(&mut Node)) -> Model {
        change(self.node(name));
        self
    }

    /// Its children go to its parent.
    pub(super) fn without(mut self, name: &str) -> Model {
        let parent = self.node(name).parent.clone();
        self.nodes.retain(|node| node.name != name);
        for child in self.nodes.iter_mut().filter(|node| node.parent.as_deref() == Some(name)) {
            child.parent.clone_from(&parent);
        }
        self
    }

    pub(super) fn renamed(mut self, old: &str, new: &str) -> Model {
        for node in &mut self.nodes {
            let names = [&mut node.name].into_iter().chain(&mut node.parent).chain(&mut node.follows);
            for name in names.filter(|name| *name == old) {
                *name = new.into();
            }
        }
        self
    }

    pub(super) fn node(&mut self, name: &str) -> &mut Node {
        self.nodes.iter_mut().find(|node| node.name == name).unwrap()
    }

    /// Writes `PATH.gltf` and `PATH.bin`, and `paint.png` beside them.
    pub(super) fn export(&self, sandbox: &Sandbox, path: &str) {
        let (folder, name) = path.rsplit_once('/').unwrap();
        let index = |name: &str| self.nodes.iter().position(|node| node.name == name).unwrap();
        let bones: Vec<usize> = (0..self.nodes.len()).filter(|&node| self.nodes[node].is_bone).collect();
        let mut data = Data::default();
        let mut nodes = Vec::new();
        let mut meshes = Vec::new();
        for node in &self.nodes {
            let half = f64::from(node.turns) * std::f64::consts::FRAC_PI_4;
            let children: Vec<usize> =
                (0..self.nodes.len()).filter(|&it| self.nodes[it].parent.as_ref() == Some(&node.name)).collect();
            let rotation = [0.0, half.sin(), 0.0, half.cos()];
            let mut json = json!({"name": node.name.split('#').next(), "translation": node.at, "rotation": rotation, "children": children});
            json["scale"] = json!(vec![2_f64.powi(node.zoom); 3]);
            let mut primitives = Vec::new();
            for &size in &node.triangles {
                let mut attributes = json!({
                    "POSITION": data.floats("VEC3", 3, &[0.0, 0.0, 0.0, size, 0.0, 0.0, 0.0, size, 0.0]),
                    "TEXCOORD_0": data.floats("VEC2", 3, &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0]),
                });
                if let Some(bone) = &node.follows {
                    let joint = bones.iter().position(|&it| it == index(bone)).unwrap() as u8;
                    attributes["JOINTS_0"] = data.add("VEC4", 3, 5121, &[joint, 0, 0, 0].repeat(3)).into();
                    attributes["WEIGHTS_0"] = data.floats("VEC4", 3, &[1.0, 0.0, 0.0, 0.0].repeat(3)).into();
                    json["skin"] = 0.into();
                }
                primitives.push(json!({"attributes": attributes, "material": 0}));
            }
            if !primitives.is_empty() {
                json["mesh"] = meshes.len().into();
                meshes.push(json!({"primitives": primitives}));
            }
            nodes.push(json);
        }
        let mut animations = Vec::new();
        for (name, bone) in &self.clips {
            let input = data.floats("SCALAR", 2, &[0.0, 1.0]);
            let output = data.floats("VEC3", 2, &[0.0, 0.0, 0.0, 0.0, 5.0, 0.0]);
            let channel = json!({"sampler": 0, "target": {"node": index(bone), "path": "translation"}});
            animations
                .push(json!({"name": name, "samplers": [{"input": input, "output": output}], "channels": [channel]}));
        }
        let roots: Vec<usize> = (0..self.nodes.len()).filter(|&node| self.nodes[node].parent.is_none()).collect();
        let pbr = json!({"baseColorTexture": {"index": 0}, "roughnessFactor": self.roughness});
        let mut gltf = json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": roots}], "nodes": nodes, "meshes": meshes,
            "materials": [{"name": "Wood", "pbrMetallicRoughness": pbr}], "animations": animations,
            "textures": [{"source": 0}], "images": [{"uri": "paint.png"}],
            "accessors": data.accessors, "bufferViews": data.views,
            "buffers": [{"uri": format!("{name}.bin"), "byteLength": data.bytes.len()}],
        });
        if !bones.is_empty() {
            gltf["skins"] = json!([{"joints": bones}]);
        }
        sandbox.write(&format!("{path}.gltf"), gltf.to_string());
        sandbox.write(&format!("{path}.bin"), data.bytes);
        sandbox.write(&format!("{folder}/paint.png"), png(self.paint));
    }
}

fn png([red, green, blue]: [u8; 3]) -> Vec<u8> {
    let texture = TextureData { width: 1, height: 1, pixels: vec![red, green, blue, 255], ..Default::default() };
    let record = texture.encode(None, &Limits::default()).unwrap().value;
    TextureInfo::new(record.view()).data().unwrap().to_vec()
}

#[derive(Default)]
struct Data {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Data {
    fn floats(&mut self, kind: &str, count: usize, numbers: &[f32]) -> usize {
        self.add(kind, count, 5126, &Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes())))
    }

    fn add(&mut self, kind: &str, count: usize, component: u32, bytes: &[u8]) -> usize {
        let view = self.views.len();
        self.views.push(json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()}));
        self.accessors.push(json!({"bufferView": view, "type": kind, "count": count, "componentType": component}));
        self.bytes.extend(bytes);
        view
    }
}
