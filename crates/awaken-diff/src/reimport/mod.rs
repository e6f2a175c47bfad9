//! Importing a model again: a three-way merge of its last import, the project, and its new export.
//!
//! 1. [`pairing`] finds which part and asset of the new export is which of the last, whose [`snapshot`] the project has.
//! 2. [`assets`] merges each asset into the one that the project has for it.
//! 3. [`scenes`] merges the parts into the prefab, and into each of its copies.
//! 4. [`Sweep`] and [`tidy_skeletons`] remove what has lost its use.
//!
//! Invariant: at a conflict the result has the project's side, and the same conflict is met again until it is settled.

mod adopt;
mod assets;
mod branches;
mod fields;
mod ids;
mod model;
mod outline;
mod pairing;
mod report;
mod scenes;
mod snapshot;
mod transform;
mod undecided;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use branches::outdated_copies;
pub use report::Reimported;

use self::assets::{AssetMerge, Owners, Sweep, tidy_skeletons};
use self::fields::ask;
use self::model::Model;
use self::snapshot::Snapshot;
use crate::assets::sources::ImportSource;
use crate::assets::{ProjectBundle, Setting};
use crate::conflict::{Conflict, ConflictKind, MergeOptions, Merged};
use crate::core::internal::parallel;
use crate::core::json::Place;
use crate::core::{Context, Outcome, Result};
use crate::location::Location;
use crate::resolver::ConflictResolver;
use crate::three_way::{Side, Three};
use crate::validity::check_links;

/// A model as its file gives it now.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NewExport {
    /// The key of its source in the project's `importSources`.
    pub key: String,
    /// What the project remembers of it. Without a snapshot, the prefab of the model's name stands for the last import.
    pub source: ImportSource,
    /// Its assets, as [`Incoming::contents`](crate::content::Incoming::contents) has them.
    pub model: ProjectBundle,
    /// Whether a file that it names could not be found. What the export then lacks may not have been deleted.
    pub lacks_files: bool,
    /// Whether to bring the model back if its prefab was removed.
    pub restores: bool,
}

impl NewExport {
    /// One that was read whole, and brings back nothing that was removed.
    pub fn new(key: String, source: ImportSource, model: ProjectBundle) -> NewExport {
        NewExport { key, source, model, lacks_files: false, restores: false }
    }
}

/// Gives each source the snapshot of its model, which has just been imported into `project` for the first time.
pub fn take_snapshots(
    imports: &mut [(ImportSource, &ProjectBundle)],
    project: &ProjectBundle,
    context: &Context,
) -> Result<()> {
    let snapshots = Snapshot::of_each(&Vec::from_iter(imports.iter().map(|(_, model)| *model)), project, context);
    let pairs: Vec<_> = imports.iter().map(|(source, _)| source).zip(&snapshots).collect();
    let stored = parallel::map(&pairs, |&(source, snapshot)| {
        let mut source = source.clone();
        snapshot.store(&mut source).map(|()| source)
    });
    for ((source, _), stored) in imports.iter_mut().zip(stored) {
        *source = stored?;
    }
    Ok(())
}

/// Merges new exports into `project`, which is our side.
///
/// `then` gives the exports that depend on the result, such as clips for a skeleton that has gained a joint.
pub fn merge_exports(
    project: &ProjectBundle,
    exports: &[NewExport],
    then: impl Fn(&ProjectBundle) -> Result<Outcome<Vec<NewExport>>>,
    options: &MergeOptions,
    context: &Context,
) -> Result<Outcome<Merged<Reimported>>> {
    project.check_can_be_saved()?;
    ConflictResolver::run(options, |resolver| {
        let mut done = Reimported::of(project.clone());
        let mut models = merge_all(&mut done, exports, resolver, context)?;
        let later = then(&done.project)?.report_to(&mut resolver.warnings);
        models.extend(merge_all(&mut done, &later, resolver, context)?);
        if !models.is_empty() {
            tidy_skeletons(&mut models, &mut done.project, resolver)?;
            remember(models.iter().filter(|model| !model.dropped_joints.is_empty()), &mut done.project)?;
            check_links(&done.project, project, context)?;
            done.list_assets(project);
        }
        Ok(done)
    })
}

