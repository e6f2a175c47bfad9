//! Packages: any selection of assets with all that they need, in the container of a project.

use awaken_assets::core::json::{self, Place};
use awaken_assets::core::reflect::walk;
use awaken_assets::core::{Bytes, Context, Diagnostic, Json, JsonRef, Outcome, Result};
use awaken_assets::graph::{Reference, ReferenceGraph};
use awaken_assets::validate::codes::MISSING_ASSET;
use awaken_assets::{AssetId, ProjectBundle, decode_project_with, encode_project, is_project};

use crate::ContentKind;
use crate::kind::wrong_kind;

/// An `.awakenpkg` file.
#[derive(Clone, Debug)]
pub struct Package(ProjectBundle);

impl Package {
    /// Reads a package of any project version, and upgrades it.
    pub fn decode(file: impl Into<Bytes>, context: &Context) -> Result<Outcome<Package>> {
        let file = file.into();
        json::check_real_content(&file)?;
        if is_project(&file) {
            let read = decode_project_with(file.clone(), context)?;
            if says_package(read.value.as_json()) {
                return Ok(read.map(Package));
            }
        }
        Err(wrong_kind(&file, ContentKind::Package))
    }

    /// The file's bytes, at the current project version.
    pub fn encode(&self) -> Result<Vec<u8>> {
        encode_project(&self.0)
    }

    /// Its assets.
    pub fn contents(&self) -> &ProjectBundle {
        &self.0
    }
}

fn says_package(document: &Json) -> bool {
    document.get("package").and_then(JsonRef::as_bool) == Some(true)
}

/// How many bytes from its start [`is_marked`] needs of a container.
pub(crate) fn metadata_end(start: &[u8]) -> u64 {
    let Some(&[.., a, b, c, d]) = start.first_chunk::<12>() else { return 0 };
    12 + u64::from(u32::from_le_bytes([a, b, c, d]))
}

/// Whether a container says that it is a package. Its spans are not looked at, so a damaged one is still recognised.
pub(crate) fn is_marked(container: &[u8]) -> bool {
    let end = metadata_end(container).min(container.len() as u64) as usize;
    let Some(Ok(text)) = container.get(12..end).map(std::str::from_utf8) else { return false };
    match text.contains("\"package\"").then(|| text.trim_end_matches('\0').parse::<Json>()) {
        Some(Ok(document)) => says_package(&document),
        Some(Err(_)) => text.contains("\"package\":true"),
        None => false,
    }
}

/// Packs `selection` with everything that it reaches: meshes, textures, sounds, the scripts that scripts use, and
/// whatever a script or an unknown field mentions. A reference that the project cannot satisfy is a warning.
pub fn assemble_package(project: &ProjectBundle, selection: &[AssetId], context: &Context) -> Result<Outcome<Package>> {
    for asset in selection {
        movable_record(project, asset)?;
    }
    let graph = ReferenceGraph::of(project, context);
    let reach = graph.reach(selection.iter().cloned());
    let mut contents = ProjectBundle::new();
    contents.set_setting("package", true.into());
    for asset in project.assets().filter(|asset| reach.contains(asset)) {
        contents.set_record(&asset, movable_record(project, &asset)?.to_json())?;
    }
    Ok(Outcome::new(Package(contents), reach.missing().map(unresolved).collect()))
}

pub(crate) fn unresolved(reference: &Reference) -> Diagnostic {
    let rest = reference.import_obstacle().unwrap_or("which is missing; that part does nothing until it is added");
    Diagnostic::warning(MISSING_ASSET, format!("{reference}, {rest}"))
}

/// A record that means the same in another file: one that an upgrade left behind does not, nor one that may hold
/// offsets into its own.
pub(crate) fn movable_record<'a>(bundle: &'a ProjectBundle, asset: &AssetId) -> Result<JsonRef<'a>> {
    let record = bundle.require(asset)?;
    if !asset.table.recognises(record) {
        bundle.to_saved_json()?;
    }
    match bundle.pinned() {
        Some(reason) if !asset.table.holds_scenes() && may_hold_offsets(asset, record) => {
            let mut refusal = reason.clone();
            refusal.pointer = bundle.pointer_to(asset);
            refusal.message =
                format!("{asset} may hold offsets into its own file, so it cannot move: {}", reason.message);
            Err(refusal.into())
        }
        _ => Ok(record),
    }
}

fn may_hold_offsets(asset: &AssetId, record: JsonRef<'_>) -> bool {
    let is_pair = |value: JsonRef<'_>| {
        value.items().count() == 2 && value.items().all(|item| item.as_i64().is_some_and(|number| number >= 0))
    };
    let mut found_pair = false;
    walk(asset.table.record_type(), record, &Place::ROOT, &mut |found, place| {
        if let Some(unknown) = found.opaque_value() {
            unknown.descend(place, &mut |value, _| {
                found_pair |= is_pair(value);
                !found_pair
            });
        }
    });
    found_pair
}
