//! Keeping each script's users its own.
//!
//! Invariant: a reference to a script leads to the same script after an import as before it, in the project and in
//! each incoming file. A reference may go by a display name, which another script can share or have as its id. Such a
//! field is rewritten to the id; an `import` in a source cannot be, so the whole import is refused.

use std::collections::{BTreeMap, HashSet};

use awaken_assets::core::{Diagnostic, Error, Json, Result};
use awaken_assets::graph::{Reference, ReferenceGraph, ReferenceKind, Referrer};
use awaken_assets::{AssetId, ProjectBundle, Table};

use super::batch::{Batch, set_reference};
use super::merge::Merge;
use crate::codes;

/// A certain reference to a script, which is still recognised after the asset that holds it has moved.
#[derive(Clone, Debug)]
pub(super) struct Binding(Reference);

/// Where a reference stands: in what, at which pointer inside that, and on which line of a source.
type Site<'a> = (&'a Referrer, &'a str, Option<usize>);

impl Binding {
    fn all(graph: &ReferenceGraph) -> impl Iterator<Item = Binding> {
        graph.references().filter(|reference| binds(reference)).cloned().map(Binding)
    }

    pub(super) fn user(&self) -> Option<&AssetId> {
        self.0.from.asset()
    }

    pub(super) fn follow(&mut self, new_ids: &BTreeMap<&AssetId, &String>) {
        if let Some(&id) = new_ids.get(&self.0.to) {
            self.0.to.id.clone_from(id);
        }
        if let Referrer::Asset(user) = &mut self.0.from
            && let Some(&id) = new_ids.get(&*user)
        {
            user.id.clone_from(id);
        }
    }
}

fn binds(reference: &Reference) -> bool {
    reference.to.table == Table::Scripts && reference.kind.is_certain() && !reference.is_missing
}

/// Splits a reference's pointer into that of its record or setting, and the rest.
fn split_pointer(reference: &Reference) -> (&str, &str) {
    let depth = if reference.from.asset().is_some() { 2 } else { 1 };
    let pointer = &reference.pointer;
    pointer.split_at(pointer.match_indices('/').nth(depth).map_or(pointer.len(), |(offset, _)| offset))
}

fn site(reference: &Reference) -> Site<'_> {
    (&reference.from, split_pointer(reference).1, reference.line)
}

