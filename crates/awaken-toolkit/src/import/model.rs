//! Reading one model, in the way that its options say.

use awaken_assets::animation::clips_for_skeleton;
use awaken_assets::core::internal::list_some;
use awaken_assets::core::{Context, Diagnostic, Error, Outcome, Result, codes};
use awaken_assets::files::FileSystem;
use awaken_assets::records::Skeleton;
use awaken_assets::round_trip::GLTF;
use awaken_assets::{AssetId, ProjectBundle, Setting, Table};
use awaken_content::Incoming;
use awaken_content::codes::LEFT_BEHIND;
use awaken_interop::converter::ids::readable;

use super::model_files::{ImageDigest, SharedFiles};
use super::options::ModelSource;
use super::progress::read_each;
use crate::formats::Format;
use crate::input::{Input, OpenOptions};

/// Reads one model for [`import`](awaken_content::import). Only its skeleton, if the options name one, is looked up in
/// `project`.
pub fn read_model(source: &ModelSource, project: &ProjectBundle, context: &Context) -> Result<Outcome<Incoming>> {
    read_model_on(&FileSystem::DISK, source, project, context)
}

pub(crate) fn read_model_on(
    system: &FileSystem,
    source: &ModelSource,
    project: &ProjectBundle,
    context: &Context,
) -> Result<Outcome<Incoming>> {
    read_one(source, &SharedFiles::on(system), project, &context.job(0))
}

/// [`read_model`] of each, as one job on every core. A folder that they share is listed once.
pub fn read_models(
    sources: &[ModelSource],
    project: &ProjectBundle,
    context: &Context,
) -> Result<Outcome<Vec<Incoming>>> {
    read_models_on(&FileSystem::DISK, sources, project, context)
}

pub(crate) fn read_models_on(
    system: &FileSystem,
    sources: &[ModelSource],
    project: &ProjectBundle,
    context: &Context,
) -> Result<Outcome<Vec<Incoming>>> {
    let context = &context.job(0);
    let shared = SharedFiles::on(system);
    let phase = context.phase("Reading files", sources.len());
    let mut diagnostics = Vec::new();
    let read = |source: &ModelSource, context: &Context| read_one(source, &shared, project, context);
    let read = read_each(sources, &phase, context, read, |_| true)?;
    let models = read.into_iter().map(|model| model.report_to(&mut diagnostics)).collect();
    Ok(Outcome::new(models, diagnostics))
}

fn read_one(
    source: &ModelSource,
    shared: &SharedFiles,
    project: &ProjectBundle,
    context: &Context,
) -> Result<Outcome<Incoming>> {
    let input = Input::read_from(&shared.system, &source.path, context)?;
    Ok(convert(input, source, shared, project, context)?.map(|model| model.incoming))
}

pub(super) struct Converted {
    pub(super) incoming: Incoming,
    /// The image files that it read.
    pub(super) images: Vec<ImageDigest>,
}

pub(super) fn convert(
    input: Input,
    source: &ModelSource,
    shared: &SharedFiles,
    project: &ProjectBundle,
    context: &Context,
) -> Result<Outcome<Converted>> {
    let ModelSource { path, options } = source;
    let format = input.format()?;
    if !format.is_model() {
        let error = Error::new(codes::WRONG_KIND, format!("this is a {format}, not a model"));
        return Err(error.with_remedy("check the path").in_file(path));
    }
    let files = shared.files_of(source)?;
    let name = Some(options.name.clone()).filter(|name| !name.is_empty());
    let open_options = OpenOptions { name, scene: options.scene.clone(), ..OpenOptions::default() };
    let input = input.with_files(files.clone());
    let Outcome { value: mut model, mut diagnostics } = input.open_with(&open_options, context)?;
    diagnostics.extend(files.notes());

    if let Some(skeleton) = &options.skeleton {
        model = input.named(clips_of(&model, skeleton, project, context))?.report_to(&mut diagnostics);
    } else if model.setting(Setting::Plugins.key()).is_some() && format != Format::Gltf {
        // What a glTF file has there goes with its prefab.
        let warning = Diagnostic::warning(LEFT_BEHIND, "what a prefab cannot hold of this file is not imported");
        diagnostics.push(warning.with_remedy("converting it to a project keeps it all"));
    }
    let mut incoming = Incoming::from_model(path, &model).map_err(|error| error.in_file(path))?;
    if options.as_scene {
        incoming = incoming.into_library_scene()?;
    }
    Ok(Outcome::new(Converted { incoming, images: files.images() }, diagnostics).in_file(path))
}

/// The clips of `model` for a skeleton of `project`, with what the file says of itself.
fn clips_of(
    model: &ProjectBundle,
    skeleton: &str,
    project: &ProjectBundle,
    context: &Context,
) -> Result<Outcome<ProjectBundle>> {
    let name = readable(&model.open_scene_name().unwrap_or_default(), "clip");
    let mut clips = clips_for_skeleton(model, &name, (skeleton, &find_skeleton(project, skeleton)?), &context.limits)?;
    if let Some(about) = model.plugin(GLTF) {
        clips.value.set_plugin(GLTF, about.to_json());
    }
    Ok(clips)
}

pub(super) fn find_skeleton(project: &ProjectBundle, id: &str) -> Result<Skeleton> {
    const MAX_LISTED: usize = 8;
    if project.contains(&AssetId::new(Table::Skeletons, id)) {
        return project.get(id);
    }
    let ids: Vec<_> = project.records(Table::Skeletons).map(|(id, _)| id).collect();
    let remedy = match &ids[..] {
        [] => "import the model that the clips are for first".to_owned(),
        ids => format!("name one of {}", list_some(ids, MAX_LISTED)),
    };
    Err(Error::new(codes::NOT_FOUND, format!("the project has no skeleton {id:?}")).with_remedy(remedy))
}
