//! Makes a project of a glTF model: `cargo run -p awaken-interop --features gltf --example model_to_project -- MODEL OUT`

use std::env;
use std::process::ExitCode;

use awaken_interop::assets::core::Context;
use awaken_interop::assets::{Result, files};
use awaken_interop::{Folder, gltf};

fn main() -> Result<ExitCode> {
    let [_, model, output] = &Vec::from_iter(env::args())[..] else {
        eprintln!("usage: model_to_project MODEL.glb OUT.awaken");
        return Ok(ExitCode::FAILURE);
    };
    let converted = gltf::to_project(&files::read(model)?, "Model", &Folder::of(model), &Context::default())?;
    converted.diagnostics.iter().for_each(|found| eprintln!("{}: {found}", found.severity));
    converted.value.assets().for_each(|asset| println!("{asset}"));
    converted.value.save(output)?;
    Ok(ExitCode::SUCCESS)
}
