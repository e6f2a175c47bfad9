//! One file that is about to be imported, read and checked.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use awaken_assets::core::json::{self, Place};
use awaken_assets::core::{Bytes, Context, Diagnostic, Error, JsonRef, Outcome, Result, Scene, codes as core_codes};
use awaken_assets::{AssetId, ProjectBundle, Table, files};

use crate::content_file::refusal;
use crate::kind::is_meant_as_json;
use crate::package::movable_record;
use crate::text_files::checked_scene;
use crate::{ContentFile, ContentKind, ImageUse, Unsupported, codes, media};

const IMPORTABLE: &str = "a content file, package, model, scene, image, sound, font or script source";

/// What a file was, which decides how it meets the project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    /// One whole asset.
    Asset,
    /// One asset, of which the file decides these keys.
    Media(&'static [&'static str]),
    /// A loose scene.
    Scene,
    Model,
    Package,
}

impl Sort {
    /// Whether its assets take their ids from the file's name.
    pub(super) fn is_named_after_file(self) -> bool {
        matches!(self, Sort::Media(_) | Sort::Scene | Sort::Model)
    }
}

/// The assets of one file, ready for [`import`](crate::import). Its warnings are reported by the import.
#[derive(Clone, Debug)]
pub struct Incoming {
    pub(super) path: PathBuf,
    /// Shared, since a search hands out one package for each asset that is wanted from it.
    pub(super) bundle: Arc<ProjectBundle>,
    pub(super) sort: Sort,
    /// Whether the user named this very file, and not a folder that holds it.
    pub(super) is_named: bool,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Incoming {
    fn new(path: &Path, sort: Sort, read: Outcome<ProjectBundle>) -> Incoming {
        let Outcome { value: bundle, diagnostics } = read.in_file(path);
        Incoming { path: path.to_owned(), bundle: Arc::new(bundle), sort, is_named: true, diagnostics }
    }

    /// Reads a content file, package, loose scene, image (as a texture), sound, font or script source.
    pub fn open(path: impl AsRef<Path>, context: &Context) -> Result<Incoming> {
        Incoming::decode(&path, files::read(&path)?, &ImageUse::default(), context)
    }

    /// [`open`](Self::open) for bytes in memory. `path` names the file in messages, and gives the id of an asset
    /// whose file states none.
    pub fn decode(
        path: impl AsRef<Path>,
        file: impl Into<Bytes>,
        images: &ImageUse,
        context: &Context,
    ) -> Result<Incoming> {
        let (path, file) = (path.as_ref(), file.into());
        let read = Incoming::recognise(path, file.clone(), images, context)?;
        read.ok_or_else(|| match Unsupported::sniff(path, &file) {
            Some(found) => found.error().in_file(path),
            None => refusal(&file, IMPORTABLE, context).in_file(path),
        })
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
        let ContentFile::Package(_) = file else { return Ok(Incoming::new(path, Sort::Asset, bundle.into())) };
        for asset in bundle.assets() {
            movable_record(&bundle, &asset).map_err(|error| error.in_file(path))?;
        }
        let is_setting = |key: &str| key != "package" && Table::from_key(key).is_none();
        let left = bundle.as_json().members().filter(|(key, _)| is_setting(key)).map(|(key, _)| {
            let message = format!("{key:?} is not a table of assets, so it is not imported");
            Diagnostic::warning(codes::LEFT_BEHIND, message).at(Place::ROOT.key(&key))
        });
        Ok(Incoming::new(path, Sort::Package, Outcome::new(bundle.clone(), left.collect())))
    }

    /// A model or scene of another format, as its converter gives it. Each of its scenes becomes a prefab.
    pub fn from_model(path: impl AsRef<Path>, model: &ProjectBundle) -> Result<Incoming> {
        let mut bundle = ProjectBundle::new();
        for asset in model.assets() {
            let table = if asset.table == Table::Scenes { Table::Prefabs } else { asset.table };
            bundle.set_record(&AssetId::new(table, &asset.id), movable_record(model, &asset)?.to_json())?;
        }
        if let Some(open) = model.open_scene().filter(|_| model.records(Table::Scenes).next().is_none()) {
            bundle.set_prefab(&media::id_and_language(path.as_ref()).0, open)?;
        }
        Ok(Incoming::new(path.as_ref(), Sort::Model, bundle.into()))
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

    /// Its assets.
    pub fn contents(&self) -> &ProjectBundle {
        &self.bundle
    }

    /// Which of its assets would satisfy a reference to `wanted`.
    pub fn provides(&self, wanted: &AssetId) -> Option<AssetId> {
        look_up(&providers(&self.bundle), wanted).cloned()
    }
}

/// The asset of `bundle` that each reference means: a hook material stands for a material, and a script answers to
/// its name.
pub(super) fn providers(bundle: &ProjectBundle) -> HashMap<AssetId, AssetId> {
    let mut providers: HashMap<AssetId, AssetId> = bundle.assets().map(|asset| (asset.clone(), asset)).collect();
    for asset in bundle.assets() {
        if let Some(alias) = bundle.record(&asset).and_then(|record| alias(&asset, record)) {
            providers.entry(alias).or_insert(asset);
        }
    }
    providers
}

/// An import wants a script by an id with folders, and is content with one that lacks them.
pub(super) fn look_up<'a, T>(providers: &'a HashMap<AssetId, T>, wanted: &AssetId) -> Option<&'a T> {
    let bare = || wanted.id.rsplit('/').next().filter(|_| wanted.table == Table::Scripts);
    providers.get(wanted).or_else(|| providers.get(&AssetId::new(wanted.table, bare()?)))
}