impl Merge<'_> {
    /// Notes which scripts a batch's assets use. A name that would lead elsewhere in the project becomes the id now,
    /// so that a second import compares equal with the first.
    pub(super) fn bind_scripts(&self, batch: &mut Batch) -> Result<()> {
        if batch.bundle.records(Table::Scripts).next().is_none() {
            return Ok(());
        }
        let graph = ReferenceGraph::of(&batch.bundle, self.context);
        batch.bindings = Binding::all(&graph).collect();
        let mut by_id = Vec::new();
        for reference in graph.references().filter(|it| binds(it) && it.kind == ReferenceKind::Declared) {
            let Some(text) = batch.text_of(reference) else { continue };
            let written = AssetId::new(Table::Scripts, text);
            if written != reference.to && self.provider(&written).is_some_and(|found| *found != reference.to) {
                by_id.push((reference, reference.to.id.as_str()));
            }
        }
        batch.rewrite(by_id.into_iter())
    }

    /// Upholds the invariant, once every asset has its place.
    pub(super) fn keep_script_users(&mut self) -> Result<()> {
        if !self.landed.keys().chain(&self.changes.kept).any(|asset| asset.table == Table::Scripts) {
            return Ok(());
        }
        self.check_kept_scripts()?;
        let is_as_before = |user: &AssetId| {
            !self.changes.replaced.contains(user) && self.bindings.get(user).is_none_or(|own| own.is_empty())
        };
        let before = ReferenceGraph::of(self.before, self.context);
        let ours = Binding::all(&before).filter(|binding| binding.user().is_none_or(is_as_before));
        let expected: Vec<Binding> = ours.chain(self.bindings.values().flatten().cloned()).collect();

        let after = ReferenceGraph::of(&self.project, self.context);
        let found: HashSet<_> = after.references().filter(|it| binds(it)).map(|it| (site(it), &it.to)).collect();
        let mut captured: BTreeMap<&Referrer, Vec<&Reference>> = BTreeMap::new();
        for Binding(reference) in expected.iter().filter(|Binding(it)| !found.contains(&(site(it), &it.to))) {
            if reference.kind != ReferenceKind::Declared {
                return Err(self.misled_import(reference));
            }
            captured.entry(&reference.from).or_default().push(reference);
        }
        for (user, references) in captured {
            write_ids(&mut self.project, user, &references)?;
            let message = format!("{user} now names a script by its id, since its name would have led to another");
            self.diagnostics.push(Diagnostic::info(codes::SCRIPT_CLASH, message));
        }
        self.warn_of_captured_mentions(&after);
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
            for Binding(reference) in self.bindings.get(user).into_iter().flatten() {
                if let Some(source) = self.other_code.get(&reference.to) {
                    let cause = format!("{reference}, but that id is taken by other code, which would run instead");
                    let remedy = "say whether to keep, replace or rename on a clash, or import with a prefix";
                    return Err(Error::new(codes::SCRIPT_CLASH, format!("{cause}; {remedy}")).in_file(&source.path));
                }
                if seen.insert(&reference.to) {
                    waiting.push(&reference.to);
                }
            }
        }
        Ok(())
    }

    fn misled_import(&self, reference: &Reference) -> Error {
        let (place, script) = (reference.place(), &reference.to);
        let cause = format!("{place} imports {script}, and would no longer lead to it among scripts of the same name");
        let remedy = "give one of those scripts another name, also where it is imported";
        let error = Error::new(codes::SCRIPT_CLASH, format!("{cause}; {remedy}"));
        match reference.from.asset().and_then(|user| self.landed.get(user)) {
            Some(source) => error.in_file(&source.path),
            None => error,
        }
    }

    /// A string that was a script's name is now a new script's id. It may mean neither, so it is left as it is.
    fn warn_of_captured_mentions(&mut self, after: &ReferenceGraph) {
        let names = self.before.records(Table::Scripts).filter_map(|(_, script)| script.get("name")?.as_str());
        let names: HashSet<_> = names.collect();
        for reference in after.references().filter(|it| it.kind == ReferenceKind::Mention) {
            if reference.to.table == Table::Scripts
                && names.contains(reference.to.id.as_str())
                && self.changes.added.contains(&reference.to)
                && reference.from.asset().is_none_or(|user| !self.landed.contains_key(user))
            {
                let message =
                    format!("{reference}, which is new; if it means the older script of that name, give its id");
                self.diagnostics.push(Diagnostic::warning(codes::SCRIPT_CLASH, message).at(&reference.pointer));
            }
        }
    }
}

/// Makes each of the `references`, which `user` holds, name its script by id.
fn write_ids(project: &mut ProjectBundle, user: &Referrer, references: &[&Reference]) -> Result<()> {
    // A record that blocks saving would, once rewritten, pass for one that was mended.
    if user.asset().is_some_and(|asset| project.record(asset).is_some_and(|it| !asset.table.recognises(it))) {
        project.to_saved_json()?;
    }
    let key = if let Referrer::Setting(key) = user { key } else { "scene" };
    let stored = user.asset().map_or_else(|| project.setting(key), |asset| project.record(asset));
    let Some(mut holder) = stored.map(Json::from) else { return Ok(()) };
    for reference in references {
        set_reference(&mut holder, split_pointer(reference).0, reference, &reference.to.id);
    }
    match user.asset() {
        Some(asset) => project.set_record(asset, holder)?,
        None => project.set_setting(key, holder),
    }
    Ok(())
}
