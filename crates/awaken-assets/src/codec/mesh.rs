//! Meshes: floats for programs, quantized in the file.

use awaken_core::{Bytes, Diagnostic, Error, Field, Json, JsonRef, Limits, Outcome, Result};
use awaken_core::{codes as core_codes, define_record};
use serde::{Deserialize, Serialize};

use super::numeric::{check_count, previous_or_new, to_span, view};
use super::quantize::{Grid, decode_normals, encode_normals};
use super::serde_fields::serialize_floats;
use super::traits::Codec;
use crate::codes;

/// One texel of a 4096-texel texture: a coarser UV step shows.
const MAX_UV_STEP: f64 = 1.0 / 4096.0;

/// A triangle mesh. Front faces are counter-clockwise, and UVs start at the top left.
///
/// Storing one quantizes positions, normals and UVs; indices and colours stay exact. Decoding one does not compare
/// the indices with the vertex count; [`check`](Self::check) does. With serde it is these fields, not quantized.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MeshData {
    /// One for each vertex, in metres.
    #[serde(serialize_with = "serialize_floats")]
    pub positions: Vec<[f32; 3]>,
    /// One for each vertex.
    #[serde(serialize_with = "serialize_floats")]
    pub normals: Option<Vec<[f32; 3]>>,
    /// One for each vertex.
    #[serde(serialize_with = "serialize_floats")]
    pub uvs: Option<Vec<[f32; 2]>>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// One for each vertex.
    pub colors: Option<VertexColors>,
}

/// The linear colours of a mesh's vertices.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum VertexColors {
    /// Without alpha.
    #[serde(serialize_with = "serialize_floats")]
    Rgb(Vec<[f32; 3]>),
    /// With alpha.
    #[serde(serialize_with = "serialize_floats")]
    Rgba(Vec<[f32; 4]>),
}

define_record! {
    /// It is quantized exactly when `min` is present.
    pub(crate) struct StoredMesh {
        pub vertex_count: u64 => required(),
        index_bits: u8 => required(),
        min: Option<[f64; 3]>,
        max: Option<[f64; 3]>,
        pub uv_min: Option<[f64; 2]>,
        pub uv_max: Option<[f64; 2]>,
        pub positions: Bytes => required(),
        pub normals: Option<Bytes>,
        pub uvs: Option<Bytes>,
        pub indices: Bytes => required(),
        pub colors: Option<Bytes>,
    }
}

impl StoredMesh {
    fn decode(&self) -> Result<MeshData> {
        self.decode_with(|bytes| self.decode_normals(bytes).map(Some))
    }

    /// As [`MeshData`] is decoded, but of its normals only their number is checked, since any values will do.
    pub(crate) fn decode_without_normals(record: JsonRef<'_>, limits: &Limits) -> Result<MeshData> {
        let stored = StoredMesh::within(record, limits)?;
        let count = Some(stored.vertex_count);
        stored.decode_with(|bytes| {
            if stored.is_quantized() {
                view::<[i8; 2]>(bytes, count, "normals").map(|_| None)
            } else {
                view::<[f32; 3]>(bytes, count, "normals").map(|_| None)
            }
        })
    }

    fn within(record: JsonRef<'_>, limits: &Limits) -> Result<StoredMesh> {
        let stored = StoredMesh::read(record)?;
        limits.check_asset_bytes(stored.decoded_bytes())?;
        Ok(stored)
    }

    fn decode_with(&self, normals: impl FnOnce(&Bytes) -> Result<Option<Vec<[f32; 3]>>>) -> Result<MeshData> {
        let uv_grid = || Grid::between(self.uv_min, self.uv_max).ok_or_else(|| no_bounds("uvs", "uvMin and uvMax"));
        let grid = || Grid::between(self.min, self.max).ok_or_else(|| no_bounds("positions", "max"));
        Ok(MeshData {
            positions: self.decode_points(&self.positions, "positions", grid)?,
            normals: self.normals.as_ref().map_or(Ok(None), normals)?,
            uvs: self.uvs.as_ref().map(|bytes| self.decode_points(bytes, "uvs", uv_grid)).transpose()?,
            indices: self.decode_indices()?,
            colors: self.colors.as_ref().map(|bytes| self.decode_colors(bytes)).transpose()?,
        })
    }

    fn is_quantized(&self) -> bool {
        self.min.is_some()
    }

    /// The size of its [`MeshData`], at most.
    fn decoded_bytes(&self) -> u64 {
        let mut floats_per_vertex = 3;
        for (attribute, floats) in [(&self.normals, 3), (&self.uvs, 2), (&self.colors, 4)] {
            if attribute.is_some() {
                floats_per_vertex += floats;
            }
        }
        let index_bytes = self.indices.len() as u64 * if self.index_bits == 16 { 2 } else { 1 };
        self.vertex_count.saturating_mul(4 * floats_per_vertex).saturating_add(index_bytes)
    }

    fn decode_points<const N: usize>(
        &self,
        bytes: &[u8],
        field: &str,
        grid: impl FnOnce() -> Result<Grid<N>>,
    ) -> Result<Vec<[f32; N]>> {
        let count = Some(self.vertex_count);
        if self.is_quantized() {
            Ok(grid()?.decode(&view(bytes, count, field)?))
        } else {
            Ok(view(bytes, count, field)?.into())
        }
    }

    fn decode_normals(&self, bytes: &[u8]) -> Result<Vec<[f32; 3]>> {
        let count = Some(self.vertex_count);
        if self.is_quantized() {
            Ok(decode_normals(&view(bytes, count, "normals")?))
        } else {
            Ok(view(bytes, count, "normals")?.into())
        }
    }

