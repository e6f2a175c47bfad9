//! What the five text files share: the tag, the version, and an id and name that outrank those inside.

use awaken_assets::core::internal::check_typed_fields;
use awaken_assets::core::json::{self, Kind, Place};
use awaken_assets::core::{
    Context, Diagnostic, Error, FieldSpec, FieldType, Json, JsonRef, Outcome, Record, Result, codes as core_codes,
};
use awaken_assets::effect;

use crate::codes;
use crate::kind::ContentKind;
use crate::refusal::{parse_as, wrong_json_kind};

/// The version of the text files that this build writes, and the latest that it reads.
pub const CONTENT_VERSION: u32 = 1;

/// The members that describe the file and not its asset. Editors read `$schema`.
pub(crate) const HEADER_KEYS: [&str; 3] = ["$schema", "awaken", "version"];

/// The member that holds a file's asset, where that is not the file itself.
#[derive(Clone, Copy)]
pub(crate) struct Payload {
    pub(crate) key: &'static str,
    /// The key by which it is known when it stands under another name.
    pub(crate) known_by: Option<&'static str>,
}

/// Why a file is examined. Reading lets pass what a project can hold too, and validation does not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Read,
    Validate,
}

/// One of the five files that people edit.
pub(crate) trait TextFile: Record {
    const KIND: ContentKind;
    /// The member that gives the asset's id.
    const ID_KEY: &'static str = "id";
    const PAYLOAD: Option<Payload> = None;

    /// Applies the kind's own rules to a file, given the findings of its field types.
    fn apply_rules(_file: &mut Json, _findings: &mut Vec<Diagnostic>, _purpose: Purpose, _context: &Context) {}
}

/// The fields of a whole file, header included.
pub(crate) fn fields<T: TextFile>() -> Vec<FieldSpec> {
    let mut fields = vec![FieldSpec::new("$schema", FieldType::String, Json::NULL)];
    if let Some(tag) = T::KIND.tag() {
        let tag = FieldSpec::new("awaken", FieldType::Enum(vec![tag.into()]), tag.into());
        fields.push(tag.required().with_doc("What kind of file this is."));
    }
    let versions = FieldType::Integer(1..=CONTENT_VERSION.into());
    fields.push(FieldSpec::new("version", versions, 1.into()).with_doc("The version of this kind of file."));
    fields.extend_from_slice(T::fields());
    fields
}

pub(crate) fn decode<T: TextFile>(file: &[u8], context: &Context) -> Result<Outcome<T>> {
    let Outcome { value: document, mut diagnostics } = parse_as(file, T::KIND, context)?;
    let read = from_json(document, file, context)?.report_to(&mut diagnostics);
    Ok(Outcome::new(read, diagnostics))
}

/// Reads the `document` that `file` was parsed into.
pub(crate) fn from_json<T: TextFile>(document: Json, file: &[u8], context: &Context) -> Result<Outcome<T>> {
    let Outcome { value, diagnostics } = examine::<T>(document, file, Purpose::Read, context)?.without_errors()?;
    Ok(Outcome::new(T::read(value.view())?, diagnostics))
}

/// The document as it counts, and every finding with its line and column in `file`. An error means that it is not such
/// a file at all.
pub(crate) fn examine<T: TextFile>(
    mut json: Json,
    file: &[u8],
    purpose: Purpose,
    context: &Context,
) -> Result<Outcome<Json>> {
    check_header(T::KIND, json.view()).map_err(|error| json::locate_error(file, error))?;
    let written_key = adopt_payload::<T>(&mut json);
    impose_identity::<T>(&mut json);

    let mut findings = check_typed_fields(&fields::<T>(), json.view(), effect::codes::UNKNOWN_FIELD);
    if json.get(T::ID_KEY).and_then(JsonRef::as_str).is_some_and(|id| id.trim().is_empty()) {
        let message = format!("the {} is empty, so nothing could refer to this asset", T::ID_KEY);
        findings.push(
            Diagnostic::error(codes::EMPTY_ID, message).with_remedy("give it one").at(Place::ROOT.key(T::ID_KEY)),
        );
    }
    T::apply_rules(&mut json, &mut findings, purpose, context);
    if let Some(payload) = T::PAYLOAD {
        for finding in &mut findings {
            adapt_to_envelope(finding, payload, written_key.as_deref());
        }
    }
    json::locate(file, &mut findings);
    Ok(Outcome::new(json, findings))
}

