//! Imports of many assets, and of long chains of references.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use awaken_content::assets::core::{Context, Scene};
use awaken_content::assets::records::ScriptAsset;
use awaken_content::assets::{AssetId, ProjectBundle, Table, TexturePng, image};
use awaken_content::{ImportOptions, Incoming, OnClash, Search, import_with};

use crate::common::{add, incoming, package_of};

/// Scripts that each use the one before.
fn chain(length: usize, source: &str) -> ProjectBundle {
    let mut project = ProjectBundle::new();
    for number in 0..length {
        let uses = number.checked_sub(1).map(|before| format!("s{before}")).into_iter().collect();
        let script = ScriptAsset { source: source.into(), uses, ..ScriptAsset::default() };
        project.insert(&format!("s{number}"), &script).unwrap();
    }
    project
}

/// A context that counts how often references are collected.
fn counting() -> (Context, Arc<AtomicUsize>) {
    let count = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&count);
    let context = Context::default().on_progress(move |progress| {
        if progress.phase == "Finding references" {
            counter.fetch_add(1, Ordering::Relaxed);
        }
    });
    (context, count)
}

#[test]
fn renaming_a_chain_of_scripts_searches_for_references_a_fixed_number_of_times() {
    let searches = |length| {
        let (mut project, mut options) = (chain(length, "old"), ImportOptions::default());
        options.on_clash = Some(OnClash::Rename);
        let package = package_of(&chain(length, "new"), &format!("s{}", length - 1));
        let (context, count) = counting();
        let imported = import_with(&mut project, &[package], &options, &mut |_| Ok(None), &context).unwrap().value;
        assert_eq!(imported.renamed.len(), length);
        assert_eq!(project.get::<ScriptAsset>("s2-2").unwrap().uses, ["s1-2"]);
        count.load(Ordering::Relaxed)
    };
    assert_eq!(searches(5), searches(500));
}

#[test]
fn a_search_follows_a_long_chain_of_files() {
    let folder = tempfile::tempdir().unwrap();
    let length = 500;
    for number in 0..length {
        let text = format!(r#"{{"awaken":"script","id":"s{number}","source":"","uses":["s{}"]}}"#, number + 1);
        fs::write(folder.path().join(format!("{number}.awakenscript")), text).unwrap();
    }
    let (mut search, context) = (Search::new([folder.path()]).unwrap(), Context::default());
    let first = [Incoming::open(folder.path().join("0.awakenscript"), &context).unwrap()];
    let mut find = |missing: &awaken_content::assets::graph::Reference| Ok(search.find(&missing.to, &context));
    let imported = import_with(&mut ProjectBundle::new(), &first, &ImportOptions::default(), &mut find, &context);
    let imported = imported.unwrap().value;
    assert_eq!(imported.added.len(), length);
    assert_eq!(imported.unresolved, [AssetId::new(Table::Scripts, format!("s{length}"))]);
}

#[test]
fn each_of_many_loose_images_is_matched_with_its_model() {
    let mut files = Vec::new();
    let count = 100_u32;
    for number in 0..count {
        let png = image::encode_png(1, 1, &number.to_le_bytes()).unwrap();
        let loose = incoming(&format!("m{number}.png"), png).found_in_folder();
        let texture: TexturePng = loose.contents().get(&format!("m{number}")).unwrap();
        let mut model = ProjectBundle::with_scene(&format!("m{number}"), Scene::default());
        model.insert(&format!("t{number}"), &texture).unwrap();
        files.extend([loose, Incoming::from_model(format!("m{number}.glb"), &model).unwrap()]);
    }
    assert_eq!(add(&mut ProjectBundle::new(), &files, None).value.added.len(), 2 * count as usize);
}
