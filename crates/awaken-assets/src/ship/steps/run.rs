//! Taking a ship file through its steps.

use std::collections::BTreeMap;

use awaken_core::internal::parallel;
use awaken_core::{Context, Diagnostic, Json, Result, Severity};

use super::change::{Change, Loss};
use super::game::Game;
use super::merge::merge;
use super::step::Step;
use crate::info::ScriptInfo;
use crate::located::{self, Located};
use crate::script::compile_script;
use crate::ship::{SceneFile, ShipOptions, records};
use crate::{AssetId, Setting, Table};

/// What the steps of an export did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Effects {
    /// The ship file as it would be without them.
    pub before: SceneFile,
    /// Each loss that a step measured, in the order of the steps and of their assets.
    pub losses: Vec<(AssetId, Loss)>,
    /// Each asset that is gone because an equal one ships, with that one.
    pub merged: BTreeMap<AssetId, AssetId>,
}

impl Effects {
    /// The clip that strays most, with its [`Loss::Pose`].
    pub fn worst_clip(&self) -> Option<(&AssetId, f64)> {
        let errors = self.losses.iter().filter_map(|(asset, loss)| match loss {
            Loss::Pose(share) => Some((asset, *share)),
            _ => None,
        });
        errors.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The texture that differs most, with its [`Loss::Psnr`].
    pub fn worst_texture(&self) -> Option<(&AssetId, f64)> {
        let ratios = self.losses.iter().filter_map(|(asset, loss)| match loss {
            Loss::Psnr(decibels) => Some((asset, *decibels)),
            _ => None,
        });
        ratios.min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

/// Stops after the first step that adds an error to `findings`.
pub(in crate::ship) fn run(
    file: &mut SceneFile,
    options: &ShipOptions,
    context: &Context,
    findings: &mut Vec<Diagnostic>,
) -> Result<Effects> {
    let mut effects = Effects { before: file.clone(), losses: Vec::new(), merged: BTreeMap::new() };
    for step in &options.steps {
        let old = file.clone();
        let game = Game { file: &old, options, context };
        let mut merged = BTreeMap::new();
        for (stored, change) in changes(&**step, &game)? {
            if let Ok(Change { same_as: Some(id), .. }) = &change {
                merged.insert(stored.asset.clone(), AssetId::new(stored.asset.table, id));
            }
            match change.and_then(|change| apply(change, &stored, file, &game, &mut effects)) {
                Ok(found) => findings.extend(found.into_iter().map(|found| found.at(&stored.pointer))),
                Err(error) => findings.push(error.at(&stored.pointer).into()),
            }
        }
        if findings.iter().any(|found| found.severity == Severity::Error) {
            break;
        }
        merge(file, merged, context, &mut effects.merged)?;
        copy_entry_scene(file);
    }
    Ok(effects)
}

fn changes<'a>(step: &'a dyn Step, game: &'a Game<'a>) -> Result<Vec<(Located<'a>, Result<Change>)>> {
    let mut records = Vec::new();
    for &table in step.tables() {
        records.extend(located::records_of(game.file, table).filter(|stored| table.recognises(stored.record)));
    }
    if records.is_empty() {
        return Ok(Vec::new());
    }
    let phase = game.context.phase(step.name(), records.len());
    let prepared = step.prepare(game)?;
    let changes = parallel::map(&records, |stored| {
        let change = prepared(&stored.asset, stored.record);
        phase.advance();
        change
    });
    Ok(records.into_iter().zip(changes).collect())
}

fn apply(
    change: Change,
    stored: &Located<'_>,
    file: &mut SceneFile,
    game: &Game<'_>,
    effects: &mut Effects,
) -> Result<Vec<Diagnostic>> {
    let Change { record, others, compiled, loss, diagnostics, same_as: _ } = change;
    if let Some(record) = record {
        put(file, game, &stored.asset, record, compiled.is_none())?;
    }
    for (asset, record) in others {
        put(file, game, &asset, record, true)?;
    }
    if let Some(code) = compiled {
        file.set_compiled(&stored.asset.id, code);
    }
    effects.losses.extend(loss.map(|loss| (stored.asset.clone(), loss)));
    Ok(diagnostics)
}

/// Stores a record in the form that a ship file has, which encoding an asset does not give.
fn put(file: &mut SceneFile, game: &Game<'_>, asset: &AssetId, mut record: Json, may_compile: bool) -> Result<()> {
    if asset.table.recognises(record.view()) {
        record = records::after_step(asset.table, record, game.options, game.limits())?;
    }
    if may_compile
        && asset.table == Table::Scripts
        && let Some(source) = ScriptInfo::new(record.view()).typescript()
        && game.record(asset).and_then(|old| ScriptInfo::new(old).typescript()).is_none_or(|old| old != source)
        && let Some(compiler) = &game.options.compiler
    {
        file.set_compiled(&asset.id, compile_script(&**compiler, &asset.id, &source)?);
    }
    file.document.put_record(asset, record)
}

/// The player starts with `scene`, so that must follow the library scene which it is a copy of.
fn copy_entry_scene(file: &mut SceneFile) {
    if let Some(scene) = file.entry().and_then(|name| file.scene(&name).ok()) {
        file.document.root.set(Setting::Scene.key(), scene);
    }
}
