//! Posing the Animators of a stage.

use std::collections::HashMap;
use std::sync::Arc;

use awaken_core::{Diagnostic, Entity, Error, Limits, Result, codes, typo_hint};

use super::Stage;
use super::rigs::{Posed, Rig};
use crate::animation::Pose;
use crate::hint::not_found;
use crate::records::{AnimGraph, AnimState};
use crate::validate::codes::MISSING_STATE;
use crate::{Asset, AssetId, ClipData, Table};

/// The poses that one call of [`Stage::animate`] has made, and its budget.
struct Frame {
    /// By skeleton, clip, and the bits of the time in that.
    poses: HashMap<(String, String, u64), Arc<Posed>>,
    limits: Limits,
}

impl Frame {
    fn pose(&mut self, rig: &Rig, (id, clip): (&str, &ClipData), time: f64) -> Result<Arc<Posed>> {
        let key = (rig.skeleton_id().to_owned(), id.to_owned(), time.to_bits());
        if let Some(known) = self.poses.get(&key) {
            return Ok(Arc::clone(known));
        }
        let skeleton = rig.skeleton();
        let bytes = skeleton.joints.len() as u128 * Posed::JOINT_BYTES as u128;
        self.limits.spend(bytes, format_args!("one more pose of skeletons:{}", key.0))?;
        let posed = Posed::new(skeleton, &Pose::from_clip(skeleton, clip, time));
        self.poses.insert(key, Arc::clone(&posed));
        Ok(posed)
    }
}

impl Stage {
    /// Each entity whose Animator has a skeleton, with its rig, in list order.
    pub fn animators(&self) -> impl Iterator<Item = (Entity, &Rig)> {
        let rig = |index| Some(&self.layout.rigs()[self.layout.animator_rig(index)?]);
        self.entities.iter().enumerate().filter_map(move |(index, (entity, _))| Some((*entity, rig(index)?)))
    }

    /// Poses every Animator as it is `time` seconds after entering its graph's entry state. No transition is taken.
    ///
    /// One whose graph is absent or built in keeps its pose.
    ///
    /// Animators at the same moment of a clip share a pose. Each call is a [job](Limits::job) under the document's
    /// limits that pays for every distinct pose; an Animator past the budget keeps its pose, with an error.
    pub fn animate(&mut self, time: f64) -> Vec<Diagnostic> {
        let size = *self.document_size.get_or_insert_with(|| self.document.size());
        let mut frame = Frame { poses: HashMap::new(), limits: self.document.limits().job(size) };
        let mut found = Vec::new();
        let mut poses: HashMap<(String, String), Option<Arc<Posed>>> = HashMap::new();
        for index in 0..self.layout.rigs().len() {
            let rig = self.layout.rigs()[index].clone();
            let key = (rig.skeleton_id().to_owned(), rig.graph.clone());
            if let Some(posed) = poses.entry(key).or_insert_with(|| self.entry_pose(&rig, time, &mut frame, &mut found))
            {
                self.layout.set_posed(index, Some(Arc::clone(posed)));
            }
        }
        self.unreported(found)
    }

    fn entry_pose(
        &mut self,
        rig: &Rig,
        time: f64,
        frame: &mut Frame,
        found: &mut Vec<Diagnostic>,
    ) -> Option<Arc<Posed>> {
        let graph = self.graph(&rig.graph, found)?;
        let Some(state) = graph.entry_state() else {
            if !graph.entry.is_empty() {
                let pointer = self.document.pointer_to(&AssetId::new(Table::AnimGraphs, &rig.graph));
                let warning = Diagnostic::warning(MISSING_STATE, format!("no state is called {:?}", graph.entry));
                found.push(warning.with_remedy("add it, or name another").at("/entry").at(pointer));
            }
            return None;
        };
        let clip = self.clip_on(rig.skeleton_id(), &state.clip, found)?;
        frame
            .pose(rig, (&state.clip, &clip), state.clip_time(&clip, time))
            .map_err(|error| found.push(error.into()))
            .ok()
    }

    /// Poses one Animator, with the meshes and attachments that follow it.
    pub fn set_pose(&mut self, entity: Entity, pose: &Pose) -> Result<()> {
        let rig = self.rig_of(entity)?;
        self.layout.set_posed(rig, Some(Posed::new(self.layout.rigs()[rig].skeleton(), pose)));
        Ok(())
    }

