//! A Yugma file in any of its three forms: a scene, a stored document, or a share link.

use awaken_assets::core::json::{self, Place};
use awaken_assets::core::reflect::check_fields;
use awaken_assets::core::{
    Context, Diagnostic, Error, Field, Json, JsonRef, Limits, Origin, Outcome, Record, Result, codes, define_record,
};

use super::{Meta, Scene, check, link};
use crate::converter::errors_as_warnings;

define_record! {
    /// A scene as Yugma's database holds it.
    struct StoredDocument {
        meta: Option<Meta>,
        scene: Scene => required(),
    }
}

/// A scene, and the `{meta, scene}` wrapper if it has one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    /// With this, the document is written in the stored form.
    pub meta: Option<Meta>,
    /// The objects and their environment: all that a share link holds.
    pub scene: Scene,
    /// The wrapper that was read, which may have members that we do not know.
    wrapper: Origin,
}

impl From<Scene> for Document {
    fn from(scene: Scene) -> Document {
        Document { scene, ..Document::default() }
    }
}

impl Document {
    /// Reads a scene, a stored document or a share link. What [`check`](Self::check) finds comes back as warnings.
    pub fn decode(file: &[u8], context: &Context) -> Result<Outcome<Document>> {
        let parsed = parse(file, &context.job(file.len() as u64))?;
        Document::checked(parsed, file).map(errors_as_warnings)
    }

    /// Reads the JSON of `file`, with each finding at its full severity.
    pub(super) fn checked(parsed: Outcome<Json>, file: &[u8]) -> Result<Outcome<Document>> {
        let Outcome { value: json, mut diagnostics } = parsed;
        let document = Document::from_json(&json).map_err(|error| json::locate_error(file, error))?;
        diagnostics.extend(document.check());
        json::locate(file, &mut diagnostics);
        Ok(Outcome::new(document, diagnostics))
    }

    /// Takes JSON as a scene or a stored document.
    pub fn from_json(json: &Json) -> Result<Document> {
        if !is_stored(json)? {
            return Scene::read(json.view()).map(Document::from);
        }
        let StoredDocument { meta, scene, origin } = StoredDocument::read(json.view())?;
        Ok(Document { meta, scene, wrapper: origin })
    }

    /// Its JSON, in which whatever is unchanged has the order and spelling that it was read with.
    pub fn to_json(&self) -> Result<Json> {
        if !self.is_stored() {
            return self.scene.to_json();
        }
        StoredDocument { meta: self.meta.clone(), scene: self.scene.clone(), origin: self.wrapper.clone() }.to_json()
    }

    /// The text of a `.yugma.json` file.
    pub fn encode(&self) -> Result<String> {
        Ok(self.to_json()?.view().to_pretty())
    }

    /// A link to the scene: `page`, which may be empty, then `#` and the compressed text. It leaves out `meta`, so
    /// that sharing a scene does not share its owner's id.
    pub fn share_link(&self, page: &str) -> Result<String> {
        Ok(link::write(page, &self.scene.to_json()?.to_string()))
    }

    /// Values out of range, an order that disagrees with the objects, and ids that point nowhere.
    pub fn check(&self) -> Vec<Diagnostic> {
        check::scene(&self.scene, &Place::of(self.scene_pointer()))
    }

    /// Where the scene stands in the JSON.
    pub(super) fn scene_pointer(&self) -> &'static str {
        if self.is_stored() { "/scene" } else { "" }
    }

    fn is_stored(&self) -> bool {
        self.meta.is_some() || self.wrapper.json().is_some()
    }
}

/// Whether a file is a Yugma scene, stored document or share link.
pub fn sniff(file: &[u8]) -> bool {
    is_share_link(file) || json::parse_file(file, &Limits::default()).is_ok_and(|parsed| has_keys(parsed.value.view()))
}

/// Whether a file is a share link, whole or not. Nothing is expanded, and JSON is ruled out by its first character.
pub fn is_share_link(file: &[u8]) -> bool {
    !file.trim_ascii_start().starts_with(b"{") && json::decode_text(file).is_ok_and(|text| link::sniff(&text))
}

/// Whether a parsed JSON file is a Yugma scene or stored document.
pub fn has_keys(document: JsonRef<'_>) -> bool {
    let scene = match (document.get("objects"), document.get("scene")) {
        (None, Some(scene)) => scene,
        _ => document,
    };
    let Some(objects) = scene.get("objects") else { return false };
    objects.kind() == json::Kind::Object || scene.get("objectOrder").is_some()
}

/// Every field of the wrong type, where reading stops at the first.
pub(super) fn type_errors(json: &Json) -> Vec<Diagnostic> {
    let Ok(stored) = is_stored(json) else { return Vec::new() };
    check_fields(if stored { StoredDocument::fields() } else { Scene::fields() }, json.view(), &Place::ROOT)
}

/// The JSON of a file in any of the three forms.
pub(super) fn parse(file: &[u8], context: &Context) -> Result<Outcome<Json>> {
    json::check_real_content(file)?;
    let text = json::decode_text(file)?;
    if !link::is_meant(&text) {
        return json::parse_file(file, &context.limits);
    }
    Json::parse_with(link::read(&text, &context.limits)?, &context.limits).map_err(|error| {
        error.map_diagnostic(|mut found| {
            // The position is in the expanded text, which the file does not show.
            let place = found.position.take().map(|position| format!("{position}: ")).unwrap_or_default();
            found.message = format!("the share link does not expand to a scene: {place}{}", found.message);
            found
        })
    })
}

fn is_stored(json: &Json) -> Result<bool> {
    match (json.get("objects"), json.get("scene")) {
        (Some(_), _) => Ok(false),
        (None, Some(_)) => Ok(true),
        (None, None) => {
            let message = "this is not a Yugma scene, which has \"objects\", alone or under \"scene\"";
            Err(Error::new(codes::WRONG_KIND, message).with_remedy("check the file"))
        }
    }
}
