//! Poses as plain numbers: for each joint its position, its rotation as x, y, z, w, and its scale.

use awaken_assets::animation::Pose;
use awaken_toolkit::core::components::Transform;
use wasm_bindgen::prelude::*;

use super::{Stage, read_entity};
use crate::json_text::{Result, usage};

const NUMBERS_A_JOINT: usize = 10;

#[wasm_bindgen]
impl Stage {
    /// The pose of an Animator `elapsed` seconds after entering this state of its graph.
    #[wasm_bindgen(js_name = statePose)]
    pub fn state_pose(&mut self, entity: f64, state: &str, elapsed: f64) -> Result<Vec<f64>> {
        let pose = self.stage.state_pose(read_entity(entity)?, state, elapsed);
        Ok(write(&self.named(pose)?))
    }

    /// The pose of an Animator after `elapsed` seconds of a clip that loops.
    #[wasm_bindgen(js_name = clipPose)]
    pub fn clip_pose(&mut self, entity: f64, clip: &str, elapsed: f64) -> Result<Vec<f64>> {
        let pose = self.stage.clip_pose(read_entity(entity)?, clip, elapsed);
        Ok(write(&self.named(pose)?))
    }

    /// The pose `weight` of the way from one to another.
    pub fn blend(&self, from: &[f64], to: &[f64], weight: f64) -> Result<Vec<f64>> {
        Ok(write(&read(from)?.blend(&read(to)?, weight)))
    }

    /// Poses one Animator.
    #[wasm_bindgen(js_name = setPose)]
    pub fn set_pose(&mut self, entity: f64, pose: &[f64]) -> Result<()> {
        let posed = self.stage.set_pose(read_entity(entity)?, &read(pose)?);
        self.named(posed)
    }
}

pub(super) fn read(numbers: &[f64]) -> Result<Pose> {
    let (joints, []) = numbers.as_chunks::<NUMBERS_A_JOINT>() else {
        return Err(usage("a pose has ten numbers for each joint"));
    };
    if !numbers.iter().all(|number| number.is_finite()) {
        return Err(usage("a pose or transform has a value that is not a finite number"));
    }
    let transform = |&[x, y, z, i, j, k, w, width, height, depth]: &[f64; NUMBERS_A_JOINT]| Transform {
        position: [x, y, z].into(),
        rotation: [i, j, k, w].into(),
        scale: [width, height, depth].into(),
        ..Transform::default()
    };
    Ok(Pose { joints: joints.iter().map(transform).collect() })
}

fn write(pose: &Pose) -> Vec<f64> {
    let mut numbers = Vec::with_capacity(pose.joints.len() * NUMBERS_A_JOINT);
    for joint in &pose.joints {
        numbers.extend(joint.position.to_array());
        numbers.extend(joint.rotation.to_array());
        numbers.extend(joint.scale.to_array());
    }
    numbers
}
