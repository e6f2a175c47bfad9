//! Meshes: floats for programs, quantized in the file.

use awaken_core::{Bytes, Diagnostic, Error, Field, Json, JsonRef, Limits, Outcome, Result};
use awaken_core::{codes as core_codes, define_record};

use super::numeric::{check_count, previous_or_new, to_span, view};
use super::quantize::{Grid, decode_normals, encode_normals};
use crate::{Asset, Table, codes};

/// One texel of a 4096-texel texture: a coarser UV step shows.
const COARSEST_UV_STEP: f64 = 1.0 / 4096.0;

/// A triangle mesh. Front faces are counter-clockwise, and UVs start at the top left.
///
/// Storing one quantizes positions, normals and UVs; indices and colours stay exact.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshData {
    /// One for each vertex, in metres.
    pub positions: Vec<[f32; 3]>,
    /// One for each vertex.
    pub normals: Option<Vec<[f32; 3]>>,
    /// One for each vertex.
    pub uvs: Option<Vec<[f32; 2]>>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// One for each vertex.
    pub colors: Option<VertexColors>,
}

/// The linear colours of a mesh's vertices.
#[derive(Clone, Debug, PartialEq)]
pub enum VertexColors {
    /// Without alpha.
    Rgb(Vec<[f32; 3]>),
    /// With alpha.
    Rgba(Vec<[f32; 4]>),
}

define_record! {
    /// It is quantized exactly when `min` is present.
    pub(crate) struct StoredMesh {
        vertex_count: usize => required(),
        index_bits: u8 => required(),
        min: Option<[f64; 3]>,
        max: Option<[f64; 3]>,
        uv_min: Option<[f64; 2]>,
        uv_max: Option<[f64; 2]>,
        positions: Bytes => required(),
        normals: Option<Bytes>,
        uvs: Option<Bytes>,
        indices: Bytes => required(),
        colors: Option<Bytes>,
    }
}

impl StoredMesh {
    fn decode(&self) -> Result<MeshData> {
        let count = Some(self.vertex_count);
        let normals = |bytes: &Bytes| match self.min {
            Some(_) => view(bytes, count, "normals").map(|codes| decode_normals(&codes)),
            None => view(bytes, count, "normals").map(Into::into),
        };
        Ok(MeshData {
            positions: self.points(&self.positions, "positions", (self.min, self.max), "max")?,
            normals: self.normals.as_ref().map(normals).transpose()?,
            uvs: (self.uvs.as_ref())
                .map(|bytes| self.points(bytes, "uvs", (self.uv_min, self.uv_max), "uvMin and uvMax"))
                .transpose()?,
            indices: self.decode_indices()?,
            colors: self.colors.as_ref().map(|bytes| self.decode_colors(bytes)).transpose()?,
        })
    }

    fn points<const N: usize>(
        &self,
        bytes: &[u8],
        field: &str,
        bounds: (Option<[f64; N]>, Option<[f64; N]>),
        bounds_fields: &str,
    ) -> Result<Vec<[f32; N]>> {
        let count = Some(self.vertex_count);
        match bounds {
            _ if self.min.is_none() => view(bytes, count, field).map(Into::into),
            (Some(min), Some(max)) => Ok(Grid { min, max }.decode(&view(bytes, count, field)?)),
            _ => {
                let message = format!("quantized {field} need {bounds_fields}; import the mesh again");
                Err(Error::new(core_codes::MISSING_FIELD, message))
            }
        }
    }

    fn decode_indices(&self) -> Result<Vec<u32>> {
        match self.index_bits {
            16 => Ok(view::<u16>(&self.indices, None, "indices")?.iter().copied().map(u32::from).collect()),
            32 => view(&self.indices, None, "indices").map(Into::into),
            other => {
                let message = format!("expected 16 or 32, found {other}; correct the value");
                Err(Error::new(core_codes::WRONG_TYPE, message).at("/indexBits"))
            }
        }
    }

    fn decode_colors(&self, bytes: &[u8]) -> Result<VertexColors> {
        let count = Some(self.vertex_count);
        match view(bytes, count, "colors") {
            Ok(colors) => Ok(VertexColors::Rgb(colors.into())),
            Err(_) => Ok(VertexColors::Rgba(view(bytes, count, "colors")?.into())),
        }
    }

    fn set_positions(&mut self, positions: &[[f32; 3]]) -> Result<()> {
        let grid = grid_around(positions, "positions")?;
        (self.min, self.max, self.positions) = (Some(grid.min), Some(grid.max), grid.encode(positions).into());
        Ok(())
    }

    fn set_normals(&mut self, normals: Option<&[[f32; 3]]>) {
        self.normals = normals.map(|normals| encode_normals(normals).into());
    }

    fn set_uvs(&mut self, uvs: Option<&[[f32; 2]]>) -> Result<Option<Diagnostic>> {
        let grid = uvs.map(|uvs| grid_around(uvs, "uvs")).transpose()?;
        (self.uv_min, self.uv_max) = grid.map(|grid| (grid.min, grid.max)).unzip();
        self.uvs = grid.zip(uvs).map(|(grid, uvs)| grid.encode(uvs).into());
        let step = grid.into_iter().flat_map(|grid| grid.steps()).fold(0.0, f64::max);
        Ok((step > COARSEST_UV_STEP).then(|| {
            let message = format!(
                "the UVs span so much that one quantization step is {step:.6}, more than 1/4096; bring them nearer \
                 to 0..1 or split the mesh"
            );
            Diagnostic::warning(codes::COARSE_UVS, message).at("/uvs")
        }))
    }
}