    fn decode_indices(&self) -> Result<Vec<u32>> {
        match self.index_bits {
            16 => Ok(view::<u16>(&self.indices, None, "indices")?.iter().copied().map(u32::from).collect()),
            32 => view(&self.indices, None, "indices").map(Into::into),
            other => {
                let error = Error::new(core_codes::WRONG_TYPE, format!("expected 16 or 32, found {other}"));
                Err(error.with_remedy("correct the value").at("/indexBits"))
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
        self.min = Some(grid.min);
        self.max = Some(grid.max);
        self.positions = grid.encode(positions).into();
        Ok(())
    }

    fn set_normals(&mut self, normals: Option<&[[f32; 3]]>) {
        self.normals = normals.map(|normals| encode_normals(normals).into());
    }

    fn set_uvs(&mut self, uvs: Option<&[[f32; 2]]>) -> Result<Option<Diagnostic>> {
        let Some(uvs) = uvs else {
            self.uv_min = None;
            self.uv_max = None;
            self.uvs = None;
            return Ok(None);
        };
        let grid = grid_around(uvs, "uvs")?;
        self.uv_min = Some(grid.min);
        self.uv_max = Some(grid.max);
        self.uvs = Some(grid.encode(uvs).into());

        let step = grid.steps().into_iter().fold(0.0, f64::max);
        if step <= MAX_UV_STEP {
            return Ok(None);
        }
        let cause = format!("the UVs span so much that one quantization step is {step:.6}, more than 1/4096");
        let warning =
            Diagnostic::warning(codes::COARSE_UVS, cause).with_remedy("bring them nearer to 0..1 or split the mesh");
        Ok(Some(warning.at("/uvs")))
    }

    /// In 16 bits where the vertex count allows.
    pub(crate) fn set_indices(&mut self, indices: &[u32]) {
        if self.vertex_count <= u64::from(u16::MAX) {
            let narrow: Vec<u16> = indices.iter().map(|&index| index as u16).collect();
            self.index_bits = 16;
            self.indices = to_span(&narrow);
        } else {
            self.index_bits = 32;
            self.indices = to_span(indices);
        }
    }
}

fn no_bounds(field: &str, bounds_fields: &str) -> Error {
    Error::new(core_codes::MISSING_FIELD, format!("quantized {field} need {bounds_fields}"))
        .with_remedy("import the mesh again")
}

fn grid_around<const N: usize>(points: &[[f32; N]], field: &str) -> Result<Grid<N>> {
    Grid::around(points).map_err(|vertex| {
        let cause = format!("vertex {vertex} is NaN or infinite, and cannot be quantized");
        Error::new(core_codes::NOT_FINITE, cause).with_remedy("repair the model").at(format_args!("/{field}"))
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
        let normals = self.normals.as_ref().map(Vec::len);
        let uvs = self.uvs.as_ref().map(Vec::len);
        for (field, count) in [("normals", normals), ("uvs", uvs), ("colors", colors)] {
            if let Some(count) = count {
                check_count(field, count, vertices as u64, "vertices")?;
            }
        }
        if let Some(index) = self.indices.iter().copied().max()
            && index as usize >= vertices
        {
            let cause = format!("found the index {index}, but the mesh has {vertices} vertices");
            return Err(Error::new(codes::INDEX_RANGE, cause).with_remedy("repair the model").at("/indices"));
        }
        check_count("indices", self.indices.len(), self.indices.len().next_multiple_of(3) as u64, "triangle corners")
    }
}

impl Codec for MeshData {
    type Stored = StoredMesh;

    fn from_record(record: JsonRef<'_>, limits: &Limits) -> Result<MeshData> {
        StoredMesh::within(record, limits)?.decode()
    }

    fn to_record(&self, previous: Option<JsonRef<'_>>, _: &Limits) -> Result<Outcome<Json>> {
        let mut stored: StoredMesh = previous_or_new(previous);
        let old = stored.decode().ok();
        if old.as_ref() == Some(self) {
            return stored.to_json().map(Into::into);
        }
        self.check()?;
        // An attribute that is equal to its stored codes keeps them. Floats must all be quantized.
        let old = if stored.is_quantized() { old } else { None };
        if old.as_ref().is_none_or(|old| old.positions != self.positions) {
            stored.set_positions(&self.positions)?;
        }
        if old.as_ref().is_none_or(|old| old.normals != self.normals) {
            stored.set_normals(self.normals.as_deref());
        }
        let warning =
            if old.is_none_or(|old| old.uvs != self.uvs) { stored.set_uvs(self.uvs.as_deref())? } else { None };

        stored.vertex_count = self.positions.len() as u64;
        stored.set_indices(&self.indices);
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
    if floats.is_quantized() {
        return Ok(record.to_json().into());
    }
    let mut stored = floats.clone();
    let count = Some(floats.vertex_count);
    stored.set_positions(&view(&floats.positions, count, "positions")?)?;
    let normals = floats.normals.as_ref().map(|bytes| view(bytes, count, "normals")).transpose()?;
    stored.set_normals(normals.as_deref());
    let uvs = floats.uvs.as_ref().map(|bytes| view(bytes, count, "uvs")).transpose()?;
    let warning = stored.set_uvs(uvs.as_deref())?;
    Ok(Outcome::new(stored.to_json()?, Vec::from_iter(warning)))
}

/// A record with its attributes as floats.
pub(crate) fn with_floats(record: JsonRef<'_>, limits: &Limits) -> Result<Json> {
    let mesh = MeshData::from_record(record, limits)?;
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