fn merge_all(
    done: &mut Reimported,
    exports: &[NewExport],
    resolver: &mut ConflictResolver<'_>,
    context: &Context,
) -> Result<Vec<Model>> {
    let before = done.project.clone();
    let snapshots = Snapshot::of_each(&Vec::from_iter(exports.iter().map(|it| &it.model)), &before, context);
    let mut models = Vec::new();
    for (export, new) in exports.iter().zip(snapshots) {
        let pointer = Place::ROOT.key(Setting::ImportSources.key()).key(&export.key).to_string();
        models.extend(prepare(export, new, done, resolver, context).map_err(|error| error.at(pointer))?);
    }
    if models.is_empty() {
        return Ok(models);
    }
    let project = &mut done.project;
    let mut sources: BTreeMap<String, ImportSource> = before.import_sources()?;
    for model in &models {
        sources.remove(&model.key);
    }
    let owners = Owners::of(&sources, &models);
    AssetMerge { before: &before, project, owners: &owners, resolver, context }.run(&mut models)?;
    let merged = scenes::merge_scenes(&mut models, &owners, &before, project, resolver, context)?;
    done.copies.extend(merged.copies);
    let sweep = Sweep::plan(&models, sources.values(), [&before, project])?;
    sweep.run(&mut models, &merged.spoken_for, project, resolver, context)?;
    remember(models.iter(), project)?;
    note_renamed_joints(&models, project)?;
    Ok(models)
}

fn remember<'a>(models: impl Iterator<Item = &'a Model>, project: &mut ProjectBundle) -> Result<()> {
    let present: BTreeSet<_> = project.assets().collect();
    for model in models {
        project.set_import_source(&model.key, &model.new_source(&present)?)?;
    }
    Ok(())
}

/// A file of clips still has the old names, so its source is told of the new ones.
fn note_renamed_joints(models: &[Model], project: &mut ProjectBundle) -> Result<()> {
    let renames: Vec<_> = models.iter().flat_map(|model| &model.renamed_joints).collect();
    if renames.is_empty() {
        return Ok(());
    }
    for (key, mut source) in project.import_sources()? {
        let known = source.former_joint_names.clone();
        for (_, [old, new]) in renames.iter().filter(|(skeleton, _)| Some(skeleton) == source.skeleton.as_ref()) {
            source.former_joint_names.insert(new.clone(), known.get(old).unwrap_or(old).clone());
        }
        project.set_import_source(&key, &source)?;
    }
    Ok(())
}

/// `None` if there is nothing to merge, or a person has yet to say whether to.
fn prepare(
    export: &NewExport,
    new: Snapshot,
    done: &mut Reimported,
    resolver: &mut ConflictResolver<'_>,
    context: &Context,
) -> Result<Option<Model>> {
    let mut source = export.source.clone();
    let remembered = Snapshot::load(&source, context)?;
    let has_home = source.linked().any(|(asset, _)| asset.table.holds_scenes() && done.project.contains(&asset));
    let has_scene = new.assets.keys().any(|asset| asset.table.holds_scenes());
    let restores = export.restores && !has_home && has_scene;
    if !restores && remembered.as_ref() == Some(&new) {
        // Its file may have moved.
        done.project.set_import_source(&export.key, &source)?;
        done.unchanged.push(export.key.clone());
        return Ok(None);
    }
    let Some(old) = remembered.or_else(|| adopt::adopt(&mut source, &new, &done.project, resolver, context)) else {
        return Ok(None);
    };
    let mut model = Model::new(export.key.clone(), source, export.model.clone(), [old, new], &context.registry);
    model.restores = restores;
    if let Some(asset) = model.dropped().next().filter(|_| export.lacks_files) {
        let reason = format!("a file that the model names is missing, so importing it would take away {asset}");
        let values = Three { base: Some(asset.id.as_str().into()), ours: Some(asset.id.as_str().into()), theirs: None };
        let location = Location::new(&model.source.path, "").of_asset(asset);
        let mut conflict = Conflict::new(ConflictKind::Ambiguous, &location, &reason, values);
        conflict.remedy = Some("put that file back; the model stays as it is until then".to_owned());
        if ask(resolver, conflict) != Some(Side::Theirs) {
            return Ok(None);
        }
    }
    done.updated.push(export.key.clone());
    Ok(Some(model))
}
