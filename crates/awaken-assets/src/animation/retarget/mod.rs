//! Making the clips of one model drive the skeleton of another, by the names of their joints.

mod channels;
mod nodes;
mod spaces;

use std::collections::{BTreeMap, BTreeSet};

use awaken_core::internal::list_some_with;
use awaken_core::{Diagnostic, Error, Limits, Outcome, Result};

use self::nodes::Models;
pub(crate) use self::spaces::Spaces;
use super::codes;
use crate::records::Skeleton;
use crate::{ClipData, Document, ProjectBundle, Table};

/// How many joints a message names.
const MAX_NAMED: usize = 8;

/// The clips of a converted `model` and nothing else, made to drive `skeleton`, which has the id `skeleton_id`.
///
/// Channels find their joints [by name](super::JointMap::by_name). They are converted where the two differ in units or
/// in the nodes above a joint, and the motion of a node that the skeleton lacks, such as the armature, goes to the
/// joints under it. Bones keep their axes: this does not adapt a clip to another kind of rig.
///
/// A lone clip whose name says nothing, such as `mixamo.com` or `Take 001`, gets `name` as its name and id. Channels
/// that are left out are named in a warning. A model without clips, or a clip that moves no joint, is an error.
pub fn clips_for_skeleton(
    model: &Document,
    name: &str,
    (skeleton_id, skeleton): (&str, &Skeleton),
    limits: &Limits,
) -> Result<Outcome<ProjectBundle>> {
    let clips: Vec<(String, ClipData)> = model.iter().collect::<Result<_>>()?;
    if clips.is_empty() {
        let error = Error::new(codes::NO_CLIPS, format!("it has no animation to give to skeletons:{skeleton_id}"));
        return Err(error.with_remedy("export it with its animation, or import it as a model"));
    }
    let models = Models::of(model);
    let mut spaces: BTreeMap<&str, Spaces<'_>> = BTreeMap::new();
    let mut bundle = ProjectBundle::new();
    let mut found = Vec::new();
    for (id, clip) in &clips {
        if !spaces.contains_key(&*clip.skeleton) {
            limits.spend(size_of_val(&*skeleton.joints) as u128, "matching the joints of one more skeleton")?;
            let new = Spaces::new(models.nodes(&clip.skeleton, model.get(&clip.skeleton)?), skeleton);
            found.extend(other_axes(&new, skeleton_id));
            spaces.insert(&clip.skeleton, new);
        }
        let converted = channels::convert(clip, &spaces[&*clip.skeleton], limits)?;
        let is_renamed = clips.len() == 1 && !name.is_empty() && says_nothing(&clip.name);
        let (id, name) = if is_renamed { (name, name) } else { (&**id, &*clip.name) };
        if converted.channels.is_empty() {
            return Err(no_joint(name, &converted.left_out, (skeleton_id, skeleton)));
        }
        if !converted.left_out.is_empty() {
            let joints = quoted(&converted.left_out);
            let cause = format!("the clip {name:?} is not played on {joints}, which skeletons:{skeleton_id} lacks");
            let remedy = "if that motion matters, give the joints the same names in both files";
            found.push(Diagnostic::warning(codes::UNMATCHED_JOINTS, cause).with_remedy(remedy));
        }
        if !converted.folded.is_empty() {
            let nodes = quoted(&converted.folded);
            let cause = format!("in the clip {name:?}, the joints under {nodes} take over its motion");
            found.push(Diagnostic::info(
                codes::UNMATCHED_JOINTS,
                format!("{cause}, as skeletons:{skeleton_id} lacks it"),
            ));
        }
        let clip = ClipData {
            name: name.to_owned(),
            duration: clip.play_time(),
            skeleton: skeleton_id.to_owned(),
            channels: converted.channels,
            origin: clip.origin.clone(),
        };
        found.extend(bundle.insert(id, &clip)?);
    }
    Ok(Outcome::new(bundle, found))
}

fn quoted(names: &BTreeSet<&str>) -> String {
    list_some_with(names.iter().map(|name| format!("{name:?}")), MAX_NAMED, ", ", " ")
}

fn no_joint(clip: &str, moved: &BTreeSet<&str>, (id, skeleton): (&str, &Skeleton)) -> Error {
    let joints = skeleton.joints.iter().map(|joint| &*joint.name).collect();
    let cause = format!(
        "the clip {clip:?} moves no joint of {}:{id}: it moves {}, and the skeleton has {}",
        Table::Skeletons,
        quoted(moved),
        quoted(&joints)
    );
    Error::new(codes::UNMATCHED_JOINTS, cause)
        .with_remedy("name another skeleton, or give the joints the same names in both files")
}

fn other_axes(spaces: &Spaces<'_>, skeleton_id: &str) -> Option<Diagnostic> {
    let joints = spaces.joints_built_otherwise();
    if joints.is_empty() {
        return None;
    }
    let cause = format!(
        "in skeletons:{skeleton_id}, {} lie in another direction or under another joint, so the clips may look wrong",
        quoted(&joints)
    );
    let remedy = "export the model and its clips from one rig, with the same settings";
    Some(Diagnostic::warning(codes::OTHER_RIG, cause).with_remedy(remedy))
}

/// Whether a clip has the name that a tool gives by itself. Tools join the armature, action and layer with `|`.
fn says_nothing(name: &str) -> bool {
    const STOCK_NAMES: &[&str] = &[
        "",
        "action",
        "anim",
        "animation",
        "animlayer",
        "animstack",
        "armature",
        "armatureaction",
        "baselayer",
        "clip",
        "default",
        "defaulttake",
        "layer",
        "mixamocom",
        "scene",
        "take",
        "unrealtake",
        "untitled",
    ];
    let is_stock = |part: &str| {
        let letters: String = part.chars().filter(|letter| letter.is_alphabetic()).collect();
        STOCK_NAMES.contains(&&*letters.to_lowercase())
    };
    name.contains("mixamo.com") || name.split('|').all(is_stock)
}
