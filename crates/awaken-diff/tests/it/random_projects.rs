//! Seeded random edits to every kind of record. Each side stays valid, so every merge must be, whatever is chosen.

use std::collections::BTreeSet;

use awaken_diff::assets::edit::RemoveOptions;
use awaken_diff::assets::graph::ReferenceGraph;
use awaken_diff::assets::records::Skeleton;
use awaken_diff::assets::{AssetId, MeshData, ProjectBundle, TextureData};
use awaken_diff::core::json::{Kind, Place};
use awaken_diff::core::{Context, Json};
use awaken_diff::{MergeOptions, Side};

use crate::level::preferring;
use crate::projects::{demo, edited, merge_with, with};
use crate::validity::findings;

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
    }

    fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len().max(1)))
    }
}

/// What our side edits and what theirs does: parts that a rule ties together, or else the two would seldom meet.
const GROUPS: [[&[&str]; 2]; 13] = [
    [&["/particleEffects/embers/sizeCurve/keys/1/t"], &["/particleEffects/embers/sizeCurve/keys/2/t"]],
    [&["/particleEffects"]; 2],
    [&["/animGraphs/guide-moves/states/2"], &["/animGraphs/guide-moves/entry"]],
    [&["/animGraphs", "/clips"]; 2],
    [&["/scenes/Level 1/entities/1/components/Camera/near"], &["/scenes/Level 1/entities/1/components/Camera/far"]],
    [&["/skeletons/guide-bones/joints/2/parent"], &["/skeletons/guide-bones/joints/3/parent"]],
    [
        &["/skeletons/guide-bones/joints/3", "/skeletons/guide-bones/joints/2"],
        &["/clips/sway/channels/0/joint", "/scenes/Level 1/entities/9/components/Joint/joint"],
    ],
    [&["/meshes", "/skins"], &["/meshMaterials", "/scenes/Level 1/entities/8/components/MeshRenderer"]],
    [&["/materials", "/textures", "/shaders", "/meshMaterials", "/prefabs"]; 2],
    [&["/textures"], &["/materials/turf/albedo", "/materials/stone/normal", "/particleEffects/sparks/texture"]],
    [&["/scenes", "/entry"]; 2],
    [&["/scripts", "/scenes/Level 1/entities/0/components/Script"]; 2],
    [&[""]; 2],
];

