//! Triangles to pixels, with a depth buffer.

use awaken_assets::core::{Color, Matrix, Vec3};
use awaken_assets::{MeshData, VertexColors};

use crate::shade::{Surface, Tangents, Vertex};
use crate::view::View;

/// Each pixel is the mean of this many samples in each direction, which smooths the edges.
const SAMPLES: usize = 2;
const SKY: Vec3 = Vec3::new(0.35, 0.55, 0.85);

pub(crate) struct Canvas {
    /// In samples, as is `height`.
    width: usize,
    height: usize,
    view: View,
    colors: Vec<Vec3>,
    depths: Vec<f64>,
}

impl Canvas {
    pub(crate) fn new(width: usize, height: usize, view: View) -> Canvas {
        let (width, height) = (width * SAMPLES, height * SAMPLES);
        let (_, far) = view.depth_range();
        Canvas { width, height, view, colors: vec![SKY; width * height], depths: vec![far; width * height] }
    }

    pub(crate) fn draw(&mut self, mesh: &MeshData, matrix: &Matrix, surface: &Surface<'_>) {
        let vertices: Vec<Vertex> = (0..mesh.positions.len()).map(|index| vertex(mesh, index, matrix)).collect();
        for indices in mesh.indices.as_chunks::<3>().0 {
            let mut corners = indices.map(|index| vertices[index as usize]);
            if matrix.is_mirror() {
                corners.swap(1, 2);
            }
            if mesh.normals.is_none() {
                let [a, b, c] = corners.map(|corner| corner.position);
                corners = corners.map(|corner| Vertex { normal: (b - a).cross(c - a), ..corner });
            }
            let polygon = self.clip(&corners);
            for next in 2..polygon.len() {
                self.fill([&polygon[0], &polygon[next - 1], &polygon[next]], surface);
            }
        }
    }

    /// The part of a triangle that lies beyond the near plane.
    fn clip(&self, corners: &[Vertex; 3]) -> Vec<Vertex> {
        let (near, _) = self.view.depth_range();
        let mut polygon = Vec::new();
        for (index, from) in corners.iter().enumerate() {
            let to = &corners[(index + 1) % 3];
            let [start, end] = [from, to].map(|corner| self.view.depth_of(corner.position) - near);
            if start >= 0.0 {
                polygon.push(*from);
            }
            if (start >= 0.0) != (end >= 0.0) {
                let share = start / (start - end);
                polygon.push(Vertex::mix(&[(from, 1.0 - share), (to, share)]));
            }
        }
        polygon
    }

    fn fill(&mut self, corners: [&Vertex; 3], surface: &Surface<'_>) {
        let (center_x, center_y) = (self.width as f64 / 2.0, self.height as f64 / 2.0);
        let projected = corners.map(|corner| self.view.project(corner.position));
        let [a, b, c] = projected.map(|(x, y, _)| [center_x + x * center_y, center_y - y * center_y]);
        let area = signed_area(a, b, c);
        // Rows count downwards, so a counter-clockwise front has a negative area.
        let is_front = area < 0.0;
        if !area.is_normal() || !(is_front || surface.material.double_sided) {
            return;
        }
        let tangents = Tangents::of(corners);
        let span = |axis: usize, end: usize| {
            let (low, high) = (a[axis].min(b[axis]).min(c[axis]), a[axis].max(b[axis]).max(c[axis]));
            low as usize..(high.ceil() as usize).min(end)
        };
        for row in span(1, self.height) {
            for column in span(0, self.width) {
                let at = [column as f64 + 0.5, row as f64 + 0.5];
                let shares = [signed_area(at, b, c) / area, signed_area(a, at, c) / area, signed_area(a, b, at) / area];
                if shares.iter().any(|share| *share < 0.0) {
                    continue;
                }
                // Undoes the perspective, or textures would bend.
                let weights = [0, 1, 2].map(|corner| shares[corner] / projected[corner].2);
                let total: f64 = weights.iter().sum();
                let mut point = Vertex::mix(&[0, 1, 2].map(|corner| (corners[corner], weights[corner] / total)));
                if !is_front {
                    point.normal = -point.normal;
                }
                self.plot(row * self.width + column, &point, &tangents, surface);
            }
        }
    }

    fn plot(&mut self, sample: usize, point: &Vertex, tangents: &Tangents, surface: &Surface<'_>) {
        let depth = self.view.depth_of(point.position);
        if depth > self.depths[sample] {
            return;
        }
        let (color, cover) = surface.shade(point, tangents);
        self.colors[sample] = self.colors[sample].lerp(color.min(Vec3::ONE), cover);
        if cover >= 1.0 {
            self.depths[sample] = depth;
        }
    }

    /// 8-bit sRGB, row by row from the top.
    pub(crate) fn to_rgba(&self) -> Vec<u8> {
        let mut pixels = Vec::new();
        for rows in self.colors.chunks(self.width * SAMPLES) {
            for left in (0..self.width).step_by(SAMPLES) {
                let sum: Vec3 = rows.chunks(self.width).flat_map(|row| &row[left..left + SAMPLES]).copied().sum();
                let mean = sum / (SAMPLES * SAMPLES) as f64;
                pixels.extend(Color::new(mean.x, mean.y, mean.z, 1.0).to_srgb8());
            }
        }
        pixels
    }
}

/// A vertex of a mesh, in the world.
fn vertex(mesh: &MeshData, index: usize, matrix: &Matrix) -> Vertex {
    let (rgb, alpha) = match &mesh.colors {
        Some(VertexColors::Rgb(colors)) => (colors[index], 1.0),
        Some(VertexColors::Rgba(colors)) => {
            let [rgb @ .., alpha] = colors[index];
            (rgb, alpha)
        }
        _ => ([1.0; 3], 1.0),
    };
    Vertex {
        position: matrix.transform_point(mesh.positions[index].into()),
        normal: mesh.normals.as_ref().map_or(Vec3::ZERO, |normals| matrix.transform_normal(normals[index].into())),
        uv: mesh.uvs.as_ref().map_or([0.0; 2], |uvs| uvs[index].map(f64::from)),
        rgb: rgb.into(),
        alpha: alpha.into(),
    }
}

/// Twice the area of a triangle.
fn signed_area(a: [f64; 2], b: [f64; 2], c: [f64; 2]) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}
