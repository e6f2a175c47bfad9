//! Any content file: reading one whose kind is not known, and moving its asset out of or into a project.

use awaken_assets::core::json::{self, Object, Place};
use awaken_assets::core::{Bytes, Context, Diagnostic, Error, Json, JsonRef, Outcome, Result, Severity};
use awaken_assets::{AssetId, ProjectBundle, Table, effect};

use crate::envelope::{self, HEADER_KEYS, TextFile};
use crate::kind::{is_meant_as_json, wrong_kind};
use crate::package::movable_record;
use crate::{AnimGraphFile, ContentKind, EffectFile, MaterialFile, Package, PrefabFile, ScriptFile, codes};

/// A content file of any kind.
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
    /// Recognises a file by its content, and reads it.
    pub fn decode(file: impl Into<Bytes>, context: &Context) -> Result<Outcome<ContentFile>> {
        let file = file.into();
        match ContentKind::sniff(&file) {
            Some(kind) => Self::decode_as(kind, file, context),
            None => Err(refusal(&file, "a content file", context)),
        }
    }

    /// Reads a file that must be of `kind`.
    pub fn decode_as(kind: ContentKind, file: impl Into<Bytes>, context: &Context) -> Result<Outcome<ContentFile>> {
        let file = file.into();
        Ok(match kind {
            ContentKind::Effect => EffectFile::decode(&file, context)?.map(Self::Effect),
            ContentKind::Prefab => PrefabFile::decode(&file, context)?.map(Self::Prefab),
            ContentKind::Script => ScriptFile::decode(&file, context)?.map(Self::Script),
            ContentKind::AnimGraph => AnimGraphFile::decode(&file, context)?.map(Self::AnimGraph),
            ContentKind::Material => MaterialFile::decode(&file, context)?.map(Self::Material),
            ContentKind::Package => Package::decode(file, context)?.map(Self::Package),
        })
    }

    /// The file's bytes.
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

    /// Its kind.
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
                wrap(asset, record).map(Self::Effect)
            }
            Some(ContentKind::Prefab) => wrap(asset, record).map(Self::Prefab),
            Some(ContentKind::Script) => wrap(asset, record).map(Self::Script),
            Some(ContentKind::AnimGraph) => wrap(asset, record).map(Self::AnimGraph),
            Some(ContentKind::Material) => {
                fill_defaults(&mut record, Table::Shaders, &["params"]);
                wrap(asset, record).map(Self::Material)
            }
            Some(ContentKind::Package) | None => return Err(no_content_file(asset)),
        };
        let pointer = project.pointer_to(asset);
        Ok(Outcome::new(file.map_err(|error| error.at(&pointer))?, warnings).at(&pointer))
    }

    /// What the file holds, as a project with no open scene.
    pub fn to_bundle(&self) -> Result<ProjectBundle> {
        let (asset, record) = match self {
            Self::Effect(file) => unwrap(file, Table::ParticleEffects)?,
            Self::Prefab(file) => unwrap(file, Table::Prefabs)?,
            Self::Script(file) => {
                let (asset, mut record) = unwrap(file, Table::Scripts)?;
                record.remove("id");
                fill_defaults(&mut record, Table::Scripts, &["language", "uses"]);
                (asset, record)
            }
            Self::AnimGraph(file) => unwrap(file, Table::AnimGraphs)?,
            Self::Material(file) => unwrap(file, Table::Shaders)?,
            Self::Package(package) => return Ok(package.contents().clone()),
        };
        let mut bundle = ProjectBundle::new();
        bundle.set_record(&asset, record)?;
        Ok(bundle)
    }
}

/// Why a file of no known kind is refused: the slip in its text if it is meant as JSON, or else what it is.
pub(crate) fn refusal(file: &[u8], expected: &str, context: &Context) -> Error {
    let is_json = is_meant_as_json(file) || file.trim_ascii().is_empty();
    let slip = if is_json { json::parse_file(file, &context.limits).map(drop) } else { json::check_real_content(file) };
    slip.err().unwrap_or_else(|| wrong_kind(file, expected))
}

fn no_content_file(asset: &AssetId) -> Error {
    let cause = match asset.table {
        Table::Materials => "is a plain material, and an .awakenmat holds only a hook material",
        _ => "is of a kind that has no file of its own",
    };
    Error::new(codes::NO_CONTENT_FILE, format!("{asset} {cause}; export it as an .awakenpkg"))
}

/// Takes out binary data, and in a script or hook material the keys that its file uses for itself.
fn leave_out_what_text_cannot_hold(asset: &AssetId, record: &mut Json) -> Vec<Diagnostic> {
    let is_taken = |key: &str| matches!(asset.table, Table::Scripts | Table::Shaders) && HEADER_KEYS.contains(&key);
    let lost = record.members().filter(|(key, value)| value.holds_bytes() || is_taken(key));
    let lost: Vec<String> = lost.map(|(key, _)| key.into_owned()).collect();
    let leave_out = |key: &String| {
        record.remove(key);
        let message =
            format!("the {key:?} of {asset} does not travel in this file; export it as an .awakenpkg to keep it");
        Diagnostic::warning(codes::LEFT_BEHIND, message).at(Place::ROOT.key(key))
    };
    lost.iter().map(leave_out).collect()
}

fn fill_defaults(record: &mut Json, table: Table, keys: &[&str]) {
    for spec in table.fields().iter().filter(|spec| keys.contains(&spec.name.as_str())) {
        if record.get(&spec.name).is_none() {
            record.set(&spec.name, spec.default.clone());
        }
    }
}

/// A record inside its file. An error's pointer starts at the record.
fn wrap<T: TextFile>(asset: &AssetId, record: Json) -> Result<T> {
    let name = record.get("name").map_or_else(|| asset.id.as_str().into(), Json::from);
    let mut file = if T::PAYLOAD.is_some() { Object::new() } else { record.view().to_object().unwrap_or_default() };
    file.insert_at(file.position("name").unwrap_or(0), "name", name);
    file.insert_at(file.position(T::ID_KEY).unwrap_or(0), T::ID_KEY, asset.id.as_str());
    if let Some(payload) = T::PAYLOAD {
        file.insert(payload.key, record);
    }
    T::read(Json::from(file).view()).map_err(|error| {
        let mut fault = Diagnostic::from(error);
        if let Some(rest) = T::PAYLOAD.and_then(|payload| fault.pointer.get(1..)?.strip_prefix(payload.key)) {
            fault.pointer = rest.to_owned();
        }
        fault.into()
    })
}

/// A file's asset, as a project stores it.
fn unwrap<T: TextFile>(file: &T, table: Table) -> Result<(AssetId, Json)> {
    let mut json = envelope::to_json(file)?;
    let asset = AssetId::new(table, json.get(T::ID_KEY).and_then(JsonRef::as_str).unwrap_or_default());
    let record = match T::PAYLOAD {
        Some(payload) => json.remove(payload.key).unwrap_or_default(),
        None => {
            for key in HEADER_KEYS {
                json.remove(key);
            }
            json
        }
    };
    Ok((asset, record))
}