pub(crate) fn encode<T: TextFile>(file: &T) -> Result<String> {
    Ok(to_json(file)?.view().to_pretty())
}

/// The whole file, header included.
pub(crate) fn to_json<T: TextFile>(file: &T) -> Result<Json> {
    let mut json = file.to_json()?;
    impose_identity::<T>(&mut json);
    if let Some(tag) = T::KIND.tag()
        && let Some(members) = json.as_object_mut()
    {
        let first = usize::from(members.position("$schema") == Some(0));
        members.insert_at(members.position("awaken").unwrap_or(first), "awaken", tag);
        members.insert_at(members.position("version").unwrap_or(first + 1), "version", CONTENT_VERSION);
    }
    Ok(json)
}

fn check_header(kind: ContentKind, json: JsonRef<'_>) -> Result<()> {
    let tag = json.get("awaken");
    // A hook material is known by its shape, and its missing fields say more than a refusal of its kind would.
    let is_untagged = json.kind() == Kind::Object && tag.is_none() && json.get("entities").is_none();
    if ContentKind::of_json(json) != Some(kind) && !(kind.tag().is_none() && is_untagged) {
        let error = wrong_json_kind(json, kind);
        return Err(if tag.is_some() { error.at("/awaken") } else { error });
    }
    match json.get("version") {
        Some(version) if version.as_f64().is_some_and(|version| version > CONTENT_VERSION.into()) => {
            let message = format!("this file is version {version}, but this build reads up to {CONTENT_VERSION}");
            Err(Error::new(core_codes::NEWER_VERSION, message).with_remedy("use a later build").at("/version"))
        }
        _ => Ok(()),
    }
}

/// Gives the payload its usual key if it is the only member that looks like one, and returns the key that it had.
fn adopt_payload<T: TextFile>(json: &mut Json) -> Option<String> {
    let payload = T::PAYLOAD?;
    let mark = payload.known_by?;
    let marked = json.members().filter(|(_, value)| value.get(mark).is_some()).map(|(key, _)| key.into_owned());
    let [written] = <[String; 1]>::try_from(marked.collect::<Vec<_>>()).ok()?;
    json.as_object_mut()?.rename(&written, payload.key).then_some(written)
}

/// Copies the file's id and name onto its payload, so that the two cannot disagree. An absent name is the id.
fn impose_identity<T: TextFile>(json: &mut Json) {
    if T::ID_KEY != "id" || T::KIND.tag().is_none() {
        return;
    }
    let text = |key| json.get(key).filter(|value| value.kind() == Kind::String).map(Json::from);
    let Some(id) = text("id") else { return };
    let name = text("name").unwrap_or_else(|| id.clone());
    if json.get("name").is_none() {
        json.set("name", name.clone());
    }
    let payload = T::PAYLOAD.and_then(|payload| json.get_mut(payload.key)).and_then(Json::as_object_mut);
    if let Some(inner) = payload {
        inner.insert_at(inner.position("id").unwrap_or(0), "id", id);
        inner.insert_at(inner.position("name").unwrap_or(1), "name", name);
    }
}

/// Points a finding at the key that the person wrote, and says that only the payload reaches a project.
fn adapt_to_envelope(finding: &mut Diagnostic, payload: Payload, written_key: Option<&str>) {
    let segments: Vec<String> = Place::segments(&finding.pointer).map(Into::into).collect();
    match (segments.as_slice(), written_key) {
        ([key], _) if finding.code == effect::codes::UNKNOWN_FIELD => {
            finding.message = format!("the field {key:?} is not known, and is not imported");
            finding.remedy = Some(format!("if it is the asset's, move it into {:?}", payload.key));
        }
        ([first, ..], Some(written)) if first == payload.key => {
            finding.pointer.replace_range(..=first.len(), &Place::ROOT.key(written).to_string());
        }
        _ => {}
    }
}
