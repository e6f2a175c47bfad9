//! The order of triangles and of vertices.
//!
//! Invariant: a triangle is only moved or rotated, and every vertex that one uses gets a number.

use std::cmp::Reverse;
use std::collections::HashMap;

use awaken_core::{Error, Result, codes};
use meshoptimizer_rs::{Limits, Workspace, optimize_vertex_cache, optimize_vertex_cache_strip};

use super::geometry::{Geometry, Layout, Mesh, Triangle, renumbered};
use super::partition::Partition;
use super::strips;

/// The largest patch that is cut into strips. Those of a larger one are long, and miss the vertex cache.
const MAX_STRIP_PATCH: usize = 256;
/// Up to so many triangles, size counts for more than drawing speed. On a sphere, meshoptimizer's order for strips is
/// an eighth smaller with brotli than its order for the cache, and loads 0.95 vertices a triangle, not 0.7.
const MAX_LIGHT_MESH: usize = 8192;
/// Ordering for the cache takes quadratic time around a vertex with very many triangles, so it may give up.
const MAX_WORK_PER_TRIANGLE: u64 = 2000;

/// The triangles and the vertices in their old order, without the unused ones.
pub(super) fn as_it_was(welded: Layout) -> Layout {
    let mut used: Vec<u32> = welded.triangles.iter().flatten().flatten().copied().collect();
    used.sort_unstable_by_key(|&vertex| welded.sources[vertex as usize]);
    numbered(&welded.sources, &used, &welded.triangles)
}

/// The order that compresses best. Where triangles may move, it does not depend on the order that they had.
pub(super) fn for_compression(geometry: &Geometry, welded: &Layout) -> Result<Layout> {
    let Layout { sources, triangles: all } = welded;
    let may_move = geometry.meshes.iter().all(|mesh| !mesh.keeps_order);
    // One order of vertices cannot suit meshes with different triangles.
    let Some(old) = all.first().filter(|&first| may_move && all.iter().all(|other| other == first)) else {
        return Ok(by_first_use(welded));
    };

    let mut triangles = Vec::with_capacity(old.len());
    let mut vertices = Vec::new();
    let (large, small): (Vec<_>, Vec<_>) =
        patches(old, sources.len()).into_iter().partition(|patch| patch.len() > MAX_STRIP_PATCH);
    if !large.is_empty() {
        let Some(ordered) = for_cache(&large.concat(), sources.len())? else { return Ok(by_first_use(welded)) };
        triangles = ordered;
        vertices = triangles.as_flattened().to_vec();
        rotate_newest_last(&mut triangles, sources.len());
    }
    for patch in small {
        strips::append(&patch, &mut triangles, &mut vertices);
    }

    let mut all = Vec::new();
    for mesh in &geometry.meshes {
        all.push(with_overlaps_in_order(triangles.clone(), old, &places(geometry, mesh, sources)));
    }
    Ok(numbered(sources, &vertices, &all))
}

/// The triangles in their old order, and the vertices as those need them.
fn by_first_use(welded: &Layout) -> Layout {
    numbered(&welded.sources, welded.triangles.concat().as_flattened(), &welded.triangles)
}

/// Numbers the vertices as they first come in `order`, which has all that the triangles use.
fn numbered(old_sources: &[u32], order: &[u32], triangles: &[Vec<Triangle>]) -> Layout {
    let mut sources = Vec::new();
    let mut numbers = vec![u32::MAX; old_sources.len()];
    for &vertex in order {
        if numbers[vertex as usize] == u32::MAX {
            numbers[vertex as usize] = sources.len() as u32;
            sources.push(old_sources[vertex as usize]);
        }
    }
    Layout { sources, triangles: triangles.iter().map(|of_mesh| renumbered(of_mesh, &numbers)).collect() }
}