    /// The pose of an Animator `elapsed` seconds after entering this state of its graph, to blend or to set.
    pub fn state_pose(&mut self, entity: Entity, state: &str, elapsed: f64) -> Result<Pose> {
        let rig = self.rig_of(entity)?;
        let id = self.layout.rigs()[rig].graph.clone();
        if id.is_empty() {
            let error = Error::new(codes::NOT_FOUND, format!("the Animator of entity {entity} has no graph"));
            return Err(error.with_remedy("give it one, or play a clip by its id"));
        }
        let Some(graph) = self.graph(&id, &mut Vec::new()) else { return Err(self.why_no::<AnimGraph>(&id)) };
        let Some(state) = graph.state(state) else {
            let hint = typo_hint(state, graph.states.iter().map(|state| &state.name));
            return Err(not_found(format!("animGraphs:{id} has no state {state:?}"), hint));
        };
        self.pose_in(rig, state, elapsed)
    }

    /// The pose of an Animator after `elapsed` seconds of a clip or rig clip that loops, to blend or to set.
    pub fn clip_pose(&mut self, entity: Entity, clip: &str, elapsed: f64) -> Result<Pose> {
        self.pose_in(self.rig_of(entity)?, &AnimState { clip: clip.to_owned(), ..Default::default() }, elapsed)
    }

    fn pose_in(&mut self, rig: usize, state: &AnimState, elapsed: f64) -> Result<Pose> {
        let skeleton = self.layout.rigs()[rig].skeleton_id().to_owned();
        let Some(clip) = self.clip_on(&skeleton, &state.clip, &mut Vec::new()) else {
            return Err(self
                .document
                .try_clip(&state.clip)
                .err()
                .unwrap_or_else(|| self.why_no::<ClipData>(&state.clip)));
        };
        Ok(Pose::from_clip(self.layout.rigs()[rig].skeleton(), &clip, state.clip_time(&clip, elapsed)))
    }

    fn rig_of(&self, entity: Entity) -> Result<usize> {
        self.layout.animator_rig(self.require(entity)?).ok_or_else(|| {
            Error::new(codes::NOT_FOUND, format!("entity {entity} has no Animator with a skeleton"))
                .with_remedy("name one of the stage's animators")
        })
    }

    /// The error of an asset that the cache could not give.
    fn why_no<T: Asset>(&self, id: &str) -> Error {
        let absent = || not_found(format!("{} has no {id:?}", T::TABLE), None);
        self.document.get::<T>(id).err().unwrap_or_else(absent)
    }

    fn graph(&mut self, id: &str, found: &mut Vec<Diagnostic>) -> Option<Arc<AnimGraph>> {
        self.graphs.get_with(&self.document, (Table::AnimGraphs, id), found, |resolver| {
            if resolver.is_left_to_engine(Table::AnimGraphs, id) { Ok(None) } else { resolver.asset(id) }
        })
    }

    /// A clip as it is played on a skeleton: by the names of the joints, if it was made for another and does not fit.
    fn clip_on(&mut self, skeleton: &str, id: &str, found: &mut Vec<Diagnostic>) -> Option<Arc<ClipData>> {
        let clip = self.clip(id, found)?;
        if clip.skeleton == skeleton {
            return Some(clip);
        }
        let fitted = self.fitted.entry([skeleton, id].map(String::from)).or_insert_with(|| {
            let (fitted, warning) = self.fitter.fit(&self.document, (&self.document.clip_id(id)?, &clip), skeleton)?;
            Some((Arc::new(fitted), warning))
        });
        let Some((fitted, warning)) = fitted else { return Some(clip) };
        found.push(warning.clone());
        Some(Arc::clone(fitted))
    }

    fn clip(&mut self, id: &str, found: &mut Vec<Diagnostic>) -> Option<Arc<ClipData>> {
        let document = &self.document;
        self.clips.get_with(document, (Table::Clips, id), found, |resolver| match document.try_clip(id)? {
            None => resolver.asset(id),
            clip => Ok(clip),
        })
    }
}
