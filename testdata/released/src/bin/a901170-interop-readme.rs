fn main() -> Result<(), impl std::fmt::Debug> {
use awaken_interop::assets::ProjectBundle;
use awaken_interop::assets::core::components::MeshRenderer;
use awaken_interop::assets::core::{Context, World};
use awaken_interop::{ExportOptions, MemoryFiles, gltf};

let mut world = World::new();
let entity = world.spawn("Crate", None)?;
world.insert(entity, &MeshRenderer { mesh: "cube".into(), ..Default::default() })?;
let project = ProjectBundle::with_scene("Yard", world.save());

// Out, as the bytes of a .glb. The diagnostics name whatever was left out.
let context = Context::default();
let exported = gltf::from_project(&project, &ExportOptions::default(), &context)?;
assert!(exported.diagnostics.is_empty());

// And in again. For a file on disk, `Folder::of(path)` finds the files that it names.
let back = gltf::to_project(&exported.value.main, "Yard", &MemoryFiles::default(), &context)?.value;
assert!(World::load(&back.scene("Yard")?)?.find("Crate").is_some());
Ok::<(), awaken_interop::assets::Error>(())
}
