//! One Draco stream: its price, and the mesh that it holds.
//!
//! Invariant: the decoder may make no more than has been paid for. The stream's header gives its triangles. Only the
//! accessors tell of its attributes, and real files get them wrong, so that payment is doubled until it is enough.

use std::collections::BTreeMap;

use awaken_assets::core::{Bytes, Error, Limits, Result};
use draco_core::{
    DataType, DecodeLimits, DecoderBuffer, DracoError, ErrorKind, GeometryMetadata, Mesh, MeshDecoder, PointAttribute,
    PointIndex,
};

use crate::gltf::problems::damaged;

/// The only one that the extension allows.
const VERSION: [u8; 2] = [2, 2];
const TRIANGLE_MESH: u8 = 1;
const EDGEBREAKER: u8 = 1;
const HAS_METADATA: u16 = 0x8000;
/// What the decoder needs for a triangle, in each table of corners.
const TRIANGLE_BYTES: u128 = 40;
/// The decoder holds an attribute's values, their quantized form, and a map from the vertices.
const ATTRIBUTE_COPIES: u128 = 2;

/// What a file's accessors say of a stream's attributes.
#[derive(Default)]
pub(in crate::gltf) struct Claim {
    pub(super) vertices: u64,
    /// By attribute.
    pub(super) element_bytes: BTreeMap<u32, u64>,
}

/// A stream that has been paid for.
pub(in crate::gltf) struct Stream {
    bytes: Bytes,
    triangles: u64,
    attribute_bytes: u64,
}

impl Stream {
    pub(in crate::gltf) fn pay(bytes: Bytes, claim: Option<&Claim>, limits: &Limits) -> Result<Stream> {
        let Header { triangles, min_vertices, max_vertices, tables } = Header::read(&bytes).map_err(undecodable)?;
        let vertices = claim.map_or(0, |claim| claim.vertices).min(max_vertices).max(min_vertices);
        let vertex_bytes = claim.map_or(0, |claim| claim.element_bytes.values().sum());
        let attribute_bytes = vertices.saturating_mul(vertex_bytes).max(1);
        let price = u128::from(triangles) * TRIANGLE_BYTES * tables + u128::from(attribute_bytes) * ATTRIBUTE_COPIES;
        limits.spend_on_geometry(price, format_args!("decoding its {triangles} triangles and {vertices} vertices"))?;
        limits.check_asset_bytes(attribute_bytes.saturating_add(triangles.saturating_mul(12)))?;
        Ok(Stream { bytes, triangles, attribute_bytes })
    }

    /// `None` if the attributes take more than was paid. This spends nothing, so it may run on any thread.
    pub(in crate::gltf) fn try_decode(&self) -> Result<Option<Decoded>> {
        let paid =
            DecodeLimits::permissive().with_max_faces(self.triangles).with_max_decoded_bytes(self.attribute_bytes);
        let mut mesh = Mesh::new();
        match MeshDecoder::new().decode(&mut DecoderBuffer::new(&self.bytes).with_limits(paid), &mut mesh) {
            Ok(()) => Ok(Some(Decoded(mesh))),
            Err(error) if error.kind() == ErrorKind::LimitExceeded => Ok(None),
            Err(error) => Err(undecodable(error)),
        }
    }

    /// Decodes a stream for which [`try_decode`](Self::try_decode) gave `None`.
    pub(in crate::gltf) fn decode_larger(mut self, limits: &Limits) -> Result<Decoded> {
        loop {
            limits.spend_on_geometry(
                u128::from(self.attribute_bytes) * ATTRIBUTE_COPIES,
                "decoding more of its vertices",
            )?;
            self.attribute_bytes = self.attribute_bytes.saturating_mul(2);
            limits.check_asset_bytes(self.attribute_bytes)?;
            if let Some(decoded) = self.try_decode()? {
                return Ok(decoded);
            }
        }
    }
}

/// The counts at the start of a stream, which the decoder does not give until it has used them.
struct Header {
    triangles: u64,
    min_vertices: u64,
    max_vertices: u64,
    /// One for the positions, and one for each attribute that has seams of its own.
    tables: u128,
}

