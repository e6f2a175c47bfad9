//! What a project's scene draws, in figures that do not depend on names, on the order of vertices, or on how the
//! triangles are divided among meshes. Compressors change all three.

#![expect(clippy::disallowed_methods, reason = "the last bit of a float does not matter here")]

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use awaken_assets::stage::{Draw, Stage};
use awaken_assets::{ClipData, MeshData, ProjectBundle, VertexColors};

use super::poses::pose;

/// As a share of the model's diagonal. gltfpack's rotations have 12 bits, and it samples a clip 30 times a second.
const MAX_DISTANCE: f64 = 0.003;
/// For a mean normal, UV or colour.
const MAX_DIFFERENCE: f64 = 0.01;
/// Where in a clip it is compared, as a share of its length. The time is then rounded to a frame.
const SHARE_OF_CLIP: f64 = 0.37;
const FRAMES_PER_SECOND: f64 = 30.0;
/// A mesh that is drawn more often is stood in for by its box. The corpus has one that makes six million triangles.
const MAX_COPIES: usize = 100;

/// A model at rest, and in each clip by name.
pub(super) struct Surfaces {
    rest: Surface,
    posed: BTreeMap<String, (f64, Surface)>,
}

impl Surfaces {
    /// With `like`, each clip is at the time that it has there.
    pub(super) fn of(project: &Path, like: Option<&Surfaces>) -> Result<Surfaces> {
        let project = ProjectBundle::open(project)?;
        let mut stage = Stage::new(&project);
        let found = stage.load(&project.open_scene().context("the project has no scene")?);
        ensure!(found.is_empty(), "the stage found {found:?}");
        pose(&mut stage, None, 0.0)?;
        let mut surfaces = Surfaces { rest: Surface::of(&stage), posed: BTreeMap::new() };
        for clip in project.iter::<ClipData>() {
            let (_, clip) = clip?;
            let own_time = (clip.duration * SHARE_OF_CLIP * FRAMES_PER_SECOND).round() / FRAMES_PER_SECOND;
            let time = like.and_then(|like| like.posed.get(&clip.name)).map_or(own_time, |(time, _)| *time);
            pose(&mut stage, Some(&clip), time)?;
            surfaces.posed.insert(clip.name, (time, Surface::of(&stage)));
        }
        Ok(surfaces)
    }

    pub(super) fn triangles(&self) -> usize {
        self.rest.triangles
    }

    pub(super) fn clips(&self) -> usize {
        self.posed.len()
    }

    /// Requires the surfaces of `plain`, and returns the largest distance as a share of its diagonal.
    pub(super) fn compare(&self, plain: &Surfaces) -> Result<f64> {
        let mut worst = self.rest.compare(&plain.rest).context("at rest")?;
        for (name, (time, theirs)) in &plain.posed {
            // gltfpack drops a clip that moves nothing.
            let ours = self.posed.get(name).map_or(&self.rest, |(_, surface)| surface);
            worst = worst.max(ours.compare(theirs).with_context(|| format!("in the clip {name} at {time} s"))?);
        }
        Ok(worst)
    }
}

/// The triangles of one pose, in the world.
struct Surface {
    triangles: usize,
    min: [f64; 3],
    max: [f64; 3],
    position: Mean<3>,
    /// Of the meshes that have them.
    normal: Mean<3>,
    /// Of the meshes that have a base colour texture.
    uv: Mean<2>,
    color: Mean<3>,
}

impl Surface {
    fn of(stage: &Stage) -> Surface {
        let mut surface = Surface {
            triangles: 0,
            min: [f64::MAX; 3],
            max: [f64::MIN; 3],
            position: Mean::NONE,
            normal: Mean::NONE,
            uv: Mean::NONE,
            color: Mean::NONE,
        };
        let mut copies: HashMap<&str, usize> = HashMap::new();
        for draw in stage.draws() {
            *copies.entry(draw.mesh_id).or_default() += 1;
        }
        let mut boxes = HashMap::new();
        for draw in stage.draws() {
            surface.triangles += draw.mesh.indices.len() / 3;
            if copies[draw.mesh_id] > MAX_COPIES {
                surface.add(&draw, boxes.entry(draw.mesh_id).or_insert_with(|| across_box(draw.mesh)));
            } else {
                surface.add(&draw, &draw.posed_mesh());
            }
        }
        surface
    }

