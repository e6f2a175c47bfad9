//! Picking a project's assets by name, for a content file or a package.

use std::collections::BTreeSet;

use awaken_assets::core::{Context, Error, Outcome, Result, codes as core_codes};
use awaken_assets::{AssetId, Pattern, ProjectBundle};
use awaken_content::{ContentFile, ContentKind, assemble_package};

use crate::codes;

/// The content file of one asset, or a package of any selection with all that it needs.
///
/// A name is `table:id` or a bare id, in which `*` stands for any text. `kind` settles a bare id that several tables have.
pub fn export_content(
    project: &ProjectBundle,
    names: &[impl AsRef<str>],
    kind: ContentKind,
    context: &Context,
) -> Result<Outcome<ContentFile>> {
    let selection = select(project, names, kind)?;
    if kind == ContentKind::Package {
        return Ok(assemble_package(project, &selection, context)?.map(ContentFile::Package));
    }
    let [asset] = selection.as_slice() else {
        let message = format!("{} assets are selected, but {kind} is one", selection.len());
        return Err(Error::new(codes::USAGE, message).with_remedy("export them as an .awakenpkg"));
    };
    if let Some(own_kind) = ContentKind::for_table(asset.table)
        && own_kind != kind
    {
        let message = format!("{asset} is {own_kind}, but the output is named as {kind}");
        return Err(Error::new(core_codes::WRONG_KIND, message).with_remedy("change the output's extension"));
    }
    ContentFile::from_asset(project, asset)
}

fn select(project: &ProjectBundle, names: &[impl AsRef<str>], kind: ContentKind) -> Result<Vec<AssetId>> {
    let mut selection = BTreeSet::new();
    for name in names.iter().map(AsRef::as_ref) {
        let of_kind = kind.table().map(|table| AssetId::new(table, name));
        if let Some(asset) = of_kind.filter(|asset| project.contains(asset)) {
            selection.insert(asset);
        } else {
            selection.extend(project.select(&Pattern::new(name))?);
        }
    }
    Ok(selection.into_iter().collect())
}
