//! One file that is about to be imported, read and checked.

use std::path::{Path, PathBuf};

use awaken_assets::core::json::{self, Place};
use awaken_assets::core::{Bytes, Context, Diagnostic, JsonRef, Outcome, Result, Scene};
use awaken_assets::{AssetId, ProjectBundle, Table, files, is_project};

use crate::content_file::refusal;
use crate::kind::is_meant_as_json;
use crate::package::movable_record;
use crate::text_files::checked_scene;
use crate::{ContentFile, ContentKind, ImageUse, codes, media};

const IMPORTABLE: &str = "a content file, package, model, scene, image, sound, font or script source";

/// What a file was, which decides how it meets the project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    /// One whole asset.
    Asset,
    /// One asset, of which the file decides these keys.
    Media(&'static [&'static str]),
    Model,
    Package,
}

/// The assets of one file, ready for [`import`](crate::import). Its warnings are reported by the import.
#[derive(Clone, Debug)]
pub struct Incoming {
    pub(super) path: PathBuf,
    pub(super) bundle: ProjectBundle,
    pub(super) sort: Sort,
    /// Whether the user named this very file, and not a folder that holds it.
    pub(super) is_named: bool,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Incoming {
    fn new(path: &Path, sort: Sort, read: Outcome<ProjectBundle>) -> Incoming {
        let Outcome { value: bundle, diagnostics } = read.in_file(path);
        Incoming { path: path.to_owned(), bundle, sort, is_named: true, diagnostics }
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
        read.ok_or_else(|| refusal(&file, IMPORTABLE, context).in_file(path))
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

    /// Marks it as found in a folder. By default only a file that the user named replaces an asset.
    #[must_use]
    pub fn found_in_folder(self) -> Incoming {
        Incoming { is_named: false, ..self }
    }

    /// Its assets.
    pub fn contents(&self) -> &ProjectBundle {
        &self.bundle
    }

    /// Which of its assets would satisfy a reference to `wanted`.
    pub fn provides(&self, wanted: &AssetId) -> Option<AssetId> {
        provider(&self.bundle, wanted)
    }
}

/// The asset of `bundle` that a reference to `wanted` means: a hook material stands for a material, and a script
/// answers to its name.
pub(super) fn provider(bundle: &ProjectBundle, wanted: &AssetId) -> Option<AssetId> {
    let is_named =
        |record: JsonRef<'_>| record.get("name").and_then(JsonRef::as_str).is_some_and(|name| name == wanted.id);
    match wanted.table {
        _ if bundle.contains(wanted) => Some(wanted.clone()),
        Table::Materials => Some(AssetId::new(Table::Shaders, &wanted.id)).filter(|hook| bundle.contains(hook)),
        Table::Scripts => {
            let (id, _) = bundle.records(Table::Scripts).find(|(_, record)| is_named(*record))?;
            Some(AssetId::new(Table::Scripts, id))
        }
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
            return Ok(Some(Incoming::new(path, Sort::Media(media.decides), media.bundle.into())));
        }
        if let Some(scene) = read_scene(file, context)? {
            let mut bundle = ProjectBundle::new();
            bundle.set_prefab(id, scene.value)?;
            return Ok(Some(Incoming::new(path, Sort::Asset, Outcome::new(bundle, scene.diagnostics))));
        }
        // The name only says what to expect of a file that is past recognising.
        match ContentKind::for_path(path) {
            Some(kind) => read_content(path, kind, file, context).map(Some),
            None if file.is_empty() || is_project(file) => Ok(None),
            None => json::check_real_content(file).map(|()| None),
        }
    };
    read().map_err(|error| error.in_file(path))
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
