//! The diagnostic codes of the command itself.

#![allow(unreachable_pub, dead_code)]

awaken_assets::core::define_codes! {
    USAGE = "usage": "The arguments do not fit together.";
    FILE_EXISTS = "file-exists": "The command would write over a file that it must not replace.";
    FILE_BEHIND = "file-behind": "A project file lacks changes that were made to its unpacked folder.";
    GIT = "git": "Git could not be run, or the repository is not in the state that the command needs.";
    MERGED_BY_FILE = "merged-by-file": "Git merged a folder file by file, and the merge of the whole project differs.";
}
