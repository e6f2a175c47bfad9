//! One file that is about to be imported, read and checked.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use awaken_assets::core::internal::claims_to_be_json;
use awaken_assets::core::json::{self, Place};
use awaken_assets::core::{
    Bytes, Context, Diagnostic, Error, Json, JsonRef, Outcome, Result, Scene, codes as core_codes,
};
use awaken_assets::round_trip::GLTF;
use awaken_assets::{AssetId, ProjectBundle, Setting, Table, is_package};

use super::document::parse_if_importable;
use super::providers::{look_up, providers};
use crate::codes;
use crate::content_file::ContentFile;
use crate::envelope::Purpose;
use crate::kind::ContentKind;
use crate::media::{self, ImageUse, Unsupported};
use crate::package::{check_movable, effect_errors, movable_record};
use crate::refusal::wrong_kind;
use crate::text_files::checked_scene;

const IMPORTABLE: &str = "a content file, package, model, scene, image, sound, font or script source";

/// What a file was, which decides how it meets the project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FileKind {
    /// One whole asset.
    Asset,
    /// One asset, of which these keys come from the file.
    Media(&'static [&'static str]),
    /// A loose scene.
    Scene,
    Model,
    Package,
}

impl FileKind {
    /// Whether its assets take their ids from the file's name.
    pub(super) fn is_named_after_file(self) -> bool {
        matches!(self, FileKind::Media(_) | FileKind::Scene | FileKind::Model)
    }
}

