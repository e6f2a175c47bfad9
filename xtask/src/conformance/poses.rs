//! Poses of imported glTF models, compared with those of three.js's `GLTFLoader` and `AnimationMixer`.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use awaken_assets::animation::Pose;
use awaken_assets::stage::Stage;
use awaken_assets::{ClipData, ProjectBundle};
use awaken_core::Matrix;
use serde::Deserialize;

use super::corpus::KNIGHT;
use super::suite::Suite;
use super::trial::Trial;
use crate::process::args;
use crate::workspace::{file_name, read};

const FORMAT: &str = "poses";
/// For each number of a world matrix, and each coordinate of a vertex in metres.
const MAX_ERROR: f64 = 1e-4;

/// What three.js makes of a clip at one time, or of no clip. Nodes and meshes go by name.
#[derive(Deserialize)]
struct Frame {
    clip: Option<String>,
    time: f64,
    matrices: BTreeMap<String, [f64; 16]>,
    vertices: BTreeMap<String, Vec<[f64; 3]>>,
}

#[derive(Clone, Copy, Default)]
struct Compared {
    clips: usize,
    joints: usize,
    attachments: usize,
    vertices: usize,
    worst_matrix: f64,
    worst_vertex: f64,
}

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    suite.check(FORMAT, "", "step, linear and cubic keys move a skin that was not bound at rest", |t| {
        t.oracle("poses-model.mjs", args!["keys.glb"])?;
        let mut compared = Compared::default();
        compare(t, Path::new("keys.glb"), &mut compared)?;
        compared.require("the generated model", [3, 93, 31, 120])
    });
    let (mut others, mut other_files) = (Compared::default(), 0);
    for folder in ["gltf", "models"] {
        for model in suite.corpus_files(FORMAT, folder, &["gltf", "glb"]) {
            let name = file_name(&model);
            suite.check(FORMAT, "", &format!("{name} stands and moves as in three.js"), |t| {
                if !model.ends_with(KNIGHT) {
                    other_files += 1;
                    return compare(t, &model, &mut others);
                }
                let mut knight = Compared::default();
                compare(t, &model, &mut knight)?;
                knight.require("the knight", [76, 31_000, 6800, 280_000])
            });
        }
    }
    suite.check(FORMAT, "", "the corpus has the knight, and other models that move", |t| {
        ensure!(t.corpus(KNIGHT)?.is_file(), "the knight is missing");
        others.require(&format!("{other_files} other models"), [14, 700, 650, 1500])
    });
    Ok(())
}

fn compare(t: &Trial, model: &Path, compared: &mut Compared) -> Result<()> {
    t.awaken(args!["convert", model, "model.awaken"])?;
    t.oracle("poses-three.mjs", args![model, "frames.json"])?;
    let frames: Vec<Frame> = serde_json::from_slice(&read(t.path("frames.json"))?)?;

    let project = ProjectBundle::open(t.path("model.awaken"))?;
    let scene = project.open_scene().context("the project has no scene")?;
    let entities: HashMap<String, usize> = scene.entities().map(|entity| entity.name().into()).zip(0..).collect();
    let clips: Vec<(String, ClipData)> = project.iter().collect::<Result<_, _>>()?;
    let mut stage = Stage::new(&project);
    let found = stage.load(&scene);
    ensure!(found.is_empty(), "the stage found {found:?}");

    for frame in &frames {
        let clip = clips.iter().map(|(_, clip)| clip).find(|clip| Some(&clip.name) == frame.clip.as_ref());
        ensure!(clip.is_some() == frame.clip.is_some(), "the clip {:?} was not imported", frame.clip);
        pose(&mut stage, clip, frame.time)?;
        let when = || format!("in {:?} at {} s", frame.clip, frame.time);
        compare_matrices(&stage, &entities, frame, compared).with_context(when)?;
        compare_vertices(&stage, &entities, frame, compared).with_context(when)?;
    }
    let played = |(_, clip): &&(String, ClipData)| frames.iter().any(|frame| frame.clip.as_ref() == Some(&clip.name));
    ensure!(clips.iter().filter(played).count() == clips.len(), "three.js did not play every clip");
    compared.clips += clips.len();
    Ok(())
}

