//! What a merge keeps of the input that it overwrote, so that it can be run again with other choices.
//!
//! The file is a line of magic, a line of JSON, and then the bytes of the input and of the result. Backups cannot serve:
//! they are rotated, and a folder's holds only the files that changed.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use awaken_assets::core::{Bytes, Error, Json, Result};
use awaken_assets::files;
use awaken_diff::Side;
use serde::{Deserialize, Serialize};

use crate::codes;

const MAGIC: &[u8] = b"awaken merge note 1\n";

/// The length and CRC-32 of the base, our version and theirs; `None` for the one that was overwritten.
pub(crate) type Checksums = [Option<(usize, u32)>; 3];

pub(crate) struct MergeNote {
    pub(crate) inputs: Checksums,
    /// The choices so far, as in [`MergeOptions`](awaken_diff::MergeOptions).
    pub(crate) prefer: Option<Side>,
    pub(crate) take: BTreeMap<String, Side>,
    /// The overwritten input, as it was before the first run.
    pub(crate) original: Bytes,
    /// The merge that was written last, without the edits made to it since.
    pub(crate) result: Bytes,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    inputs: Checksums,
    prefer: Option<Side>,
    take: BTreeMap<String, Side>,
    original_bytes: usize,
    result_bytes: usize,
}

impl MergeNote {
    /// Hidden, so that no folder or import takes it for content, and named so that git ignores it with the backups.
    pub(crate) fn path_for(target: &Path) -> PathBuf {
        let target = files::real_path(target);
        let mut name = OsString::from(".");
        name.push(target.file_name().unwrap_or_default());
        name.push(".bak.merge");
        target.with_file_name(name)
    }

    pub(crate) fn read(path: &Path) -> Result<Option<MergeNote>> {
        if !path.exists() {
            return Ok(None);
        }
        let Some(note) = MergeNote::decode(&files::read(path)?) else {
            let error = Error::new(codes::BAD_MERGE_NOTE, "this note of an earlier merge cannot be read");
            return Err(error.with_remedy("delete it; to repeat that merge, also restore the backup").in_file(path));
        };
        Ok(Some(note))
    }

    fn decode(file: &[u8]) -> Option<MergeNote> {
        let rest = file.strip_prefix(MAGIC)?;
        let (header, contents) = rest.split_at(rest.iter().position(|&byte| byte == b'\n')? + 1);
        let header: Header = serde_json::from_slice(header).ok()?;
        let (original, result) = contents.split_at_checked(header.original_bytes)?;
        (result.len() == header.result_bytes).then(|| MergeNote {
            inputs: header.inputs,
            prefer: header.prefer,
            take: header.take,
            original: original.to_vec().into(),
            result: result.to_vec().into(),
        })
    }

    pub(crate) fn write_to(&self, out: &mut dyn Write) -> Result<()> {
        let header = Header {
            inputs: self.inputs,
            prefer: self.prefer,
            take: self.take.clone(),
            original_bytes: self.original.len(),
            result_bytes: self.result.len(),
        };
        out.write_all(MAGIC)?;
        writeln!(out, "{}", Json::from_serialize(&header)?)?;
        out.write_all(&self.original)?;
        Ok(out.write_all(&self.result)?)
    }
}
