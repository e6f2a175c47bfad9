fn main() -> Result<(), impl std::fmt::Debug> {
use awaken_interop::MemoryFiles;
use awaken_interop::assets::core::Context;
use awaken_interop::bg2::{AnyComponent, Light, Node, Registry, Scene, block_on};

let mut sun = Node::new("Sun");
sun.components.push(AnyComponent::new(Light::default()));
let mut files = MemoryFiles::default();
let text = block_on(Scene::new(vec![sun]).save(&mut files))?;

let scene = block_on(Scene::load(text.as_bytes(), &Registry::default(), &files, &Context::default()))?.value;
assert_eq!(scene.nodes[0].get::<Light>().map(|light| light.spot_cutoff), Some(20.0));
Ok::<(), awaken_interop::assets::core::Error>(())
}