pub(super) fn pose(stage: &mut Stage, clip: Option<&ClipData>, time: f64) -> Result<()> {
    let mut poses = Vec::new();
    for (entity, rig) in stage.animators() {
        match clip.filter(|clip| clip.skeleton == rig.skeleton_id()) {
            Some(clip) => poses.push((entity, Pose::from_clip(rig.skeleton(), clip, time))),
            None => poses.push((entity, Pose::rest(rig.skeleton()))),
        }
    }
    for (entity, pose) in poses {
        stage.set_pose(entity, &pose)?;
    }
    Ok(())
}

/// Each node must be a joint, an entity, or both.
fn compare_matrices(stage: &Stage, entities: &HashMap<String, usize>, frame: &Frame, all: &mut Compared) -> Result<()> {
    let layout = stage.layout();
    let mut joints: HashMap<&str, Matrix> = HashMap::new();
    for rig in layout.rigs() {
        for (joint, &matrix) in rig.skeleton().joints.iter().zip(rig.joint_matrices()) {
            joints.insert(&joint.name, layout.rig_matrix(rig) * matrix);
        }
    }
    for (name, theirs) in &frame.matrices {
        let (joint, entity) = (joints.get(&**name).copied(), entities.get(name).copied());
        ensure!(joint.is_some() || entity.is_some(), "{name} was not imported");
        for ours in joint.into_iter().chain(entity.map(|index| layout.world_matrix(index))) {
            all.worst_matrix = all.worst_matrix.max(error(&ours.0, theirs).context(name.clone())?);
        }
        all.joints += usize::from(joint.is_some());
        all.attachments += usize::from(entity.and_then(|index| layout.attachment(index)).is_some());
    }
    Ok(())
}

fn compare_vertices(stage: &Stage, entities: &HashMap<String, usize>, frame: &Frame, all: &mut Compared) -> Result<()> {
    for (name, theirs) in &frame.vertices {
        let draw = entities.get(name).and_then(|&index| stage.draw_at(index)).filter(|draw| draw.skin.is_some());
        let draw = draw.with_context(|| format!("{name} draws no skinned mesh"))?;
        let mesh = draw.posed_mesh();
        ensure!(mesh.positions.len() == theirs.len(), "{name} has another number of vertices");
        for (index, (&ours, theirs)) in mesh.positions.iter().zip(theirs).enumerate() {
            let ours = draw.matrix.transform_point(ours.into()).to_array();
            let error = error(&ours, theirs).with_context(|| format!("vertex {index} of {name}"))?;
            all.worst_vertex = all.worst_vertex.max(error);
        }
        all.vertices += theirs.len();
    }
    Ok(())
}

/// The largest difference, which must be small.
fn error(ours: &[f64], theirs: &[f64]) -> Result<f64> {
    let errors = ours.iter().zip(theirs).map(|(ours, theirs)| (ours - theirs).abs());
    ensure!(errors.clone().all(|error| error <= MAX_ERROR), "we have {ours:?}, and three.js {theirs:?}");
    Ok(errors.fold(0.0, f64::max))
}

impl Compared {
    /// Prints the counts, and requires so many clips, joints, attachments and vertices.
    fn require(&self, what: &str, floors: [usize; 4]) -> Result<()> {
        println!("poses of {what}: {self}");
        let counts = [self.clips, self.joints, self.attachments, self.vertices];
        ensure!(counts.iter().zip(floors).all(|(&count, floor)| count >= floor), "expected at least {floors:?}");
        Ok(())
    }
}

impl fmt::Display for Compared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Compared { clips, joints, attachments, vertices, worst_matrix, worst_vertex } = self;
        write!(f, "{clips} clips, {joints} joints, {attachments} attachments and {vertices} vertices; ")?;
        write!(f, "the worst error is {worst_matrix:.1e} in a matrix and {worst_vertex:.1e} in a vertex")
    }
}
