//! The numbers that accessors hold: interleaved, sparse, normalized, quantized or compressed.
//!
//! Invariant: an accessor's range is checked against its view, and its count paid for, before any reading.

use std::collections::BTreeSet;

use awaken_assets::core::{Bytes, Limits, Result};
use gltf::json::accessor::ComponentType;
use gltf::json::accessor::sparse::Sparse;
use gltf::json::validation::{Checked, USize64};
use gltf::json::{Index, buffer};

use super::document::Document;
use super::draco::{Part, Source};
use super::problems::damaged;
use super::views::Views;
use crate::Files;

/// Reads a document's accessors.
pub(super) struct Accessors<'a> {
    document: &'a Document,
    limits: &'a Limits,
    views: Views<'a>,
}

/// Where the elements of a run lie in a view.
struct Run {
    view: Index<buffer::View>,
    offset: u64,
    count: usize,
    width: usize,
    component: ComponentType,
}

impl<'a> Accessors<'a> {
    pub(super) fn new(document: &'a Document, files: &'a dyn Files, limits: &'a Limits) -> Accessors<'a> {
        Accessors { document, limits, views: Views::new(document, files, limits) }
    }

    /// Loads the buffers that can be loaded. One that cannot is an error only when something needs it.
    pub(super) fn load_buffers(&self) {
        self.views.load_buffers();
    }

    /// Decodes the compressed primitives of these meshes on every core, where reading them would use one.
    pub(super) fn decode_meshes(&self, meshes: impl Iterator<Item = usize>) -> Result<()> {
        let mut views = BTreeSet::new();
        for mesh in meshes.collect::<BTreeSet<_>>() {
            for primitive in &self.document.meshes.get(mesh)?.primitives {
                let source = primitive.indices.and_then(|indices| self.document.draco.source(indices.value()));
                views.extend(source.map(|source| source.view));
            }
        }
        self.views.decode_draco(&views)
    }

    /// How many numbers each element has.
    pub(super) fn width(&self, index: usize) -> Result<usize> {
        if let Some(Source { view, part }) = self.document.draco.source(index) {
            let Part::Attribute(id) = part else { return Ok(1) };
            return self.views.draco_mesh(view)?.width(id).map_err(|error| self.views.in_view(error, view));
        }
        match self.document.accessors.get(index)?.type_ {
            Checked::Valid(kind) => Ok(kind.multiplicity()),
            Checked::Invalid => Err(damaged("glTF has no such type").at(self.pointer(index) + "/type")),
        }
    }

    /// Elements of `N` numbers, with normalized integers as their fractions.
    pub(super) fn floats<const N: usize>(&self, index: usize) -> Result<Vec<[f32; N]>> {
        let normalized = self.document.accessors.get(index)?.normalized;
        self.elements(index, |component, value| match max_integer(component) {
            Some(max) if normalized && component != ComponentType::U32 => (value / max).max(-1.0) as f32,
            _ => value as f32,
        })
    }

    /// [`floats`](Self::floats), of which none is NaN or infinite.
    pub(super) fn finite<const N: usize>(&self, index: usize) -> Result<Vec<[f32; N]>> {
        let elements = self.floats::<N>(index)?;
        match elements.iter().position(|element| !element.iter().all(|value| value.is_finite())) {
            Some(at) => Err(damaged(format!("element {at} is not a finite number")).at(self.pointer(index))),
            None => Ok(elements),
        }
    }

    /// Elements of `N` indices. A negative one comes out too large to index anything.
    pub(super) fn integers<const N: usize>(&self, index: usize) -> Result<Vec<[u32; N]>> {
        self.elements(index, |_, value| if value >= 0.0 { value as u32 } else { u32::MAX })
    }

    /// The bytes of a buffer view.
    pub(super) fn view(&self, index: Index<buffer::View>) -> Result<Bytes> {
        self.views.bytes(index.value())
    }

    fn pointer(&self, index: usize) -> String {
        self.document.accessors.pointer(index)
    }

    fn elements<T: Copy + Default, const N: usize>(
        &self,
        index: usize,
        convert: impl Fn(ComponentType, f64) -> T,
    ) -> Result<Vec<[T; N]>> {
        let accessor = self.document.accessors.get(index)?;
        let width = self.width(index)?;
        let here = self.pointer(index);
        if width != N {
            return Err(damaged(format!("its elements have {width} numbers, where {N} are needed")).at(here));
        }
        let Checked::Valid(component) = accessor.component_type else {
            return Err(damaged("glTF has no such component type").at(here + "/componentType"));
        };
        let convert = |value| convert(component.0, value);
        if let Some(source) = self.document.draco.source(index) {
            return self.read_draco(source, component.0, &here, convert);
        }
        let count = self.count(accessor.count, N, &here)?;
        let mut elements = match accessor.buffer_view {
            Some(view) => {
                let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
                self.read(&Run { view, offset, count, width, component: component.0 }, &here, convert)?
            }
            None => vec![[T::default(); N]; count],
        };
        if let Some(sparse) = &accessor.sparse {
            self.apply_sparse(sparse, component.0, &mut elements, &(here + "/sparse"), convert)?;
        }
        Ok(elements)
    }

    fn read_draco<T, const N: usize>(
        &self,
        Source { view, part }: Source,
        component: ComponentType,
        here: &str,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; N]>> {
        let mesh = self.views.draco_mesh(view)?;
        let Part::Attribute(id) = part else {
            self.count(mesh.corners().len().into(), N, here)?;
            return Ok(mesh.corners().map(|corner| std::array::from_fn(|_| convert(corner.into()))).collect());
        };
        self.count(mesh.vertex_count().into(), N, here)?;
        mesh.elements(id, max_integer(component), convert).map_err(|error| self.views.in_view(error, view))
    }

    fn count(&self, count: USize64, width: usize, here: &str) -> Result<usize> {
        let bytes = u128::from(count.0) * 4 * width as u128;
        self.limits.spend(bytes, format_args!("its {} elements", count.0)).map_err(|error| error.at(here))?;
        self.limits.check_asset_bytes(bytes.try_into().unwrap_or(u64::MAX)).map_err(|error| error.at(here))?;
        usize::try_from(count.0).map_err(|_| damaged("its count is too large").at(here))
    }

    fn apply_sparse<T: Copy, const N: usize>(
        &self,
        Sparse { count, indices, values, .. }: &Sparse,
        component: ComponentType,
        elements: &mut [[T; N]],
        here: &str,
        convert: impl Fn(f64) -> T,
    ) -> Result<()> {
        let Checked::Valid(index_type) = indices.component_type else {
            return Err(damaged("glTF has no such type of index").at(here));
        };
        let count = self.count(*count, N, here)?;
        let run = |view, offset: USize64, width, component| Run { view, offset: offset.0, count, width, component };
        let places = run(indices.buffer_view, indices.byte_offset, 1, index_type.0);
        let places = self.read(&places, here, |place| place as u64)?;
        let values = self.read(&run(values.buffer_view, values.byte_offset, N, component), here, convert)?;
        for ([place], value) in places.into_iter().zip(values) {
            let absent = || damaged(format!("it replaces element {place}, which its accessor lacks")).at(here);
            *usize::try_from(place).ok().and_then(|place| elements.get_mut(place)).ok_or_else(absent)? = value;
        }
        Ok(())
    }

    fn read<T, const N: usize>(&self, run: &Run, here: &str, convert: impl Fn(f64) -> T) -> Result<Vec<[T; N]>> {
        let view = self.view(run.view)?;
        let size = run.component.size();
        let stated = self.document.views.at(run.view)?.byte_stride;
        let element = size * run.width;
        let stride = stated.map(|stride| stride.0).filter(|&stride| stride > 0).unwrap_or(element);
        if stride < element {
            return Err(damaged(format!("its elements take {element} bytes, but lie {stride} apart")).at(here));
        }
        let range = || {
            let start = usize::try_from(run.offset).ok()?;
            let length =
                run.count.checked_sub(1).map_or(Some(0), |gaps| gaps.checked_mul(stride)?.checked_add(element));
            Some(start..start.checked_add(length?)?)
        };
        let bytes = range().and_then(|range| view.get(range)).ok_or_else(|| {
            damaged(format!("its {} elements do not fit its buffer view of {} bytes", run.count, view.len())).at(here)
        })?;
        let read = |bytes: &[u8]| std::array::from_fn(|part| convert(number(run.component, &bytes[part * size..])));
        Ok(bytes.chunks(stride).map(read).collect())
    }
}

/// What stands for 1 where integers are normalized.
fn max_integer(component: ComponentType) -> Option<f64> {
    match component {
        ComponentType::I8 => Some(i8::MAX.into()),
        ComponentType::U8 => Some(u8::MAX.into()),
        ComponentType::I16 => Some(i16::MAX.into()),
        ComponentType::U16 => Some(u16::MAX.into()),
        ComponentType::U32 => Some(u32::MAX.into()),
        ComponentType::F32 => None,
    }
}

/// The number at the start of `bytes`. An f64 holds every kind exactly.
fn number(component: ComponentType, bytes: &[u8]) -> f64 {
    fn start<const N: usize>(bytes: &[u8]) -> [u8; N] {
        bytes.first_chunk().copied().unwrap_or([0; N])
    }
    match component {
        ComponentType::I8 => i8::from_le_bytes(start(bytes)).into(),
        ComponentType::U8 => u8::from_le_bytes(start(bytes)).into(),
        ComponentType::I16 => i16::from_le_bytes(start(bytes)).into(),
        ComponentType::U16 => u16::from_le_bytes(start(bytes)).into(),
        ComponentType::U32 => u32::from_le_bytes(start(bytes)).into(),
        ComponentType::F32 => f32::from_le_bytes(start(bytes)).into(),
    }
}
