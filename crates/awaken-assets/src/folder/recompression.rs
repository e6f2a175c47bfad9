//! Keeps another compressor's output from looking like an edit.
//!
//! An upgrade compresses textures, and the build that unpacked the file may have compressed the same pixels to
//! other bytes.

use std::path::Path;

use awaken_core::{Context, Result};

use super::base::Base;
use super::loaded::LoadedFolder;
use crate::info::TextureInfo;
use crate::{Asset, AssetId, ProjectBundle, Table, TextureData};

/// Gives each texture that `file` does not hold as a PNG, in `upgraded`, the bytes that the folder at `root` knows for
/// the same pixels.
pub(super) fn keep_earlier_compression(
    upgraded: &mut ProjectBundle,
    file: &Path,
    root: &Path,
    context: &Context,
) -> Result<()> {
    let textures: Vec<AssetId> = upgraded
        .as_stored()
        .records(Table::Textures)
        .filter(|(_, record)| !TextureInfo::new(*record).is_png())
        .map(|(id, _)| AssetId::new(Table::Textures, id))
        .collect();
    if textures.is_empty() {
        return Ok(());
    }
    if let Some(base) = Base::find(file, root) {
        if let Ok(earlier) = base.project(context) {
            copy_equivalent_data(upgraded, &earlier, &textures, context)?;
        }
        if base.is_own {
            return Ok(());
        }
    }
    // A fresh clone has no base. Whatever is wrong with the folder is reported when it is compared or written.
    if let Ok(LoadedFolder { project: Ok(earlier), .. }) = LoadedFolder::load(root, Some(upgraded.as_json()), context) {
        copy_equivalent_data(upgraded, &earlier, &textures, context)?;
    }
    Ok(())
}

/// Replaces the data of each of `textures` with that in `earlier`, where the record then decodes as it did.
fn copy_equivalent_data(
    upgraded: &mut ProjectBundle,
    earlier: &ProjectBundle,
    textures: &[AssetId],
    context: &Context,
) -> Result<()> {
    for asset in textures {
        let Some(record) = upgraded.record(asset) else { continue };
        let Some(earlier_data) = earlier.record(asset).and_then(|old| TextureInfo::new(old).data()) else { continue };
        if TextureInfo::new(record).data() == Some(earlier_data) {
            continue;
        }
        let mut replacement = record.to_json();
        replacement.set("data", earlier_data.clone());
        if let Ok(texture) = TextureData::decode(record, &context.limits)
            && TextureData::decode(replacement.view(), &context.limits).is_ok_and(|other| other == texture)
        {
            upgraded.set_record(asset, replacement)?;
        }
    }
    Ok(())
}
