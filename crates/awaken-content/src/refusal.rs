//! Saying what a file is, when it is not what was expected.

use std::fmt;

use awaken_assets::core::internal::opens_object;
use awaken_assets::core::json::{self, Kind};
use awaken_assets::core::{Context, Error, Json, JsonRef, Outcome, Result, Scene, codes};
use awaken_assets::{is_package, is_project, media};

use crate::kind::ContentKind;

const CHECK_PATH: &str = "check the path";

/// Parses a file that should be JSON. Text that does not parse gets the parser's error, and a binary file is named.
pub(crate) fn parse_as(file: &[u8], expected: impl fmt::Display, context: &Context) -> Result<Outcome<Json>> {
    if is_project(file) || media::sniff(file).is_some() {
        return Err(wrong_kind(file, expected));
    }
    match json::parse_file(file, &context.limits) {
        Err(error) if error.kind() == codes::TEXT_ENCODING && !opens_object(file) => Err(wrong_kind(file, expected)),
        parsed => parsed,
    }
}

/// The refusal of `file`, which is not what was `expected`.
pub(crate) fn wrong_kind(file: &[u8], expected: impl fmt::Display) -> Error {
    if is_package(file) {
        return refuse(ContentKind::Package, expected, CHECK_PATH);
    }
    if is_project(file) {
        return refuse("a project", expected, "export the assets that you want from it as a package");
    }
    if let Some(format) = media::sniff(file) {
        return refuse(format.description, expected, CHECK_PATH);
    }
    match json::decode_text(file).map(|text| text.parse::<Json>()) {
        Ok(Ok(document)) => wrong_json_kind(document.view(), expected),
        Ok(Err(error)) => refuse("text that is not JSON", expected, CHECK_PATH).caused_by(error),
        Err(error) => refuse("binary data of no known kind", expected, CHECK_PATH).caused_by(error),
    }
}

/// [`wrong_kind`], for a file that has been parsed.
pub(crate) fn wrong_json_kind(document: JsonRef<'_>, expected: impl fmt::Display) -> Error {
    if let Some(kind) = ContentKind::of_json(document) {
        return refuse(kind, expected, CHECK_PATH);
    }
    let tags: Vec<&str> = ContentKind::ALL.iter().filter_map(|kind| kind.tag()).collect();
    let set_tag = format!("set \"awaken\" to one of {}", tags.join(", "));
    if let Some(tag) = document.get("awaken") {
        refuse(format_args!("a file whose tag is {}", tag.summary()), expected, &set_tag)
    } else if Scene::from_json(document.to_json()).is_ok() {
        refuse("a loose scene", expected, CHECK_PATH)
    } else if document.kind() == Kind::Object {
        let remedy = set_tag + ", or give a hook material its id, name, hooks and params";
        refuse("JSON with no \"awaken\" tag", expected, &remedy)
    } else {
        refuse(format_args!("JSON that holds {}", document.kind()), expected, "write one object")
    }
}

fn refuse(found: impl fmt::Display, expected: impl fmt::Display, remedy: &str) -> Error {
    Error::new(codes::WRONG_KIND, format!("this is {found}, but {expected} was expected")).with_remedy(remedy)
}