impl Header {
    fn read(bytes: &[u8]) -> Result<Header, DracoError> {
        let mut buffer = DecoderBuffer::new(bytes);
        if buffer.decode_slice(5)? != b"DRACO" {
            return Err(DracoError::general("it does not start as Draco does"));
        }
        let [major, minor] = [buffer.decode_u8()?, buffer.decode_u8()?];
        if buffer.decode_u8()? != TRIANGLE_MESH {
            return Err(DracoError::general("it holds no triangles"));
        }
        if [major, minor] != VERSION {
            return Err(DracoError::general(format!("its version is {major}.{minor}, and glTF allows only 2.2")));
        }
        buffer.set_version(major, minor);
        let method = buffer.decode_u8()?;
        if buffer.decode_u16()? & HAS_METADATA != 0 {
            GeometryMetadata::decode(&mut buffer)?;
        }
        if method != EDGEBREAKER {
            let [triangles, vertices] = [count(&mut buffer)?, count(&mut buffer)?];
            return Ok(Header { triangles, min_vertices: vertices, max_vertices: vertices, tables: 1 });
        }
        let _traversal = buffer.decode_u8()?;
        let [positions, triangles] = [count(&mut buffer)?, count(&mut buffer)?];
        let tables = 1 + u128::from(buffer.decode_u8()?);
        let symbols = count(&mut buffer)?;
        // The decoder checks this too, but by then a damaged count would have been taken for a huge mesh.
        if positions > triangles * 3 || !(symbols..=symbols + symbols / 3).contains(&triangles) {
            return Err(DracoError::general("its counts disagree"));
        }
        Ok(Header { triangles, min_vertices: positions, max_vertices: triangles * 3, tables })
    }
}

fn count(buffer: &mut DecoderBuffer<'_>) -> Result<u64, DracoError> {
    let count = u32::try_from(buffer.decode_varint()?).map_err(|_| DracoError::general("a count is too large"))?;
    Ok(count.into())
}

fn undecodable(error: DracoError) -> Error {
    damaged(format!("this Draco data cannot be decoded ({})", error.message())).caused_by(error)
}

/// The mesh of a stream. Its counts hold, whatever the accessors say.
pub(in crate::gltf) struct Decoded(Mesh);

impl Decoded {
    pub(in crate::gltf) fn vertex_count(&self) -> usize {
        self.0.num_points()
    }

    /// Three for each triangle.
    pub(in crate::gltf) fn corners(&self) -> impl ExactSizeIterator<Item = u32> {
        self.0.faces().as_flattened().iter().map(|point| point.0)
    }

    /// How many numbers an attribute has for each vertex.
    pub(in crate::gltf) fn width(&self, id: u32) -> Result<usize> {
        Ok(self.attribute(id)?.num_components().into())
    }

    /// An attribute of [`width`](Self::width) `N`, for an accessor whose largest integer is `accessor_max`, or that
    /// has floats. As in Draco's own decoder, a normalized attribute is scaled between integers and floats.
    pub(in crate::gltf) fn elements<T, const N: usize>(
        &self,
        id: u32,
        accessor_max: Option<f64>,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; N]>> {
        let attribute = self.attribute(id)?;
        let kind = NumberKind::of(attribute.data_type())
            .ok_or_else(|| damaged(format!("attribute {id} of this Draco data has numbers that glTF lacks")))?;
        let scale = match (kind.max, accessor_max) {
            (Some(max), None) if attribute.normalized() => max.recip(),
            (None, Some(max)) if attribute.normalized() => max,
            _ => 1.0,
        };
        let size = attribute.data_type().byte_length();
        let data = attribute.buffer().data();
        let mut elements = Vec::with_capacity(self.vertex_count());
        for vertex in 0..self.vertex_count() {
            let place = attribute.mapped_index(PointIndex(vertex as u32)).0 as usize;
            let bytes = place.checked_mul(N * size).and_then(|start| data.get(start..)?.get(..N * size));
            let bytes = bytes.ok_or_else(|| damaged(format!("this Draco data has no value for vertex {vertex}")))?;
            elements.push(std::array::from_fn(|part| convert((kind.read)(&bytes[part * size..]) * scale)));
        }
        Ok(elements)
    }

    fn attribute(&self, id: u32) -> Result<&PointAttribute> {
        self.0.attribute_by_unique_id(id).ok_or_else(|| damaged(format!("this Draco data has no attribute {id}")))
    }
}

struct NumberKind {
    /// The number at the start of the bytes.
    read: fn(&[u8]) -> f64,
    /// `None` for a float.
    max: Option<f64>,
}

impl NumberKind {
    fn of(data_type: DataType) -> Option<NumberKind> {
        macro_rules! kind {
            ($type:ty, $max:expr) => {
                NumberKind {
                    read: |bytes| bytes.first_chunk().map_or(0.0, |bytes| <$type>::from_le_bytes(*bytes).into()),
                    max: $max,
                }
            };
            ($type:ty) => {
                kind!($type, Some(<$type>::MAX.into()))
            };
        }
        Some(match data_type {
            DataType::Int8 => kind!(i8),
            DataType::Uint8 => kind!(u8),
            DataType::Int16 => kind!(i16),
            DataType::Uint16 => kind!(u16),
            DataType::Int32 => kind!(i32),
            DataType::Uint32 => kind!(u32),
            DataType::Float32 => kind!(f32, None),
            _ => return None,
        })
    }
}
