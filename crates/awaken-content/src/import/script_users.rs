//! Keeping each script's users its own.
//!
//! Invariant: a reference to a script leads to the same script after an import as before it, in the project and in
//! each incoming file. A reference may go by a display name, which another script can share or have as its id. It is
//! then rewritten to the id, and where even that does not serve, the import is refused.

use std::collections::HashSet;

use awaken_assets::core::{Diagnostic, Error, Result};
use awaken_assets::graph::{Reference, ReferenceGraph, ReferenceKind};
use awaken_assets::{AssetId, Table, info};

use super::batch::Batch;
use super::binding::{Binding, misdirected};
use super::importer::Importer;
use super::rewrite::{misdirection, rewrite};
use crate::codes;

/// Whether an import's path ends in its script's id, and not in its display name.
fn goes_by_id(path: &str, id: &str) -> bool {
    let file = path.rsplit('/').next().unwrap_or(path);
    let name = id.rsplit('/').next().unwrap_or(id);
    name == "index" || file.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl Importer<'_> {
    /// Notes which scripts a batch's assets use. A name that would lead elsewhere in the project becomes the id now,
    /// so that a second import compares equal with the first.
    pub(super) fn bind_scripts(&self, batch: &mut Batch) -> Result<()> {
        if batch.bundle.records(Table::Scripts).next().is_none() {
            return Ok(());
        }
        let mut bindings = Binding::all(&ReferenceGraph::of(&batch.bundle, self.context));
        bindings.retain(|binding| !binding.reference.is_missing);
        let mut by_id = Vec::new();
        for Binding { reference, .. } in &bindings {
            let script = &reference.to;
            let Some(name) = batch.bundle.record(script).and_then(info::name) else { continue };
            let name = AssetId::new(Table::Scripts, name);
            let mut holders = self.providers(&name);
            let is_misdirected = match reference.import_path() {
                // A field takes the first script of its name, and an import needs there to be only one.
                Some(path) => !goes_by_id(path, &script.id) && holders.any(|holder| holder != script),
                None => {
                    batch.text_of(reference).is_some_and(|text| text != script.id)
                        && holders.next().is_some_and(|holder| holder != script)
                }
            };
            if is_misdirected {
                by_id.push((reference, script.id.as_str()));
            }
        }
        batch.rewrite(by_id.into_iter())?;
        batch.bindings = bindings;
        Ok(())
    }

    /// Upholds the invariant, once every asset has its place.
    pub(super) fn keep_script_users(&mut self) -> Result<()> {
        if !self.placed.keys().chain(&self.changes.kept).any(|asset| asset.table == Table::Scripts) {
            return Ok(());
        }
        self.check_kept_scripts()?;
        let is_as_before = |user: &AssetId| !self.changes.replaced.contains(user);
        let mut expected = Binding::all(&ReferenceGraph::of(self.before, self.context));
        expected.retain(|binding| !binding.reference.is_missing && binding.user().is_none_or(is_as_before));
        expected.extend(self.bindings.values().flatten().cloned());

        let after = ReferenceGraph::of(&self.project, self.context);
        self.warn_of_shadowed_mentions(&after);
        let found = Binding::all(&after);
        let mut changes = misdirected(&expected, &found);
        if changes.is_empty() {
            return Ok(());
        }
        // An import that is ambiguous can be mended. One that finds its script and cannot use it has another fault.
        let finds = |import: &Reference, script: &AssetId| {
            after.references_to(script).any(|it| it.from == import.from && it.line == import.line && !it.is_missing)
        };
        if let Some(&(import, script)) =
            changes.iter().find(|(it, script)| it.import_obstacle().is_some() && finds(it, script))
        {
            return Err(self.misdirected_error(import, script));
        }
        // A record that blocks saving would, once rewritten, pass for one that was mended.
        self.project.check_can_be_saved()?;
        rewrite(&mut self.project, changes.iter().map(|&(reference, script)| (reference, script.id.as_str())))?;
        let found = Binding::all(&ReferenceGraph::of(&self.project, self.context));
        if let Some(&(reference, script)) = misdirected(&expected, &found).first() {
            return Err(self.misdirected_error(reference, script));
        }
        changes.dedup_by_key(|(reference, script)| (&reference.from, *script));
        for (Reference { from, .. }, script) in changes {
            let message =
                format!("{from} now names {script} by its id, since the name would have led to another script");
            self.diagnostics.push(Diagnostic::info(codes::SCRIPT_CLASH, message));
        }
        Ok(())
    }

    /// A script that differs from the project's may be a later version of it or another script altogether. Only the
    /// user knows, so a new asset gets the project's one only if they asked for that.
    fn check_kept_scripts(&self) -> Result<()> {
        if self.options.on_clash.is_some() {
            return Ok(());
        }
        let mut waiting: Vec<&AssetId> = self.changes.added.iter().chain(&self.changes.replaced).collect();
        let mut seen: HashSet<&AssetId> = waiting.iter().copied().collect();
        while let Some(user) = waiting.pop() {
            for Binding { reference, .. } in self.bindings.get(user).into_iter().flatten() {
                if let Some(origin) = self.other_code.get(&reference.to) {
                    let cause = format!("{reference}, but that id is taken by other code, which would run instead");
                    let remedy = "say whether to keep, replace or rename on a clash, or import with a prefix";
                    return Err(Error::new(codes::SCRIPT_CLASH, cause).with_remedy(remedy).in_file(&origin.path));
                }
                if seen.insert(&reference.to) {
                    waiting.push(&reference.to);
                }
            }
        }
        Ok(())
    }

    fn misdirected_error(&self, reference: &Reference, script: &AssetId) -> Error {
        let subject = format!("{} needs {script}", reference.place());
        let error = misdirection(&subject, reference, "but would get another script", "write its id there");
        match reference.from.asset().and_then(|user| self.placed.get(user)) {
            Some(origin) => error.in_file(&origin.path),
            None => error,
        }
    }

    /// A string that was a script's name is now a new script's id. It may mean neither, so it is left as it is.
    fn warn_of_shadowed_mentions(&mut self, after: &ReferenceGraph) {
        let names = self.before.records(Table::Scripts).filter_map(|(_, script)| info::name(script));
        let names: HashSet<_> = names.collect();
        let added = self.changes.added.iter().filter(|it| it.table == Table::Scripts && names.contains(it.id.as_str()));
        for reference in added.flat_map(|script| after.references_to(script)) {
            if reference.kind == ReferenceKind::Mention
                && reference.from.asset().is_none_or(|user| !self.placed.contains_key(user))
            {
                let warning = Diagnostic::warning(codes::SCRIPT_CLASH, format!("{reference}, which is new"));
                let remedy = "if it means the older script of that name, give its id";
                self.diagnostics.push(warning.with_remedy(remedy).at(&reference.pointer));
            }
        }
    }
}
