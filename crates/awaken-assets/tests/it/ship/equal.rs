//! The step that ships equal assets once.

use std::sync::Arc;

use awaken_assets::core::{Json, Result, codes};
use awaken_assets::records::{Material, MeshMaterial, Skeleton, SkeletonJoint, Sound};
use awaken_assets::ship::Shipped;
use awaken_assets::ship::steps::{Change, Game, MergeEqual, Prepared, Step};
use awaken_assets::{ClipData, MeshData, Pattern, ProjectBundle, Table};

use super::{ids, ship};
use crate::common::project;

/// A game of one scene, with an entity for each set of components. `more` is further top-level members.
pub(super) fn game(components: &[&str], more: &str) -> ProjectBundle {
    let entity = |(id, components)| format!(r#"{{"id":{id},"parent":null,"components":{{{components}}}}}"#);
    let entities: Vec<String> = components.iter().enumerate().map(entity).collect();
    project(&format!(r#"{{"scenes":{{"Main":{{"version":4,"entities":[{}]}}}}{more}}}"#, entities.join(",")))
}

pub(super) const RUNS_SCRIPT: &str = r#""Script":{"scripts":[{"name":"main"}]}"#;

/// The table that [`RUNS_SCRIPT`] needs.
pub(super) fn script(source: &str) -> String {
    format!(r#","scripts":{{"main":{{"name":"main","source":{}}}}}"#, Json::from(source))
}

fn merge(project: &ProjectBundle, keep: &[&str]) -> Shipped {
    let shipped = ship(project, |options| {
        options.keep = keep.iter().map(|&pattern| Pattern::new(pattern)).collect();
        options.steps.push(Arc::new(MergeEqual::default()));
    });
    shipped.unwrap().value
}

fn merged(shipped: &Shipped) -> Vec<String> {
    shipped.effects.as_ref().unwrap().merged.iter().map(|(gone, stays)| format!("{gone}={}", stays.id)).collect()
}

/// Two entities draw equal meshes with equal materials.
fn twins(third: &str, more: &str) -> ProjectBundle {
    let renderers = [r#""MeshRenderer":{"mesh":"a"}"#, r#""MeshRenderer":{"mesh":"b","material":"blue"}"#];
    let mut project = game(&[renderers[0], renderers[1], third], more);
    let positions = vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    let mesh = MeshData { positions, indices: vec![0, 1, 2], ..Default::default() };
    for (id, material) in [("a", "red"), ("b", "blue")] {
        project.insert(id, &mesh).unwrap();
        project.insert(id, &MeshMaterial("red".into())).unwrap();
        project.insert(material, &Material { name: material.to_uppercase(), ..Default::default() }).unwrap();
    }
    project
}

#[test]
fn one_of_equal_assets_ships_and_every_copy_of_the_scene_names_it() {
    let shipped = merge(&twins("", ""), &[]);
    assert_eq!(merged(&shipped), ["meshes:b=a", "materials:blue=red"]);
    assert_eq!(ids(&shipped.file, Table::Meshes), ["a"]);
    assert_eq!(ids(&shipped.file, Table::MeshMaterials), ["a"]);
    for scene in ["/scene", "/scenes/Main"] {
        let renderer = shipped.file.as_json().pointer(&format!("{scene}/entities/1/components/MeshRenderer"));
        assert_eq!(renderer.unwrap().to_json().to_string(), r#"{"mesh":"a","material":"red"}"#);
    }
}

#[test]
fn what_is_kept_or_mentioned_stays() {
    assert_eq!(merged(&merge(&twins("", ""), &["meshes:b"])), ["meshes:a=b", "materials:blue=red"]);
    assert_eq!(merged(&merge(&twins("", ""), &["*"])), [""; 0]);
    assert_eq!(merged(&merge(&twins(RUNS_SCRIPT, &script("swap('a', 'b')")), &[])), [""; 0]);
}

#[test]
fn a_material_that_may_be_tinted_is_shared_with_no_other() {
    assert_eq!(merged(&merge(&twins(RUNS_SCRIPT, &script("tint(this)")), &[])), ["meshes:b=a"]);
    assert_eq!(merged(&merge(&twins(r#""Flash":{}"#, ""), &[])), ["meshes:b=a"]);
    assert_eq!(merged(&merge(&twins("", ""), &["materials:red"])), ["meshes:b=a"]);
}

#[test]
fn a_display_name_that_a_script_says_or_builds_stays() {
    for (source, expected) in
        [("play(this)", &["sounds:s2=s1"][..]), ("play('Ding 2')", &["sounds:s1=s2"]), ("play('Ding ' + n)", &[])]
    {
        let sources = [r#""AudioSource":{"sound":"s1"}"#, r#""AudioSource":{"sound":"s2"}"#, RUNS_SCRIPT];
        let mut project = game(&sources, &script(source));
        for n in [1, 2] {
            let sound = Sound { name: format!("Ding {n}"), data: vec![1, 2, 3].into(), ..Default::default() };
            project.insert(&format!("s{n}"), &sound).unwrap();
        }
        assert_eq!(merged(&merge(&project, &[])), expected, "{source}");
    }
}

#[test]
fn clips_that_may_be_played_stay_with_their_skeletons() {
    let graphs =
        r#","animGraphs":{"g1":{"states":[{"name":"s","clip":"c1"}]},"g2":{"states":[{"name":"s","clip":"c2"}]}}"#;
    for (graph, expected) in [(["g1", "g2"], &["skeletons:k2=k1", "clips:c2=c1"][..]), (["", ""], &[])] {
        let animator = |n: usize| format!(r#""Animator":{{"skeleton":"k{n}","graph":"{}"}}"#, graph[n - 1]);
        let mut project = game(&[&animator(1), &animator(2)], graphs);
        for n in [1, 2] {
            let skeleton = Skeleton { joints: vec![SkeletonJoint::default()], ..Default::default() };
            project.insert(&format!("k{n}"), &skeleton).unwrap();
            let clip = ClipData { name: format!("Take {n}"), skeleton: format!("k{n}"), ..Default::default() };
            project.insert(&format!("c{n}"), &clip).unwrap();
        }
        assert_eq!(merged(&merge(&project, &[])), expected);
    }
}

/// Says that each first mesh is the same as the second.
#[derive(Debug)]
struct SameAs(&'static [(&'static str, &'static str)]);

impl Step for SameAs {
    fn name(&self) -> &'static str {
        "Merging"
    }

    fn tables(&self) -> &[Table] {
        &[Table::Meshes]
    }

    fn prepare<'a>(&'a self, _: &'a Game<'a>) -> Result<Prepared<'a>> {
        Ok(Box::new(|asset, _| {
            let mut change = Change::default();
            change.same_as = self.0.iter().find(|(id, _)| *id == asset.id).map(|(_, other)| other.to_string());
            Ok(change)
        }))
    }
}

#[test]
fn what_stands_for_an_asset_always_ships() {
    let mut project = twins(r#""MeshRenderer":{"mesh":"c"}"#, "");
    project.insert("c", &project.get::<MeshData>("a").unwrap()).unwrap();
    for pairs in [&[("a", "a")][..], &[("a", "none")], &[("a", "b"), ("b", "a")]] {
        let error = ship(&project, |options| options.steps.push(Arc::new(SameAs(pairs)))).unwrap_err();
        assert_eq!(error.kind(), codes::NOT_FOUND);
    }
    let in_turn = ship(&project, |options| {
        options.steps = vec![Arc::new(SameAs(&[("a", "b")])), Arc::new(SameAs(&[("b", "c")]))];
    });
    assert_eq!(merged(&in_turn.unwrap().value), ["meshes:a=c", "meshes:b=c"]);
}
