//! A base of two versions, as the one file that git passes from merging the ancestors to merging the sides.
//!
//! It equals no side's file, so git always asks the driver.

use awaken_assets::core::{Bytes, Context, Outcome, Result};
use awaken_diff::{MergeBase, Version};

use super::command::Git;

/// A line for each version follows, with the hash of its blob.
const FIRST_LINE: &str =
    "The common ancestors of this merge conflict. For awaken, the base is either of these blobs:\n";

pub(crate) fn encode(git: &Git, base: &MergeBase) -> Result<Vec<u8>> {
    let mut files = base.versions().map(Version::encode).collect::<Result<Vec<_>>>()?;
    if files.len() == 1 {
        return Ok(files.remove(0));
    }
    let mut text = FIRST_LINE.as_bytes().to_vec();
    for file in files {
        text.extend(git.answer(&["hash-object", "-w", "--stdin"], file)?);
    }
    Ok(text)
}

/// Reads any file that git gives as a base.
pub(crate) fn decode(git: &Git, file: Bytes, context: &Context) -> Result<Outcome<MergeBase>> {
    let listed = file.strip_prefix(FIRST_LINE.as_bytes()).and_then(|rest| str::from_utf8(rest).ok());
    let Some((first, second)) = listed.and_then(|hashes| hashes.trim_end().split_once('\n')) else {
        return Ok(Version::decode(file, context)?.map(MergeBase::from));
    };
    let read = |hash: &str| Version::decode(git.bytes(&["cat-file", "blob", hash])?, context);
    Ok(MergeBase::either(read(first)?.value, read(second)?.value).into())
}
