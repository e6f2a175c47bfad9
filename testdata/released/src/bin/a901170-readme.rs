use awaken_assets::ProjectBundle;
use awaken_assets::core::{World, components::Transform};

fn main() -> awaken_assets::Result<()> {
    let mut project = ProjectBundle::open("game.awaken")?;      // any version from 1 to 15
    let mut world = World::load(&project.scene("Level 1")?)?;
    let coin = world.instantiate(&project.prefab("Coin")?, None)?;
    world.update(coin, |transform: &mut Transform| transform.position.y += 2.0)?;
    project.set_scene("Level 1", world.save())?;
    project.save("game.awaken")?;                               // atomic; untouched assets are copied as they are
    Ok(())
}