/// The assets of one file, ready for [`import`](crate::import). Its warnings are reported by the import.
#[derive(Clone, Debug)]
pub struct Incoming {
    pub(super) path: PathBuf,
    /// Shared, since a search hands out one package for each asset that is wanted from it.
    pub(super) bundle: Arc<ProjectBundle>,
    pub(super) kind: FileKind,
    /// Whether the user named this very file, and not a folder that holds it.
    pub(super) is_named: bool,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Incoming {
    fn new(path: &Path, kind: FileKind, read: Outcome<ProjectBundle>) -> Incoming {
        let Outcome { value: bundle, diagnostics } = read.in_file(path);
        Incoming { path: path.to_owned(), bundle: Arc::new(bundle), kind, is_named: true, diagnostics }
    }

    /// [`open`](Self::open) for bytes in memory. `path` names the file in messages, and gives the id of an asset
    /// whose file states none.
    pub fn decode(
        path: impl AsRef<Path>,
        file: impl Into<Bytes>,
        images: &ImageUse,
        context: &Context,
    ) -> Result<Incoming> {
        let path = path.as_ref();
        let file = file.into();
        let read = Incoming::recognise(path, file.clone(), images, context)?;
        read.ok_or_else(|| why_not_importable(path, &file, context).in_file(path))
    }

    /// As [`decode`](Self::decode), but a file that is not of a kind to import, such as a read-me, is `None`.
    pub fn recognise(
        path: impl AsRef<Path>,
        file: impl Into<Bytes>,
        images: &ImageUse,
        context: &Context,
    ) -> Result<Option<Incoming>> {
        let path = path.as_ref();
        read_as(path, &file.into(), &media::id_and_language(path).0, images, context)
    }

    /// A content file that is in memory. `path` names it in messages.
    pub fn from_content(path: impl AsRef<Path>, file: &ContentFile) -> Result<Incoming> {
        let path = path.as_ref();
        let bundle = file.to_bundle().map_err(|error| error.in_file(path))?;
        if file.kind() != ContentKind::Package {
            return Ok(Incoming::new(path, FileKind::Asset, bundle.into()));
        }
        for asset in bundle.assets() {
            check_movable(&bundle, &asset).map_err(|error| error.in_file(path))?;
        }
        let effects = Outcome::new((), effect_errors(&bundle)).without_errors();
        let mut warnings = effects.map_err(|error| error.in_file(path))?.diagnostics;
        for (key, _) in bundle.as_json().members() {
            if key != Setting::Package.key() && Table::from_key(&key).is_none() {
                let message = format!("{key:?} is not a table of assets, so it is not imported");
                warnings.push(Diagnostic::warning(codes::LEFT_BEHIND, message).at(Place::ROOT.key(&key)));
            }
        }
        Ok(Incoming::new(path, FileKind::Package, Outcome::new(bundle, warnings)))
    }

    /// A model or scene of another format, as its converter gives it. Each of its scenes becomes a prefab.
    ///
    /// What a glTF file says of itself, such as its copyright, goes into the prefab's field `gltf`.
    pub fn from_model(path: impl AsRef<Path>, model: &ProjectBundle) -> Result<Incoming> {
        let mut bundle = ProjectBundle::new();
        for asset in model.assets() {
            let table = if asset.table == Table::Scenes { Table::Prefabs } else { asset.table };
            bundle.set_record(&AssetId::new(table, &asset.id), movable_record(model, &asset)?.to_json())?;
        }
        if model.records(Table::Scenes).next().is_none()
            && let Some(open) = model.open_scene()
        {
            bundle.set_prefab(&media::id_and_language(path.as_ref()).0, open)?;
        }
        if let Some(about) = model.plugin(GLTF) {
            keep_credit(&mut bundle, about)?;
        }
        Ok(Incoming::new(path.as_ref(), FileKind::Model, bundle.into()))
    }

    /// Makes a model or a scene file give a library scene in place of its prefab. Any other file stays as it is.
    pub fn into_library_scene(mut self) -> Result<Incoming> {
        if !matches!(self.kind, FileKind::Model | FileKind::Scene) {
            return Ok(self);
        }
        let bundle = Arc::make_mut(&mut self.bundle);
        for prefab in assets_of(bundle, Table::Prefabs) {
            if let Some(scene) = bundle.remove_record(&prefab) {
                bundle.set_record(&AssetId::new(Table::Scenes, prefab.id), scene)?;
            }
        }
        Ok(self)
    }

    /// Marks it as found in a folder. By default such a file replaces no asset but an effect.
    #[must_use]
    pub fn found_in_folder(self) -> Incoming {
        Incoming { is_named: false, ..self }
    }

    /// A file of one asset, with that asset under another id.
    pub(super) fn with_id(&self, id: &str) -> Result<Incoming> {
        let mut bundle = ProjectBundle::new();
        for asset in self.bundle.assets() {
            bundle.set_record(&AssetId::new(asset.table, id), self.bundle.require(&asset)?.to_json())?;
        }
        Ok(Incoming { bundle: Arc::new(bundle), ..self.clone() })
    }

    /// What importing it would offer the project, under the ids that it has in the file.
    pub fn contents(&self) -> &ProjectBundle {
        &self.bundle
    }

    /// Which of its assets would satisfy a reference to `wanted`.
    pub fn provides(&self, wanted: &AssetId) -> Option<AssetId> {
        look_up(&providers(&self.bundle), wanted).cloned()
    }
}

/// Stores `about` with each prefab of a model, or with each clip if only those are taken, so that it moves with them.
fn keep_credit(model: &mut ProjectBundle, about: JsonRef<'_>) -> Result<()> {
    let mut holders = assets_of(model, Table::Prefabs);
    if holders.is_empty() {
        holders = assets_of(model, Table::Clips);
    }
    for holder in holders {
        let mut record = model.require(&holder)?.to_json();
        // A clip may keep data of its own there.
        let mut kept = record.get(GLTF).and_then(JsonRef::to_object).unwrap_or_default();
        for (key, value) in about.members() {
            kept.insert(&key, value);
        }
        record.set(GLTF, kept);
        model.set_record(&holder, record)?;
    }
    Ok(())
}

fn assets_of(bundle: &ProjectBundle, table: Table) -> Vec<AssetId> {
    bundle.records(table).map(|(id, _)| AssetId::new(table, id)).collect()
}

/// Reads a file, whose asset is called `id` unless the file names it itself.
pub(super) fn read_as(
    path: &Path,
    file: &Bytes,
    id: &str,
    images: &ImageUse,
    context: &Context,
) -> Result<Option<Incoming>> {
    read(path, file, id, images, context).map_err(|error| error.in_file(path))
}

fn read(path: &Path, file: &Bytes, id: &str, images: &ImageUse, context: &Context) -> Result<Option<Incoming>> {
    if is_package(file) {
        return from_decoded(path, ContentFile::decode_as(ContentKind::Package, file.clone(), context)?).map(Some);
    }
    if let Some(parsed) = parse_if_importable(path, file, &context.limits)?
        && let Some(incoming) = read_json(path, parsed, file, id, context)?
    {
        return Ok(Some(incoming));
    }
    if let Some(media) = media::read(path, file, id, images, context)? {
        return Ok(Some(Incoming::new(path, FileKind::Media(media.own_keys), media.bundle)));
    }
    // The name only says what to expect of a file that is past recognising.
    if let Some(kind) = ContentKind::for_path(path) {
        return from_decoded(path, ContentFile::decode_as(kind, file.clone(), context)?).map(Some);
    }
    if !file.is_empty() || media::promised_by(path).is_some() {
        json::check_real_content(file)?;
    }
    check_not_promised(path, file)?;
    Ok(None)
}

/// `None` for a document that is neither a content file nor a scene.
fn read_json(path: &Path, parsed: Outcome<Json>, file: &[u8], id: &str, context: &Context) -> Result<Option<Incoming>> {
    let Outcome { value: document, mut diagnostics } = parsed;
    if ContentKind::of_json(document.view()).is_some() {
        let content = ContentFile::from_json(document, file, context)?.report_to(&mut diagnostics);
        return from_decoded(path, Outcome::new(content, diagnostics)).map(Some);
    }
    if document.get("awaken").is_some() {
        return Ok(None);
    }
    let Ok(scene) = Scene::from_json(document) else { return Ok(None) };
    let mut checked = checked_scene(&scene, Purpose::Read, context);
    json::locate(file, &mut checked.diagnostics);
    let mut bundle = ProjectBundle::new();
    bundle.set_prefab(id, checked.report_to(&mut diagnostics))?;
    Ok(Some(Incoming::new(path, FileKind::Scene, Outcome::new(bundle, diagnostics))))
}

/// The refusal of a file that was named, and is of no kind to import.
fn why_not_importable(path: &Path, file: &[u8], context: &Context) -> Error {
    if let Some(found) = Unsupported::sniff(path, file) {
        return found.error();
    }
    if (claims_to_be_json(path, file) || file.trim_ascii().is_empty())
        && let Err(error) = json::parse_file(file, &context.limits)
    {
        return error;
    }
    wrong_kind(file, IMPORTABLE)
}

/// A damaged image, sound or font must not be passed over as a stray file. A video is no damaged sound.
fn check_not_promised(path: &Path, file: &[u8]) -> Result<()> {
    let Some(promised) = media::promised_by(path) else { return Ok(()) };
    match Unsupported::sniff(path, file) {
        Some(found) if found.is_video() => Ok(()),
        Some(found) => Err(found.error()),
        None => {
            let cause = format!("the name says {}, but the content is not one", promised.description);
            Err(Error::new(core_codes::WRONG_KIND, cause).with_remedy("restore the file from a copy, or save it again"))
        }
    }
}

fn from_decoded(path: &Path, mut read: Outcome<ContentFile>) -> Result<Incoming> {
    let kind = read.value.kind();
    if let Some(named) = ContentKind::for_path(path).filter(|&named| named != kind) {
        let message = format!("this is {kind}, and is imported as that, though its name says {named}");
        read.diagnostics.push(Diagnostic::warning(codes::MISLEADING_NAME, message).with_remedy("rename the file"));
    }
    let mut incoming = Incoming::from_content(path, &read.value)?;
    incoming.diagnostics.splice(..0, read.in_file(path).diagnostics);
    Ok(incoming)
}
