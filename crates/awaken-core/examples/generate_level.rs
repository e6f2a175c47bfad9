//! Generates a spiral of platforms, each with a coin, and prints it as a scene file.
//!
//! `cargo run -p awaken-core --example generate_level > spiral.json`

#![expect(clippy::disallowed_methods, reason = "the last bit of a float does not matter here")]

use awaken_core::components::{Collider, ColliderShape, MeshRenderer, Transform};
use awaken_core::{Result, Scene, Vec3, World, define_component};

define_component! {
    /// Something that the player collects.
    struct Pickup {
        /// What it adds to the score.
        points: u32 = 1,
    }
}

fn drawn(mesh: &str) -> MeshRenderer {
    MeshRenderer { mesh: mesh.into(), ..Default::default() }
}

fn platform_prefab() -> Result<Scene> {
    let mut prefab = World::new();
    let platform = prefab.spawn("Platform", None)?;
    prefab.insert(platform, &Transform::default())?;
    prefab.insert(platform, &drawn("cube"))?;
    prefab.insert(platform, &Collider { shapes: vec![ColliderShape::default()], ..Default::default() })?;

    let coin = prefab.spawn("Coin", Some(platform))?;
    prefab.insert(
        coin,
        &Transform { position: Vec3::new(0.0, 1.0, 0.0), scale: Vec3::splat(0.3), ..Default::default() },
    )?;
    prefab.insert(coin, &drawn("sphere"))?;
    prefab.insert(coin, &Pickup::default())?;
    Ok(prefab.save())
}

fn main() -> Result<()> {
    let prefab = platform_prefab()?;
    let mut level = World::new();
    let spiral = level.spawn("Spiral", None)?;
    for step in 0..12 {
        let (sine, cosine) = (f64::from(step) * 0.6).sin_cos();
        let platform = level.instantiate(&prefab, Some(spiral))?;
        level.update(platform, |at: &mut Transform| {
            at.position = Vec3::new(4.0 * cosine, f64::from(step) / 2.0, 4.0 * sine)
        })?;
        level.update(level.children(platform)[0], |pickup: &mut Pickup| pickup.points += step)?;
    }
    print!("{}", level.save().encode());
    Ok(())
}
