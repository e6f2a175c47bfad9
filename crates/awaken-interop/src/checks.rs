//! Questions that several converters ask.

use std::borrow::Cow;

use awaken_assets::core::{JsonRef, Result};
use awaken_assets::{Asset, AssetId, MeshData, ProjectBundle};

/// An asset, or `None` when the project has none with this id. `get` would search the table for ids to suggest.
pub(crate) fn asset<T: Asset>(project: &ProjectBundle, id: &str) -> Result<Option<T>> {
    project.contains(&AssetId::new(T::TABLE, id)).then(|| project.get(id)).transpose()
}

/// The keys of `plugins`, such as what rode in from other formats, that an export to `format` leaves behind.
pub(crate) fn other_plugins<'a>(project: &'a ProjectBundle, format: &str) -> impl Iterator<Item = Cow<'a, str>> {
    let plugins = project.setting("plugins").into_iter().flat_map(JsonRef::members);
    plugins.map(|(key, _)| key).filter(move |key| key != format)
}

/// Whether two meshes differ by no more than quantizing does. Another program's save may quantize a mesh again.
pub(crate) fn same_mesh(a: &MeshData, b: &MeshData) -> bool {
    const GRID: f32 = 4.0 / 65535.0;
    const NORMAL: f32 = 0.05;
    /// `share` is of the largest number in `a`.
    fn close<const N: usize>(a: Option<&Vec<[f32; N]>>, b: Option<&Vec<[f32; N]>>, share: f32) -> bool {
        let [a, b] = [a, b].map(|values| values.map_or(&[][..], |values| values.as_flattened()));
        let tolerance = share * a.iter().fold(0.0, |largest, value| value.abs().max(largest));
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() <= tolerance)
    }
    (&a.indices, &a.colors) == (&b.indices, &b.colors)
        && close(Some(&a.positions), Some(&b.positions), GRID)
        && close(a.normals.as_ref(), b.normals.as_ref(), NORMAL)
        && close(a.uvs.as_ref(), b.uvs.as_ref(), GRID)
}
