//! The findings of one conversion. One event has one code, whichever format meets it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt::Display;

use awaken_assets::AssetId;
use awaken_assets::codes::COARSE_UVS;
use awaken_assets::core::internal::list_some;
use awaken_assets::core::{Diagnostic, Outcome, Result, SceneEntity, Severity, codes};
use awaken_assets::stage::Omission;

use crate::codes::NOT_CONVERTED;
use crate::files::is_absent;

/// How many names a warning lists before it only counts.
const MAX_NAMES: usize = 24;

/// Gathers what a conversion finds and loses.
#[derive(Debug, Default)]
pub struct Notes {
    found: Vec<Diagnostic>,
    /// The messages given to [`push_once`](Self::push_once).
    said: HashSet<String>,
    assets_left_out: HashSet<AssetId>,
    /// By the id of a mesh: a warning that is due once a texture reads its UVs.
    coarse_uvs: HashMap<String, Diagnostic>,
    /// Names, by the kind of thing that they are.
    left_out: BTreeMap<&'static str, BTreeSet<String>>,
}

impl Notes {
    /// Adds a finding as it is.
    pub fn push(&mut self, found: Diagnostic) {
        self.found.push(found);
    }

    /// Adds a finding, unless the same was said of another place.
    pub fn push_once(&mut self, found: Diagnostic) {
        if self.said.insert(found.message.clone()) {
            self.found.push(found);
        }
    }

    /// Adds an outcome's findings and returns its value.
    pub fn take<T>(&mut self, outcome: Outcome<T>) -> T {
        outcome.report_to(&mut self.found)
    }

    /// Adds the findings of storing a mesh, and returns its id.
    ///
    /// Coarse UVs show only under a texture, so that warning waits for [`mesh_is_textured`](Self::mesh_is_textured).
    pub fn take_mesh(&mut self, stored: Outcome<String>) -> String {
        for found in stored.diagnostics {
            if found.code == COARSE_UVS {
                self.coarse_uvs.insert(stored.value.clone(), found);
            } else {
                self.push_once(found);
            }
        }
        stored.value
    }

    /// Says that a texture is drawn on a mesh that went through [`take_mesh`](Self::take_mesh).
    pub fn mesh_is_textured(&mut self, id: &str) {
        if let Some(warning) = self.coarse_uvs.remove(id) {
            self.push_once(warning);
        }
    }

    /// Warns, once for each message, that the other format has no place for the value at `pointer`.
    pub fn not_converted(&mut self, pointer: impl Display, message: impl Into<String>) {
        self.push_once(Diagnostic::warning(NOT_CONVERTED, message).at(pointer));
    }

    /// Names something that the other format has no place for. Each `kind`, such as `components`, gets one warning.
    pub fn leave_out(&mut self, kind: &'static str, name: &str) {
        self.left_out.entry(kind).or_default().insert(name.to_owned());
    }

    /// Names the components of `entities` that are not among those `converted`.
    pub fn leave_out_components<'a>(
        &mut self,
        entities: impl IntoIterator<Item = &'a SceneEntity>,
        converted: &[&str],
    ) {
        for (name, _) in entities.into_iter().flat_map(SceneEntity::components) {
            if !converted.contains(&&*name) {
                self.leave_out("components", &name);
            }
        }
    }

    /// Warns, once, that an export goes without an asset. `why` gives the code, the place and the cause.
    pub fn leave_out_asset(&mut self, asset: AssetId, why: Diagnostic) {
        self.assets_left_out.insert(asset.clone());
        self.push_once(Omission { asset, why: why.with_severity(Severity::Warning) }.into());
    }

    /// Whether [`leave_out_asset`](Self::leave_out_asset) has warned of this asset.
    pub fn has_left_out(&self, asset: &AssetId) -> bool {
        self.assets_left_out.contains(asset)
    }

    /// Turns the error of a file that is missing, or that may not be read, into a warning at `pointer`.
    pub fn unless_absent<T>(&mut self, read: Result<T>, pointer: impl Display) -> Result<Option<T>> {
        match read {
            Err(error) if is_absent(&error) => {
                self.push_once(Diagnostic::from(error).with_severity(Severity::Warning).at(pointer));
                Ok(None)
            }
            read => read.map(Some),
        }
    }

    /// Turns any error about a file that the conversion can do without into a warning, unless it is past a limit.
    pub fn unless_unusable<T>(&mut self, result: Result<T>, pointer: impl Display) -> Result<Option<T>> {
        match result {
            Err(error) if error.kind() != codes::LIMIT => {
                self.push_from_other_file(Diagnostic::from(error).with_severity(Severity::Warning), pointer);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// Adds a finding about the file that is named at `pointer`. Its place in that file becomes part of its message.
    pub fn push_from_other_file(&mut self, mut found: Diagnostic, pointer: impl Display) {
        let remedy = found.remedy.take();
        found.message = found.to_string();
        found.remedy = remedy;
        found.file = None;
        found.position = None;
        found.pointer = pointer.to_string();
        self.push(found);
    }

    /// A mark for [`since`](Self::since).
    pub fn mark(&self) -> usize {
        self.found.len()
    }

    /// The findings added after `mark`, for a caller that knows more of their place.
    pub fn since(&mut self, mark: usize) -> &mut [Diagnostic] {
        let start = mark.min(self.found.len());
        &mut self.found[start..]
    }

    /// Every finding in order, and then a warning for each kind of thing left out of `output`, such as `the rig scene`.
    pub fn finish(mut self, output: &str) -> Vec<Diagnostic> {
        for (kind, names) in self.left_out {
            let names = list_some(names.iter().map(|name| format!("{name:?}")), MAX_NAMES);
            let warning = Diagnostic::warning(NOT_CONVERTED, format!("left out of {output}: {kind} {names}"));
            self.found.push(warning.with_remedy("keep the project for them"));
        }
        self.found
    }
}

/// The outcome with each error as a warning, for work that goes on in spite of it.
pub fn errors_as_warnings<T>(mut outcome: Outcome<T>) -> Outcome<T> {
    for found in &mut outcome.diagnostics {
        found.severity = found.severity.min(Severity::Warning);
    }
    outcome
}
