//! The order, parents and relationships of exported objects.

use std::collections::BTreeSet;

use awaken_assets::core::{Field, Json, Result};

use crate::yugma::{Object, Scene};

/// An object, before its references to the others are settled.
pub(super) struct Placed {
    pub key: String,
    pub object: Object,
    /// The key of the nearest object above its entity.
    pub parent: Option<String>,
    pub was_detached: bool,
}

/// A change of an object's `parentId`, which the `parentOf` lists must follow.
struct Move {
    child: String,
    from: Option<String>,
    to: Option<String>,
}

/// Puts the objects in `scene`, which had those with `old_keys`. No reference to a removed one is left.
pub(super) fn fill(scene: &mut Scene, objects: Vec<Placed>, old_keys: &[String]) -> Result<()> {
    let keys: Vec<String> = objects.iter().map(|placed| placed.key.clone()).collect();
    let mut removed: BTreeSet<&String> = old_keys.iter().collect();
    for key in &keys {
        removed.remove(key);
    }
    let mut moves = Vec::new();
    for Placed { key, mut object, parent, was_detached } in objects {
        let still_detached =
            was_detached && parent.is_none() && object.parent_id.as_ref().is_none_or(|id| !removed.contains(id));
        if !still_detached && object.parent_id != parent {
            moves.push(Move { child: key.clone(), from: object.parent_id.take(), to: parent.clone() });
            object.parent_id = parent;
            if object.parent_id.is_none() {
                clear_parent(&mut object)?;
            }
        } else if object.origin.json().is_none() {
            clear_parent(&mut object)?;
        }
        if let Some(relationships) = &mut object.relationships {
            for ids in relationships.lists_mut() {
                ids.retain(|id| !removed.contains(id));
            }
        }
        scene.objects.insert(key, object);
    }
    for Move { child, from, to } in moves {
        if let Some(ids) = listed_children(scene, from) {
            ids.retain(|id| *id != child);
        }
        if let Some(ids) = listed_children(scene, to)
            && !ids.contains(&child)
        {
            ids.push(child);
        }
    }
    order_members(scene, &keys)?;
    if keys != old_keys {
        scene.object_order = keys;
    }
    Ok(())
}

/// The `parentOf` list of an object, if it keeps one.
fn listed_children(scene: &mut Scene, key: Option<String>) -> Option<&mut Vec<String>> {
    scene.objects.get_mut(&key?)?.relationships.as_mut()?.parent_of.as_mut()
}

/// Has the members of `objects` written in this order, and not by key.
fn order_members(scene: &mut Scene, keys: &[String]) -> Result<()> {
    let objects = std::mem::take(&mut scene.objects);
    let mut json = scene.to_json()?;
    json.set("objects", Json::object(keys.iter().map(|key| (key, Json::NULL))));
    scene.objects = objects;
    scene.origin = json.into();
    Ok(())
}

/// Sets `parentId` to null, as Yugma spells no parent; a record would leave the member out.
fn clear_parent(object: &mut Object) -> Result<()> {
    let mut json = object.to_json()?;
    json.set("parentId", Json::NULL);
    *object = Object::read(json.view())?;
    Ok(())
}
