//! The diagnostic codes of the command itself.

#![allow(unreachable_pub, dead_code)]

pub(crate) use awaken_assets::codes::{FILE_EXISTS, GIT};

awaken_assets::core::define_codes! {
    USAGE = "usage": "The arguments do not fit together.";
    MERGED_BY_FILE = "merged-by-file": "Git merged a folder file by file, and the merge of the whole project differs.";
}
