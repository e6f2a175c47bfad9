//! The rules that hold between the records of a rig file.

use std::collections::{BTreeMap, BTreeSet};

use awaken_assets::core::{Code, Diagnostic, Hierarchy, Json, Position, codes as core_codes};

use super::chunk::{Chunk, Record, records_of};
use super::codes::{BAD_INDEX, BAD_VALUE, COUNT_MISMATCH, UNKNOWN_CHUNK};
use super::records::*;

/// A file's records by kind, so that an index finds one at once.
pub(super) struct Records<'a> {
    pub(super) objects: &'a [Object],
    pub(super) meshes: Vec<&'a Mesh>,
    pub(super) skeletons: Vec<&'a Skeleton>,
    pub(super) weights: Vec<&'a SkinWeights>,
    pub(super) animations: Vec<&'a Animation>,
    attachments: Vec<&'a SkeletonAttachment>,
    uv_sets: Vec<&'a UvSet>,
}

impl<'a> Records<'a> {
    pub(super) fn of(chunks: &'a [Chunk]) -> Records<'a> {
        Records {
            objects: records_of::<Scene>(chunks).next().map_or(&[], |scene| &scene.objects),
            meshes: records_of(chunks).collect(),
            skeletons: records_of(chunks).collect(),
            weights: records_of(chunks).collect(),
            animations: records_of(chunks).collect(),
            attachments: records_of(chunks).collect(),
            uv_sets: records_of(chunks).collect(),
        }
    }
}

/// `positions` are those of the chunks, if the file was read from bytes.
pub(super) fn chunks(chunks: &[Chunk], positions: &[Position]) -> Vec<Diagnostic> {
    let mut checker = Checker { records: Records::of(chunks), is_part: chunks.len() == 1, found: Vec::new() };
    let mut all = Vec::new();
    let mut counts = BTreeMap::new();
    for (at, chunk) in chunks.iter().enumerate() {
        let kind = chunk.record.kind_name();
        let index: &mut usize = counts.entry(kind).or_default();
        checker.record(&chunk.record);
        for mut found in checker.found.drain(..) {
            found.position = positions.get(at).copied();
            all.push(found.at(format!("/{kind}/{index}")));
        }
        *index += 1;
    }
    all
}

struct Checker<'a> {
    records: Records<'a>,
    /// A part's indices are for the scene that takes it in.
    is_part: bool,
    found: Vec<Diagnostic>,
}

