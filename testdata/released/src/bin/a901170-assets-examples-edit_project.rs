//! Opens a project of any version, makes its materials duller, and saves the result.
//!
//! `cargo run -p awaken-assets --example edit_project -- testdata/projects/demo-v07.awaken dull.awaken`

use awaken_assets::records::Material;
use awaken_assets::{MeshData, ProjectBundle};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, input, output] = &std::env::args().collect::<Vec<_>>()[..] else { return Err("give IN and OUT".into()) };
    let mut project = ProjectBundle::open(input)?;
    for mesh in project.iter::<MeshData>() {
        let (id, mesh) = mesh?;
        println!("{id}: {} triangles", mesh.indices.len() / 3);
    }
    for (id, material) in project.iter::<Material>().collect::<Result<Vec<_>, _>>()? {
        project.insert(&id, &Material { roughness: material.roughness.max(0.8), ..material })?;
    }
    project.save(output)?;
    Ok(())
}
