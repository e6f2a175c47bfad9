//! Cutting a small patch of triangles into strips, greedily.
//!
//! A strip brings one new vertex with each triangle in a fixed pattern, so its indices repeat those of other strips and
//! other meshes. That compresses better than an order made for the vertex cache alone.
//!
//! Invariant: each triangle comes out once, rotated but not mirrored. Choices depend on the vertices' numbers and not
//! on the winding, so the mirror image of a patch meets its vertices in the same order.

use std::cmp::Reverse;

use super::geometry::Triangle;

/// The edge of a triangle that leads from this corner to the next.
#[derive(Clone, Copy)]
struct Edge {
    triangle: usize,
    corner: usize,
}

impl Edge {
    fn turned(self, corners: usize) -> Edge {
        Edge { corner: (self.corner + corners) % 3, ..self }
    }
}

/// Where a strip begins: with the triangle of `edge`, which it leaves by the next edge.
#[derive(Clone, Copy)]
struct Start {
    edge: Edge,
    /// Whether its first turn is to the other side.
    is_mirrored: bool,
}

struct Patch<'a> {
    triangles: &'a [Triangle],
    /// For each edge, the one that runs the other way.
    twins: Vec<[Option<Edge>; 3]>,
    is_done: Vec<bool>,
}

/// Adds the triangles of `patch` to `triangles`, and their vertices as they are met to `vertices`, with repeats.
///
/// The time is quadratic in the size of the patch.
pub(super) fn append(patch: &[Triangle], triangles: &mut Vec<Triangle>, vertices: &mut Vec<u32>) {
    let mut patch = Patch::new(patch);
    // For each triangle, the position of the last neighbour that came out.
    let mut touched = vec![0; patch.triangles.len()];
    // Starting with few neighbours leaves few lone triangles, and near the last strip its vertices are in the cache.
    while let Some(first) = patch.left().min_by_key(|&it| (patch.neighbours_left(it), Reverse(touched[it]))) {
        let (start, strip) = patch.longest_strip_from(first);
        vertices.extend(patch.first_vertices(start));
        for edge in strip {
            let corners = patch.corners(edge);
            triangles.push(corners);
            vertices.push(corners[2]);
            patch.is_done[edge.triangle] = true;
            for twin in patch.twins[edge.triangle].into_iter().flatten() {
                touched[twin.triangle] = triangles.len();
            }
        }
    }
}

impl<'a> Patch<'a> {
    fn new(triangles: &'a [Triangle]) -> Patch<'a> {
        let mut edges = Vec::with_capacity(3 * triangles.len());
        for (triangle, corners) in triangles.iter().enumerate() {
            for corner in 0..3 {
                edges.push(([corners[corner], corners[(corner + 1) % 3]], Edge { triangle, corner }));
            }
        }
        edges.sort_by_key(|&(ends, _)| ends);
        let edge = |ends: [u32; 2]| {
            let (found, edge) = *edges.get(edges.partition_point(|&(other, _)| other < ends))?;
            (found == ends).then_some(edge)
        };
        let twins = triangles.iter().map(|&[a, b, c]| [edge([b, a]), edge([c, b]), edge([a, c])]).collect();
        Patch { triangles, twins, is_done: vec![false; triangles.len()] }
    }

    fn left(&self) -> impl Iterator<Item = usize> {
        (0..self.triangles.len()).filter(|&triangle| !self.is_done[triangle])
    }

    fn neighbours_left(&self, triangle: usize) -> usize {
        self.twins[triangle].iter().flatten().filter(|twin| !self.is_done[twin.triangle]).count()
    }

    /// Those of the edge's triangle, starting with the edge.
    fn corners(&self, edge: Edge) -> Triangle {
        [0, 1, 2].map(|corners| self.triangles[edge.triangle][edge.turned(corners).corner])
    }

    /// Those of a strip's first triangle, in the order in which it leaves them behind.
    fn first_vertices(&self, start: Start) -> Triangle {
        let [a, b, c] = self.corners(start.edge);
        if start.is_mirrored { [a, c, b] } else { [a, b, c] }
    }

    fn longest_strip_from(&mut self, triangle: usize) -> (Start, Vec<Edge>) {
        let mut starts: [Start; 6] =
            std::array::from_fn(|way| Start { edge: Edge { triangle, corner: way / 2 }, is_mirrored: way % 2 == 1 });
        starts.sort_by_key(|&start| self.first_vertices(start));
        let mut longest = (starts[0], Vec::new());
        for start in starts {
            let strip = self.strip(start);
            if strip.len() > longest.1.len() {
                longest = (start, strip);
            }
        }
        longest
    }

    /// The edge by which the strip enters each of its triangles. It leaves them by the other two in turn.
    fn strip(&mut self, start: Start) -> Vec<Edge> {
        let mut strip = Vec::new();
        let mut next = Some(start.edge);
        while let Some(entry) = next.filter(|edge| !self.is_done[edge.triangle]) {
            let is_near_edge = strip.is_empty() || (strip.len() % 2 == 1) == start.is_mirrored;
            let exit = entry.turned(if is_near_edge { 1 } else { 2 });
            strip.push(entry);
            self.is_done[entry.triangle] = true;
            next = self.twins[exit.triangle][exit.corner];
        }
        for edge in &strip {
            self.is_done[edge.triangle] = false;
        }
        strip
    }
}