impl Checker<'_> {
    fn record(&mut self, record: &Record) {
        if !record.is_finite() {
            self.error(BAD_VALUE, "it holds NaN or an infinite number".into());
        }
        match record {
            Record::Scene(scene) => self.scene(scene),
            Record::Mesh(mesh) => self.mesh(mesh),
            Record::SkeletonAttachment(SkeletonAttachment { mesh, binding, .. }) => {
                self.mesh(mesh);
                self.count("the binding", binding.vertices.len(), "vertices", mesh.vertices.len());
            }
            Record::SkeletonInfo(info) if !self.is_part => self.skeleton_info(info),
            Record::Animation(animation) => {
                for track in &animation.tracks {
                    self.track(track);
                }
            }
            Record::Deformer(deformer) => self.deformer(deformer),
            Record::Spline(Spline { dimensions, .. }) if !matches!(dimensions, 2 | 3) => {
                self.error(BAD_VALUE, format!("it has {dimensions} dimensions, not 2 or 3"));
            }
            Record::Unknown(tag) => {
                let message = format!("the chunk {} is not known; it is kept as it is", tag.escape_ascii());
                self.found.push(Diagnostic::info(UNKNOWN_CHUNK, message));
            }
            _ => {}
        }
    }

    fn scene(&mut self, scene: &Scene) {
        let (_, in_cycles) = object_tree(&scene.objects);
        let in_cycles = BTreeSet::from_iter(in_cycles);
        for (index, object) in scene.objects.iter().enumerate() {
            let before = self.found.len();
            if in_cycles.contains(&index) {
                self.error(core_codes::PARENT_CYCLE, "the object is its own ancestor".into());
            }
            self.indices("the parent object", object.parent, scene.objects.len());
            self.object_indices(object);
            self.object_against_mesh(object);
            self.object_against_skeleton(object);
            for found in &mut self.found[before..] {
                found.pointer = format!("/objects/{index}");
            }
        }
    }

    fn object_indices(&mut self, object: &Object) {
        self.indices("mesh", object.mesh, self.records.meshes.len());
        self.indices("skeleton", object.skeleton, self.records.skeletons.len());
        self.indices("skin weights", object.weights.clone(), self.records.weights.len());
        self.indices("attachment", object.attachments.clone(), self.records.attachments.len());
        self.indices("UV set", object.uv_sets.clone(), self.records.uv_sets.len());
        self.indices("animation", object.animations.clone(), self.records.animations.len());
    }

    fn object_against_mesh(&mut self, object: &Object) {
        let Some(mesh) = named(&self.records.meshes, object.mesh.as_slice()).pop() else { return };
        for SkinWeights { name, vertices } in named(&self.records.weights, &object.weights) {
            self.count(&format!("the weight set {name:?}"), vertices.len(), "vertices", mesh.vertices.len());
        }
        for UvSet { name, uvs } in named(&self.records.uv_sets, &object.uv_sets) {
            self.count(&format!("the UV set {name:?}"), uvs.len(), "vertices", mesh.vertices.len());
        }
    }

    fn object_against_skeleton(&mut self, object: &Object) {
        let Some(skeleton) = named(&self.records.skeletons, object.skeleton.as_slice()).pop() else { return };
        let joints = skeleton.joints.len();
        self.indices("joint", object.joint, joints);
        for weights in named(&self.records.weights, &object.weights) {
            let shares = weights.vertices.iter().flat_map(|vertex| vertex.indices.into_iter().zip(vertex.weights));
            let used = shares.filter(|&(_, weight)| weight != 0.0).map(|(joint, _)| joint);
            self.indices(&format!("in the weight set {:?}, joint", weights.name), used, joints);
        }
        for attachment in named(&self.records.attachments, &object.attachments) {
            let bones = attachment.binding.vertices.iter().flat_map(|vertex| vertex.bone_indices);
            let what = format!("in the attachment {:?}, bone", attachment.name);
            self.indices(&what, bones.filter(|&bone| bone != -1), joints);
        }
        for animation in named(&self.records.animations, &object.animations) {
            let moved = animation.tracks.iter().map(|track| track.joint);
            self.indices(&format!("in the animation {:?}, joint", animation.name), moved, joints);
        }
    }

    fn mesh(&mut self, mesh: &Mesh) {
        self.indices("vertex", mesh.faces.iter().flatten().copied(), mesh.vertices.len());
    }

    fn skeleton_info(&mut self, info: &SkeletonInfo) {
        self.indices("skeleton", info.skeleton, self.records.skeletons.len());
        let Some(skeleton) = named(&self.records.skeletons, info.skeleton.as_slice()).pop() else { return };
        for (what, length) in
            [("inverse binds", info.inverse_binds.len()), ("source indices", info.source_indices.len())]
        {
            if length > 0 {
                self.count(&format!("the list of {what}"), length, "joints", skeleton.joints.len());
            }
        }
    }

    fn track(&mut self, track: &Track) {
        let what = format!("the {} track of joint {}", track.property, track.joint);
        let per_value = if track.property == "rotation" { 4 } else { 3 };
        let per_key = if track.interpolation == "cubic" { 3 * per_value } else { per_value };
        self.count(&what, track.values.len(), "numbers in its keys", track.times.len() * per_key);
        if !track.times.is_sorted() {
            self.error(BAD_VALUE, format!("the times of {what} do not rise"));
        }
    }

    fn deformer(&mut self, deformer: &Deformer) {
        if !self.is_part {
            self.indices("the target object", deformer.target, self.records.objects.len());
        }
        if let Err(error) = deformer.state.parse::<Json>() {
            self.error(BAD_VALUE, format!("its state is not JSON ({error})"));
        }
    }

    /// Reports the first index that is not below `count`.
    fn indices<I: Into<i64>>(&mut self, what: &str, indices: impl IntoIterator<Item = I>, count: usize) {
        if let Some(index) = indices.into_iter().map(I::into).find(|index| !(0..count as i64).contains(index)) {
            self.error(BAD_INDEX, format!("{what} {index} is named, but there are {count}"));
        }
    }

    fn count(&mut self, what: &str, found: usize, unit: &str, expected: usize) {
        if found != expected {
            self.error(COUNT_MISMATCH, format!("{what} has {found} entries for {expected} {unit}"));
        }
    }

    fn error(&mut self, code: Code, cause: String) {
        self.found.push(Diagnostic::error(code, cause).with_remedy("correct the record or restore the file"));
    }
}

/// Those of the records at `indices` that exist.
fn named<'a, R>(records: &[&'a R], indices: &[u32]) -> Vec<&'a R> {
    indices.iter().filter_map(|&index| records.get(index as usize).copied()).collect()
}

/// The tree of the objects, and the one of each cycle that became a root.
pub(super) fn object_tree(objects: &[Object]) -> (Hierarchy, Vec<usize>) {
    Hierarchy::from_parents(objects.iter().map(|object| object.parent.map(|parent| parent as usize)).collect())
}
