//! Reading a format of `awaken-interop` whose files may be JSON, without parsing one again.

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Context, Diagnostic, Json, Outcome, Result};
use awaken_interop::Files;

use super::handler::SourceFile;

type Opened = Result<Outcome<ProjectBundle>>;

/// The format's functions of these names.
pub(super) struct Reader {
    pub(super) to_project: fn(&[u8], &str, &dyn Files, &Context) -> Opened,
    pub(super) json_to_project: fn(&Json, &[u8], &str, &dyn Files, &Context) -> Opened,
    pub(super) validate: fn(&[u8], &dyn Files, &Context) -> Vec<Diagnostic>,
    pub(super) validate_json: fn(&Json, &[u8], &dyn Files, &Context) -> Vec<Diagnostic>,
}

impl Reader {
    pub(super) fn open(&self, source: &SourceFile<'_>, context: &Context) -> Opened {
        let opened = match source.json {
            Some(json) => (self.json_to_project)(&json.value, &source.bytes(), &source.name, source.files, context)?,
            None => (self.to_project)(&source.bytes(), &source.name, source.files, context)?,
        };
        Ok(source.with_parser_warnings(opened))
    }

    pub(super) fn findings(&self, source: &SourceFile<'_>, context: &Context) -> Vec<Diagnostic> {
        let findings = match source.json {
            Some(json) => (self.validate_json)(&json.value, &source.bytes(), source.files, context),
            None => (self.validate)(&source.bytes(), source.files, context),
        };
        source.after_parsing(findings)
    }
}
