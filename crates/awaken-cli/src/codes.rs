//! The diagnostic codes of the command itself.

#![allow(unreachable_pub, dead_code, reason = "the macro is made for libraries")]

awaken_assets::core::define_codes! {
    MERGED_BY_FILE = "merged-by-file": "Git merged a folder file by file, or a scene line by line, and the merge of the whole differs or conflicts.";
}
