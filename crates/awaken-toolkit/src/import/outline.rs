//! Whether two files hold one model, although their precision and their ids differ.

use awaken_assets::core::Bounds;
use awaken_assets::info::{MeshInfo, TextureInfo};
use awaken_assets::records::Material;
use awaken_assets::{ProjectBundle, Table};

use crate::describe::Extent;

/// As a share of the model's size. Draco's default rounds a position by about a thousandth of that at most.
const MAX_BOUNDS_ERROR: f64 = 0.005;

/// When in doubt they are two models, which loses nothing.
pub(super) fn is_same_model(a: &ProjectBundle, b: &ProjectBundle) -> bool {
    Outline::of(a) == Outline::of(b)
        && match (bounds(a), bounds(b)) {
            (Some(a), Some(b)) => is_near(&a, &b),
            (a, b) => a == b,
        }
}

/// What every form of a model has exactly alike.
#[derive(PartialEq)]
struct Outline<'a> {
    asset_counts: Vec<usize>,
    entity_names: Vec<String>,
    triangle_counts: Vec<Option<usize>>,
    materials: Vec<Material>,
    images: Vec<Option<&'a [u8]>>,
}

impl Outline<'_> {
    fn of(model: &ProjectBundle) -> Outline<'_> {
        let mut entity_names = Vec::new();
        for (_, scene) in model.all_scenes() {
            entity_names.extend(scene.entities().map(|entity| entity.name().into_owned()));
        }
        let mut images = Vec::new();
        for (_, texture) in model.records(Table::Textures) {
            images.push(TextureInfo::new(texture).data().map(|data| &data[..]));
        }
        let meshes = model.records(Table::Meshes);
        let mut triangle_counts: Vec<_> = meshes.map(|(_, mesh)| MeshInfo::new(mesh).triangle_count()).collect();
        // A tool that packs a model may list its parts in another order.
        entity_names.sort();
        triangle_counts.sort();
        images.sort();
        Outline {
            asset_counts: Table::ALL.iter().map(|&table| model.records(table).count()).collect(),
            entity_names,
            triangle_counts,
            materials: model.iter().flatten().map(|(_, material)| without_texture_ids(material)).collect(),
            images,
        }
    }
}

/// A texture's id comes from its file's name, which an embedded image lacks.
fn without_texture_ids(mut material: Material) -> Material {
    let Material { albedo, normal, metal_rough, occlusion, emissive_map, .. } = &mut material;
    for id in [albedo, normal, metal_rough, occlusion, emissive_map] {
        id.clear();
    }
    material
}

fn bounds(model: &ProjectBundle) -> Option<Bounds> {
    Extent::of(model, model.scene_ids().first()?).ok()?.value?.bounds
}

fn is_near(a: &Bounds, b: &Bounds) -> bool {
    let tolerance = MAX_BOUNDS_ERROR * a.size().to_array().into_iter().fold(0.0, f64::max);
    let numbers = |bounds: &Bounds| bounds.min.to_array().into_iter().chain(bounds.max.to_array());
    numbers(a).zip(numbers(b)).all(|(a, b)| (a - b).abs() <= tolerance)
}
