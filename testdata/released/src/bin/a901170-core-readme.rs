fn main() -> Result<(), impl std::fmt::Debug> {
use awaken_core::components::{Camera, Transform};
use awaken_core::{Context, Scene, World};

// A version 1 scene, with a component that this crate has never heard of.
let file = br#"{"entities": [
    {"id": 7, "name": "Player", "parent": null, "components": {"Transform": {}, "Mana": {"left": 1.50}}}
]}"#;
let scene = Scene::decode(file, &Context::default())?.value;

let mut world = World::load(&scene)?;
let player = world.find("Player").expect("the scene has a player");
world.update(player, |transform: &mut Transform| transform.position.y += 2.0)?;
let camera = world.spawn("Camera", None)?;
world.insert(camera, &Camera { follow: Some(player), ..Default::default() })?;

let saved = world.save();
assert_eq!(saved.version(), Some(4));
assert!(saved.encode().contains(r#""Mana": { "left": 1.50 }"#));
assert!(saved.encode().contains(r#""follow": 0"#));
Ok::<(), awaken_core::Error>(())
}