/// The sets of triangles that vertices connect, largest first. Patches of one size often repeat each other's values.
fn patches(triangles: &[Triangle], vertex_count: usize) -> Vec<Vec<Triangle>> {
    let mut partition = Partition::new(vertex_count);
    for &[a, b, c] in triangles {
        partition.union(a as usize, b as usize);
        partition.union(a as usize, c as usize);
    }
    let mut sorted = Vec::with_capacity(triangles.len());
    for &[a, b, c] in triangles {
        let lowest_first = [a, b, c].min([b, c, a]).min([c, a, b]);
        // By its corners without their winding, so that a mirrored patch has the same order.
        sorted.push((partition.find(a as usize), in_rising_order(lowest_first), lowest_first));
    }
    sorted.sort_unstable();
    let mut patches: Vec<Vec<Triangle>> = Vec::new();
    for patch in sorted.chunk_by(|a, b| a.0 == b.0) {
        patches.push(patch.iter().map(|&(_, _, triangle)| triangle).collect());
    }
    patches.sort_by_key(|patch| Reverse(patch.len()));
    patches
}

fn in_rising_order(mut corners: Triangle) -> Triangle {
    corners.sort_unstable();
    corners
}

/// `None` if it would take too long.
fn for_cache(triangles: &[Triangle], vertex_count: usize) -> Result<Option<Vec<Triangle>>> {
    let max_work = MAX_WORK_PER_TRIANGLE * (triangles.len() + vertex_count) as u64;
    let mut workspace = Workspace::new(Limits { max_bytes: usize::MAX, max_work });
    let optimize = if triangles.len() <= MAX_LIGHT_MESH { optimize_vertex_cache_strip } else { optimize_vertex_cache };
    match optimize(triangles.as_flattened(), vertex_count, &mut workspace) {
        Ok(indices) => Ok(Some(indices.as_chunks().0.to_vec())),
        Err(meshoptimizer_rs::Error::LimitExceeded) => Ok(None),
        Err(cause) => {
            let error = Error::new(codes::LIMIT, format!("the triangles cannot be ordered ({cause})"));
            Err(error.with_remedy("split the mesh").caused_by(cause))
        }
    }
}

/// Ends each triangle with the corner that came last, so that equal steps along the surface give equal patterns.
fn rotate_newest_last(triangles: &mut [Triangle], vertex_count: usize) {
    let mut first_use = vec![usize::MAX; vertex_count];
    for (position, triangle) in triangles.iter_mut().enumerate() {
        for (corner, &vertex) in triangle.iter().enumerate() {
            first_use[vertex as usize] = first_use[vertex as usize].min(3 * position + corner);
        }
        let newest = (0..3).max_by_key(|&corner| first_use[triangle[corner] as usize]).unwrap_or_default();
        triangle.rotate_left((newest + 1) % 3);
    }
}

/// For each welded vertex, a number that those at its position share.
fn places(geometry: &Geometry, mesh: &Mesh, sources: &[u32]) -> Vec<u32> {
    let mut first_at = HashMap::with_capacity(sources.len());
    let place = |(&source, vertex)| *first_at.entry(geometry.position(mesh, source)).or_insert(vertex);
    sources.iter().zip(0..).map(place).collect()
}

/// Of triangles with the same three positions, the order decides which shows. They trade places to have their old one.
fn with_overlaps_in_order(mut new: Vec<Triangle>, old: &[Triangle], places: &[u32]) -> Vec<Triangle> {
    let by_place = |triangles: &[Triangle]| {
        let mut sorted: Vec<(Triangle, usize)> =
            renumbered(triangles, places).into_iter().map(in_rising_order).zip(0..).collect();
        sorted.sort_unstable();
        sorted
    };
    let matched: Vec<_> = by_place(&new).into_iter().zip(by_place(old)).collect();
    for overlapping in matched.chunk_by(|a, b| a.0.0 == b.0.0).filter(|same| same.len() > 1) {
        for &((_, in_new), (_, in_old)) in overlapping {
            new[in_new] = old[in_old];
        }
    }
    new
}
