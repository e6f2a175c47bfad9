//! Which accessors take their numbers from a Draco stream.
//!
//! Invariant: after [`Links::make`], a compressed primitive is an indexed list of triangles, and each of its accessors
//! has one source. So the rest of the import reads it as it reads any other.

use std::collections::{BTreeMap, HashMap};

use awaken_assets::core::{Field, Json, JsonRef, Result, define_record};
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::mesh::{Mode, Primitive};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{Accessor, Index, Mesh};

use super::stream::Claim;

const NAME: &str = "KHR_draco_mesh_compression";

define_record! {
    struct Extension {
        buffer_view: usize => required(),
        attributes: BTreeMap<String, u32> => required(),
    }
}

/// Where an accessor's numbers are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::gltf) struct Source {
    /// The buffer view that holds the stream.
    pub view: usize,
    pub part: Part,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::gltf) enum Part {
    Indices,
    /// By its unique id in the stream, which is not its place there.
    Attribute(u32),
}

#[derive(Default)]
pub(in crate::gltf) struct Links {
    /// By accessor.
    sources: HashMap<usize, Source>,
    /// By buffer view.
    claims: HashMap<usize, Claim>,
    /// The accessor that is read for a source, by that source and the accessor that the file gives.
    chosen: HashMap<(Source, Option<usize>), usize>,
}

impl Links {
    /// Links the accessors of every compressed primitive, and adds accessors where the file's own cannot serve.
    pub(in crate::gltf) fn make(root: &Json, meshes: &mut [Mesh], accessors: &mut Vec<Accessor>) -> Result<Links> {
        let mut links = Links::default();
        let is_required = items(root.view(), "extensionsRequired").any(|name| name.as_str().as_deref() == Some(NAME));
        let in_file = accessors.len();
        for (index, (json, mesh)) in items(root.view(), "meshes").zip(meshes).enumerate() {
            for (number, (json, primitive)) in items(json, "primitives").zip(&mut mesh.primitives).enumerate() {
                let Some(extension) = json.get("extensions").and_then(|all| all.get(NAME)) else { continue };
                let extension = Extension::read(extension)
                    .map_err(|error| error.at(format_args!("/meshes/{index}/primitives/{number}/extensions/{NAME}")))?;
                let is_drawn = matches!(primitive.mode, Valid(Mode::Triangles | Mode::TriangleStrip));
                // A fallback has not been through Draco's quantization, so it is the better copy.
                if is_drawn && (is_required || !has_fallback(primitive, accessors)) {
                    links.link_primitive(primitive, &extension, accessors, in_file);
                }
            }
        }
        Ok(links)
    }

    pub(in crate::gltf) fn source(&self, accessor: usize) -> Option<Source> {
        self.sources.get(&accessor).copied()
    }

    /// What the accessors say of the stream in this view.
    pub(in crate::gltf) fn claim(&self, view: usize) -> Option<&Claim> {
        self.claims.get(&view)
    }

    /// An index past the `in_file` accessors is left as it is, for its reader to report.
    fn link_primitive(&mut self, primitive: &mut Primitive, from: &Extension, all: &mut Vec<Accessor>, in_file: usize) {
        let view = from.buffer_view;
        for (semantic, accessor) in &mut primitive.attributes {
            if let Some(&id) = from.attributes.get(&semantic.to_string())
                && accessor.value() < in_file
            {
                *accessor = self.link(Source { view, part: Part::Attribute(id) }, Some(accessor.value()), all);
            }
        }
        // The stream always has a list of triangles, whatever the primitive was before.
        let indices = primitive.indices.map(|index| index.value()).filter(|&index| index < in_file);
        primitive.indices = Some(self.link(Source { view, part: Part::Indices }, indices, all));
        primitive.mode = Valid(Mode::Triangles);
    }

    fn link(&mut self, source: Source, given: Option<usize>, all: &mut Vec<Accessor>) -> Index<Accessor> {
        if let Some(&index) = self.chosen.get(&(source, given)) {
            return Index::new(index as u32);
        }
        let index = match given {
            Some(index) if all[index].buffer_view.is_none() && !self.sources.contains_key(&index) => index,
            // Another primitive may read the given one from its view, or from another stream.
            Some(index) => {
                let Accessor { type_, component_type, normalized, count, .. } = all[index];
                all.push(Accessor { normalized, count, ..without_data(type_, component_type) });
                all.len() - 1
            }
            None => {
                all.push(without_data(Valid(Type::Scalar), Valid(GenericComponentType(ComponentType::U32))));
                all.len() - 1
            }
        };
        if let (Part::Attribute(id), Valid(kind), Valid(component)) =
            (source.part, all[index].type_, all[index].component_type)
        {
            let claim = self.claims.entry(source.view).or_default();
            claim.vertices = claim.vertices.max(all[index].count.0);
            claim.element_bytes.insert(id, (kind.multiplicity() * component.0.size()) as u64);
        }
        self.sources.insert(index, source);
        self.chosen.insert((source, given), index);
        Index::new(index as u32)
    }
}

fn items<'a>(json: JsonRef<'a>, key: &str) -> impl Iterator<Item = JsonRef<'a>> + use<'a> {
    json.get(key).into_iter().flat_map(JsonRef::items)
}

fn has_fallback(primitive: &Primitive, accessors: &[Accessor]) -> bool {
    let mut used = primitive.attributes.values().chain(&primitive.indices);
    used.all(|index| accessors.get(index.value()).is_none_or(|accessor| accessor.buffer_view.is_some()))
}

fn without_data(type_: Checked<Type>, component_type: Checked<GenericComponentType>) -> Accessor {
    Accessor {
        type_,
        component_type,
        count: 0_u64.into(),
        normalized: false,
        buffer_view: None,
        byte_offset: None,
        sparse: None,
        min: None,
        max: None,
        name: None,
        extensions: None,
        extras: None,
    }
}
