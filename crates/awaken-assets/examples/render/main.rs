//! Draws a ship file at a given time into a PNG, in software.
//!
//! ```sh
//! cargo run --release -p awaken-assets --features webp --example render -- game.fg picture.png [SECONDS] [CLIP]
//! ```
//!
//! Each Animator plays its graph's first state, or CLIP. The view is the first camera's, or else of the whole scene.
//! This file is all that touches the game; the others are a rasteriser.

mod raster;
mod shade;
mod view;

use std::collections::HashMap;
use std::error::Error;
use std::process::ExitCode;

use awaken_assets::core::Entity;
use awaken_assets::records::AlphaMode;
use awaken_assets::stage::Stage;
use awaken_assets::{SceneFile, TextureData, image};

use crate::raster::Canvas;
use crate::shade::{Lamp, Surface};
use crate::view::View;

const WIDTH: usize = 960;
const HEIGHT: usize = 540;

fn main() -> ExitCode {
    let Err(error) = render() else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::FAILURE
}

fn render() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [game, picture, rest @ ..] = &args[..] else { return Err("give SHIP_FILE OUT.png [SECONDS] [CLIP]".into()) };
    let time: f64 = rest.first().map_or(Ok(0.0), |text| text.parse()).map_err(|_| "SECONDS is not a number")?;

    let game = SceneFile::open(game)?;
    let mut stage = Stage::new(&game);
    let mut warnings = stage.load(&game.open_scene().ok_or("the game has no scene to start with")?);
    warnings.extend(stage.animate(time));
    if let Some(clip) = rest.get(1) {
        for animator in stage.animators().map(|(entity, _)| entity).collect::<Vec<Entity>>() {
            let pose = stage.clip_pose(animator, clip, time)?;
            stage.set_pose(animator, &pose)?;
        }
    }
    for warning in warnings {
        eprintln!("{warning}");
    }

    let view = match stage.cameras().next() {
        Some(camera) => {
            let followed = camera.component.follow.and_then(|entity| stage.world_matrix(entity));
            View::of_camera(camera.component, &camera.matrix, followed)
        }
        None => View::around(stage.bounds().ok_or("the scene has nothing to draw")?),
    };
    let mut lamps: Vec<Lamp> = stage.lights().map(|light| Lamp::new(light.component, &light.matrix)).collect();
    if lamps.is_empty() {
        lamps.push(Lamp::sun());
    }

    // What blends goes last, and the farthest of it first.
    let mut draws = Vec::from_iter(stage.draws());
    draws.sort_by(|a, b| view.depth_of(b.matrix.translation()).total_cmp(&view.depth_of(a.matrix.translation())));
    draws.sort_by_key(|draw| draw.material.alpha_mode == AlphaMode::Blend);

    let mut canvas = Canvas::new(WIDTH, HEIGHT, view);
    let mut textures = HashMap::new();
    for draw in &draws {
        let material = draw.material;
        for id in [&material.albedo, &material.normal, &material.occlusion, &material.emissive_map] {
            if !textures.contains_key(id) {
                textures.insert(id, game.try_get::<TextureData>(id)?.filter(|texture| texture.format.is_none()));
            }
        }
        let surface = Surface {
            material,
            albedo: textures[&material.albedo].as_ref(),
            normal_map: textures[&material.normal].as_ref(),
            occlusion: textures[&material.occlusion].as_ref(),
            emissive_map: textures[&material.emissive_map].as_ref(),
            lamps: &lamps,
        };
        canvas.draw(&draw.posed_mesh(), &draw.matrix, &surface);
    }
    std::fs::write(picture, image::encode_png(WIDTH as u32, HEIGHT as u32, &canvas.to_rgba())?)?;
    println!("drew {} meshes into {picture}", draws.len());
    Ok(())
}
