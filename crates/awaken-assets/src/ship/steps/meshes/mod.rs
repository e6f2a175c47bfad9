//! Making meshes and skins small.
//!
//! Invariant: stored values are moved and never computed, so each triangle keeps its exact corners and its winding.

mod geometry;
mod groups;
mod order;
mod partition;
mod strips;
mod usage;

use std::collections::HashMap;

use awaken_core::Result;

use self::geometry::Geometry;
use self::groups::Group;
use self::usage::Usage;
use super::change::Change;
use super::game::Game;
use super::step::{Prepared, Step};
use crate::Table;

/// A smaller mesh gains most from repeating the meshes beside it, if there are any, which a trial would not show.
const MIN_TRIAL_BYTES: usize = 64 << 10;
/// A new order must gain this much with DEFLATE, since brotli finds more in the rows of a regular grid than that does.
const MAX_ORDERED_SHARE: f64 = 0.9;

/// Welds equal vertices, drops unused ones and attributes that nothing reads, and orders the rest for compression and
/// for the vertex cache. Skins follow their vertices. Nothing is rounded, and no mesh grows.
///
/// Triangles keep their order under a blended material. A mesh is left as it is if it is drawn with a hook material, or
/// if it, its skin or its entity has data that we do not know. In a game with scripts, no attribute is dropped.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OptimizeMeshes {}

impl Step for OptimizeMeshes {
    fn name(&self) -> &'static str {
        "Optimizing meshes"
    }

    fn tables(&self) -> &[Table] {
        &[Table::Meshes]
    }

    fn prepare<'a>(&'a self, game: &'a Game<'a>) -> Result<Prepared<'a>> {
        let mut by_first_mesh = HashMap::new();
        for group in groups::of(game, &Usage::of(game)) {
            if let Some((first, _)) = group.meshes.first() {
                by_first_mesh.insert(first.clone(), group);
            }
        }
        let min_trial_bytes = if by_first_mesh.len() == 1 { 0 } else { MIN_TRIAL_BYTES };
        Ok(Box::new(move |mesh, _| match by_first_mesh.get(mesh) {
            Some(group) => optimize(game, group, min_trial_bytes),
            None => Ok(Change::default()),
        }))
    }
}

fn optimize(game: &Game<'_>, group: &Group, min_trial_bytes: usize) -> Result<Change> {
    let Some(geometry) = Geometry::read(game, group) else { return Ok(Change::default()) };
    let others = smaller(geometry, min_trial_bytes)?.into_records()?;
    Ok(Change { others, ..Change::default() })
}

/// After a trial, the first form that compresses better than the old. A regular grid may be best as it was made.
fn smaller(geometry: Geometry, min_trial_bytes: usize) -> Result<Geometry> {
    let welded = geometry.weld();
    let ordered = geometry.with(&order::for_compression(&geometry, &welded)?);
    if geometry.stored_size() < min_trial_bytes {
        return Ok(ordered);
    }
    let max_size = geometry.compressed_size();
    if ordered.compressed_size() as f64 <= MAX_ORDERED_SHARE * max_size as f64 {
        return Ok(ordered);
    }
    let compacted = geometry.with(&order::as_it_was(welded));
    Ok(if compacted.compressed_size() <= max_size { compacted } else { geometry })
}
