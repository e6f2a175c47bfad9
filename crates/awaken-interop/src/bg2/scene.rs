//! The `.vitscnj` scene: a tree of nodes that carry components.
//!
//! The file nests as deep as its tree does, so the JSON depth limit bounds every recursion here.

use awaken_assets::core::json::{self, Kind};
use awaken_assets::core::{Context, Error, Field, Json, JsonRef, Limits, Outcome, Result, codes};

use super::{AnyComponent, Component, Loader, Pending, Registry, SceneData, Writer, dialect};

const FILE_TYPE: &str = "vwgl::scene";
/// A deeper file is written on one line, since its indentation would be many times its content.
const MAX_INDENT_DEPTH: usize = 48;

/// A `.vitscnj` file. Whatever it holds that has no field here is kept.
#[derive(Debug)]
pub struct Scene {
    /// The nodes at the top.
    pub nodes: Vec<Node>,
    /// The document without its nodes.
    pub(super) header: SceneData,
}

/// One node of a [`Scene`].
#[derive(Debug)]
pub struct Node {
    /// Its name, which need not be unique.
    pub name: String,
    /// Whether it, and all under it, takes part.
    pub enabled: bool,
    /// Whether it never moves.
    pub steady: bool,
    /// The nodes under it.
    pub children: Vec<Node>,
    /// What it carries, known or not, in order.
    pub components: Vec<AnyComponent>,
    /// The fields that have none of their own above.
    pub(super) rest: SceneData,
}

impl Scene {
    /// A scene of version 2.0.0 with these nodes.
    pub fn new(nodes: Vec<Node>) -> Scene {
        let mut header = SceneData::new();
        header.put("fileType", FILE_TYPE);
        header.put("version", Json::object([("major", 2.into()), ("minor", 0.into()), ("rev", 0.into())]));
        Scene { nodes, header }
    }

    /// Reads a scene, and restores each component whose type is in `registry`.
    pub async fn load(
        file: &[u8],
        registry: &Registry,
        loader: &dyn Loader,
        context: &Context,
    ) -> Result<Outcome<Scene>> {
        let Outcome { value: document, diagnostics } = dialect::parse_json(file, &context.limits)?;
        let mut scene = Scene::from_json(&document, file)?;
        let restored = restore_all(&mut scene.nodes, registry, loader).await;
        restored.map_err(|error| match error.diagnostic().file {
            Some(_) => error,
            None => json::locate_error(file, error.at("/scene")),
        })?;
        Ok(Outcome::new(scene, diagnostics))
    }

    /// The text of the file. Components hand their own files to `writer`.
    pub async fn save(&self, writer: &mut dyn Writer) -> Result<String> {
        let mut document = self.header.clone();
        document.put("scene", save_all(&self.nodes, writer, 1).await.map_err(|error| within(error, "/scene".into()))?);
        let document = document.as_json().view();
        Ok(if document.nests_deeper_than(MAX_INDENT_DEPTH) {
            format!("{}\n", document.to_text())
        } else {
            document.to_pretty()
        })
    }

    /// Every node, each just before those under it.
    pub fn iter(&self) -> impl Iterator<Item = &Node> {
        let mut waiting: Vec<&Node> = self.nodes.iter().rev().collect();
        std::iter::from_fn(move || {
            let node = waiting.pop()?;
            waiting.extend(node.children.iter().rev());
            Some(node)
        })
    }

    /// Reads the tree, and leaves every component as data.
    pub(super) fn from_json(document: &Json, file: &[u8]) -> Result<Scene> {
        if document.get("scene").is_none_or(|nodes| nodes.kind() != Kind::Array) {
            let message = "this is no bg2 scene, since it has no list `scene`";
            return Err(Error::new(codes::WRONG_KIND, message).with_remedy("name a .vitscnj file"));
        }
        let mut header = SceneData::read(document.view())?;
        let nodes = take_nodes(&mut header, "scene").map_err(|error| json::locate_error(file, error))?;
        Ok(Scene { nodes, header })
    }
}

impl Node {
    /// An enabled node with nothing on it or under it.
    pub fn new(name: impl Into<String>) -> Node {
        Node {
            name: name.into(),
            enabled: true,
            steady: false,
            children: Vec::new(),
            components: Vec::new(),
            rest: SceneData::new(),
        }
    }

    /// Its component of this type. Of several, the last counts.
    pub fn get<C: Component>(&self) -> Option<&C> {
        self.components.iter().rev().find_map(AnyComponent::get)
    }

