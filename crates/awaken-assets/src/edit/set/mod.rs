//! Setting fields of entities, assets and settings by their paths.
//!
//! Invariant: the edit is made on a copy, which takes the project's place only if it has no new problem.

mod arithmetic;
mod assignment;
mod entities;
mod names;
mod patch;
mod records;
mod slot;
mod value;

use awaken_core::components::Script;
use awaken_core::{Component, Context, Diagnostic, Outcome, Registry, Result};

pub use self::assignment::Assignment;
use self::slot::Rules;
use super::select::{Selected, Selector};
use super::verdict::{Touched, judge};
use crate::graph::Index;
use crate::{AssetId, Document, Pattern, ProjectBundle};

/// How to set fields. Start from `default()` and change a field.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SetOptions {
    /// Whether to add a field, a component or an enum's value that is not described, and so may be a mistake.
    pub allow_unknown: bool,
}

impl ProjectBundle {
    /// Applies `assignments`, in order, to each entity that `selector` names, and returns those that changed.
    ///
    /// Values are checked against the context's registry. If an assignment fails on any entity, or the result has a
    /// problem that the project had not, nothing changes.
    pub fn set_on_entities(
        &mut self,
        selector: &Selector,
        assignments: &[Assignment],
        options: &SetOptions,
        context: &Context,
    ) -> Result<Outcome<Vec<Selected>>> {
        let rules = rules(options, context);
        let selection = self.select_entities(selector, context)?;
        let mut warnings = Vec::new();
        for assignment in assignments {
            warnings.extend(names::check_head(assignment, self, &selection, rules)?);
        }
        warnings.dedup();

        let phase = context.phase("Setting fields", 0);
        let mut edited = self.clone();
        let mut changed = Vec::new();
        let mut touched = Touched::default();
        let assets = Index::of(self);
        for selected in selection {
            let Some(scene) = entities::assign(selected, assignments, &assets, rules)? else { continue };
            let list = if scene.is_surely_valid { &mut touched.valid_scenes } else { &mut touched.scenes };
            list.push(scene.changed.id.clone());
            edited.set_scene_by_id(&scene.changed.id, scene.changed.scene.clone())?;
            changed.push(scene.changed);
        }
        drop(phase);
        let has_defaults = !changed.is_empty() && assignments.iter().any(|it| is_described(it.head(), context));
        touched.references = has_defaults || !touched.scenes.is_empty();
        let verdict = self.adopt(edited, &touched, rules, context);
        let verdict = verdict.map_err(|error| error.map_diagnostic(|found| name_entity(found, &changed, self)))?;
        warnings.extend(verdict.diagnostics.into_iter().map(|found| name_entity(found, &changed, self)));
        Ok(Outcome::new(changed, warnings))
    }

    /// As [`set_on_entities`](Self::set_on_entities), for the record of each asset that `pattern` selects.
    pub fn set_on_assets(
        &mut self,
        pattern: &Pattern,
        assignments: &[Assignment],
        options: &SetOptions,
        context: &Context,
    ) -> Result<Outcome<Vec<AssetId>>> {
        let rules = rules(options, context);
        let mut assets = self.select(pattern)?;
        if assets.iter().any(|asset| !asset.table.is_companion()) {
            assets.retain(|asset| !asset.table.is_companion());
        }
        let mut edited = self.clone();
        let mut changed = Vec::new();
        for asset in assets {
            let old = edited.require(&asset)?;
            let new = records::assign_record(&asset, self.require(&asset)?, assignments, rules)?;
            if new.view() == old {
                continue;
            }
            if new.view().is_null() {
                edited.remove_record(&asset);
            } else {
                edited.set_record(&asset, new)?;
            }
            changed.push(asset);
        }
        let touched = Touched { assets: changed.clone(), references: !changed.is_empty(), ..Touched::default() };
        Ok(self.adopt(edited, &touched, rules, context)?.map(|()| changed))
    }

    /// As [`set_on_entities`](Self::set_on_entities), for `entry` and the settings, as in `appSettings.title=Hop`.
    /// Returns the top-level keys that changed.
    pub fn set_on_settings(
        &mut self,
        assignments: &[Assignment],
        options: &SetOptions,
        context: &Context,
    ) -> Result<Outcome<Vec<String>>> {
        let rules = rules(options, context);
        let [before, after] = records::assign_settings(self, assignments, rules)?;
        let mut edited = self.clone();
        let mut changed = Vec::new();
        for (key, value) in after.members().filter(|(key, value)| before.get(key) != Some(*value)) {
            edited.set_setting(&key, value.to_json());
            changed.push(key.into_owned());
        }
        for (key, _) in before.members().filter(|(key, _)| after.get(key).is_none()) {
            edited.remove_setting(&key);
            changed.push(key.into_owned());
        }
        let touched = Touched { settings: true, references: !changed.is_empty(), ..Touched::default() };
        Ok(self.adopt(edited, &touched, rules, context)?.map(|()| changed))
    }

    fn adopt(
        &mut self,
        edited: ProjectBundle,
        touched: &Touched,
        rules: Rules<'_>,
        context: &Context,
    ) -> Result<Outcome<()>> {
        let warnings = judge([self, &edited], touched, rules.allow_unknown, context)?;
        *self = edited;
        Ok(Outcome::new((), warnings))
    }
}

fn rules<'a>(options: &SetOptions, context: &'a Context) -> Rules<'a> {
    Rules { registry: &context.registry, allow_unknown: options.allow_unknown }
}

/// Starts a finding about one of the entities of these scenes with its path.
fn name_entity(mut found: Diagnostic, scenes: &[Selected], document: &Document) -> Diagnostic {
    let path = scenes.iter().find_map(|selected| {
        let inside =
            found.pointer.strip_prefix(&document.pointer_to_scene(&selected.id))?.strip_prefix("/entities/")?;
        Some(selected.path(inside.split('/').next()?.parse().ok()?))
    });
    if let Some(path) = path {
        found.message = format!("{path}: {}", found.message);
    }
    found
}

/// Whether more is known of a component than what is built in, so that an absent field's default may name an asset.
fn is_described(component: &str, context: &Context) -> bool {
    let has_params = component == Script::NAME && context.registry.scripts().next().is_some();
    has_params || context.registry.fields(component) != Registry::default().fields(component)
}
