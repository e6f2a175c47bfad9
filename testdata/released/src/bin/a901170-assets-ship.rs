fn main() -> Result<(), impl std::fmt::Debug> {
use awaken_assets::ship::{SceneFile, ShipFormat, ShipOptions, bundle_to_scene_file};
use awaken_assets::{ProjectBundle, core::Context, core::Scene};

let project = ProjectBundle::with_scene("Main", Scene::default());
let shipped = bundle_to_scene_file(&project, &ShipOptions::default())?.value;
let bytes = shipped.file.encode(ShipFormat::Gzip)?;

let file = SceneFile::decode(bytes, &Context::default())?.value;
assert_eq!(file.entry().as_deref(), Some("Main"));
Ok::<(), awaken_assets::Error>(())
}
