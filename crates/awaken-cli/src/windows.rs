//! What a Unix shell or kernel does for the command, and Windows does not.
//!
//! Every system compiles and tests the logic. Only the functions at the top ask which system this is.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::{panic, thread};

use glob::{MatchOptions, Pattern};

/// As on Linux and macOS. The 1 MiB of Windows leaves too little to spare when JSON at the depth limit is merged.
const STACK_BYTES: usize = 8 << 20;
const WILDCARDS: [char; 2] = ['*', '?'];

/// Runs the program with as much stack as other systems give it.
pub(crate) fn with_usual_stack<T: Send>(program: fn() -> T) -> T {
    if cfg!(windows) { on_own_thread(program) } else { program() }
}

/// The files that `*` and `?` stand for, since neither cmd.exe nor PowerShell looks for them.
///
/// It is for lists of paths alone: a selector or a filter has wildcards too, and PowerShell drops its quotes.
pub(crate) fn expand_wildcards(paths: Vec<PathBuf>) -> Vec<PathBuf> {
    if cfg!(windows) { paths.into_iter().flat_map(matching_files).collect() } else { paths }
}

/// A path with `/` between its parts, which git and every shell take, and which needs no escape.
pub(crate) fn with_slashes(path: &Path) -> Cow<'_, Path> {
    if cfg!(windows) { replace_backslashes(path) } else { path.into() }
}

fn on_own_thread<T: Send>(program: fn() -> T) -> T {
    thread::scope(|scope| match thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, program) {
        Ok(running) => running.join().unwrap_or_else(|cause| panic::resume_unwind(cause)),
        Err(_) => program(),
    })
}

/// As in `sh`, a pattern that matches nothing stays, and is then reported as a file that cannot be read.
fn matching_files(path: PathBuf) -> Vec<PathBuf> {
    let Some(text) = path.to_str().filter(|text| text.trim_start_matches(r"\\?\").contains(WILDCARDS)) else {
        return vec![path];
    };
    // A name may have brackets, as in `rock [old].glb`.
    let pattern = Pattern::escape(text).replace("[*]", "*").replace("[?]", "?");
    // The option that leaves hidden files out panics at a name that is not Unicode.
    let found = glob::glob_with(&pattern, MatchOptions { case_sensitive: false, ..MatchOptions::new() });
    let Ok(Ok(mut files)) = found.map(Iterator::collect::<Result<Vec<_>, _>>) else { return vec![path] };
    files.retain(|file| count_hidden_parts(file) <= count_hidden_parts(&path));
    if files.is_empty() { vec![path] } else { files }
}

fn count_hidden_parts(path: &Path) -> usize {
    path.iter().filter(|part| *part != "." && part.as_encoded_bytes().starts_with(b".")).count()
}

fn replace_backslashes(path: &Path) -> Cow<'_, Path> {
    match path.to_str() {
        Some(text) if text.contains('\\') => PathBuf::from(text.replace('\\', "/")).into(),
        _ => path.into(),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::hint::black_box;

    use super::*;

    #[test]
    fn wildcards_match_visible_files_in_any_case() {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().join("fx [old]");
        fs::create_dir(&folder).unwrap();
        for name in ["b.awakenfx", "A.AWAKENFX", "[c].awakenfx", ".hidden.awakenfx", "b.awakenfx.bak"] {
            fs::write(folder.join(name), "").unwrap();
        }
        #[cfg(target_os = "linux")]
        fs::write(folder.join(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(b"\xff")), "").unwrap();
        let cases: [(&str, &[&str]); 6] = [
            (".h*", &[".hidden.awakenfx"]),
            ("*.awakenfx", &["A.AWAKENFX", "[c].awakenfx", "b.awakenfx"]),
            ("?.awakenfx", &["A.AWAKENFX", "b.awakenfx"]),
            ("[?]*", &["[c].awakenfx"]),
            ("[b].awakenfx", &["[b].awakenfx"]),
            ("*.glb", &["*.glb"]),
        ];
        for (pattern, names) in cases {
            let expected: Vec<_> = names.iter().map(|name| folder.join(name)).collect();
            assert_eq!(matching_files(folder.join(pattern)), expected, "{pattern}");
        }
    }

    #[test]
    fn no_backslash_is_left_to_escape_a_closing_quote() {
        assert_eq!(replace_backslashes(Path::new(r".\my game\scenes/old\")).as_os_str(), "./my game/scenes/old/");
    }

    #[test]
    fn the_program_has_more_stack_than_a_plain_thread() {
        fn descend(levels: usize) -> usize {
            let mut frame = [0_u8; 1 << 16];
            black_box(&mut frame);
            if levels == 0 { 0 } else { descend(levels - 1) + black_box(&frame).len() }
        }
        assert_eq!(on_own_thread(|| descend(48)), 3 << 20);
    }
}
