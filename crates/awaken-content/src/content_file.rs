//! Any content file: reading one whose kind is not known, and moving its asset out of or into a project.

use awaken_assets::core::json::{Object, Place};
use awaken_assets::core::{Bytes, Context, Diagnostic, Error, Json, Outcome, Result, Severity, codes as core_codes};
use awaken_assets::{AssetId, ProjectBundle, Table, effect, is_package};

use crate::codes;
use crate::envelope::{self, HEADER_KEYS, TextFile};
use crate::kind::ContentKind;
use crate::package::{Package, movable_record};
use crate::refusal::{parse_as, wrong_json_kind};
use crate::text_files::{AnimGraphFile, EffectFile, MaterialFile, PrefabFile, ScriptFile};

/// What a refusal says was expected, when any kind would do.
pub(crate) const ANY_KIND: &str = "a content file";

/// A content file whose kind is not known in advance. To demand one kind, use that variant's own type.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "one is held at a time, and a box would only hinder matching")]
pub enum ContentFile {
    /// `.awakenfx`
    Effect(EffectFile),
    /// `.awakenprefab`
    Prefab(PrefabFile),
    /// `.awakenscript`
    Script(ScriptFile),
    /// `.awakenanimgraph`
    AnimGraph(AnimGraphFile),
    /// `.awakenmat`
    Material(MaterialFile),
    /// `.awakenpkg`
    Package(Package),
}

impl ContentFile {
    /// Recognises a file by its content, and reads it. Text that does not parse gets the parser's error.
    pub fn decode(file: impl Into<Bytes>, context: &Context) -> Result<Outcome<ContentFile>> {
        let file = file.into();
        if is_package(&file) {
            return Self::decode_as(ContentKind::Package, file, context);
        }
        let Outcome { value: document, mut diagnostics } = parse_as(&file, ANY_KIND, context)?;
        let read = Self::from_json(document, &file, context)?.report_to(&mut diagnostics);
        Ok(Outcome::new(read, diagnostics))
    }

    /// [`decode`](Self::decode), for a caller that has parsed `file` into `document`, and has the parser's warnings
    /// already. `file` gives each diagnostic its line and column.
    pub fn from_json(document: Json, file: &[u8], context: &Context) -> Result<Outcome<ContentFile>> {
        Ok(match ContentKind::of_json(document.view()) {
            Some(ContentKind::Effect) => envelope::from_json(document, file, context)?.map(Self::Effect),
            Some(ContentKind::Prefab) => envelope::from_json(document, file, context)?.map(Self::Prefab),
            Some(ContentKind::Script) => envelope::from_json(document, file, context)?.map(Self::Script),
            Some(ContentKind::AnimGraph) => envelope::from_json(document, file, context)?.map(Self::AnimGraph),
            Some(ContentKind::Material) => envelope::from_json(document, file, context)?.map(Self::Material),
            Some(ContentKind::Package) | None => return Err(wrong_json_kind(document.view(), ANY_KIND)),
        })
    }

    /// Reads a file that must be of `kind`.
    pub(crate) fn decode_as(kind: ContentKind, file: Bytes, context: &Context) -> Result<Outcome<ContentFile>> {
        Ok(match kind {
            ContentKind::Effect => EffectFile::decode(&file, context)?.map(Self::Effect),
            ContentKind::Prefab => PrefabFile::decode(&file, context)?.map(Self::Prefab),
            ContentKind::Script => ScriptFile::decode(&file, context)?.map(Self::Script),
            ContentKind::AnimGraph => AnimGraphFile::decode(&file, context)?.map(Self::AnimGraph),
            ContentKind::Material => MaterialFile::decode(&file, context)?.map(Self::Material),
            ContentKind::Package => Package::decode(file, context)?.map(Self::Package),
        })
    }

    /// The bytes to save: indented JSON, or for a package a container.
    pub fn encode(&self) -> Result<Vec<u8>> {
        let text = match self {
            Self::Effect(file) => file.encode(),
            Self::Prefab(file) => file.encode(),
            Self::Script(file) => file.encode(),
            Self::AnimGraph(file) => file.encode(),
            Self::Material(file) => file.encode(),
            Self::Package(package) => return package.encode(),
        };
        text.map(String::into_bytes)
    }

    /// Gives the extension to save it under, and the table that its asset goes to.
    pub fn kind(&self) -> ContentKind {
        match self {
            Self::Effect(_) => ContentKind::Effect,
            Self::Prefab(_) => ContentKind::Prefab,
            Self::Script(_) => ContentKind::Script,
            Self::AnimGraph(_) => ContentKind::AnimGraph,
            Self::Material(_) => ContentKind::Material,
            Self::Package(_) => ContentKind::Package,
        }
    }