/// The demo, with room to move in each group.
fn start() -> ProjectBundle {
    let roomy = edited(&demo(), |project| {
        project.update("guide-bones", |it: &mut Skeleton| it.joints.resize(4, it.joints[1].clone())).unwrap();
        project.insert("twin", &project.get::<MeshData>("guide").unwrap()).unwrap();
        project.insert("spare", &project.get::<TextureData>("spark").unwrap()).unwrap();
    });
    let edits = [
        ("/particleEffects/embers/sizeCurve/keys", r#"[{"t":0,"v":1},{"t":0,"v":2},{"t":1,"v":3}]"#),
        ("/scenes/Level 1/entities/1/components/Camera", r#"{"near":0.1,"far":3}"#),
        (
            "/animGraphs/guide-moves/states",
            r#"[{"name":"waiting"},{"name":"leading"},{"name":"lost","clip":"crouch"}]"#,
        ),
    ];
    edits.iter().fold(roomy, |project, (pointer, value)| with(&project, pointer, value))
}

/// Changes, removes or repeats one value of the group.
fn edit_value(project: &ProjectBundle, group: &[&str], random: &mut Random) -> Option<ProjectBundle> {
    let mut document = project.as_json().clone();
    let root = random.pick(group)?;
    let (mut pointers, mut words) = (Vec::new(), vec!["lost".to_owned()]);
    project.as_json().pointer(root)?.descend(&Place::of(root), &mut |value, place| {
        pointers.push(place.to_string());
        words.extend(value.as_str().map(String::from));
        // The parts of a vector or matrix would be most of what is drawn.
        !matches!(place.last_key(), Some("position" | "rotation" | "scale" | "inverseBind" | "color" | "min" | "max"))
    });
    let pointer = if random.below(2) == 0 && root.matches('/').count() > 2 {
        pointers.first()?
    } else {
        random.pick(&pointers)?
    };
    let (parent, key) = pointer.rsplit_once('/')?;
    let value = document.pointer(pointer)?.to_json();
    if value.kind() == Kind::Number {
        *document.pointer_mut(pointer)? = random.pick(&["0", "1", "2", "3", "0.2", "0.5", "0.8"])?.parse().unwrap();
    } else if value.kind() == Kind::String {
        let graph = ReferenceGraph::of(project, &Context::default());
        if let Some(reference) = graph.certain().find(|reference| reference.pointer == *pointer) {
            words = project.records(reference.to.table).map(|(id, _)| id.into_owned()).collect();
        }
        *document.pointer_mut(pointer)? = random.pick(&words)?.as_str().into();
    } else if let Some(items) = document.pointer_mut(parent)?.as_array_mut() {
        match random.below(2) {
            0 => _ = items.remove(key.parse().ok()?),
            _ => items.push(value),
        }
    } else {
        document.pointer_mut(parent)?.remove(key)?;
    }
    Some(ProjectBundle::from_json(document, &Context::default()).ok()?.value)
}

/// Removes, renames, copies or overwrites one asset of the group.
fn edit_asset(project: &ProjectBundle, group: &[&str], random: &mut Random) -> Option<ProjectBundle> {
    let is_in_group = |asset: &AssetId| group.iter().any(|root| project.pointer_to(asset).starts_with(root));
    let assets: Vec<_> = project.assets().filter(is_in_group).collect();
    let asset = random.pick(&assets)?;
    let mut ids: Vec<String> = project.records(asset.table).map(|(id, _)| id.into_owned()).collect();
    ids.extend(["new", "newer"].map(String::from));
    let (id, context) = (random.pick(&ids)?, Context::default());
    let mut project = project.clone();
    match random.below(3) {
        0 => _ = project.remove_assets(std::slice::from_ref(asset), &RemoveOptions::default(), &context).ok()?,
        1 => _ = project.rename(asset, id, &context).ok()?,
        _ => project.set_record(&AssetId::new(asset.table, id), Json::from(project.record(asset)?)).ok()?,
    }
    Some(project)
}

fn valid_side(base: &ProjectBundle, group: &[&str], random: &mut Random) -> ProjectBundle {
    let mut side = base.clone();
    let has_assets = group.iter().any(|root| root.matches('/').count() < 2);
    for _ in 0..if has_assets { 6 } else { 2 } {
        let edit = if has_assets && random.below(2) == 0 { edit_asset } else { edit_value };
        let is_valid = |it: &ProjectBundle| it.pinned().is_none() && findings(it).is_empty();
        side = edit(&side, group, random).filter(is_valid).unwrap_or(side);
    }
    side
}

#[test]
fn valid_sides_merge_into_a_valid_project_whatever_is_chosen() {
    let seeds = std::env::var("AWAKEN_MERGE_SEEDS").map_or(260, |count| count.parse().unwrap());
    let base = start();
    let (mut clean, mut reasons) = (0, BTreeSet::new());
    for seed in 0..seeds {
        let mut random = Random(seed);
        let mut groups = GROUPS[seed as usize % GROUPS.len()];
        groups.rotate_left(random.below(2));
        let [ours, theirs] = groups.map(|group| valid_side(&base, group, &mut random));
        let merge = |options: &MergeOptions| {
            let merged = merge_with([&base, &ours, &theirs], options);
            assert_eq!(findings(&merged.result), [""; 0], "seed {seed}, {options:?}");
            merged.conflicts
        };
        let conflicts = merge(&MergeOptions::default());
        if conflicts.is_empty() {
            clean += 1;
            continue;
        }
        reasons.extend(conflicts.iter().map(|it| it.code.map_or(it.kind.to_string(), |code| code.to_string())));
        assert_eq!(merge(&preferring(Side::Theirs)), [], "seed {seed}");
        let mut mixed = MergeOptions::default();
        mixed.take.extend(conflicts.into_iter().map(|it| (it.id, [Side::Ours, Side::Theirs][random.below(2)])));
        merge(&mixed);
    }
    // It must pass neither by always conflicting, nor by never meeting a rule.
    println!("{clean} of {seeds} were clean; the conflicts were {reasons:?}");
    assert!(clean >= seeds / 5, "{clean} of {seeds} were clean");
    for reason in ["bad-keys", "bad-value", "joint-range", "missing-state", "parent-cycle", "removed-used"] {
        assert!(reasons.contains(reason), "{reason} is not among {reasons:?}");
    }
}