fn grid_around<const N: usize>(points: &[[f32; N]], field: &str) -> Result<Grid<N>> {
    Grid::around(points).map_err(|vertex| {
        let message = format!("vertex {vertex} is NaN or infinite, and cannot be quantized; repair the model");
        Error::new(core_codes::NOT_FINITE, message).at(format_args!("/{field}"))
    })
}

impl MeshData {
    /// Checks that every attribute has one value for each vertex, and that the indices are whole triangles of them.
    pub fn check(&self) -> Result<()> {
        let vertices = self.positions.len();
        let colors = self.colors.as_ref().map(|colors| match colors {
            VertexColors::Rgb(colors) => colors.len(),
            VertexColors::Rgba(colors) => colors.len(),
        });
        let (normals, uvs) = (self.normals.as_ref().map(Vec::len), self.uvs.as_ref().map(Vec::len));
        for (field, count) in [("normals", normals), ("uvs", uvs), ("colors", colors)] {
            check_count(field, count.unwrap_or(vertices), vertices, "vertices")?;
        }
        if let Some(index) = self.indices.iter().copied().max().filter(|&index| index as usize >= vertices) {
            let message = format!("found the index {index}, but the mesh has {vertices} vertices; repair the model");
            return Err(Error::new(codes::INDEX_RANGE, message).at("/indices"));
        }
        check_count("indices", self.indices.len(), self.indices.len().next_multiple_of(3), "triangle corners")
    }
}

impl Asset for MeshData {
    const TABLE: Table = Table::Meshes;

    /// The indices are not compared with the vertex count; [`MeshData::check`] does that.
    fn decode(record: JsonRef<'_>, limits: &Limits) -> Result<MeshData> {
        let stored = StoredMesh::read(record)?;
        let floats =
            [(true, 3), (stored.normals.is_some(), 3), (stored.uvs.is_some(), 2), (stored.colors.is_some(), 4)];
        let vertex_bytes: u64 = floats.iter().filter(|(present, _)| *present).map(|(_, count)| count * 4).sum();
        let index_bytes = stored.indices.len() as u64 * if stored.index_bits == 16 { 2 } else { 1 };
        limits
            .check_asset_bytes((stored.vertex_count as u64).saturating_mul(vertex_bytes).saturating_add(index_bytes))?;
        stored.decode()
    }

    fn encode(&self, previous: Option<JsonRef<'_>>, _: &Limits) -> Result<Outcome<Json>> {
        let mut stored: StoredMesh = previous_or_new(previous);
        let old = stored.decode().ok();
        if old.as_ref() == Some(self) {
            return stored.to_json().map(Into::into);
        }
        self.check()?;
        let old = old.filter(|_| stored.min.is_some());
        if old.as_ref().is_none_or(|old| old.positions != self.positions) {
            stored.set_positions(&self.positions)?;
        }
        if old.as_ref().is_none_or(|old| old.normals != self.normals) {
            stored.set_normals(self.normals.as_deref());
        }
        let warning =
            if old.is_none_or(|old| old.uvs != self.uvs) { stored.set_uvs(self.uvs.as_deref())? } else { None };

        stored.vertex_count = self.positions.len();
        (stored.index_bits, stored.indices) = match u16::try_from(stored.vertex_count) {
            Ok(_) => (16, to_span(&self.indices.iter().map(|&index| index as u16).collect::<Vec<_>>())),
            Err(_) => (32, to_span(&self.indices)),
        };
        stored.colors = self.colors.as_ref().map(|colors| match colors {
            VertexColors::Rgb(colors) => to_span(colors),
            VertexColors::Rgba(colors) => to_span(colors),
        });
        Ok(Outcome::new(stored.to_json()?, Vec::from_iter(warning)))
    }
}

/// A record with float attributes, quantized. Its indices and colours are not touched.
pub(crate) fn quantized(record: JsonRef<'_>) -> Result<Outcome<Json>> {
    let floats = StoredMesh::read(record)?;
    if floats.min.is_some() {
        return Ok(record.to_json().into());
    }
    let (mut stored, count) = (floats.clone(), Some(floats.vertex_count));
    stored.set_positions(&view(&floats.positions, count, "positions")?)?;
    stored.set_normals(floats.normals.as_ref().map(|bytes| view(bytes, count, "normals")).transpose()?.as_deref());
    let warning = stored.set_uvs(floats.uvs.as_ref().map(|bytes| view(bytes, count, "uvs")).transpose()?.as_deref())?;
    Ok(Outcome::new(stored.to_json()?, Vec::from_iter(warning)))
}

/// A record with its attributes as floats.
pub(crate) fn with_floats(record: JsonRef<'_>, limits: &Limits) -> Result<Json> {
    let mesh = MeshData::decode(record, limits)?;
    let stored = StoredMesh {
        min: None,
        max: None,
        uv_min: None,
        uv_max: None,
        positions: to_span(&mesh.positions),
        normals: mesh.normals.as_deref().map(to_span),
        uvs: mesh.uvs.as_deref().map(to_span),
        ..StoredMesh::read(record)?
    };
    stored.to_json()
}