/// The other reference that an asset satisfies.
pub(super) fn alias(asset: &AssetId, record: JsonRef<'_>) -> Option<AssetId> {
    match asset.table {
        Table::Shaders => Some(AssetId::new(Table::Materials, &asset.id)),
        Table::Scripts => Some(AssetId::new(Table::Scripts, record.get("name")?.as_str()?)),
        _ => None,
    }
}

/// Reads a file, whose asset is called `id` unless the file names it itself.
pub(super) fn read_as(
    path: &Path,
    file: &Bytes,
    id: &str,
    images: &ImageUse,
    context: &Context,
) -> Result<Option<Incoming>> {
    let read = || {
        if let Some(kind) = ContentKind::sniff(file) {
            return read_content(path, kind, file, context).map(Some);
        }
        if let Some(media) = media::read(path, file, id, images, context)? {
            return Ok(Some(Incoming::new(path, Sort::Media(media.decides), media.bundle)));
        }
        if let Some(scene) = read_scene(file, context)? {
            let mut bundle = ProjectBundle::new();
            bundle.set_prefab(id, scene.value)?;
            return Ok(Some(Incoming::new(path, Sort::Scene, Outcome::new(bundle, scene.diagnostics))));
        }
        // The name only says what to expect of a file that is past recognising.
        if let Some(kind) = ContentKind::for_path(path) {
            return read_content(path, kind, file, context).map(Some);
        }
        if !file.is_empty() || media::promised_by(path).is_some() {
            json::check_real_content(file)?;
        }
        check_not_promised(path, file).map(|()| None)
    };
    read().map_err(|error| error.in_file(path))
}

/// A damaged image, sound or font must not be passed over as a stray file. A video is no damaged sound.
fn check_not_promised(path: &Path, file: &[u8]) -> Result<()> {
    let Some(promised) = media::promised_by(path) else { return Ok(()) };
    match Unsupported::sniff(path, file) {
        Some(found) if found.is_video() => Ok(()),
        Some(found) => Err(found.error()),
        None => {
            let cause = format!("the name says {}, but the content is not one", promised.description);
            Err(Error::new(core_codes::WRONG_KIND, format!("{cause}; restore the file from a copy, or save it again")))
        }
    }
}

fn read_content(path: &Path, kind: ContentKind, file: &Bytes, context: &Context) -> Result<Incoming> {
    let mut read = ContentFile::decode_as(kind, file.clone(), context)?;
    if let Some(named) = ContentKind::for_path(path).filter(|&named| named != kind) {
        let message = format!("this is {kind}, and is imported as that, though its name says {named}; rename the file");
        read.diagnostics.push(Diagnostic::warning(codes::MISLEADING_NAME, message));
    }
    let mut incoming = Incoming::from_content(path, &read.value)?;
    incoming.diagnostics.splice(..0, read.in_file(path).diagnostics);
    Ok(incoming)
}

/// A scene with a slip in its JSON is an error, so that an import of its folder does not pass it over.
fn read_scene(file: &[u8], context: &Context) -> Result<Option<Outcome<Scene>>> {
    if !is_meant_as_json(file) || !json::decode_text(file).is_ok_and(|text| text.contains("\"entities\"")) {
        return Ok(None);
    }
    let parsed = json::parse_file(file, &context.limits)?;
    let scene = Scene::from_json(parsed.value).ok().filter(|scene| scene.as_json().get("awaken").is_none());
    let Some(scene) = scene else { return Ok(None) };
    let mut checked = checked_scene(&scene, context);
    json::locate(file, &mut checked.diagnostics);
    checked.diagnostics.splice(..0, parsed.diagnostics);
    Ok(Some(checked))
}