    /// The file of one asset of a project. For any other asset, or several, see [`assemble_package`](crate::assemble_package).
    pub fn from_asset(project: &ProjectBundle, asset: &AssetId) -> Result<Outcome<ContentFile>> {
        let mut record = movable_record(project, asset)?.to_json();
        let mut warnings = leave_out_what_text_cannot_hold(asset, &mut record);
        let file = match ContentKind::for_table(asset.table) {
            Some(ContentKind::Effect) => {
                let faults = effect::check(record.view()).into_iter();
                warnings.extend(faults.map(|fault| fault.with_severity(Severity::Warning)));
                to_file(asset, record).map(Self::Effect)
            }
            Some(ContentKind::Prefab) => to_file(asset, record).map(Self::Prefab),
            Some(ContentKind::Script) => to_file(asset, record).map(Self::Script),
            Some(ContentKind::AnimGraph) => to_file(asset, record).map(Self::AnimGraph),
            Some(ContentKind::Material) => {
                fill_defaults(&mut record, Table::Shaders, &["params"]);
                to_file(asset, record).map(Self::Material)
            }
            Some(ContentKind::Package) | None => return Err(no_content_file(asset)),
        };
        let pointer = project.pointer_to(asset);
        Ok(Outcome::new(file.map_err(|error| error.at(&pointer))?, warnings).at(&pointer))
    }

    /// What the file holds, as a project with no open scene.
    pub fn to_bundle(&self) -> Result<ProjectBundle> {
        let (asset, record) = match self {
            Self::Effect(file) => to_record(file, Table::ParticleEffects)?,
            Self::Prefab(file) => to_record(file, Table::Prefabs)?,
            Self::Script(file) => {
                let (asset, mut record) = to_record(file, Table::Scripts)?;
                record.remove("id");
                fill_defaults(&mut record, Table::Scripts, &["language", "uses"]);
                (asset, record)
            }
            Self::AnimGraph(file) => to_record(file, Table::AnimGraphs)?,
            Self::Material(file) => to_record(file, Table::Shaders)?,
            Self::Package(package) => return Ok(package.contents().clone()),
        };
        let mut bundle = ProjectBundle::new();
        bundle.set_record(&asset, record)?;
        Ok(bundle)
    }
}

fn no_content_file(asset: &AssetId) -> Error {
    let cause = match asset.table {
        Table::Materials => "is a plain material, and an .awakenmat holds only a hook material",
        _ => "is of a kind that has no file of its own",
    };
    Error::new(codes::NO_CONTENT_FILE, format!("{asset} {cause}")).with_remedy("export it as an .awakenpkg")
}

/// Takes out binary data, and in a script or hook material the keys that its file uses for itself.
fn leave_out_what_text_cannot_hold(asset: &AssetId, record: &mut Json) -> Vec<Diagnostic> {
    let is_taken = |key: &str| matches!(asset.table, Table::Scripts | Table::Shaders) && HEADER_KEYS.contains(&key);
    let lost = record.members().filter(|(key, value)| value.holds_bytes() || is_taken(key));
    let lost: Vec<String> = lost.map(|(key, _)| key.into_owned()).collect();
    let mut warnings = Vec::new();
    for key in lost {
        record.remove(&key);
        let warning =
            Diagnostic::warning(codes::LEFT_BEHIND, format!("the {key:?} of {asset} does not travel in this file"));
        warnings.push(warning.with_remedy("export it as an .awakenpkg to keep it").at(Place::ROOT.key(&key)));
    }
    warnings
}

fn fill_defaults(record: &mut Json, table: Table, keys: &[&str]) {
    for spec in table.fields().iter().filter(|spec| keys.contains(&spec.name.as_str())) {
        if record.get(&spec.name).is_none() {
            record.set(&spec.name, spec.default.clone());
        }
    }
}

/// A record inside its file. An error's pointer starts at the record.
fn to_file<T: TextFile>(asset: &AssetId, record: Json) -> Result<T> {
    let name = record.get("name").map_or_else(|| asset.id.as_str().into(), Json::from);
    // A record that is no object gives a file that lacks every field, and reading that names the first.
    let mut file = if T::PAYLOAD.is_some() { Object::new() } else { record.view().to_object().unwrap_or_default() };
    file.insert_at(file.position("name").unwrap_or(0), "name", name);
    file.insert_at(file.position(T::ID_KEY).unwrap_or(0), T::ID_KEY, asset.id.as_str());
    if let Some(payload) = T::PAYLOAD {
        file.insert(payload.key, record);
    }
    T::read(Json::from(file).view()).map_err(|error| {
        error.map_diagnostic(|mut fault| {
            if let Some(rest) = T::PAYLOAD.and_then(|payload| fault.pointer.get(1..)?.strip_prefix(payload.key)) {
                fault.pointer = rest.to_owned();
            }
            fault
        })
    })
}

/// A file's asset, as a project stores it.
fn to_record<T: TextFile>(file: &T, table: Table) -> Result<(AssetId, Json)> {
    let mut json = envelope::to_json(file)?;
    let lacks = |key: &str| Error::new(core_codes::MISSING_FIELD, format!("{key:?} is missing"));
    let id = json.get(T::ID_KEY).and_then(|id| id.as_str()).ok_or_else(|| lacks(T::ID_KEY))?;
    let asset = AssetId::new(table, id);
    if let Some(payload) = T::PAYLOAD {
        return Ok((asset, json.remove(payload.key).ok_or_else(|| lacks(payload.key))?));
    }
    for key in HEADER_KEYS {
        json.remove(key);
    }
    Ok((asset, json))
}
