fn main() -> Result<(), impl std::fmt::Debug> {
use awaken_assets::graph::ReferenceGraph;
use awaken_assets::records::Material;
use awaken_assets::{ProjectBundle, core::Context};

let mut project = ProjectBundle::new();
project.insert("oak", &Material { albedo: "wood".into(), ..Material::default() })?;

let graph = ReferenceGraph::of(&project, &Context::default());
let missing: Vec<String> = graph.missing().map(ToString::to_string).collect();
assert_eq!(missing, ["materials:oak, albedo needs textures:wood"]);
Ok::<(), awaken_assets::Error>(())
}
