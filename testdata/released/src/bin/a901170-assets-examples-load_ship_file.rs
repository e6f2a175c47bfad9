//! Loads an exported game as an app that plays it would: the first scene, then meshes, pixels and clips.
//!
//! ```sh
//! cargo run -p awaken-assets --features webp --example load_ship_file -- scene.awaken.json
//! ```

use awaken_assets::core::components::MeshRenderer;
use awaken_assets::{ClipData, MeshData, Result, SceneFile, TextureData};

const DEMO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../testdata/ship/demo-v1.json");

fn main() -> Result<()> {
    let game = SceneFile::open(std::env::args_os().nth(1).unwrap_or(DEMO.into()))?;
    let scene = game.open_scene().unwrap_or_default();
    println!("{} starts with {} entities", game.title(), scene.entity_count());

    for entity in scene.entities() {
        if let Some(renderer) = entity.get::<MeshRenderer>()? {
            println!("entity {} draws {}", entity.name(), renderer.mesh);
        }
    }
    for mesh in game.iter::<MeshData>() {
        let (id, mesh) = mesh?;
        println!("mesh {id}: {} vertices, {} triangles", mesh.positions.len(), mesh.indices.len() / 3);
    }
    for texture in game.iter::<TextureData>() {
        let (id, texture) = texture?;
        println!("texture {id}: {} x {}, {} bytes of pixels", texture.width, texture.height, texture.pixels.len());
    }
    for clip in game.iter::<ClipData>() {
        let (id, clip) = clip?;
        println!("clip {id}: {} s, {} channels", clip.duration, clip.channels.len());
    }
    Ok(())
}