    fn add(&mut self, draw: &Draw, mesh: &MeshData) {
        let points: Vec<_> = mesh.positions.iter().map(|&point| draw.matrix.transform_point(point.into())).collect();
        let origin = draw.matrix.transform_point([0.0_f32; 3].into());
        let uvs = mesh.uvs.as_ref().filter(|_| !draw.material.albedo.is_empty());
        let mut areas = vec![0.0; points.len()];
        for corners in mesh.indices.as_chunks::<3>().0 {
            let corners = corners.map(|corner| corner as usize);
            let [a, b, c] = corners.map(|corner| points[corner]);
            let area = (b - a).cross(c - a).length();
            for corner in corners {
                areas[corner] += area;
            }
        }
        for (corner, area) in areas.into_iter().enumerate().filter(|(_, area)| *area > 0.0) {
            let point = points[corner].to_array();
            self.min = std::array::from_fn(|axis| self.min[axis].min(point[axis]));
            self.max = std::array::from_fn(|axis| self.max[axis].max(point[axis]));
            self.position.add(point, area);
            if let Some(normals) = &mesh.normals {
                let normal = draw.matrix.transform_point(normals[corner].into()) - origin;
                self.normal.add((normal * normal.length().max(1e-30).recip()).to_array(), area);
            }
            if let Some(uvs) = uvs {
                self.uv.add(uvs[corner].map(f64::from), area);
            }
            let color = match &mesh.colors {
                Some(VertexColors::Rgb(colors)) => colors[corner],
                Some(VertexColors::Rgba(colors)) => std::array::from_fn(|part| colors[corner][part]),
                None => [1.0; 3],
            };
            self.color.add(color.map(f64::from), area);
        }
    }

    fn compare(&self, plain: &Surface) -> Result<f64> {
        ensure!(self.triangles == plain.triangles, "{} triangles, and not {}", self.triangles, plain.triangles);
        if self.triangles == 0 {
            return Ok(0.0);
        }
        let diagonal = distance(plain.min, plain.max);
        let mut worst: f64 = 0.0;
        for (what, ours, theirs) in [
            ("bounds", self.min, plain.min),
            ("bounds", self.max, plain.max),
            ("centre", self.position.value(), plain.position.value()),
        ] {
            let share = distance(ours, theirs) / diagonal;
            ensure!(share <= MAX_DISTANCE, "the {what} moved from {theirs:?} to {ours:?}");
            worst = worst.max(share);
        }
        self.normal.compare(&plain.normal).context("the mean normal")?;
        self.uv.compare(&plain.uv).context("the mean UV")?;
        self.color.compare(&plain.color).context("the mean colour")?;
        Ok(worst)
    }
}

/// Two triangles that cut through a mesh's box, from its least corner to its greatest.
fn across_box(mesh: &MeshData) -> MeshData {
    let corner = |pick: fn(f32, f32) -> f32| {
        [0, 1, 2].map(|axis| mesh.positions.iter().map(|point| point[axis]).reduce(pick).unwrap_or(0.0))
    };
    let (min, max) = (corner(f32::min), corner(f32::max));
    let positions = vec![min, [max[0], min[1], min[2]], max, [min[0], max[1], max[2]]];
    MeshData { positions, indices: vec![0, 1, 2, 0, 2, 3], normals: None, uvs: None, colors: None }
}

/// A mean that is weighted by area.
struct Mean<const N: usize> {
    sum: [f64; N],
    area: f64,
}

impl<const N: usize> Mean<N> {
    const NONE: Mean<N> = Mean { sum: [0.0; N], area: 0.0 };

    fn add(&mut self, value: [f64; N], area: f64) {
        self.sum = std::array::from_fn(|part| self.sum[part] + value[part] * area);
        self.area += area;
    }

    fn value(&self) -> [f64; N] {
        self.sum.map(|sum| if self.area > 0.0 { sum / self.area } else { 0.0 })
    }

    fn compare(&self, plain: &Mean<N>) -> Result<()> {
        let (ours, theirs) = (self.value(), plain.value());
        ensure!(distance(ours, theirs) <= MAX_DIFFERENCE, "it is {ours:?}, and not {theirs:?}");
        Ok(())
    }
}

fn distance<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
}
