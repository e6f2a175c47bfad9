fn main() -> Result<(), impl std::fmt::Debug> {
use awaken_assets::core::components::MeshRenderer;
use awaken_assets::core::World;
use awaken_assets::records::Material;
use awaken_assets::{ProjectBundle, decode_project, encode_project};

let mut world = World::new();
let ground = world.spawn("Ground", None)?;
world.insert(ground, &MeshRenderer { mesh: "plane".into(), material: "grass".into(), ..Default::default() })?;

let mut project = ProjectBundle::with_scene("Main", world.save());
project.insert("grass", &Material::default())?;
project.update("grass", |material: &mut Material| material.roughness = 0.5)?;

// `ProjectBundle::open` and `save` do the same with a file.
let reopened = decode_project(encode_project(&project)?)?;
assert_eq!(reopened.get::<Material>("grass")?.roughness, 0.5);
Ok::<(), awaken_assets::Error>(())
}
