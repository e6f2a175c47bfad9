//! `EXT_meshopt_compression` and `KHR_meshopt_compression`: a buffer view whose bytes are stored compressed.
//!
//! The second adds a version of the vertex codec and a filter. Both are read under either name.

use std::collections::HashMap;

use awaken_assets::core::{Bytes, Field, Json, JsonRef, Limits, Result, define_record};
use meshoptimizer_rs::{Workspace, codec};

use super::problems::damaged;

const NAMES: [&str; 2] = ["KHR_meshopt_compression", "EXT_meshopt_compression"];

define_record! {
    /// Where the compressed bytes of a view are, and how to decode them.
    pub(super) struct CompressedView {
        pub buffer: usize => required(),
        pub byte_offset: u64,
        pub byte_length: u64 => required(),
        byte_stride: usize => required(),
        count: usize => required(),
        mode: String => required(),
        filter: String = "NONE".into(),
    }
}

/// A file's compressed views, by index.
pub(super) fn compressed_views(root: &Json) -> Result<HashMap<usize, CompressedView>> {
    let mut views = HashMap::new();
    for (index, view) in root.get("bufferViews").into_iter().flat_map(JsonRef::items).enumerate() {
        let Some(extensions) = view.get("extensions") else { continue };
        if let Some((name, json)) = NAMES.into_iter().find_map(|name| Some((name, extensions.get(name)?))) {
            let view = CompressedView::read(json);
            views
                .insert(index, view.map_err(|error| error.at(format_args!("/bufferViews/{index}/extensions/{name}")))?);
        }
    }
    Ok(views)
}

impl CompressedView {
    /// The view's bytes, which are paid for first.
    pub(super) fn decode(&self, compressed: &[u8], limits: &Limits) -> Result<Bytes> {
        let decode = match &*self.mode {
            "ATTRIBUTES" => codec::decode_vertex_buffer,
            "TRIANGLES" => codec::decode_index_buffer,
            "INDICES" => codec::decode_index_sequence,
            other => return Err(damaged(format!("meshopt has no mode {other:?}"))),
        };
        let filter = match (&*self.mode, &*self.filter) {
            (_, "NONE") => |_: &mut [u8], _, _, _: &mut Workspace| Ok(()),
            ("ATTRIBUTES", "OCTAHEDRAL") => codec::decode_filter_oct,
            ("ATTRIBUTES", "QUATERNION") => codec::decode_filter_quat,
            ("ATTRIBUTES", "EXPONENTIAL") => codec::decode_filter_exp,
            ("ATTRIBUTES", "COLOR") => codec::decode_filter_color,
            (mode, other) => return Err(damaged(format!("meshopt has no filter {other:?} for {mode}"))),
        };
        let bytes = self.count as u128 * self.byte_stride as u128;
        limits.spend_on_geometry(bytes, format_args!("decoding its {} elements", self.count))?;
        limits.check_asset_bytes(bytes.try_into().unwrap_or(u64::MAX))?;

        // The job's limits have been applied, so the decoder needs none of its own.
        let mut workspace = Workspace::new(meshoptimizer_rs::Limits { max_bytes: usize::MAX, max_work: u64::MAX });
        let decoded = decode(self.count, self.byte_stride, compressed, &mut workspace).and_then(|mut bytes| {
            filter(&mut bytes, self.count, self.byte_stride, &mut workspace)?;
            Ok(bytes.into())
        });
        decoded.map_err(|error| damaged(format!("this meshopt data cannot be decoded ({error})")).caused_by(error))
    }
}
