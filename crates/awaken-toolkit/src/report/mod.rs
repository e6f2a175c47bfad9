//! The data of `awaken report`: a project's sizes, textures, scenes and problems, and why each asset ships.

mod assets;
mod download;
mod entities;
mod thumbnails;

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;

pub use assets::{AssetRow, AssetUser, MissingAsset, Share};
use awaken_assets::core::{Context, Diagnostic, Outcome, Result};
use awaken_assets::ship::steps::Step;
use awaken_assets::{ProjectBundle, ReferenceGraph, ShipOptions};
pub use download::Download;
use entities::Entities;
pub use entities::EntityRow;
use serde::Serialize;
pub use thumbnails::TexturePreview;

use crate::describe::AssetSize;
use crate::formats::Format;
use crate::formats::project::validate_folder;
use crate::input::Input;
use crate::outline::SceneOutline;

/// All that a page about a project shows. Its size grows with the project's assets and entities, and not with their data.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// The game's title; empty if it has none.
    pub title: String,
    /// The scene that the game starts with.
    pub entry: Option<String>,
    /// The project version that the file has. The sizes are those of the current version.
    pub stored_version: u32,
    /// Where the bytes go, the largest share first.
    pub shares: Vec<Share>,
    /// The largest first.
    pub assets: Vec<AssetRow>,
    /// What is referred to and absent.
    pub missing: Vec<MissingAsset>,
    /// In the order of `assets`.
    pub textures: Vec<TexturePreview>,
    /// Those of [`Input::validate`], the worst first. Their paths start at the input's name.
    pub findings: Vec<Diagnostic>,
    /// For each of `findings`, the entity that it is about.
    pub finding_entities: Vec<Option<EntityRow>>,
    /// The library, the open scene where that is no copy, then the prefabs.
    pub scenes: Vec<SceneOutline>,
    /// `None` if the game cannot ship.
    pub download: Option<Download>,
    /// The first reason why it cannot.
    pub ship_error: Option<Diagnostic>,
    /// The entity that `ship_error` is about.
    pub ship_error_entity: Option<EntityRow>,
}

impl Report {
    /// Reports on a project, or on any file as the project that it converts to.
    pub fn of(input: &Input, context: &Context) -> Result<Report> {
        Report::with_steps(input, Vec::new(), context)
    }

    /// As [`of`](Self::of), with the download of an export that takes these [steps](ShipOptions::steps).
    pub fn with_steps(input: &Input, steps: Vec<Arc<dyn Step>>, context: &Context) -> Result<Report> {
        let opened = input.open(context)?;
        let project = &opened.value;
        let graph = ReferenceGraph::of(project, context);
        let sizes = AssetSize::all(project);
        let scenes = SceneOutline::with_graph(project, &graph, context);
        let mut entities = Entities::of(project, &scenes);
        match input.format()? {
            Format::Scene => entities.add_file_scene(""),
            Format::Content => entities.add_file_scene("/scene"),
            _ => {}
        }
        let assets = assets::rows(project, &graph, sizes, &entities);
        let findings = findings(input, &opened, context)?;
        let mut report = Report {
            title: project.app_settings().map(|settings| settings.title).unwrap_or_default(),
            entry: project.entry().map(String::from),
            stored_version: project.stored_version(),
            shares: assets::shares(project, &assets),
            missing: assets::missing(&graph, &entities),
            textures: thumbnails::previews(project, assets.iter().map(|asset| &asset.id), context),
            finding_entities: findings.iter().map(|found| entities.at(&found.pointer)).collect(),
            findings,
            scenes,
            assets,
            download: None,
            ship_error: None,
            ship_error_entity: None,
        };
        let mut options = ShipOptions::default();
        options.steps = steps;
        match Download::of(project, &options, context) {
            Ok(download) => report.download = Some(download),
            Err(error) => report.ship_error = Some(error.into()),
        }
        report.ship_error_entity = report.ship_error.as_ref().and_then(|error| entities.at(&error.pointer));
        hide_folder(input, report.findings.iter_mut().chain(&mut report.ship_error));
        Ok(report)
    }
}

fn findings(input: &Input, opened: &Outcome<ProjectBundle>, context: &Context) -> Result<Vec<Diagnostic>> {
    // Reading a folder is slow, and a file's bytes are at hand.
    let mut findings =
        if input.bytes().is_none() { validate_folder(opened, context) } else { input.validate(context)? };
    findings.sort_by_key(|found| Reverse(found.severity));
    Ok(findings)
}

/// A report is passed around, so it does not tell where its author keeps the project.
fn hide_folder<'a>(input: &Input, findings: impl Iterator<Item = &'a mut Diagnostic>) {
    let folder = input.path().parent().unwrap_or(Path::new(""));
    for file in findings.filter_map(|found| found.file.as_mut()) {
        if let Ok(relative) = file.strip_prefix(folder) {
            *file = relative.to_owned();
        }
    }
}
