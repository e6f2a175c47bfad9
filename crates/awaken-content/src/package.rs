//! Packages: any selection of assets with all that they need, in the container of a project.

use awaken_assets::core::json::{self, Place};
use awaken_assets::core::reflect::walk;
use awaken_assets::core::{Bytes, Context, Diagnostic, JsonRef, Outcome, Result, Severity};
use awaken_assets::graph::{Reference, ReferenceGraph};
use awaken_assets::validate::codes::MISSING_ASSET;
use awaken_assets::{AssetId, ProjectBundle, Table, decode_project_with, effect, encode_project, is_project};

use crate::kind::ContentKind;
use crate::refusal::wrong_kind;

/// An `.awakenpkg` file, which moves assets of any kind between projects. [`assemble_package`] makes one.
#[derive(Clone, Debug)]
pub struct Package(ProjectBundle);

impl Package {
    /// Reads a package of any project version, and upgrades it.
    pub fn decode(file: impl Into<Bytes>, context: &Context) -> Result<Outcome<Package>> {
        let file = file.into();
        json::check_real_content(&file)?;
        if is_project(&file) {
            let read = decode_project_with(file.clone(), context)?;
            if read.value.is_package() {
                return Ok(read.map(Package));
            }
        }
        Err(wrong_kind(&file, ContentKind::Package))
    }

    /// The file's bytes, at the current project version.
    pub fn encode(&self) -> Result<Vec<u8>> {
        encode_project(&self.0)
    }

    /// What it would bring to a project, to be read as a project's assets are.
    pub fn contents(&self) -> &ProjectBundle {
        &self.0
    }
}

/// Packs `selection` with everything that it reaches: meshes, textures, sounds, the scripts that scripts use, and
/// whatever a script or an unknown field mentions. A reference that the project cannot satisfy is a warning.
pub fn assemble_package(project: &ProjectBundle, selection: &[AssetId], context: &Context) -> Result<Outcome<Package>> {
    for asset in selection {
        check_movable(project, asset)?;
    }
    let graph = ReferenceGraph::of(project, context);
    let reach = graph.reach(selection.iter().cloned());
    let mut contents = ProjectBundle::new_package();
    for asset in project.assets().filter(|asset| reach.contains(asset)) {
        contents.set_record(&asset, movable_record(project, &asset)?.to_json())?;
    }
    let faults = effect_errors(&contents).into_iter().map(|fault| fault.with_severity(Severity::Warning));
    let warnings = reach.missing().map(unresolved).chain(faults).collect();
    Ok(Outcome::new(Package(contents), warnings))
}

/// What an import refuses in the effects of `bundle`, as it does in an effect's own file.
pub(crate) fn effect_errors(bundle: &ProjectBundle) -> Vec<Diagnostic> {
    let table = Table::ParticleEffects;
    let mut errors = Vec::new();
    for (id, record) in bundle.records(table).filter(|(_, record)| table.recognises(*record)) {
        let found = effect::check(record).into_iter().filter(|found| found.severity == Severity::Error);
        errors.extend(found.map(|error| error.at(bundle.pointer_to(&AssetId::new(table, &*id)))));
    }
    errors
}

/// The warning for a reference whose target is missing.
pub(crate) fn unresolved(reference: &Reference) -> Diagnostic {
    let Some(obstacle) = reference.import_obstacle() else {
        let warning = Diagnostic::warning(MISSING_ASSET, format!("{reference}, which is missing"));
        return warning.with_remedy("that part does nothing until it is added");
    };
    let mut warning = Diagnostic::warning(MISSING_ASSET, format!("{reference}, {obstacle}"));
    warning.remedy = reference.import_remedy().map(Into::into);
    warning
}

/// The record of an asset that [can move](check_movable).
pub(crate) fn movable_record<'a>(bundle: &'a ProjectBundle, asset: &AssetId) -> Result<JsonRef<'a>> {
    check_movable(bundle, asset)?;
    bundle.require(asset)
}

/// Refuses an asset that is absent or would not mean the same in another file: one that an upgrade left behind, or one
/// that may hold offsets into its own.
pub(crate) fn check_movable(bundle: &ProjectBundle, asset: &AssetId) -> Result<()> {
    let record = bundle.require(asset)?;
    if !asset.table.recognises(record) {
        bundle.check_can_be_saved()?;
    }
    if let Some(reason) = bundle.pinned()
        && !asset.table.holds_scenes()
        && may_hold_offsets(asset, record)
    {
        let mut refusal = reason.clone();
        refusal.pointer = bundle.pointer_to(asset);
        refusal.message = format!("{asset} may hold offsets into its own file, so it cannot move: {}", reason.message);
        return Err(refusal.into());
    }
    Ok(())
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
