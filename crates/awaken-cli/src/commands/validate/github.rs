//! `awaken validate --format github`
//!
//! Invariant: the name of a file, and whatever it holds, is printed only inside an annotation. The runner looks for
//! commands in every other line of both streams.

use std::env;
use std::path::{Path, PathBuf};

use awaken_assets::core::Error;
use awaken_assets::files::real_path;
use awaken_toolkit::review::Annotation;

use crate::advice;
use crate::reply::Reply;
use crate::text::count;

/// Prints the annotations, with one for each of the `failures` to read a file.
pub(super) fn tell(reply: &mut Reply, mut annotations: Vec<Annotation>, failures: Vec<Error>) {
    if let Some(first) = failures.first() {
        let cause = format!("{} could not be checked", count(failures.len(), "file", "files"));
        reply.failure = Some(Error::new(first.kind(), cause).with_remedy("see the annotations"));
    }
    annotations.splice(..0, failures.into_iter().map(|error| advice::for_finding(error.into()).into()));
    Annotation::sort(&mut annotations);
    let here = work_tree_around(&real_path(Path::new(".")));
    for mut annotation in annotations {
        if let Some(file) = &mut annotation.finding.file
            && let Some(from_top) = from_top(file, here.as_deref())
        {
            *file = from_top;
        }
        reply.line(annotation);
    }
}

/// The work tree that the command runs in comes first, since the file's own may be a submodule. A runner without git
/// downloads the files alone.
fn from_top(file: &Path, here: Option<&Path>) -> Option<PathBuf> {
    let file = real_path(file);
    let below = |top: &Path| file.strip_prefix(top).ok().map(Path::to_owned);
    here.and_then(below)
        .or_else(|| below(&work_tree_around(&file)?))
        .or_else(|| below(&real_path(Path::new(&env::var_os("GITHUB_WORKSPACE")?))))
}

/// Git is not asked, since in a container it refuses the checkout as another user's.
fn work_tree_around(path: &Path) -> Option<PathBuf> {
    path.ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned)
}