    /// Its component of this type, for changing.
    pub fn get_mut<C: Component>(&mut self) -> Option<&mut C> {
        self.components.iter_mut().rev().find_map(AnyComponent::get_mut)
    }

    fn read(mut data: SceneData) -> Result<Node> {
        let components: Vec<SceneData> = data.get("components")?.unwrap_or_default();
        let mut node = Node {
            enabled: data.get("enabled")?.unwrap_or(true),
            steady: data.get("steady")?.unwrap_or(false),
            children: take_nodes(&mut data, "children")?,
            components: components.into_iter().map(dialect::normalize).map(AnyComponent::from).collect(),
            ..Node::new(data.get::<String>("name")?.unwrap_or_default())
        };
        for key in ["name", "enabled", "steady", "components"] {
            data.remove(key);
        }
        if data.type_name() == "Node" {
            data.remove("type");
        }
        node.rest = data;
        Ok(node)
    }

    async fn restore(&mut self, registry: &Registry, loader: &dyn Loader) -> Result<()> {
        for (index, component) in self.components.iter_mut().enumerate() {
            component.restore(registry, loader).await.map_err(|error| within(error, format!("/components/{index}")))?;
        }
        restore_all(&mut self.children, registry, loader).await.map_err(|error| within(error, "/children".into()))
    }

    /// Writes all six keys, because bg2 1.4 has a default for none.
    async fn save(&self, writer: &mut dyn Writer, level: usize) -> Result<Json> {
        let mut data = SceneData::of_type("Node");
        data.put("name", self.name.as_str());
        data.put("enabled", self.enabled);
        data.put("steady", self.steady);
        let children = save_all(&self.children, writer, level + 1).await;
        data.put("children", children.map_err(|error| within(error, "/children".into()))?);
        let mut components = Vec::with_capacity(self.components.len());
        for (index, component) in self.components.iter().enumerate() {
            let serialized = component.serialized(writer).await;
            components.push(serialized.map_err(|error| within(error, format!("/components/{index}")))?);
        }
        data.set("components", &components)?;
        for (key, value) in self.rest.as_json().members() {
            data.put(&key, value);
        }
        data.to_json()
    }
}

/// Whether a file is a bg2 scene.
pub fn is_scene(file: &[u8]) -> bool {
    // The test for the type's name spares other JSON a copy and a parse.
    json::decode_text(file).is_ok_and(|text| text.contains(FILE_TYPE))
        && dialect::parse_json(file, &Limits::default()).is_ok_and(|parsed| has_keys(parsed.value.view()))
}

/// Whether a parsed JSON file says that it is a bg2 scene.
pub fn has_keys(document: JsonRef<'_>) -> bool {
    document.get("fileType").and_then(JsonRef::as_str).is_some_and(|name| name == FILE_TYPE)
}

/// Places an error in the scene, unless it lies in another file.
fn within(error: Error, pointer: String) -> Error {
    if error.diagnostic().file.is_some() { error } else { error.at(pointer) }
}

fn take_nodes(data: &mut SceneData, key: &str) -> Result<Vec<Node>> {
    let nodes: Vec<SceneData> = data.get(key)?.unwrap_or_default();
    data.remove(key);
    let read = |(index, node)| Node::read(node).map_err(|error| error.at(format_args!("/{key}/{index}")));
    nodes.into_iter().enumerate().map(read).collect()
}

fn restore_all<'a>(nodes: &'a mut [Node], registry: &'a Registry, loader: &'a dyn Loader) -> Pending<'a, ()> {
    Box::pin(async move {
        for (index, node) in nodes.iter_mut().enumerate() {
            node.restore(registry, loader).await.map_err(|error| within(error, format!("/{index}")))?;
        }
        Ok(())
    })
}

fn save_all<'a>(nodes: &'a [Node], writer: &'a mut dyn Writer, level: usize) -> Pending<'a, Vec<Json>> {
    Box::pin(async move {
        let limit = Limits::default().json_depth;
        if 2 * level + 2 > limit && !nodes.is_empty() {
            let message = format!("nodes nest {level} deep, too deep to read back");
            return Err(Error::new(codes::LIMIT, message).with_remedy("flatten them"));
        }
        let mut saved = Vec::with_capacity(nodes.len());
        for (index, node) in nodes.iter().enumerate() {
            saved.push(node.save(writer, level).await.map_err(|error| within(error, format!("/{index}")))?);
        }
        Ok(saved)
    })
}
